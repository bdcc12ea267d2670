"""Every argument of every command, under every preset, gives a result or one of our errors."""

import shutil
from contextlib import chdir
from itertools import product
from pathlib import Path

import pytest
from support import CHRISTMAS, PRESETS, SAMPLES
from typer.main import get_command

import yacht_sim as ys
from yacht_sim.cli.app import app

COMMANDS = get_command(app).commands
DICE = "61166642266662454632"
# The least work that each command can do. An argument under test takes the place of its namesake.
BASE = {
    **{name: {"date": CHRISTMAS} for name in ("today", "dice", "play")},
    "advise": {"dice": "11234", "stage": "4"},
    "review": {"record": "run.txt"},
    "calibrate": {"seen": f"{CHRISTMAS}={DICE}", "search": False},
    "page": {"start": CHRISTMAS, "end": CHRISTMAS},
    "compare": {"policies": "stand", "runs": "9"},
    "survival": {"policies": "stand", "runs": "9"},
    "simulate": {"runs": "9", "seed": "1"},
    "chances": {"policies": "stand"},
    "card": {"size": "2"},
    "days": {"policies": "stand", "start": CHRISTMAS, "end": CHRISTMAS},
    "sweep": {"grid": "plays=1,2"},
    "tune": {"win": "25%"},
    "chart": {"kind": "keeps", "runs": "9"},
}
ODD = ["", "-1", "1e30", "한 x"]
COUNTS = ["0", "1", "2", "3", "8", "9"]
AIMS = ["reach-0", "reach-50", "reach-1e15"]
FILES = ["dice.txt", "source.toml", "day-source.toml", "source-2.toml", "run.txt", "seeded-run.txt"]
VALUES = {
    "stage plays_left rerolls_left runs seed replay workers top size count": COUNTS,
    "score multiplier total goal": [*COUNTS, "1e9", "1e15"],
    "relics": ["2", "3,3", "5", "1", "2,3,2", "2," * 12, "1e15", "none"],
    "dice": ["66666", "1234", DICE],
    "date": [CHRISTMAS, "0001-01-01", "9999-12-31"],
    "start": ["2026-12-24", "9999-12-31"],
    "end": ["2026-12-26", "0001-01-01"],
    "drop": ["1", "1,2", "3", CHRISTMAS],
    "tz": ["Asia/Seoul", "UTC+99"],
    "objective": ["score", *AIMS],
    "policy policies against": ["optimal", "greedy", "policy.npz", "own.npz", *AIMS],
    "source record seen page": [*FILES, "rules.toml", "policy.npz", "empty.txt", "."],
    "out rows": ["a.csv", "a.json", "a.parquet", "."],
    "plot": ["a.png", "."],
    "save": ["a.toml", "a.npz", "."],
    "control": ["reroll=Go"],
    "scheduler": [],  # none that could be an address
    "grid": [
        *("relics.draw=random,unique,cycle,none", "relics.multipliers=2/2,2/1", "rerolls=0,1"),
        *("relics.weights=0,1/1,0", "relics.slots=0,1,none", "relics.offer=1,2", "targets=1/1,1e9"),
        *("use_all_plays=true", "stage_bonus=0,1e6", "target_scale=0.01,100", "scores.yacht=0"),
    ],
    "win": ["0", "1", "1e-9", "99.9999%"],
    "survival": ["1", "0.9,0.5", "0.5,0.9", "1,1,0"],
    "kind": ["survival", "losses", "ranking", "scores", "hands"],
}


def words_for(name, given):
    options, arguments = [], []
    for parameter in COMMANDS[name].params:
        if (value := given.get(parameter.name)) is None:
            continue
        if isinstance(value, bool):
            options += (parameter.opts if value else parameter.secondary_opts)[:1]
        elif parameter.opts[0].startswith("-"):
            options.append(f"{parameter.opts[0]}={value}")
        else:
            arguments.append(value)
    return [name, *options, "--", *arguments]


def cases(name, rules):
    values = {key: some for keys, some in VALUES.items() for key in keys.split()}
    for parameter in COMMANDS[name].params:
        flag, key = getattr(parameter, "is_flag", False), parameter.name
        for value in [True] if flag else [rules] if key == "rules" else values[key] + ODD:
            instead = {"win": None} if key == "survival" else {}
            yield words_for(name, BASE.get(name, {}) | instead | {"rules": rules, key: value})


@pytest.mark.sweep
@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("name", COMMANDS)
def test_no_argument_ends_in_a_traceback(name, rules, command):
    shutil.copytree(SAMPLES, "files")
    Path("files/empty.txt").touch()
    ys.save_policy("stand", "files/own.npz", rules)
    for number, words in enumerate(cases(name, rules)):
        with chdir(shutil.copytree("files", str(number))):
            status, _, err = command(*words, typed=["hint", "none", "confirm"])
        assert status in (0, 1) or "Error" in err, words


@pytest.mark.parametrize("rules", PRESETS)
def test_relics_that_the_rules_never_deal_are_advised_on_with_a_doubt(rules):
    for relics, objective in product(["3,3", "5", "2,2,2,2,3"], ["win", "reach-500"]):
        assert ys.advise("11234", rules, stage=4, relics=relics, objective=objective).notes


def test_a_unique_relic_that_is_not_held_is_still_to_come():
    def mean(rules, relics):
        return ys.advise("11234", rules, stage=7, relics=relics).best.mean_score

    only_a_two = ys.Rules(relics={"multipliers": [2]})
    assert mean("one-each", "3,3") == mean(only_a_two, "3,3")


def test_a_variable_that_is_not_set_is_not_blamed(command):
    assert command("today", "--control=reroll=Go").err.startswith("Error: only a saved game")

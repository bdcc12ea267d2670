"""Whatever value an argument has, a command gives a result or an error message, not a traceback.

The main test tries each argument of each command with many values, one at a time. It is slow, so it
runs only under `--sweep`. The tests after it check a few awkward cases every time.
"""

import shutil
import sys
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
# Arguments that keep each command quick. The one under test is added to these, or replaces one.
QUICK_ARGUMENTS = {
    "today": {"date": CHRISTMAS},
    "dice": {"date": CHRISTMAS},
    "play": {"date": CHRISTMAS},
    "advise": {"dice": "11234", "stage": "4"},
    "review": {"records": "run.txt"},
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
AWKWARD_VALUES = ["", "-1", "1e30", "한 x"]
COUNTS = ["0", "1", "2", "3", "8", "9"]
GOALS = ["reach-0", "reach-50", "reach-1e15"]
FILES = ["dice.txt", "source.toml", "day-source.toml", "source-2.toml", "run.txt", "seeded-run.txt"]
# The values to try besides the awkward ones. A key names all the parameters that share them.
VALUES_BY_NAMES = {
    "stage plays_left rerolls_left runs seed replay workers top size count": COUNTS,
    "score multiplier total goal": [*COUNTS, "1e9", "1e15", "me=8200"],
    "relics": ["2", "3,3", "5", "1", "2,3,2", "2," * 12, "1e15", "none"],
    "dice": ["66666", "1234", DICE],
    "date": [CHRISTMAS, "0001-01-01", "9999-12-31"],
    "start": ["2026-12-24", "9999-12-31"],
    "end": ["2026-12-26", "0001-01-01"],
    "drop": ["1", "1,2", "3", CHRISTMAS],
    "tz": ["Asia/Seoul", "UTC+99"],
    "objective": ["score", *GOALS],
    "policy policies against": ["optimal", "greedy", "policy.npz", "own.npz", *GOALS],
    "source record records seen page": [*FILES, "rules.toml", "policy.npz", "empty.txt", "."],
    "out rows plays": ["a.csv", "a.json", "a.parquet", "a.html", "."],
    "plot": ["a.png", "."],
    "title": ["$a$"],
    "save": ["a.toml", "a.npz", "."],
    "control": ["reroll=Go"],
    "scheduler": [],  # A value that could be an address would make the command connect to it.
    "grid": [
        "relics.draw=random,unique,cycle,none",
        "relics.multipliers=2/2,2/1",
        "rerolls=0,1",
        "relics.weights=0,1/1,0",
        "relics.slots=0,1,none",
        "relics.offer=1,2",
        "targets=1/1,1e9",
        "use_all_plays=true",
        "stage_bonus=0,1e6",
        "target_scale=0.01,100",
        "scores.yacht=0",
    ],
    "win": ["0", "1", "1e-9", "99.9999%"],
    "survival": ["1", "0.9,0.5", "0.5,0.9", "1,1,0"],
    "kind": ["survival", "lost_at_stage", "losses", "ranking", "scores", "hands"],
}
VALUES = {name: values for names, values in VALUES_BY_NAMES.items() for name in names.split()}


def make_command_line(name, values):
    """Return the words that call a command, given the values of its parameters by name."""
    options = []
    positionals = []
    for parameter in COMMANDS[name].params:
        value = values.get(parameter.name)
        if value is None:
            continue
        if value is True:
            options.append(parameter.opts[0])
        elif value is False:
            options.append(parameter.secondary_opts[0])  # such as --no-search
        elif parameter.opts[0].startswith("-"):
            options.append(f"{parameter.opts[0]}={value}")
        else:
            positionals.append(value)
    return [name, *options, "--", *positionals]


def values_to_try(parameter, rules):
    if getattr(parameter, "is_flag", False):
        return [True]
    if parameter.name == "rules":
        return [rules]
    return VALUES[parameter.name] + AWKWARD_VALUES


def command_lines_to_try(name, rules):
    """Yield a command line for each value of each of a command's parameters."""
    for parameter in COMMANDS[name].params:
        other_values = QUICK_ARGUMENTS.get(name, {}) | {"rules": rules}
        if parameter.name == "survival":
            other_values.pop("win", None)  # `tune` takes only one of the two.
        for value in values_to_try(parameter, rules):
            yield make_command_line(name, other_values | {parameter.name: value})


@pytest.mark.sweep
@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("name", COMMANDS)
def test_no_argument_ends_in_a_traceback(name, rules, command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)  # No value may lead to a connection.
    shutil.copytree(SAMPLES, "files")
    Path("files/empty.txt").touch()
    ys.save_policy("stand", "files/own.npz", rules)
    for number, command_line in enumerate(command_lines_to_try(name, rules)):
        # A command may write files, so each one runs in its own copy of the folder.
        with chdir(shutil.copytree("files", str(number))):
            printed = command(*command_line, typed=["hint", "none", "confirm"])
        assert printed.status in (0, 1) or "Error" in printed.err, command_line


@pytest.mark.parametrize("rules", PRESETS)
def test_advice_on_relics_that_the_rules_never_deal_comes_with_a_note(rules):
    for relics, objective in product(["3,3", "5", "2,2,2,2,3"], ["win", "reach-500"]):
        assert ys.advise("11234", rules, stage=4, relics=relics, objective=objective).notes


def test_a_unique_relic_that_is_not_held_is_still_to_come():
    def mean_score_holding_two_triples(rules):
        return ys.advise("11234", rules, stage=7, relics="3,3").best.mean_score

    only_doubles = ys.Rules(relics={"multipliers": [2]})
    expected = mean_score_holding_two_triples(only_doubles)
    assert mean_score_holding_two_triples("one-each") == expected


def test_an_error_does_not_blame_the_source_variable_when_it_is_not_set(command):
    assert command("today", "--control=reroll=Go").err.startswith("Error: only a saved game")

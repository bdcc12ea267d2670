import re
import sys
from pathlib import Path

import pytest
from support import CHRISTMAS, KNOWN, SAMPLES, near
from typer.main import get_command

import yacht_sim as ys
from yacht_sim.base.wording import chance_column
from yacht_sim.cli.app import app

FIRST_DICE = KNOWN["days"][CHRISTMAS]["first_dice"]
RUN = SAMPLES / "run.txt"
COMMANDS = [
    ["compare"],
    ["compare", "--rules", "no-relics", "--runs", "1"],
    ["survival"],
    ["survival", "optimal", "--runs", "1e3"],
    ["evaluate", "--percentiles"],
    ["simulate", "--runs", "10k", "--seed", "1", "--replay", "3"],
    ["today"],
    ["today", "--dice", "61166 64226"],
    ["dice"],
    ["days", "stand"],
    ["advise", "3", "3", "4", "5", "6"],
    ["advise", "12356", "--objective", "score", "--stage", "8", "--relics", "2,3"],
    pytest.param(
        ["calibrate", f"{CHRISTMAS}={FIRST_DICE[:10]}", FIRST_DICE[10:]], marks=pytest.mark.slow
    ),
    ["play", "--seed", "random"],
    ["review", RUN, "--foresight"],
    ["review", RUN, "--objective", "win"],
    ["explain"],
    ["card", "--size", "2"],
    ["sweep"],
    ["sweep", "--objective", "reach-10000"],
    ["chances"],
    ["page", "--end", "today"],
    ["compare", "--objective", "reach-10000"],
    ["simulate", "reach-10000", "--goal", "5000"],
    ["advise", "33456", "--objective", "reach-10000"],
    ["review", RUN, "--objective", "reach-10000"],
    ["explain", "--objective", "reach-10000"],
    ["card", "--size", "1", "--objective", "reach-10000"],
    ["tune", "--win", "50%"],
]


def named(words):
    return " ".join(str(word)[-12:] for word in words)


@pytest.mark.parametrize("words", COMMANDS, ids=named)
def test_each_command_prints_within_eighty_columns_and_has_strict_json(command, words):
    printed = command(*words)
    assert (printed.status, printed.err) == (0, "")
    assert printed.out.strip()
    assert not re.search(r"…|[Uu]nder guide|\b[Ff]air\b|\bline\b|\d=", printed.words)
    assert max(map(len, printed.out.splitlines())) <= 80
    assert command(*words, "--json").json


@pytest.mark.parametrize("name", [found.callback.__name__ for found in app.registered_commands])
def test_help_has_examples(command, name):
    words = command(name, "--help").words
    assert f"Examples: yacht-sim {name}" in words
    assert not re.search(r"\[\[|None\b|…", words)


def test_version_and_the_list_of_built_ins(command):
    assert command("--version").out == f"yacht-sim {ys.__version__}\n"
    assert set(ys.POLICIES) <= set(command("compare", "--help").out.split())


def test_the_promised_json_keys(command):
    plan = command("today", "--date", CHRISTMAS, "--json").json
    assert [plan["stages_cleared"], plan["total"]] == [8, 17439]
    assert plan["plays"][0]["keeps"] == [[5], [5]]
    assert {row["policy"] for row in plan["fair"]} == set(ys.POLICIES)
    dice = command("dice", "--date", CHRISTMAS, "--count", "7", "--json").json["dice"]
    assert dice == [6, 1, 1, 6, 6, 6, 4]
    situation = ["--stage=8", "--score=4", "--plays-left=1", "--rerolls-left=1", "--multiplier=1"]
    best = command("advise", "44441", *situation, "--json").json["options"][0]
    assert (best["keep"], best["stage_loss"]) == ([4, 4, 4, 4], near(5 / 6))


def test_under_the_guide_the_tables_tell_policies_apart(command):
    for name in ("compare", "survival"):
        words = command(name, "--runs", "1000").words
        assert all(text in words for text in ("1 in 70 billion", "1 in 14 million", "5,367.5"))


def test_compare_is_one_table_with_each_simulated_figure_beside_the_exact_one(command):
    words = "compare", "optimal", "--rules", "no-relics", "--runs", "1000", "--seed", "1"
    [row], out = command(*words, "--json").json["rows"], command(*words).out
    [line] = [line for line in out.splitlines() if "optimal" in line]
    simulated = f"{row['sim_win']:.2%}", f"{row['sim_mean_score']:.2f}"
    assert line.split() == ["1", "optimal", "32.02%", simulated[0], "75.75", simulated[1]]


def test_advise_shows_five_keeps_unless_all_are_asked_for(command):
    def rows(*words):
        return len(command("advise", "41145", *words).out.split("\n\n")[1].splitlines()) - 2

    every_keep = command("advise", "41145", "--json").json["options"]
    assert (rows(), rows("--all"), len(every_keep)) == (5, 18, 18)


def test_a_keep_that_the_reason_names_is_introduced_if_it_is_not_shown(command):
    introduction = "tempting to keep 1 1 4 4, which ranks lower. Keeping 1 1 4 4 clears"
    assert introduction in command("advise", "41145").words
    assert "tempting" not in command("advise", "41145", "--all").words


@pytest.mark.parametrize("rules", ["guide", "no-relics"])
@pytest.mark.parametrize(
    "words", [["advise", "41145", "--stage=7"], ["card", "--size", "2"], ["explain"]], ids=named
)
def test_percentage_points_are_explained_just_where_they_are_shown(command, words, rules):
    out = command(*words, "--rules", rules, "--objective", "win").words
    assert ("(pp)" in out) == bool(re.search(r"\d pp", out))
    assert "(pp)" in out or rules == "guide"


@pytest.mark.parametrize(
    ("chances", "cells"),
    [
        ([0.0118, 1 / 382, 1.4e-11, 0], ["1 in 85", "1 in 382", "1 in 71 billion", "never"]),
        ([0.93, 0.00058, 1e-11, 0], ["93.00%", "0.058%", "<0.0001%", "0%"]),
        ([0.05, 0.002], ["5.00%", "0.20%"]),
    ],
)
def test_a_column_of_chances_has_one_unit(chances, cells):
    assert chance_column(chances) == cells


@pytest.mark.slow
def test_a_saved_calibration_serves_as_a_source(command):
    command("calibrate", f"2026-12-24={FIRST_DICE}", "--relics", "3,2", "--save", "site.toml")
    plan = command("today", "--date", "2026-12-24", "--source", "site.toml", "--json").json
    assert plan["total"] == 17439


@pytest.mark.parametrize(
    "words",
    [
        ["compare", "stand", "--runs", "10"],
        ["survival", "stand", "--runs", "10"],
        ["days", "stand"],
        ["card", "--size", "2"],
        ["sweep", "relics.multipliers=2/2,3", "plays=1..2"],
        *(
            ["chart", kind, "stand", "--runs", "10"]
            for kind in ("scores", "hands", "keeps", "losses")
        ),
    ],
    ids=named,
)
def test_out_and_plot_write_their_files(command, words):
    assert command(*words, "--out", "data.csv", "--plot", "chart.PNG").status == 0
    assert Path("chart.PNG").read_bytes().startswith(b"\x89PNG")
    assert len(ys.load_export("data.csv"))
    assert sorted(path.name for path in Path().iterdir()) == ["chart.PNG", "data.csv"]


def test_tune_writes_rules_and_simulate_writes_rows(command):
    assert command("tune", "--win", "0.4", "--save", "tuned.toml").status == 0
    command(
        "simulate", "--rules", "tuned.toml", "--runs", "20k", "--seed=1", "--rows", "runs.parquet"
    )
    assert ys.load_export("runs.parquet")["won"].mean() == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["compare", "gredy"], "Did you mean 'greedy'"),
        (["compare", "--runs", "0"], "runs must be"),
        (["compare", "--rules", "gide"], "Did you mean 'guide'"),
        (["compare", "missing.py:policy"], "cannot read missing.py"),
        (["compare", "--runs", "1e12", "--out", "nowhere/a.csv"], "does not exist"),
        (["compare", "--runs", "1e12", "--plot", "a.gif"], "picture extension"),
        (["compare", "--scheduler", "somewhere"], "not a scheduler's address"),
        (["simulate", "--runs", "1e12", "--seed", "1", "--replay", "-1"], "the run must be"),
        (["simulate", "--replay", "1"], "needs the --seed"),
        (["today", "--date", "03/04/2026"], "ambiguous"),
        (["today", "--tz", "Asia/Soul"], "Did you mean 'Asia/Seoul'"),
        (["today", "--dice", "12345", "--source", "default"], "Give one"),
        (["dice", "--count", "0"], "count of dice"),
        (["days", "--start", "2027-01-02", "--end", "2027-01-01"], "the earlier first"),
        (["advise", "3345"], "five dice"),
        (["advise", "33456", "--multiplier", "1.5"], "whole number"),
        (["calibrate", "today=12345", "--save", "nowhere/site.toml"], "does not exist"),
        (["play", "--seed", "1", "--follow"], "one of"),
        (["review", "missing.txt"], "cannot read missing.txt"),
        (["review", "missing"], "cannot read missing"),
        (["sweep", "plays"], "SETTING=VALUES"),
        (["sweep", "plays=1..999999999"], "points"),
        (["tune"], "either a win rate"),
        (["tune", "--win", "25"], "25%"),
        (["chart", "score"], "Did you mean 'scores'"),
    ],
    ids=lambda value: named(value) if isinstance(value, list) else "",
)
def test_bad_input_gets_one_message_and_status_two(command, words, message):
    status, out, err = command(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(Path().iterdir())


def test_a_missing_extra_names_the_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = command("compare", "--scheduler", "tcp://127.0.0.1:1")
    assert (status, 'pip install ".[dask]"' in err) == (2, True)


def test_a_users_text_is_not_markup_and_cannot_steer_the_terminal(command):
    Path("mine.py").write_text("def f(s): return ()\nf.name = '[/red]:dog:\\x1b[2J'")
    for name in ("compare", "survival", "evaluate", "explain"):
        assert r"[/red]:dog:\x1b[2J" in command(name, "mine.py:f", "--rules", "one-each").out


def test_a_random_policy_is_played_with_a_warning(command):
    Path("coin.py").write_text("import random\ndef coin(s): return random.choice([(), s.dice])")
    for name in ("compare", "survival"):
        printed = command(name, "coin.py:coin", "stand", "--runs", "50")
        assert (printed.status, printed.err.startswith("Warning: the policy 'coin'")) == (0, True)
        assert "nan" not in printed.out


@pytest.mark.parametrize("name", get_command(app).commands)
def test_every_command_warns_of_an_option_given_twice(name, command):
    err = command(name, "--rules=guide", "--rules", "nonsense").err
    assert "Warning: --rules is given 2 times, and only the last counts: nonsense." in err


def test_only_a_value_that_is_dropped_is_warned_of(command):
    assert not command("sweep", "plays=1", *["--json", "--policy", "stand"] * 2).err
    err = command("today", "--control", "reroll=a", "--control", "reroll=b").err
    assert "--control reroll is given 2 times, and only the last counts: b." in err


def test_a_replay_writes_the_run_that_it_shows(command):
    command("simulate", "--runs", "10", "--seed", "1", "--replay", "3", "--out", "run.csv")
    run, frame = ys.simulate("optimal", runs=10, seed=1).replay(3), ys.load_export("run.csv")
    assert frame["total"].tolist() == [play.total for play in run.plays]
    assert (frame.attrs["seed"], frame.attrs["run"]) == (1, 3)

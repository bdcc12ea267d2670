"""What each command prints and writes, and how it answers bad input."""

import re
import socket
import sys
from pathlib import Path

import pytest
from support import CHRISTMAS, KNOWN, SAMPLES, near
from typer.main import get_command

import yacht_sim as ys
from yacht_sim.base.wording import format_chance_column
from yacht_sim.cli.app import app

FIRST_DICE = KNOWN["days"][CHRISTMAS]["first_dice"]
RUN = SAMPLES / "run.txt"
COMMAND_NAMES = list(get_command(app).commands)
COMMAND_LINES = [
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
# No output may have a cell that was cut short, a word from inside the code, or a raw setting.
UNWANTED_TEXT = re.compile(r"…|[Uu]nder guide|\b[Ff]air\b|\bline\b|\d=")


@pytest.fixture
def without_dask(monkeypatch):
    """Make importing Dask's `distributed` fail, so that no command can connect to a scheduler."""
    monkeypatch.setitem(sys.modules, "distributed", None)


def short_id(arguments):
    """Return a name for a test case, with only the end of any long path."""
    return " ".join(str(argument)[-12:] for argument in arguments)


@pytest.mark.parametrize("arguments", COMMAND_LINES, ids=short_id)
def test_each_command_prints_within_eighty_columns_and_has_strict_json(command, arguments):
    printed = command(*arguments)
    assert (printed.status, printed.err) == (0, "")
    assert printed.out.strip()
    assert not UNWANTED_TEXT.search(printed.words)
    assert max(len(line) for line in printed.out.splitlines()) <= 80
    assert command(*arguments, "--json").json


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_help_has_examples_and_no_raw_or_cut_text(command, name):
    help_text = command(name, "--help").words
    assert f"Examples: yacht-sim {name}" in help_text
    assert not re.search(r"\[\[|None\b|…", help_text)


def test_the_version_is_printed(command):
    assert command("--version").out == f"yacht-sim {ys.__version__}\n"


def test_help_lists_the_built_in_policies(command):
    assert set(ys.POLICIES) <= set(command("compare", "--help").out.split())


def test_json_has_the_documented_keys(command):
    plan = command("today", "--date", CHRISTMAS, "--json").json
    assert (plan["stages_cleared"], plan["total"]) == (8, 17439)
    assert plan["plays"][0]["keeps"] == [[5], [5]]
    assert {row["policy"] for row in plan["fair"]} == set(ys.POLICIES)

    dice = command("dice", "--date", CHRISTMAS, "--count", "7", "--json").json["dice"]
    assert dice == [6, 1, 1, 6, 6, 6, 4]

    situation = ["--stage=8", "--score=4", "--plays-left=1", "--rerolls-left=1", "--multiplier=1"]
    best = command("advise", "44441", *situation, "--json").json["options"][0]
    assert best["keep"] == [4, 4, 4, 4]
    assert best["stage_loss"] == near(5 / 6)


@pytest.mark.parametrize("name", ["compare", "survival"])
def test_tables_tell_apart_policies_that_almost_always_win(command, name):
    table = command(name, "--runs", "1000").words
    for figure in ("1 in 70 billion", "1 in 14 million", "5,367.5"):
        assert figure in table


def test_compare_is_one_table_with_each_simulated_figure_beside_the_exact_one(command):
    arguments = ["compare", "optimal", "--rules", "no-relics", "--runs", "1000", "--seed", "1"]
    [row] = command(*arguments, "--json").json["rows"]
    simulated_win = f"{row['sim_win']:.2%}"
    simulated_score = f"{row['sim_mean_score']:.2f}"
    [line] = [line for line in command(*arguments).out.splitlines() if "optimal" in line]
    assert line.split() == ["1", "optimal", "32.02%", simulated_win, "75.75", simulated_score]


def test_advise_shows_five_keeps_unless_all_are_asked_for(command):
    def count_rows(*options):
        table = command("advise", "41145", *options).out.split("\n\n")[1]
        return len(table.splitlines()[2:])  # The table's heading takes two lines.

    assert count_rows() == 5
    assert count_rows("--all") == 18
    assert len(command("advise", "41145", "--json").json["options"]) == 18


def test_a_keep_that_the_reason_names_is_introduced_if_it_is_not_shown(command):
    introduction = "tempting to keep 1 1 4 4, which ranks lower. Keeping 1 1 4 4 clears"
    assert introduction in command("advise", "41145").words
    assert "tempting" not in command("advise", "41145", "--all").words


@pytest.mark.parametrize("rules", ["guide", "no-relics"])
@pytest.mark.parametrize(
    "arguments",
    [["advise", "41145", "--stage=7"], ["card", "--size", "2"], ["explain"]],
    ids=short_id,
)
def test_percentage_points_are_explained_only_where_they_are_shown(command, arguments, rules):
    text = command(*arguments, "--rules", rules, "--objective", "win").words
    are_shown = re.search(r"\d pp", text) is not None
    are_explained = "(pp)" in text
    assert are_explained == are_shown
    if rules == "no-relics":  # Under the guide, the differences may be too small for this unit.
        assert are_shown


@pytest.mark.parametrize(
    ("chances", "cells"),
    [
        ([0.0118, 1 / 382, 1.4e-11, 0], ["1 in 85", "1 in 382", "1 in 71 billion", "never"]),
        ([0.93, 0.00058, 1e-11, 0], ["93.00%", "0.058%", "<0.0001%", "0%"]),
        ([0.05, 0.002], ["5.00%", "0.20%"]),
    ],
)
def test_a_column_of_chances_has_one_unit(chances, cells):
    assert format_chance_column(chances) == cells


@pytest.mark.slow
def test_a_saved_calibration_serves_as_a_source(command):
    # These are Christmas Day's dice, so the plan should reach that day's best total.
    command("calibrate", f"2026-12-24={FIRST_DICE}", "--relics", "3,2", "--save", "site.toml")
    plan = command("today", "--date", "2026-12-24", "--source", "site.toml", "--json").json
    assert plan["total"] == 17439


@pytest.mark.parametrize(
    "arguments",
    [
        ["compare", "stand", "--runs", "10"],
        ["survival", "stand", "--runs", "10"],
        ["days", "stand"],
        ["card", "--size", "2"],
        ["sweep", "relics.multipliers=2/2,3", "plays=1..2"],
        ["chart", "scores", "stand", "--runs", "10"],
        ["chart", "hands", "stand", "--runs", "10"],
        ["chart", "keeps", "stand", "--runs", "10"],
        ["chart", "losses", "stand", "--runs", "10"],
    ],
    ids=short_id,
)
def test_out_and_plot_write_their_files(command, arguments):
    assert command(*arguments, "--out", "data.csv", "--plot", "chart.PNG").status == 0
    assert Path("chart.PNG").read_bytes().startswith(b"\x89PNG")
    assert len(ys.load_export("data.csv")) > 0
    assert sorted(path.name for path in Path().iterdir()) == ["chart.PNG", "data.csv"]


def test_tune_writes_rules_and_simulate_writes_rows(command):
    assert command("tune", "--win", "0.4", "--save", "tuned.toml").status == 0
    command(
        "simulate", "--rules", "tuned.toml", "--runs", "20k", "--seed=1", "--rows", "runs.parquet"
    )
    assert ys.load_export("runs.parquet")["won"].mean() == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "message"),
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
    ids=lambda value: short_id(value) if isinstance(value, list) else "",
)
@pytest.mark.usefixtures("without_dask")
def test_bad_input_gets_one_message_and_status_two_and_writes_nothing(command, arguments, message):
    printed = command(*arguments)
    assert (printed.status, printed.out) == (2, "")
    assert printed.err.count("\n") == 1
    assert message in printed.err
    assert not list(Path().iterdir())


@pytest.mark.usefixtures("without_dask")
def test_a_missing_extra_is_reported_with_the_command_that_installs_it(command):
    with socket.create_server(("127.0.0.1", 0)) as server:
        host, port = server.getsockname()
        printed = command("compare", "--scheduler", f"tcp://{host}:{port}")
    assert printed.status == 2
    assert 'pip install ".[dask]"' in printed.err


def test_markup_and_terminal_codes_in_a_policys_name_are_printed_as_text(command):
    Path("mine.py").write_text("def f(s): return ()\nf.name = '[/red]:dog:\\x1b[2J'")
    for name in ("compare", "survival", "evaluate", "explain"):
        assert r"[/red]:dog:\x1b[2J" in command(name, "mine.py:f", "--rules", "one-each").out


def test_a_random_policy_is_played_with_a_warning(command):
    Path("coin.py").write_text("import random\ndef coin(s): return random.choice([(), s.dice])")
    for name in ("compare", "survival"):
        printed = command(name, "coin.py:coin", "stand", "--runs", "50")
        assert printed.status == 0
        assert printed.err.startswith("Warning: the policy 'coin'")
        assert "nan" not in printed.out


# `save-game` has no option that takes just one value.
@pytest.mark.parametrize("name", [name for name in COMMAND_NAMES if name != "save-game"])
def test_every_command_warns_of_an_option_given_twice(name, command):
    printed = command(name, "--rules=guide", "--rules", "nonsense")
    assert "Warning: --rules is given 2 times, and only the last counts: nonsense." in printed.err


def test_a_repeated_option_gets_a_warning_only_if_a_value_is_lost(command):
    printed = command(
        "sweep", "plays=1", "--json", "--policy", "stand", "--json", "--policy", "stand"
    )
    assert not printed.err
    printed = command("today", "--control", "reroll=a", "--control", "reroll=b")
    assert "--control reroll is given 2 times, and only the last counts: b." in printed.err


def test_a_replay_writes_the_run_that_it_shows(command):
    command("simulate", "--runs", "10", "--seed", "1", "--replay", "3", "--out", "run.csv")
    frame = ys.load_export("run.csv")
    run = ys.simulate("optimal", runs=10, seed=1).replay(3)
    assert frame["total"].tolist() == [play.total for play in run.plays]
    assert (frame.attrs["seed"], frame.attrs["run"]) == (1, 3)

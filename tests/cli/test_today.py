"""What `today` asks in a terminal, and what it says about a run that has begun."""

import datetime as dt
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from support import CHRISTMAS, PRESETS

import yacht_sim as ys
from yacht_sim.base.wording import joined
from yacht_sim.cli import output, today
from yacht_sim.coach.live_calibration import LiveCalibration

QUESTION = "first roll>"
RECORD = f"yacht-run-{CHRISTMAS}-follow.txt"
SLIP = f"date: {CHRISTMAS}\n61166 keep 11 61142\n26666 ...\n"


@pytest.fixture
def terminal(command, monkeypatch):
    """Commands typed at a terminal on Christmas Day, for a game whose recipe is never found."""
    monkeypatch.setattr(output, "is_interactive", lambda: True)
    monkeypatch.setattr(today, "to_date", lambda date, tz: dt.date.fromisoformat(CHRISTMAS))
    monkeypatch.setattr(LiveCalibration, "plan", lambda self, run: None)
    return command


@pytest.mark.parametrize("typed", [[""], ["6 1 1 6 6"], ["6116", "six", "61166"]])
def test_enter_or_a_matching_roll_shows_the_built_in_plan(terminal, typed):
    printed = terminal("today", typed=typed)
    assert printed.out.count(QUESTION) == len(typed)
    assert f"Best plan for {CHRISTMAS} on the built-in dice" in printed.words
    assert ("matches the built-in dice" in printed.words) == bool(typed[-1])
    assert not list(Path().iterdir())


@pytest.mark.parametrize("rules", PRESETS)
def test_another_roll_gets_advice_that_the_review_agrees_with(terminal, rules):
    def typing():
        yield "41145"
        [path] = Path().iterdir()
        while not (run := ys.load_record(path).run).finished:
            if run.awaits.name == "DICE":
                yield joined([(len(run.plays) + at * at) % 6 + 1 for at in run.thrown], "")
            elif run.awaits.name == "RELIC":
                yield str(max(run.rules.relics.chances(run.relics)))
            else:
                yield ""

    printed = terminal("today", "--rules", rules, typed=typing())
    [path] = Path().iterdir()
    review = ys.review(path)
    assert review.record.run.finished
    assert review.record.run.plays[0].rolls[0] == (4, 1, 1, 4, 5)
    assert (review.mistakes, printed.out.count("Best: ")) == (0, len(review.decisions))
    assert "Best plan" not in printed.out


def test_a_second_sitting_resumes_or_starts_afresh_and_loses_nothing(terminal):
    terminal("today", typed=["41145", "c", "2", "q"])
    first = Path(RECORD).read_text()
    assert "Resumed: 1 of 8" in terminal("today", typed=["r", "q"]).out
    assert "Resumed" not in terminal("today", typed=["41145", "q"]).out
    assert Path(RECORD).read_text() == first
    assert ys.load_record(RECORD.replace(".txt", "-2.txt")).run.rolls == ((4, 1, 1, 4, 5),)


@pytest.mark.parametrize("typed", [[], ["q"]])
def test_leaving_at_the_question_plans_nothing(terminal, typed):
    printed = terminal("today", typed=typed)
    assert (printed.status, "Best" in printed.out) == (0, False)


@pytest.mark.parametrize(
    "words",
    [
        ["--json"],
        ["--source", "default"],
        ["--date", "today"],
        ["--dice", "12345"],
        ["--record", SLIP],
    ],
    ids=lambda words: words[0],
)
def test_nothing_is_asked_if_the_dice_are_named_or_a_program_reads(terminal, words):
    printed = terminal("today", *words)
    assert (printed.status, QUESTION in printed.out + printed.err) == (0, False)


def test_nothing_is_asked_if_the_environment_names_a_source(terminal, monkeypatch):
    monkeypatch.setenv("YACHT_SIM_SOURCE", "default")
    assert QUESTION not in terminal("today").out


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("piped", ["stdin", "stdout", "neither"])
def test_only_a_real_terminal_on_both_sides_is_asked(piped):
    ours, theirs = os.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.DEVNULL}
    if piped != "neither":
        streams[piped] = subprocess.DEVNULL
    os.write(ours, b"q\n")
    # The plan is exported just when no question was there to be answered with q.
    words = [sys.executable, "-m", "yacht_sim", "today", "--out", "plan.csv"]
    with subprocess.Popen(words, **streams) as program:
        os.close(theirs)
        with os.fdopen(ours, "rb") as screen, suppress(OSError):  # Linux ends it with an error
            screen.read()
    assert (program.returncode, Path("plan.csv").exists()) == (0, piped != "neither")


@pytest.mark.parametrize(
    "words",
    [["today"], ["days", "stand"], ["play"], ["review", "run.txt"], ["dice"]],
    ids=lambda words: words[0],
)
def test_the_built_in_dice_are_named_in_the_heading(command, words, monkeypatch):
    ys.play(CHRISTMAS, record="run.txt").confirm()
    monkeypatch.setattr(output, "footnotes", output.paragraphs)  # `dice` keeps its heading apart
    assert "the built-in dice" in command(*words).out.splitlines()[0]


def test_other_dice_are_not_called_built_in(command):
    for words in ["today", "--dice", "61166 64226"], ["play", "--seed", "1"], ["review", SLIP]:
        assert "built-in dice" not in command(*words).words


def test_notebooks_and_the_calendar_name_the_built_in_dice_too():
    for result in ys.plan_day(CHRISTMAS), ys.day_dice(CHRISTMAS), ys.play(CHRISTMAS):
        assert "built-in dice" in result._repr_html_().partition("</b>")[0]
    calendar = ys.plots.calendar(ys.compare_days(CHRISTMAS, CHRISTMAS, "stand"))
    assert "built-in dice" in calendar.get_title("left")


def test_two_policies_are_shown_unless_all_are_asked_for(command):
    def listed(*words):
        rows = map(str.split, command("today", "--date", CHRISTMAS, *words).out.splitlines())
        return {row[0] for row in rows if row and row[-1] in ("won", "lost")} & set(ys.POLICIES)

    assert listed() == {"optimal-score", "most-common"}
    assert listed("--rules", "no-relics") == {"optimal", "most-common"}
    assert listed("--record", f"objective: win\n{SLIP}") == {"optimal", "most-common"}
    assert listed("--all") == set(ys.POLICIES)


def test_after_a_slip_the_plan_is_from_here_and_the_loss_is_given(command):
    printed = command("today", "--record", SLIP)
    assert printed.out.startswith("Best plan from here")
    assert "total 17,439. Your keeps have lost 4 points." in printed.words
    plan = command("today", "--record", SLIP, "--json").json
    assert (plan["total"], plan["day_best"]["total"]) == (17_435, 17_439)
    assert plan["lost"] == {"stages": 0, "points": 4}


def test_a_finished_run_is_not_passed_off_as_the_days_best(command):
    run = ys.play_day("stand", CHRISTMAS, "no-relics")
    best = ys.plan_day(CHRISTMAS, "no-relics")
    ys.Record(run, best.date).save("run.txt")
    words = command("today", "--record", "run.txt").words
    assert words.startswith("Nothing is left to plan from here")
    lost = f"{best.stages_cleared - run.stages_cleared} stages and {best.total - run.total} points"
    assert f"Your keeps have lost {lost}." in words


def test_no_loss_is_claimed_where_the_dice_run_out(command):
    plan = command("today", "--dice", "61166 64226", "--record", "61166 keep 11 ...", "--json").json
    assert plan["lost"] is None

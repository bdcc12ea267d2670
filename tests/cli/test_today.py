"""What `yacht-sim today` asks in a terminal, and what it says about a run that has begun.

In a terminal, it first asks for the real game's first roll. If that matches the built-in dice, it
prints their plan. Otherwise it follows the real game, and advises roll by roll.
"""

import datetime as dt
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from support import CHRISTMAS, PRESETS

import yacht_sim as ys
from yacht_sim.base.wording import join_items
from yacht_sim.cli import output, today
from yacht_sim.coach.live_calibration import LiveCalibration
from yacht_sim.game.engine import Awaits

QUESTION = "first roll>"
RECORD_FILE = f"yacht-run-{CHRISTMAS}-follow.txt"
# A run on the built-in dice whose first keep is not the best one.
RUN_WITH_A_MISTAKE = f"date: {CHRISTMAS}\n61166 keep 11 61142\n26666 ...\n"


@pytest.fixture
def terminal(command, monkeypatch):
    """Run commands as if in a terminal on Christmas Day, for a game whose recipe is never found."""
    monkeypatch.setattr(output, "is_interactive", lambda: True)
    monkeypatch.setattr(today, "to_date", lambda date, tz: dt.date.fromisoformat(CHRISTMAS))
    monkeypatch.setattr(LiveCalibration, "plan", lambda self, run: None)
    return command


@pytest.mark.parametrize("typed", [[""], ["6 1 1 6 6"], ["6116", "six", "61166"]])
def test_enter_or_a_matching_roll_shows_the_built_in_plan(terminal, typed):
    printed = terminal("today", typed=typed)
    assert printed.out.count(QUESTION) == len(typed)
    assert f"Best plan for {CHRISTMAS} on the built-in dice" in printed.words
    gave_a_roll = typed[-1] != ""
    assert ("matches the built-in dice" in printed.words) == gave_a_roll
    assert not list(Path().iterdir())


def type_a_run_that_takes_all_the_advice():
    """Yield a player's lines. The record, which is saved after each move, tells what is asked."""
    yield "41145"
    [record_file] = Path().iterdir()
    while True:
        run = ys.load_record(record_file).run
        if run.finished:
            return
        if run.awaits is Awaits.DICE:
            # Any dice will do, as long as they vary.
            faces = [(len(run.plays) + position**2) % 6 + 1 for position in run.thrown]
            yield join_items(faces, "")
        elif run.awaits is Awaits.RELIC:
            yield str(max(run.rules.relics.chances(run.relics)))
        else:
            yield ""  # Enter takes the advised keep.


@pytest.mark.parametrize("rules", PRESETS)
def test_another_roll_gets_advice_that_the_review_agrees_with(terminal, rules):
    printed = terminal("today", "--rules", rules, typed=type_a_run_that_takes_all_the_advice())
    [record_file] = Path().iterdir()
    review = ys.review(record_file)
    assert review.record.run.finished
    assert review.record.run.plays[0].rolls[0] == (4, 1, 1, 4, 5)
    assert review.mistakes == 0
    assert printed.out.count("Best: ") == len(review.decisions)
    assert "Best plan" not in printed.out


def test_a_second_call_resumes_or_starts_afresh_and_loses_nothing(terminal):
    terminal("today", typed=["41145", "c", "2", "q"])
    first_record = Path(RECORD_FILE).read_text()
    assert "Resumed: 1 of 8" in terminal("today", typed=["r", "q"]).out

    assert "Resumed" not in terminal("today", typed=["41145", "q"]).out
    assert Path(RECORD_FILE).read_text() == first_record
    second_record = ys.load_record(RECORD_FILE.replace(".txt", "-2.txt"))
    assert second_record.run.rolls == ((4, 1, 1, 4, 5),)


@pytest.mark.parametrize("typed", [[], ["q"]])
def test_leaving_at_the_question_plans_nothing(terminal, typed):
    printed = terminal("today", typed=typed)
    assert printed.status == 0
    assert "Best" not in printed.out


@pytest.mark.parametrize(
    "options",
    [
        ["--json"],
        ["--source", "default"],
        ["--date", "today"],
        ["--dice", "12345"],
        ["--record", RUN_WITH_A_MISTAKE],
    ],
    ids=lambda options: options[0],
)
def test_nothing_is_asked_if_the_dice_are_named_or_the_output_is_json(terminal, options):
    printed = terminal("today", *options)
    assert printed.status == 0
    assert QUESTION not in printed.out + printed.err


def test_nothing_is_asked_if_the_environment_names_a_source(terminal, monkeypatch):
    monkeypatch.setenv("YACHT_SIM_SOURCE", "default")
    assert QUESTION not in terminal("today").out


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("redirected", ["stdin", "stdout", None])
def test_the_question_is_asked_only_if_input_and_output_are_both_a_terminal(redirected):
    user_end, program_end = os.openpty()
    streams = {"stdin": program_end, "stdout": program_end, "stderr": subprocess.DEVNULL}
    if redirected:
        streams[redirected] = subprocess.DEVNULL
    # If the question is asked, this answer quits before the plan is exported.
    os.write(user_end, b"q\n")
    arguments = [sys.executable, "-m", "yacht_sim", "today", "--out", "plan.csv"]
    with subprocess.Popen(arguments, **streams) as program:
        os.close(program_end)
        # On Linux, reading fails with an error once the program has closed its end.
        with os.fdopen(user_end, "rb") as screen, suppress(OSError):
            screen.read()
    assert program.returncode == 0
    was_asked = not Path("plan.csv").exists()
    assert was_asked == (redirected is None)


@pytest.mark.parametrize(
    "arguments",
    [["today"], ["days", "stand"], ["play"], ["review", "run.txt"], ["dice"]],
    ids=lambda arguments: arguments[0],
)
def test_the_built_in_dice_are_named_in_the_heading(command, arguments, monkeypatch):
    ys.play(CHRISTMAS, record="run.txt").confirm()
    # `dice` prints its heading as a footnote, so send footnotes to standard output.
    monkeypatch.setattr(output, "footnotes", output.paragraphs)
    heading = command(*arguments).out.splitlines()[0]
    assert "the built-in dice" in heading


def test_other_dice_are_not_called_built_in(command):
    assert "built-in dice" not in command("today", "--dice", "61166 64226").words
    assert "built-in dice" not in command("play", "--seed", "1").words
    assert "built-in dice" not in command("review", f"date: {CHRISTMAS}\n12345\n").words


def test_notebooks_and_the_calendar_name_the_built_in_dice_too():
    for result in (ys.plan_day(CHRISTMAS), ys.day_dice(CHRISTMAS), ys.play(CHRISTMAS)):
        bold_heading = result._repr_html_().partition("</b>")[0]
        assert "built-in dice" in bold_heading
    calendar = ys.plots.calendar(ys.compare_days(CHRISTMAS, CHRISTMAS, "stand"))
    assert "built-in dice" in calendar.get_title("left")


def test_two_policies_are_shown_unless_all_are_asked_for(command):
    def policies_shown(*options):
        lines = command("today", "--date", CHRISTMAS, *options).out.splitlines()
        rows = [line.split() for line in lines]
        first_cells = {row[0] for row in rows if row and row[-1] in ("won", "lost")}
        return first_cells & set(ys.POLICIES)

    played_to_win = f"objective: win\n{RUN_WITH_A_MISTAKE}"
    assert policies_shown() == {"optimal-score", "most-common"}
    assert policies_shown("--rules", "no-relics") == {"optimal", "most-common"}
    assert policies_shown("--record", played_to_win) == {"optimal", "most-common"}
    assert policies_shown("--all") == set(ys.POLICIES)


def test_after_a_mistake_the_plan_starts_from_there_and_says_what_was_lost(command):
    printed = command("today", "--record", RUN_WITH_A_MISTAKE)
    assert printed.out.startswith("Best plan from here")
    assert "total 17,439. Your keeps have lost 4 points." in printed.words

    plan = command("today", "--record", RUN_WITH_A_MISTAKE, "--json").json
    assert plan["total"] == 17_435
    assert plan["day_best"]["total"] == 17_439
    assert plan["lost"] == {"stages": 0, "points": 4}


def test_a_finished_run_is_not_presented_as_the_days_best(command):
    run = ys.play_day("stand", CHRISTMAS, "no-relics")
    best = ys.plan_day(CHRISTMAS, "no-relics")
    ys.Record(run, best.date).save("run.txt")
    text = command("today", "--record", "run.txt").words
    assert text.startswith("Nothing is left to plan from here")
    stages_lost = best.stages_cleared - run.stages_cleared
    points_lost = best.total - run.total
    assert f"Your keeps have lost {stages_lost} stages and {points_lost} points." in text


def test_no_loss_is_claimed_where_the_known_dice_run_out(command):
    plan = command("today", "--dice", "61166 64226", "--record", "61166 keep 11 ...", "--json").json
    assert plan["lost"] is None

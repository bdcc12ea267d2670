"""Following the real game with foresight: the dice are worked out as the player types them.

These tests wait for each search. `test_background_search.py` has those in which the player goes on
while a search runs.
"""

import random
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from stored_sources import SALTED_FOUR_RUNS, salted_game
from support import CHRISTMAS, play_and_record, refused, source_from

import yacht_sim as ys
from yacht_sim.base.wording import join_items
from yacht_sim.coach.live_calibration import LiveCalibration
from yacht_sim.coach.session import searching_in_background
from yacht_sim.game.engine import retrace, thrown_dice

pytestmark = pytest.mark.slow

ONLY_DOUBLES = "relics = 'fixed-order'\nrelic_order = [2]"
# By this decision, counted from the run's end, the coach must have found the best plan.
LATE_DECISION = -6


class Decision(NamedTuple):
    shown: ys.Plan | None  # the coach's plan, if it had one
    best: ys.Plan  # the best plan from the same point, on the real game's dice


def follow_with_foresight(real_source, mistake_at=None, source=None):
    """Play the real game by the coach's advice, and return the run and a list of its decisions.

    The coach does not get `real_source`, only the rolls and relics that it deals, and `source`.
    At decision number `mistake_at`, counting from 1, the player departs from the plan.
    """
    coach = ys.play(CHRISTMAS, follow=True, foresight=True, source=source)
    real_game = ys.play(CHRISTMAS, source=real_source)
    decisions = []
    while not coach.run.finished:
        if coach.awaits != "decision":
            type_next_step(coach, real_game)
            continue
        best = ys.plan_day(CHRISTMAS, source=real_source, record=coach.run)
        decisions.append(Decision(coach.plan, best))
        if len(decisions) == mistake_at:
            depart_from_plan(coach)
        else:
            take_advice(coach)
        copy_last_keep(coach, real_game)
    assert coach.run == real_game.run
    return coach.run, decisions


def type_next_step(coach, real_game):
    """Tell the coach the next roll or relic that the real game has shown."""
    steps_typed = len(list(retrace(coach.run)))
    _, step = list(retrace(real_game.run))[steps_typed]
    if coach.awaits == "relic":
        coach.take(step)
    else:
        coach.roll(step)


def take_advice(coach):
    if coach.plan:
        coach.accept()
    else:
        coach.keep(coach.hint().best.keep)


def depart_from_plan(coach):
    plan_rerolls_all = coach.foreseen.keeps[-1:] == ((),)
    coach.keep("all" if plan_rerolls_all else "-----")


def copy_last_keep(coach, real_game):
    """Make the keep in the real game that was just made in the coach's."""
    if not coach.run.keeps:  # The play has ended, so the move was to confirm.
        real_game.confirm()
        return
    kept_positions = coach.run.keeps[-1]
    pattern = [
        str(face) if position in kept_positions else "-"
        for position, face in enumerate(real_game.run.rolls[-1], 1)
    ]
    real_game.keep("".join(pattern))


@pytest.mark.long
def test_there_is_no_plan_until_the_dice_are_known_and_then_it_is_the_best():
    run, decisions = follow_with_foresight(source_from("prefix = 'daily-'", ONLY_DOUBLES))
    has_plan = [decision.shown is not None for decision in decisions]
    first_with_plan = has_plan.index(True)
    assert 0 < first_with_plan < 8
    assert all(has_plan[first_with_plan:])
    assert run.total == decisions[LATE_DECISION].best.total


def test_after_a_mistake_the_plan_is_the_best_from_there():
    real_source = salted_game()
    run, decisions = follow_with_foresight(real_source, mistake_at=3, source=SALTED_FOUR_RUNS)
    at_start, after_mistake = decisions[0], decisions[3]
    assert at_start.shown.total == at_start.best.total
    assert after_mistake.best.total != at_start.best.total
    assert run.total == after_mistake.best.total


@pytest.mark.long
def test_a_source_that_the_dice_contradict_is_dropped_and_the_recipe_is_found_afresh():
    real_source = source_from("prefix = 'yacht:'", ONLY_DOUBLES)
    wrong_source = source_from("hash = 'djb2'")
    run, decisions = follow_with_foresight(real_source, source=wrong_source)
    assert decisions[0].shown is None
    assert run.total == decisions[LATE_DECISION].best.total


def test_enter_accepts_each_roll_relic_and_keep_that_is_known(command):
    source_from("")  # This states the default recipe in game.toml.
    options = ["--follow", "--foresight", "--source", "game.toml", "--date", CHRISTMAS, "--json"]
    printed = command("play", *options, typed=[""] * 200)
    assert printed.json["total"] == 17439
    for expected in ("Trust: stated", "Expect  6  1  1  6  6", "The plan: confirm", "relic x3"):
        assert expected in printed.err


def test_a_game_has_a_plan_only_if_foresight_is_asked_for():
    game = ys.play(CHRISTMAS, follow=True)
    assert (game.plan, game.foreseen) == (None, None)
    with refused("not known"):
        game.accept()
    assert ys.play(CHRISTMAS, foresight=True).plan.total == 17439


def test_a_search_follows_each_new_roll_and_no_other_move(monkeypatch):
    dice_at_each_search = []

    def find_nothing(self, observed, depth, earlier):
        dice_at_each_search.append(len(observed.dice))
        return SimpleNamespace(source=None, slips=())

    monkeypatch.setattr(LiveCalibration, "_calibrate", find_nothing)
    rng = random.Random(1)
    game = ys.play(CHRISTMAS, follow=True, foresight=True)
    dice_after_each_roll = []
    while len(dice_after_each_roll) < 8:
        if game.awaits == "dice":
            game.roll([rng.randint(1, 6) for _ in game.run.thrown])
            dice_after_each_roll.append(len(thrown_dice(game.run)))
        elif game.awaits == "relic":
            game.take(2)
        else:
            game.keep(game.run.rolls[-1][:2])
        assert game.plan is None  # Asking for the plan is what starts a search.
    game.undo()
    assert game.plan is None
    assert game.run.relics  # So the moves included a relic, as well as keeps and an undo.
    assert dice_at_each_search == dice_after_each_roll


def test_a_mistyped_die_does_not_cost_the_plan_at_later_moves():
    whole_run = play_and_record("default", CHRISTMAS)
    points = [point for point, _ in retrace(whole_run.run)]
    between_plays = [point for point in points if not point.rolls]
    run = next(point for point in between_plays if len(thrown_dice(point)) > 45)
    right_roll = run.plays[1].rolls[0]
    wrong_roll = [right_roll[0] % 6 + 1, *right_roll[1:]]
    text = str(ys.Record(run, whole_run.date))
    Path("run.txt").write_text(
        text.replace(join_items(right_roll, ""), join_items(wrong_roll, ""), 1)
    )

    game = ys.play(follow=True, foresight=True, record="run.txt")
    assert game.plan
    assert game.notes  # They name the mistyped die.
    with searching_in_background(game):
        for _ in range(4):
            game.accept()
            assert game.plan

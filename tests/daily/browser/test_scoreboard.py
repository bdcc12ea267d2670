"""Reading a run, and the game's rules, from the numbers on its page. No browser is used here.

The engine plays each run, and `show` makes up the numbers that a page would show of it.
"""

import datetime as dt
import random

import pytest
from support import keep_pairs

import yacht_sim as ys
from yacht_sim.daily.browser import rule_checks
from yacht_sim.daily.browser.interpretations import ShownPlay
from yacht_sim.daily.browser.rule_checks import ALL_CHECKS, CheckingKeeps, checks_passed
from yacht_sim.daily.browser.rule_differences import find_fitting_rules
from yacht_sim.daily.browser.scoreboard import Scoreboard, proven_keys
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.daily.recipes.hypothesis import DEFAULT_HYPOTHESIS
from yacht_sim.daily.sources.game_verdict import describe_doubts
from yacht_sim.daily.sources.learnt_game import LearntGame
from yacht_sim.game.engine import deal, new_run

GUIDE = ys.Rules()


def built_in_day(number, rules=GUIDE):
    return Day(dt.date(2027, 1, 1) + dt.timedelta(number), rules, DEFAULT_HYPOTHESIS)


def show(run, *figures):
    """Return the run's plays on a page that has these figures, a table of points and a target."""
    shown = []
    for play in run.plays:
        next_stage = min(play.stage + play.cleared, run.rules.stages)
        numbers = {f"table {points}": points for points in GUIDE.scores.points}
        numbers |= {"stage": next_stage, "target": run.rules.targets[next_stage - 1]}
        if "total" in figures or play is run.plays[-1]:
            numbers["total"] = play.total
        if "multiplier" in figures:
            numbers["multiplier"] = play.multiplier * (play.relic or 1)
        if "notice" in figures and play.relic:
            numbers["notice"] = play.relic
        shown.append(ShownPlay(play.rolls, play.keeps, numbers))
    return shown


def follow(plays, known_keys=None):
    scoreboard = Scoreboard(GUIDE, known_keys)
    for play in plays:
        scoreboard.add_play(play)
    return scoreboard.finished_runs()


@pytest.mark.parametrize("figure", ["total", "multiplier", "notice"])
def test_any_one_figure_is_enough_to_read_every_relic(figure):
    first, *others = [built_in_day(number).play_with(keep_pairs) for number in range(12)]
    [ending] = follow(show(first, figure))
    assert ending.run == first
    for run in others:
        assert [each.run for each in follow(show(run, figure), proven_keys(ending))] == [run]


def test_with_only_a_final_total_the_true_run_is_never_ruled_out():
    for number in range(12):
        run = built_in_day(number).play_with(keep_pairs)
        endings = follow(show(run))
        assert run in [ending.run for ending in endings]
        assert {ending.run.total for ending in endings} == {run.total}


@pytest.mark.parametrize(
    ("changes", "figure"),
    [
        ({"use_all_plays": True}, "total"),
        ({"targets": range(2, 20, 2)}, "total"),
        ({"targets": range(2, 12, 2)}, "multiplier"),
        ({"scores": {"full_house": 25}}, "multiplier"),
        ({"scores": {"full_house": 25, "two_pair": 4}}, "total"),
        ({"stage_bonus": 10}, "total"),
    ],
    ids=str,
)
@pytest.mark.slow
def test_the_rules_that_a_game_follows_are_found_from_its_numbers(changes, figure):
    rules = GUIDE.replace(**changes)
    runs = [show(built_in_day(number, rules).play_with(keep_pairs), figure) for number in range(3)]
    assert find_fitting_rules([GUIDE], runs) == rules


@pytest.mark.slow
def test_no_rules_are_found_for_totals_that_follow_none():
    rng = random.Random(1)
    runs = [show(built_in_day(number).play_with(keep_pairs), "multiplier") for number in range(2)]
    for plays in runs:
        plays[-1].numbers["total"] = rng.randrange(10**6, 10**7)
    assert find_fitting_rules([GUIDE], runs) is None


def test_a_run_checks_only_the_hands_that_it_scored_and_the_end_that_it_met():
    run = built_in_day(0).play_with(keep_pairs)
    plays = show(run, "total")
    [ending] = follow(plays)
    hands = {play.hand for play in run.plays}
    assert checks_passed(ending, plays, page_stopped=True) == hands | {"win", "targets"}
    assert "win" not in checks_passed(ending, plays, page_stopped=False)

    plays[-3].numbers.pop("target")
    assert "targets" not in checks_passed(ending, plays, page_stopped=True)


def play_with_keeps(day, keeps):
    run = deal(new_run(day.rules), day)
    while not run.finished:
        run = deal(run.keep(keeps([run])), day)
    return run


def test_checking_keeps_reach_a_rare_hand_or_a_loss_when_the_dice_are_known():
    for number in range(3):
        day = built_in_day(number)
        run = play_with_keeps(day, CheckingKeeps([day], {"yacht", "large_straight"}))
        assert {"yacht", "large_straight"} <= {play.hand for play in run.plays}
        assert not play_with_keeps(day, CheckingKeeps([day], (), aims_to_lose=True)).won


@pytest.mark.parametrize("check", sorted(ALL_CHECKS))
def test_whatever_is_unchecked_is_named_in_place_of_the_promise(check):
    learnt = LearntGame(GameClock(), GUIDE, unchecked=frozenset([check]))
    doubts = describe_doubts(None, learnt, GUIDE)
    assert doubts.startswith("A better plan may exist")
    assert doubts.endswith(f"{rule_checks.describe_checks([check])}.")

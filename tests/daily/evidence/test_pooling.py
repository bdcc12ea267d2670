"""With no recipe, a date can still be planned on the pooled dice of several runs of it.

Where the runs overlap, they also show the game's layout: when it reseeds, and whether kept dice
use up draws.
"""

import datetime as dt
import random
from pathlib import Path

import plain
import pytest
from support import CHRISTMAS, keep_pairs, near, play_and_record, refused, source_deals_plan

import yacht_sim as ys
from yacht_sim.base.toml import to_toml
from yacht_sim.game.record import write_play_lines

# Each pair has the counters that the game seeds by, and whether its kept dice use up draws.
LAYOUTS = [
    ([], False),
    ([], True),
    (["stage"], False),
    (["play"], True),
    (["roll"], False),
    (["stage", "play", "roll"], True),
]


def game_with_no_recipe(counters, kept_dice_draw):
    """Return a source that uses Python's own generator, which no recipe describes."""

    def draws(date, *counter_values):
        return random.Random(f"{date}{counter_values}").random

    draws.counters = counters
    draws.kept_dice_draw = kept_dice_draw
    draws.relics = "fixed-order"
    draws.relic_order = [2, 3, 3]
    return draws


def four_different_runs(game):
    def reroll_all(state):
        return []

    def stand(state):
        return state.dice

    policies = (None, keep_pairs, reroll_all, stand)
    return [play_and_record(game, CHRISTMAS, policy=policy) for policy in policies]


def source_of_runs(runs, rules=None):
    """Write and load a source file that has only these runs. Each is a list of its plays' lines."""
    table = {
        "rules": ys.load_rules(rules).to_dict(),
        "evidence": [{"date": CHRISTMAS, "plays": plays} for plays in runs],
    }
    Path("runs.toml").write_text(to_toml(table))
    return ys.load_source("runs.toml")


def assert_plan_comes_true_and_beats_the_records(source, game, records):
    plan = ys.plan_day(CHRISTMAS, source=source)
    assert source_deals_plan(game, plan)
    # A plan that goes beyond the dice that were seen has only a mean total.
    total = plan.horizon.mean_total if plan.horizon else plan.total
    assert total >= max(record.run.total for record in records)


@pytest.mark.parametrize(("counters", "kept_dice_draw"), LAYOUTS)
def test_overlapping_runs_settle_what_a_keep_does_and_give_a_plan(counters, kept_dice_draw):
    game = game_with_no_recipe(counters, kept_dice_draw)
    records = four_different_runs(game)
    source = source_of_runs([write_play_lines(record.run) for record in records])
    possible_days = source.explore_date(dt.date.fromisoformat(CHRISTMAS), ys.Rules())
    assert {day.layout.kept_dice_draw for day in possible_days} == {kept_dice_draw}
    assert_plan_comes_true_and_beats_the_records(source, game, records)


@pytest.mark.long
@pytest.mark.parametrize(
    ("kept_dice_draw", "claim"),
    [(False, "kept dice use no draws."), (True, "kept dice use up draws.")],
)
def test_a_calibration_with_no_match_reports_and_saves_what_the_runs_show(kept_dice_draw, claim):
    game = game_with_no_recipe([], kept_dice_draw)
    records = four_different_runs(game)
    calibration = ys.calibrate(records, search=False)
    assert (calibration.status, calibration.source) == ("no-match", None)
    assert claim in calibration.settled
    calibration.save("site.toml")
    for source in (calibration.evidence, "site.toml"):
        assert_plan_comes_true_and_beats_the_records(source, game, records)


def test_one_run_alone_leaves_the_layout_in_dispute():
    game = game_with_no_recipe(["play", "roll"], kept_dice_draw=True)
    Path("run.txt").write_text(str(play_and_record(game, CHRISTMAS)))
    plan = ys.plan_day(CHRISTMAS, source="run.txt")
    assert (plan.trust, plan.dispute.stage) == ("disputed", 1)


def test_known_dice_still_count_when_they_come_after_unknown_ones():
    """Two runs that used different numbers of dice in stage 1 both open stage 2 on a Yacht.

    So a third run will too, though it is about to roll dice that neither of them saw.
    """
    rules = ys.Rules([1, 1], plays=1, rerolls=1, scores={"chance": 1}, relics={"draw": "none"})
    source = source_of_runs([["12346", "55555"], ["12346 keep 1234 12346", "55555"]], rules)
    plan = ys.plan_day(source=source, record=f"date: {CHRISTMAS}\n12346 keep none ...")
    assert (plan.horizon.stage, plan.plays) == (1, ())

    # The first die of the reroll is known to be a 6, from the second run. The rest are unknown.
    rolls = plain.throws((6,))
    first_stage_mean = sum(chance * plain.points(roll, rules) for roll, chance in rolls.items())
    assert plan.horizon.mean_total == near(float(first_stage_mean) + 12)


def test_a_run_in_progress_adds_its_dice_and_is_checked_against_the_rest():
    game = game_with_no_recipe([], kept_dice_draw=False)
    source = source_of_runs([write_play_lines(play_and_record(game, CHRISTMAS).run)])
    just_begun = ys.play(CHRISTMAS, source=game).run
    assert source_deals_plan(game, ys.plan_day(CHRISTMAS, source=source, record=just_begun))

    wrong_first_die = just_begun.rolls[0][0] % 6 + 1
    with refused("die 1 in roll 1 of play 1.1"):
        ys.plan_day(CHRISTMAS, source=source, record=f"{wrong_first_die}1111 ...\n")

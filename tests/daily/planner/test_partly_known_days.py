"""When only some dice or relics are known, the planner values the rest by their expectation.

A plan that meets an unknown die stops there. Its `horizon` says where, and gives the stages and the
total that the whole run can expect.
"""

import random

import pytest
from support import CHRISTMAS, near, source_from

import yacht_sim as ys


def assert_replays_to_its_figures(plan):
    """Check that playing the plan on the engine gives the stages and total that it states."""
    assert (plan.run.stages_cleared, plan.run.total) == (plan.stages_cleared, plan.total)


def count_rerolls(plan):
    return sum(len(play.keeps) for play in plan.plays)


def test_enough_recorded_dice_give_as_good_a_plan_as_the_recipe():
    by_recipe = ys.plan_day(CHRISTMAS)
    source = ys.recorded_dice(ys.day_dice(CHRISTMAS, 400), by_recipe.run.relics)
    plan = ys.plan_day(source=source)

    assert_replays_to_its_figures(plan)
    assert plan.horizon is None
    assert (plan.stages_cleared, plan.total) == (by_recipe.stages_cleared, by_recipe.total)
    assert count_rerolls(plan) == count_rerolls(by_recipe)


# The counts lie on both sides of one roll (5 dice) and of the longest play (15 dice).
@pytest.mark.bounds
@pytest.mark.parametrize("rules", ["guide", "no-relics"])
@pytest.mark.parametrize("dice_count", [5, 6, 9, 14, 15, 16, 23, 40])
def test_a_few_recorded_dice_are_planned_as_far_as_they_reach(rules, dice_count):
    source = ys.recorded_dice(ys.day_dice("2027-02-03", dice_count))
    plan = ys.plan_day(rules=rules, source=source)
    assert_replays_to_its_figures(plan)

    horizon = plan.horizon
    if horizon is None:
        assert plan.run.finished
    else:
        assert plan.stages_cleared == horizon.stage - 1
        assert plan.stages_cleared <= horizon.mean_stages
        assert f"run out in stage {horizon.stage}, play {horizon.play}" in plan.notes[1]


def test_the_expected_total_decides_between_equally_safe_lines():
    source = ys.recorded_dice("61456 66534 11623 64556 62")
    plan = ys.plan_day(rules="no-relics", source=source)
    assert plan.horizon.mean_total == near(80.871507, 1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_knowing_only_the_first_roll_gives_the_same_chance_as_ordinary_advice(seed):
    dice = random.Random(seed).choices(range(1, 7), k=5)
    rules = ys.Rules([9], plays=2)
    horizon = ys.plan_day(rules=rules, source=ys.recorded_dice(dice)).horizon
    # With one stage, the mean number of stages is the chance of winning. A plan with no horizon
    # wins on the first roll.
    win_chance = horizon.mean_stages if horizon else 1
    assert win_chance == near(ys.advise(dice, rules).best.win, 1e-8)


@pytest.mark.parametrize("dice_count", [5, 12, 20])
def test_stated_relics_count_even_after_the_known_dice_run_out(dice_count):
    relics = [3, 2, 3, 2, 2, 2, 2]
    source = ys.recorded_dice(ys.day_dice(CHRISTMAS, dice_count))
    rules_that_deal_them = {"relics": {"draw": "cycle", "multipliers": relics}}

    plan = ys.plan_day(source=source, relics=relics)
    expected = ys.plan_day(source=source, rules=rules_that_deal_them)
    assert plan.plays == expected.plays
    assert plan.horizon.mean_total == near(expected.horizon.mean_total)


def test_a_plan_with_unknown_relics_goes_to_the_end_and_says_how_many_it_guessed():
    source = source_from("", "relics = 'unknown'")
    plan = ys.plan_day(CHRISTMAS, source=source, relics=[3, 2])
    assert_replays_to_its_figures(plan)
    assert plan.stages_cleared == 8
    assert "5 relics not known" in plan.notes[1]

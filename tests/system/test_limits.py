"""Very large games work up to the stated limits, and beyond them are refused before long work."""

from pathlib import Path

import pytest
from support import CHRISTMAS, near, refused, small_rules

import yacht_sim as ys
from yacht_sim.lab import goal_tables
from yacht_sim.strategy import scores
from yacht_sim.strategy.runmap import map_run


@pytest.mark.long
@pytest.mark.parametrize("draw", ["random", "unique", "none"])
def test_a_game_far_larger_than_the_real_one_works(draw):
    # There are twenty stages. Without relics to multiply the score, the targets must be lower.
    targets = range(43, 103, 3) if draw == "none" else range(20, 420, 20)
    rules = ys.Rules(targets, plays=10, rerolls=5, relics={"draw": draw})

    exact = ys.evaluate("optimal", rules)
    assert ys.evaluate("most-common", rules).loss > exact.loss

    sample = ys.simulate("optimal", rules, runs=20_000, seed=1)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se
    assert sample.replay(5).total == sample.rows()["score"][5]

    plan = ys.plan_day(CHRISTMAS, rules)
    assert plan.run.total == plan.total
    assert plan.run.stages_cleared == 20

    review = ys.review(sample.replay(0), objective="win")
    assert review.mistakes == 0
    assert review.expectation == near(exact.win)


def test_with_every_play_used_sixteen_long_stages_fit_and_seventeen_do_not():
    def long_game(stages):
        targets = range(20, 20 * stages + 1, 20)
        return ys.Rules(targets, plays=10, rerolls=5, use_all_plays=True)

    assert len(map_run(long_game(16))) == 70_992
    with refused("more than 79,365 situations"):
        ys.solve(long_game(17))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"targets": [5] * 51, "relics": {"draw": "none"}}, "1 to 50 stages"),
        ({"plays": 21}, "from 1 to 20"),
        ({"rerolls": 11}, "from 0 to 10"),
        ({"targets": [5] * 40}, "could score more than the limit"),
        ({"relics": {"multipliers": [10**6]}}, "could score more than the limit"),
    ],
)
def test_rules_past_a_limit_are_refused(settings, message):
    with refused(message):
        ys.Rules(**settings)


@pytest.mark.parametrize(
    "rules",
    [
        # Powers of five add up to a great many stage scores.
        ys.Rules([10**9], plays=20, scores={hand: 5**n for n, hand in enumerate(ys.HANDS)}),
        # Twelve kinds of relic give a great many multipliers.
        ys.Rules([5] * 13, relics={"multipliers": range(1, 13)}),
    ],
)
def test_too_many_situations_are_refused_before_the_policy_is_asked(rules):
    with refused("situations, which is the limit"):
        ys.evaluate(lambda state: pytest.fail("asked"), rules)


def test_the_score_distribution_is_only_worked_out_on_request():
    exact = ys.evaluate("stand", ys.Rules(range(2, 52, 2)))
    assert exact.mean_score > 10**9
    with refused("too many scores"):
        exact.score_distribution()


@pytest.mark.parametrize("bonus", ["stage_bonus", "spare_play_bonus"])
def test_scores_that_lie_far_apart_count_by_their_number_and_not_their_range(bonus):
    exact = ys.evaluate("optimal", {bonus: 10**6})
    distribution = exact.score_distribution()
    totals, chances = distribution["score"], distribution["chance"]
    assert chances.sum() == near(1)
    assert totals @ chances == near(exact.mean_score)
    assert len(totals) < 10**6
    assert totals.max() > 8 * 10**6


@pytest.mark.parametrize("seed", range(20))
def test_a_distribution_one_score_past_the_limit_is_refused(seed, monkeypatch):
    rules = small_rules(seed)
    count = len(ys.evaluate("stand", rules).score_distribution())
    monkeypatch.setattr(scores, "_MOST_GAPS", 2)
    monkeypatch.setattr(scores, "MAX_DISTINCT_SCORES", count - 1)
    with refused("too many scores"):
        ys.evaluate("stand", rules).score_distribution()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "slow_function", "message"),
    [
        ("use_all_plays = true", "best_chances", "--goal"),
        ("stage_bonus = 1e6", "score_distributions", "plays to solve"),
    ],
)
def test_the_chances_command_refuses_before_the_long_work(
    setting, slow_function, message, command, monkeypatch
):
    monkeypatch.setattr(goal_tables, slow_function, lambda *args: pytest.fail("work began"))
    Path("mine.toml").write_text(setting)
    printed = command("chances", "reach-20000", "--rules=mine.toml")
    assert printed.status == 2
    assert message in printed.err


def test_scores_near_the_limit_do_not_overflow():
    rules = ys.Rules([1, 1], scores={"chance": 1}, relics={"multipliers": [8 * 10**13]})
    exact = ys.evaluate("stand", rules)
    sample = ys.simulate("stand", rules, runs=200_000, seed=1)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se < 1e13

    plan = ys.plan_day(CHRISTMAS, rules)
    assert plan.run.total == plan.total


@pytest.mark.parametrize(
    "rules",
    [
        ys.Rules(relics={"multipliers": range(1, 13)}),
        ys.Rules(range(100, 500, 20), plays=10, rerolls=5),
    ],
)
def test_rules_too_large_to_tune_are_refused_before_any_policy_is_asked(rules):
    with refused("with harder targets these rules could have"):
        ys.tune("25%", pytest.fail, rules)

import pytest
from support import CHRISTMAS, near, refused

import yacht_sim as ys


@pytest.mark.slow
@pytest.mark.parametrize("draw", ["random", "unique", "none"])
def test_a_game_far_larger_than_the_real_one_works(draw):
    targets = range(20, 420, 20) if draw != "none" else range(43, 103, 3)
    rules = ys.Rules(targets, plays=10, rerolls=5, relics={"draw": draw})
    exact, sample = ys.evaluate("optimal", rules), ys.simulate("optimal", rules, 20_000, seed=1)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se
    assert sample.replay(5).total == sample.rows()["score"][5]
    assert ys.evaluate("most-common", rules).loss > exact.loss
    plan = ys.plan_day(CHRISTMAS, rules)
    assert (plan.run.total, plan.run.stages_cleared) == (plan.total, 20)
    found = ys.review(sample.replay(0), objective="win")
    assert (found.mistakes, found.expectation) == (0, near(exact.win))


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
        ys.Rules([10**9], 20, scores={hand: 5**n for n, hand in enumerate(ys.HANDS)}),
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


def test_scores_near_the_limit_do_not_overflow():
    rules = ys.Rules([1, 1], scores={"chance": 1}, relics={"multipliers": [8 * 10**13]})
    sample, exact = ys.simulate("stand", rules, 200_000, seed=1), ys.evaluate("stand", rules)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se < 1e13
    assert ys.plan_day(CHRISTMAS, rules).run.total == ys.plan_day(CHRISTMAS, rules).total


@pytest.mark.parametrize(
    "rules",
    [ys.Rules(relics={"multipliers": range(1, 13)}), ys.Rules(range(100, 500, 20), 10, 5)],
)
def test_rules_too_large_to_tune_are_refused_before_any_policy_is_asked(rules):
    with refused("with harder targets these rules could have"):
        ys.tune("25%", pytest.fail, rules)

from pathlib import Path

import pytest
from support import CHRISTMAS, near, refused, small_rules

import yacht_sim as ys
from yacht_sim.lab import goal_tables
from yacht_sim.strategy import scores
from yacht_sim.strategy.runmap import map_run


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


def test_with_every_play_used_sixteen_such_stages_are_within_the_limits():
    def game(stages):
        return ys.Rules(range(20, 20 * stages + 1, 20), 10, 5, use_all_plays=True)

    assert len(map_run(game(16))) == 70_992
    with refused("more than 79,365 situations"):
        ys.solve(game(17))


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


@pytest.mark.parametrize("bonus", ["stage_bonus", "spare_play_bonus"])
def test_scores_that_lie_far_apart_are_not_taken_for_many(bonus):
    exact = ys.evaluate("optimal", {bonus: 10**6})
    totals, chances = exact.score_distribution()[["score", "chance"]].T.values
    assert (chances.sum(), totals @ chances) == (near(1), near(exact.mean_score))
    assert len(totals) < 10**6 < 8 * 10**6 < totals.max()


@pytest.mark.parametrize("seed", range(20))
def test_a_distribution_past_the_limit_never_slips_through(seed, monkeypatch):
    rules = small_rules(seed)
    count = len(ys.evaluate("stand", rules).score_distribution())
    monkeypatch.setattr(scores, "_MOST_GAPS", 2)
    monkeypatch.setattr(scores, "MAX_DISTINCT_SCORES", count - 1)
    with refused("too many scores"):
        ys.evaluate("stand", rules).score_distribution()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "work", "cause"),
    [
        ("use_all_plays = true", "best_chances", "--goal"),
        ("stage_bonus = 1e6", "score_distributions", "plays to solve"),
    ],
)
def test_chances_refuses_before_the_long_work(setting, work, cause, command, monkeypatch):
    monkeypatch.setattr(goal_tables, work, lambda *_: pytest.fail("worked"))
    Path("mine.toml").write_text(setting)
    status, _, err = command("chances", "reach-20000", "--rules=mine.toml")
    assert (status, cause in err) == (2, True)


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

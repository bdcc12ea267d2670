"""Goal totals: the `reach-N` objective, `chance_to_reach` and `best_chances`."""

import pytest
from support import KNOWN, SAMPLES, near, refused, small_rules

import yacht_sim as ys

KNOWN_GOALS = [
    (rules, int(goal), chance)
    for rules, goals in KNOWN["best_chance_to_reach"].items()
    for goal, chance in goals.items()
]


@pytest.mark.parametrize(("rules", "goal", "chance"), KNOWN_GOALS)
def test_the_best_chance_of_a_goal_is_the_known_figure(rules, goal, chance):
    assert ys.evaluate(f"reach-{goal}", rules).chance_to_reach(goal) == near(chance)
    assert ys.best_chances(rules).set_index("goal")["chance"][goal] == near(chance)


def test_the_best_mean_score_is_not_the_best_way_to_a_goal():
    assert round(ys.evaluate("optimal-score").chance_to_reach("10,000"), 4) == 0.0899


@pytest.mark.bounds
@pytest.mark.parametrize("seed", range(20))
def test_solving_all_goals_at_once_agrees_with_solving_each_alone(seed):
    rules = small_rules(seed)
    chances = ys.best_chances(rules)["chance"].tolist()
    assert chances[0] == 1
    assert min(chances) > 0
    highest_goal = len(chances) - 1
    chances.append(0)  # One point more is out of reach.
    spaced_goals = range(0, len(chances), len(chances) // 7 + 1)
    for goal in {*spaced_goals, highest_goal, highest_goal + 1}:
        assert ys.evaluate(f"reach-{goal}", rules).chance_to_reach(goal) == near(chances[goal])


@pytest.mark.parametrize("policy", ["most-common", "reach-20"])
@pytest.mark.parametrize("seed", range(10))
def test_the_chance_of_a_goal_is_the_tail_of_the_score_distribution(policy, seed):
    exact = ys.evaluate(policy, small_rules(seed))
    scores = exact.score_distribution()
    assert (scores["score"] * scores["chance"]).sum() == near(exact.mean_score)
    for goal in (0, 7, 20, 21, exact.percentile(100), 10**9):
        assert exact.chance_to_reach(goal) == near(scores["chance"][scores["score"] >= goal].sum())


def test_a_simulation_counts_its_own_goal_and_any_other():
    sample = ys.simulate("reach-10000", runs=300_000, seed=1)
    scores = sample.rows()["score"]
    for goal in (10_000, 5000):
        assert sample.chance_to_reach(goal) == (scores >= goal).mean()
    assert sample.chance_to_reach(10_000) == pytest.approx(0.1078, abs=0.002)


def test_advice_for_a_goal_depends_on_the_total():
    def best_option(total):
        last_play = {"stage": 8, "score": 14, "plays_left": 1, "total": total}
        return ys.advise("22333", "no-relics", objective="reach-100", **last_play).best

    # From 94, the Full House's 6 points are enough.
    assert best_option(94).keep == (2, 2, 3, 3, 3)
    assert best_option(94).success == 1
    # From 93 it takes a fourth 3, from two dice in two throws.
    assert best_option(93).keep == (3, 3, 3)
    assert best_option(93).success == near(1 - (25 / 36) ** 2)
    assert best_option(3000).success == 1
    assert best_option(14).success == 0


@pytest.mark.parametrize("policy", ["greedy", "reach-70", "reach-95"])
@pytest.mark.parametrize("objective", ["reach-90", "win", "score"])
def test_an_explanations_costs_add_up_to_its_gap(policy, objective):
    frame = ys.explain(policy, "no-relics", objective)
    assert frame["cost"].sum() == near(frame.attrs["gap"], 1e-7)
    assert frame.attrs["gap"] > 0


@pytest.mark.slow
def test_a_review_splits_success_into_luck_and_mistakes():
    review = ys.review(ys.play_day("greedy", "2026-12-25"), objective="reach-10000")
    assert review.expectation == near(KNOWN["best_chance_to_reach"]["guide"]["10000"])
    assert review.result == (review.record.run.total >= 10_000)
    assert review.expectation + review.luck + review.mistakes == pytest.approx(review.result)
    assert ys.review(SAMPLES / "run.txt", objective="reach-10000").decisions


def test_a_comparison_for_a_goal_includes_the_best_policy_for_it():
    best, second = ys.compare(objective="Reach 10k", runs=50_000, seed=1).iloc[:2].itertuples()
    assert (best.policy, second.policy) == ("reach-10000", "optimal-score")
    assert best.sim_chance_low < best.chance < best.sim_chance_high


def test_the_commands_show_the_chance_of_a_goal(command):
    assert "10,000 10.78% 8.99%" in command("chances", "optimal-score", "--goal=10k").words
    assert "Reaches 10,000: 10.78%" in command("evaluate", "reach-10000").words


@pytest.mark.parametrize("name", ["reach", "reach-N", "reach--5", "reach-1.5", "reach-1e16"])
def test_a_bad_goal_is_refused(name):
    with refused("as reach-10000.*whole number"):
        ys.solve(objective=name)


def test_a_long_game_can_be_solved_for_one_goal_but_not_for_all():
    rules = ys.Rules(targets=range(2, 42, 2))
    with refused("Ask for one goal"):
        ys.best_chances(rules)
    best_chance = ys.evaluate("reach-3e8", rules).chance_to_reach(3e8)
    greedy_chance = ys.evaluate("greedy", rules).chance_to_reach(3e8)
    assert 0 < greedy_chance < best_chance < 1

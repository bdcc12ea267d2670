"""The solver and exact evaluation agree with the slow reference models in `plain`.

Most tests here take a seed, from which they make small random rules.
"""

import random
from collections import Counter
from types import SimpleNamespace

import plain
import pytest
from cases import crossed, each_setting
from choosers import as_policy, keep_at_random, keep_by_total, keep_by_total_or_at_random
from support import keep_pairs, near, simulator_matches_engine, small_rules, tiny_rules

import yacht_sim as ys


def rules_with_few_rerolls(seed):
    """Return small rules that seldom have two rerolls, which are slow to solve in fractions."""
    return small_rules(seed, rerolls=(0, 1, 1, 1, 2))


def chance_by_total(endings):
    """Add up the chances of the endings that have the same total."""
    chances = Counter()
    for ending, chance in endings.items():
        chances[ending.total] += chance
    return chances


def chance_by_stages_cleared(endings):
    chances = Counter()
    for ending, chance in endings.items():
        chances[ending.stages_cleared] += chance
    return chances


def percentile(chance_of_total, percent):
    """Return the least total that at least `percent` of runs do not exceed."""
    share_so_far = 0
    for total in sorted(chance_of_total):
        share_so_far += chance_of_total[total]
        if 100 * share_so_far >= percent:
            return total
    raise AssertionError("the chances sum to less than 1")


@pytest.mark.bounds
@pytest.mark.parametrize("objective", ["win", "score"])
@pytest.mark.parametrize("seed", each_setting(range(12), rules_with_few_rerolls))
def test_the_solver_agrees_with_one_that_works_in_fractions(seed, objective):
    rules = rules_with_few_rerolls(seed)
    reference = plain.Expectimax(rules, objective)
    win, mean_score = reference.before_stage()
    solution = ys.solve(rules, objective)
    exact = ys.evaluate(solution, rules)
    assert (exact.win, exact.loss) == near((float(win), float(1 - win)))
    # If no run can be won, the package still clears what stages it can, while the reference plays
    # only for points. Their scores and their keeps then differ.
    if win or objective == "score":
        assert exact.mean_score == near(float(mean_score))
    if not win or not rules.rerolls:
        return

    rng = random.Random(seed)
    first_play = plain.PlayStart(stage=1, plays_left=rules.plays, score=0, held=())
    for _ in range(5):
        state = ys.make_state(rng.choices(range(1, 7), k=5), rules)
        for option in solution.options(state):
            expected = reference.after_keep(first_play, option.keep, rules.rerolls - 1)
            assert option.win == near(float(expected.chance))
            assert option.mean_score == near(float(expected.points))


@pytest.mark.parametrize("seed", range(20, 30))
def test_the_distribution_of_the_score_agrees_with_a_walk_of_every_run(seed):
    rules = small_rules(seed)
    rules = rules.replace(targets=rules.targets[:2], plays=min(rules.plays, 2))
    endings = plain.ending_chances(lambda dice: keep_pairs(SimpleNamespace(dice=dice)), rules)
    exact = ys.evaluate(keep_pairs, rules)

    chance_of_stages = chance_by_stages_cleared(endings)
    assert exact.lost_at_stage == near([float(chance_of_stages[n]) for n in range(rules.stages)])

    chance_of_total = chance_by_total(endings)
    totals = sorted(chance_of_total)
    distribution = exact.score_distribution()
    assert distribution["score"].tolist() == totals
    assert distribution["chance"].tolist() == near([float(chance_of_total[n]) for n in totals])
    for percent in (0, 10, 50, 99, 100):
        assert exact.percentile(percent) == percentile(chance_of_total, percent)


def test_advice_is_right_for_a_multiplier_that_the_rules_never_deal():
    rules = ys.Rules([4, 40, 90], plays=2, rerolls=1)
    reference = plain.Expectimax(rules, "win")
    start = plain.PlayStart(stage=2, plays_left=2, score=3, held=(7,))
    for option in ys.advise("11256", rules, stage=2, score=3, multiplier=7).options:
        expected = reference.after_keep(start, option.keep, rerolls_left=0)
        assert option.win == near(float(expected.chance))
        assert option.mean_score == near(float(start.score + expected.points))


@pytest.mark.parametrize("seed", each_setting(range(8), tiny_rules))
def test_the_best_policy_for_a_goal_agrees_with_the_reference(seed):
    rules = tiny_rules(seed)
    goal = ys.evaluate("greedy", rules).percentile(70) + 1
    walker = plain.Walker(rules)
    expected = walker.best(goal, walker.start)
    exact = ys.evaluate(f"reach-{goal}", rules)
    assert exact.chance_to_reach(goal) == near(expected.chance)
    assert exact.mean_score == near(expected.points)


@pytest.mark.bounds
@pytest.mark.parametrize(
    ("choose", "seed"),
    crossed([keep_by_total, keep_at_random, keep_by_total_or_at_random], range(6)),
)
def test_policies_that_mix_keeps_or_read_the_total_are_evaluated_and_simulated(choose, seed):
    rules = tiny_rules(seed)
    walker = plain.Walker(rules)
    endings = walker.follow(choose, walker.start)
    table = ys.tabulate(as_policy(choose), rules)

    exact = ys.evaluate(table, rules)
    assert exact.win == near(chance_by_stages_cleared(endings)[rules.stages])
    chance_of_score = exact.score_distribution().set_index("score")["chance"].to_dict()
    assert chance_of_score == near(dict(chance_by_total(endings)))

    assert simulator_matches_engine(table, rules)
    sample = ys.simulate(table, rules, runs=200_000, seed=seed)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se

    explanation = ys.explain(table, rules, "score")
    assert explanation["cost"].sum() == near(explanation.attrs["gap"], 1e-7)

"""The solver and exact evaluation, against rational arithmetic and walks of every run."""

import random
from collections import Counter
from types import SimpleNamespace

import plain
import pytest
from cases import crossed, each_setting
from choosers import as_policy, both, by_total, mixing
from support import keep_pairs, near, replays_alike, small_rules, tiny_rules

import yacht_sim as ys


def few_rerolls(seed):
    return small_rules(seed, rerolls=(0, 1, 1, 1, 2))


@pytest.mark.bounds
@pytest.mark.parametrize("objective", ["win", "score"])
@pytest.mark.parametrize("seed", each_setting(range(12), few_rerolls))
def test_the_solver_agrees_with_a_rational_one(seed, objective):
    rules, chance = few_rerolls(seed), random.Random(seed)
    rival, best = plain.Expectimax(rules, objective), ys.solve(rules, objective)
    exact, (win, score) = ys.evaluate(best, rules), rival.start()
    assert (exact.win, exact.loss) == near((float(win), float(1 - win)))
    if win or objective == "score":  # with no way to win, ours still clears what stages it can
        assert exact.mean_score == near(float(score))
    for _ in range(5 * bool(rules.rerolls and win)):
        state = ys.make_state(chance.choices(range(1, 7), k=5), rules)
        for option in best.options(state):
            value = rival.after_keep((1, rules.plays, 0, ()), option.keep, rules.rerolls - 1)
            assert (option.win, option.mean_score) == near(tuple(map(float, value)))


@pytest.mark.parametrize("seed", range(20, 30))
def test_the_distribution_of_the_score_agrees_with_a_walk_of_every_run(seed):
    rules = small_rules(seed)
    rules = rules.replace(targets=rules.targets[:2], plays=min(rules.plays, 2))
    ended = plain.outcomes(lambda dice: keep_pairs(SimpleNamespace(dice=dice)), rules)
    by_stages, by_total = Counter(), Counter()
    for (stages, total), chance in ended.items():
        by_stages[stages] += chance
        by_total[total] += chance
    exact = ys.evaluate(keep_pairs, rules)
    assert exact.lost_at_stage == near([float(by_stages[n]) for n in range(rules.stages)])
    spread = exact.score_distribution()
    assert spread["score"].tolist() == sorted(by_total)
    assert spread["chance"].tolist() == near([float(by_total[total]) for total in sorted(by_total)])
    for percent in (0, 10, 50, 99, 100):
        below = (
            t
            for t in sorted(by_total)
            if 100 * sum(c for u, c in by_total.items() if u <= t) >= percent
        )
        assert exact.percentile(percent) == next(below)


def test_a_multiplier_that_the_rules_never_deal():
    rules = ys.Rules([4, 40, 90], plays=2, rerolls=1)
    rival = plain.Expectimax(rules, "win")
    for option in ys.advise("11256", rules, stage=2, score=3, multiplier=7).options:
        win, more = rival.after_keep((2, 2, 3, (7,)), option.keep, 0)
        assert (option.win, option.mean_score) == near((float(win), float(3 + more)))


@pytest.mark.parametrize("seed", each_setting(range(8), tiny_rules))
def test_a_goal_is_solved_as_the_plain_walk_solves_it(seed):
    rules = tiny_rules(seed)
    goal, walker = ys.evaluate("greedy", rules).percentile(70) + 1, plain.Walker(rules)
    chance, score = walker.best(goal, walker.start)
    exact = ys.evaluate(f"reach-{goal}", rules)
    assert (exact.chance_to_reach(goal), exact.mean_score) == near((chance, score))


@pytest.mark.bounds
@pytest.mark.parametrize(("choose", "seed"), crossed([by_total, mixing, both], range(6)))
def test_exact_as_the_plain_walk_and_simulated_run_for_run(choose, seed):
    rules = tiny_rules(seed)
    walker, table = plain.Walker(rules), ys.tabulate(as_policy(choose), rules)
    endings, scores = walker.follow(choose, walker.start), Counter()
    for (_, total), chance in endings.items():
        scores[total] += chance
    exact = ys.evaluate(table, rules)
    assert exact.win == near(sum(p for (stages, _), p in endings.items() if stages == rules.stages))
    assert dict(exact.score_distribution()[["score", "chance"]].values) == near(dict(scores))
    assert replays_alike(table, rules)
    sample = ys.simulate(table, rules, runs=200_000, seed=seed)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se
    explained = ys.explain(table, rules, "score")
    assert explained["cost"].sum() == near(explained.attrs["gap"], 1e-7)

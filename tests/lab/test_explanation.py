"""`explain`, which splits the gap between a policy and the optimum, or another policy."""

from pathlib import Path

import numpy as np
import pytest
from choosers import as_policy, keep_at_random, keep_by_total, keep_by_total_or_at_random
from support import PRESETS, keep_pairs, near, refused, tiny_rules

import yacht_sim as ys

POLICY_PAIRS = [
    ("most-common", "greedy"),
    (keep_pairs, as_policy(keep_by_total)),
    (as_policy(keep_by_total), "reach-12"),
    ("optimal", as_policy(keep_at_random)),
    (as_policy(keep_at_random), as_policy(keep_by_total_or_at_random)),
]


def exact_value(policy, rules, objective):
    exact = ys.evaluate(policy, rules)
    values = {"win": exact.win, "score": exact.mean_score, "reach-9": exact.chance_to_reach(9)}
    return values[objective]


def distinct_rows(frame, *columns):
    return set(frame[list(columns)].itertuples(index=False, name=None))


@pytest.mark.parametrize("objective", ["win", "score"])
@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("policy", ["most-common", "greedy", "stand"])
def test_the_costs_add_up_to_the_gap_to_the_optimum(policy, rules, objective):
    frame = ys.explain(policy, rules, objective)
    ours = ys.evaluate(policy, rules)
    best = ys.evaluate(ys.solve(rules, objective), rules)
    gap = ours.loss - best.loss if objective == "win" else best.mean_score - ours.mean_score
    assert frame["cost"].sum() == near(gap)
    assert frame.attrs["gap"] == near(gap)
    assert frame["cost"].tolist() == near((frame["per_run"] * frame["cost_each"]).tolist())
    assert frame["cost"].is_monotonic_decreasing


def test_only_the_flaw_planted_in_the_optimum_is_listed():
    best = ys.solve("no-relics")

    def flawed(state):
        return () if state.hand == "yacht" else best(state)

    frame = ys.explain(flawed, "no-relics")
    assert distinct_rows(frame, "hand", "kept") == {("Yacht", "reroll all")}
    assert ys.explain(best, "no-relics").empty


@pytest.mark.bounds
@pytest.mark.parametrize("pair", POLICY_PAIRS)
@pytest.mark.parametrize("seed", [0, 5])
def test_the_costs_add_up_to_the_others_value_less_ours(pair, seed):
    rules = tiny_rules(seed)
    tables = [ys.tabulate(policy, rules) for policy in pair]
    for objective in ("win", "score", "reach-9"):
        for ours, theirs in (tables, tables[::-1]):
            frame = ys.explain(ours, rules, objective, against=theirs)
            gap = exact_value(theirs, rules, objective) - exact_value(ours, rules, objective)
            assert frame["cost"].sum() == pytest.approx(gap, abs=1e-12)
            assert frame.attrs["gap"] == pytest.approx(gap, abs=1e-12)
            assert frame["cost"].abs().is_monotonic_decreasing


def test_the_costs_add_up_when_play_in_a_later_stage_depends_on_the_total():
    def stand_on_a_high_total(state):
        return state.dice if state.stage == 2 and state.total > 6 else keep_pairs(state)

    rules = ys.Rules([4, 20], plays=2)
    gap = ys.evaluate(stand_on_a_high_total, rules).win - ys.evaluate("greedy", rules).win
    assert ys.explain("greedy", rules, against=stand_on_a_high_total)["cost"].sum() == near(gap)


def test_tiny_losses_keep_their_digits():
    ours, theirs = ys.evaluate("max-points"), ys.evaluate("optimal-score")
    frame = ys.explain("max-points", objective="win", against="optimal-score")
    assert frame["cost"].sum() == near(ours.loss - theirs.loss)


def test_only_the_planted_difference_is_listed_whichever_policy_it_favours():
    def flawed(state):
        return () if state.hand == "yacht" else keep_pairs(state)

    worse = ys.explain(flawed, "no-relics", against=keep_pairs)
    assert distinct_rows(worse, "hand", "kept", "theirs") == {("Yacht", "reroll all", "confirm")}
    assert (worse["cost"] >= 0).all()
    assert (worse["cost"] > 0).any()
    decisions = ys.tabulate(flawed, "no-relics").to_frame()
    yachts_per_run = decisions.loc[decisions["hand"] == "yacht", "per_run"].sum()
    assert worse["per_run"].sum() == near(yachts_per_run)

    better = ys.explain(keep_pairs, "no-relics", against=flawed)
    assert (better["cost"] <= 0).all()
    assert (better["cost"] < 0).any()


def test_differences_that_cost_nothing_are_listed_too():
    frame = ys.explain("stand", ys.Rules([1000], plays=1), against="reroll-all")
    assert frame["per_run"].sum() == near(1)
    assert (frame["cost"] == 0).all()
    assert frame["share"].isna().all()


def test_mixes_differ_only_as_far_as_they_do_not_overlap():
    def reroll_all_or_confirm(reroll_chance):
        # Of the 32 actions, the first keeps no dice and the last keeps all five.
        chances = np.zeros(32)
        chances[0] = reroll_chance
        chances[-1] = 1 - reroll_chance
        return ys.batched(lambda states: np.tile(chances, (len(states), 1)))

    rules = ys.Rules([5], plays=1, rerolls=1)
    assert ys.explain(reroll_all_or_confirm(0.3), rules, against=reroll_all_or_confirm(0.3)).empty
    frame = ys.explain(reroll_all_or_confirm(0.3), rules, against=reroll_all_or_confirm(0.4))
    assert distinct_rows(frame, "kept", "theirs") == {("confirm", "reroll all")}
    assert frame["per_run"].sum() == near(0.1)


def test_a_table_for_other_rules_is_refused():
    with refused("made for the rules 'no-relics'"):
        ys.explain("greedy", against=ys.solve("no-relics"))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            "stand --against greedy",
            "stand, under the rules 'no-relics', trails greedy by 25.61 percentage",
        ),
        (
            "greedy --against stand",
            "greedy, under the rules 'no-relics', leads stand by 25.61 percentage",
        ),
        ("greedy --against greedy", "keeps just as greedy (2) does."),
        ("optimal", "no policy has a higher chance of winning."),
    ],
)
def test_the_command_says_who_leads_and_draws_it(arguments, expected, command):
    printed = command("explain", *arguments.split(), "--rules", "no-relics", "--plot", "why.svg")
    assert printed.status == 0
    assert expected in printed.words
    assert Path("why.svg").exists()


def test_the_command_shows_a_gap_between_chances_in_percentage_points(command):
    printed = command("explain", "most-common", "--rules", "no-relics").words
    assert "gives up 26.72 percentage points" in printed
    assert "4.20 pp 15.7%" in printed


def test_the_charts_bars_add_up_to_the_gap_even_after_an_export():
    frame = ys.explain("greedy", "no-relics", against="target-aware")
    ys.export(frame, "why.csv")
    ax = ys.plots.explanation(ys.load_export("why.csv"), top=5)
    widths = [bar.get_width() for bar in ax.patches]
    assert len(widths) == 6  # one more for all the other kinds
    assert sum(widths) == near(frame.attrs["gap"])


def test_the_chart_refuses_another_kind_of_frame():
    with refused("from explain"):
        ys.plots.explanation(ys.tabulate("stand").to_frame())

"""One policy explained against another."""

from pathlib import Path

import numpy as np
import pytest
from choosers import as_policy, both, by_total, mixing
from support import keep_pairs, near, refused, tiny_rules

import yacht_sim as ys

PAIRS = [
    ("most-common", "greedy"),
    (keep_pairs, as_policy(by_total)),
    (as_policy(by_total), "reach-12"),
    ("optimal", as_policy(mixing)),
    (as_policy(mixing), as_policy(both)),
]


def value(policy, rules, objective):
    exact = ys.evaluate(policy, rules)
    return {"win": exact.win, "score": exact.mean_score, "reach-9": exact.chance_to_reach(9)}[
        objective
    ]


@pytest.mark.bounds
@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("seed", [0, 5])
def test_the_costs_add_up_to_the_others_value_less_ours(pair, seed):
    rules = tiny_rules(seed)
    tables = [ys.tabulate(policy, rules) for policy in pair]
    for objective in ("win", "score", "reach-9"):
        for ours, theirs in (tables, tables[::-1]):
            frame = ys.explain(ours, rules, objective, against=theirs)
            gap = value(theirs, rules, objective) - value(ours, rules, objective)
            assert [frame["cost"].sum(), frame.attrs["gap"]] == pytest.approx([gap] * 2, abs=1e-12)
            assert frame["cost"].abs().is_monotonic_decreasing


def test_it_adds_up_when_later_stages_hang_on_the_total():
    def idle_when_rich(state):
        return state.dice if state.stage == 2 and state.total > 6 else keep_pairs(state)

    rules = ys.Rules([4, 20], plays=2)
    gap = ys.evaluate(idle_when_rich, rules).win - ys.evaluate("greedy", rules).win
    assert ys.explain("greedy", rules, against=idle_when_rich)["cost"].sum() == near(gap)


def test_tiny_losses_keep_their_digits():
    ours, theirs = ys.evaluate("max-points"), ys.evaluate("optimal-score")
    frame = ys.explain("max-points", objective="win", against="optimal-score")
    assert frame["cost"].sum() == near(ours.loss - theirs.loss)


def test_only_the_planted_difference_is_listed_whichever_way_it_pays():
    def flawed(state):
        return () if state.hand == "yacht" else keep_pairs(state)

    worse = ys.explain(flawed, "no-relics", against=keep_pairs)
    better = ys.explain(keep_pairs, "no-relics", against=flawed)
    assert {*zip(worse["hand"], worse["kept"], worse["theirs"], strict=True)} == {
        ("Yacht", "reroll all", "confirm")
    }
    assert worse["cost"].max() > 0 <= worse["cost"].min()
    assert better["cost"].min() < 0 >= better["cost"].max()
    table = ys.tabulate(flawed, "no-relics").to_frame()
    assert worse["per_run"].sum() == near(table["per_run"][table["hand"] == "yacht"].sum())


def test_differences_that_cost_nothing_are_listed_too():
    frame = ys.explain("stand", ys.Rules([1000], plays=1), against="reroll-all")
    assert (frame["per_run"].sum(), frame["cost"].abs().max()) == (near(1), 0)
    assert frame["share"].isna().all()


def test_mixes_differ_only_as_far_as_they_do_not_overlap():
    def leaning(chance):
        return ys.batched(lambda s: np.tile([chance, *[0] * 30, 1 - chance], (len(s), 1)))

    rules = ys.Rules([5], plays=1, rerolls=1)
    assert ys.explain(leaning(0.3), rules, against=leaning(0.3)).empty
    frame = ys.explain(leaning(0.3), rules, against=leaning(0.4))
    assert {*zip(frame["kept"], frame["theirs"], strict=True)} == {("confirm", "reroll all")}
    assert frame["per_run"].sum() == near(0.1)


def test_a_table_for_other_rules_is_refused():
    with refused("made for the rules 'no-relics'"):
        ys.explain("greedy", against=ys.solve("no-relics"))


@pytest.mark.parametrize(
    ("words", "said"),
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
def test_the_command_says_who_leads_and_draws_it(words, said, command):
    printed = command("explain", *words.split(), "--rules", "no-relics", "--plot", "why.svg")
    assert (printed.status, said in printed.words, Path("why.svg").exists()) == (0, True, True)


def test_the_bars_add_up_to_the_gap_also_after_an_export():
    frame = ys.explain("greedy", "no-relics", against="target-aware")
    ys.export(frame, "why.csv")
    ax = ys.plots.explanation(ys.load_export("why.csv"), top=5)
    widths = [bar.get_width() for bar in ax.patches]
    assert (len(widths), sum(widths)) == (6, near(frame.attrs["gap"]))
    with refused("from explain"):
        ys.plots.explanation(ys.tabulate("stand").to_frame())

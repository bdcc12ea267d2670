"""Explanations, keep maps, sweeps and tuning."""

import re

import numpy as np
import pytest
from support import PRESETS, near, refused

import yacht_sim as ys


@pytest.mark.parametrize("objective", ["win", "score"])
@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("policy", ["most-common", "greedy", "stand"])
def test_the_costs_add_up_to_the_gap(policy, rules, objective):
    frame = ys.explain(policy, rules, objective)
    ours, best = ys.evaluate(policy, rules), ys.evaluate(ys.solve(rules, objective), rules)
    gap = ours.loss - best.loss if objective == "win" else best.mean_score - ours.mean_score
    assert frame["cost"].sum() == near(gap) == frame.attrs["gap"]
    assert frame["cost"].tolist() == near((frame["per_run"] * frame["cost_each"]).tolist())
    assert frame["cost"].is_monotonic_decreasing


def test_an_explanation_names_the_one_flaw_planted():
    best = ys.solve("no-relics")
    frame = ys.explain(lambda s: () if s.hand == "yacht" else best(s), "no-relics")
    assert set(zip(frame["hand"], frame["kept"], strict=True)) == {("Yacht", "reroll all")}
    assert ys.explain(best, "no-relics").empty


def test_a_keep_map_holds_the_advice():
    frame = ys.keep_map("optimal", "no-relics").set_index(["dice", "needed"])
    assert len(frame) == 252 * 12
    for needed in (2, 6, 8, 12):
        best = ys.advise("22233", "no-relics", stage=8, plays_left=1, score=16 - needed).best
        assert frame.loc[("22233", needed), "keep"] == "".join(map(str, best.keep))


def test_a_sweep_is_exact_at_every_point():
    grid = {"Plays": [2, 3], "relics.draw": ["none", "unique"], "target_scale": [1, 1.5]}
    frame = ys.sweep(grid, ["optimal", "stand"])
    assert len(frame) == 16
    for plays, draw, scale, policy, _, loss, *_ in frame.itertuples(index=False):
        rules = ys.Rules([scale * 2 * n for n in range(1, 9)], plays, relics={"draw": draw})
        assert loss == ys.evaluate(policy, rules).loss


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"play": [2]}, "Did you mean 'plays'"),
        ({"plays": [2, 0]}, "at plays=0: plays must be"),
        ({"plays": []}, "0 points"),
        ({"scores.yacht": range(1000), "scores.chance": range(1000)}, "1,000,000 points"),
    ],
)
def test_a_bad_grid_is_refused_before_any_point_is_evaluated(grid, message):
    with refused(message):
        ys.sweep(grid, lambda state: pytest.fail("asked"))


@pytest.mark.parametrize(
    ("rules", "policy", "win"),
    [("guide", "optimal", 0.25), ("no-relics", "greedy", 0.6), ("one-each", "most-common", 0.1)],
)
def test_tuning_writes_rising_targets_that_give_the_win_rate(rules, policy, win):
    tuning = ys.tune(win, policy, rules)
    tuning.save("tuned.toml")
    assert abs(ys.evaluate(policy, "tuned.toml").win - win) == near(tuning.miss)
    assert tuning.miss < 0.01
    assert (np.diff(tuning.rules.targets) > 0).all()


def test_tuning_recovers_the_targets_of_a_curve_and_owns_up_to_a_miss():
    curve = ys.evaluate("optimal", ys.Rules([9, 30, 70])).survival
    assert ys.evaluate("optimal", ys.tune(survival=curve).rules).survival == near(curve, 1e-6)
    assert "No rising whole targets" in repr(ys.tune("99.9%", "stand", "no-relics"))
    with refused("never rises"):
        ys.tune(survival="0.5,0.6")


@pytest.mark.parametrize("rules", [*PRESETS, ys.Rules([1], scores={"chance": 1})])
@pytest.mark.parametrize("moment", [{}, {"stage": 1, "plays_left": 2}, {"plays_left": 3}])
def test_a_keep_map_asks_only_about_states_that_occur(rules, moment):
    ys.save_policy("greedy", "greedy.npz", rules)  # which refuses any other state
    saved, asked = (ys.keep_map(policy, rules, **moment) for policy in ("greedy.npz", "greedy"))
    assert saved.equals(asked)


def test_a_keep_map_gives_a_function_a_total_that_occurs():
    totals = set()
    ys.keep_map(lambda state: totals.add(state.total) or (), stage=3, multiplier=4, plays_left=3)
    assert totals == {2 + 4}  # the first two targets, just reached
    with refused("x4, x6, x9"):
        ys.keep_map(stage=3, multiplier=5)


def test_a_goals_keep_map_goes_by_the_points_to_the_goal():
    frame = ys.keep_map("reach-10000")
    assert (frame.attrs["stage"], frame.attrs["multiplier"]) == (8, 648)
    full_house = frame[frame["dice"] == "22333"].set_index("needed")
    assert full_house.loc[[6, 12], "keep"].tolist() == ["22333", "333"]
    assert 5 * 648 < 10_000 - full_house.loc[6, "total"] <= 6 * 648


def test_a_swept_none_leaves_whole_numbers_whole(command):
    shown = command("sweep", "relics.slots=1,2,none", "target_scale=2", "--out", "slots.csv").out
    assert [row.split()[:2] for row in shown.splitlines()[5:8]] == [
        [slots, "2"] for slots in ("1", "2", "none")
    ]
    frame = ys.load_export("slots.csv")
    assert str(frame["relics.slots"].tolist()) == "[1, 2, <NA>]"
    labels = ys.plots.sweep(frame).get_yticklabels()
    assert [label.get_text() for label in labels] == ["1", "2", "none"]
    rows = command("sweep", "relics.slots=1,none", "--json").json["rows"]
    assert [row["relics.slots"] for row in rows] == [1, None]
    own = ys.sweep({"most": [1, None]}, lambda state, most=0: state.dice[:most], ys.Rules([5]))
    assert str(own["most"].tolist()) == "[1, <NA>]"


def test_tuning_says_how_much_the_relics_decide(command):
    tuning = ys.tune("50%", "greedy")
    alone = [tuning.rules.replace(relics={"multipliers": [relic]}) for relic in (2, 3)]
    assert list(tuning.relic_luck) == near([ys.evaluate("greedy", rules).win for rules in alone])
    assert "cycle" in repr(tuning)
    assert "relic" not in repr(ys.tune(survival="0.9,0.5", rules={"relics": {"draw": "cycle"}}))
    low, high = command("tune", "--survival", "0.9,0.5", "--json").json["relic_luck"]
    assert low < 0.5 < high
    assert "the smallest on offer" in command("tune", "--survival", "0.9,0.5").words


def test_a_gap_between_chances_is_in_percentage_points(command):
    card = command("card", "--rules", "no-relics", "--size", 1).words
    assert "21.14% against the best possible 32.02%: a gap of 10.88 percentage points" in card
    assert "hand. 21.14 pp" in card
    explained = command("explain", "most-common", "--rules", "no-relics").words
    assert "gives up 26.72 percentage points" in explained
    assert "4.20 pp 15.7%" in explained
    assert re.search(r"a gap of 1 in [\d.,]+", repr(ys.strategy_card(objective="win", size=2)))
    assert "a gap of 0," in repr(ys.strategy_card(ys.Rules([9], rerolls=0)))

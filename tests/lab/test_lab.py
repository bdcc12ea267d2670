"""Explanations, keep maps, sweeps and tuning."""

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

"""`tune`, which finds targets that give a wanted win rate or survival curve."""

import numpy as np
import pytest
from support import near, refused

import yacht_sim as ys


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


def test_tuning_reproduces_a_curve_that_some_targets_give():
    curve = ys.evaluate("optimal", ys.Rules([9, 30, 70])).survival
    assert ys.evaluate("optimal", ys.tune(survival=curve).rules).survival == near(curve, 1e-6)


def test_tuning_says_when_it_misses_by_far():
    assert "No rising whole targets" in repr(ys.tune("99.9%", "stand", "no-relics"))


def test_a_rising_survival_curve_is_refused():
    with refused("never rises"):
        ys.tune(survival="0.5,0.6")


def test_relic_luck_is_the_win_rate_with_only_the_smallest_or_the_largest_relic():
    tuning = ys.tune("50%", "greedy")
    one_relic_rules = [tuning.rules.replace(relics={"multipliers": [relic]}) for relic in (2, 3)]
    win_rates = [ys.evaluate("greedy", rules).win for rules in one_relic_rules]
    assert list(tuning.relic_luck) == near(win_rates)


def test_tuning_suggests_cycling_relics_and_then_reports_no_luck():
    assert "cycle" in repr(ys.tune("50%", "greedy"))
    assert "relic" not in repr(ys.tune(survival="0.9,0.5", rules={"relics": {"draw": "cycle"}}))


def test_the_command_reports_relic_luck(command):
    low, high = command("tune", "--survival", "0.9,0.5", "--json").json["relic_luck"]
    assert low < 0.5 < high
    assert "the smallest on offer" in command("tune", "--survival", "0.9,0.5").words

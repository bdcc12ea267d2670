"""The solver and exact evaluation give the figures that an independent model found."""

import doctest
from fractions import Fraction

import pytest
from support import KNOWN, PRESETS, near, refused

import yacht_sim as ys
from yacht_sim.strategy import exact as evaluator
from yacht_sim.strategy import runmap, solver


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("policy", ["optimal", "optimal-score", "stand", "most-common"])
def test_the_known_figures_come_out_to_nine_digits(rules, policy):
    exact = ys.evaluate(policy, rules)
    for name, value in KNOWN["presets"][rules][policy].items():
        assert getattr(exact, name) == near(value)


@pytest.mark.parametrize(("hand", "chance"), KNOWN["best_chance_to_match_in_one_play"].items())
def test_the_best_chance_of_one_hand_is_the_known_fraction(hand, chance):
    rules = ys.Rules([1], plays=1, scores=dict.fromkeys(ys.HANDS, 0) | {hand: 1})
    assert ys.evaluate(ys.solve(rules), rules).win == near(float(Fraction(chance)), 1e-13)


def test_max_points_makes_the_known_mean_of_one_play():
    # No hand reaches a target of 99, so the run is a single play.
    mean = ys.evaluate("max-points", ys.Rules([99], plays=1)).mean_score
    assert mean == near(float(Fraction(KNOWN["best_mean_points_of_one_play"])), 1e-13)


@pytest.mark.parametrize("rules", PRESETS)
def test_the_views_of_one_result_agree(rules):
    exact = ys.evaluate("optimal-score", rules)
    distribution = exact.score_distribution()
    hands = exact.hands()
    assert distribution["chance"].sum() == near(1)
    assert distribution["score"] @ distribution["chance"] == near(exact.mean_score)
    assert hands.groupby("stage")["share"].sum().tolist() == near([1] * 8)
    assert hands.groupby("hand")["per_run"].sum().to_dict() == near(exact.hands_per_run)
    assert exact.to_frame()["survival"].tolist() == exact.survival.tolist()


def test_hands_of_a_player_who_stands_are_those_of_a_first_roll():
    hands = ys.evaluate("stand", ys.Rules([99], plays=1)).hands_per_run
    counts = {hand: 7776 * chance for hand, chance in hands.items()}
    assert counts == near(KNOWN["first_roll_counts_of_7776"])


def test_a_tiny_chance_of_winning_is_precise_too():
    fifteen_yachts_in_a_row = ys.Rules([12 * 15], plays=15)
    one_yacht = Fraction(KNOWN["best_chance_to_match_in_one_play"]["yacht"])
    assert ys.evaluate("optimal", fifteen_yachts_in_a_row).win == near(float(one_yacht**15))


@pytest.mark.parametrize("module", [runmap, solver, evaluator])
def test_the_worked_example_that_opens_the_module_is_right(module):
    parser = doctest.DocTestParser()
    example = parser.get_doctest(module.__doc__, dict(vars(module)), module.__name__, None, 0)
    results = doctest.DocTestRunner(verbose=False).run(example)
    assert results.attempted > 0
    assert results.failed == 0


def test_bad_objectives_and_percentiles_are_refused():
    with refused("Did you mean 'score'"):
        ys.solve(objective="scor")
    with refused("from 0 to 100"):
        ys.evaluate("stand").percentile(101)

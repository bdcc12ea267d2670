"""The simulator's estimates, intervals and random numbers, and that a seed alone fixes its runs."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cases import crossed
from support import MANY_RELICS, PRESETS, near, refused

import yacht_sim as ys
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.simulation import intervals, kernels, simulator
from yacht_sim.simulation.dealer import dealer_for
from yacht_sim.simulation.kernels import BLOCK_SIZE
from yacht_sim.simulation.runners import KernelRunner, RunResults


@pytest.mark.parametrize(("rules", "policy"), crossed([*PRESETS, MANY_RELICS], ys.POLICIES))
def test_simulation_agrees_with_exact_values(rules, policy):
    sample = ys.simulate(policy, rules, runs=1_000_000, seed=7)
    exact = ys.evaluate(policy, rules)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se

    # The variance of a count is at most its mean. Adding 1 allows for losses that are very rare.
    losses = sample.lost_at_stage * sample.runs
    expected_losses = exact.lost_at_stage * sample.runs
    assert (abs(losses - expected_losses) < 4 * np.sqrt(expected_losses + 1)).all()


def test_intervals_cover_the_truth_about_as_often_as_they_say():
    table = ys.solve("no-relics")
    exact = ys.evaluate(table, "no-relics")
    samples = [ys.simulate(table, "no-relics", runs=1000, seed=seed) for seed in range(500)]
    for figure in ("win", "mean_score"):
        truth = getattr(exact, figure)
        bounds = [getattr(sample, f"{figure}_interval") for sample in samples]
        coverage = np.mean([low <= truth <= high for low, high in bounds])
        assert 0.92 < coverage < 0.98


def test_intervals_keep_some_width_when_every_run_is_won():
    sample = ys.simulate("optimal", runs=1000, seed=1)
    assert (sample.win, sample.win_interval.high, sample.loss_interval.low) == (1, 1, 0)
    assert 0.003 < sample.loss_interval.high == near(1 - sample.win_interval.low)
    assert intervals.for_paired_shares(0, 0, 1000).high > 0.003
    assert "none seen" in repr(sample)


def test_the_result_depends_on_the_seed_but_not_on_how_the_work_is_divided(monkeypatch):
    def figures(seed=5, **options):
        sample = ys.simulate("greedy", "no-relics", runs=700_001, seed=seed, **options)
        return sample.mean_score, sample.mean_score_se, sample.survival.tolist()

    on_one_thread = figures(workers=1)
    assert figures(seed=6) != on_one_thread
    assert figures(workers=2) == figures(workers=7) == on_one_thread
    with ThreadPoolExecutor(3) as executor:
        assert figures(executor=executor) == on_one_thread
    monkeypatch.setattr(simulator, "_MAX_ROLLS_PER_CHUNK", 1)
    assert figures(workers=2) == on_one_thread


def test_a_fresh_seed_is_recorded():
    sample = ys.simulate("stand", runs=100)
    assert ys.simulate("stand", runs=100, seed=sample.seed).mean_score == sample.mean_score


def test_the_largest_seed_works():
    sample = ys.simulate("stand", runs=1, seed=2**64 - 1)
    assert sample.replay(0).total == sample.mean_score


def test_policies_get_the_same_draws_and_are_compared_run_by_run():
    policies = ["optimal", "max-points"]
    baseline, other = (ys.simulate(name, "no-relics", runs=50_000, seed=2) for name in policies)
    assert baseline.replay(9).plays[0].rolls[0] == other.replay(9).plays[0].rolls[0]

    gaps = other.rows()["score"] - baseline.rows()["score"]
    row = ys.compare(policies, "no-relics", runs=50_000, seed=2).iloc[1]
    assert row["sim_score_gap"] == near(gaps.mean())
    assert row["sim_score_gap_high"] - gaps.mean() == near(1.96 * gaps.sem(), 1e-3)
    assert row["sim_win_gap_low"] < other.win - baseline.win < row["sim_win_gap_high"]

    error_if_independent = np.hypot(baseline.mean_score_se, other.mean_score_se)
    assert gaps.sem() < 0.8 * error_if_independent


def test_neighbouring_seeds_and_runs_are_uncorrelated():
    runs = 400_000
    scores = ys.simulate("stand", "no-relics", runs, seed=1).rows()["score"]
    next_seeds_scores = ys.simulate("stand", "no-relics", runs, seed=2).rows()["score"]
    four_standard_errors = 4 / runs**0.5
    for shift in (-1, 0, 1):
        assert abs(scores.corr(next_seeds_scores.shift(shift))) < four_standard_errors
    assert abs(scores.autocorr()) < four_standard_errors


def test_a_runs_draws_are_distinct_and_even_as_the_high_half_of_the_key_varies():
    high_halves = range(0, 2**32, 2**16 + 1)
    keys = [np.uint64(high << 32 | 12345) for high in high_halves]
    draws = np.array([kernels.draw(key, np.uint32(7)) for key in keys])
    assert len(set(draws)) == len(keys)
    counts_by_top_two_bits = np.bincount(draws >> 30)
    assert counts_by_top_two_bits == pytest.approx([len(keys) / 4] * 4, rel=0.03)


def test_the_draws_within_a_run_are_uniform_and_independent():
    """Turn three draws of each run into dice, and apply a chi-squared test to the 216 results."""
    dealers = [dealer_for(1, run) for run in range(20_000)]
    rolls = [(1, 0, 0), (1, 0, 1), (1, 1, 0)]  # each is a stage, a play and a roll
    draws = np.array([[dealer.draw(*roll) for roll in rolls] for dealer in dealers])
    dice = draws * 6 >> 32  # from 0 to 5
    counts = np.bincount(dice @ [36, 6, 1], minlength=216)
    chi_squared = ((counts - counts.mean()) ** 2 / counts.mean()).sum()
    degrees_of_freedom = 215
    assert chi_squared < degrees_of_freedom + 4 * (2 * degrees_of_freedom) ** 0.5


def test_the_runs_of_a_block_vary_as_independent_runs_would():
    """If runs are independent, the mean of n scores has 1/n of the variance of one score."""
    rules = ys.Rules([1], plays=1, rerolls=0)  # a run is one draw, so no other can hide a flaw
    scores = ys.simulate("stand", rules, 400 * BLOCK_SIZE, seed=1).rows()["score"].to_numpy()
    for group_size in (2, 64, BLOCK_SIZE):
        means = scores.reshape(-1, group_size).mean(axis=1)
        variance_ratio = means.var() * group_size / scores.var()
        standard_error = (2 / len(means)) ** 0.5
        assert abs(variance_ratio - 1) < 5 * standard_error + 0.01


def test_any_range_of_runs_comes_out_the_same_when_played_alone():
    runner = KernelRunner.from_table(ys.tabulate("greedy", MANY_RELICS), seed=4)
    all_runs = RunResults.empty(3 * BLOCK_SIZE)
    runner.fill(0, all_runs)
    for first_run, count in [(1, 1), (255, 257), (BLOCK_SIZE - 3, BLOCK_SIZE + 7)]:
        part = RunResults.empty(count)
        runner.fill(first_run, part)
        assert np.array_equal(part, all_runs.view(first_run, first_run + count))


def test_a_packed_run_holds_the_highest_score_allowed():
    assert 2 ** (64 - kernels.BLOCK_BITS) > MAX_SCORE
    rules = ys.Rules([1, 1], plays=1, scores={"chance": 1}, relics={"multipliers": [8 * 10**13]})
    sample = ys.simulate("optimal-score", rules, runs=300, seed=1)
    scores = sample.rows()["score"]
    assert scores.max() == sample.replay(scores.idxmax()).total > 2**49


@pytest.mark.parametrize(("points", "bytes_per_run"), [(2**17 - 1, 4), (2**17, 8)])
def test_packed_runs_have_32_bits_only_if_every_total_fits_in_18(points, bytes_per_run):
    rules = ys.Rules([1, 1], plays=1, scores={"chance": points}, relics={"draw": "none"})
    runner = KernelRunner.from_table(ys.tabulate("stand", rules), seed=1)
    assert runner.inputs.tables.packed_gains.itemsize == bytes_per_run
    assert ys.simulate("stand", rules, runs=50, seed=1).mean_score == 2 * points


@pytest.mark.parametrize(
    "options", [{"runs": 0}, {"runs": 1.5}, {"seed": -1}, {"workers": 0}, {"executor": 2}]
)
def test_bad_options_are_refused_before_the_policy_is_asked(options):
    with refused("must be"):
        ys.simulate(lambda state: pytest.fail("asked"), **options)

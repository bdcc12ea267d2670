from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cases import crossed
from support import MANY_RELICS, PRESETS, near, refused

import yacht_sim as ys
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.simulation import intervals, kernels, simulator
from yacht_sim.simulation.dealer import dealer_for
from yacht_sim.simulation.players import blank_rows, on_track


@pytest.mark.parametrize(("rules", "policy"), crossed([*PRESETS, MANY_RELICS], ys.POLICIES))
def test_simulation_agrees_with_exact_values(rules, policy):
    sample, exact = ys.simulate(policy, rules, runs=1_000_000, seed=7), ys.evaluate(policy, rules)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se
    expected = exact.lost_at_stage * sample.runs
    assert (abs(sample.lost_at_stage * sample.runs - expected) < 4 * np.sqrt(expected + 1)).all()


def test_intervals_cover_the_truth_about_as_often_as_they_say():
    table = ys.solve("no-relics")
    exact = ys.evaluate(table, "no-relics")
    samples = [ys.simulate(table, "no-relics", runs=1000, seed=seed) for seed in range(500)]
    for name in ("win", "mean_score"):
        bounds = [getattr(sample, f"{name}_interval") for sample in samples]
        assert 0.92 < np.mean([low <= getattr(exact, name) <= high for low, high in bounds]) < 0.98


def test_intervals_stay_open_when_every_run_ends_alike():
    sure = ys.simulate("optimal", runs=1000, seed=1)
    assert (sure.win, sure.win_interval.high, sure.loss_interval.low) == (1, 1, 0)
    assert 0.003 < sure.loss_interval.high == near(1 - sure.win_interval.low)
    assert intervals.for_paired_shares(0, 0, 1000).high > 0.003
    assert "none seen" in repr(sure)


def test_only_the_seed_and_the_runs_affect_the_result(monkeypatch):
    def found(**how):
        sample = ys.simulate("greedy", "no-relics", runs=700_001, **{"seed": 5} | how)
        return sample.mean_score, sample.mean_score_se, sample.survival.tolist()

    first = found(workers=1)
    assert found(workers=2) == found(workers=7) == first != found(seed=6)
    with ThreadPoolExecutor(3) as threads:
        assert found(executor=threads) == first
    monkeypatch.setattr(simulator, "_ROLLS_A_CHUNK", 1)
    assert found(workers=2) == first


def test_a_fresh_seed_is_recorded_and_the_largest_serves():
    sample = ys.simulate("stand", runs=100)
    assert ys.simulate("stand", runs=100, seed=sample.seed).mean_score == sample.mean_score
    largest = ys.simulate("stand", runs=1, seed=2**64 - 1)
    assert largest.replay(0).total == largest.mean_score


def test_policies_meet_the_same_draws_and_gaps_are_paired():
    names = ["optimal", "max-points"]
    one, other = (ys.simulate(name, "no-relics", runs=50_000, seed=2) for name in names)
    assert one.replay(9).plays[0].rolls[0] == other.replay(9).plays[0].rolls[0]
    gaps = other.rows()["score"] - one.rows()["score"]
    row = ys.compare(names, "no-relics", runs=50_000, seed=2).iloc[1]
    assert row["sim_score_gap"] == near(gaps.mean())
    assert row["sim_score_gap_high"] - gaps.mean() == near(1.96 * gaps.sem(), 1e-3)
    assert row["sim_win_gap_low"] < other.win - one.win < row["sim_win_gap_high"]
    assert gaps.sem() < 0.8 * np.hypot(one.mean_score_se, other.mean_score_se)


def test_neighbouring_seeds_and_runs_are_unrelated():
    runs = 400_000
    one, other = (ys.simulate("stand", "no-relics", runs, seed).rows()["score"] for seed in (1, 2))
    for shift in (-1, 0, 1):
        assert abs(one.corr(other.shift(shift))) < 4 / runs**0.5
    assert abs(one.autocorr()) < 4 / runs**0.5


def test_a_runs_draw_takes_each_value_once_as_its_key_varies():
    keys = (np.uint64(high << 32 | 12345) for high in range(0, 2**32, 2**16 + 1))
    draws = np.array([kernels.draw(key, np.uint32(7)) for key in keys])
    assert len(set(draws)) == 2**16
    assert np.bincount(draws >> 30) == pytest.approx([2**14] * 4, rel=0.03)


def test_one_runs_draws_are_even_and_unrelated():
    dealers = [dealer_for(1, run) for run in range(20_000)]
    rolls = [(1, 0, 0), (1, 0, 1), (1, 1, 0)]
    faces = np.array([[dealer.draw(*roll) * 6 >> 32 for roll in rolls] for dealer in dealers])
    counts = np.bincount(faces @ [36, 6, 1], minlength=216)
    assert ((counts - counts.mean()) ** 2 / counts.mean()).sum() < 215 + 4 * 430**0.5


def test_the_runs_of_a_heat_scatter_as_independent_runs_would():
    heats, rules = 400, ys.Rules([1], plays=1, rerolls=0)  # one draw a run hides nothing
    scores = ys.simulate("stand", rules, heats * kernels.HEAT, seed=1).rows()["score"].to_numpy()
    for size in (2, 64, kernels.HEAT):
        means = scores.reshape(-1, size).mean(axis=1)
        assert abs(means.var() * size / scores.var() - 1) < 5 * (2 / len(means)) ** 0.5 + 0.01


def test_runs_are_the_same_however_they_are_cut_up():
    player, runs = on_track(ys.tabulate("greedy", MANY_RELICS), 4), 3 * kernels.HEAT
    whole = blank_rows(runs)
    player.play(0, whole)
    for first, count in [(1, 1), (255, 257), (kernels.HEAT - 3, kernels.HEAT + 7)]:
        part = blank_rows(count)
        player.play(first, part)
        assert np.array_equal(part, [column[first : first + count] for column in whole])


def test_a_ticket_holds_the_highest_score_allowed():
    assert 2 ** (64 - kernels.HEAT_BITS) > MAX_SCORE
    rules = ys.Rules([1, 1], plays=1, scores={"chance": 1}, relics={"multipliers": [8 * 10**13]})
    sample = ys.simulate("optimal-score", rules, runs=300, seed=1)
    scores = sample.rows()["score"]
    assert scores.max() == sample.replay(scores.idxmax()).total > 2**49


@pytest.mark.parametrize(("points", "width"), [(2**17 - 1, 4), (2**17, 8)])
def test_tickets_are_narrow_only_while_every_total_fits(points, width):
    rules = ys.Rules([1, 1], plays=1, scores={"chance": points}, relics={"draw": "none"})
    assert on_track(ys.tabulate("stand", rules), 1).course.track.gains.itemsize == width
    assert ys.simulate("stand", rules, runs=50, seed=1).mean_score == 2 * points


@pytest.mark.parametrize(
    "how", [{"runs": 0}, {"runs": 1.5}, {"seed": -1}, {"workers": 0}, {"executor": 2}]
)
def test_bad_effort_is_refused_before_the_policy_is_asked(how):
    with refused("must be"):
        ys.simulate(lambda state: pytest.fail("asked"), **how)

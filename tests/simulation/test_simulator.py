from bisect import bisect_right
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import plain
import pytest
from support import PRESETS, keep_pairs, near, refused, small_rules

import yacht_sim as ys
from yacht_sim.game.lattice import ROLL_INDEX, ROLLS
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.simulation import intervals, kernels, simulator
from yacht_sim.simulation.dealer import dealer_for
from yacht_sim.simulation.players import blank_rows, on_track
from yacht_sim.simulation.track import lay_course
from yacht_sim.strategy.table import playbook_of

MANY_RELICS = ys.Rules(
    [5, 20, 90, 500], relics={"multipliers": [1, 2, 3, 5, 7], "weights": [3, 1, 0, 2, 1]}
)
WIDE_TICKETS = ys.Rules([5, 5000, 10**7], relics={"multipliers": [400, 2000]})


@pytest.mark.parametrize(
    "rules", [*PRESETS, MANY_RELICS, WIDE_TICKETS, *map(small_rules, range(12))]
)
@pytest.mark.parametrize("policy", ["optimal-score", keep_pairs])
def test_the_kernels_agree_with_the_readable_engine_run_for_run(rules, policy):
    sample = ys.simulate(policy, rules, runs=70_000, seed=3)
    rows = sample.rows()
    for number in [*range(40), kernels.HEAT - 1, kernels.HEAT, 65_535, 65_536, 69_999]:
        run = sample.replay(number)
        assert (run.total, run.stages_cleared) == tuple(
            rows.loc[number, ["score", "stages_cleared"]]
        )
    assert (rows["score"].mean(), rows["won"].mean()) == near((sample.mean_score, sample.win))
    assert rows["score"].sem() == near(sample.mean_score_se, 1e-6)


@pytest.mark.parametrize("rerolls", [2, 3, 4])
def test_a_confirmed_hand_stays_confirmed_though_the_policy_would_think_again(rerolls):
    def fickle(state):
        confirms = (sum(state.dice) + state.rerolls_left) % 3 == 0
        return state.dice if confirms else keep_pairs(state)

    sample = ys.simulate(fickle, ys.Rules([4, 9], rerolls=rerolls), runs=1501, seed=1)
    assert sample.rows()["score"].tolist() == [sample.replay(run).total for run in range(1501)]


@pytest.mark.parametrize("rules", [*PRESETS, MANY_RELICS])
@pytest.mark.parametrize("policy", ys.POLICIES)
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


@numba.njit
def landing_of(word, bits):
    return kernels._landing(word, bits)


@pytest.mark.parametrize("kept", [(), (6,), (2, 5), (1, 1, 4), (2, 3, 4, 5)])
def test_no_roll_is_biased_by_one_part_in_a_hundred_thousand(kept):
    """Count, for each roll, how many of the 2**32 draws the kernel lands on it."""
    roll = (*kept, *(6,) * (5 - len(kept)))
    table = ys.tabulate(lambda s: kept if s.dice == roll else (), ys.Rules([1], plays=1, rerolls=1))
    track = lay_course(playbook_of(table)).track
    word, draws = track.sheets[0, 0, ROLL_INDEX[roll]], Counter()
    low = 0
    while low < 2**32:
        landing = landing_of(word, np.uint32(low))
        high = bisect_right(
            range(2**32), landing, low, key=lambda n: landing_of(word, np.uint32(n))
        )
        draws[ROLLS[track.roll_at[landing]]] += (high - low) / 2**32
        low = high
    assert draws == near({dice: float(p) for dice, p in plain.throws(kept).items()}, 1e-5)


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


def test_compare_ranks_by_either_objective_and_keeps_namesakes_apart():
    assert ys.compare(runs=10)["policy"][0] == "optimal"
    assert ys.compare(runs=10, objective="score")["policy"][0] == "optimal-score"
    names = ys.compare([lambda s: (), lambda s: s.dice], ys.Rules([5]), runs=10)["policy"]
    assert sorted(names) == ["<lambda>", "<lambda> (2)"]


@pytest.mark.parametrize(
    "how", [{"runs": 0}, {"runs": 1.5}, {"seed": -1}, {"workers": 0}, {"executor": 2}]
)
def test_bad_effort_is_refused_before_the_policy_is_asked(how):
    with refused("must be"):
        ys.simulate(lambda state: pytest.fail("asked"), **how)

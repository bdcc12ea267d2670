"""The simulator's kernels, against the readable engine and the plain chances of a roll."""

from bisect import bisect_right
from collections import Counter

import numba
import numpy as np
import plain
import pytest
from support import MANY_RELICS, PRESETS, keep_pairs, near, replays_alike, small_rules

import yacht_sim as ys
from yacht_sim.game.lattice import ROLL_INDEX, ROLLS
from yacht_sim.simulation import kernels
from yacht_sim.simulation.track import lay_course
from yacht_sim.strategy.table import policy_arrays_of

WIDE_TICKETS = ys.Rules([5, 5000, 10**7], relics={"multipliers": [400, 2000]})


@pytest.mark.bounds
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


@pytest.mark.bounds
@pytest.mark.parametrize("rerolls", [2, 3, 4])
def test_a_confirmed_hand_stays_confirmed_though_the_policy_would_think_again(rerolls):
    def fickle(state):
        confirms = (sum(state.dice) + state.rerolls_left) % 3 == 0
        return state.dice if confirms else keep_pairs(state)

    sample = ys.simulate(fickle, ys.Rules([4, 9], rerolls=rerolls), runs=1501, seed=1)
    assert sample.rows()["score"].tolist() == [sample.replay(run).total for run in range(1501)]


@numba.njit
def landing_of(word, bits):
    return kernels.landing(word, bits)


@pytest.mark.parametrize("kept", [(), (6,), (2, 5), (1, 1, 4), (2, 3, 4, 5)])
def test_no_roll_is_biased_by_one_part_in_a_hundred_thousand(kept):
    """Count, for each roll, how many of the 2**32 draws the kernel lands on it."""
    roll = (*kept, *(6,) * (5 - len(kept)))
    table = ys.tabulate(lambda s: kept if s.dice == roll else (), ys.Rules([1], plays=1, rerolls=1))
    track = lay_course(policy_arrays_of(table)).track
    word, draws = track.keep_tables[0, 0, ROLL_INDEX[roll]], Counter()
    low = 0
    while low < 2**32:
        landing = landing_of(word, np.uint32(low))
        high = bisect_right(
            range(2**32), landing, low, key=lambda n: landing_of(word, np.uint32(n))
        )
        draws[ROLLS[track.roll_at[landing]]] += (high - low) / 2**32
        low = high
    assert draws == near({dice: float(p) for dice, p in plain.throws(kept).items()}, 1e-5)


@pytest.mark.bounds
@pytest.mark.parametrize("seed", range(10))
def test_a_goal_is_simulated_run_for_run(seed):
    rules = small_rules(seed)
    assert replays_alike(f"reach-{ys.evaluate('greedy', rules).percentile(60)}", rules)

"""Check the simulator's compiled kernels against slow code that is easy to trust.

`Sample.rows` comes from the kernels, and `Sample.replay` plays the same run on the readable engine,
so the two must agree. The chances of a roll are checked against `plain`, a naive model of the game.
"""

from bisect import bisect_right
from collections import Counter

import numba
import numpy as np
import plain
import pytest
from support import MANY_RELICS, PRESETS, keep_pairs, near, simulator_matches_engine, small_rules

import yacht_sim as ys
from yacht_sim.game.lattice import ROLL_INDEX, ROLLS
from yacht_sim.simulation import kernels
from yacht_sim.simulation.kernel_tables import build_kernel_inputs
from yacht_sim.strategy.table import policy_arrays_of

# Under these rules a run's total is too large for the kernels' 32-bit form.
LARGE_TOTALS = ys.Rules([5, 5000, 10**7], relics={"multipliers": [400, 2000]})


@pytest.mark.bounds
@pytest.mark.parametrize(
    "rules", [*PRESETS, MANY_RELICS, LARGE_TOTALS, *map(small_rules, range(12))]
)
@pytest.mark.parametrize("policy", ["optimal-score", keep_pairs])
def test_the_kernels_agree_with_the_readable_engine_run_for_run(rules, policy):
    sample = ys.simulate(policy, rules, runs=70_000, seed=3)
    rows = sample.rows()
    edges_of_block_and_batch = [kernels.BLOCK_SIZE - 1, kernels.BLOCK_SIZE, 65_535, 65_536]
    for number in [*range(40), *edges_of_block_and_batch, sample.runs - 1]:
        run = sample.replay(number)
        assert run.total == rows.loc[number, "score"]
        assert run.stages_cleared == rows.loc[number, "stages_cleared"]
    assert rows["score"].mean() == near(sample.mean_score)
    assert rows["won"].mean() == near(sample.win)
    assert rows["score"].sem() == near(sample.mean_score_se, 1e-6)


@pytest.mark.bounds
@pytest.mark.parametrize("rerolls", [2, 3, 4])
def test_a_confirmed_hand_stays_confirmed_though_the_policy_would_reroll_it_later(rerolls):
    def confirm_only_at_some_rerolls(state):
        confirms = (sum(state.dice) + state.rerolls_left) % 3 == 0
        return state.dice if confirms else keep_pairs(state)

    rules = ys.Rules([4, 9], rerolls=rerolls)
    sample = ys.simulate(confirm_only_at_some_rerolls, rules, runs=1501, seed=1)
    replayed_totals = [sample.replay(number).total for number in range(sample.runs)]
    assert sample.rows()["score"].tolist() == replayed_totals


@numba.njit
def pick_throw(packed_keep, bits):
    """Call the kernels' `pick_throw`, which Python cannot call directly."""
    return kernels.pick_throw(packed_keep, bits)


@pytest.mark.parametrize("kept", [(), (6,), (2, 5), (1, 1, 4), (2, 3, 4, 5)])
def test_no_roll_is_biased_by_one_part_in_a_hundred_thousand(kept):
    """Count how many of the 2**32 possible draws lead from this keep to each roll."""
    dice = kept + (6,) * (5 - len(kept))
    rules = ys.Rules([1], plays=1, rerolls=1)
    table = ys.tabulate(lambda state: kept if state.dice == dice else (), rules)
    tables = build_kernel_inputs(policy_arrays_of(table)).tables
    packed_keep = tables.keep_tables[0, 0, ROLL_INDEX[dice]]

    def throw_of(draw):
        return pick_throw(packed_keep, np.uint32(draw))

    # Each throw gets a consecutive range of draws, so a binary search finds where that ends.
    draws = range(2**32)
    chances = Counter()
    start = 0
    while start < len(draws):
        throw = throw_of(start)
        stop = bisect_right(draws, throw, lo=start, key=throw_of)
        chances[ROLLS[tables.roll_of_throw[throw]]] += (stop - start) / len(draws)
        start = stop

    true_chances = {roll: float(chance) for roll, chance in plain.throws(kept).items()}
    assert chances == near(true_chances, 1e-5)


@pytest.mark.bounds
@pytest.mark.parametrize("seed", range(10))
def test_the_kernels_agree_with_the_engine_for_a_policy_that_reads_the_total(seed):
    rules = small_rules(seed)
    goal = ys.evaluate("greedy", rules).percentile(60)
    assert simulator_matches_engine(f"reach-{goal}", rules)

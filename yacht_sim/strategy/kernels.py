"""The compiled inner loops of the solver and of exact evaluation.

Most of them work on the lattice of keeps. There are 462 sorted keeps of zero to five dice, numbered
by size. Keep 0 has no dice, and the last 252 have all five, so they are also the possible rolls.
`one_more[keep, face - 1]` is the keep with one more die of that face.

Throwing several dice is the same as throwing one die several times. So the value of a keep is the
mean value of its six one-die extensions, and the chance of a keep passes to those six in equal
parts. A pass over the lattice thus takes 1,260 additions, in place of a product with a 462 by 252
matrix. All the terms of a sum have one sign, so even a chance of 1e-15 stays precise.

A keep table holds a policy's choices for one play, by [rerolls left - 1, roll]. A choice below 462
is a keep. A higher one is a mix: a random pick from `mix_keeps[choice]` with the chances
`mix_chances[choice]`. Those arrays have rows for the plain keeps too. `runmap.RunMap` describes the
arrays that come from the run map.

Kernels cannot allocate, so callers pass in the arrays for results and for scratch work.
"""

from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import kernel, kernel_helper

# Values within this relative distance differ only by rounding, and count as equal.
TIE_TOLERANCE = 1e-12

# These are stated here, not imported, because Numba's cache sees edits to this file only.
_FACES = 6
_HANDS = 9
_KEEPS = 462
_ROLLS = 252
_FIRST_ROLL = _KEEPS - _ROLLS  # Roll r is keep number _FIRST_ROLL + r.

# The columns of the solver's values.
_FAILURE = 0
_SUCCESS = 1
_POINTS = 2
_VALUE_COLUMNS = 3

# The solver minimises a primary cost, and breaks ties by a secondary cost. A row of its cache of
# solved plays holds each hand's primary cost, then each hand's secondary cost, and then the
# solution: the least mean of each cost, and the number of the keep table that achieves them.
_HAND_COSTS = 2 * _HANDS
_MEAN_COSTS = _HAND_COSTS  # the first of two columns
_KEEP_TABLE = _MEAN_COSTS + 2
_UNSOLVED = -1

# The solver's counters, which last from one batch of situations to the next.
TABLES_USED = 0  # how many keep tables have been filled
_CLEARS_LEFT = 1  # how many cleared nodes have no value yet

_HASH_FACTOR = 0x9E3779B97F4A7C15  # 2**64 divided by the golden ratio
_HASH_SHIFT = 29


def new_play_cache(rows: int) -> Floats:
    """Return an empty hash table of solved plays, for `solve_situations`."""
    return np.full((rows, _KEEP_TABLE + 1), _UNSOLVED, np.float64)


def new_solver_counters(clear_count: int) -> Ints:
    """Return the counters for `solve_situations`, for a map with this many cleared nodes."""
    counters = np.zeros(2, np.int64)
    counters[_CLEARS_LEFT] = clear_count
    return counters


def new_solver_scratch() -> tuple[Any, ...]:
    """Return the working arrays for `solve_situations`."""
    hand_costs = np.empty(_HAND_COSTS)
    cost_bits = hand_costs.view(np.uint64)  # the same memory as integers, for hashing
    primary, secondary = np.empty((2, _KEEPS))
    best_keep = np.empty(_KEEPS, np.uint16)
    return hand_costs, cost_bits, primary, secondary, best_keep


@kernel_helper
def _average_over_throws(values: Floats, one_more: Ints) -> None:
    """Given the value of each roll, fill in the mean value of throwing on from each other keep."""
    for keep in range(_FIRST_ROLL - 1, -1, -1):
        total = 0.0
        for face in range(_FACES):
            total += values[one_more[keep, face]]
        values[keep] = total / _FACES


@kernel_helper
def _throw_missing_dice(chances: Floats, one_more: Ints) -> None:
    """Move the chance of each keep of fewer than five dice on to the rolls that it can become."""
    for keep in range(_FIRST_ROLL):
        share = chances[keep] / _FACES
        chances[keep] = 0.0
        for face in range(_FACES):
            chances[one_more[keep, face]] += share


@kernel_helper
def _choose_best_subsets(
    primary: Floats, secondary: Floats, one_more: Ints, best_keep: Ints
) -> None:
    """Replace each keep's costs by the least among its subsets, and note which subset has them.

    Each keep offers its best so far to its six one-die extensions. An extension takes the offer
    only if it is better by more than rounding, so a keep wins a tie with its own subsets.
    """
    for keep in range(_KEEPS):
        best_keep[keep] = keep
    for keep in range(_FIRST_ROLL):
        offer_primary = primary[keep]
        offer_secondary = secondary[keep]
        offer_keep = best_keep[keep]
        tie_low = offer_primary - TIE_TOLERANCE * abs(offer_primary)
        tie_high = offer_primary + TIE_TOLERANCE * abs(offer_primary)
        secondary_tie_high = offer_secondary + TIE_TOLERANCE * abs(offer_secondary)
        for face in range(_FACES):
            larger = one_more[keep, face]
            old_primary = primary[larger]
            old_secondary = secondary[larger]
            old_keep = best_keep[larger]
            # `|`, `&` and unconditional stores avoid branches, which would often be mispredicted.
            offer_wins = (old_primary > tie_high) | (
                (old_primary >= tie_low) & (old_secondary > secondary_tie_high)
            )
            primary[larger] = offer_primary if offer_wins else old_primary
            secondary[larger] = offer_secondary if offer_wins else old_secondary
            best_keep[larger] = offer_keep if offer_wins else old_keep


@kernel_helper
def _solve_play(
    play: Floats, hand_of_roll: Ints, one_more: Ints, scratch: Any, keep_table: Ints
) -> None:
    """Fill `keep_table` with the keeps that make one play's mean costs least.

    `play` is a row of the cache. The hands' costs are read from it, and the means written to it.
    """
    primary, secondary, best_keep = scratch
    for rerolls_left in range(len(keep_table) + 1):
        # Keeping all five dice confirms the hand. The smaller keeps still hold the cost of
        # throwing on, from the previous turn of this loop.
        for roll in range(_ROLLS):
            primary[_FIRST_ROLL + roll] = play[hand_of_roll[roll]]
            secondary[_FIRST_ROLL + roll] = play[_HANDS + hand_of_roll[roll]]
        if rerolls_left:
            _choose_best_subsets(primary, secondary, one_more, best_keep)
            for roll in range(_ROLLS):
                keep_table[rerolls_left - 1, roll] = best_keep[_FIRST_ROLL + roll]
        _average_over_throws(primary, one_more)
        _average_over_throws(secondary, one_more)
    # A play starts by throwing all five dice, which is keep 0.
    play[_MEAN_COSTS], play[_MEAN_COSTS + 1] = primary[0], secondary[0]


@kernel_helper
def _find_cache_row(hand_costs: Floats, cost_bits: Ints, play_cache: Floats) -> int:
    """Return the row of the cache for a play with these costs.

    Many situations give the hands the same costs, and so can share one keep table. If the row held
    other costs, they are overwritten and the row is marked as unsolved.
    """
    digest = np.uint64(0)
    for i in range(_HAND_COSTS):
        mixed = digest ^ cost_bits[i] ^ (digest >> np.uint64(_HASH_SHIFT))
        digest = mixed * np.uint64(_HASH_FACTOR)
    row = np.int64(digest % np.uint64(len(play_cache)))
    for i in range(_HAND_COSTS):
        if play_cache[row, i] != hand_costs[i]:
            play_cache[row, i] = hand_costs[i]
            play_cache[row, _KEEP_TABLE] = _UNSOLVED
    return int(row)


@kernel
def solve_situations(
    start: int,
    stop: int,
    chance_first: bool,
    carried_over: Floats,
    successors: Ints,
    gains: Floats,
    stage_entry_of: Ints,
    next_entries: Ints,
    next_chances: Floats,
    hand_of_roll: Ints,
    one_more: Ints,
    values: Floats,
    play_cache: Floats,
    keep_tables: Ints,
    keep_table_of: Ints,
    counters: Ints,
    scratch: Any,
) -> None:
    """Solve the situations from `stop - 1` down to `start`. Later ones must be solved already.

    `values[node]` is the chance of failure, the chance of success and the mean points to come.
    Each situation gets its values, and the number of its best keep table in `keep_table_of`.

    A hand has two costs: the risk of failure after it, and its points to come, negated.
    `chance_first` makes the risk the primary cost. `carried_over` is 1 for each column of `values`
    that a cleared stage takes from the next stage, and 0 for the others.
    """
    hand_costs, cost_bits = scratch[:2]
    risk_offset, points_offset = (0, _HANDS) if chance_first else (_HANDS, 0)
    for situation in range(stop - 1, start - 1, -1):
        # First give values to the cleared nodes of this stage entry. Those nodes are numbered
        # straight after the situations.
        while (
            counters[_CLEARS_LEFT]
            and stage_entry_of[len(successors) + counters[_CLEARS_LEFT] - 1]
            >= stage_entry_of[situation]
        ):
            clear = counters[_CLEARS_LEFT] - 1
            counters[_CLEARS_LEFT] = clear
            for branch in range(next_entries.shape[1]):
                for column in range(_VALUE_COLUMNS):
                    part = next_chances[clear, branch] * values[next_entries[clear, branch], column]
                    values[len(successors) + clear, column] += carried_over[column] * part

        # A chance near 1 is imprecise. So if every hand probably leads to failure, the risk is
        # measured as minus the chance of success, which ranks keeps in the same order.
        failure_likely = True
        for roll in range(len(hand_of_roll)):
            failure_likely &= values[successors[situation, hand_of_roll[roll]], _SUCCESS] < 0.5
        for hand in range(_HANDS):
            node = successors[situation, hand]
            hand_costs[risk_offset + hand] = (
                -values[node, _SUCCESS] if failure_likely else values[node, _FAILURE]
            )
            hand_costs[points_offset + hand] = -(gains[situation, hand] + values[node, _POINTS])

        play = play_cache[_find_cache_row(hand_costs, cost_bits, play_cache)]
        if play[_KEEP_TABLE] < 0:  # It is unsolved.
            keep_table = keep_tables[counters[TABLES_USED]]
            _solve_play(play, hand_of_roll, one_more, scratch[2:], keep_table)
            play[_KEEP_TABLE] = counters[TABLES_USED]
            counters[TABLES_USED] += 1

        risk = play[_MEAN_COSTS + risk_offset // _HANDS]
        keep_table_of[situation] = play[_KEEP_TABLE]
        values[situation, _FAILURE] = 1 + risk if failure_likely else risk
        values[situation, _SUCCESS] = -risk if failure_likely else 1 - risk
        values[situation, _POINTS] = -play[_MEAN_COSTS + points_offset // _HANDS]


@kernel
def follow_plays(
    keep_tables: Ints,
    mix_keeps: Ints,
    mix_chances: Floats,
    hand_of_roll: Ints,
    one_more: Ints,
    hand_chances: Floats,
    decision_chances: Floats,
    scratch: Floats,
) -> None:
    """Follow a play by each keep table, and add up `hand_chances[table, hand]` from zeros.

    Unless `decision_chances` is empty, it gets the chance that the play meets each decision, by
    [table, rerolls left - 1, roll]. `scratch` is two rows of 462 zeros, and is left as zeros.
    """
    rolled, kept = scratch[0], scratch[1]  # the chance of each roll, and of each keep made from it
    for table in range(len(keep_tables)):
        kept[0] = 1.0
        for rerolls_left in range(keep_tables.shape[1], -1, -1):
            _throw_missing_dice(kept, one_more)
            rolled, kept = kept, rolled
            for roll in range(_ROLLS):
                chance = rolled[_FIRST_ROLL + roll]
                choice = _FIRST_ROLL + roll  # With no reroll left, all five dice stay.
                rolled[_FIRST_ROLL + roll] = 0.0
                if rerolls_left:
                    choice = keep_tables[table, rerolls_left - 1, roll]
                    if len(decision_chances):
                        decision_chances[table, rerolls_left - 1, roll] = chance
                if choice < _KEEPS:
                    kept[choice] += chance
                    continue
                for slot in range(mix_keeps.shape[1]):
                    kept[mix_keeps[choice, slot]] += chance * mix_chances[choice, slot]
            for roll in range(_ROLLS):  # Keeping all five dice confirms the hand.
                hand_chances[table, hand_of_roll[roll]] += kept[_FIRST_ROLL + roll]
                kept[_FIRST_ROLL + roll] = 0.0


@kernel
def fill_keep_values(
    keep_tables: Ints,
    mix_keeps: Ints,
    mix_chances: Floats,
    payoffs: Floats,
    hand_of_roll: Ints,
    one_more: Ints,
    values: Floats,
) -> None:
    """Fill in the mean of `payoffs[table, hand]` after making each keep and then following a table.

    `values` is indexed by [table, rerolls left after the throw, keep].
    """
    for table in range(len(keep_tables)):
        for rerolls_left in range(keep_tables.shape[1] + 1):
            row = values[table, rerolls_left]
            # The rolls first hold the value of landing on them and choosing as the table does.
            for roll in range(_ROLLS):
                if rerolls_left:
                    choice = keep_tables[table, rerolls_left - 1, roll]
                    mean = 0.0
                    for slot in range(mix_keeps.shape[1]):
                        keep_value = values[table, rerolls_left - 1, mix_keeps[choice, slot]]
                        mean += mix_chances[choice, slot] * keep_value
                    row[_FIRST_ROLL + roll] = mean
                else:
                    row[_FIRST_ROLL + roll] = payoffs[table, hand_of_roll[roll]]
            _average_over_throws(row, one_more)
            # Then they get their value as keeps of all five dice, which confirm the hand.
            for roll in range(_ROLLS):
                row[_FIRST_ROLL + roll] = payoffs[table, hand_of_roll[roll]]


@kernel
def fill_node_chances(
    hand_chances: Floats,
    successors: Ints,
    stage_entry_of: Ints,
    next_entries: Ints,
    next_chances: Floats,
    node_chances: Floats,
) -> None:
    """Fill `node_chances`, which starts as zeros, with the share of runs that reach each node."""
    node_chances[0] = 1.0
    clear = 0
    for situation in range(len(successors)):
        # Earlier stage entries are finished, so pass their clears on to the stages that follow.
        while (
            clear < len(next_entries)
            and stage_entry_of[len(successors) + clear] < stage_entry_of[situation]
        ):
            for branch in range(next_entries.shape[1]):
                share = node_chances[len(successors) + clear] * next_chances[clear, branch]
                node_chances[next_entries[clear, branch]] += share
            clear += 1
        for hand in range(_HANDS):
            node_chances[successors[situation, hand]] += (
                node_chances[situation] * hand_chances[situation, hand]
            )

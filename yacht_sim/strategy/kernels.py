"""Walks over the lattice of keeps: up it with chances, down it with values.

Throwing several dice is throwing one die several times, so a keep's value is the mean over its
six one-die extensions: 1,260 additions in place of a 462 by 252 matrix. Everything summed has
one sign, so a chance of 1e-15 keeps all its digits.
"""

from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import inner, kernel

_ROLLS, _FIRST_ROLL, _KEEPS = 252, 210, 462
_SHEET = 20

MEMORY_WIDTH = 21
TIE = 1e-12  # values this close, relatively, differ by rounding alone


@inner
def _average_down(values: Floats, one_more: Ints) -> None:
    """Given the value of each roll, fill in the value of each smaller keep."""
    for keep in range(_FIRST_ROLL - 1, -1, -1):
        total = 0.0
        for face in range(6):
            total += values[one_more[keep, face]]
        values[keep] = total / 6


@inner
def _throw_up(chances: Floats, one_more: Ints) -> None:
    """Throw the missing dice: move the chance of each keep on to the rolls that it makes."""
    for keep in range(_FIRST_ROLL):
        share = chances[keep] / 6
        chances[keep] = 0.0
        for face in range(6):
            chances[one_more[keep, face]] += share


@inner
def _choose_up(first: Floats, second: Floats, one_more: Ints, best: Ints) -> None:
    """Give each keep the least (first, second) among its sub-keeps; on a tie, its own."""
    for keep in range(_KEEPS):
        best[keep] = keep
    for keep in range(_FIRST_ROLL):
        mine, my_second, my_best = first[keep], second[keep], best[keep]
        low, high = mine - TIE * abs(mine), mine + TIE * abs(mine)
        second_high = my_second + TIE * abs(my_second)
        for face in range(6):
            larger = one_more[keep, face]
            theirs, their_second, their_best = first[larger], second[larger], best[larger]
            better = (theirs > high) | ((theirs >= low) & (their_second > second_high))
            first[larger] = mine if better else theirs
            second[larger] = my_second if better else their_second
            best[larger] = my_best if better else their_best


@inner
def _solve_play(play: Floats, hand_of_roll: Ints, one_more: Ints, work: Any, keeps: Ints) -> None:
    """Fill `keeps[rerolls left - 1, roll]` to make the hands' (first, second) least on average.

    `play` holds the nine firsts and the nine seconds, and gets their two means after them.
    """
    firsts, seconds, best = work
    for rerolls_left in range(len(keeps) + 1):
        # The smaller keeps hold the value of throwing on; all five is worth the hand itself.
        for roll in range(_ROLLS):
            firsts[_FIRST_ROLL + roll] = play[hand_of_roll[roll]]
            seconds[_FIRST_ROLL + roll] = play[9 + hand_of_roll[roll]]
        if rerolls_left:
            _choose_up(firsts, seconds, one_more, best)
            for roll in range(_ROLLS):
                keeps[rerolls_left - 1, roll] = best[_FIRST_ROLL + roll]
        _average_down(firsts, one_more)
        _average_down(seconds, one_more)
    play[18], play[19] = firsts[0], seconds[0]


@inner
def _recall(stakes: Floats, bits: Ints, memory: Floats) -> int:
    """The row of `memory` for these stakes: the 18 of them, two least means, and a sheet's number.

    Many situations put the same at stake, and they share the sheet that was filled first. If these
    are new, the row's sheet is -1.
    """
    code = np.uint64(0)
    for i in range(18):
        code = (code ^ bits[i] ^ code >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    row = np.int64(code % np.uint64(len(memory)))
    for i in range(18):
        if memory[row, i] != stakes[i]:
            memory[row, i], memory[row, _SHEET] = stakes[i], -1
    return int(row)


def solver_scratch() -> tuple[Any, ...]:
    stakes = np.empty(18)
    return stakes, stakes.view(np.uint64), *np.empty((2, _KEEPS)), np.empty(_KEEPS, np.uint16)


@kernel
def solve_situations(
    low: int,
    high: int,
    chance_first: bool,
    carried: Floats,
    links: Ints,
    gains: Floats,
    stage_entry_of: Ints,
    next_entries: Ints,
    next_chances: Floats,
    hand_of_roll: Ints,
    one_more: Ints,
    values: Floats,
    memory: Floats,
    keep_tables: Ints,
    keep_table_of: Ints,
    counts: Ints,
    scratch: Any,
) -> None:
    """Solve situations `high - 1` down to `low`, given the values of all later places.

    `values[place]` is (chance of failure, chance of success, points to come), and a clear takes on
    the `carried` ones from the next stage. `counts` is the sheets used and the clears still to do.
    """
    stakes, stake_bits = scratch[:2]
    risks, shortfalls = (0, 9) if chance_first else (9, 0)
    for at in range(high - 1, low - 1, -1):
        while counts[1] and stage_entry_of[len(links) + counts[1] - 1] >= stage_entry_of[at]:
            counts[1] = clear = counts[1] - 1
            for way in range(next_entries.shape[1]):
                for part in range(3):
                    onward = next_chances[clear, way] * values[next_entries[clear, way], part]
                    values[len(links) + clear, part] += carried[part] * onward
        # Near 1 a chance has lost its digits, so where failure is likely, success is what counts.
        hopeless = True
        for roll in range(len(hand_of_roll)):
            hopeless &= values[links[at, hand_of_roll[roll]], 1] < 0.5
        for hand in range(9):
            place = links[at, hand]
            stakes[risks + hand] = -values[place, 1] if hopeless else values[place, 0]
            stakes[shortfalls + hand] = -(gains[at, hand] + values[place, 2])
        best = memory[_recall(stakes, stake_bits, memory)]
        if best[_SHEET] < 0:
            _solve_play(best, hand_of_roll, one_more, scratch[2:], keep_tables[counts[0]])
            best[_SHEET] = counts[0]
            counts[0] += 1
        risk, keep_table_of[at] = best[18 + risks // 9], best[_SHEET]
        values[at, 0] = 1 + risk if hopeless else risk
        values[at, 1] = -risk if hopeless else 1 - risk
        values[at, 2] = -best[18 + shortfalls // 9]


@kernel
def follow_plays(
    keeps: Ints,
    mix_keeps: Ints,
    mix_chances: Floats,
    hand_of_roll: Ints,
    one_more: Ints,
    hands: Floats,
    visits: Floats,
    zeros: Floats,
) -> None:
    """Add up how often each play ends on each hand, and, if `visits` has rows, each decision."""
    rolled, kept = zeros[0], zeros[1]
    for at in range(len(keeps)):
        kept[0] = 1.0
        for rerolls_left in range(keeps.shape[1], -1, -1):
            _throw_up(kept, one_more)
            rolled, kept = kept, rolled
            for roll in range(_ROLLS):
                chance, keep = rolled[_FIRST_ROLL + roll], _FIRST_ROLL + roll
                rolled[_FIRST_ROLL + roll] = 0.0
                if rerolls_left:
                    keep = keeps[at, rerolls_left - 1, roll]
                    if len(visits):
                        visits[at, rerolls_left - 1, roll] = chance
                if keep < _KEEPS:
                    kept[keep] += chance
                    continue
                for slot in range(mix_keeps.shape[1]):
                    kept[mix_keeps[keep, slot]] += chance * mix_chances[keep, slot]
            for roll in range(_ROLLS):  # keeping all five confirms
                hands[at, hand_of_roll[roll]] += kept[_FIRST_ROLL + roll]
                kept[_FIRST_ROLL + roll] = 0.0


@kernel
def value_keeps(
    keeps: Ints,
    mix_keeps: Ints,
    mix_chances: Floats,
    payoffs: Floats,
    hand_of_roll: Ints,
    one_more: Ints,
    values: Floats,
) -> None:
    """Fill `values[play, throws left - 1, keep]` with the mean payoff of playing on by `keeps`."""
    for at in range(len(keeps)):
        for rerolls_left in range(keeps.shape[1] + 1):
            row = values[at, rerolls_left]
            for roll in range(_ROLLS):
                if rerolls_left:
                    chosen, mean = keeps[at, rerolls_left - 1, roll], 0.0
                    for slot in range(mix_keeps.shape[1]):
                        after = values[at, rerolls_left - 1, mix_keeps[chosen, slot]]
                        mean += mix_chances[chosen, slot] * after
                    row[_FIRST_ROLL + roll] = mean
                else:
                    row[_FIRST_ROLL + roll] = payoffs[at, hand_of_roll[roll]]
            _average_down(row, one_more)
            for roll in range(_ROLLS):
                row[_FIRST_ROLL + roll] = payoffs[at, hand_of_roll[roll]]


@kernel
def spread_reach(
    hands: Floats,
    links: Ints,
    stage_entry_of: Ints,
    next_entries: Ints,
    next_chances: Floats,
    reach: Floats,
) -> None:
    """Fill in the share of runs that reach each place."""
    reach[0], clear = 1.0, 0
    for at in range(len(links)):
        while clear < len(next_entries) and stage_entry_of[len(links) + clear] < stage_entry_of[at]:
            for way in range(next_entries.shape[1]):
                onward = reach[len(links) + clear] * next_chances[clear, way]
                reach[next_entries[clear, way]] += onward
            clear += 1
        for hand in range(9):
            reach[links[at, hand]] += reach[at] * hands[at, hand]

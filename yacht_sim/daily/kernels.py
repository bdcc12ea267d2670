"""The planner's inner loops.

Five dice in order are a *code* of three bits each, the leftmost lowest; a die past the end of a
record is `UNSEEN`. A *line* is the rerolls of one play, five bits each for the positions thrown,
the first reroll lowest.
"""

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import kernel

UNSEEN = 6
NO_WAY = 255
RUNS_OUT = -1

_HANDS = 9


@kernel
def deal_throws(digits: Ints, kept_dice_draw: bool, throws: Ints) -> None:
    """Fill `throws[position, thrown]` with the code of just the thrown dice."""
    for position in range(len(throws) - 2, -1, -1):
        for die in range(4, -1, -1):
            # Throws whose leftmost die is `die`: that die, then a throw that is already known.
            source = position + die if kept_dice_draw else position
            rest = position if kept_dice_draw else position + 1
            for thrown in range(1 << die, 32, 2 << die):
                throws[position, thrown] = (
                    digits[source] << 3 * die | throws[rest, thrown ^ 1 << die]
                )


@kernel
def list_endings(
    low: int,
    high: int,
    rerolls: int,
    throws: Ints,
    kept_bits: Ints,
    used_by: Ints,
    ending_of: Ints,
    alike: Ints,
    costs: Ints,
    lines: Ints,
    open_from: int,
    open_lines: Ints,
) -> None:
    """For plays from each position, the fewest rerolls to each (hand, dice used), and how.

    A breadth-first search, in which rolls that are `alike` and have used as many dice are one.
    A throw with unseen dice ends in `open_lines[position, rerolls left, the dice seen]` instead.
    """
    widths = 5 * rerolls + 1
    seen = np.full((alike.max() + 1) * widths, -1, np.int32)
    queue = np.empty((len(seen) + 1, 3), np.int64)
    fewest = np.empty(_HANDS * widths, np.uint8)
    for position in range(low, high):
        fewest[:] = NO_WAY
        queue[0, 0], queue[0, 1], queue[0, 2] = 0, -5, 0
        head, tail = 0, 1
        for depth in range(rerolls + 1):
            level = range(head, tail)
            head = tail
            for item in level:
                dice, used, line = queue[item, 0], queue[item, 1], queue[item, 2]
                fresh = throws[position + used + 5]
                for thrown in range(1 if depth else 31, 32):
                    code = np.uint64(dice & kept_bits[thrown] | fresh[thrown])
                    ending, now_used = ending_of[code], used + used_by[thrown]
                    longer = line | thrown << 5 * depth >> 5
                    if ending >= _HANDS:
                        open_lines[position - open_from, rerolls - depth, ending - _HANDS] = longer
                        continue
                    slot = np.uint64(ending * widths + now_used)
                    if fewest[slot] == NO_WAY:
                        fewest[slot] = costs[ending, now_used, position] = depth
                        lines[ending, now_used, position] = longer
                    if depth < rerolls and seen[alike[code] * widths + now_used] != position:
                        seen[alike[code] * widths + now_used] = position
                        queue[tail, 0], queue[tail, 1], queue[tail, 2] = code, now_used, longer
                        tail += 1


@kernel
def _offer(
    count: int,
    costs: Ints,
    gain: float,
    after: Floats,
    step: int,
    best: Floats,
    choice: int,
    choices: Ints,
) -> None:
    """At each position, take this ending if it goes further, scores more or rerolls less."""
    missed, total, rerolls = best[0], best[1], best[2]
    then_missed, then_total, then_rerolls = after[0, step:], after[1, step:], after[2, step:]
    for at in range(count):
        m, t, r = then_missed[at], then_total[at] + gain, then_rerolls[at] + costs[at]
        old_m, old_t, old_r, old_choice = missed[at], total[at], rerolls[at], choices[at]
        as_far = (t > old_t) | ((t == old_t) & (r < old_r))
        better = (costs[at] != NO_WAY) & ((m < old_m) | ((m == old_m) & as_far))
        missed[at] = m if better else old_m
        total[at] = t if better else old_t
        rerolls[at] = r if better else old_r
        choices[at] = choice if better else old_choice


@kernel
def plan_situations(
    low: int,
    high: int,
    reach: Ints,
    links: Ints,
    gains: Ints,
    steps: Ints,
    costs: Ints,
    values: Floats,
    choices: Ints,
) -> None:
    """Fill `values[situation, :, position]`, backwards, with the best of every ending."""
    for at in range(high - 1, low - 1, -1):
        for hand in range(_HANDS):
            after, gain = values[links[at, hand]], float(gains[at, hand])
            for used in range(len(steps)):
                if steps[used]:
                    choice = hand * len(steps) + used
                    _offer(
                        reach[at],
                        costs[hand, used],
                        gain,
                        after,
                        steps[used],
                        values[at],
                        choice,
                        choices[at],
                    )

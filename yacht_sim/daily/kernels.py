"""The planner's inner loops.

Five dice in order are a *code* of three bits each, the leftmost lowest; a die past the end of a
record is `UNSEEN`. A *line* is the rerolls of one play, five bits each for the positions thrown,
the first reroll lowest.
"""

import numpy as np
from numpy import uint64 as u64

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import kernel

UNSEEN = 6
NO_WAY = 255
RUNS_OUT = -1
BEST = 9  # a row after the nine hands: whichever of them scores most

_HANDS = 9
_SIXES = 0o55555  # the code that is last in any numbering of whole rolls
_BLANKS = tuple(0o66666 >> 3 * count << 3 * count for count in range(6))  # all but so many unseen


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
def search_plays(
    low: int,
    high: int,
    rerolls: int,
    throws: Ints,
    kept_bits: Ints,
    used_by: Ints,
    ending_of: Ints,
    alike: Ints,
    hands_after: Ints,
    reached: Ints,
    lines: Ints,
    open_from: int,
    open_lines: Ints,
) -> None:
    """Set a bit of `reached[rerolls, dice used, position]` for each hand that a play can end on.

    A breadth-first search, in which rolls that are `alike` and have used as many dice are one.
    With `hands_after`, the last and widest level is looked up. Without it, `lines[hand, dice
    used]` gets a shortest line, and a throw with unseen dice ends in `open_lines`.
    """
    widths = 5 * rerolls + 1
    seen = np.full((alike[_SIXES] + 1) * widths, -1, np.int32)
    queue = np.empty((len(seen) + 1, 3), np.int64)
    for position in range(low, high):
        queue[0, 0], queue[0, 1], queue[0, 2] = 0, -5, 0
        head, tail = 0, 1
        for depth in range(rerolls + 1):
            level = range(head, tail)
            head = tail
            for item in level:
                dice, used, line = queue[item, 0], queue[item, 1], queue[item, 2]
                at = u64(position + used + 5)
                if depth and depth == rerolls and len(hands_after):
                    for count in range(1, 6):
                        hands = hands_after[
                            alike[throws[at, (1 << count) - 1] | _BLANKS[count]], alike[u64(dice)]
                        ]
                        reached[u64(depth), u64(used + count), u64(position)] |= hands
                    continue
                for thrown in range(1 if depth else 31, 32):
                    code = u64(dice & kept_bits[u64(thrown)] | throws[at, u64(thrown)])
                    ending, now_used = ending_of[code], u64(used + used_by[u64(thrown)])
                    longer = line | thrown << 5 * depth >> 5
                    if ending >= _HANDS:
                        open_lines[position - open_from, rerolls - depth, ending - _HANDS] = longer
                        continue
                    reached[u64(depth), now_used, u64(position)] |= 1 << ending
                    if len(lines) and lines[ending, now_used] < 0:
                        lines[ending, now_used] = longer
                    if depth < rerolls:
                        slot = u64(alike[code]) * u64(widths) + now_used
                        queue[tail, 0], queue[tail, 1], queue[tail, 2] = code, now_used, longer
                        tail += seen[slot] != position
                        seen[slot] = position


@kernel
def price_endings(reached: Ints, points: Ints, costs: Ints, best: Ints) -> None:
    """Fill in the fewest rerolls to each ending, and for `BEST` its hand and its points.

    A *merit* orders endings by points, then fewest rerolls, then hand, so `max` finds the best.
    """
    merits = np.empty(reached.shape[2], np.int32)
    for used in range(reached.shape[1]):
        merits[:] = 0
        for hand in range(_HANDS):
            cost, rank = costs[hand, used], (points <= points[hand]).sum()
            for depth in range(len(reached)):
                bits, bit = reached[depth, used], np.uint16(1 << hand)
                merit = np.int32(rank << 16 | (NO_WAY - depth) << 8 | _HANDS - hand)
                for at in range(len(cost)):
                    found = np.int32(-np.int32(np.uint16(bits[at] & bit) != 0))  # a mask vectorises
                    cost[at] = min(cost[at], np.uint8(depth | ~found))
                    merits[at] = max(merits[at], np.int32(merit & found))
        for at in range(len(merits)):
            if merits[at]:
                hand = _HANDS - (merits[at] & 255)
                costs[BEST, used, at] = costs[hand, used, at]
                best[0, used, at], best[1, used, at] = hand, points[hand]


@kernel
def _offer(
    span: tuple[int, int],
    row: int,
    least: int,
    gain: float,
    multiplier: float,
    steps: Ints,
    costs: Ints,
    points: Ints,
    after: Floats,
    best: Floats,
    choices: Ints,
) -> None:
    """At each position, take an ending of `row` if it goes further, scores more or rerolls less.

    It must be worth `least` points or more, and gains `gain` plus `multiplier` times its points.
    """
    for used in range(len(steps)):
        step, choice = u64(steps[used]), np.int16(row * len(steps) + used)
        for at in range(u64(span[0]), u64(span[1] if step else 0)):
            cost, worth = float(costs[used, at]), float(points[used, at])
            barred = (cost == NO_WAY) | (worth < least)
            missed = after[0, at + step] + (np.inf if barred else 0.0)
            rerolls = after[2, at + step] + cost
            total = after[1, at + step] + (gain + multiplier * worth)
            old_missed, old_total, old_rerolls = best[0, at], best[1, at], best[2, at]
            old_choice = choices[at]
            as_far = (total > old_total) | ((total == old_total) & (rerolls < old_rerolls))
            better = (missed < old_missed) | ((missed == old_missed) & as_far)
            best[0, at] = min(missed, old_missed)  # a choice here makes a slow masked store
            best[1, at] = total if better else old_total
            best[2, at] = rerolls if better else old_rerolls
            choices[at] = choice if better else old_choice


@kernel
def plan_situations(
    low: int,
    high: int,
    multiplier: float,
    spans: Ints,
    needed: Ints,
    links: Ints,
    gains: Ints,
    steps: Ints,
    costs: Ints,
    points: Ints,
    values: Floats,
    choices: Ints,
) -> None:
    """Fill `values[situation, :, position]`, backwards, with the best of every ending.

    The last two rows of `values` are the leg cleared and lost. Of the hands that end the leg, only
    the one that scores most can be best.
    """
    cleared = len(values) - 2
    for at in range(high - 1, low - 1, -1):
        offered = 0
        for hand in range(_HANDS):
            place, row, least, gain, times = links[at, hand], hand, 0, float(gains[at, hand]), 0.0
            if place >= cleared:
                if offered >> (place - cleared) & 1:
                    continue
                offered |= 1 << (place - cleared)
                row, least, gain, times = BEST, needed[at] * (place == cleared), 0.0, multiplier
            span, after = (spans[at, 0], spans[at, 1]), values[place]
            _offer(
                span,
                row,
                least,
                gain,
                times,
                steps,
                costs[row],
                points,
                after,
                values[at],
                choices[at],
            )

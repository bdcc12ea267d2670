"""The planner's inner loops.

Five dice in order are a *code* of three bits each, the leftmost lowest; a die that is not known
is `UNSEEN`. A *trail* is the rerolls of one play, five bits each for the positions thrown,
the first reroll lowest.
"""

import numpy as np
from numpy import uint64 as u64

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import inner, kernel

UNSEEN = 6
NO_WAY = 255
RUNS_OUT = -1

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
    stride: int,
    rerolls: int,
    fixed_rolls: bool,
    so_far: Ints,
    throws: Ints,
    kept_bits: Ints,
    used_by: Ints,
    ending_of: Ints,
    alike: Ints,
    hands_after: Ints,
    reached: Ints,
    trails: Ints,
    open_from: int,
    open_trails: Ints,
    seen: Ints,
    queue: Ints,
) -> None:
    """Set a bit of `reached[rerolls, slots used, position]` for each hand that a play can end on.

    `so_far` is where the play stands: its dice, the slots used beyond five, and the rolls made.
    A breadth-first search, in which rolls that are `alike` and have used as many dice are one.
    With `hands_after`, the last and widest level is looked up. Without it, `trails[hand, dice
    used]` gets a shortest trail, and a throw with unseen dice ends in `open_trails`.
    """
    widths = 5 * rerolls + 1
    made = so_far[2]
    for position in range(low, high, stride):
        queue[0, 0], queue[0, 1], queue[0, 2] = so_far[0], so_far[1], 0
        head, tail = 0, 1
        if made:  # the dice on the table can be confirmed as they are
            reached[made - 1, so_far[1], position] |= 1 << ending_of[so_far[0]]
            if len(trails):
                trails[ending_of[so_far[0]], so_far[1]] = 0
        for depth in range(made, rerolls + 1):
            level = range(head, tail)
            head = tail
            for item in level:
                dice, used, trail = queue[item, 0], queue[item, 1], queue[item, 2]
                used = 5 * depth - 5 if fixed_rolls else used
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
                    longer = trail | thrown << 5 * (depth - made + (made > 0)) >> 5
                    if ending >= _HANDS:
                        open_trails[position - open_from, rerolls - depth, ending - _HANDS] = longer
                        continue
                    reached[u64(depth), now_used, u64(position)] |= 1 << ending
                    if len(trails) and trails[ending, now_used] < 0:
                        trails[ending, now_used] = longer
                    if depth < rerolls:
                        slot = u64(alike[code]) * u64(widths) + now_used
                        queue[tail, 0], queue[tail, 1], queue[tail, 2] = code, now_used, longer
                        tail += seen[slot] != position
                        seen[slot] = position


def search_scratch(alike: Ints, rerolls: int) -> tuple[Ints, Ints]:
    size = (alike.item(_SIXES) + 1) * (5 * rerolls + 1)
    return np.full(size, -1, np.int32), np.empty((size + 1, 3), np.int64)


@kernel
def price_endings(reached: Ints, worths: Ints, costs: Ints, best: Ints, fewest: Ints) -> None:
    """For each group, fill in the worth of its best hand, and the fewest rerolls to that."""
    for used in range(reached.shape[1]):
        for hand in range(len(fewest)):  # a constant count would be unrolled, and slow to compile
            cost, bit = fewest[hand], np.uint16(1 << hand)
            for at in range(len(cost)):
                cost[at] = NO_WAY
            for depth in range(len(reached)):
                bits = reached[depth, used]
                for at in range(len(cost)):
                    found = np.int32(-np.int32(np.uint16(bits[at] & bit) != 0))  # a mask vectorises
                    cost[at] = min(cost[at], np.uint8(depth | ~found))
        for group in range(len(worths)):
            least, most = costs[group, used], best[group, used]
            for hand in range(len(fewest)):
                cost, worth = fewest[hand], worths[group, hand]
                for at in range(len(cost) if worth >= 0 else 0):
                    old_cost, old_worth = least[at], most[at]
                    sooner = (worth == old_worth) & (cost[at] < old_cost)
                    better = (cost[at] != NO_WAY) & ((worth > old_worth) | sooner)
                    mask = np.int32(-np.int32(better))
                    least[at] = old_cost ^ ((old_cost ^ cost[at]) & mask)
                    most[at] = old_worth ^ ((old_worth ^ worth) & mask)


@inner
def _offer(
    span: tuple[int, int],
    leader: int,
    base: float,
    scale: float,
    steps: Ints,
    costs: Ints,
    worths: Ints,
    after: Floats,
    best: Floats,
    choices: Ints,
) -> None:
    """At each position, take an ending that goes further, scores more or rerolls less."""
    for used in range(len(steps)):
        step, choice = u64(steps[used]), np.int16(leader * len(steps) + used)
        for at in range(u64(span[0]), u64(span[1] if step else 0)):
            cost, worth = float(costs[used, at]), float(worths[used, at])
            missed = after[0, at + step] + (np.inf if cost == NO_WAY else 0.0)
            rerolls = after[2, at + step] + cost
            total = after[1, at + step] + (base + scale * worth)
            old_missed, old_total, old_rerolls = best[0, at], best[1, at], best[2, at]
            old_choice = choices[at]
            as_far = (total > old_total) | ((total == old_total) & (rerolls < old_rerolls))
            better = (missed < old_missed) | ((missed == old_missed) & as_far)
            best[0, at] = min(missed, old_missed)  # a choice here makes a slow masked store
            best[1, at] = total if better else old_total
            best[2, at] = rerolls if better else old_rerolls
            choices[at] = choice if better else old_choice


@kernel
def start_leg(stages: int, stage: int, values: Floats, choices: Ints) -> None:
    """Each situation starts worse than any line. A lost leg misses this stage and the rest."""
    for row in range(len(values)):
        missed = stages + 1 if row < len(choices) else (stages - stage + 1) * (row == len(choices))
        for at in range(values.shape[2]):
            values[row, 0, at], values[row, 1, at], values[row, 2, at] = missed, 0, 0
        for at in range(choices.shape[1] if row < len(choices) else 0):
            choices[row, at] = RUNS_OUT


@kernel
def plan_situations(
    low: int,
    high: int,
    spans: Ints,
    groups: Ints,
    places: Ints,
    bases: Floats,
    scales: Floats,
    steps: Ints,
    costs: Ints,
    worths: Ints,
    values: Floats,
    choices: Ints,
) -> None:
    """Fill `values[situation, :, position]`, backwards, with the best of every ending.

    The last rows of `values` are the leg lost and cleared, by the slot at which its dice end.
    `steps[0]` leads to the next play, and `steps[1]` to that slot.
    """
    for at in range(high - 1, low - 1, -1):
        for hand in range(groups.shape[1]):
            group, place = groups[at, hand], places[at, hand]
            if group >= 0:
                _offer(
                    (spans[at, 0], spans[at, 1]),
                    hand,
                    bases[at, hand],
                    scales[at, hand],
                    steps[int(place >= len(choices))],
                    costs[group],
                    worths[group],
                    values[place],
                    values[at],
                    choices[at],
                )

"""The planner's compiled inner loops.

`pack_throws`, `search_plays` and `pick_best_hands` find what one play can achieve from each slot
(position) of the day's sequence of dice. `initialize_stage` and `solve_situations` run the dynamic
programme over the plays of one stage. Each writes its results into arrays that the caller provides.

Dice and keeps are packed into integers, so that a reroll is one AND and one OR:

- Five dice take one octal digit each, the leftmost die lowest. The digit is the face less one, or
  `UNKNOWN_DIGIT`. So the roll 1 2 3 4 6 is 0o53210.
- A throw mask has a bit for each die that is thrown, the leftmost die lowest. So 0b00011 throws
  the first two dice and keeps the other three.
- A keep sequence holds the throw mask of each reroll of a play, in five bits each, the first reroll
  lowest. It is 0 for a play with no reroll.

A play's "extra slots" are those that it uses beyond the five of its first roll. A "keep number"
identifies an unordered set of up to five dice, by its index in `game.lattice.KEEPS`.
"""

import numpy as np
from numpy import uint64 as u64  # Numba does not test an unsigned index for being negative

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import kernel, kernel_helper

UNKNOWN_DIGIT = 6
THROW_MASKS = 32  # one for each subset of the five dice
THROW_ALL = 0b11111

UNREACHABLE = 255  # stands for the number of rerolls when no keep sequence gives an outcome
NO_CHOICE = -1  # the state's best play is not one whose dice are all known

# A state's value has three parts, and each is counted from that state to the end of the run.
STAGES_MISSED = 0
POINTS = 1
REROLLS = 2

_HAND_COUNT = 9
_FIVE_SIXES = 0o55555
# `_UNKNOWN_AFTER[count]` marks every die as unknown except the first `count`.
_UNKNOWN_AFTER = tuple((0o66666 >> (3 * count)) << (3 * count) for count in range(6))


@kernel
def pack_throws(digits: Ints, kept_dice_draw: bool, throws: Ints) -> None:
    """Fill `throws[slot, mask]` with the packed dice that a throw starting at `slot` shows.

    `digits[slot]` is the sequence of dice. The digits of the kept dice are left as 0, and `throws`
    must start as zeros. If `kept_dice_draw`, a kept die skips its slot. Otherwise the thrown dice
    take consecutive slots.
    """
    for slot in range(len(throws) - 2, -1, -1):
        for die in range(4, -1, -1):
            # A throw whose leftmost die is `die` is that die plus a smaller throw, which the
            # backward order of these loops has already filled in.
            die_slot = slot + die if kept_dice_draw else slot
            rest_slot = slot if kept_dice_draw else slot + 1
            for mask in range(1 << die, THROW_MASKS, 2 << die):
                leftmost = digits[die_slot] << (3 * die)
                throws[slot, mask] = leftmost | throws[rest_slot, mask ^ (1 << die)]


@kernel
def search_plays(
    first_slot: int,
    stop_slot: int,
    stride: int,
    max_rerolls: int,
    fixed_rolls: bool,
    root: Ints,
    throws: Ints,
    kept_bits: Ints,
    slots_of_mask: Ints,
    hand_of_dice: Ints,
    class_of_dice: Ints,
    last_reroll_hands: Ints,
    reachable: Ints,
    keep_sequences: Ints,
    first_uncertain_slot: int,
    keeps_to_unknown: Ints,
    visited: Ints,
    queue: Ints,
) -> None:
    """Search breadth first for every hand that a play can end on, from each start slot in a range.

    A node of the search is the dice on the table and the extra slots used. Its depth is the number
    of rerolls made. Two nodes count as one if they have the same extra slots, and their dice have
    the same class.

    Inputs:
        fixed_rolls: whether every roll has five slots of its own, however few dice it throws.
        root: the packed dice, the extra slots and the number of rolls when the search begins.
        throws[slot, mask]: the thrown dice, from `pack_throws`.
        kept_bits[mask]: the bits of the packed dice that the throw leaves alone.
        slots_of_mask[mask]: how many slots the throw uses.
        hand_of_dice[dice]: the hand. If any die is unknown, it is instead the number of hands plus
            the keep number of the known dice.
        class_of_dice[dice]: a number that is shared by dice with the same future.
        last_reroll_hands[class of the thrown dice, class of the roll]: a bit for each hand that
            the reroll can make. This replaces the last and widest level of the search. Pass an
            empty array to search that level too, as is needed for keep sequences and unknown dice.

    Outputs:
        reachable[rerolls, extra slots, start]: gets a bit for each hand found.
        keep_sequences[hand, extra slots]: gets a shortest keep sequence wherever it holds -1. Pass
            an empty array if these are not wanted.
        keeps_to_unknown[start - first_uncertain_slot, rerolls left, keep number of the known dice]:
            gets a keep sequence whose last throw shows an unknown die. The search stops there.

    `visited` and `queue` come from `allocate_search_scratch`.
    """
    extra_slot_counts = 5 * max_rerolls + 1
    rolls_made = root[2]
    for start in range(first_slot, stop_slot, stride):
        queue[0, 0], queue[0, 1], queue[0, 2] = root[0], root[1], 0
        head, tail = 0, 1
        if rolls_made:  # the dice on the table can be confirmed as they are
            reachable[rolls_made - 1, root[1], start] |= 1 << hand_of_dice[root[0]]
            if len(keep_sequences):
                keep_sequences[hand_of_dice[root[0]], root[1]] = 0
        for depth in range(rolls_made, max_rerolls + 1):
            level = range(head, tail)
            head = tail
            for node in level:
                dice, extra, keeps = queue[node, 0], queue[node, 1], queue[node, 2]
                extra = 5 * depth - 5 if fixed_rolls else extra
                slot = u64(start + extra + 5)
                if depth and depth == max_rerolls and len(last_reroll_hands):
                    # Order does not matter here, so only the number of dice thrown is varied.
                    for count in range(1, 6):
                        thrown = throws[slot, (1 << count) - 1] | _UNKNOWN_AFTER[count]
                        hands = last_reroll_hands[class_of_dice[thrown], class_of_dice[u64(dice)]]
                        reachable[u64(depth), u64(extra + count), u64(start)] |= hands
                    continue
                # A play's first roll must throw all five dice.
                for mask in range(1 if depth else THROW_ALL, THROW_MASKS):
                    new_dice = u64((dice & kept_bits[u64(mask)]) | throws[slot, u64(mask)])
                    hand = hand_of_dice[new_dice]
                    new_extra = u64(extra + slots_of_mask[u64(mask)])
                    # Append the mask without a branch. A play's first roll is not a reroll: its
                    # `shift` is 0, so its mask drops off the end.
                    shift = 5 * (depth - rolls_made + (rolls_made > 0))
                    new_keeps = keeps | ((mask << shift) >> 5)
                    if hand >= _HAND_COUNT:  # a die is unknown
                        keeps_to_unknown[
                            start - first_uncertain_slot, max_rerolls - depth, hand - _HAND_COUNT
                        ] = new_keeps
                        continue
                    reachable[u64(depth), new_extra, u64(start)] |= 1 << hand
                    if len(keep_sequences) and keep_sequences[hand, new_extra] < 0:
                        keep_sequences[hand, new_extra] = new_keeps
                    if depth < max_rerolls:
                        # To avoid a branch the node is always written, and the queue grows only
                        # if the node is new. Marking it with `start` saves clearing `visited`.
                        key = u64(class_of_dice[new_dice]) * u64(extra_slot_counts) + new_extra
                        queue[tail, 0] = new_dice
                        queue[tail, 1] = new_extra
                        queue[tail, 2] = new_keeps
                        tail += visited[key] != start
                        visited[key] = start


def allocate_search_scratch(class_of_dice: Ints, max_rerolls: int) -> tuple[Ints, Ints]:
    """Return the `visited` and `queue` arrays for one call of `search_plays`."""
    class_count = class_of_dice.item(_FIVE_SIXES) + 1  # no known roll has a higher class
    node_count = class_count * (5 * max_rerolls + 1)
    visited = np.full(node_count, -1, np.int32)
    queue = np.empty((node_count + 1, 3), np.int64)  # packed dice, extra slots, keep sequence
    return visited, queue


@kernel
def pick_best_hands(
    reachable: Ints, relative_gains: Ints, best_rerolls: Ints, best_gains: Ints, scratch: Ints
) -> None:
    """Find the reachable hand that gains most in each group, and the fewest rerolls to it.

    `reachable` comes from `search_plays`. `relative_gains[group, hand]` is negative for a hand
    outside the group. The results go to `best_rerolls` and `best_gains`, which are indexed by
    [group, extra slots, start] and must begin as `UNREACHABLE` and -1. `scratch[hand, start]` is
    working space.

    The loops over `start` select with bit masks in place of branches, so that they vectorise.
    """
    for extra in range(reachable.shape[1]):
        # First find the fewest rerolls to each hand. With a constant number of hands this loop
        # would be unrolled, and slow to compile.
        for hand in range(len(scratch)):
            rerolls = scratch[hand]
            hand_bit = np.uint16(1 << hand)
            for start in range(len(rerolls)):
                rerolls[start] = UNREACHABLE
            for depth in range(len(reachable)):
                hands = reachable[depth, extra]
                for start in range(len(rerolls)):
                    # All ones if the hand is reached at this depth, and otherwise zero.
                    reached = np.int32(-np.int32(np.uint16(hands[start] & hand_bit) != 0))
                    rerolls[start] = min(rerolls[start], np.uint8(depth | ~reached))
        # Then let each hand of a group compete with the group's best so far.
        for group in range(len(relative_gains)):
            group_rerolls, group_gains = best_rerolls[group, extra], best_gains[group, extra]
            for hand in range(len(scratch)):
                rerolls, gain = scratch[hand], relative_gains[group, hand]
                for start in range(len(rerolls) if gain >= 0 else 0):
                    old_rerolls, old_gain = group_rerolls[start], group_gains[start]
                    sooner = (gain == old_gain) & (rerolls[start] < old_rerolls)
                    better = (rerolls[start] != UNREACHABLE) & ((gain > old_gain) | sooner)
                    replace = np.int32(-np.int32(better))
                    group_rerolls[start] = old_rerolls ^ ((old_rerolls ^ rerolls[start]) & replace)
                    group_gains[start] = old_gain ^ ((old_gain ^ gain) & replace)


@kernel_helper
def _try_hand_group(
    start_range: tuple[int, int],
    first_hand: int,
    base: float,
    scale: float,
    advances: Ints,
    best_rerolls: Ints,
    best_gains: Ints,
    next_values: Floats,
    values: Floats,
    choices: Ints,
) -> None:
    """Improve one situation's `values` and `choices` wherever a hand of one group does better.

    Better means fewer stages missed, then more points, then fewer rerolls. `next_values` are those
    of the row that the group leads to. The inner loop has no branches, so that it vectorises.
    """
    for extra in range(len(advances)):
        advance = u64(advances[extra])  # 0 if no play can use this many slots
        choice = np.int16(first_hand * len(advances) + extra)
        for start in range(u64(start_range[0]), u64(start_range[1] if advance else 0)):
            play_rerolls = float(best_rerolls[extra, start])
            relative_gain = float(best_gains[extra, start])
            missed = next_values[STAGES_MISSED, start + advance] + (
                np.inf if play_rerolls == UNREACHABLE else 0.0
            )
            rerolls = next_values[REROLLS, start + advance] + play_rerolls
            points = next_values[POINTS, start + advance] + (base + scale * relative_gain)
            old_missed = values[STAGES_MISSED, start]
            old_points = values[POINTS, start]
            old_rerolls = values[REROLLS, start]
            old_choice = choices[start]
            wins_tie = (points > old_points) | ((points == old_points) & (rerolls < old_rerolls))
            better = (missed < old_missed) | ((missed == old_missed) & wins_tie)
            # Selecting on `better` here would compile to a slow masked store.
            values[STAGES_MISSED, start] = min(missed, old_missed)
            values[POINTS, start] = points if better else old_points
            values[REROLLS, start] = rerolls if better else old_rerolls
            choices[start] = choice if better else old_choice


@kernel
def initialize_stage(stage_count: int, stage: int, values: Floats, choices: Ints) -> None:
    """Give `values` and `choices` their starting contents for `solve_situations`.

    A situation starts as worse than any real line, so that the first outcome tried replaces it.
    Losing misses this stage and all later ones, and clearing misses none.
    """
    lost_row = len(choices)
    for row in range(len(values)):
        missed = (
            stage_count + 1 if row < lost_row else (stage_count - stage + 1) * (row == lost_row)
        )
        for slot in range(values.shape[2]):
            values[row, STAGES_MISSED, slot] = missed
            values[row, POINTS, slot] = 0
            values[row, REROLLS, slot] = 0
        for slot in range(choices.shape[1] if row < lost_row else 0):
            choices[row, slot] = NO_CHOICE


@kernel
def solve_situations(
    first_row: int,
    stop_row: int,
    start_ranges: Ints,
    groups: Ints,
    next_rows: Ints,
    bases: Floats,
    scales: Floats,
    advances: Ints,
    best_rerolls: Ints,
    best_gains: Ints,
    values: Floats,
    choices: Ints,
) -> None:
    """Find the best outcome of a play in each of a range of a stage's situations, last first.

    Inputs:
        start_ranges[row]: the first slot at which the situation can arise, and one past the last.
        groups, next_rows, bases, scales: by [row, hand], as `HandGroups` describes them.
        advances[0, extra slots]: how many slots later the next play starts.
        advances[1, extra slots]: how many slots later this play's dice end.
        best_rerolls, best_gains: from `pick_best_hands`.

    Outputs:
        values[row, part, slot]: a row for each situation, by the slot at which its play starts.
            After those comes a row for the stage lost, and one or more for the stage cleared. The
            caller fills these, by the slot at which the stage's dice end.
        choices[row, slot]: the best outcome. It is the first hand of its group, times the number
            of possible counts of extra slots, plus its own extra slots.
    """
    for row in range(stop_row - 1, first_row - 1, -1):
        for hand in range(groups.shape[1]):
            group, next_row = groups[row, hand], next_rows[row, hand]
            if group >= 0:  # only the first hand of a group stands for it
                _try_hand_group(
                    (start_ranges[row, 0], start_ranges[row, 1]),
                    hand,
                    bases[row, hand],
                    scales[row, hand],
                    advances[int(next_row >= len(choices))],  # row 1 if the stage ends
                    best_rerolls[group],
                    best_gains[group],
                    values[next_row],
                    values[row],
                    choices[row],
                )

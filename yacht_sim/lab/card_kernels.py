"""The compiled inner loops of the search for a strategy card, which is in `card_search.py`.

A card is an ordered list of tips. Each tip pairs a move, such as "keep two pairs", with a
condition, such as "on the last play". The first tip that applies decides which dice to keep.

A card sees only the plays left and the points needed, so situations that agree on both are handled
as one group. An array with an entry for every decision is indexed [group, rerolls left - 1, roll].
Moves, conditions, rolls and keeps are all given by their indices.
"""

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.base.jit import kernel

_KEEP_NOTHING = 0  # the index of the keep that rerolls all five dice
_SIGN_BIT = 15  # of a 16-bit integer


@kernel
def apply_tips(
    tips: Ints, move_keeps: Ints, condition_holds: Flags, keeps: Ints, deciding_tips: Ints
) -> None:
    """Work out what a card keeps at every decision, and which of its tips says so.

    Args:
        tips: The card, with a row of (move, condition) for each tip.
        move_keeps: [move, group, roll] The keep that the move makes, as a 16-bit integer. It is
            negative where the move does not apply to the roll.
        condition_holds: [condition, group, rerolls left - 1] Whether the condition is met.
        keeps: Receives the keep for each decision. If no tip applies, all five dice are rerolled.
        deciding_tips: Receives, for each decision, the position in the card of the first tip that
            applies, or `len(tips)` if none does.
    """
    group_count, reroll_count, roll_count = keeps.shape
    for group in range(group_count):
        for reroll in range(reroll_count):
            keep_of_roll = keeps[group, reroll]
            tip_of_roll = deciding_tips[group, reroll]
            for roll in range(roll_count):
                keep_of_roll[roll] = _KEEP_NOTHING
                tip_of_roll[roll] = len(tips)
            # Go through the card backwards, so that earlier tips overwrite later ones.
            for position in range(len(tips) - 1, -1, -1):
                move, condition = tips[position, 0], tips[position, 1]
                if not condition_holds[condition, group, reroll]:
                    continue
                new_keeps = move_keeps[move, group]
                for roll in range(roll_count):
                    # `skip` has every bit set if the keep is negative, and none otherwise.
                    # Choosing by a mask in place of an `if` lets the compiler vectorise the loop.
                    skip = new_keeps[roll] >> _SIGN_BIT
                    keep_of_roll[roll] = (keep_of_roll[roll] & skip) | (new_keeps[roll] & ~skip)
                    tip_of_roll[roll] = (tip_of_roll[roll] & skip) | (position & ~skip)


@kernel
def estimate_move_gains(
    move_keeps: Ints,
    keeps: Ints,
    deciding_tips: Ints,
    keep_values: Floats,
    decision_chances: Floats,
    gains: Floats,
) -> None:
    """Estimate what a card would gain if each move were inserted at each position in it.

    Args:
        move_keeps: As for `apply_tips`.
        keeps: The card's keep at each decision, from `apply_tips`.
        deciding_tips: The position of the tip that makes each of those keeps, from `apply_tips`.
        keep_values: [group, rerolls left - 1, keep] The value of making that keep.
        decision_chances: The chance that a play in the group meets each decision.
        gains: [group, rerolls left - 1, move, position] Receives the gains. It must start as zeros.
    """
    group_count, reroll_count, roll_count = keeps.shape
    move_count, position_count = gains.shape[2:]
    for group in range(group_count):
        for reroll in range(reroll_count):
            values = keep_values[group, reroll]
            move_gains = gains[group, reroll]
            # Credit each change of keep to the position of the tip that the move would overrule.
            for roll in range(roll_count):
                current_value = values[keeps[group, reroll, roll]]
                overruled = deciding_tips[group, reroll, roll]
                chance = decision_chances[group, reroll, roll]
                for move in range(move_count):
                    keep = move_keeps[move, group, roll]
                    if keep >= 0:
                        move_gains[move, overruled] += chance * (values[keep] - current_value)
            # A move overrules all the tips after it, so it also earns the later positions' gains.
            for move in range(move_count):
                for position in range(position_count - 2, -1, -1):
                    move_gains[move, position] += move_gains[move, position + 1]


@kernel
def add_matrix_product(left: Floats, right: Floats, result: Floats) -> None:
    """Add `left @ right` to `result`, skipping the zeros in `left`.

    NumPy's `@` would call BLAS, which keeps every core spinning even for so small a job.
    """
    for row in range(len(left)):
        result_row = result[row]
        for inner in range(len(right)):
            factor = left[row, inner]
            if factor:
                right_row = right[inner]
                for column in range(len(right_row)):
                    result_row[column] += factor * right_row[column]

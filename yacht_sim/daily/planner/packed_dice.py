"""Look-up tables for dice that are packed into one integer, as the planner's kernels use them.

The planner finds the best keeps for a day whose dice are known, and its kernels are its compiled
inner loops. Five dice take one octal digit each, the leftmost die lowest. The digit is the face
less one, or `UNKNOWN_DIGIT`. So the roll 1 2 3 4 6 is 0o53210. A throw mask has a bit for each die
that is thrown, again with the leftmost die lowest.

A keep number is an index into `KEEPS`, which lists every unordered set of up to five dice. The
numbers from `FIRST_FIVE_DICE_KEEP` on are whole rolls.
"""

import functools
from itertools import combinations

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.planner.kernels import THROW_MASKS, UNKNOWN_DIGIT
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_FIVE_DICE_KEEP, KEEP_PLUS_DIE, KEEPS, ROLLS
from yacht_sim.game.rules import Rules, hand_of_roll


def _kept_positions(mask: int) -> Positions:
    return tuple(position for position in POSITIONS if not mask & (1 << (position - 1)))


def _kept_bits(mask: int) -> int:
    return sum(0o7 << 3 * (position - 1) for position in _kept_positions(mask))


# These are indexed by a throw mask.
_KEPT_POSITIONS = [_kept_positions(mask) for mask in range(THROW_MASKS)]
KEPT_BITS = np.array([_kept_bits(mask) for mask in range(THROW_MASKS)])
THROWN_COUNT = np.array([mask.bit_count() for mask in range(THROW_MASKS)])

# This is indexed by a face, where face 0 is a die that is not known.
DIGIT_OF_FACE = np.array([UNKNOWN_DIGIT, 0, 1, 2, 3, 4, 5], np.uint8)


def pack_dice(faces: Faces) -> int:
    """Return five known dice as one integer."""
    return sum((face - 1) << (3 * die) for die, face in enumerate(faces))


def unpack_keeps(keep_sequence: int) -> list[Positions]:
    """Return the positions kept at each reroll of a keep sequence.

    A keep sequence holds one throw mask in every five bits, with the first reroll's lowest.
    """
    keeps = []
    while keep_sequence:
        keep_sequence, mask = divmod(keep_sequence, THROW_MASKS)
        keeps.append(_KEPT_POSITIONS[mask])
    return keeps


@functools.cache
def keep_number_table() -> Ints:
    """Return a table from packed dice to the keep number of those dice that are known."""
    # `add_digit[keep, digit]` is the keep with one more die. The digits 6 and 7 add no die.
    unchanged = np.arange(FIRST_FIVE_DICE_KEEP)
    add_digit = np.column_stack([KEEP_PLUS_DIE, unchanged, unchanged])
    # Start from the empty keep. Each pass adds an octal digit, making the table 8 times as long.
    keep_numbers = np.zeros(1, np.intp)
    for _ in range(5):
        keep_numbers = add_digit[keep_numbers].ravel()
    return keep_numbers.astype(np.uint16)


@functools.lru_cache(maxsize=16)
def hand_table(rules: Rules) -> Ints:
    """Return a table from packed dice to the index of their hand in `HANDS`.

    Dice that are not all known have no hand. Their entry is the number of hands plus the keep
    number of the known dice.
    """
    partly_known = len(HANDS) + np.arange(FIRST_FIVE_DICE_KEEP)
    by_keep_number = np.concatenate([partly_known, hand_of_roll(rules)])
    return by_keep_number.astype(np.uint8)[keep_number_table()]


@functools.lru_cache(maxsize=16)
def reroll_hands_table(rules: Rules) -> Ints:
    """Return the hands that one reroll can make when the new faces are known.

    The table is indexed by [new faces, roll], both as keep numbers. An entry has a bit for each
    hand that results from putting the new faces in place of some dice of the roll.
    """
    table = np.zeros((len(KEEPS), len(KEEPS)), np.uint16)
    hand_bits = 1 << hand_of_roll(rules).astype(int)
    for thrown_count in range(1, 6):
        # `kept_faces[roll, choice, die]` lists every choice of the dice that stay.
        kept_faces = np.array([list(combinations(roll, 5 - thrown_count)) for roll in ROLLS], int)
        kept = np.zeros(kept_faces.shape[:2], int)
        for faces in np.moveaxis(kept_faces, 2, 0):
            kept = KEEP_PLUS_DIE[kept, faces - 1]

        # `results[throw, roll, choice]` is the keep number once the new faces are added.
        throws = [number for number, keep in enumerate(KEEPS) if len(keep) == thrown_count]
        results = kept[None]
        for faces in np.array([KEEPS[number] for number in throws]).T:
            results = KEEP_PLUS_DIE[results, faces[:, None, None] - 1]
        table[throws, FIRST_FIVE_DICE_KEEP:] = np.bitwise_or.reduce(
            hand_bits[results - FIRST_FIVE_DICE_KEEP], axis=2
        )
    return table

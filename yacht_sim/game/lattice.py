"""Number every keep and every roll, and tabulate how one leads to another.

A keep is the sorted faces of the dice held back from a reroll. The order of dice does not matter to
a hand, so there are only 462 keeps of zero to five dice. They form a lattice, in which adding a die
leads from a keep to a larger one. `KEEPS` lists them by size:

    (), (1,), ..., (6,), (1, 1), (1, 2), ..., (6, 6, 6, 6, 6)

The last 252 have five dice, and so are also all the possible rolls. `ROLLS` numbers those again
from 0. The package's arrays are indexed by these two numberings.
"""

import functools
from itertools import combinations, combinations_with_replacement, compress

import numpy as np

from yacht_sim.base.arrays import Flags, Ints, make_read_only
from yacht_sim.game.dice import Dice, Faces

KEEPS: tuple[Faces, ...] = tuple(
    keep for size in range(6) for keep in combinations_with_replacement(range(1, 7), size)
)
KEEP_INDEX = {keep: index for index, keep in enumerate(KEEPS)}

# Adding this to a roll's number in `ROLLS` gives its number in `KEEPS`.
FIRST_FIVE_DICE_KEEP = KEEP_INDEX[1, 1, 1, 1, 1]
ROLLS = tuple(Dice(keep) for keep in KEEPS[FIRST_FIVE_DICE_KEEP:])
ROLL_INDEX: dict[Faces, int] = {roll: index for index, roll in enumerate(ROLLS)}

# `KEEP_PLUS_DIE[keep, face - 1]` is the number of the keep that results from adding a die with that
# face. There are rows only for the keeps of up to four dice.
KEEP_PLUS_DIE: Ints = make_read_only(
    np.array(
        [
            [KEEP_INDEX[tuple(sorted((*keep, face)))] for face in range(1, 7)]
            for keep in KEEPS[:FIRST_FIVE_DICE_KEEP]
        ],
        dtype=np.uint16,
    )
)

# An action says by position which dice of a sorted roll to keep: its bit i is set to keep die i.
ACTION_COUNT = 32
# `DICE_KEPT_BY_ACTION[action, die]` is whether the action keeps that die.
DICE_KEPT_BY_ACTION: Flags = make_read_only(
    ((np.arange(ACTION_COUNT)[:, None] >> np.arange(5)) & 1) == 1
)


@functools.cache
def keeps_of(roll: Faces) -> dict[Faces, int]:
    """Map each distinct keep of a sorted roll to its number. Larger keeps come first."""
    return {
        keep: KEEP_INDEX[keep] for size in range(5, -1, -1) for keep in combinations(roll, size)
    }


@functools.cache
def allowed_keeps() -> Flags:
    """Return, by [roll, keep], whether the roll has the faces that the keep needs."""
    allowed = np.zeros((len(ROLLS), len(KEEPS)), bool)
    for index, roll in enumerate(ROLLS):
        allowed[index, list(keeps_of(roll).values())] = True
    return make_read_only(allowed)


@functools.cache
def keep_of_action() -> Ints:
    """Return, by [roll, action], the number of the keep that the action makes."""
    masks = DICE_KEPT_BY_ACTION.tolist()
    keeps = [[KEEP_INDEX[tuple(compress(roll, mask))] for mask in masks] for roll in ROLLS]
    return make_read_only(np.array(keeps, np.uint16))


def rolls_after_keep(keep: int) -> Ints:
    """Return the number of the roll that results from each way that the other dice can fall.

    With n dice thrown there are 6**n entries. An entry's index, written in base six, gives the
    faces thrown, each less one.
    """
    # Each pass throws one more die, which turns every keep so far into six larger ones.
    keeps = np.array([keep])
    for _ in range(5 - len(KEEPS[keep])):
        keeps = KEEP_PLUS_DIE[keeps].ravel()
    return np.asarray(keeps - FIRST_FIVE_DICE_KEEP, np.uint8)

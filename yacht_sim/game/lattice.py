"""Every keep and roll, numbered, and the tables that lead from one to another.

Order does not matter to a hand, so there are 462 keeps of zero to five dice. They are numbered
by size, and the last 252, which keep all five, are the rolls.
"""

import functools
from itertools import combinations, combinations_with_replacement, compress

import numpy as np

from yacht_sim.base.arrays import Flags, Ints, frozen
from yacht_sim.game.dice import Dice, Faces

KEEPS: tuple[Faces, ...] = tuple(
    keep for size in range(6) for keep in combinations_with_replacement(range(1, 7), size)
)
KEEP_INDEX = {keep: index for index, keep in enumerate(KEEPS)}

FIRST_ROLL = KEEP_INDEX[1, 1, 1, 1, 1]
ROLLS = tuple(Dice(keep) for keep in KEEPS[FIRST_ROLL:])
ROLL_INDEX: dict[Faces, int] = {roll: index for index, roll in enumerate(ROLLS)}

# ONE_MORE[keep, face - 1] is that keep with one more die.
ONE_MORE: Ints = frozen(
    np.array(
        [
            [KEEP_INDEX[tuple(sorted((*keep, face)))] for face in range(1, 7)]
            for keep in KEEPS[:FIRST_ROLL]
        ],
        dtype=np.uint16,
    )
)

# An *action* is a keep by position in a sorted roll: KEPT_BY[action, i] is its bit i.
ACTIONS = 32
KEPT_BY: Flags = frozen(np.arange(ACTIONS)[:, None] >> np.arange(5) & 1 == 1)


@functools.cache
def keeps_of(roll: Faces) -> dict[Faces, int]:
    """The distinct keeps of a sorted roll, most dice first, with their numbers."""
    return {
        keep: KEEP_INDEX[keep] for size in range(5, -1, -1) for keep in combinations(roll, size)
    }


@functools.cache
def allowed_keeps() -> Flags:
    """[roll, keep]"""
    allowed = np.zeros((len(ROLLS), len(KEEPS)), bool)
    for row, roll in zip(allowed, ROLLS, strict=True):
        row[list(keeps_of(roll).values())] = True
    return frozen(allowed)


@functools.cache
def keep_of_action() -> Ints:
    """[roll, action]"""
    masks = KEPT_BY.tolist()
    keeps = [[KEEP_INDEX[tuple(compress(roll, mask))] for mask in masks] for roll in ROLLS]
    return frozen(np.array(keeps, np.uint16))


def rolls_after_keep(keep: int) -> Ints:
    """The roll that each throw of the other dice makes; a throw counts in base six."""
    reached = np.array([keep])
    for _ in range(5 - len(KEEPS[keep])):
        reached = ONE_MORE[reached].ravel()
    return np.asarray(reached - FIRST_ROLL, np.uint8)

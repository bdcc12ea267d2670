"""Exact results for a single play: the hands it ends on, the decisions it meets, each keep's value.

A keep table says how a policy plays one play: it holds a choice for every roll and number of
rerolls left. The functions here take a stack of them, indexed by [table, rerolls left - 1, roll]. A
choice is stored as a number. Those below 462 are plain keeps, the 462 sets of up to five faces in
`game.lattice.KEEPS`. Higher ones are random picks among keeps, which are rows of a `Mixes`.
`hand_of_roll` gives the hand that each of the 252 sorted rolls scores.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, make_read_only
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import KEEP_PLUS_DIE, KEEPS
from yacht_sim.game.policy import Choice, Mix
from yacht_sim.strategy import kernels

_BATCH_SIZE = 1024  # situations for each call of a kernel; Ctrl-C is noticed only between calls


class Mixes(NamedTuple):
    """Choices, each of which is a random pick from some keeps. A plain keep is a pick from one.

    Both arrays are indexed by [choice, slot], where a slot holds one of the choice's keeps. Unused
    slots have a chance of 0. A policy's first 462 choices are the plain keeps in order.
    """

    keeps: Ints
    chances: Floats

    def choice(self, number: int) -> Choice:
        """Return one row as faces to keep, or as a `Mix` if it has more than one keep."""
        slots = zip(self.keeps[number].tolist(), self.chances[number].tolist(), strict=True)
        used_slots = [(KEEPS[keep], chance) for keep, chance in slots if chance]
        keeps, chances = zip(*used_slots, strict=True)
        return Mix(keeps, chances) if len(keeps) > 1 else keeps[0]

    def select(self, numbers: Ints) -> "Mixes":
        """Return the choices with these numbers."""
        return Mixes(self.keeps[numbers], self.chances[numbers])

    def padded(self, extra_choices: int, slots: int) -> "Mixes":
        """Return a writable copy with empty rows added, and with `slots` slots in every row."""
        padding = ((0, extra_choices), (0, slots - self.keeps.shape[1]))
        return Mixes(np.pad(self.keeps, padding), np.pad(self.chances, padding))


# The choices of a policy that never picks at random: each plain keep, with a chance of 1.
NO_MIXES = Mixes(
    make_read_only(np.arange(len(KEEPS), dtype=np.uint16).reshape(-1, 1).copy()),
    make_read_only(np.ones((len(KEEPS), 1))),
)


def batches(situations: int, weight: int = 1) -> Iterator[slice]:
    """Cut `range(situations)` into slices that a kernel can finish quickly.

    If each situation takes `weight` times the usual work, the slices are that much shorter.
    """
    size = max(1, _BATCH_SIZE // weight)
    for start in range(0, situations, size):
        yield slice(start, min(start + size, situations))


def hand_chances(keep_tables: Ints, hand_of_roll: Ints, mixes: Mixes = NO_MIXES) -> Floats:
    """Return, by [table, hand], the chance that the play ends on the hand."""
    by_hand = np.zeros((len(keep_tables), len(HANDS)))
    no_decisions = np.zeros((0, 0, 0))  # An empty array tells the kernel not to record decisions.
    for batch in batches(len(keep_tables)):
        _follow_plays(keep_tables[batch], hand_of_roll, mixes, by_hand[batch], no_decisions)
    return by_hand


def decision_chances(keep_tables: Ints, hand_of_roll: Ints, mixes: Mixes = NO_MIXES) -> Floats:
    """Return, by [table, rerolls left - 1, roll], the chance that the play meets that decision."""
    by_hand = np.zeros((len(keep_tables), len(HANDS)))
    by_decision = np.zeros(keep_tables.shape)
    _follow_plays(keep_tables, hand_of_roll, mixes, by_hand, by_decision)
    return by_decision


def keep_values(
    keep_tables: Ints, payoffs: Floats, hand_of_roll: Ints, mixes: Mixes = NO_MIXES
) -> Floats:
    """Return the mean of `payoffs[table, hand]` after making each keep, then following the table.

    The result is indexed by [table, rerolls left - 1, keep]. Its middle axis has one extra row at
    the end for the first roll, so the value of the whole play is at [table, -1, 0], as keep 0
    holds no dice.
    """
    values = np.empty((len(keep_tables), keep_tables.shape[1] + 1, len(KEEPS)))
    payoffs = np.array(payoffs, np.float64, order="C")
    kernels.fill_keep_values(
        _read_only(keep_tables),
        mixes.keeps,
        mixes.chances,
        payoffs,
        hand_of_roll,
        KEEP_PLUS_DIE,
        values,
    )
    return values


def hand_chances_after_keeps(keep_table: Ints, hand_of_roll: Ints) -> Floats:
    """For one keep table, return the chance of each hand by [rerolls left - 1, keep, hand]."""
    # A hand's chance is the mean of a payoff that is 1 for that hand and 0 for the others.
    copy_for_each_hand = np.repeat(keep_table[None], len(HANDS), axis=0)
    return keep_values(copy_for_each_hand, np.eye(len(HANDS)), hand_of_roll).transpose(1, 2, 0)


def _follow_plays(
    keep_tables: Ints, hand_of_roll: Ints, mixes: Mixes, by_hand: Floats, by_decision: Floats
) -> None:
    scratch = np.zeros((2, len(KEEPS)))
    kernels.follow_plays(
        _read_only(keep_tables),
        mixes.keeps,
        mixes.chances,
        hand_of_roll,
        KEEP_PLUS_DIE,
        by_hand,
        by_decision,
        scratch,
    )


def _read_only(keep_tables: Ints) -> Ints:
    """Return a read-only view, or Numba would compile a second kernel for writable arrays."""
    return make_read_only(keep_tables.view())

"""What a table's keeps make of single plays: hands, decisions met, and each keep's value."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, frozen
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import KEEPS, ONE_MORE
from yacht_sim.game.policy import Choice, Mix
from yacht_sim.strategy import kernels

_BATCH = 1024  # situations between chances for Ctrl-C


class Mixes(NamedTuple):
    """[choice, slot], padded with chances of 0. A table's first choices are the plain keeps."""

    keeps: Ints
    chances: Floats

    def choice(self, number: int) -> Choice:
        slots = zip(self.keeps[number].tolist(), self.chances[number].tolist(), strict=True)
        keeps, chances = zip(
            *((KEEPS[keep], chance) for keep, chance in slots if chance), strict=True
        )
        return Mix(keeps, chances) if keeps[1:] else keeps[0]

    def rows(self, numbers: Ints) -> "Mixes":
        return Mixes(self.keeps[numbers], self.chances[numbers])

    def padded(self, more: int, width: int) -> "Mixes":
        """A copy with room for more choices, and this many slots."""
        room = (0, more), (0, width - self.keeps.shape[1])
        return Mixes(np.pad(self.keeps, room), np.pad(self.chances, room))


NO_MIXES = Mixes(
    frozen(np.arange(len(KEEPS), dtype=np.uint16).reshape(-1, 1).copy()),
    frozen(np.ones((len(KEEPS), 1))),
)


def batches(situations: int, weight: int = 1) -> Iterator[slice]:
    """They are smaller where a situation takes `weight` times the usual work."""
    size = max(1, _BATCH // weight)
    for start in range(0, situations, size):
        yield slice(start, min(start + size, situations))


def hand_chances(keeps: Ints, hand_of_roll: Ints, mixes: Mixes = NO_MIXES) -> Floats:
    """[play, hand]: the chance that each play ends on each hand."""
    hands, no_visits = np.zeros((len(keeps), len(HANDS))), np.zeros((0, 0, 0))
    for batch in batches(len(keeps)):
        kernels.follow_plays(
            frozen(keeps[batch]), *mixes, hand_of_roll, ONE_MORE, hands[batch], no_visits, _zeros()
        )
    return hands


def decision_chances(keeps: Ints, hand_of_roll: Ints, mixes: Mixes = NO_MIXES) -> Floats:
    """[play, rerolls left - 1, roll]: the chance that each play meets each decision."""
    hands, visits = np.zeros((len(keeps), len(HANDS))), np.zeros(keeps.shape)
    kernels.follow_plays(frozen(keeps[:]), *mixes, hand_of_roll, ONE_MORE, hands, visits, _zeros())
    return visits


def keep_values(
    keeps: Ints, payoffs: Floats, hand_of_roll: Ints, mixes: Mixes = NO_MIXES
) -> Floats:
    """[play, rerolls left - 1, keep]: the mean of `payoffs[play, hand]` after each keep.

    One row more than the rules have rerolls stands for the first roll, as a keep of no dice.
    """
    values = np.empty((len(keeps), keeps.shape[1] + 1, len(KEEPS)))
    payoffs = np.array(payoffs, np.float64, order="C")
    kernels.value_keeps(frozen(keeps[:]), *mixes, payoffs, hand_of_roll, ONE_MORE, values)
    return values


def hands_after_keeps(keeps: Ints, hand_of_roll: Ints) -> Floats:
    """[rerolls left - 1, keep, hand] for one play: the hands that each keep ends on."""
    one_for_each_hand = np.repeat(keeps[None], len(HANDS), axis=0)
    return keep_values(one_for_each_hand, np.eye(len(HANDS)), hand_of_roll).transpose(1, 2, 0)


def _zeros() -> Floats:
    return np.zeros((2, len(KEEPS)))

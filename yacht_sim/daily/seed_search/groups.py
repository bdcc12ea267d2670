"""The choices for a part of a recipe come in groups, each with its share of all games."""

import functools
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Choice = TypeVar("Choice")


@dataclass(frozen=True, eq=False)
class Group(Generic[Choice]):
    bits: float
    choices: Sequence[Choice]  # the likeliest first
    each_die: bool = False  # for labels and constants: the last counter is the die's
    joins: str = ""  # for constants: "xor" if they are xored from several, and so into the seed
    few: bool = False  # for constants: few enough to try together with a number for a salt

    def bits_of(self, choice: Choice) -> float:
        """The first quarter of a group has half of its chance."""
        if (rank := self._ranks.get(choice)) is None:
            return math.inf
        return self.bits - math.log2(((rank + 1) ** 0.5 - rank**0.5) / len(self.choices) ** 0.5)

    @functools.cached_property
    def _ranks(self) -> dict[Choice, int]:
        return {choice: rank for rank, choice in enumerate(self.choices)}


def unique(items: Iterable[Choice]) -> tuple[Choice, ...]:
    return tuple(dict.fromkeys(items))


def listed(*rows: tuple[float, Iterable[Any]]) -> list[Group[Any]]:
    """From rows of (bits, choices), each without what an earlier row holds."""
    taken: set[Any] = set()
    groups = []
    for bits, choices in rows:
        if new := [choice for choice in unique(choices) if choice not in taken]:
            taken.update(new)
            groups.append(Group(bits, new))
    return groups


def by_bits(
    choices: Iterable[Choice],
    bits: Callable[[Choice], float],
    kind: Callable[[Choice], Hashable],
) -> list[Group[Choice]]:
    """Choices that have their own bits, in a group for each kind; the likeliest first."""
    kinds: dict[Hashable, list[Choice]] = {}
    for choice in sorted(unique(choices), key=bits):
        kinds.setdefault(kind(choice), []).append(choice)
    return [Group(-math.log2(sum(2 ** -bits(c) for c in some)), some) for some in kinds.values()]


def bits_in(groups: Iterable[Group[Choice]], choice: Choice, most: float) -> float:
    return min([most, *(group.bits_of(choice) for group in groups)])

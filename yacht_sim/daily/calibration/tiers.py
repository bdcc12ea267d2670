"""The choices for a part of a recipe come in *tiers*: so many choices, with so much chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from yacht_sim.daily.calibration.vocabulary import unique

Choice = TypeVar("Choice")
NEAR = 96  # the page's clues that are taken as likely


@dataclass(frozen=True, eq=False)
class Tier(Generic[Choice]):
    chance: float
    choices: Sequence[Choice]
    each_die: bool = False  # for tails and constants: the last counter is the die's
    joins: str = ""  # for constants that are made of several: by "add" or by "xor"
    beside_a_salt: bool = False  # for those of ladders, which are few enough to try with one


def fresh(*tiers: tuple[float, Iterable[Any]]) -> list[Tier[Any]]:
    """The tiers, each without what an earlier one holds."""
    taken: set[Any] = set()
    found = []
    for chance, choices in tiers:
        if new := [choice for choice in unique(choices) if choice not in taken]:
            taken.update(new)
            found.append(Tier(chance, new))
    return found

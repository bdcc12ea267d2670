"""Runs of the same day, pooled with no recipe: where they overlap shows the layout."""

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeAlias

from yacht_sim.daily.evidence.relic_widths import layouts_that_fit
from yacht_sim.daily.evidence.sighting import Sighting
from yacht_sim.daily.recipes.layout import BY_FIRST_ROLL, BY_HAND, Address, Layout
from yacht_sim.daily.recipes.supply import Seen
from yacht_sim.daily.recipes.theory import Theory

Die: TypeAlias = tuple[Sighting, int]

_BITS_A_SLIP = 12  # a die copied wrongly is taken to be this unlikely
_BITS_TO_RULE_OUT = 10
# Dice alone cannot show a seed for each die: it places them as a stream would.
_LAYOUTS = BY_FIRST_ROLL[False]


@dataclass
class Pool:
    """Everything that was seen, as one layout places it."""

    layout: Layout
    dice: dict[tuple[dt.date, Address], Die] = field(default_factory=dict)
    relics: dict[tuple[dt.date, Address], int] = field(default_factory=dict)
    clashes: dict[tuple[dt.date, Address], tuple[Die, Die]] = field(default_factory=dict)
    overlap: int = 0
    exact: bool = True  # no two runs differ on a die or a relic
    bits: float = 0  # how much likelier it makes what was seen than chance would

    def add(self, sighting: Sighting) -> None:
        placed = sighting.placed(self.layout)
        for index, address in enumerate(placed.dice):
            other, at = self.dice.setdefault((sighting.date, address), (sighting, index))
            if other.dice[at] != sighting.dice[index]:
                self.clashes[sighting.date, address] = (other, at), (sighting, index)
                self.bits, self.exact = self.bits - _BITS_A_SLIP, False
            elif other is not sighting:
                self.overlap += 1
                self.bits += math.log2(6)
        in_order = [Address((), number) for number in range(len(sighting.relics))]
        addresses = placed.relics if self.layout.relics_follow_dice else in_order
        for address, relic in zip(addresses, sighting.relics, strict=False):
            if (sighting.date, address) in self.relics:
                agrees = self.relics[sighting.date, address] == relic
                self.bits += 1 if agrees else -_BITS_A_SLIP
                self.exact &= agrees
            self.relics.setdefault((sighting.date, address), relic)

    def theory(self, date: dt.date) -> Theory:
        dice = {
            address: sighting.dice[index]
            for (day, address), (sighting, index) in self.dice.items()
            if day == date and (day, address) not in self.clashes
        }
        relics = {address: relic for (day, address), relic in self.relics.items() if day == date}
        return Theory(Seen(dice, relics), self.layout, date=date)

    def relics_apart(self, date: dt.date) -> tuple[int, ...]:
        """The date's relics in order, if no line can change them."""
        relics = (relic for (day, _), relic in self.relics.items() if day == date)
        return () if self.layout.relics_follow_dice else tuple(relics)


class ExactPools:
    """For one date's runs that hold no slip, so that one clash rules a layout out."""

    def __init__(self) -> None:
        self._sightings: list[Sighting] = []
        by_hand = (replace(one, relics=BY_HAND) for one in _LAYOUTS if one.relics == "unknown")
        self._pools = [Pool(layout) for layout in (*_LAYOUTS, *by_hand)]

    def add(self, sighting: Sighting) -> None:
        self._sightings.append(sighting)
        for one in self._pools:
            one.add(sighting)
        self._pools = [one for one in self._pools if one.exact]

    def standing(self) -> list[Pool]:
        if self._pools:
            return _standing(self._pools)
        others = (_pooled(layout, self._sightings) for layout in layouts_that_fit(self._sightings))
        return list(islice((one for one in others if one.exact), 1))


def pool(sightings: Sequence[Sighting]) -> list[Pool]:
    """The layouts that the overlaps leave standing: the likeliest first, and then the plainest."""
    return _standing([_pooled(layout, sightings) for layout in _LAYOUTS])


def _pooled(layout: Layout, sightings: Sequence[Sighting]) -> Pool:
    one = Pool(layout)
    for sighting in sightings:
        one.add(sighting)
    return one


def _standing(pools: list[Pool]) -> list[Pool]:
    pools = sorted(pools, key=lambda one: -round(one.bits, 6))
    return [one for one in pools if one.bits > pools[0].bits - _BITS_TO_RULE_OUT]

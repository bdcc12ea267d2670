"""Runs of the same day, pooled with no recipe: where they overlap shows the layout."""

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from yacht_sim.daily.sources.layout import LAYOUTS, Address, Layout
from yacht_sim.daily.sources.sighting import Sighting
from yacht_sim.daily.sources.theory import Seen, Theory

Die: TypeAlias = tuple[Sighting, int]

_BITS_A_SLIP = 12  # a die copied wrongly is taken to be this unlikely
_BITS_TO_RULE_OUT = 10
# Dice alone cannot show a seed for each die: it places them as a stream would.
_LAYOUTS = [layout for layout in LAYOUTS if "die" not in layout.counters]


@dataclass
class Pool:
    """Everything that was seen, as one layout places it."""

    layout: Layout
    dice: dict[tuple[dt.date, Address], Die] = field(default_factory=dict)
    relics: dict[tuple[dt.date, Address], int] = field(default_factory=dict)
    clashes: dict[tuple[dt.date, Address], tuple[Die, Die]] = field(default_factory=dict)
    overlap: int = 0
    bits: float = 0  # how much likelier it makes what was seen than chance would

    def add(self, sighting: Sighting) -> None:
        placed = sighting.placed(self.layout)
        for index, address in enumerate(placed.dice):
            other, at = self.dice.setdefault((sighting.date, address), (sighting, index))
            if other.dice[at] != sighting.dice[index]:
                self.clashes[sighting.date, address] = (other, at), (sighting, index)
                self.bits -= _BITS_A_SLIP
            elif other is not sighting:
                self.overlap += 1
                self.bits += math.log2(6)
        in_order = [Address((), number) for number in range(len(sighting.relics))]
        addresses = placed.relics if self.layout.relics_follow_dice else in_order
        for address, relic in zip(addresses, sighting.relics, strict=False):
            if (sighting.date, address) in self.relics:
                self.bits += 1 if self.relics[sighting.date, address] == relic else -_BITS_A_SLIP
            self.relics.setdefault((sighting.date, address), relic)

    def theory(self, date: dt.date) -> Theory:
        dice = {
            address: sighting.dice[index]
            for (day, address), (sighting, index) in self.dice.items()
            if day == date and (day, address) not in self.clashes
        }
        relics = {address: relic for (day, address), relic in self.relics.items() if day == date}
        return Theory(Seen(dice, relics), self.layout, date=date)


def pool(sightings: Sequence[Sighting]) -> list[Pool]:
    """The layouts that the overlaps leave standing: the likeliest first, and then the plainest."""
    pools = [Pool(layout) for layout in _LAYOUTS]
    for one in pools:
        for sighting in sightings:
            one.add(sighting)
    pools.sort(key=lambda one: -round(one.bits, 6))
    return [one for one in pools if one.bits > pools[0].bits - _BITS_TO_RULE_OUT]

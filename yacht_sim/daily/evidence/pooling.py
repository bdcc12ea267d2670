"""Runs of the same day, pooled with no recipe: where they overlap shows the layout."""

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeAlias

from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.relic_widths import layouts_that_fit
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import BY_FIRST_ROLL, BY_HAND, Address, Layout

Die: TypeAlias = tuple[ObservedRun, int]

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

    def add(self, observed: ObservedRun) -> None:
        placed = observed.placed(self.layout)
        for index, address in enumerate(placed.dice):
            other, at = self.dice.setdefault((observed.date, address), (observed, index))
            if other.dice[at] != observed.dice[index]:
                self.clashes[observed.date, address] = (other, at), (observed, index)
                self.bits, self.exact = self.bits - _BITS_A_SLIP, False
            elif other is not observed:
                self.overlap += 1
                self.bits += math.log2(6)
        in_order = [Address((), number) for number in range(len(observed.relics))]
        addresses = placed.relics if self.layout.relics_follow_dice else in_order
        for address, relic in zip(addresses, observed.relics, strict=False):
            if (observed.date, address) in self.relics:
                agrees = self.relics[observed.date, address] == relic
                self.bits += 1 if agrees else -_BITS_A_SLIP
                self.exact &= agrees
            self.relics.setdefault((observed.date, address), relic)

    def hypothesis(self, date: dt.date) -> Hypothesis:
        dice = {
            address: observed.dice[index]
            for (day, address), (observed, index) in self.dice.items()
            if day == date and (day, address) not in self.clashes
        }
        relics = {address: relic for (day, address), relic in self.relics.items() if day == date}
        return Hypothesis(ObservedFaces(dice, relics), self.layout, date=date)

    def relics_apart(self, date: dt.date) -> tuple[int, ...]:
        """The date's relics in order, if no line can change them."""
        relics = (relic for (day, _), relic in self.relics.items() if day == date)
        return () if self.layout.relics_follow_dice else tuple(relics)


class ExactPools:
    """For one date's runs that hold no slip, so that one clash rules a layout out."""

    def __init__(self) -> None:
        self._observed_runs: list[ObservedRun] = []
        by_hand = (replace(one, relics=BY_HAND) for one in _LAYOUTS if one.relics == "unknown")
        self._pools = [Pool(layout) for layout in (*_LAYOUTS, *by_hand)]

    def add(self, observed: ObservedRun) -> None:
        self._observed_runs.append(observed)
        for one in self._pools:
            one.add(observed)
        self._pools = [one for one in self._pools if one.exact]

    def standing(self) -> list[Pool]:
        if self._pools:
            return _standing(self._pools)
        others = (
            _pooled(layout, self._observed_runs) for layout in layouts_that_fit(self._observed_runs)
        )
        return list(islice((one for one in others if one.exact), 1))


def pool(observed_runs: Sequence[ObservedRun]) -> list[Pool]:
    """The layouts that the overlaps leave standing: the likeliest first, and then the plainest."""
    return _standing([_pooled(layout, observed_runs) for layout in _LAYOUTS])


def _pooled(layout: Layout, observed_runs: Sequence[ObservedRun]) -> Pool:
    one = Pool(layout)
    for observed in observed_runs:
        one.add(observed)
    return one


def _standing(pools: list[Pool]) -> list[Pool]:
    pools = sorted(pools, key=lambda one: -round(one.bits, 6))
    return [one for one in pools if one.bits > pools[0].bits - _BITS_TO_RULE_OUT]

"""The evidence, ready to try recipes on, and how surely a recipe that deals it is no accident."""

import datetime as dt
import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from yacht_sim.base.dates import add_days
from yacht_sim.daily.calibration.plainness import Plainness
from yacht_sim.daily.evidence.sighting import Sighting
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.layout import LAYOUTS, Address, Key, Layout, oddity
from yacht_sim.daily.recipes.recipe import Recipe

MOST_COINCIDENCE = 1e-3  # a match likelier than this to be chance is a guess, not a finding

_ALWAYS_TRIED = 2500  # however plain a match, this many recipes were just as welcome
_DICE_A_SLIP = 100


class Slip(NamedTuple):
    """A die that the recipe does not deal."""

    sighting: int
    die: int
    dealt: int


@dataclass(frozen=True)
class Fit:
    recipe: Recipe
    layout: Layout
    dates: tuple[dt.date, ...]  # on which the recipe deals each sighting: its own, or a neighbour
    slips: tuple[Slip, ...]
    dice: int  # how many different draws it was tried on


@dataclass(eq=False)
class Trial:
    sightings: Sequence[Sighting]  # the first is the *anchor*, whose first roll a search starts on
    plainness: Plainness
    _streams: dict[Layout, list[dict[Key, list[tuple[int, int]]]]] = field(default_factory=dict)

    @property
    def anchor(self) -> Sighting:
        return self.sightings[0]

    @functools.cached_property
    def first_rolls(self) -> dict[dt.date, tuple[int, ...]]:
        """By date, the anchor's first."""
        rolls: dict[dt.date, tuple[int, ...]] = {}
        for sighting in self.sightings:
            rolls.setdefault(sighting.date, sighting.dice[:5])
        return rolls

    @functools.cached_property
    def slips_allowed(self) -> int:
        return 1 + sum(len(sighting.dice) for sighting in self.sightings) // _DICE_A_SLIP

    def on(self, date: dt.date) -> "Trial":
        return Trial([one for one in self.sightings if one.date == date], self.plainness)

    def dice_of(self, date: dt.date, layout: Layout) -> dict[Address, int]:
        """In the order thrown."""
        dice: dict[Address, int] = {}
        for sighting in self.sightings:
            if sighting.date == date:
                dice |= zip(sighting.placed(layout).dice, sighting.dice, strict=False)
        return dice

    def fits(self, recipe: Recipe, layouts: Iterable[Layout] = LAYOUTS) -> list[Fit]:
        """Under each layout that has as many counters as the recipe."""
        tried = (self.fit(recipe, x) for x in layouts if len(x.counters) == len(recipe.first))
        return [fit for fit in tried if fit]

    def fit(self, recipe: Recipe, layout: Layout) -> Fit | None:
        dates, slips = [], list[Slip]()
        for number, sighting in enumerate(self.sightings):
            # A game in another zone can be a day off at some hours only.
            shift = recipe.date.day_shift if recipe.date else 0
            offs = (
                dict.fromkeys((0, -shift, -1 - shift, 1 - shift))
                if number and recipe.date
                else (0,)
            )
            for date in (add_days(sighting.date, off) for off in offs):
                found = self._slips(recipe, layout, number, date, self.slips_allowed - len(slips))
                if found is not None:
                    break
            else:
                return None
            dates.append(date)
            slips += found
        placed = zip(dates, self.sightings, strict=True)
        dice = {(date, address) for date, one in placed for address in one.placed(layout).dice}
        return Fit(recipe, layout, tuple(dates), tuple(slips), len(dice))

    def oddity(self, fit: Fit) -> float:
        misnamed = self.plainness.misnamed(fit.recipe, fit.layout.counters)
        return self.plainness.oddity(fit.recipe) + oddity(fit.layout) + misnamed

    def days_off(self, fit: Fit) -> int:
        return sum(date != one.date for date, one in zip(fit.dates, self.sightings, strict=True))

    def luck_in_dice(self, fit: Fit) -> float:
        """The chance that some recipe as plain would deal these dice by accident."""
        recipe, plainness = fit.recipe, self.plainness
        states = 32 * len(set(fit.dates)) + plainness.dealer(recipe) + len(recipe.labels) * 8
        bits = min(plainness.opening(recipe) + 3, states + 2) + plainness.reseeding(recipe)
        bits = max(bits + oddity(fit.layout), math.log2(_ALWAYS_TRIED))
        bits += len(fit.slips) * math.log2(5 * fit.dice) + 2 * self.days_off(fit)
        streams = GENERATORS[recipe.generator].streams(recipe.face)
        if streams <= 6:  # such a stream says nothing of its seed
            return 1.0
        return float(2 ** min(bits - fit.dice * math.log2(6), 0))

    def luck_in_seeds(self, fit: Fit) -> float:
        """The chance that some recipe as plain would hit each date's seed by accident."""
        recipe = fit.recipe
        if recipe.date is None:
            return 1.0
        bits = self.plainness.opening(recipe) - self.plainness.dealer(recipe) + 3
        each_date = math.log2(GENERATORS[recipe.generator].streams(recipe.face))
        for date in set(fit.dates):
            dice = max(
                len(s.dice) for s, d in zip(self.sightings, fit.dates, strict=True) if d == date
            )
            bits -= min(each_date, dice * math.log2(6))
        return float(2 ** min(bits + 2 * self.days_off(fit), 0))

    def convincing(self, fits: Iterable[Fit]) -> list[Fit]:
        """Those that explain the evidence best, plainest first; none if all may be chance."""
        fits = sorted(fits, key=self.oddity)
        sure = [fit for fit in fits if self.luck_in_dice(fit) <= MOST_COINCIDENCE]
        if not sure:
            return []
        faults = min((self.days_off(fit), len(fit.slips)) for fit in sure)
        fits = [fit for fit in fits if (self.days_off(fit), len(fit.slips)) == faults]
        # Bare dice are placed only as far as their stages are sure, so some layouts explain fewer.
        most = max(self._placed(fit) for fit in fits)
        return [fit for fit in fits if self._placed(fit) > most - 10]

    def _placed(self, fit: Fit) -> int:
        return sum(len(sighting.placed(fit.layout).dice) for sighting in self.sightings)

    def _slips(
        self, recipe: Recipe, layout: Layout, number: int, date: dt.date, allowed: int
    ) -> list[Slip] | None:
        seen, slips = self.sightings[number].dice, []
        for key, dice in self._streams_of(layout)[number].items():
            faces = recipe.faces(recipe.outputs(date, ((key, dice[-1][0] + 1),))).tolist()
            slips += [Slip(number, die, faces[at]) for at, die in dice if faces[at] != seen[die]]
            if len(slips) > allowed:
                return None
        return slips

    def _streams_of(self, layout: Layout) -> list[dict[Key, list[tuple[int, int]]]]:
        """For each sighting and stream, the (draw, index of the die) in it."""
        if layout not in self._streams:
            self._streams[layout] = [{} for _ in self.sightings]
            for streams, sighting in zip(self._streams[layout], self.sightings, strict=True):
                for die, (key, draw) in enumerate(sighting.placed(layout).dice):
                    streams.setdefault(key, []).append((draw, die))
        return self._streams[layout]

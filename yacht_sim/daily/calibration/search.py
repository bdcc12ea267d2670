"""The search for a recipe, cheapest step first: the catalogue in bands, and every state."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from yacht_sim.daily.calibration import states
from yacht_sim.daily.calibration.catalogue import Box, Catalogue
from yacht_sim.daily.calibration.explaining import Explainer
from yacht_sim.daily.calibration.openings import Sifter
from yacht_sim.daily.calibration.seeds import SeedSearch, enough_for_a_search
from yacht_sim.daily.calibration.sifting import Dealer
from yacht_sim.daily.calibration.trial import Fit, Trial
from yacht_sim.daily.recipes.recipe import Recipe

GLANCE, CATALOGUE, LIKELY_STATES, EVERYTHING = range(4)  # how deep to go

# Where each band of the catalogue ends, in estimated seconds of one processor. One date cannot
# vouch for an odd recipe, so it earns less.
_BANDS = (0.05, 0.4, 2.0, 10.0, 26.0, 50.0)
_BANDS_FOR_ONE_DATE = (0.05, 0.25, 0.7)
_NEAR_MISSES = 12
_LIKELIEST = Dealer("mulberry32")


@dataclass
class Search:
    trial: Trial
    workers: int
    depth: int
    near_misses: list[Recipe] = field(default_factory=list)  # plain, and right on the first dice
    _tried: set[Box] = field(default_factory=set)

    def run(self, earlier: Iterable[Recipe] = ()) -> list[Fit]:
        """The best fits to all the evidence or, failing that, to each date that has one.

        Recipes from an `earlier` calibration are tried first.
        """
        found = self._trying(earlier)
        for step in self._steps() if not found and len(self.trial.anchor.dice) >= 5 else ():
            if found := step():
                break
        return found

    def _steps(self) -> Iterator[Callable[[], list[Fit]]]:
        several = len(self.trial.first_rolls) > 1
        bands = [partial(self._band, n) for n in (_BANDS if several else _BANDS_FOR_ONE_DATE)]
        yield partial(self._band, _BANDS[0], alone=True)
        yield from bands[1 : 2 if self.depth == GLANCE else 3]
        if self.depth < LIKELY_STATES:
            return
        searches = [
            SeedSearch(self._explainer, dealer, _worth_factors(dealer, several)).run
            for dealer in sorted(states.SEARCHED, key=lambda one: one.generator != "mulberry32")
            if enough_for_a_search(self.trial)
        ]
        yield from searches[:2]
        if self.depth < EVERYTHING:
            return
        yield from bands[3:4]
        yield from searches[2:]
        yield from bands[4:]
        # All that took the anchor's first roll on trust.
        if several:
            yield self._from_another_date
        elif searches:
            yield SeedSearch(self._explainer, _LIKELIEST, later_roll=True).run

    def _trying(self, recipes: Iterable[Recipe]) -> list[Fit]:
        fits = (fit for recipe in dict.fromkeys(recipes) for fit in self.trial.fits(recipe))
        return self._explainer.settled(fits)

    def _band(self, seconds: float, *, alone: bool = False) -> list[Fit]:
        boxes = self._catalogue.within(seconds, after_states=seconds > _BANDS[2])
        fresh = [box for box in boxes if box not in self._tried]
        self._tried.update(() if alone and len(self.trial.first_rolls) > 1 else fresh)
        openings = Sifter(self.trial, self.workers, alone).openings(fresh)
        self.near_misses += [opening.recipe for opening in openings[:_NEAR_MISSES]] * alone
        return self._explainer.settled(self._explainer.explained(openings))

    def _from_another_date(self) -> list[Fit]:
        first = self.trial.anchor.date
        order = sorted(self.trial.sightings, key=lambda sighting: sighting.date == first)
        other = Search(Trial(order, self.trial.plainness), self.workers, CATALOGUE)
        fits = other._band(_BANDS[2]) or SeedSearch(other._explainer, _LIKELIEST).run()
        return self._trying(fit.recipe for fit in fits if fit.recipe.date)

    @functools.cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.trial, self.workers)

    @functools.cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(list(self.trial.first_rolls)[:3], self.trial.plainness.clues)


def _worth_factors(dealer: Dealer, several_dates: bool) -> bool:
    likely = dealer.face == "floor" or dealer.generator == _LIKELIEST.generator
    return states.counts(dealer) and (dealer == _LIKELIEST or (likely and several_dates))

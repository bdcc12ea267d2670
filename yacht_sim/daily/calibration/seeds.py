"""A date's seed, from the search of every state; and from that seed to a recipe for all dates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.calibration import states
from yacht_sim.daily.calibration.catalogue import Catalogue
from yacht_sim.daily.calibration.explaining import MOST_OPENINGS, Explainer, offsets
from yacht_sim.daily.calibration.factors import FactorSearch, reseeded
from yacht_sim.daily.calibration.openings import Opening, Sifter
from yacht_sim.daily.calibration.sifting import Dealer
from yacht_sim.daily.calibration.trial import MOST_COINCIDENCE, Fit, Trial
from yacht_sim.daily.calibration.twins import with_twins
from yacht_sim.daily.sources.hashes import NO_HASH
from yacht_sim.daily.sources.layout import LAYOUTS
from yacht_sim.daily.sources.recipe import Recipe

DICE_FOR_A_SEARCH = 20

_DICE_FOR_A_SEED = 15
_SECONDS_TO_EXPLAIN = (0.4, 2.0, 10.0)  # of the catalogue, in turn
_HIDDEN_FACTORS = 12
_ONE_STREAM = [layout for layout in LAYOUTS if not layout.counters]
_PLAINLY_RESEEDED = [
    layout
    for layout in LAYOUTS
    if layout.counters and "die" not in layout.counters
    if layout.relics != "next-seed" and not layout.running_on
]


def enough_for_a_search(trial: Trial) -> bool:
    """Fifteen dice leave a few states of the 2**32, among which a second date can choose."""
    dice = [len(sighting.dice) for sighting in trial.sightings]
    return dice[0] >= DICE_FOR_A_SEARCH or (dice[0] >= 15 and sum(dice) >= DICE_FOR_A_SEARCH + 5)


@dataclass(frozen=True)
class SeedSearch:
    explainer: Explainer
    dealer: Dealer
    reseeded: bool = False  # whether to seek the factors of counters too, which is slow
    later_roll: bool = False  # start from the second play, in case the first roll has a slip

    def run(self) -> list[Fit]:
        """Fits for every date or, failing that, for each date that has a seed."""
        trial = self.explainer.trial
        first, *others = map(trial.on, trial.first_rolls)
        fits = self._seeds(first)
        for day in dict.fromkeys(fit.recipe for fit in fits[:4]):
            if every_date := self.explainer.settled(self._for_every_date(day)):
                return every_date
        fits = first.convincing(fits)
        for other in filter(enough_for_a_search, others if fits else []):
            reseeded = bool(fits[0].layout.counters) and states.counts(self.dealer)
            search = SeedSearch(self.explainer, self.dealer, reseeded)
            fits += other.convincing(search._seeds(other))
        return fits

    def _seeds(self, trial: Trial) -> list[Fit]:
        """For a trial of one date."""
        anchor, workers = trial.anchor, self.explainer.workers
        second_play = [len(point.thrown) for point in anchor.throws if not point.plays]
        at = sum(second_play) if self.later_roll else 0
        if len(anchor.dice) < at + 5:
            return []
        starts = states.sieve(self.dealer, anchor.dice[at : at + 5], workers)
        placings = {
            (tuple((a.draw, f) for a, f in trial.dice_of(anchor.date, x).items()), dice[at].draw)
            for x in _ONE_STREAM
            if len(dice := anchor.placed(x).dice) > at
        }
        seeds = {s for dice, draw in placings for s in starts.dealing(dict(dice), draw, workers)}
        fits = [fit for seed in sorted(seeds) for fit in trial.fits(self._recipe(seed))]
        if not trial.convincing(fits) and not self.later_roll:
            firsts = starts.seeds() if self.reseeded else self._first_seeds(trial, starts)
            if len(firsts):
                return self._with_factors(trial, firsts) or fits
        return sorted(fits, key=lambda fit: len(fit.slips))

    def _first_seeds(self, trial: Trial, starts: states.Starts) -> Ints:
        """Of a game that reseeds, if its first stream alone is long enough to show its seed."""
        streams = {
            tuple((address.draw, face) for address, face in dice.items() if not any(address.key))
            for layout in _PLAINLY_RESEEDED
            for dice in [trial.dice_of(trial.anchor.date, layout)]
        }
        long = (dict(stream) for stream in streams if len(stream) >= _DICE_FOR_A_SEED)
        found = {seed for dice in long for seed in starts.dealing(dice, 0, self.explainer.workers)}
        return np.array(sorted(found), np.int64)

    def _with_factors(self, trial: Trial, seeds: Ints) -> list[Fit]:
        factors, workers = self.explainer.factors((), 2**21), self.explainer.workers
        search = FactorSearch(trial, {trial.anchor.date: seeds}, (), self.dealer, factors, workers)
        fits = [
            fit
            for layout in _PLAINLY_RESEEDED
            for found in search.solve(layout)
            for fit in trial.fits(
                reseeded(self._recipe(seeds.item(found.seed)), 0, found), [layout]
            )
        ]
        return with_twins(trial, fits) if trial.convincing(fits) else []

    def _recipe(self, seed: int) -> Recipe:
        return Recipe(None, NO_HASH, *self.dealer, number=seed)

    def _for_every_date(self, day: Recipe) -> list[Fit]:
        explainer, trial = self.explainer, self.explainer.trial
        for openings in self._openings(day):
            fits = explainer.explained(openings, MOST_OPENINGS)
            if any(trial.luck_in_seeds(fit) <= MOST_COINCIDENCE for fit in fits):
                return fits
        return []

    def _openings(self, day: Recipe) -> Iterator[list[Opening]]:
        """Recipes that give the anchor's date this seed, a batch at a time, the cheapest first."""
        explainer, trial = self.explainer, self.explainer.trial
        stream = tuple(day.faces(day.outputs(trial.anchor.date, (((), 14),))).tolist())
        constants = [step.constant for step in offsets(day)]
        known = Catalogue(
            list(trial.first_rolls)[:3], trial.plainness.clues, self.dealer, constants
        )

        def listed(seconds: float) -> list[Opening]:
            found = Sifter(trial, explainer.workers, stream=stream).openings(known.within(seconds))
            return [opening._replace(factors=day.factors) for opening in found]

        yield listed(_SECONDS_TO_EXPLAIN[0])
        if len(trial.first_rolls) > 1:
            yield explainer.origins(day)
            yield from map(listed, _SECONDS_TO_EXPLAIN[1:])
            # A counter that never moved, but starts from 1, left its factor in the seed.
            yield explainer.origins(day, _HIDDEN_FACTORS) if day.factors else []

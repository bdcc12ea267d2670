"""A date's seed, from the search of every state; and from that seed to a recipe for all dates."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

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
from yacht_sim.daily.recipes.hashes import NO_HASH
from yacht_sim.daily.recipes.layout import LAYOUTS
from yacht_sim.daily.recipes.recipe import Recipe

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
        fits, first_seeds = self._seeds(first)
        for day in dict.fromkeys(fit.recipe for fit in fits[:4]):
            if every_date := self.explainer.settled(self._for_every_date(self._openings(day))):
                return every_date
        for day in map(self._recipe, first_seeds[:2] if others and not fits else ()):
            if every_date := self.explainer.settled(self._for_every_date(self._labelled(day))):
                return every_date
        fits = first.convincing(fits)
        for other in filter(enough_for_a_search, others if fits else []):
            reseeded = bool(fits[0].layout.counters) and states.counts(self.dealer)
            search = SeedSearch(self.explainer, self.dealer, reseeded)
            fits += other.convincing(search._seeds(other)[0])
        return fits

    def _seeds(self, trial: Trial) -> tuple[list[Fit], list[int]]:
        """For a trial of one date: its fits, and any seeds that deal just its first stream."""
        anchor, workers = trial.anchor, self.explainer.workers
        second_play = [len(point.thrown) for point in anchor.throws if not point.plays]
        at = sum(second_play) if self.later_roll else 0
        if len(anchor.dice) < at + 5:
            return [], []
        starts = states.sieve(self.dealer, anchor.dice[at : at + 5], workers)
        placings = {
            (tuple((a.draw, f) for a, f in trial.dice_of(anchor.date, x).items()), dice[at].draw)
            for x in _ONE_STREAM
            if len(dice := anchor.placed(x).dice) > at
        }
        seeds = {s for dice, draw in placings for s in starts.dealing(dict(dice), draw, workers)}
        fits = [fit for seed in sorted(seeds) for fit in trial.fits(self._recipe(seed))]
        if trial.convincing(fits) or self.later_roll:
            return sorted(fits, key=lambda fit: len(fit.slips)), []
        firsts = self._first_seeds(trial, starts)
        tried = starts.seeds() if self.reseeded else np.array(firsts, np.int64)
        return (self._with_factors(trial, tried) if len(tried) else []) or fits, firsts

    def _first_seeds(self, trial: Trial, starts: states.Starts) -> list[int]:
        """Of a game that reseeds, if its first stream alone is long enough to show its seed."""
        streams = {
            tuple((address.draw, face) for address, face in dice.items() if not any(address.key))
            for layout in _PLAINLY_RESEEDED
            for dice in [trial.dice_of(trial.anchor.date, layout)]
        }
        found: dict[int, int] = {}  # by the most dice that each deals without a slip
        for dice in sorted((dict(one) for one in streams if len(one) >= _DICE_FOR_A_SEED), key=len):
            for seed in starts.dealing(dice, 0, self.explainer.workers):
                faces = self._stream(self._recipe(seed), max(dice) + 1)
                if all(faces[draw] == face for draw, face in dice.items()):
                    found[seed] = len(dice)
        return sorted(found, key=lambda seed: -found[seed])

    def _stream(self, day: Recipe, count: int) -> tuple[int, ...]:
        outputs = day.outputs(self.explainer.trial.anchor.date, (((), count),))
        return tuple(day.faces(outputs).tolist())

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

    def _for_every_date(self, batches: Iterator[list[Opening]]) -> list[Fit]:
        explainer, trial = self.explainer, self.explainer.trial
        for openings in batches:
            fits = explainer.explained(openings, MOST_OPENINGS)
            if any(trial.luck_in_seeds(fit) <= MOST_COINCIDENCE for fit in fits):
                return fits
        return []

    def _openings(self, day: Recipe) -> Iterator[list[Opening]]:
        """Recipes that give the anchor's date this seed, a batch at a time, the cheapest first."""
        explainer, trial = self.explainer, self.explainer.trial
        constants = [step.constant for step in offsets(day)]
        known = Catalogue(
            list(trial.first_rolls)[:3], trial.plainness.clues, self.dealer, constants
        )

        listed = partial(self._listed, day, known)
        yield listed(_SECONDS_TO_EXPLAIN[0])
        if len(trial.first_rolls) > 1:
            # To a hash that adds each character, a counter that ends the text has the factor 1.
            yield from islice(self._labelled(day), 1 in day.factors)
            yield explainer.origins(day)
            yield from map(listed, _SECONDS_TO_EXPLAIN[1:])
            # A counter that never moved, but starts from 1, left its factor in the seed.
            yield explainer.origins(day, _HIDDEN_FACTORS) if day.factors else []

    def _labelled(self, day: Recipe) -> Iterator[list[Opening]]:
        """The same for a first seed that no factors explain: the counters may be in the text."""
        trial = self.explainer.trial
        dates, clues = list(trial.first_rolls)[:3], trial.plainness.clues
        known = Catalogue(dates, clues, self.dealer, labels=True)
        yield from (self._listed(day, known, seconds) for seconds in _SECONDS_TO_EXPLAIN[1:])

    def _listed(self, day: Recipe, known: Catalogue, seconds: float) -> list[Opening]:
        sifter = Sifter(self.explainer.trial, self.explainer.workers, stream=self._stream(day, 14))
        return [one._replace(factors=day.factors) for one in sifter.openings(known.within(seconds))]

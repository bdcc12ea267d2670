"""The search for a recipe: a list of steps from the evidence to candidates, the cheapest first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from yacht_sim.daily.calibration.bulk import Roller
from yacht_sim.daily.calibration.candidates import Candidate, candidates
from yacht_sim.daily.calibration.catalogue import LIKELIEST, Batch, catalogue
from yacht_sim.daily.calibration.factors import FactorSearch, likely_factors
from yacht_sim.daily.calibration.fitting import MOST_SOLVED, Fitter
from yacht_sim.daily.calibration.groups import unique
from yacht_sim.daily.calibration.origins import offsets, origins
from yacht_sim.daily.calibration.states import scan
from yacht_sim.daily.calibration.trial import Fit, Trial
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH
from yacht_sim.daily.recipes.layout import ONE_STREAM, PLAINLY_RESEEDED
from yacht_sim.daily.recipes.recipe import Recipe

GLANCE, CATALOGUE, LIKELY_STATES, EVERYTHING = range(4)  # how deep to go

_DICE_FOR_A_SEED = 15


class Try(NamedTuple):
    depth: int
    step: Callable[["Search"], list[Candidate]]
    from_a_seed: bool = False


class Search:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.fitter, self.several = trial, Fitter(trial), len(trial.first_rolls) > 1
        self.found: list[Fit] = []
        self.near_misses: list[Recipe] = []  # likely ones that deal the first dice
        # From the last scan: seeds that deal the whole first date, or just its first stream.
        self.days: list[Recipe] = []
        self.first_streams: list[Recipe] = []
        self.tried: set[Batch] = set()
        dice = trial.runs[0].dice
        # Many a broken recipe only counts round and round, so such dice would single out none.
        repeating = len(dice) >= 15 and any(dice[n:] == dice[:-n] for n in (4, 5, 6))
        self._left = list(_steps()) if len(dice) >= 5 and not repeating else []

    def until(self, depth: int) -> list[Fit]:
        """The best fits for every date or, failing that, for the first. It may be called again."""
        while self._left and self._left[0].depth <= depth:
            _, step, from_a_seed = self._left.pop(0)
            if self.found and (not from_a_seed or self.found[0].recipe.date):
                self._left = []
            elif fits := self.fitter.of_candidates(step(self), MOST_SOLVED if from_a_seed else 12):
                better = self.trial.for_every_date(fits) or not (self.found or from_a_seed)
                self.found = fits if better else self.found
        return self.found


def _steps() -> Iterator[Try]:
    """The catalogue is given so many seconds for several dates, and so many for one."""
    scanned = [name for name, generator in GENERATORS.items() if generator.scanned]
    rollers = [Roller(name, face) for face in ("floor", "modulo") for name in scanned]
    rollers.sort(key=lambda roller: roller.generator != LIKELIEST.generator)
    yield Try(GLANCE, _likeliest_on_the_first_date)
    yield Try(GLANCE, partial(_from_the_catalogue, 0.4, 0.25))
    yield Try(CATALOGUE, partial(_from_the_catalogue, 2, 0.7))
    yield from _scanning(LIKELY_STATES, rollers[:2])
    yield Try(EVERYTHING, partial(_from_the_catalogue, 10, 0))
    yield from _scanning(EVERYTHING, rollers[2:])
    yield Try(EVERYTHING, partial(_from_the_catalogue, 26, 0))
    yield Try(EVERYTHING, partial(_from_the_catalogue, 50, 0))
    yield from _scanning(EVERYTHING, [LIKELIEST], second_play=True)


def _scanning(depth: int, rollers: list[Roller], second_play: bool = False) -> Iterator[Try]:
    for roller in rollers:
        yield Try(depth, partial(every_state, roller, second_play))
        for step in (
            partial(_making_the_seed, 0.4),
            partial(_labelling_the_seed, 2),
            partial(_solving_for_the_seed, 0),
            partial(_making_the_seed, 2),
            partial(_making_the_seed, 10),
            partial(_labelling_the_seed, 10),
            partial(_solving_for_the_seed, 12),
        ):
            yield Try(depth, step, from_a_seed=True)


def _likeliest_on_the_first_date(search: Search) -> list[Candidate]:
    batches = catalogue(search.trial.prior).within(0.05)
    search.tried.update(() if search.several else batches)
    found = candidates(search.trial, batches, alone=True)
    search.near_misses = [one.recipe for one in found[:12]]
    return found


def _from_the_catalogue(seconds: float, for_one_date: float, search: Search) -> list[Candidate]:
    """One date cannot vouch for an unlikely recipe, so it gets less time."""
    seconds = seconds if search.several else for_one_date
    batches = catalogue(search.trial.prior).within(seconds, scanned=seconds > 2)
    fresh = [batch for batch in batches if batch not in search.tried]
    search.tried.update(fresh)
    return candidates(search.trial, fresh)


def every_state(roller: Roller, second_play: bool, search: Search) -> list[Candidate]:
    """The first date's seed. From its `second_play`, in case the very first roll has a slip."""
    trial, search.days, search.first_streams = search.trial.on(search.trial.first_date), [], []
    run, date = trial.runs[0], trial.first_date
    at = sum(len(point.thrown) for point in run.throws if not point.plays) * second_play
    if not search.trial.enough_for_a_scan or len(run.dice) < at + 5 or (at and search.several):
        return []
    states, recipe = (
        scan(roller, run.dice[at : at + 5], trial.workers),
        Recipe(None, NO_HASH, *roller),
    )
    streams = {
        (placed[at].draw, (*((a.draw, face) for a, face in dice.items() if not any(a.key)),))
        for layout in (*ONE_STREAM, *PLAINLY_RESEEDED * (not at))
        for placed, dice in [(run.placed(layout).dice, trial.dice_of(date, layout))]
        if len(placed) > at
    }
    longest = sorted(streams, key=lambda stream: (-len(stream[1]), stream))
    found = (states.dealing(dict(d), draw) for draw, d in longest if len(d) >= _DICE_FOR_A_SEED)
    seeds = unique(chain.from_iterable(found))
    fits = [fit for seed in seeds for fit in trial.fits(replace(recipe, number=seed))]
    if not (trial.convincing(fits) or at):
        # Trying factors on all that throw the first roll is slow, so only likely rollers get that.
        likely = roller == LIKELIEST or (search.several and search.trial.prior.roller(roller) < 7)
        tried = states.seeds if likely and GENERATORS[roller.generator].stride else np.array(seeds)
        factors = likely_factors(trial.prior, (), 2**21) if len(tried) else tried
        solver = FactorSearch(trial, {date: tried}, (), roller, factors)
        solved = solver.fits(
            PLAINLY_RESEEDED * bool(len(tried)), lambda n: replace(recipe, number=tried.item(n))
        )
        fits = trial.convincing(solved) or fits
    search.days = [*unique(fit.recipe for fit in sorted(fits, key=lambda fit: fit.faults))][:4]
    if search.several and not fits:
        search.first_streams = [replace(recipe, number=seed) for seed in seeds[:2]]
    return [Candidate(day) for day in search.days]


def _making_the_seed(seconds: float, search: Search) -> list[Candidate]:
    return _with_the_seed(search, search.days * (search.several or seconds < 1), seconds, False)


def _labelling_the_seed(seconds: float, search: Search) -> list[Candidate]:
    """To a hash that adds each character, a counter that ends the text has the factor 1."""
    by_one = [day for day in search.days if 1 in day.factors and search.several and seconds <= 2]
    return _with_the_seed(search, by_one + search.first_streams, seconds, True)


def _solving_for_the_seed(hidden: int, search: Search) -> list[Candidate]:
    """A counter that never moved, but starts from 1, left its factor `hidden` in the seed."""
    days = (day for day in search.days if day.factors or not hidden)
    return [found for day in days for found in origins(search.trial, day, hidden)]


def _with_the_seed(
    search: Search, days: list[Recipe], seconds: float, labelled: bool
) -> list[Candidate]:
    trial, found = search.trial, []
    streams = {day: day.roll(trial.first_date, (((0,) * len(day.first), 14),)) for day in days}
    for stream in unique(streams.values()):
        alike = [day for day in days if streams[day] == stream]
        constants = unique(step.constant for day in alike for step in offsets(day) if not labelled)
        batches = catalogue(trial.prior, Roller.of(alike[0]), constants, labelled).within(seconds)
        factors = unique(factor for day in alike for factor in day.factors)
        found += [
            one._replace(factors=factors) for one in candidates(trial, batches, stream=stream)
        ]
    return found

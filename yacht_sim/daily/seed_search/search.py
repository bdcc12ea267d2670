"""The search for a recipe: a list of steps from the evidence to candidates, the cheapest first."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.seed_search.bulk import Roller
from yacht_sim.daily.seed_search.candidates import Candidate, candidates
from yacht_sim.daily.seed_search.catalogue import LIKELIEST, Batch, catalogue
from yacht_sim.daily.seed_search.fitting import MOST_SOLVED, Fitter
from yacht_sim.daily.seed_search.groups import unique
from yacht_sim.daily.seed_search.origins import offsets, origins
from yacht_sim.daily.seed_search.search_input import Fit, Trial
from yacht_sim.daily.seed_search.seeds import find_seeds

GLANCE, CATALOGUE, ONE_SCAN, LIKELY_STATES, EVERYTHING = range(5)  # how deep to go


class SearchStep(NamedTuple):
    depth: int
    take: Callable[["Search"], list[Candidate]]
    from_a_seed: bool = False  # it asks what made the seed that the last scan found


class Search:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.fitter, self.several = trial, Fitter(trial), len(trial.first_rolls) > 1
        self.found: list[Fit] = []
        self.near_misses: list[Recipe] = []  # likely ones that deal the first dice
        self.tried: set[Batch] = set()
        self.seeds: list[Recipe] = []  # from the last scan, that deal the whole first date
        self.first_seeds: list[Recipe] = []  # or, with none, just its first stream
        dice = trial.runs[0].dice
        # Many a broken recipe only counts round and round, so such dice would single out none.
        repeating = len(dice) >= 15 and any(dice[n:] == dice[:-n] for n in (4, 5, 6))
        self._left = list(_steps(self.several)) if len(dice) >= 5 and not repeating else []

    def until(self, depth: int) -> list[Fit]:
        """The best fits for every date or, failing that, for the first. It may be called again."""
        while self._left and self._left[0].depth <= depth:
            _, take, from_a_seed = self._left.pop(0)
            if self.found and (not from_a_seed or self.found[0].recipe.date):
                self._left = []
            elif fits := self.fitter.of_candidates(take(self), MOST_SOLVED if from_a_seed else 12):
                better = self.trial.for_every_date(fits) or not (self.found or from_a_seed)
                self.found = fits if better else self.found
        return self.found


def _steps(several: bool) -> Iterator[SearchStep]:
    """A step that reads the catalogue is given the seconds that it may spend there.

    One date can prove little, so it gets few steps.
    """
    scanned = [name for name, generator in GENERATORS.items() if generator.scanned]
    rollers = [Roller(name, face) for face in ("floor", "modulo") for name in scanned]
    rollers.sort(key=lambda roller: roller.generator != LIKELIEST.generator)
    from_a_seed = [
        partial(_making_the_seed, 0.4),
        partial(_labelling_the_seed, 2),
        partial(_solving_for_the_seed, hidden=0),
        partial(_making_the_seed, 2),
        partial(_making_the_seed, 10),
        partial(_labelling_the_seed, 10),
        partial(_solving_for_the_seed, hidden=12),
    ][: None if several else 1]

    def scans(depth: int, some: list[Roller], second_play: bool = False) -> Iterator[SearchStep]:
        for roller in some:
            yield SearchStep(depth, partial(_every_state, roller, second_play))
            yield from (SearchStep(depth, step, from_a_seed=True) for step in from_a_seed)

    yield SearchStep(GLANCE, _likeliest_on_the_first_date)
    yield SearchStep(GLANCE, partial(_from_the_catalogue, 0.4 if several else 0.25))
    yield SearchStep(CATALOGUE, partial(_from_the_catalogue, 2 if several else 0.7))
    yield from scans(ONE_SCAN, rollers[:1])
    yield from scans(LIKELY_STATES, rollers[1:2])
    if several:
        yield SearchStep(EVERYTHING, partial(_from_the_catalogue, 10))
    yield from scans(EVERYTHING, rollers[2:])
    if several:
        yield SearchStep(EVERYTHING, partial(_from_the_catalogue, 26))
        yield SearchStep(EVERYTHING, partial(_from_the_catalogue, 50))
    else:  # in case the very first roll has a slip
        yield from scans(EVERYTHING, [LIKELIEST], second_play=True)


def _likeliest_on_the_first_date(search: Search) -> list[Candidate]:
    batches = catalogue(search.trial.prior).within(0.05)
    search.tried.update(() if search.several else batches)
    found = candidates(search.trial, batches, alone=True)
    search.near_misses = [one.recipe for one in found[:12]]
    return found


def _from_the_catalogue(seconds: float, search: Search) -> list[Candidate]:
    batches = catalogue(search.trial.prior).within(seconds, scanned=seconds > 2)
    fresh = [batch for batch in batches if batch not in search.tried]
    search.tried.update(fresh)
    return candidates(search.trial, fresh)


def _every_state(roller: Roller, second_play: bool, search: Search) -> list[Candidate]:
    trial, run = search.trial, search.trial.runs[0]
    at = sum(len(point.thrown) for point in run.throws if not point.plays) if second_play else 0
    if not trial.enough_for_a_scan or len(run.dice) < at + 5:
        return []
    likely = roller == LIKELIEST or (search.several and trial.prior.roller(roller) < 7)
    fits, first_seeds = find_seeds(trial.on(trial.first_date), roller, thorough=likely, at=at)
    search.seeds = list(unique(fit.recipe for fit in fits)[:4])
    search.first_seeds = [] if fits else first_seeds[:2]
    return [Candidate(seed) for seed in search.seeds]


def _making_the_seed(seconds: float, search: Search) -> list[Candidate]:
    return _with_a_seed(search.trial, search.seeds, seconds, labelled=False)


def _labelling_the_seed(seconds: float, search: Search) -> list[Candidate]:
    """To a hash that adds each character, a counter that ends the text has the factor 1."""
    seeds = [seed for seed in search.seeds if 1 in seed.factors] + search.first_seeds
    return _with_a_seed(search.trial, seeds, seconds, labelled=True)


def _solving_for_the_seed(search: Search, hidden: int) -> list[Candidate]:
    """A counter that never moved, but starts from 1, left its factor `hidden` in the seed."""
    seeds = (seed for seed in search.seeds if seed.factors or not hidden)
    return [found for seed in seeds for found in origins(search.trial, seed, hidden)]


def _with_a_seed(
    trial: Trial, seeds: list[Recipe], seconds: float, labelled: bool
) -> list[Candidate]:
    """With the roller known, the same seconds reach far deeper into the catalogue."""
    found: list[Candidate] = []
    streams = {seed: seed.roll(trial.first_date, (((), 14),)) for seed in seeds}
    for stream in unique(streams.values()):
        alike = [seed for seed in seeds if streams[seed] == stream]
        constants = unique(step.constant for seed in alike for step in offsets(seed))
        batches = catalogue(trial.prior, Roller.of(alike[0]), constants, labelled).within(seconds)
        factors = unique(factor for seed in alike for factor in seed.factors)
        some = candidates(trial, batches, stream=stream)
        found += (one._replace(factors=factors) for one in some)
    return found

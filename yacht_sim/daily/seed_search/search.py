"""The steps of the search for a recipe, the cheapest first, and the loop that takes them.

A recipe is a guess at how the game computes its dice from the date. Each step returns candidates,
which are recipes that deal the first dice seen. They are then checked against the whole of the
observed runs, and one that passes is a fit. There are three kinds of step:

- Try the catalogue, which is the recipes that known parts can make, for a given number of seconds.
- Scan every state of one generator for the first date's seed.
- After a scan, try to explain how the date became that seed.

A search can be stopped at some depth and carried on later:

    search = Search(inputs)
    fits = search.run_until(CATALOGUE) or search.run_until(EVERYTHING)
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.seed_search.catalogue import (
    LIKELIEST_CONFIG,
    Batch,
    Candidate,
    build_catalogue,
    find_candidates,
)
from yacht_sim.daily.seed_search.choices import unique
from yacht_sim.daily.seed_search.fitting import MAX_FACTOR_SEARCHES, Fitter
from yacht_sim.daily.seed_search.search_input import Fit, SearchInput
from yacht_sim.daily.seed_search.seed_kernels import GeneratorConfig
from yacht_sim.daily.seed_search.solve_constants import counter_offsets, solve_for_seed
from yacht_sim.daily.seed_search.state_scan import scan_for_seeds
from yacht_sim.game.dice import Faces

# How deep a search may go. Each depth includes those before it.
QUICK = 0  # the likeliest recipes, for under half a second
CATALOGUE = 1  # the catalogue, for up to two seconds
ONE_SCAN = 2  # every state of mulberry32
LIKELY_STATES = 3  # every state of mulberry32 again, with faces taken modulo 6
EVERYTHING = 4  # the other generators, and much more of the catalogue

_FEW_FACTOR_SEARCHES = 12  # for candidates that no scanned seed supports
_MAX_NEAR_MISSES = 12
_LIKELY_CONFIG_BITS = 7  # A generator gets a thorough scan if over one game in 2**7 may use it.
_DICE_TO_IDENTIFY_A_SEED = 14


class _SearchStep(NamedTuple):
    depth: int
    find_candidates: Callable[[], list[Candidate]]
    explains_a_seed: bool = False  # whether it works from the seeds that the last scan found


class Search:
    """One search, with the steps that it has yet to take and the best fits so far."""

    def __init__(self, inputs: SearchInput) -> None:
        self.inputs = inputs
        self.fitter = Fitter(inputs)
        self.best_fits: list[Fit] = []
        self.near_misses: list[Recipe] = []  # likely recipes that deal the first dice
        self._several_dates = len(inputs.first_rolls) > 1
        self._tried_batches: set[Batch] = set()
        # The last scan's seeds that deal all of the first date's dice. If it found none, there may
        # be partial seeds, which deal them only until the game first reseeds.
        self._seeds: list[Recipe] = []
        self._partial_seeds: list[Recipe] = []
        self._steps = deque(
            self._all_steps() if _can_identify_a_recipe(inputs.runs[0].dice) else ()
        )

    def run_until(self, depth: int) -> list[Fit]:
        """Take the steps up to this depth, and return the best fits.

        They are recipes for every date if there are any, and otherwise the first date's seeds.
        """
        while self._steps and self._steps[0].depth <= depth:
            step = self._steps.popleft()
            # Once something fits, the only work left is to explain a fit that is just a seed.
            if self.best_fits and (self.best_fits[0].recipe.date or not step.explains_a_seed):
                self._steps.clear()
                break
            searches = MAX_FACTOR_SEARCHES if step.explains_a_seed else _FEW_FACTOR_SEARCHES
            fits = self.fitter.fit_candidates(step.find_candidates(), searches)
            any_fit_will_do = not (self.best_fits or step.explains_a_seed)
            if any_fit_will_do or self.inputs.holds_for_every_date(fits):
                self.best_fits = fits
        return self.best_fits

    def _all_steps(self) -> Iterator[_SearchStep]:
        """Yield the steps in order. One date can prove little, so it gets fewer."""
        several_dates = self._several_dates
        generators = [name for name, generator in GENERATORS.items() if generator.fully_searched]
        configs = [
            GeneratorConfig(name, face) for face in ("floor", "modulo") for name in generators
        ]
        configs.sort(key=lambda config: config.generator != LIKELIEST_CONFIG.generator)

        yield _SearchStep(QUICK, self._try_likeliest_on_first_date)
        yield self._catalogue_step(QUICK, seconds=0.4 if several_dates else 0.25)
        yield self._catalogue_step(CATALOGUE, seconds=2 if several_dates else 0.7)
        yield from self._scan_steps(ONE_SCAN, configs[0])
        yield from self._scan_steps(LIKELY_STATES, configs[1])
        if several_dates:
            yield self._catalogue_step(EVERYTHING, seconds=10)
        for config in configs[2:]:
            yield from self._scan_steps(EVERYTHING, config)
        if several_dates:
            yield self._catalogue_step(EVERYTHING, seconds=26)
            yield self._catalogue_step(EVERYTHING, seconds=50)
        else:  # The very first roll may have been mistyped, so scan for a later one.
            yield from self._scan_steps(EVERYTHING, LIKELIEST_CONFIG, from_second_play=True)

    def _catalogue_step(self, depth: int, seconds: float) -> _SearchStep:
        return _SearchStep(depth, partial(self._try_catalogue, seconds))

    def _scan_steps(
        self, depth: int, config: GeneratorConfig, from_second_play: bool = False
    ) -> Iterator[_SearchStep]:
        """Yield a scan, and then the attempts to explain any seed that it finds."""
        yield _SearchStep(depth, partial(self._scan, config, from_second_play))
        attempts = [partial(self._explain_without_labels, seconds=0.4)]
        if self._several_dates:
            attempts += [
                partial(self._explain_with_labels, seconds=2),
                partial(self._explain_by_solving, hidden_factors=0),
                partial(self._explain_without_labels, seconds=2),
                partial(self._explain_without_labels, seconds=10),
                partial(self._explain_with_labels, seconds=10),
                partial(self._explain_by_solving, hidden_factors=12),
            ]
        for attempt in attempts:
            yield _SearchStep(depth, attempt, explains_a_seed=True)

    def _try_likeliest_on_first_date(self) -> list[Candidate]:
        batches = build_catalogue(self.inputs.prior).best_batches(seconds=0.05)
        if not self._several_dates:  # With several, they are tried again on all the dates.
            self._tried_batches.update(batches)
        candidates = find_candidates(self.inputs, batches, first_date_only=True)
        self.near_misses = [candidate.recipe for candidate in candidates[:_MAX_NEAR_MISSES]]
        return candidates

    def _try_catalogue(self, seconds: float) -> list[Candidate]:
        after_scan = seconds > 2  # The longer steps all come after the scans of mulberry32.
        batches = build_catalogue(self.inputs.prior).best_batches(seconds, after_scan=after_scan)
        untried = [batch for batch in batches if batch not in self._tried_batches]
        self._tried_batches.update(untried)
        return find_candidates(self.inputs, untried)

    def _scan(self, config: GeneratorConfig, from_second_play: bool) -> list[Candidate]:
        inputs = self.inputs
        run = inputs.runs[0]
        first_die = 0
        if from_second_play:
            first_die = sum(len(throw.thrown) for throw in run.before_rolls if not throw.plays)
        if not inputs.enough_for_a_scan or len(run.dice) < first_die + 5:
            return []
        thorough = config == LIKELIEST_CONFIG or (
            self._several_dates and inputs.prior.config_bits(config) < _LIKELY_CONFIG_BITS
        )
        one_date = inputs.for_dates(inputs.first_date)
        scan = scan_for_seeds(one_date, config, thorough=thorough, first_die=first_die)
        self._seeds = list(unique(fit.recipe for fit in scan.fits)[:4])
        self._partial_seeds = [] if scan.fits else scan.first_seeds[:2]
        return [Candidate(seed) for seed in self._seeds]

    def _explain_without_labels(self, seconds: float) -> list[Candidate]:
        return self._explain_by_catalogue(self._seeds, seconds, labelled=False)

    def _explain_with_labels(self, seconds: float) -> list[Candidate]:
        """Look for a text that ends in counters, for seeds whose reseeding no factors explain.

        A seed with the factor 1 is tried too. If a hash ends by adding the last character, then a
        counter at the end of the text raises the seed by 1 each time, just as that factor would.
        """
        seeds = [seed for seed in self._seeds if 1 in seed.factors] + self._partial_seeds
        return self._explain_by_catalogue(seeds, seconds, labelled=True)

    def _explain_by_solving(self, hidden_factors: int) -> list[Candidate]:
        candidates = []
        for seed in self._seeds:
            if seed.factors or not hidden_factors:  # Only a game with counters can hide one.
                candidates += solve_for_seed(self.inputs, seed, hidden_factors)
        return candidates

    def _explain_by_catalogue(
        self, seeds: list[Recipe], seconds: float, labelled: bool
    ) -> list[Candidate]:
        """Search the catalogue for each seed. With the generator known, it gets much further."""
        first_dice = (((), _DICE_TO_IDENTIFY_A_SEED),)
        seeds_by_dice: dict[Faces, list[Recipe]] = {}
        for seed in seeds:
            seeds_by_dice.setdefault(
                seed.stream_faces(self.inputs.first_date, first_dice), []
            ).append(seed)

        candidates = []
        for dice, alike in seeds_by_dice.items():
            config = GeneratorConfig.from_recipe(alike[0])
            offsets = unique(step.constant for seed in alike for step in counter_offsets(seed))
            factors = unique(factor for seed in alike for factor in seed.factors)
            catalogue = build_catalogue(self.inputs.prior, config, offsets, labelled)
            batches = catalogue.best_batches(seconds)
            for candidate in find_candidates(self.inputs, batches, first_stream=dice):
                candidates.append(candidate._replace(likely_factors=factors))
        return candidates


def _can_identify_a_recipe(dice: Faces) -> bool:
    """Return whether there is at least a roll of dice, and they are not just a short cycle.

    Many broken recipes fall into such a cycle, so it would single out none of them.
    """
    is_cycle = len(dice) >= 15 and any(dice[period:] == dice[:-period] for period in (4, 5, 6))
    return len(dice) >= 5 and not is_cycle

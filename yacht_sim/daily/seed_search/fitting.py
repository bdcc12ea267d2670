"""From candidates to recipes that deal all of the evidence, with every rival that does so too."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import BY_FIRST_ROLL
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import UNSIGNED, Step, Steps, apply
from yacht_sim.daily.seed_search.bulk import Roller
from yacht_sim.daily.seed_search.candidates import Candidate
from yacht_sim.daily.seed_search.factors import FactorSearch, likely_factors
from yacht_sim.daily.seed_search.origins import has_lookalikes, origins
from yacht_sim.daily.seed_search.rivals import with_rivals
from yacht_sim.daily.seed_search.search_input import BITS_A_DIE, Fit, Trial

MOST_SOLVED = 60

_MOST_TRIED = 300  # candidates; and fits from one, as dice that so many deal single out none
_BITS_A_SLIP = 6
_RIVAL_BITS = 14  # a recipe with a solved constant is a rival if it is less likely by no more
_SOLVED_BITS = 42  # a first seed with more has a constant that was solved for
_SOLVED_CREDIT = 19  # bits for the dice, beyond first rolls, that gave the seed it was solved from


@dataclass
class Fitter:
    trial: Trial
    _fruitless: set[object] = field(default_factory=set)  # first seeds for which no factors exist

    def of_recipes(self, recipes: Iterable[Recipe]) -> list[Fit]:
        return self._with_rivals(
            fit for one in dict.fromkeys(recipes) for fit in self.trial.fits(one)
        )

    def of_candidates(self, candidates: Sequence[Candidate], solved: int) -> list[Fit]:
        """Factors are sought for the likeliest `solved` of them."""
        return self._with_rivals(self._fits(candidates, solved))

    def _with_rivals(self, fits: Iterable[Fit]) -> list[Fit]:
        trial, found = self.trial, self.trial.convincing(fits)
        if found and has_lookalikes(best := found[0].recipe):
            most = trial.prior.first_seed(best) + _RIVAL_BITS
            alike = [
                one for one in origins(trial, best) if trial.prior.first_seed(one.recipe) <= most
            ]
            found += self._fits(alike, MOST_SOLVED)
        return with_rivals(trial, found) if found else []

    def _fits(self, candidates: Sequence[Candidate], solved: int) -> list[Fit]:
        trial, fits = self.trial, list[Fit]()
        for one in candidates[:_MOST_TRIED]:
            fits += trial.fits(one.recipe, BY_FIRST_ROLL[one.each_die])
        if trial.convincing(fits):
            return fits
        margins = {one: self._margin(one) for one in candidates if _may_have_factors(one.recipe)}
        for thorough, least, most in ((False, -10, solved), (True, -3, 2)):
            for one in [one for one, margin in margins.items() if margin >= least][:most]:
                fits += islice(self._with_factors(one, thorough), _MOST_TRIED)
            if trial.convincing(fits):
                break
        return fits

    def _margin(self, candidate: Candidate) -> float:
        """By how many bits the first rolls that it deals outweigh its prior."""
        bits = self.trial.prior.recipe(candidate.recipe) + 8 * candidate.each_die
        if bits > _SOLVED_BITS:
            bits -= _SOLVED_CREDIT
        for date, roll in self.trial.first_rolls.items():
            wrong = sum(a != b for a, b in zip(candidate.first_roll(date), roll, strict=False))
            bits -= len(roll) * BITS_A_DIE - _BITS_A_SLIP * wrong**3
        return -bits

    def _with_factors(self, candidate: Candidate, thorough: bool) -> Iterator[Fit]:
        trial, recipe, roller = self.trial, candidate.recipe, Roller.of(candidate.recipe)
        count = int(min(2**21, 3e6 / roller.nanoseconds)) if thorough else 0
        factors = likely_factors(trial.prior, candidate.factors, count)
        layouts = [layout for layout in BY_FIRST_ROLL[candidate.each_die] if layout.key_size]
        for before, after in _places_for_counters(recipe):
            seeds = {date: int(apply(before, recipe.hashed(date))) for date in trial.first_rolls}
            task = *seeds.values(), after, roller, len(factors), candidate.each_die
            if task not in self._fruitless:
                self._fruitless.add(task)
                tables = {date: np.array([seed]) for date, seed in seeds.items()}
                search = FactorSearch(trial, tables, after, roller, factors)
                recipes = [replace(recipe, steps=before + after)]  # of the one seed in each table
                for fit in search.fits(layouts, recipes.__getitem__):
                    self._fruitless.discard(task)
                    yield fit


def _may_have_factors(recipe: Recipe) -> bool:
    return bool(recipe.date) and not recipe.labels and recipe.hash != UNHASHED_TEXT


def _places_for_counters(recipe: Recipe) -> Iterator[tuple[Steps, Steps]]:
    """The steps before and after. Counters leave no trace in the first seed, so any will do."""
    steps, wraps = recipe.steps, GENERATORS[recipe.generator].wraps
    for at in range(len(steps) + (not wraps or steps[-1:] != UNSIGNED)):
        if not (at < len(steps) and steps[at].name == "add"):  # the same as after it
            yield steps[:at], steps[at:]
    for cut in () if wraps else ("unsigned", "signed"):
        yield steps, (Step(cut),)

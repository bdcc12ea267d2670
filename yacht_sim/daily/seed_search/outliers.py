"""The best account of all the evidence, even if some of it must be left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.trust import DATES_TO_OUTWEIGH_A_RUN
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.seed_search.bulk import Roller
from yacht_sim.daily.seed_search.fitting import Fitter
from yacht_sim.daily.seed_search.groups import unique
from yacht_sim.daily.seed_search.search import CATALOGUE, EVERYTHING, GLANCE, ONE_SCAN, Search
from yacht_sim.daily.seed_search.search_input import Fit, Trial
from yacht_sim.daily.seed_search.seeds import find_seeds


def best_fits(search: Search, earlier: Sequence[Hypothesis], depth: int, strict: bool) -> list[Fit]:
    """For every date, or else for each date that has a seed. If `strict`, no run is set aside.

    A run that does not fit may be the one that shows the recipe wrong. So the search goes to its
    end before it gives one up, unless that is plainly of another game and well outnumbered.
    """
    trial, dated = search.trial, [t.recipe for t in earlier if t.recipe and t.recipe.date]
    if fits := search.fitter.of_recipes(dated):
        return fits
    for reach, last in ((min(depth, CATALOGUE), False), (depth, True)):
        if (fits := search.until(reach)) and fits[0].recipe.date:
            return fits
        if not strict and (last or len(trial.runs) > DATES_TO_OUTWEIGH_A_RUN):
            recipes = chain(dated, search.near_misses, _without_a_date(search, reach))
            tries = (_fits_to_most(trial, one, last, one in dated) for one in recipes)
            if most := next(filter(None, tries), None):
                return most
    dates = map(trial.on, trial.first_rolls)
    return [fit for date in dates for fit in _of_one_date(date, fits, earlier)]


def _without_a_date(search: Search, depth: int) -> Iterator[Recipe]:
    """A search rests on its first three dates, and most of all on the first."""
    dates = list(search.trial.first_rolls)
    for date in dates[: 3 if len(dates) > 2 else len(dates) - 1]:
        deep = depth == EVERYTHING and (date == dates[0] or search.found)
        rest = Search(search.trial.on(*(other for other in dates if other != date)))
        fits = rest.until(ONE_SCAN if deep else GLANCE)
        yield from (fit.recipe for fit in fits[:1] if fit.recipe.date)


def _fits_to_most(trial: Trial, recipe: Recipe, last: bool, wins_a_tie: bool) -> list[Fit]:
    hypotheses = (Hypothesis(recipe, one) for one in LAYOUTS if one.key_size == len(recipe.first))
    tries = ([check(hypothesis, run) for run in trial.runs] for hypothesis in hypotheses)
    checks = max(tries, key=lambda some: sum(one.fits for one in some))
    most = replace(trial, runs=[one.run for one in checks if one.fits])
    aside = [one for one in checks if not one.fits]
    plainly = all(one.foreign for one in aside)
    plainly &= len(most.first_rolls) >= DATES_TO_OUTWEIGH_A_RUN * len(aside)
    if not (len(most.runs) + wins_a_tie > len(aside) if last else plainly) or not most.runs:
        return []
    if not most.for_every_date(fits := Fitter(most).of_recipes([recipe])):
        return []
    return Fitter(trial).of_recipes(fit.recipe for fit in fits) or fits


def _of_one_date(trial: Trial, first: list[Fit], earlier: Sequence[Hypothesis]) -> list[Fit]:
    """`first` are the first date's fits. Its roller is likely to serve the other dates too."""
    if first and first[0].dates == [trial.first_date]:
        return first
    recipes = unique(t.recipe for t in earlier if t.recipe and t.date == trial.first_date)
    fits = [fit for recipe in recipes for fit in trial.fits(recipe)]
    if first and not fits and trial.enough_for_a_scan:
        like = first[0].recipe
        fits, _ = find_seeds(trial, Roller.of(like), thorough=bool(like.factors))
        return Fitter(trial).of_recipes(fit.recipe for fit in fits)
    return trial.convincing(fits) or [fit for fit in fits if not any(fit.faults)]

"""The entry point of the seed search: from observed runs to every hypothesis that fits them.

A recipe is a guess at how the game computes its random numbers from the date. A fit is a recipe
that deals the runs, with a layout that says which random number became which die. A hypothesis adds
a way of picking relics, and so is a complete account of how the game deals.

The search looks first for a recipe that deals all the runs. Failing that it sets a few runs aside,
since one may be misdated or from another game. Failing that too, it settles for a separate seed for
each date. Each fit is then combined with the ways in which the game may draw its relics.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from yacht_sim.base.pool import count_workers
from yacht_sim.daily.evidence.check import check, check_runs
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import DATES_TO_OUTWEIGH_A_RUN
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.daily.seed_search.choices import unique
from yacht_sim.daily.seed_search.clues import CUT_PATTERNS, Clues
from yacht_sim.daily.seed_search.fitting import Fitter
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.daily.seed_search.relics import explain_relics
from yacht_sim.daily.seed_search.search import CATALOGUE, EVERYTHING, ONE_SCAN, QUICK, Search
from yacht_sim.daily.seed_search.search_input import DICE_FOR_A_SCAN, Fit, SearchInput
from yacht_sim.daily.seed_search.seed_kernels import GeneratorConfig
from yacht_sim.daily.seed_search.state_scan import scan_for_seeds

_MAX_HYPOTHESES = 400


@dataclass(frozen=True)
class SearchResult:
    """What a search found. If it found no recipe, `hypotheses` is empty."""

    runs: tuple[ObservedRun, ...]  # those given, less any mistyped one that has a corrected copy
    first_run: ObservedRun  # the one that the search started on
    enough_dice: bool  # whether there were enough to try every state of a generator
    near_misses: tuple[Recipe, ...]  # likely recipes that deal at least the first roll
    hypotheses: tuple[Hypothesis, ...] = ()  # the likeliest first
    dates: tuple[dt.date, ...] = ()  # of the runs that the hypotheses deal
    coincidence: float | None = None  # the chance of so good a fit by accident


def find_recipes(
    runs: Sequence[ObservedRun],
    clues: Clues,
    depth: int,
    workers: int | None = None,
    *,
    earlier: Sequence[Hypothesis] = (),
    earlier_coincidence: float | None = None,
    strict: bool = False,
) -> SearchResult:
    """Search for the hypotheses that deal these runs, as far as one of the depths in `search.py`.

    The hypotheses of an `earlier` calibration are tried first. If `strict`, a recipe must fit every
    run; otherwise a few runs may be set aside.
    """
    best_first = sorted(runs, key=_value_as_first_run, reverse=True)
    prior = Prior(unique(run.date for run in best_first), _add_earlier_hints(clues, earlier))
    inputs = SearchInput(best_first, prior, count_workers(workers))
    search = Search(inputs)
    fits = _find_best_fits(search, earlier, depth, strict)
    result = SearchResult(
        tuple(runs), best_first[0], inputs.enough_for_a_scan, tuple(search.near_misses)
    )
    if not fits:
        return result
    return _complete_result(result, inputs, fits, earlier, earlier_coincidence)


def _value_as_first_run(run: ObservedRun) -> tuple[int, int, int]:
    """Return a sort key that is higher for a run that is better to start the search on.

    Once a run has plenty of dice, a long first stage counts most, because it shows the first seed.
    """
    in_first_stage = sum(
        len(throw.thrown) for throw in run.before_rolls if not throw.stages_cleared
    )
    return min(len(run.dice), 2 * DICE_FOR_A_SCAN), in_first_stage, len(run.dice)


def _add_earlier_hints(clues: Clues, earlier: Sequence[Hypothesis]) -> Clues:
    """Add the cuts and the relic threshold of the best earlier hypothesis to the clues.

    A cut is a step that brings a hash into range, such as `Math.abs`. Clues from a saved page may
    have ranked that hypothesis first, and it should stay first when more runs are added without
    the page.
    """
    if not earlier:
        return clues
    recipe, odds = earlier[0].recipe, earlier[0].relic_odds
    if recipe and not clues.cuts:
        cuts = tuple(step.name for step in recipe.steps if step.name in CUT_PATTERNS)
        clues = replace(clues, cuts=cuts)
    if odds and odds.threshold:
        clues = replace(clues, thresholds=(*clues.thresholds, odds.threshold))
    return clues


# Choosing the fits


def _find_best_fits(
    search: Search, earlier: Sequence[Hypothesis], depth: int, strict: bool
) -> list[Fit]:
    """Return the fits for every date or, if there are none, for each date that has a seed.

    A run that does not fit may be the very one that shows a recipe to be wrong. So the search goes
    to its full depth before it sets a run aside, unless that run is plainly from another game and
    is well outnumbered.
    """
    inputs = search.inputs
    earlier_recipes = [old.recipe for old in earlier if old.recipe and old.recipe.date]
    if fits := search.fitter.fit_recipes(earlier_recipes):
        return fits
    for pass_depth, is_last_pass in ((min(depth, CATALOGUE), False), (depth, True)):
        fits = search.run_until(pass_depth)
        if fits and fits[0].recipe.date:
            return fits
        if strict or not (is_last_pass or len(inputs.runs) > DATES_TO_OUTWEIGH_A_RUN):
            continue
        without_a_date = _search_leaving_out_a_date(search, pass_depth)
        for recipe in chain(earlier_recipes, search.near_misses, without_a_date):
            wins_a_tie = recipe in earlier_recipes
            if partial_fits := _fit_most_runs(inputs, recipe, is_last_pass, wins_a_tie):
                return partial_fits
    return [
        fit
        for date in inputs.first_rolls
        for fit in _fit_one_date(inputs.for_dates(date), fits, earlier)
    ]


def _search_leaving_out_a_date(search: Search, depth: int) -> Iterator[Recipe]:
    """Search again without each of the first three dates in turn, and yield any recipe found.

    Candidates are tested on those three dates, so a faulty run there hides the true recipe.
    """
    dates = list(search.inputs.first_rolls)
    suspects = dates[:3] if len(dates) > 2 else dates[:-1]
    for suspect in suspects:
        worth_a_scan = depth == EVERYTHING and (suspect == dates[0] or search.best_fits)
        others = search.inputs.for_dates(*(date for date in dates if date != suspect))
        fits = Search(others).run_until(ONE_SCAN if worth_a_scan else QUICK)
        if fits and fits[0].recipe.date:
            yield fits[0].recipe


def _fit_most_runs(
    inputs: SearchInput, recipe: Recipe, is_last_pass: bool, wins_a_tie: bool
) -> list[Fit]:
    """Return the recipe's fits to the runs that it deals, if the others can be set aside.

    On the last pass it is enough that it deals most of the runs, or half if it `wins_a_tie`.
    """
    checks_by_layout = [
        [check(Hypothesis(recipe, layout), run) for run in inputs.runs]
        for layout in LAYOUTS
        if layout.counter_count == len(recipe.counter_starts)
    ]
    checks = max(checks_by_layout, key=lambda checks: sum(checked.fits for checked in checks))
    kept = replace(inputs, runs=[checked.run for checked in checks if checked.fits])
    failed = [checked for checked in checks if not checked.fits]
    if is_last_pass:
        can_set_aside = len(kept.runs) > len(failed) or (
            wins_a_tie and len(kept.runs) == len(failed)
        )
    else:
        outnumbered = len(kept.first_rolls) >= DATES_TO_OUTWEIGH_A_RUN * len(failed)
        can_set_aside = outnumbered and all(checked.is_unrelated for checked in failed)
    if not (kept.runs and can_set_aside):
        return []
    fits = Fitter(kept).fit_recipes([recipe])
    if not kept.holds_for_every_date(fits):
        return []
    # One of the recipe's alternatives may deal the other runs after all.
    return Fitter(inputs).fit_recipes(fit.recipe for fit in fits) or fits


def _fit_one_date(
    inputs: SearchInput, first_date_fits: list[Fit], earlier: Sequence[Hypothesis]
) -> list[Fit]:
    """Return the fits to the runs of one date: by a seed that is known already, or by a scan.

    The scan uses the generator of `first_date_fits`, which is likely to serve every date.
    """
    date = inputs.first_date
    if first_date_fits and first_date_fits[0].dates == [date]:
        return first_date_fits
    recipes = unique(old.recipe for old in earlier if old.recipe and old.date == date)
    fits = [fit for recipe in recipes for fit in inputs.find_fits(recipe)]
    if first_date_fits and not fits and inputs.enough_for_a_scan:
        known = first_date_fits[0].recipe
        config = GeneratorConfig.from_recipe(known)
        scan = scan_for_seeds(inputs, config, thorough=bool(known.factors))
        return Fitter(inputs).fit_recipes(fit.recipe for fit in scan.fits)
    return inputs.convincing_fits(fits) or [fit for fit in fits if not any(fit.faults)]


# From fits to hypotheses


def _complete_result(
    result: SearchResult,
    inputs: SearchInput,
    fits: list[Fit],
    earlier: Sequence[Hypothesis],
    earlier_coincidence: float | None,
) -> SearchResult:
    """Return the result with its hypotheses, their dates and the chance of a coincidence.

    Either all the fits cover the same runs, or each covers the runs of one date.
    """
    start_dates = sorted({fit.dates[0] for fit in fits})
    fit_groups = [[fit for fit in fits if fit.dates[0] == date] for date in start_dates]
    every_date = len(fit_groups) == 1 and inputs.holds_for_every_date(fits)
    inputs = replace(inputs, runs=[run for group in fit_groups for run in group[0].runs])

    hypotheses: list[Hypothesis] = []
    for group in fit_groups:
        undated = _make_hypotheses(inputs, group, earlier)
        dates: Sequence[dt.date | None] = [None] if every_date else group[0].dates
        for date in dates:
            hypotheses += [replace(hypothesis, date=date) for hypothesis in undated]

    if superseded := _superseded_runs(hypotheses, result.runs):
        result = replace(result, runs=tuple(run for run in result.runs if run not in superseded))
        fits = _without_runs(fits, superseded)
        return _complete_result(result, inputs, fits, earlier, earlier_coincidence)

    coincidence = sum(inputs.dice_coincidence(group[0]) for group in fit_groups)
    if every_date:
        coincidence += inputs.seed_coincidence(fits[0])
    if earlier_coincidence and hypotheses[0].draw_source in [old.draw_source for old in earlier]:
        # More dice that fit the same recipe cannot make an accident likelier.
        coincidence = min(coincidence, earlier_coincidence)
    return replace(
        result,
        hypotheses=tuple(hypotheses),
        dates=tuple(sorted(inputs.first_rolls)),
        coincidence=min(coincidence, 1.0),
    )


def _superseded_runs(
    hypotheses: Sequence[Hypothesis], runs: Sequence[ObservedRun]
) -> list[ObservedRun]:
    """Return the faulty runs of which the player has also saved a corrected copy."""
    checks = check_runs(hypotheses, runs)
    exact = [checked.run for checked in checks if checked.exact]
    faulty = [checked.run for checked in checks if not checked.exact]
    return [run for run in faulty if any(run.resembles(other) for other in exact)]


def _without_runs(fits: list[Fit], runs: list[ObservedRun]) -> list[Fit]:
    """Return the fits with these runs taken out, dropping any fit that has no other run."""
    remaining = []
    for fit in fits:
        if checks := tuple(checked for checked in fit.checks if checked.run not in runs):
            remaining.append(replace(fit, checks=checks))
    return remaining


def _make_hypotheses(
    inputs: SearchInput, fits: list[Fit], earlier: Sequence[Hypothesis]
) -> list[Hypothesis]:
    """Return the hypotheses for fits that all cover the same runs, the likeliest first."""
    hypotheses = explain_relics(inputs, fits)
    if standing := _earlier_hypothesis_that_stands(earlier, hypotheses[0], fits[0]):
        hypotheses.insert(0, standing)
    # For each run, this is how many days the date that dealt it is ahead of the player's date.
    shifts = {checked.days_off + checked.day.hypothesis.day_shift for checked in fits[0].checks}
    if shifts != {0}:
        # A game in another time zone may be a day off at some hours only, so 0 stays possible.
        order = [*shifts, 0] if len(shifts) == 1 else [0, *shifts]
        hypotheses = [
            hypothesis.with_day_shift(shift) for shift in order for hypothesis in hypotheses
        ]
    return list(unique(hypotheses)[:_MAX_HYPOTHESES])


def _earlier_hypothesis_that_stands(
    earlier: Sequence[Hypothesis], best: Hypothesis, fit: Fit
) -> Hypothesis | None:
    """Return the best earlier hypothesis if the runs only confirm it.

    Dice given without a record or relics say nothing of keeps or of relics, so what an earlier
    calibration settled about those still holds.
    """
    if any(observed.run or observed.relics for observed in fit.runs):
        return None
    old = next((old for old in earlier if old.date in (None, *fit.dates)), None)
    if old is None or old.draw_source != best.draw_source:
        return None
    if not all(check(old, run).fits for run in fit.runs):
        return None
    odds = old.relic_odds
    if odds is None and old.layout.relics != "unknown":
        odds = RelicOdds()
    return replace(old, relic_odds=odds, date=None)

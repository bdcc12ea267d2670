"""The seed search's entry point: observed runs in, and every hypothesis that fits them out."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

from yacht_sim.base.pool import count_workers
from yacht_sim.daily.evidence.check import check, check_runs
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.daily.seed_search import relics
from yacht_sim.daily.seed_search.clues import CUT_SIGNS, Clues
from yacht_sim.daily.seed_search.groups import unique
from yacht_sim.daily.seed_search.outliers import best_fits
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.daily.seed_search.search import Search
from yacht_sim.daily.seed_search.search_input import DICE_FOR_A_SCAN, Fit, Trial

_MOST_HYPOTHESES = 400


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
    """Search as far as `depth`, trying the hypotheses of an `earlier` calibration first.

    If `strict`, a recipe must fit every run. Otherwise a few runs may be set aside.
    """
    in_order = sorted(runs, key=_worth_starting_on, reverse=True)
    prior = Prior(unique(run.date for run in in_order), _with_earlier_hints(clues, earlier))
    search = Search(Trial(in_order, prior, count_workers(workers)))
    fits = best_fits(search, earlier, depth, strict)
    result = SearchResult(
        tuple(runs), in_order[0], search.trial.enough_for_a_scan, tuple(search.near_misses)
    )
    if not fits:
        return result
    return _with_hypotheses(result, search.trial, fits, earlier, earlier_coincidence)


def _with_earlier_hints(clues: Clues, earlier: Sequence[Hypothesis]) -> Clues:
    """What a page once put first stays first, when more runs are added without it."""
    if not earlier:
        return clues
    recipe, fitted = earlier[0].recipe, earlier[0].relic_odds
    steps = recipe.steps if recipe else ()
    cuts = tuple(step.name for step in steps if step.name in CUT_SIGNS)
    threshold = (fitted.threshold,) if fitted and fitted.threshold else ()
    return replace(clues, cuts=clues.cuts or cuts, thresholds=clues.thresholds + threshold)


def _worth_starting_on(run: ObservedRun) -> tuple[int, int, int]:
    """Given enough dice in all, a long first stage counts most: it shows the first seed."""
    in_first_stage = sum(len(point.thrown) for point in run.throws if not point.stages_cleared)
    return min(len(run.dice), 2 * DICE_FOR_A_SCAN), in_first_stage, len(run.dice)


def _with_hypotheses(
    result: SearchResult,
    trial: Trial,
    fits: list[Fit],
    earlier: Sequence[Hypothesis],
    earlier_coincidence: float | None,
) -> SearchResult:
    """`fits` all answer for the same runs, or else each for one date's."""
    firsts = sorted({fit.dates[0] for fit in fits})
    parts = [[fit for fit in fits if fit.dates[0] == date] for date in firsts]
    every_date = len(parts) == 1 and trial.for_every_date(fits)
    trial = replace(trial, runs=[one.run for some in parts for one in some[0].checks])
    hypotheses = tuple(
        replace(hypothesis, date=date)
        for some in parts
        for alive in [_hypotheses(earlier, trial, some)]
        for date in ([None] if every_date else some[0].dates)
        for hypothesis in alive
    )
    luck = sum(trial.luck_in_dice(some[0]) for some in parts)
    luck += trial.luck_in_seeds(fits[0]) * every_date
    if earlier_coincidence and hypotheses[0].draw_source in [old.draw_source for old in earlier]:
        luck = min(luck, earlier_coincidence)  # more dice that fit cannot make an accident likelier
    # A run that was saved again corrected takes the place of the faulty one.
    checks = check_runs(hypotheses, result.runs)
    sound = [one.run for one in checks if one.exact]
    faulty = [one.run for one in checks if not one.exact]
    corrected = [run for run in faulty if any(run.resembles(other) for other in sound)]
    if not corrected:
        dates = tuple(sorted(trial.first_rolls))
        return replace(result, hypotheses=hypotheses, dates=dates, coincidence=min(luck, 1.0))
    result = replace(result, runs=tuple(run for run in result.runs if run not in corrected))
    kept = (replace(f, checks=(*(c for c in f.checks if c.run not in corrected),)) for f in fits)
    fits = [fit for fit in kept if fit.checks]
    return _with_hypotheses(result, trial, fits, earlier, earlier_coincidence)


def _hypotheses(earlier: Sequence[Hypothesis], trial: Trial, fits: list[Fit]) -> list[Hypothesis]:
    found, checks = relics.hypotheses(trial, fits), fits[0].checks
    # Bare dice say nothing of keeps or relics, so what was settled before stands.
    if not any(one.run.run or one.run.relics for one in checks):
        usable = (t for t in earlier if t.date in (None, *fits[0].dates))
        if (old := next(usable, None)) and old.draw_source == found[0].draw_source:
            odds = old.relic_odds or (RelicOdds() if old.layout.relics != "unknown" else None)
            if all(check(old, one.run).fits for one in checks):
                found.insert(0, replace(old, relic_odds=odds, date=None))
    shifts = {one.offset + one.day.hypothesis.day_shift for one in checks}
    if shifts != {0}:  # a game that was a day off at one hour need not be at another
        order = [*shifts, 0] if len(shifts) == 1 else [0, *shifts]
        found = [hypothesis.shifted(shift) for shift in order for hypothesis in found]
    return list(unique(found)[:_MOST_HYPOTHESES])

"""From the recipes that fit to a source, with every theory that is still alive."""

from dataclasses import replace

from yacht_sim.daily.calibration import relics
from yacht_sim.daily.calibration.groups import unique
from yacht_sim.daily.calibration.trial import Fit, Trial
from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.daily.recipes.theory import Theory

_MOST_THEORIES = 400


def source_of(given: Knowledge, trial: Trial, fits: list[Fit]) -> Knowledge:
    """`fits` all answer for the same runs, or else each for one date's."""
    firsts = sorted({fit.dates[0] for fit in fits})
    parts = [[fit for fit in fits if fit.dates[0] == date] for date in firsts]
    every_date = len(parts) == 1 and trial.for_every_date(fits)
    trial = replace(trial, runs=[one.run for some in parts for one in some[0].checks])
    theories = tuple(
        replace(theory, date=date)
        for some in parts
        for alive in [_theories(given, trial, some)]
        for date in ([None] if every_date else some[0].dates)
        for theory in alive
    )
    luck = sum(trial.luck_in_dice(some[0]) for some in parts)
    luck += trial.luck_in_seeds(fits[0]) * every_date
    if given.coincidence and theories[0].supply in [theory.supply for theory in given.theories]:
        luck = min(luck, given.coincidence)  # more dice that fit cannot make an accident likelier
    dates = tuple(sorted(trial.first_rolls))
    source = replace(given, theories=theories, calibrated_on=dates, coincidence=min(luck, 1.0))
    # A run that was saved again corrected takes the place of the faulty one.
    sound = [one.run for one in source.checks if one.exact]
    faulty = [one.run for one in source.checks if not one.exact]
    corrected = [run for run in faulty if any(run.resembles(other) for other in sound)]
    if not corrected:
        return source
    given = replace(given, evidence=tuple(run for run in given.evidence if run not in corrected))
    kept = (replace(f, checks=(*(c for c in f.checks if c.run not in corrected),)) for f in fits)
    return source_of(given, trial, [fit for fit in kept if fit.checks])


def _theories(given: Knowledge, trial: Trial, fits: list[Fit]) -> list[Theory]:
    found, checks = relics.theories(trial, fits), fits[0].checks
    # Bare dice say nothing of keeps or relics, so what was settled before stands.
    if not any(one.run.run or one.run.relics for one in checks):
        earlier = (t for t in given.theories if t.date in (None, *fits[0].dates))
        if (old := next(earlier, None)) and old.supply == found[0].supply:
            odds = old.relic_odds or (RelicOdds() if old.layout.relics != "unknown" else None)
            if all(check(old, one.run).fits for one in checks):
                found.insert(0, replace(old, relic_odds=odds, date=None))
    shifts = {one.offset + one.day.theory.day_shift for one in checks}
    if shifts != {0}:  # a game that was a day off at one hour need not be at another
        order = [*shifts, 0] if len(shifts) == 1 else [0, *shifts]
        found = [theory.shifted(shift) for shift in order for theory in found]
    return list(unique(found)[:_MOST_THEORIES])

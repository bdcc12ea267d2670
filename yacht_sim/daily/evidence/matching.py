"""Pick the hypotheses that would have dealt a run in progress, so that it can be played on.

A hypothesis is one complete guess at how the game deals. Each arrives here as a `Day`: the dice and
relics that it gives for the run's date.
"""

import math
from dataclasses import replace

from yacht_sim.daily.evidence.check import Check, check
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.day import Day


def matching_days(days: list[Day], observed: ObservedRun) -> list[Day]:
    """Return the days that deal `observed` exactly, each updated with the relics that it shows."""
    return [result.day for result in _check_days(days, observed) if result.exact]


def describe_closest_miss(days: list[Day], observed: ObservedRun) -> str:
    """When no day deals `observed`, say where the one that gets furthest goes wrong."""

    def dice_right(result: Check) -> float:
        return result.wrong_dice[0].at if result.wrong_dice else math.inf

    return max(_check_days(days, observed), key=dice_right).describe_difference()


def _check_days(days: list[Day], observed: ObservedRun) -> list[Check]:
    if days and days[0].game_day:
        observed = replace(observed, date=days[0].game_date)
    updated = [_learn_relics(day, observed) for day in days]
    return [check(day.hypothesis, observed, day) for day in updated]


def _learn_relics(day: Day, observed: ObservedRun) -> Day:
    """Return `day` with whatever the run's relics add to it."""
    if day.layout.relics == "unknown":
        # These relics are the same whatever the player keeps, so the run's are the day's.
        known = day.given_relics
        day = replace(day, given_relics=known + observed.relics[len(known) :])
    if odds := day.hypothesis.relic_odds:
        # Each relic seen narrows down which random draws give which relic.
        draws = [day.relic_draw(*arguments) for arguments in observed.relic_contexts(day.layout)]
        narrowed = odds.with_observations(observed.pair_relics_with_draws(draws))
        if narrowed.is_consistent:
            return replace(day, hypothesis=replace(day.hypothesis, relic_odds=narrowed))
    return day

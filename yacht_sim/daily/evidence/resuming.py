"""Which theories would have dealt a run that is already under way."""

import math
from collections.abc import Iterable
from dataclasses import replace

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.check import Check, check
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.sources.source import Knowledge


def days_that_deal(
    source: Knowledge, observed: ObservedRun, relics: Iterable[int] | str | None = None
) -> list[Day]:
    """The sighting's date by each theory that deals its run, with what the run adds taken in."""
    date, rules = observed.date, observed.rules
    days = _some_dealing(source, source.days(date, rules, relics, observed.run), observed)
    if days[0].hypothesis.draw_source.runs_out and source.evidence:
        return _some_dealing(source, source.seeing(observed).days(date, rules, relics), observed)
    return days


def dealing(days: list[Day], observed: ObservedRun) -> list[Day]:
    """Those of `days` that deal a run, with what it adds taken in."""
    return [one.day for one in _checks(days, observed) if one.exact]


def _some_dealing(source: Knowledge, days: list[Day], observed: ObservedRun) -> list[Day]:
    if alive := dealing(days, observed):
        return alive
    checks = _checks(days, observed)
    closest = max(checks, key=lambda one: one.wrong_dice[0].at if one.wrong_dice else math.inf)
    if source.guess:
        raise YachtError(
            f"the built-in recipe does not deal the record's dice: {closest.difference()}. To go "
            "on with a real game, give the record to 'yacht-sim play --foresight --record', or "
            "name the site's dice with --source."
        )
    raise YachtError(
        f"the source does not deal the record's dice: {closest.difference()}. Check the record "
        f"and its date, or {source.mend}."
    )


def _checks(days: list[Day], observed: ObservedRun) -> list[Check]:
    return [
        check(day.hypothesis, observed, day) for day in (_seeing(day, observed) for day in days)
    ]


def _seeing(day: Day, observed: ObservedRun) -> Day:
    """With what the run's relics add to it."""
    if day.layout.relics == "unknown":  # no line can change them, so the run's are the day's
        known = day.given_relics
        day = replace(day, given_relics=known + observed.relics[len(known) :])
    if odds := day.hypothesis.relic_odds:
        draws = [day.relic_draw(*place) for place in observed.relic_places(day.layout)]
        if (odds := odds.seeing(observed.picks(draws))).possible:
            return replace(day, hypothesis=replace(day.hypothesis, relic_odds=odds))
    return day

"""Which theories would have dealt a run that is already under way."""

import math
from collections.abc import Iterable
from dataclasses import replace

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.check import Check, check
from yacht_sim.daily.evidence.sighting import Sighting
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.recipes.day import Day


def days_that_deal(
    source: Knowledge, sighting: Sighting, relics: Iterable[int] | str | None = None
) -> list[Day]:
    """The sighting's date by each theory that deals its run, with what the run adds taken in."""
    date, rules = sighting.date, sighting.rules
    days = _some_dealing(source, source.days(date, rules, relics, sighting.run), sighting)
    if days[0].theory.supply.runs_out and source.evidence:
        return _some_dealing(source, source.seeing(sighting).days(date, rules, relics), sighting)
    return days


def dealing(days: list[Day], sighting: Sighting) -> list[Day]:
    """Those of `days` that deal a run, with what it adds taken in."""
    return [one.day for one in _checks(days, sighting) if one.exact]


def _some_dealing(source: Knowledge, days: list[Day], sighting: Sighting) -> list[Day]:
    if alive := dealing(days, sighting):
        return alive
    checks = _checks(days, sighting)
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


def _checks(days: list[Day], sighting: Sighting) -> list[Check]:
    return [check(day.theory, sighting, day) for day in (_seeing(day, sighting) for day in days)]


def _seeing(day: Day, sighting: Sighting) -> Day:
    """With what the run's relics add to it."""
    if day.layout.relics == "unknown":  # no line can change them, so the run's are the day's
        known = day.given_relics
        day = replace(day, given_relics=known + sighting.relics[len(known) :])
    if odds := day.theory.relic_odds:
        draws = [day.relic_draw(*place) for place in sighting.relic_places(day.layout)]
        if (odds := odds.seeing(sighting.picks(draws))).possible:
            return replace(day, theory=replace(day.theory, relic_odds=odds))
    return day

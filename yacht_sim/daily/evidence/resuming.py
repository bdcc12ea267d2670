"""Which theories would have dealt a run that is already under way."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.sighting import Sighting
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.theory import UNKNOWN_FACE, Seen
from yacht_sim.game.engine import Awaits, Run, retrace


class _Difference(NamedTuple):
    dice_before: int
    text: str


def days_that_deal(
    source: Knowledge, sighting: Sighting, relics: Iterable[int] | str | None = None
) -> list[Day]:
    """The sighting's date by each theory that deals its run, with what the run adds taken in."""
    date, rules = sighting.date, sighting.rules
    mend = "save the game again" if source.slow else "calibrate on it"
    days = _some_dealing(source.days(date, rules, relics, sighting.run), sighting, mend)
    if isinstance(days[0].theory.supply, Seen) and source.evidence:
        return _some_dealing(source.seeing(sighting).days(date, rules, relics), sighting, mend)
    return days


def dealing(days: list[Day], sighting: Sighting) -> list[Day]:
    """Those of `days` that deal a run, with what it adds taken in."""
    return [day for day, difference in _checked(days, sighting) if not difference]


def _checked(days: list[Day], sighting: Sighting) -> list[tuple[Day, _Difference | None]]:
    assert sighting.run
    steps = list(retrace(sighting.run))
    days = [_with_its_relics(_narrowed(day, steps), sighting) for day in days]
    return [(day, _first_difference(day, steps, sighting)) for day in days]


def _some_dealing(days: list[Day], sighting: Sighting, mend: str) -> list[Day]:
    checked = _checked(days, sighting)
    if alive := [day for day, difference in checked if not difference]:
        return alive
    differences = (difference for _, difference in checked if difference)
    latest = max(differences, key=lambda difference: difference.dice_before)
    raise YachtError(
        f"the source does not deal the record's dice: {latest.text}. Check the record and its "
        f"date, or {mend}."
    )


def _narrowed(day: Day, steps: list[tuple[Run, int]]) -> Day:
    """A relic whose draw fell where the odds were open closes them further."""
    odds, relics = day.theory.relic_odds, day.rules.relics
    if odds is None:
        return day
    picks = [
        (day.relic_draw(*day.relic_place(point)), relic)
        for point, relic in steps
        if point.awaits is Awaits.RELIC and relics.chances(point.relics) == relics.chances(())
    ]
    odds = odds.seeing(pick for pick in picks if not math.isnan(pick[0]))
    return replace(day, theory=replace(day.theory, relic_odds=odds)) if odds.possible else day


def _with_its_relics(day: Day, sighting: Sighting) -> Day:
    """Where nothing predicts relics and no line can change them, the run's own are the day's."""
    if day.layout.relics != "unknown":
        return day
    return replace(day, given_relics=day.given_relics + sighting.relics[len(day.given_relics) :])


def _first_difference(
    day: Day, steps: list[tuple[Run, int]], sighting: Sighting
) -> _Difference | None:
    count = 0
    for point, step in steps:
        if point.awaits is Awaits.DICE:
            for dealt in day.faces(point):
                if dealt not in (UNKNOWN_FACE, seen := sighting.dice[count]):
                    where = sighting.name_die(count)
                    return _Difference(count, f"{where} is a {seen}, where it deals a {dealt}")
                count += 1
        elif point.awaits is Awaits.RELIC:
            relic = day.known_relic(*day.relic_place(point))
            if relic not in (None, step):
                which = f"the relic after stage {point.stages_cleared}"
                return _Difference(count, f"{which} is x{step}, where it deals x{relic}")
    return None

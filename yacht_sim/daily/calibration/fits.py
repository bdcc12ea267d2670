"""Recipes that deal everything seen, how far to trust them, and where they part ways."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from yacht_sim.base.dates import add_days
from yacht_sim.daily.calibration.catalogue import DAY_SHIFTS, Candidate
from yacht_sim.daily.calibration.evidence import USES, Sighting
from yacht_sim.daily.draws import Draws
from yacht_sim.daily.generators import GENERATORS
from yacht_sim.daily.recipe import Recipe

_DAYS_COMPARED = 400


@dataclass(frozen=True)
class Fit:
    days: dict[Sighting, Recipe]  # they differ only in the day shift, or in a single day's seed
    uses: list[Draws]
    coincidence: float

    @property
    def shifts(self) -> set[int]:
        return {recipe.day_shift for recipe in self.days.values()}

    @property
    def recipe(self) -> Recipe:
        first = next(iter(self.days.values()))
        return first if len(self.shifts) == 1 else replace(first, day_shift=0)


def fit_to_all(
    candidate: Candidate, sightings: Sequence[Sighting], tested_on: Sequence[Sighting]
) -> Fit | None:
    """The fit, if the recipe deals every sighting. `tested_on` are those it was not made from."""
    recipe, tried, on_generator = candidate
    days: dict[Sighting, Recipe] = {}
    uses = list(USES)
    for sighting in sightings:
        # A game in another zone can be a day off at some hours only.
        shifts = DAY_SHIFTS if days and len(tested_on) == len(sightings) else ()
        for shift in dict.fromkeys((recipe.day_shift, *shifts)):
            shifted = replace(recipe, day_shift=shift)
            if fitting := [use for use in sighting.uses_that_fit(shifted) if use in uses]:
                days[sighting], uses = shifted, fitting
                break
        else:
            return None
    mixed = len({recipe.day_shift for recipe in days.values()}) > 1
    latitude = len(DAY_SHIFTS) ** len(days) if mixed else 1
    by_dice = by_state = float(latitude)
    for sighting in tested_on:
        by_dice *= len(sighting.distinct_layouts) * 6.0 ** -len(sighting.dice)
        by_state /= GENERATORS[recipe.generator].streams(recipe.face)
    # A wrong recipe matches by dealing the same dice, or by landing on the very same state.
    return Fit(days, uses, min(1.0, tried * by_dice + on_generator * by_state))


def doubts(best: Fit, rivals: Iterable[Fit]) -> list[str]:
    """What the evidence leaves open about the recipe itself."""
    recipe, seen = best.recipe, max(sighting.date for sighting in best.days)
    others = [rival.recipe for rival in rivals if rival is not best]
    found = []
    if best.shifts != {0}:
        found.append(
            "the game's date was a day off yours, so it keeps another zone's time. "
            + ("Dates are shifted to match" if recipe.day_shift else "Dates here are the game's")
            + "; if its dice change at another hour than your midnight, use --tz."
        )
    if any(other.each_play != recipe.each_play for other in others):
        stream = "each play is seeded afresh" if recipe.each_play else "one stream serves the run"
        found.append(f"{stream}. Dice from a second play would settle it.")
    others = [other for other in others if other.each_play == recipe.each_play]
    for offset in chain(range(1, _DAYS_COMPARED), range(-1, -_DAYS_COMPARED, -1)) if others else ():
        date = add_days(seen, offset)
        if rival := next((r for r in others if _opening(r, date) != _opening(recipe, date)), None):
            found.append(
                f"this recipe, though another fits as well ({rival.describe()}). They first "
                f"differ on {date}; dice from that day would settle it."
            )
            break
    return found


def _opening(recipe: Recipe, date: dt.date) -> bytes:
    return recipe.faces(recipe.values(date, 15, play_width=15)).tobytes()

"""A dice source: everything that is known of how dates become dice and relics."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import joined, odds
from yacht_sim.daily.draws import Draws
from yacht_sim.daily.recipe import Recipe
from yacht_sim.game.dice import Faces


@dataclass(frozen=True)
class Known:
    """What is known of one day, whatever the recipe for others."""

    dice: Faces = ()
    relics: tuple[int, ...] = ()
    recipe: Recipe | None = None


@dataclass(frozen=True)
class Source:
    """Where a date's dice come from. `load_source` and `calibrate` make these."""

    _recipe: Recipe | None = None
    _draws: Draws = field(default_factory=Draws)
    _days: Mapping[dt.date | None, Known] = field(default_factory=dict)  # none: any date
    calibrated_on: tuple[dt.date, ...] = ()
    coincidence: float | None = None
    assumed: tuple[str, ...] = ()

    def _known(self, date: dt.date) -> Known:
        """The day's facts, with a recipe unless its dice are recorded."""
        known = self._days.get(date) or self._days.get(None) or Known()
        if known.dice or known.recipe:
            return known
        if self._recipe is None:
            dates = [day for day, facts in self._days.items() if facts.dice or facts.recipe]
            raise YachtError(
                f"this dice source knows only {joined(dates, ', ')}, not {date}. Choose that "
                "date, or calibrate with dice from two days to get every date."
            )
        return Known((), known.relics, self._recipe)

    def _caveats(self, date: dt.date) -> list[str]:
        known = self._known(date)
        if known.recipe is None:
            kept = "use up" if self._draws.kept_dice_draw else "use no"
            return [
                f"These are {len(known.dice)} recorded dice; it assumes kept dice {kept} draws."
            ]
        if self._recipe and self._recipe.date is None:
            return []  # a seeded game, which claims to be no day's
        if self.coincidence is None:
            which = "the default" if known.recipe == Recipe() else "an uncalibrated"
            return [
                f"These dice come from {which} recipe, which may not be the site's. "
                "'yacht-sim calibrate' works out the site's from dice that you saw."
            ]
        return [
            f"The recipe was calibrated on dice seen on {joined(self.calibrated_on, ', ')} "
            f"(chance of coincidence: {odds(self.coincidence)}).",
            *(f"Assumed: {assumption}" for assumption in self.assumed),
        ]


DEFAULT_SOURCE = Source(Recipe())

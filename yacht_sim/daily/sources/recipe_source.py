"""A source that computes a date's dice, from a recipe or from a user's own function.

A recipe is the steps from a date to the game's random numbers. It may be the built-in one, one that
the user stated, or one that a calibration found from dice that were seen. Only the last has
evidence behind it, so only its plans can be called calibrated or disputed.

Several hypotheses of how the game deals may fit that evidence, and each gives its own `Day`: the
dice and relics of one date.
"""

import datetime as dt
from dataclasses import dataclass

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import format_odds, join_items
from yacht_sim.daily.evidence.trust import Assessment, doubt_from_rules, doubt_from_runs_set_aside
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import DEFAULT_HYPOTHESIS
from yacht_sim.daily.sources.known_relics import make_days, stored_relics
from yacht_sim.daily.sources.source import RelicsLike, Source
from yacht_sim.daily.sources.source_data import SourceData, for_date
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules

_BUILT_IN = (
    "The built-in dice are yacht_sim's own, and may not be the site's. For the real game, plain "
    "'yacht-sim today' advises roll by roll, or gives a true plan after 'yacht-sim save-game'."
)
_UNCALIBRATED = (
    "These dice come from an uncalibrated recipe, which may not be the site's. 'yacht-sim "
    "calibrate' works out the site's from dice that you saw, and 'yacht-sim save-game' asks a copy "
    "of the game itself."
)
_NO_EVIDENCE = (
    "this source was saved without its evidence, so other recipes may fit. Calibrate on a record, "
    "and save onto it"
)


@dataclass(frozen=True, repr=False)
class RecipeSource(Source):
    data: SourceData

    def explore_date(
        self, date: dt.date, rules: Rules, relics: RelicsLike = None, played: Run | None = None
    ) -> list[Day]:
        hypotheses = for_date(self.data.hypotheses, date)
        if not hypotheses:
            raise self.data.unknown_date_error(date)
        stored = () if self._relics_may_follow_dice() else stored_relics(self.data, date, rules)
        return make_days(hypotheses, date, rules, relics, stored)

    def assess(self, days: list[Day]) -> Assessment:
        day = days[0]
        if self.coincidence is not None:
            trust = "calibrated"
        else:
            trust = "guess" if self.is_built_in else "stated"
        return Assessment(
            days, self._origin(day), trust, self.data.checks, self._doubt(day), source=self.name
        )

    def _origin(self, day: Day) -> str:
        if own_account := day.hypothesis.draw_source.describe_origin(day.layout):
            return own_account  # a user's function names itself
        if self.coincidence is None:
            return _BUILT_IN if self.is_built_in else _UNCALIBRATED
        origin = (
            f"The recipe was calibrated on dice seen on {join_items(self.calibrated_on, ', ')} "
            f"(chance of coincidence: {format_odds(self.coincidence)})."
        )
        set_aside = sorted({result.run.date for result in self.data.checks if not result.fits})
        if set_aside:
            origin += f" A run of {join_items(set_aside, ', ')} does not fit it, and is set aside."
        return origin

    def _doubt(self, day: Day) -> str:
        """Say why no roll of this day can be promised, if there is a reason."""
        if doubt := doubt_from_rules(self.rules, day.rules):
            return doubt
        if self._lacks_its_evidence():
            return _NO_EVIDENCE
        return doubt_from_runs_set_aside(self.data.checks, day.date)

    def _lacks_its_evidence(self) -> bool:
        return bool(self.calibrated_on) and not self.data.runs

    def _relics_may_follow_dice(self) -> bool:
        """Whether a run's keeps could change its relics, although no hypothesis says so.

        Without the runs, nothing shows that a game which reseeds draws its relics apart from its
        dice. The relics that are written for a date may then be those of one run only.
        """
        return self._lacks_its_evidence() and any(
            hypothesis.layout.counter_count and hypothesis.layout.relics == "unknown"
            for hypothesis in self.data.hypotheses
        )

    def _mismatch_error(self, difference: str) -> YachtError:
        if not self.is_built_in:
            return super()._mismatch_error(difference)
        return YachtError(
            f"the built-in recipe does not deal the record's dice: {difference}. To go on with a "
            "real game, give the record to 'yacht-sim play --foresight --record', or name the "
            "site's dice with --source."
        )


BUILT_IN_SOURCE = RecipeSource(SourceData(hypotheses=(DEFAULT_HYPOTHESIS,), built_in=True))

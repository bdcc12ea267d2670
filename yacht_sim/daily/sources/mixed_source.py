"""Choose the kind of source for a file's data, which may differ from date to date.

A source gives a date's dice. It either computes them from a recipe, which is a guess at the game's
random generator, or knows only those that a player saw. One file may need both kinds: a calibration
that found one day's seed has a recipe for that day, and only the observed dice for another.
"""

import datetime as dt
import functools
from dataclasses import dataclass

from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.game_clock import PlayerClock
from yacht_sim.daily.sources.clocked_source import ClockedSource
from yacht_sim.daily.sources.observed_dice import ObservedDice
from yacht_sim.daily.sources.recipe_source import RecipeSource
from yacht_sim.daily.sources.source import RelicsLike, Source
from yacht_sim.daily.sources.source_data import SourceData, for_date
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules


def make_source(data: SourceData) -> Source:
    source = _source_by_game_date(data)
    if data.clock is None:
        return source
    player = PlayerClock.in_zone(None)
    return ClockedSource(data=data, by_game_date=source, clock=data.clock, player=player)


def _source_by_game_date(data: SourceData) -> Source:
    if not data.hypotheses:
        return ObservedDice(data)
    covers_every_date = any(hypothesis.date is None for hypothesis in data.hypotheses)
    if covers_every_date and not data.dice_lists:
        return RecipeSource(data)
    return MixedSource(data)


@dataclass(frozen=True, repr=False)
class MixedSource(Source):
    """Passes each question to the recipes or to the observed dice, whichever has that date."""

    data: SourceData

    def explore_date(
        self, date: dt.date, rules: Rules, relics: RelicsLike = None, played: Run | None = None
    ) -> list[Day]:
        return self._source_for(date).explore_date(date, rules, relics, played)

    def explore_run(self, observed: ObservedRun, relics: RelicsLike = None) -> list[Day]:
        return self._source_for(observed.date).explore_run(observed, relics)

    def assess(self, days: list[Day]) -> Assessment:
        return self._source_for(days[0].date).assess(days)

    def why_incomplete(self, date: dt.date) -> str:
        return self._source_for(date).why_incomplete(date)

    def _source_for(self, date: dt.date) -> Source:
        """A date's own recipe comes first, then a list of dice, then a recipe for every date."""
        recipes = for_date(self.data.hypotheses, date)
        if recipes and (recipes[0].date == date or not for_date(self.data.dice_lists, date)):
            return RecipeSource(self.data)
        return self._observed_dice

    @functools.cached_property
    def _observed_dice(self) -> ObservedDice:
        return ObservedDice(self.data)  # kept, so that its runs are pooled only once

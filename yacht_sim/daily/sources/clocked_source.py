"""A source whose dates are the game's own, as a player in some time zone sees it.

Calibrating on a saved game learns the hour at which the game's day turns, and the source keeps
that clock. Here a player's date is turned into the game's before the source is asked for dice.
"""

import datetime as dt
from dataclasses import dataclass, replace

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.game_clock import DateMeaning, GameClock, GameDay, PlayerClock
from yacht_sim.daily.sources.source import RelicsLike, Source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules


@dataclass(frozen=True, repr=False, kw_only=True)
class ClockedSource(Source):
    data: SourceData
    by_game_date: Source  # of the same data
    clock: GameClock
    player: PlayerClock

    def explore_date(
        self, date: dt.date, rules: Rules, relics: RelicsLike = None, played: Run | None = None
    ) -> list[Day]:
        game_day = self._game_day(date)
        days = self.by_game_date.explore_date(game_day.date, rules, relics, played)
        return _dated(days, date, game_day)

    def explore_run(self, observed: ObservedRun, relics: RelicsLike = None) -> list[Day]:
        """A date may meet two of the game's days, and the run may be of either."""
        if observed.known_date is None:
            return self.by_game_date.explore_run(observed, relics)
        errors = []
        for game_day in self.player.game_days(observed.date, self.clock):
            try:
                days = self.by_game_date.explore_run(replace(observed, date=game_day.date), relics)
            except YachtError as error:
                errors.append(error)
            else:
                return _dated(days, observed.date, game_day)
        raise errors[0]

    def assess(self, days: list[Day]) -> Assessment:
        game_day = days[0].game_day
        if game_day is None:
            return self.by_game_date.assess(days)
        assessment = self.by_game_date.assess(_dated(days, game_day.date, game_day))
        return replace(assessment, days=days)

    def why_incomplete(self, date: dt.date) -> str:
        return self.by_game_date.why_incomplete(self._game_day(date).date)

    def for_player(
        self, zone: str | None, meaning: DateMeaning = DateMeaning.NOON_OR_NOW
    ) -> "ClockedSource":
        return replace(self, player=PlayerClock.in_zone(zone, meaning))

    def _game_day(self, date: dt.date) -> GameDay:
        return self.player.game_days(date, self.clock)[0]


def _dated(days: list[Day], date: dt.date, game_day: GameDay) -> list[Day]:
    return [replace(day, date=date, game_day=game_day) for day in days]

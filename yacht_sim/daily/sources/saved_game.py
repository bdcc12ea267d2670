"""A source that finds a date's dice by playing a saved copy of the game in a browser.

This source need not guess the game's random generator. It sets the game's clock to a date, and
plays runs there, through `ExploredDate`, until it has played the best. So its plans are verified.

The runs show many dice, but not which of them other keeps would meet. That depends on the game's
layout: for example, whether it starts a new stream of dice for each stage. Several layouts may fit
the runs, so a date comes back as several `Day` objects, each with the dice seen under one layout.
"""

import datetime as dt
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, cast

from yacht_sim.base.dates import noon_of, now_in
from yacht_sim.base.errors import YachtError
from yacht_sim.daily.browser.keeps import Keeps, keeps_of_policy, reroll_all
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.recipes.day import Day, NoGuessDay
from yacht_sim.daily.sources.explored_date import ExploredDate
from yacht_sim.daily.sources.game_cache import TimeSpan
from yacht_sim.daily.sources.game_file import GameFile
from yacht_sim.daily.sources.plan import Plan, make_plan
from yacht_sim.daily.sources.source import RelicsLike, Source
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run, new_run, play_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules

_ORIGIN = "These dice were read from the saved game."
_DEFAULT_DAYS = 7  # few, because each date takes seconds or minutes


@dataclass(frozen=True, repr=False)
class SavedGame(Source):
    """A saved game, as a player in one time zone sees it."""

    works_in_parallel: ClassVar[bool] = False  # all dates share one browser

    game: GameFile
    zone: str | None = None
    now: dt.datetime | None = None  # if set, its date is played at this time instead of at noon
    # The dates explored so far, by their cache files. Copies made by `for_player` share this, so
    # that no date is explored twice.
    _dates: dict[Path, ExploredDate] = field(default_factory=dict, compare=False)

    def explore_date(
        self, date: dt.date, rules: Rules, relics: RelicsLike = None, played: Run | None = None
    ) -> list[Day]:
        """Play the game until the best way to go on from `played` is known, and return the dice."""
        if relics is not None:
            warnings.warn(
                "the saved game shows its own relics, so those given are left out.", stacklevel=3
            )
        played = played or new_run(rules)
        with self.game.browser_session():
            explored = self._explore_hours_and_open(date, rules)
            explored.explore_best_run(played)
        return [
            _BrowserDay(date, rules, day.hypothesis, day.given_relics, explored=explored)
            for day in explored.explorer.days(played)
        ]

    def assess(self, days: list[Day]) -> Assessment:
        return Assessment(days, _ORIGIN)

    def explore_plan(self, days: list[Day], played: Run) -> Plan:
        """Return the best run that was really played in the game and that begins with `played`."""
        with self.game.browser_session():
            explored = self._explore_hours_and_open(days[0].date, played.rules)
            exploration = explored.explore_best_run(played)
        if exploration is None:
            # No finished run in the game began that way. Plan on the dice seen, without verifying.
            return super().explore_plan(days, played)
        best_run, day, verdict = exploration
        game_follows_rules = best_run is not None
        # If the player leaves the plan, the dice seen can be planned on again only if the game
        # follows our rules, and some layout says which dice the other keeps will meet.
        serves_other_keeps = game_follows_rules and explored.explorer.has_layout
        assessment = Assessment([day], _ORIGIN, serves_other_keeps=serves_other_keeps)
        return make_plan(assessment, played, tested_run=best_run, verdict=verdict)

    def explore_run_with_its_relics(self, observed: ObservedRun) -> list[Day]:
        """Do just as `explore_run`.

        Other sources may have the relics wrong, and then take the run's. The game itself cannot.
        """
        return self.explore_run(observed)

    def for_player(self, zone: str | None, *, playing_now: bool) -> "SavedGame":
        if not playing_now:
            return replace(self, zone=zone, now=None)
        # In every time zone, the date changes on a quarter hour. Setting the game's clock to the
        # last one gives our automatic run fifteen minutes in which its dice cannot change.
        now = now_in(zone)
        quarter_hour = now.replace(minute=now.minute // 15 * 15, second=0, microsecond=0)
        return replace(self, zone=zone, now=quarter_hour)

    def limit_default_days(self, count: int) -> int:
        return min(count, _DEFAULT_DAYS)

    def clock_for(self, date: dt.date) -> dt.datetime:
        """Return the moment to which the game's clock is set in order to play `date`."""
        if not 1970 < date.year < 9999:
            raise YachtError(
                "a saved game needs a date, from 1971 on. Give one, or add it to the record."
            )
        if self.now and self.now.date() == date:
            return self.now
        return noon_of(date, self.zone)

    def __repr__(self) -> str:
        return f"<dice source, the saved game {self.game.path}>"

    def _explore_hours_and_open(self, date: dt.date, rules: Rules) -> ExploredDate:
        """Return the `ExploredDate` for the dice that the game deals at `clock_for(date)`.

        Runs are cached with the times of day for which they hold. Noon is asked for again at that
        very time. The present moves on, so the game is opened to find how long its dice last.
        """
        moment = self.clock_for(date)
        cache_file = self.game.cache.find_day_file(moment, rules)
        if cache_file is None:
            is_now = moment is self.now
            span = self.game.explore_day_span(moment) if is_now else TimeSpan(moment, moment)
            cache_file = self.game.cache.new_day_file(span, rules)
        if cache_file not in self._dates:
            self._dates[cache_file] = ExploredDate(self.game, moment, rules, cache_file)
        return self._dates[cache_file]

    def _mismatch_error(self, difference: str) -> YachtError:
        return YachtError(
            f"the source does not deal the record's dice: {difference}. Check the record and its "
            "date, or save the game again."
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class _BrowserDay(NoGuessDay):
    """A day that plays the game whenever it must deal a roll or a relic that it does not know."""

    explored: ExploredDate
    then: Keeps = reroll_all  # how such a run goes on in the game, after the step that is needed

    def throw(self, run: Run) -> Faces | None:
        return cast(Faces | None, self._explore_next_step(run))

    def relic(self, run: Run) -> int | None:
        return cast(int | None, self._explore_next_step(run))

    def play_with(self, policy: Policy) -> Run:
        # If the game's run follows the policy too, one run shows all the dice that are needed.
        return play_run(policy, replace(self, then=keeps_of_policy(policy)), self.rules)

    def _explore_next_step(self, run: Run) -> object:
        with self.explored.game.browser_session():
            return self.explored.explore_next_step(run, self.then)

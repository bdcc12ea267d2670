"""A source that finds a date's dice by playing a saved copy of the game in a browser.

This source need not guess the game's random generator. It sets the game's clock to a date, and
plays runs there, through `ExploredDate`, until it has played the best. So its plans are verified.

The runs show many dice, but not which of them other keeps would meet. That depends on the game's
layout: for example, whether it starts a new stream of dice for each stage. Several layouts may fit
the runs, so a date comes back as several `Day` objects, each with the dice seen under one layout.
"""

import datetime as dt
import warnings
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import ClassVar, cast

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.browser.keeps import Keeps, keeps_of_policy, reroll_all
from yacht_sim.daily.evidence.matching import describe_closest_miss, matching_days
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.recipes.day import Day, NoGuessDay
from yacht_sim.daily.recipes.game_clock import (
    QUARTER_HOUR,
    DateMeaning,
    GameClock,
    GameDay,
    PlayerClock,
)
from yacht_sim.daily.sources.explored_date import ExploredDate
from yacht_sim.daily.sources.game_file import GameFile
from yacht_sim.daily.sources.plan import Plan, make_plan
from yacht_sim.daily.sources.source import RelicsLike, Source
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run, new_run, play_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules

_DEFAULT_DAYS = 7  # few, because each date takes seconds
_MAX_THREADS = 4  # Each has two tabs open, and so takes some hundreds of megabytes.


@dataclass(frozen=True, repr=False)
class SavedGame(Source):
    """A saved game, as a player in one time zone sees it."""

    works_in_other_processes: ClassVar[bool] = False  # all dates share one browser

    game: GameFile
    player: PlayerClock = field(default_factory=lambda: PlayerClock.in_zone(None))
    # The days explored so far. Copies made by `for_player` share this, so that none is explored
    # twice. Equal moments can be in different zones, so the zone is part of the key.
    _explored: dict[tuple[str | None, GameDay, Rules], ExploredDate] = field(
        default_factory=dict, compare=False
    )

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def rules(self) -> Rules | None:
        """The game's own rules, if they have been learnt."""
        return self.game.learnt.rules if self.game.learnt else None

    def session(self) -> AbstractContextManager[None]:
        return self.game.session()

    def explore_rules(self, asked: RulesLike = None) -> Rules:
        return load_rules(self.game.explore_game().rules if asked is None else asked)

    def explore_clock(self) -> GameClock | None:
        return self.game.explore_game().clock

    def explore_date(
        self, date: dt.date, rules: Rules, relics: RelicsLike = None, played: Run | None = None
    ) -> list[Day]:
        """Play the game until the best way to go on from `played` is known, and return the dice."""
        _warn_of_given_relics(relics)
        with self.session():
            game_day = self._explore_game_days(date)[0]
            return self._explore_days(date, game_day, played or new_run(rules))

    def explore_run(self, observed: ObservedRun, relics: RelicsLike = None) -> list[Day]:
        """A date may meet two of the game's days, and the run may be of either."""
        _warn_of_given_relics(relics)
        played = observed.run or new_run(observed.rules)
        misses = []
        with self.session():
            for game_day in self._explore_game_days(observed.date):
                days = self._explore_days(observed.date, game_day, played)
                if matching := matching_days(days, observed):
                    return matching
                misses.append(days)
        # A run that starts with a day's first roll is of that day, whatever went wrong later.
        start, first_roll = new_run(played.rules), observed.dice[:5]
        closest = max(misses, key=lambda days: days[0].faces(start) == first_roll)
        difference = describe_closest_miss(closest, observed)
        raise YachtError(
            f"the source does not deal the record's dice: {difference}. Check the record and its "
            "date, or save the game again."
        )

    def explore_run_with_its_relics(self, observed: ObservedRun) -> list[Day]:
        """Do just as `explore_run`.

        Other sources may have the relics wrong, and then take the run's. The game itself cannot.
        """
        return self.explore_run(observed)

    def assess(self, days: list[Day]) -> Assessment:
        return Assessment(days, _explored_date_of(days).origin, source=self.name)

    def explore_plan(self, days: list[Day], played: Run) -> Plan:
        """Return the best run that was really played in the game and that begins with `played`."""
        explored = _explored_date_of(days)
        found = explored.explore_best_run(played)
        # These days never play the game, so what is worked out on them needs no browser.
        known = [replace(day, date=days[0].date, game_day=days[0].game_day) for day in found.days]
        assessment = Assessment(known, found.origin, source=self.name)
        if found.verdict:
            # If the player leaves the plan, the dice seen can be planned on again only if the game
            # follows our rules, and some layout says which dice the other keeps will meet.
            serves = found.best_run is not None and explored.explorer.has_layout
            assessment = replace(assessment, days=known[:1], serves_other_keeps=serves)
        return make_plan(assessment, played, tested_run=found.best_run, verdict=found.verdict)

    def for_player(
        self, zone: str | None, meaning: DateMeaning = DateMeaning.NOON_OR_NOW
    ) -> "SavedGame":
        return replace(self, player=PlayerClock.in_zone(zone, meaning))

    def limit_default_days(self, count: int) -> int:
        return min(count, _DEFAULT_DAYS)

    def limit_threads(self, count: int) -> int:
        return min(count, _MAX_THREADS)

    def __repr__(self) -> str:
        return f"<dice source, {self.name}>"

    def _explore_game_days(self, date: dt.date) -> list[GameDay]:
        """Return the game's day that the player means by a date, and then any other it meets."""
        if not 1970 < date.year < 9999:
            raise YachtError(
                "a saved game needs a date, from 1971 on. Give one, or add it to the record."
            )
        if clock := self.explore_clock():
            return self.player.game_days(date, clock)
        # With no clock to go by, the dice can be promised only for a quarter of an hour.
        moment = self.player.moment_of(date)
        start = moment.replace(minute=moment.minute // 15 * 15, second=0, microsecond=0)
        return [GameDay(date, start, start + QUARTER_HOUR)]

    def _explore_days(self, date: dt.date, game_day: GameDay, played: Run) -> list[Day]:
        rules = played.rules
        key = self.player.zone, game_day, rules
        if key not in self._explored:
            # If two threads get here at once, both take whichever is stored first.
            self._explored.setdefault(key, ExploredDate(self.game, game_day, rules))
        explored = self._explored[key]
        return [
            _BrowserDay(date, rules, day.hypothesis, day.given_relics, game_day, explored=explored)
            for day in explored.explore_best_run(played).days
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class _BrowserDay(NoGuessDay):
    """A day that plays the game whenever it must deal a roll or a relic that it does not know."""

    explored: ExploredDate
    then: Keeps = reroll_all  # how such a run goes on in the game, after the step that is needed

    def throw(self, run: Run) -> Faces | None:
        return cast(Faces | None, self.explored.explore_next_step(run, self.then))

    def relic(self, run: Run) -> int | None:
        return cast(int | None, self.explored.explore_next_step(run, self.then))

    def play_with(self, policy: Policy) -> Run:
        # If the game's run follows the policy too, one run shows all the dice that are needed.
        return play_run(policy, replace(self, then=keeps_of_policy(policy)), self.rules)


def _explored_date_of(days: list[Day]) -> ExploredDate:
    day = days[0]
    assert isinstance(day, _BrowserDay)
    return day.explored


def _warn_of_given_relics(relics: RelicsLike) -> None:
    if relics is not None:
        warnings.warn(
            "the saved game shows its own relics, so those given are left out.", stacklevel=4
        )

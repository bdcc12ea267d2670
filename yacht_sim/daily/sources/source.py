"""The interface that every source of dice implements.

A source answers three questions about a date: what its dice are, what the best plan for them is,
and how far to trust that plan. A new kind of source is a subclass that defines `explore_date` and
`assess`; the other methods have defaults that are built on those two.

There are three ways to know the dice. A recipe is a reconstruction of the game's random generator,
which computes them from the date; calibration is the search for one that fits runs a player saw.
Those runs can also be used as they are. Or a saved game, a downloaded copy of the game's web page,
can be played in a browser. A method whose name starts with `explore` may have to do that, and so
take minutes. The other methods only look things up.

The evidence may fit several hypotheses of how the game deals. So a date's dice come as `days`, a
list with one `Day` for each hypothesis. All are of the same date, and each can deal its rolls.
"""

from __future__ import annotations

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.matching import describe_closest_miss, matching_days
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.game_clock import DateMeaning, GameClock
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules

if TYPE_CHECKING:
    from yacht_sim.daily.sources.plan import Plan

RelicsLike: TypeAlias = Iterable[int] | str | None


class Source(ABC):
    """Where a date's dice come from. `load_source` and `calibrate` make these."""

    # What a source file would hold. A source without this cannot be saved or calibrated further.
    data: SourceData | None = None
    # Several threads may always each ask for a date. This says whether other processes may too.
    works_in_other_processes: ClassVar[bool] = True

    @abstractmethod
    def explore_date(
        self, date: dt.date, rules: Rules, relics: RelicsLike = None, played: Run | None = None
    ) -> list[Day]:
        """Return a `Day` of this date for each hypothesis, the likeliest first.

        `relics` are the first ones that the player saw. `played` is a run in progress. A source
        that has to discover its dice by playing should look for those that this run may meet.
        """

    @abstractmethod
    def assess(self, days: list[Day]) -> Assessment:
        """Say where some days from `explore_date` come from, and what could make them wrong."""

    def explore_plan(self, days: list[Day], played: Run) -> Plan:
        """Return the best plan for the rest of `played`, on days that this source gave."""
        # Imported here so that listing a date's dice does not load the planner, and Numba with it.
        from yacht_sim.daily.sources.plan import make_plan

        return make_plan(self.assess(days), played)

    def explore_run(self, observed: ObservedRun, relics: RelicsLike = None) -> list[Day]:
        """Return the days that deal a run in progress. It is an error if there are none."""
        days = self.explore_date(observed.date, observed.rules, relics, observed.run)
        matching = matching_days(days, observed)
        if not matching:
            raise self._mismatch_error(describe_closest_miss(days, observed))
        return matching

    def explore_run_with_its_relics(self, observed: ObservedRun) -> list[Day]:
        """Do as `explore_run`, but believe the run's relics if the source would deal others."""
        try:
            return self.explore_run(observed)
        except YachtError:
            return self.explore_run(observed, observed.relics)

    def why_incomplete(self, date: dt.date) -> str:
        """Say why some runs of `date` may meet dice that are not known; empty if none can."""
        return ""

    def for_player(
        self, zone: str | None, meaning: DateMeaning = DateMeaning.NOON_OR_NOW
    ) -> Source:
        """Return this source as it is for a player in a time zone, where None is the system's.

        The game may change its dice at another zone's midnight, so the time of day can matter.
        By default today is taken at this moment, and any other date at the player's noon.
        """
        return self

    def session(self) -> AbstractContextManager[None]:
        """Return a context within which any browser stays open from one question to the next."""
        return nullcontext()

    def limit_default_days(self, count: int) -> int:
        """Return how many dates a command should cover by default, given that it wants `count`."""
        return count

    def limit_threads(self, count: int) -> int:
        """Return how many threads should ask for dates at once, given that `count` could."""
        return count

    def explore_rules(self, asked: RulesLike = None) -> Rules:
        """Return the rules that were asked for, or else the source's own, or else the default."""
        return load_rules(self.rules if asked is None else asked)

    def explore_clock(self) -> GameClock | None:
        """Return when the game turns to a new day, if the source knows."""
        return self.data.clock if self.data else None

    def explore_zone_of_dates(self, player_zone: str | None) -> str | None:
        """Return a time zone whose dates are the game's, or the player's if that is not known."""
        clock = self.explore_clock()
        return clock.zone_of_dates(player_zone) if clock else player_zone

    def caveats(self, days: list[Day]) -> list[str]:
        """Return what to bear in mind about these days' dice, whatever the player keeps."""
        assessment = self.assess(days)
        assumptions = [f"Assumed: {text}" for text in self.assumed]
        return [assessment.origin, *assessment.naming_notes, *assumptions]

    @property
    def name(self) -> str:
        """What the source is called in results, such as its file's path. It may be empty."""
        if self.is_built_in:
            return "the built-in dice"
        return self.data.name if self.data else ""

    @property
    def rules(self) -> Rules | None:
        """The rules under which its dice were seen, if any were."""
        return self.data.rules if self.data else None

    @property
    def is_built_in(self) -> bool:
        """Whether it deals yacht_sim's own dice."""
        return self.data.built_in if self.data else False

    @property
    def calibrated_on(self) -> tuple[dt.date, ...]:
        """The dates whose dice its recipe was found from."""
        return self.data.calibrated_on if self.data else ()

    @property
    def coincidence(self) -> float | None:
        """The chance that its recipe fits those dice by accident; None if it is not calibrated."""
        return self.data.coincidence if self.data else None

    @property
    def assumed(self) -> tuple[str, ...]:
        """What its calibration left open."""
        return self.data.assumed if self.data else ()

    def __repr__(self) -> str:
        return f"<{self.data.describe() if self.data else 'dice source'}>"

    def _mismatch_error(self, difference: str) -> YachtError:
        return YachtError(
            f"the source does not deal the record's dice: {difference}. Check the record and its "
            "date, or calibrate on it."
        )

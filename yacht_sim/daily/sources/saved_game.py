"""A saved game as a dice source. Whatever is asked of a date, it plays until it can answer."""

import bisect
import datetime as dt
import functools
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import ClassVar, cast

from yacht_sim.base.dates import noon_of, now_in
from yacht_sim.base.errors import SavedGameError, YachtError, located
from yacht_sim.base.files import PathLike
from yacht_sim.base.har import read_har
from yacht_sim.base.names import settings
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.controls import ROLES
from yacht_sim.daily.browser.exploring import Explorer, ShortCut
from yacht_sim.daily.browser.keeps import Keeps, by_policy, reroll_all
from yacht_sim.daily.browser.player import Player
from yacht_sim.daily.evidence.verdict import Tried
from yacht_sim.daily.recipes.day import Day, SureDay
from yacht_sim.daily.sources import memory
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run, new_run, play_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules


class GameFile:
    """One HAR file, with its player and its memory."""

    def __init__(
        self, path: PathLike, names: Mapping[str, str] | None, short_cut: ShortCut
    ) -> None:
        self.path, self._short_cut = path, short_cut
        self._named = {
            role: str(name) for role, name in settings(names or {}, ROLES, "control").items()
        }
        responses = read_har(path)
        with located(self.path):
            self._archive = Archive(responses)
        self._memory = memory.Memory(path)
        self._explorers: dict[object, Explorer] = {}

    def explorer(self, moment: dt.datetime, rules: Rules, present: bool) -> Explorer:
        if not (path := self._memory.find(moment, rules)):
            span = self._same_day(moment) if present else (moment, moment)
            path = self._memory.new(span, rules)
        if path not in self._explorers:
            play = functools.partial(self.play, moment, rules)
            known, remember = memory.recall(path, rules), functools.partial(memory.remember, path)
            self._explorers[path] = Explorer(
                moment.date(), rules, play, self._short_cut, known, remember, memory.day_ends(path)
            )
        return self._explorers[path]

    def play(self, moment: dt.datetime, rules: Rules, keeps: Keeps) -> list[Run]:
        runs = self._player.play(moment, rules, keeps)
        if self._named:  # now that they are seen to work
            self._memory.keep_names(self._memory.names() | self._named)
        return runs

    @contextmanager
    def sitting(self) -> Iterator[None]:
        """Any browser that is started within this is gone at its end."""
        try:
            with located(self.path):
                yield
        finally:
            self._player.browser.close()

    @functools.cached_property
    def _player(self) -> Player:
        names = self._memory.names() | self._named
        return Player(self._archive, names, self._memory.folder / "screenshot.png")

    def _same_day(self, now: dt.datetime) -> memory.Hours:
        """The hours of this date that have the dice of `now`. A game may keep another zone's."""
        opening, midnight = functools.cache(self._player.opening), now.replace(hour=0, minute=0)
        later = [
            start for start in (midnight + n * memory.QUARTER for n in range(96)) if start >= now
        ]
        same = len(later)
        if opening(later[-1]) != opening(now):
            same = bisect.bisect(later, False, key=lambda start: opening(start) != opening(now))
        noon = now.replace(hour=12, minute=0)
        return noon if noon < now and opening(noon) == opening(now) else now, later[same - 1]


@dataclass(frozen=True, repr=False, kw_only=True)
class SavedGame(Knowledge):
    slow: ClassVar[bool] = True
    mend: ClassVar[str] = "save the game again"

    game: GameFile
    zone: str | None = None
    now: dt.datetime | None = None  # for its own date, in place of noon

    def __repr__(self) -> str:
        return f"<dice source, the saved game {self.game.path}>"

    def rests_on_evidence(self, day: Day) -> bool:
        return True

    def basis(self, day: Day) -> str:
        return "These dice were read from the saved game."

    def check_whole(self, date: dt.date, rules: Rules) -> None:
        """Every date is, since what is not known is found by playing."""

    def seen_from(self, zone: str | None, present: bool) -> Knowledge:
        # From the start of a quarter of an hour, a run is over before the date can change.
        now = now_in(zone)
        now = now.replace(minute=now.minute // 15 * 15, second=0, microsecond=0)
        return replace(self, zone=zone, now=now if present else None)

    def days(
        self,
        date: dt.date,
        rules: Rules,
        relics: Iterable[int] | str | None = None,
        played: Run | None = None,
    ) -> list[Day]:
        if relics is not None:
            warnings.warn(
                "the saved game shows its own relics, so those given are left out.", stacklevel=3
            )
        with self.game.sitting():
            explorer, played = self._explorer(date, rules), played or new_run(rules)
            explorer.best(played)
        asked = functools.partial(_AskedDay, date, rules, explorer=explorer, game=self.game)
        return [asked(day.hypothesis, day.given_relics) for day in explorer.days(played)]

    def try_out(self, date: dt.date, played: Run) -> Tried | None:
        with self.game.sitting():
            return self._explorer(date, played.rules).best(played)

    def moment(self, date: dt.date) -> dt.datetime:
        if not 1970 < date.year < 9999:
            raise YachtError(
                "a saved game needs a date, from 1971 on. Give one, or add it to the record."
            )
        return self.now if self.now and self.now.date() == date else noon_of(date, self.zone)

    def _explorer(self, date: dt.date, rules: Rules) -> Explorer:
        moment = self.moment(date)
        return self.game.explorer(moment, rules, moment is self.now)


@dataclass(frozen=True, eq=False, kw_only=True)
class _AskedDay(SureDay):
    """What is not yet known of it is found by playing there."""

    explorer: Explorer
    game: GameFile
    then: Keeps = reroll_all  # how such a run goes on

    def throw(self, run: Run) -> Faces | None:
        return cast(Faces, self._ask(run))

    def relic(self, run: Run) -> int | None:
        return cast(int, self._ask(run))

    def played_by(self, policy: Policy) -> Run:
        return play_run(policy, replace(self, then=by_policy(policy)), self.rules)

    def _ask(self, run: Run) -> object:
        with self.game.sitting():
            if (dealt := self.explorer.dealt(run)) is None:
                self.explorer.play(run, self.then)
                dealt = self.explorer.dealt(run)
            if self.explorer.difference:
                raise SavedGameError(f"it does not go by the rules. {self.explorer.difference}")
        return dealt

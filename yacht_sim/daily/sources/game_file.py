"""One saved game's HAR file, with the browser that plays it and the cache that remembers it.

A HAR file is a browser's recording of everything that a page loaded. It lets the game be played
offline, with its clock set to any moment, to find out that moment's dice.
"""

import bisect
import datetime as dt
import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from yacht_sim.base.errors import prefix_errors
from yacht_sim.base.files import PathLike
from yacht_sim.base.har import read_har
from yacht_sim.base.names import match_keys
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.controls import ROLES
from yacht_sim.daily.browser.keeps import Keeps
from yacht_sim.daily.browser.player import Player
from yacht_sim.daily.sources.game_cache import QUARTER_HOUR, GameCache, TimeSpan
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules

_QUARTERS_A_DAY = 96


class GameFile:
    def __init__(self, path: PathLike, control_names: Mapping[str, str] | None) -> None:
        self.path = path
        given = match_keys(control_names or {}, ROLES, "control")
        self._control_names = {role: str(name) for role, name in given.items()}
        responses = read_har(path)
        with prefix_errors(path):
            self._archive = Archive(responses)
        self.cache = GameCache(path)

    @contextmanager
    def browser_session(self) -> Iterator[None]:
        """Play within this. The browser starts only if it is needed, and is closed at the end."""
        try:
            with prefix_errors(self.path):
                yield
        finally:
            self._player.browser.close()

    def play(self, moment: dt.datetime, rules: Rules, keeps: Keeps) -> list[Run]:
        """Play one run with the game's clock at `moment`. The result is as for `Player.play`."""
        runs = self._player.play(moment, rules, keeps)
        if self._control_names:  # they have now been seen to work
            self.cache.save_control_names(self._control_names)
        return runs

    def explore_day_span(self, now: dt.datetime) -> TimeSpan:
        """Find the times on the player's date at which the game deals the same dice as `now`.

        The game's day may begin at another zone's midnight. This opens the game at other times of
        day, and compares the first dice.
        """
        first_dice = functools.cache(self._player.read_first_rolls)

        def differs(moment: dt.datetime) -> bool:
            return first_dice(moment) != first_dice(now)

        midnight = now.replace(hour=0, minute=0)
        quarters = [midnight + count * QUARTER_HOUR for count in range(_QUARTERS_A_DAY)]
        later = [quarter for quarter in quarters if quarter >= now]
        last = later[-1]
        if differs(last):
            # A binary search: `differs` is False up to the change of dice, and True after it.
            first_different = bisect.bisect_left(later, True, key=differs)
            last = later[first_different - 1]
        # Of the earlier times only noon matters, as that is when a date is played by default.
        noon = now.replace(hour=12, minute=0)
        first = noon if noon < now and not differs(noon) else now
        return TimeSpan(first, last)

    @functools.cached_property
    def _player(self) -> Player:
        names = self.cache.load_control_names() | self._control_names
        return Player(self._archive, names, self.cache.folder / "screenshot.png")

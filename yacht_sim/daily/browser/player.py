"""Playing whole runs in a saved game, as a person would: read the dice, keep, reroll, confirm.

A saved game is a copy of the game's site, held in an `Archive`. Playing it with the clock set to
some date shows that date's dice, with no need to know how the game computes them.

A player starts its browser when it first needs it, and the caller closes it:

    player = Player(archive, names={}, screenshot=Path("screenshot.png"))
    try:
        played = player.play(moment, rules, keeps)
    finally:
        player.close()
"""

import datetime as dt
import threading
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import TypeVar

from yacht_sim.base.errors import SavedGameError
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser, BrowserStalledError
from yacht_sim.daily.browser.discovery import discover_page
from yacht_sim.daily.browser.judge import GameDiffersError, Judge, PlayedRun
from yacht_sim.daily.browser.keeps import Keeps
from yacht_sim.daily.browser.offline_site import Gap
from yacht_sim.daily.browser.opener import GameOpener, PartNotFoundError
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.whole_run import play_to_the_end
from yacht_sim.game.dice import Faces
from yacht_sim.game.rules import Rules

Result = TypeVar("Result")

# A page is learnt on the dates from this one on, so that a file works in the same way every day.
_FIRST_DISCOVERY_MOMENT = dt.datetime(2027, 2, 1, 12, tzinfo=dt.UTC)
_SLOW_PAUSE = 0.06  # real seconds before each look at a page that has been misread
_SECONDS_AFTER_A_STALL = 60


class Player:
    """Plays one saved game, from any number of threads at once.

    `names` holds the text or CSS selector by which the user pointed out parts of the page, by role.
    When something goes wrong, a picture of the page is saved at `screenshot`. Unless it is given a
    `model` of the page, the player learns one when it is first used.
    """

    def __init__(
        self,
        archive: Archive,
        names: Mapping[str, str],
        screenshot: Path,
        model: PageModel | None = None,
    ) -> None:
        self._browser = Browser()
        self.model = model
        self._opener = GameOpener(self._browser, archive, names, screenshot)
        self._discovery_lock = threading.Lock()
        self._discovery_moments = (
            _FIRST_DISCOVERY_MOMENT + dt.timedelta(days=days) for days in count()
        )
        self._judge = Judge(self._opener)

    @property
    def has_lacked_replies(self) -> bool:
        """Whether the page has made a request to which only a similar one was recorded."""
        return Gap.OTHER_REPLY in self._opener.gaps

    def explore_page(self) -> PageModel:
        """Return the model of the page, learning it first if need be."""
        return self._visit(lambda model: model)

    def play(
        self,
        moment: dt.datetime,
        rules: Rules,
        keeps: Keeps,
        *,
        game_rules: Rules | None = None,
        use_stand_ins: bool = False,
    ) -> PlayedRun:
        """Play a whole run with the game's clock set to `moment`, keeping what `keeps` chooses.

        Raises `GameDiffersError` if the game does not follow `rules`. `game_rules` are those that
        it is believed to follow. `use_stand_ins` is as for `GameOpener.open`.
        """

        def play_run(model: PageModel) -> PlayedRun:
            opened = self._opener.open_at_first_roll(model, moment, use_stand_ins=use_stand_ins)
            with opened as page:
                scoreboard = play_to_the_end(page, rules, keeps)
                return self._judge.judge(page, scoreboard, rules, game_rules or rules)

        return self._visit(play_run)

    def prepare(self, moment: dt.datetime) -> None:
        """Start to load the game for a run at `moment`, while other work goes on."""
        if self.model:
            self._opener.prepare(self.model, moment)

    def discard_prepared(self, moment: dt.datetime) -> None:
        self._opener.discard_prepared(moment)

    def close(self) -> None:
        """Stop the browser. It starts again if it is needed."""
        self._opener.discard_prepared()
        self._browser.close()

    def read_first_rolls(self, moment: dt.datetime) -> tuple[Faces, ...]:
        """Return the first roll at `moment`, and the roll that follows if no die is kept.

        Ten dice are enough to tell whether two moments fall in the same one of the game's days.
        """

        def read(model: PageModel) -> tuple[Faces, ...]:
            with self._opener.open_at_first_roll(model, moment) as page:
                first_roll = page.read_dice()
                return first_roll, page.reroll(first_roll, (), is_last_roll=model.rerolls == 1)

        return self._visit(read)

    def _visit(self, action: Callable[[PageModel], Result]) -> Result:
        """Do something in the game. If the browser stalls, try once more with more patience."""
        try:
            return self._visit_relearning(action)
        except BrowserStalledError:
            self._opener.pace = self._opener.pace._replace(max_wait=_SECONDS_AFTER_A_STALL)
        try:
            return self._visit_relearning(action)
        except BrowserStalledError as error:
            raise SavedGameError(
                f"{error}, at the second try too. If this computer is busy, try again when it is "
                "less so. Otherwise check that the game works in your own browser."
            ) from None

    def _visit_relearning(self, action: Callable[[PageModel], Result]) -> Result:
        """If the page seems to be misread, learn it again on other dates, and go more slowly."""
        model = self.model
        try:
            model = model or self._discover(in_place_of=None)
            return action(model)
        except PartNotFoundError:
            pass
        except GameDiffersError as error:
            if error.game_rules:
                raise
        usual_pace = self._opener.pace
        self._opener.pace = usual_pace._replace(min_pause=_SLOW_PAUSE)
        try:
            return action(self._discover(in_place_of=model))
        except (PartNotFoundError, GameDiffersError):
            self._opener.pace = usual_pace  # Going slowly did not help.
            raise

    def _discover(self, in_place_of: PageModel | None) -> PageModel:
        with self._discovery_lock:
            if self.model is None or self.model is in_place_of:  # or another thread has done it
                self.model = discover_page(self._opener, self._discovery_moments)
                self._judge = Judge(self._opener)  # The earlier runs may have been misread.
            return self.model

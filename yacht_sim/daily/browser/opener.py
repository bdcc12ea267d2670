"""Opening a saved game in a fresh tab, and telling the user when part of it cannot be found.

A saved game is a copy of the game's site, held in an `Archive`, which yacht_sim plays in a browser
to see a day's dice. A role names a part of its page, such as "dice" or "reroll".
"""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.files import replace_atomically
from yacht_sim.daily.browser.archive import SAVE_AGAIN, Archive
from yacht_sim.daily.browser.browser import Browser
from yacht_sim.daily.browser.game_page import RELEASE, GamePage, MissingPartError
from yacht_sim.daily.browser.offline_site import Gap, OfflineSite
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.tab import Pace, Tab

USUAL_PACE = Pace(max_wait=20, min_pause=0)

NEEDS_MISSING_REPLY = (
    "the game needs a reply from its server that the file does not have. It asks again for each "
    "date, so a saved copy cannot show any given day. For advice roll by roll, run 'yacht-sim "
    "play --follow' beside the real game."
)
_CUT_SCRIPT = (
    "a script of the game is cut short in it. Firefox saves only the first 1 MB of each file. "
    + SAVE_AGAIN
)
_ROLE_DESCRIPTIONS = {
    "dice": "five dice that can be read and kept",
    "reroll": "a control that rerolls the dice, and leaves the kept ones in their places",
    "confirm": "a control that scores the hand",
    "start": "a way on to the next play",
}


class PartNotFoundError(SavedGameError):
    """The dice or one of the game's controls could not be found on the page."""


class GameOpener:
    """Opens one saved game as often as needed, each time as if on a first visit.

    `names` holds the text or CSS selector by which the user pointed out parts of the page, by role.
    When something goes wrong, a picture of the page is saved at `screenshot_path`.
    """

    def __init__(
        self, browser: Browser, archive: Archive, names: Mapping[str, str], screenshot_path: Path
    ) -> None:
        self.archive = archive
        self.pace = USUAL_PACE
        self.gaps: set[Gap] = set()  # that any tab has met
        self._prepared_tabs: dict[tuple[int, dt.datetime], Tab] = {}
        self._browser = browser
        self._names = names
        self._screenshot_path = screenshot_path

    @contextmanager
    def open(
        self, model: PageModel, moment: dt.datetime, *, use_stand_ins: bool = False
    ) -> Iterator[GamePage]:
        """Open the model's page with its clock set to `moment`.

        With `use_stand_ins`, a request that was not recorded gets the reply to a similar one.
        """
        prepared = self._prepared_tabs.pop((model.page_number, moment), None)
        tab = prepared or self._new_tab(model, moment, use_stand_ins)
        try:
            tab.wait_until_open()
            yield GamePage(tab, model)
        except MissingPartError as error:
            raise self.not_found_error(error.role, tab.screenshot(), tab.site.gaps) from None
        finally:
            self.gaps |= tab.site.gaps
            tab.close()

    @contextmanager
    def open_at_first_roll(
        self, model: PageModel, moment: dt.datetime, *, use_stand_ins: bool = False
    ) -> Iterator[GamePage]:
        """Open the page, and go through any menus to the first roll of a run."""
        with self.open(model, moment, use_stand_ins=use_stand_ins) as page:
            if not page.advance_to_play():
                raise MissingPartError("start")
            yield page

    def prepare(self, model: PageModel, moment: dt.datetime) -> None:
        """Start to load the page in the background, for a later `open` at the same moment."""
        if (model.page_number, moment) not in self._prepared_tabs:
            self._prepared_tabs[model.page_number, moment] = self._new_tab(model, moment, False)

    def discard_prepared(self, moment: dt.datetime | None = None) -> None:
        """Close the tab that was prepared for a moment, or else all of them."""
        for key in list(self._prepared_tabs):
            if moment in (key[1], None) and (tab := self._prepared_tabs.pop(key, None)):
                tab.close()

    def point_to_screenshot(self, png: bytes) -> str:
        """Save a picture, and return a sentence that says where it is, with a space before it."""
        try:
            with replace_atomically(self._screenshot_path) as draft:
                draft.write_bytes(png)
        except YachtError:  # A full disk must not hide the fault that is being reported.
            return ""
        return f" The page looked like {self._screenshot_path}."

    def not_found_error(self, role: str, png: bytes, gaps: set[Gap]) -> PartNotFoundError:
        """Return an error that says why a part may be missing, or else how to point it out."""
        if Gap.CUT_SCRIPT in gaps:
            return PartNotFoundError(_CUT_SCRIPT)
        if role == RELEASE:
            return PartNotFoundError(
                "a die that was kept for one reroll could not be released for the next. If that is "
                "a rule of this game, yacht_sim has no setting for it, and cannot plan the game."
                + self.point_to_screenshot(png)
            )
        missing = _ROLE_DESCRIPTIONS[role]
        if role in self._names:
            missing += f" by the name {self._names[role]!r}"
        problem = f"yacht_sim could not find {missing}.{self.point_to_screenshot(png)}"
        remedy = f"by its text or a CSS selector, as --control {role}=SELECTOR"
        if role == "dice":
            remedy += ", and any button that leads to them with start=TEXT"
        if Gap.MISSING_SCRIPT in gaps:
            return PartNotFoundError(
                f"the game's scripts are not all in it. {SAVE_AGAIN} Play a whole run in that "
                f"window, since some are loaded late. {problem} If that is there, name it {remedy}."
            )
        return PartNotFoundError(f"{problem} Name that once, {remedy}.")

    def _new_tab(self, model: PageModel, moment: dt.datetime, use_stand_ins: bool) -> Tab:
        url = self.archive.pages[model.page_number]
        site = OfflineSite(self.archive, url, use_stand_ins=use_stand_ins)
        return Tab(self._browser, site, moment, self._names, self.pace)

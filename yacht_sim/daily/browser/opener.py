"""Opening a saved game in a fresh tab, and telling the user when part of it cannot be found.

A saved game is a copy of the game's site, held in an `Archive`, which yacht_sim plays in a browser
to see a day's dice. A role names a part of its page, such as "dice" or "reroll".
"""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.files import replace_atomically
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser
from yacht_sim.daily.browser.game_page import GamePage
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.tab import Tab
from yacht_sim.game.dice import POSITIONS, Faces, Positions

_SLOW_MODE_PAUSE = 0.06  # real seconds, each time the page's clock is advanced
_IMAGE_LOADING_PAUSE = 0.2  # real seconds
_READ_ATTEMPTS = 2
_ROLE_DESCRIPTIONS = {
    "dice": "five dice that can be read and kept",
    "reroll": "a control that rerolls the dice",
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
        self.slow_mode = False  # If set, tabs pause at every step, for a page that needs real time.
        self._browser = browser
        self._names = names
        self._screenshot_path = screenshot_path

    @contextmanager
    def open(self, model: PageModel, moment: dt.datetime) -> Iterator[GamePage]:
        """Open the model's page with its clock set to `moment`."""
        tab = Tab(self._browser, self.archive, model.url, moment, self._names)
        if self.slow_mode:
            tab.min_pause = _SLOW_MODE_PAUSE
        yield GamePage(tab, model)
        # After an error the tab is left open, since it may hang. It goes when the browser closes.
        tab.close()

    @contextmanager
    def open_at_first_roll(self, model: PageModel, moment: dt.datetime) -> Iterator[GamePage]:
        """Open the page, and go through any menus to the first roll of a run."""
        with self.open(model, moment) as page:
            if not page.advance_to_play():
                raise self.not_found_error("start", page.tab.screenshot())
            yield page

    def read_dice(self, page: GamePage, positions: Positions = POSITIONS) -> Faces:
        """Return the faces just thrown at these positions, or raise `PartNotFoundError`."""
        for _ in range(_READ_ATTEMPTS):
            faces = page.dice.read(page.tab, positions)
            if faces:
                return faces
            page.tab.advance_clock(0, pause=_IMAGE_LOADING_PAUSE)  # A face may still be loading.
        raise self.not_found_error("dice", page.tab.screenshot())

    def save_screenshot(self, png: bytes) -> Path:
        with replace_atomically(self._screenshot_path) as draft:
            draft.write_bytes(png)
        return self._screenshot_path

    def not_found_error(self, role: str, png: bytes) -> PartNotFoundError:
        """Save a screenshot, and return an error that says how to point out the missing part."""
        missing = _ROLE_DESCRIPTIONS[role]
        if role in self._names:
            missing += f" by the name {self._names[role]!r}"
        remedy = f"'today --control {role}=SELECTOR'"
        if role == "dice":
            remedy += ", and any button that leads to them with start=TEXT"
        path = self.save_screenshot(png)
        return PartNotFoundError(
            f"yacht_sim could not find {missing}. The page looked like {path}. Name that once, by "
            f"its text or a CSS selector, as {remedy}."
        )

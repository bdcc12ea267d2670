"""Where the user's default game is stored, and what is noted in its file.

`yacht-sim save-game` stores a copy of the game as a HAR file in the user's data folder. That copy
is then the source of the dice whenever no other is named.
"""

import datetime as dt
import os
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import real_path
from yacht_sim.base.toml import check_format_version

DATA_VARIABLE = "YACHT_SIM_DATA"
FORMAT = 1


class GameNotes(NamedTuple):
    """What a stored game's file holds besides the game."""

    site: str  # its host's name alone, since the rest of an address could hold a token
    saved_on: dt.date
    controls: dict[str, str]  # the names that the user gave for parts of the page, by role

    def describe(self) -> str:
        return f"the game that you saved from {self.site} on {self.saved_on}"

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT} | self._asdict() | {"saved_on": str(self.saved_on)}


def read_notes(table: dict[str, Any]) -> GameNotes | None:
    """Return the notes of a HAR file, or None if it is a browser's own and so has none."""
    if not table:
        return None
    check_format_version(table.get("format", FORMAT), FORMAT)
    try:
        return GameNotes(str(table["site"]), to_date(table["saved_on"]), dict(table["controls"]))
    except (LookupError, TypeError, ValueError):
        raise YachtError("this saved game is damaged. Save it again.") from None


def data_folder() -> Path:
    folder = os.environ.get(DATA_VARIABLE) or platformdirs.user_data_dir("yacht-sim", False)
    return real_path(folder)


def default_game_path() -> Path:
    """Return where the default game is stored, whether or not there is one."""
    return data_folder() / "game.har"

"""What has been learnt of a saved game, kept on disk so that asking again needs no browser.

A saved game is a copy of the game's page in a HAR file. Its dice are learnt by playing it.

Each game has a folder, named by the digest of its file. In it, the runs of one day are stored as a
source file, such as `2027-03-04_1a2b3c4d_0815_1045.toml`. The name gives the date, a digest of the
time zone and the rules, and the first and last time at which the game is known to deal those dice.
"""

import datetime as dt
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import import_optional
from yacht_sim.base.files import PathLike, to_path, write_text
from yacht_sim.game.rules import Rules

CACHE_VARIABLE = "YACHT_SIM_CACHE"
QUARTER_HOUR = dt.timedelta(minutes=15)  # in every time zone, the day begins on a quarter hour
_TIME_PATTERN = "[0-2][0-9][0-5][0-9]"
_NOON = dt.time(12)
_LAST_QUARTER = dt.time(23, 45)


class TimeSpan(NamedTuple):
    first: dt.datetime
    last: dt.datetime


class GameCache:
    def __init__(self, game: PathLike) -> None:
        root = os.environ.get(CACHE_VARIABLE, "")
        if not root:
            root = import_optional("platformdirs", "browser", "A saved game").user_cache_dir(
                "yacht-sim"
            )
        with to_path(game).open("rb") as file:
            self.folder = to_path(root) / hashlib.file_digest(file, "sha256").hexdigest()[:16]
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise YachtError(
                f"cannot make {self.folder}: {error.strerror}. "
                f"Name another folder in {CACHE_VARIABLE}."
            ) from None

    def load_control_names(self) -> dict[str, str]:
        """Return the names that the user has given for the game's controls, by role."""
        try:
            return dict(json.loads((self.folder / "controls.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def save_control_names(self, names: Mapping[str, str]) -> None:
        write_text(
            self.folder / "controls.json", json.dumps(self.load_control_names() | dict(names))
        )

    def find_day_file(self, moment: dt.datetime, rules: Rules) -> Path | None:
        pattern = f"{_file_prefix(moment, rules)}_{_TIME_PATTERN}_{_TIME_PATTERN}.toml"
        for path in sorted(self.folder.glob(pattern)):
            first, last = _times_in_name(path)
            if first <= moment.time() <= last:
                return path
        return None

    def new_day_file(self, span: TimeSpan, rules: Rules) -> Path:
        """Return the path for a span's runs. If it covers noon, noon's file is moved there."""
        first, last = span
        path = self.folder / f"{_file_prefix(first, rules)}_{first:%H%M}_{last:%H%M}.toml"
        noon = first.replace(hour=12, minute=0)
        if first <= noon <= last and (noon_file := self.find_day_file(noon, rules)):
            noon_file.replace(path)
        return path


def time_dice_change(day_file: Path) -> dt.time | None:
    """Return when the game was seen to change to other dice, if that is before midnight."""
    _, last = _times_in_name(day_file)
    # A span that ends at noon says nothing, because no later time was tried.
    if last in (_NOON, _LAST_QUARTER):
        return None
    return (dt.datetime.combine(dt.date.min, last) + QUARTER_HOUR).time()


def _times_in_name(day_file: Path) -> tuple[dt.time, dt.time]:
    first, last = day_file.stem.split("_")[-2:]
    return dt.time.fromisoformat(first), dt.time.fromisoformat(last)


def _file_prefix(moment: dt.datetime, rules: Rules) -> str:
    noon = moment.replace(hour=12, minute=0).astimezone(moment.tzinfo)
    settings = json.dumps([f"{noon:%z %Z}", rules.to_dict()])
    return f"{moment.date()}_{hashlib.sha256(settings.encode()).hexdigest()[:8]}"

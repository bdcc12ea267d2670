"""What was learnt of a saved game, kept on disk so that asking again needs no browser.

A game has a folder, named by its file's digest. In it, a day's runs are a dice source, named by the
first and last minute at which the game is known to deal those dice.
"""

import datetime as dt
import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import require
from yacht_sim.base.files import PathLike, to_path, write_text
from yacht_sim.daily.sources.reading import saved_source
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.daily.sources.source_file import source_toml
from yacht_sim.game.rules import Rules

Hours: TypeAlias = tuple[dt.datetime, dt.datetime]

CACHE_VARIABLE = "YACHT_SIM_CACHE"
QUARTER = dt.timedelta(minutes=15)  # every time zone's day begins on one


class Memory:
    def __init__(self, game: PathLike) -> None:
        if not (cache := os.environ.get(CACHE_VARIABLE, "")):
            cache = require("platformdirs", "browser", "A saved game").user_cache_dir("yacht-sim")
        with to_path(game).open("rb") as file:
            self.folder = to_path(cache) / hashlib.file_digest(file, "sha256").hexdigest()[:16]
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise YachtError(
                f"cannot make {self.folder}: {error.strerror}. "
                f"Name another folder in {CACHE_VARIABLE}."
            ) from None

    def names(self) -> dict[str, str]:
        """Of the controls that the user has named."""
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.folder / "controls.json").read_bytes()))
        return {}

    def keep_names(self, names: Mapping[str, str]) -> None:
        write_text(self.folder / "controls.json", json.dumps(names))

    def find(self, moment: dt.datetime, rules: Rules) -> Path | None:
        for path in sorted(self.folder.glob(f"{_name(moment, rules)}_*_*.toml")):
            *_, first, last = path.stem.split("_")
            if first <= f"{moment:%H%M}" <= last:
                return path
        return None

    def new(self, span: Hours, rules: Rules) -> Path:
        """If noon is within the span, its runs carry over."""
        first, last = span
        path = self.folder / f"{_name(first, rules)}_{first:%H%M}_{last:%H%M}.toml"
        noon = first.replace(hour=12, minute=0)
        if first <= noon <= last and (earlier := self.find(noon, rules)):
            earlier.replace(path)
        return path


def day_ends(path: Path) -> dt.time | None:
    """When the game's day was seen to end, if that is before midnight."""
    last = dt.datetime.strptime(path.stem.split("_")[-1], "%H%M")
    # A span that ends at noon was never looked past.
    return None if f"{last:%H%M}" in ("1200", "2345") else (last + QUARTER).time()


def recall(path: Path, rules: Rules) -> Knowledge:
    """A file that is missing or damaged only means playing again."""
    return saved_source(path) or Knowledge(rules=rules)


def remember(path: Path, known: Knowledge) -> None:
    write_text(path, source_toml(known))


def _name(moment: dt.datetime, rules: Rules) -> str:
    noon = moment.replace(hour=12, minute=0).astimezone(moment.tzinfo)
    settings = json.dumps([f"{noon:%z %Z}", rules.to_dict()])
    return f"{moment.date()}_{hashlib.sha256(settings.encode()).hexdigest()[:8]}"

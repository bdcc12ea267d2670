"""What has been learnt of a saved game, kept on disk so that it need not be learnt again.

A saved game is a copy of the game's page in a HAR file, and is learnt by playing it. Each game has
a folder, named by the digest of its file, with a small JSON file for each thing that is known.

The cache only saves time. A file that is missing, damaged or from another version of yacht_sim is
ignored, and one that cannot be written is done without.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, to_path, write_text
from yacht_sim.base.version import __version__

CACHE_VARIABLE = "YACHT_SIM_CACHE"

_FORMAT = 1  # Raise this whenever what is stored, or what it proves, changes.


def cache_folder_of(game: PathLike) -> Path:
    root = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("yacht-sim")
    with to_path(game).open("rb") as file:
        return to_path(root) / hashlib.file_digest(file, "sha256").hexdigest()[:16]


class GameCache:
    """Stores plain data under a name and a key. The key is whatever else the data depends on."""

    def __init__(self, game: PathLike) -> None:
        self.folder = cache_folder_of(game)
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)

    def load(self, name: str, key: object) -> Any:
        """Return what was saved, or None."""
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            stored = json.loads(self._path(name, key).read_bytes())
            if stored["digest"] == _digest([name, key, stored["data"]]):
                return stored["data"]
        return None

    def save(self, name: str, key: object, data: object) -> None:
        stored = {"digest": _digest([name, key, data]), "data": data}
        with suppress(YachtError):
            write_text(self._path(name, key), json.dumps(stored))

    def _path(self, name: str, key: object) -> Path:
        return self.folder / f"{name}_{_digest(key)[:12]}.json"


def _digest(data: object) -> str:
    text = json.dumps([__version__, _FORMAT, data], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()

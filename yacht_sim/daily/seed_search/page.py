"""Reading the scripts in the game's page, as the player saved it. Nothing is run or fetched.

The search for how the game computes its dice does better with clues: texts and numbers from the
game's own code. This module gathers the scripts, and `clues.py` picks the clues out of them. A HAR
file is a browser's record of every response that a page received.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, decode, read_bytes, to_path
from yacht_sim.base.har import is_har, read_har
from yacht_sim.daily.seed_search.clues import Clues, find_clues

_MAX_BYTES = 32 * 2**20
_SCRIPT_FILE = re.compile(r"(?i)\.([cm]?js|html?|har)(\.[^.]+)?$")  # Chrome adds ".download".
_NON_SCRIPT_TYPE = re.compile("(?i)image/|audio/|video/|font|css|wasm")
_SAVE_A_HAR = (
    "Save a HAR file: in the Network tab of the browser's developer tools, disable the cache, "
    "reload the game, roll once, and choose 'Export HAR' (Chrome), 'Save All As HAR' (Firefox) or "
    "'Export' (Safari)."
)
# These constants of random number generators appear in games, but not in web frameworks.
_GENERATOR = re.compile(
    r"\b(?:1831565813|0x6[dD]2[bB]79[fF]5|233280|16807|48271|1664525|1103515245|36969|seedrandom)\b"
)
# These match as a word or in camel case: "rollDice" counts, but "indices" does not.
_GAME_WORD = re.compile(
    r"(?<![a-z])(?:[Yy]acht|[Rr]e[Rr]oll|[Dd]ice|daily)|Yacht|Reroll|Dice|DICE|Daily|요트|주사위"
)
_ARITHMETIC = re.compile(r"Math\.(?:floor|imul|sin)|charCodeAt|>>>|% ?6\b")


def read_page(paths: PathLike | Iterable[PathLike] | None) -> Clues:
    """Return the clues in HAR files, scripts, folders, or HTML files with their folders.

    If the game's own code seems to be in none of them, the clues carry a warning that says so.
    """
    given = page_paths(paths)
    scripts = _read_scripts(given)
    clues = find_clues(scripts)
    if not given or any(map(_has_game_code, scripts)):
        return clues
    names = " or ".join(dict.fromkeys(map(str, given)))
    return replace(clues, warning=f"The game's script is not in {names}. {_SAVE_A_HAR}")


def page_paths(paths: Any) -> list[PathLike]:
    """Return a `page` argument as a list. It may be one path, several, or None."""
    if paths is None:
        return []
    if isinstance(paths, Iterable) and not isinstance(paths, str):
        return list(paths)
    return [paths]


def _read_scripts(paths: list[PathLike]) -> list[str]:
    files = dict.fromkeys(file for path in paths for file in _files_to_read(path))
    bodies = []
    total_bytes = 0
    for file in files:
        for body in _read_bodies(file):
            bodies.append(body)
            total_bytes += len(body)
            if total_bytes > _MAX_BYTES:
                raise YachtError(
                    f"the page is over the limit of {_MAX_BYTES >> 20} MB. Name just its scripts."
                )
    scripts = []
    for body in bodies:
        with suppress(YachtError):  # A page may also load binary data, which holds no clues.
            scripts.append(decode(body))
    return scripts


def _files_to_read(given: PathLike) -> list[Path]:
    """Return a folder's scripts, or a file with any scripts that a browser saved beside it."""
    path = to_path(given)
    if path.is_dir():
        if scripts := _scripts_in(path):
            return scripts
        raise YachtError(f"{given} holds no scripts. {_SAVE_A_HAR}")
    read_bytes(given, 1)  # This raises the usual error if the file cannot be read.
    files = [path]
    if path.suffix.lower() in (".html", ".htm"):
        # Browsers name the folder after the page, with "_files" in the user's language.
        for sibling in sorted(path.parent.iterdir()):
            if re.fullmatch(re.escape(path.stem) + r"[ _.-].+", sibling.name):
                files += _scripts_in(sibling)
    return files


def _scripts_in(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*"))
    return [path for path in paths if _SCRIPT_FILE.search(path.name) and path.is_file()]


def _read_bodies(file: Path) -> list[bytes]:
    """Return a plain file's contents, or each response in a HAR file that could be a script."""
    if not is_har(file):
        return [read_bytes(file, _MAX_BYTES + 1)]
    responses = read_har(file).responses
    return [
        response.body
        for response in responses
        if not _NON_SCRIPT_TYPE.search(response.content_type)
    ]


def _has_game_code(script: str) -> bool:
    """Return whether a file seems to hold the code that rolls the dice.

    A framework has arithmetic, and an HTML shell has the game's words. Only the game has both
    within one script.
    """
    parts = re.split("(?i)</?script", script)
    return any(
        _GENERATOR.search(part) or (_ARITHMETIC.search(part) and _GAME_WORD.search(part))
        for part in parts
    )

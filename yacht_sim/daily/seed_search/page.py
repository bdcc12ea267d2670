"""The scripts in the game's page as the player saved it. Nothing is run or fetched."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, decode, read_bytes, to_path
from yacht_sim.base.har import is_har, read_har
from yacht_sim.daily.seed_search.clues import Clues, find_clues

_MOST_BYTES = 32 * 2**20
_SCRIPT_FILE = re.compile(r"(?i)\.([cm]?js|html?|har)(\.[^.]+)?$")  # Chrome adds .download
_NOT_A_SCRIPT = re.compile("(?i)image/|audio/|video/|font|css|wasm")
_SAVE_A_HAR = (
    "Save a HAR file: in the Network tab of the browser's developer tools, disable the cache, "
    "reload the game, roll once, and choose 'Export HAR' (Chrome), 'Save All As HAR' (Firefox) or "
    "'Export' (Safari)."
)
# Constants that a game has and a framework does not.
_GENERATOR = re.compile(
    r"\b(?:1831565813|0x6[dD]2[bB]79[fF]5|233280|16807|48271|1664525|1103515245|36969|seedrandom)\b"
)
# As a word or in camel case: "rollDice", but not "indices".
_GAME_WORD = re.compile(
    r"(?<![a-z])(?:[Yy]acht|[Rr]e[Rr]oll|[Dd]ice|daily)|Yacht|Reroll|Dice|DICE|Daily|요트|주사위"
)
_ARITHMETIC = re.compile(r"Math\.(?:floor|imul|sin)|charCodeAt|>>>|% ?6\b")


def read_page(paths: PathLike | Iterable[PathLike] | None) -> Clues:
    """The clues in HAR files, scripts, folders, or HTML files with their folders."""
    named, bodies, size = page_paths(paths), [], 0
    for file in dict.fromkeys(file for path in named for file in _files(path)):
        for body in _bodies(file):
            bodies.append(body)
            if (size := size + len(body)) > _MOST_BYTES:
                raise YachtError(
                    f"the page is over the limit of {_MOST_BYTES >> 20} MB. Name just its scripts."
                )
    scripts = [decode(body) for body in bodies]
    clues = find_clues(scripts)
    if not named or any(map(_has_the_game, scripts)):
        return clues
    files = " or ".join(dict.fromkeys(map(str, named)))
    return replace(clues, warning=f"The game's script is not in {files}. {_SAVE_A_HAR}")


def page_paths(paths: Any) -> list[PathLike]:
    several = isinstance(paths, Iterable) and not isinstance(paths, str)
    return list(paths) if several else [] if paths is None else [paths]


def _files(named: PathLike) -> list[Path]:
    path = to_path(named)
    if path.is_dir():
        if found := _scripts_in(path):
            return found
        raise YachtError(f"{named} holds no scripts. {_SAVE_A_HAR}")
    read_bytes(named, 1)  # for the usual error if it is not there
    # Browsers name the folder after the page, with "_files" in the user's language.
    beside = sorted(path.parent.iterdir()) if path.suffix.lower() in (".html", ".htm") else ()
    folders = [f for f in beside if re.fullmatch(re.escape(path.stem) + r"[ _.-].+", f.name)]
    return [path, *(file for folder in folders for file in _scripts_in(folder))]


def _scripts_in(folder: Path) -> list[Path]:
    return [f for f in sorted(folder.rglob("*")) if _SCRIPT_FILE.search(f.name) and f.is_file()]


def _bodies(file: Path) -> list[bytes]:
    if not is_har(file):
        return [read_bytes(file, _MOST_BYTES + 1)]
    return [one.body for one in read_har(file) if not _NOT_A_SCRIPT.search(one.kind)]


def _has_the_game(script: str) -> bool:
    """A framework has arithmetic, and an HTML shell has the game's words. The game has both."""
    parts = re.split("(?i)</?script", script)
    return any(
        _GENERATOR.search(part) or (_ARITHMETIC.search(part) and _GAME_WORD.search(part))
        for part in parts
    )

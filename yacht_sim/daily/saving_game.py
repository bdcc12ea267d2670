"""Saving a copy of the game as the user's default source of dice, and forgetting it again.

The copy is recorded in a browser window, or taken from a HAR file, which is a browser's own
recording. It becomes the default only once it has been played, so one that does not play at all
replaces nothing.
"""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import SavedGameError, YachtError, prefix_errors
from yacht_sim.base.files import is_file, replace_atomically
from yacht_sim.base.har import Response, har_text, is_har, read_har
from yacht_sim.base.progress import note
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.recording import record_site
from yacht_sim.daily.sources.default_game import GameNotes, data_folder, default_game_path
from yacht_sim.daily.sources.game_cache import cache_folder_of
from yacht_sim.daily.sources.game_file import GameFile, read_control_names
from yacht_sim.daily.sources.learnt_game import LearntGame

_FILE_NAME = re.compile(r"^[.~/\\]|^[A-Za-z]:[\\/]|\.(har|zip|json|txt)$", re.IGNORECASE)
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:(?!\d)")  # as in `https:`, but not `localhost:3000`
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1)(:|/|$)")


def save_game(address_or_file: str, controls: Mapping[str, str] | None = None) -> LearntGame:
    """Store the game as the default source, and return what was learnt of it."""
    names = read_control_names(controls)
    _make_data_folder()  # first, so that no recording is made in vain
    responses = _read_or_record(address_or_file.strip())
    with prefix_errors(address_or_file):
        site = urlsplit(Archive(responses).pages[0]).hostname or ""

    draft = _draft_path()
    with replace_atomically(draft) as file:
        file.touch(0o600)  # The site's replies may be private.
        notes = GameNotes(site, to_date(), names)
        file.write_text(har_text(responses, notes.to_dict()), encoding="utf-8")
    try:
        learnt = GameFile(draft, names).explore_game()
    except SavedGameError as error:
        raise SavedGameError(
            f"{error} Your default source is unchanged. To try this recording again, give "
            "save-game that file in place of the address."
        ) from None
    stored = default_game_path()
    if is_file(stored) and cache_folder_of(stored) != cache_folder_of(draft):
        shutil.rmtree(cache_folder_of(stored), ignore_errors=True)
    draft.replace(stored)
    return learnt


def forget_game() -> bool:
    """Delete the stored game and all that was learnt of it. Return whether there was one."""
    had_game = is_file(default_game_path())
    for path in (default_game_path(), _draft_path()):
        if is_file(path):
            shutil.rmtree(cache_folder_of(path), ignore_errors=True)
            path.unlink()
    return had_game


def _draft_path() -> Path:
    return data_folder() / "last-recording.har"


def _make_data_folder() -> None:
    try:
        data_folder().mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise YachtError(
            f"cannot make {data_folder()}: {error.strerror}. Name another folder in YACHT_SIM_DATA."
        ) from None


def _read_or_record(text: str) -> list[Response]:
    if is_har(text):
        return read_har(text).responses
    if os.path.lexists(text):
        raise YachtError(f"{text} is not a HAR file. Give the game's address, or a HAR file of it.")
    if _FILE_NAME.search(text) and "://" not in text:
        raise YachtError(f"there is no file {text}. Check the path, or give the game's address.")
    address = _to_address(text)
    note("A browser is opening. Start today's game there, roll once, and then close the window.")
    with prefix_errors(text):
        return record_site(address)


def _to_address(text: str) -> str:
    """Complete an address as a browser would, and refuse what is not a web page's."""
    address = text
    if not _SCHEME.match(text):
        address = f"http://{text}" if _LOCAL_HOST.match(text) else f"https://{text}"
    if not re.match(r"https?://[^\s/]+(/|$)", address, re.IGNORECASE):
        raise YachtError(
            f"{text!r} is not a web address. Copy it from your browser's address bar while the "
            "game is open."
        )
    return address

"""Turn whatever a user names into a source of dice, and save a source to a file.

A source is the object that gives a date's dice, and the best plan for them. It may compute the
dice, remember ones that a player saw, or play a saved copy of the game (a HAR file) in a browser.
"""

import datetime as dt
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.files import PathLike, is_file, lock_file, real_path
from yacht_sim.base.har import is_har
from yacht_sim.daily.sources.default_game import default_game_path
from yacht_sim.daily.sources.reading import read_source, source_that_dealt
from yacht_sim.daily.sources.saving import write_source
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.record import Record

SourceLike: TypeAlias = Source | Record | PathLike | Callable[[dt.date], Any] | None

SOURCE_VARIABLE = "YACHT_SIM_SOURCE"


def load_source(source: SourceLike = None, *, controls: Mapping[str, str] | None = None) -> Source:
    """Read a source of dice.

    Args:
        source: The path of a saved game (`game.har`), a calibration, a file of dice or a run
            record; or a generator of your own, which takes a `datetime.date` and yields draws in
            [0, 1), or a reference to one, as `mine.py:draws` or `mine.js:draws`. `"default"` means
            the built-in dice. None means what `YACHT_SIM_SOURCE` names, or else the game that
            `yacht-sim save-game` stored, or else the built-in dice.
        controls: For a saved game, the text or CSS selector of any control that was not found, as
            `{"reroll": "Throw again"}`. Once they have worked, they are remembered for that file.

    Returns:
        A `Source`.

    >>> import yacht_sim as ys
    >>> halves = ys.load_source(lambda date: [0.5] * 1000)
    >>> tuple(ys.day_dice(count=3, source=halves))
    (4, 4, 4)
    """
    if source is None and (named := default_source_name()):
        return _load_default_source(named, controls)
    if isinstance(source, str | os.PathLike) and is_har(source):
        # Imported here, as no other kind of source needs the planner and Numba in order to load.
        from yacht_sim.daily.sources.game_file import GameFile
        from yacht_sim.daily.sources.saved_game import SavedGame

        return SavedGame(GameFile(source, controls))
    if controls:
        raise YachtError("only a saved game has controls. Give its HAR file as the source.")
    return read_source("default" if source is None else source)


def default_source_name() -> str | None:
    """Return the name of the source that the user has made their default, if any."""
    if named := os.environ.get(SOURCE_VARIABLE):
        return named
    return str(default_game_path()) if is_file(default_game_path()) else None


def source_named_by(record: Record) -> Source | None:
    """Return the source that dealt a record, unless that is the default one or the real game.

    A record may not name a game or code to run. But the user has already trusted their default.
    """
    default = default_source_name()
    if (
        record.source
        and default
        and is_file(default)
        and real_path(default) == real_path(record.source)
    ):
        return None
    return source_that_dealt(record)


def save_source(source: SourceLike, path: PathLike) -> None:
    """Write a TOML file that `load_source` and `--source` read.

    Args:
        source: Where the dice come from, as for `load_source`.
        path: Where to write it. If a file there has runs, dice or a recipe that `source` lacks,
            it is first copied to `NAME.bak`. To add runs to a source, use `Calibration.save`.

    >>> import yacht_sim as ys
    >>> ys.save_source("default", "built-in.toml")
    """
    with lock_file(path):  # before reading, since `source` may be this very file
        data = load_source(source).data
        if data is None:
            raise YachtError(
                "this source has nothing that a file can hold. If it is a saved game, calibrate on "
                "it, and save that."
            )
        write_source(data, path)


def _load_default_source(name: str, controls: Mapping[str, str] | None) -> Source:
    """The user has not named this source just now, so an error says where it comes from."""
    if os.environ.get(SOURCE_VARIABLE):
        with prefix_errors(SOURCE_VARIABLE):
            return load_source(name, controls=controls)
    try:
        return load_source(name, controls=controls)
    except YachtError as error:
        raise YachtError(
            f"{error} That is the game that you saved. 'yacht-sim save-game ADDRESS' replaces it, "
            "and 'yacht-sim save-game --forget' deletes it."
        ) from None

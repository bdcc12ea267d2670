"""Saving over a TOML file without losing the comments that the user wrote in it.

The new file has our own layout, and each old comment goes above or beside the same setting or
table as before. If any comment cannot be kept, for instance because its setting has gone, the
old file is kept as a backup.
"""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import (
    PathLike,
    decode,
    lock_file,
    read_bytes,
    read_typed_file,
    write_text,
)
from yacht_sim.base.progress import note
from yacht_sim.base.toml import parse_toml, repair_toml


def write_toml(path: PathLike, text: str, expendable: Callable[[Path], object]) -> None:
    """Write the TOML `text` to `path`, with the comments of any file that is already there.

    The old file is first copied to `NAME.bak` if it is not TOML, if one of its comments cannot
    be kept, or if `expendable`, given its path, says that it may not be lost.
    """
    with lock_file(path):
        if not _is_toml_file(path):
            write_text(path, text, _never_expendable)
            return

        old_text = "\n".join(decode(read_bytes(path)).splitlines())
        if _loses_comments(old_text, text):
            # Imported here, since tomlkit is slow to load and most saves do not need it.
            from yacht_sim.base.toml_comments import copy_comments

            text = copy_comments(repair_toml(old_text), text)

        if _loses_comments(old_text, text):
            note(f"Some comments in {path} have no place in the new file.")
            expendable = _never_expendable
        write_text(path, text, expendable)


def _is_toml_file(path: PathLike) -> bool:
    try:
        parse_toml(read_typed_file(path))
    except YachtError:
        return False
    return True


def _never_expendable(path: Path) -> bool:
    return False


def _loses_comments(old_text: str, new_text: str) -> bool:
    return bool(_count_comments(old_text) - _count_comments(new_text))


def _count_comments(text: str) -> Counter[str]:
    """Count the pieces of text that start with `#`.

    A `#` inside a string counts too. At worst that causes a backup which was not needed.
    """
    return Counter(comment.rstrip() for comment in re.findall(r"#[^#\n]*", text))

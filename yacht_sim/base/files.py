"""Reading and writing the user's files.

Reading accepts text in any of the usual encodings, and can undo the changes that phones and word
processors make to typed text. Writing goes through a temporary file, so a write that fails leaves
the old file as it was. A bad path or a failed read or write raises a `YachtError`.
"""

import hashlib
import os
import re
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.progress import note

PathLike: TypeAlias = str | os.PathLike[str]

_NOT_TEXT = "this is not text in an encoding that can be read. Save it as UTF-8."
_MAX_TYPED_BYTES = 4 * 2**20

# Maps what word processors and chat programs put in a text to the characters that were typed.
_TO_TYPED_CHARACTERS = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')  # curly double quotes
    | dict.fromkeys("\u2018\u2019", "'")  # curly single quotes
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")  # hyphens, dashes and the minus sign
    | dict.fromkeys("\ufeff\u200b\ufe0e\ufe0f\x1a", "")  # invisible marks
)

# A keep can be typed with one character for each die, as in `6--66`, where `-` is a reroll.
_KEEP_LENGTH = 5
# A word of faces and dashes that is one or two characters too short to be such a keep.
_SHORTENED_KEEP = re.compile(r"(?<![^\s,;])[1-6\u2013\u2014-]{3,4}(?![^\s,;.])")
_LONG_DASH = re.compile("[\u2013\u2014]")


def to_path(path: object) -> Path:
    """Return `path` as a `Path` with `~` expanded, or raise if it cannot be a path."""
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise YachtError(f"expected a file's path, not {path!r}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on an unknown user)


def real_path(path: PathLike) -> Path:
    """Return the absolute path with links resolved, which is the same however a file is named."""
    return Path(os.path.realpath(to_path(path)))


def is_file(path: object) -> bool:
    """Return whether `path` names a file. Text that cannot be a path gives False, not an error."""
    try:
        return to_path(path).is_file()
    except (OSError, ValueError):
        return False


def read_bytes(path: PathLike, limit: int = -1) -> bytes:
    """Return a file's contents, or only the first `limit` bytes."""
    try:
        with to_path(path).open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise YachtError(f"cannot read {path}: {error.strerror}. Check the path.") from None


def decode(data: bytes) -> str:
    """Return the text in `data`, trying each supported encoding.

    Valid UTF-8 is always read as UTF-8. Anything else may be UTF-16 with a byte-order mark, or
    the Korean or Western code page of Windows. Bytes that fit both code pages are read as Korean.
    """
    from charset_normalizer import from_bytes

    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp949", "cp1252"],
        # The library scores samples by how much they look like prose, and so misreads UTF-8 that
        # is full of dice and symbols. With one empty sample it only checks what decodes.
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,  # An encoding that the text itself names may be out of date.
    ).best()
    if match is None:
        raise YachtError(_NOT_TEXT)
    return str(match)


def normalize_text(text: str) -> str:
    """Return typed text with its quotes, dashes, spaces, wide letters and line ends made plain."""
    text = unicodedata.normalize("NFKC", text)
    text = _SHORTENED_KEEP.sub(_restore_hyphens, text)
    text = text.translate(_TO_TYPED_CHARACTERS)
    return "\n".join(text.splitlines())


def _restore_hyphens(match: re.Match[str]) -> str:
    """Undo a phone's change of `6--66` into `6–66`, if hyphens can make a whole keep of it."""
    word = match[0]
    # Between two digits a dash is never taken for three hyphens, since `1–6` may be a range.
    is_between_digits = word[0].isdigit() and word[-1].isdigit()
    replacements = ["--"] if is_between_digits else ["--", "---"]
    for hyphens in replacements:
        restored = _LONG_DASH.sub(hyphens, word)
        if len(restored) == _KEEP_LENGTH:
            return restored
    return word


def read_typed_file(path: PathLike, protect: Callable[[str], str] = str) -> str:
    """Return the text of a small file that a person may have typed, cleaned up by `normalize_text`.

    `protect` is applied first, and can escape any part of the text that must stay as it is.
    """
    data = read_bytes(path, _MAX_TYPED_BYTES)
    if len(data) == _MAX_TYPED_BYTES:
        raise YachtError(f"{path} is 4 MB or more, so it is not the file meant. Check the path.")
    with prefix_errors(path):
        text = decode(data)
        if "\0" in text:  # as in a binary file, or UTF-16 with no byte-order mark
            raise YachtError(_NOT_TEXT)
    return normalize_text(protect(text))


def read_standard_input() -> str:
    """Return the text on standard input, cleaned up by `normalize_text`."""
    return normalize_text(decode(sys.stdin.buffer.read(_MAX_TYPED_BYTES)))


def check_writable(path: PathLike) -> Path:
    """Return the real path of a file to be written, or raise if it cannot be written.

    Call this before any long work, so that the result is not lost to a mistyped path.
    """
    target = real_path(path)
    try:
        if not target.parent.is_dir():
            raise YachtError(f"the folder {target.parent} does not exist. Make it first.")
        if target.exists() and not target.is_file():
            raise YachtError(f"{path} is a folder or a device. Name a file.")
        is_read_only = target.exists() and not os.access(target, os.W_OK)
        if is_read_only or not os.access(target.parent, os.W_OK):
            raise YachtError(f"cannot write {path}: it is read-only. Choose another place.")
    except OSError as error:
        raise YachtError(f"cannot write {path}: {error.strerror}. Choose another name.") from None
    return target


@contextmanager
def lock_file(path: PathLike) -> Iterator[None]:
    """Hold a lock on `path` against this user's other processes and threads. Blocks may nest.

    The lock is a file in the temporary folder, since `path` itself is replaced when written.
    """
    from filelock import FileLock

    user_and_file = os.path.normcase(f"{to_path('~')} {check_writable(path)}")
    digest = hashlib.sha256(os.fsencode(user_and_file)).hexdigest()
    lock_path = Path(tempfile.gettempdir(), f"yacht-sim-{digest[:16]}.lock")
    with FileLock(lock_path, is_singleton=True):
        yield


@contextmanager
def replace_atomically(
    path: PathLike, expendable: Callable[[Path], object] | None = None
) -> Iterator[Path]:
    """Yield a temporary path to write to, and move that file to `path` if the block succeeds.

    Args:
        path: The file to create or replace.
        expendable: Given the file that is about to be replaced, says whether it may be lost.
            If it says no or raises a `YachtError`, that file is first copied to `NAME.bak`.
            Without it no backup is made.
    """
    target = check_writable(path)
    draft = target.with_name(f".draft-{os.urandom(6).hex()}{target.suffix}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
            if _needs_backup(target, expendable):
                backup = _back_up(target)
                note(f"{path} held something else, which is kept as {backup}")
        draft.replace(target)
    except OSError as error:
        raise YachtError(
            f"cannot write {path}: {error.strerror or error}. Any earlier file is unchanged; "
            "make room or choose another place."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _needs_backup(path: Path, expendable: Callable[[Path], object] | None) -> bool:
    if expendable is None or path.stat().st_size == 0:
        return False
    try:
        return not expendable(path)
    except YachtError:
        return True


def _back_up(path: Path) -> Path:
    """Copy a file to the first free name of `NAME.bak`, `NAME.bak1` and so on, and return that."""
    backup = path.with_name(f"{path.name}.bak")
    number = 0
    while backup.exists():
        number += 1
        backup = path.with_name(f"{path.name}.bak{number}")
    with replace_atomically(backup) as draft:
        shutil.copyfile(path, draft)
    return backup


def write_text(
    path: PathLike, text: str, expendable: Callable[[Path], object] | None = None
) -> None:
    """Write `text` as UTF-8, whole or not at all. See `replace_atomically` for `expendable`."""
    with replace_atomically(path, expendable) as draft:
        draft.write_text(text, encoding="utf-8", newline="")

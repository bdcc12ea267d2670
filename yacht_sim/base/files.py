"""Text read in whatever way it was saved, and files written whole or not at all."""

import hashlib
import itertools
import math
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

from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import note

PathLike: TypeAlias = str | os.PathLike[str]

_LARGEST_TYPED_FILE = 2**22
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp949", "latin_1"]
# What word processors and chat programs put in place of the plain characters.
_PLAIN = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | dict.fromkeys("\ufeff\u200b\ufe0e\ufe0f\x1a", "")
)

_SHORT_MARKS = re.compile(r"(?<![^\s,;])[1-6\u2013\u2014-]{3,4}(?![^\s,;.])")


def to_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise YachtError(f"expected a file's path, not {path!r}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on an unknown user)


def real_path(path: PathLike) -> Path:
    """The same for every way of naming one file."""
    return Path(os.path.realpath(to_path(path)))


def is_file(path: object) -> bool:
    """Whether `path` names a file; text too long or odd to be a path does not."""
    try:
        return to_path(path).is_file()
    except (OSError, ValueError):
        return False


def read_bytes(path: PathLike, most: int = -1) -> bytes:
    try:
        with to_path(path).open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise YachtError(f"cannot read {path}: {error.strerror}. Check the path.") from None


def decode(data: bytes) -> str:
    """Text from Unicode, or from the Western or Korean code page of Windows."""
    from charset_normalizer import from_bytes

    # The library ranks by likeness to prose, which dice lack. Take the fewest odd characters.
    unlikely = [] if b"\0" in data else ["utf_16_le", "utf_16_be"]
    readings = from_bytes(data, cp_isolation=_ENCODINGS, cp_exclusion=unlikely, threshold=math.inf)
    return str(min(readings, key=lambda one: (_oddity(str(one)), _ENCODINGS.index(one.encoding))))


def _oddity(text: str) -> int:
    return len(re.sub(r"[\t-~]+", "", text.translate(_PLAIN)))


def plain(text: str) -> str:
    """Typed text with plain quotes, dashes, spaces and line ends."""
    text = _SHORT_MARKS.sub(_with_hyphens_restored, unicodedata.normalize("NFKC", text))
    return "\n".join(text.translate(_PLAIN).splitlines())


def _with_hyphens_restored(marks: re.Match[str]) -> str:
    """A phone turns `6--66` into `6–66`. Put back as many hyphens as make five places."""
    tries = ["--", "---"] if not (marks[0][0].isdigit() and marks[0][-1].isdigit()) else ["--"]
    restored = (re.sub("[\u2013\u2014]", hyphens, marks[0]) for hyphens in tries)
    return next((one for one in restored if len(one) == 5), marks[0])


def read_typed(path: PathLike, shield: Callable[[str], str] = str) -> str:
    """The text of a small file that a person may have typed, made plain after `shield`."""
    data = read_bytes(path, _LARGEST_TYPED_FILE)
    if len(data) == _LARGEST_TYPED_FILE:
        raise YachtError(f"{path} is 4 MB or more, so it is not the file meant. Check the path.")
    return plain(shield(decode(data)))


def read_standard_input() -> str:
    return plain(decode(sys.stdin.buffer.read(_LARGEST_TYPED_FILE)))


def check_writable(path: PathLike) -> Path:
    """Refuse, before any long work, a path that could not be written after it."""
    target = real_path(path)
    try:
        if not target.parent.is_dir():
            raise YachtError(f"the folder {target.parent} does not exist. Make it first.")
        if target.exists() and not target.is_file():
            raise YachtError(f"{path} is a folder or a device. Name a file.")
        if not os.access(target.parent, os.W_OK) or (
            target.exists() and not os.access(target, os.W_OK)
        ):
            raise YachtError(f"cannot write {path}: it is read-only. Choose another place.")
    except OSError as error:
        raise YachtError(f"cannot write {path}: {error.strerror}. Choose another name.") from None
    return target


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Make this user's other processes and threads wait their turn at `path`. Blocks may nest.

    The lock is a file in the temporary folder, since `path` itself is replaced when written.
    """
    from filelock import FileLock

    user_and_file = os.path.normcase(f"{to_path('~')} {check_writable(path)}")
    name = f"yacht-sim-{hashlib.sha256(os.fsencode(user_and_file)).hexdigest()[:16]}.lock"
    with FileLock(Path(tempfile.gettempdir(), name), is_singleton=True):
        yield


@contextmanager
def replacing(path: PathLike, expendable: Callable[[Path], object] | None = None) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is whole.

    A file there is first copied beside itself if `expendable` says no, or cannot read it.
    """
    target = check_writable(path)
    draft = target.with_name(f".draft-{os.urandom(6).hex()}{target.suffix}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
            if expendable and target.stat().st_size and not _passes(expendable, target):
                note(f"{path} held something else, which is kept as {_back_up(target)}")
        draft.replace(target)
    except OSError as error:
        raise YachtError(
            f"cannot write {path}: {error.strerror or error}. Any earlier file is unchanged; "
            "make room or choose another place."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _passes(test: Callable[[Path], object], path: Path) -> bool:
    with suppress(YachtError):
        return bool(test(path))
    return False


def _back_up(path: Path) -> Path:
    """Copy a file beside itself, under a name that is free."""
    names = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
    backup = next(name for name in names if not name.exists())
    with replacing(backup) as draft:
        shutil.copyfile(path, draft)
    return backup


def write_text(
    path: PathLike, text: str, expendable: Callable[[Path], object] | None = None
) -> None:
    with replacing(path, expendable) as draft:
        draft.write_text(text, encoding="utf-8", newline="")

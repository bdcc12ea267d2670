"""Writing TOML over a file without losing the comments that a user put in it.

Each line has a place that depends on neither order nor spelling: `Full House = 6` under `[scores]`
is `("scores", "fullhouse")`. A comment goes to the new line that has the place of its old one.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, decode, locked, plain, read_bytes, read_typed, write_text
from yacht_sim.base.names import fold
from yacht_sim.base.toml import parse_toml, unfenced

_STRING = r'''(?s:"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5})|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
_LINE = re.compile(rf"((?:{_STRING}|[^#\n])*+)#?(.*)\n")
_VALUE = re.compile(rf"{_STRING}|[^\s,\[\]]+")


@dataclass
class _TomlLine:
    code: str = ""
    spaced: bool = False  # a blank line comes first
    above: list[str] = field(default_factory=list)
    beside: str = ""
    below: list[str] = field(default_factory=list)
    place: tuple[str, ...] = ()
    entry: list[str] | None = None  # all the values of the [[entry]] that it is in


def write_toml(path: PathLike, text: str, expendable: Callable[[Path], object]) -> None:
    """As `write_text`, but the old file's comments stay. A file that is not TOML is backed up."""
    with locked(path):
        try:
            parse_toml(read_typed(path))
        except YachtError:
            write_text(path, text, lambda _: False)
        else:
            write_text(path, _with_comments(text, unfenced(decode(read_bytes(path)))), expendable)


def _with_comments(text: str, old_text: str) -> str:
    new, old = _read(text), _read(old_text, ours={comment for _, comment in _split(text)})
    _follow_entries(old, new)
    homes, home = _by_place(new), new[0]
    home.above, new[1].above = new[1].above, []  # our header stays first
    for place, line in _by_place(old).items():
        if place in homes:
            home = homes[place]
            home.above += line.above
            home.beside += line.beside
            home.below += line.below
        elif line.above or line.beside or line.below:  # they follow the last line that remains
            entry = line.entry[:1] if line.entry and line.code.startswith("[[") else []
            was = " ".join(["# was:", *line.code.split(), *entry, line.beside]).rstrip()
            home.below += [*line.above, was, *line.below]
    new[1].spaced, new[-1].spaced = bool(new[0].below), bool(new[-1].above)
    return "".join(f"{row}\n" for line in new for row in _rows(line))


def _rows(line: _TomlLine) -> list[str]:
    indent = " " * (len(line.code) - len(line.code.lstrip()))
    code = [f"{line.code.lstrip()}  {line.beside}".rstrip()] if line.code else []
    return [""] * line.spaced + [indent + row for row in (*line.above, *code, *line.below)]


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Each line's code and comment. Curly quotes count as quotes, but are left curly."""
    text = "".join(f"{row}\n" for row in re.sub("[\ufeff\x1a]", "", text).splitlines())
    same_length = re.sub(r"[^\0-~]", lambda odd: (plain(odd[0]) or " ")[0], text)
    for row in _LINE.finditer(same_length):
        code, words = text[slice(*row.span(1))], text[slice(*row.span(2))].rstrip()
        yield code.rstrip() if row[1].strip() else "", f"#{words}" * (row.end(1) < row.start(2))


def _read(text: str, ours: Collection[str] = ()) -> list[_TomlLine]:
    """The lines of code, between two empty ones that hold the comments of the top and the end."""
    lines, coming = [_TomlLine()], _TomlLine()
    for code, comment in [*_split(text), ("", "")]:
        if code:
            coming.code, coming.beside = code, "" if comment in ours else comment
            lines.append(coming)
            coming = _TomlLine()
        elif comment:
            coming.above += [comment] * (comment not in ours)
        elif not coming.spaced or len(lines) == 1:  # comments that end at a gap look back
            lines[-1].below += coming.above
            coming = _TomlLine(spaced=True)
    _find_places(lines[1:])
    coming.place = ("", "end")
    return [*lines, coming]


def _find_places(lines: list[_TomlLine]) -> None:
    table = key = array = tuple[str, ...]()
    entry, depth = None, 0
    for line in lines:
        code, values = plain(line.code).strip(), ""
        if depth:  # an item of an array is known by its value
            values = code
            line.place = (*key, *_values(code))
        elif code.startswith("["):
            line.place = table = _names(code)
            if code.startswith("[["):
                array, entry = table, list[str]()
            elif table[: len(array)] != array:
                entry = None
        else:
            name, _, values = code.partition("=")
            line.place = key = table + _names(name)
        bare = re.sub(_STRING, "", values)
        depth += bare.count("[") - bare.count("]")
        if entry is not None:
            entry += _values(values)
        line.entry = entry


def _names(dotted: str) -> tuple[str, ...]:
    return tuple(fold(name).strip("[]\"'") for name in dotted.split("."))


def _values(code: str) -> list[str]:
    return [value.strip("\"'") for value in _VALUE.findall(code)]


def _follow_entries(old: list[_TomlLine], new: list[_TomlLine]) -> None:
    """An entry that changed is the likest new one that still has its first value, as a date."""
    before, after = ({repr(x.entry): x.entry for x in lines if x.entry} for lines in (old, new))
    for text, entry in before.items():
        added = [one for one in after if one not in before and after[one][0] in entry]
        if text not in after and added:
            entry[:] = after[get_close_matches(text, added, n=1, cutoff=0)[0]]


def _by_place(lines: list[_TomlLine]) -> dict[object, _TomlLine]:
    """Lines that are alike, as two equal items of an array, are told apart by their order."""
    found, seen = dict[object, _TomlLine](), Counter[object]()
    for line in lines:
        place = line.place, *(line.entry or ())
        seen[place] += 1
        found[place, seen[place]] = line
    return found

"""CSV that any reader opens: the header rides in one extra column, on the first row."""

from __future__ import annotations

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, decode, read_bytes
from yacht_sim.base.names import fold
from yacht_sim.formats.header import MARK, parse_header, plain_rows

if TYPE_CHECKING:
    import pandas as pd

# What a spreadsheet would run as a formula, and what reading would otherwise trim.
_NEEDS_GUARD = re.compile(r"""[=+\-@'\s\uff1d\uff0b\uff0d\uff20].*|.*\s|""", re.DOTALL)
_MARK_IN_A_LINE = re.compile(
    r"""(?im)^.*?(?:^|[,;\t|])[ "]*yacht[ _-]?sim[ "]*(?:[,;\t|].*)?\r?$"""
)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(e[+-]?\d+)?", re.IGNORECASE)


def write(path: Path, header: dict[str, Any], parts: Iterable[pd.DataFrame]) -> None:
    rows = chain.from_iterable(map(plain_rows, parts))
    first = next(rows, [None] * len(header["columns"]))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*map(_guarded, header["columns"]), MARK])
        writer.writerow([*map(_guarded, first), json.dumps(header)])
        # A row of missing values is marked, or it would pass for a blank line.
        blank = (None,) * len(first)
        writer.writerows([*map(_guarded, row), "." if row == blank else None] for row in rows)
    # Without the mark a spreadsheet reads UTF-8 as its local code page. ASCII is the same in both.
    if not _is_ascii(path):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())


def _is_ascii(path: Path) -> bool:
    """Read in blocks, since a row for each simulated run may not fit in memory."""
    with path.open("rb") as file:
        return all(block.isascii() for block in iter(lambda: file.read(2**20), b""))


def read(path: PathLike) -> tuple[Any, dict[str, list[Any]]]:
    text = decode(read_bytes(path))
    if "\n" not in text:
        text = text.replace("\r", "\n")
    heading = _MARK_IN_A_LINE.search(text)
    if not heading:
        raise YachtError(
            f"it has no '{MARK}' column, so it is not our export. Read it with pandas."
        )
    delimiter = max(",;\t|", key=heading[0].count)
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    try:
        table = csv.reader(
            io.StringIO(text[heading.start() :], newline=""),
            delimiter=delimiter,
            skipinitialspace=True,
        )
        names, *rows = ([cell.strip() for cell in row] for row in table if "".join(row).strip())
    except csv.Error as error:
        raise YachtError(f"it is not valid CSV ({error}). Export it again.") from None
    if rows and len(rows[-1]) < len(names) and not text.rstrip(" \t").endswith("\n"):
        raise YachtError("its last row is cut short. Export it again.")
    rows = [row + [""] * (len(names) - len(row)) for row in rows]
    if any(any(row[len(names) :]) for row in rows):
        raise YachtError("a row has more cells than there are columns. Export it again.")
    columns = {name: [row[n] for row in rows] for n, name in enumerate(names)}
    marks = next((columns.pop(name) for name in names if fold(name) == fold(MARK)), [])
    header = parse_header(next(filter(None, marks), None))
    if isinstance(header, dict) and header.get("rows") == 0:
        return header, {}
    kinds = header.get("columns") if isinstance(header, dict) else None
    texts = (
        {fold(name) for name in kinds if kinds[name] == "str"} if isinstance(kinds, dict) else set()
    )
    return header, {
        _unguarded(name): [
            _cell(cell, fold(_unguarded(name)) in texts, delimiter) for cell in cells
        ]
        for name, cells in columns.items()
        if name or any(cells)
    }


def _cell(cell: str, is_text: bool, delimiter: str) -> str | None:
    if not is_text and delimiter != "," and _DECIMAL_COMMA.fullmatch(cell):
        return cell.replace(",", ".")
    return _unguarded(cell) if cell else None


def _guarded(cell: object) -> object:
    """Text that is not safe as it stands starts with an apostrophe, as in a spreadsheet."""
    if not isinstance(cell, str) or not _NEEDS_GUARD.fullmatch(cell):
        return cell
    return "'" + cell + "'" * (cell[-1:].isspace() or cell.endswith("'"))


def _unguarded(cell: str) -> str:
    return cell[1:].removesuffix("'") if cell.startswith("'") else cell

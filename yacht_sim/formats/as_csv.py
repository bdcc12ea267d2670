"""Writing and reading an export as CSV.

The file is ordinary CSV that any program can open. It has one extra column, `yacht_sim`, whose
first cell holds the export's header (the column types, the rules and so on) as JSON:

    policy,stage,survival,yacht_sim
    greedy,1,0.99,"{""format"": 1, ...}"
    greedy,2,0.98,

Reading also accepts such a file after a spreadsheet has saved it, with another encoding, another
delimiter or decimal commas.
"""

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
from yacht_sim.base.names import normalize_name
from yacht_sim.formats.header import HEADER_KEY, json_safe_rows, parse_json

if TYPE_CHECKING:
    import pandas as pd

_DELIMITERS = ",;\t|"
_MAX_FIELD_SIZE = 2**31 - 1  # the largest limit that the csv module takes on every platform
_BLOCK_BYTES = 2**20

_NEEDS_ESCAPING = re.compile(
    r"""
      [=+\-@\uff1d\uff0b\uff0d\uff20].*  # A spreadsheet would run it as a formula.
    | '.*                                # It would be taken for text that is already escaped.
    | \s.* | .*\s                        # Reading would trim its spaces.
    |                                    # It is empty, and would be taken for a missing value.
    """,
    re.DOTALL | re.VERBOSE,
)
# The line of column names, which is the first that has a cell `yacht_sim`.
_COLUMN_NAMES_LINE = re.compile(
    r"""(?im)^.*?(?:^|[,;\t|])[ "]*yacht[ _-]?sim[ "]*(?:[,;\t|].*)?\r?$"""
)
_NUMBER_WITH_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(e[+-]?\d+)?", re.IGNORECASE)


def write(path: Path, header: dict[str, Any], chunks: Iterable[pd.DataFrame]) -> None:
    """Write the header and the rows of `chunks`, which are consecutive pieces of one table."""
    rows = chain.from_iterable(json_safe_rows(_escape_text(chunk, header)) for chunk in chunks)
    empty_row = (None,) * len(header["columns"])
    first_row = next(rows, empty_row)  # A table without rows still needs a line for its header.
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*map(_escape, header["columns"]), HEADER_KEY])
        writer.writerow([*first_row, json.dumps(header)])
        for row in rows:
            # A row whose values are all missing gets a dot, or it would be skipped as blank.
            last_cell = "." if row == empty_row else None
            writer.writerow([*row, last_cell])

    # Without a byte-order mark a spreadsheet takes UTF-8 for its local code page. ASCII is the
    # same in both, and needs no mark.
    if not _is_ascii(path):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes())


def _escape_text(chunk: pd.DataFrame, header: dict[str, Any]) -> pd.DataFrame:
    """Escape the columns of text. The others are left alone, which saves most of the time."""
    escaped = chunk.copy(deep=False)
    for name, dtype in header["columns"].items():
        if dtype == "str":
            escaped[name] = chunk[name].map(_escape, na_action="ignore")
    return escaped


def _is_ascii(path: Path) -> bool:
    # This reads in blocks, since a file with a row for each simulated run may not fit in memory.
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            if not block.isascii():
                return False
    return True


def read(path: PathLike) -> tuple[Any, dict[str, list[Any]]]:
    """Return the header, and each column's cells by name. A cell is text, or None if empty."""
    text = decode(read_bytes(path))
    if "\n" not in text:  # Some Mac programs end lines with a carriage return alone.
        text = text.replace("\r", "\n")
    names_line = _COLUMN_NAMES_LINE.search(text)
    if not names_line:
        raise YachtError(
            f"it has no '{HEADER_KEY}' column, so it is not our export. Read it with pandas."
        )
    # The delimiter is taken to be whichever candidate is commonest in the line of names.
    delimiter = max(_DELIMITERS, key=names_line[0].count)
    raw_columns = _split_into_columns(text[names_line.start() :], delimiter)

    header = _pop_header(raw_columns)
    if isinstance(header, dict) and header.get("rows") == 0:
        return header, {}

    text_columns = _text_column_names(header)
    columns = {}
    for raw_name, cells in raw_columns.items():
        if not raw_name and not any(cells):  # A spreadsheet may add empty columns.
            continue
        name = _unescape(raw_name)
        allow_decimal_comma = delimiter != "," and normalize_name(name) not in text_columns
        columns[name] = [_read_cell(cell, allow_decimal_comma) for cell in cells]
    return header, columns


def _split_into_columns(text: str, delimiter: str) -> dict[str, list[str]]:
    """Parse CSV whose first line names the columns. Blank lines and stray spaces are dropped."""
    # The header's cell may be longer than the csv module allows by default, so raise its limit.
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), _MAX_FIELD_SIZE)))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [[cell.strip() for cell in line] for line in reader]
    except csv.Error as error:
        raise YachtError(f"it is not valid CSV ({error}). Export it again.") from None
    names, *rows = [line for line in lines if any(line)]

    ends_in_mid_line = not text.rstrip(" \t").endswith("\n")
    if rows and len(rows[-1]) < len(names) and ends_in_mid_line:
        raise YachtError("its last row is cut short. Export it again.")
    for row in rows:
        if any(row[len(names) :]):
            raise YachtError("a row has more cells than there are columns. Export it again.")
        row.extend([""] * (len(names) - len(row)))  # A spreadsheet may omit empty last cells.
    return {name: [row[position] for row in rows] for position, name in enumerate(names)}


def _pop_header(columns: dict[str, list[str]]) -> Any:
    """Remove the `yacht_sim` column, and return the header from its first cell that is filled."""
    name = next(
        (name for name in columns if normalize_name(name) == normalize_name(HEADER_KEY)), None
    )
    cells = columns.pop(name) if name else []
    return parse_json(next((cell for cell in cells if cell), None))


def _text_column_names(header: Any) -> set[str]:
    """Return the normalized names of the columns of text. The header may still be damaged."""
    dtypes = header.get("columns") if isinstance(header, dict) else None
    if not isinstance(dtypes, dict):
        return set()
    return {normalize_name(name) for name, dtype in dtypes.items() if dtype == "str"}


def _read_cell(cell: str, allow_decimal_comma: bool) -> str | None:
    if not cell:
        return None
    if allow_decimal_comma and _NUMBER_WITH_DECIMAL_COMMA.fullmatch(cell):
        return cell.replace(",", ".")
    return _unescape(cell)


def _escape(cell: object) -> object:
    """Put an apostrophe before text that is not safe as it stands, as a spreadsheet would."""
    if not isinstance(cell, str) or not _NEEDS_ESCAPING.fullmatch(cell):
        return cell
    # A closing apostrophe protects a last space, or a last apostrophe, from being removed.
    if cell[-1:].isspace() or cell.endswith("'"):
        return f"'{cell}'"
    return f"'{cell}"


def _unescape(cell: str) -> str:
    if cell.startswith("'"):
        return cell[1:].removesuffix("'")
    return cell

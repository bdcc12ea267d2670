"""Writing and reading an export as JSON.

The file holds the export's header (the column types, the rules and so on), and then one object
for each row. It is strict JSON, so a missing value is `null` and an infinite one is text.

    {"yacht_sim": {"format": 1, ...},
     "rows": [
      {"stage": 1, "survival": 0.99},
      {"stage": 2, "survival": 0.98}
    ]}
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, decode, read_bytes
from yacht_sim.base.names import match_keys
from yacht_sim.formats.header import HEADER_KEY, json_safe_rows, parse_json

if TYPE_CHECKING:
    import pandas as pd


def write(path: Path, header: dict[str, Any], chunks: Iterable[pd.DataFrame]) -> None:
    """Write the header and the rows of `chunks`, which are consecutive pieces of one table."""
    # Rows are written one by one, since the whole table may not fit in memory.
    rows = chain.from_iterable(map(json_safe_rows, chunks))
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"{HEADER_KEY}": {json.dumps(header)},\n "rows": [')
        separator = ""
        for row in rows:
            cells_by_name = dict(zip(header["columns"], row, strict=True))
            file.write(f"{separator}\n  {json.dumps(cells_by_name)}")
            separator = ","
        file.write("\n]}\n")


def read(path: PathLike) -> tuple[Any, dict[str, list[Any]]]:
    """Return the header, and each column's cells by name."""
    text = decode(read_bytes(path))
    document = match_keys(parse_json(text), (HEADER_KEY, "rows"), "key")
    rows = document.get("rows")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise YachtError("'rows' must be a list of objects. Export it again.")

    columns = defaultdict(list)
    for row in rows:
        for name, cell in row.items():
            if isinstance(cell, dict | list):
                raise YachtError(f"a cell of {name!r} is not a single value. Export it again.")
            columns[name].append(cell)
    return document.get(HEADER_KEY), columns

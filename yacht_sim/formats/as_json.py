"""Strict JSON: the header, and then one object a row."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, decode, read_bytes
from yacht_sim.base.names import settings
from yacht_sim.formats.header import MARK, parse_header, plain_rows

if TYPE_CHECKING:
    import pandas as pd


def write(path: Path, header: dict[str, Any], parts: Iterable[pd.DataFrame]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"{MARK}": {json.dumps(header)},\n "rows": [')
        for number, row in enumerate(chain.from_iterable(map(plain_rows, parts))):
            record = json.dumps(dict(zip(header["columns"], row, strict=True)))
            file.write(f"{',' if number else ''}\n  {record}")
        file.write("\n]}\n")


def read(path: PathLike) -> tuple[Any, dict[str, list[Any]]]:
    document = settings(parse_header(decode(read_bytes(path))), (MARK, "rows"), "key")
    rows = document.get("rows")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise YachtError("'rows' must be a list of objects. Export it again.")
    columns = defaultdict(list)
    for row in rows:
        for name, cell in row.items():
            if isinstance(cell, dict | list):
                raise YachtError(f"a cell of {name!r} is not a single value. Export it again.")
            columns[name].append(cell)
    return document.get(MARK), columns

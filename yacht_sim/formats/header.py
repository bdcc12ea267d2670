"""What every export carries beside its rows, and how cells become values again."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from yacht_sim.base.dates import in_one_order, to_date
from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.names import choose, fold, settings
from yacht_sim.base.numbers import whole
from yacht_sim.base.toml import check_format
from yacht_sim.base.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MARK = "yacht_sim"  # the CSV column, JSON key or Parquet metadata key that holds the header

_TYPE = re.compile(r"(?i:u?int(8|16|32|64)|float(32|64))|bool|boolean|datetime64\[[mun]?s\]|str")
_UNNAMED = re.compile(r"unnamed_\d+")
_NOT_OURS = "it is not a yacht_sim export, or its header is damaged. Read it with pandas instead."


def with_its_index(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Any]]:
    """The index as columns, and their names; but not an index that only counts the rows."""
    index = frame.index
    counts = index.dtype.kind in "iu" and (index == np.arange(len(index))).all()
    if list(index.names) == [None] and (counts or not len(index)):
        return frame, []
    names: Any = [f"unnamed_{n}" if name is None else name for n, name in enumerate(index.names)]
    return frame.rename_axis(index=names).reset_index(allow_duplicates=True), names


def describe(frame: pd.DataFrame, rows: int, index: list[Any]) -> dict[str, Any]:
    from pandas.api.types import infer_dtype

    types: dict[str, str] = {}
    for name, column in frame.items():
        if not isinstance(name, str) or not fold(name) or fold(name) in map(fold, (MARK, *types)):
            raise YachtError(f"the column name {name!r} is not distinct text. Rename it.")
        text = infer_dtype(column.dropna().astype(object)) in ("string", "empty")
        types[name] = str(column.dtype) if _TYPE.fullmatch(str(column.dtype)) else "str"
        if types[name] == "str" and not text:
            raise YachtError(
                f"the column {name!r} holds {column.dtype} values, which would not load back. "
                "Make it numbers, dates without a zone, booleans or text."
            )
    about = {"version": __version__, **frame.attrs}
    header = {"format": FORMAT, "rows": rows, "columns": types, "index": index, "about": about}
    try:
        return dict(json.loads(json.dumps(header, allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise YachtError(f"the frame's attrs cannot be stored: {error}. Remove that one.") from None


def plain_rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Rows of bools, numbers, text and None."""
    import pandas as pd

    def plain(value: Any) -> Any:
        if value is None or value is pd.NA or value != value:
            return None
        if isinstance(value, pd.Timestamp):
            return value.isoformat().removesuffix("T00:00:00")
        return str(value) if value in (math.inf, -math.inf) else value

    return zip(*(map(plain, column.tolist()) for _, column in frame.items()), strict=True)


def parse_header(text: object) -> Any:
    try:
        return json.loads(text)  # type: ignore[arg-type]
    except json.JSONDecodeError as error:
        raise YachtError(f"its JSON is damaged ({error}). Export it again.") from None
    except (TypeError, ValueError, RecursionError):
        raise YachtError(_NOT_OURS) from None


def restore(header: object, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The frame, from a header and columns that are either typed already or lists of cells."""
    import pandas as pd

    if not isinstance(header, dict) or "format" not in map(fold, header):
        raise YachtError(_NOT_OURS)
    check_format(next(header[key] for key in header if fold(key) == "format"), FORMAT)
    found = settings(header, ("format", "rows", "columns", "index", "about"), "header key")
    types, index, about = (found.get(key) for key in ("columns", "index", "about"))
    if not (isinstance(types, dict) and isinstance(index, list) and isinstance(about, dict)):
        raise YachtError(_NOT_OURS)
    rows, cells = whole(found.get("rows"), "rows", 0, 10**12), settings(columns, types, "column")
    restored = {}
    for name, kind in types.items():
        if not _TYPE.fullmatch(str(kind)):
            raise YachtError(_NOT_OURS)
        column = cells.get(name, [])
        if len(column) != rows:
            raise YachtError(
                f"the column {name!r} has {len(column):,} rows of the {rows:,} written, so the "
                "file is cut short or edited. Export it again, or read it with pandas."
            )
        with located(f"column {name!r}"):
            restored[name] = _column(column, kind)
    frame = pd.DataFrame(restored)
    if index:
        frame = frame.set_index([choose(name, types, "index column") for name in index])
        frame.index.names = [None if _UNNAMED.fullmatch(str(n)) else n for n in frame.index.names]
    frame.attrs = about
    return frame


def _column(cells: Any, kind: str) -> pd.Series[Any]:
    import pandas as pd

    try:
        if kind == "str":
            texts = [None if pd.isna(cell) else str(cell) for cell in cells]
            return pd.Series(texts, dtype=None if any(texts) else pd.Series(["text"]).dtype)
        if isinstance(cells, list):
            read = _reader(kind.lower())
            if read is _moment:
                cells = [cell or None for cell in in_one_order([str(c or "") for c in cells])]
            optional = not kind.startswith(("int", "uint")) and kind != "bool"
            cells = [None if cell is None and optional else read(cell) for cell in cells]
        return pd.Series(cells, dtype=kind)
    except YachtError:
        raise
    except (ValueError, TypeError, OverflowError) as error:
        raise YachtError(f"a cell is not {kind} ({error}). Correct it, or export again.") from None


def _reader(kind: str) -> Callable[[Any], Any]:
    if "int" in kind:
        return lambda cell: whole(cell, "each cell", -(2**63), 2**64 - 1)
    if "bool" in kind:
        return lambda cell: choose(cell, ("true", "false", "1", "0"), "value") in ("true", "1")
    return float if "float" in kind else _moment


def _moment(cell: object) -> Any:
    import pandas as pd

    exact = re.fullmatch(r"\d{4}-\d\d-\d\d[T ][\d:.]+", str(cell))
    return pd.Timestamp(str(cell) if exact else to_date(str(cell)))

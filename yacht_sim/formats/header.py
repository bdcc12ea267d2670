"""What an export stores in every file format: a header, and rows of simple values.

The header lets `restore.py` rebuild the DataFrame exactly. It is a JSON object with these keys:

    format      the version of the export format
    rows        the number of rows, which reveals a file that has been cut short
    columns     each column's name and pandas dtype, with "str" for any kind of text
    categories  for each categorical column of text, its `values` and whether they are `ordered`
    index       the names of the columns that were the frame's index
    about       the frame's attrs, such as its rules, policy and seed
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import normalize_name
from yacht_sim.base.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 2  # format 2 adds `categories`; a table without any is written as format 1
HEADER_KEY = "yacht_sim"  # the CSV column, JSON key or Parquet metadata key that holds the header

# The dtypes that load back unchanged. Those with a capital, such as Int64, allow missing values.
SUPPORTED_DTYPE = re.compile(
    r"(?i:u?int(8|16|32|64)|float(32|64))|bool|boolean|datetime64\[[mun]?s\]|str"
)
# The names that `move_index_to_columns` gives to levels of an index that have none.
UNNAMED_LEVEL = re.compile(r"unnamed_\d+")
NOT_AN_EXPORT = (
    "it is not a yacht_sim export, or its header is damaged. Read it with pandas instead."
)


def move_index_to_columns(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Any]]:
    """Return the frame with its index as ordinary columns, and the names of those columns.

    An unnamed index that only counts the rows from 0 is not worth storing, and gives no column.
    """
    index = frame.index
    counts_rows = index.dtype.kind in "iu" and (index == np.arange(len(index))).all()
    if list(index.names) == [None] and (counts_rows or len(index) == 0):
        return frame, []
    names: Any = [
        f"unnamed_{level}" if name is None else name for level, name in enumerate(index.names)
    ]
    return frame.rename_axis(index=names).reset_index(allow_duplicates=True), names


def make_header(frame: pd.DataFrame, row_count: int, index_names: list[Any]) -> dict[str, Any]:
    """Return the header for a table, or raise if the table would not load back unchanged.

    `frame` may be just the first rows of the table, whereas `row_count` is that of the whole table.
    """
    dtypes: dict[str, str] = {}
    for name, column in frame.items():
        # Reading ignores case and spacing, so names must differ by more than those.
        taken = {normalize_name(other) for other in (HEADER_KEY, *dtypes)}
        if not isinstance(name, str) or not normalize_name(name) or normalize_name(name) in taken:
            raise YachtError(f"the column name {name!r} is not distinct text. Rename it.")
        dtypes[name] = _stored_dtype(name, column)

    header = {
        "format": 1,
        "rows": row_count,
        "columns": dtypes,
        "index": index_names,
        "about": {"version": __version__, **frame.attrs},
    }
    if categories := _stored_categories(frame):
        header |= {"format": FORMAT, "categories": categories}
    try:
        # The round trip finds anything that JSON cannot hold, before a file is written.
        return dict(json.loads(json.dumps(header, allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise YachtError(f"the frame's attrs cannot be stored: {error}. Remove that one.") from None


def _stored_categories(frame: pd.DataFrame) -> dict[Any, dict[str, Any]]:
    import pandas as pd

    return {
        name: {"values": dtype.categories.tolist(), "ordered": dtype.ordered}
        for name, dtype in frame.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype)
    }


def _stored_dtype(name: str, column: pd.Series[Any]) -> str:
    from pandas.api.types import infer_dtype

    if SUPPORTED_DTYPE.fullmatch(str(column.dtype)):
        return str(column.dtype)
    values = column.cat.categories if column.dtype == "category" else column.dropna()
    if infer_dtype(values.astype(object)) in ("string", "empty"):
        return "str"
    raise YachtError(
        f"the column {name!r} holds {column.dtype} values, which would not load back. "
        "Make it numbers, dates without a zone, booleans or text."
    )


def parse_json(text: Any) -> Any:
    """Parse JSON from an export. `text` is None if the file turned out to have no header."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise YachtError(f"its JSON is damaged ({error}). Export it again.") from None
    except (TypeError, ValueError, RecursionError):
        raise YachtError(NOT_AN_EXPORT) from None


def json_safe_rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Return an iterator over a frame's rows, with values that strict JSON can hold.

    A missing value becomes None. Dates and infinities become text.
    """
    import pandas as pd

    def simplify(value: Any) -> Any:
        if value is None or value is pd.NA or value != value:  # NaN and NaT differ from themselves.
            return None
        if isinstance(value, pd.Timestamp):
            return value.isoformat().removesuffix("T00:00:00")
        if value in (math.inf, -math.inf):
            return str(value)
        return value

    columns: list[Iterable[Any]] = []
    for _, column in frame.items():
        if column.dtype.kind in "iub":  # Whole numbers and booleans can be taken all at once.
            columns.append(column.to_numpy(object, na_value=None).tolist())  # type: ignore[call-overload]
        else:
            columns.append(map(simplify, column.tolist()))
    return zip(*columns, strict=True)

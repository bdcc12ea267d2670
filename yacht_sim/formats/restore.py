"""Rebuilding a DataFrame from the header and the columns that were read from an export.

The header, which `header.py` describes, gives each column's dtype and the number of rows. The
file may have been edited or saved by a spreadsheet, so everything is checked.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from yacht_sim.base.dates import normalize_date_column, to_date
from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.names import match_keys, match_name, normalize_name
from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.toml import check_format_version
from yacht_sim.formats.header import FORMAT, NOT_AN_EXPORT, SUPPORTED_DTYPE, UNNAMED_LEVEL

if TYPE_CHECKING:
    import pandas as pd

_MAX_ROWS = 10**12
_DATE_WITH_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+")


class _ExportHeader(NamedTuple):
    row_count: int
    dtypes: dict[str, Any]  # by column name
    categories: dict[str, Any]  # by column name
    index_names: list[Any]
    attrs: dict[Any, Any]


def restore_frame(raw_header: object, raw_columns: Mapping[str, Any]) -> pd.DataFrame:
    """Return the frame that was exported.

    Each column is either a list of cells that have yet to be converted, or a typed Series.
    """
    import pandas as pd

    header = _check_header(raw_header)
    cells_by_name = match_keys(raw_columns, header.dtypes, "column")
    columns = {}
    for name, dtype in header.dtypes.items():
        if not SUPPORTED_DTYPE.fullmatch(str(dtype)):
            raise YachtError(NOT_AN_EXPORT)
        cells = cells_by_name.get(name, [])
        if len(cells) != header.row_count:
            raise YachtError(
                f"the column {name!r} has {len(cells):,} rows of the {header.row_count:,} written, "
                "so the file is cut short or edited. Export it again, or read it with pandas."
            )
        with prefix_errors(f"column {name!r}"):
            if name in header.categories:
                columns[name] = _restore_categorical_column(cells, header.categories[name])
            else:
                columns[name] = _restore_column(cells, dtype)

    frame = pd.DataFrame(columns)
    if header.index_names:
        names = [match_name(name, header.dtypes, "index column") for name in header.index_names]
        frame = frame.set_index(names)
        frame.index.names = [None if UNNAMED_LEVEL.fullmatch(name) else name for name in names]
    frame.attrs = header.attrs
    return frame


def _check_header(header: object) -> _ExportHeader:
    if not isinstance(header, dict):
        raise YachtError(NOT_AN_EXPORT)
    # The version is checked first, since a newer format may have keys that we do not know.
    versions = [value for key, value in header.items() if normalize_name(key) == "format"]
    if not versions:
        raise YachtError(NOT_AN_EXPORT)
    check_format_version(versions[0], FORMAT)

    types = {"columns": dict, "categories": dict, "index": list, "about": dict}
    fields = match_keys(header, ("format", "rows", *types), "header key")
    fields.setdefault("categories", {})
    for key, expected_type in types.items():
        if not isinstance(fields.get(key), expected_type):
            raise YachtError(NOT_AN_EXPORT)
    return _ExportHeader(
        row_count=to_whole_number(fields.get("rows"), "rows", 0, _MAX_ROWS),
        dtypes=fields["columns"],
        categories=fields["categories"],
        index_names=fields["index"],
        attrs=fields["about"],
    )


def _restore_column(cells: Any, dtype: str) -> pd.Series[Any]:
    import pandas as pd

    try:
        if dtype == "str":
            return _restore_text_column(cells)
        if isinstance(cells, list):
            cells = _convert_cells(cells, dtype)
        return pd.Series(cells, dtype=dtype)
    except YachtError:  # This is a ValueError too, but it already has a better message.
        raise
    except (ValueError, TypeError, OverflowError) as error:
        raise YachtError(f"a cell is not {dtype} ({error}). Correct it, or export again.") from None


def _restore_categorical_column(cells: Any, stored: Any) -> pd.Series[Any]:
    import pandas as pd

    try:
        dtype = pd.CategoricalDtype(stored["values"], stored["ordered"])
    except (KeyError, TypeError, ValueError):
        raise YachtError(NOT_AN_EXPORT) from None
    texts = _restore_text_column(cells) if isinstance(cells, list) else cells
    for text in texts.dropna().unique():
        if text not in dtype.categories:
            raise YachtError(f"{text!r} is not one of its categories. Correct it, or export again.")
    return pd.Series(texts, dtype=dtype)


def _restore_text_column(cells: Any) -> pd.Series[Any]:
    import pandas as pd

    texts = [None if pd.isna(cell) else str(cell) for cell in cells]
    # The dtype for text depends on the version of pandas, which cannot infer it without some text.
    dtype = None if any(texts) else pd.Series(["text"]).dtype
    return pd.Series(texts, dtype=dtype)


def _convert_cells(cells: list[Any], dtype: str) -> list[Any]:
    """Convert each cell to a value of `dtype`. A missing cell is None."""
    if dtype.startswith("datetime"):
        texts = normalize_date_column([str(cell or "") for cell in cells])
        return [_to_timestamp(text) if text else None for text in texts]

    # NumPy's integers and bools cannot be missing, so for them `_to_value` is left to refuse None.
    may_be_missing = not dtype.startswith(("int", "uint")) and dtype != "bool"
    kind = dtype.lower()
    return [None if cell is None and may_be_missing else _to_value(cell, kind) for cell in cells]


def _to_value(cell: Any, kind: str) -> int | bool | float:
    if "int" in kind:
        return to_whole_number(cell, "each cell", -(2**63), 2**64 - 1)
    if "bool" in kind:
        return match_name(cell, ("true", "false", "1", "0"), "value") in ("true", "1")
    return float(cell)


def _to_timestamp(text: str) -> pd.Timestamp:
    import pandas as pd

    if _DATE_WITH_TIME.fullmatch(text):
        return pd.Timestamp(text)
    return pd.Timestamp(to_date(text))

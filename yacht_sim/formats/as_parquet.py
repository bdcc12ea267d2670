"""Writing and reading an export as Parquet, which needs the optional package pyarrow.

The export's header (the column types, the rules and so on) is stored as JSON in the file's own
metadata, under the key `yacht_sim`.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import import_optional
from yacht_sim.base.files import PathLike, read_bytes, to_path
from yacht_sim.formats.header import HEADER_KEY, parse_json

if TYPE_CHECKING:
    import pandas as pd


def import_pyarrow() -> tuple[Any, Any]:
    """Return the modules `pyarrow` and `pyarrow.parquet`, or say how to install them."""
    pyarrow = import_optional("pyarrow", extra="parquet", purpose="Parquet")
    parquet = import_optional("pyarrow.parquet", extra="parquet", purpose="Parquet")
    return pyarrow, parquet


def write(path: Path, header: dict[str, Any], chunks: Iterable[pd.DataFrame]) -> None:
    """Write the header and the rows of `chunks`, which are consecutive pieces of one table."""
    pyarrow, parquet = import_pyarrow()
    dtypes = header["columns"]
    arrow_types = {name: _arrow_type(pyarrow, dtype) for name, dtype in dtypes.items()}
    categorical = list(header.get("categories", ()))
    for name in categorical:
        ordered = header["categories"][name]["ordered"]
        arrow_types[name] = pyarrow.dictionary(pyarrow.int32(), pyarrow.string(), ordered)
    schema = pyarrow.schema(arrow_types, metadata={HEADER_KEY: json.dumps(header)})
    # Arrow is given an open file, since it takes any path with a colon for a URI.
    with (
        path.open("wb") as file,
        parquet.ParquetWriter(
            file, schema, compression="zstd", use_dictionary=categorical
        ) as writer,
    ):
        for chunk in chunks:
            arrays = []
            for name, dtype in dtypes.items():
                column = chunk[name]
                if dtype == "str" and name not in categorical:
                    # pandas has several types of text column, and Arrow can convert plain objects.
                    column = column.astype(object)
                arrays.append(pyarrow.array(column, arrow_types[name], from_pandas=True))
            writer.write_table(pyarrow.Table.from_arrays(arrays, schema=schema))


def _arrow_type(pyarrow: Any, dtype: str) -> Any:
    """Return Arrow's type for a pandas dtype. Nullable `Int64` and plain `int64` share one."""
    if dtype == "str":
        return pyarrow.string()
    if dtype == "boolean":
        return pyarrow.bool_()
    return pyarrow.from_numpy_dtype(dtype.lower())


def read(path: PathLike) -> tuple[Any, dict[str, Any]]:
    """Return the header, and each column by name, as a Series or a list."""
    pyarrow, parquet = import_pyarrow()
    read_bytes(path, 1)  # This gives our usual error if the file cannot be opened.
    try:
        with to_path(path).open("rb") as file, parquet.ParquetFile(file) as reader:
            metadata = reader.schema_arrow.metadata or {}
            header = parse_json(metadata.get(HEADER_KEY.encode()))
            table = reader.read()
        columns = {}
        for name, column in zip(table.column_names, table.columns, strict=True):
            columns[name] = _to_cells(pyarrow, column)
    except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise YachtError(f"it is not a whole Parquet file ({error}). Export it again.") from None
    return header, columns


def _to_cells(pyarrow: Any, column: Any) -> Any:
    import pandas as pd

    if not column.null_count:
        return column.to_pandas()
    if pyarrow.types.is_integer(column.type):  # `to_pandas` would turn these into floats
        values, missing = column.fill_null(0).to_numpy(), column.is_null().to_numpy()
        return pd.Series(pd.arrays.IntegerArray(values, missing, copy=True))
    return column.to_pylist()


def has_header(path: PathLike) -> bool:
    """Return whether `path` is a Parquet file that has our header in its metadata."""
    pyarrow, parquet = import_pyarrow()
    try:
        with to_path(path).open("rb") as file:
            metadata = parquet.read_schema(file).metadata or {}
    except (pyarrow.ArrowException, OSError):
        return False
    return HEADER_KEY.encode() in metadata

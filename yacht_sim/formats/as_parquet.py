"""Parquet, with the header in the file's own metadata."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import require
from yacht_sim.base.files import PathLike, read_bytes, to_path
from yacht_sim.formats.header import MARK, parse_header

if TYPE_CHECKING:
    import pandas as pd


def arrow() -> tuple[Any, Any]:
    return require("pyarrow", "parquet", "Parquet"), require(
        "pyarrow.parquet", "parquet", "Parquet"
    )


def write(path: Path, header: dict[str, Any], parts: Iterable[pd.DataFrame]) -> None:
    pyarrow, parquet = arrow()
    types = {name: _arrow_type(pyarrow, kind) for name, kind in header["columns"].items()}
    schema = pyarrow.schema(types, metadata={MARK: json.dumps(header)})
    with (
        path.open("wb") as file,  # given a path, Arrow takes any colon for a URI's
        parquet.ParquetWriter(file, schema, compression="zstd", use_dictionary=False) as writer,
    ):
        for part in parts:
            columns = [
                pyarrow.array(
                    part[name].astype(object) if kind == "str" else part[name],
                    types[name],
                    from_pandas=True,
                )
                for name, kind in header["columns"].items()
            ]
            writer.write_table(pyarrow.Table.from_arrays(columns, schema=schema))


def read(path: PathLike) -> tuple[Any, dict[str, Any]]:
    pyarrow, parquet = arrow()
    read_bytes(path, 1)  # for our own message if it cannot be opened
    try:
        with to_path(path).open("rb") as stream, parquet.ParquetFile(stream) as file:
            header = parse_header((file.schema_arrow.metadata or {}).get(MARK.encode()))
            table = file.read()
        return header, {
            name: (column.to_pylist() if column.null_count else column.to_pandas())
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
    except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise YachtError(f"it is not a whole Parquet file ({error}). Export it again.") from None


def is_ours(path: PathLike) -> bool:
    pyarrow, parquet = arrow()
    with suppress(pyarrow.ArrowException, OSError), to_path(path).open("rb") as stream:
        return MARK.encode() in (parquet.read_schema(stream).metadata or {})
    return False


def _arrow_type(pyarrow: Any, kind: str) -> Any:
    if kind == "str":
        return pyarrow.string()
    return pyarrow.from_numpy_dtype("bool" if kind == "boolean" else kind.lower())

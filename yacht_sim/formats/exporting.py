"""The public functions that write a result to a file and load it back.

The file's extension picks the module that does the work: `as_csv`, `as_json` or `as_parquet`.
Each has a `write` and a `read`. Beside the rows, they store a header with the column types and the
result's origin, from which the same DataFrame is rebuilt.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from types import ModuleType
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.files import PathLike, check_writable, read_bytes, replace_atomically, to_path
from yacht_sim.base.names import match_name
from yacht_sim.formats import as_csv, as_json, as_parquet
from yacht_sim.formats.frames import as_frame
from yacht_sim.formats.header import HEADER_KEY, make_header, move_index_to_columns
from yacht_sim.formats.restore import restore_frame

if TYPE_CHECKING:
    import pandas as pd

    from yacht_sim.simulation.sample import Sample

REPORT_EXTENSIONS = (".html", ".htm")

_MODULE_BY_EXTENSION = {".csv": as_csv, ".json": as_json, ".parquet": as_parquet}
_ROWS_PER_CHUNK = 2**18

# These tell an earlier export from another file, by looking at its first bytes.
_BYTES_TO_INSPECT = 2**16
_PARQUET_SIGNATURE = b"PAR1"
# The header's name as a key in JSON, or as the last column's name in CSV.
_HEADER_KEY_IN_TEXT = re.compile(rf'{HEADER_KEY}"?(:|[,;\t]*\r?$)'.encode(), re.MULTILINE)


def export(result: Any, path: PathLike) -> None:
    """Write a table in the format that the path's extension names.

    Args:
        result: A DataFrame, a `Run` or another result with `to_frame()`, or a dict of them, whose
            keys become the index, named `part`.
        path: A file ending in `.csv`, `.json` or `.parquet`.

    >>> import yacht_sim as ys
    >>> ys.export(ys.evaluate("greedy"), "stages.csv")
    """
    check_export(path)
    frame, index_names = move_index_to_columns(as_frame(result))
    header = make_header(frame, len(frame), index_names)
    starts = range(0, max(len(frame), 1), _ROWS_PER_CHUNK)  # An empty frame is one empty chunk.
    chunks = (frame.iloc[start : start + _ROWS_PER_CHUNK] for start in starts)
    _write(path, header, chunks)


def export_rows(sample: Sample, path: PathLike, *, plays: bool = False) -> None:
    """Write one row for each run of a simulation, without holding all the rows in memory.

    Args:
        sample: The result of `simulate`.
        path: A file ending in `.csv`, `.json` or, fastest, `.parquet`.
        plays: Whether to write a row for each play instead, as `Sample.plays` gives them.

    >>> import yacht_sim as ys
    >>> ys.export_rows(ys.simulate("greedy", runs=100), "runs.csv")
    """
    from yacht_sim.simulation.sample import Sample, make_play_lister, row_frames, with_origin

    check_export(path)
    if not isinstance(sample, Sample):
        raise YachtError("only a simulation has rows. Pass the result of simulate().")
    if plays:
        lister = make_play_lister(sample)
        row_count = lister.count
        chunks: Iterator[pd.DataFrame] = (with_origin(frame, sample) for frame in lister.frames())
    else:
        row_count, chunks = sample.runs, row_frames(sample, _ROWS_PER_CHUNK)
    first_chunk = next(chunks)
    header = make_header(first_chunk, row_count, index_names=[])
    _write(path, header, chain([first_chunk], chunks))


def load_export(path: PathLike) -> pd.DataFrame:
    """Read what `export` or `export_rows` wrote.

    Args:
        path: The file.

    Returns:
        The DataFrame as it was, with its rules, policy, seed and version in `attrs`.

    >>> import yacht_sim as ys
    >>> ys.export(ys.evaluate("greedy"), "stages.json")
    >>> ys.load_export("stages.json").attrs["policy"]
    'greedy'
    """
    with prefix_errors(path):
        header, columns = _format_module(path).read(path)
        return restore_frame(header, columns)


def check_export(path: PathLike) -> None:
    """Raise if an export could not be written to `path`. Call this before any long work."""
    if to_path(path).suffix.lower() in REPORT_EXTENSIONS:
        raise YachtError(
            "an HTML report comes from 'yacht-sim compare' or 'yacht-sim survival', with --out. "
            "Here, name a .csv, .json or .parquet file."
        )
    if _format_module(path) is as_parquet:
        as_parquet.import_pyarrow()
    check_writable(path)


def _format_module(path: PathLike) -> ModuleType:
    extension = match_name(to_path(path).suffix, _MODULE_BY_EXTENSION, "file extension")
    return _MODULE_BY_EXTENSION[extension]


def _write(path: PathLike, header: dict[str, Any], chunks: Iterable[pd.DataFrame]) -> None:
    """Write an export. An earlier export at `path` is replaced, and any other file is backed up."""
    with replace_atomically(path, expendable=_is_an_export) as draft:
        try:
            _format_module(path).write(draft, header, chunks)
        except UnicodeError as error:
            raise YachtError(f"a cell is not valid text ({error}). Correct it.") from None


def _is_an_export(path: PathLike) -> bool:
    opening = read_bytes(path, _BYTES_TO_INSPECT)
    if opening.startswith(_PARQUET_SIGNATURE):
        return as_parquet.has_header(path)
    return bool(_HEADER_KEY_IN_TEXT.search(opening))

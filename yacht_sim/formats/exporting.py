"""Writing and reading exports, by the file's extension."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain
from types import ModuleType
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.files import PathLike, check_writable, read_bytes, replacing, to_path
from yacht_sim.base.names import choose
from yacht_sim.formats import as_csv, as_json, as_parquet
from yacht_sim.formats.frames import as_frame
from yacht_sim.formats.header import MARK, describe, restore, with_its_index

if TYPE_CHECKING:
    import pandas as pd

    from yacht_sim.simulation.sample import Sample

_FORMATS = {".csv": as_csv, ".json": as_json, ".parquet": as_parquet}
_ROWS_AT_A_TIME = 2**18


def export(result: Any, path: PathLike) -> None:
    """Write a table in the format that the path's extension names.

    Args:
        result: A DataFrame, a result with `to_frame()`, or a dict of them, whose keys become the
            index, named `part`.
        path: A file ending in `.csv`, `.json` or `.parquet`.

    >>> import yacht_sim as ys
    >>> ys.export(ys.evaluate("greedy"), "stages.csv")
    """
    check_export(path)
    frame = as_frame(result)
    flat, index = with_its_index(frame)
    starts = range(0, max(len(frame), 1), _ROWS_AT_A_TIME)
    parts = (flat.iloc[start : start + _ROWS_AT_A_TIME] for start in starts)
    _write(path, describe(flat, len(flat), index), parts)


def export_rows(sample: Sample, path: PathLike) -> None:
    """Stream one row for each run of a simulation to a file, in flat memory.

    Args:
        sample: The result of `simulate`.
        path: A file ending in `.csv`, `.json` or, fastest, `.parquet`.

    >>> import yacht_sim as ys
    >>> ys.export_rows(ys.simulate("greedy", runs=100), "runs.csv")
    """
    from yacht_sim.simulation.sample import Sample, row_frames

    check_export(path)
    if not isinstance(sample, Sample):
        raise YachtError("only a simulation has rows. Pass the result of simulate().")
    parts = row_frames(sample, _ROWS_AT_A_TIME)
    first = next(parts)
    _write(path, describe(first, sample.runs, []), chain([first], parts))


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
    with located(path):
        return restore(*_format(path).read(path))


def check_export(path: PathLike) -> None:
    """Refuse now, before any long work, what could not be written after it."""
    if _format(path) is as_parquet:
        as_parquet.arrow()
    check_writable(path)


def _format(path: PathLike) -> ModuleType:
    return _FORMATS[choose(to_path(path).suffix, _FORMATS, "file extension")]


def _write(path: PathLike, header: dict[str, Any], parts: Iterable[pd.DataFrame]) -> None:
    with replacing(path, _is_an_export) as draft:
        try:
            _format(path).write(draft, header, parts)
        except UnicodeError as error:
            raise YachtError(f"a cell is not valid text ({error}). Correct it.") from None


def _is_an_export(path: PathLike) -> bool:
    start = read_bytes(path, 2**16)
    if start.startswith(b"PAR1"):
        return as_parquet.is_ours(path)
    return bool(re.search(rf'(?m){MARK}"?(:|[,;\t]*\r?$)'.encode(), start))

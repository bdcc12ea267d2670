"""Writing and reading exports, by the file's extension."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from types import ModuleType
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.files import PathLike, check_writable, replacing, to_path
from yacht_sim.base.names import choose
from yacht_sim.formats import as_csv, as_json, as_parquet
from yacht_sim.formats.header import describe, restore

if TYPE_CHECKING:
    import pandas as pd

    from yacht_sim.simulation.sample import Sample

_FORMATS = {".csv": as_csv, ".json": as_json, ".parquet": as_parquet}
_ROWS_AT_A_TIME = 2**18


def export(result: Any, path: PathLike) -> None:
    """Write a DataFrame, or a result with `to_frame()`, as `.csv`, `.json` or `.parquet`."""
    import pandas as pd

    check_export(path)
    frame = result if isinstance(result, pd.DataFrame) else getattr(result, "to_frame", str)()
    if not isinstance(frame, pd.DataFrame):
        raise YachtError(f"a {type(result).__name__} cannot be exported. Pass a DataFrame.")
    starts = range(0, max(len(frame), 1), _ROWS_AT_A_TIME)
    index = [name for name in frame.index.names if name is not None]
    flat = frame.reset_index(level=index) if index else frame
    parts = (flat.iloc[start : start + _ROWS_AT_A_TIME] for start in starts)
    _write(path, describe(flat, len(flat), index), parts)


def export_rows(sample: Sample, path: PathLike) -> None:
    """Stream one row for each run of a simulation to a file, in flat memory. Parquet is fastest."""
    from yacht_sim.simulation.sample import Sample, row_frames

    check_export(path)
    if not isinstance(sample, Sample):
        raise YachtError("only a simulation has rows. Pass the result of simulate().")
    parts = row_frames(sample, _ROWS_AT_A_TIME)
    first = next(parts)
    _write(path, describe(first, sample.runs, []), chain([first], parts))


def load_export(path: PathLike) -> pd.DataFrame:
    """The DataFrame as it was exported, with its rules, policy, seed and version in `attrs`."""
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
    with replacing(path) as draft:
        _format(path).write(draft, header, parts)

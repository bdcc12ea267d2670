"""Turning a result, or a dict of results, into one DataFrame to export or draw.

A frame's `attrs` say where it came from: its rules, policy, seed and so on. The frames of a dict
are stacked, with the dict's keys as an index named `part`. The stacked frame has the attrs on
which all the parts agree, and keeps each part's own attrs in `attrs["parts"]`.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError

if TYPE_CHECKING:
    import pandas as pd

PART_INDEX = "part"  # the name of the index that holds a dict's keys


def as_frame(result: Any) -> pd.DataFrame:
    """Return the DataFrame for a frame, an object with `to_frame()`, or a dict of those."""
    import pandas as pd

    if isinstance(result, pd.DataFrame):
        return result
    if isinstance(result, Mapping) and result:
        return _stack({key: as_frame(part) for key, part in result.items()})
    frame = result.to_frame() if hasattr(result, "to_frame") else None
    if not isinstance(frame, pd.DataFrame):
        raise YachtError(
            f"a {type(result).__name__} cannot be exported or drawn. Pass a DataFrame."
        )
    return frame


def _stack(parts: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    import pandas as pd

    # Keys that are tuples give several levels of index: `part_1`, `part_2` and so on.
    levels = max(len(key) if isinstance(key, tuple) else 1 for key in parts)
    names = (
        [PART_INDEX] if levels == 1 else [f"{PART_INDEX}_{level}" for level in range(1, levels + 1)]
    )
    frame: pd.DataFrame = pd.concat(parts, names=names)
    if all(_is_indexed_by_row_number(part) for part in parts.values()):
        frame = frame.droplevel(-1)

    attrs_by_part = {str(key): part.attrs for key, part in parts.items()}
    frame.attrs = shared_attrs(attrs_by_part.values()) | {"parts": attrs_by_part}
    return frame


def _is_indexed_by_row_number(frame: pd.DataFrame) -> bool:
    return frame.index.name is None and frame.index.dtype.kind in "iu"


def frame_attrs(frame: pd.DataFrame) -> dict[Any, Any]:
    """Return a frame's attrs, plus those on which all the parts that it still holds agree.

    If a user selects only some parts of a stacked frame, they may agree on more than all did.
    """
    attrs_by_part = frame.attrs.get("parts")
    if frame.index.name != PART_INDEX or not attrs_by_part:
        return dict(frame.attrs)
    remaining = [attrs_by_part.get(str(key), {}) for key in frame.index.unique()]
    return shared_attrs(remaining) | dict(frame.attrs)


def shared_attrs(all_attrs: Collection[Mapping[Any, Any]]) -> dict[Any, Any]:
    """Merge several frames' attrs, leaving out each key on whose value two of them disagree."""
    merged: dict[Any, Any] = {}
    for attrs in all_attrs:
        merged.update(attrs)
    return {
        key: value
        for key, value in merged.items()
        if all(attrs.get(key, value) == value for attrs in all_attrs)
    }

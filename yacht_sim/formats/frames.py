"""From a result, or a dict of them, to one DataFrame."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError

if TYPE_CHECKING:
    import pandas as pd

PART = "part"  # the index that holds a dict's keys


def as_frame(result: Any) -> pd.DataFrame:
    import pandas as pd

    if isinstance(result, Mapping) and result:
        return _stacked({key: as_frame(part) for key, part in result.items()})
    frame = result if isinstance(result, pd.DataFrame) else getattr(result, "to_frame", str)()
    if not isinstance(frame, pd.DataFrame):
        raise YachtError(
            f"a {type(result).__name__} cannot be exported or drawn. Pass a DataFrame."
        )
    return frame


def facts_of(frame: pd.DataFrame) -> dict[Any, Any]:
    """Its attrs, with what is true of those parts of a dict that it still holds."""
    parts = frame.attrs.get("parts", {}) if frame.index.name == PART else {}
    held = [parts.get(str(key), {}) for key in frame.index.unique()] if parts else []
    return shared(held) | dict(frame.attrs)


def shared(attrs: Collection[Mapping[Any, Any]]) -> dict[Any, Any]:
    """The facts on which no two disagree."""
    facts = {key: value for one in attrs for key, value in one.items()}
    return {k: value for k, value in facts.items() if all(a.get(k, value) == value for a in attrs)}


def _stacked(parts: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    import pandas as pd

    depth = max(len(key) if isinstance(key, tuple) else 1 for key in parts)
    names = [PART] if depth == 1 else [f"{PART}_{n + 1}" for n in range(depth)]
    frame: pd.DataFrame = pd.concat(parts, names=names)
    if all(part.index.name is None and part.index.dtype.kind in "iu" for part in parts.values()):
        frame = frame.droplevel(-1)  # row numbers
    each = {str(key): part.attrs for key, part in parts.items()}
    frame.attrs = shared(each.values()) | {"parts": each}
    return frame

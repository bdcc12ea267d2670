"""Make DataFrames that record where they came from, and check those that a user passes back.

A frame's `attrs` hold the rules, policy, seed and version that produced it. Charts take their
titles from those, and exports store them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.version import __version__
from yacht_sim.base.wording import join_items
from yacht_sim.game.rules import Rules

if TYPE_CHECKING:
    import pandas as pd


def result_metadata(rules: Rules, **facts: Any) -> dict[str, Any]:
    """Return what every result records: its rules, policy, seed and version, and any `facts`."""
    basics = {"rules_name": rules.name, "rules": rules.to_dict(), "policy": None, "seed": None}
    return basics | facts | {"version": __version__}


def make_result_frame(data: Any, rules: Rules, **facts: Any) -> pd.DataFrame:
    """Return a DataFrame of `data`, whose `attrs` are what `result_metadata` returns."""
    import pandas as pd

    frame = pd.DataFrame(data)
    frame.attrs.update(result_metadata(rules, **facts))
    return frame


def check_columns(frame: object, columns: Iterable[str], maker: str) -> None:
    """Raise an error unless `frame` has rows and these columns, as the function `maker` gives."""
    missing = [name for name in columns if name not in getattr(frame, "columns", ())]
    if missing or not len(frame):  # type: ignore[arg-type]
        cause = f"it lacks {join_items(missing, ', ')}" if missing else "it is empty"
        raise YachtError(f"this needs a DataFrame from {maker}(), but {cause}.")

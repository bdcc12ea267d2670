"""From the results that a chart may be given to the one frame that it draws."""

from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from yacht_sim.base.errors import YachtError
from yacht_sim.strategy.exact import Exact
from yacht_sim.strategy.results import Result, check_columns

ByStage: TypeAlias = pd.DataFrame | Result | Iterable[Result]
Exacts: TypeAlias = pd.DataFrame | Exact | Iterable[Exact]
Kind = TypeVar("Kind")

_EXACT = ("survival", "lost_at_stage", "stage_loss", "mean_score")


def by_stage(data: ByStage) -> pd.DataFrame:
    """A frame like that of `survival()`: exact columns, and simulated ones beginning `sim_`."""
    if isinstance(data, pd.DataFrame):
        check_columns(data, ("policy", "stage", "survival", "stage_loss"), "survival")
        frames = [data]
    else:
        results = _several(data, Result, "survival(), evaluate() or simulate()")
        frames = [result.to_frame().assign(mean_score=result.mean_score) for result in results]
    joined = pd.concat(map(_marked_if_simulated, frames))
    # An exact and a simulated result of one policy share their rows.
    frame = joined.groupby(["policy", "stage"], sort=False, as_index=False).first()
    simulated = [f"sim_{name}" for name in (*_EXACT, "survival_low", "survival_high")]
    frame = frame.assign(**{name: np.nan for name in (*_EXACT, *simulated) if name not in frame})
    frame.attrs = _shared_attrs(frames)
    return frame


def distributions(data: Exacts) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        check_columns(data, ("policy", "score", "chance"), "score_distribution")
        return data
    frames = [exact.score_distribution() for exact in _several(data, Exact, "evaluate()")]
    frame = pd.concat(frames)
    frame.attrs = _shared_attrs(frames)
    return frame


def exact_or_simulated(frame: pd.DataFrame, name: str) -> "pd.Series[float]":
    return frame[name].fillna(frame[f"sim_{name}"]).astype(float)


def _several(data: object, kind: type[Kind], makers: str) -> list[Kind]:
    several = isinstance(data, Iterable) and not isinstance(data, str)
    results: list[Any] = list(data) if several else [data]  # type: ignore[call-overload]
    if not results or not all(isinstance(result, kind) for result in results):
        raise YachtError(f"this chart needs results from {makers}, not {data!r:.60}.")
    return results


def _marked_if_simulated(frame: pd.DataFrame) -> pd.DataFrame:
    if "survival_low" not in frame:
        return frame
    return frame.rename(columns=lambda name: name if name in ("policy", "stage") else f"sim_{name}")


def _shared_attrs(frames: list[pd.DataFrame]) -> dict[Any, Any]:
    """The facts on which no two frames disagree."""
    facts = {key: value for frame in frames for key, value in frame.attrs.items()}
    return {
        key: value
        for key, value in facts.items()
        if all(frame.attrs.get(key, value) == value for frame in frames)
    }

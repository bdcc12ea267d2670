"""From the results that a chart may be given to the one frame that it draws."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import told_apart
from yacht_sim.formats.frames import PART, as_frame, facts_of, shared
from yacht_sim.simulation.sample import is_sample_of
from yacht_sim.strategy.exact import Exact
from yacht_sim.strategy.results import Result, check_columns

ByStage: TypeAlias = pd.DataFrame | Result | Iterable[Result] | Mapping[Any, pd.DataFrame | Result]
Exacts: TypeAlias = pd.DataFrame | Exact | Iterable[Exact] | Mapping[Any, pd.DataFrame | Exact]
Rankings: TypeAlias = pd.DataFrame | Mapping[Any, pd.DataFrame]
Kind = TypeVar("Kind")

_EXACT = ("survival", "lost_at_stage", "stage_loss", "mean_score")


def by_stage(data: ByStage) -> pd.DataFrame:
    """A frame like that of `survival()`: exact columns, and simulated ones beginning `sim_`."""
    if isinstance(data, Mapping):
        data = _from_dict(data, Result, _stages)
    if isinstance(data, pd.DataFrame):
        check_columns(data, ("policy", "stage", "survival", "stage_loss"), "survival")
        frames = _by_kind(_apart(data, _repeats(data)))
    else:
        results = _several(data, Result, "survival(), evaluate() or simulate()")
        frames = [
            _stages(result).assign(policy=name)
            for name, result in zip(_names(results), results, strict=True)
        ]
    joined = pd.concat(map(_marked_if_simulated, frames))
    # An exact and a simulated result of one policy share their rows.
    frame = joined.groupby(["policy", "stage"], sort=False, as_index=False).first()
    simulated = [f"sim_{name}" for name in (*_EXACT, "survival_low", "survival_high")]
    frame = frame.assign(**{name: np.nan for name in (*_EXACT, *simulated) if name not in frame})
    frame.attrs = shared(list(map(facts_of, frames)))
    return frame


def distributions(data: Exacts) -> pd.DataFrame:
    if isinstance(data, Mapping):
        data = _from_dict(data, Exact, Exact.score_distribution)
    if isinstance(data, pd.DataFrame):
        check_columns(data, ("policy", "score", "chance"), "score_distribution")
        # Each policy's chances sum to 1, so any beyond that are another result's.
        several = data.groupby("policy")["chance"].sum().max() > 1 + 1e-6
        falls = (data.groupby("policy")["score"].diff() <= 0).groupby(data["policy"]).cumsum()
        return _apart(data, falls * several)
    results = _several(data, Exact, "evaluate()")
    named = zip(_names(results), results, strict=True)
    frames = [exact.score_distribution().assign(policy=name) for name, exact in named]
    frame = pd.concat(frames)
    frame.attrs = shared(list(map(facts_of, frames)))
    return frame


def one_row_each(data: Rankings) -> pd.DataFrame:
    comparison = as_frame(data) if isinstance(data, Mapping) else data
    check_columns(comparison, ("policy", "win", "sim_win", "loss", "mean_score"), "compare")
    return _apart(comparison, comparison.groupby("policy").cumcount())


def check_one_a_cell(frame: pd.DataFrame, keys: list[str], value: str) -> None:
    """Refuse results that a grid could only average."""
    if frame.drop_duplicates([*keys, value]).duplicated(keys).any():
        raise YachtError("this frame holds several results for one cell. Draw each on its own.")


def exact_or_simulated(frame: pd.DataFrame, name: str) -> "pd.Series[float]":
    return frame[name].fillna(frame[f"sim_{name}"]).astype(float)


def _stages(result: Result) -> pd.DataFrame:
    return result.to_frame().assign(mean_score=result.mean_score)


def _from_dict(
    parts: Mapping[Any, object], kind: type[Kind], table: Callable[[Kind], pd.DataFrame]
) -> pd.DataFrame:
    return as_frame({k: table(v) if isinstance(v, kind) else v for k, v in parts.items()})


def _names(results: Sequence[Result]) -> list[str]:
    """Told apart by their rules, or else by number. One sample may take its exact result's name."""
    line_of = list(range(len(results)))
    for (n, sample), (line, exact) in product(enumerate(results), repeat=2):
        if line_of[n] == n and line_of.count(line) == 1 and is_sample_of(sample, exact):
            line_of[n] = line
    several_rules = len({result.rules.name for result in results}) > 1
    names = {n: results[n].policy + f", {results[n].rules.name}" * several_rules for n in line_of}
    apart = dict(zip(names, told_apart(names.values()), strict=True))
    return [apart[line] for line in line_of]


def _repeats(stages: pd.DataFrame) -> "pd.Series[int]":
    """For each row, how many earlier results have its policy's name."""
    seen = stages.groupby(["policy", "stage"]).cumcount()
    # Where results follow one another, the late stages of a longer game stay with its early ones.
    lasting = seen.groupby(stages["policy"]).cummax()
    in_turn = not stages.assign(repeat=lasting).duplicated(["policy", "stage", "repeat"]).any()
    return lasting if in_turn else seen


def _apart(frame: pd.DataFrame, repeat: "pd.Series[int]") -> pd.DataFrame:
    """With a name for each repeat of a policy: from the keys of a `pd.concat`, or a number."""
    if not repeat.any():
        return frame
    tags = [f" ({n + 1})" * bool(n) for n in repeat]
    if frame.index.nlevels > 1 or frame.index.name == PART:
        keys = frame.index.get_level_values(0)
        if (repeat.groupby([keys, frame["policy"]]).nunique() == 1).all():
            tags = [f", {key}" for key in keys]
    return frame.assign(policy=[f"{p}{t}" for p, t in zip(frame["policy"], tags, strict=True)])


def _by_kind(frame: pd.DataFrame) -> list[pd.DataFrame]:
    """Frames of `evaluate` and `simulate` may have been joined. Only the latter have intervals."""
    if "survival_low" not in frame:
        return [frame]
    exact = frame["survival_low"].isna()
    return [frame[exact].dropna(axis=1, how="all"), frame[~exact]] if exact.any() else [frame]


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

"""Turns whatever a chart is given into the one DataFrame that it draws.

A result says how well one policy plays. It is either exact, from `evaluate`, or estimated from
random runs, by `simulate`. A chart may be given a result, a list or a dict of results, or a frame,
which the user may have joined from several. Charts tell results apart by the `policy` column alone,
so results that share a name are renamed here, as "optimal, no-relics" or "optimal (2)".
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import number_duplicates
from yacht_sim.formats.frames import PART_INDEX, as_frame, frame_attrs, shared_attrs
from yacht_sim.game.result_frames import check_columns
from yacht_sim.simulation.sample import is_sample_of
from yacht_sim.strategy.exact import Exact
from yacht_sim.strategy.results import Result

ByStage: TypeAlias = pd.DataFrame | Result | Iterable[Result] | Mapping[Any, pd.DataFrame | Result]
Exacts: TypeAlias = pd.DataFrame | Exact | Iterable[Exact] | Mapping[Any, pd.DataFrame | Exact]
Rankings: TypeAlias = pd.DataFrame | Mapping[Any, pd.DataFrame]
ResultType = TypeVar("ResultType")

_EXACT_COLUMNS = ("survival", "lost_at_stage", "stage_loss", "mean_score")
_SIMULATED_COLUMNS = tuple(
    f"sim_{name}" for name in (*_EXACT_COLUMNS, "survival_low", "survival_high")
)
_ROUNDING_SLACK = 1e-6


def to_stage_frame(data: ByStage) -> pd.DataFrame:
    """Return a row for each policy and stage, as `ys.survival` does.

    The frame has both the exact columns and the simulated ones, which start with `sim_`. A figure
    that is not known is NaN.
    """
    if isinstance(data, Mapping):
        data = _dict_to_frame(data, Result, _stage_rows)
    if isinstance(data, pd.DataFrame):
        check_columns(data, ("policy", "stage", "survival", "stage_loss"), "survival")
        frames = _split_exact_from_simulated(_rename_repeats(data, _number_stage_repeats(data)))
    else:
        results = _list_results(data, Result, "survival(), evaluate() or simulate()")
        frames = [
            _stage_rows(result).assign(policy=name)
            for name, result in zip(_name_results(results), results, strict=True)
        ]
    stacked = pd.concat(map(_prefix_if_simulated, frames))
    # Merge the rows of a policy's exact and simulated results: `first` skips missing values.
    frame = stacked.groupby(["policy", "stage"], sort=False, as_index=False).first()
    missing = [name for name in (*_EXACT_COLUMNS, *_SIMULATED_COLUMNS) if name not in frame]
    frame = frame.assign(**dict.fromkeys(missing, np.nan))
    frame.attrs = shared_attrs([frame_attrs(part) for part in frames])
    return frame


def to_score_frame(data: Exacts) -> pd.DataFrame:
    """Return a row for each policy and final score, as `score_distributions` does."""
    if isinstance(data, Mapping):
        data = _dict_to_frame(data, Exact, Exact.score_distribution)
    if isinstance(data, pd.DataFrame):
        check_columns(data, ("policy", "score", "chance"), "score_distribution")
        return _rename_repeats(data, _number_score_repeats(data))
    results = _list_results(data, Exact, "evaluate()")
    frames = [
        exact.score_distribution().assign(policy=name)
        for name, exact in zip(_name_results(results), results, strict=True)
    ]
    frame = pd.concat(frames)
    frame.attrs = shared_attrs([frame_attrs(part) for part in frames])
    return frame


def to_ranking_frame(data: Rankings) -> pd.DataFrame:
    """Return a row for each policy, as `compare` does."""
    comparison = as_frame(data) if isinstance(data, Mapping) else data
    check_columns(comparison, ("policy", "win", "sim_win", "loss", "mean_score"), "compare")
    return _rename_repeats(comparison, comparison.groupby("policy").cumcount())


def check_one_value_per_cell(frame: pd.DataFrame, cell_columns: list[str], value: str) -> None:
    """Refuse a frame with different values for one cell of a grid, lest they be averaged."""
    if frame.drop_duplicates([*cell_columns, value]).duplicated(cell_columns).any():
        raise YachtError("this frame holds several results for one cell. Draw each on its own.")


def exact_or_simulated(frame: pd.DataFrame, column: str) -> "pd.Series[float]":
    """Return the column's exact figures, with simulated ones wherever those are missing."""
    return frame[column].fillna(frame[f"sim_{column}"]).astype(float)


def _stage_rows(result: Result) -> pd.DataFrame:
    return result.to_frame().assign(mean_score=result.mean_score)


def _dict_to_frame(
    parts: Mapping[Any, object],
    result_type: type[ResultType],
    to_frame: Callable[[ResultType], pd.DataFrame],
) -> pd.DataFrame:
    """Stack a dict of results and frames into one frame, with the dict's keys as its index."""
    frames = {
        key: to_frame(part) if isinstance(part, result_type) else part
        for key, part in parts.items()
    }
    return as_frame(frames)


def _list_results(data: object, result_type: type[ResultType], makers: str) -> list[ResultType]:
    """Return one result or several as a list. `makers` names the functions that give that type."""
    is_collection = isinstance(data, Iterable) and not isinstance(data, str)
    results: list[Any] = list(data) if is_collection else [data]  # type: ignore[call-overload]
    if not results or not all(isinstance(result, result_type) for result in results):
        raise YachtError(f"this chart needs results from {makers}, not {data!r:.60}.")
    return results


def _name_results(results: Sequence[Result]) -> list[str]:
    """Return a name for each result, adding its rules or a number where names would clash.

    A simulation shares the name of its own policy's exact result, so that they are drawn as one.
    """
    # `named_after[i]` is the index of the result whose name result i takes.
    named_after = list(range(len(results)))
    for sample_index, sample in enumerate(results):
        for exact_index, exact in enumerate(results):
            has_no_sample_yet = named_after.count(exact_index) == 1
            if has_no_sample_yet and is_sample_of(sample, exact):
                named_after[sample_index] = exact_index
                break

    rules_differ = len({result.rules.name for result in results}) > 1
    names = {}
    for index in named_after:
        result = results[index]
        names[index] = f"{result.policy}, {result.rules.name}" if rules_differ else result.policy
    distinct_names = dict(zip(names, number_duplicates(names.values()), strict=True))
    return [distinct_names[index] for index in named_after]


def _number_stage_repeats(stages: pd.DataFrame) -> "pd.Series[int]":
    """Return, for each row of a frame by stage, how many earlier results have its policy's name."""
    repeats = stages.groupby(["policy", "stage"]).cumcount()
    # If a result with 10 stages follows one with 8, its stages 9 and 10 repeat nothing, and would
    # be counted as part of the first result. The running maximum keeps them with their own result.
    # That works only if each result's rows are together, and not mingled with another's.
    running_max = repeats.groupby(stages["policy"]).cummax()
    mingled = stages.assign(repeat=running_max).duplicated(["policy", "stage", "repeat"]).any()
    return repeats if mingled else running_max


def _number_score_repeats(scores: pd.DataFrame) -> "pd.Series[int]":
    """Return, for each row of a frame by score, how many earlier results have its policy's name."""
    # One result's chances sum to 1, so only a greater sum means that a name is used twice.
    if scores.groupby("policy")["chance"].sum().max() <= 1 + _ROUNDING_SLACK:
        return pd.Series(0, index=scores.index)
    # Scores rise within a result, so a new one starts wherever they do not.
    starts_new_result = scores.groupby("policy")["score"].diff() <= 0
    return starts_new_result.astype(int).groupby(scores["policy"]).cumsum()


def _rename_repeats(frame: pd.DataFrame, repeats: "pd.Series[int]") -> pd.DataFrame:
    """Give distinct names to results that share a policy's name.

    `repeats` says, for each row, how many earlier results have its name. If the frame was stacked
    from a dict whose keys tell the results apart, the keys are added, and otherwise numbers.
    """
    if not repeats.any():
        return frame
    suffixes = [f" ({repeat + 1})" if repeat else "" for repeat in repeats]
    if frame.index.nlevels > 1 or frame.index.name == PART_INDEX:
        keys = frame.index.get_level_values(0)
        results_per_key = repeats.groupby([keys, frame["policy"]]).nunique()
        if (results_per_key == 1).all():
            suffixes = [f", {key}" for key in keys]
    names = [f"{name}{suffix}" for name, suffix in zip(frame["policy"], suffixes, strict=True)]
    return frame.assign(policy=names)


def _split_exact_from_simulated(frame: pd.DataFrame) -> list[pd.DataFrame]:
    """Separate rows from `evaluate` and from `simulate`. Only the latter have intervals."""
    if "survival_low" not in frame:
        return [frame]
    is_exact = frame["survival_low"].isna()
    if not is_exact.any():
        return [frame]
    return [frame[is_exact].dropna(axis=1, how="all"), frame[~is_exact]]


def _prefix_if_simulated(frame: pd.DataFrame) -> pd.DataFrame:
    """Put `sim_` before the names of the figures, if the frame is from `simulate`."""
    if "survival_low" not in frame:
        return frame
    return frame.rename(columns=lambda name: name if name in ("policy", "stage") else f"sim_{name}")

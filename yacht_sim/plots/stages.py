"""Charts by stage: who survives, and where runs are lost."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from yacht_sim.plots import style
from yacht_sim.plots.inputs import ByStage, by_stage, exact_or_simulated

_LEAST_RANGE = 0.001


def survival(data: ByStage, ax: Axes | None = None, *, legend: bool = True) -> Axes:
    """The share of runs that clear each stage: exact lines, and simulated 95% intervals.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        legend: Whether to draw the legend.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.survival(ys.evaluate("optimal", "no-relics"))
    """
    frame = by_stage(data)
    ax = style.axes(ax)
    _lines(ax, frame, "survival", legend)
    looks = style.looks(frame["policy"])
    for nudge, (policy, look) in zip(_nudges(len(looks)), looks.items(), strict=True):
        rows = frame[frame["policy"] == policy]
        low, high = rows["sim_survival_low"], rows["sim_survival_high"]
        bar = {"yerr": (high - low) / 2, "ecolor": look["color"], "capsize": 3, "elinewidth": 1}
        if low.notna().any():
            ax.errorbar(rows["stage"] + nudge, (low + high) / 2, fmt="none", **bar)
    ax.set_ylabel("Runs that clear the stage")
    ax.yaxis.set_major_formatter(_Percent())
    detail = ["lines are exact"] * bool(frame["survival"].notna().any())
    if np.ptp(ax.get_ylim()) < _LEAST_RANGE:  # or every tick would read alike
        top = min(max(ax.get_ylim()) + _LEAST_RANGE / 2, 1 + _LEAST_RANGE / 20)
        ax.set_ylim(top - _LEAST_RANGE, top)
        if exact_or_simulated(frame, "survival").min() > 0.9999:
            style.say_if_empty(ax, "Over 99.99% clear every stage; the chart of losses shows more")
    if frame["sim_survival_low"].notna().any():
        runs = f" from {frame.attrs['runs']:,} runs" if "runs" in frame.attrs else ""
        detail.append(f"bars are 95% intervals{runs}")
    style.title(ax, f"Survival{style.under(frame)}", "; ".join(detail).capitalize())
    return ax


def losses(data: ByStage, ax: Axes | None = None, *, legend: bool = True) -> Axes:
    """The chance of failing each stage once it is reached, on a log scale.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        legend: Whether to draw the legend.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.losses(ys.evaluate("optimal"))
    """
    frame = by_stage(data)
    ax = style.axes(ax)
    chances = exact_or_simulated(frame, "stage_loss")
    positive = frame.assign(stage_loss=chances.where(chances > 0), sim_stage_loss=np.nan)
    _lines(ax, positive, "stage_loss", legend)
    if (chances > 0).any():
        ax.set_yscale("log")
        style.odds_ticks(ax.yaxis)
    else:
        ax.set_yticks([])
        style.say_if_empty(ax, "No run is lost")
    ax.set_ylabel("Chance of failing the stage, once reached")
    detail = "Among the runs that reach the stage, not all runs; log scale, lower is safer"
    style.title(ax, f"Risk of failing each stage{style.under(frame)}", detail)
    return ax


class _Percent(PercentFormatter):
    """As many decimals as the range needs, and no label on the margin above 100%."""

    def __init__(self) -> None:
        super().__init__(xmax=1)

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) if 0 <= x <= 1 + 1e-12 else ""


def _lines(ax: Axes, frame: pd.DataFrame, column: str, legend: bool) -> None:
    looks, lines, names = style.looks(frame["policy"]), [], []
    for nudge, (policy, look) in zip(_nudges(len(looks)), looks.items(), strict=True):
        rows = frame[frame["policy"] == policy]
        values = exact_or_simulated(rows, column)
        lines += ax.plot(rows["stage"] + nudge, values, markersize=4.5, linewidth=1.4, **look)
        names.append(policy + " (simulated)" * bool(rows["survival"].isna().all()))
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    ax.set(xlabel="Stage", xlim=(0.6, frame["stage"].max() + 0.4))
    ax.grid(axis="y", color="0.9")
    if legend:
        style.legend(ax, lines, names)


def _nudges(policies: int) -> list[float]:
    """Small sideways shifts, so that policies with equal values do not hide each other."""
    return [(n - (policies - 1) / 2) * min(0.03, 0.3 / policies) for n in range(policies)]

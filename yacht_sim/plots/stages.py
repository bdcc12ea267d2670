"""Charts by stage: how many runs survive each stage, and how risky each stage is."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from yacht_sim.plots import style
from yacht_sim.plots.inputs import ByStage, exact_or_simulated, to_stage_frame

_MIN_SURVIVAL_RANGE = 0.001  # on a narrower axis, every tick would read alike
_NEARLY_ALL = 0.9999
# These are sideways distances, in stages, between the points of different policies.
_OFFSET_STEP = 0.03
_MAX_OFFSET_SPREAD = 0.3


def survival(data: ByStage, ax: Axes | None = None, *, legend: bool = True) -> Axes:
    """Draw the share of runs that clear each stage: exact lines, and simulated 95% intervals.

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
    frame = to_stage_frame(data)
    ax = style.prepare_axes(ax)
    _draw_lines(ax, frame, "survival", legend)
    _draw_survival_intervals(ax, frame)
    ax.set_ylabel("Runs that clear the stage")
    ax.yaxis.set_major_formatter(_ShareFormatter())
    if np.ptp(ax.get_ylim()) < _MIN_SURVIVAL_RANGE:
        # Widen the axis, but by only a thin margin above 100%.
        top = min(max(ax.get_ylim()) + _MIN_SURVIVAL_RANGE / 2, 1 + _MIN_SURVIVAL_RANGE / 20)
        ax.set_ylim(top - _MIN_SURVIVAL_RANGE, top)
        if exact_or_simulated(frame, "survival").min() > _NEARLY_ALL:
            message = "Over 99.99% clear every stage; the chart of losses shows more"
            style.write_in_centre(ax, message)
    style.add_title(ax, f"Survival{style.rules_suffix(frame)}", _survival_subtitle(frame))
    return ax


def losses(data: ByStage, ax: Axes | None = None, *, legend: bool = True) -> Axes:
    """Draw the chance of failing each stage once it is reached, on a log scale.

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
    frame = to_stage_frame(data)
    ax = style.prepare_axes(ax)
    chances = exact_or_simulated(frame, "stage_loss")
    # A log scale has no 0, so a stage that is never failed gets no point.
    positive = frame.assign(stage_loss=chances.where(chances > 0), sim_stage_loss=np.nan)
    _draw_lines(ax, positive, "stage_loss", legend)
    if (chances > 0).any():
        ax.set_yscale("log")
        style.set_odds_ticks(ax.yaxis)
    else:
        ax.set_yticks([])
        style.write_in_centre(ax, "No run is lost")
    ax.set_ylabel("Chance of failing the stage, once reached")
    subtitle = "Among the runs that reach the stage, not all runs; log scale, lower is safer"
    style.add_title(ax, f"Risk of failing each stage{style.rules_suffix(frame)}", subtitle)
    return ax


class _ShareFormatter(PercentFormatter):
    """Writes percentages, but leaves ticks blank in the margins below 0% and above 100%."""

    def __init__(self) -> None:
        super().__init__(xmax=1)

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) if 0 <= x <= 1 + 1e-12 else ""


def _draw_lines(ax: Axes, frame: pd.DataFrame, column: str, legend: bool) -> None:
    """Draw a column against the stage, with a line for each policy."""
    offsets = _sideways_offsets(frame)
    lines = []
    names = []
    for policy, line_style in style.line_styles(frame["policy"]).items():
        rows = frame[frame["policy"] == policy]
        x = rows["stage"] + offsets[policy]
        y = exact_or_simulated(rows, column)
        lines += ax.plot(x, y, markersize=4.5, linewidth=1.4, **line_style)
        only_simulated = rows["survival"].isna().all()
        names.append(f"{policy} (simulated)" if only_simulated else policy)
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    ax.set(xlabel="Stage", xlim=(0.6, frame["stage"].max() + 0.4))
    ax.grid(axis="y", color="0.9")
    if legend:
        style.add_legend(ax, lines, names)


def _draw_survival_intervals(ax: Axes, frame: pd.DataFrame) -> None:
    """Draw error bars for each policy that was simulated."""
    offsets = _sideways_offsets(frame)
    for policy, line_style in style.line_styles(frame["policy"]).items():
        rows = frame[frame["policy"] == policy]
        low, high = rows["sim_survival_low"], rows["sim_survival_high"]
        if low.notna().any():
            ax.errorbar(
                rows["stage"] + offsets[policy],
                (low + high) / 2,
                yerr=(high - low) / 2,
                fmt="none",
                ecolor=line_style["color"],
                capsize=3,
                elinewidth=1,
            )


def _sideways_offsets(frame: pd.DataFrame) -> dict[str, float]:
    """Return a small shift for each policy, so that equal values do not hide each other."""
    policies = frame["policy"].unique()
    step = min(_OFFSET_STEP, _MAX_OFFSET_SPREAD / len(policies))
    middle = (len(policies) - 1) / 2
    return {policy: (index - middle) * step for index, policy in enumerate(policies)}


def _survival_subtitle(frame: pd.DataFrame) -> str:
    parts = []
    if frame["survival"].notna().any():
        parts.append("lines are exact")
    if frame["sim_survival_low"].notna().any():
        runs = f" from {frame.attrs['runs']:,} runs" if "runs" in frame.attrs else ""
        parts.append(f"bars are 95% intervals{runs}")
    return "; ".join(parts).capitalize()

"""Charts by stage: how many runs survive each stage, how many end there, and how risky it is."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.ticker import MaxNLocator

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import format_one_in
from yacht_sim.plots import policy_styles, style
from yacht_sim.plots.inputs import ByStage, exact_or_simulated, to_stage_frame
from yacht_sim.plots.titles import add_title, rules_suffix
from yacht_sim.strategy.default_objective import SELDOM_LOST

_MIN_SURVIVAL_RANGE = 0.001  # on a narrower axis, every tick would read alike
_NEARLY_ALL = 0.9999
# These are sideways distances, in stages, between the points of different policies.
_OFFSET_STEP = 0.03
_MAX_OFFSET_SPREAD = 0.3
_BAR_GROUP_WIDTH = 0.84
_MIN_INCHES_FOR_BAR_TEXT = 0.26  # a narrower bar has no room for its percentage
_MIN_SHARE_WITH_TEXT = 0.001  # a smaller percentage is too long for any bar
_MAX_SHARE_WITH_TEXT = 0.995  # a larger one would be rounded to a certainty


def survival(
    data: ByStage, ax: Axes | None = None, *, legend: bool = True, title: str | None = None
) -> Axes:
    """Draw the share of runs that clear each stage: exact lines, and simulated 95% intervals.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        legend: Whether to draw the legend.
        title: Words to use in place of the chart's own title.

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
    ax.yaxis.set_major_formatter(style.ShareFormatter())
    if np.ptp(ax.get_ylim()) < _MIN_SURVIVAL_RANGE:
        # Widen the axis, but by only a thin margin above 100%.
        top = min(max(ax.get_ylim()) + _MIN_SURVIVAL_RANGE / 2, 1 + _MIN_SURVIVAL_RANGE / 20)
        ax.set_ylim(top - _MIN_SURVIVAL_RANGE, top)
        if exact_or_simulated(frame, "survival").min() > _NEARLY_ALL:
            message = "Over 99.99% clear every stage;\nthe chart of losses shows more"
            style.write_in_centre(ax, message)
    add_title(ax, title, f"Survival{rules_suffix(frame)}", _survival_subtitle(frame))
    return ax


def lost_at_stage(
    data: ByStage, ax: Axes | None = None, *, legend: bool = True, title: str | None = None
) -> Axes:
    """Draw where runs die: a bar for the share of all runs that end at each stage.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        legend: Whether to draw the legend.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.lost_at_stage(ys.evaluate("optimal", "no-relics"))
    """
    frame = to_stage_frame(data)
    ax = style.prepare_axes(ax)
    frame["share"] = exact_or_simulated(frame, "lost_at_stage")
    if frame["share"].isna().all():
        raise YachtError("this chart needs the column lost_at_stage. Pass the whole frame.")
    line_styles = policy_styles.line_styles(frame["policy"])
    width = _BAR_GROUP_WIDTH / len(line_styles)
    bars = []
    for place, (policy, line_style) in enumerate(line_styles.items()):
        rows = frame[frame["policy"] == policy]
        x = rows["stage"] + (place + 0.5) * width - _BAR_GROUP_WIDTH / 2
        bars.append(ax.bar(x, rows["share"], width, color=line_style["color"], ec="w", lw=0.4))
    _set_stage_axis(ax, frame)
    ax.set_ylabel("Runs lost at the stage")
    highest = frame["share"].max()
    if highest > 0:
        ax.set_ylim(0, 1.08 * highest)
        ax.yaxis.set_major_formatter(_format_share_lost)
    else:
        ax.set(ylim=(0, 1), yticks=[])
        style.write_in_centre(ax, "No run is lost")
    if legend:
        style.add_legend(ax, [group[0] for group in bars], legend_names(frame))
    subtitle = "Shares of all runs, not of those that reach the stage"
    add_title(ax, title, f"Where runs are lost{rules_suffix(frame)}", subtitle)
    _write_shares_above(ax, bars)
    return ax


def losses(
    data: ByStage, ax: Axes | None = None, *, legend: bool = True, title: str | None = None
) -> Axes:
    """Draw the chance of failing each stage once it is reached, on a log scale.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        legend: Whether to draw the legend.
        title: Words to use in place of the chart's own title.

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
    add_title(ax, title, f"Risk of failing each stage{rules_suffix(frame)}", subtitle)
    return ax


def are_losses_visible(frame: pd.DataFrame) -> bool:
    """Return whether the median policy loses enough runs to show on a linear scale."""
    losses_by_policy = exact_or_simulated(frame, "lost_at_stage").groupby(frame["policy"]).sum()
    return bool(losses_by_policy.median() >= SELDOM_LOST)


def legend_names(frame: pd.DataFrame) -> list[str]:
    """Name the policies of a frame by stage, and mark any that has only been simulated."""
    return [
        f"{policy} (simulated)" if rows["survival"].isna().all() else str(policy)
        for policy, rows in frame.groupby("policy", sort=False)
    ]


def _format_share_lost(share: float, _position: float) -> str:
    if 0 < share < 1e-6:  # as a percentage, it would be mostly zeros
        return format_one_in(share)
    return f"{100 * share:.3g}%" if share <= 1 else ""


def _write_shares_above(ax: Axes, bars: list[BarContainer]) -> None:
    """Write the share above each bar that can be seen, if the bars are wide enough."""
    inches = bars[0][0].get_window_extent().width / ax.figure.dpi
    if inches < _MIN_INCHES_FOR_BAR_TEXT:
        return
    least_visible = max(ax.get_ylim()[1] / 100, _MIN_SHARE_WITH_TEXT)
    for group in bars:
        shares = [bar.get_height() for bar in group]
        texts = [
            f"{100 * share:.2g}%" if least_visible <= share < _MAX_SHARE_WITH_TEXT else ""
            for share in shares
        ]
        ax.bar_label(group, texts, padding=2, fontsize=7)


def _set_stage_axis(ax: Axes, frame: pd.DataFrame) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    ax.set(xlabel="Stage", xlim=(frame["stage"].min() - 0.5, frame["stage"].max() + 0.5))
    ax.grid(axis="y", color="0.9")


def _draw_lines(ax: Axes, frame: pd.DataFrame, column: str, legend: bool) -> None:
    """Draw a column against the stage, with a line for each policy."""
    offsets = _sideways_offsets(frame)
    lines = []
    for policy, line_style in policy_styles.line_styles(frame["policy"]).items():
        rows = frame[frame["policy"] == policy]
        x = rows["stage"] + offsets[policy]
        y = exact_or_simulated(rows, column)
        lines += ax.plot(x, y, markersize=4.5, linewidth=1.4, **line_style)
    _set_stage_axis(ax, frame)
    if legend:
        style.add_legend(ax, lines, legend_names(frame))


def _draw_survival_intervals(ax: Axes, frame: pd.DataFrame) -> None:
    """Draw error bars for each policy that was simulated."""
    offsets = _sideways_offsets(frame)
    for policy, line_style in policy_styles.line_styles(frame["policy"]).items():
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

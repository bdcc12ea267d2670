"""The chart of `compare`: a row for each policy, with the best at the top."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import (
    format_chance_column,
    format_number,
    format_percent,
    pick_chance_formatter,
)
from yacht_sim.plots import policy_styles, style
from yacht_sim.plots.inputs import Rankings, exact_or_simulated, to_ranking_frame
from yacht_sim.plots.titles import add_title, rules_suffix
from yacht_sim.strategy.default_objective import SELDOM_LOST
from yacht_sim.strategy.objectives import Objective, read_objective


def ranking(
    comparison: Rankings, ax: Axes | None = None, *, by: str | None = None, title: str | None = None
) -> Axes:
    """Draw policies side by side, the best at the top.

    Args:
        comparison: The result of `compare`, or a dict of them.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        by: `win` or `score`; the comparison's own objective by default.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.ranking(ys.compare(runs=1000), by="score")
    """
    frame = to_ranking_frame(comparison)
    objective = read_objective(by or frame.attrs.get("objective", "win"))
    ax = style.prepare_axes(ax, height=1.6 + 0.34 * len(frame))
    if not objective.chance_first:  # the objective is the mean score, and not a chance of success
        draw_mean_scores(ax, frame, title)
    elif objective.column == "win":
        _draw_wins_or_losses(ax, frame, title)
    else:
        _draw_goal_chances(ax, frame, objective, title)
    return ax


def draw_mean_scores(ax: Axes, frame: pd.DataFrame, title: str | None = None) -> None:
    """Draw a bar for each policy's mean score. The frame has one row for each policy."""
    frame = _fill_with_simulated(frame, "mean_score")
    _draw_bars(ax, frame, "mean_score", [format_number(score) for score in frame["mean_score"]])
    ax.set_xlabel("Mean final score")
    ax.xaxis.set_major_formatter(style.NUMBER_FORMAT)
    add_title(ax, title, f"Mean score{rules_suffix(frame)}")


def _draw_wins_or_losses(ax: Axes, frame: pd.DataFrame, title: str | None) -> None:
    """Draw the win rates, or the losses on a log scale if the win rates would all look alike."""
    frame = _fill_with_simulated(frame, "win", "loss")
    # Round before sorting, so that equally safe policies stay in the order given.
    rounded_losses = [float(f"{loss:.11g}") for loss in frame["loss"]]
    frame = frame.iloc[np.argsort(rounded_losses, kind="stable")]
    if frame["loss"].min() < SELDOM_LOST and frame["loss"].max() > 0:
        _draw_loss_dots(ax, frame)
    else:
        _draw_bars(ax, frame, "win", list(map(format_percent, frame["win"], frame["loss"])))
        ax.set_xlabel("Chance of winning")
        ax.xaxis.set_major_formatter(style.ShareFormatter())
    add_title(ax, title, f"Policies{rules_suffix(frame)}, the safest first")


def _draw_goal_chances(
    ax: Axes, frame: pd.DataFrame, objective: Objective, title: str | None
) -> None:
    if frame.attrs.get("objective") != objective.name:
        raise YachtError(
            f"this comparison lacks that goal. Pass objective={objective.name!r} to it."
        )
    frame = _fill_with_simulated(frame, "chance")
    _draw_bars(ax, frame, "chance", format_chance_column(frame["chance"]))
    ax.set_xlabel(objective.quantity.capitalize())
    ax.xaxis.set_major_formatter(style.ShareFormatter())
    add_title(ax, title, f"Policies{rules_suffix(frame)}, the likeliest first")


def _fill_with_simulated(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Use simulated figures where the columns lack exact ones, and flag those rows `simulated`."""
    filled = {column: exact_or_simulated(frame, column) for column in columns}
    return frame.assign(**filled, simulated=frame[columns[0]].isna())


def _draw_bars(ax: Axes, frame: pd.DataFrame, column: str, bar_texts: list[str]) -> None:
    """Draw a column as bars, the longest first. `bar_texts` is in the order of the frame."""
    line_styles = policy_styles.line_styles(frame["policy"])
    order = np.argsort(-frame[column].to_numpy(), kind="stable")
    frame = frame.iloc[order]
    colours = [line_styles[policy]["color"] for policy in frame["policy"]]
    bars = ax.barh(range(len(frame)), frame[column], color=colours, height=0.7)
    ax.bar_label(bars, [bar_texts[row] for row in order], padding=3, fontsize=9)
    ax.margins(x=0.35 if style.is_narrow(ax.figure.figure) else 0.15)  # room for the texts
    _label_rows(ax, frame)


def _draw_loss_dots(ax: Axes, frame: pd.DataFrame) -> None:
    line_styles = policy_styles.line_styles(frame["policy"])
    format_chance = pick_chance_formatter(frame["loss"])
    # A log scale has no 0, so such a loss gets text but no dot, to the left of all the others.
    x_for_zero = frame["loss"][frame["loss"] > 0].min() / 10
    for row, (policy, loss, simulated) in enumerate(frame[["policy", "loss", "simulated"]].values):
        x = loss if loss else x_for_zero
        text = "none seen" if simulated and loss == 0 else format_chance(loss)
        ax.plot(x, row, markersize=8 if loss else 0, **line_styles[policy])
        ax.annotate(
            text, (x, row), xytext=(9, 0), textcoords="offset points", va="center", fontsize=9
        )
    ax.set(xscale="log", xlabel="Chance of losing the run (log scale)")
    ax.margins(x=0.2)
    ax.grid(axis="x", color="0.9")
    style.set_odds_ticks(ax.xaxis, max_ticks=2 if style.is_narrow(ax.figure.figure) else 5)
    _label_rows(ax, frame)


def _label_rows(ax: Axes, frame: pd.DataFrame) -> None:
    labels = [
        f"{name} (simulated)" if simulated else name
        for name, simulated in zip(
            style.make_labels(frame["policy"]), frame["simulated"], strict=True
        )
    ]
    ax.set_yticks(range(len(frame)), labels)
    ax.set_ylim(len(frame) - 0.4, -0.6)  # the first row is at the top

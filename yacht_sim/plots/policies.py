"""Charts that set whole policies side by side."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import chance_column, chance_writer, figure, percent
from yacht_sim.lab.goal_tables import goals_in_doubt
from yacht_sim.plots import style
from yacht_sim.plots.inputs import (
    ByStage,
    Exacts,
    Rankings,
    by_stage,
    distributions,
    exact_or_simulated,
    one_row_each,
)
from yacht_sim.plots.stages import losses, survival
from yacht_sim.strategy.default_objective import SELDOM_LOST
from yacht_sim.strategy.objectives import Objective, read_objective
from yacht_sim.strategy.results import check_columns


def ranking(comparison: Rankings, ax: Axes | None = None, *, by: str | None = None) -> Axes:
    """Policies side by side, the best at the top.

    Args:
        comparison: The result of `compare`, or a dict of them.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        by: `win` or `score`; the comparison's own objective by default.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.ranking(ys.compare(runs=1000), by="score")
    """
    comparison = one_row_each(comparison)
    objective = read_objective(by or comparison.attrs.get("objective", "win"))
    ax = style.axes(ax, 8, 1.6 + 0.34 * len(comparison))
    if not objective.chance_first:
        return _score_bars(ax, comparison)
    if objective.column != "win":
        return _chance_bars(ax, comparison, objective)
    frame = _best_known(comparison, "win", "loss")
    frame = frame.iloc[np.argsort([float(f"{loss:.11g}") for loss in frame["loss"]], kind="stable")]
    if frame["loss"].min() < SELDOM_LOST and frame["loss"].max() > 0:  # win rates would look alike
        _loss_dots(ax, frame)
    else:
        _bars(ax, frame, "win", list(map(percent, frame["win"], frame["loss"])))
        ax.set_xlabel("Chance of winning")
        ax.xaxis.set_major_formatter(PercentFormatter(xmax=1))
    style.title(ax, f"Policies{style.under(frame)}, the safest first")
    return ax


def scores(data: Exacts, ax: Axes | None = None) -> Axes:
    """The exact distribution of the final score, as the share of runs that reach each score.

    Args:
        data: A frame from `score_distributions`, or results of `evaluate`; or a dict of either.
        ax: The matplotlib Axes to draw on; a new figure's by default.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.scores(ys.evaluate("greedy"))
    """
    frame = distributions(data)
    ax = style.axes(ax)
    looks, lines, lowest, highest = style.looks(frame["policy"]), [], np.inf, 1.0
    for policy, look in looks.items():
        score, reach = _curve(frame, policy)
        marked, (low, high) = (
            np.searchsorted(-reach, -np.array(shares), side="right").clip(1) - 1
            for shares in ((0.75, 0.5, 0.25), (0.97, 0.002))
        )
        lowest, highest = min(lowest, score[low]), max(highest, score[high])
        drawing = {"where": "pre", "markevery": marked.tolist(), "markersize": 5}
        lines += ax.step(score, reach, linewidth=1.4, **drawing, **look)
    wide = lowest > 0 and highest > 20 * lowest
    if wide:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if highest < 300 * lowest else (1,)))
        ax.xaxis.set_minor_formatter(NullFormatter())
    ax.set_xlim(lowest * 0.8 if wide else 0, highest * 1.05)
    ax.set(
        xlabel="Final score" + " (log scale)" * bool(wide), ylabel="Runs that score at least this"
    )
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    ax.grid(color="0.9")
    style.legend(ax, lines, looks)
    style.title(ax, f"Scores{style.under(frame)}", "Exact; the marks are the quartiles")
    return ax


def chances(best: pd.DataFrame, ax: Axes | None = None, *, beside: Exacts | None = None) -> Axes:
    """The best chance of each goal, as a curve that no policy can rise above.

    Args:
        best: The result of `best_chances`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        beside: Other policies to draw, as `scores` takes them.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> greedy = ys.evaluate("greedy", "no-relics")
    >>> ax = ys.plots.chances(ys.best_chances("no-relics"), beside=greedy)
    """
    check_columns(best, ("goal", "chance"), "best_chances")
    ax = style.axes(ax)
    bold: dict[str, Any] = {"color": "#E66100", "linewidth": 2.6, "drawstyle": "steps-pre"}
    lines, names = ax.plot(best["goal"], best["chance"], **bold), ["best for each goal"]
    if beside is not None:
        frame = distributions(beside)
        if frame.attrs.get("rules") != best.attrs.get("rules"):
            raise YachtError("the policies beside the best chances must be under the same rules.")
        for policy, look in style.looks(frame["policy"]).items():
            lines += ax.step(*_curve(frame, policy), linewidth=1.2, markersize=0, **look)
            names.append(policy)
    ax.set(xlim=(0, 1.1 * goals_in_doubt(best)[1] + 1), xlabel="Goal")
    ax.set_ylabel("Chance of a total at least this high")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    ax.grid(color="0.9")
    style.legend(ax, lines, names, loc="upper right")
    detail = "Exact; each point of the thick line has its own policy, reach-N"
    style.title(ax, f"Reaching a goal{style.under(best)}", detail)
    return ax


def overview(data: ByStage, fig: Figure | None = None) -> Figure:
    """Survival, losses and mean scores in one figure.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        fig: The Figure to draw in; a new one by default.

    Returns:
        The Figure.

    >>> import yacht_sim as ys
    >>> fig = ys.plots.overview(ys.survival(["optimal", "stand"], runs=1000))
    """
    frame = by_stage(data)
    fig = fig or style.new_figure(12, 8)
    panels = fig.subplot_mosaic([["survival", "losses"], ["scores", "losses"]])
    # The policies' names take most room, so they come first and the titles fit what is left.
    totals = frame.drop_duplicates("policy")
    _score_bars(style.axes(panels["scores"]), totals)
    survival(frame, panels["survival"], legend=False)
    losses(frame, panels["losses"], legend=False)
    names = totals["policy"] + np.where(totals["survival"].isna(), " (simulated)", "")
    lines = panels["losses"].get_lines()
    style.legend(fig, lines, names, loc="outside lower center", ncols=min(5, len(lines)))
    return fig


def _best_known(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
    known = {name: exact_or_simulated(frame, name) for name in columns}
    return frame.assign(**known, simulated=frame[columns[0]].isna())


def _curve(frame: pd.DataFrame, policy: str) -> tuple[Any, Any]:
    """Each score, and the chance of reaching it."""
    rows = frame[frame["policy"] == policy].sort_values("score")
    return rows["score"].to_numpy(), rows["chance"].to_numpy()[::-1].cumsum()[::-1]


def _chance_bars(ax: Axes, frame: pd.DataFrame, objective: Objective) -> Axes:
    if frame.attrs.get("objective") != objective.name:
        raise YachtError(
            f"this comparison lacks that goal. Pass objective={objective.name!r} to it."
        )
    frame = _best_known(frame, "chance")
    _bars(ax, frame, "chance", chance_column(frame["chance"]))
    ax.set_xlabel(objective.unit.capitalize())
    ax.xaxis.set_major_formatter(PercentFormatter(xmax=1))
    style.title(ax, f"Policies{style.under(frame)}, the likeliest first")
    return ax


def _score_bars(ax: Axes, frame: pd.DataFrame) -> Axes:
    frame = _best_known(frame, "mean_score")
    _bars(ax, frame, "mean_score", list(map(figure, frame["mean_score"])))
    ax.set_xlabel("Mean final score")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    style.title(ax, f"Mean score{style.under(frame)}")
    return ax


def _bars(ax: Axes, frame: pd.DataFrame, column: str, texts: list[str]) -> None:
    looks, order = (
        style.looks(frame["policy"]),
        np.argsort(-frame[column].to_numpy(), kind="stable"),
    )
    frame = frame.iloc[order]
    colours = [looks[policy]["color"] for policy in frame["policy"]]
    bars = ax.barh(range(len(frame)), frame[column], color=colours, height=0.7)
    ax.bar_label(bars, [texts[row] for row in order], padding=3, fontsize=9)
    ax.margins(x=0.15)
    _name_rows(ax, frame)


def _loss_dots(ax: Axes, frame: pd.DataFrame) -> None:
    looks, least = style.looks(frame["policy"]), frame["loss"][frame["loss"] > 0].min()
    chance_text = chance_writer(frame["loss"])
    for row, (policy, loss, simulated) in enumerate(frame[["policy", "loss", "simulated"]].values):
        text = "none seen" if simulated and not loss else chance_text(loss)
        ax.plot(loss or least / 10, row, markersize=8 if loss else 0, **looks[policy])
        place = (loss or least / 10, row), (9, 0)
        ax.annotate(text, *place, textcoords="offset points", va="center", fontsize=9)
    ax.set(xscale="log", xlabel="Chance of losing the run (log scale)")
    ax.margins(x=0.2)
    ax.grid(axis="x", color="0.9")
    style.odds_ticks(ax.xaxis, most=5)
    _name_rows(ax, frame)


def _name_rows(ax: Axes, frame: pd.DataFrame) -> None:
    named = zip(style.labels(frame["policy"]), frame["simulated"], strict=True)
    ax.set_yticks(range(len(frame)), [name + " (simulated)" * so for name, so in named])
    ax.set_ylim(len(frame) - 0.4, -0.6)

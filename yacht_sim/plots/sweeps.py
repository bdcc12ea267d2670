"""Charts of a sweep."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from yacht_sim.base.names import choose
from yacht_sim.base.wording import figure, joined, odds
from yacht_sim.lab.sweeping import as_typed
from yacht_sim.plots import style
from yacht_sim.plots.grids import CAPTIONS, colour_bar, heat
from yacht_sim.plots.inputs import check_one_a_cell
from yacht_sim.strategy.default_objective import SELDOM_LOST
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.results import HEADLINE_FIGURES, check_columns


def sweep(
    frame: pd.DataFrame, ax: Axes | None = None, *, value: str = "", policy: str | None = None
) -> Axes:
    """A sweep as a heat map, or as lines if it is of one parameter. A family's best is marked.

    Args:
        frame: The result of `ys.sweep`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        value: The column to draw: by default the objective's or, where nearly every run is won,
            `loss`.
        policy: Whose rows to draw in a heat map; the first policy's by default.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.sweep(ys.sweep({"plays": [1, 2], "rerolls": [0, 1]}))
    """
    check_columns(frame, ("policy", *HEADLINE_FIGURES), "sweep")
    objective = read_objective(frame.attrs.get("objective", "win"))
    *down, across = list(frame.columns[: list(frame.columns).index("policy")]) or ["policy"]
    families = frame["family" if "family" in frame else "policy"]
    as_lines = "family" in frame and not down
    if policy is not None or not as_lines:
        policy = choose(policy or families.iloc[0], list(families.unique()), "policy")
        frame = frame[families == policy]
    seldom_lost = objective.column == "win" and frame["loss"].median() < SELDOM_LOST
    captions = {name: CAPTIONS[name] for name in HEADLINE_FIGURES}
    captions.setdefault(objective.column, objective.unit.capitalize())
    value = choose(value or ("loss" if seldom_lost else objective.column), captions, "value")
    text = figure if value.startswith("mean") else odds
    logged = value == "loss" and bool((frame[value] > 0).any())
    # Beside a loss of 1e-20 a win rate is 1.0, which would read as a certainty.
    frame = frame.assign(win=frame["win"].clip(upper=1 - 1e-15 * (frame["loss"] > 0)))
    gaps = [name for name in (*down, across) if frame[name].hasnans]
    frame = frame.assign(**{name: as_typed(frame[name]) for name in gaps})
    if as_lines:
        ax = _lines(style.axes(ax), frame, across, value, text, logged)
        axis = ax.yaxis
    else:
        rows = [joined(cells, ", ") for cells in frame[down].astype(str).to_numpy()]
        frame = frame.assign(row=rows, column=frame[across].map(str))
        check_one_a_cell(frame, ["row", "column"], value)
        grid = frame.pivot_table(value, "row", "column", sort=False)
        ax = style.axes(ax, min(4 + 1.1 * grid.shape[1], 14), min(2.2 + 0.45 * len(grid), 12))
        # A chance has one colour in every map of rules. A family's members differ too little.
        linear = Normalize(0, 1) if text is odds and "rank" not in frame else Normalize()
        image = heat(ax, grid, text, LogNorm() if logged else linear, bad=value == "loss")
        axis = colour_bar(ax, image, "").ax.yaxis
        ax.set_ylabel(style.label(joined(down, ", "), 60))
        if "rank" in frame:
            _outline_the_best(ax, frame, grid)
    if logged:
        style.odds_ticks(axis, most=6)
    elif text is odds:
        axis.set_major_formatter(PercentFormatter(xmax=1))
    axis.set_label_text(captions[value])
    ax.set_xlabel(style.label(across))
    marked = f"; the highest {objective.unit} is marked" if "rank" in frame else ""
    title = f"{captions[value]}: {style.label(policy or joined(families.unique(), ', '))}"
    style.title(ax, title, f"Exact; other settings as{style.under(frame) or ' given'}{marked}")
    return ax


def _lines(
    ax: Axes, frame: pd.DataFrame, across: str, value: str, text: Callable[[float], str], log: bool
) -> Axes:
    numeric = frame[across].dtype.kind in "iuf"
    frame = frame.sort_values(across) if numeric else frame
    frame = frame.assign(x=frame[across] if numeric else style.labels(frame[across]))
    looks, lines = style.looks(frame["family"]), []
    for family, look in looks.items():
        rows = frame[frame["family"] == family]
        lines += ax.plot(rows["x"], rows[value], linewidth=1.4, markersize=5, **look)
        if rows["policy"].nunique() > 1:
            best = rows.iloc[np.argmin(rows["rank"])]
            spot = best["x"], best[value]
            ax.plot(*spot, "o", markersize=12, fillstyle="none", color="black")
            ax.annotate(text(spot[1]), spot, (0, 10), textcoords="offset points", ha="center")
    ax.set_yscale("log" if log else "linear")
    ax.margins(y=0.12)
    ax.grid(axis="y", color="0.9")
    if frame[across].dtype.kind in "iu":
        ax.locator_params("x", integer=True)
    style.legend(ax, lines, looks)
    return ax


def _outline_the_best(ax: Axes, frame: pd.DataFrame, grid: pd.DataFrame) -> None:
    """One for each set of rules."""
    of_rules = set(frame.attrs.get("settings", ())) - set(frame.attrs.get("parameters", ()))
    least = frame.groupby(list(of_rules) or "family", dropna=False)["rank"].transform("min")
    for row, column in frame.loc[frame["rank"] == least, ["row", "column"]].to_numpy():
        corner = list(grid.columns).index(column), list(grid.index).index(row)
        ax.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor="#CC3311", linewidth=2.5))

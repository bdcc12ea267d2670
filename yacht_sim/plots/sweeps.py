"""The chart of a `sweep`: a heat map of its grid, or lines if only a policy's parameter varies.

A sweep evaluates policies at every point of a grid such as `{"plays": [3, 4], "enough": [4, 5]}`,
whose keys are settings of the rules or parameters of a policy. In a heat map the last key runs
across, and the other keys together run down. A family is a policy with parameters, and the best
choice of those parameters is marked.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from yacht_sim.base.names import match_name
from yacht_sim.base.wording import format_number, format_odds, join_items
from yacht_sim.game.result_frames import check_columns
from yacht_sim.lab.sweeping import column_as_text
from yacht_sim.plots import policy_styles, style
from yacht_sim.plots.heat_maps import CAPTIONS, add_colour_bar, draw_heat_map
from yacht_sim.plots.inputs import check_one_value_per_cell
from yacht_sim.plots.titles import add_title, rules_suffix
from yacht_sim.strategy.default_objective import SELDOM_LOST
from yacht_sim.strategy.objectives import Objective, read_objective
from yacht_sim.strategy.results import HEADLINE_FIGURES

_JUST_BELOW_ONE = 1 - 1e-15


class _Quantity(NamedTuple):
    """The column of results to draw, and how to show it."""

    column: str
    caption: str
    is_chance: bool
    log_scale: bool

    def format(self, value: float) -> str:
        return format_odds(value) if self.is_chance else format_number(value)


def sweep(
    frame: pd.DataFrame,
    ax: Axes | None = None,
    *,
    value: str = "",
    policy: str | None = None,
    title: str | None = None,
) -> Axes:
    """Draw a sweep as a heat map, or as lines if it is of one parameter. A family's best is marked.

    Args:
        frame: The result of `ys.sweep`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        value: The column to draw: by default the objective's or, where nearly every run is won,
            `loss`.
        policy: Whose rows to draw in a heat map; the first policy's by default.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.sweep(ys.sweep({"plays": [1, 2], "rerolls": [0, 1]}))
    """
    check_columns(frame, ("policy", *HEADLINE_FIGURES), "sweep")
    objective = read_objective(frame.attrs.get("objective", "win"))
    columns = list(frame.columns)
    # A sweep's frame has a column for each key of the grid, and those come before `policy`.
    swept_keys = columns[: columns.index("policy")] or ["policy"]
    *row_keys, column_key = swept_keys
    families = frame["family" if "family" in frame else "policy"]
    as_lines = "family" in frame and not row_keys
    if policy is not None or not as_lines:
        policy = match_name(policy or families.iloc[0], list(families.unique()), "policy")
        frame = frame[families == policy]
    quantity = _choose_quantity(frame, value, objective)

    # If the chance of losing is as small as 1e-20, the win rate rounds to 1.0. It is lowered a
    # little, so that it is not shown as a certainty.
    highest_win = np.where(frame["loss"] > 0, _JUST_BELOW_ONE, 1)
    frame = frame.assign(win=frame["win"].clip(upper=highest_win))
    # A setting of None must be drawn as "none", and not dropped as a missing value.
    frame = frame.assign(
        **{key: column_as_text(frame[key]) for key in swept_keys if frame[key].hasnans}
    )
    if as_lines:
        ax = _draw_lines(ax, frame, column_key, quantity)
    else:
        ax = _draw_grid(ax, frame, row_keys, column_key, quantity)
    ax.set_xlabel(style.make_label(column_key))

    policies_shown = style.make_label(policy or join_items(families.unique(), ", "))
    subtitle = f"Exact; other settings as{rules_suffix(frame) or ' given'}"
    if "rank" in frame:
        subtitle += f"; the highest {objective.quantity} is marked"
    add_title(ax, title, f"{quantity.caption}: {policies_shown}", subtitle)
    return ax


def _choose_quantity(frame: pd.DataFrame, requested: str, objective: Objective) -> _Quantity:
    """Return the quantity that the user requested, or else the one that suits the objective."""
    captions = {name: CAPTIONS[name] for name in HEADLINE_FIGURES}
    captions.setdefault(objective.column, objective.quantity.capitalize())
    win_rates_look_alike = objective.column == "win" and frame["loss"].median() < SELDOM_LOST
    default = "loss" if win_rates_look_alike else objective.column
    column = match_name(requested or default, captions, "value")
    return _Quantity(
        column,
        captions[column],
        is_chance=not column.startswith("mean"),
        log_scale=column == "loss" and bool((frame["loss"] > 0).any()),
    )


def _draw_lines(ax: Axes | None, frame: pd.DataFrame, key: str, quantity: _Quantity) -> Axes:
    """Draw a line for each family against the parameter `key`, and circle its best point."""
    ax = style.prepare_axes(ax)
    is_integer = frame[key].dtype.kind in "iu"
    if is_integer or frame[key].dtype.kind == "f":
        frame = frame.sort_values(key)
        frame = frame.assign(x=frame[key])
    else:
        frame = frame.assign(x=style.make_labels(frame[key]))
    line_styles = policy_styles.line_styles(frame["family"])
    lines = []
    for family, line_style in line_styles.items():
        rows = frame[frame["family"] == family]
        lines += ax.plot(
            rows["x"], rows[quantity.column], linewidth=1.4, markersize=5, **line_style
        )
        takes_the_parameter = rows["policy"].nunique() > 1
        if takes_the_parameter:
            best = rows.iloc[np.argmin(rows["rank"])]
            x, y = best["x"], best[quantity.column]
            ax.plot(x, y, "o", markersize=12, fillstyle="none", color="black")
            ax.annotate(
                quantity.format(y), (x, y), xytext=(0, 10), textcoords="offset points", ha="center"
            )
    ax.set_yscale("log" if quantity.log_scale else "linear")
    ax.margins(y=0.12)
    ax.grid(axis="y", color="0.9")
    if is_integer:
        ax.locator_params("x", integer=True)
    style.add_legend(ax, lines, line_styles.keys())
    _label_value_axis(ax.yaxis, quantity)
    return ax


def _draw_grid(
    ax: Axes | None, frame: pd.DataFrame, row_keys: list[str], column_key: str, quantity: _Quantity
) -> Axes:
    """Draw a heat map with a row for each combination of `row_keys`."""
    row_labels = [join_items(values, ", ") for values in frame[row_keys].astype(str).to_numpy()]
    frame = frame.assign(row=row_labels, column=frame[column_key].map(str))
    check_one_value_per_cell(frame, ["row", "column"], quantity.column)
    grid = frame.pivot_table(quantity.column, "row", "column", sort=False)
    parameter_swept = "rank" in frame

    norm: Normalize
    if quantity.log_scale:
        norm = LogNorm()
    elif quantity.is_chance and not parameter_swept:
        norm = Normalize(0, 1)  # so that a chance has the same colour in every map of rules
    else:
        norm = Normalize()  # fitted to the data, as a family's chances differ too little for 0 to 1

    width = min(4 + 1.1 * len(grid.columns), 14)
    height = min(2.2 + 0.45 * len(grid), 12)
    ax = style.prepare_axes(ax, width, height)
    mesh = draw_heat_map(ax, grid, quantity.format, norm, lower_is_better=quantity.column == "loss")
    _label_value_axis(add_colour_bar(ax, mesh, "").ax.yaxis, quantity)
    ax.set_ylabel(style.make_label(join_items(row_keys, ", "), max_length=60))
    if parameter_swept:
        _outline_best_cells(ax, frame, grid)
    return ax


def _label_value_axis(axis: Axis, quantity: _Quantity) -> None:
    if quantity.log_scale:
        style.set_odds_ticks(axis, max_ticks=6)
    elif quantity.is_chance:
        axis.set_major_formatter(PercentFormatter(xmax=1))
    axis.set_label_text(quantity.caption)


def _outline_best_cells(ax: Axes, frame: pd.DataFrame, grid: pd.DataFrame) -> None:
    """Outline the cell of the best parameters under each set of rules."""
    rule_keys = set(frame.attrs.get("settings", ())) - set(frame.attrs.get("parameters", ()))
    # With no rules swept there is one group, since the frame holds one family.
    best_rank = frame.groupby(list(rule_keys) or "family", dropna=False)["rank"].transform("min")
    for row, column in frame.loc[frame["rank"] == best_rank, ["row", "column"]].to_numpy():
        corner = (list(grid.columns).index(column), list(grid.index).index(row))
        ax.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor="#CC3311", linewidth=2.5))

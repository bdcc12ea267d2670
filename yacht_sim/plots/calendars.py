"""The calendar chart, which colours each date by how well its dice can be played.

A short span has a row for each week, and a long one a row for each month. The default colour is
`foresight_total`, the total of the best run for a player who knows the day's dice in advance. Those
dice are predicted, so each date also has a level of trust, which says how good the evidence is.
"""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import StrMethodFormatter

from yacht_sim.base.names import match_name
from yacht_sim.base.wording import format_number
from yacht_sim.game.result_frames import check_columns
from yacht_sim.lab.days import all_built_in, rank_days, trust_notes
from yacht_sim.plots import style
from yacht_sim.plots.heat_maps import CAPTIONS, add_colour_bar, draw_heat_map
from yacht_sim.plots.inputs import check_one_value_per_cell
from yacht_sim.plots.titles import add_title, rules_suffix

_MAX_DAYS_BY_WEEK = 120
_MAX_HEIGHT = 14  # inches
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
# Matplotlib's markers, each with the character that stands for it in the key.
_TRUST_MARKERS = {"o": "○", "s": "□", "^": "△", "v": "▽", "D": "◇"}


def calendar(
    days: pd.DataFrame,
    ax: Axes | None = None,
    *,
    value: str = "foresight_total",
    title: str | None = None,
) -> Axes:
    """Draw a coloured cell for each date, and mark the days whose dice are less trusted.

    Args:
        days: The result of `compare_days` or `rank_days`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        value: The column of `rank_days` to colour by.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.calendar(ys.compare_days(policies="stand"))
    """
    has_row_per_policy = "policy" in getattr(days, "columns", ())
    ranked = rank_days(days) if has_row_per_policy else days
    check_columns(ranked, ("date", "foresight_total"), "compare_days")
    figure_columns = [name for name in ranked.columns if name not in ("date", "trust")]
    value = match_name(value, figure_columns, "column")
    check_one_value_per_cell(ranked, ["date"], value)

    # `cells` is `ranked` with each date's `row` and `column` in the calendar.
    dates = pd.DatetimeIndex(ranked["date"])
    format_value: Callable[[float], str] | None
    if (dates.max() - dates.min()).days > _MAX_DAYS_BY_WEEK:
        cells = ranked.assign(row=dates.to_period("M").start_time, column=dates.day)
        grid = cells.pivot_table(value, "row", "column", dropna=False)
        row_labels = [f"{month:%b %Y}" for month in grid.index]
        format_value = None  # the cells are too narrow for text
        ax = style.prepare_axes(ax, width=10, height=min(2 + 0.26 * len(grid), _MAX_HEIGHT))
        ax.set(xlabel="Day of the month", ylabel="Month")
    else:
        mondays = dates - pd.to_timedelta(dates.day_of_week, unit="D")
        cells = ranked.assign(row=mondays, column=[_WEEKDAYS[day] for day in dates.day_of_week])
        grid = cells.pivot_table(value, "row", "column", dropna=False).reindex(columns=_WEEKDAYS)
        row_labels = [f"{monday:%d %b %Y}" for monday in grid.index]
        all_whole_numbers = (ranked[value] % 1 == 0).all()
        format_value = "{:,.0f}".format if all_whole_numbers else format_number
        ax = style.prepare_axes(ax, width=8, height=min(2 + 0.42 * len(grid), _MAX_HEIGHT))
        ax.set(xlabel="Day", ylabel="Week of")

    mesh = draw_heat_map(ax, grid.set_axis(row_labels), format_value, Normalize())
    caption = CAPTIONS.get(value, style.make_label(value))
    colour_bar = add_colour_bar(ax, mesh, caption)
    colour_bar.formatter = StrMethodFormatter(style.NUMBER_FORMAT)
    trust_key = _mark_less_trusted_days(ax, cells, grid)
    dice = " on the built-in dice," if all_built_in(ranked) else ""
    add_title(ax, title, f"{caption}{dice}{rules_suffix(ranked)}", trust_key)
    return ax


def _mark_less_trusted_days(ax: Axes, cells: pd.DataFrame, grid: pd.DataFrame) -> str:
    """Mark the days below the highest level of trust, and return a key with a line per level."""
    (_, most_trusted_note), *less_trusted = trust_notes(cells)
    key = [most_trusted_note]
    for (days, note), (marker, symbol) in zip(less_trusted, _TRUST_MARKERS.items(), strict=False):
        # The marker goes in the upper right of the cell, clear of its number.
        x = pd.Categorical(days["column"], grid.columns).codes + 0.8
        y = pd.Categorical(days["row"], grid.index).codes + 0.3
        ax.scatter(x, y, s=16, c="white", marker=marker, edgecolors="black", lw=0.6)
        key.append(f"{note} Marked {symbol}")
    return "\n".join(key)

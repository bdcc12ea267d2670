"""Draws a table of numbers as a heat map, for the charts of hands, days and sweeps."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import Colormap, Normalize

from yacht_sim.plots import style

# The caption for each column of results by which a heat map can be coloured.
CAPTIONS = {
    "win": "Chance of winning",
    "loss": "Chance of losing",
    "mean_stages": "Mean stages cleared",
    "mean_score": "Mean score",
    "mean_total": "Mean total of the policies",
    "mean_luck": "Mean luck of the policies",
    "foresight_stages": "Stages cleared by the best plan",
    "foresight_total": "Total of the best plan",
}

_MAX_CELLS_WITH_TEXT = 200
_MAX_COLUMN_LABELS = 31  # enough for the days of a month
_MAX_ROW_LABELS = 70
# A cell gets white text if the red part of its colour is below this. The colours run from dark blue
# to yellow, so the red part serves as a measure of brightness.
_DARK_BELOW_RED = 0.53


def draw_heat_map(
    ax: Axes,
    grid: pd.DataFrame,
    format_value: Callable[[float], str] | None,
    norm: Normalize,
    *,
    lower_is_better: bool = False,
) -> ScalarMappable:
    """Draw a cell for each value in `grid`, brighter for better, and return the coloured mesh.

    `norm` maps values to colours. Each cell also shows its value, unless `format_value` is None or
    there are too many cells.
    """
    colour_map = "cividis_r" if lower_is_better else "cividis"
    values = grid.to_numpy(float)
    mesh = ax.pcolormesh(np.ma.masked_invalid(values), norm=norm, cmap=colour_map, ec="w", lw=0.5)
    if format_value is not None and values.size <= _MAX_CELLS_WITH_TEXT:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                colour = _text_colour(mesh.cmap, norm, value)
                write_in_cell(ax, row, column, format_value(value), color=colour, fontsize=8.5)
    label_rows_and_columns(ax, grid.index, grid.columns)
    return mesh


def write_in_cell(ax: Axes, row: int, column: int, text: str, **text_style: Any) -> None:
    ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", **text_style)


def label_rows_and_columns(ax: Axes, rows: Iterable[object], columns: Iterable[object]) -> None:
    """Label a grid of cells as a table: with the first row at the top, and no frame."""
    _label_cells(ax.xaxis, columns, _MAX_COLUMN_LABELS)
    _label_cells(ax.yaxis, rows, _MAX_ROW_LABELS)
    ax.tick_params(length=0, labelsize=9)
    ax.spines[:].set_visible(False)
    ax.yaxis.set_inverted(True)


def add_colour_bar(ax: Axes, mesh: ScalarMappable, caption: str) -> Colorbar:
    return ax.figure.colorbar(mesh, ax=ax, label=caption, pad=0.02)


def _label_cells(axis: Axis, names: Iterable[object], max_labels: int) -> None:
    """Put a label at the middle of each cell, or of every few cells if there are too many."""
    labels = style.make_labels(names)
    step = math.ceil(len(labels) / max_labels)
    axis.set_ticks([cell + 0.5 for cell in range(0, len(labels), step)], labels[::step])


def _text_colour(colour_map: Colormap, norm: Normalize, value: float) -> str:
    scaled = norm(value)
    if np.ma.is_masked(scaled):  # such as 0 on a log scale, whose cell is left blank
        return "black"
    red = colour_map(scaled)[0]
    return "white" if red < _DARK_BELOW_RED else "black"

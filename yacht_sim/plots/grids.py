"""A grid of coloured cells."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import Normalize

from yacht_sim.plots import style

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

_MOST_LABELLED_CELLS = 200


def heat(
    ax: Axes,
    grid: pd.DataFrame,
    text: Callable[[float], str] | None,
    norm: Normalize,
    *,
    bad: bool = False,
) -> ScalarMappable:
    """Bright is more, or less of what is `bad`."""
    colours = "cividis_r" if bad else "cividis"
    values = grid.to_numpy(float)
    image = ax.pcolormesh(np.ma.masked_invalid(values), norm=norm, cmap=colours, ec="w", lw=0.5)
    if text and values.size <= _MOST_LABELLED_CELLS:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                red, *_ = image.cmap(norm(value))
                colour = "white" if red < 0.53 and not np.ma.is_masked(norm(value)) else "black"
                centred: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8.5}
                ax.text(column + 0.5, row + 0.5, text(value), color=colour, **centred)
    name_cells(ax, grid.columns, grid.index)
    return image


def name_cells(ax: Axes, across: Iterable[object], down: Iterable[object]) -> None:
    for axis, names, most in (
        (ax.xaxis, style.labels(across), 31),
        (ax.yaxis, style.labels(down), 70),
    ):
        shown = range(0, len(names), -(-len(names) // most))
        axis.set_ticks([n + 0.5 for n in shown], [names[n] for n in shown])
    ax.tick_params(length=0, labelsize=9)
    ax.spines[:].set_visible(False)
    ax.yaxis.set_inverted(True)


def colour_bar(ax: Axes, image: ScalarMappable, caption: str) -> Colorbar:
    return ax.figure.colorbar(image, ax=ax, label=caption, pad=0.02)

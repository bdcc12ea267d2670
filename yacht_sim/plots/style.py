"""The look that all charts share."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from yacht_sim.base.wording import odds, printable
from yacht_sim.strategy.policies import POLICIES

# Paul Tol's "muted" scheme, which stays distinct under colour blindness, with black and orange.
COLOURS = (
    *("#999933", "#DDCC77", "#CC6677", "#AA4499", "#882255"),
    *("#44AA99", "#117733", "#88CCEE", "#000000", "#332288", "#EE7733"),
)
_MARKERS = "vxs^P<D>o*h"
_DASHES = ("-", "--", "-.", ":")
_LONGEST_LABEL = 36


def axes(ax: Axes | None, width: float = 8, height: float = 4.8) -> Axes:
    if ax is None:
        ax = new_figure(width, height).add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def new_figure(width: float, height: float) -> Figure:
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width, height), layout="constrained")


def looks(policies: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Colour, marker and dashes by policy. A built-in has the same ones in every chart."""
    names = list(dict.fromkeys(policies))
    taken = {name: POLICIES.index(name) for name in names if name in POLICIES}
    free = (number for number in count(2) if number not in taken.values())
    numbers = {name: taken[name] if name in taken else next(free) for name in names}
    return {
        name: {
            "color": COLOURS[number % len(COLOURS)],
            "marker": _MARKERS[(number + number // len(COLOURS)) % len(_MARKERS)],
            "linestyle": _DASHES[(number + number // len(_DASHES)) % len(_DASHES)],
        }
        for name, number in numbers.items()
    }


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """A user's text, cut to fit, and safe from being read as a formula."""
    shown = printable(text).replace("\n", " ")
    return (shown if len(shown) <= longest else shown[: longest - 3] + "...").replace("$", r"\$")


def under(frame: pd.DataFrame) -> str:
    return f" under {label(frame.attrs['rules_name'], 44)}" if "rules_name" in frame.attrs else ""


def title(ax: Axes, text: str, detail: str = "") -> None:
    pad = 6 + 12 * len(detail.splitlines())
    ax.set_title(text, loc="left", fontsize=11, fontweight="bold", pad=pad)
    if detail:
        place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        ax.annotate(detail, (0, 1), (0, 5), fontsize=8.5, color="0.35", **place)


def legend(
    owner: Axes | Figure | SubFigure, handles: Sequence[Artist], names: Iterable[str], **place: Any
) -> None:
    place = place or {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    box = owner.legend(handles, ["-"] * len(handles), frameon=False, fontsize=9, **place)
    # Set afterwards, since matplotlib would drop a name that starts with an underscore.
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(label(name))


def odds_ticks(axis: Axis, most: int = 8) -> None:
    """Label a log axis of chances as `1 in 1 million`."""
    low, high = axis.get_view_interval()
    fine = max(low, high) / min(low, high) < 30
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if fine else (1,), numticks=most))
    axis.set_major_formatter(
        FuncFormatter(lambda chance, _: odds(chance).replace(".00%", "%") if chance <= 1 else "")
    )
    axis.set_minor_locator(NullLocator())


def say_if_empty(ax: Axes, text: str) -> None:
    ax.text(0.5, 0.5, text, transform=ax.transAxes, ha="center", color="0.35")

"""The look that all charts share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, zip_longest
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from yacht_sim.base.names import told_apart
from yacht_sim.base.wording import odds, printable
from yacht_sim.formats.frames import facts_of
from yacht_sim.game.rules import under_rules
from yacht_sim.plots.fonts import add_fallback_fonts
from yacht_sim.strategy.policies import POLICIES

# Paul Tol's "muted" scheme, which stays distinct under colour blindness, with black and orange.
COLOURS = (
    *("#999933", "#DDCC77", "#CC6677", "#AA4499", "#882255"),
    *("#44AA99", "#117733", "#88CCEE", "#000000", "#332288", "#EE7733"),
)
_MARKERS = "vxs^P<D>o*h"
_DASHES = ("-", "--", "-.", ":")
_LONGEST_LABEL = 36
_BEFORE_A_DIFFERENCE = 5  # characters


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
    return labels([text], longest)[0]


def labels(texts: Iterable[object], longest: int = _LONGEST_LABEL) -> list[str]:
    """A user's texts, cut to fit but still distinct, and safe from being read as formulas."""
    whole = [printable(text).replace("\n", " ") for text in texts]
    cuts = {text: _cut(text, longest) for text in whole}
    alike = defaultdict(list)
    for text, cut in cuts.items():
        alike[cut].append(text)
    for group in alike.values():
        if len(group) > 1:  # show the place where they part
            fork = [len(set(column)) > 1 for column in zip_longest(*group)].index(True)
            cuts |= {text: _cut(text, longest, fork - _BEFORE_A_DIFFERENCE) for text in group}
    apart = dict(zip(cuts, told_apart(cuts.values()), strict=True))
    return [apart[text].replace("$", r"\$") for text in whole]


def _cut(text: str, longest: int, start: int | None = None) -> str:
    """Its beginning, and then its end or else what follows `start`."""
    if len(text) <= longest:
        return text
    head = longest // 3
    room = longest - head - 3
    rest = text[-room:] if start is None else text[max(start, head) :]
    return f"{text[:head]}...{rest if len(rest) <= room else rest[: room - 3] + '...'}"


def under(frame: pd.DataFrame) -> str:
    name = facts_of(frame).get("rules_name")
    return f" {under_rules(label(name, 100))}" if name else ""


def title(ax: Axes, text: str, detail: str = "") -> None:
    """Call it last: it is wrapped to the room that the rest of the chart leaves."""
    add_fallback_fonts(ax.figure)
    ax.figure.figure.draw_without_rendering()
    room = (ax.get_tightbbox() or ax.bbox).x1 - ax.bbox.x0
    if detail:
        place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        detail = _wrap(
            ax.annotate(detail, (0, 1), (0, 5), fontsize=8.5, color="0.35", **place), room
        )
    pad = 6 + 12 * len(detail.splitlines())
    _wrap(ax.set_title(text, loc="left", fontsize=11, fontweight="bold", pad=pad), room)


def _wrap(text: Text, pixels: float) -> str:
    add_fallback_fonts(text)
    lines = text.get_text().splitlines()
    for width in range(max(map(len, lines)), 16, -2):
        text.set_text("\n".join(fill(line, width, break_on_hyphens=False) for line in lines))
        if text.get_window_extent().width <= pixels:
            break
    return text.get_text()


def legend(
    owner: Axes | Figure | SubFigure, handles: Sequence[Artist], names: Iterable[str], **place: Any
) -> None:
    place = place or {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    box = owner.legend(handles, ["-"] * len(handles), frameon=False, fontsize=9, **place)
    # Set afterwards, since matplotlib would drop a name that starts with an underscore.
    for text, name in zip(box.get_texts(), labels(names), strict=True):
        text.set_text(name)
    add_fallback_fonts(box)


def odds_ticks(axis: Axis, most: int = 8, words: Callable[[float], str] = odds) -> None:
    """Label a log axis of chances as `1 in 1 million`."""
    low, high = axis.get_view_interval()
    fine = max(low, high) / min(low, high) < 30
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if fine else (1,), numticks=most))
    axis.set_major_formatter(
        FuncFormatter(lambda chance, _: words(chance).replace(".00", "") if chance <= 1 else "")
    )
    axis.set_minor_locator(NullLocator())


def say_if_empty(ax: Axes, text: str) -> None:
    ax.text(0.5, 0.5, text, transform=ax.transAxes, ha="center", color="0.35")

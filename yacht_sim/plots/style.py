"""The look that all charts share: axes, colours, labels, titles, legends and ticks."""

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

from yacht_sim.base.names import number_duplicates
from yacht_sim.base.wording import escape_unprintable, format_odds
from yacht_sim.formats.frames import frame_attrs
from yacht_sim.game.rules import under_rules
from yacht_sim.plots.fonts import add_fallback_fonts
from yacht_sim.strategy.policies import POLICIES

NUMBER_FORMAT = "{x:,.10g}"  # for ticks, as in 12,500

INDIGO = "#332288"
ORANGE = "#EE7733"
# Paul Tol's "muted" scheme, which stays distinct under colour blindness, with black and orange.
_COLOURS = (
    "#999933",
    "#DDCC77",
    "#CC6677",
    "#AA4499",
    "#882255",
    "#44AA99",
    "#117733",
    "#88CCEE",
    "#000000",
    INDIGO,
    ORANGE,
)
_MARKERS = "vxs^P<D>o*h"
_DASHES = ("-", "--", "-.", ":")
_FIRST_CUSTOM_STYLE = 2  # the index at which the styles of a user's own policies start

# These are numbers of characters.
_MAX_LABEL_LENGTH = 36
_CONTEXT_BEFORE_DIFFERENCE = 5
_MIN_WRAP_WIDTH = 17

_ELLIPSIS = "..."
# A log axis gets ticks at 2 and 5 as well as 1 if its top is less than this many times its bottom.
_FINE_TICKS_BELOW = 30


def prepare_axes(ax: Axes | None, width: float = 8, height: float = 4.8) -> Axes:
    """Return `ax` in the shared style or, for None, the Axes of a new figure of so many inches."""
    if ax is None:
        ax = new_figure(width, height).add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def new_figure(width: float, height: float) -> Figure:
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width, height), layout="constrained")


def line_styles(policies: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Return each policy's colour, marker and dashes, as keyword arguments for `plot`.

    A built-in policy has the same style in every chart. Others take styles that are still free.
    """
    names = list(dict.fromkeys(policies))
    built_in = {name: POLICIES.index(name) for name in names if name in POLICIES}
    free_numbers = (n for n in count(_FIRST_CUSTOM_STYLE) if n not in built_in.values())
    styles = {}
    for name in names:
        number = built_in[name] if name in built_in else next(free_numbers)
        # The markers shift by one each time the colours run out, and the dashes each time that they
        # run out themselves, so that two lines of the same colour still look different.
        styles[name] = {
            "color": _COLOURS[number % len(_COLOURS)],
            "marker": _MARKERS[(number + number // len(_COLOURS)) % len(_MARKERS)],
            "linestyle": _DASHES[(number + number // len(_DASHES)) % len(_DASHES)],
        }
    return styles


def make_label(text: object, max_length: int = _MAX_LABEL_LENGTH) -> str:
    """Return a user's text shortened to fit, and safe from being read as a formula."""
    return make_labels([text], max_length)[0]


def make_labels(texts: Iterable[object], max_length: int = _MAX_LABEL_LENGTH) -> list[str]:
    """Do as `make_label` does for several texts, and keep different texts distinct."""
    full_texts = [escape_unprintable(text).replace("\n", " ") for text in texts]
    shortened = {text: _shorten(text, max_length) for text in full_texts}

    # Where different texts were cut down to the same label, show the part in which they differ.
    texts_by_label = defaultdict(list)
    for text, label in shortened.items():
        texts_by_label[label].append(text)
    for clashing in texts_by_label.values():
        if len(clashing) > 1:
            resume_at = _first_difference(clashing) - _CONTEXT_BEFORE_DIFFERENCE
            for text in clashing:
                shortened[text] = _shorten(text, max_length, resume_at)

    distinct = dict(zip(shortened, number_duplicates(shortened.values()), strict=True))
    return [distinct[text].replace("$", r"\$") for text in full_texts]


def _first_difference(texts: list[str]) -> int:
    """Return the first position at which the texts are not all alike."""
    columns = enumerate(zip_longest(*texts))
    return next(position for position, characters in columns if len(set(characters)) > 1)


def _shorten(text: str, max_length: int, resume_at: int | None = None) -> str:
    """Cut a long text down to its beginning, "..." and its end (or its part from `resume_at`)."""
    if len(text) <= max_length:
        return text
    head_length = max_length // 3
    tail_length = max_length - head_length - len(_ELLIPSIS)
    tail = text[-tail_length:] if resume_at is None else text[max(resume_at, head_length) :]
    if len(tail) > tail_length:
        tail = tail[: tail_length - len(_ELLIPSIS)] + _ELLIPSIS
    return text[:head_length] + _ELLIPSIS + tail


def rules_suffix(frame: pd.DataFrame) -> str:
    """Return words such as " under the rules 'no-relics'", or "" if the frame names no rules."""
    name = frame_attrs(frame).get("rules_name")
    return f" {under_rules(make_label(name, max_length=100))}" if name else ""


def add_title(ax: Axes, title: str, subtitle: str = "") -> None:
    """Add a title and a subtitle. Call this last, as they wrap to the width that is left."""
    add_fallback_fonts(ax.figure)
    ax.figure.figure.draw_without_rendering()  # lays out the whole figure, even from a subfigure
    width = (ax.get_tightbbox() or ax.bbox).x1 - ax.bbox.x0
    subtitle_lines = 0
    if subtitle:
        annotation = ax.annotate(
            subtitle,
            xy=(0, 1),
            xycoords="axes fraction",
            xytext=(0, 5),
            textcoords="offset points",
            fontsize=8.5,
            color="0.35",
        )
        _wrap_to_width(annotation, width)
        subtitle_lines = len(annotation.get_text().splitlines())
    pad = 6 + 12 * subtitle_lines  # in points, to clear the subtitle
    _wrap_to_width(ax.set_title(title, loc="left", fontsize=11, fontweight="bold", pad=pad), width)


def _wrap_to_width(text: Text, pixels: float) -> None:
    """Wrap the text to ever shorter lines until it fits."""
    add_fallback_fonts(text)
    lines = text.get_text().splitlines()
    for characters in range(max(map(len, lines)), _MIN_WRAP_WIDTH - 1, -2):
        text.set_text("\n".join(fill(line, characters, break_on_hyphens=False) for line in lines))
        if text.get_window_extent().width <= pixels:
            break


def add_legend(
    owner: Axes | Figure | SubFigure,
    handles: Sequence[Artist],
    names: Iterable[str],
    **placement: Any,
) -> None:
    """Add a legend, to the right of the chart unless `placement` says where."""
    placement = placement or {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    # Matplotlib would drop a name that starts with an underscore, so the names are set afterwards.
    legend = owner.legend(handles, ["-"] * len(handles), frameon=False, fontsize=9, **placement)
    for text, label in zip(legend.get_texts(), make_labels(names), strict=True):
        text.set_text(label)
    add_fallback_fonts(legend)


def set_odds_ticks(
    axis: Axis, max_ticks: int = 8, format_chance: Callable[[float], str] = format_odds
) -> None:
    """Label a log axis of chances in words such as `1 in 1 million`."""

    def format_tick(chance: float, _position: int) -> str:
        return format_chance(chance).replace(".00", "") if chance <= 1 else ""

    low, high = sorted(axis.get_view_interval())
    ticks_per_decade = (1, 2, 5) if high / low < _FINE_TICKS_BELOW else (1,)
    axis.set_major_locator(LogLocator(subs=ticks_per_decade, numticks=max_ticks))
    axis.set_major_formatter(FuncFormatter(format_tick))
    axis.set_minor_locator(NullLocator())


def write_in_centre(ax: Axes, message: str) -> None:
    """Write a message in the middle of a chart that has little or nothing to show."""
    ax.text(0.5, 0.5, message, transform=ax.transAxes, ha="center", color="0.35")

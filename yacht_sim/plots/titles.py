"""A chart's title, and the line of small print below it that says how its figures were made."""

from functools import partial
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from yacht_sim.formats.frames import frame_attrs
from yacht_sim.game.rules import under_rules
from yacht_sim.plots.fonts import add_fallback_fonts
from yacht_sim.plots.style import as_plain_text, make_label

_MIN_WRAP_WIDTH = 17  # characters
_SUBTITLE_ID = "subtitle"


def rules_suffix(frame: pd.DataFrame) -> str:
    """Return words such as " under the rules 'no-relics'", or "" if the frame names no rules."""
    name = frame_attrs(frame).get("rules_name")
    return f" {under_rules(make_label(name, max_length=100))}" if name else ""


def add_title(ax: Axes, title: str | None, default: str, subtitle: str = "") -> None:
    """Add the user's title, or else the default. Call this last, as it wraps to the room left."""
    for text in list(ax.texts):
        if text.get_gid() == _SUBTITLE_ID:  # from an earlier chart on the same Axes
            text.remove()
    add_fallback_fonts(ax.figure)
    ax.figure.figure.draw_without_rendering()  # lays out the whole figure, even from a subfigure
    width = (ax.get_tightbbox() or ax.bbox).x1 - ax.bbox.x0
    subtitle_lines = _add_subtitle(ax, subtitle, width) if subtitle else 0
    pad = 6 + 12 * subtitle_lines  # in points, to clear the subtitle

    default = ax.get_title() or default  # the user may have titled the Axes beforehand
    wording = default if title is None else as_plain_text(title)
    Axes.set_title(ax, "")
    heading = Axes.set_title(ax, wording, loc="left", fontsize=11, fontweight="bold", pad=pad)
    _wrap_to_width(heading, width)
    # An Axes has a left, a centre and a right title. Ours is the left one, so the user's own call
    # of `set_title` would print the centre one on top of it.
    ax.set_title = partial(_replace_title, ax, heading.get_text(), pad)  # type: ignore[method-assign]


def add_figure_title(figure: Figure, title: str) -> None:
    """Put the user's title above all the panels of a figure."""
    heading = figure.suptitle(as_plain_text(title), fontsize=14, fontweight="bold")
    _wrap_to_width(heading, figure.bbox.width)


def _add_subtitle(ax: Axes, subtitle: str, width: float) -> int:
    """Add the subtitle, and return how many lines it takes."""
    annotation = ax.annotate(
        subtitle,
        xy=(0, 1),
        xycoords="axes fraction",
        xytext=(0, 5),
        textcoords="offset points",
        fontsize=8.5,
        color="0.35",
        gid=_SUBTITLE_ID,
    )
    _wrap_to_width(annotation, width)
    return len(annotation.get_text().splitlines())


def _replace_title(
    ax: Axes,
    our_title: str,
    subtitle_pad: float,
    label: str,
    fontdict: Any = None,
    loc: Any = None,
    pad: float | None = None,
    **text_style: Any,
) -> Text:
    """Do as `Axes.set_title`, but remove our title, and stay clear of the subtitle."""
    if ax.get_title("left") == our_title:
        Axes.set_title(ax, "", loc="left")
    pad = subtitle_pad if pad is None else pad
    heading = Axes.set_title(ax, label, fontdict, loc, pad, **text_style)
    add_fallback_fonts(heading)
    return heading


def _wrap_to_width(text: Text, pixels: float) -> None:
    """Wrap the text to ever shorter lines until it fits."""
    add_fallback_fonts(text)
    lines = text.get_text().splitlines()
    for characters in range(max(map(len, lines), default=0), _MIN_WRAP_WIDTH - 1, -2):
        text.set_text("\n".join(fill(line, characters, break_on_hyphens=False) for line in lines))
        if text.get_window_extent().width <= pixels:
            break

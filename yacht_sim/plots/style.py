"""The look that all charts share: axes, labels, legends and ticks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator, PercentFormatter

from yacht_sim.base.names import number_duplicates
from yacht_sim.base.wording import escape_unprintable, format_odds
from yacht_sim.plots.fonts import add_fallback_fonts

NUMBER_FORMAT = "{x:,.10g}"  # for ticks, as in 12,500

# These are numbers of characters.
_MAX_LABEL_LENGTH = 36
_CONTEXT_BEFORE_DIFFERENCE = 5

_ELLIPSIS = "..."
_NARROW_BELOW = 6  # inches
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


def as_plain_text(text: object) -> str:
    """Return a user's text safe from being read as a formula."""
    return escape_unprintable(text).replace("$", r"\$")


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
    return [as_plain_text(distinct[text]) for text in full_texts]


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


def add_legend(
    owner: Axes | Figure | SubFigure,
    handles: Sequence[Artist],
    names: Iterable[str],
    **placement: Any,
) -> None:
    """Add a legend, beside the chart unless `placement` says where."""
    labels = make_labels(names)
    placement = placement or _place_legend_beside(owner.figure.figure, labels)
    # Matplotlib would drop a name that starts with an underscore, so the names are set afterwards.
    legend = owner.legend(handles, ["-"] * len(handles), frameon=False, fontsize=9, **placement)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    add_fallback_fonts(legend)


def _place_legend_beside(figure: Figure, labels: list[str]) -> dict[str, Any]:
    """Place a legend to the right of its chart or, in a narrow figure, below it."""
    # Only a layout engine would make room below.
    if not is_narrow(figure) or figure.get_layout_engine() is None:
        return {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    fits_two_columns = all(len(label) <= _MAX_LABEL_LENGTH // 2 for label in labels)
    return {
        "loc": "upper center",
        "bbox_to_anchor": (0.5, 0),
        "borderaxespad": 4,  # in lines of text, to clear the x axis's label
        "ncols": 2 if fits_two_columns else 1,
    }


def is_narrow(figure: Figure) -> bool:
    return figure.get_figwidth() < _NARROW_BELOW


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


class ShareFormatter(PercentFormatter):
    """Writes percentages, but leaves ticks blank in the margins below 0% and above 100%."""

    def __init__(self) -> None:
        super().__init__(xmax=1)

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) if 0 <= x <= 1 + 1e-12 else ""


def write_in_centre(ax: Axes, message: str) -> None:
    """Write a message in the middle of a chart that has little or nothing to show."""
    ax.text(0.5, 0.5, message, transform=ax.transAxes, ha="center", color="0.35")

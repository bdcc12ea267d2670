"""Give each policy a colour, a marker and dashes that are the same in every chart.

The style follows from the policy's name alone, so charts made on different days still match. There
are only so many colours that a reader can tell apart. If two policies in one chart have the same,
one keeps it and the other takes a colour that nobody in the chart has.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

# One colour for each hue that has a name, so that any two can stand side by side. The markers and
# dashes tell lines apart for a reader who sees fewer hues.
COLOURS = {
    "black": "#000000",
    "blue": "#1F6FE0",
    "orange": "#F07800",
    "green": "#117733",
    "red": "#D01C1C",
    "sky": "#88CCEE",
    "purple": "#9A30C0",
    "yellow": "#F0CC20",
    "teal": "#00A8A0",
    "brown": "#7A4410",
    "pink": "#F58FC0",
    "navy": "#202A80",
    "lime": "#7DBE24",
}
_MARKERS = "os^DvPX<>*phd"
_DASHES = ("-", "--", "-.", ":")

_BUILT_IN_COLOURS = {
    "optimal": "black",
    "optimal-score": "blue",
    "max-points": "orange",
    "greedy": "green",
    "most-common": "red",
    "stand": "sky",
    "target-aware": "purple",
    "reroll-all": "yellow",
    "triple-or-better": "teal",
    "straight-chaser": "brown",
}


def line_styles(policies: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Return each policy's colour, marker and dashes, as keyword arguments for `plot`."""
    names = list(dict.fromkeys(policies))
    # A built-in policy wins any clash, and then the earlier name, whatever the order in the chart.
    by_priority = sorted(names, key=lambda name: (name not in _BUILT_IN_COLOURS, str(name)))

    # All who can have their own style get it first, so that one clash does not cause another.
    owners: dict[int, str] = {}
    for name in by_priority:
        owners.setdefault(_preferred_styles(name)[0], name)
    for name in by_priority:
        if name not in owners.values():
            free_styles = [number for number in _preferred_styles(name) if number not in owners]
            owners[free_styles[0] if free_styles else len(owners)] = name

    number_of = {name: number for number, name in owners.items()}
    return {name: _style(number_of[name]) for name in names}


def _preferred_styles(name: str) -> list[int]:
    """Return the number of each colour's style, in an order that depends on the name alone."""
    if name in _BUILT_IN_COLOURS:
        return [list(COLOURS).index(_BUILT_IN_COLOURS[name])]

    def digest(number: int) -> bytes:  # Python's own `hash` differs from one process to the next
        return hashlib.sha256(f"{number} {name!a}".encode()).digest()

    return sorted(range(len(COLOURS)), key=digest)


def _style(number: int) -> dict[str, Any]:
    # Once the colours have run out they come round again, each time with other markers and dashes.
    rounds, colour = divmod(number, len(COLOURS))
    return {
        "color": list(COLOURS.values())[colour],
        "marker": _MARKERS[(colour + rounds) % len(_MARKERS)],
        "linestyle": _DASHES[(colour + rounds) % len(_DASHES)],
    }

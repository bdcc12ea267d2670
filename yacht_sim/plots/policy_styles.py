"""Give each policy a colour, a marker and dashes that it keeps from one chart to the next.

A policy's first choice of style follows from its name, so charts made by different commands tend to
match. But a reader can tell only so many colours apart, and two names may choose the same. So each
policy's style is settled when it is first drawn, among those that no other has had, and is then
remembered for as long as Python runs.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

# One colour for each hue that has a name, so that any two can stand side by side. The markers and
# dashes tell lines apart for a reader who sees fewer hues. In this order, pale lines are solid.
COLOURS = {
    "black": "#000000",
    "blue": "#1F6FE0",
    "orange": "#F07800",
    "green": "#117733",
    "yellow": "#F0CC20",
    "teal": "#00A8A0",
    "purple": "#9A30C0",
    "red": "#D01C1C",
    "sky": "#88CCEE",
    "pink": "#F58FC0",
    "brown": "#7A4410",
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
# Any policy is likely to be drawn beside the two optimal ones, so it takes their colours last.
_LAST_CHOICES = ("black", "blue")

_remembered_styles: dict[str, int] = {}  # by policy, in the order in which they were first drawn


def line_styles(policies: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Return each policy's colour, marker and dashes, as keyword arguments for `plot`."""
    names = list(dict.fromkeys(policies))
    style_of: dict[str, int] = {}  # A style is a number, which `_style` turns into its look.
    for name, number in list(_remembered_styles.items()):
        if name in names and number not in style_of.values():
            style_of[name] = number

    # Of the rest, a built-in policy wins any clash, and then the name that sorts first. All who can
    # have their first choice get it before any other is placed, so one clash cannot cause another.
    rest = sorted(
        set(names) - set(style_of), key=lambda name: (name not in _BUILT_IN_COLOURS, str(name))
    )
    for name in rest:
        first_choice = _preferred_styles(name)[0]
        if first_choice not in (*style_of.values(), *_remembered_styles.values()):
            style_of[name] = first_choice
    for name in rest:
        if name not in style_of:
            style_of[name] = _free_style(name, set(style_of.values()))

    for name in rest:
        # A style past the last colour repeats one, so it is used only while a chart is that full.
        if style_of[name] < len(COLOURS):
            _remembered_styles.setdefault(name, style_of[name])
    return {name: _style(style_of[name]) for name in names}


def _free_style(name: str, in_this_chart: set[int]) -> int:
    """Return a style that is not in this chart, and if possible has not been in any."""
    free = [number for number in _preferred_styles(name) if number not in in_this_chart]
    never_used = [number for number in free if number not in _remembered_styles.values()]
    if free:
        return (never_used or free)[0]
    return max(in_this_chart) + 1


def _preferred_styles(name: str) -> list[int]:
    """Return the number of each colour's style, in an order that depends on the name alone."""

    def rank(colour: str) -> tuple[bool, bool, bytes]:
        # Python's own `hash` would differ from one process to the next.
        digest = hashlib.sha256(f"{colour} {name!a}".encode()).digest()
        return colour != _BUILT_IN_COLOURS.get(name), colour in _LAST_CHOICES, digest

    return [list(COLOURS).index(colour) for colour in sorted(COLOURS, key=rank)]


def _style(number: int) -> dict[str, Any]:
    # Once the colours have run out they come round again, each time with other markers and dashes.
    rounds, colour = divmod(number, len(COLOURS))
    return {
        "color": list(COLOURS.values())[colour],
        "marker": _MARKERS[(colour + rounds) % len(_MARKERS)],
        "linestyle": _DASHES[(colour + rounds) % len(_DASHES)],
    }

"""Formatting chances, means and counts as text that people can take in at a glance.

A chance is a probability from 0 to 1. It is written as a percentage or, if it is small, as
`1 in 70 billion`. A value that is missing (NaN) is written as `-`.
"""

import math
from collections.abc import Callable, Iterable

# The word for each number of dice, from 0 to 5.
COUNT_WORDS = ("no", "one", "two", "three", "four", "five")

_LARGE_NUMBERS = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))
# This chance is 0.01%, the smallest that a percentage with two decimals can show.
_SMALLEST_PERCENTAGE = 1e-4
# Below this chance, two decimals would leave a percentage with only one significant digit.
_SMALL_CHANCE = 1e-3


def format_odds(chance: float) -> str:
    """Format a chance as a percentage or, if it is below 1%, as `1 in 382`."""
    return format_percent(chance) if chance >= 0.01 else format_one_in(chance)


def format_one_in(chance: float) -> str:
    """Format a chance as `1 in 70 billion`, to two or three significant digits."""
    if math.isnan(chance):
        return "-"
    if chance <= 0:
        return "never"
    if chance < 1e-300:  # Its reciprocal could overflow.
        return "under 1 in 1e300"
    digits = 2 if chance < _SMALL_CHANCE else 3
    tries = float(f"{1 / chance:.{digits}g}")
    if tries >= 1e15:
        return f"1 in {tries:.1e}".replace("e+", "e").replace(".0e", "e")  # 2.0e+15 becomes 2e15.
    for size, name in _LARGE_NUMBERS:
        if tries >= size:
            return f"1 in {tries / size:g} {name}"
    return f"1 in {tries:,.0f}"


def format_percent(chance: float, complement: float | None = None, sign: str = "%") -> str:
    """Format a chance as a percentage that is never rounded to 0% or 100%.

    A chance that is very near 1 is stored as exactly 1. To tell it from a certainty, give the
    exact value of `1 - chance` as `complement`.
    """
    if math.isnan(chance):
        return "-"
    if complement is None:
        complement = 1 - chance
    if chance <= 0:
        return f"0{sign}"
    if complement <= 0:
        return f"100{sign}"
    if complement < _SMALLEST_PERCENTAGE:
        return f">99.99{sign}"
    if chance < _SMALLEST_PERCENTAGE:
        return f"<0.01{sign}"
    return f"{100 * chance:.2f}{sign}"


def format_fine_percent(chance: float, sign: str = "%") -> str:
    """Format a chance as a percentage, with more decimals if it is small, as in `0.0042%`."""
    if not 0 < chance < _SMALL_CHANCE:
        return format_percent(chance, sign=sign)
    if chance < 1e-6:
        return f"<0.0001{sign}"
    return f"{100 * chance:.2g}{sign}"


def are_rare(chances: Iterable[float]) -> bool:
    """Return whether these chances read better as `1 in N` than as percentages."""
    possible = [chance for chance in chances if chance > 0]
    return bool(possible) and max(possible) < 0.1 and min(possible) < _SMALL_CHANCE


def pick_chance_formatter(chances: Iterable[float]) -> Callable[[float], str]:
    """Return one formatting function that suits all of `chances`, so that they can be compared."""
    return format_one_in if are_rare(chances) else format_fine_percent


def format_chance_column(chances: Iterable[float]) -> list[str]:
    """Format the chances in a table's column, either all as percentages or all as `1 in N`."""
    chances = list(chances)
    formatter = pick_chance_formatter(chances)
    return [formatter(chance) for chance in chances]


def format_chance_gap(gap: float, unit: str = "pp") -> str:
    """Format the difference of two chances in percentage points or, if it is tiny, as `1 in N`."""
    if gap <= 0:
        return "0"
    if gap >= _SMALLEST_PERCENTAGE:
        return format_percent(gap, sign=f" {unit}")
    return format_one_in(gap)


def format_chance_interval(low: float, high: float) -> str:
    """Format an interval of chances, rounded outwards so that it never claims too much."""
    low = math.floor(low * 1e6) / 1e6
    high = math.ceil(high * 1e6) / 1e6
    return f"{low:.4%} to {high:.4%}"


def format_number(value: float) -> str:
    """Format a number such as a mean score. The larger it is, the fewer decimals it gets."""
    if math.isnan(value):
        return "-"
    if abs(value) < 1_000:
        return f"{value:,.2f}"
    if abs(value) < 100_000:
        return f"{value:,.1f}"
    return f"{value:,.0f}"


def format_count(count: int, noun: str, irregular_plural: str = "") -> str:
    """Return a count with its noun, as in `1 play` or `3 plays`."""
    if count != 1:
        noun = irregular_plural or f"{noun}s"
    return f"{count:,} {noun}"


def escape_unprintable(text: object) -> str:
    """Return `text` with its control characters escaped, so that it cannot control a terminal."""
    return "".join(map(_escape_if_unprintable, str(text)))


def _escape_if_unprintable(character: str) -> str:
    if character.isprintable() or character == "\n":
        return character
    return ascii(character)[1:-1]  # without the quotes


def join_items(items: Iterable[object], separator: str = " ") -> str:
    """Like `str.join`, but the items need not be strings."""
    return separator.join(map(str, items))

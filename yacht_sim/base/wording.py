"""Figures in words that people can take in at a glance."""

import math
from collections.abc import Callable, Iterable

COUNTS = ("no", "one", "two", "three", "four", "five")

_SCALES = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))


def odds(chance: float) -> str:
    """A chance as a percentage or, when it is small, as `1 in 70 billion`."""
    return percent(chance) if chance >= 0.01 else one_in(chance)


def one_in(chance: float) -> str:
    """A small chance, as `1 in 70 billion`."""
    if math.isnan(chance):
        return "-"
    if chance <= 0:
        return "never"
    if chance < 1e-300:
        return "under 1 in 1e300"
    tries = float(f"{1 / chance:.{2 if chance < 1e-3 else 3}g}")
    if tries >= 1e15:
        return f"1 in {tries:.1e}".replace("e+", "e").replace(".0e", "e")
    for size, name in _SCALES:
        if tries >= size:
            return f"1 in {tries / size:g} {name}"
    return f"1 in {tries:,.0f}"


def percent(chance: float, against: float | None = None, sign: str = "%") -> str:
    """A percentage that never rounds to a certainty. `against` is the exact `1 - chance`."""
    if math.isnan(chance):
        return "-"
    against = 1 - chance if against is None else against
    if against <= 0 or chance <= 0:
        return f"{100 * bool(chance > 0)}{sign}"
    if against < 1e-4:
        return f">99.99{sign}"
    return f"<0.01{sign}" if chance < 1e-4 else f"{100 * chance:.2f}{sign}"


def fine_percent(chance: float, sign: str = "%") -> str:
    """A percentage with more decimals where the chance is small."""
    if not 0 < chance < 1e-3:
        return percent(chance, sign=sign)
    if chance < 1e-6:
        return f"<0.0001{sign}"
    return f"{100 * chance:.2g}{sign}"


def are_rare(chances: Iterable[float]) -> bool:
    """Whether these chances read better as `1 in N` than as percentages."""
    possible = [chance for chance in chances if chance > 0]
    return bool(possible) and max(possible) < 0.1 and min(possible) < 1e-3


def chance_writer(chances: Iterable[float]) -> Callable[[float], str]:
    """One way to write all of these chances, so that they can be compared at a glance."""
    return one_in if are_rare(chances) else fine_percent


def chance_column(chances: Iterable[float]) -> list[str]:
    """Chances as a table's cells, all in one unit."""
    chances = list(chances)
    return list(map(chance_writer(chances), chances))


def chance_gap(gap: float, unit: str = "pp") -> str:
    """A difference of chances, in percentage points or, when it is small, as `1 in 70 billion`."""
    if gap <= 0:
        return "0"
    return percent(gap, sign=f" {unit}") if gap >= 1e-4 else odds(gap)


def figure(value: float) -> str:
    """A mean, to about five figures."""
    if math.isnan(value):
        return "-"
    return f"{value:,.{2 if abs(value) < 1e3 else 1 if abs(value) < 1e5 else 0}f}"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def printable(text: object) -> str:
    """A user's text with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def joined(items: Iterable[object], separator: str = " ") -> str:
    return separator.join(map(str, items))


def span(low: float, high: float) -> str:
    """An interval of chances, rounded outwards so that it never claims too much."""
    return f"{math.floor(low * 1e6) / 1e6:.4%} to {math.ceil(high * 1e6) / 1e6:.4%}"

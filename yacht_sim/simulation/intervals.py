"""95% intervals that stay honest when nothing, or everything, was seen."""

import math
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    low: float
    high: float


def for_share(count: int, runs: int) -> Interval:
    """Wilson's interval with the continuity correction, which errs on the wide side."""

    def bound(shifted: float, sign: int) -> float:
        spread = _Z * math.sqrt(shifted * (1 - shifted / runs) + _Z**2 / 4)
        return (shifted + _Z**2 / 2 + sign * spread) / (runs + _Z**2)

    return Interval(
        bound(count - 0.5, -1) if count else 0.0, bound(count + 0.5, 1) if count < runs else 1.0
    )


def for_paired_shares(only_ours: int, only_theirs: int, runs: int) -> Interval:
    """For our share less theirs, by combining the intervals of the two kinds of disagreement."""
    ours, theirs = only_ours / runs, only_theirs / runs
    mine, other = for_share(only_ours, runs), for_share(only_theirs, runs)
    tie = math.sqrt(ours * theirs / ((1 - ours) * (1 - theirs))) if ours and theirs else 0.0

    def reach(one: float, two: float) -> float:
        return math.sqrt(one**2 + two**2 + 2 * tie * one * two)

    return Interval(
        ours - theirs - reach(ours - mine.low, other.high - theirs),
        ours - theirs + reach(mine.high - ours, theirs - other.low),
    )


def standard_error(total: int, squares: int, runs: int) -> float:
    """Of a mean, from exact sums. One run says nothing of the spread."""
    if runs < 2:
        return math.nan
    return math.sqrt(max(squares * runs - total**2, 0) / (runs**2 * (runs - 1)))


def for_mean(mean: float, error: float) -> Interval:
    return Interval(mean - _Z * error, mean + _Z * error)

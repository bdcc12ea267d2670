"""Standard errors and 95% confidence intervals for the results of a simulation.

A share of the runs, such as those won, estimates a chance. It gets Wilson's interval, because the
usual normal interval shrinks to a point when no run, or every run, is won. Under the default rules
it is common for every run to be won.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)  # about 1.96


class Interval(NamedTuple):
    low: float
    high: float


def for_share(count: int, runs: int) -> Interval:
    """Return the interval for a chance, given that the event happened in `count` of `runs`.

    This is Wilson's interval with the continuity correction, which errs on the wide side.
    """

    def bound(corrected_count: float, sign: int) -> float:
        spread = _Z * math.sqrt(corrected_count * (1 - corrected_count / runs) + _Z**2 / 4)
        return (corrected_count + _Z**2 / 2 + sign * spread) / (runs + _Z**2)

    low = bound(count - 0.5, sign=-1) if count > 0 else 0.0
    high = bound(count + 0.5, sign=1) if count < runs else 1.0
    return Interval(low, high)


def for_paired_shares(only_first: int, only_second: int, runs: int) -> Interval:
    """Return the interval for one policy's chance minus another's, measured on the same runs.

    Runs on which the two agree cancel out, so the arguments count the runs that only the first
    won and that only the second won. Each of those shares has its own interval, and the margins
    of the two are combined as the standard errors of a difference would be.
    """
    first_share, second_share = only_first / runs, only_second / runs
    first, second = for_share(only_first, runs), for_share(only_second, runs)

    # No run is in both counts, so their correlation is negative: minus the root below, as for any
    # two cells of a multinomial. In the variance of a difference the two minus signs cancel, so
    # only its size is kept.
    correlation = 0.0
    if first_share and second_share:
        odds_product = first_share * second_share / ((1 - first_share) * (1 - second_share))
        correlation = math.sqrt(odds_product)

    def combine(margin: float, other_margin: float) -> float:
        return math.sqrt(margin**2 + other_margin**2 + 2 * correlation * margin * other_margin)

    # The difference is lowest if the first chance is at its lowest and the second at its highest.
    difference = first_share - second_share
    return Interval(
        low=difference - combine(first_share - first.low, second.high - second_share),
        high=difference + combine(first.high - first_share, second_share - second.low),
    )


def standard_error(total: int, sum_of_squares: int, runs: int) -> float:
    """Return the standard error of a mean, from the sum of the values and of their squares.

    It is NaN for a single run, which says nothing of the spread.
    """
    if runs < 2:
        return math.nan
    # The variance is arranged so that the subtraction is between whole numbers, and so is exact.
    return math.sqrt(max(sum_of_squares * runs - total**2, 0) / (runs**2 * (runs - 1)))


def for_mean(mean: float, error: float) -> Interval:
    """Return the normal interval for a mean whose standard error is `error`."""
    return Interval(mean - _Z * error, mean + _Z * error)

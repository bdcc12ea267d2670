"""What every benchmark uses to time its work and to report a result.

A benchmark compares two sides: ours, and something to measure it against. For example:

    ours, theirs = median_seconds(make_timer(our_solver), make_timer(their_solver))
    yield Row("Solve the game", "QuantEcon", ours, theirs, must=1, aim=10)
"""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    """One line of the table of results.

    Attributes:
        work: what our side did.
        against: what it is compared with.
        ours, theirs: the time that each side took, in seconds.
        must: the ratio to reach. If it is missed, the benchmarks fail.
        aim: a better ratio that we hope for. Missing it is only reported.
        as_cost: whether the ratio is how many times longer we take, so that lower is better.
            Otherwise it is how many times faster we are.
    """

    work: str
    against: str
    ours: float
    theirs: float
    must: float | None = None
    aim: float | None = None
    as_cost: bool = False

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs if self.as_cost else self.theirs / self.ours

    def reaches(self, threshold: float) -> bool:
        """Return whether the ratio is at least as good as `threshold`."""
        return self.ratio <= threshold if self.as_cost else self.ratio >= threshold


def make_timer(work: Callable[[], object], calls: int = 1) -> Callable[[], float]:
    """Return a timer: a function that calls `work` so many times, and returns the mean seconds."""

    def timer() -> float:
        start = time.perf_counter()
        for _ in range(calls):
            work()
        return (time.perf_counter() - start) / calls

    return timer


def median_seconds(*timers: Callable[[], float], rounds: int = 7) -> list[float]:
    """Run each timer `rounds` times, and return the median seconds of each.

    The timers take turns, so that a slow spell of the machine affects them all alike.
    """
    seconds_by_round = [[timer() for timer in timers] for _ in range(rounds)]
    seconds_by_timer = zip(*seconds_by_round, strict=True)
    return [statistics.median(seconds) for seconds in seconds_by_timer]


def check(agreed: object, what: str) -> None:
    """Stop the benchmarks unless the two sides `agreed`. `what` names the answer compared."""
    if not agreed:
        raise SystemExit(f"The two sides disagree on {what}, so their times mean nothing.")

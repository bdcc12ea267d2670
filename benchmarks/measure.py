"""Timing, and the rows that a benchmark reports."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    against: str
    ours: float  # seconds
    theirs: float
    must: float | None = None
    aim: float | None = None
    as_cost: bool = False  # the ratio is our time over theirs, and lower is better

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs if self.as_cost else self.theirs / self.ours

    def reaches(self, bar: float) -> bool:
        return self.ratio <= bar if self.as_cost else self.ratio >= bar


def timed(work: Callable[[], object], calls: int = 1) -> Callable[[], float]:
    """A function that returns the seconds that `work` takes, as a mean over `calls`."""

    def seconds() -> float:
        start = time.perf_counter()
        for _ in range(calls):
            work()
        return (time.perf_counter() - start) / calls

    return seconds


def medians(*sides: Callable[[], float], rounds: int = 7) -> list[float]:
    """The sides take turns, so that a slow spell of the machine falls on all of them."""
    results = [[side() for side in sides] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def check(agreed: object, what: str) -> None:
    if not agreed:
        raise SystemExit(f"The two sides disagree on {what}, so their times mean nothing.")

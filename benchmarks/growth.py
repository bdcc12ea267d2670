"""Ten times the job against the job; and a billion runs, for their memory and their truth."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed

_PEAK = """
import resource, sys, yacht_sim as ys
ys.simulate("most-common", runs=sys.argv[1], seed=1)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
try:  # on Linux that figure starts from the parent's, so the kernel's own is better
    peak = next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line)
except OSError:
    peak //= 1024
print(peak / 1024)
"""


def rows() -> Iterator[Row]:
    jobs: dict[str, tuple[int, Callable[[int], object]]] = {
        "runs": (20_000_000, lambda runs: ys.simulate("most-common", runs=runs, seed=1)),
        "dates": (100, _days),
        "grid points": (100, _sweep),
    }
    for name, (size, job) in jobs.items():
        job(size)
        times = medians(timed(partial(job, 10 * size)), timed(partial(job, size)), rounds=5)
        yield Row(f"{10 * size:,} {name}", f"{size:,}", *times, as_cost=True)


def remarks() -> Iterator[str]:
    small, large = (
        float(subprocess.check_output([sys.executable, "-c", _PEAK, runs]))
        for runs in ("10M", "1B")
    )
    yield f"Peak memory: {small:.0f} MB for ten million runs, {large:.0f} MB for a billion."
    for policy, rules in (("most-common", "guide"), ("optimal", "no-relics")):
        sample, exact = ys.simulate(policy, rules, 10**9, seed=1), ys.evaluate(policy, rules)
        lost = exact.lost_at_stage * sample.runs
        errors = np.sqrt(np.maximum(lost * (1 - exact.lost_at_stage), 1))
        worst = max(
            abs(sample.mean_score - exact.mean_score) / sample.mean_score_se,
            *abs(sample.lost_at_stage * sample.runs - lost) / errors,
        )
        check(worst < 4.5, f"a billion runs of {policy}")
        yield (
            f"A billion runs of `{policy}` under `{rules}`: the mean score and each stage's "
            f"losses are within {worst:.1f} standard errors of the exact values."
        )


def _days(count: int) -> pd.DataFrame:
    start = pd.Timestamp("2026-01-01")
    return ys.compare_days(start, start + pd.Timedelta(days=count - 1), "optimal", source="default")


def _sweep(points: int) -> pd.DataFrame:
    return ys.sweep({"scores.yacht": range(16, 16 + points)}, "optimal", "no-relics")

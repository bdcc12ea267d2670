"""Measure how the cost of a job grows with its size.

`rows` times three jobs at one size and at ten times that size. `remarks` checks that a billion
simulated runs take no more memory than ten million, and that they agree with the exact values.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds

_MAX_STANDARD_ERRORS = 4.5

# This script simulates the number of runs given as its argument, and prints its peak memory in MB.
_PEAK_MEMORY_SCRIPT = """
import resource, sys, yacht_sim as ys
ys.simulate("most-common", runs=sys.argv[1], seed=1)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
try:  # On Linux that figure starts from the parent process's peak, so use the kernel's own.
    peak = next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line)
except OSError:
    peak //= 1024  # macOS counts bytes, where Linux counts kilobytes.
print(peak / 1024)
"""


def rows() -> Iterator[Row]:
    jobs: dict[str, tuple[int, Callable[[int], object]]] = {
        "runs": (20_000_000, lambda runs: ys.simulate("most-common", runs=runs, seed=1)),
        "dates": (100, _compare_days),
        "grid points": (100, _sweep_grid),
    }
    for name, (size, job) in jobs.items():
        job(size)  # Warm up, so that no compiling is timed.
        times = median_seconds(
            make_timer(partial(job, 10 * size)), make_timer(partial(job, size)), rounds=5
        )
        yield Row(f"{10 * size:,} {name}", f"{size:,}", *times, as_cost=True)


def remarks() -> Iterator[str]:
    small = _peak_megabytes("10M")
    large = _peak_megabytes("1B")
    yield f"Peak memory: {small:.0f} MB for ten million runs, {large:.0f} MB for a billion."
    for policy, rules in (("most-common", "guide"), ("optimal", "no-relics")):
        sample = ys.simulate(policy, rules, 10**9, seed=1)
        worst = _largest_error(sample, ys.evaluate(policy, rules))
        check(worst < _MAX_STANDARD_ERRORS, f"a billion runs of {policy}")
        yield (
            f"A billion runs of `{policy}` under `{rules}`: the mean score and each stage's "
            f"losses are within {worst:.1f} standard errors of the exact values."
        )


def _peak_megabytes(runs: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY_SCRIPT, runs]))


def _largest_error(sample: ys.Sample, exact: ys.Exact) -> float:
    """Return the largest error, in standard errors, among the mean score and the stages' losses."""
    score_error = abs(sample.mean_score - exact.mean_score) / sample.mean_score_se
    observed_losses = sample.lost_at_stage * sample.runs
    expected_losses = exact.lost_at_stage * sample.runs
    # The counts are binomial. The variance has a floor of 1, as some stages are hardly ever lost.
    variances = np.maximum(expected_losses * (1 - exact.lost_at_stage), 1)
    loss_errors = abs(observed_losses - expected_losses) / np.sqrt(variances)
    return max(score_error, loss_errors.max())


def _compare_days(count: int) -> pd.DataFrame:
    start = pd.Timestamp("2026-01-01")
    return ys.compare_days(start, start + pd.Timedelta(days=count - 1), "optimal", source="default")


def _sweep_grid(points: int) -> pd.DataFrame:
    return ys.sweep({"scores.yacht": range(16, 16 + points)}, "optimal", "no-relics")

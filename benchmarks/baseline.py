"""Compile and run `baseline.c`, a plain C simulator that other benchmarks are measured against."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

_SOURCE = Path(__file__).with_name("baseline.c")


def run_baseline(runs: int, rules: str) -> dict[str, float]:
    """Play runs under `guide` or `no-relics`. Return `runs_per_second`, `win` and `mean_score`."""
    process = subprocess.run([_compile(), str(runs), rules], capture_output=True, check=True)
    return dict(json.loads(process.stdout))


def baseline_seconds(runs: int, rules: str) -> float:
    """Return how long the runs take by the program's own clock, which leaves out its start-up."""
    return runs / run_baseline(runs, rules)["runs_per_second"]


@functools.cache
def _compile() -> Path:
    """Compile the program into the repository's `build` folder, once, and return its path."""
    compiler = shutil.which(os.environ.get("CC", "cc"))
    if compiler is None:
        raise SystemExit("The benchmarks need a C compiler. Install one as cc, or set CC.")
    program = _SOURCE.parent.parent / "build" / "baseline"
    program.parent.mkdir(exist_ok=True)
    subprocess.run([compiler, "-O3", "-march=native", "-o", program, _SOURCE], check=True)
    return program

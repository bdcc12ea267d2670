"""Building and running `baseline.c`."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

_SOURCE = Path(__file__).with_name("baseline.c")


def run_baseline(runs: int, rules: str) -> dict[str, float]:
    printed = subprocess.run([_built(), str(runs), rules], capture_output=True, check=True).stdout
    return dict(json.loads(printed))


def baseline_seconds(runs: int, rules: str) -> float:
    """By its own clock, which leaves out its start-up."""
    return runs / run_baseline(runs, rules)["runs_per_second"]


@functools.cache
def _built() -> Path:
    compiler = shutil.which(os.environ.get("CC", "cc"))
    if compiler is None:
        raise SystemExit("The benchmarks need a C compiler. Install one as cc, or set CC.")
    program = _SOURCE.parent.parent / "build" / "baseline"
    program.parent.mkdir(exist_ok=True)
    subprocess.run([compiler, "-O3", "-march=native", "-o", program, _SOURCE], check=True)
    return program

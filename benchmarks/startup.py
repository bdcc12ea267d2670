"""Whole processes: with their compiled code cached, and on the very first run."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed

_TODAY, _ADVISE = ("today", "--date", "2026-12-25", "--source", "default"), ("advise", "33456")


def rows() -> Iterator[Row]:
    plan, advice = (json.loads(_command(*words, "--json").stdout) for words in (_TODAY, _ADVISE))
    check(plan["total"] == ys.plan_day("2026-12-25", source="default").total, "today's total")
    check(tuple(advice["options"][0]["keep"]) == ys.advise("33456").best.keep, "the best keep")
    bare = timed(partial(subprocess.run, [sys.executable, "-c", "import numba"], check=True))
    cached = (timed(partial(_command, *words)) for words in (_TODAY, _ADVISE))
    *ours, numba = medians(*cached, bare, rounds=15)
    for words, seconds in zip((_TODAY, _ADVISE), ours, strict=True):
        yield Row(f"`yacht-sim {words[0]}`", "`import numba`", seconds, numba, 4, 2, as_cost=True)
    bars = {("compare",): (12, 6), _TODAY: (8, 4), _ADVISE: (None, None)}
    *ours, numba = medians(*(timed(partial(_first_run, *words)) for words in bars), bare, rounds=9)
    for (words, (must, aim)), seconds in zip(bars.items(), ours, strict=True):
        work = f"`yacht-sim {words[0]}`, first run"
        yield Row(work, "`import numba`", seconds, numba, must, aim, as_cost=True)


def _first_run(*words: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        notes = _command(*words, NUMBA_CACHE_DIR=cache).stderr
    check("Compiling" in notes, "whether the first run says that it is compiling")


def _command(*words: str, **variables: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"YACHT_SIM_QUIET": "0"} | variables
    command = [sys.executable, "-m", "yacht_sim", *words]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

"""Time whole commands from start to exit, as a user waits for them.

Each is timed with its compiled code already cached, or as on the first run after installing, when
Numba has to compile. The yardstick is a process that does nothing but import Numba.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds

_TODAY = ("today", "--date", "2026-12-25", "--source", "default")
_ADVISE = ("advise", "33456")


def rows() -> Iterator[Row]:
    _check_commands_agree_with_library()  # This also fills the cache.

    today, advise, numba = median_seconds(
        make_timer(partial(_run_command, *_TODAY)),
        make_timer(partial(_run_command, *_ADVISE)),
        make_timer(_import_numba),
        rounds=15,
    )
    make_row = partial(Row, against="`import numba`", as_cost=True)
    yield make_row("`yacht-sim today`", ours=today, theirs=numba, must=4, aim=2)
    yield make_row("`yacht-sim advise`", ours=advise, theirs=numba, must=4, aim=2)

    compare, today, advise, numba = median_seconds(
        make_timer(partial(_run_with_empty_cache, "compare")),
        make_timer(partial(_run_with_empty_cache, *_TODAY)),
        make_timer(partial(_run_with_empty_cache, *_ADVISE)),
        make_timer(_import_numba),
        rounds=9,
    )
    yield make_row("`yacht-sim compare`, first run", ours=compare, theirs=numba, must=12, aim=6)
    yield make_row("`yacht-sim today`, first run", ours=today, theirs=numba, must=8, aim=4)
    yield make_row("`yacht-sim advise`, first run", ours=advise, theirs=numba)


def _check_commands_agree_with_library() -> None:
    plan = json.loads(_run_command(*_TODAY, "--json").stdout)
    check(plan["total"] == ys.plan_day("2026-12-25", source="default").total, "today's total")
    advice = json.loads(_run_command(*_ADVISE, "--json").stdout)
    check(tuple(advice["options"][0]["keep"]) == ys.advise("33456").best.keep, "the best keep")


def _import_numba() -> None:
    subprocess.run([sys.executable, "-c", "import numba"], check=True)


def _run_with_empty_cache(*arguments: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        process = _run_command(*arguments, NUMBA_CACHE_DIR=cache)
    check("Compiling" in process.stderr, "whether the first run says that it is compiling")


def _run_command(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    """Run `yacht-sim` in a new process, with its notes on and extra environment variables."""
    environment = os.environ | {"YACHT_SIM_QUIET": "0"} | variables
    command = [sys.executable, "-m", "yacht_sim", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

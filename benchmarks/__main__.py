"""Run the benchmarks and print their results as a Markdown table.

`python -m benchmarks` runs them all, and `python -m benchmarks solver planner` runs those two. The
exit status is 1 if any result misses the ratio that it must reach.

A benchmark is a module with a function `rows`, which yields a `Row` for each line of the table. It
may also have a function `remarks`, which gives paragraphs to print below the table.
"""

import importlib
import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks.measure import Row

NAMES = (
    "simulator",
    "plays",
    "policies",
    "environment",
    "scoring",
    "solver",
    "evaluation",
    "planner",
    "calibration",
    "saved_game",
    "startup",
    "growth",
)
_TIMED_PACKAGES = ("numba", "numpy", "quantecon", "icepool")


def main(names: list[str]) -> int:
    """Run the named benchmarks, or all of them if none is named, and return the exit status."""
    for name in names:
        if name not in NAMES:
            raise SystemExit(f"Unknown benchmark {name!r}. Choose from: {', '.join(NAMES)}.")
    os.environ["YACHT_SIM_QUIET"] = "1"
    os.environ["YACHT_SIM_SOURCE"] = "default"  # and not a game that the user has saved
    print(f"{_describe_machine()}\n")
    print("| Work | Against | Ours | Theirs | Ratio | Must | Aim |")
    print("|---|---|--:|--:|--:|---|---|")

    modules = [importlib.import_module(f"benchmarks.{name}") for name in names or NAMES]
    exit_status = 0
    for module in modules:
        for row in module.rows():
            print(_format_row(row), flush=True)
            if row.must is not None and not row.reaches(row.must):
                exit_status = 1
    for module in modules:
        if hasattr(module, "remarks"):
            for remark in module.remarks():
                print(f"\n{remark}", flush=True)
    return exit_status


def _format_row(row: Row) -> str:
    ratio = f"{row.ratio:.3g}×"
    if row.as_cost:
        ratio += " the time"
    cells = [
        row.work,
        row.against,
        _format_duration(row.ours),
        _format_duration(row.theirs),
        ratio,
        _format_threshold(row, row.must),
        _format_threshold(row, row.aim),
    ]
    return f"| {' | '.join(cells)} |"


def _format_threshold(row: Row, threshold: float | None) -> str:
    if threshold is None:
        return ""
    verdict = "met" if row.reaches(threshold) else "**missed**"
    return f"{threshold:g}× {verdict}"


def _format_duration(seconds: float) -> str:
    # Round before choosing the unit, or 999.6 ms would be printed as 1e+03 ms.
    seconds = float(f"{seconds:.3g}")
    if seconds >= 1:
        return f"{seconds:.3g} s"
    if seconds >= 1e-3:
        return f"{seconds / 1e-3:.3g} ms"
    return f"{seconds / 1e-6:.3g} µs"


def _describe_machine() -> str:
    from llvmlite.binding import get_host_cpu_name

    packages = ", ".join(f"{name} {version(name)}" for name in _TIMED_PACKAGES)
    return (
        f"{_processor_model()} ({get_host_cpu_name()}), {os.cpu_count()} cores, "
        f"{platform.system()}; Python {platform.python_version()}, {packages}."
    )


def _processor_model() -> str:
    """Return the processor's model if Linux tells it, and otherwise only its architecture."""
    cpu_info = Path("/proc/cpuinfo")
    if cpu_info.exists():
        match = re.search(r"model name\s*: (.*)", cpu_info.read_text())
        if match:
            return match[1]
    return platform.machine()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

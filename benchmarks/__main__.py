"""Run the benchmarks, or just those named, and print a Markdown table."""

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


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        raise SystemExit(f"Unknown benchmark {unknown.pop()!r}. Choose from: {', '.join(NAMES)}.")
    os.environ["YACHT_SIM_QUIET"] = "1"
    print(f"{_hardware()}\n")
    print("| Work | Against | Ours | Theirs | Ratio | Must | Aim |\n|---|---|--:|--:|--:|---|---|")
    modules, missed = [importlib.import_module(f"benchmarks.{name}") for name in names or NAMES], 0
    for module in modules:
        for row in module.rows():
            print(_line(row), flush=True)
            missed += row.must is not None and not row.reaches(row.must)
    for module in modules:
        for remark in getattr(module, "remarks", list)():
            print(f"\n{remark}", flush=True)
    return int(missed > 0)


def _line(row: Row) -> str:
    ratio = f"{row.ratio:.3g}×" + " the time" * row.as_cost
    bars = [
        "" if bar is None else f"{bar:g}× {'met' if row.reaches(bar) else '**missed**'}"
        for bar in (row.must, row.aim)
    ]
    cells = row.work, row.against, _duration(row.ours), _duration(row.theirs), ratio, *bars
    return f"| {' | '.join(cells)} |"


def _duration(seconds: float) -> str:
    seconds = float(f"{seconds:.3g}")  # first, or 999.6 ms would read 1e+03 ms
    unit, size = next((u, s) for u, s in (("s", 1), ("ms", 1e-3), ("µs", 0)) if seconds >= s)
    return f"{seconds / (size or 1e-6):.3g} {unit}"


def _hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    packages = ", ".join(f"{n} {version(n)}" for n in ("numba", "numpy", "quantecon", "icepool"))
    from llvmlite.binding import get_host_cpu_name

    return (
        f"{model[1] if model else platform.machine()} ({get_host_cpu_name()}), {os.cpu_count()} "
        f"cores, {platform.system()}; Python {platform.python_version()}, {packages}."
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

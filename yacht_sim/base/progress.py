"""Notes and progress bars, on standard error. `YACHT_SIM_QUIET=1` silences both."""

from __future__ import annotations

import importlib.util
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from yacht_sim.base.wording import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.7  # seconds of work before a bar is worth drawing
_one_bar = threading.Lock()
_this_thread = threading.local()


def note(message: str) -> None:
    if not _quiet():
        print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields `advance(amount)`. Only the outermost work that turns out long draws a bar."""
    if not _watched() or not _one_bar.acquire(blocking=False):
        yield _stop_if_abandoned
        return
    with ExitStack() as stack:
        stack.callback(_one_bar.release)
        due, done, bar = time.monotonic() + _PATIENCE, 0, None

        def advance(amount: int) -> None:
            nonlocal done, bar
            done += amount
            if bar is None and time.monotonic() > due:
                bar = stack.enter_context(_bar(description, total))
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done)

        yield advance


@contextmanager
def abandonable(work: Callable[[Any], Any]) -> Iterator[Callable[[Any], Any]]:
    """`work` for other threads, which Ctrl-C cannot reach.

    Once the block is left, they stop at their next `advance`.
    """
    abandoned = threading.Event()

    def watched(job: Any) -> Any:
        _this_thread.abandoned = abandoned
        try:
            return work(job)
        finally:
            del _this_thread.abandoned

    try:
        yield watched
    finally:
        abandoned.set()


def _stop_if_abandoned(amount: int) -> None:
    if hasattr(_this_thread, "abandoned") and _this_thread.abandoned.is_set():
        raise InterruptedError("nobody is waiting for this work")


def _quiet() -> bool:
    return sys.stderr is None or os.environ.get("YACHT_SIM_QUIET", "0") not in ("", "0")


def _watched() -> bool:
    if _quiet() or threading.current_thread() is not threading.main_thread():
        return False
    if "ipykernel" in sys.modules:
        return importlib.util.find_spec("ipywidgets") is not None
    return sys.stderr.isatty()


def _bar(description: str, total: int) -> Progress:
    from rich import progress as bars
    from rich.console import Console

    bar = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(printable(description), total=total)
    return bar

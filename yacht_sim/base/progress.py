"""Notes and progress bars, on standard error. `YACHT_SIM_QUIET=1` silences both."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from yacht_sim.base.bars import bar, display_note, in_a_notebook
from yacht_sim.base.wording import printable

_PATIENCE = 0.7  # seconds of work before a bar is worth drawing
_one_bar = threading.Lock()


class _ThisThread(threading.local):
    abandoned: tuple[threading.Event, ...] = ()  # for its work, and for all that this is part of
    quiet = False


_this_thread = _ThisThread()


def note(message: str) -> None:
    if _quiet():
        return
    if in_a_notebook():
        display_note(printable(message))
    else:
        print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields `advance(amount)`. Only the outermost work that turns out long draws a bar."""
    if not _watched() or not _one_bar.acquire(blocking=False):
        yield _stop_if_abandoned
        return
    with ExitStack() as stack:
        stack.callback(_one_bar.release)
        due, done, show = time.monotonic() + _PATIENCE, 0, None

        def advance(amount: int) -> None:
            nonlocal done, show
            done += amount
            if show is None and time.monotonic() > due:
                show = stack.enter_context(bar(description, total))
            if show is not None:
                show(done)

        yield advance


@contextmanager
def abandonable(work: Callable[[Any], Any], quiet: bool = False) -> Iterator[Callable[[Any], Any]]:
    """`work` for other threads, which Ctrl-C cannot reach.

    Once the block is left, they stop at their next job or `advance`, and so do any threads that
    they started. If `quiet`, none of them prints a note.
    """
    abandoned = threading.Event()
    inherited = (*_this_thread.abandoned, abandoned), quiet or _this_thread.quiet

    def watched(job: Any) -> Any:
        _this_thread.abandoned, _this_thread.quiet = inherited
        try:
            _stop_if_abandoned(0)
            return work(job)
        finally:
            del _this_thread.abandoned, _this_thread.quiet

    try:
        yield watched
    finally:
        abandoned.set()


def _stop_if_abandoned(amount: int) -> None:
    if any(event.is_set() for event in _this_thread.abandoned):
        raise InterruptedError("nobody is waiting for this work")


def _quiet() -> bool:
    asked = os.environ.get("YACHT_SIM_QUIET", "0") not in ("", "0")
    return asked or _this_thread.quiet or sys.stderr is None


def _watched() -> bool:
    if _quiet() or threading.current_thread() is not threading.main_thread():
        return False
    return in_a_notebook() or sys.stderr.isatty()

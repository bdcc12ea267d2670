"""Telling the user about long work, and stopping such work on other threads.

Notes and progress bars go to standard error, or to a notebook's output. `YACHT_SIM_QUIET=1`
silences both. Long work reports its progress like this:

    with progress("Simulating", total=runs) as advance:
        for block in blocks:
            ...
            advance(len(block))

Ctrl-C reaches only the main thread. So `advance` is also the point at which work on another
thread notices that it has been cancelled; see `cancellable`.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from yacht_sim.base.bars import display_note, draw_bar, draw_status_line, in_a_notebook
from yacht_sim.base.wording import escape_unprintable

_SECONDS_BEFORE_A_BAR = 0.7
# The outermost `progress` block holds this, so that blocks within it draw no bar.
_bar_lock = threading.Lock()


class _ThreadState(threading.local):
    # There is one event for each `cancellable` block that this thread's work is part of.
    cancel_events: tuple[threading.Event, ...] = ()
    quiet = False


_this_thread = _ThreadState()


def note(message: str) -> None:
    """Show the user a message that is not part of the results."""
    if _is_quiet():
        return
    if in_a_notebook():
        display_note(escape_unprintable(message))
    else:
        print(escape_unprintable(message), file=sys.stderr, flush=True)


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function `advance(amount)`, to be called as each part of `total` gets done.

    Only the outermost block draws a bar, and only once its work has proved to be slow.
    """
    if not _can_draw_a_bar() or not _bar_lock.acquire(blocking=False):
        yield lambda amount: raise_if_cancelled()
        return

    with ExitStack() as cleanup:
        cleanup.callback(_bar_lock.release)
        time_to_draw = time.monotonic() + _SECONDS_BEFORE_A_BAR
        done = 0
        update_bar = None

        def advance(amount: int) -> None:
            nonlocal done, update_bar
            done += amount
            if update_bar is None and time.monotonic() > time_to_draw:
                update_bar = cleanup.enter_context(draw_bar(description, total))
            if update_bar is not None:
                update_bar(done)

        yield advance


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yield a function that says what is going on, for slow work whose length is not known.

    Each message replaces the last, on one line that vanishes at the end. Where a line cannot be
    redrawn, as in a log, only the first message is shown. Any thread may give one. As with bars,
    only the outermost block shows anything.
    """
    if not _bar_lock.acquire(blocking=False):
        yield lambda message: None
        return

    with ExitStack() as cleanup:
        cleanup.callback(_bar_lock.release)
        can_redraw = _can_draw_a_bar()
        message_lock = threading.Lock()
        redraw = None
        has_begun = False

        def show(message: str) -> None:
            nonlocal redraw, has_begun
            with message_lock:
                if can_redraw:
                    redraw = redraw or cleanup.enter_context(draw_status_line())
                    redraw(escape_unprintable(message))
                elif not has_begun:
                    note(message)
                has_begun = True

        yield show


@contextmanager
def cancellable(work: Callable[[Any], Any], quiet: bool = False) -> Iterator[Callable[[Any], Any]]:
    """Yield a version of `work` for other threads to run, which is cancelled when the block ends.

    Cancelled work raises `InterruptedError` at the start of its next job, or at its next call of
    `advance`. So does any cancellable work that it has started. If `quiet` is true, none of
    this work shows its notes.
    """
    cancelled = threading.Event()
    cancel_events = (*_this_thread.cancel_events, cancelled)
    quiet = quiet or _this_thread.quiet

    def cancellable_work(job: Any) -> Any:
        _this_thread.cancel_events = cancel_events
        _this_thread.quiet = quiet
        try:
            raise_if_cancelled()
            return work(job)
        finally:
            # The class's defaults apply again, since this thread may go on to other work.
            del _this_thread.cancel_events, _this_thread.quiet

    try:
        yield cancellable_work
    finally:
        cancelled.set()


def raise_if_cancelled() -> None:
    """Stop this thread's work if it is part of a `cancellable` block that has ended."""
    if any(event.is_set() for event in _this_thread.cancel_events):
        raise InterruptedError("nobody is waiting for this work")


def _is_quiet() -> bool:
    user_wants_quiet = os.environ.get("YACHT_SIM_QUIET", "0") not in ("", "0")
    return user_wants_quiet or _this_thread.quiet or sys.stderr is None


def _can_draw_a_bar() -> bool:
    if _is_quiet() or threading.current_thread() is not threading.main_thread():
        return False
    return in_a_notebook() or sys.stderr.isatty()

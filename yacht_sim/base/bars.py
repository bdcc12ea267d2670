"""Drawing a progress bar or a status line, in a terminal or a notebook, until the work ends.

This module only draws. `progress.py` decides whether a bar is wanted.
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from html import escape
from typing import Any

from yacht_sim.base.wording import escape_unprintable

_SECONDS_BETWEEN_UPDATES = 0.2


def in_a_notebook() -> bool:
    """Return whether this process is a Jupyter kernel, without importing IPython to find out."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def draw_bar(description: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    """Return a context that shows a bar, and yields a function to call with the amount done."""
    if in_a_notebook():
        return _notebook_bar(escape_unprintable(description), total)
    return _terminal_bar(escape_unprintable(description), total)


@contextmanager
def draw_status_line() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows a text in place of the one before."""
    if in_a_notebook():
        output = display_note("")
        try:
            yield lambda text: output.update(_grey_output(text), raw=True)
        finally:
            output.update({"text/plain": ""}, raw=True)
        return

    import rich.console
    import rich.progress

    with rich.progress.Progress(
        rich.progress.SpinnerColumn("line"),
        rich.progress.TextColumn("{task.description}", markup=False),
        console=rich.console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("")
        yield lambda text: display.update(task, description=text)


def display_note(text: str) -> Any:
    """Show `text` in grey in a notebook, and return a handle with which to update it.

    Standard error will not do, since a notebook shows it as if something had failed.
    """
    display = sys.modules["IPython.display"].display
    return display(_grey_output(text), raw=True, display_id=True)


@contextmanager
def _terminal_bar(description: str, total: int) -> Iterator[Callable[[int], None]]:
    import rich.console
    import rich.progress

    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
        console=rich.console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task(description, total=total)
        yield lambda done: display.update(task, completed=done)


@contextmanager
def _notebook_bar(description: str, total: int) -> Iterator[Callable[[int], None]]:
    html_bar = _HtmlBar(description, total)
    try:
        yield html_bar.update
    finally:
        html_bar.clear()


class _HtmlBar:
    """A bar in plain HTML. A widget would show an error when the notebook is opened again."""

    def __init__(self, description: str, total: int) -> None:
        self.description = description
        self.total = total
        self.output = display_note(description)
        self.next_update_time = 0.0
        # The speed is measured from the first update, which comes after any compiling.
        self.start_time: float | None = None
        self.done_at_start = 0

    def update(self, done: int) -> None:
        now = time.monotonic()
        if self.start_time is None:
            self.start_time = now
            self.done_at_start = done
        if now <= self.next_update_time:
            return
        self.next_update_time = now + _SECONDS_BETWEEN_UPDATES

        percent_done = min(100 * done // max(self.total, 1), 100)
        text = f"{self.description}: {percent_done}%"
        if self.done_at_start < done < self.total:
            elapsed = now - self.start_time
            seconds_left = elapsed * (self.total - done) / (done - self.done_at_start)
            text += f", {timedelta(seconds=math.ceil(seconds_left))} left"
        meter = f' <progress value="{done}" max="{self.total}"></progress>'
        self.output.update(_grey_output(text, meter), raw=True)

    def clear(self) -> None:
        self.output.update({"text/plain": ""}, raw=True)


def _grey_output(text: str, extra_html: str = "") -> dict[str, str]:
    """Return `text` as a notebook's output, both plain and as grey HTML."""
    # The classes stop MathJax from reading dollar signs as formulas.
    opening = '<small class="tex2jax_ignore mathjax_ignore" style="color:#888888">'
    return {"text/plain": text, "text/html": f"{opening}{escape(text)}{extra_html}</small>"}

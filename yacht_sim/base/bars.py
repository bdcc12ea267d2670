"""How progress is drawn: in a terminal, or in a notebook's output. Neither leaves a trace."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from html import escape
from typing import Any

from yacht_sim.base.wording import printable

_SECONDS_A_FRAME = 0.2


def in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def bar(description: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    """Yields a function that takes the amount done."""
    return (_notebook_bar if in_a_notebook() else _terminal_bar)(printable(description), total)


def display_note(text: str) -> Any:
    """In grey, since a notebook shows standard error as if something had failed."""
    return sys.modules["IPython.display"].display(_grey(text), raw=True, display_id=True)


@contextmanager
def _terminal_bar(description: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as drawn:
        task = drawn.add_task(description, total=total)
        yield lambda done: drawn.update(task, completed=done)


@contextmanager
def _notebook_bar(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Plain HTML: a widget would be an error once the notebook is opened again."""
    output, due = display_note(description), 0.0
    first: tuple[float, int] | None = None  # the pace is taken from here, after any compiling

    def show(done: int) -> None:
        nonlocal due, first
        now = time.monotonic()
        began, before = first = first or (now, done)
        if now > due:
            text = f"{description}: {min(100 * done // max(total, 1), 100)}%"
            if before < done < total:
                left = math.ceil((now - began) * (total - done) / (done - before))
                text += f", {timedelta(seconds=left)} left"
            meter = f' <progress value="{done}" max="{total}"></progress>'
            output.update(_grey(text, meter), raw=True)
            due = now + _SECONDS_A_FRAME

    try:
        yield show
    finally:
        output.update({"text/plain": ""}, raw=True)


def _grey(text: str, markup: str = "") -> dict[str, str]:
    opening = '<small class="tex2jax_ignore mathjax_ignore" style="color:#888888">'
    return {"text/plain": text, "text/html": f"{opening}{escape(text)}{markup}</small>"}

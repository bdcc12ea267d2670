"""Printing. Everything goes out as plain text, never as markup, and fits 80 columns."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from yacht_sim.base.files import plain
from yacht_sim.base.progress import note
from yacht_sim.base.wording import printable

_held_for_results: list[TextIO] = []


@contextmanager
def results_apart() -> Iterator[None]:
    """Within it, only this module reaches standard output. A user's `print` goes to the other."""
    _held_for_results.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _held_for_results.pop()


def write(text: str) -> None:
    print(text, file=_results())


def is_interactive() -> bool:
    """Whether a person is there both to read a question and to answer it."""
    return sys.stdin is not None and sys.stdin.isatty() and _results().isatty()


def ask(prompt: str) -> str:
    """What the user types, made plain and in lower case."""
    with redirect_stdout(_results()):
        typed = plain(input(prompt)).strip().lower()
    if not sys.stdin.isatty():  # no terminal has echoed it
        say(typed)
    return typed


def draw(renderable: RenderableType) -> None:
    _console().print(renderable)


def say(*lines: object, style: str = "") -> None:
    """Never wrapped, so that a command or a path can be copied."""
    console = _console()
    for line in lines:
        console.print(_text(line), style=style, soft_wrap=True)


def heading(text: str) -> None:
    paragraphs([text], style="bold")


def paragraphs(texts: Iterable[str], style: str = "") -> None:
    console = _console()
    for text in texts:
        console.print(_text(text), style=style)


def footnotes(notes: Iterable[str]) -> None:
    """Remarks that are no part of the result, and so go to standard error."""
    for text in notes:
        note(text)


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], align: str = "", *, tight: bool = False
) -> None:
    """`align` has `<` or `>` for each column; by default all but the first are to the right."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    grid.padding = (0, 0 if tight else 1)
    for name, side in zip(header, align or "<".ljust(len(header), ">"), strict=True):
        grid.add_column(_text(name), justify="left" if side == "<" else "right", overflow="fold")
    for row in rows:
        grid.add_row(*map(_text, row))
    console = _console()
    console.line()
    console.print(grid)
    console.line()


def columns(cells: Mapping[str, Iterable[object]], align: str = "") -> None:
    """A table by column; `align` is padded to the right."""
    table(list(cells), zip(*cells.values(), strict=True), (align or "<").ljust(len(cells), ">"))


def dice_text(dice: Iterable[int], kept: Sequence[int] = ()) -> Text:
    """The dice as shown, with brackets round the kept ones."""
    return Text.assemble(
        *(
            (f"[{face}]", "bold yellow") if position in kept else f" {face} "
            for position, face in enumerate(dice, 1)
        )
    )


def print_json(document: Mapping[str, Any]) -> None:
    write(json.dumps(_strict(document), indent=2))


def frame_json(frame: Any, key: str = "rows") -> dict[str, Any]:
    from yacht_sim.formats.header import plain_rows

    rows = [dict(zip(frame.columns, row, strict=True)) for row in plain_rows(frame)]
    return {**frame.attrs, key: rows}


def _strict(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_strict, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _results() -> TextIO:
    return _held_for_results[-1] if _held_for_results else sys.stdout


def _console() -> Console:
    return Console(file=_results(), highlight=False)


def _text(cell: object) -> Text:
    return cell if isinstance(cell, Text) else Text(printable(cell))

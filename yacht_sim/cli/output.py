"""Print results. Text is never read as markup, since it may hold a name that a user chose."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from yacht_sim.base.files import normalize_text
from yacht_sim.base.progress import note
from yacht_sim.base.wording import escape_unprintable
from yacht_sim.cli.blocks import Block, Heading, Paragraph, TextTable

_reserved_stdouts: list[TextIO] = []  # the real standard output, while it is reserved


@contextmanager
def reserving_stdout() -> Iterator[None]:
    """Keep standard output for results, by sending any other `print` to standard error.

    A user's policy may print, and that must not end up inside our JSON.
    """
    _reserved_stdouts.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _reserved_stdouts.pop()


def write(text: str) -> None:
    print(text, file=_stdout())


def is_interactive() -> bool:
    """Whether a person is there both to read a question and to answer it."""
    return sys.stdin is not None and sys.stdin.isatty() and _stdout().isatty()


def ask(prompt: str) -> str:
    """Return the line that the user types, in plain characters and lower case."""
    with redirect_stdout(_stdout()):
        typed = normalize_text(input(prompt)).strip().lower()
    if not sys.stdin.isatty():  # no terminal has echoed it
        say(typed)
    return typed


def say(*lines: object, style: str = "") -> None:
    """Print lines without wrapping them, so that a command or a path can be copied."""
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
    """Print remarks that are not part of the result, on standard error."""
    for text in notes:
        note(text)


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    align: str = "<",
    *,
    tight: bool = False,
) -> None:
    """Print a table. `align` has `<` or `>` for the first columns; the rest align right."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    grid.padding = (0, 0 if tight else 1)
    for name, side in zip(header, align.ljust(len(header), ">"), strict=True):
        grid.add_column(_text(name), justify="left" if side == "<" else "right", overflow="fold")
    for row in rows:
        grid.add_row(*map(_text, row))
    console = _console()
    console.line()
    console.print(grid)
    console.line()


def columns(cells: Mapping[str, Iterable[object]], align: str = "<") -> None:
    """Print a table that is given as the cells under each heading."""
    show([TextTable.from_columns(cells, align)])


def show(blocks: Iterable[Block]) -> None:
    for block in blocks:
        match block:
            case Heading(text):
                heading(text)
            case Paragraph(text):
                paragraphs([text])
            case TextTable(header, rows, align, tight):
                table(header, rows, align, tight=tight)


def dice_text(dice: Iterable[int], kept: Sequence[int] = ()) -> Text:
    """Return the dice from left to right, with brackets round the kept ones."""
    return Text.assemble(
        *(
            (f"[{face}]", "bold yellow") if position in kept else f" {face} "
            for position, face in enumerate(dice, 1)
        )
    )


def print_json(document: Mapping[str, Any]) -> None:
    write(json.dumps(_null_for_non_finite(document), indent=2))


def frame_json(frame: Any, key: str = "rows") -> dict[str, Any]:
    from yacht_sim.formats.header import json_safe_rows

    rows = [dict(zip(frame.columns, row, strict=True)) for row in json_safe_rows(frame)]
    return {**frame.attrs, key: rows}


def _null_for_non_finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they are written as null."""
    if isinstance(value, Mapping):
        return {key: _null_for_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_null_for_non_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _stdout() -> TextIO:
    return _reserved_stdouts[-1] if _reserved_stdouts else sys.stdout


def _console() -> Console:
    return Console(file=_stdout(), highlight=False)


def _text(cell: object) -> Text:
    return cell if isinstance(cell, Text) else Text(escape_unprintable(cell))

"""A command's result as headings, tables and paragraphs, for the terminal or for a report."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class TextTable(NamedTuple):
    """A table whose cells are already worded."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    align: str = "<"  # `<` or `>` for the first columns; the rest align right
    tight: bool = False  # whether to leave out the space between columns

    @classmethod
    def from_columns(cls, cells: Mapping[str, Iterable[object]], align: str = "<") -> "TextTable":
        """Make a table from the cells under each heading."""
        return cls(list(cells), list(zip(*cells.values(), strict=True)), align)


Block: TypeAlias = Heading | Paragraph | TextTable

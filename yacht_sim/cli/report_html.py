"""Write a report as one HTML file, with no scripts and nothing to fetch."""

import base64
import html
from collections.abc import Iterable
from typing import NamedTuple

from yacht_sim.base.files import read_bytes, write_text
from yacht_sim.base.progress import note
from yacht_sim.base.wording import escape_unprintable
from yacht_sim.cli.blocks import Block, Heading, Paragraph, TextTable

# A file without this line is not one of our reports, and is backed up before it is replaced.
_MARK = '<meta name="generator" content="yacht-sim report">'

_STYLE = """
body { max-width: 40rem; margin: 0 auto; padding: 0.5rem 0.75rem 2rem;
  font: 1rem/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; }
h1 { font-size: 1.6rem; line-height: 1.2; }
h2 { font-size: 1.15rem; line-height: 1.3; margin: 2rem 0 0.5rem; }
h1, h2, p, pre { overflow-wrap: anywhere; }
img { display: block; width: 100%; max-width: 32rem; margin: 1.5rem auto; }
pre { padding: 0.75rem; background: #f2f2f2; white-space: pre-wrap; user-select: all; }
.table { overflow-x: auto; margin: 1rem 0; }
table { width: 100%; border-collapse: collapse; line-height: 1.3;
  font-size: min(0.95rem, 4.6vw - 4.5px); font-variant-numeric: tabular-nums; }
th, td { padding: 0.35em 0.25em; text-align: right; }
th { font-size: 0.8em; vertical-align: bottom; border-bottom: 2px solid #444; }
td { border-bottom: 1px solid #ddd; }
.left { text-align: left; }
td.left { overflow-wrap: anywhere; min-width: 7em; }
"""


class Picture(NamedTuple):
    svg: bytes
    description: str  # for a reader who cannot see it


class Command(NamedTuple):
    text: str


def write_report(path: str, title: str, parts: Iterable[Block | Picture | Command]) -> None:
    lines = [
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        _MARK,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_escape(title)}</title>",
        f"<style>{_STYLE}</style>",
        f"<h1>{_escape(title)}</h1>",
        *map(_part_html, parts),
        "</html>\n",
    ]
    write_text(path, "\n".join(lines), lambda old: _MARK.encode() in read_bytes(old, 1000))
    note(f"Wrote {path}")


def _part_html(part: Block | Picture | Command) -> str:
    match part:
        case Heading(text):
            return f"<h2>{_escape(text)}</h2>"
        case Paragraph(text):
            return f"<p>{_escape(text)}</p>"
        case Command(text):
            return f"<pre>{_escape(text)}</pre>"
        case TextTable():
            return _table_html(part)
        case Picture(svg, description):
            data = base64.b64encode(svg).decode()
            return f'<img alt="{_escape(description)}" src="data:image/svg+xml;base64,{data}">'


def _table_html(table: TextTable) -> str:
    sides = table.align.ljust(len(table.header), ">")

    def row_html(tag: str, cells: Iterable[object]) -> str:
        cells_html = ""
        for cell, side in zip(cells, sides, strict=True):
            opening = f'<{tag} class="left">' if side == "<" else f"<{tag}>"
            cells_html += f"{opening}{_escape(cell)}</{tag}>"
        return f"<tr>{cells_html}</tr>"

    rows = [row_html("th", table.header), *(row_html("td", row) for row in table.rows)]
    return "\n".join(['<div class="table"><table>', *rows, "</table></div>"])


def _escape(text: object) -> str:
    return html.escape(escape_unprintable(text))

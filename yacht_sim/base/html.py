"""Building the small pieces of HTML with which results show themselves in a notebook.

Every value is escaped unless it is an `Html`, so a user's text can never become markup.
"""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Text that is already markup, and must not be escaped again."""


def inline(*parts: object) -> Html:
    """Join `parts` with spaces, escaping those that are not `Html`."""
    return Html(" ".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]], *notes: str) -> Html:
    """Return a table with a bold title above it, and any notes in small type below it."""
    body = "".join(_table_row("td", cells) for cells in rows)
    footer = "".join(f"<p><small>{escape(note)}</small></p>" for note in notes)
    # The classes stop MathJax from reading a user's dollar signs as formulas.
    return Html(
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b></p>'
        f"<table><thead>{_table_row('th', header)}</thead><tbody>{body}</tbody></table>"
        f"{footer}</div>"
    )


def _table_row(cell_tag: str, cells: Iterable[object]) -> str:
    opening = f'<{cell_tag} style="text-align:left;padding:2px 8px">'
    return "<tr>" + "".join(f"{opening}{inline(cell)}</{cell_tag}>" for cell in cells) + "</tr>"

"""Small pieces of notebook HTML. Anything not marked as `Html` is escaped."""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Text that is already markup."""


def inline(*parts: object) -> Html:
    return Html(" ".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]], *notes: str) -> Html:
    def row(tag: str, cells: Iterable[object]) -> str:
        opening = f'<{tag} style="text-align:left;padding:2px 8px">'
        return "<tr>" + "".join(f"{opening}{inline(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    # The classes stop MathJax from reading a user's dollar signs as formulas.
    return Html(
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b></p>'
        f"<table><thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
        + "".join(f"<p><small>{escape(note)}</small></p>" for note in notes)
        + "</div>"
    )

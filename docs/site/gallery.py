"""The site's gallery: a card for each notebook, with its title, its opening and its first chart."""

import base64
from pathlib import Path

import nbformat


def write_gallery(page: Path) -> None:
    """Add to a page the gallery of the notebooks that lie beside it."""
    notebooks = sorted(page.parent.glob("*.ipynb"))
    lines = ["", "::::{grid} 1 2 2 2", ":gutter: 3"]
    for path in notebooks:
        lines += write_card(path)
    lines += ["::::", "", "```{toctree}", ":hidden:", ""]
    lines += [path.stem for path in notebooks]
    lines += ["```", ""]
    with page.open("a", encoding="utf-8") as file:
        file.write("\n".join(lines))


def write_card(path: Path) -> list[str]:
    """Save a notebook's chart beside it, and return the lines of its card."""
    notebook = nbformat.read(path, as_version=4)
    heading, opening, *_ = notebook.cells[0].source.split("\n\n")
    title = heading.removeprefix("# ")
    lines = ["", f":::{{grid-item-card}} {title}", f":link: {path.stem}", ":link-type: doc"]

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    charts = [
        output.data["image/png"] for output in outputs if "image/png" in output.get("data", {})
    ]
    if charts:
        picture = path.with_suffix(".png")
        picture.write_bytes(base64.b64decode(charts[0]))
        lines += [f":img-bottom: {picture.name}", ":img-alt: A chart from this notebook"]
    return [*lines, "", opening, ":::"]

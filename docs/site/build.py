"""Build the manual as a web site with Sphinx. `make docs` runs this, and any warning fails it.

The manual's pages are plain Markdown, so that they read well in the repository. What only a site
needs is added to a copy of them: the tables of contents, the reference that is generated from the
docstrings, and the gallery of notebooks. The copy is laid out as the repository is, so the same
links work in both.
"""

import shutil
import sys
from pathlib import Path

from gallery import write_gallery
from reference import write_reference
from sphinx.cmd.build import build_main

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
SOURCE = REPOSITORY / "build" / "docs-source"
SITE = REPOSITORY / "build" / "docs"

COPIED_FILES = (
    "CHANGELOG.md",
    "LICENSE",
    "docs/*.md",
    "docs/*.png",
    "notebooks/README.md",
    "notebooks/*.ipynb",
)


def main() -> int:
    # Sphinx warns only about the pages that it reads, so a build must not reuse an earlier one.
    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    copy_pages()
    write_front_page()
    write_reference(SOURCE / "docs" / "reference.md")
    write_gallery(SOURCE / "notebooks" / "README.md")

    status = build_main(["--fail-on-warning", "--quiet", "-c", str(HERE), str(SOURCE), str(SITE)])
    if status == 0:
        print(f"Open {SITE / 'index.html'} in a browser.")
    return status


def copy_pages() -> None:
    for pattern in COPIED_FILES:
        for original in REPOSITORY.glob(pattern):
            copy = SOURCE / original.relative_to(REPOSITORY)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(original, copy)


def write_front_page() -> None:
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    contents = (HERE / "contents.md").read_text(encoding="utf-8")
    (SOURCE / "index.md").write_text(f"{readme}\n{contents}", encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main())

"""Sphinx's settings for the manual's site, which `build.py` makes."""

from sphinx.application import Sphinx

import yacht_sim as ys

project = "yacht_sim"
release = ys.__version__
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "sphinx_design",
]

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
html_show_sourcelink = False

myst_heading_anchors = 3  # so that a link to a heading works as it does in the repository
myst_enable_extensions = ["colon_fence"]
smartquotes = False  # It would turn the two hyphens of an option into a dash.

# The notebooks are shown with their stored outputs. The tests run them.
nb_execution_mode = "off"
# A widget does nothing without Python behind it, so the site shows none: the cell that makes one
# has the tag "remove-output". By default the page would still load their scripts from the web.
nb_ipywidgets_js: dict[str, dict[str, str]] = {}

default_role = "literal"  # Docstrings put code in single backticks, as Markdown does.
autodoc_default_options = {"members": True, "inherited-members": "tuple,BaseException"}
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented"
python_use_unqualified_type_names = True
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

# Users get the other classes from functions, so their constructors are not public.
CONSTRUCTED_BY_USERS = (ys.Dice, ys.Record, ys.Relics, ys.Rules)


def hide_private_constructor(
    app: Sphinx, kind: str, name: str, member: object, *_: object
) -> tuple[str, None] | None:
    if kind == "class" and member not in CONSTRUCTED_BY_USERS:
        return "", None
    return None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", hide_private_constructor)

"""The site's Python reference: a page for each topic, which Sphinx fills from the docstrings.

The names come from the package's own lists of public names, so none can be left out.
"""

import inspect
from pathlib import Path
from types import ModuleType

import yacht_sim as ys

# A name's topic goes by the package that defines it.
TITLES = {
    "game": "Rules, states and runs",
    "strategy": "Policies and exact results",
    "simulation": "Simulation",
    "lab": "Comparisons and analysis",
    "coach": "Advice, play and review",
    "daily": "A day's dice and plan",
    "plots": "Charts",
    "formats": "Exports",
    "page": "The phone page",
    "widgets": "Widgets",
    "env": "Agents",
    "base": "Errors",
}
PUBLIC_MODULES = (ys, ys.plots, ys.widgets, ys.env)


def write_reference(page: Path) -> None:
    """Write the topics' pages into a folder named like `page`, and list them at its end."""
    folder = page.with_suffix("")
    folder.mkdir()
    for package, members in members_by_package().items():
        text = describe_topic(TITLES[package], members)
        (folder / f"{package}.rst").write_text(text, encoding="utf-8")

    lines = ["", "## Signatures and docstrings", "", "```{toctree}", ":maxdepth: 1", ""]
    lines += [f"{folder.name}/{package}" for package in TITLES]
    lines += ["```", ""]
    with page.open("a", encoding="utf-8") as file:
        file.write("\n".join(lines))


def members_by_package() -> dict[str, list[tuple[ModuleType, str]]]:
    """Sort the public functions and classes by package, each as its public module and its name."""
    members: dict[str, list[tuple[ModuleType, str]]] = {package: [] for package in TITLES}
    for module in PUBLIC_MODULES:
        # The functions come first, and then the classes, whose names start with a capital.
        for name in sorted(module.__all__, key=lambda name: (name[0].isupper(), name)):
            member = getattr(module, name)
            if inspect.isfunction(member) or inspect.isclass(member):
                package = member.__module__.split(".")[1]
                members[package].append((module, name))
    return members


def describe_topic(title: str, members: list[tuple[ModuleType, str]]) -> str:
    """Return a page of reStructuredText: a table of the members, and then each in full."""
    lines = [title, "=" * len(title), "", ".. autosummary::", "   :nosignatures:", ""]
    lines += [f"   ~{module.__name__}.{name}" for module, name in members]
    for module, name in members:
        member = getattr(module, name)
        if inspect.isfunction(member):
            directive = "autofunction"
        elif issubclass(member, Exception):
            directive = "autoexception"
        else:
            directive = "autoclass"
        lines += ["", f".. {directive}:: {module.__name__}.{name}"]
        if member is ys.Source:  # Its other members are for the package's own use.
            lines += ["   :members: assumed, calibrated_on, coincidence"]
    return "\n".join(lines) + "\n"

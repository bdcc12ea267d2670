"""The manual's examples run, in order, and print what they show."""

import doctest
import inspect
import re
import shlex
from functools import cached_property
from pathlib import Path
from types import FunctionType, MethodType

import matplotlib.pyplot as plt
import pytest
from support import ROOT

import yacht_sim as ys
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import HASHES
from yacht_sim.daily.recipes.layout import RELIC_SOURCES
from yacht_sim.daily.recipes.spellings import NAMED_FORMS
from yacht_sim.daily.recipes.steps import STEPS

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(console|pycon)", text_of(p))], ids=lambda p: p.name
)
def test_examples(page, command):
    names = {}
    for language, title, body in BLOCK.findall(text_of(page)):
        if title:
            Path(title).write_text(body)
        elif language == "pycon":
            example, report = (
                doctest.DocTestParser().get_doctest(body, names, page.name, None, 0),
                [],
            )
            runner = doctest.DocTestRunner(verbose=False, optionflags=LOOSELY)
            assert not runner.run(example, out=report.append, clear_globs=False).failed, "".join(
                report
            )
            names = example.globs
        elif language == "console":
            for line, shown in re.findall(
                r"^\$ yacht-sim (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE
            ):
                status, out, err = command(*shlex.split(line))
                assert status == 0, err
                assert doctest.OutputChecker().check_output(shown, out, LOOSELY), out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("reference.md", set(ys.__all__) - {"__version__"}),
        ("policies.md", ys.POLICIES),
        ("analysis.md", ys.plots.__all__),
        ("recipes.md", [*GENERATORS, *HASHES, *NAMED_FORMS, *STEPS, *RELIC_SOURCES]),
    ],
)
def test_lists_are_complete(page, names):
    assert not [name for name in names if f"`{name}`" not in text_of(ROOT / "docs" / page)]


FUNCTIONS = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (ys, ys.env, ys.plots, ys.widgets)
    for name in module.__all__
    if inspect.isfunction(getattr(module, name))
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_has_its_arguments_its_result_and_an_example_that_runs(name):
    text, signature = inspect.getdoc(FUNCTIONS[name]), inspect.signature(FUNCTIONS[name])
    assert re.findall(r"^    (\w+): ", text, re.MULTILINE) == list(signature.parameters)
    assert ("Returns:" in text) == (str(signature.return_annotation) != "None")
    example, report = doctest.DocTestParser().get_doctest(text, {}, name, None, 0), []
    failed, tried = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    plt.close("all")
    assert (failed, tried > 1) == (0, True), "".join(report)


@pytest.mark.parametrize("name", [n for n in ys.__all__ if inspect.isclass(getattr(ys, n))])
def test_every_public_method_and_property_has_a_docstring(name):
    kinds = FunctionType, MethodType, property, cached_property
    members = inspect.getmembers(getattr(ys, name), lambda member: isinstance(member, kinds))
    assert not [name for name, member in members if name[0] != "_" and not member.__doc__]

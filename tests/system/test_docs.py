"""The manual and the public docstrings are complete, and their examples print what they show."""

import code
import doctest
import inspect
import re
import shlex
from dataclasses import fields, is_dataclass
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

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "notebooks" / "README.md", *MANUAL]
PAGES_WITH_EXAMPLES = [
    page for page in PAGES if re.search("```(console|pycon)", page.read_text(encoding="utf-8"))
]
# A fenced block of code. The groups are its language, its title if it has one, and its text.
CODE_BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
# A command in a console block. The groups are its arguments, and the lines up to the next prompt.
COMMAND_AND_OUTPUT = re.compile(r"^\$ yacht-sim (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# The target of a Markdown link. The groups are its path and its anchor, and either may be empty.
LINK_TARGET = re.compile(r"\]\(([^)#]*)#?([^)]*)\)")
LOOSE_MATCHING = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

PUBLIC_FUNCTIONS = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (ys, ys.env, ys.plots, ys.widgets)
    for name in module.__all__
    if inspect.isfunction(getattr(module, name))
}
PUBLIC_CLASS_NAMES = [name for name in ys.__all__ if inspect.isclass(getattr(ys, name))]


def read_page(page):
    return page.read_text(encoding="utf-8")


def check_python_examples(text, name, variables, options=0):
    """Run the `>>>` examples in a text, updating `variables`. Return how many were run."""
    examples = doctest.DocTestParser().get_doctest(text, variables, name, None, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=options)
    report = []
    results = runner.run(examples, out=report.append, clear_globs=False)
    assert not results.failed, "".join(report)
    variables.update(examples.globs)
    return results.attempted


def check_console_examples(text, command):
    for arguments, expected in COMMAND_AND_OUTPUT.findall(text):
        printed = command(*shlex.split(arguments))
        assert printed.status == 0, printed.err
        matches = doctest.OutputChecker().check_output(expected, printed.out, LOOSE_MATCHING)
        assert matches, printed.out


@pytest.mark.long
@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_a_pages_examples_print_what_they_show(page, command, monkeypatch):
    """The blocks run in order, and share their variables and their folder."""
    monkeypatch.syspath_prepend(Path.cwd())  # as it is at Python's own prompt
    variables = {}
    for language, title, text in CODE_BLOCK.findall(read_page(page)):
        if title:  # A block with a title is a file that later examples use.
            Path(title).write_text(text)
        elif language == "pycon":
            check_python_examples(text, page.name, variables, LOOSE_MATCHING)
        elif language == "console":
            check_console_examples(text, command)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading_that_exist(page):
    for path, anchor in LINK_TARGET.findall(read_page(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read_page(target), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page_of_the_manual():
    linked = {ROOT / path for path, _ in LINK_TARGET.findall(read_page(ROOT / "README.md"))}
    assert set(MANUAL) <= linked


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_a_file_that_examples_use_is_named_where_the_reader_can_see_it(page):
    """Markdown viewers do not show a block's title."""
    text = read_page(page)
    for block in CODE_BLOCK.finditer(text):
        if title := block[2]:
            paragraph_before = text[: block.start()].rstrip().split("\n\n")[-1]
            assert f"`{title}`" in paragraph_before


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_python_examples_can_be_typed_at_the_prompt(page):
    """The prompt needs an empty line to end a `def` or a loop, though doctest does not."""
    for language, _, text in CODE_BLOCK.findall(read_page(page)):
        if language == "pycon":
            for statement in re.findall(r"^>>> .*\n(?:\.\.\..*\n)*", text, re.MULTILINE):
                typed = "\n".join(line[4:] for line in statement.splitlines())
                assert code.compile_command(typed), statement


def test_the_table_of_hands_is_the_rules():
    rows = re.findall(
        r"^\| (.+) \| ([\d* ]+) \| (\d+) \|$", read_page(ROOT / "docs/rules.md"), re.M
    )
    assert len(rows) == len(ys.HANDS)
    for hand, example, points in rows:
        state = ys.make_state(example.replace("*", ""))
        assert (state.hand, state.points) == (hand.lower().replace(" ", "_"), int(points))


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("reference.md", set(ys.__all__) - {"__version__"}),
        ("policies.md", ys.POLICIES),
        ("analysis.md", ys.plots.__all__),
        ("dice-sources.md", [*GENERATORS, *HASHES, *NAMED_FORMS, *STEPS, *RELIC_SOURCES]),
    ],
)
def test_a_page_mentions_every_name_that_it_should_list(page, names):
    text = read_page(ROOT / "docs" / page)
    assert not [name for name in names if f"`{name}`" not in text]


@pytest.mark.parametrize("name", PUBLIC_FUNCTIONS)
def test_a_docstring_has_its_arguments_its_result_and_an_example_that_runs(name):
    docstring = inspect.getdoc(PUBLIC_FUNCTIONS[name])
    signature = inspect.signature(PUBLIC_FUNCTIONS[name])
    documented_arguments = re.findall(r"^    (\w+): ", docstring, re.MULTILINE)
    assert documented_arguments == list(signature.parameters)
    returns_something = str(signature.return_annotation) != "None"
    assert ("Returns:" in docstring) == returns_something
    try:
        examples_run = check_python_examples(docstring, name, variables={})
    finally:
        plt.close("all")
    assert examples_run > 1  # The first is only the import.


@pytest.mark.parametrize("class_name", PUBLIC_CLASS_NAMES)
def test_every_public_method_and_property_has_a_docstring(class_name):
    def is_method_or_property(member):
        return isinstance(member, FunctionType | MethodType | property | cached_property)

    members = inspect.getmembers(getattr(ys, class_name), is_method_or_property)
    assert not [name for name, member in members if not name.startswith("_") and not member.__doc__]


@pytest.mark.parametrize(
    "class_name", [name for name in PUBLIC_CLASS_NAMES if is_dataclass(getattr(ys, name))]
)
def test_a_docstring_describes_every_public_field(class_name):
    public_class = getattr(ys, class_name)
    described = re.findall(r"^    (\w+): ", inspect.getdoc(public_class), re.MULTILINE)
    public = [field.name for field in fields(public_class) if not field.name.startswith("_")]
    assert sorted(described) == sorted(public)


def test_no_description_of_a_value_has_a_colon_in_its_first_line():
    """Sphinx would take the words before the colon for the value's type."""
    first_lines = []
    for function in PUBLIC_FUNCTIONS.values():
        first_lines += re.findall(r"^Returns:\n(.*)", inspect.getdoc(function), re.MULTILINE)
    for class_name in PUBLIC_CLASS_NAMES:
        for name, member in inspect.getmembers(getattr(ys, class_name)):
            if isinstance(member, property | cached_property) and not name.startswith("_"):
                first_lines.append(member.__doc__.splitlines()[0])
    assert not [line for line in first_lines if ": " in line]

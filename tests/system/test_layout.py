import ast
import inspect
import re

import pytest
from support import ROOT, python

import yacht_sim as ys

# Each row imports only from itself and the rows above; names on one row do not import each other.
ROWS = [
    ["base"],
    ["game"],
    ["strategy"],
    ["simulation", "daily"],
    ["formats"],
    ["coach", "lab", "env"],
    ["plots", "widgets", "page"],
    ["cli"],
]
ROW_OF = {part: row for row, parts in enumerate(ROWS) for part in parts}
PACKAGE = ROOT / "yacht_sim"
FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def test_imports_go_one_way():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for module in imported(path) if not part.startswith("__") else ():
            assert not module.startswith("."), path
            assert module != "yacht_sim" or part == "cli", path
            if module.startswith("yacht_sim."):
                other = module.split(".")[1]
                assert other == part or ROW_OF[other] < ROW_OF[part], f"{path} imports {module}"


def test_only_the_saved_game_knows_of_browsers_and_it_knows_of_no_recipe():
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name == "browser":
            known = r"recipes\.(?!day$)|calibrat"
            assert not [name for name in imported(path) if re.search(known, name)], path
        else:
            assert "playwright" not in path.read_text(encoding="utf-8").lower(), path


def test_the_parts_of_a_day_import_one_way():
    order = ["recipes", "evidence", "planner", "seed_search", "browser"]
    for path in (PACKAGE / "daily").glob("*/*.py"):
        parts = {
            name.split(".")[2] for name in imported(path) if name.startswith("yacht_sim.daily")
        }
        assert parts <= set(order[: order.index(path.parent.name) + 1]), path


def test_only_the_layout_knows_of_reseeding():
    for path in PACKAGE.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        read = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        assert path.name == "layout.py" or not read & {"counters", "running_on"}, path


def test_no_module_reads_anothers_underscored_names():
    for path in PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        own = {node.name for node in nodes if isinstance(node, FUNCTIONS)}
        for node in nodes:
            if isinstance(getattr(node, "ctx", None), ast.Store):
                own.add(getattr(node, "id", None) or getattr(node, "attr", None))
        read = {node.attr for node in nodes if isinstance(node, ast.Attribute)} - own
        for node in nodes:
            if isinstance(node, ast.ImportFrom):
                read |= {*node.module.split("."), *(alias.name for alias in node.names)}
        public_in_the_standard_library = {"_replace", "_make", "_exit"}
        assert not {
            name for name in read - public_in_the_standard_library if re.match("_[^_]", name)
        }, path


def test_nothing_can_contact_the_site():
    used = {module.split(".")[0] for path in PACKAGE.rglob("*.py") for module in imported(path)}
    assert not used & {"socket", "http", "urllib", "requests", "httpx", "webbrowser"}


@pytest.mark.parametrize(
    ("use", "unused"),
    [
        ("pass", ["numpy", "numba", "pandas", "matplotlib", "typer"]),
        ("ys.load_rules(); ys.day_dice()", ["numba", "pandas"]),
        (
            "ys.plan_day().run; ys.advise(33456); ys.simulate('stand', runs=1)",
            ["pandas", "matplotlib"],
        ),
    ],
)
def test_heavy_libraries_load_on_first_use(use, unused):
    loaded = python("-c", f"import sys, yacht_sim as ys; {use}; print(*sys.modules)").stdout.split()
    assert not set(unused) & set(loaded)


def surface():
    """Every public name, argument and flag, one a line."""
    from typer.main import get_command

    from yacht_sim.cli.app import app

    def described(name, thing):
        if inspect.isfunction(thing):
            parameters = inspect.signature(thing).parameters.values()
            starred = ["*" * (p.kind is p.KEYWORD_ONLY) + p.name for p in parameters]
            yield f"{name}({', '.join(word for word in starred if word != 'self')})"
        elif inspect.ismodule(thing):
            for member in thing.__all__:
                yield from described(f"{name}.{member}", getattr(thing, member))
        else:
            yield name
        if inspect.isclass(thing) and not issubclass(thing, Exception | tuple):
            for member in sorted({*dir(thing), *getattr(thing, "__dataclass_fields__", ())}):
                if not member.startswith("_"):
                    yield from described(f"{name}.{member}", getattr(thing, member, None))

    yield from described("ys", ys)
    for name, command in get_command(app).commands.items():
        flags = (
            flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag[0] == "-"
        )
        yield " ".join(["yacht-sim", name, *flags])


def test_the_public_surface_is_the_one_promised():
    assert list(surface()) == (ROOT / "tests" / "public_surface.txt").read_text().splitlines()

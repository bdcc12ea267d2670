"""The package's modules depend on each other in one direction, and load only what they need."""

import ast
import graphlib
from collections import defaultdict

import pytest
from support import ROOT, run_python

# For a package, its parts in rows. A part may import only from the rows above its own.
LAYERS = {
    "yacht_sim": [
        ["base"],
        ["game"],
        ["strategy"],
        ["simulation", "daily"],
        ["formats"],
        ["coach", "lab", "env"],
        ["plots", "widgets", "page"],
        ["cli"],
        ["__main__"],
    ],
    "yacht_sim.daily": [
        ["recipes"],
        ["planner", "evidence"],
        ["seed_search", "browser"],
        ["sources"],
        ["calibration", "loading"],
        ["calibrating", "day_dice", "saving_game", "today"],
    ],
}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


TREES = {
    module_name(path): ast.parse(path.read_text(encoding="utf-8"))
    for path in (ROOT / "yacht_sim").rglob("*.py")
}


def imported_modules(tree):
    """Return the modules of ours that are imported, even in a function or only for typing."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                names.add(submodule if submodule in TREES else node.module)
    return names & TREES.keys()


IMPORTS = {name: imported_modules(tree) for name, tree in TREES.items()}


def part_of(package, module):
    """Return the part of `package` that holds `module`, or None if it is not inside."""
    if not module.startswith(f"{package}."):
        return None
    return module.removeprefix(f"{package}.").split(".")[0]


@pytest.mark.parametrize("package", LAYERS)
def test_each_part_imports_only_from_the_rows_above_it(package):
    row_of = {part: number for number, row in enumerate(LAYERS[package]) for part in row}
    for module, imported in IMPORTS.items():
        part = part_of(package, module)
        for other in imported:
            other_part = part_of(package, other)
            if part and other_part and part != other_part:
                assert row_of[other_part] < row_of[part], f"{module} imports {other}"


def test_only_the_command_line_imports_the_public_names():
    """They lead to every layer, so they would be a way round the order of the rows."""
    users = {part_of("yacht_sim", name) for name in IMPORTS if "yacht_sim" in IMPORTS[name]}
    assert users == {"cli"}


def test_no_modules_import_each_other_in_a_circle():
    order = list(graphlib.TopologicalSorter(IMPORTS).static_order())  # a circle raises
    assert len(order) == len(TREES)


def test_no_two_modules_define_a_type_of_one_name():
    modules_by_type = defaultdict(set)
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                modules_by_type[node.name].add(module)
            elif isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
                modules_by_type[node.target.id].add(module)
    assert not {name: modules for name, modules in modules_by_type.items() if len(modules) > 1}


def test_no_module_imports_a_private_name():
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                names = [alias.name for alias in node.names if not alias.name.endswith("__")]
                assert not [name for name in names if name.startswith("_")], module


@pytest.mark.parametrize(
    ("code", "unused"),
    [
        ("pass", ["numpy", "numba", "pandas", "matplotlib", "typer"]),
        ("ys.load_rules(); ys.day_dice()", ["numba", "pandas"]),
        (
            "ys.plan_day().run; ys.advise(33456); ys.simulate('stand', runs=1); ys.calibrate",
            ["pandas", "matplotlib", "playwright"],
        ),
    ],
)
def test_heavy_libraries_load_on_first_use(code, unused):
    printed = run_python("-c", f"import sys, yacht_sim as ys; {code}; print(*sys.modules)").stdout
    assert not set(unused) & set(printed.split())

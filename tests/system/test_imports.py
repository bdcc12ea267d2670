"""No modules import each other in a circle, and no two give one name to different types."""

import ast
from collections import defaultdict

from support import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in (ROOT / "yacht_sim").rglob("*.py")
}


def imported(tree):
    """Also in functions and behind `TYPE_CHECKING`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_no_modules_import_each_other_in_a_circle():
    reach = {name: MODULES.keys() & imported(tree) for name, tree in MODULES.items()}
    for between in reach:
        for reached in reach.values():
            if between in reached:
                reached |= reach[between]
    circles = {
        tuple(sorted(other for other in reached if name in reach[other]))
        for name, reached in reach.items()
        if name in reached
    }
    assert not circles, circles


def test_no_two_modules_define_a_type_of_one_name():
    homes = defaultdict(set)
    for module, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name].add(module)
            elif isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
                homes[node.target.id].add(module)
    twice = [f"{name}: {sorted(modules)}" for name, modules in homes.items() if len(modules) > 1]
    assert not twice, "\n".join(twice)

"""Joining a folder of our JavaScript modules into one script that needs no imports."""

import re
from importlib.resources.abc import Traversable

# An import from the same folder, such as `import { roll } from "./dice.js";`
_IMPORT = re.compile(r'^import [^;]*? from "\./(?P<file_name>.+?)";\n', re.MULTILINE)
_EXPORT_KEYWORD = re.compile(r"^export ", re.MULTILINE)


def bundle_scripts(folder: Traversable, entry_point: str = "main.js") -> str:
    """Return one script that holds `entry_point` and all that it imports, directly or not.

    Each module comes after those that it imports, without its `import` statements and `export`
    keywords. The modules then share one scope, so their top-level names must not clash.
    """
    visited = set()
    modules = []

    def add_module(file_name: str) -> None:
        if file_name in visited:
            return
        visited.add(file_name)
        source = (folder / file_name).read_text(encoding="utf-8")
        for statement in _IMPORT.finditer(source):
            add_module(statement["file_name"])
        modules.append(_EXPORT_KEYWORD.sub("", _IMPORT.sub("", source)))

    add_module(entry_point)
    return "".join(modules)

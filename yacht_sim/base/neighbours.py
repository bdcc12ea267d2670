"""The modules beside a user's file, kept apart from any others of the same names.

Python has one table of modules, by name. So two bots that each import a `settings` would share the
first one's, unless each has the table to itself while it runs.
"""

import importlib
import sys
import threading
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

_ONE_AT_A_TIME = threading.RLock()
_NEVER_OURS = {*sys.stdlib_module_names, "__main__", "yacht_sim"}


class _Outside(NamedTuple):
    hidden: dict[str, ModuleType]
    loaded: set[str]
    paths: list[str]
    stdout: Any


class Neighbours:
    """Within it, imports find the folder's own modules, and `print` goes to standard error."""

    def __init__(self, folder: Path) -> None:
        importlib.invalidate_caches()
        self.folder, self._paths, self._depth = folder, [str(folder)], 0
        self._names = set(filter(self._is_ours_to_load, _importable(folder) - _NEVER_OURS))
        self._modules: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        _ONE_AT_A_TIME.acquire()
        self._depth += 1
        if self._depth == 1:
            self._outside = _Outside(self._take_out(), set(sys.modules), list(sys.path), sys.stdout)
            sys.modules.update(self._modules)
            sys.path[:0] = self._paths
            sys.stdout = sys.stderr

    def __exit__(self, *_: object) -> None:
        try:
            self._depth -= 1
            if not self._depth:
                self._leave(self._outside)
        finally:
            _ONE_AT_A_TIME.release()

    def _leave(self, outside: _Outside) -> None:
        """A folder that the file has put on the path is its own too; a library's is not."""
        added = [path for path in map(str, sys.path) if path not in outside.paths]
        for path in added:
            if path not in self._paths and "-packages" not in path:
                self._paths.append(path)
                self._names |= _importable(Path(path)) - outside.loaded - _NEVER_OURS
        sys.path[:] = outside.paths + [path for path in added if path not in self._paths]
        self._modules, sys.stdout = self._take_out(), outside.stdout
        sys.modules.update(outside.hidden)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_depth": 0, "_outside": None}

    def _is_ours_to_load(self, name: str) -> bool:
        """Not one that the program has loaded from here itself."""
        file = getattr(sys.modules.get(name), "__file__", None)
        if not _is_source(self.folder / name):  # a mere folder gives way to a real package
            return not file and not getattr(PathFinder.find_spec(name), "origin", None)
        return not file or not {self.folder, self.folder / name} & {Path(file).resolve().parent}

    def _take_out(self) -> dict[str, ModuleType]:
        tops = [name for name in self._names if name in sys.modules]
        inside = tuple(f"{top}." for top in tops if hasattr(sys.modules[top], "__path__"))
        parts = [name for name in list(sys.modules) if name.startswith(inside)] if inside else []
        return {name: sys.modules.pop(name) for name in tops + parts}


def _importable(folder: Path) -> set[str]:
    try:
        return {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    except OSError:  # on another machine, or unreadable
        return set()


def _is_source(stem: Path) -> bool:
    return stem.with_name(f"{stem.name}.py").is_file() or (stem / "__init__.py").is_file()

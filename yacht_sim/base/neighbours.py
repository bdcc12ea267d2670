"""The modules beside a user's file, kept apart from any others of the same names.

Python has one table of modules, by name. So two bots that each import a `settings` would share the
first one's, unless each has the table to itself while it runs.
"""

import importlib
import sys
import threading
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

_ONE_AT_A_TIME = threading.RLock()


class Neighbours:
    """Within it, imports find the folder's own modules, and `print` goes to standard error."""

    def __init__(self, folder: Path) -> None:
        importlib.invalidate_caches()
        self.folder, self._depth = folder, 0
        self._names = set(filter(self._is_ours_to_load, _importable(folder)))
        self._modules: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        _ONE_AT_A_TIME.acquire()
        self._depth += 1
        if self._depth == 1:
            self._hidden, self._stdout = self._take_out(), sys.stdout
            sys.modules.update(self._modules)
            sys.path.insert(0, str(self.folder))
            sys.stdout = sys.stderr

    def __exit__(self, *_: object) -> None:
        try:
            self._depth -= 1
            if not self._depth:
                self._modules, sys.stdout = self._take_out(), self._stdout
                sys.modules.update(self._hidden)
                with suppress(ValueError):  # the file has taken it off itself
                    sys.path.remove(str(self.folder))
        finally:
            _ONE_AT_A_TIME.release()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_depth": 0, "_hidden": {}, "_stdout": None}

    def _is_ours_to_load(self, name: str) -> bool:
        """Not the standard library's, and not one that the program has loaded from here itself."""
        file = getattr(sys.modules.get(name), "__file__", None)
        if name in sys.stdlib_module_names or name in ("__main__", "yacht_sim"):
            return False
        if not _is_source(self.folder / name):  # a mere folder gives way to a real package
            return not file and not getattr(PathFinder.find_spec(name), "origin", None)
        return not file or not {self.folder, self.folder / name} & {Path(file).resolve().parent}

    def _take_out(self) -> dict[str, ModuleType]:
        tops = [name for name in self._names if name in sys.modules]
        inside = tuple(f"{top}." for top in tops if hasattr(sys.modules[top], "__path__"))
        names = (
            [*tops, *(name for name in list(sys.modules) if name.startswith(inside))]
            if inside
            else tops
        )
        return {name: sys.modules.pop(name) for name in names}


def _importable(folder: Path) -> set[str]:
    try:
        return {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    except OSError:  # on another machine, or unreadable
        return set()


def _is_source(stem: Path) -> bool:
    return stem.with_name(f"{stem.name}.py").is_file() or (stem / "__init__.py").is_file()

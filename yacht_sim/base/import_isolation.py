"""Keeping the modules beside a user's Python file apart from others of the same names.

Python has one table of modules, `sys.modules`, keyed by name. If `alice/bot.py` and `bob/bot.py`
each import their own `settings.py`, both would get whichever was imported first. So each file
gets an `ImportIsolation`, which swaps its folder's modules into the table while its code runs.
"""

import importlib
import sys
import threading
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

# All threads share `sys.modules`, so only one at a time may be inside an isolation.
_LOCK = threading.RLock()
_NEVER_ISOLATED = {*sys.stdlib_module_names, "__main__", "yacht_sim"}


class _OuterState(NamedTuple):
    """What the program had before an isolation was entered."""

    hidden_modules: dict[str, ModuleType]  # taken out of `sys.modules`, since their names clash
    module_names: set[str]  # all that stayed in `sys.modules`
    search_path: list[str]
    stdout: Any


class ImportIsolation:
    """A context in which imports find the modules of one folder first.

    It can be entered many times, and blocks may nest. Inside it `print` goes to standard error,
    so that a user's code cannot spoil the results on standard output.
    """

    def __init__(self, folder: Path) -> None:
        importlib.invalidate_caches()
        self.folder = folder
        self._search_path = [str(folder)]
        self._depth = 0
        # The top-level names that are isolated, and the modules imported under them so far.
        candidates = _importable_names(folder) - _NEVER_ISOLATED
        self._names = {name for name in candidates if self._should_isolate(name)}
        self._modules: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        _LOCK.acquire()
        self._depth += 1
        if self._depth == 1:
            self._swap_in()

    def __exit__(self, *exception: object) -> None:
        try:
            self._depth -= 1
            if self._depth == 0:
                self._swap_out()
        finally:
            _LOCK.release()

    def __getstate__(self) -> dict[str, Any]:
        """A copy that is sent to another process starts as one that has not been entered."""
        return vars(self) | {"_depth": 0, "_outer": None}

    def _swap_in(self) -> None:
        hidden_modules = self._pop_isolated_modules()
        self._outer = _OuterState(hidden_modules, set(sys.modules), list(sys.path), sys.stdout)
        sys.modules.update(self._modules)
        sys.path[:0] = self._search_path
        sys.stdout = sys.stderr

    def _swap_out(self) -> None:
        self._restore_search_path()
        self._modules = self._pop_isolated_modules()
        sys.stdout = self._outer.stdout
        sys.modules.update(self._outer.hidden_modules)

    def _restore_search_path(self) -> None:
        """Take our folders off `sys.path`, with any that the user's code has added to it.

        Those are isolated too from here on. A folder that an installed library added stays.
        """
        library_folders = []
        for folder in map(str, sys.path):
            if folder in self._outer.search_path or folder in self._search_path:
                continue
            if "-packages" in folder:  # site-packages or dist-packages
                library_folders.append(folder)
            else:
                self._search_path.append(folder)
                new_names = _importable_names(Path(folder)) - self._outer.module_names
                self._names |= new_names - _NEVER_ISOLATED
        sys.path[:] = self._outer.search_path + library_folders

    def _should_isolate(self, name: str) -> bool:
        """Return whether a file or subfolder of this name should be private to the user's file."""
        imported_file = getattr(sys.modules.get(name), "__file__", None)
        if not _is_module_or_package(self.folder, name):
            # As in Python itself, a folder without `__init__.py` gives way to a real package.
            installed_file = getattr(PathFinder.find_spec(name), "origin", None)
            return not imported_file and not installed_file
        if not imported_file:
            return True
        # If the program has itself imported this very module, the user's file shares it.
        return Path(imported_file).resolve().parent not in (self.folder, self.folder / name)

    def _pop_isolated_modules(self) -> dict[str, ModuleType]:
        """Remove the isolated names and their submodules from `sys.modules`, and return them."""
        names = [name for name in self._names if name in sys.modules]
        packages = tuple(f"{name}." for name in names if hasattr(sys.modules[name], "__path__"))
        if packages:
            names += [name for name in list(sys.modules) if name.startswith(packages)]
        return {name: sys.modules.pop(name) for name in names}


def _importable_names(folder: Path) -> set[str]:
    try:
        return {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    except OSError:  # The folder is on another machine, or cannot be read.
        return set()


def _is_module_or_package(folder: Path, name: str) -> bool:
    return (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file()

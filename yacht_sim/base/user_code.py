"""Functions that the user names, from a module or from a Python file."""

import functools
import importlib
import inspect
import os
import pickle
import sys
import types
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import decode, read_bytes, to_path
from yacht_sim.base.names import choose
from yacht_sim.base.neighbours import Neighbours


class FileFunction:
    """A function from a file. It runs among that file's own neighbours."""

    def __init__(self, func: Callable[..., Any], neighbours: Neighbours) -> None:
        self.func, self.neighbours = func, neighbours

    def __call__(self, *values: Any, **named: Any) -> Any:
        with self.neighbours:
            result = self.func(*values, **named)
        return self._stepped(result) if isinstance(result, types.GeneratorType) else result

    def _stepped(self, generator: Iterator[Any]) -> Iterator[Any]:
        while True:
            with self.neighbours:
                item = next(generator, generator)
            if item is generator:
                return
            yield item

    def __getattr__(self, name: str) -> Any:
        return inspect.signature(self.func) if name == "__signature__" else getattr(self.func, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """The neighbours travel with it, whatever another machine has by their names."""
        import cloudpickle

        with Neighbours(self.neighbours.folder):  # which hides this process's own of those names
            return _unpacked, (cloudpickle.dumps((self.func, self.neighbours)),)


def at_home(function: object) -> AbstractContextManager[None]:
    """To hold around many calls, so that a file's neighbours are not put in place for each."""
    if isinstance(function, functools.partial):
        return at_home(function.func)
    return function.neighbours if isinstance(function, FileFunction) else nullcontext()


def _unpacked(packed: bytes) -> FileFunction:
    return FileFunction(*pickle.loads(packed))  # from `__reduce__` above, never from a file


def load_function(
    home: str, name: str, argument: str, failure: type[YachtError]
) -> Callable[..., Any]:
    """`argument` is what the function should take, and `failure` the error if it will not load."""
    is_file = home.lower().endswith(".py")
    source = decode(read_bytes(home)) if is_file else ""
    neighbours = Neighbours(to_path(home).resolve().parent) if is_file else None
    try:
        found = vars(_run_file(source, home, neighbours) if neighbours else _import(home))
    except (Exception, SystemExit) as error:
        raise failure(
            f"cannot load {home}: {type(error).__name__}: {error}. Check its name and its code."
        ) from error
    if not callable(found.get(name)):
        functions = [key for key in found if callable(found[key]) and not key.startswith("_")]
        if not functions:
            raise YachtError(f"{home} defines no function. Add def {name}({argument}).")
        name = choose(name, functions, f"function in {home}")
    function: Callable[..., Any] = found[name]
    return FileFunction(function, neighbours) if neighbours else function


def _import(module: str) -> types.ModuleType:
    """As in `python -m`, the current folder's modules can be imported, now and later."""
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    sys.path.insert(0, folder)
    try:
        return importlib.import_module(module)
    finally:
        sys.path.remove(folder)


def _run_file(source: str, path: str, neighbours: Neighbours) -> types.ModuleType:
    module = types.ModuleType(f"user_{os.urandom(4).hex()}")
    module.__file__ = path
    # Registered while it runs, for dataclasses; not afterwards, so that it ships by value.
    sys.modules[module.__name__] = module
    try:
        with neighbours:
            exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module

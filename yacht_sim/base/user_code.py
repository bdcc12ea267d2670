"""Loading a function that the user names, from an importable module or from a Python file.

A function from a file is wrapped in a `FileFunction`, so that it imports the modules in its own
folder, even when another of the user's files has modules of the same names.
"""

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

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.files import decode, read_bytes, to_path
from yacht_sim.base.import_isolation import ImportIsolation
from yacht_sim.base.names import match_name


class FileFunction:
    """A function from a user's file, which always runs inside that file's `ImportIsolation`."""

    def __init__(self, func: Callable[..., Any], isolation: ImportIsolation) -> None:
        self.func = func
        self.isolation = isolation

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with self.isolation:
            result = self.func(*args, **kwargs)
        if isinstance(result, types.GeneratorType):
            return self._iterate_in_isolation(result)
        return result

    def _iterate_in_isolation(self, generator: Iterator[Any]) -> Iterator[Any]:
        """Enter the isolation for each item, since a generator's code runs after the call."""
        while True:
            with self.isolation:
                try:
                    item = next(generator)
                except StopIteration:
                    return
            yield item

    def __getattr__(self, name: str) -> Any:
        """Show the wrapped function's signature and attributes as our own."""
        if name == "__signature__":
            return inspect.signature(self.func)
        return getattr(self.func, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the function together with the code of the modules that it has imported."""
        import cloudpickle

        # cloudpickle sends only the name of a module that it finds in `sys.modules`, and another
        # machine may lack that module. The function's own isolation may be active just now, so a
        # new, empty one is entered, which takes the user's modules out of `sys.modules`.
        with ImportIsolation(self.isolation.folder):
            pickled = cloudpickle.dumps((self.func, self.isolation))
        return _unpickle_file_function, (pickled,)


def _unpickle_file_function(pickled: bytes) -> FileFunction:
    func, isolation = pickle.loads(pickled)  # These bytes come from `__reduce__`, never a file.
    return FileFunction(func, isolation)


def import_isolation_of(function: object) -> AbstractContextManager[None]:
    """Return the import isolation of a function from a file, or else a context that does nothing.

    Holding it around many calls is faster than letting each call swap the modules in and out.
    """
    if isinstance(function, functools.partial):
        return import_isolation_of(function.func)
    if isinstance(function, FileFunction):
        return function.isolation
    return nullcontext()


def load_function(
    location: str, name: str, parameter: str, error_type: type[YachtError]
) -> Callable[..., Any]:
    """Return the function called `name` in a Python file or a module.

    Args:
        location: A path that ends in `.py`, or else the name of a module.
        name: The function's name, in any case or spacing.
        parameter: The argument's name, such as "state", for the example in an error message.
        error_type: The error to raise if importing or running the code fails.
    """
    isolation = None
    source = ""
    if location.lower().endswith(".py"):
        data = read_bytes(location)
        with prefix_errors(location):
            source = decode(data)
        isolation = ImportIsolation(to_path(location).resolve().parent)

    try:
        module = _run_file(source, location, isolation) if isolation else _import_module(location)
    except (Exception, SystemExit) as error:
        raise error_type(
            f"cannot load {location}: {type(error).__name__}: {error}. Check its name and its code."
        ) from error

    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if name not in functions:
        public_names = [key for key in functions if not key.startswith("_")]
        if not public_names:
            raise YachtError(f"{location} defines no function. Add def {name}({parameter}).")
        name = match_name(name, public_names, f"function in {location}")
    function: Callable[..., Any] = functions[name]
    return FileFunction(function, isolation) if isolation else function


def _import_module(name: str) -> types.ModuleType:
    """Import a module, looking in the current folder first, as `python -m` does."""
    folder = str(Path.cwd())
    # The folder goes on the path twice. The first entry is removed after this import, and the last
    # stays for any imports that the module makes later.
    if folder not in sys.path:
        sys.path.append(folder)
    sys.path.insert(0, folder)
    try:
        return importlib.import_module(name)
    finally:
        sys.path.remove(folder)


def _run_file(source: str, path: str, isolation: ImportIsolation) -> types.ModuleType:
    """Run a file's source as a new module with a random name, and return the module."""
    module = types.ModuleType(f"user_{os.urandom(4).hex()}")
    module.__file__ = path
    # A dataclass needs its module to be registered while it is defined. Afterwards the module is
    # removed, so that cloudpickle sends the code of its functions and not just their names.
    sys.modules[module.__name__] = module
    try:
        with isolation:
            exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module

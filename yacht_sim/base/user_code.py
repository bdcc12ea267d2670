"""Functions that the user names, from a module or from a Python file."""

import importlib
import os
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import decode, read_bytes, to_path
from yacht_sim.base.names import choose


def load_function(
    home: str, name: str, argument: str, failure: type[YachtError]
) -> Callable[..., Any]:
    """`argument` is what the function should take, and `failure` the error if it will not load."""
    found = vars(_load_module(home, failure))
    if not callable(found.get(name)):
        functions = [key for key in found if callable(found[key]) and not key.startswith("_")]
        if not functions:
            raise YachtError(f"{home} defines no function. Add def {name}({argument}).")
        name = choose(name, functions, f"function in {home}")
    function: Callable[..., Any] = found[name]
    return function


def _load_module(home: str, failure: type[YachtError]) -> types.ModuleType:
    is_path = home.lower().endswith(".py")
    source = decode(read_bytes(home)) if is_path else ""
    # As when Python runs a script, the file's neighbours can be imported.
    folder = str(to_path(home).resolve().parent if is_path else Path.cwd())
    sys.path.insert(0, folder)
    try:
        return _run_file(source, home) if is_path else importlib.import_module(home)
    except Exception as error:
        raise failure(
            f"cannot load {home}: {type(error).__name__}: {error}. Check its name and its code."
        ) from error
    finally:
        sys.path.remove(folder)


def _run_file(source: str, path: str) -> types.ModuleType:
    module = types.ModuleType(f"user_{os.urandom(4).hex()}")
    module.__file__ = path
    # Registered while it runs, for dataclasses; not afterwards, so that it ships by value.
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module

"""The one way in which this package compiles a function."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from yacht_sim.base.progress import note

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache the code if any folder allows.

    The cache notices edits to one file only, so a kernel and its callees share a file, and
    tables arrive as arguments. Nothing checks bounds: callers validate first.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**options)(function))


@functools.cache
def _explain_the_wait() -> None:
    note("Compiling for this processor. It takes some seconds, and is kept for next time.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if str(started.data["dispatcher"].py_func.__module__).startswith("yacht_sim."):
            _explain_the_wait()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())

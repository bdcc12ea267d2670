"""The one way in which this package compiles a function."""

import _thread
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from yacht_sim.base.progress import note

Function = TypeVar("Function", bound=Callable[..., Any])


# Counting references to arrays is much of the code that Numba makes, and so of its compiling time.
# Without it nothing can be allocated, so scratch arrays come from the caller.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache the code if any folder allows.

    The cache notices edits to one file only, so a kernel and its callees share a file, and
    tables arrive as arguments. Nothing checks bounds: callers validate first.
    """
    return cast(Function, _cached(_compiled(function)))


def allocating_kernel(function: Function) -> Function:
    return cast(Function, _cached(_compiled(function, _nrt=True)))


def inner(function: Function) -> Function:
    """A part that only kernels call. It has no way in from Python, which spares compiling one."""
    return cast(Function, _compiled(function, no_cpython_wrapper=True))


def awaits_its_cache(compiled: Any) -> bool:
    """Whether a kernel can be cached and is not yet. If so, the user is told of the wait."""
    if awaits := getattr(getattr(compiled, "_cache", None), "empty", False):
        _explain_the_wait()
    return awaits


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is left to the user's own code. In plain Python our integers would wrap."""
    asked, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = asked


def _compiled(function: Function, **options: bool) -> Any:
    with _jit_enabled():
        return numba.njit(**_OPTIONS | options)(function)


def _cached(compiled: Any) -> Any:
    with suppress(Exception):  # no folder can be written, or Numba's private classes have moved
        from yacht_sim.base.code_cache import CodeCache

        compiled._cache = CodeCache(compiled.py_func)
    return compiled


@functools.cache
def _explain_the_wait() -> None:
    note("Compiling for this processor. It takes some seconds, and is kept for next time.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Says why there is a wait, sees that Ctrl-C ends it, and lets Numba compile its own parts."""

    def __init__(self) -> None:
        self.hooks: list[Callable[[Any], Any]] = []  # Numba compiles on one thread at a time
        self.interrupt: threading.Timer | None = None
        self.settings = ExitStack()

    def on_start(self, started: Any) -> None:
        if _is_ours(started):
            _explain_the_wait()
            self.settings.enter_context(_jit_enabled())
            self.hooks.append(sys.unraisablehook)
            sys.unraisablehook = self.pass_on_ctrl_c

    def on_end(self, ended: Any) -> None:
        if _is_ours(ended):
            sys.unraisablehook = self.hooks.pop()
            if not self.hooks:
                self.settings.close()
            if self.interrupt and self.interrupt.is_alive():  # before any error that it caused
                self.interrupt.cancel()
                raise KeyboardInterrupt

    def pass_on_ctrl_c(self, lost: Any) -> None:
        """Ctrl-C often lands in one of LLVM's finalisers or callbacks, where Python drops it."""
        if issubclass(lost.exc_type, KeyboardInterrupt):
            self.interrupt = threading.Timer(0.05, _thread.interrupt_main)
            self.interrupt.start()
        else:
            self.hooks[0](lost)


def _is_ours(compiling: Any) -> bool:
    return str(compiling.data["dispatcher"].py_func.__module__).startswith("yacht_sim.")


event.register("numba:compile", _CompileListener())

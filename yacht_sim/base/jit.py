"""The decorators with which this package compiles functions with Numba.

A kernel is a compiled function that Python calls. Importing this module also registers a listener
with Numba, which tells the user why there is a wait and makes Ctrl-C work during it.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from yacht_sim.base.interrupts import rescue_ctrl_c
from yacht_sim.base.progress import note

Function = TypeVar("Function", bound=Callable[..., Any])

_NUMBA_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",  # Division is not checked for zero.
    "no_cfunc_wrapper": True,  # No C code calls a kernel, so that entry point is not compiled.
    # Numba's runtime counts references to arrays, which accounts for much of the compiling time.
    # Without it a kernel cannot allocate, so scratch arrays come from the caller.
    "_nrt": False,
}


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and cache the code on disk if that is possible.

    A kernel releases the GIL and cannot allocate arrays. It does not check bounds, so its callers
    validate first. The cache notices edits only to the kernel's own file, so the functions that it
    calls must be in that file, and tables must arrive as arguments.
    """
    return cast(Function, _add_disk_cache(_njit(function)))


def allocating_kernel(function: Function) -> Function:
    """Like `kernel`, but the function may allocate arrays, and takes longer to compile."""
    return cast(Function, _add_disk_cache(_njit(function, _nrt=True)))


def kernel_helper(function: Function) -> Function:
    """Compile a function that only kernels call.

    To save time no entry point for Python is compiled, so a call from Python would crash.
    """
    return cast(Function, _njit(function, no_cpython_wrapper=True))


def _njit(function: Function, **extra_options: bool) -> Any:
    options = _NUMBA_OPTIONS | extra_options
    with _jit_enabled():
        return numba.njit(**options)(function)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Override NUMBA_DISABLE_JIT within the block, so that it affects only the user's own code.

    Our kernels rely on fixed-width integers, and would give other results as plain Python.
    """
    users_setting = numba.config.DISABLE_JIT
    numba.config.DISABLE_JIT = False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = users_setting


def _add_disk_cache(dispatcher: Any) -> Any:
    # This fails if no folder can be written, or if Numba's private classes have changed. The
    # kernel then still works, but is compiled in every process.
    with suppress(Exception):
        from yacht_sim.base.code_cache import CodeCache

        dispatcher._cache = CodeCache(dispatcher.py_func)
    return dispatcher


@functools.cache  # so that the note appears only once
def _explain_the_wait() -> None:
    note("Compiling for this processor. It takes some seconds, and is kept for next time.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Does three things while Numba compiles one of our functions.

    - It tells the user why there is a wait.
    - It overrides NUMBA_DISABLE_JIT, since Numba compiles helpers of its own along the way.
    - It rescues Ctrl-C, which often arrives in one of LLVM's finalisers or callbacks.
    """

    def __init__(self) -> None:
        # This is a stack, because compiling a function compiles those that it calls. It needs no
        # lock, because Numba compiles on one thread at a time.
        self.cleanups: list[ExitStack] = []

    def on_start(self, compile_event: Any) -> None:
        if _is_our_function(compile_event):
            _explain_the_wait()
            cleanup = ExitStack()
            cleanup.enter_context(_jit_enabled())
            cleanup.enter_context(rescue_ctrl_c())
            self.cleanups.append(cleanup)

    def on_end(self, compile_event: Any) -> None:
        if _is_our_function(compile_event):
            self.cleanups.pop().close()


def _is_our_function(compile_event: Any) -> bool:
    """Return whether it was made by this module's decorators. A user's Numba policy is not."""
    dispatcher = compile_event.data["dispatcher"]
    has_our_options = dispatcher.targetoptions.get("no_cfunc_wrapper", False)
    return has_our_options and str(dispatcher.py_func.__module__).startswith("yacht_sim.")


event.register("numba:compile", _CompileListener())

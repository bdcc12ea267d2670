"""Compiling on a second core. Numba compiles one function at a time, so that takes a process."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from yacht_sim.base.pool import count_workers

# Numba would import SciPy, which no kernel needs. `os._exit` skips Python's slow shutdown.
_SCRIPT = """
import gc, os, sys, yacht_sim as ys
gc.disable()
sys.modules["scipy"] = None
{}
os._exit(0)
"""


@contextmanager
def compiling_ahead(module: str, kernel: str, call: str) -> Iterator[None]:
    """If a kernel is not in the cache, let `call` put it there while we do other work."""
    # Imported here, so that the command line starts without Numba.
    from yacht_sim.base.jit import awaits_its_cache

    if count_workers(None) < 2 or not awaits_its_cache(getattr(import_module(module), kernel)):
        yield
        return
    from yacht_sim.base.code_cache import helpers

    command, quiet = [sys.executable, "-P", "-c", _SCRIPT.format(call)], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as helper:
        helpers[module] = helper
        try:
            yield
        finally:
            helpers.pop(module).kill()

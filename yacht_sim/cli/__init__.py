"""The command line. It only parses arguments and prints results; the library does the work.

Each command has a module, which `app` lists. They import the library lazily, through `yacht_sim`'s
public names or inside a function, so that a command loads only the parts that it uses.
"""

import atexit
import gc
import io
import os
import sys
import warnings
from contextlib import suppress

from yacht_sim.base.errors import YachtError
from yacht_sim.base.interrupts import rescue_ctrl_c
from yacht_sim.base.pool import is_busy_in_background
from yacht_sim.base.wording import escape_unprintable


def main() -> None:
    # Importing Numba makes many objects and no garbage. Letting the garbage collector scan them,
    # at the start and again at exit, would take a fifth of a short command's time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    os.environ["MPLBACKEND"] = "agg"  # charts go to files, and Jupyter's setting may not load here
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        _run_and_flush()
    except SystemExit as stop:
        # Python's orderly shutdown takes Numba's compiler apart, which crashes a thread that is
        # still using it. Every file has been written by now, and the output flushed.
        if is_busy_in_background() and isinstance(stop.code, int):
            os._exit(stop.code)
        raise


def _run_and_flush() -> None:
    try:
        try:
            with rescue_ctrl_c():
                run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        # The library reports its own files' errors, so this one came from writing the output.
        # Whatever is still buffered is thrown away, or Python would fail on it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader closed the pipe, as `head` does
            sys.exit(1)
        _print_problem("Error", f"cannot go on: {error}. If the output's disk is full, make room.")
        sys.exit(2)
    except MemoryError:
        _print_problem("Error", "there is not enough memory. Ask for less, or use smaller rules.")
        sys.exit(2)


def run(arguments: list[str]) -> None:
    from yacht_sim.cli.app import app

    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _print_problem("Warning", message)
            app(arguments, prog_name="yacht-sim")
    except YachtError as error:
        _print_problem("Error", error)
        sys.exit(2)


def _print_problem(kind: str, message: object) -> None:
    with suppress(OSError):
        print(f"{kind}: {escape_unprintable(message)}", file=sys.stderr)

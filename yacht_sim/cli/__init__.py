"""The command line. It parses and prints; the library does the rest.

Commands reach the library through `yacht_sim`'s lazy names, so that each loads only what it uses.
"""

import atexit
import gc
import io
import os
import sys
import warnings

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import printable


def main() -> None:
    # Loading Numba makes many objects and no garbage. Sweeping them, on the way in and again on
    # the way out, would be a fifth of a short command's time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        try:
            run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def run(arguments: list[str]) -> None:
    from yacht_sim.cli.app import app

    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain("Warning", message)
            app(arguments, prog_name="yacht-sim")
    except YachtError as error:
        _complain("Error", error)
        sys.exit(2)


def _complain(kind: str, message: object) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)

"""Making sure that Ctrl-C stops the program, even if it arrives at an awkward moment.

Python raises `KeyboardInterrupt` in whatever code is running. If that is a finaliser, or a callback
from C, there is no caller to receive it, so Python hands it to `sys.unraisablehook` and carries on.
Numba runs much code of both kinds, and every import runs a little.
"""

import _thread
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# A dropped Ctrl-C is sent again after this delay, when the code that dropped it has returned.
_SECONDS_BEFORE_RESENDING = 0.05


@contextmanager
def rescue_ctrl_c() -> Iterator[None]:
    """Send again any Ctrl-C that Python drops within the block."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Only the main thread receives Ctrl-C.
        return

    earlier_hook = sys.unraisablehook
    timer: threading.Timer | None = None

    def resend_ctrl_c(unraisable: Any) -> None:
        nonlocal timer
        if issubclass(unraisable.exc_type, KeyboardInterrupt):
            timer = threading.Timer(_SECONDS_BEFORE_RESENDING, _thread.interrupt_main)
            timer.start()
        else:
            earlier_hook(unraisable)

    sys.unraisablehook = resend_ctrl_c
    try:
        yield
    finally:
        sys.unraisablehook = earlier_hook
        # A dropped Ctrl-C can make the block fail. Raise it now, ahead of any such error.
        if timer and timer.is_alive():
            timer.cancel()
            raise KeyboardInterrupt

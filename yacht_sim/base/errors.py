"""The errors that users see. Each message says what is wrong, and then how to put it right."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from yacht_sim.base.wording import escape_unprintable

# A notebook's traceback leaves out the frames of these packages.
_HIDDEN_PACKAGES = {"yacht_sim", "IPython", *sys.stdlib_module_names}


class YachtError(ValueError):
    """Input that cannot be used."""

    def _render_traceback_(self) -> list[str]:
        """Return the traceback that IPython shows: the message, then only the user's own code."""
        lines = [f"{type(self).__name__}: {escape_unprintable(self)}", *_format_user_frames(self)]
        if self.__cause__ is not None:
            lines += _format_user_frames(self.__cause__)
        return lines


class MisfitError(YachtError):
    """A move that these rules forbid, though other settings might allow it."""


class SavedGameError(YachtError):
    """A saved game could not be played."""


class PolicyError(YachtError):
    """A policy raised, or made a keep that the dice do not allow."""


class UnsteadyPolicyError(PolicyError):
    """A policy gave two answers for one state, so no table can stand for it."""


@contextmanager
def prefix_errors(location: object) -> Iterator[None]:
    """Prefix any `YachtError` from the block with `location`, such as a file, line or setting."""
    try:
        yield
    except YachtError as error:
        raise type(error)(f"{location}: {error}") from error.__cause__


def _format_user_frames(error: BaseException) -> list[str]:
    user_frames = []
    for frame, line_number in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in _HIDDEN_PACKAGES:
            user_frames.append((frame, line_number))
    return [entry.rstrip() for entry in traceback.StackSummary.extract(user_frames).format()]

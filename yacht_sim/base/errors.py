"""The errors that users see. Each message names the cause and the mend."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from yacht_sim.base.wording import printable

_NOT_THE_USERS = {"yacht_sim", "IPython", *sys.stdlib_module_names}


class YachtError(ValueError):
    """Input that cannot be used."""

    def _render_traceback_(self) -> list[str]:
        """What IPython and notebooks show: the message, and then only the user's own lines."""
        lines = [f"{type(self).__name__}: {printable(self)}"]
        for error in filter(None, (self, self.__cause__)):
            theirs = (
                (frame, line)
                for frame, line in traceback.walk_tb(error.__traceback__)
                if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_USERS
            )
            lines += map(str.rstrip, traceback.StackSummary.extract(theirs).format())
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
def located(where: object) -> Iterator[None]:
    """Start any error of ours with the file, line or setting that it came from."""
    try:
        yield
    except YachtError as error:
        raise type(error)(f"{where}: {error}") from error.__cause__

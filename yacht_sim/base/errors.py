"""The errors that users see. Each message names the cause and the mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class YachtError(ValueError):
    """Input that cannot be used."""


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

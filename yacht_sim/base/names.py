"""Matching the names that people type, in any case or spacing, against the names that we know.

A name that matches none is refused, with the nearest known name as a suggestion. In these
functions `what` says what the name stands for, such as "policy", and appears in the error.
"""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from yacht_sim.base.errors import YachtError

Name = TypeVar("Name", bound=str)

_MAX_CHOICES_LISTED = 40
# How alike two names must be, from 0 to 1, for one to be suggested or taken for a misspelling.
_SIMILARITY_TO_SUGGEST = 0.5
_SIMILARITY_OF_A_MISSPELLING = 0.7


def normalize_name(name: object) -> str:
    """Return `name` in lower case, without spaces, hyphens or underscores.

    So `Full House`, `full-house` and `full_house` all give `fullhouse`.
    """
    return re.sub(r"[\s_-]+", "", str(name)).casefold()


def match_name(name: object, known: Collection[Name], what: str, *, otherwise: str = "") -> Name:
    """Return the one of `known` that matches `name`, or raise an error that lists the choices.

    `otherwise` ends that list with anything else that the caller accepts, such as a file's path.
    """
    by_normal_form = {normalize_name(option): option for option in known}
    typed = normalize_name(name)
    if typed in by_normal_form:
        return by_normal_form[typed]

    nearest = difflib.get_close_matches(typed, by_normal_form, n=1, cutoff=_SIMILARITY_TO_SUGGEST)
    suggestion = f" Did you mean '{by_normal_form[nearest[0]]}'?" if nearest else ""
    if len(known) > _MAX_CHOICES_LISTED:
        raise YachtError(f"unknown {what} {name!r}.{suggestion or ' Check its spelling.'}")
    choices = ", ".join(known)
    if otherwise:
        choices += f"; or {otherwise}"
    raise YachtError(f"unknown {what} {name!r}.{suggestion} Choose from: {choices}.")


def resembles(name: str, known: Collection[str]) -> bool:
    """Return whether `name` is one of `known`, or a slight misspelling of one."""
    nearest = difflib.get_close_matches(
        normalize_name(name), known, n=1, cutoff=_SIMILARITY_OF_A_MISSPELLING
    )
    return bool(nearest)


def match_keys(table: object, known: Collection[str], what: str) -> dict[str, Any]:
    """Return a copy of `table` with each key spelt as in `known`.

    This raises if `table` is not a mapping, or if a key is unknown or is given twice.
    """
    if not isinstance(table, Mapping):
        raise YachtError(f"expected a table of {what} = value, not {table!r}.")
    respelt: dict[str, Any] = {}
    for key, value in table.items():
        name = match_name(key, known, what)
        if name in respelt:
            raise YachtError(f"the {what} '{name}' is given twice. Keep one.")
        respelt[name] = value
    return respelt


def number_duplicates(names: Iterable[str]) -> list[str]:
    """Return `names` with any repeats numbered, so that a second `stand` is `stand (2)`."""
    distinct: list[str] = []
    for name in names:
        candidate = name
        number = 1
        while candidate in distinct:
            number += 1
            candidate = f"{name} ({number})"
        distinct.append(candidate)
    return distinct


def to_bool(value: object, what: str) -> bool:
    """Return the bool that `value` stands for. It may be a bool, or a word such as `yes`."""
    word = str(value).strip().lower()
    if word in ("true", "yes", "on", "1"):
        return True
    if word in ("false", "no", "off", "0"):
        return False
    raise YachtError(f"{what} must be true or false, not {value!r}.")

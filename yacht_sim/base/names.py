"""Names as people write them: any case or spacing, and a suggestion when misspelt."""

import difflib
import itertools
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from yacht_sim.base.errors import YachtError

Name = TypeVar("Name", bound=str)

_MOST_LISTED = 40


def fold(name: object) -> str:
    """`Full House`, `full-house` and `full_house` fold to the same text."""
    return re.sub(r"[\s_-]+", "", str(name)).casefold()


def choose(name: object, known: Collection[Name], what: str, *, otherwise: str = "") -> Name:
    """The known name that `name` spells. `otherwise` tells of any other form that serves."""
    folded = {fold(option): option for option in known}
    if fold(name) in folded:
        return folded[fold(name)]
    nearest = difflib.get_close_matches(fold(name), folded, n=1, cutoff=0.5)
    guess = f" Did you mean '{folded[nearest[0]]}'?" if nearest else ""
    choices = ", ".join(known) + (f"; or {otherwise}" if otherwise else "")
    if len(known) > _MOST_LISTED:
        raise YachtError(f"unknown {what} {name!r}.{guess or ' Check its spelling.'}")
    raise YachtError(f"unknown {what} {name!r}.{guess} Choose from: {choices}.")


def resembles(name: str, known: Collection[str]) -> bool:
    """Whether it is one of them, give or take a slip."""
    return bool(difflib.get_close_matches(fold(name), known, n=1, cutoff=0.7))


def settings(table: object, known: Collection[str], what: str) -> dict[str, Any]:
    """`table` with every key respelt as the known name, none unknown and none twice."""
    if not isinstance(table, Mapping):
        raise YachtError(f"expected a table of {what} = value, not {table!r}.")
    respelt: dict[str, Any] = {}
    for key, value in table.items():
        name = choose(key, known, what)
        if name in respelt:
            raise YachtError(f"the {what} '{name}' is given twice. Keep one.")
        respelt[name] = value
    return respelt


def told_apart(names: Iterable[str]) -> list[str]:
    """The second of a name becomes `name (2)`."""
    distinct: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} ({number})" if number > 1 else name for number in itertools.count(1))
        distinct[next(option for option in numbered if option not in distinct)] = None
    return list(distinct)


def switch(value: object, what: str) -> bool:
    """On or off, from a bool or from a word such as `true` or `no`."""
    on, off = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
    if str(value).strip().lower() not in on + off:
        raise YachtError(f"{what} must be true or false, not {value!r}.")
    return str(value).strip().lower() in on

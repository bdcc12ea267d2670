"""Reading and checking numbers and lists, given as Python values or as text that people type.

In these functions `what` names the argument or setting, such as "runs", and appears in the error.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

from yacht_sim.base.errors import YachtError

# A whole number as a user may give it: 1000000, 1e6 or "1M".
Count: TypeAlias = int | float | str

_NUMBER_WITH_UNIT = re.compile(
    r"(?P<number>[+-]?\d{1,30}(\.\d{1,30})?(e[+-]?\d{1,2})?) ?(?P<unit>[kmb]?)"
)
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
# 1,000,000 or 1 000 000
_GROUPED_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")
# 1.000, which is a thousand in some countries and one in others
_AMBIGUOUS_DOT = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def to_whole_number(value: object, what: str, minimum: int, maximum: int) -> int:
    """Return `value` as an int from `minimum` to `maximum`, or raise.

    Text such as `1e6`, `1,000,000` or `1M` is accepted. A fraction is refused, not rounded.
    """
    number = _parse_int(value, what) if isinstance(value, str) else _as_int(value)
    if number is None or not minimum <= number <= maximum:
        shown = repr(value) if isinstance(value, str) else value
        raise YachtError(
            f"{what} must be a whole number from {minimum:,} to {maximum:,}, not {shown}."
        )
    return number


def _as_int(value: object) -> int | None:
    """Return the int that equals `value`, or None if there is none. A bool is not a number."""
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and float(value).is_integer():
        return int(float(value))
    return None


def _parse_int(typed: str, what: str) -> int | None:
    """Return the int that `typed` spells, or None if it does not spell one."""
    text = " ".join(typed.lower().replace("_", "").split())
    if _AMBIGUOUS_DOT.fullmatch(text):
        raise YachtError(f"{what} {typed!r} could be thousands or a fraction. Leave out the dot.")
    if _GROUPED_IN_THOUSANDS.fullmatch(text):
        text = re.sub(r"[, ]", "", text)
    match = _NUMBER_WITH_UNIT.fullmatch(text)
    if not match:
        return None
    number = Decimal(match["number"]) * _UNITS[match["unit"]]  # A float would round a long seed.
    return int(number) if number == int(number) else None


def to_probability(value: object, what: str) -> float:
    """Return `value` as a probability from 0 to 1, or raise. It may be `0.25` or `25%`."""
    text = str(value).strip()
    with suppress(ValueError):
        probability = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 <= probability <= 1:
            return probability
    raise YachtError(f"{what} must be a chance such as 0.25 or 25%, not {value!r}.")


def to_list(values: object, what: str) -> list[Any]:
    """Return the items of an iterable as a list. Text such as `2,3,2` is split into strings."""
    if isinstance(values, str):
        return re.findall(r"[^\s,;\[\]]+", values)
    if isinstance(values, Iterable) and not isinstance(values, Mapping | bytes):
        return list(values)
    raise YachtError(f"{what} must be a list such as [2, 3], not {values!r}.")

"""Checked numbers, from Python values or from text as people write it."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

from yacht_sim.base.errors import YachtError

Count: TypeAlias = int | float | str

_COUNT = re.compile(r"(?P<number>[+-]?\d{1,30}(\.\d{1,30})?(e[+-]?\d{1,2})?) ?(?P<unit>[kmb]?)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")
_GROUPED_OR_FRACTION = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


def whole(value: object, what: str, least: int, most: int) -> int:
    """`value` as an int from `least` to `most`; `1e6`, `1,000,000` and `1M` all serve."""
    number = _exactly(value, what)
    if number is None or not least <= number <= most:
        shown = repr(value) if isinstance(value, str) else value
        raise YachtError(f"{what} must be a whole number from {least:,} to {most:,}, not {shown}.")
    return number


def share(value: object, what: str) -> float:
    """A chance from 0 to 1, written as `0.25` or `25%`."""
    text = str(value).strip()
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        number = -1.0
    if not 0 <= number <= 1:
        raise YachtError(f"{what} must be a chance such as 0.25 or 25%, not {value!r}.")
    return number


def listed(values: object, what: str) -> list[Any]:
    """The items of a list, or of text such as `2,3,2`."""
    if isinstance(values, str):
        return re.findall(r"[^\s,;\[\]]+", values)
    if isinstance(values, Iterable) and not isinstance(values, Mapping | bytes):
        return list(values)
    raise YachtError(f"{what} must be a list such as [2, 3], not {values!r}.")


def _exactly(value: object, what: str) -> int | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return int(float(value)) if float(value).is_integer() else None
    if not isinstance(value, str):
        return None
    text = " ".join(value.lower().replace("_", "").split())
    if _GROUPED_OR_FRACTION.fullmatch(text):
        raise YachtError(f"{what} {value!r} could be thousands or a fraction. Leave out the dot.")
    if _GROUPED.fullmatch(text):
        text = re.sub(r"[, ]", "", text)
    match = _COUNT.fullmatch(text)
    if not match:
        return None
    number = Decimal(match["number"]) * _UNITS[match["unit"]]
    return int(number) if number == int(number) else None

"""Calendar dates as people write them. Only "today" depends on a zone."""

import datetime as dt
import re
import zoneinfo
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose, fold

DateLike: TypeAlias = dt.date | str | int | None

_RELATIVE = {"yesterday": -1, "today": 0, "tomorrow": 1}
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4})")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]) ?([01]?\d)(?::?([0-5]\d))?", re.IGNORECASE)
_IN_HANGUL_OR_HANZI = re.compile(r"(\d+) ?[년年] ?(\d+) ?[월月] ?(\d+) ?[일日]")
_WEEKDAY = re.compile(r" ?(\(\w{1,3}\)|\w요일)$")
_MONTH_NAME = re.compile(
    r"(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.IGNORECASE
)
_THREE_NUMBERS = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)\.?(?: 0?0:00(?::00)?)?")


def to_date(value: DateLike = None, tz: str | None = None) -> dt.date:
    """The date that `value` names; none means today, locally or in the zone `tz`."""
    zone = to_zone(tz) if tz else None
    text = "today" if value is None else str(value).strip()
    if fold(text) in _RELATIVE:
        # Whole days are added to the date, not hours to the time, which daylight saving bends.
        return _now(zone).date() + dt.timedelta(days=_RELATIVE[fold(text)])
    try:
        return _read(text, zone)
    except YachtError:
        raise
    except (ValueError, OverflowError):
        raise YachtError(
            f"{text!r} is not a date. Write it year first, as 2026-12-25, or today or yesterday."
        ) from None


def add_days(date: dt.date, days: int) -> dt.date:
    try:
        return date + dt.timedelta(days=days)
    except OverflowError:
        raise YachtError(f"{date} is too near the end of the calendar. Use another.") from None


def date_range(first: dt.date, last: dt.date, most: int) -> list[dt.date]:
    count = (last - first).days + 1
    if not 1 <= count <= most:
        raise YachtError(
            f"from {first} to {last} is not 1 to {most:,} days. Give a start and an end, "
            "the earlier first."
        )
    return [add_days(first, offset) for offset in range(count)]


def now_in(tz: str | None) -> dt.datetime:
    return _now(to_zone(tz) if tz else None)


def noon_of(date: dt.date, tz: str | None) -> dt.datetime:
    return dt.datetime.combine(date, dt.time(12), to_zone(tz) if tz else None)


def _now(zone: dt.tzinfo | None) -> dt.datetime:
    return dt.datetime.now(zone)


def looks_like_a_date(text: str) -> bool:
    """Whether it is one, written so that it could not be dice."""
    with suppress(YachtError):
        return bool(re.search(r"(?<!\d)(19|20)\d\d(?!\d)", text) and to_date(text))
    return False


def in_one_order(cells: Sequence[str]) -> list[str]:
    """A column of dates like `12/01/26`, year first. One that settles the order serves all."""
    found = {cell: match.groups() for cell in cells if (match := _THREE_NUMBERS.fullmatch(cell))}
    readings = []
    for order in ((2, 0, 1), (2, 1, 0), (0, 1, 2)) if found else ():
        with suppress(ValueError):
            parts = {cell: [int(three[at]) for at in order] for cell, three in found.items()}
            readings.append(
                {c: dt.date(y + 2000 * (y < 100), m, d) for c, (y, m, d) in parts.items()}
            )
    years = [len({date.year for date in reading.values()}) for reading in readings]
    likely = [reading for reading, n in zip(readings, years, strict=True) if n == min(years)]
    for cell, date in likely[0].items() if likely else ():
        if other := next((one[cell] for one in likely if one[cell] != date), None):
            raise YachtError(
                f"the date {cell!r} is ambiguous: it could be {date} or {other}, and no other date "
                "settles the order. Write them year first."
            )
    return [str(likely[0].get(cell, cell)) if likely else cell for cell in cells]


def _read(text: str, zone: dt.tzinfo | None) -> dt.date:
    text = _IN_HANGUL_OR_HANZI.sub(r"\1-\2-\3", _WEEKDAY.sub("", text))
    if _MONTH_NAME.search(text):
        return _with_a_month_name(text)
    if match := _YEAR_FIRST.fullmatch(text):
        return dt.date(*(int(part) for part in match.groups() if part))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        day, month = max(first, second), min(first, second)
        date = dt.date(year, month, day)
        if month != day <= 12:
            raise YachtError(
                f"the date {text!r} is ambiguous: it could be {date} or "
                f"{dt.date(year, day, month)}. Write it year first."
            )
        return date
    moment = dt.datetime.fromisoformat(text)
    return (moment.astimezone(zone) if zone and moment.tzinfo else moment).date()


def _with_a_month_name(text: str) -> dt.date:
    from dateutil.parser import parse

    # What the text leaves out would be taken from the default, so two defaults show that.
    defaults = dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 2)
    one, other = (parse(text, default=default, ignoretz=True).date() for default in defaults)
    if one != other or str(one.year) not in text:
        raise YachtError(f"the date {text!r} needs a day and a full year, as 25 December 2026 has.")
    return dt.date(one.year, one.month, one.day)


def to_zone(name: str) -> dt.tzinfo:
    """A zone by its name, as `Asia/Seoul`, or by its offset, as `UTC+9` or `UTC-3:30`."""
    if offset := _OFFSET.fullmatch(name.strip()):
        ahead = dt.timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return dt.timezone(ahead if offset[1] == "+" else -ahead)
    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        known = sorted(zoneinfo.available_timezones())
    if re.fullmatch("[A-Za-z]{2,5}", name) and fold(name) not in map(fold, known):
        moments = [dt.datetime(2026, month, 1) for month in (1, 7)]
        cities = (zone for zone in known if "/" in zone)
        alike = [z for z in cities if name.upper() in map(zoneinfo.ZoneInfo(z).tzname, moments)]
        alike = alike or [zone for zone in known if fold(zone).endswith(f"/{fold(name)}")]
        examples = " or ".join(alike[::-1][:3]) or "Asia/Seoul"
        raise YachtError(
            f"unknown time zone {name!r}. Name a city, as {examples}, or an offset, as UTC+9."
        )
    return zoneinfo.ZoneInfo(choose(name, known, "time zone"))

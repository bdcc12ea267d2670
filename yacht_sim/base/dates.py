"""Reading calendar dates and time zones as people write them.

`2026-12-25`, `25/12/2026`, `Dec 25, 2026` and `2026년 12월 25일` are all the same date. A date that
could mean two things, such as `03/04/2026`, is refused. A time zone matters only for words such
as `today`, and for a timestamp that has an offset of its own.
"""

import datetime as dt
import functools
import re
import zoneinfo
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_name, normalize_name

DateLike: TypeAlias = dt.date | str | int | None

_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}

# 2026-12-25, 2026. 12. 25. or 20261225
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)")
# 25/12/2026 or 12/25/2026
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4})")
# 2026년 12월 25일 or 2026年12月25日
_EAST_ASIAN_DATE = re.compile(r"(\d+) ?[년年] ?(\d+) ?[월月] ?(\d+) ?[일日]")
# A weekday after the date: (Fri), (금) or 금요일
_TRAILING_WEEKDAY = re.compile(r" ?(\(\w{1,3}\)|\w요일)$")
_MONTH_NAME = re.compile(
    r"(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.IGNORECASE
)
# A date as a spreadsheet saves it, perhaps with midnight after it: 12/01/26 0:00
_SPREADSHEET_DATE = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)\.?(?: 0?0:00(?::00)?)?")
# The orders in which a spreadsheet may write the month, the day and the year.
_SPREADSHEET_ORDERS = ("mdy", "dmy", "ymd")
_FULL_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
# UTC+9, GMT-3:30 or +0900
_UTC_OFFSET = re.compile(
    r"(?:UTC|GMT)? ?(?P<sign>[+-]) ?(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?", re.IGNORECASE
)


def to_date(value: DateLike = None, tz: str | None = None) -> dt.date:
    """Return the date that `value` names. None means today, locally or in the zone `tz`."""
    zone = _optional_zone(tz)
    text = "today" if value is None else str(value).strip()
    if normalize_name(text) in _DAYS_FROM_TODAY:
        # Add days to the date, not hours to the time, since not every day has 24 hours.
        return _now(zone).date() + dt.timedelta(days=_DAYS_FROM_TODAY[normalize_name(text)])
    try:
        return _parse_date(text, zone)
    except YachtError:  # This is a ValueError too, but it already has a better message.
        raise
    except (ValueError, OverflowError):
        raise YachtError(
            f"{text!r} is not a date. Write it year first, as 2026-12-25, or today or yesterday."
        ) from None


def _parse_date(text: str, zone: dt.tzinfo | None) -> dt.date:
    text = _TRAILING_WEEKDAY.sub("", text)
    text = _EAST_ASIAN_DATE.sub(r"\1-\2-\3", text)
    if _MONTH_NAME.search(text):
        return _parse_with_month_name(text)
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(number) for number in match.groups() if number)
        return dt.date(year, month, day)
    if match := _YEAR_LAST.fullmatch(text):
        return _parse_year_last(match)
    moment = dt.datetime.fromisoformat(text)
    if zone and moment.tzinfo:
        moment = moment.astimezone(zone)
    return moment.date()


def _parse_year_last(match: re.Match[str]) -> dt.date:
    """Take the larger of the first two numbers for the day, unless either could be the month."""
    first, second, year = map(int, match.groups())
    month, day = sorted((first, second))
    date = dt.date(year, month, day)
    if day <= 12 and day != month:
        raise YachtError(
            f"the date {match[0]!r} is ambiguous: it could be {date} or "
            f"{dt.date(year, day, month)}. Write it year first."
        )
    return date


def _parse_with_month_name(text: str) -> dt.date:
    from dateutil.parser import parse

    # dateutil fills in what is missing from a default, so a second default reveals any gap.
    date = parse(text, default=dt.datetime(2000, 1, 1), ignoretz=True).date()
    with_other_default = parse(text, default=dt.datetime(2004, 3, 2), ignoretz=True).date()
    if date != with_other_default or str(date.year) not in text:
        raise YachtError(f"the date {text!r} needs a day and a full year, as 25 December 2026 has.")
    return dt.date(date.year, date.month, date.day)


def looks_like_a_date(text: str) -> bool:
    """Return whether `text` is a date whose four-digit year stands apart, so it cannot be dice."""
    if not _FULL_YEAR.search(text):
        return False
    try:
        to_date(text)
    except YachtError:
        return False
    return True


def normalize_date_column(cells: Sequence[str]) -> list[str]:
    """Rewrite a spreadsheet's dates, such as `12/13/26`, year first. Other cells are unchanged.

    All the dates of a column have their day, month and year in the same order, so one date that
    can be read in only one way settles the rest. If none does, this raises.
    """
    matches = [match for match in map(_SPREADSHEET_DATE.fullmatch, cells) if match]
    # Each reading maps every cell to its date, under one order that makes all of them valid.
    readings = []
    for order in _SPREADSHEET_ORDERS:
        with suppress(ValueError):
            readings.append({match[0]: _date_in_order(match, order) for match in matches})
    if not readings:
        return list(cells)

    # Days that are mistaken for years scatter the dates, so the fewest years are the likeliest.
    fewest_years = min(map(_count_years, readings))
    best, *equally_good = [reading for reading in readings if _count_years(reading) == fewest_years]
    for cell, date in best.items():
        for other in equally_good:
            if other[cell] != date:
                raise YachtError(
                    f"the date {cell!r} is ambiguous: it could be {date} or {other[cell]}, and no "
                    "other date settles the order. Write them year first."
                )
    return [str(best.get(cell, cell)) for cell in cells]


def _date_in_order(match: re.Match[str], order: str) -> dt.date:
    numbers = dict(zip(order, map(int, match.groups()), strict=True))
    year = numbers["y"]
    if year < 100:
        year += 2000
    return dt.date(year, numbers["m"], numbers["d"])


def _count_years(reading: dict[str, dt.date]) -> int:
    return len({date.year for date in reading.values()})


def add_days(date: dt.date, days: int) -> dt.date:
    """Return the date `days` later, or raise a `YachtError` if the calendar ends before that."""
    try:
        return date + dt.timedelta(days=days)
    except OverflowError:
        raise YachtError(f"{date} is too near the end of the calendar. Use another.") from None


def date_range(first: dt.date, last: dt.date, max_days: int) -> list[dt.date]:
    """Return every date from `first` to `last`, both included."""
    count = (last - first).days + 1
    if not 1 <= count <= max_days:
        raise YachtError(
            f"from {first} to {last} is not 1 to {max_days:,} days. Give a start and an end, "
            "the earlier first."
        )
    return [add_days(first, offset) for offset in range(count)]


def now_in(tz: str | None) -> dt.datetime:
    """Return the present time in the zone `tz`, or the local time if there is none."""
    return _now(_optional_zone(tz))


def noon_of(date: dt.date, tz: str | None) -> dt.datetime:
    """Return noon on `date` in the zone `tz`, or local noon if there is none."""
    return dt.datetime.combine(date, dt.time(12), _optional_zone(tz))


def _now(zone: dt.tzinfo | None) -> dt.datetime:
    """Read the clock. Tests replace this function to set the time."""
    return dt.datetime.now(zone)


def _optional_zone(tz: str | None) -> dt.tzinfo | None:
    return to_zone(tz) if tz else None


def to_zone(name: str) -> dt.tzinfo:
    """Return the zone with a name such as `Asia/Seoul`, or an offset such as `UTC+9`."""
    if match := _UTC_OFFSET.fullmatch(name.strip()):
        offset = dt.timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return dt.timezone(offset if match["sign"] == "+" else -offset)
    # `ZoneInfo` alone will not do. On macOS and Windows it accepts `asia/seoul` and keeps that
    # spelling, which browsers refuse.
    known_zones = _known_zones()
    if name in known_zones:
        return zoneinfo.ZoneInfo(name)
    # For a short name such as KST, the zone with the nearest spelling would be a bad suggestion.
    if re.fullmatch("[A-Za-z]{2,5}", name) and normalize_name(name) not in map(
        normalize_name, known_zones
    ):
        examples = " or ".join(_suggest_zones(name, known_zones)) or "Asia/Seoul"
        raise YachtError(
            f"unknown time zone {name!r}. Name a city, as {examples}, or an offset, as UTC+9."
        )
    return zoneinfo.ZoneInfo(match_name(name, known_zones, "time zone"))


@functools.cache
def _known_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones())


def _suggest_zones(name: str, known_zones: list[str]) -> list[str]:
    """Return up to three zones that have `name` as their abbreviation, or else as their city."""
    winter_and_summer = [dt.datetime(2026, 1, 1), dt.datetime(2026, 7, 1)]
    suggestions = [
        zone
        for zone in known_zones
        if "/" in zone and name.upper() in map(zoneinfo.ZoneInfo(zone).tzname, winter_and_summer)
    ]
    if not suggestions:
        suggestions = [
            zone
            for zone in known_zones
            if normalize_name(zone).endswith(f"/{normalize_name(name)}")
        ]
    return suggestions[::-1][:3]

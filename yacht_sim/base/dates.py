"""Calendar dates as people write them. Only "today" depends on a zone."""

import datetime as dt
import re
import zoneinfo
from typing import TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose, fold

DateLike: TypeAlias = dt.date | str | int | None

_RELATIVE = {"yesterday": -1, "today": 0, "tomorrow": 1}
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4})")
_OFFSET = re.compile(r"UTC([+-])([01]?\d)(?::([0-5]\d))?", re.IGNORECASE)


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


def _now(zone: dt.tzinfo | None) -> dt.datetime:
    return dt.datetime.now(zone)


def _read(text: str, zone: dt.tzinfo | None) -> dt.date:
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


def to_zone(name: str) -> dt.tzinfo:
    """A zone by its name, as `Asia/Seoul`, or by its offset, as `UTC+9` or `UTC-3:30`."""
    if offset := _OFFSET.fullmatch(name):
        ahead = dt.timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return dt.timezone(ahead if offset[1] == "+" else -ahead)
    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        known = sorted(zoneinfo.available_timezones())
    return zoneinfo.ZoneInfo(choose(name, known, "time zone"))

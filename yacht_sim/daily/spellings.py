"""The ways in which games write a date before they hash it, the commonest first."""

import datetime as dt

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_UNIX_EPOCH = dt.date(1970, 1, 1)

# M0 is JavaScript's month, which counts from zero.
SPELLINGS = {
    "YYYY-MM-DD": "{y:04}-{m:02}-{d:02}",
    "YYYYMMDD": "{y:04}{m:02}{d:02}",
    "days": "{days}",
    "YYYY-M0-D": "{y}-{m0}-{d}",
    "YYYY-M-D": "{y}-{m}-{d}",
    "YYYYMM0DD": "{y:04}{m0:02}{d:02}",
    "YYYYM0D": "{y}{m0}{d}",
    "YYYYMD": "{y}{m}{d}",
    "YYYY/MM/DD": "{y:04}/{m:02}/{d:02}",
    "YYYY.MM.DD": "{y:04}.{m:02}.{d:02}",
    "YYYY. M. D.": "{y}. {m}. {d}.",
    "M/D/YYYY": "{m}/{d}/{y}",
    "DD/MM/YYYY": "{d:02}/{m:02}/{y:04}",
    "toDateString": "{weekday} {month} {d:02} {y:04}",
}
NUMERIC_SPELLINGS = ("YYYYMMDD", "days", "YYYYMM0DD", "YYYYM0D", "YYYYMD")


def spell(date: dt.date, spelling: str) -> str:
    return SPELLINGS[spelling].format(
        y=date.year,
        m=date.month,
        m0=date.month - 1,
        d=date.day,
        days=(date - _UNIX_EPOCH).days,
        weekday=_WEEKDAYS[date.weekday()],
        month=_MONTHS[date.month - 1],
    )

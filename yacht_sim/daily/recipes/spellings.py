"""The ways in which games write a date before they hash it."""

import datetime as dt
from dataclasses import dataclass
from itertools import product

from yacht_sim.base.dates import add_days, to_zone

UNIX_EPOCH = dt.date(1970, 1, 1)
SEPARATORS = ("-", "", "/", ".", "_", ":", " ", "|", ",")

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# M0 is JavaScript's month, which counts from zero.
_FIELDS = {
    "YYYY": "{y:04}",
    "YY": "{yy:02}",
    "MM": "{m:02}",
    "M": "{m}",
    "MM0": "{m0:02}",
    "M0": "{m0}",
    "DD": "{d:02}",
    "D": "{d}",
}


def _calendar_forms() -> dict[str, str]:
    plain = [("YYYY", *rest) for rest in (("MM", "DD"), ("M", "D"), ("M0", "D"), ("MM0", "DD"))]
    forms = {}
    for (year, month, day), separator in [
        *product(plain, SEPARATORS),
        *product([("YY", "MM", "DD")], SEPARATORS[:3]),
    ]:
        for order in ((year, month, day), (month, day, year), (day, month, year)):
            forms[separator.join(order)] = separator.join(_FIELDS[field] for field in order)
    return forms


NAMED_FORMS = {
    "days": "{days}",
    "milliseconds": "{seconds}000",
    "seconds": "{seconds}",
    "toDateString": "{weekday} {month} {d:02} {y:04}",
    "toISOString": "{y:04}-{m:02}-{d:02}T00:00:00.000Z",
    "YYYY. M. D.": "{y}. {m}. {d}.",
    "YYYY. MM. DD.": "{y}. {m:02}. {d:02}.",
    "getDay-getMonth-getYear": "{w}{m0}{since_1900}",
}
FORMS = _calendar_forms() | NAMED_FORMS
# Made by arithmetic and then hashed as text, these have lost any zero in front.
_AS_NUMBERS = {
    f"{form} as a number": FORMS[form]
    for form in ("MMDDYYYY", "DDMMYYYY", "MM0DDYYYY", "DDMM0YYYY")
}
FORMS |= _AS_NUMBERS
CLOCK_FORMS = ("milliseconds", "seconds")


@dataclass(frozen=True)
class Spelling:
    form: str = "YYYY-MM-DD"
    day_shift: int = 0
    launch: dt.date = UNIX_EPOCH  # day 0 of `days`
    zone: str = "UTC"  # whose midnight a clock form names

    @property
    def numeric(self) -> bool:
        """Whether the game can use it as a number, with no hash."""
        return self.spell(dt.date(2000, 1, 1)).lstrip("-").isdigit()

    def spell(self, date: dt.date) -> str:
        date = add_days(date, self.day_shift)
        on_a_clock = self.form in CLOCK_FORMS
        midnight = on_a_clock and dt.datetime.combine(date, dt.time(), to_zone(self.zone))
        text = FORMS[self.form].format(
            y=date.year,
            yy=date.year % 100,
            since_1900=date.year - 1900,
            m=date.month,
            m0=date.month - 1,
            d=date.day,
            w=date.isoweekday() % 7,
            days=(date - self.launch).days,
            seconds=midnight and int(midnight.timestamp()),
            weekday=_WEEKDAYS[date.weekday()],
            month=_MONTHS[date.month - 1],
        )
        return text.lstrip("0") if self.form in _AS_NUMBERS else text

    def describe(self) -> str:
        text = self.form
        if self.form == "days":
            text = f"days since {self.launch}"
        elif self.form in CLOCK_FORMS:
            text += f" at midnight in {self.zone}"
        return text + f" shifted by {self.day_shift:+} day" * bool(self.day_shift)

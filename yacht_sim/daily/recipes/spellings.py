"""The ways in which games write a date before they make a seed from it.

Writing the date is the first step of a recipe, which is a guess at how the game turns a date into
dice. A form names one way to write it, and a `Spelling` applies it. For 5 March 2027:

    "YYYY-MM-DD"     2027-03-05
    "D/M0/YYYY"      5/2/2027          (M0 is JavaScript's month, which counts from zero)
    "days"           20882             (since 1970, or since the game's launch)
    "toDateString"   Fri Mar 05 2027
"""

import datetime as dt
from dataclasses import dataclass
from itertools import product

from yacht_sim.base.dates import add_days, to_zone

UNIX_EPOCH = dt.date(1970, 1, 1)

# These are written out because the names that `strftime` gives depend on the locale.
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_COMMON_SEPARATORS = ("-", "", "/")
_SEPARATORS = (*_COMMON_SEPARATORS, ".", "_", ":", " ", "|", ",")

# The templates here and below are filled in by `Spelling.spell`.
_FIELD_TEMPLATES = {
    "YYYY": "{year:04}",
    "YY": "{short_year:02}",
    "MM": "{month:02}",
    "M": "{month}",
    "MM0": "{month_from_0:02}",
    "M0": "{month_from_0}",
    "DD": "{day:02}",
    "D": "{day}",
}


def _calendar_forms() -> dict[str, str]:
    """Return the template of each form that is a year, a month and a day with one separator."""
    with_full_year = [
        ("YYYY", "MM", "DD"),
        ("YYYY", "M", "D"),
        ("YYYY", "M0", "D"),
        ("YYYY", "MM0", "DD"),
    ]
    with_short_year = [("YY", "MM", "DD")]
    styles = [*product(with_full_year, _SEPARATORS), *product(with_short_year, _COMMON_SEPARATORS)]
    forms = {}
    for (year, month, day), separator in styles:
        for fields in (year, month, day), (month, day, year), (day, month, year):
            template = separator.join(_FIELD_TEMPLATES[field] for field in fields)
            forms[separator.join(fields)] = template
    return forms


_CALENDAR_FORMS = _calendar_forms()
NAMED_FORMS = {
    "days": "{days_since_launch}",
    "milliseconds": "{timestamp}000",
    "seconds": "{timestamp}",
    "toDateString": "{weekday_name} {month_name} {day:02} {year:04}",
    "toISOString": "{year:04}-{month:02}-{day:02}T00:00:00.000Z",
    "YYYY. M. D.": "{year}. {month}. {day}.",
    "YYYY. MM. DD.": "{year}. {month:02}. {day:02}.",
    "getDay-getMonth-getYear": "{weekday_from_sunday}{month_from_0}{years_since_1900}",
}
# A game may build the date by arithmetic and then hash it as text, which drops any leading zero.
_ARITHMETIC_FORMS = {
    f"{form} as a number": _CALENDAR_FORMS[form]
    for form in ("MMDDYYYY", "DDMMYYYY", "MM0DDYYYY", "DDMM0YYYY")
}
FORMS = _CALENDAR_FORMS | NAMED_FORMS | _ARITHMETIC_FORMS
_TIMESTAMP_FORMS = ("milliseconds", "seconds")


@dataclass(frozen=True)
class Spelling:
    """One way of writing the date."""

    form: str = "YYYY-MM-DD"  # a name in `FORMS`
    day_shift: int = 0  # added to the player's date, for a game that is in another time zone
    launch: dt.date = UNIX_EPOCH  # day 0 of the form "days"
    zone: str = "UTC"  # a timestamp is that of midnight in this zone

    @property
    def numeric(self) -> bool:
        """Whether the result is a number, which a game can use without hashing it."""
        return self.spell(dt.date(2000, 1, 1)).lstrip("-").isdigit()

    def spell(self, date: dt.date) -> str:
        """Return the text that the game would write on the player's `date`."""
        date = add_days(date, self.day_shift)
        timestamp = None
        if self.form in _TIMESTAMP_FORMS:
            midnight = dt.datetime.combine(date, dt.time(), to_zone(self.zone))
            timestamp = int(midnight.timestamp())

        text = FORMS[self.form].format(
            year=date.year,
            short_year=date.year % 100,
            years_since_1900=date.year - 1900,
            month=date.month,
            month_from_0=date.month - 1,
            month_name=_MONTHS[date.month - 1],
            day=date.day,
            weekday_from_sunday=date.isoweekday() % 7,
            weekday_name=_WEEKDAYS[date.weekday()],
            days_since_launch=(date - self.launch).days,
            timestamp=timestamp,
        )
        return text.lstrip("0") if self.form in _ARITHMETIC_FORMS else text

    def describe(self) -> str:
        """Return the spelling in words, for the user."""
        description = self.form
        if self.form == "days":
            description = f"days since {self.launch}"
        elif self.form in _TIMESTAMP_FORMS:
            description += f" at midnight in {self.zone}"
        if self.day_shift:
            description += f" shifted by {self.day_shift:+} day"
        return description

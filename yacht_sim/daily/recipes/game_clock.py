"""Which of the game's days a player means by a date.

A game takes its dice from a date, but that need not be the player's. If it keeps Korean time, then
in New York its dice change at 10:00 or 11:00, and each of the player's dates meets two of its days.
Today means the one that is being dealt now, and any other date the one that is dealt at noon.
"""

import datetime as dt
import enum
from dataclasses import dataclass
from typing import NamedTuple

from yacht_sim.base.dates import noon_of, now_in, to_zone
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_keys

QUARTER_HOUR = dt.timedelta(minutes=15)  # In every time zone, a date begins on a quarter hour.
_MIDNIGHT = dt.time()
_DAY = dt.timedelta(days=1)


class GameDay(NamedTuple):
    """One day of the game. Its start and end are by the player's clock."""

    date: dt.date  # as the game reckons it
    start: dt.datetime
    end: dt.datetime

    @property
    def is_calendar_day(self) -> bool:
        """Whether it runs from the player's midnight to the next."""
        return self.start.time() == self.end.time() == _MIDNIGHT

    def describe_hours(self) -> str:
        """Say when its dice are dealt, or return "" if that is from midnight to midnight."""
        if self.is_calendar_day:
            return ""
        return (
            f"The game deals these dice from {self.start:%H:%M on %Y-%m-%d} until "
            f"{self.end:%H:%M on %Y-%m-%d}, your time."
        )


@dataclass(frozen=True)
class GameClock:
    """When a game turns to a new day: at `day_starts` in `zone`, or else in the player's zone."""

    zone: str | None = None
    day_starts: dt.time = _MIDNIGHT

    def day_at(self, moment: dt.datetime) -> GameDay:
        """Return the day that is dealt at a moment. One with no zone is in the system's zone."""
        in_game = moment.astimezone(to_zone(self.zone)) if self.zone else moment
        date = in_game.date() if in_game.time() >= self.day_starts else in_game.date() - _DAY
        return self.day_of(date, moment.tzinfo)

    def day_of(self, date: dt.date, player_zone: dt.tzinfo | None) -> GameDay:
        """Return the day that the game calls by a date."""
        zone = to_zone(self.zone) if self.zone else player_zone
        start, end = (
            _in_zone(dt.datetime.combine(day, self.day_starts, zone), player_zone)
            for day in (date, date + _DAY)
        )
        return GameDay(date, start, end)

    def zone_of_dates(self, player_zone: str | None) -> str | None:
        """Return a time zone whose dates are the game's dates. None means the system's zone."""
        zone = self.zone or player_zone
        if self.day_starts == _MIDNIGHT:
            return zone
        return zone_with_midnight_at(self.day_at(now_in(zone)).start)

    def to_dict(self) -> dict[str, str]:
        table = {"day_starts": f"{self.day_starts:%H:%M}"}
        return {"zone": self.zone} | table if self.zone else table

    @classmethod
    def from_dict(cls, table: object) -> "GameClock":
        given = match_keys(table, ("zone", "day_starts"), "clock setting")
        zone = str(given["zone"]) if "zone" in given else None
        if zone:
            to_zone(zone)  # refuses an unknown zone
        try:
            day_starts = dt.time.fromisoformat(str(given.get("day_starts", _MIDNIGHT)))
        except ValueError:
            raise YachtError('day_starts must be a time of day, such as "04:00".') from None
        return cls(zone, day_starts.replace(tzinfo=None))

    def __str__(self) -> str:
        zone = f"in {self.zone}" if self.zone else "by the player's own clock"
        return f"{self.day_starts:%H:%M} {zone}"


class DateMeaning(enum.Enum):
    """Which of the game's days a date stands for."""

    NOON_OR_NOW = enum.auto()  # the one that is dealt at its noon, or now if the date is today
    # The one dealt at the present time of day. Over a range of dates that includes today, this
    # neither repeats one of the game's days nor skips one.
    THIS_TIME_OF_DAY = enum.auto()
    GAME_DATE = enum.auto()  # the one that the game itself calls by that date


@dataclass(frozen=True)
class PlayerClock:
    """The player's time zone, where None is the system's, and the time there."""

    zone: str | None
    now: dt.datetime
    meaning: DateMeaning

    @classmethod
    def in_zone(
        cls, zone: str | None, meaning: DateMeaning = DateMeaning.NOON_OR_NOW
    ) -> "PlayerClock":
        return cls(zone, now_in(zone), meaning)

    def moment_of(self, date: dt.date) -> dt.datetime:
        """Return the moment that the player means by a date."""
        if date == self.now.date() or self.meaning is DateMeaning.THIS_TIME_OF_DAY:
            return dt.datetime.combine(date, self.now.timetz())
        return noon_of(date, self.zone)

    def game_days(self, date: dt.date, clock: GameClock) -> list[GameDay]:
        """Return the day that the player means by a date, and then any other that it meets."""
        if self.meaning is DateMeaning.GAME_DATE:
            return [clock.day_of(date, self.now.tzinfo)]
        moment = self.moment_of(date)
        moments = moment, moment.replace(hour=0, minute=0), moment.replace(hour=23, minute=59)
        return list(dict.fromkeys(map(clock.day_at, moments)))


def zone_with_midnight_at(moment: dt.datetime) -> str:
    """Return the offset, such as `UTC+09:00`, of the clocks that show midnight at a moment."""
    utc = moment.astimezone(dt.UTC)
    offset = -dt.timedelta(hours=utc.hour, minutes=utc.minute)
    if offset <= dt.timedelta(hours=-11):  # Far more people live at UTC+13 than at UTC-11.
        offset += _DAY
    return str(dt.timezone(offset))


def _in_zone(moment: dt.datetime, zone: dt.tzinfo | None) -> dt.datetime:
    converted = moment.astimezone(zone)
    return converted if zone else converted.replace(tzinfo=None)

"""Finding the hour at which a saved game turns to a new day.

The game is opened at several moments, and its first dice are compared. A day lasts 24 hours, so if
the dice at a supposed start are still dealt a quarter of an hour before its end, then
that start is right.
"""

import bisect
import datetime as dt
import functools
from collections.abc import Callable

from yacht_sim.base.dates import noon_of
from yacht_sim.daily.recipes.game_clock import QUARTER_HOUR, GameClock, zone_with_midnight_at

# These are noons in two zones where hardly anyone lives, so that the player's midnight cannot be
# mistaken for the game's. They are half a year apart, which shows any summer time.
_SUMMER_NOON = noon_of(dt.date(2027, 7, 14), "UTC-2")
_WINTER_NOON = noon_of(dt.date(2027, 1, 13), "UTC+11")

_LIKELY_CLOCKS = (GameClock(), GameClock("Asia/Seoul"), GameClock("UTC"))
_ZONES_WITH_SUMMER_TIME = (
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Los_Angeles",
    "Europe/London",
    "Europe/Berlin",
    "Europe/Athens",
    "Australia/Sydney",
    "Pacific/Auckland",
)
_QUARTERS_A_DAY = 96


def discover_clock(read_first_dice: Callable[[dt.datetime], object]) -> GameClock | None:
    """Return the game's clock, or None if its dice do not change once a day at a steady hour."""
    dice_at = functools.cache(lambda moment, zone: read_first_dice(moment))

    def are_same_dice(moment: dt.datetime, other: dt.datetime) -> bool:
        # One instant in two zones is an equal key, so the zone is part of the key too.
        return dice_at(moment, moment.tzinfo) == dice_at(other, other.tzinfo)

    def fits(clock: GameClock, noon: dt.datetime) -> bool:
        day = clock.day_at(noon)
        return are_same_dice(day.start, day.end - QUARTER_HOUR)

    for clock in _LIKELY_CLOCKS:
        if fits(clock, _SUMMER_NOON):
            return clock

    midnight = _SUMMER_NOON.replace(hour=0)
    quarters = [midnight + count * QUARTER_HOUR for count in range(_QUARTERS_A_DAY)]
    # A binary search: the dice are midnight's up to the turn of the day, and differ after it.
    index = bisect.bisect_left(quarters, True, key=lambda time: not are_same_dice(midnight, time))
    turn = quarters[index]
    clocks = [
        GameClock(zone_with_midnight_at(turn)),
        *map(GameClock, _ZONES_WITH_SUMMER_TIME),
        GameClock(day_starts=turn.time()),
    ]
    for clock in clocks:
        if clock.day_at(turn).start == turn and fits(clock, _WINTER_NOON):
            return clock
    return None

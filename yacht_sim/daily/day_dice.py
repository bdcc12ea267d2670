"""A date's dice as a list. This needs no planner, and so no Numba."""

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.numbers import Count, whole
from yacht_sim.daily.loading import SourceLike, load_knowledge
from yacht_sim.daily.sources.listing import DayDice, listed_dice
from yacht_sim.game.rules_file import RulesLike

MAX_DICE = 1_000_000


def day_dice(
    date: DateLike = None,
    count: Count = 30,
    source: SourceLike = None,
    *,
    rules: RulesLike = None,
    tz: str | None = None,
) -> DayDice:
    """The first `count` dice of the day's stream, or as many as are known, with their `trust`.

    Where the game is seeded again as it goes, they are the dice of a run that rerolls all five
    every time, and so the rules matter.

    Args:
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; none is today.
        count: How many dice.
        source: Where the dice come from, as for `load_source`.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        tz: The time zone in which today is reckoned, as `Asia/Seoul` or `UTC+9`; none is the local
            one.

    Returns:
        `Dice`, which also have a `trust`.

    >>> import yacht_sim as ys
    >>> tuple(ys.day_dice("2026-12-25", 5))
    (6, 1, 1, 6, 6)
    """
    day, length = to_date(date, tz), whole(count, "the count of dice", 1, MAX_DICE)
    known = load_knowledge(source).seen_from(tz, present=date is None)
    return listed_dice(known, known.days(day, known.rules_for(rules)), length)

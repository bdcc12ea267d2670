"""What can be asked of a date: its best plan, and a policy's run on it."""

import datetime as dt
from collections.abc import Iterable

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import is_file
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.evidence.resuming import days_that_deal
from yacht_sim.daily.loading import SourceLike, load_knowledge
from yacht_sim.daily.plan import Plan, plan_from
from yacht_sim.daily.sources.reading import dealt_source
from yacht_sim.game.engine import Run, new_run
from yacht_sim.game.record import Record, RecordLike, read_record
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy.policies import PolicyLike, load_policy


def plan_day(
    date: DateLike = None,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    relics: Iterable[int] | str | None = None,
    tz: str | None = None,
    record: RecordLike | None = None,
) -> Plan:
    """Find the provably best plan for a date's dice. Look at its `trust` before you follow it.

    Args:
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; none is today.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        source: Where the dice come from, as for `load_source`.
        relics: The first relics that you saw, in order.
        tz: The time zone in which today is reckoned, as `Asia/Seoul` or `UTC+9`; none is the local
            one.
        record: A run in progress. The plan goes on from where it stands, on its date.

    Returns:
        A `Plan`, whose `plays` and `total` cover the whole run.

    >>> import yacht_sim as ys
    >>> plan = ys.plan_day("2026-12-25")
    >>> plan.total, plan.trust
    (17439, 'guess')
    """
    known = load_knowledge(source).seen_from(tz, present=date is None)
    if record is None:
        days = known.days(to_date(date, tz), known.rules_for(rules), relics)
        return plan_from(known, days, new_run(days[0].rules))
    given = read_record(record, rules, known.rules)
    known = (dealt_source(given) if source is None else None) or known
    name = str(record) if is_file(record) else ""
    observed = to_observed_run(given, _date_of(given, date, tz), name)
    return plan_from(known, days_that_deal(known, observed, relics), given.run, given.objective)


def play_day(
    policy: PolicyLike,
    date: DateLike = None,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    relics: Iterable[int] | str | None = None,
    tz: str | None = None,
) -> Run:
    """Let a policy, which cannot see ahead, play a date's dice as far as they are known.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; none is today.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        source: Where the dice come from, as for `load_source`.
        relics: The first relics that you saw, in order.
        tz: The time zone in which today is reckoned, as `Asia/Seoul` or `UTC+9`; none is the local
            one.

    Returns:
        The `Run`.

    >>> import yacht_sim as ys
    >>> ys.play_day("stand", "2026-12-25").plays[0].hand
    'full_house'
    """
    known = load_knowledge(source).seen_from(tz, present=date is None)
    day, *_ = known.days(to_date(date, tz), known.rules_for(rules), relics)
    return day.played_by(load_policy(policy))


def _date_of(record: Record, date: DateLike, tz: str | None) -> dt.date:
    if record.date and date is not None and to_date(date, tz) != record.date:
        raise YachtError(f"the record is of {record.date}, not {date}. Leave out the date.")
    return record.date or to_date(date, tz)

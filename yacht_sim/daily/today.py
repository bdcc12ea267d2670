"""The public functions that plan a date, and that let a policy play it.

A plan is the best keeps for a run whose dice are known in advance, whereas a policy chooses each
keep without seeing ahead. The dice come from a source. It gives a `Day`, the dealer for one date,
for each of its hypotheses of how the game deals.
"""

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import is_file
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.loading import SourceLike, load_source, source_named_by
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.sources.plan import Plan
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.engine import Run, new_run
from yacht_sim.game.record import Record, RecordLike, read_record
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy.mistaken_forms import explain_mistaken_form
from yacht_sim.strategy.policies import PolicyLike, load_policy


class PlanRequest(NamedTuple):
    """The arguments of `plan_day`, once they have been read."""

    source: Source
    days: list[Day]  # one for each hypothesis that agrees with the record, likeliest first
    record: Record  # the run so far, which may not have begun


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
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; today by default.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        source: Where the dice come from, as for `load_source`.
        relics: The first relics that you saw, in order.
        tz: Your time zone, as `Asia/Seoul` or `UTC+9`; by default the local one. It decides which
            date is today, and which of the game's days a date means.
        record: A run in progress. The plan goes on from where it stands, on its date.

    Returns:
        A `Plan`, whose `plays` and `total` cover the whole run.

    >>> import yacht_sim as ys
    >>> plan = ys.plan_day("2026-12-25")
    >>> plan.total, plan.trust
    (17439, 'guess')
    """
    request = explore_request(date, rules, source, relics, tz, record)
    return request.source.explore_plan(request.days, request.record.run)


def explore_request(
    date: DateLike,
    rules: RulesLike,
    source: SourceLike,
    relics: Iterable[int] | str | None,
    tz: str | None,
    record: RecordLike | None = None,
) -> PlanRequest:
    """Read the arguments of `plan_day`, and get the date's dice from the source."""
    loaded = load_source(source).for_player(tz)
    day = to_date(date, tz)
    with loaded.session():
        if record is None:
            days = loaded.explore_date(day, loaded.explore_rules(rules), relics)
            return PlanRequest(loaded, days, Record(new_run(days[0].rules)))
        played = read_record(record, rules, loaded.explore_rules())
        if source is None and (named := source_named_by(played)):
            loaded = named.for_player(tz)
        file_name = str(record) if is_file(record) else ""
        observed = to_observed_run(played, date_of_record(played, date, tz), file_name)
        return PlanRequest(loaded, loaded.explore_run(observed, relics), played)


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
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; today by default.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        source: Where the dice come from, as for `load_source`.
        relics: The first relics that you saw, in order.
        tz: Your time zone, as `Asia/Seoul` or `UTC+9`; by default the local one. It decides which
            date is today, and which of the game's days a date means.

    Returns:
        The `Run`.

    >>> import yacht_sim as ys
    >>> ys.play_day("stand", "2026-12-25").plays[0].hand
    'full_house'
    """
    request = explore_request(date, rules, source, relics, tz)
    day, policy = request.days[0], load_policy(policy)
    with explain_mistaken_form(policy, day.rules):
        return day.play_with(policy)


def date_of_record(record: Record, date: DateLike, tz: str | None) -> dt.date:
    """Return the record's date, or else the one given, or else today. The two must not differ."""
    if record.date and date is not None and to_date(date, tz) != record.date:
        raise YachtError(f"the record is of {record.date}, not {date}. Leave out the date.")
    return record.date or to_date(date, tz)

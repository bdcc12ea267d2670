"""Play a range of dates with each policy and with the best plan, and rank the dates.

A policy chooses each keep without seeing ahead. The plan, named `foresight` in the results, is the
best that can be done knowing the date's dice. Those dice come from a source, and `trust` says how
sure it is that they are the real game's.
"""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from yacht_sim.base.dates import DateLike, add_days, date_range, to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import format_count
from yacht_sim.daily.loading import SourceLike, load_source
from yacht_sim.daily.recipes.game_clock import DateMeaning
from yacht_sim.daily.sources.plan import FORESIGHT
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.engine import new_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.result_frames import check_columns, make_result_frame
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.simulation.simulator import make_tables
from yacht_sim.strategy.exact import evaluate
from yacht_sim.strategy.policies import PoliciesLike, load_policies

if TYPE_CHECKING:
    import pandas as pd

MAX_DAYS = 100_000
DEFAULT_DAYS = 28

_DAYS_A_REMOTE_JOB = 32
_TRUST_MEANS = {
    "verified": "The best plan was played in a saved game.",
    "calibrated": "All that fits the evidence agrees on the dice.",
    "stated": "The dice of your own recipe or function may not be the site's.",
    "disputed": "The evidence allows other dice or relics.",
    "guess": "The built-in dice are not known to be the site's.",
    "not recorded": "The dice may not be the site's.",
}


class _DayRow(NamedTuple):
    date: dt.date
    policy: str
    stages_cleared: int
    total: int
    trust: str


def compare_days(
    start: DateLike = None,
    end: DateLike = None,
    policies: PoliciesLike = None,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    workers: Count | None = None,
    executor: Executor | None = None,
    tz: str | None = None,
) -> pd.DataFrame:
    """Play each policy, and the foresight plan, on a range of dates.

    Args:
        start: The first date; by default four weeks before `end`, or one week on a saved game.
        end: The last date; today by default.
        policies: One policy, several, or a dict of them by name; by default the ten built-ins.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        source: Where the dice come from, as for `load_source`.
        workers: How many threads to use; one a core by default. It never changes the result.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.
        tz: Your time zone, as `Asia/Seoul` or `UTC+9`; by default the local one. It decides which
            date is today, and which of the game's days a date means.

    Returns:
        A DataFrame with a row for each date and policy. `luck` is the day's total less the policy's
        exact mean. `trust` is that of the day's plan, or `disputed` if any policy's run is.

    >>> import yacht_sim as ys
    >>> days = ys.compare_days("2026-12-25", "2026-12-25", "stand")
    >>> days["policy"].tolist()
    ['foresight', 'stand']
    """
    loaded = load_source(source)
    threads = loaded.limit_threads(count_workers(workers, executor))
    named = load_policies(policies)
    dates = _read_dates(start, end, tz, loaded.limit_default_days(DEFAULT_DAYS))
    if FORESIGHT in named:
        raise YachtError(f"'{FORESIGHT}' names the plan's rows. Give the policy another name.")
    has_today = to_date(None, tz) in dates
    loaded = loaded.for_player(
        tz, DateMeaning.THIS_TIME_OF_DAY if has_today else DateMeaning.NOON_OR_NOW
    )
    rules = loaded.explore_rules(rules)
    for date in dates:
        if reason := loaded.why_incomplete(date):
            raise YachtError(reason)

    tables = make_tables(named, rules)
    means = {name: evaluate(table, rules).mean_score for name, table in tables.items() if table}
    # A table lists a policy's keep in every state. A policy that has none is random or remembers
    # earlier days, so it must meet the days in order.
    if len(means) < len(named):
        threads, executor = 1, None
    if not loaded.works_in_other_processes:
        executor = None
    players = {name: tables[name] or named[name] for name in named}
    with loaded.session():
        rows = _play_in_jobs(partial(_play_days, players, rules, loaded), dates, threads, executor)

    columns = {
        name: [getattr(row, name) for row in rows]
        for name in ("date", "policy", "stages_cleared", "total")
    }
    first_days = loaded.explore_date(dates[0], rules)
    notes = loaded.caveats(first_days)
    for hours in loaded.assess(first_days).hours_notes:
        notes.append(f"{hours} Those are the first date's, and each later date follows on.")
    frame = make_result_frame(columns, rules, policy=list(named), notes=notes)
    frame["date"] = frame["date"].astype("datetime64[ms]")
    frame["won"] = frame["stages_cleared"] == rules.stages
    frame["luck"] = frame["total"] - [means.get(name, math.nan) for name in frame["policy"]]
    frame["trust"] = [row.trust for row in rows]
    return frame


def _play_in_jobs(
    play: Callable[[list[dt.date]], list[_DayRow]],
    dates: list[dt.date],
    threads: int,
    executor: Executor | None,
) -> list[_DayRow]:
    rows = play(dates[:1])  # any compiling happens here, on the thread that Ctrl-C reaches
    size = _DAYS_A_REMOTE_JOB if executor else 1
    jobs = (dates[first : first + size] for first in range(1, len(dates), size))
    with progress("Playing days", len(dates)) as advance:
        for job_rows in run_jobs(play, jobs, threads, executor):
            rows += job_rows
            advance(size)
    return rows


def rank_days(days: pd.DataFrame) -> pd.DataFrame:
    """One row a date, from `compare_days`, ranked from 1 in three ways.

    Each policy puts the days in order, and a day is ranked by its mean position, so one policy's
    disaster or windfall is only one vote. For `hardest` the days are ordered by stages cleared
    and then by total, and for `luckiest` by total. `highest` goes by the foresight plan's total.

    Args:
        days: The result of `compare_days`.

    Returns:
        A DataFrame with the ranks `hardest`, `luckiest` and `highest`, and the dice's `trust`.

    >>> import yacht_sim as ys
    >>> days = ys.compare_days("2026-12-16", "2026-12-17", "stand")
    >>> ys.rank_days(days)["highest"].tolist()
    [2, 1]
    """
    check_columns(days, ("date", "policy", "stages_cleared", "total", "luck"), "compare_days")
    if days.duplicated(["date", "policy"]).any():
        raise YachtError("this frame has a date twice for one policy. Rank each result on its own.")
    planned = days["policy"] == FORESIGHT
    runs = days[~planned]
    plans = days[planned].set_index("date")
    ranked = runs.groupby("date")[["stages_cleared", "total", "luck"]].mean().add_prefix("mean_")
    ranked = ranked.rename(columns={"mean_stages_cleared": "mean_stages"})
    ranked["foresight_stages"] = plans["stages_cleared"]
    ranked["foresight_total"] = plans["total"]
    keyed = ranked.assign(
        ease=_mean_ranks(runs, ["stages_cleared", "total"]), luck=_mean_ranks(runs, ["total"])
    )
    for name, keys, ascending in (
        ("hardest", ["ease", "mean_stages", "mean_total"], True),
        ("luckiest", ["luck", "mean_total"], False),
        ("highest", ["foresight_total", "mean_total"], False),
    ):
        order = keyed.sort_values(keys, ascending=ascending, kind="stable").index
        ranked[name] = order.get_indexer(ranked.index) + 1  # type: ignore[no-untyped-call, unused-ignore]
    if "trust" in days:  # an older export has none
        ranked["trust"] = days.groupby("date")["trust"].first()
    ranked = ranked.reset_index()
    ranked.attrs = dict(days.attrs)
    return ranked


def trust_notes(ranked: pd.DataFrame) -> list[tuple[pd.DataFrame, str]]:
    """Group the days of `rank_days` by trust, the surest first, and explain each group."""
    # `reindex` supplies an empty column if the frame has no `trust`.
    trusts = ranked.reindex(columns=["trust"])["trust"].astype(object)
    trusts = trusts.where(trusts.isin(list(_TRUST_MEANS)), "not recorded")
    notes = []
    for trust, meaning in _TRUST_MEANS.items():
        days = ranked[trusts == trust]
        if days.empty:
            continue
        how_many = f" on {format_count(len(days), 'day')}" if len(days) < len(ranked) else ""
        notes.append((days, f"Trust: {trust}{how_many}. {meaning}"))
    return notes


def all_built_in(ranked: pd.DataFrame) -> bool:
    """Whether every day of a frame from `rank_days` was dealt the built-in dice."""
    return "trust" in ranked and bool((ranked["trust"] == "guess").all())


def _mean_ranks(runs: pd.DataFrame, columns: list[str]) -> pd.Series[float]:
    """Rank the dates for each policy, from the worst, and return each date's mean rank."""
    # `ngroup` numbers the distinct outcomes in sorted order, which makes several columns one key.
    outcomes = runs[["date", "policy"]].assign(order=runs.groupby(columns).ngroup().to_numpy())
    return outcomes.pivot(index="date", columns="policy", values="order").rank().mean(axis=1)


def _read_dates(
    start: DateLike, end: DateLike, tz: str | None, default_count: int
) -> list[dt.date]:
    last = to_date(end, tz)
    first = add_days(last, 1 - default_count) if start is None else to_date(start, tz)
    return date_range(first, last, MAX_DAYS)


def _play_days(
    policies: Mapping[str, Policy], rules: Rules, source: Source, dates: list[dt.date]
) -> list[_DayRow]:
    rows = []
    for date in dates:
        days = source.explore_date(date, rules)
        runs = {name: days[0].play_with(policy) for name, policy in policies.items()}
        plan = source.explore_plan(days, new_run(rules))
        if plan.horizon:
            raise YachtError(f"the source's draws run out on {date}. Let it yield more.")
        trust = plan.trust
        if trust == "calibrated":
            assessment = source.assess(days)
            if any(assessment.first_dispute(run) for run in runs.values()):
                trust = "disputed"
        rows.append(_DayRow(date, FORESIGHT, plan.stages_cleared, plan.total, trust))
        for name, run in runs.items():
            rows.append(_DayRow(date, name, run.stages_cleared, run.total, trust))
    return rows

"""Many dates at once: what each policy, and foresight, makes of each."""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING

from yacht_sim.base.dates import DateLike, add_days, date_range, to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import plural
from yacht_sim.daily.evidence.trust import Doubts, caveats
from yacht_sim.daily.loading import SourceLike, load_knowledge
from yacht_sim.daily.plan import FORESIGHT, plan_from
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.engine import new_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.simulation.simulator import make_tables
from yacht_sim.strategy.exact import evaluate
from yacht_sim.strategy.policies import PoliciesLike, load_policies
from yacht_sim.strategy.results import check_columns, tidy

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
        policies: One policy, several, or a dict of them by name; none means the ten built-ins.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        source: Where the dice come from, as for `load_source`.
        workers: How many threads to use; one a core by default. It never changes the result.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.
        tz: The time zone in which today is reckoned, as `Asia/Seoul` or `UTC+9`; none is the local
            one.

    Returns:
        A DataFrame with a row for each date and policy. `luck` is the day's total less the policy's
        exact mean. `trust` is that of the day's plan, or `disputed` if any policy's run is.

    >>> import yacht_sim as ys
    >>> days = ys.compare_days("2026-12-25", "2026-12-25", "stand")
    >>> days["policy"].tolist()
    ['foresight', 'stand']
    """
    known = load_knowledge(source).seen_from(tz, present=False)
    rules, threads = known.rules_for(rules), count_workers(workers, executor)
    named, dates = load_policies(policies), _dates(start, end, tz, known.usual_days(DEFAULT_DAYS))
    if FORESIGHT in named:
        raise YachtError(f"'{FORESIGHT}' names the plan's rows. Give the policy another name.")
    for date in dates:
        known.check_whole(date, rules)
    tables = make_tables(named, rules)
    means = {name: evaluate(table, rules).mean_score for name, table in tables.items() if table}
    if len(means) < len(named) or known.slow:  # a policy with memory must meet the days in order
        threads, executor = 1, None
    work = partial(_play_days, {name: tables[name] or named[name] for name in named}, rules, known)
    rows = work(dates[:1])  # any compiling happens here, on the thread that Ctrl-C reaches
    size = _DAYS_A_REMOTE_JOB if executor else 1
    jobs = (dates[at : at + size] for at in range(1, len(dates), size))
    with progress("Playing days", len(dates)) as advance:
        for found in run_jobs(work, jobs, threads, executor):
            rows += found
            advance(size)
    *figures, trusts = zip(*rows, strict=True)
    columns = dict(zip(("date", "policy", "stages_cleared", "total"), figures, strict=True))
    notes = caveats(known, known.days(dates[0], rules)[0])
    frame = tidy(columns, rules, policy=list(named), notes=notes)
    frame["date"] = frame["date"].astype("datetime64[ms]")
    frame["won"] = frame["stages_cleared"] == rules.stages
    frame["luck"] = frame["total"] - [means.get(name, math.nan) for name in frame["policy"]]
    frame["trust"] = trusts
    return frame


def rank_days(days: pd.DataFrame) -> pd.DataFrame:
    """One row a date, from `compare_days`, ranked from 1 in three ways.

    Each fair policy puts the days in order, and a day is ranked by its mean place, so one policy's
    disaster or windfall is only one vote. For `hardest` they go by stages cleared and then by
    total, and for `luckiest` by total. The highest day has foresight's best total.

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
    fair, plans = days[~planned], days[planned].set_index("date")
    ranked = fair.groupby("date")[["stages_cleared", "total", "luck"]].mean().add_prefix("mean_")
    ranked = ranked.rename(columns={"mean_stages_cleared": "mean_stages"})
    ranked["foresight_stages"], ranked["foresight_total"] = plans["stages_cleared"], plans["total"]
    keyed = ranked.assign(
        ease=_mean_places(fair, ["stages_cleared", "total"]), luck=_mean_places(fair, ["total"])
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
    """The days of `rank_days` by their trust, the surest first, each lot with a sentence."""
    trusts = ranked.reindex(columns=["trust"])["trust"].astype(object)
    trusts = trusts.where(trusts.isin(list(_TRUST_MEANS)), "not recorded")
    notes = []
    for trust, meaning in _TRUST_MEANS.items():
        if len(days := ranked[trusts == trust]):
            share = f" on {plural(len(days), 'day')}" * (len(days) < len(ranked))
            notes.append((days, f"Trust: {trust}{share}. {meaning}"))
    return notes


def all_built_in(ranked: pd.DataFrame) -> bool:
    """Whether every day of a frame from `rank_days` was dealt the built-in dice."""
    return "trust" in ranked and bool((ranked["trust"] == "guess").all())


def _mean_places(fair: pd.DataFrame, columns: list[str]) -> pd.Series[float]:
    """By date: its place among each policy's days, from the worst, averaged over the policies."""
    outcomes = fair[["date", "policy"]].assign(order=fair.groupby(columns).ngroup().to_numpy())
    return outcomes.pivot(index="date", columns="policy", values="order").rank().mean(axis=1)


def _dates(start: DateLike, end: DateLike, tz: str | None, usual: int) -> list[dt.date]:
    last = to_date(end, tz)
    first = add_days(last, 1 - usual) if start is None else to_date(start, tz)
    return date_range(first, last, MAX_DAYS)


def _play_days(
    policies: Mapping[str, Policy], rules: Rules, source: Knowledge, dates: list[dt.date]
) -> list[tuple[dt.date, str, int, int, str]]:
    rows = []
    for date in dates:
        days = source.days(date, rules)
        runs = {name: days[0].played_by(policy) for name, policy in policies.items()}
        plan = plan_from(source, days, new_run(rules))
        if plan.horizon:
            raise YachtError(f"the source's draws run out on {date}. Let it yield more.")
        trust = plan.trust
        if trust == "calibrated" and any(map(Doubts(source, days).first_dispute, runs.values())):
            trust = "disputed"
        rows.append((date, FORESIGHT, plan.stages_cleared, plan.total, trust))
        rows += [(date, name, run.stages_cleared, run.total, trust) for name, run in runs.items()]
    return rows

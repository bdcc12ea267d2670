"""From all that a player gives `calibrate` to one source, with its evidence still to explain."""

import datetime as dt
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.files import is_file, read_typed
from yacht_sim.base.wording import joined
from yacht_sim.daily.evidence.observed_run import ANY_DATE, ObservedRun, distinct, to_observed_run
from yacht_sim.daily.recipes.functions import names_code
from yacht_sim.daily.sources.reading import IS_TOML, read_knowledge
from yacht_sim.daily.sources.source import Knowledge, Source, check_relics, warn_of_spare_relics
from yacht_sim.game.dice import DiceLike, read_faces
from yacht_sim.game.record import Record, RecordLike, read_record
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules

Evidence: TypeAlias = Mapping[Any, DiceLike] | Iterable[RecordLike | Source] | RecordLike | Source
StatedRelics: TypeAlias = Mapping[Any, Iterable[int] | str] | Iterable[int] | str | None

MAX_DICE = 5000


def items_of(seen: Evidence) -> list[Any]:
    given: Any = seen.items() if isinstance(seen, Mapping) else seen
    alone = isinstance(given, str | os.PathLike) or not isinstance(given, Iterable)
    return [given] if alone else list(given)


def gathered(
    seen: Evidence, rules: RulesLike, relics: StatedRelics = None, drop: Iterable[DateLike] = ()
) -> Knowledge:
    items = items_of(seen)
    earlier = [read_knowledge(item) for item in items if _is_source(item)]
    usual = next((source.rules for source in earlier if source.rules), None)
    new = [_read(item, rules, usual) for item in items if not _is_source(item)]
    recorded = next((observed.rules for observed in new if observed.run), usual)
    asked = load_rules(recorded if rules is None else rules)
    new = [observed if observed.run else replace(observed, rules=asked) for observed in new]
    old = [run for source in earlier for run in source.recorded_runs(asked) if run.date != ANY_DATE]
    dropped = [run for source in earlier for run in source.dropped]
    dropped += [run for date in drop for run in _to_drop(to_date(date), earlier, old)]
    runs = distinct(_with_relics(new, [run for run in old if run not in dropped], relics))
    if not runs:
        raise YachtError("no dice were given. Give DATE=DICE, as 2026-12-25=61166, or a record.")
    for run in runs:
        if not 1 <= len(run.dice) <= MAX_DICE:
            raise YachtError(f"{run.date} needs 1 to {MAX_DICE:,} dice; twenty are plenty.")
    lucks = [source.coincidence or 1.0 for source in earlier if source.hypotheses]
    return Knowledge(
        coincidence=None if dropped else max(lucks, default=None),
        hypotheses=tuple(t for source in earlier for t in source.hypotheses if t.recipe),
        evidence=runs,
        relics={date: some for source in earlier for date, some in source.relics.items()},
        rules=asked,
        dropped=tuple(run for run in dropped if run not in new),
        runs_by_file={
            path: tuple(run for run in taken if run not in new)
            for source in earlier
            for path, taken in source.runs_by_file.items()
        },
    )


def _to_drop(date: dt.date, sources: list[Knowledge], runs: list[ObservedRun]) -> list[ObservedRun]:
    """The date's runs that are at fault or, if none is, all of them."""
    faulty = [one.run for source in sources for one in source.checks if not one.exact]
    for some in faulty, runs:
        if dated := [run for run in some if run.date == date]:
            return dated
    dates = joined(sorted({run.date for run in runs}), ", ") or "no date"
    raise YachtError(f"there is no run of {date} to drop. The sources given have runs of {dates}.")


def _is_source(item: Any) -> bool:
    if callable(item) or names_code(item):
        raise YachtError("a generator of your own needs no calibration. Give it as the source.")
    return isinstance(item, Source) or (is_file(item) and bool(IS_TOML.search(read_typed(item))))


def _with_relics(
    new: list[ObservedRun], old: list[ObservedRun], relics: StatedRelics
) -> list[ObservedRun]:
    if relics is not None and not isinstance(relics, Mapping):
        dates = {observed.date for observed in new or old}
        if len(dates) > 1:
            raise YachtError("with several dates, say whose relics these are: DATE=2,3,2.")
        relics = dict.fromkeys(dates, relics)
    observed_runs = new + old
    for name, given in (relics or {}).items():
        date, stated = to_date(name), read_relics(given)
        at = next((n for n, observed in enumerate(observed_runs) if observed.date == date), None)
        if at is None:
            raise YachtError(f"relics are given for {date}, but no dice. Add that day's dice.")
        known = observed_runs[at].relics
        if stated[: len(known)] != known[: len(stated)]:
            raise YachtError(f"the relics given for {date} differ from its record. Correct one.")
        check_relics(observed_runs[at].rules, stated)
        warn_of_spare_relics(observed_runs[at].rules, stated)
        observed_runs[at] = replace(observed_runs[at], relics=max(stated, known, key=len))
    return observed_runs


def _read(item: Any, rules: RulesLike, usual: Rules | None) -> ObservedRun:
    if isinstance(item, tuple) and len(item) == 2:
        return _typed(*item)
    if isinstance(item, str) and "\n" not in item and not is_file(item):
        date, equals, dice = item.partition("=")
        if equals:
            return _typed(date, dice)
        if item.replace(" ", "").isdigit():
            raise YachtError(f"say which day {item} was seen on, as today={item.replace(' ', '')}.")
    return _recorded(read_record(item, rules, usual), str(item) if is_file(item) else "")


def _typed(date: Any, dice: DiceLike) -> ObservedRun:
    with located(day := to_date(date)):
        return ObservedRun(day, load_rules(), tuple(read_faces(dice)))


def _recorded(record: Record, name: str) -> ObservedRun:
    if record.seed is not None or record.source is not None:
        raise YachtError(
            "that record's dice were dealt by yacht_sim, so they say nothing of the site. "
            "Use one that you typed, or one from 'play --follow'."
        )
    if record.date is None:
        raise YachtError("the record has no date. Add a first line such as: date: 2026-12-25")
    return to_observed_run(record, record.date, name)

"""Put several runs side by side: friends' runs on one day, or one player's on many."""

from __future__ import annotations

import datetime as dt
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import is_file, to_path
from yacht_sim.base.names import number_duplicates
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import join_items
from yacht_sim.coach.day_totals import (
    DayTotals,
    explore_totals_of_date,
    explore_totals_of_record,
)
from yacht_sim.coach.review import Review, judge_record
from yacht_sim.daily.loading import SourceLike, default_source_name, load_source
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import thrown_dice
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.record import Record, RecordLike, read_record
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.objectives import read_objective

if TYPE_CHECKING:
    import pandas as pd

# The types with a capital, and "boolean", allow missing values.
_COLUMN_TYPES = {
    "date": "datetime64[ms]",
    "stages_cleared": "Int64",
    "finished": "boolean",
    "total": "int64",
    "fair_total": "Int64",
    "day_best": "Int64",
    "share": "float64",
}


class _Entry(NamedTuple):
    """One player's result. A bare total, shared with no record, lacks the last four fields."""

    name: str
    date: dt.date | None
    total: int
    rules: Rules
    objective: str
    day_totals: DayTotals
    stages_cleared: int | None = None
    finished: bool | None = None
    grade: str | None = None
    first_roll: Faces = ()


def compare_runs(
    records: Iterable[RecordLike] | Mapping[str, RecordLike] | RecordLike = (),
    rules: RulesLike = None,
    *,
    totals: Mapping[str, Count] | None = None,
    date: DateLike = None,
    objective: str | None = None,
    source: SourceLike = None,
    tz: str | None = None,
) -> pd.DataFrame:
    """Review several runs in one table, each beside the best that its dice allowed.

    Args:
        records: Run records, as `review` takes them, or a dict of them by the player's name.
        rules: As for `load_rules`, if a record names none. By default they are the source's.
        totals: The final scores, by name, of players who shared no record. They need a source,
            or a record of the same day.
        date: The day of those totals, and of any record that names none. For the totals it is by
            default the records' date, or today if there are no records.
        objective: What best means, as for `review`.
        source: Where the days' dice come from, as for `load_source`.
        tz: Your time zone, as `Asia/Seoul` or `UTC+9`; by default the local one.

    Returns:
        A DataFrame with a row for each run, by date and then from the highest total. `fair_total`
        and `day_best` are as in a `Review`, and `share` is the total divided by the day's best.
        They are missing unless a source deals that day's dice, and `attrs["notes"]` says why.

    >>> import yacht_sim as ys
    >>> table = ys.compare_runs(totals={"me": 8200}, date="2026-12-25", source="default")
    >>> int(table["day_best"][0]), round(float(table["share"][0]), 2)
    (17439, 0.47)
    """
    loaded = load_source(source)
    day = None if date is None else to_date(date, tz)
    record_by_name = _read_records(records, rules, loaded, day)
    total_by_name = _read_totals(totals or {})
    if not record_by_name and not total_by_name:
        raise YachtError("there is no run to review. Give a run record, or a total.")
    if total_by_name and day is None:
        day = _date_of_totals(record_by_name.values(), tz)
    has_source = source is not None or default_source_name() is not None
    has_record_beside = any(record.date == day for record in record_by_name.values())
    if total_by_name and not has_source and not has_record_beside:
        raise YachtError(
            f"a total alone does not say which dice it was scored on. Add a record of {day}, "
            "name a source, or save the game with 'yacht-sim save-game'."
        )

    entries = []
    with loaded.session():
        with progress("Reviewing", len(record_by_name)) as advance:
            for name, record in record_by_name.items():
                review = judge_record(record, objective)
                chosen_objective = read_objective(review.objective)
                day_totals = explore_totals_of_record(
                    record, loaded, source is not None, chosen_objective, tz
                )
                entries.append(_entry_of_review(name, review, day_totals))
                advance(1)
        if total_by_name:
            same_day = [entry for entry in entries if entry.date == day]
            if same_day:
                blank = _blank_entry_beside(same_day)
            else:
                assert day is not None  # it is None only as the date of some record
                blank = _explore_blank_entry(day, rules, objective, loaded, tz)
            entries += [blank._replace(name=name, total=n) for name, n in total_by_name.items()]
    return _make_frame(entries)


def _read_records(
    records: Iterable[RecordLike] | Mapping[str, RecordLike] | RecordLike,
    rules: RulesLike,
    source: Source,
    date: dt.date | None,
) -> dict[str, Record]:
    """Read the records, by name. Any that has no date takes `date`."""
    if isinstance(records, Mapping):
        names, given = [str(name) for name in records], list(records.values())
    else:
        is_several = isinstance(records, Iterable) and not isinstance(records, str)
        given = list(records) if is_several else [records]  # type: ignore[arg-type]
        names = _name_records(given)
    read = [read_record(record, rules, source.rules) for record in given]
    return {
        name: replace(record, date=record.date or date)
        for name, record in zip(number_duplicates(names), read, strict=True)
    }


def _name_records(records: list[RecordLike]) -> list[str]:
    """Name each record after its file, or by its whole path if two files have one name."""
    paths = {
        number: to_path(record)
        for number, record in enumerate(records, 1)
        if isinstance(record, str | os.PathLike) and is_file(record)
    }
    stems = [path.stem for path in paths.values()]
    names = []
    for number in range(1, len(records) + 1):
        if number not in paths:
            names.append(f"run {number}")
        elif stems.count(paths[number].stem) == 1:
            names.append(paths[number].stem)
        else:
            names.append(str(paths[number]))
    return names


def _read_totals(totals: Mapping[str, Count]) -> dict[str, int]:
    if not isinstance(totals, Mapping):
        raise YachtError('totals must be a dict of scores by name, such as {"me": 8200}.')
    return {
        str(name): to_whole_number(total, f"the total of {name}", 0, MAX_SCORE)
        for name, total in totals.items()
    }


def _date_of_totals(records: Iterable[Record], tz: str | None) -> dt.date | None:
    """Return the one date of the records, which may be None; with no records, return today."""
    dates = {record.date for record in records}
    if len(dates) > 1:
        raise YachtError(
            "the records are not all of one date, so the totals' day is not clear. Give it with "
            "--date."
        )
    return dates.pop() if dates else to_date(None, tz)


def _entry_of_review(name: str, review: Review, day_totals: DayTotals) -> _Entry:
    run = review.record.run
    return _Entry(
        name,
        review.record.date,
        run.total,
        run.rules,
        review.objective,
        day_totals,
        stages_cleared=run.stages_cleared,
        finished=run.finished,
        grade=review.grade if review.decisions and review.expectation else None,
        first_roll=thrown_dice(run)[:5],
    )


def _blank_entry_beside(same_day: list[_Entry]) -> _Entry:
    """Return an entry for a bare total to fill in, with the figures of its day's records."""
    # If a source deals some of the records, the others are the ones in error. If it deals none, it
    # is not to be believed for a bare total either.
    candidates = [entry for entry in same_day if entry.day_totals.trust] or same_day
    usual_objective = choose_objective(None, candidates[0].rules).name
    chosen = min(
        candidates, key=lambda entry: (entry.objective != usual_objective, entry.objective)
    )
    day_totals = chosen.day_totals
    if len({entry.day_totals.day_best for entry in candidates}) > 1:
        day_totals = DayTotals(why_unknown="the records of that day differ in their dice or rules.")
    return _Entry("", chosen.date, 0, chosen.rules, chosen.objective, day_totals)


def _explore_blank_entry(
    date: dt.date, rules: RulesLike, objective: str | None, source: Source, tz: str | None
) -> _Entry:
    """Return an entry for a bare total to fill in, with the figures that the source gives."""
    rules = source.explore_rules(rules)
    chosen_objective = choose_objective(objective, rules)
    day_totals = explore_totals_of_date(date, rules, source, chosen_objective, tz)
    return _Entry("", date, 0, rules, chosen_objective.name, day_totals)


def _make_frame(entries: list[_Entry]) -> pd.DataFrame:
    entries = sorted(entries, key=lambda entry: (entry.date or dt.date.max, -entry.total))
    names = number_duplicates(entry.name for entry in entries)
    entries = [entry._replace(name=name) for entry, name in zip(entries, names, strict=True)]
    rows = [
        {
            "name": entry.name,
            "date": entry.date,
            "stages_cleared": entry.stages_cleared,
            "finished": entry.finished,
            "total": entry.total,
            "grade": entry.grade,
            "fair_total": entry.day_totals.fair_total,
            "day_best": entry.day_totals.day_best,
            "share": entry.total / entry.day_totals.day_best if entry.day_totals.day_best else None,
            "trust": entry.day_totals.trust,
            "objective": entry.objective,
            "rules_name": entry.rules.name,
        }
        for entry in entries
    ]
    frame = make_result_frame(rows, entries[0].rules, notes=_notes(entries))
    if len({entry.rules for entry in entries}) > 1:
        frame.attrs.update(rules=None, rules_name=None)  # each row names its own
    return frame.astype(_COLUMN_TYPES)


def _notes(entries: list[_Entry]) -> list[str]:
    """Say where the dice are from, and why any figure is missing or looks wrong."""
    names_by_note: dict[str, list[str]] = {}
    for entry in entries:
        day_best = entry.day_totals.day_best
        notes = [entry.day_totals.source_note, entry.day_totals.missing_note]
        if day_best is not None and entry.total > day_best:
            notes.append("The total is above the day's best. Check it, its date and the rules.")
        for note in notes:
            if note:
                names_by_note.setdefault(note, []).append(entry.name)
    return [
        note if len(names) == len(entries) else f"{join_items(names, ', ')}: {note}"
        for note, names in names_by_note.items()
    ] + _different_dice_notes(entries)


def _different_dice_notes(entries: list[_Entry]) -> list[str]:
    """Point out records of one date that begin differently, as no two of the same dice can."""
    notes = []
    for date in dict.fromkeys(entry.date for entry in entries if entry.date):
        begun = [entry for entry in entries if entry.date == date and entry.first_roll]
        if len({entry.first_roll for entry in begun}) > 1:
            rolls = [f"{entry.name} {join_items(entry.first_roll, '')}" for entry in begun]
            notes.append(
                f"The runs of {date} did not all have the same dice. Their first rolls are: "
                f"{join_items(rolls, ', ')}. Check their dates."
            )
    return notes

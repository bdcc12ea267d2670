"""Combine new runs with earlier sources into the evidence for one calibration.

A calibration looks for a recipe, a way of turning dates into dice, that deals every run in the
evidence. An earlier source is what a past calibration saved, or a file that the user wrote.

Evidence only adds up: every dated run of every source is kept, unless the user drops it. A run with
no date is left out, since it says nothing about how a date becomes dice.
"""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, real_path
from yacht_sim.base.wording import join_items
from yacht_sim.daily.evidence.check import check_runs
from yacht_sim.daily.evidence.observed_run import ObservedRun, without_duplicates
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.sources.known_relics import check_relics, warn_of_spare_relics
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules

StatedRelics: TypeAlias = Mapping[Any, Iterable[int] | str] | Iterable[int] | str | None

MAX_DICE = 5000


@dataclass(frozen=True)
class Evidence:
    """What a calibration has to explain, and what earlier ones had found."""

    runs: tuple[ObservedRun, ...]  # every run that a recipe must deal
    data: SourceData  # the source to build on; it has only the runs that someone really saw
    earlier_hypotheses: tuple[Hypothesis, ...]  # the search tries these first
    earlier_coincidence: float | None = None  # the chance that those fitted by accident


def merge_evidence(
    new_runs: Sequence[ObservedRun],
    earlier: Sequence[SourceData],
    rules: Rules,
    relics: StatedRelics = None,
    drop: Iterable[DateLike] = (),
) -> Evidence:
    """Merge, adding `relics` to the runs of their dates and taking out the runs of `drop`."""
    new_runs = [_by_game_date(run, earlier) for run in new_runs]
    old_runs = []
    for data in earlier:
        # Its runs with their stand-ins (see below), and any dice that were typed into its file.
        old_runs += [*data.evidence, *data.dice_lists_as_runs(rules)]
    old_runs = [run for run in old_runs if run.known_date]

    dropped = [run for data in earlier for run in data.dropped]
    for date in drop:
        dropped += _runs_to_drop(to_date(date), earlier, old_runs)
    old_runs = [run for run in old_runs if run not in dropped]

    runs = without_duplicates(_add_relics(list(new_runs), old_runs, relics))
    _check_sizes(runs)
    seen = [*new_runs, *(run for data in earlier for run in data.runs)]
    # A stand-in run was made up from an earlier recipe, for a date whose real run was not kept. The
    # search must explain it, but it is not saved as something that a player saw.
    stand_ins = [run for data in earlier for run in data.stand_in_runs if run not in seen]
    merged = SourceData(
        runs=tuple(run for run in runs if run not in stand_ins),
        # Relics that the files list under a date, apart from any run.
        relics={date: written for data in earlier for date, written in data.relics.items()},
        rules=rules,
        clock=next((data.clock for data in earlier if data.clock), None),
        # A run that the user gives again is wanted, whoever dropped it before.
        dropped=tuple(run for run in dropped if run not in new_runs),
        # When this is saved, a run that came from a file and has since gone from it stays out.
        # A run that the user gives again counts as new, and not as coming from the file.
        runs_by_file={
            path: tuple(run for run in file_runs if run not in new_runs)
            for data in earlier
            for path, file_runs in data.runs_by_file.items()
        },
    )
    hypotheses = [
        hypothesis for data in earlier for hypothesis in data.hypotheses if hypothesis.recipe
    ]
    # An earlier chance of coincidence no longer holds once some of its evidence is dropped.
    coincidence = None if dropped else _highest_coincidence(earlier)
    return Evidence(runs, merged, tuple(hypotheses), coincidence)


def _by_game_date(run: ObservedRun, earlier: Sequence[SourceData]) -> ObservedRun:
    """A source with a clock goes by the game's dates, and a player's may be a day off those."""
    for data in earlier:
        if data.clock:
            for result in check_runs(data.hypotheses, [run]):
                if result.fits:
                    return replace(run, date=result.day.game_date)
    return run


def add_live_run(
    observed: ObservedRun, data: SourceData, found_so_far: Sequence[Hypothesis]
) -> Evidence:
    """Merge a run that is still being played with a source. The result is not for saving."""
    runs = without_duplicates([observed, *(run for run in data.evidence if run.known_date)])
    seen = tuple(run for run in runs if run not in data.stand_in_runs)
    merged = SourceData(runs=seen, relics=data.relics, rules=observed.rules)
    return Evidence(runs, merged, (*data.hypotheses, *found_so_far))


def runs_dropped_from_file(
    data: SourceData, path: PathLike, file_now: SourceData
) -> tuple[ObservedRun, ...]:
    """Return the runs that `data` once read from the file at `path`, which now lacks them."""
    return tuple(
        run
        for run in data.runs_by_file.get(real_path(path), ())
        if not any(kept.extends(run) for kept in file_now.evidence)
    )


def _highest_coincidence(earlier: Sequence[SourceData]) -> float | None:
    """Return the highest chance that an earlier source fits its evidence only by accident.

    That chance is taken to be 1 for a recipe or a list of dice that was never calibrated.
    """
    chances = [data.coincidence or 1.0 for data in earlier if data.hypotheses or data.dice_lists]
    return max(chances, default=None)


def _check_sizes(runs: Sequence[ObservedRun]) -> None:
    if not runs:
        raise YachtError("no dice were given. Give DATE=DICE, as 2026-12-25=61166, or a record.")
    for run in runs:
        if not 1 <= len(run.dice) <= MAX_DICE:
            raise YachtError(f"{run.date} needs 1 to {MAX_DICE:,} dice; twenty are plenty.")


def _runs_to_drop(
    date: dt.date, earlier: Sequence[SourceData], runs: list[ObservedRun]
) -> list[ObservedRun]:
    """Return the date's runs that contradict their source's recipe or, if none does, all."""
    faulty = [run for data in earlier for run in data.faulty_runs if run.date == date]
    if chosen := faulty or [run for run in runs if run.date == date]:
        return chosen
    dates = join_items(sorted({run.date for run in runs}), ", ") or "no date"
    raise YachtError(f"there is no run of {date} to drop. The sources given have runs of {dates}.")


def _add_relics(
    new_runs: list[ObservedRun], old_runs: list[ObservedRun], relics: StatedRelics
) -> list[ObservedRun]:
    """Return all the runs, with each date's stated relics added to the first run of that date."""
    runs = new_runs + old_runs
    if relics is None:
        return runs
    if not isinstance(relics, Mapping):
        dates = {run.date for run in new_runs or old_runs}
        if len(dates) > 1:
            raise YachtError("with several dates, say whose relics these are: DATE=2,3,2.")
        relics = dict.fromkeys(dates, relics)
    run_dates = [run.date for run in runs]
    for name, given in relics.items():
        date = to_date(name)
        stated = read_relics(given)
        if date not in run_dates:
            raise YachtError(f"relics are given for {date}, but no dice. Add that day's dice.")
        index = run_dates.index(date)
        runs[index] = _with_relics(runs[index], stated)
    return runs


def _with_relics(run: ObservedRun, stated: tuple[int, ...]) -> ObservedRun:
    shared = min(len(stated), len(run.relics))
    if stated[:shared] != run.relics[:shared]:
        raise YachtError(f"the relics given for {run.date} differ from its record. Correct one.")
    check_relics(run.rules, stated)
    warn_of_spare_relics(run.rules, stated)
    return replace(run, relics=max(stated, run.relics, key=len))

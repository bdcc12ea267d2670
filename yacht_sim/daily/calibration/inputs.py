"""Read whatever a player gives `calibrate`: typed dice, run records and earlier sources.

This is the first step in guessing the game's random generator. Dice and records become observed
runs. An earlier source, such as the file that a past calibration saved, gives its runs and recipes.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.files import is_file
from yacht_sim.daily.evidence.observed_run import ObservedRun, dice_to_observed_run, to_observed_run
from yacht_sim.daily.recipes.user_functions import is_code_reference
from yacht_sim.daily.sources.reading import is_source_file, read_source
from yacht_sim.daily.sources.source import Source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.dice import DiceLike, read_faces
from yacht_sim.game.record import Record, RecordLike, read_record
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules

EvidenceLike: TypeAlias = (
    Mapping[Any, DiceLike] | Iterable[RecordLike | Source] | RecordLike | Source
)


class Inputs(NamedTuple):
    new_runs: list[ObservedRun]
    earlier: list[SourceData]
    rules: Rules


def as_items(given: Any) -> list[Any]:
    """Return one item or several as a list. A mapping becomes its (key, value) pairs."""
    if isinstance(given, Mapping):
        return list(given.items())
    if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable):
        return [given]
    return list(given)


def read_inputs(items: list[Any], rules: RulesLike) -> Inputs:
    """Read the items. Unless `rules` are given, they come from a record, or else from a source."""
    earlier = [data_of(read_source(item)) for item in items if _is_source(item)]
    source_rules = next((data.rules for data in earlier if data.rules), None)
    runs = [_read_run(item, rules, source_rules) for item in items if not _is_source(item)]
    if rules is None:
        rules = next((observed.rules for observed in runs if observed.run), source_rules)
    chosen = load_rules(rules)
    # A record has its own rules, but a list of dice is played under the chosen ones.
    runs = [observed if observed.run else replace(observed, rules=chosen) for observed in runs]
    return Inputs(runs, earlier, chosen)


def data_of(source: Source) -> SourceData:
    if source.data is None:
        raise YachtError("this source has no runs or recipes to calibrate on. Give a record.")
    return source.data


def _is_source(item: Any) -> bool:
    if callable(item) or is_code_reference(item):
        raise YachtError("a generator of your own needs no calibration. Give it as the source.")
    return isinstance(item, Source) or is_source_file(item)


def _read_run(item: Any, rules: RulesLike, source_rules: Rules | None) -> ObservedRun:
    if isinstance(item, tuple) and len(item) == 2:
        return _read_dice(*item)  # a (date, dice) pair
    if isinstance(item, str) and "\n" not in item and not is_file(item):
        date, equals_sign, dice = item.partition("=")
        if equals_sign:
            return _read_dice(date, dice)
        digits = item.replace(" ", "")
        if digits.isdigit():
            raise YachtError(f"say which day {item} was seen on, as today={digits}.")
    record = read_record(item, rules, source_rules)
    _check_is_evidence(record)
    return to_observed_run(record, file_name=str(item) if is_file(item) else "")


def _read_dice(date: Any, dice: DiceLike) -> ObservedRun:
    day = to_date(date)
    with prefix_errors(day):
        # The default rules are a placeholder, which `read_inputs` replaces with the chosen ones.
        return dice_to_observed_run(read_faces(dice), day, load_rules())


def _check_is_evidence(record: Record) -> None:
    if record.seed is not None or record.source is not None:
        raise YachtError(
            "that record's dice were dealt by yacht_sim, so they say nothing of the site. "
            "Use one that you typed, or one from 'play --follow'."
        )
    if record.date is None:
        raise YachtError("the record has no date. Add a first line such as: date: 2026-12-25")

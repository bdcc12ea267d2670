"""Write a source over a file without losing anything that a user recorded there.

A source file holds runs that were seen, and any hypotheses of how the game computes its dice. A
hypothesis whose date is None covers every date.
"""

from pathlib import Path

from yacht_sim.base.files import PathLike
from yacht_sim.base.toml_saving import write_toml
from yacht_sim.daily.sources.reading import read_existing_source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.daily.sources.source_file import source_toml
from yacht_sim.game.rules_file import load_rules


def write_source(data: SourceData, path: PathLike) -> None:
    """Write `data`. A file already there is backed up first, unless `data` has all that it had."""
    text = source_toml(data)

    def nothing_is_lost(existing: Path) -> bool:
        old = read_existing_source(existing)
        return old is not None and (source_toml(old) == text or supersedes(data, old))

    write_toml(path, text, nothing_is_lost)


def supersedes(new: SourceData, old: SourceData) -> bool:
    """Whether `new` has every run, die and relic of `old`, and dice for each of its dates."""
    if (old.hypotheses or old.dice_lists) and old.coincidence is None:
        return False  # Its recipe or its dice were typed by hand, and no search would find them.
    return _has_all_dates(new, old) and _has_all_relics(new, old) and _has_all_runs(new, old)


def _has_all_dates(new: SourceData, old: SourceData) -> bool:
    if any(hypothesis.date is None for hypothesis in new.hypotheses):
        return True  # it has a recipe for every date
    dates = {hypothesis.date for hypothesis in new.hypotheses + new.dice_lists}
    return all(hypothesis.date in dates for hypothesis in old.hypotheses + old.dice_lists)


def _has_all_relics(new: SourceData, old: SourceData) -> bool:
    return all(
        new.relics.get(date, ())[: len(relics)] == relics for date, relics in old.relics.items()
    )


def _has_all_runs(new: SourceData, old: SourceData) -> bool:
    """A run that had a typing mistake counts as kept if a corrected copy has replaced it."""
    rules = load_rules(new.rules)
    new_runs = [*new.evidence, *new.dice_lists_as_runs(rules)]
    for old_run in [*old.evidence, *old.dice_lists_as_runs(rules)]:
        is_kept = any(run.extends(old_run) for run in new_runs)
        is_corrected = old_run in old.faulty_runs and any(
            run.resembles(old_run) for run in new_runs
        )
        if not (is_kept or is_corrected):
            return False
    return True

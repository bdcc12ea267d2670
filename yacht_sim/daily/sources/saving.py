"""Writing a source over a file without losing anything that a user recorded there."""

from pathlib import Path

from yacht_sim.base.comments import write_toml
from yacht_sim.base.files import PathLike, real_path
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.sources.reading import saved_source
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.daily.sources.source_file import source_toml


def write_source(source: Knowledge, path: PathLike) -> None:
    """The file that is there is backed up first, unless `source` has all that it had."""
    text = source_toml(source)

    def nothing_is_lost(existing: Path) -> bool:
        old = saved_source(existing)
        return old is not None and (source_toml(old) == text or supersedes(source, old))

    write_toml(path, text, nothing_is_lost)


def supersedes(new: Knowledge, old: Knowledge) -> bool:
    """Whether `new` has every run, die and relic of `old`, and dice for each of its dates."""
    if old.hypotheses and old.coincidence is None:
        return False  # Its recipe or its dice were typed by hand, and no search would find them.
    dates = {hypothesis.date for hypothesis in new.hypotheses}
    has_dates = None in dates or all(hypothesis.date in dates for hypothesis in old.hypotheses)
    has_relics = all(
        new.relics.get(date, ())[: len(relics)] == relics for date, relics in old.relics.items()
    )
    return has_dates and has_relics and _has_all_runs(new, old)


def dropped_since_read(
    source: Knowledge, path: PathLike, now: Knowledge
) -> tuple[ObservedRun, ...]:
    """The runs that `source` took from the file at `path`, and that it `now` no longer has."""
    taken = source.runs_by_file.get(real_path(path), ())
    return tuple(run for run in taken if not any(kept.extends(run) for kept in now.evidence))


def _has_all_runs(new: Knowledge, old: Knowledge) -> bool:
    """A run that had a typing mistake counts as kept if a corrected copy has replaced it."""
    rules, faulty = new.rules_for(None), [one.run for one in old.checks if not one.exact]
    kept = new.recorded_runs(rules)
    return all(
        any(one.extends(run) or (run in faulty and one.resembles(run)) for one in kept)
        for run in old.recorded_runs(rules)
    )

"""Calibration from end to end: from what was seen to every theory that still fits it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, check_writable, write_text
from yacht_sim.base.pool import count_workers
from yacht_sim.base.wording import joined, odds
from yacht_sim.daily.calibration.evidence import Case, Evidence, read_case
from yacht_sim.daily.calibration.finding import finding
from yacht_sim.daily.calibration.no_recipe import no_recipe
from yacht_sim.daily.calibration.page import Clues, read_page
from yacht_sim.daily.calibration.plainness import Plainness
from yacht_sim.daily.calibration.search import (
    CATALOGUE,
    LIKELY_STATES,
    Search,
)
from yacht_sim.daily.calibration.seeds import DICE_FOR_A_SEARCH
from yacht_sim.daily.calibration.trial import Trial
from yacht_sim.daily.evidence.reading import read_knowledge, saved_source
from yacht_sim.daily.evidence.sighting import Sighting, distinct
from yacht_sim.daily.evidence.source import Knowledge, Source
from yacht_sim.daily.evidence.source_file import source_toml


@dataclass(frozen=True, repr=False)
class Calibration:
    """`status` is `every-date`, `seen-dates`, `too-few-dice` or `no-match`.

    `source` is none unless a recipe was found. `evidence` is a source either way: what `save`
    writes, and what a day that was seen can still be planned on.
    """

    status: str
    summary: str
    source: Source | None = None
    coincidence: float | None = None
    settled: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    next_steps: tuple[str, ...] = ()
    evidence: Source = field(default_factory=Knowledge)
    slips: tuple[str, ...] = ()  # dice that were mistyped; `assumed` starts with them

    @property
    def found(self) -> bool:
        return self.source is not None

    def save(self, path: PathLike) -> None:
        """Write a dice source, or add to the one that is there.

        A file that this would not carry on whole is first copied beside itself.
        """
        ours, target = read_knowledge(self.evidence), check_writable(path)
        old = saved_source(target)
        if old and not _holds(ours, old):
            with suppress(YachtError):  # their dice contradict each other
                both = calibrated(read_case([ours, old], ours.rules, None), Clues(), CATALOGUE)
                ours = read_knowledge(both.evidence) if both.found or not self.found else ours
        write_text(path, source_toml(ours), lambda _: old and _holds(ours, old))

    def __repr__(self) -> str:
        return joined(paragraphs(self), "\n")


def paragraphs(found: Calibration) -> list[str]:
    lines = [found.summary]
    if found.coincidence is not None:
        lines.append(f"Chance that this is a coincidence: {odds(found.coincidence)}.")
    lists = {"Settled": found.settled, "Assumed": found.assumed, "Next": found.next_steps}
    return [*lines, *(f"{kind}: {item}" for kind, items in lists.items() for item in items)]


def calibrate_onto(
    path: PathLike | None,
    seen: Sequence[str | Source],
    calibrating: Callable[[Evidence], Calibration],
) -> Calibration:
    """Calibrate together with the source at `path`, unless the new dice contradict it."""
    old = None if path is None else saved_source(check_writable(path))
    if old is None:
        return calibrating(seen)
    try:
        both = calibrating([*seen, old])
    except YachtError:
        return calibrating(seen)
    alone = calibrating(seen) if old.theories and both.status == "no-match" else both
    return alone if alone.found else both


def calibrated(case: Case, clues: Clues, depth: int, workers: int | None = None) -> Calibration:
    trial = trial_of(case, clues)
    search = Search(trial, count_workers(workers), depth)
    fits = search.run(recipe for recipe in case.recipes() if recipe.date)
    if not (fits and fits[0].recipe.date):
        for date in sorted(trial.first_rolls.keys() - {fit.dates[0] for fit in fits}):
            alone = trial.on(date)  # what earlier searches found for single dates may still hold
            earlier = [fit for recipe in case.recipes(date) for fit in alone.fits(recipe)]
            fits += alone.convincing(earlier) or [fit for fit in earlier if not fit.slips]
    status, summary, source, words, steps = (
        finding(case, trial, fits) if fits else no_recipe(case, search)
    )
    return Calibration(
        status,
        summary,
        source=source if fits else None,
        coincidence=source.coincidence,
        settled=tuple(words.settled),
        assumed=(*words.slips, *words.assumed),
        next_steps=steps,
        evidence=source,
        slips=tuple(words.slips),
    )


def plain_recipe(sightings: Sequence[Sighting], page: PathLike) -> Knowledge | None:
    """What a search of a few seconds finds for runs that hold no slip."""
    with suppress(YachtError):  # no layout that the search knows could have dealt them
        case = Case(sightings[0].rules, distinct(sightings))
        found = calibrated(case, read_page(page), LIKELY_STATES)
        if found.source and not found.slips:
            return read_knowledge(found.source)
    return None


def trial_of(case: Case, clues: Clues) -> Trial:
    sightings = sorted([*case.sightings, *case.vouched], key=_worth_as_anchor, reverse=True)
    return Trial(sightings, Plainness(clues.with_hints_of(case.theories[:1])))


def _worth_as_anchor(seen: Sighting) -> tuple[int, int, int]:
    """Given enough dice in all, a long first stage counts most: it shows the first seed."""
    in_first_stage = sum(len(point.thrown) for point in seen.throws if not point.stages_cleared)
    return min(len(seen.dice), 2 * DICE_FOR_A_SEARCH), in_first_stage, len(seen.dice)


def _holds(new: Knowledge, old: Knowledge) -> bool:
    """Whether `new` has all the evidence of `old`, and a recipe for each date that had one."""
    kept = all(any(one.extends(seen) for one in new.evidence) for seen in old.evidence)
    dates = {theory.date for theory in new.theories}
    covered = None in dates or all(theory.date in dates for theory in old.theories)
    known = set(new.calibrated_on) >= set(old.calibrated_on)
    return kept and covered and known and (old.coincidence is not None or not old.theories)

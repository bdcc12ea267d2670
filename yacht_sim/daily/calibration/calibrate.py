"""Calibration from end to end: from what was seen to every theory that still fits it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, check_writable, locked
from yacht_sim.base.pool import count_workers
from yacht_sim.base.progress import note
from yacht_sim.base.wording import joined, odds, plural
from yacht_sim.daily.calibration.clues import CUT_SIGNS, Clues
from yacht_sim.daily.calibration.finding import source_of
from yacht_sim.daily.calibration.gathering import gathered
from yacht_sim.daily.calibration.groups import unique
from yacht_sim.daily.calibration.no_recipe import clashes, what_to_try
from yacht_sim.daily.calibration.outliers import best_fits
from yacht_sim.daily.calibration.page import read_page
from yacht_sim.daily.calibration.prior import Prior
from yacht_sim.daily.calibration.report import report
from yacht_sim.daily.calibration.search import CATALOGUE, LIKELY_STATES, Search
from yacht_sim.daily.calibration.trial import DICE_FOR_A_SCAN, Trial
from yacht_sim.daily.evidence.reading import read_knowledge, saved_source
from yacht_sim.daily.evidence.saving import dropped_since_read, supersedes, write_source
from yacht_sim.daily.evidence.sighting import Sighting, distinct
from yacht_sim.daily.evidence.source import Knowledge, Source

_ONE_MORE_DAY = "Add the dice of a second day, best from another month, to get every date."
_NO_SALT = (
    "No salt that could be trusted ties the days together. Check their dice and dates, give the "
    "game's HAR file with --page, or calibrate each day as it comes."
)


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
    slips: tuple[str, ...] = ()  # what was mistyped or set aside; `assumed` starts with them

    @property
    def found(self) -> bool:
        """Whether a recipe fits, so that there is a `source` to plan on."""
        return self.source is not None

    def save(self, path: PathLike) -> None:
        """Write a dice source, or add to the one that is there.

        A file that this would not carry on whole is first copied beside itself.
        """
        with locked(check_writable(path)):
            old = saved_source(path)
            merged = self._merged_with(old, path) if old else self
            for slip in merged.slips:
                if slip not in self.slips:
                    note(f"In {path}, {slip}")
            write_source(read_knowledge(merged.evidence), path)

    def _merged_with(self, old: Knowledge, path: PathLike) -> "Calibration":
        """A search takes a while, so the file may have gained or lost runs since it was read."""
        ours = read_knowledge(self.evidence)
        dropped = dropped_since_read(ours, path, old)
        ours = replace(ours, dropped=ours.dropped + dropped)

        def pooled() -> Calibration:
            return calibrated(gathered([ours, old], ours.rules), Clues(), CATALOGUE)

        if dropped:
            return pooled()
        return self if supersedes(ours, old) else pooled_or_alone(old, pooled, lambda: self)

    def __repr__(self) -> str:
        return joined(paragraphs(self), "\n")


def paragraphs(found: Calibration) -> list[str]:
    lines = [found.summary]
    if found.coincidence is not None:
        lines.append(f"Chance that this is a coincidence: {odds(found.coincidence)}.")
    lists = {"Settled": found.settled, "Assumed": found.assumed, "Next": found.next_steps}
    return [*lines, *(f"{kind}: {item}" for kind, items in lists.items() for item in items)]


def pooled_or_alone(
    old: Knowledge, pooled: Callable[[], Calibration], alone: Callable[[], Calibration]
) -> Calibration:
    """New runs with a source's, unless they give another recipe and the source is no weightier."""
    try:
        both = pooled()
    except YachtError:  # their dice contradict each other
        return alone()
    checks = read_knowledge(both.evidence).checks
    weights = [(1, len(one.run.dice)) if one.fits else (-1, -len(one.run.dice)) for one in checks]
    weightier = both.found and all(sum(some) > 0 for some in zip(*weights, strict=True))
    if weightier or not old.theories:
        return both
    new = alone()
    return new if new.status == "every-date" or (new.found and not both.found) else both


def calibrated(
    given: Knowledge, clues: Clues, depth: int, workers: int | None = None, *, strict: bool = False
) -> Calibration:
    """`given` has the evidence, and earlier sources' theories. If `strict`, every run must fit."""
    runs = sorted(given.evidence, key=_worth_starting_on, reverse=True)
    prior = Prior(unique(run.date for run in runs), _with_earlier_hints(clues, given))
    search = Search(Trial(runs, prior, count_workers(workers)))
    if fits := best_fits(search, given.theories, depth, strict):
        found = _found(source_of(given, search.trial, fits))
    else:
        found = _no_recipe(replace(given, theories=(), coincidence=None), search, depth)
    return replace(found, next_steps=tuple(filter(None, (clues.warning, *found.next_steps))))


def _found(source: Knowledge) -> Calibration:
    best, fitting = source.theories[0], [one.run for one in source.checks if one.fits]
    theories = [theory for theory in source.theories if theory.date == best.date]
    settled, assumed = report(theories, fitting, source.rules_for(None))
    slips = tuple(slip for one in source.checks for slip in one.slips())
    source = replace(source, assumed=slips + assumed)
    status, which, step = "every-date", "the recipe for every date", ""
    if best.date:
        status, which = "seen-dates", f"the dice of {joined(source.calibrated_on, ', ')} only"
        step = _NO_SALT if len({run.date for run in source.evidence}) > 1 else _ONE_MORE_DAY
    assert best.recipe
    summary = f"Found {which}: {best.recipe.describe(best.layout)}."
    words = settled, source.assumed, (step,)
    return Calibration(status, summary, source, source.coincidence, *words, source, slips)


def plain_recipe(runs: Sequence[Sighting], page: PathLike) -> Knowledge | None:
    """What a search of a few seconds finds for runs that hold no slip."""
    with suppress(YachtError):  # no layout that the search knows could have dealt them
        given = Knowledge(evidence=distinct(runs), rules=runs[0].rules)
        found = calibrated(given, read_page(page), LIKELY_STATES, strict=True)
        if found.source and not found.slips:
            return read_knowledge(found.source)
    return None


def _no_recipe(source: Knowledge, search: Search, depth: int) -> Calibration:
    slips, longest = clashes(source.evidence), len(search.trial.runs[0].dice)
    if not search.trial.enough_for_a_scan:
        summary = f"Too few dice: {plural(longest, 'die', 'dice')} cannot single out a recipe."
        step = (
            f"Give at least {DICE_FOR_A_SCAN} dice from one day: {DICE_FOR_A_SCAN - longest} more. "
            "Write down every roll from left to right."
        )
        return Calibration("too-few-dice", summary, next_steps=(step,), evidence=source)
    dates, rules = sorted(search.trial.first_rolls), source.rules_for(None)
    days = source.days(dates[-1], rules)
    settled, assumed = report([day.theory for day in days], source.evidence, rules)
    summary = f"No match: no recipe that was tried deals the dice of {joined(dates, ', ')}."
    words = settled, slips + assumed, tuple(what_to_try(search, depth, days))
    return Calibration("no-match", summary, None, None, *words, source, slips)


def _with_earlier_hints(clues: Clues, given: Knowledge) -> Clues:
    """What a page once put first stays first, when more runs are added without it."""
    for theory in given.theories[:1]:
        steps, fitted = theory.recipe.steps if theory.recipe else (), theory.relic_odds
        cuts = tuple(step.name for step in steps if step.name in CUT_SIGNS)
        threshold = (fitted.threshold,) if fitted and fitted.threshold else ()
        clues = replace(clues, cuts=clues.cuts or cuts, thresholds=clues.thresholds + threshold)
    return clues


def _worth_starting_on(run: Sighting) -> tuple[int, int, int]:
    """Given enough dice in all, a long first stage counts most: it shows the first seed."""
    in_first_stage = sum(len(point.thrown) for point in run.throws if not point.stages_cleared)
    return min(len(run.dice), 2 * DICE_FOR_A_SCAN), in_first_stage, len(run.dice)

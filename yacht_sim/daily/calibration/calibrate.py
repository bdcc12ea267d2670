"""Calibration from end to end: from what was seen to every theory that still fits it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, check_writable, locked
from yacht_sim.base.progress import note
from yacht_sim.base.wording import joined, odds, plural
from yacht_sim.daily.calibration.gathering import gathered
from yacht_sim.daily.calibration.no_recipe import clashes, what_to_try
from yacht_sim.daily.calibration.report import report
from yacht_sim.daily.evidence.observed_run import ObservedRun, distinct
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.find_recipes import SearchResult, find_recipes
from yacht_sim.daily.seed_search.page import read_page
from yacht_sim.daily.seed_search.search import CATALOGUE, LIKELY_STATES
from yacht_sim.daily.seed_search.search_input import DICE_FOR_A_SCAN
from yacht_sim.daily.sources.reading import read_knowledge, saved_source
from yacht_sim.daily.sources.saving import dropped_since_read, supersedes, write_source
from yacht_sim.daily.sources.source import Knowledge, Source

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
    if weightier or not old.hypotheses:
        return both
    new = alone()
    return new if new.status == "every-date" or (new.found and not both.found) else both


def calibrated(
    given: Knowledge, clues: Clues, depth: int, workers: int | None = None, *, strict: bool = False
) -> Calibration:
    """`given` has the evidence, and earlier sources' theories. If `strict`, every run must fit."""
    result = find_recipes(
        given.evidence,
        clues,
        depth,
        workers,
        earlier=given.hypotheses,
        earlier_coincidence=given.coincidence,
        strict=strict,
    )
    if result.hypotheses:
        found = _found(
            replace(
                given,
                hypotheses=result.hypotheses,
                evidence=result.runs,
                calibrated_on=result.dates,
                coincidence=result.coincidence,
            )
        )
    else:
        found = _no_recipe(replace(given, hypotheses=(), coincidence=None), result, clues, depth)
    return replace(found, next_steps=tuple(filter(None, (clues.warning, *found.next_steps))))


def _found(source: Knowledge) -> Calibration:
    best, fitting = source.hypotheses[0], [one.run for one in source.checks if one.fits]
    hypotheses = [hypothesis for hypothesis in source.hypotheses if hypothesis.date == best.date]
    settled, assumed = report(hypotheses, fitting, source.rules_for(None))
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


def plain_recipe(runs: Sequence[ObservedRun], page: PathLike) -> Knowledge | None:
    """What a search of a few seconds finds for runs that hold no slip."""
    with suppress(YachtError):  # no layout that the search knows could have dealt them
        given = Knowledge(evidence=distinct(runs), rules=runs[0].rules)
        found = calibrated(given, read_page(page), LIKELY_STATES, strict=True)
        if found.source and not found.slips:
            return read_knowledge(found.source)
    return None


def _no_recipe(source: Knowledge, result: SearchResult, clues: Clues, depth: int) -> Calibration:
    slips, longest = clashes(source.evidence), len(result.first_run.dice)
    if not result.enough_dice:
        summary = f"Too few dice: {plural(longest, 'die', 'dice')} cannot single out a recipe."
        step = (
            f"Give at least {DICE_FOR_A_SCAN} dice from one day: {DICE_FOR_A_SCAN - longest} more. "
            "Write down every roll from left to right."
        )
        return Calibration("too-few-dice", summary, next_steps=(step,), evidence=source)
    dates, rules = sorted({run.date for run in result.runs}), source.rules_for(None)
    days = source.days(dates[-1], rules)
    settled, assumed = report([day.hypothesis for day in days], source.evidence, rules)
    summary = f"No match: no recipe that was tried deals the dice of {joined(dates, ', ')}."
    words = settled, slips + assumed, tuple(what_to_try(result, clues, depth, days))
    return Calibration("no-match", summary, None, None, *words, source, slips)

"""Run the seed search on some evidence, and hold the result as a `Calibration`.

The seed search guesses the game's random generator from runs that were seen. It returns the
hypotheses that fit, likeliest first. Each has a recipe, which turns a date into random numbers, and
a layout, which says how those become dice. They are stored in a source, on which dates can be
planned.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, check_writable, lock_file
from yacht_sim.base.progress import note
from yacht_sim.base.wording import format_count, format_odds, join_items
from yacht_sim.daily.calibration.inputs import data_of
from yacht_sim.daily.calibration.merging import Evidence, merge_evidence, runs_dropped_from_file
from yacht_sim.daily.calibration.no_recipe import describe_contradictions, suggest_next_steps
from yacht_sim.daily.calibration.report import settled_and_assumed
from yacht_sim.daily.evidence.check import check_runs
from yacht_sim.daily.evidence.pooling import pool_runs
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.find_recipes import SearchResult, find_recipes
from yacht_sim.daily.seed_search.search import CATALOGUE
from yacht_sim.daily.seed_search.search_input import DICE_FOR_A_SCAN
from yacht_sim.daily.sources.mixed_source import make_source
from yacht_sim.daily.sources.observed_dice import ObservedDice
from yacht_sim.daily.sources.reading import read_existing_source
from yacht_sim.daily.sources.saving import supersedes, write_source
from yacht_sim.daily.sources.source import Source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.rules_file import load_rules

_ONE_MORE_DAY = "Add the dice of a second day, best from another month, to get every date."
_NO_SALT = (
    "No salt that could be trusted ties the days together. Check their dice and dates, give the "
    "game's HAR file with --page, or calibrate each day as it comes."
)


@dataclass(frozen=True, repr=False)
class Calibration:
    """What `calibrate` found.

    Attributes:
        status: `every-date`, `seen-dates`, `too-few-dice` or `no-match`.
        summary: The finding, in words.
        source: The source that deals by the recipe, or None if no recipe was found.
        coincidence: The chance that the recipe fits by accident.
        settled: The claims on which all the hypotheses that fit agree.
        assumed: The claims that the evidence leaves open.
        next_steps: What to record next, to settle more.
        evidence: A source in every case, and what `save` writes. Even without a recipe, it can plan
            a day whose dice were seen.
        slips: What was mistyped or set aside. `assumed` starts with these.
    """

    status: str
    summary: str
    source: Source | None = None
    coincidence: float | None = None
    settled: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    next_steps: tuple[str, ...] = ()
    evidence: Source = field(default_factory=lambda: ObservedDice(SourceData()))
    slips: tuple[str, ...] = ()

    @property
    def found(self) -> bool:
        """Whether a recipe fits, so that there is a `source` to plan on."""
        return self.source is not None

    def save(self, path: PathLike) -> None:
        """Write a dice source, or add to the one that is there.

        If anything in that file would be lost, the file is first copied to `NAME.bak`.
        """
        with lock_file(check_writable(path)):
            old = read_existing_source(path)
            merged = self._merge_with_file(old, path) if old else self
            for slip in merged.slips:
                if slip not in self.slips:
                    note(f"In {path}, {slip}")
            write_source(data_of(merged.evidence), path)

    def _merge_with_file(self, old: SourceData, path: PathLike) -> "Calibration":
        """Return this calibration combined with `old`, which is what the file at `path` now holds.

        A search takes a while, so the file may have gained or lost runs since it was first read.
        """
        ours = data_of(self.evidence)
        dropped = runs_dropped_from_file(ours, path, old)
        if not dropped and supersedes(ours, old):
            return self
        ours = replace(ours, dropped=ours.dropped + dropped)

        def calibrate_with(other: SourceData | None) -> Calibration:
            if other is None:
                return self
            evidence = merge_evidence([], [ours, other], load_rules(ours.rules))
            return calibrate_evidence(evidence, Clues(), CATALOGUE)

        return calibrate_with(old) if dropped else add_to_or_replace(old, calibrate_with)

    def __repr__(self) -> str:
        return "\n".join([self.summary, *describe_details(self)])


def describe_details(calibration: Calibration) -> list[str]:
    """Return the paragraphs that follow a calibration's summary."""
    paragraphs = []
    if calibration.coincidence is not None:
        paragraphs.append(
            f"Chance that this is a coincidence: {format_odds(calibration.coincidence)}."
        )
    paragraphs += [f"Settled: {claim}" for claim in calibration.settled]
    paragraphs += [f"Assumed: {claim}" for claim in calibration.assumed]
    paragraphs += [f"Next: {step}" for step in calibration.next_steps]
    return paragraphs


def calibrate_evidence(
    evidence: Evidence,
    clues: Clues,
    depth: int,
    workers: int | None = None,
    *,
    strict: bool = False,
) -> Calibration:
    """Search as far as `depth` for the recipe. If `strict`, no run may be set aside."""
    result = find_recipes(
        evidence.runs,
        clues,
        depth,
        workers,
        earlier=evidence.earlier_hypotheses,
        earlier_coincidence=evidence.earlier_coincidence,
        strict=strict,
    )
    if result.hypotheses:
        calibration = _report_recipe(evidence.data, result)
    elif result.enough_dice:
        calibration = _report_no_match(evidence.data, result, clues, depth)
    else:
        calibration = _report_too_few_dice(evidence.data, result)
    if clues.warning:
        return replace(calibration, next_steps=(clues.warning, *calibration.next_steps))
    return calibration


def add_to_or_replace(
    old: SourceData, calibrate_with: Callable[[SourceData | None], Calibration]
) -> Calibration:
    """Decide whether new runs are added to an old source, or replace it.

    `calibrate_with` calibrates on the new runs together with a source, or on them alone if it is
    given None. They replace the source when the game seems to have changed: no recipe fits most of
    the combined evidence, and the new runs have one of their own.
    """
    try:
        combined = calibrate_with(old)
    except YachtError:  # the new runs contradict the old source's dice
        return calibrate_with(None)
    if _fits_most_evidence(combined) or not (old.hypotheses or old.dice_lists):
        return combined
    alone = calibrate_with(None)
    if alone.status == "every-date" or (alone.found and not combined.found):
        return alone
    return combined


def _fits_most_evidence(calibration: Calibration) -> bool:
    """Whether the runs that fit outnumber those that do not, both in runs and in dice."""
    checks = data_of(calibration.evidence).checks
    fitting = [len(result.run.dice) for result in checks if result.fits]
    set_aside = [len(result.run.dice) for result in checks if not result.fits]
    return len(fitting) > len(set_aside) and sum(fitting) > sum(set_aside)


def _report_recipe(data: SourceData, result: SearchResult) -> Calibration:
    likeliest = result.hypotheses[0]
    assert likeliest.recipe
    checks = check_runs(result.hypotheses, result.runs)
    slips = tuple(mistake for check in checks for mistake in check.describe_mistakes())
    settled, assumed = settled_and_assumed(
        [hypothesis for hypothesis in result.hypotheses if hypothesis.date == likeliest.date],
        [check.run for check in checks if check.fits],
        load_rules(data.rules),
    )
    source = make_source(
        replace(
            data,
            hypotheses=result.hypotheses,
            runs=tuple(run for run in data.runs if run in result.runs),
            calibrated_on=result.dates,
            coincidence=result.coincidence,
            assumed=slips + assumed,
        )
    )
    next_steps: tuple[str, ...] = ()
    if likeliest.date is None:
        status = "every-date"
        finding = "the recipe for every date"
    else:
        status = "seen-dates"
        finding = f"the dice of {join_items(result.dates, ', ')} only"
        has_several_dates = len({run.date for run in result.runs}) > 1
        next_steps = (_NO_SALT if has_several_dates else _ONE_MORE_DAY,)
    return Calibration(
        status,
        summary=f"Found {finding}: {likeliest.recipe.describe(likeliest.layout)}.",
        source=source,
        coincidence=result.coincidence,
        settled=settled,
        assumed=slips + assumed,
        next_steps=next_steps,
        evidence=source,
        slips=slips,
    )


def _report_no_match(
    data: SourceData, result: SearchResult, clues: Clues, depth: int
) -> Calibration:
    slips = describe_contradictions(result.runs)
    dates = sorted({run.date for run in result.runs})
    hypotheses = [pooled.hypothesis(dates[-1]) for pooled in pool_runs(result.runs)]
    settled, assumed = settled_and_assumed(hypotheses, result.runs, load_rules(data.rules))
    return Calibration(
        "no-match",
        summary=f"No match: no recipe that was tried deals the dice of {join_items(dates, ', ')}.",
        settled=settled,
        assumed=slips + assumed,
        next_steps=tuple(suggest_next_steps(result, clues, depth)),
        evidence=ObservedDice(data),
        slips=slips,
    )


def _report_too_few_dice(data: SourceData, result: SearchResult) -> Calibration:
    describe_contradictions(result.runs)  # only to refuse runs that contradict each other
    count = len(result.first_run.dice)
    next_step = (
        f"Give at least {DICE_FOR_A_SCAN} dice from one day: {DICE_FOR_A_SCAN - count} more. "
        "Write down every roll from left to right."
    )
    return Calibration(
        "too-few-dice",
        summary=f"Too few dice: {format_count(count, 'die', 'dice')} cannot single out a recipe.",
        next_steps=(next_step,),
        evidence=ObservedDice(data),
    )

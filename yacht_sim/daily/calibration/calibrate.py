"""Calibration from end to end: from what was seen to every theory that still fits it."""

import datetime as dt
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

import numpy as np

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, check_writable, replacing
from yacht_sim.base.numbers import Count
from yacht_sim.base.pool import count_workers
from yacht_sim.base.progress import note
from yacht_sim.base.wording import joined, odds, plural
from yacht_sim.daily.calibration.evidence import Case, Evidence, StatedRelics, read_case
from yacht_sim.daily.calibration.page import Clues, read_page
from yacht_sim.daily.calibration.plainness import Plainness
from yacht_sim.daily.calibration.relics import accounts
from yacht_sim.daily.calibration.report import report
from yacht_sim.daily.calibration.scouting import best_scout
from yacht_sim.daily.calibration.search import (
    CATALOGUE,
    DICE_FOR_A_SEARCH,
    EVERYTHING,
    Search,
    enough_for_a_search,
)
from yacht_sim.daily.calibration.trial import MOST_COINCIDENCE, Fit, Trial
from yacht_sim.daily.sources.layout import LAYOUTS
from yacht_sim.daily.sources.loading import save_source, saved_source
from yacht_sim.daily.sources.pooling import pool
from yacht_sim.daily.sources.recipe import Recipe
from yacht_sim.daily.sources.relic_odds import RelicOdds
from yacht_sim.daily.sources.sighting import dates_text
from yacht_sim.daily.sources.source import Knowledge, Source
from yacht_sim.daily.sources.theory import Theory, outputs_at
from yacht_sim.game.rules_file import RulesLike

_MOST_THEORIES = 400
_OVERLAP_TO_EXCUSE_A_SLIP = 10
_DICE_TO_SUSPECT_THE_REST = 12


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
        ours, target = self.evidence, check_writable(path)
        assert isinstance(ours, Knowledge)
        old = saved_source(target)
        if old and not _holds(ours, old):
            with suppress(YachtError):
                ours = calibrated(
                    read_case([ours, old], ours.rules, None), Clues(), CATALOGUE
                ).evidence
                assert isinstance(ours, Knowledge)
        if target.exists() and target.stat().st_size and not (old and _holds(ours, old)):
            note(f"What {path} held is not all carried on, so it is kept as {_backed_up(target)}")
        save_source(ours, path)

    def __repr__(self) -> str:
        return joined(paragraphs(self), "\n")


def paragraphs(found: Calibration) -> list[str]:
    lines = [found.summary]
    if found.coincidence is not None:
        lines.append(f"Chance that this is a coincidence: {odds(found.coincidence)}.")
    lists = {"Settled": found.settled, "Assumed": found.assumed, "Next": found.next_steps}
    return [*lines, *(f"{kind}: {item}" for kind, items in lists.items() for item in items)]


def calibrate(
    seen: Evidence,
    rules: RulesLike = None,
    *,
    relics: StatedRelics = None,
    search: bool = True,
    workers: Count | None = None,
    page: PathLike | Iterable[PathLike] | None = None,
) -> Calibration:
    """Find the recipes behind dice that you saw.

    `seen` is `{date: dice}`, or any of `"DATE=DICE"`, run records and sources, whose evidence is
    pooled. `page` is the game's page as you saved it, which is searched for salts and constants.
    Without `search` only plain recipes are tried; with it, finding nothing can take a minute.
    """
    case, threads = read_case(seen, rules, relics), count_workers(workers)
    return calibrated(case, read_page(page), EVERYTHING if search else CATALOGUE, threads)


def calibrated(case: Case, clues: Clues, depth: int, workers: int | None = None) -> Calibration:
    sightings = sorted([*case.sightings, *case.vouched], key=lambda one: -len(one.dice))
    trial = Trial(sightings, Plainness(clues))
    earlier = [theory.supply for theory in case.theories if isinstance(theory.supply, Recipe)]
    search = Search(trial, count_workers(workers), depth)
    fits = search.run(recipe for recipe in earlier if recipe.date)
    if fits and fits[0].recipe.date:
        return _finding(case, trial, fits)
    found = {fit.dates[0] for fit in fits}
    for date in trial.first_rolls.keys() - found:  # what earlier searches found for single dates
        alone = trial.on(date)
        own = {t.supply for t in case.theories if t.date == date and isinstance(t.supply, Recipe)}
        fits += alone.convincing(fit for recipe in own for fit in alone.fits(recipe))
    return _finding(case, trial, fits) if fits else _no_recipe(case, search)


def _finding(case: Case, trial: Trial, fits: list[Fit]) -> Calibration:
    whole = bool(fits[0].recipe.date) and len(fits[0].dates) == len(trial.sightings)
    in_seeds = trial.luck_in_seeds(fits[0]) if whole else 1.0
    every_date = in_seeds <= MOST_COINCIDENCE
    dates = sorted(trial.first_rolls if whole else {fit.dates[0] for fit in fits})
    if every_date:
        theories, best = _theories(case, trial, fits, None), [(trial, fits[0])]
    else:
        theories, best = [], []
        for date in dates:
            own = (
                (trial, fits)
                if whole
                else (trial.on(date), [f for f in fits if f.dates[0] == date])
            )
            theories += _theories(case, *own, date)
            best += [(own[0], own[1][0])] * (not whole or not best)
    coincidence = min(1.0, sum(t.luck_in_dice(fit) for t, fit in best) + in_seeds * every_date)
    words = report([t for t in theories if t.date == theories[0].date], trial.sightings, case.rules)
    slips = tuple(text for own, fit in best for text in _slips(own, fit))
    assumed = (*slips, *words.assumed)
    source = replace(
        _evidence(case),
        calibrated_on=tuple(dates),
        coincidence=coincidence,
        assumed=assumed,
        theories=tuple(theories),
    )
    recipe, steps = theories[0].supply, ()
    assert isinstance(recipe, Recipe)
    described = recipe.describe(theories[0].layout.counters)
    summary = f"Found the recipe for every date: {described}."
    if not every_date:
        summary = f"Found the dice of {joined(dates, ', ')} only: {described}."
        steps = (_towards_every_date(trial),)
    status = "every-date" if every_date else "seen-dates"
    settled = tuple(words.settled)
    return Calibration(status, summary, source, coincidence, settled, assumed, steps, source, slips)


def _theories(case: Case, trial: Trial, fits: list[Fit], date: dt.date | None) -> list[Theory]:
    found = [replace(account.theory, date=date) for account in accounts(trial, fits)]
    if case.vouched:
        # What that calibration settled stands first, until a record puts it to the test.
        old = next((t for t in case.theories if t.date == date), found[0])
        found.sort(key=lambda theory: (theory.supply != old.supply, theory.layout != old.layout))
        if found[0].supply == old.supply and not any(one.run for one in case.sightings):
            found.insert(0, replace(old, relic_odds=old.relic_odds or RelicOdds()))
    pairs = zip(fits[0].dates, trial.sightings, strict=True)
    first = fits[0].recipe.date
    shifts = {(day - one.date).days + (first.day_shift if first else 0) for day, one in pairs}
    # A game that was a day off at one hour need not be at another.
    order = [*shifts, 0] if len(shifts) == 1 else [0, *shifts]
    shifted = [_shifted(t, shift) for shift in order for t in found] if shifts != {0} else found
    return list(dict.fromkeys(shifted))[:_MOST_THEORIES]


def _shifted(theory: Theory, shift: int) -> Theory:
    def moved(recipe: Recipe) -> Recipe:
        return replace(recipe, date=recipe.date and replace(recipe.date, day_shift=shift))

    assert isinstance(theory.supply, Recipe)
    own = theory.relic_recipe
    return replace(theory, supply=moved(theory.supply), relic_recipe=own and moved(own))


def _slips(trial: Trial, fit: Fit) -> list[str]:
    return [
        f"{sighting.name_die(die)} was mistyped: it reads {sighting.dice[die]}, and the recipe "
        f"deals {dealt}."
        for number, die, dealt in fit.slips
        for sighting in [trial.sightings[number]]
    ]


def _towards_every_date(trial: Trial) -> str:
    if len(trial.first_rolls) == 1:
        return "Add the dice of a second day, best from another month, to get every date."
    return (
        "No salt that could be trusted ties the days together. Check their dice and dates, give "
        "the game's saved page with --page, or calibrate each day as it comes."
    )


def _evidence(case: Case) -> Knowledge:
    return Knowledge(evidence=case.sightings, relics=case.relics, rules=case.rules)


def _no_recipe(case: Case, search: Search) -> Calibration:
    trial, source = search.trial, _evidence(case)
    if not case.sightings:
        raise YachtError("that source keeps no dice, and its recipe no longer fits. Give dice.")
    pools = pool(case.sightings)
    for (one, die), (other, its) in pools[0].clashes.values():
        if pools[0].overlap < _OVERLAP_TO_EXCUSE_A_SLIP * len(pools[0].clashes):
            raise YachtError(
                f"{one.date} is given twice, with dice that no game could deal: {one.name_die(die)} "
                f"is a {one.dice[die]}, and {other.name_die(its)} is a {other.dice[its]}. Correct "
                "one, or check their dates."
            )
    longest = len(trial.anchor.dice)
    if not enough_for_a_search(trial):
        summary = f"Too few dice: {plural(longest, 'die', 'dice')} cannot single out a recipe."
        step = (
            f"Give at least {DICE_FOR_A_SEARCH} dice from one day: {DICE_FOR_A_SEARCH - longest} "
            "more. Write down every roll from left to right."
        )
        return Calibration("too-few-dice", summary, next_steps=(step,), evidence=source)
    last = max(sighting.date for sighting in case.sightings)
    days = source.days(last, case.rules)
    words = report([day.theory for day in days], case.sightings, case.rules)
    slips = [
        f"{one.name_die(die)} or {other.name_die(its)} was mistyped, so that die is not used."
        for (one, die), (other, its) in pools[0].clashes.values()
    ]
    steps = [
        *_suspects(search),
        "Check the dice: they must start at the run's first roll, each roll from left to right. "
        "If you kept any, give a run record instead.",
        *["Allow the search of every state."] * (search.depth < EVERYTHING),
        *["Save the game's page from your browser, and give it with --page."]
        * (not trial.plainness.clues.texts),
        "The dice are the same for everyone, so you can still plan on those that were seen: "
        "yacht-sim today --source with the saved file, or yacht-sim today --dice DICE",
        best_scout(days),
    ]
    summary = f"No match: no recipe that was tried deals the dice of {dates_text(case.sightings)}."
    assumed = (*slips, *words.assumed)
    return Calibration(
        "no-match",
        summary,
        None,
        None,
        tuple(words.settled),
        assumed,
        tuple(steps),
        source,
        tuple(slips),
    )


def _suspects(search: Search) -> list[str]:
    """A plain recipe that deals the start of the evidence points at where it goes wrong."""
    anchor, right = search.trial.anchor, [0]
    for recipe, layout in product(search.near_misses, LAYOUTS):
        if len(recipe.first) == len(layout.counters):
            dealt = recipe.faces(outputs_at(recipe, anchor.date, anchor.placed(layout).dice))
            right.append(int(np.append(dealt == anchor.dice[: len(dealt)], False).argmin()))
    if (count := max(right)) < _DICE_TO_SUSPECT_THE_REST:
        return []
    rest = "the other runs" if count == len(anchor.dice) else f"from {anchor.name_die(count)} on"
    return [f"The first {count} dice of {anchor.date} fit a recipe. Check {rest}."]


def _holds(new: Knowledge, old: Knowledge) -> bool:
    """Whether `new` has all the evidence of `old`, and a recipe for any date that it had one for."""
    kept = all(any(one.extends(seen) for one in new.evidence) for seen in old.evidence)
    dates = {theory.date for theory in new.theories}
    covered = None in dates or all(theory.date in dates for theory in old.theories)
    known = set(new.calibrated_on) >= set(old.calibrated_on)
    return kept and covered and known and (old.coincidence is not None or not old.theories)


def _backed_up(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.bak{n or ''}") for n in range(10_000))
    backup = next(name for name in names if not name.exists())
    with replacing(backup) as draft:
        shutil.copyfile(path, draft)
    return backup

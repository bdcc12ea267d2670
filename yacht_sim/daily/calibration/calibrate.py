"""Calibration from end to end: the catalogue, then every state, then a salt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.base.numbers import Count
from yacht_sim.base.pool import count_workers
from yacht_sim.base.wording import joined, odds, plural
from yacht_sim.daily.calibration import catalogue, salts, states
from yacht_sim.daily.calibration.catalogue import Candidate
from yacht_sim.daily.calibration.evidence import Evidence, Sighting, StatedRelics, read_evidence
from yacht_sim.daily.calibration.fits import Fit, doubts, fit_to_all
from yacht_sim.daily.calibration.mechanics import settle
from yacht_sim.daily.recipe import Recipe
from yacht_sim.daily.source import Known, Source
from yacht_sim.daily.source_file import save_source
from yacht_sim.game.rules_file import RulesLike

MOST_COINCIDENCE = 1e-3  # a match likelier than this to be chance is a guess, not a finding
DICE_FOR_A_SEARCH = 20
_DICE_FOR_A_SEARCH_WITH_A_SECOND_DAY = 15
_MOST_SEEDS_TO_WALK_BACK = 4


@dataclass(frozen=True, repr=False)
class Calibration:
    """`status` is `every-date`, `seen-dates`, `too-few-dice` or `no-match`."""

    status: str
    summary: str
    source: Source | None = None
    coincidence: float | None = None
    settled: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    next_steps: tuple[str, ...] = ()

    @property
    def found(self) -> bool:
        return self.source is not None

    def save(self, path: PathLike) -> None:
        """Write the finding as a dice source. Without one there is nothing to save."""
        if self.source is None:
            raise YachtError(f"nothing was found to save. {self.summary} {self.next_steps[0]}")
        save_source(self.source, path)

    def __repr__(self) -> str:
        lines = [self.summary]
        if self.coincidence is not None:
            lines.append(f"Chance that this is a coincidence: {odds(self.coincidence)}.")
        lists = {"Settled": self.settled, "Assumed": self.assumed, "Next": self.next_steps}
        return "\n".join(
            [*lines, *(f"{k}: {item}" for k, items in lists.items() for item in items)]
        )


def calibrate(
    seen: Evidence,
    rules: RulesLike = None,
    *,
    relics: StatedRelics = None,
    search: bool = True,
    workers: Count | None = None,
) -> Calibration:
    """Find the recipe behind dice that you saw: `{date: dice}`, `"DATE=DICE"` or run records.

    With `search`, a game that is not in the catalogue is sought in every 32-bit state, which
    takes some seconds.
    """
    sightings, threads = read_evidence(seen, rules, relics), count_workers(workers)
    longest, total = len(sightings[0].dice), sum(len(sighting.dice) for sighting in sightings)
    candidates = catalogue.openings_that_match(sightings[0]) if longest >= 5 else []
    fits = [fit for one in candidates if (fit := fit_to_all(one, sightings, sightings))]
    if fits and fits[0].coincidence <= MOST_COINCIDENCE:
        return _for_every_date(fits)
    enough = longest >= DICE_FOR_A_SEARCH or (
        longest >= _DICE_FOR_A_SEARCH_WITH_A_SECOND_DAY and total >= DICE_FOR_A_SEARCH + 5
    )
    if not enough:
        return _too_few(longest, fits)
    found = _by_search(sightings, threads) if search else None
    return found or _no_match(sightings, candidates, search)


def _by_search(sightings: Sequence[Sighting], workers: int) -> Calibration | None:
    first, *others = sightings
    for seeds in states.search_states(first, workers):
        for fits in _salted_fits(seeds, first, others, workers) if others else ():
            if fits and fits[0].coincidence <= MOST_COINCIDENCE:
                return _for_every_date(fits)
        if len(first.dice) >= DICE_FOR_A_SEARCH:
            return _for_seen_dates(seeds[0], sightings, workers)
    return None


def _salted_fits(
    seeds: list[Recipe], first: Sighting, others: list[Sighting], workers: int
) -> Iterator[list[Fit]]:
    """The salted recipes that deal the other days too, for each number of skipped draws."""
    tried = 0
    for skip in range(catalogue.MAX_SKIP + 1):
        recipes = sorted(
            (r for seed in seeds for r in salts.salted(seed, first.date)), key=salts.oddity
        )
        ranked = (Candidate(recipe, n, n) for n, recipe in enumerate(recipes, tried + 1))
        yield [fit for one in ranked if (fit := fit_to_all(one, [*others, first], others))]
        tried += len(recipes)
        if len(seeds) > _MOST_SEEDS_TO_WALK_BACK or skip == catalogue.MAX_SKIP:
            return
        seeds = [
            replace(seed, add=earlier, skip=skip + 1)
            for seed in seeds
            for earlier in states.seeds_a_draw_earlier(seed.generator, seed.add, workers)
        ]


def _for_every_date(fits: list[Fit]) -> Calibration:
    best = fits[0]
    summary = f"Found the recipe for every date: {best.recipe.describe()}."
    return _finding("every-date", summary, best, best.recipe, doubts(best, fits), ())


def _for_seen_dates(recipe: Recipe, sightings: Sequence[Sighting], workers: int) -> Calibration:
    first, *others = sightings
    days, uses = {first: recipe}, first.uses_that_fit(recipe)
    for other in (other for other in others if len(other.dice) >= DICE_FOR_A_SEARCH):
        for seeds in states.search_states(other, workers, [recipe.generator]):
            if fitting := [use for use in other.uses_that_fit(seeds[0]) if use in uses]:
                days[other], uses = seeds[0], fitting
                break
    chance = sum(len(day.distinct_layouts) * 6.0 ** -len(day.dice) for day in days)
    dates = joined(sorted(day.date for day in days), ", ")
    step = (
        "No prefix or constant that could be trusted ties the days together. Check their dice "
        "and dates, add a third day, or calibrate each day as it comes."
        if others
        else "Add the dice of a second day, best from another month, to get every date."
    )
    summary = f"Found the dice of {dates} only: {recipe.describe()}."
    fit = Fit(days, uses, states.STATES_SEARCHED * chance)
    return _finding("seen-dates", summary, fit, None, [], (step,))


def _finding(
    status: str,
    summary: str,
    fit: Fit,
    recipe: Recipe | None,
    open_points: list[str],
    next_steps: tuple[str, ...],
) -> Calibration:
    mechanics = settle(fit.days, fit.uses)
    assumed = (*open_points, *mechanics.assumed)
    known = {
        day.date: Known((), day.relics, None if recipe else its_own)
        for day, its_own in fit.days.items()
        if day.relics or not recipe
    }
    dates = tuple(sorted(day.date for day in fit.days))
    source = Source(recipe, mechanics.draws, dict(known.items()), dates, fit.coincidence, assumed)
    settled = tuple(mechanics.settled)
    return Calibration(status, summary, source, fit.coincidence, settled, assumed, next_steps)


def _too_few(longest: int, fits: list[Fit]) -> Calibration:
    summary = f"Too few dice: {plural(longest, 'die', 'dice')} cannot single out a recipe."
    if fits:
        summary += f" The first that fits may well be chance ({fits[0].recipe.describe()})."
    elif longest >= 5:
        summary = (
            f"No match among the {catalogue.size():,} recipes of the catalogue, and {longest} "
            "dice are too few for the search of every state."
        )
    step = (
        f"Give at least {DICE_FOR_A_SEARCH} dice from one day: {DICE_FOR_A_SEARCH - longest} more. "
        "Reroll all five each time, and write down every roll from left to right."
    )
    return Calibration(
        "too-few-dice", summary, None, fits[0].coincidence if fits else None, next_steps=(step,)
    )


def _no_match(
    sightings: Sequence[Sighting], candidates: list[Candidate], searched: bool
) -> Calibration:
    where = f" or the {states.STATES_SEARCHED:,} generator states" * searched
    steps = [
        "Check the dice: they must start at the run's first roll, each roll from left to right. "
        "If you kept any, give a run record instead.",
        *["Allow the search of every state."] * (not searched),
        "The game's stream is the same for everyone, so you can still plan from what you saw: "
        "yacht-sim today --dice DICE",
    ]
    for count in range(len(sightings[0].dice), 9, -1):
        start = replace(sightings[0], dice=sightings[0].dice[:count])
        fits = [fit for one in candidates if (fit := fit_to_all(one, [start], [start]))]
        if fits and fits[0].coincidence <= MOST_COINCIDENCE:
            suspect = "the other days" if start == sightings[0] else f"die {count + 1}"
            steps.insert(
                0, f"The first {count} dice of {start.date} fit a recipe. Check {suspect}."
            )
            break
    summary = f"No match among the {catalogue.size():,} recipes of the catalogue{where}."
    return Calibration("no-match", summary, next_steps=tuple(steps))

"""From openings to whole recipes, and from one recipe that fits to all of its rivals."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.factors import FactorSearch, reseeded
from yacht_sim.daily.calibration.openings import Opening
from yacht_sim.daily.calibration.origins import solved_origins
from yacht_sim.daily.calibration.sifting import Dealer
from yacht_sim.daily.calibration.tiers import NEAR
from yacht_sim.daily.calibration.trial import Fit, Trial
from yacht_sim.daily.calibration.twins import with_twins
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import LAYOUTS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.spellings import UNIX_EPOCH
from yacht_sim.daily.recipes.steps import MASK, MIXES, UNSIGNED, Step, apply, combined

MOST_OPENINGS = 60

_BITS_A_SLIP = 6
_MOST_FITS = 300  # from one opening; dice that so many factors deal single out none
_RIVAL_BITS = 14  # a recipe with a solved constant is a rival if it is no odder by more than this
_RESEEDED = [layout for layout in LAYOUTS if layout.counters]


@dataclass
class Explainer:
    trial: Trial
    workers: int
    _barren: set[object] = field(default_factory=set)  # first seeds for which no factors exist

    def settled(self, fits: Iterable[Fit]) -> list[Fit]:
        """With every rival, if any of them convinces."""
        trial, found = self.trial, self.trial.convincing(fits)
        if found and _has_lookalikes(best := found[0].recipe):
            most = trial.plainness.opening(best) + _RIVAL_BITS
            rivals = self.origins(best)
            plain = [one for one in rivals if trial.plainness.opening(one.recipe) <= most]
            found += self.explained(plain, MOST_OPENINGS)
        return with_twins(trial, found) if found else []

    def explained(self, openings: Sequence[Opening], solved: int = 12) -> list[Fit]:
        """The fits that these openings lead to, once their reseeding is worked out.

        Factors are sought for the plainest `solved` of them.
        """
        trial, fits = self.trial, list[Fit]()
        for recipe, each_die, *_ in openings[: 5 * MOST_OPENINGS]:
            fits += trial.fits(recipe, [x for x in LAYOUTS if ("die" in x.counters) == each_die])
        if trial.convincing(fits):
            return fits
        margins = {one: self._margin(one) for one in openings if not one.recipe.labels}
        for thorough, least, most in ((False, -3, solved), (True, 4, 2)):
            for opening in [one for one, margin in margins.items() if margin >= least][:most]:
                fits += islice(self._with_factors(opening, thorough), _MOST_FITS)
            if trial.convincing(fits):
                break
        return fits

    def _margin(self, opening: Opening) -> float:
        """By how many bits the first rolls that it deals outweigh its oddity."""
        recipe, bits = opening.recipe, 0.0
        for date, roll in self.trial.first_rolls.items():
            faces = opening.first_roll(date)
            wrong = sum(dealt != seen for dealt, seen in zip(faces, roll, strict=False))
            bits += len(roll) * math.log2(6) - _BITS_A_SLIP * wrong**3
        odd = self.trial.plainness.opening(recipe) + 8 * opening.each_die
        solved_for = recipe.after_prefix is not None or odd > 36  # which spends the first date
        return bits - odd + 19 * solved_for if recipe.hash != UNHASHED_TEXT else -math.inf

    def _with_factors(self, opening: Opening, thorough: bool) -> Iterator[Fit]:
        recipe, wraps = opening.recipe, GENERATORS[opening.recipe.generator].wraps
        dealer = Dealer(recipe.generator, recipe.face, recipe.skip)
        count = int(min(2**21, 3e6 / dealer.nanoseconds)) if thorough else 0
        factors = self.factors(opening.factors, count)
        layouts = [x for x in _RESEEDED if ("die" in x.counters) == opening.each_die]
        for steps, at in _places_for_counters(recipe.steps, wraps):
            hashed = {date: recipe.hashed(date) for date in self.trial.first_rolls}
            seeds = {date: np.array([apply(steps[:at], word)]) for date, word in hashed.items()}
            task = (*(seed.item() for seed in seeds.values()), steps[at:], dealer, len(factors))
            if (task, opening.each_die) in self._barren:
                continue
            self._barren.add((task, opening.each_die))
            search = FactorSearch(self.trial, seeds, steps[at:], dealer, factors, self.workers)
            for layout in layouts:
                for found in search.solve(layout):
                    whole = reseeded(replace(recipe, steps=steps), at, found)
                    for fit in self.trial.fits(whole, [layout]):
                        self._barren.discard((task, opening.each_die))
                        yield fit

    def factors(self, likely: Sequence[int], count: int) -> Ints:
        """The likeliest first, and then every number below `count`."""
        in_page = self.trial.plainness.clues.numbers
        near = [n for pair in zip(words.CONSTANTS, in_page, strict=False) for n in pair]
        listed = [*likely, *near, *words.CONSTANTS, *in_page[: 3000 if count else 2 * NEAR]]
        first = np.array(words.unique(n for n in listed if abs(n) <= MASK))
        return np.concatenate([first, np.setdiff1d(np.arange(1, count), first, True)])

    def origins(self, recipe: Recipe, hidden: int = 0) -> list[Opening]:
        """Recipes with a solved constant or prefix, and the same first seed as this one."""
        if len(self.trial.first_rolls) == 1 or recipe.labels or recipe.hash == UNHASHED_TEXT:
            return []
        seed = int(recipe.seed(self.trial.anchor.date))
        found = solved_origins(self.trial, recipe, seed, offsets(recipe, hidden))
        return [Opening(one, False, recipe.factors) for one in found]


def _has_lookalikes(recipe: Recipe) -> bool:
    """Whether a constant of another spelling or hash could pass for a part of this recipe."""
    return bool(recipe.date) and (
        recipe.after_prefix is not None
        or recipe.hash == "character-sum"
        or any(step.name in ("add", "xor") for step in recipe.steps)
        or bool(recipe.date and recipe.date.launch != UNIX_EPOCH)
    )


def offsets(recipe: Recipe, hidden: int = 0) -> list[Step]:
    """What the recipe's counters would put into the first seed, if some start from 1, with one of
    the `hidden` commonest factors besides."""
    mix = next((step.name for step in recipe.steps if step.name in MIXES), None)
    if mix is None:
        return []
    starts = product(product((0, 1), repeat=len(recipe.factors)), words.CONSTANTS[:hidden] or [0])
    sums = (combined(mix, [*np.multiply(recipe.factors, first).tolist(), k]) for first, k in starts)
    return [Step(MIXES[mix][0], total) for total in words.unique(sums) if total][:32]


def _places_for_counters(
    steps: tuple[Step, ...], wraps: bool
) -> Iterator[tuple[tuple[Step, ...], int]]:
    """(steps, index): the counters leave no trace in the first seed, so any place may be theirs."""
    for at in range(len(steps) + (not wraps or steps[-1:] != UNSIGNED)):
        if not (at < len(steps) and steps[at].name == "add"):  # the same as after it
            yield steps, at
    for cut in () if wraps else ("unsigned", "signed"):
        yield (*steps, Step(cut)), len(steps)

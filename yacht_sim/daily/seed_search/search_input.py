"""The evidence, ready to try recipes on, and how surely a recipe that deals it is no accident."""

import datetime as dt
import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from yacht_sim.daily.evidence.check import Check, check
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS, Address, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.seed_search.bulk import Roller
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.game.dice import Faces

MOST_COINCIDENCE = 1e-3  # a match likelier than this to be chance is a guess, not a finding
DICE_FOR_A_SCAN = 20
BITS_A_DIE = math.log2(6)

_FEWEST_BITS = math.log2(2500)  # however likely a match, this many recipes were just as welcome


@dataclass(frozen=True, eq=False)
class Fit:
    recipe: Recipe
    layout: Layout
    checks: tuple[Check, ...]  # one for each run that it answers for

    @property
    def dates(self) -> list[dt.date]:
        return sorted({one.run.date for one in self.checks})

    @property
    def faults(self) -> tuple[int, int]:
        """How many runs are a day off, and how many dice are wrong."""
        days_off = sum(one.offset != 0 for one in self.checks)
        return days_off, sum(len(one.wrong_dice) for one in self.checks)

    @functools.cached_property
    def dice(self) -> list[tuple[dt.date, Address]]:
        return [
            (one.day.date, at) for one in self.checks for at in one.run.placed(self.layout).dice
        ]


@dataclass(frozen=True, eq=False)
class Trial:
    runs: Sequence[ObservedRun]  # a search starts on the first
    prior: Prior
    workers: int

    @property
    def first_date(self) -> dt.date:
        return self.runs[0].date

    @functools.cached_property
    def first_rolls(self) -> dict[dt.date, Faces]:
        return {run.date: self.on(run.date).runs[0].dice[:5] for run in self.runs}

    @property
    def enough_for_a_scan(self) -> bool:
        """Fifteen dice leave a few states of the 2**32, among which a second date can choose."""
        dice = [len(run.dice) for run in self.runs]
        return dice[0] >= DICE_FOR_A_SCAN or (dice[0] >= 15 and sum(dice) >= DICE_FOR_A_SCAN + 5)

    def on(self, *dates: dt.date) -> "Trial":
        return replace(self, runs=[run for run in self.runs if run.date in dates])

    def dice_of(self, date: dt.date, layout: Layout) -> dict[Address, int]:
        """In the order thrown."""
        runs = self.on(date).runs
        return {
            at: n for run in runs for at, n in zip(run.placed(layout).dice, run.dice, strict=False)
        }

    def fits(self, recipe: Recipe, layouts: Iterable[Layout] = LAYOUTS) -> list[Fit]:
        """Under each layout that suits it. A bare seed answers for the first date alone."""
        runs, found = self.runs if recipe.date else self.on(self.first_date).runs, []
        for layout in layouts:
            if layout.key_size == len(recipe.first):
                hypothesis = Hypothesis(recipe, layout)
                checks = (*takewhile(lambda one: one.fits, (check(hypothesis, r) for r in runs)),)
                if len(checks) == len(runs):
                    found.append(Fit(recipe, layout, checks))
        return found

    def bits(self, fit: Fit) -> float:
        return self.prior.recipe(fit.recipe) + self.prior.layout(fit.layout, fit.recipe)

    def luck_in_dice(self, fit: Fit) -> float:
        """The chance that some recipe as likely would deal these dice by accident."""
        recipe, prior, dice = fit.recipe, self.prior, len(set(fit.dice))
        if GENERATORS[recipe.generator].streams(recipe.face) <= 6:  # they say nothing of the seed
            return 1.0
        any_seeds = 32 * len(fit.dates) + 8 * len(recipe.labels) + 2
        bits = min(prior.first_seed(recipe), any_seeds) + prior.roller(Roller.of(recipe))
        bits = max(bits + prior.reseeding(recipe) + fit.layout.bits, _FEWEST_BITS)
        days_off, slips = fit.faults
        bits += slips * math.log2(5 * dice) + 2 * days_off
        return math.exp2(min(bits - dice * BITS_A_DIE, 0))

    def luck_in_seeds(self, fit: Fit) -> float:
        """The chance that some recipe as likely would hit each date's seed by accident."""
        dice: dict[dt.date, int] = {}
        for one in fit.checks:
            dice[one.day.date] = max(dice.get(one.day.date, 0), len(one.run.dice))
        seeds = math.log2(GENERATORS[fit.recipe.generator].streams(fit.recipe.face))
        shown = sum(min(seeds, count * BITS_A_DIE) for count in dice.values())
        return math.exp2(min(self.prior.first_seed(fit.recipe) + 2 * fit.faults[0] - shown, 0))

    def for_every_date(self, fits: Sequence[Fit]) -> bool:
        return bool(
            fits and fits[0].recipe.date and self.luck_in_seeds(fits[0]) <= MOST_COINCIDENCE
        )

    def convincing(self, fits: Iterable[Fit]) -> list[Fit]:
        """Those that explain the evidence best, the likeliest first; none if all may be chance."""
        fits = sorted(fits, key=self.bits)
        if not (sure := [fit.faults for fit in fits if self.luck_in_dice(fit) <= MOST_COINCIDENCE]):
            return []
        fewest = min(sure)
        fits = [fit for fit in fits if fit.faults == fewest]
        # Bare dice are placed only as far as their stages are sure, so some layouts explain fewer.
        most = max(len(fit.dice) for fit in fits)
        return [fit for fit in fits if len(fit.dice) > most - 10]

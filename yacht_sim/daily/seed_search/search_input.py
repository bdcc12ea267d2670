"""The observed runs that a search works from, and the test of a recipe against them.

A recipe is a guess at how the game computes its random numbers from the date, and a layout is a
guess at which of those numbers becomes which die. A recipe *fits* if it deals every run under some
layout, apart from the odd mistyped die. The search tries billions of recipes, so one may fit a few
dice by accident. This module also works out that chance, and a fit is *convincing* only if the
chance is small. Chances are handled as bits, which are -log2 of the chance, so that they add up.
"""

import datetime as dt
import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from yacht_sim.daily.evidence.check import Check, check
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS, Address, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.daily.seed_search.seed_kernels import GeneratorConfig
from yacht_sim.game.dice import Faces

DICE_FOR_A_SCAN = 20  # This many dice from one date single out one of a generator's 2**32 states.
BITS_PER_DIE = math.log2(6)

_MAX_COINCIDENCE = 1e-3
# Even the likeliest recipe is counted as one of 2,500, since about that many would have been
# accepted as readily.
_MIN_RECIPE_BITS = math.log2(2500)
_DAY_OFF_BITS = 2  # the penalty for a run that has the dice of the day before or after


class Faults(NamedTuple):
    """What must be wrong with the runs if a recipe is right. Tuples of fewer faults sort first."""

    runs_a_day_off: int
    wrong_dice: int


@dataclass(frozen=True, eq=False)
class Fit:
    """A recipe and a layout that together deal some runs."""

    recipe: Recipe
    layout: Layout
    checks: tuple[Check, ...]  # one for each of those runs

    @property
    def runs(self) -> list[ObservedRun]:
        return [checked.run for checked in self.checks]

    @property
    def dates(self) -> list[dt.date]:
        return sorted({run.date for run in self.runs})

    @property
    def faults(self) -> Faults:
        return Faults(
            runs_a_day_off=sum(checked.days_off != 0 for checked in self.checks),
            wrong_dice=sum(len(checked.wrong_dice) for checked in self.checks),
        )

    @functools.cached_property
    def dice_explained(self) -> list[tuple[dt.date, Address]]:
        """The date and address of each observed die that the layout can place."""
        return [
            (checked.day.date, address)
            for checked in self.checks
            for address in checked.run.addresses(self.layout).dice
        ]


@dataclass(frozen=True, eq=False)
class SearchInput:
    """The runs, the prior, and the number of threads that a search may use."""

    runs: Sequence[ObservedRun]  # The search starts on the first, so that should be the best.
    prior: Prior
    workers: int

    @property
    def first_date(self) -> dt.date:
        """The date of the first run, which need not be the earliest."""
        return self.runs[0].date

    @functools.cached_property
    def first_rolls(self) -> dict[dt.date, Faces]:
        """The opening roll of each date, in the order of the runs."""
        rolls: dict[dt.date, Faces] = {}
        for run in self.runs:
            rolls.setdefault(run.date, run.dice[:5])
        return rolls

    @property
    def enough_for_a_scan(self) -> bool:
        """Whether there are enough dice to make trying every state of a generator worthwhile."""
        first_count = len(self.runs[0].dice)
        if first_count >= DICE_FOR_A_SCAN:
            return True
        # Fifteen dice leave a few of the 2**32 states, and a second date can choose among them.
        return first_count >= 15 and sum(len(run.dice) for run in self.runs) >= DICE_FOR_A_SCAN + 5

    def for_dates(self, *dates: dt.date) -> "SearchInput":
        """Return the same input with only the runs of these dates."""
        return replace(self, runs=[run for run in self.runs if run.date in dates])

    def faces_by_address(self, date: dt.date, layout: Layout) -> dict[Address, int]:
        """Return a date's observed faces, where the layout puts them, in the order thrown."""
        faces: dict[Address, int] = {}
        for run in self.for_dates(date).runs:
            faces.update(zip(run.addresses(layout).dice, run.dice, strict=False))
        return faces

    def find_fits(self, recipe: Recipe, layouts: Iterable[Layout] = LAYOUTS) -> list[Fit]:
        """Return a fit for each layout under which the recipe deals every run.

        A recipe that is just a seed, with no date in it, need only deal the first date's runs.
        """
        runs = self.runs if recipe.date else self.for_dates(self.first_date).runs
        fits = []
        for layout in layouts:
            if layout.counter_count != len(recipe.counter_starts):
                continue
            hypothesis = Hypothesis(recipe, layout)
            checks = []
            for run in runs:
                checks.append(check(hypothesis, run))
                if not checks[-1].fits:
                    break
            else:
                fits.append(Fit(recipe, layout, tuple(checks)))
        return fits

    def prior_bits(self, fit: Fit) -> float:
        return self.prior.recipe_bits(fit.recipe) + self.prior.layout_bits(fit.layout, fit.recipe)

    def dice_coincidence(self, fit: Fit) -> float:
        """Return the chance that some recipe as likely as this would deal these dice by accident.

        About `2**b` recipes are as likely as one of `b` bits, and each deals `n` given dice with
        a chance of `6**-n`.
        """
        recipe = fit.recipe
        if GENERATORS[recipe.generator].count_distinct_streams(recipe.face) <= 6:
            return 1.0  # Such dice say nothing about the seed.
        die_count = len(set(fit.dice_explained))
        # However unlikely its parts, a recipe is no worse than stating each date's seed outright.
        stated_seed_bits = 32 * len(fit.dates) + 8 * len(recipe.labels) + 2
        bits = min(self.prior.first_seed_bits(recipe), stated_seed_bits)
        bits += self.prior.config_bits(GeneratorConfig.from_recipe(recipe))
        bits = max(
            bits + self.prior.reseeding_bits(recipe) + fit.layout.prior_bits, _MIN_RECIPE_BITS
        )
        # A mistyped die could have been any of the dice, with any of five other faces.
        runs_a_day_off, wrong_dice = fit.faults
        bits += wrong_dice * math.log2(5 * die_count) + _DAY_OFF_BITS * runs_a_day_off
        return math.exp2(min(bits - die_count * BITS_PER_DIE, 0))

    def seed_coincidence(self, fit: Fit) -> float:
        """Return the chance that some recipe as likely would make each date's seed by accident.

        However many dice a date has, they can show no more than its seed. So one date may prove
        the generator beyond doubt, and yet prove little about how the date became the seed.
        """
        longest_run: dict[dt.date, int] = {}
        for checked in fit.checks:
            date = checked.day.date
            longest_run[date] = max(longest_run.get(date, 0), len(checked.run.dice))
        seed_bits = math.log2(
            GENERATORS[fit.recipe.generator].count_distinct_streams(fit.recipe.face)
        )
        evidence_bits = sum(min(seed_bits, count * BITS_PER_DIE) for count in longest_run.values())
        bits = self.prior.first_seed_bits(fit.recipe) + _DAY_OFF_BITS * fit.faults.runs_a_day_off
        return math.exp2(min(bits - evidence_bits, 0))

    def holds_for_every_date(self, fits: Sequence[Fit]) -> bool:
        """Return whether the first of these fits can be trusted on dates that were not seen."""
        if not (fits and fits[0].recipe.date):
            return False
        return self.seed_coincidence(fits[0]) <= _MAX_COINCIDENCE

    def convincing_fits(self, fits: Iterable[Fit]) -> list[Fit]:
        """Return the fits that explain the runs best, the likeliest first.

        The list is empty if every one of them could be a coincidence.
        """
        fits = sorted(fits, key=self.prior_bits)
        beyond_chance = [fit for fit in fits if self.dice_coincidence(fit) <= _MAX_COINCIDENCE]
        if not beyond_chance:
            return []
        fewest_faults = min(fit.faults for fit in beyond_chance)
        fits = [fit for fit in fits if fit.faults == fewest_faults]
        # Dice given without a record can be placed only as far as their stages are certain, so
        # some layouts explain fewer of them. Drop those that fall ten or more short.
        most_explained = max(len(fit.dice_explained) for fit in fits)
        return [fit for fit in fits if len(fit.dice_explained) > most_explained - 10]

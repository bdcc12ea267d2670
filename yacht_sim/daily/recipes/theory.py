"""A theory: one complete account of how a game deals."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.daily.recipes.supply import Lookup, Supply


@dataclass(frozen=True)
class Theory:
    supply: Supply
    layout: Layout
    relic_recipe: Recipe | None = None  # of their own stream; with a counter, seeded each stage
    relic_order: tuple[int, ...] = ()  # of a fixed order, which repeats
    relic_odds: RelicOdds | None = None  # with none, the rules' weights are taken on trust
    date: dt.date | None = None  # the only one that it knows

    @property
    def recipe(self) -> Recipe | None:
        return self.supply if isinstance(self.supply, Recipe) else None

    @property
    def day_shift(self) -> int:
        return self.recipe.date.day_shift if self.recipe and self.recipe.date else 0

    def shifted(self, days: int) -> "Theory":
        """For a game whose date is so many days after the player's."""
        assert self.recipe
        own = self.relic_recipe
        return replace(
            self, supply=self.recipe.shifted(days), relic_recipe=own and own.shifted(days)
        )

    def relic_draws(self, date: dt.date, count: int, addresses: Sequence[Address]) -> Floats:
        """The first `count` of their own stream, or else those at `addresses` among the dice."""
        supply = self.relic_recipe or self.supply
        if self.relic_recipe and count:
            each_stage = tuple(((number,), 1) for number in range(count))
            outputs = supply.outputs(
                date, each_stage if self.relic_recipe.first else (((), count),)
            )
        else:
            outputs = Lookup(addresses).outputs(supply, date)
        if pool := self.relic_odds and self.relic_odds.pool:
            return np.asarray((outputs % pool + 0.5) / pool)
        return supply.draws(outputs)


DEFAULT_RELICS = Recipe(suffix=":relics")
DEFAULT_THEORY = Theory(Recipe(), Layout(), DEFAULT_RELICS)

"""A theory: one complete account of how a game deals."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.daily.recipes.draw_source import DrawSource, Lookup
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds


@dataclass(frozen=True)
class Hypothesis:
    draw_source: DrawSource
    layout: Layout
    relic_recipe: Recipe | None = None  # of their own stream; with a counter, seeded each stage
    relic_order: tuple[int, ...] = ()  # of a fixed order, which repeats
    relic_odds: RelicOdds | None = None  # with none, the rules' weights are taken on trust
    date: dt.date | None = None  # the only one that it knows

    @property
    def recipe(self) -> Recipe | None:
        return self.draw_source if isinstance(self.draw_source, Recipe) else None

    @property
    def day_shift(self) -> int:
        return self.recipe.date.day_shift if self.recipe and self.recipe.date else 0

    def shifted(self, days: int) -> "Hypothesis":
        """For a game whose date is so many days after the player's."""
        assert self.recipe
        own = self.relic_recipe
        return replace(
            self, draw_source=self.recipe.shifted(days), relic_recipe=own and own.shifted(days)
        )

    def relic_draws(self, date: dt.date, count: int, addresses: Sequence[Address]) -> Floats:
        """The first `count` of their own stream, or else those at `addresses` among the dice."""
        draw_source = self.relic_recipe or self.draw_source
        if self.relic_recipe and count:
            each_stage = tuple(((number,), 1) for number in range(count))
            outputs = draw_source.outputs(
                date, each_stage if self.relic_recipe.first else (((), count),)
            )
        else:
            outputs = Lookup(addresses).outputs(draw_source, date)
        draws = draw_source.draws(outputs)
        if pool := self.relic_odds and self.relic_odds.pool:
            return np.where(np.isnan(draws), np.nan, (outputs % pool + 0.5) / pool)
        return draws


DEFAULT_RELICS = Recipe(suffix=":relics")
DEFAULT_HYPOTHESIS = Hypothesis(Recipe(), Layout(), DEFAULT_RELICS)

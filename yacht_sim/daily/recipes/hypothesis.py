"""A hypothesis: one complete account of how a game deals its dice and relics.

The game does not publish its method, so yacht_sim tests such accounts against dice that were seen.
A hypothesis has three parts. Its draw source supplies a date's draws (random numbers), and is
usually a `Recipe`, which computes them from the date. Its layout says which draw becomes which die.
The remaining fields say how relics are picked.

The default hypothesis, for example, reads all of a run's dice from one generator that is seeded
with the date, and its relics from a second one that is seeded with the date and ":relics".
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.daily.recipes.draw_source import AddressReader, DrawSource
from yacht_sim.daily.recipes.layout import Address, Layout, Streams
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds


@dataclass(frozen=True)
class Hypothesis:
    """A source of draws, a layout and a way of picking relics.

    Attributes:
        relic_recipe: set if the relics have a stream of their own. If this recipe has a counter,
            that stream is seeded afresh for each stage.
        relic_order: set if the relics come in a fixed order, which repeats.
        relic_odds: what observed relics show of how a draw picks one. Without it, the weights in
            the rules are assumed.
        date: set if the hypothesis covers only this one date.
    """

    draw_source: DrawSource
    layout: Layout
    relic_recipe: Recipe | None = None
    relic_order: tuple[int, ...] = ()
    relic_odds: RelicOdds | None = None
    date: dt.date | None = None

    @property
    def recipe(self) -> Recipe | None:
        """The recipe for the dice, or None if they come from another kind of source."""
        return self.draw_source if isinstance(self.draw_source, Recipe) else None

    @property
    def day_shift(self) -> int:
        """How many days the date that seeds the game is ahead of the player's date."""
        if self.recipe and self.recipe.date:
            return self.recipe.date.day_shift
        return 0

    def with_day_shift(self, days: int) -> "Hypothesis":
        """Return a copy whose `day_shift` is `days`. The dice must come from a recipe."""
        assert self.recipe
        relic_recipe = self.relic_recipe.with_day_shift(days) if self.relic_recipe else None
        return replace(
            self, draw_source=self.recipe.with_day_shift(days), relic_recipe=relic_recipe
        )

    def relic_draws(self, date: dt.date, count: int, addresses: Sequence[Address]) -> Floats:
        """Return the draws that pick relics, with NaN for any that is not known.

        If the relics have their own stream, these are its first `count` draws. Otherwise they are
        the draws at `addresses` in the streams of the dice.
        """
        draw_source = self.relic_recipe or self.draw_source
        if self.relic_recipe and count:
            outputs = draw_source.outputs(date, _relic_streams(self.relic_recipe, count))
        else:
            outputs = AddressReader(addresses).outputs(draw_source, date)
        draws = draw_source.draws(outputs)

        if self.relic_odds and self.relic_odds.modulus:
            # The game picks by the remainder of the raw output. Spread the remainders evenly
            # between 0 and 1, so that they can be treated as draws.
            modulus = self.relic_odds.modulus
            return np.where(np.isnan(draws), np.nan, (outputs % modulus + 0.5) / modulus)
        return draws


def _relic_streams(relic_recipe: Recipe, count: int) -> Streams:
    """Return the streams to read for the first `count` relics."""
    is_reseeded_each_stage = bool(relic_recipe.counter_starts)
    if is_reseeded_each_stage:
        return tuple(((stage_index,), 1) for stage_index in range(count))
    return (((), count),)


DEFAULT_RELICS = Recipe(suffix=":relics")
DEFAULT_HYPOTHESIS = Hypothesis(Recipe(), Layout(), DEFAULT_RELICS)

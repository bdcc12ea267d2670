"""A theory: one complete account of how a game deals. A layout places draws, a supply has them."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.daily.recipes.layout import Address, Key, Layout, Streams
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds

UNKNOWN_FACE = 0


class Supply(Protocol):
    """A recipe, a user's function, or dice that were seen."""

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        """Its raw outputs, stream after stream; NaN where it has none."""

    def draws(self, outputs: Floats) -> Floats: ...

    def faces(self, outputs: Floats) -> Ints: ...


@dataclass(frozen=True)
class Seen:
    """A supply of just the dice, and relics, that were seen. Its outputs are their faces."""

    dice: Mapping[Address, int]
    relics: Mapping[Address, int] = field(default_factory=dict)

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        addresses = (Address(key, draw) for key, count in streams for draw in range(count))
        return np.array([self.dice.get(address, np.nan) for address in addresses], np.float64)

    def draws(self, outputs: Floats) -> Floats:
        return np.full_like(outputs, np.nan)

    def faces(self, outputs: Floats) -> Ints:
        return np.nan_to_num(outputs, nan=UNKNOWN_FACE).astype(np.uint8)


@dataclass(frozen=True)
class Theory:
    supply: Supply
    layout: Layout
    relic_recipe: Recipe | None = None  # of their own stream; with a counter, seeded each stage
    relic_order: tuple[int, ...] = ()  # of a fixed order, which repeats
    relic_odds: RelicOdds | None = None  # with none, the rules' weights are taken on trust
    date: dt.date | None = None  # the only one that it knows


def outputs_at(supply: Supply, date: dt.date, addresses: Sequence[Address]) -> Floats:
    lengths: dict[Key, int] = {}
    for key, draw in addresses:
        lengths[key] = max(lengths.get(key, 0), draw + 1)
    if not lengths:
        return np.zeros(0)
    starts = dict(zip(lengths, np.cumsum([0, *lengths.values()]).tolist(), strict=False))
    outputs = supply.outputs(date, tuple(lengths.items()))
    return outputs[[starts[key] + draw for key, draw in addresses]]


def own_relic_outputs(recipe: Recipe, date: dt.date, count: int) -> Floats:
    each_stage = tuple(((number,), 1) for number in range(count))
    return recipe.outputs(date, each_stage if recipe.first else (((), count),))


def relic_draws(supply: Supply, outputs: Floats, odds: RelicOdds | None) -> Floats:
    """The numbers from 0 to 1 by which these outputs pick relics."""
    if odds and odds.pool:
        return (outputs % odds.pool + 0.5) / odds.pool
    return supply.draws(outputs)


DEFAULT_RELICS = replace(Recipe(), suffix=":relics")
DEFAULT_THEORY = Theory(Recipe(), Layout(), DEFAULT_RELICS)

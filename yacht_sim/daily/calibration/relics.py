"""Which ways of drawing relics give the relics seen, and how likely each makes them."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from yacht_sim.base.arrays import Floats
from yacht_sim.daily.calibration.relic_streams import relic_recipes
from yacht_sim.daily.calibration.trial import Fit, Trial
from yacht_sim.daily.evidence.sighting import Sighting
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds, Span
from yacht_sim.daily.recipes.theory import Theory, outputs_at, own_relic_outputs, relic_draws

RULED_OUT = 1e-3  # a way that makes the relics this much less likely than the best is dropped

# The chances, before any relic is seen, of each way.
_UNKNOWN, _DICE_STREAM, _FIXED_ORDER, _OWN_STREAM, _BY_REMAINDER = 0.1, 0.11, 0.07, 0.12, 0.2
_EACH_IN_TURN = 0.06  # of one fixed order that has each relic once
_POOLS = (2, 3, 4, 5, 10, 100)  # what a game may take a raw output modulo
_MISREAD = 1e-6  # of relics that follow the dice, yet by no odds at all
_ALTERNATING = 2e-3  # of relics that only look like a fixed order
_RULES_ARE_RIGHT = 0.6
_OWN_STREAMS_TRIED = (200, 2000, 6000, 20_000)  # in turn, until one convinces
_MOST_GUESSES = 3


class Account(NamedTuple):
    theory: Theory
    fit: Fit
    weight: float  # its chance beforehand, times the chance that it gives the relics seen


def accounts(trial: Trial, fits: Sequence[Fit]) -> list[Account]:
    """Each fit with each way of drawing relics that is still alive; the likeliest first."""
    judge = _Judge(trial)
    found = [account for fit in fits for account in judge.simple_accounts(fit)]
    apart = [fit for fit in fits if not fit.layout.relics_follow_dice]
    unknown = _UNKNOWN * judge.by_chance(fits[0])
    for low, high in pairwise((0, *_OWN_STREAMS_TRIED)):
        best = max(account.weight for account in found)
        # Stop once one way stands out, or no stream so far down the list could.
        if low and not (unknown * low < _OWN_STREAM / 4 and best * RULED_OUT < unknown):
            break
        for recipe in islice(dict.fromkeys(fit.recipe for fit in apart), 3 if low else None):
            alike = [fit for fit in apart if fit.recipe == recipe]
            found += judge.own_streams(alike, range(low, high))
    best = max(account.weight for account in found)
    plainest = min(map(trial.oddity, fits))

    def stands(account: Account) -> bool:
        """Each odd twin has thousands of streams of its own to try, and pays for that."""
        tried_many = account.theory.relic_recipe and account.weight < best
        discount = 2 ** (plainest - trial.oddity(account.fit)) if tried_many else 1
        return account.weight * discount >= best * RULED_OUT

    alive = filter(stands, found)
    # Among thousands of streams some fit by chance, so fair odds stand unless one is well ahead.
    caution = min(sum(len(sighting.relics) for sighting in trial.sightings) / 2, 3)

    def oddity(account: Account) -> float:
        unsure = account.theory.layout.relics == "unknown"
        return trial.oddity(account.fit) - math.log2(account.weight) - caution * unsure

    return sorted(alive, key=oddity)


class _Judge:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.rules = trial, trial.anchor.rules

    def simple_accounts(self, fit: Fit) -> Iterator[Account]:
        theory, by_chance = Theory(fit.recipe, fit.layout), self.by_chance(fit)
        if not fit.layout.relics_follow_dice:
            yield Account(
                theory, fit, _UNKNOWN * max(by_chance, _ALTERNATING * _alternates(fit.recipe))
            )
            yield from self._fixed_orders(theory, fit)
            return
        outputs = [
            (one, outputs_at(fit.recipe, date, one.placed(fit.layout).relics))
            for one, date in self._runs(fit)
        ]
        # Bare dice may stop short of relics that were stated, and those prove nothing.
        unplaced = by_chance / self.by_chance(fit, [len(some) for _, some in outputs])
        for odds, chance in self._odds(fit.recipe, outputs):
            weight = _DICE_STREAM * chance * unplaced or _MISREAD * by_chance * (not odds.pool)
            if weight:
                yield Account(replace(theory, relic_odds=odds), fit, weight)

    def own_streams(self, fits: list[Fit], ranks: range) -> Iterator[Account]:
        recipes = relic_recipes(fits[0].recipe, self.trial.plainness.clues)
        runs, found = self._runs(fits[0]), 0
        unknown = _UNKNOWN * self.by_chance(fits[0])
        for rank, own in zip(ranks, islice(recipes, ranks.start, None), strict=False):
            outputs = (
                (one, own_relic_outputs(own, date, len(one.relics)))
                for one, date in runs
                if one.relics
            )
            for odds, chance in self._odds(own, outputs, lazily=True):
                weight = _OWN_STREAM / (rank + 1) * chance
                if weight > unknown or (weight and found < _MOST_GUESSES):
                    found += 1
                    for fit in fits:
                        layout = replace(fit.layout, relics="own-stream")
                        yield Account(Theory(fit.recipe, layout, own, (), odds), fit, weight)
            if found >= _MOST_GUESSES and _OWN_STREAM / (rank + 1) < unknown:
                return

    def _runs(self, fit: Fit) -> list[tuple[Sighting, dt.date]]:
        """A fit for one date answers only for that date's runs."""
        sightings = self.trial.sightings
        if len(fit.dates) < len(sightings):
            sightings = self.trial.on(fit.dates[0]).sightings
        return list(zip(sightings, fit.dates, strict=True))

    def _odds(
        self, recipe: Recipe, outputs: Iterable[tuple[Sighting, Floats]], *, lazily: bool = False
    ) -> Iterator[tuple[RelicOdds, float]]:
        """By draw and by remainder: the odds that the picks leave, and the chance of such odds."""
        whole_outputs = GENERATORS[recipe.generator].modulus > 1 and recipe.face == "modulo"
        ways = [RelicOdds(), *(RelicOdds(pool=pool) for pool in _POOLS if whole_outputs)]
        for sighting, some in outputs:
            for at, odds in enumerate(ways):
                draws = relic_draws(recipe, some, odds).tolist()
                ways[at] = odds.seeing(
                    (draws[n], relic) for n, relic in _picks(sighting) if n < len(draws)
                )
            if lazily and not any(odds.possible for odds in ways):
                return
        for odds in ways:
            chance = self._chance_of(odds) * (_BY_REMAINDER / odds.pool if odds.pool else 1)
            yield odds.hinted(self.trial.plainness.clues.thresholds) if chance else odds, chance

    def _chance_of(self, odds: RelicOdds) -> float:
        if not odds.possible:
            return 0
        if not odds.spans:
            return 1
        gaps = [above.low - below.high for below, above in pairwise(odds.spans)]
        room = math.prod(gaps or [1 - odds.spans[0].high + odds.spans[0].low / 4])
        listed, order = self.rules.relics.multipliers, [span.relic for span in odds.spans]
        room *= 0.75 if order == [relic for relic in listed if relic in order] else 0.25
        mirrored = RelicOdds(
            tuple(Span(1 - high, 1 - low, relic) for low, high, relic in odds.spans)
        )
        as_listed, as_mirrored = odds.agree_with(self.rules), mirrored.agree_with(self.rules)
        by_the_rules = min(0.85 * as_listed + 0.25 * as_mirrored, 1)
        return _RULES_ARE_RIGHT * by_the_rules + (1 - _RULES_ARE_RIGHT) * room

    def by_chance(self, fit: Fit, counts: Sequence[int] | None = None) -> float:
        """The chance of the relics seen if nothing predicts them, at the rules' odds or any."""
        picks = {
            (date, number): relic
            for at, (sighting, date) in enumerate(self._runs(fit))
            for number, relic in _picks(sighting)
            if counts is None or number < counts[at]
        }
        chances, seen = self.rules.relics.chances(()), Counter(picks.values())
        kinds = max(len(chances), len(seen), 1)
        orders = math.prod(map(math.factorial, [kinds - 1, *seen.values()]))
        at_any_odds = orders / math.factorial(len(picks) + kinds - 1)
        at_the_rules = math.prod(chances.get(relic, 0) for relic in picks.values())
        chance = _RULES_ARE_RIGHT * at_the_rules + (1 - _RULES_ARE_RIGHT) * at_any_odds
        return max(float(chance), 1e-200)

    def _fixed_orders(self, theory: Theory, fit: Fit) -> Iterator[Account]:
        runs = [sighting.relics[: self.rules.stages - 1] for sighting, _ in self._runs(fit)]
        longest, kinds = max(runs, key=len), len(self.rules.relics.chances(()))
        layout, repeats = replace(theory.layout, relics="fixed-order"), set()
        for period in range(1, len(longest) + 1) if kinds > 1 else ():
            order = longest[:period]
            repeated = (order * self.rules.stages)[: self.rules.stages - 1]
            if repeated not in repeats and all(run == repeated[: len(run)] for run in runs):
                repeats.add(repeated)
                each_once = period == len(set(order)) == kinds
                weight = _EACH_IN_TURN if each_once else _FIXED_ORDER / (period + 1) / kinds**period
                yield Account(replace(theory, layout=layout, relic_order=order), fit, weight)


def _alternates(recipe: Recipe) -> bool:
    """Whether its lowest bit only alternates, so that relics by remainder say next to nothing."""
    even = GENERATORS[recipe.generator].modulus % 2 == 0
    return recipe.face == "modulo" and recipe.generator.startswith("lcg") and even


def _picks(sighting: Sighting) -> list[tuple[int, int]]:
    """(number, relic) for those that were drawn from the whole offer, where there was a choice."""
    relics, seen = sighting.rules.relics, sighting.relics[: sighting.rules.stages - 1]
    if relics.draw == "random":
        return list(enumerate(seen)) if len(set(relics.multipliers)) > 1 else []
    return list(enumerate(seen[:1])) if len(relics.chances(())) > 1 else []

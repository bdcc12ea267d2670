"""Finding the factors by which a game's counters turn a run's first seed into its later seeds.

This is part of the search for how the game computes its dice. Say that each play's seed is
`first + 7919 * stage + 31 * play`, counting from 0. Here `stage` and `play` are the counters, and
7919 and 31 are their factors. The dice of the second play in the first stage depend on the 31
alone. So the factors are found one counter at a time, by trying many numbers on dice that depend on
no other unknown factor.

A `mix` names one of the ways, listed in `COUNTER_STEPS`, in which those products go into the
seed: they may be added, xored, or summed and then xored.

A *stream* is the draws (random numbers) from one seed, and its key holds the counters' values. A
layout says which counters there are, and so which stream each observed die came from. A *target* is
a few observed dice that a guess must reproduce.

Guesses are kept in an integer table. With `n` counters, a row holds the index of a first seed, then
`n` factors, and then the `n` numbers that the counters start from. An unsolved factor is 0.
"""

import datetime as dt
import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import (
    COUNTER_STEPS,
    MASK_32,
    Step,
    Steps,
    apply_steps,
    combine_counter_terms,
    to_int32,
)
from yacht_sim.daily.seed_search.choices import unique
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.daily.seed_search.search_input import Fit, SearchInput
from yacht_sim.daily.seed_search.seed_kernels import GeneratorConfig, TargetDice, matching_seeds

FACTOR_LIMIT = 2**21  # A thorough search tries every factor below this.

_MIN_FACTORS = 128  # At least this many are tried, however many guesses there are.
_PAIRS_PER_COUNTER = 2**21  # how many pairs of a guess and a factor are tried for each counter
_PAIRS_PER_JOB = 2**17
_MAX_PAIRS_WITH_A_TYPO = 2**13  # With more, allowing a wrong die would let too many through.
_MAX_GUESSES_KEPT = 24  # from one counter to the next
_DICE_PER_TARGET = 12
_UFUNCS = {"add": np.add, "xor": np.bitwise_xor}


def factors_to_try(prior: Prior, likeliest: Sequence[int], limit: int) -> Ints:
    """Return `likeliest`, the common factors, the page's numbers, and all others below `limit`."""
    common = [factor for group in prior.factor_groups for factor in group.choices]
    common.sort(key=prior.factor_bits)
    in_page = prior.clues.numbers[: 3000 if limit else 200]
    listed = unique(factor for factor in (*likeliest, *common, *in_page) if abs(factor) <= MASK_32)
    already_listed = [factor - 1 for factor in listed if 0 < factor < limit]
    return np.append(listed, np.delete(np.arange(1, limit), already_listed))


class _DatedTarget(NamedTuple):
    date: dt.date
    target: TargetDice


class _Round(NamedTuple):
    """The one or two counters to solve next, and dice that depend on no other unsolved counter."""

    counter_indices: tuple[int, ...]
    targets: list[_DatedTarget]


@dataclass
class FactorSearch:
    """A search for counters' factors, starting from some possible first seeds.

    `first_seeds` has an array for each date, with one entry for each possibility. The counters are
    mixed into such a number, and `final_steps` then finish the seed.
    """

    inputs: SearchInput
    first_seeds: Mapping[dt.date, Ints]
    final_steps: Steps
    config: GeneratorConfig
    factors: Ints  # the numbers to try, the likeliest first
    _cache: dict[object, Ints] = field(default_factory=dict)

    def find_fits(
        self, layouts: Sequence[Layout], recipe_for: Callable[[int], Recipe]
    ) -> Iterator[Fit]:
        """Yield the fits that any factors give under these layouts.

        `recipe_for(index)` must return a recipe, ending in `final_steps`, for that first seed.
        """
        for layout in layouts:
            rounds = _plan_rounds(self.inputs, tuple(self.first_seeds), layout)
            if not rounds:
                continue
            counter_count = layout.counter_count
            # With one counter, xoring a sum of products is the same as xoring the product.
            mixes = list(COUNTER_STEPS)[: 2 if counter_count == 1 else 3]
            for mix in mixes:
                for seed_index, *rest in self._solve(rounds, mix, counter_count).tolist():
                    factors, starts = tuple(rest[:counter_count]), tuple(rest[counter_count:])
                    recipe = _insert_counters(
                        recipe_for(seed_index), len(self.final_steps), mix, factors, starts
                    )
                    yield from self.inputs.find_fits(recipe, [layout])

    def _solve(self, rounds: list[_Round], mix: str, counter_count: int) -> Ints:
        """Return the guesses that deal the dice of every round."""
        seed_indices = self._matching_first_seeds(*rounds[0].targets[0])
        guesses: Ints = np.zeros((len(seed_indices), 1 + 2 * counter_count), np.int64, order="F")
        guesses[:, 0] = seed_indices
        for counters, targets in rounds[1:]:
            if not len(guesses):
                break
            if len(counters) == 2:
                guesses = self._guess_factor(guesses[:_MAX_GUESSES_KEPT], mix, counters[0])
            guesses = self._solve_factor(guesses, mix, counters[-1], *targets[0])
            for date, target in targets:
                seeds = self.first_seeds[date][guesses[:, 0]]
                columns = list(guesses[:, 1:].T)
                guesses = guesses[self._matching_guesses(seeds, columns, mix, target, max_wrong=1)]
            guesses = guesses[:_MAX_GUESSES_KEPT]
        return guesses

    def _matching_first_seeds(self, date: dt.date, target: TargetDice) -> Ints:
        key = date, target.dice
        if key not in self._cache:
            seeds = self.first_seeds[date]
            max_wrong = 1 if len(seeds) == 1 else 0
            self._cache[key] = matching_seeds(
                seeds[None], self.final_steps, self.config, target, max_wrong
            )
        return self._cache[key]

    def _guess_factor(self, guesses: Ints, mix: str, counter: int) -> Ints:
        """Return each guess with each likely factor, untested, for a counter never seen alone."""
        counter_count = guesses.shape[1] // 2
        factors = self.factors[: math.isqrt(_PAIRS_PER_COUNTER // len(guesses))]
        options = np.array(list(product(factors, _possible_starts(mix))))
        extended = np.tile(guesses, (len(options), 1))
        factor_and_start = [1 + counter, 1 + counter_count + counter]
        extended[:, factor_and_start] = options.repeat(len(guesses), axis=0)
        return extended

    def _solve_factor(
        self, guesses: Ints, mix: str, counter: int, date: dt.date, target: TargetDice
    ) -> Ints:
        """Extend the guesses with each factor for `counter` that deals the target's first 5 dice.

        Those with the likeliest factors come first.
        """
        dice = target.dice[:5]
        last_stream, _, _ = dice[-1]
        target = TargetDice(target.keys[: last_stream + 1], dice)
        counter_count = guesses.shape[1] // 2
        tables, factor_ranks = [], []
        for start in _possible_starts(mix):
            key = _cache_key(guesses, mix, counter, start, date, target)
            if key not in self._cache:
                self._cache[key] = self._try_factors(guesses, mix, counter, start, date, target)
            factor_rank, guess = np.divmod(self._cache[key], len(guesses))
            extended = guesses[guess]
            extended[:, 1 + counter] = self.factors[factor_rank]
            extended[:, 1 + counter_count + counter] = start
            tables.append(extended)
            factor_ranks.append(factor_rank)
        return np.concatenate(tables)[np.argsort(np.concatenate(factor_ranks), kind="stable")]

    def _try_factors(
        self, guesses: Ints, mix: str, counter: int, start: int, date: dt.date, target: TargetDice
    ) -> Ints:
        """Return the pairs that deal the target, as flat indices into [factor, guess]."""
        factors = self.factors[: max(_MIN_FACTORS, _PAIRS_PER_COUNTER // len(guesses))]
        few_pairs = len(guesses) * len(factors) < _MAX_PAIRS_WITH_A_TYPO
        max_wrong = 1 if few_pairs and len(target.dice) == 5 else 0
        seeds = self.first_seeds[date][guesses[:, 0]]
        # A plain 0 in place of a column of zeros saves arithmetic on large arrays.
        columns: list[Any] = [column if column.any() else 0 for column in guesses[:, 1:].T]
        columns[len(columns) // 2 + counter] = start
        factors_per_job = max(1, _PAIRS_PER_JOB // len(guesses))

        def try_from(first: int) -> Ints:
            job_columns = list(columns)
            job_columns[counter] = factors[first : first + factors_per_job, None]
            matches = self._matching_guesses(seeds, job_columns, mix, target, max_wrong)
            return matches + first * len(guesses)

        jobs = range(0, len(factors), factors_per_job)
        workers = self.inputs.workers if len(jobs) > 3 else 1
        return np.concatenate(list(run_jobs(try_from, jobs, workers)))

    def _matching_guesses(
        self, seeds: Ints, columns: list[Any], mix: str, target: TargetDice, max_wrong: int
    ) -> Ints:
        """Return the flat indices of the guesses that deal the target.

        `columns` holds the factors and then the starts. They are broadcast with `seeds`.
        """
        seed_step, product_step = COUNTER_STEPS[mix]
        counter_count = len(columns) // 2
        factors, starts = columns[:counter_count], columns[counter_count:]
        shape = np.broadcast_shapes(seeds.shape, *map(np.shape, columns))
        table = np.empty((len(target.keys), *shape), np.int64)
        for key, stream_seeds in zip(target.keys, table, strict=True):
            changes = [
                _change_since_start(factor, start, count)
                for factor, start, count in zip(factors, starts, key, strict=True)
                if count
            ]
            total = functools.reduce(_UFUNCS[product_step], changes) if changes else 0
            _UFUNCS[seed_step](seeds, total, out=stream_seeds)
        steps = self.final_steps
        if seed_step == "xor":  # JavaScript's `^` gives a signed 32-bit result.
            steps = (Step("signed"), *steps)
        flat_table = table.reshape(len(table), math.prod(shape))
        return matching_seeds(flat_table, steps, self.config, target, max_wrong)


def _possible_starts(mix: str) -> tuple[int, ...]:
    """Return the starts to try for a counter.

    Only xored products show where a counter starts. In a sum, each count adds the same amount.
    """
    return (0, 1) if mix == "xor-counters" else (0,)


def _change_since_start(factor: Any, start: Any, count: int) -> Any:
    """Return what a counter that has moved `count` times puts into the first seed."""
    if np.any(start):  # The first seed already holds `factor * start`, so xor that out again.
        return (factor * (count + start)) ^ (factor * start)
    return factor * count


def _cache_key(
    guesses: Ints, mix: str, counter: int, start: int, date: dt.date, target: TargetDice
) -> object:
    """Return a key for `_try_factors` that leaves out the counters that are still unsolved.

    Many layouts differ in nothing else, and so they can share one result.
    """
    counter_count = guesses.shape[1] // 2
    in_use = [i for i in range(counter_count) if i == counter or guesses[:, 1 + i].any()]
    columns = [0]
    for index in in_use:
        columns += [1 + index, 1 + counter_count + index]
    first_guesses = guesses[:_MAX_GUESSES_KEPT, columns].tobytes()
    counts = tuple(tuple(key[index] for index in in_use) for key in target.keys)
    # How products combine with each other matters only if there are two or more.
    mixing = COUNTER_STEPS[mix][: len(in_use)]
    position = in_use.index(counter)
    return len(guesses), first_guesses, date, counts, position, target.dice, mixing, start


@functools.lru_cache(maxsize=256)
def _plan_rounds(inputs: SearchInput, dates: tuple[dt.date, ...], layout: Layout) -> list[_Round]:
    """Return the order in which to solve a layout's counters.

    The first round has no counters: it holds the dice of the first seed. Two counters share a round
    if neither ever moved alone. The list is empty if the dice cannot show all the factors, because
    some counter never moved or two always had the same count.
    """
    faces = {date: inputs.faces_by_address(date, layout) for date in dates}
    all_dice = [(date, address) for date in dates for address in faces[date]]
    rounds: list[_Round] = []
    unsolved = tuple(range(layout.counter_count))
    while unsolved:
        usable_sizes = (1, 2) if rounds else (0,)
        dice_by_moved: dict[tuple[int, ...], list[tuple[dt.date, Address]]] = {}
        for date, address in all_dice:
            moved = tuple(counter for counter in unsolved if address.key[counter])
            if len(moved) in usable_sizes:
                dice_by_moved.setdefault(moved, []).append((date, address))
        if not dice_by_moved:
            return []
        # Take as few counters as possible, and then as many dice as possible.
        moved, dice = min(dice_by_moved.items(), key=lambda item: (len(item[0]), -len(item[1])))
        keys = [address.key for _, address in dice]
        if len(moved) == 2 and all(key[moved[0]] == key[moved[1]] for key in keys):
            return []
        rounds.append(_Round(moved, _make_targets(dice, faces)))
        unsolved = tuple(counter for counter in unsolved if counter not in moved)
    return rounds


def _make_targets(
    dice: list[tuple[dt.date, Address]], faces: Mapping[dt.date, Mapping[Address, int]]
) -> list[_DatedTarget]:
    """Split dice into up to three targets for each date, starting at a whole roll if any."""
    draws = [address.draw for _, address in dice]
    # A whole roll is five dice in a row that are draws 0 to 4 of a stream.
    whole_rolls = [i for i in range(len(draws) - 4) if draws[i] == 0 and draws[i + 4] == 4]
    if whole_rolls:
        dice = dice[whole_rolls[0] :] + dice[: whole_rolls[0]]
    targets = []
    for date in unique(day for day, _ in dice):
        date_faces = [(address, faces[date][address]) for day, address in dice if day == date]
        for first in range(0, len(date_faces), _DICE_PER_TARGET)[:3]:
            target = TargetDice.from_faces(date_faces[first : first + _DICE_PER_TARGET])
            targets.append(_DatedTarget(date, target))
    return targets


def _insert_counters(
    recipe: Recipe,
    final_step_count: int,
    mix: str,
    factors: tuple[int, ...],
    starts: tuple[int, ...],
) -> Recipe:
    """Return the recipe with counters mixed in before its final steps, and the same first seed.

    Counters that start at 1 change the first seed, so a constant before them makes up for that.
    """
    split = len(recipe.steps) - final_step_count
    before, after = list(recipe.steps[:split]), recipe.steps[split:]
    step_name, _ = COUNTER_STEPS[mix]
    constant = 0
    if before and before[-1].name == step_name:
        constant = before.pop().constant

    def remaining_constant(starts: Sequence[int]) -> int:
        products = [factor * start for factor, start in zip(factors, starts, strict=True)]
        total = combine_counter_terms(mix, products)
        return int(constant - total if step_name == "add" else (constant ^ total) & MASK_32)

    if step_name == "add":  # The constant may be nothing but counters that start at 1.
        for other_starts in product((0, 1), repeat=len(factors)):
            if not to_int32(remaining_constant(other_starts)):
                starts = other_starts
                break
    if to_int32(remaining_constant(starts)):
        before.append(Step(step_name, remaining_constant(starts)))
    if recipe.date is None:  # The recipe is just a seed, which can absorb those steps.
        recipe = replace(recipe, number=apply_steps(before, recipe.number) & MASK_32)
        before = []
    return replace(
        recipe, steps=(*before, Step(mix), *after), factors=factors, counter_starts=starts
    )

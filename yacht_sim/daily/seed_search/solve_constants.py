"""Solving for the constant, or the prefix, with which a recipe makes one date's known seed.

This is part of the search for the game's recipe, which is how it computes a seed from the date. It
is used after one date's seed has been found, as by trying every state of a generator.

Say that the seed is `hash(date) + k`. Then one date's seed gives `k` by subtraction. Likewise, most
hashes can be run backwards through the date, which gives their state after an unknown prefix.

Any spelling of the date and any hash can be made to give one seed in this way. So we solve for all
of them, and keep those that also deal the first rolls of other dates.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.spellings import UNIX_EPOCH
from yacht_sim.daily.recipes.steps import (
    CONSTANT_STEPS,
    COUNTER_STEPS,
    KNUTH_MULTIPLIER,
    MASK_32,
    UNSIGNED,
    Step,
    Steps,
    apply_steps,
    combine_counter_terms,
    to_int32,
)
from yacht_sim.daily.seed_search import choices
from yacht_sim.daily.seed_search.catalogue import Candidate
from yacht_sim.daily.seed_search.choices import unique
from yacht_sim.daily.seed_search.search_input import SearchInput
from yacht_sim.daily.seed_search.seed_kernels import GeneratorConfig, matching_seeds, opening_dice

_SPELLINGS = (*choices.SPELLINGS, *choices.ZONED_SPELLINGS)
_CUTS: list[Steps] = [UNSIGNED, (Step("abs"),), (Step("31-bit"),)]
_SCRAMBLES: list[Steps] = [(Step("murmur3"),), (Step("times2654435761"),)]
# An ending is the steps that finish a seed: perhaps a scramble of its bits, and then a cut that
# brings it into the generator's range.
_USUAL_ENDINGS = [*_CUTS, *((Step("murmur3"), *cut) for cut in _CUTS)]
_ENDINGS = [*_USUAL_ENDINGS, *((Step("times2654435761"), *cut) for cut in _CUTS)]
# Each pair is the steps before the unknown constant, and the steps after it.
_STEPS_AROUND_CONSTANT: list[tuple[Steps, Steps]] = [
    *(((), ending) for ending in _ENDINGS),
    *product(_SCRAMBLES, _CUTS),
    *((ending, ()) for ending in _ENDINGS),
    *(((Step("times2654435761-lossy"), *ending), ()) for ending in _USUAL_ENDINGS),
]
_MAX_OFFSETS = 32
_MAX_PREFIXES_PER_HASH = 200


def solve_for_seed(inputs: SearchInput, known: Recipe, hidden_factors: int = 0) -> list[Candidate]:
    """Return recipes that make the same first seed as `known`, and deal the other first rolls.

    They all use the generator of `known`, and the likeliest comes first. For `hidden_factors`, see
    `counter_offsets`.
    """
    if len(inputs.first_rolls) == 1 or known.labels or known.hash == UNHASHED_TEXT:
        return []
    base = Recipe(generator=known.generator, face=known.face, skip=known.skip)
    seed = int(known.seed(inputs.first_date))
    offsets = counter_offsets(known, hidden_factors)
    recipes = list(_solve_for_constant(inputs, base, seed, offsets[:8]))
    recipes += _solve_for_prefix(inputs, base, seed, ())
    for offset in offsets:
        recipes += _solve_for_prefix(inputs, base, seed, (offset,))
    recipes.sort(key=inputs.prior.recipe_bits)
    return [Candidate(recipe, likely_factors=known.factors) for recipe in recipes]


def has_lookalikes(recipe: Recipe) -> bool:
    """Return whether another spelling or hash, with another constant, might give the same seeds."""
    return recipe.date is not None and (
        recipe.after_prefix is not None
        or recipe.hash == "character-sum"
        or any(step.name in ("add", "xor") for step in recipe.steps)
        or recipe.date.launch != UNIX_EPOCH
    )


def counter_offsets(recipe: Recipe, hidden_factors: int = 0) -> list[Step]:
    """Return the steps that the recipe's counters would put into the first seed by starting at 1.

    A counter that starts at 1 and never moved in the runs leaves its factor in the seed too. To
    allow for one, give `hidden_factors`, the number of common factors to try for that counter.
    """
    mix = next((step.name for step in recipe.steps if step.name in COUNTER_STEPS), None)
    if mix is None:
        return []
    totals = []
    for starts in product((0, 1), repeat=len(recipe.factors)):
        products = [factor * start for factor, start in zip(recipe.factors, starts, strict=True)]
        for hidden in choices.CONSTANTS[:hidden_factors] or [0]:
            totals.append(combine_counter_terms(mix, [*products, hidden]))
    step_name, _ = COUNTER_STEPS[mix]
    return [Step(step_name, total) for total in unique(totals) if total][:_MAX_OFFSETS]


def _solve_for_constant(
    inputs: SearchInput, base: Recipe, seed: int, offsets: Sequence[Step]
) -> Iterator[Recipe]:
    """Yield the recipes with no salt that reach `seed` by adding or xoring one constant.

    They may also end with one of `offsets`.
    """
    spellings = (*_SPELLINGS, *choices.days_since(inputs.prior.clues.dates[:4]))
    recipes = [
        replace(base, date=spelling, hash=hash_name)
        for spelling, hash_name in product(spellings, (NO_HASH, *TEXT_HASHES))
        if hash_name != NO_HASH or spelling.numeric
    ]
    # Every array from here on has an entry for each of those recipes.
    hashes = {
        date: np.array([recipe.hash_value(date) for recipe in recipes])
        for date in _test_dates(inputs)
    }
    shapes = product(_STEPS_AROUND_CONSTANT, ("add", "xor"), [None, *offsets])
    for (before, ending), step_name, offset in shapes:
        if offset and offset.name == step_name and ending in ((), UNSIGNED):
            continue  # The offset would simply be part of the constant.
        after = (*ending, offset) if offset else ending
        values = {date: apply_steps(before, hashes[date]) for date in hashes}
        first_values = values[inputs.first_date]
        bring_in = CONSTANT_STEPS[step_name]
        for needed in _undo_steps(after, seed):
            if step_name == "add":
                constants = to_int32(needed - first_values)
            else:
                constants = (needed ^ first_values) & MASK_32
            seeds = {date: apply_steps(after, bring_in(values[date], constants)) for date in values}
            for index in _match_other_dates(inputs, base, seeds):
                constant_step = Step(step_name, int(constants[index]))
                yield replace(recipes[index], steps=(*before, constant_step, *after))


def _solve_for_prefix(
    inputs: SearchInput, base: Recipe, seed: int, last_steps: Steps
) -> Iterator[Recipe]:
    """Yield the recipes that reach `seed` from an unknown prefix, and end with `last_steps`.

    The prefix itself cannot be recovered, but the hash's state after it serves just as well.
    """
    salts = choices.one_sided_salts(choices.SALT_WORDS[:20], choices.SEPARATORS[:5])
    page_texts = inputs.prior.clues.texts[: choices.LIKELY_CLUES]
    suffixes = unique([*(suffix for _, suffix in salts), *page_texts])
    # Each ending is listed once for each hash value from which it makes the seed.
    endings: list[Steps] = []
    needed_hashes = []
    for ending in _USUAL_ENDINGS:
        for needed in _undo_steps(ending + last_steps, seed):
            endings.append(ending + last_steps)
            needed_hashes.append(needed)
    date_texts = {
        date: [spelling.spell(date) for spelling in _SPELLINGS] for date in _test_dates(inputs)
    }

    for hash_name, hasher in TEXT_HASHES.items():
        # To a sum of characters a prefix is just a constant, which `_solve_for_constant` finds.
        if not hasher.undo or hash_name == "character-sum":
            continue
        after_date = np.array(
            [hasher.state_before(text, np.array(needed_hashes)) for text in suffixes]
        )
        # This is indexed by [spelling, suffix, ending].
        after_prefix = np.array(
            [hasher.state_before(text, after_date) for text in date_texts[inputs.first_date]]
        )
        seeds = {
            date: _seeds_after_prefix(hash_name, after_prefix, texts, suffixes, endings)
            for date, texts in date_texts.items()
        }
        for index in _match_other_dates(inputs, base, seeds)[:_MAX_PREFIXES_PER_HASH]:
            spelling_index, suffix_index, ending_index = np.unravel_index(index, after_prefix.shape)
            yield replace(
                base,
                date=_SPELLINGS[spelling_index],
                hash=hash_name,
                after_prefix=int(after_prefix.flat[index]),
                suffix=suffixes[suffix_index],
                steps=endings[ending_index],
            )


def _seeds_after_prefix(
    hash_name: str,
    states: Ints,
    date_texts: Sequence[str],
    suffixes: Sequence[str],
    endings: Sequence[Steps],
) -> Ints:
    """Carry on from `states[spelling, suffix, ending]` to the seeds, and return them flattened."""
    hasher = TEXT_HASHES[hash_name]
    values = np.array([hasher(text, state) for text, state in zip(date_texts, states, strict=True)])
    for index, suffix in enumerate(suffixes):
        values[:, index] = hasher(suffix, values[:, index])
    for index, ending in enumerate(endings):
        values[:, :, index] = apply_steps(ending, values[:, :, index])
    return values.ravel()


def _test_dates(inputs: SearchInput) -> list[dt.date]:
    """Return the date whose seed is known, and up to two more to test the solutions on."""
    return list(inputs.first_rolls)[:3]


def _match_other_dates(inputs: SearchInput, base: Recipe, seeds: dict[dt.date, Ints]) -> list[int]:
    """Return each index at which the seeds of the dates after the first deal their first rolls."""
    other_dates = list(seeds)[1:]
    max_wrong = len(other_dates) - 1  # Two rolls leave room for a mistyped die.
    config = GeneratorConfig.from_recipe(base)
    indices = np.arange(len(seeds[inputs.first_date]))
    for date in other_dates:
        target = opening_dice(inputs.first_rolls[date])
        indices = indices[matching_seeds(seeds[date][None, indices], (), config, target, max_wrong)]
    return list(indices.tolist())


def _undo_steps(steps: Steps, seed: int) -> list[int]:
    """Return every 32-bit number that the steps turn into `seed`."""
    numbers = [seed & MASK_32]
    for step in reversed(steps):
        if step.name == "abs":
            numbers = [number for number in numbers if number < 2**31]
            numbers += [-number & MASK_32 for number in numbers]
        elif step.name == "31-bit":
            numbers = [number for number in numbers if number < 2**31]
            numbers += [number + 2**31 for number in numbers]
        elif step.name == "murmur3":
            numbers = [_undo_murmur3(number) for number in numbers]
        elif step.name == "times2654435761":
            numbers = [number * pow(KNUTH_MULTIPLIER, -1, 2**32) & MASK_32 for number in numbers]
        elif step.name == "add":
            numbers = [(number - step.constant) & MASK_32 for number in numbers]
        elif step.name == "xor":
            numbers = [(number ^ step.constant) & MASK_32 for number in numbers]
    return numbers


def _undo_murmur3(bits: int) -> int:
    """Invert `steps.murmur3`, by undoing its shifts and multiplications in reverse order."""
    bits = (bits ^ bits >> 16) * pow(3266489909, -1, 2**32) & MASK_32
    bits = (bits ^ bits >> 13 ^ bits >> 26) * pow(2246822507, -1, 2**32) & MASK_32
    return bits ^ bits >> 16

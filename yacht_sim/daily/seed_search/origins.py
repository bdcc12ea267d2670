"""From one date's seed to the recipes, with a constant or a prefix solved for, that make it.

Any spelling and hash can be made to give one seed, so only other dates can choose among them.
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
    GOLDEN,
    MASK,
    MIXES,
    UNSIGNED,
    WITH_A_CONSTANT,
    Step,
    Steps,
    apply,
    combined,
    signed,
)
from yacht_sim.daily.seed_search import vocabulary as words
from yacht_sim.daily.seed_search.bulk import Roller, dealing, first_dice
from yacht_sim.daily.seed_search.candidates import Candidate
from yacht_sim.daily.seed_search.groups import unique
from yacht_sim.daily.seed_search.search_input import Trial
from yacht_sim.daily.seed_search.text_groups import one_sided, since

_CUTS: list[Steps] = [UNSIGNED, (Step("abs"),), (Step("31-bit"),)]
_SCRAMBLES: list[Steps] = [(), (Step("murmur3"),), (Step("times2654435761"),)]
_ENDINGS = [scramble + cut for scramble, cut in product(_SCRAMBLES, _CUTS)]
# The steps before a constant, and those after it.
_AROUND = [
    *(((), ending) for ending in _ENDINGS),
    *((scramble, cut) for scramble, cut in product(_SCRAMBLES[1:], _CUTS)),
    *((ending, ()) for ending in _ENDINGS),
    *(((Step("times2654435761-lossy"), *ending), ()) for ending in _ENDINGS[:6]),
]
_SPELLINGS = (*words.SPELLINGS, *words.ZONED_SPELLINGS)


def origins(trial: Trial, like: Recipe, hidden: int = 0) -> list[Candidate]:
    """Recipes with the same first seed and roller that deal the other dates' first rolls."""
    if len(trial.first_rolls) == 1 or like.labels or like.hash == UNHASHED_TEXT:
        return []
    bare = Recipe(generator=like.generator, face=like.face, skip=like.skip)
    seed, lasts = int(like.seed(trial.first_date)), offsets(like, hidden)
    found = [*_with_a_constant(trial, bare, seed, lasts[:8])]
    for last in [(), *((offset,) for offset in lasts)]:
        found += _after_a_prefix(trial, bare, seed, last)
    return [Candidate(one, False, like.factors) for one in sorted(found, key=trial.prior.recipe)]


def has_lookalikes(recipe: Recipe) -> bool:
    """Whether a constant of another spelling or hash could pass for a part of this recipe."""
    return recipe.date is not None and (
        recipe.after_prefix is not None
        or recipe.hash == "character-sum"
        or any(step.name in ("add", "xor") for step in recipe.steps)
        or recipe.date.launch != UNIX_EPOCH
    )


def offsets(recipe: Recipe, hidden: int = 0) -> list[Step]:
    """What the recipe's counters would put into the first seed, if some start from 1, with one of
    the `hidden` commonest factors besides."""
    mix = next((step.name for step in recipe.steps if step.name in MIXES), None)
    if mix is None:
        return []
    starts = product(product((0, 1), repeat=len(recipe.factors)), words.CONSTANTS[:hidden] or [0])
    sums = (combined(mix, [*np.multiply(recipe.factors, first).tolist(), k]) for first, k in starts)
    return [Step(MIXES[mix][0], total) for total in unique(sums) if total][:32]


def _with_a_constant(
    trial: Trial, bare: Recipe, seed: int, offsets: Sequence[Step]
) -> Iterator[Recipe]:
    spellings = (*_SPELLINGS, *since(trial.prior.clues.dates[:4]))
    heads = [
        replace(bare, date=spelling, hash=name)
        for spelling, name in product(spellings, (NO_HASH, *TEXT_HASHES))
        if name != NO_HASH or spelling.numeric
    ]
    hashed = {date: np.array([head.hashed(date) for head in heads]) for date in _dates(trial)}
    for (before, ending), name, last in product(_AROUND, ("add", "xor"), [None, *offsets]):
        if last and last.name == name and ending in ((), UNSIGNED):
            continue  # the constant takes it in
        after = (*ending, last) if last else ending
        starts = {date: apply(before, some) for date, some in hashed.items()}
        for wanted in _undone(after, seed):
            start = starts[trial.first_date]
            constants = signed(wanted - start) if name == "add" else (wanted ^ start) & MASK
            meet = WITH_A_CONSTANT[name]
            seeds = {date: apply(after, meet(some, constants)) for date, some in starts.items()}
            for at in _dealing_others(trial, bare, seeds):
                yield replace(heads[at], steps=(*before, Step(name, int(constants[at])), *after))


def _after_a_prefix(trial: Trial, bare: Recipe, seed: int, last: Steps) -> Iterator[Recipe]:
    salts = one_sided(words.SALT_WORDS[:20], words.SEPARATORS[:5])
    suffixes = unique([*(s for _, s in salts), *trial.prior.clues.texts[: words.NEAR]])
    endings = [ending + last for ending in _ENDINGS[:6]]
    ends = [(ending, state) for ending in endings for state in _undone(ending, seed)]
    texts = {date: [one.spell(date) for one in _SPELLINGS] for date in _dates(trial)}
    for name, hashing in TEXT_HASHES.items():
        if not hashing.undo or name == "character-sum":
            continue
        dated = np.array([hashing.before(s, np.array([end for _, end in ends])) for s in suffixes])
        # By spelling, suffix and ending.
        states = np.array([hashing.before(text, dated) for text in texts[trial.first_date]])
        seeds = {}
        for date, spelt in texts.items():
            hashed = np.array([hashing(text, s) for text, s in zip(spelt, states, strict=True)])
            for at, suffix in enumerate(suffixes):
                hashed[:, at] = hashing(suffix, hashed[:, at])
            for at, (ending, _) in enumerate(ends):
                hashed[..., at] = apply(ending, hashed[..., at])
            seeds[date] = hashed.ravel()
        for at in _dealing_others(trial, bare, seeds)[:200]:
            spelling, suffix_at, end = np.unravel_index(at, states.shape)
            yield replace(
                bare,
                date=_SPELLINGS[spelling],
                hash=name,
                after_prefix=int(states.flat[at]),
                suffix=suffixes[suffix_at],
                steps=ends[end][0],
            )


def _dates(trial: Trial) -> list[dt.date]:
    return list(trial.first_rolls)[:3]


def _dealing_others(trial: Trial, bare: Recipe, seeds: dict[dt.date, Ints]) -> list[int]:
    """Each other date is tried on its first roll, with room for a slip if there are two."""
    _, *others = seeds
    alive = np.arange(len(seeds[trial.first_date]))
    for date in others:
        probe, slips = first_dice(trial.first_rolls[date]), len(others) - 1
        alive = alive[dealing(seeds[date][None, alive], (), Roller.of(bare), probe, slips)]
    return list(alive.tolist())


def _undone(steps: Steps, seed: int) -> list[int]:
    """The 32-bit numbers that the steps turn into `seed`."""
    numbers = [seed & MASK]
    for name, constant in reversed(steps):
        if name in ("abs", "31-bit"):
            small = [number for number in numbers if number < 2**31]
            numbers = small + [-n & MASK if name == "abs" else n + 2**31 for n in small]
        elif name == "murmur3":
            numbers = list(map(_before_murmur3, numbers))
        elif name == "times2654435761":
            numbers = [number * pow(GOLDEN, -1, 2**32) & MASK for number in numbers]
        elif name != "unsigned":
            numbers = [(n - constant if name == "add" else n ^ constant) & MASK for n in numbers]
    return numbers


def _before_murmur3(bits: int) -> int:
    bits = (bits ^ bits >> 16) * pow(3266489909, -1, 2**32) & MASK
    bits = (bits ^ bits >> 13 ^ bits >> 26) * pow(2246822507, -1, 2**32) & MASK
    return bits ^ bits >> 16

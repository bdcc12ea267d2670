"""From one date's seed to the recipes, with a constant or a prefix solved for, that make it.

Any spelling and hash can be made to give one seed, so only other dates can choose among them.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.sifting import Dealer, Shape, dealing, probe_of
from yacht_sim.daily.calibration.tiers import NEAR
from yacht_sim.daily.calibration.trial import Trial
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, TextHash
from yacht_sim.daily.recipes.layout import Address
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import (
    GOLDEN,
    MASK,
    UNSIGNED,
    WITH_A_CONSTANT,
    Step,
    apply,
    signed,
)

_CUTS: list[Shape] = [UNSIGNED, (Step("abs"),), (Step("31-bit"),)]
_SCRAMBLES: list[Shape] = [(), (Step("murmur3"),), (Step("times2654435761"),)]
_ENDINGS = [scramble + cut for scramble, cut in product(_SCRAMBLES, _CUTS)]
# The steps before a constant, and those after it.
_AROUND = [
    *(((), ending) for ending in _ENDINGS),
    *((scramble, cut) for scramble, cut in product(_SCRAMBLES[1:], _CUTS)),
    *((ending, ()) for ending in _ENDINGS),
    *(((Step("times2654435761-lossy"), *ending), ()) for ending in _ENDINGS[:6]),
]
_SPELLINGS = (*words.SPELLINGS, *words.ZONED_SPELLINGS)


def solved_origins(trial: Trial, like: Recipe, seed: int, offsets: Sequence[Step]) -> list[Recipe]:
    """Recipes with `like`'s dealer that have `seed` on the anchor's date, and deal the first rolls
    of the others. `offsets` are what counters may have done to it. The plainest come first."""
    bare = Recipe(generator=like.generator, face=like.face, skip=like.skip)
    found = [*_with_a_constant(trial, bare, seed, offsets[:8])]
    for last in [(), *((offset,) for offset in offsets)]:
        found += _after_a_prefix(trial, bare, seed, last)
    return sorted(found, key=trial.plainness.oddity)


def _with_a_constant(
    trial: Trial, bare: Recipe, seed: int, offsets: Sequence[Step]
) -> Iterator[Recipe]:
    spellings = (*_SPELLINGS, *words.since(trial.plainness.clues.dates[:4]))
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
            start = starts[trial.anchor.date]
            constants = signed(wanted - start) if name == "add" else (wanted ^ start) & MASK
            seeds = {
                d: apply(after, WITH_A_CONSTANT[name](s, constants)) for d, s in starts.items()
            }
            for at in _dealing_others(trial, bare, seeds):
                yield replace(heads[at], steps=(*before, Step(name, int(constants[at])), *after))


def _after_a_prefix(trial: Trial, bare: Recipe, seed: int, last: Shape) -> Iterator[Recipe]:
    salts = words.one_sided(words.SALT_WORDS[:20], words.SEPARATORS[:5])
    suffixes = words.unique([*(s for _, s in salts), *trial.plainness.clues.texts[:NEAR]])
    endings = [ending + last for ending in _ENDINGS[:6]]
    ends = [(ending, state) for ending in endings for state in _undone(ending, seed)]
    texts = {date: [one.spell(date) for one in _SPELLINGS] for date in _dates(trial)}
    for name, hashing in TEXT_HASHES.items():
        if not (isinstance(hashing, TextHash) and hashing.undo) or name == "character-sum":
            continue
        step: Any = hashing
        dated = np.array([step.before(s, np.array([end for _, end in ends])) for s in suffixes])
        # By spelling, suffix and ending.
        states = np.array([step.before(text, dated) for text in texts[trial.anchor.date]])
        seeds = {}
        for date, spelt in texts.items():
            hashed = np.array([step(text, s) for text, s in zip(spelt, states, strict=True)])
            for at, suffix in enumerate(suffixes):
                hashed[:, at] = step(suffix, hashed[:, at])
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
    alive = np.arange(len(seeds[trial.anchor.date]))
    for date in others:
        probe = probe_of((Address((), n), face) for n, face in enumerate(trial.first_rolls[date]))
        dealer = Dealer(bare.generator, bare.face, bare.skip)
        alive = alive[dealing(seeds[date][None, alive], (), dealer, probe, len(others) - 1)]
    return list(alive.tolist())


def _undone(steps: Shape, seed: int) -> list[int]:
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

"""Recipes that the evidence cannot tell from one that fits, though another date might."""

import datetime as dt
import functools
import random
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain, product

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import COUNTERS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import CUTS, MASK, MIXES, Step, apply, signed
from yacht_sim.daily.seed_search import vocabulary as words
from yacht_sim.daily.seed_search.search_input import Fit, Trial

_MOST_RIVALS = 48  # by then they disagree on nearly every date
_CUTS = [Step(name) for name in ("unsigned", "signed", "abs", "31-bit")]
_DRIFTS = range(-3, 4)  # by how many times 2**32 an unknown prefix may leave an uncut hash off
_SAMPLES = 160
_CHANCE = random.Random(0)
_DATES = [dt.date(2024, 1, 1) + dt.timedelta(_CHANCE.randrange(3653)) for _ in range(_SAMPLES)]
_COUNTS = np.array([[_CHANCE.randrange(1 + n % 30) for n in range(_SAMPLES)] for _ in range(4)])


def with_rivals(trial: Trial, fits: list[Fit]) -> list[Fit]:
    """The fits, and all that one change after another leads to. Of those that deal alike on every
    date, the likeliest stands for all."""
    found: dict[Hashable, list[Fit]] = {}
    queue = sorted(dict.fromkeys(fit.recipe for fit in fits), key=trial.prior.recipe)
    tried, names = set(queue), trial.prior.clues.names
    named = [n for n, name in names.items() if words.meanings(name) & {"play", "die"} == {"play"}]
    for recipe in queue:  # grows as rivals are found
        rivals = _left_uncut(recipe)  # recipes that deal alike can still differ in these
        if (key := _behaviour(recipe)) in found:
            known = found[key]
            if known and trial.prior.recipe(recipe) < trial.prior.recipe(known[0].recipe):
                found[key] = [replace(fit, recipe=recipe) for fit in known]
        else:
            found[key] = trial.fits(recipe)
            rivals = chain(_one_change_from(recipe, named), rivals)
        if sum(map(bool, found.values())) >= _MOST_RIVALS:
            break
        for rival in rivals if found[key] else ():
            if rival not in tried:
                tried.add(rival)
                queue += [rival] if _opens_alike(rival, recipe, trial.first_date) else []
    return trial.convincing(fit for some in found.values() for fit in some)


def _one_change_from(recipe: Recipe, play_factors: list[int]) -> Iterator[Recipe]:
    yield from _counting_plays_too(recipe, play_factors)
    if date := recipe.date:
        for spelling in (*words.SPELLINGS, *words.ZONED_SPELLINGS):
            if recipe.hash != NO_HASH or spelling.numeric:
                yield replace(recipe, date=replace(spelling, day_shift=date.day_shift))
    if recipe.hash == UNHASHED_TEXT:
        return
    if recipe.date and recipe.hash != NO_HASH and recipe.after_prefix is None:
        cut = [name for name in TEXT_HASHES if name not in UNCUT.values()]
        yield from (replace(recipe, hash=name) for name in cut)
    for name in GENERATORS:
        if name.split("-")[0] == recipe.generator.split("-")[0]:
            yield replace(recipe, generator=name)
    # A larger modulus and one less part on fewer than one die in a hundred million.
    if 1 < GENERATORS[recipe.generator].modulus < 2**30 and recipe.face != "modulo":
        yield from (replace(recipe, face=face) for face in ("floor", "floor-inclusive"))
    if recipe.date or recipe.factors:
        yield from (replace(recipe, steps=steps) for steps in _steps_changed(recipe.steps))


def _left_uncut(recipe: Recipe) -> Iterator[Recipe]:
    """With the hash's sum as it stands, or through `Math.abs`, in place of its 32 bits."""
    if not (recipe.date and recipe.hash in UNCUT):
        return
    state, steps = recipe.after_prefix, recipe.steps
    starts = [None] if state is None else [signed(state) + n * 2**32 for n in _DRIFTS]
    rest = steps[1:] if steps and steps[0].name in CUTS else steps
    for start, first in product(starts, [(Step("magnitude"),), ()]):
        yield replace(recipe, hash=UNCUT[recipe.hash], after_prefix=start, steps=first + rest)


def _counting_plays_too(recipe: Recipe, likely: list[int]) -> Iterator[Recipe]:
    """If every stage was cleared at once, a counter of its plays shows as a constant at most."""
    at = next((n for n, step in enumerate(recipe.steps) if step.name in MIXES), None)
    if at is None or len(recipe.factors) == len(COUNTERS):
        return
    steps, before = recipe.steps, recipe.steps[:at][-1:]
    ends = tuple(factor & MASK for factor in recipe.factors[:2])
    between = [some[1] for some in words.FACTOR_SETS if some[:3:2] == ends]
    choices = [(steps, factor, 0) for factor in (*likely[:2], *between)]
    if before and before[0].name == MIXES[steps[at].name][0]:
        choices.append((steps[: at - 1] + steps[at:], before[0].constant, 1))
    for steps, factor, first in choices:
        yield replace(
            recipe,
            steps=steps,
            factors=(recipe.factors[0], factor, *recipe.factors[1:]),
            first=(recipe.first[0], first, *recipe.first[1:]),
        )


def _steps_changed(steps: tuple[Step, ...]) -> Iterator[tuple[Step, ...]]:
    for at, step in enumerate(steps):
        before, after = steps[:at], steps[at + 1 :]
        others = [Step(name) for name in MIXES] if step.name in MIXES else []
        if step.name in ("add", "xor"):
            others = [Step("add", step.constant), Step("xor", step.constant)]
        elif step.name in CUTS:
            others = _CUTS
            yield before + after
        elif step.name.startswith("times"):
            others = [Step("times2654435761"), Step("times2654435761-lossy")]
        yield from ((*before, other, *after) for other in others)
        if after:
            yield (*before, after[0], step, *after[1:])
    if sum(step.name in CUTS for step in steps) < 2:
        for at in range(len(steps) + 1):
            yield from ((*steps[:at], cut, *steps[at:]) for cut in _CUTS)


def _opens_alike(rival: Recipe, recipe: Recipe, date: dt.date) -> bool:
    """A quick test, which spares most changes the check of every run."""
    if rival.generator == recipe.generator and GENERATORS[rival.generator].states == 2**32:
        seeds = rival.seed(date), recipe.seed(date)
        return len({seed & MASK if isinstance(seed, int) else seed for seed in seeds}) == 1
    return rival.roll(date, (((), 5),)) == recipe.roll(date, (((), 5),))


def _behaviour(recipe: Recipe) -> Hashable:
    """The same for two recipes just when they have the same seeds on a sample of ten years."""
    roller = recipe.generator, recipe.face, recipe.skip, len(recipe.first)
    if recipe.hash == UNHASHED_TEXT:
        return roller, recipe
    head = replace(recipe, generator="", face="", skip=0, steps=(), factors=())
    counts = zip(recipe.factors, recipe.first, _COUNTS, strict=False)
    seeds = apply(recipe.steps, _hashed(head), [k * (n + one) for k, one, n in counts])
    generator = GENERATORS[recipe.generator]
    exact = generator.wraps or generator.states == generator.modulus > 1
    return roller, (seeds % generator.modulus if exact else seeds).tobytes()


@functools.lru_cache(maxsize=256)
def _hashed(head: Recipe) -> Ints:
    keys = _COUNTS[: len(head.first)].T.tolist()
    return np.array([head.hashed(date, tuple(key)) for date, key in zip(_DATES, keys, strict=True)])

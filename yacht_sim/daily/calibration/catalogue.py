"""Trying every recipe that can be put together from the known parts."""

import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from yacht_sim.daily.calibration.evidence import Sighting
from yacht_sim.daily.generators import GENERATORS
from yacht_sim.daily.hashes import HASHES, NUMBER_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipe import Recipe, face_mappings
from yacht_sim.daily.spellings import NUMERIC_SPELLINGS, SPELLINGS

DAY_SHIFTS = (0, -1, 1)
MAX_SKIP = 5

_RESEEDINGS = (("", 0), *product("+:-", (0, 1)))


class Candidate(NamedTuple):
    """A recipe, and how many were tried that are no less likely: in all, and on its generator."""

    recipe: Recipe
    tried: int
    tried_on_generator: int


def seedings() -> Iterator[Recipe]:
    """Every pairing of a date's spelling and a hash that fit together."""
    for spelling, name in product(SPELLINGS, HASHES):
        if name not in NUMBER_HASHES or spelling in NUMERIC_SPELLINGS:
            yield Recipe(spelling, name)


def openings_that_match(sighting: Sighting) -> list[Candidate]:
    """The recipes that deal the sighting's first five dice, the plainest first."""
    wanted, found = bytes(sighting.dice[:5]), []
    outputs = functools.cache(lambda name, seed: GENERATORS[name].values(seed, MAX_SKIP + 5))
    for (each_play, first_play), shift, seeding in product(_RESEEDINGS, DAY_SHIFTS, seedings()):
        seeding = replace(seeding, day_shift=shift, each_play=each_play, first_play=first_play)
        tweak = f"{each_play}{first_play}" if each_play else ""
        if not seeding.takes(tweak):
            continue
        seed = seeding.seed(sighting.date, tweak)
        for dealer in _dealers(seeding.hash == UNHASHED_TEXT):
            faces = dealer.faces(outputs(dealer.generator, seed)).tobytes()
            if wanted in faces:
                recipe = replace(seeding, generator=dealer.generator, face=dealer.face)
                skips = [n for n in range(MAX_SKIP + 1) if faces.startswith(wanted, n)]
                found += [replace(recipe, skip=skip) for skip in skips]
    return [_candidate(recipe) for recipe in sorted(found, key=_oddities)]


def size(*, plain: bool = False) -> int:
    """How many recipes there are. A plain one has no skip, no shift and one stream."""
    return _sizes(plain).total()


@functools.cache
def _dealers(text_seed: bool) -> list[Recipe]:
    names = ["seedrandom"] if text_seed else GENERATORS
    return [Recipe(generator=name, face=face) for name in names for face in face_mappings(name)]


@functools.cache
def _sizes(plain: bool) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for seeding in seedings():
        reseedings = sum(seeding.takes(each_play) for each_play, _ in _RESEEDINGS)
        variants = 1 if plain else reseedings * len(DAY_SHIFTS) * (MAX_SKIP + 1)
        for dealer in _dealers(seeding.hash == UNHASHED_TEXT):
            sizes[dealer.generator] += variants
    return sizes


def _oddities(recipe: Recipe) -> int:
    return bool(recipe.skip) + bool(recipe.day_shift) + bool(recipe.each_play)


def _candidate(recipe: Recipe) -> Candidate:
    sizes = _sizes(plain=not _oddities(recipe))
    # Recipes with the other face mapping cannot share a state by chance.
    on_generator = sizes[recipe.generator] // len(face_mappings(recipe.generator))
    return Candidate(recipe, sizes.total(), on_generator)

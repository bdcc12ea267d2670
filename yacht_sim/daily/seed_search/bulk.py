"""Recipes' parts in the form that the kernels read, and the calls that try them in bulk."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import TEXT_HASHES
from yacht_sim.daily.recipes.layout import Address, Key
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import MASK, MERSENNE, Step, Steps
from yacht_sim.daily.seed_search import hash_kernels
from yacht_sim.daily.seed_search import seed_kernels as kernels

EACH = 2**62  # as the constant of an add or a xor: each try brings its own
AS_TEXT: Steps = (Step("text", EACH),)  # for a text that goes to seedrandom unhashed

_MOST_FOUND = 2**20
_EVERY_WAY = np.zeros((0, 2), np.int64)
_STEPS = {
    "text": (kernels.END, 0),
    "add": (kernels.ADD, 0),
    "xor": (kernels.XOR, 0),
    "mod": (kernels.MOD, 0),
    "murmur3": (kernels.MURMUR3, 0),
    "times2654435761": (kernels.GOLDEN, 0),
    "times2654435761-lossy": (kernels.LOSSY_GOLDEN, 0),
    "unsigned": (kernels.MASK, MASK),
    "signed": (kernels.XOR, 0),
    "abs": (kernels.ABS, 0),
    "magnitude": (kernels.MAGNITUDE, 0),
    "31-bit": (kernels.MASK, MERSENNE),
    "halve": (kernels.HALVE, 0),
    "park-miller": (kernels.PARK_MILLER, 0),
}
_EACH = {Step("add", EACH): (kernels.ADD_EACH, 0), Step("xor", EACH): (kernels.XOR_EACH, 0)}


class Roller(NamedTuple):
    """The parts of a recipe that turn a seed into dice."""

    generator: str
    face: str = "floor"
    skip: int = 0

    @classmethod
    def of(cls, recipe: Recipe) -> "Roller":
        return cls(recipe.generator, recipe.face, recipe.skip)

    @property
    def nanoseconds(self) -> float:
        """About what it costs to try one seed."""
        return kernels.NANOSECONDS.get(self.row()[0], 1.8)

    def row(self, packed: bool = False) -> list[int]:
        generator = GENERATORS[self.generator]
        name, constants = generator.kernel[0], (*generator.kernel, 0, 0, 0)[1:4]
        kind = kernels.PACKED if packed else getattr(kernels, name)
        modulus = {"SINE": 2**32, "SEEDRANDOM": 6}.get(name, generator.modulus)
        lows = [-(-face * modulus // 6) for face in range(7)]
        ranges = [
            (n, 0) if self.face == "modulo" else (lows[n], lows[n + 1] - lows[n]) for n in range(6)
        ]
        return [kind, *constants, modulus, generator.stride, self.skip, *sum(ranges, ())]


class Probe(NamedTuple):
    """Some dice of one date: the keys of their streams, and (stream, draw, face from 0) of each."""

    keys: tuple[Key, ...]
    dice: tuple[tuple[int, int, int], ...]


def probe_of(dice: Iterable[tuple[Address, int]]) -> Probe:
    faces = dict(sorted(dice))
    keys = tuple(dict.fromkeys(key for key, _ in faces))
    return Probe(keys, tuple((keys.index(k), draw, face - 1) for (k, draw), face in faces.items()))


@functools.lru_cache(maxsize=64)
def first_dice(faces: tuple[int, ...], each_die: bool = False) -> Probe:
    places = (Address((n,), 0) if each_die else Address((), n) for n in range(len(faces)))
    return probe_of(zip(places, faces, strict=True))


def text_table(texts: Sequence[str]) -> Ints:
    units = [text.encode("utf-16-le") for text in texts]
    width = max(map(len, units))
    padded = np.frombuffer(b"".join([unit.ljust(width, b"\0") for unit in units]), "<u2")
    lengths = np.array([len(unit) // 2 for unit in units], np.uint16)
    return np.column_stack([lengths, padded.reshape(len(units), width // 2)])


NO_TEXT = text_table([""])


def joined_texts(prefixes: Ints, dates: Ints, suffixes: Ints, tails: Ints, rows: Ints) -> Ints:
    """A table of the texts that each row of (salt, date, tail) makes."""
    width = sum(table.shape[1] for table in (prefixes, dates, suffixes, tails))
    texts = np.empty((len(rows), width), np.uint16)
    hash_kernels.join_texts(prefixes, dates, suffixes, tails, np.ascontiguousarray(rows), texts)
    return texts


def hashed(name: str, heads: Ints, tails: Ints = NO_TEXT) -> Ints:
    """Each head with the first tail behind it, then each with the second, and so on."""
    hashes = np.empty((len(tails), len(heads)), np.int64)
    if name in TEXT_HASHES:
        words = [(getattr(hash_kernels, kind), *rest) for kind, *rest in TEXT_HASHES[name].kernels]
        hash_kernels.hash_texts(np.array(words), heads, tails, hashes)
    else:
        rows = np.indices((len(tails), 1, len(heads))).reshape(3, -1)[[1, 2, 0]].T
        kernels.pack_seedrandom(joined_texts(NO_TEXT, heads, NO_TEXT, tails, rows), hashes.ravel())
    return hashes.ravel()


def try_seeds(
    hashes: Ints,
    constants: Ints,
    steps: tuple[Steps, ...],
    rollers: tuple[Roller, ...],
    probe: Probe,
    slips: int = 0,
    only: Ints = _EVERY_WAY,
) -> tuple[Ints, ...]:
    """The numbers of each constant, hash, steps and roller that together deal the probe.

    `hashes` and `constants` have a row for each of the probe's streams.
    """
    shape = 1 if len(only) else constants.shape[1], hashes.shape[1], len(steps), len(rollers)
    found = np.empty(min(len(only) or math.prod(shape), _MOST_FOUND), np.int64)
    hashes, constants, only = (np.ascontiguousarray(a, np.int64) for a in (hashes, constants, only))
    ways = _steps_table(steps), _roller_table(rollers, AS_TEXT in steps)
    dice = np.array(probe.dice)
    count = kernels.try_seeds(hashes, constants, *ways, only, dice, int(slips), found)
    return np.unravel_index(found[:count], np.maximum(shape, 1).tolist())


def dealing(seeds: Ints, steps: Steps, roller: Roller, probe: Probe, slips: int = 0) -> Ints:
    """Which columns of `seeds` deal the probe, once these steps are taken."""
    return try_seeds(seeds, np.zeros((len(seeds), 1), int), (steps,), (roller,), probe, slips)[1]


@functools.lru_cache(maxsize=1024)
def _steps_table(choices: tuple[Steps, ...]) -> Ints:
    table = np.zeros((len(choices), 1 + max(map(len, choices)), 2), np.int64)
    for rows, steps in zip(table, choices, strict=True):
        for at, step in enumerate(steps):
            code, implied = _EACH.get(step) or _STEPS[step.name]
            rows[at] = code, implied + step.constant
    return table


@functools.lru_cache(maxsize=256)
def _roller_table(rollers: tuple[Roller, ...], packed: bool) -> Ints:
    return np.array([roller.row(packed) for roller in rollers], np.int64)

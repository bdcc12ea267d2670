"""Recipes' parts in the form that the kernels read, and the calls that try them in bulk."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.calibration import hash_kernels as hashing
from yacht_sim.daily.calibration import sift_kernels as kernels
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.layout import Address, Key
from yacht_sim.daily.recipes.steps import GOLDEN, MASK, MERSENNE, Step

Shape: TypeAlias = tuple[Step, ...]

OWN = -1  # as the constant of an add or a xor in a shape: each word brings its own

_MOST_FOUND = 2**20
NO_PAIRS = np.zeros((0, 2), np.int64)
_FNV = 2166136261, 16777619
_HASHINGS = {
    "fnv1a": [(*_FNV, MASK, 0, 0, 0, hashing.PLAIN)],
    "times31": [(0, 31, 0, MASK, 0, 0, hashing.PLAIN)],
    "djb2": [(5381, 33, 0, MASK, 0, 0, hashing.PLAIN)],
    "xmur3": [(1779033703, 3432918353, MASK, 0, 0, 13, hashing.XMUR3)],
    "cyrb53": [
        (0xDEADBEEF, GOLDEN, MASK, 0, 0, 0, hashing.CYRB53_LOW),
        (0x41C6CE57, 1597334677, MASK, 0, 0, 0, hashing.CYRB53_HIGH),
    ],
    "character-sum": [(0, 1, 0, MASK, 0, 0, hashing.PLAIN)],
    "djb2-xor": [(5381, 33, 0, 0, MASK, 0, hashing.PLAIN)],
    "fnv1a-lossy": [(*_FNV, 0, 0, 0, 0, hashing.LOSSY_SIGNED)],
    "fnv1a-lossy-unsigned": [(*_FNV, 0, 0, 0, 0, hashing.LOSSY_UNSIGNED)],
    "djb2-lossy": [(5381, 33, 0, 0, 0, 0, hashing.NEVER_WRAPPED)],
    "times31-lossy": [(0, 31, 0, 0, 0, 0, hashing.NEVER_WRAPPED)],
    "times31-uncut": [(0, 31, 0, 0, 0, 0, hashing.UNCUT_SUM)],
    "djb2-uncut": [(5381, 33, 0, 0, 0, 0, hashing.UNCUT_SUM)],
    "fnv1a-uncut": [(*_FNV, 0, 0, 0, 0, hashing.UNCUT_SHIFTS)],
    "fnv1a-lossy-uncut": [(*_FNV, 0, 0, 0, 0, hashing.UNCUT_PRODUCT)],
}
_STEPS = {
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
_OWN_STEPS = {Step("add", OWN): (kernels.ADD_OWN, 0), Step("xor", OWN): (kernels.XOR_OWN, 0)}
# The kind, its three constants, and the draws that it throws away as it starts.
_GENERATORS = {
    "mulberry32": (kernels.MULBERRY, 0, 0, 0, 0),
    "lcg-9301": (kernels.DOUBLE_LCG, 9301, 49297, 0, 0),
    "lcg-16807": (kernels.DOUBLE_LCG, 16807, 0, 0, 0),
    "lcg-48271": (kernels.DOUBLE_LCG, 48271, 0, 0, 0),
    "lcg-1664525": (kernels.WRAPPING_LCG, 1664525, 1013904223, 0, 0),
    "lcg-1103515245": (kernels.WRAPPING_LCG, 1103515245, 12345, 0, 0),
    "lcg-1103515245-lossy": (kernels.DOUBLE_LCG, 1103515245, 12345, 0, 0),
    "lcg-1103515245-32": (kernels.WRAPPING_LCG, 1103515245, 12345, 0, 0),
    "lcg-1103515245-32-lossy": (kernels.DOUBLE_LCG, 1103515245, 12345, 0, 0),
    "mulberry32-feedback": (kernels.FEEDBACK, 0, 0, 0, 0),
    "mulberry32-output-feedback": (kernels.FEEDBACK, MASK, 0, 0, 0),
    "sine": (kernels.SINE, 10000, 0, 0, 0),
    "sine-43758": (kernels.SINE, 43758, 5453, 0, 0),
    "seedrandom": (kernels.SEEDRANDOM, 1, 0, 0, 0),
    "seedrandom-string": (kernels.SEEDRANDOM, 0, 0, 0, 0),
    "xorshift32": (kernels.XORSHIFT, 0, 0, 0, 0),
    "xorshift32-signed": (kernels.XORSHIFT, 0xFFFF8000, 0, 0, 0),
    "splitmix32": (kernels.SPLITMIX, 0x21F0AAAD, 0x735A2D97, 15 << 8 | 15, 0),
    "splitmix32-murmur": (kernels.SPLITMIX, 0x85EBCA6B, 0xC2B2AE35, 13 << 8 | 16, 0),
    "mwc": (kernels.MWC, 0, 0, 0, 0),
    "mwc-signed": (kernels.MWC, 0xFFFF0000, 0, 0, 0),
    "sfc32": (kernels.SFC32, kernels.FROM_XMUR3, 0, 0, 0),
    "sfc32-early": (kernels.SFC32, kernels.FROM_XMUR3, 1, 0, 0),
    "sfc32-padded": (kernels.SFC32, kernels.PADDED, 0, 0, 15),
    "sfc32-padded-early": (kernels.SFC32, kernels.PADDED, 1, 0, 15),
    "sfc32-repeated": (kernels.SFC32, kernels.REPEATED, 0, 0, 12),
    "sfc32-repeated-early": (kernels.SFC32, kernels.REPEATED, 1, 0, 12),
}
_NANOSECONDS = {
    kernels.SINE: 28,
    kernels.SEEDRANDOM: 1600,
    kernels.DOUBLE_LCG: 3.5,
    kernels.SFC32: 6,
}


class Dealer(NamedTuple):
    """The parts of a recipe that come after the seed."""

    generator: str
    face: str = "floor"
    skip: int = 0

    @property
    def nanoseconds(self) -> float:
        """About what it costs to try one seed."""
        return _NANOSECONDS.get(_GENERATORS[self.generator][0], 1.8)


class Probe(NamedTuple):
    """Some dice of one date: the streams that hold them, and a shot for each."""

    keys: tuple[Key, ...]
    shots: tuple[tuple[int, int, int], ...]


def probe_of(dice: Iterable[tuple[Address, int]]) -> Probe:
    faces = dict(sorted(dice))
    keys = tuple(dict.fromkeys(key for key, _ in faces))
    return Probe(keys, tuple((keys.index(k), draw, face - 1) for (k, draw), face in faces.items()))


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
    hashing.join_texts(prefixes, dates, suffixes, tails, np.ascontiguousarray(rows), texts)
    return texts


def hashed(name: str, heads: Ints, tails: Ints = NO_TEXT) -> Ints:
    """The word for each head behind which each tail is put: all heads for one tail, then on."""
    words = np.empty((len(tails), len(heads)), np.int64)
    if name in _HASHINGS:
        hashing.hash_texts(np.array(_HASHINGS[name]), heads, tails, words)
    else:
        rows = np.indices((len(tails), 1, len(heads))).reshape(3, -1)[[1, 2, 0]].T
        kernels.pack_seedrandom(joined_texts(NO_TEXT, heads, NO_TEXT, tails, rows), words.ravel())
    return words.ravel()


def sift(
    words: Ints,
    shapes: tuple[Shape, ...],
    dealers: tuple[Dealer, ...],
    probe: Probe,
    slips: int = 0,
    *,
    own: Ints | None = None,
    pairs: Ints = NO_PAIRS,
    packed: bool = False,
) -> Ints:
    """The (try, shape, dealer) that deal the probe, as the kernel numbers them.

    `words` and their `own` constants have a row for each of the probe's streams.
    """
    constants = np.zeros((len(words), 1), np.int64) if own is None else own
    tried = len(pairs) or words.shape[1] * constants.shape[1] * len(shapes) * len(dealers)
    found = np.empty((min(tried, _MOST_FOUND), 3), np.int64)
    count = kernels.sift(
        np.ascontiguousarray(words, np.int64),
        np.ascontiguousarray(constants, np.int64),
        _shape_table(((),) if packed else shapes, own is not None),
        _dealer_table(dealers, packed),
        np.ascontiguousarray(pairs),
        np.array(probe.shots, np.int64).reshape(-1, 3),
        int(slips),
        found,
    )
    return found[:count].copy()


def dealing(seeds: Ints, after: Shape, dealer: Dealer, probe: Probe, slips: int = 0) -> Ints:
    """Which columns of `seeds` deal the probe, once the steps `after` are taken."""
    return sift(seeds, (after,), (dealer,), probe, slips)[:, 0]


@functools.lru_cache(maxsize=1024)
def _shape_table(shapes: tuple[Shape, ...], own: bool) -> Ints:
    table = np.zeros((len(shapes), 1 + max(map(len, shapes)), 2), np.int64)
    for rows, shape in zip(table, shapes, strict=True):
        for at, step in enumerate(shape):
            code, implied = _STEPS[step.name]
            rows[at] = _OWN_STEPS[step] if own and step in _OWN_STEPS else (code, implied)
            rows[at, 1] += step.constant
    return table


@functools.lru_cache(maxsize=256)
def _dealer_table(dealers: tuple[Dealer, ...], packed: bool) -> Ints:
    rows = []
    for name, face, skip in dealers:
        kind, *constants, warm_up = _GENERATORS[name]
        modulus = {kernels.SINE: 2**32, kernels.SEEDRANDOM: 6}.get(kind, GENERATORS[name].modulus)
        kind = kernels.PACKED if packed else kind
        rows.append((kind, *constants, modulus, face == "modulo", warm_up + skip))
    return np.array(rows, np.int64)

"""The random number generators that browser games use, exactly as JavaScript runs them.

`seed_search` tries these when it guesses how the game computes a day's dice. `GENERATORS` has one
row for each, under the name by which a saved recipe refers to it. For example,
`GENERATORS["mulberry32"].first_outputs(42, 3)` gives the first three raw outputs from the seed 42.

Common mistakes have rows of their own, because they change the dice. A "lossy" generator multiplies
with `*` where `Math.imul` was needed, and so rounds to a double. A "signed" one shifts with `>>`
where `>>>` was needed.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.daily.recipes.hashes import code_units
from yacht_sim.daily.recipes.steps import MASK_32, murmur3, to_int32

Seed: TypeAlias = int | str

_MULBERRY_STRIDE = 0x6D2B79F5
_SPLITMIX_STRIDE = 0x9E3779B9


@dataclass(frozen=True)
class Generator:
    """A random number generator, with what the seed search needs to know about it.

    Attributes:
        algorithm: takes a seed and yields the raw outputs. If there is a `stride`, it instead takes
            an array of states and returns the output of each.
        kernel_spec: the name of its kind in the seed search's compiled code, then its constants.
        prior_bits: its prior. About one game in 2**prior_bits is expected to use it.
        code_pattern: a regular expression that finds its code in a page's scripts.
        stride: if its state is only a counter, how much that grows for each output.
        modulus: a raw output divided by this is a draw from 0 up to 1.
        state_count: how many seeds it can tell apart.
        truncates_seed: whether it reads only a seed's low 32 bits, so that the sign is irrelevant.
        fully_searched: whether the seed search tries every one of its states.
    """

    algorithm: Callable[[Any], Any]
    kernel_spec: tuple[Any, ...]
    prior_bits: float
    code_pattern: str = ""
    stride: int = 0
    modulus: int = 2**32
    state_count: int = 2**32
    truncates_seed: bool = True
    fully_searched: bool = True

    def first_outputs(self, seed: Any, length: int) -> Floats:
        """Return the first `length` raw outputs from a seed."""
        if self.truncates_seed:
            seed = seed & MASK_32
        if not self.stride:
            return np.fromiter(self.algorithm(seed), np.float64, length)
        offsets = np.arange(1, length + 1, dtype=np.uint32) * np.uint32(self.stride)
        return np.asarray(self.algorithm(offsets + np.uint32(seed)), np.float64)

    def count_distinct_streams(self, face_mapping: str) -> int:
        """Return how many different streams of dice it can deal."""
        if face_mapping == "modulo" and self.modulus % 6 == 0:
            return 6  # each remainder fixes the next, so the first die decides them all
        return self.state_count

    def alternates_parity(self, face_mapping: str) -> bool:
        """Return whether its faces are odd and even by turns, as with an LCG of even modulus."""
        is_lcg = "LCG" in self.kernel_spec[0]
        return face_mapping == "modulo" and is_lcg and self.modulus % 2 == 0


def _mulberry_scramble(state: Any) -> Any:
    """Do all of mulberry32's mixing but its last step, on an int or an array of `uint32`."""
    state = ((state ^ (state >> 15)) * (state | 1)) & MASK_32
    return state ^ ((state + (state ^ (state >> 7)) * (state | 61)) & MASK_32)


def _mulberry32(prior_bits: float) -> Generator:
    def outputs_of(states: Any) -> Any:
        scrambled = _mulberry_scramble(states)
        return scrambled ^ (scrambled >> 14)

    return Generator(outputs_of, ("MULBERRY",), prior_bits, stride=_MULBERRY_STRIDE)


def _mulberry_feedback(prior_bits: float, *, feeds_output: bool) -> Generator:
    """Build a miscopied mulberry32, whose next state is its scrambled state or its output."""

    def outputs(state: int) -> Iterator[int]:
        while True:
            scrambled = _mulberry_scramble((state + _MULBERRY_STRIDE) & MASK_32)
            output = scrambled ^ (scrambled >> 14)
            yield output
            state = output if feeds_output else scrambled

    kernel = "FEEDBACK", _MULBERRY_STRIDE, 0 if feeds_output else MASK_32
    return Generator(outputs, kernel, prior_bits)


def _splitmix(factor: int, shift: int, factor2: int, shift2: int, prior_bits: float) -> Generator:
    """Build a splitmix32, which mixes its counter by two rounds of multiplying and shifting."""

    def outputs_of(states: Any) -> Any:
        mixed = (states ^ (states >> 16)) * factor
        mixed = (mixed ^ (mixed >> shift)) * factor2
        return mixed ^ (mixed >> shift2)

    kernel = "SPLITMIX", factor, factor2, (shift << 8) | shift2
    pattern = r"(?i)0x21f0aaad|569420461|(?:0x9e3779b9|2654435769).{1,80}Math\.imul"
    return Generator(outputs_of, kernel, prior_bits, pattern, _SPLITMIX_STRIDE)


def _lcg(
    factor: float,
    increment: int,
    modulus: int,
    prior_bits: float,
    *,
    states: int | None = None,
    scanned: bool = True,
) -> Generator:
    """Build a linear congruential generator (LCG).

    With an int for `factor` the product is exact, as with `Math.imul`. With a float it is rounded
    as JavaScript's `*` rounds it, which can leave fewer `states` than the modulus.
    """

    def outputs(state: float) -> Iterator[float]:
        while True:
            state = (state * factor + increment) % modulus
            yield state

    is_exact = isinstance(factor, int)
    kind = "WRAPPING_LCG" if is_exact else "DOUBLE_LCG"
    return Generator(
        outputs,
        (kind, int(factor), increment),
        prior_bits,
        code_pattern=str(int(factor)),
        modulus=modulus,
        state_count=states or modulus,
        truncates_seed=is_exact,
        fully_searched=scanned,
    )


def _sign_fill(shift: int, signed_shift: bool) -> int:
    """Return the top bits that a right shift sets in a 32-bit number whose highest bit is set."""
    return MASK_32 ^ (MASK_32 >> shift) if signed_shift else 0


def _xorshift(prior_bits: float, *, signed_shift: bool) -> Generator:
    """Build Marsaglia's xorshift32."""
    as_shifted = to_int32 if signed_shift else int

    def outputs(state: int) -> Iterator[int]:
        while True:
            state ^= (state << 13) & MASK_32
            state ^= (as_shifted(state) >> 17) & MASK_32
            state ^= (state << 5) & MASK_32
            yield state

    kernel = "XORSHIFT", _sign_fill(17, signed_shift)
    return Generator(outputs, kernel, prior_bits, r"<< ?13\b.{1,30}>> ?17\b")


def _multiply_with_carry(prior_bits: float, *, signed_shift: bool) -> Generator:
    """Build Marsaglia's pair of 16-bit multiply-with-carry generators."""
    as_shifted = to_int32 if signed_shift else int

    def outputs(seed: int) -> Iterator[int]:
        high = (987654321 - seed) & MASK_32
        low = (123456789 + seed) & MASK_32
        while True:
            high = (36969 * (high & 0xFFFF) + (as_shifted(high) >> 16)) & MASK_32
            low = (18000 * (low & 0xFFFF) + (as_shifted(low) >> 16)) & MASK_32
            yield ((high << 16) | (low & 0xFFFF)) & MASK_32

    kernel = "MWC", _sign_fill(16, signed_shift)
    return Generator(outputs, kernel, prior_bits, "36969", fully_searched=False)


class _Seeding(IntEnum):
    """How one seed fills the four words of sfc32. The compiled code goes by these numbers."""

    HASHED = 0
    PADDED = 1
    REPEATED = 2


def _sfc32_state(seed: int, seeding: _Seeding) -> tuple[int, int, int, int]:
    if seeding is _Seeding.PADDED:
        return 0x9E3779B9, 0x243F6A88, 0xB7E15162, seed
    if seeding is _Seeding.REPEATED:
        return seed, seed, seed, 1
    second = murmur3(seed)
    third = murmur3(second)
    return seed, second, third, murmur3(third)


def _sfc32(seeding: _Seeding, warm_up: int, prior_bits: float, *, early: bool = False) -> Generator:
    """Build an sfc32 that discards its first `warm_up` outputs.

    If `early`, its counter is stepped before each use and not after.
    """

    def outputs(seed: int) -> Iterator[int]:
        a, b, c, counter = _sfc32_state(seed, seeding)
        if early:
            counter += 1
        for step in itertools.count():
            output = (a + b + counter + step) & MASK_32
            a = b ^ (b >> 9)
            b = (c + (c << 3)) & MASK_32
            c = (((c << 21) | (c >> 11)) + output) & MASK_32
            if step >= warm_up:
                yield output

    kernel = "SFC32", int(seeding), early, warm_up
    return Generator(outputs, kernel, prior_bits, r"<< ?21\b.{1,20}>>> ?11\b", fully_searched=False)


def _sine(scale: float, prior_bits: float) -> Generator:
    """Build the generator that gives the fractional part of `Math.sin(seed++) * scale`."""

    def outputs(seed: int) -> Iterator[float]:
        for angle in itertools.count(seed):
            scaled = math.sin(angle) * scale
            yield scaled - math.floor(scaled)

    whole_part, ten_thousandths = divmod(round(scale * 10_000), 10_000)
    kernel = "SINE", whole_part, ten_thousandths  # the compiled code takes only integers
    pattern = r"Math\.sin\(.{1,20}(?:1e4|10000|43758)|(?:1e4|10000|43758\.5453) ?\* ?Math\.sin"
    return Generator(
        outputs, kernel, prior_bits, pattern, modulus=1, truncates_seed=False, fully_searched=False
    )


def _arc4_bytes(key: bytes) -> Iterator[int]:
    """Yield the key stream of the ARC4 cipher."""
    box = list(range(256))
    j = 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) & 255
        box[i], box[j] = box[j], box[i]
    i = j = 0
    while True:
        i = (i + 1) & 255
        j = (j + box[i]) & 255
        box[i], box[j] = box[j], box[i]
        yield box[(box[i] + box[j]) & 255]


def _seedrandom(number_suffix: str, prior_bits: float) -> Generator:
    """Build the generator of the seedrandom library, which is ARC4 less its first 256 bytes.

    Its key is text. A numeric seed is written in decimal, and followed by `number_suffix`.
    """

    def outputs(seed: Seed) -> Iterator[float]:
        text = seed if isinstance(seed, str) else f"{seed}{number_suffix}"
        key = bytes(code & 255 for code in code_units(text))
        stream = itertools.islice(_arc4_bytes(key), 256, None)
        while True:
            # Read a binary fraction until it has the 53 significant bits of a double.
            numerator = int.from_bytes(bytes(itertools.islice(stream, 7)))
            bits_read = 56
            while numerator < 2**52:
                numerator = (numerator << 8) | next(stream)
                bits_read += 8
            excess_bits = numerator.bit_length() - 53
            yield math.ldexp(numerator >> excess_bits, excess_bits - bits_read)

    kernel = "SEEDRANDOM", len(number_suffix)
    pattern = "seedrandom"
    return Generator(
        outputs, kernel, prior_bits, pattern, modulus=1, truncates_seed=False, fully_searched=False
    )


GENERATORS = {
    "mulberry32": _mulberry32(prior_bits=0.45),
    "lcg-9301": _lcg(9301.0, 49297, 233280, prior_bits=5.6),
    "lcg-16807": _lcg(16807.0, 0, 2**31 - 1, prior_bits=6.0),
    "lcg-48271": _lcg(48271.0, 0, 2**31 - 1, prior_bits=6.2),
    "lcg-1664525": _lcg(1664525, 1013904223, 2**32, prior_bits=6.0),
    "lcg-1103515245": _lcg(1103515245, 12345, 2**31, prior_bits=6.1),
    "lcg-1103515245-lossy": _lcg(1103515245.0, 12345, 2**31, prior_bits=6.3, states=2**23),
    "lcg-1103515245-32": _lcg(1103515245, 12345, 2**32, prior_bits=7.6, scanned=False),
    "lcg-1103515245-32-lossy": _lcg(
        1103515245.0, 12345, 2**32, prior_bits=6.4, states=2**23, scanned=False
    ),
    "mulberry32-feedback": _mulberry_feedback(prior_bits=7.7, feeds_output=False),
    "mulberry32-output-feedback": _mulberry_feedback(prior_bits=7.8, feeds_output=True),
    "sine": _sine(10000, prior_bits=4.8),
    "sine-43758": _sine(43758.5453, prior_bits=7.2),
    "seedrandom": _seedrandom("\0", prior_bits=5.6),
    "seedrandom-string": _seedrandom("", prior_bits=6.6),
    "xorshift32": _xorshift(prior_bits=6.3, signed_shift=False),
    "xorshift32-signed": _xorshift(prior_bits=7.9, signed_shift=True),
    "splitmix32": _splitmix(0x21F0AAAD, 15, 0x735A2D97, 15, prior_bits=6.4),
    "splitmix32-murmur": _splitmix(0x85EBCA6B, 13, 0xC2B2AE35, 16, prior_bits=6.4),
    "mwc": _multiply_with_carry(prior_bits=6.4, signed_shift=False),
    "mwc-signed": _multiply_with_carry(prior_bits=7.9, signed_shift=True),
    "sfc32": _sfc32(_Seeding.HASHED, warm_up=0, prior_bits=7.1),
    "sfc32-early": _sfc32(_Seeding.HASHED, warm_up=0, prior_bits=7.2, early=True),
    "sfc32-padded": _sfc32(_Seeding.PADDED, warm_up=15, prior_bits=7.3),
    "sfc32-padded-early": _sfc32(_Seeding.PADDED, warm_up=15, prior_bits=7.4, early=True),
    "sfc32-repeated": _sfc32(_Seeding.REPEATED, warm_up=12, prior_bits=8.0),
    "sfc32-repeated-early": _sfc32(_Seeding.REPEATED, warm_up=12, prior_bits=8.1, early=True),
}

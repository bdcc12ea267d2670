"""The random number generators of browser games, bit for bit as JavaScript runs them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import Any, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.daily.recipes.hashes import code_units
from yacht_sim.daily.recipes.steps import MASK, murmur3, signed

Seed: TypeAlias = int | str

MULBERRY_STEP, SPLITMIX_STEP = 0x6D2B79F5, 0x9E3779B9


@dataclass(frozen=True)
class Generator:
    """`values(seed, n)` are its first raw outputs; a draw is an output divided by `modulus`."""

    values: Callable[[Any, int], Floats]
    modulus: int = 2**32
    states: int = 2**32  # how many seeds it can tell apart
    wraps: bool = True  # it takes only a seed's low 32 bits, so their sign is nothing to it

    def streams(self, face: str) -> int:
        """How many different streams of dice it can deal."""
        # With a modulus that six divides, each remainder fixes the next.
        return 6 if face == "modulo" and self.modulus % 6 == 0 else self.states


def _counter(step: int, mix: Callable[[Any], Any]) -> Generator:
    """The state only counts, so a whole stream is mixed at once."""

    def values(seed: int, length: int) -> Floats:
        counted = np.arange(1, length + 1, dtype=np.uint32) * np.uint32(step)
        return np.asarray(mix(counted + np.uint32(seed & MASK)), np.float64)

    return Generator(values)


def _chain(
    outputs: Callable[[Any], Iterator[float]],
    modulus: int = 2**32,
    states: int = 2**32,
    *,
    wraps: bool = True,
) -> Generator:
    def values(seed: Any, length: int) -> Floats:
        return np.fromiter(outputs(seed & MASK if wraps else seed), np.float64, length)

    return Generator(values, modulus, states, wraps)


def _mulberry_scramble(bits: Any) -> Any:
    bits = (bits ^ bits >> 15) * (bits | 1) & MASK
    return bits ^ (bits + (bits ^ bits >> 7) * (bits | 61)) & MASK


def _mulberry(bits: Any) -> Any:
    bits = _mulberry_scramble(bits)
    return bits ^ bits >> 14


def _splitmix(first: int, shift: int, second: int, last_shift: int, bits: Any) -> Any:
    bits = (bits ^ bits >> 16) * first
    bits = (bits ^ bits >> shift) * second
    return bits ^ bits >> last_shift


def _mulberry_feedback(state: int) -> Iterator[int]:
    while True:
        state = _mulberry_scramble((state + MULBERRY_STEP) & MASK)
        yield state ^ state >> 14


def _mulberry_output_feedback(state: int) -> Iterator[int]:
    while True:
        state = _mulberry((state + MULBERRY_STEP) & MASK)
        yield state


def _lcg(factor: float, increment: int, modulus: int, states: int = 0) -> Generator:
    """With a float for `factor`, the product rounds as it does under JavaScript's `*`."""

    def outputs(state: float) -> Iterator[float]:
        while True:
            state = (state * factor + increment) % modulus
            yield state

    return _chain(outputs, modulus, states or modulus, wraps=isinstance(factor, int))


def _xorshift(before_shifting_right: Callable[[int], int], state: int) -> Iterator[int]:
    while True:
        state ^= state << 13 & MASK
        state ^= before_shifting_right(state) >> 17 & MASK
        state ^= state << 5 & MASK
        yield state


def _sfc32(a: int, b: int, c: int, counter: int) -> Iterator[int]:
    while True:
        output = (a + b + counter) & MASK
        a, b, c = b ^ b >> 9, (c + (c << 3)) & MASK, ((c << 21 | c >> 11) + output) & MASK
        counter += 1
        yield output


def _sfc32_from_xmur3(early: int, seed: int) -> Iterator[int]:
    """With `early`, the counter steps before its use."""
    words = [seed]
    for _ in range(3):
        words.append(murmur3(words[-1]))
    return _sfc32(words[0], words[1], words[2], words[3] + early)


def _sfc32_padded(early: int, seed: int) -> Iterator[int]:
    return islice(_sfc32(0x9E3779B9, 0x243F6A88, 0xB7E15162, seed + early), 15, None)


def _sfc32_repeated(early: int, seed: int) -> Iterator[int]:
    return islice(_sfc32(seed, seed, seed, 1 + early), 12, None)


def _multiply_with_carry(before_shifting: Callable[[int], int], seed: int) -> Iterator[int]:
    high, low = (987654321 - seed) & MASK, (123456789 + seed) & MASK
    while True:
        high = (36969 * (high & 65535) + (before_shifting(high) >> 16)) & MASK
        low = (18000 * (low & 65535) + (before_shifting(low) >> 16)) & MASK
        yield (high << 16 | low & 65535) & MASK


def _sine(scale: float, seed: int) -> Iterator[float]:
    for angle in count(seed):
        scaled = math.sin(angle) * scale
        yield scaled - math.floor(scaled)


def _arc4(key: bytes) -> Iterator[int]:
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) & 255
        box[i], box[j] = box[j], box[i]
    i = j = 0
    while True:
        i = (i + 1) & 255
        j = (j + box[i]) & 255
        box[i], box[j] = box[j], box[i]
        yield box[(box[i] + box[j]) & 255]


def _seedrandom(seed: Seed) -> Iterator[float]:
    """ARC4 less its first 256 bytes, read until a draw has 53 significant bits."""
    text = seed if isinstance(seed, str) else f"{seed}\0"
    stream = islice(_arc4(bytes(code & 255 for code in code_units(text))), 256, None)
    while True:
        bits, width = int.from_bytes(bytes(islice(stream, 7))), 56
        while bits < 2**52:
            bits, width = bits << 8 | next(stream), width + 8
        spare = bits.bit_length() - 53
        yield math.ldexp(bits >> spare, spare - width)


GENERATORS = {
    "mulberry32": _counter(MULBERRY_STEP, _mulberry),
    "lcg-9301": _lcg(9301.0, 49297, 233280),
    "lcg-16807": _lcg(16807.0, 0, 2**31 - 1),
    "lcg-48271": _lcg(48271.0, 0, 2**31 - 1),
    "lcg-1664525": _lcg(1664525, 1013904223, 2**32),
    "lcg-1103515245": _lcg(1103515245, 12345, 2**31),
    "lcg-1103515245-lossy": _lcg(1103515245.0, 12345, 2**31, states=2**23),
    "lcg-1103515245-32": _lcg(1103515245, 12345, 2**32),
    "lcg-1103515245-32-lossy": _lcg(1103515245.0, 12345, 2**32, states=2**23),
    "mulberry32-feedback": _chain(_mulberry_feedback),
    "mulberry32-output-feedback": _chain(_mulberry_output_feedback),
    "sine": _chain(partial(_sine, 10000), modulus=1, wraps=False),
    "seedrandom": _chain(_seedrandom, modulus=1, wraps=False),
    "seedrandom-string": _chain(lambda seed: _seedrandom(str(seed)), modulus=1, wraps=False),
    "xorshift32": _chain(partial(_xorshift, int)),
    "xorshift32-signed": _chain(partial(_xorshift, signed)),
    "splitmix32": _counter(SPLITMIX_STEP, partial(_splitmix, 0x21F0AAAD, 15, 0x735A2D97, 15)),
    "splitmix32-murmur": _counter(
        SPLITMIX_STEP, partial(_splitmix, 0x85EBCA6B, 13, 0xC2B2AE35, 16)
    ),
    "sine-43758": _chain(partial(_sine, 43758.5453), modulus=1, wraps=False),
    "mwc": _chain(partial(_multiply_with_carry, int)),
    "mwc-signed": _chain(partial(_multiply_with_carry, signed)),
    "sfc32": _chain(partial(_sfc32_from_xmur3, 0)),
    "sfc32-early": _chain(partial(_sfc32_from_xmur3, 1)),
    "sfc32-padded": _chain(partial(_sfc32_padded, 0)),
    "sfc32-padded-early": _chain(partial(_sfc32_padded, 1)),
    "sfc32-repeated": _chain(partial(_sfc32_repeated, 0)),
    "sfc32-repeated-early": _chain(partial(_sfc32_repeated, 1)),
}

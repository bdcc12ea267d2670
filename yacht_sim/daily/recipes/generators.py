"""The random number generators of browser games, bit for bit as JavaScript runs them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.daily.recipes.hashes import code_units
from yacht_sim.daily.recipes.steps import MASK, murmur3, signed

Seed: TypeAlias = int | str

_MULBERRY_STRIDE, _SPLITMIX_STRIDE = 0x6D2B79F5, 0x9E3779B9


@dataclass(frozen=True)
class Generator:
    """A draw is one of its raw outputs divided by `modulus`."""

    code: Callable[[Any], Any]  # from a seed to its outputs; with a `stride`, from counts to theirs
    kernel: tuple[Any, ...]  # the kind that the search's kernels know it by, and its constants
    bits: float
    signature: str = ""  # a pattern that its code matches in a page
    stride: int = 0  # if its state only counts: by this much for each output
    modulus: int = 2**32
    states: int = 2**32  # how many seeds it can tell apart
    wraps: bool = True  # it takes only a seed's low 32 bits, so their sign is nothing to it
    scanned: bool = True  # the search tries every one of its states

    def values(self, seed: Any, length: int) -> Floats:
        """Its first raw outputs."""
        seed = seed & MASK if self.wraps else seed
        if not self.stride:
            return np.fromiter(self.code(seed), np.float64, length)
        counted = np.arange(1, length + 1, dtype=np.uint32) * np.uint32(self.stride)
        return np.asarray(self.code(counted + np.uint32(seed)), np.float64)

    def streams(self, face: str) -> int:
        """How many different streams of dice it can deal."""
        # With a modulus that six divides, each remainder fixes the next.
        return 6 if face == "modulo" and self.modulus % 6 == 0 else self.states

    def alternates(self, face: str) -> bool:
        """Whether its faces are odd and even by turns."""
        return face == "modulo" and "LCG" in self.kernel[0] and self.modulus % 2 == 0


def _mulberry_scramble(bits: Any) -> Any:
    bits = (bits ^ bits >> 15) * (bits | 1) & MASK
    return bits ^ (bits + (bits ^ bits >> 7) * (bits | 61)) & MASK


def _mulberry(bits: Any) -> Any:
    bits = _mulberry_scramble(bits)
    return bits ^ bits >> 14


def _mulberry_feedback(bits: float, *, of_the_output: bool) -> Generator:
    """A slip in copying mulberry32 makes its scrambled state, or its output, the next state."""

    def outputs(state: int) -> Iterator[int]:
        while True:
            state = _mulberry_scramble((state + _MULBERRY_STRIDE) & MASK)
            yield (output := state ^ state >> 14)
            state = output if of_the_output else state

    return Generator(outputs, ("FEEDBACK", _MULBERRY_STRIDE, 0 if of_the_output else MASK), bits)


def _splitmix(first: int, shift: int, second: int, last_shift: int, bits: float) -> Generator:
    def mixed(count: Any) -> Any:
        count = (count ^ count >> 16) * first
        count = (count ^ count >> shift) * second
        return count ^ count >> last_shift

    kernel = "SPLITMIX", first, second, shift << 8 | last_shift
    signature = r"(?i)0x21f0aaad|569420461|(?:0x9e3779b9|2654435769).{1,80}Math\.imul"
    return Generator(mixed, kernel, bits, signature, _SPLITMIX_STRIDE)


def _lcg(factor: float, increment: int, modulus: int, bits: float, **rest: Any) -> Generator:
    """With a float for `factor`, the product rounds as it does under JavaScript's `*`."""

    def outputs(state: float) -> Iterator[float]:
        while True:
            state = (state * factor + increment) % modulus
            yield state

    wraps = isinstance(factor, int)
    kernel = "WRAPPING_LCG" if wraps else "DOUBLE_LCG", int(factor), increment
    rest = {"modulus": modulus, "states": modulus, "wraps": wraps} | rest
    return Generator(outputs, kernel, bits, str(int(factor)), **rest)


def _xorshift(before_shifting: Callable[[int], int], bits: float) -> Generator:
    def outputs(state: int) -> Iterator[int]:
        while True:
            state ^= state << 13 & MASK
            state ^= before_shifting(state) >> 17 & MASK
            state ^= state << 5 & MASK
            yield state

    sign_bits = (before_shifting(MASK) ^ MASK) >> 17 & MASK
    return Generator(outputs, ("XORSHIFT", sign_bits), bits, r"<< ?13\b.{1,30}>> ?17\b")


def _multiply_with_carry(before_shifting: Callable[[int], int], bits: float) -> Generator:
    def outputs(seed: int) -> Iterator[int]:
        high, low = (987654321 - seed) & MASK, (123456789 + seed) & MASK
        while True:
            high = (36969 * (high & 65535) + (before_shifting(high) >> 16)) & MASK
            low = (18000 * (low & 65535) + (before_shifting(low) >> 16)) & MASK
            yield (high << 16 | low & 65535) & MASK

    sign_bits = (before_shifting(MASK) ^ MASK) >> 16 & MASK
    return Generator(outputs, ("MWC", sign_bits), bits, "36969", scanned=False)


def _sfc32(filling: int, warm_up: int, bits: float, *, early: bool = False) -> Generator:
    """`filling` picks how a seed fills its state. If `early`, the counter steps before its use."""

    def outputs(seed: int) -> Iterator[int]:
        a, b, c, counter = (
            (seed, second := murmur3(seed), third := murmur3(second), murmur3(third)),
            (0x9E3779B9, 0x243F6A88, 0xB7E15162, seed),
            (seed, seed, seed, 1),
        )[filling]
        for made in count():
            output = (a + b + counter + early + made) & MASK
            a, b, c = b ^ b >> 9, (c + (c << 3)) & MASK, ((c << 21 | c >> 11) + output) & MASK
            if made >= warm_up:
                yield output

    kernel = "SFC32", filling, early, warm_up
    return Generator(outputs, kernel, bits, r"<< ?21\b.{1,20}>>> ?11\b", scanned=False)


def _sine(scale: float, bits: float) -> Generator:
    def outputs(seed: int) -> Iterator[float]:
        for angle in count(seed):
            scaled = math.sin(angle) * scale
            yield scaled - math.floor(scaled)

    kernel = "SINE", *divmod(round(scale * 10000), 10000)
    signature = r"Math\.sin\(.{1,20}(?:1e4|10000|43758)|(?:1e4|10000|43758\.5453) ?\* ?Math\.sin"
    return Generator(outputs, kernel, bits, signature, modulus=1, wraps=False, scanned=False)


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


def _seedrandom(after_a_number: str, bits: float) -> Generator:
    """ARC4 less its first 256 bytes, read until a draw has 53 significant bits."""

    def outputs(seed: Seed) -> Iterator[float]:
        text = seed if isinstance(seed, str) else f"{seed}{after_a_number}"
        stream = islice(_arc4(bytes(code & 255 for code in code_units(text))), 256, None)
        while True:
            number, width = int.from_bytes(bytes(islice(stream, 7))), 56
            while number < 2**52:
                number, width = number << 8 | next(stream), width + 8
            spare = number.bit_length() - 53
            yield math.ldexp(number >> spare, spare - width)

    kernel = "SEEDRANDOM", len(after_a_number)
    return Generator(outputs, kernel, bits, "seedrandom", modulus=1, wraps=False, scanned=False)


GENERATORS = {
    "mulberry32": Generator(_mulberry, ("MULBERRY",), 0.45, stride=_MULBERRY_STRIDE),
    "lcg-9301": _lcg(9301.0, 49297, 233280, 5.6),
    "lcg-16807": _lcg(16807.0, 0, 2**31 - 1, 6.0),
    "lcg-48271": _lcg(48271.0, 0, 2**31 - 1, 6.2),
    "lcg-1664525": _lcg(1664525, 1013904223, 2**32, 6.0),
    "lcg-1103515245": _lcg(1103515245, 12345, 2**31, 6.1),
    "lcg-1103515245-lossy": _lcg(1103515245.0, 12345, 2**31, 6.3, states=2**23),
    "lcg-1103515245-32": _lcg(1103515245, 12345, 2**32, 7.6, scanned=False),
    "lcg-1103515245-32-lossy": _lcg(1103515245.0, 12345, 2**32, 6.4, states=2**23, scanned=False),
    "mulberry32-feedback": _mulberry_feedback(7.7, of_the_output=False),
    "mulberry32-output-feedback": _mulberry_feedback(7.8, of_the_output=True),
    "sine": _sine(10000, 4.8),
    "sine-43758": _sine(43758.5453, 7.2),
    "seedrandom": _seedrandom("\0", 5.6),
    "seedrandom-string": _seedrandom("", 6.6),
    "xorshift32": _xorshift(int, 6.3),
    "xorshift32-signed": _xorshift(signed, 7.9),
    "splitmix32": _splitmix(0x21F0AAAD, 15, 0x735A2D97, 15, 6.4),
    "splitmix32-murmur": _splitmix(0x85EBCA6B, 13, 0xC2B2AE35, 16, 6.4),
    "mwc": _multiply_with_carry(int, 6.4),
    "mwc-signed": _multiply_with_carry(signed, 7.9),
    "sfc32": _sfc32(0, 0, 7.1),
    "sfc32-early": _sfc32(0, 0, 7.2, early=True),
    "sfc32-padded": _sfc32(1, 15, 7.3),
    "sfc32-padded-early": _sfc32(1, 15, 7.4, early=True),
    "sfc32-repeated": _sfc32(2, 12, 8.0),
    "sfc32-repeated-early": _sfc32(2, 12, 8.1, early=True),
}

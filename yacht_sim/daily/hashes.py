"""From a spelt date to a 32-bit seed, bit for bit as JavaScript does it.

A *lossy* variant multiplies with `*` where `Math.imul` was needed, and so rounds to a double.
"""

from collections.abc import Callable
from dataclasses import dataclass

MASK = 2**32 - 1

_FNV_BASIS, _FNV_PRIME, _GOLDEN = 2166136261, 16777619, 2654435761


def signed(bits: int) -> int:
    """JavaScript's `bits | 0`."""
    return ((bits & MASK) ^ 2**31) - 2**31


def xmur3_output(state: int) -> int:
    state = (state ^ state >> 16) * 2246822507 & MASK
    state = (state ^ state >> 13) * 3266489909 & MASK
    return state ^ state >> 16


@dataclass(frozen=True)
class TextHash:
    """A hash that takes one character at a time. With `undo` it can be run backwards."""

    start: int
    step: Callable[[int, int], int]
    undo: Callable[[int, int], int] | None = None
    absolute: bool = False  # ends with Math.abs

    def __call__(self, text: str, start: int | None = None) -> int:
        state = self.start if start is None else start
        for character in text:
            state = self.step(state, ord(character))
        return abs(signed(state)) if self.absolute else state & MASK

    def starts(self, text: str, seed: int) -> list[int]:
        """The states from which `text` hashes to `seed`: what an unknown prefix left behind."""
        if self.undo is None:
            return []
        states = [seed, -seed & MASK] if self.absolute else [seed]
        for character in reversed(text):
            states = [self.undo(state, ord(character)) for state in states]
        return states


def _multiply_add(start: int, factor: int, *, absolute: bool = False) -> TextHash:
    inverse = pow(factor, -1, 2**32)
    return TextHash(
        start,
        lambda state, code: (state * factor + code) & MASK,
        lambda state, code: (state - code) * inverse & MASK,
        absolute,
    )


def _xmur3(text: str, start: int | None = None) -> int:
    state = 1779033703 ^ len(text)
    for character in text:
        state = (state ^ ord(character)) * 3432918353 & MASK
        state = (state << 13 | state >> 19) & MASK
    return xmur3_output(state)


TEXT_HASHES: dict[str, Callable[[str, int | None], int]] = {
    "fnv1a": TextHash(
        _FNV_BASIS,
        lambda state, code: (state ^ code) * _FNV_PRIME & MASK,
        lambda state, code: state * pow(_FNV_PRIME, -1, 2**32) & MASK ^ code,
    ),
    "times31": _multiply_add(0, 31),
    "times31-abs": _multiply_add(0, 31, absolute=True),
    "fnv1a-lossy": TextHash(
        _FNV_BASIS, lambda state, code: int(float(signed(state ^ code)) * _FNV_PRIME)
    ),
    "fnv1a-lossy-unsigned": TextHash(
        _FNV_BASIS, lambda state, code: int(float((state ^ code) & MASK) * _FNV_PRIME)
    ),
    "character-sum": _multiply_add(0, 1),
    "djb2": _multiply_add(5381, 33),
    "djb2-abs": _multiply_add(5381, 33, absolute=True),
    "djb2-xor": TextHash(
        5381,
        lambda state, code: state * 33 & MASK ^ code,
        lambda state, code: (state ^ code) * pow(33, -1, 2**32) & MASK,
    ),
    "djb2-lossy": TextHash(5381, lambda state, code: int(float(state) * 33 + code)),
    "xmur3": _xmur3,
}
NUMBER_HASHES: dict[str, Callable[[int], int]] = {
    "none": lambda number: number & MASK,
    "times2654435761": lambda number: number * _GOLDEN & MASK,
    "times2654435761-lossy": lambda number: int(float(number) * _GOLDEN) & MASK,
}
UNHASHED_TEXT = "text"  # the text itself is the seed, which only seedrandom takes
HASHES = (*NUMBER_HASHES, *TEXT_HASHES, UNHASHED_TEXT)

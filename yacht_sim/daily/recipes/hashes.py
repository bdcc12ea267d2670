"""From a text to a number, bit for bit as JavaScript does it.

Most hashes give 32 bits. An *uncut* one has no `| 0` in its loop, so its result has the same low
bits but may be wider, and have the other sign.
"""

from collections.abc import Callable
from dataclasses import dataclass

from yacht_sim.daily.recipes.steps import MASK, murmur3, signed

_FNV_BASIS, _FNV_PRIME = 2166136261, 16777619


def code_units(text: str) -> memoryview:
    """What `charCodeAt` gives."""
    return memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("H")


@dataclass(frozen=True)
class TextHash:
    """A hash that takes one character at a time. With `undo` it can be run backwards."""

    start: int
    step: Callable[[int, int], int]
    undo: Callable[[int, int], int] | None = None
    cut: bool = True

    def __call__(self, text: str, start: int | None = None) -> int:
        state = self.start if start is None else start
        for code in code_units(text):
            state = self.step(state, code)
        return state & MASK if self.cut else state

    def before(self, text: str, state: int) -> int:
        """The state from which `text` leads to `state`: what an unknown prefix left behind."""
        assert self.undo
        for code in reversed(code_units(text)):
            state = self.undo(state, code)
        return state


def _multiply_add(start: int, factor: int) -> TextHash:
    inverse = pow(factor, -1, 2**32)
    return TextHash(
        start,
        lambda state, code: (state * factor + code) & MASK,
        lambda state, code: (state - code) * inverse & MASK,
    )


def _xor_multiply(start: int, factor: int) -> TextHash:
    inverse = pow(factor, -1, 2**32)
    return TextHash(
        start,
        lambda state, code: (state ^ code) * factor & MASK,
        lambda state, code: state * inverse & MASK ^ code,
    )


def _never_wrapped(start: int, factor: int) -> TextHash:
    """Past 2**85 a double has no low bits left, so it need grow no further."""
    return TextHash(start, lambda state, code: int(min(float(state) * factor + code, 2.0**90)))


def _fnv_by_shifts(state: int, code: int) -> int:
    return sum(signed((state ^ code) << shift) for shift in (0, 1, 4, 7, 8, 24))


def _fnv_in_doubles(state: int, code: int) -> int:
    return int(float(signed(state ^ code)) * _FNV_PRIME)


def _xmur3(text: str, start: int | None = None) -> int:
    state = 1779033703 ^ len(code_units(text))
    for code in code_units(text):
        state = (state ^ code) * 3432918353 & MASK
        state = (state << 13 | state >> 19) & MASK
    return int(murmur3(state))


_CYRB53_HALVES = _xor_multiply(0xDEADBEEF, 2654435761), _xor_multiply(0x41C6CE57, 1597334677)
_INVERSE_OF_33 = pow(33, -1, 2**32)


def _cyrb53(text: str, start: int | None = None) -> int:
    """Its low half."""
    low, high = (half(text) for half in _CYRB53_HALVES)
    return ((low ^ low >> 16) * 2246822507 ^ (high ^ high >> 13) * 3266489909) & MASK


TEXT_HASHES: dict[str, Callable[[str, int | None], int]] = {
    "fnv1a": _xor_multiply(_FNV_BASIS, _FNV_PRIME),
    "times31": _multiply_add(0, 31),
    "djb2": _multiply_add(5381, 33),
    "xmur3": _xmur3,
    "cyrb53": _cyrb53,
    "character-sum": _multiply_add(0, 1),
    "djb2-xor": TextHash(
        5381,
        lambda state, code: state * 33 & MASK ^ code,
        lambda state, code: (state ^ code) * _INVERSE_OF_33 & MASK,
    ),
    "fnv1a-lossy": TextHash(_FNV_BASIS, _fnv_in_doubles),
    "fnv1a-lossy-unsigned": TextHash(
        _FNV_BASIS, lambda state, code: int(float((state ^ code) & MASK) * _FNV_PRIME)
    ),
    "djb2-lossy": _never_wrapped(5381, 33),
    "times31-lossy": _never_wrapped(0, 31),
    "times31-uncut": TextHash(0, lambda state, code: signed(state << 5) - state + code, cut=False),
    "djb2-uncut": TextHash(5381, lambda state, code: signed(state << 5) + state + code, cut=False),
    "fnv1a-uncut": TextHash(_FNV_BASIS, _fnv_by_shifts, cut=False),
    "fnv1a-lossy-uncut": TextHash(_FNV_BASIS, _fnv_in_doubles, cut=False),
}
UNCUT = {name: f"{name}-uncut" for name in TEXT_HASHES if f"{name}-uncut" in TEXT_HASHES}
NO_HASH = "none"  # the date is a number already
UNHASHED_TEXT = "text"  # the text itself is the seed, which only seedrandom takes
HASHES = (NO_HASH, *TEXT_HASHES, UNHASHED_TEXT)

"""From a text to a number, bit for bit as JavaScript does it.

Most hashes give 32 bits. A *lossy* one multiplies with `*` where `Math.imul` was needed, and so
rounds to a double. An *uncut* one has no `| 0` in its loop, so its result has the same low bits
but may be wider, and have the other sign.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from yacht_sim.daily.recipes.steps import GOLDEN, MASK, murmur3, signed

Absorb: TypeAlias = Callable[[Any, int], Any]  # from a state and a character to another state

NO_HASH = "none"  # the date is a number already
UNHASHED_TEXT = "text"  # the text itself is the seed, which only seedrandom takes

_FNV_BASIS, _FNV_PRIME = 2166136261, 16777619
_FNV, _TIMES31, _DJB2 = "16777619|0x0?1000193", r"<< ?5\) ?-|31 ?[*,]|\* ?31", "5381"


def code_units(text: str) -> memoryview:
    """What `charCodeAt` gives."""
    return memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("H")


@dataclass(frozen=True)
class Hash:
    """With `absorb`, it can go on from any state; with `undo`, it can also be run backwards."""

    kernels: tuple[tuple[str, int, int], ...]  # for each word of state: a kind, start and factor
    bits: float
    signature: str  # a pattern that its code matches in a page
    absorb: Absorb | None = None
    undo: Absorb | None = None
    whole: Callable[[str], int] | None = None  # in place of `absorb`
    cut: bool = True

    def __call__(self, text: str, start: Any = None) -> Any:
        if self.whole:
            return self.whole(text)
        assert self.absorb
        state = self.kernels[0][1] if start is None else start
        for code in code_units(text):
            state = self.absorb(state, code)
        return state & MASK if self.cut else state

    def before(self, text: str, state: Any) -> Any:
        """The state from which `text` leads to `state`: what an unknown prefix left behind."""
        assert self.undo
        for code in reversed(code_units(text)):
            state = self.undo(state, code)
        return state


def _wrapping(kind: str, start: int, factor: int, bits: float, signature: str = "") -> Hash:
    inverse = pow(factor, -1, 2**32)
    both_ways: dict[str, tuple[Absorb, Absorb]] = {
        "MULTIPLY_ADD": (
            lambda state, code: (state * factor + code) & MASK,
            lambda state, code: (state - code) * inverse & MASK,
        ),
        "XOR_MULTIPLY": (
            lambda state, code: (state ^ code) * factor & MASK,
            lambda state, code: state * inverse & MASK ^ code,
        ),
        "MULTIPLY_XOR": (
            lambda state, code: state * factor & MASK ^ code,
            lambda state, code: (state ^ code) * inverse & MASK,
        ),
    }
    return Hash(((kind, start, factor),), bits, signature, *both_ways[kind])


def _in_doubles(kind: str, start: int, factor: int, bits: float, signature: str) -> Hash:
    absorb: dict[str, Absorb] = {
        "LOSSY_SIGNED": lambda state, code: int(float(signed(state ^ code)) * factor),
        "LOSSY_UNSIGNED": lambda state, code: int(float((state ^ code) & MASK) * factor),
        # Past 2**85 a double has no low bits left, so it need grow no further.
        "NEVER_WRAPPED": lambda state, code: int(min(float(state) * factor + code, 2.0**90)),
        "UNCUT_SUM": lambda state, code: signed(state << 5) + (factor - 32) * state + code,
        "UNCUT_SHIFTS": lambda s, code: sum(signed((s ^ code) << n) for n in (0, 1, 4, 7, 8, 24)),
        "UNCUT_PRODUCT": lambda state, code: int(float(signed(state ^ code)) * factor),
    }
    return Hash(((kind, start, factor),), bits, signature, absorb[kind], cut="UNCUT" not in kind)


_XMUR3 = (("XMUR3", 1779033703, 3432918353),)
_CYRB53 = ("CYRB53_LOW", 0xDEADBEEF, GOLDEN), ("CYRB53_HIGH", 0x41C6CE57, 1597334677)
_CYRB53_HALVES = [_wrapping("XOR_MULTIPLY", start, factor, 0) for _, start, factor in _CYRB53]


def _xmur3(text: str) -> int:
    [(_, start, factor)] = _XMUR3
    state = start ^ len(code_units(text))
    for code in code_units(text):
        state = (state ^ code) * factor & MASK
        state = (state << 13 | state >> 19) & MASK
    return int(murmur3(state))


def _cyrb53(text: str) -> int:
    """Its low half."""
    low, high = (half(text) for half in _CYRB53_HALVES)
    return int((low ^ low >> 16) * 2246822507 ^ (high ^ high >> 13) * 3266489909) & MASK


TEXT_HASHES = {
    "fnv1a": _wrapping("XOR_MULTIPLY", _FNV_BASIS, _FNV_PRIME, 2.0, _FNV),
    "times31": _wrapping("MULTIPLY_ADD", 0, 31, 2.5, _TIMES31),
    "djb2": _wrapping("MULTIPLY_ADD", 5381, 33, 3.0, _DJB2),
    "xmur3": Hash(_XMUR3, 3.3, "3432918353", whole=_xmur3),
    "cyrb53": Hash(_CYRB53, 4.2, "1597334677", whole=_cyrb53),
    "djb2-xor": _wrapping("MULTIPLY_XOR", 5381, 33, 4.5, _DJB2),
    "character-sum": _wrapping("MULTIPLY_ADD", 0, 1, 5.9),
    "fnv1a-lossy": _in_doubles("LOSSY_SIGNED", _FNV_BASIS, _FNV_PRIME, 5.5, _FNV),
    "fnv1a-lossy-unsigned": _in_doubles("LOSSY_UNSIGNED", _FNV_BASIS, _FNV_PRIME, 5.7, _FNV),
    "djb2-lossy": _in_doubles("NEVER_WRAPPED", 5381, 33, 8.5, _DJB2),
    "times31-lossy": _in_doubles("NEVER_WRAPPED", 0, 31, 8.7, _TIMES31),
    "times31-uncut": _in_doubles("UNCUT_SUM", 0, 31, 7.2, _TIMES31),
    "djb2-uncut": _in_doubles("UNCUT_SUM", 5381, 33, 7.5, _DJB2),
    "fnv1a-uncut": _in_doubles("UNCUT_SHIFTS", _FNV_BASIS, _FNV_PRIME, 7.8, _FNV),
    "fnv1a-lossy-uncut": _in_doubles("UNCUT_PRODUCT", _FNV_BASIS, _FNV_PRIME, 7.9, _FNV),
}
UNCUT = {name: f"{name}-uncut" for name in TEXT_HASHES if f"{name}-uncut" in TEXT_HASHES}
HASHES = (NO_HASH, *TEXT_HASHES, UNHASHED_TEXT)

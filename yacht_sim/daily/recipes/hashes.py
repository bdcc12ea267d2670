"""The hashes by which browser games turn text into a number, exactly as JavaScript runs them.

A game may hash the date to get the seed for its dice, and `seed_search` tries these hashes when it
guesses the game's method. `TEXT_HASHES` has one row for each, under the name by which a saved
recipe refers to it. For example, `TEXT_HASHES["fnv1a"]("2026-01-15")` is 2183670930.

Most hashes give 32 bits. Common mistakes have rows of their own, because they change the dice. A
"lossy" hash multiplies with `*` where `Math.imul` was needed, and so rounds to a double. An "uncut"
hash has no `| 0` in its loop. Its result has the usual low 32 bits, but may be wider or have the
other sign.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.daily.recipes.steps import KNUTH_MULTIPLIER, MASK_32, murmur3, to_int32

# Takes a hash's state and the code of one character, and returns another state.
HashUpdate: TypeAlias = Callable[[Any, int], Any]

# A recipe may give these two names in place of a hash.
NO_HASH = "none"  # the date is a number already
UNHASHED_TEXT = "text"  # the text itself is the seed, which only seedrandom accepts

_FNV_BASIS = 2166136261
_FNV_PRIME = 16777619
_FNV_PRIME_BITS = (0, 1, 4, 7, 8, 24)  # the prime is the sum of these powers of two

_FNV_PATTERN = "16777619|0x0?1000193"
_TIMES31_PATTERN = r"<< ?5\) ?-|31 ?[*,]|\* ?31"
_DJB2_PATTERN = "5381"


def code_units(text: str) -> memoryview:
    """Return the text's UTF-16 code units, which are what JavaScript's `charCodeAt` gives."""
    without_byte_order_mark = text.encode("utf-16", "surrogatepass")[2:]
    return memoryview(without_byte_order_mark).cast("H")


class StateWord(NamedTuple):
    """One word of a hash's state, described for the seed search's compiled code."""

    kind: str  # the name of its update rule in `seed_search/hash_kernels.py`
    start: int
    factor: int


@dataclass(frozen=True)
class Hash:
    """A hash function, with what the seed search needs to know about it.

    Attributes:
        state_words: a description of each word of its state.
        prior_bits: its prior. About one game in 2**prior_bits is expected to use it.
        code_pattern: a regular expression that finds its code in a page's scripts.
        update: takes in one character. A hash with an `update` can continue from any state.
        undo: the inverse of `update`, if it has one.
        hash_whole_text: used in place of `update`, if the hash is more than one such loop.
        cuts_to_32_bits: whether the result is cut to 32 bits.
    """

    state_words: tuple[StateWord, ...]
    prior_bits: float
    code_pattern: str
    update: HashUpdate | None = None
    undo: HashUpdate | None = None
    hash_whole_text: Callable[[str], int] | None = None
    cuts_to_32_bits: bool = True

    def __call__(self, text: str, start: Any = None) -> Any:
        """Return the hash of `text`. With `start`, continue from that state."""
        if self.hash_whole_text:
            return self.hash_whole_text(text)
        assert self.update
        state = self.state_words[0].start if start is None else start
        for code in code_units(text):
            state = self.update(state, code)
        return state & MASK_32 if self.cuts_to_32_bits else state

    def state_before(self, text: str, state: Any) -> Any:
        """Run the hash backwards, and return the state from which `text` leads to `state`.

        This recovers the state that an unknown prefix left behind.
        """
        assert self.undo
        for code in reversed(code_units(text)):
            state = self.undo(state, code)
        return state


def _exact_hash(kind: str, start: int, factor: int, prior_bits: float, pattern: str = "") -> Hash:
    """Build a hash that works in exact 32-bit arithmetic, and so can be run backwards."""
    inverse = pow(factor, -1, 2**32)
    updates: dict[str, HashUpdate] = {
        "MULTIPLY_ADD": lambda state, code: (state * factor + code) & MASK_32,
        "XOR_MULTIPLY": lambda state, code: ((state ^ code) * factor) & MASK_32,
        "MULTIPLY_XOR": lambda state, code: ((state * factor) & MASK_32) ^ code,
    }
    undos: dict[str, HashUpdate] = {
        "MULTIPLY_ADD": lambda state, code: ((state - code) * inverse) & MASK_32,
        "XOR_MULTIPLY": lambda state, code: ((state * inverse) & MASK_32) ^ code,
        "MULTIPLY_XOR": lambda state, code: ((state ^ code) * inverse) & MASK_32,
    }
    return Hash((StateWord(kind, start, factor),), prior_bits, pattern, updates[kind], undos[kind])


def _inexact_hash(kind: str, start: int, factor: int, prior_bits: float, pattern: str) -> Hash:
    """Build a lossy or uncut hash, whose state is a double that can outgrow 32 bits."""

    def multiply_signed(state: int, code: int) -> int:
        """`h = (h ^ code) * factor`"""
        return int(float(to_int32(state ^ code)) * factor)

    def multiply_unsigned(state: int, code: int) -> int:
        """`h = ((h ^ code) >>> 0) * factor`"""
        return int(float((state ^ code) & MASK_32) * factor)

    def multiply_and_add(state: int, code: int) -> int:
        """`h = h * factor + code`"""
        # Past 2**85 a double's low 32 bits are all zero, so the state need grow no further.
        return int(min(float(state) * factor + code, 2.0**90))

    def shift_and_add(state: int, code: int) -> int:
        """`h = (h << 5) - h + code` for the factor 31, or with `+ h` for 33"""
        return int(to_int32(state << 5) + (factor - 32) * state + code)

    def sum_fnv_shifts(state: int, code: int) -> int:
        """`h ^= code; h += (h << 1) + (h << 4) + (h << 7) + (h << 8) + (h << 24)`"""
        return sum(to_int32((state ^ code) << shift) for shift in _FNV_PRIME_BITS)

    updates = {
        "LOSSY_SIGNED": multiply_signed,
        "LOSSY_UNSIGNED": multiply_unsigned,
        "NEVER_WRAPPED": multiply_and_add,
        "UNCUT_SUM": shift_and_add,
        "UNCUT_SHIFTS": sum_fnv_shifts,
        "UNCUT_PRODUCT": multiply_signed,
    }
    words = (StateWord(kind, start, factor),)
    return Hash(
        words, prior_bits, pattern, updates[kind], cuts_to_32_bits=not kind.startswith("UNCUT")
    )


def _xmur3(prior_bits: float) -> Hash:
    word = StateWord("XMUR3", 1779033703, 3432918353)

    def hash_text(text: str) -> int:
        codes = code_units(text)
        state = word.start ^ len(codes)
        for code in codes:
            state = ((state ^ code) * word.factor) & MASK_32
            state = ((state << 13) | (state >> 19)) & MASK_32
        return int(murmur3(state))

    return Hash((word,), prior_bits, "3432918353", hash_whole_text=hash_text)


def _cyrb53(prior_bits: float) -> Hash:
    """Build the hash that gives the low 32 of cyrb53's 53 bits."""
    words = (
        StateWord("CYRB53_LOW", 0xDEADBEEF, KNUTH_MULTIPLIER),
        StateWord("CYRB53_HIGH", 0x41C6CE57, 1597334677),
    )
    hash_low, hash_high = (
        _exact_hash("XOR_MULTIPLY", word.start, word.factor, 0) for word in words
    )

    def hash_text(text: str) -> int:
        low = hash_low(text)
        high = hash_high(text)
        return (
            int(((low ^ (low >> 16)) * 2246822507) ^ ((high ^ (high >> 13)) * 3266489909)) & MASK_32
        )

    return Hash(words, prior_bits, "1597334677", hash_whole_text=hash_text)


# The arguments are the kind of update, the starting state, the factor, the prior in bits, and the
# pattern that finds the hash in a page.
TEXT_HASHES = {
    "fnv1a": _exact_hash("XOR_MULTIPLY", _FNV_BASIS, _FNV_PRIME, 2.0, _FNV_PATTERN),
    "times31": _exact_hash("MULTIPLY_ADD", 0, 31, 2.5, _TIMES31_PATTERN),
    "djb2": _exact_hash("MULTIPLY_ADD", 5381, 33, 3.0, _DJB2_PATTERN),
    "xmur3": _xmur3(prior_bits=3.3),
    "cyrb53": _cyrb53(prior_bits=4.2),
    "djb2-xor": _exact_hash("MULTIPLY_XOR", 5381, 33, 4.5, _DJB2_PATTERN),
    "character-sum": _exact_hash("MULTIPLY_ADD", 0, 1, 5.9),
    "fnv1a-lossy": _inexact_hash("LOSSY_SIGNED", _FNV_BASIS, _FNV_PRIME, 5.5, _FNV_PATTERN),
    "fnv1a-lossy-unsigned": _inexact_hash(
        "LOSSY_UNSIGNED", _FNV_BASIS, _FNV_PRIME, 5.7, _FNV_PATTERN
    ),
    "djb2-lossy": _inexact_hash("NEVER_WRAPPED", 5381, 33, 8.5, _DJB2_PATTERN),
    "times31-lossy": _inexact_hash("NEVER_WRAPPED", 0, 31, 8.7, _TIMES31_PATTERN),
    "times31-uncut": _inexact_hash("UNCUT_SUM", 0, 31, 7.2, _TIMES31_PATTERN),
    "djb2-uncut": _inexact_hash("UNCUT_SUM", 5381, 33, 7.5, _DJB2_PATTERN),
    "fnv1a-uncut": _inexact_hash("UNCUT_SHIFTS", _FNV_BASIS, _FNV_PRIME, 7.8, _FNV_PATTERN),
    "fnv1a-lossy-uncut": _inexact_hash("UNCUT_PRODUCT", _FNV_BASIS, _FNV_PRIME, 7.9, _FNV_PATTERN),
}
# For each hash that has an uncut variant, this gives the variant's name.
UNCUT_VARIANTS = {name: f"{name}-uncut" for name in TEXT_HASHES if f"{name}-uncut" in TEXT_HASHES}
HASHES = (NO_HASH, *TEXT_HASHES, UNHASHED_TEXT)

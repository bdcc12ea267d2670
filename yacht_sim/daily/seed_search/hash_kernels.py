"""Hashing millions of texts. A table of texts has one a row: its length, then its code units.

A `hashing` is a row of (kind, start, factor) for each word of its state. Texts are hashed as a
*head* and then a *tail*, so that a head is taken in once for all of the tails.
"""

from typing import Any

import numpy as np
from numpy import int64 as i64
from numpy import uint32 as u32

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import allocating_kernel, inner, kernel

MULTIPLY_ADD, MULTIPLY_XOR, XOR_MULTIPLY, XMUR3, CYRB53_LOW, CYRB53_HIGH = range(6)
LOSSY_SIGNED, LOSSY_UNSIGNED, NEVER_WRAPPED, UNCUT_SUM, UNCUT_SHIFTS, UNCUT_PRODUCT = range(6, 12)

_BLOCK = 512


@inner
def _absorb(state: Any, code: Any, how: Any) -> Any:
    """Masks choose where the character comes in, so that all the 32-bit kinds share one loop."""
    factor, before, add, after, turn = how
    state = u32(u32(u32(state ^ (code & before)) * factor) + (code & add))
    return u32(u32(state << turn | state >> u32((u32(32) - turn) & u32(31))) ^ (code & after))


@inner
def _end(kind: int, states: Ints, hashes: Ints) -> None:
    if kind < XMUR3:
        for i in range(len(hashes)):
            hashes[i] = states[i]
    elif kind == XMUR3:
        for i in range(len(hashes)):
            bits = u32(u32(states[i] ^ states[i] >> u32(16)) * u32(2246822507))
            bits = u32(u32(bits ^ bits >> u32(13)) * u32(3266489909))
            hashes[i] = u32(bits ^ bits >> u32(16))
    elif kind == CYRB53_LOW:
        for i in range(len(hashes)):
            hashes[i] = u32(u32(states[i] ^ states[i] >> u32(16)) * u32(2246822507))
    else:
        for i in range(len(hashes)):
            hashes[i] ^= i64(u32(u32(states[i] ^ states[i] >> u32(13)) * u32(3266489909)))


@kernel
def join_texts(
    prefixes: Ints, dates: Ints, suffixes: Ints, tails: Ints, rows: Ints, texts: Ints
) -> None:
    """Fill `texts` with the prefix, date, suffix and tail that each (salt, date, labels) names."""
    for i in range(len(rows)):
        length = 0
        for table, row in (
            (prefixes, rows[i, 0]),
            (dates, rows[i, 1]),
            (suffixes, rows[i, 0]),
            (tails, rows[i, 2]),
        ):
            for at in range(table[row, 0]):
                texts[i, length + at + 1] = table[row, at + 1]
            length += table[row, 0]
        texts[i, 0] = length


@allocating_kernel
def hash_texts(hashing: Ints, heads: Ints, tails: Ints, hashes: Ints) -> None:
    """Fill `hashes[tail, head]`. It is quickest with the tails in order of length."""
    if hashing[0, 0] >= LOSSY_SIGNED:
        _hash_in_doubles(hashing[0], heads, tails, hashes, np.empty((2, _BLOCK)))
        return
    after_head, states = np.empty(_BLOCK, u32), np.empty(_BLOCK, u32)
    for low in range(0, len(heads), _BLOCK):
        size = min(_BLOCK, len(heads) - low)
        for row in hashing:
            kind, counted = row[0], -1
            before, add = u32(-int(kind >= XOR_MULTIPLY)), u32(-int(kind == MULTIPLY_ADD))
            after, turn = u32(-int(kind == MULTIPLY_XOR)), u32(13 * (kind == XMUR3))
            how = u32(row[2]), before, add, after, turn
            for tail in range(len(tails)):
                length = tails[tail, 0] * (kind == XMUR3)  # xmur3 starts from the whole length
                if length != counted:
                    counted = length
                    for i in range(size):
                        own = heads[low + i, 0]
                        state = u32(row[1] ^ (own + length) * (kind == XMUR3))
                        for at in range(1, own + 1):
                            state = _absorb(state, u32(heads[low + i, at]), how)
                        after_head[i] = state
                for i in range(size):
                    states[i] = after_head[i]
                for at in range(1, tails[tail, 0] + 1):
                    code = u32(tails[tail, at])
                    for i in range(size):
                        states[i] = _absorb(states[i], code, how)
                _end(kind, states, hashes[tail, low : low + size])


@inner
def _absorb_in_doubles(kind: int, factor: int, state: float, code: Any) -> Any:
    if kind == NEVER_WRAPPED:
        return min(state * factor + code, 2.0**90)
    if kind == UNCUT_SUM:
        return float(np.int32(i64(state) << 5)) + (factor - 32) * state + code
    mixed = i64(state) ^ code
    if kind == UNCUT_SHIFTS:
        state = 0.0
        for shift in (0, 1, 4, 7, 8, 24):
            state += float(np.int32(mixed << shift))
        return state
    return (float(u32(mixed)) if kind == LOSSY_UNSIGNED else float(np.int32(mixed))) * factor


@inner
def _hash_in_doubles(row: Ints, heads: Ints, tails: Ints, hashes: Ints, scratch: Floats) -> None:
    """A character at a time for a whole block, since each step must wait long for the last."""
    kind, factor = row[0], row[2]
    after_head, states = scratch[0], scratch[1]
    for low in range(0, len(heads), _BLOCK):
        size = min(_BLOCK, len(heads) - low)
        for i in range(size):
            state = float(row[1])
            for at in range(1, heads[low + i, 0] + 1):
                state = _absorb_in_doubles(kind, factor, state, i64(heads[low + i, at]))
            after_head[i] = state
        for tail in range(len(tails)):
            for i in range(size):
                states[i] = after_head[i]
            for at in range(1, tails[tail, 0] + 1):
                code = i64(tails[tail, at])
                for i in range(size):
                    states[i] = _absorb_in_doubles(kind, factor, states[i], code)
            for i in range(size):
                whole_turns = np.floor(states[i] / 2.0**32) if kind < UNCUT_SUM else 0.0
                hashes[tail, low + i] = i64(states[i] - whole_turns * 2.0**32)

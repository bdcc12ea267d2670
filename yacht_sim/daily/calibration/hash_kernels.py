"""Hashing millions of texts. A table of texts has one a row: its length, then its code units.

Most hashes are one step with different constants, so a `hashing` is rows of
(start, factor, mask of a xor before, of an add, of a xor after, rotation, ending), one for each
half of its state. For the odd ones, the ending alone says what to do.
"""

from typing import Any

import numpy as np
from numpy import int64 as i64
from numpy import uint32 as u32

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import allocating_kernel, inner, kernel

PLAIN, XMUR3, CYRB53_LOW, CYRB53_HIGH, LOSSY_SIGNED, LOSSY_UNSIGNED, NEVER_WRAPPED = range(7)
UNCUT_SUM, UNCUT_SHIFTS, UNCUT_PRODUCT = range(7, 10)

_BLOCK = 512


@inner
def _step(state: Any, code: Any, half: Any) -> Any:
    factor, before, add, after, turn = half
    state = u32(u32(u32(state ^ (code & before)) * factor) + (code & add))
    return u32(u32(state << turn | state >> u32((u32(32) - turn) & u32(31))) ^ (code & after))


@inner
def _end(ending: int, states: Ints, words: Ints) -> None:
    if ending == PLAIN:
        for i in range(len(words)):
            words[i] = states[i]
    elif ending == XMUR3:
        for i in range(len(words)):
            bits = u32(u32(states[i] ^ states[i] >> u32(16)) * u32(2246822507))
            bits = u32(u32(bits ^ bits >> u32(13)) * u32(3266489909))
            words[i] = u32(bits ^ bits >> u32(16))
    elif ending == CYRB53_LOW:
        for i in range(len(words)):
            words[i] = u32(u32(states[i] ^ states[i] >> u32(16)) * u32(2246822507))
    else:
        for i in range(len(words)):
            words[i] ^= i64(u32(u32(states[i] ^ states[i] >> u32(13)) * u32(3266489909)))


@kernel
def join_texts(
    prefixes: Ints, dates: Ints, suffixes: Ints, tails: Ints, rows: Ints, texts: Ints
) -> None:
    """Fill `texts` with the prefix, date, suffix and tail that each (salt, date, tail) names."""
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
def hash_texts(hashing: Ints, heads: Ints, tails: Ints, words: Ints) -> None:
    """Fill `words[tail, head]`. It is quickest with the tails in order of length."""
    if hashing[0, 6] >= LOSSY_SIGNED:
        _hash_in_doubles(hashing[0], heads, tails, words, np.empty((2, _BLOCK)))
        return
    after_head, states = np.empty(_BLOCK, u32), np.empty(_BLOCK, u32)
    for low in range(0, len(heads), _BLOCK):
        size = min(_BLOCK, len(heads) - low)
        for row in hashing:
            half, counted = (u32(row[1]), u32(row[2]), u32(row[3]), u32(row[4]), u32(row[5])), -1
            for tail in range(len(tails)):
                length = tails[tail, 0] * (row[6] == XMUR3)  # xmur3 starts from the whole length
                if length != counted:
                    counted = length
                    for i in range(size):
                        own = heads[low + i, 0]
                        state = u32(row[0] ^ (own + length) * (row[6] == XMUR3))
                        for at in range(1, own + 1):
                            state = _step(state, u32(heads[low + i, at]), half)
                        after_head[i] = state
                for i in range(size):
                    states[i] = after_head[i]
                for at in range(1, tails[tail, 0] + 1):
                    code = u32(tails[tail, at])
                    for i in range(size):
                        states[i] = _step(states[i], code, half)
                _end(row[6], states, words[tail, low : low + size])


@inner
def _step_in_doubles(ending: int, factor: int, state: float, code: Any) -> Any:
    if ending == NEVER_WRAPPED:
        return min(state * factor + code, 2.0**90)
    if ending == UNCUT_SUM:
        return float(np.int32(i64(state) << 5)) + (factor - 32) * state + code
    mixed = i64(state) ^ code
    if ending == UNCUT_SHIFTS:
        state = 0.0
        for shift in (0, 1, 4, 7, 8, 24):
            state += float(np.int32(mixed << shift))
        return state
    return (float(u32(mixed)) if ending == LOSSY_UNSIGNED else float(np.int32(mixed))) * factor


@inner
def _hash_in_doubles(row: Ints, heads: Ints, tails: Ints, words: Ints, scratch: Floats) -> None:
    """A character at a time for a whole block, since each step must wait long for the last."""
    factor, ending = row[1], row[6]
    after_head, states = scratch[0], scratch[1]
    for low in range(0, len(heads), _BLOCK):
        size = min(_BLOCK, len(heads) - low)
        for i in range(size):
            state = float(row[0])
            for at in range(1, heads[low + i, 0] + 1):
                state = _step_in_doubles(ending, factor, state, i64(heads[low + i, at]))
            after_head[i] = state
        for tail in range(len(tails)):
            for i in range(size):
                states[i] = after_head[i]
            for at in range(1, tails[tail, 0] + 1):
                code = i64(tails[tail, at])
                for i in range(size):
                    states[i] = _step_in_doubles(ending, factor, states[i], code)
            for i in range(size):
                whole_turns = np.floor(states[i] / 2.0**32) if ending < UNCUT_SUM else 0.0
                words[tail, low + i] = i64(states[i] - whole_turns * 2.0**32)

"""Hashing millions of texts with Numba, to the same results as `recipes/hashes.py`.

Texts are passed as a table with a row for each: its length, and then its UTF-16 code units. A text
is hashed in two parts, a head such as "yacht:2026-12-25" and a tail such as ":stage1", so that the
work on a head is shared by all the tails:

    hash_texts("fnv1a", text_table(["2026-12-25", "20261225"]), text_table([":0", ":1"]))

The kernels work on a block of heads at a time, without branches, so that their loops vectorise.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import int64 as i64
from numpy import uint32 as u32

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import allocating_kernel, kernel, kernel_helper
from yacht_sim.daily.recipes.hashes import TEXT_HASHES
from yacht_sim.daily.seed_search.seed_kernels import pack_seedrandom

# The kinds of hash. The kernels rely on this order. The first six work in 32-bit integers, and
# the rest in doubles. From _UNCUT_SUM on, the result is not cut down to 32 bits.
_MULTIPLY_ADD, _MULTIPLY_XOR, _XOR_MULTIPLY, _XMUR3, _CYRB53_LOW, _CYRB53_HIGH = range(6)
_LOSSY_SIGNED, _LOSSY_UNSIGNED, _NEVER_WRAPPED = range(6, 9)
_UNCUT_SUM, _UNCUT_SHIFTS, _UNCUT_PRODUCT = range(9, 12)
_KINDS = {
    "MULTIPLY_ADD": _MULTIPLY_ADD,
    "MULTIPLY_XOR": _MULTIPLY_XOR,
    "XOR_MULTIPLY": _XOR_MULTIPLY,
    "XMUR3": _XMUR3,
    "CYRB53_LOW": _CYRB53_LOW,
    "CYRB53_HIGH": _CYRB53_HIGH,
    "LOSSY_SIGNED": _LOSSY_SIGNED,
    "LOSSY_UNSIGNED": _LOSSY_UNSIGNED,
    "NEVER_WRAPPED": _NEVER_WRAPPED,
    "UNCUT_SUM": _UNCUT_SUM,
    "UNCUT_SHIFTS": _UNCUT_SHIFTS,
    "UNCUT_PRODUCT": _UNCUT_PRODUCT,
}

_BLOCK = 512  # how many heads go through each loop at once


def text_table(texts: Sequence[str]) -> Ints:
    """Return a row for each text: its length, then its code units, padded with zeros."""
    encoded = [text.encode("utf-16-le") for text in texts]
    width = max(map(len, encoded))
    padded = np.frombuffer(b"".join([text.ljust(width, b"\0") for text in encoded]), "<u2")
    lengths = np.array([len(text) // 2 for text in encoded], np.uint16)
    return np.column_stack([lengths, padded.reshape(len(encoded), width // 2)])


EMPTY_TEXT = text_table([""])


def join_texts(prefixes: Ints, dates: Ints, suffixes: Ints, tails: Ints, rows: Ints) -> Ints:
    """Return a table of texts, with one for each row of indices (salt, date, tail).

    That text is `prefixes[salt] + dates[date] + suffixes[salt] + tails[tail]`.
    """
    width = sum(table.shape[1] for table in (prefixes, dates, suffixes, tails))
    texts = np.empty((len(rows), width), np.uint16)
    _join_texts(prefixes, dates, suffixes, tails, np.ascontiguousarray(rows), texts)
    return texts


def hash_texts(hash_name: str, heads: Ints, tails: Ints = EMPTY_TEXT) -> Ints:
    """Return the hash of every head followed by the first tail, then by the second, and so on.

    For a text that goes to seedrandom unhashed, its first dice stand in for the hash.
    """
    hashes = np.empty((len(tails), len(heads)), np.int64)
    if hash_name in TEXT_HASHES:
        words = [
            (_KINDS[kind], start, factor)
            for kind, start, factor in TEXT_HASHES[hash_name].state_words
        ]
        _hash_texts(np.array(words), heads, tails, hashes)
    else:
        tail, head = np.divmod(np.arange(hashes.size), len(heads))
        rows = np.column_stack([np.zeros_like(head), head, tail])
        pack_seedrandom(join_texts(EMPTY_TEXT, heads, EMPTY_TEXT, tails, rows), hashes.ravel())
    return hashes.ravel()


@kernel
def _join_texts(
    prefixes: Ints, dates: Ints, suffixes: Ints, tails: Ints, rows: Ints, texts: Ints
) -> None:
    for i in range(len(rows)):
        length = 0
        for table, row in (
            (prefixes, rows[i, 0]),
            (dates, rows[i, 1]),
            (suffixes, rows[i, 0]),
            (tails, rows[i, 2]),
        ):
            for position in range(table[row, 0]):
                texts[i, length + position + 1] = table[row, position + 1]
            length += table[row, 0]
        texts[i, 0] = length


@kernel_helper
def _absorb(state: Any, code: Any, settings: Any) -> Any:
    """Return the state of a 32-bit hash after one more character.

    Three masks, of which one is all ones and the others 0, choose whether the character is xored
    in before multiplying, added after it, or xored in after it. So all the kinds share one loop.
    """
    factor, xor_before, add_after, xor_after, turn = settings
    state = u32(u32(u32(state ^ (code & xor_before)) * factor) + (code & add_after))
    return u32(u32(state << turn | state >> u32((u32(32) - turn) & u32(31))) ^ (code & xor_after))


@kernel_helper
def _finish(kind: int, states: Ints, hashes: Ints) -> None:
    """Turn the states after the last character into hashes. cyrb53's two words are xored."""
    if kind < _XMUR3:
        for i in range(len(hashes)):
            hashes[i] = states[i]
    elif kind == _XMUR3:
        for i in range(len(hashes)):
            bits = u32(u32(states[i] ^ states[i] >> u32(16)) * u32(2246822507))
            bits = u32(u32(bits ^ bits >> u32(13)) * u32(3266489909))
            hashes[i] = u32(bits ^ bits >> u32(16))
    elif kind == _CYRB53_LOW:
        for i in range(len(hashes)):
            hashes[i] = u32(u32(states[i] ^ states[i] >> u32(16)) * u32(2246822507))
    else:
        for i in range(len(hashes)):
            hashes[i] ^= i64(u32(u32(states[i] ^ states[i] >> u32(13)) * u32(3266489909)))


@allocating_kernel
def _hash_texts(words: Ints, heads: Ints, tails: Ints, hashes: Ints) -> None:
    """Fill `hashes[tail, head]`. `words` has (kind, start, factor) for each word of hash state.

    xmur3 starts from the length of the whole text, so it must take in the heads again whenever the
    tail's length changes. It is quickest with the tails in order of length.
    """
    if words[0, 0] >= _LOSSY_SIGNED:
        _hash_in_doubles(words[0], heads, tails, hashes, np.empty((2, _BLOCK)))
        return
    after_head, states = np.empty(_BLOCK, u32), np.empty(_BLOCK, u32)
    for low in range(0, len(heads), _BLOCK):
        size = min(_BLOCK, len(heads) - low)
        for word in words:
            kind = word[0]
            last_tail_length = -1
            xor_before = u32(-int(kind >= _XOR_MULTIPLY))
            add_after = u32(-int(kind == _MULTIPLY_ADD))
            xor_after = u32(-int(kind == _MULTIPLY_XOR))
            turn = u32(13 * (kind == _XMUR3))  # how far the state is rotated, in bits
            settings = u32(word[2]), xor_before, add_after, xor_after, turn
            for tail in range(len(tails)):
                tail_length = tails[tail, 0] * (kind == _XMUR3)  # 0 if the hash ignores it
                if tail_length != last_tail_length:
                    last_tail_length = tail_length
                    for i in range(size):
                        head_length = heads[low + i, 0]
                        state = u32(word[1] ^ (head_length + tail_length) * (kind == _XMUR3))
                        for position in range(1, head_length + 1):
                            state = _absorb(state, u32(heads[low + i, position]), settings)
                        after_head[i] = state
                for i in range(size):
                    states[i] = after_head[i]
                for position in range(1, tails[tail, 0] + 1):
                    code = u32(tails[tail, position])
                    for i in range(size):
                        states[i] = _absorb(states[i], code, settings)
                _finish(kind, states, hashes[tail, low : low + size])


@kernel_helper
def _absorb_in_doubles(kind: int, factor: int, state: float, code: Any) -> Any:
    """Return the state after one more character, for a hash that rounds as JavaScript does."""
    if kind == _NEVER_WRAPPED:  # Its low bits are all 0 well before 2**90, so it can stop there.
        return min(state * factor + code, 2.0**90)
    if kind == _UNCUT_SUM:
        return float(np.int32(i64(state) << 5)) + (factor - 32) * state + code
    mixed = i64(state) ^ code
    if kind == _UNCUT_SHIFTS:  # These shifts add up to multiplying by FNV's prime.
        state = 0.0
        for shift in (0, 1, 4, 7, 8, 24):
            state += float(np.int32(mixed << shift))
        return state
    return (float(u32(mixed)) if kind == _LOSSY_UNSIGNED else float(np.int32(mixed))) * factor


@kernel_helper
def _hash_in_doubles(word: Ints, heads: Ints, tails: Ints, hashes: Ints, scratch: Floats) -> None:
    """Do the work of `_hash_texts` for the kinds that work in doubles.

    Within one text each step must wait for the last, so a tail's character goes into a whole block
    of texts before the next character does.
    """
    kind, factor = word[0], word[2]
    after_head, states = scratch[0], scratch[1]
    for low in range(0, len(heads), _BLOCK):
        size = min(_BLOCK, len(heads) - low)
        for i in range(size):
            state = float(word[1])
            for position in range(1, heads[low + i, 0] + 1):
                state = _absorb_in_doubles(kind, factor, state, i64(heads[low + i, position]))
            after_head[i] = state
        for tail in range(len(tails)):
            for i in range(size):
                states[i] = after_head[i]
            for position in range(1, tails[tail, 0] + 1):
                code = i64(tails[tail, position])
                for i in range(size):
                    states[i] = _absorb_in_doubles(kind, factor, states[i], code)
            for i in range(size):
                overflows = np.floor(states[i] / 2.0**32) if kind < _UNCUT_SUM else 0.0
                hashes[tail, low + i] = i64(states[i] - overflows * 2.0**32)

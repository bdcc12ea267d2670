"""Trying millions of seeds on a few dice, in passes simple enough to vectorise.

A *shape* is rows of (step, constant) that turn a hashed word into a seed. A *dealer* is
(kind, three constants, modulus, faces by remainder, draws skipped). A *shot* is
(row of words, draw, face from 0), and shots come in that order.
"""

from typing import Any

import numpy as np
from numpy import int64 as i64
from numpy import uint8 as u8
from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import allocating_kernel, inner

# The steps. ADD_OWN and XOR_OWN take a constant that differs from word to word.
END, ADD, XOR, MOD, MURMUR3, GOLDEN, LOSSY_GOLDEN, MASK, ABS, HALVE, PARK_MILLER = range(11)
MAGNITUDE, ADD_OWN, XOR_OWN = range(11, 14)
# The kinds of dealer. PACKED takes a word that `pack_seedrandom` made.
MULBERRY, SPLITMIX, FEEDBACK, XORSHIFT, WRAPPING_LCG, DOUBLE_LCG, MWC, SFC32 = range(8)
SINE, SEEDRANDOM, PACKED = range(8, 11)
FROM_XMUR3, PADDED, REPEATED = range(3)  # how sfc32 fills its state

PACKED_FACES = 12

_BLOCK, _STRETCH = 1024, 128
_TURNS_HIGH, _TURNS_LOW = 0x28BE60DB9391054A, 0.4962438318155379  # 2**64 / 2π, and its fraction


@inner
def _murmur3(bits: Any) -> Any:
    bits = u32(u32(bits ^ bits >> u32(16)) * u32(2246822507))
    bits = u32(u32(bits ^ bits >> u32(13)) * u32(3266489909))
    return u32(bits ^ bits >> u32(16))


@inner
def _scramble(bits: Any) -> Any:
    bits = u32(u32(bits ^ (bits >> u32(15))) * u32(bits | u32(1)))
    return u32(bits ^ u32(bits + u32(u32(bits ^ (bits >> u32(7))) * u32(bits | u32(61)))))


@inner
def _shape(shape: Ints, words: Ints, own: Ints, seeds: Ints) -> None:
    lanes = range(len(words))
    for i in lanes:
        seeds[i] = words[i]
    for at in range(len(shape)):
        step, constant = shape[at, 0], shape[at, 1]
        if step == END:
            return
        if step == ADD:
            for i in lanes:
                seeds[i] += constant
        elif step == ADD_OWN:
            for i in lanes:
                seeds[i] += own[i]
        elif step == XOR:
            for i in lanes:
                seeds[i] = np.int32(seeds[i] ^ constant)
        elif step == XOR_OWN:
            for i in lanes:
                seeds[i] = np.int32(seeds[i] ^ own[i])
        elif step == MASK:
            for i in lanes:
                seeds[i] &= constant
        elif step == ABS:
            for i in lanes:
                seeds[i] = u32(abs(np.int32(seeds[i])))
        elif step == MURMUR3:
            for i in lanes:
                seeds[i] = _murmur3(u32(seeds[i]))
        elif step == GOLDEN:
            for i in lanes:
                seeds[i] = u32(u32(seeds[i]) * u32(2654435761))
        else:
            for i in lanes:
                seeds[i] = _rare_step(step, constant, seeds[i])


@inner
def _rare_step(step: int, constant: int, seed: int) -> int:
    if step == LOSSY_GOLDEN:
        product = seed * 2654435761.0
        return int(product - np.floor(product / 2.0**32) * 2.0**32)
    if step == MAGNITUDE:
        return abs(seed)
    if step == HALVE:
        return (seed & 0xFFFFFFFF) >> 1
    if step == PARK_MILLER:
        return (seed - (seed < 0 or seed % 0x7FFFFFFF == 0)) % 0x7FFFFFFF
    return seed % constant


@inner
def _seedrandom(key: Ints, length: int, box: Ints, count: int) -> int:
    """The faces of its first `count` draws, three bits each. `key` counts from 1."""
    for i in range(256):
        box[i] = i
    j = at = 0
    for i in range(256):
        at = 1 if at == length else at + 1
        j = (j + box[i] + key[at]) & 255
        box[i], box[j] = box[j], box[i]
    i = j = faces = made = bits = width = 0
    dropped = 256
    while made < count:
        i = (i + 1) & 255
        j = (j + box[i]) & 255
        box[i], box[j] = box[j], box[i]
        if dropped:
            dropped -= 1
            continue
        bits, width = bits << 8 | box[(box[i] + box[j]) & 255], width + 8
        if width >= 56 and bits >= 2**52:
            faces |= int(bits / 2.0**width * 6) << 3 * made
            made, bits, width = made + 1, 0, 0
    return faces


@allocating_kernel
def pack_seedrandom(texts: Ints, words: Ints) -> None:
    """seedrandom takes its text unhashed, so a word holds the first faces themselves."""
    box = np.empty(256, u8)
    for i in range(len(texts)):
        words[i] = _seedrandom(texts[i], texts[i, 0], box, PACKED_FACES)


@inner
def _pack_numbers(
    seeds: Ints, ended: int, count: int, live: Ints, packed: Floats, scratch: Any
) -> None:
    """The same for a number: its digits and, if `ended`, the NUL that marks it as not a text."""
    box, key = scratch
    for i in range(len(seeds)):
        if live[i] > 0:
            rest, length = abs(seeds[i]), 1 + (seeds[i] < 0)
            while rest >= 10:
                rest, length = rest // 10, length + 1
            rest, key[1], key[length + 1] = abs(seeds[i]), 45, 0
            for at in range(length, int(seeds[i] < 0), -1):
                rest, key[at] = rest // 10, 48 + rest % 10
            packed[i] = _seedrandom(key, length + ended, box, count)


@inner
def _start(dealer: Ints, seeds: Ints, state: Ints, numbers: Floats) -> None:
    kind, lanes = dealer[0], range(len(seeds))
    a, b, c, d = state[0], state[1], state[2], state[3]
    for i in lanes:
        a[i] = u32(seeds[i])
    if kind in (DOUBLE_LCG, PACKED):
        for i in lanes:
            numbers[i] = seeds[i]
    elif kind == MWC:
        for i in lanes:
            a[i], b[i] = u32(u32(987654321) - a[i]), u32(u32(123456789) + a[i])
    elif kind == SFC32:
        how, early = dealer[1], u32(dealer[2])
        for i in lanes:
            if how == FROM_XMUR3:
                b[i] = _murmur3(a[i])
                c[i] = _murmur3(b[i])
                d[i] = _murmur3(c[i]) + early
            elif how == PADDED:
                a[i], b[i], c[i], d[i] = 0x9E3779B9, 0x243F6A88, 0xB7E15162, a[i] + early
            else:
                b[i], c[i], d[i] = a[i], a[i], u32(1) + early


@inner
def _jump(dealer: Ints, draw: int, a: Ints, outputs: Ints) -> None:
    """The state only counts, so any draw can be had at once."""
    if dealer[0] == MULBERRY:
        ahead = u32((draw + 1) * 0x6D2B79F5)
        for i in range(len(outputs)):
            bits = _scramble(u32(a[i] + ahead))
            outputs[i] = bits ^ (bits >> u32(14))
    else:
        ahead, first, second = u32((draw + 1) * 0x9E3779B9), u32(dealer[1]), u32(dealer[2])
        shift, last_shift = u32(dealer[3] >> 8 & 31), u32(dealer[3] & 31)
        for i in range(len(outputs)):
            bits = u32(a[i] + ahead)
            bits = u32(u32(bits ^ (bits >> u32(16))) * first)
            bits = u32(u32(bits ^ (bits >> shift)) * second)
            outputs[i] = bits ^ (bits >> last_shift)


@inner
def _step(dealer: Ints, wide: bool, state: Ints, numbers: Floats, outputs: Ints) -> None:
    kind, p, q, lanes = dealer[0], u32(dealer[1]), u32(dealer[2]), range(len(outputs))
    a, b, c, d = state[0], state[1], state[2], state[3]
    if kind == FEEDBACK:  # `p` masks the last shift, where that feeds back too
        for i in lanes:
            bits = _scramble(u32(a[i] + u32(0x6D2B79F5)))
            a[i], outputs[i] = bits ^ (bits >> u32(14) & p), bits ^ (bits >> u32(14))
    elif kind == XORSHIFT:  # here and for MWC, `p` holds the bits that a signed shift would set
        for i in lanes:
            bits = u32(a[i] ^ (a[i] << u32(13)))
            bits = u32(bits ^ (bits >> u32(17)) ^ (p if bits >> u32(31) else u32(0)))
            a[i] = outputs[i] = u32(bits ^ (bits << u32(5)))
    elif kind == WRAPPING_LCG:
        mask = u32(dealer[4] - 1)
        for i in lanes:
            a[i] = outputs[i] = u32(u32(a[i] * p) + q) & mask
    elif kind == DOUBLE_LCG:
        # The inverse of each modulus in use is close enough to keep a whole quotient whole.
        modulus, inverse = float(dealer[4]), 1 / dealer[4]
        for i in range(len(outputs) if wide else 0):  # too large for the quick remainder
            numbers[i] = (numbers[i] * float(p) + float(q)) % modulus
            outputs[i] = u32(numbers[i])
        for i in range(0 if wide else len(outputs)):
            product = numbers[i] * float(p) + float(q)
            numbers[i] = rest = product - np.floor(product * inverse) * modulus
            outputs[i] = u32(np.int32(rest - 2.0**31)) ^ u32(2**31)
    elif kind == MWC:
        for i in lanes:
            high = u32(a[i] >> u32(16) | (p if a[i] >> u32(31) else u32(0)))
            low = u32(b[i] >> u32(16) | (p if b[i] >> u32(31) else u32(0)))
            a[i] = high = u32(u32(36969) * u32(a[i] & u32(65535)) + high)
            b[i] = low = u32(u32(18000) * u32(b[i] & u32(65535)) + low)
            outputs[i] = u32(high << u32(16)) | u32(low & u32(65535))
    else:
        for i in lanes:
            outputs[i] = u32(a[i] + b[i] + d[i])
        for i in lanes:
            a[i], d[i] = b[i] ^ b[i] >> u32(9), d[i] + u32(1)
        for i in lanes:
            b[i], c[i] = c[i] * u32(9), u32(c[i] << u32(21) | c[i] >> u32(11)) + outputs[i]


@inner
def _sine(angle: int, scale: float) -> Any:
    """Whole turns are taken off in fixed point, which is far quicker for so large an angle."""
    turns = float(i64(u64(angle) * u64(_TURNS_HIGH))) + angle * _TURNS_LOW
    scaled = np.sin(turns * (2 * np.pi / 2.0**64)) * scale
    return u32((scaled - np.floor(scaled)) * (2.0**32 - 1))


@inner
def _strike(dealer: Ints, face: int, outputs: Ints, lives: Ints) -> None:
    """Take a life from each output that does not show the face."""
    if dealer[5]:
        for i in range(len(lives)):
            lives[i] = np.int32(lives[i] - (u32(outputs[i] % u32(6)) != u32(face)))
    else:
        low = u32((face * dealer[4] + 5) // 6)
        width = u32(((face + 1) * dealer[4] + 5) // 6 - low)
        for i in range(len(lives)):
            lives[i] = np.int32(lives[i] - (u32(outputs[i] - low) >= width))


@inner
def _shoot(
    dealer: Ints, seeds: Ints, shots: Ints, lives: Ints, state: Ints, numbers: Any, scratch: Any
) -> None:
    kind, size, made, wide = dealer[0], len(lives), 0, False
    outputs = state[4, :size]
    for shot in range(len(shots)):
        row, draw, face = seeds[shots[shot, 0]][:size], shots[shot, 1] + dealer[6], shots[shot, 2]
        if shot == 0 or shots[shot, 0] != shots[shot - 1, 0]:
            _start(dealer, row, state, numbers)
            made, wide = 0, False
            for i in range(size if kind == DOUBLE_LCG else 0):
                wide |= abs(row[i]) > 2**36
            if kind == SEEDRANDOM:
                _pack_numbers(row, dealer[1], PACKED_FACES, lives, numbers, scratch)
        if kind <= SPLITMIX:
            _jump(dealer, draw, state[0], outputs)
        elif kind == SINE:
            for i in range(size):
                if lives[i] > 0:
                    outputs[i] = _sine(row[i] + draw, dealer[1] + dealer[2] / 10000)
        elif kind >= SEEDRANDOM:
            for i in range(size):
                outputs[i] = i64(numbers[i]) >> 3 * draw & 7 if draw < PACKED_FACES else face
        else:
            while made <= draw:
                _step(dealer, wide and not made, state, numbers, outputs)
                made += 1
        _strike(dealer, face, outputs, lives)
        if size == 1 and lives[0] <= 0:
            return


@inner
def _gather(lives: Ints, first: int, shape: int, dealer: int, found: Ints, count: int) -> int:
    """Survivors are rare, so stretches with none are passed over whole."""
    for low in range(u64(0), u64(len(lives)), u64(_STRETCH)):
        high, most = min(low + u64(_STRETCH), u64(len(lives))), np.int32(0)
        for i in range(low, high):
            most = max(most, lives[i])
        for i in range(low, high if most else low):
            if lives[i] > 0 and count < len(found):
                found[count, 0], found[count, 1], found[count, 2] = first + i64(i), shape, dealer
                count += 1
    return count


@inner
def _cross(words: Ints, constants: Ints, first: int, crossed: Ints, own: Ints) -> None:
    """A stretch, from `first`, of all the words with one constant and then with the next."""
    done = 0
    while done < len(crossed):
        constant, start = divmod(first + done, len(words))
        some, word_at, own_at = words[start:], crossed[done:], own[done:]
        run = min(len(some), len(word_at))
        for i in range(run):
            word_at[i], own_at[i] = some[i], constants[constant]
        done += run


@allocating_kernel
def sift(
    words: Ints,
    own: Ints,
    shapes: Ints,
    dealers: Ints,
    pairs: Ints,
    shots: Ints,
    slips: int,
    found: Ints,
) -> int:
    """List each (try, shape, dealer) that misses no more than `slips` shots, while there is room.

    The tries are all the words with the first of the `own` constants, then with the next. With
    `pairs`, each word is tried with just its own constant and the (shape, dealer) in its row.
    """
    block, count = 1 if len(pairs) else _BLOCK, 0
    tries = len(pairs) or words.shape[1] * own.shape[1]
    crossed, lives = np.empty((3, len(words), block), i64), np.empty(block, np.int32)
    state, numbers = np.zeros((5, block), u32), np.zeros(block)
    scratch = np.empty(256, u8), np.zeros(24, np.uint16)  # for seedrandom
    some, constants, seeds = crossed[0], crossed[1], crossed[2]
    for low in range(0, tries, block):
        size = min(block, tries - low)
        alive, start = lives[:size], low + low * len(pairs)  # pairs lie on the diagonal
        for row in range(len(words)):
            _cross(words[row], own[row], start, some[row][:size], constants[row])
        for shape in range(pairs[low, 0], pairs[low, 0] + 1) if len(pairs) else range(len(shapes)):
            for row in range(len(words)):
                _shape(shapes[shape], some[row][:size], constants[row], seeds[row])
            first, last = (pairs[low, 1], pairs[low, 1] + 1) if len(pairs) else (0, len(dealers))
            for dealer in range(first, last):
                for i in range(size):
                    alive[i] = slips + 1
                _shoot(dealers[dealer], seeds, shots, alive, state, numbers, scratch)
                count = _gather(alive, low, shape, dealer, found, count)
    return count

"""Trying millions of seeds on a few dice, a block at a time, in passes simple enough to vectorise.

A roller is a row of: its kind, three constants, its modulus, its stride, the draws that it skips,
and for each face (the lowest output, how many) or else (the remainder by six, 0). Each seed has
some *lives*, and loses one for each die that it does not deal.
"""

from typing import Any

import numpy as np
from numpy import int64 as i64
from numpy import uint8 as u8
from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import allocating_kernel, inner

# The steps from a hash to a seed. ADD_EACH and XOR_EACH take each try's own constant.
END, ADD, XOR, MOD, MURMUR3, GOLDEN, LOSSY_GOLDEN, MASK, ABS, HALVE, PARK_MILLER = range(11)
MAGNITUDE, ADD_EACH, XOR_EACH = range(11, 14)
# The kinds of generator. For PACKED, `pack_seedrandom` has already rolled the dice.
MULBERRY, SPLITMIX, FEEDBACK, XORSHIFT, WRAPPING_LCG, DOUBLE_LCG, MWC, SFC32 = range(8)
SINE, SEEDRANDOM, PACKED = range(8, 11)
NANOSECONDS = {SINE: 28, SEEDRANDOM: 1600, DOUBLE_LCG: 3.5, SFC32: 6}  # a try; 1.8 for the rest

_KIND, _MODULUS, _STRIDE, _SKIP, _FACES = 0, 4, 5, 6, 7
_PACKED_FACES = 12
_BLOCK, _SCAN_BLOCK = 1024, 4096
_TURNS_HIGH, _TURNS_LOW = 0x28BE60DB9391054A, 0.4962438318155379  # 2**64 / 2π, and its fraction


@inner
def _murmur3(bits: Any) -> Any:
    bits = u32(u32(bits ^ bits >> u32(16)) * u32(2246822507))
    bits = u32(u32(bits ^ bits >> u32(13)) * u32(3266489909))
    return u32(bits ^ bits >> u32(16))


@inner
def _mulberry(bits: Any) -> Any:
    bits = u32(u32(bits ^ (bits >> u32(15))) * u32(bits | u32(1)))
    bits = u32(bits ^ u32(bits + u32(u32(bits ^ (bits >> u32(7))) * u32(bits | u32(61)))))
    return u32(bits ^ (bits >> u32(14)))


@inner
def _lcg_in_doubles(state: float, factor: float, increment: float, modulus: float) -> Any:
    product = state * factor + increment
    rest = product - np.floor(product / modulus) * modulus
    return u32(np.int32(rest - 2.0**31)) ^ u32(2**31)  # a signed result converts faster


@inner
def _sine(angle: int, scale: float) -> Any:
    """Whole turns are taken off in fixed point, which is far quicker for so large an angle."""
    turns = float(i64(u64(angle) * u64(_TURNS_HIGH))) + angle * _TURNS_LOW
    scaled = np.sin(turns * (2 * np.pi / 2.0**64)) * scale
    return u32((scaled - np.floor(scaled)) * (2.0**32 - 1))


@inner
def _seedrandom(key: Ints, box: Ints) -> int:
    """The faces of its first draws, three bits each. `key` starts with its length."""
    for i in range(256):
        box[i] = i
    j = at = 0
    for i in range(256):
        at = 1 if at == key[0] else at + 1
        j = (j + box[i] + key[at]) & 255
        box[i], box[j] = box[j], box[i]
    i = j = faces = made = bits = width = 0
    dropped = 256
    while made < _PACKED_FACES:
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
def pack_seedrandom(texts: Ints, packed: Ints) -> None:
    """seedrandom takes its text unhashed, so its first faces stand in for a hash."""
    box = np.empty(256, u8)
    for i in range(len(texts)):
        packed[i] = _seedrandom(texts[i], box)


@inner
def _spell(number: int, nuls: int, key: Ints) -> None:
    rest, length = abs(number), 1 + (number < 0)
    while rest >= 10:
        rest, length = rest // 10, length + 1
    rest, key[0], key[1], key[length + 1] = abs(number), length + nuls, 45, 0  # 45 is "-"
    for at in range(length, int(number < 0), -1):
        rest, key[at] = rest // 10, 48 + rest % 10


@inner
def _mix(roller: Ints, counts: Ints, ahead: Any, outputs: Ints) -> None:
    """For a generator whose state only counts, any output can be had at once."""
    if roller[_KIND] == MULBERRY:
        for i in range(len(outputs)):
            outputs[i] = _mulberry(u32(counts[i] + ahead))
    else:
        first, second = u32(roller[1]), u32(roller[2])
        shift, last_shift = u32(roller[3] >> 8 & 31), u32(roller[3] & 31)
        for i in range(len(outputs)):
            bits = u32(counts[i] + ahead)
            bits = u32(u32(bits ^ (bits >> u32(16))) * first)
            bits = u32(u32(bits ^ (bits >> shift)) * second)
            outputs[i] = bits ^ (bits >> last_shift)


@inner
def _advance(roller: Ints, state: Ints, outputs: Ints) -> None:
    """To the next outputs. For most kinds, the last output is all the state that there is."""
    kind, p, q, lanes = roller[_KIND], u32(roller[1]), u32(roller[2]), range(len(outputs))
    a, b, c, d = state[0], state[1], state[2], state[3]
    if kind == FEEDBACK:  # `q` masks the undoing of the output's last shift
        for i in lanes:
            bits = u32(outputs[i] ^ (((outputs[i] >> u32(14)) ^ (outputs[i] >> u32(28))) & q))
            outputs[i] = _mulberry(u32(bits + p))
    elif kind == XORSHIFT:  # here and for MWC, `p` holds the bits that a signed shift would set
        for i in lanes:
            bits = u32(outputs[i] ^ (outputs[i] << u32(13)))
            bits = u32(bits ^ (bits >> u32(17)) ^ (p if bits >> u32(31) else u32(0)))
            outputs[i] = bits ^ (bits << u32(5))
    elif kind == WRAPPING_LCG:
        mask = u32(roller[_MODULUS] - 1)
        for i in lanes:
            outputs[i] = u32(u32(outputs[i] * p) + q) & mask
    elif kind == DOUBLE_LCG:
        modulus = float(roller[_MODULUS])
        for i in lanes:
            outputs[i] = _lcg_in_doubles(float(outputs[i]), float(p), float(q), modulus)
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
def _start(roller: Ints, seeds: Ints, state: Ints, outputs: Ints) -> int:
    """Ready for `_mix` or `_advance`. Returns the number of the next draw."""
    kind, p, q, lanes = roller[_KIND], u32(roller[1]), u32(roller[2]), range(len(seeds))
    a, b, c, d = state[0], state[1], state[2], state[3]
    for i in lanes:
        a[i] = outputs[i] = u32(seeds[i])
    if kind == FEEDBACK:
        for i in lanes:
            outputs[i] ^= outputs[i] >> u32(14) & q
    elif kind == DOUBLE_LCG:  # its seed need not fit in 32 bits, so it takes the first step here
        modulus, wide = float(roller[_MODULUS]), False
        for i in lanes:
            outputs[i] = _lcg_in_doubles(float(seeds[i]), float(p), float(q), modulus)
            wide |= abs(seeds[i]) > 2**36
        for i in range(len(seeds) if wide else 0):
            outputs[i] = u32((seeds[i] * float(p) + float(q)) % modulus)
        return 1
    elif kind == MWC:
        for i in lanes:
            a[i], b[i] = u32(u32(987654321) - a[i]), u32(u32(123456789) + a[i])
    elif kind == SFC32:
        for i in lanes:
            if p == 0:
                b[i] = _murmur3(a[i])
                c[i] = _murmur3(b[i])
                d[i] = _murmur3(c[i]) + q
            elif p == 1:
                a[i], b[i], c[i], d[i] = 0x9E3779B9, 0x243F6A88, 0xB7E15162, a[i] + q
            else:
                b[i], c[i], d[i] = a[i], a[i], u32(1) + q
        return -int(roller[3])
    return 0


@inner
def _strike(outputs: Ints, low: Any, width: Any, lives: Ints) -> None:
    """Take a life from each output outside a range or, with no width, of another remainder."""
    low, width = u32(low), u32(width)
    if width:
        for i in range(len(outputs)):
            lives[i] = u8(lives[i] - min(u8(u32(outputs[i] - low) >= width), lives[i]))
    else:
        most = u32((u32(0xFFFFFFFF) - low) // u32(6))
        for i in range(len(outputs)):
            # Multiplying by a third and rotating divides exactly just the multiples of six.
            third = u32(u32(outputs[i] - low) * u32(0xAAAAAAAB))
            missed = u8(u32(third >> u32(1) | third << u32(31)) > most)
            lives[i] = u8(lives[i] - min(missed, lives[i]))


@inner
def _gather(first: int, stride: int, lives: Ints, found: Ints, count: int) -> int:
    """Append the numbers still alive. They are rare, so eight are passed over at a time."""
    eights = lives.view(u64)
    for eight in range(len(eights)):
        if eights[eight]:
            for i in range(8 * eight, 8 * eight + 8):
                if lives[i] and count < len(found):
                    found[count], count = first + i * stride, count + 1
    return count


@inner
def _roll(roller: Ints, seeds: Ints, dice: Ints, outputs: Ints, lives: Ints, scratch: Any) -> None:
    """`dice` are rows of (stream, draw, face from 0), in that order."""
    state, packed, box, key = scratch
    kind, size, made = roller[_KIND], len(outputs), 0
    for die in range(len(dice)):
        row, draw, face = seeds[dice[die, 0]][:size], dice[die, 1] + roller[_SKIP], dice[die, 2]
        if die == 0 or dice[die, 0] != dice[die - 1, 0]:
            made = _start(roller, row, state, outputs)
            for i in range(size if kind >= SEEDRANDOM else 0):
                packed[i] = row[i]
                if kind == SEEDRANDOM and lives[i]:
                    _spell(row[i], roller[1], key)
                    packed[i] = _seedrandom(key, box)
        if roller[_STRIDE]:
            _mix(roller, state[0], u32((draw + 1) * roller[_STRIDE]), outputs)
        elif kind == SINE:
            for i in range(size):
                if lives[i]:
                    outputs[i] = _sine(row[i] + draw, roller[1] + roller[2] / 10000)
        elif kind >= SEEDRANDOM:
            for i in range(size):
                outputs[i] = packed[i] >> 3 * draw & 7 if draw < _PACKED_FACES else face
        else:
            while made <= draw:
                _advance(roller, state, outputs)
                made += 1
        _strike(outputs, roller[_FACES + 2 * face], roller[_FACES + 2 * face + 1], lives)
        if size == 1 and not lives[0]:
            return


@inner
def _take_steps(steps: Ints, hashes: Ints, constants: Ints, seeds: Ints) -> None:
    lanes = range(len(hashes))
    for i in lanes:
        seeds[i] = hashes[i]
    for at in range(len(steps)):
        step, constant = steps[at, 0], steps[at, 1]
        if step == END:
            return
        if step == ADD:
            for i in lanes:
                seeds[i] += constant
        elif step == ADD_EACH:
            for i in lanes:
                seeds[i] += constants[i]
        elif step == XOR:
            for i in lanes:
                seeds[i] = np.int32(seeds[i] ^ constant)
        elif step == XOR_EACH:
            for i in lanes:
                seeds[i] = np.int32(seeds[i] ^ constants[i])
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
def _pair_up(hashes: Ints, constants: Ints, first: int, its_hash: Ints, its_constant: Ints) -> None:
    """A stretch, from `first`, of all the hashes with one constant and then with the next."""
    done = 0
    while done < len(its_hash):
        constant, start = divmod(first + done, len(hashes))
        some, hash_at, constant_at = hashes[start:], its_hash[done:], its_constant[done:]
        count = min(len(some), len(hash_at))
        for i in range(count):
            hash_at[i], constant_at[i] = some[i], constants[constant]
        done += count


@allocating_kernel
def try_seeds(
    hashes: Ints,
    constants: Ints,
    steps: Ints,
    rollers: Ints,
    only: Ints,
    dice: Ints,
    slips: int,
    found: Ints,
) -> int:
    """Number each (constant, hash, steps, roller) that misses no more than `slips` dice.

    With `only`, each hash is tried with just its own constant, and the (steps, roller) in its row.
    """
    block, count, ways = 1 if len(only) else _BLOCK, 0, len(steps) * len(rollers)
    tries, rows = len(only) or hashes.shape[1] * constants.shape[1], range(len(hashes))
    tables, lives = np.empty((3, len(hashes), block), i64), np.zeros(max(block, 8), u8)
    its_hash, its_constant, seeds, outputs = tables[0], tables[1], tables[2], np.empty(block, u32)
    state, packed = np.zeros((4, block), u32), np.zeros(block, i64)
    scratch = state, packed, np.empty(256, u8), np.zeros(24, np.uint16)
    for low in range(0, tries, block):
        size, start = min(block, tries - low), low + low * len(only)  # `only` is the diagonal
        lives[size:] = 0
        for row in rows:
            _pair_up(hashes[row], constants[row], start, its_hash[row][:size], its_constant[row])
        for some in range(only[low, 0], only[low, 0] + 1) if len(only) else range(len(steps)):
            for row in rows:
                _take_steps(steps[some], its_hash[row][:size], its_constant[row], seeds[row])
            for one in range(only[low, 1], only[low, 1] + 1) if len(only) else range(len(rollers)):
                for i in range(size):
                    lives[i] = slips + 1
                _roll(rollers[one], seeds, dice, outputs[:size], lives, scratch)
                count = _gather(low * ways + some * len(rollers) + one, ways, lives, found, count)
    return count


@inner
def _count_from(first: Any, stride: Any, values: Ints) -> None:
    value = u32(first)
    for i in range(len(values)):
        values[i] = value
        value = u32(value + u32(stride))


@inner
def _match_five(outputs: Ints, faces: Ints, shown: Ints, lives: Ints) -> None:
    """Leave a life at each place from which five outputs in a row show these faces."""
    by_remainder = faces[0, 1] == 0
    for i in range(len(outputs)):
        shown[i] = u32(outputs[i] % u32(6)) if by_remainder else u64(outputs[i]) * u64(6) >> u64(32)
    times, shift = (1, 0) if by_remainder else (6, 32)
    for die in range(5):
        lives[die] = faces[die, 0] * times >> shift
    a, b, c, d, e = lives[0], lives[1], lives[2], lives[3], lives[4]
    for i in range(len(lives)):
        wrong = shown[i] ^ a | shown[i + 1] ^ b | shown[i + 2] ^ c | shown[i + 3] ^ d
        lives[i] = u8(wrong | shown[i + 4] ^ e) == 0


@allocating_kernel
def scan_states(roller: Ints, first: int, stride: int, total: int, faces: Ints, found: Ints) -> int:
    """The states, of `total` from `first`, whose outputs have these `faces`, given as in a roller.

    Neighbouring counts share all their outputs but one, so each is mixed only once.
    """
    states, outputs = np.empty(_SCAN_BLOCK + 64, u32), np.empty(_SCAN_BLOCK + 64, u32)
    shown, lives = np.empty(_SCAN_BLOCK + 64, u8), np.empty(_SCAN_BLOCK, u8)
    some, no_state, count = outputs[:_SCAN_BLOCK], np.empty((4, 0), u32), 0
    _count_from(0, stride, states)
    for done in range(0, total, _SCAN_BLOCK):
        start = first + done * stride
        if roller[_STRIDE]:
            _mix(roller, states, u32(start), outputs)
            _match_five(outputs, faces, shown, lives)
        else:
            _count_from(start, stride, some)
            lives[:] = 1
            for die in range(len(faces)):
                _advance(roller, no_state, some)
                _strike(some, faces[die, 0], faces[die, 1], lives)
        lives[total - done :] = 0
        count = _gather(start, stride, lives, found, count)
    return count

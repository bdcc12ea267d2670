"""The inner loops of the search through every 32-bit state.

Each works on a block that stays in the nearest cache, in passes simple enough to vectorise.
`step` is (kind, a, b, c): which function leads from one number to the next, and its constants.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy import uint8 as u8
from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import allocating_kernel, inner, kernel

Step: TypeAlias = tuple[int, int, int, int]

MULBERRY, SPLITMIX, FEEDBACK, XORSHIFT, WRAPPING_LCG, DOUBLE_LCG = range(6)

_BLOCK = 4096


@inner
def _mulberry(bits: Any) -> Any:
    bits = u32(u32(bits ^ (bits >> u32(15))) * u32(bits | u32(1)))
    bits = u32(bits ^ u32(bits + u32(u32(bits ^ (bits >> u32(7))) * u32(bits | u32(61)))))
    return u32(bits ^ (bits >> u32(14)))


@kernel
def advance(step: Step, values: Ints) -> None:
    """In place: a counter becomes its output, and any other generator's output its next."""
    kind, a, b, c = step[0], u32(step[1]), u32(step[2]), u32(step[3])
    if kind == MULBERRY:
        for i in range(len(values)):
            values[i] = _mulberry(values[i])
    elif kind == SPLITMIX:
        shift, last_shift = u32(c >> u32(8) & u32(31)), u32(c & u32(31))
        for i in range(len(values)):
            bits = u32(u32(values[i] ^ (values[i] >> u32(16))) * a)
            bits = u32(u32(bits ^ (bits >> shift)) * b)
            values[i] = bits ^ (bits >> last_shift)
    elif kind == FEEDBACK:  # `b` masks the undoing of the output's last shift
        for i in range(len(values)):
            state = u32(values[i] ^ (((values[i] >> u32(14)) ^ (values[i] >> u32(28))) & b))
            values[i] = _mulberry(u32(state + a))
    elif kind == XORSHIFT:  # `a` holds the bits that a signed shift would set
        for i in range(len(values)):
            bits = u32(values[i] ^ (values[i] << u32(13)))
            bits = u32(bits ^ (bits >> u32(17)) ^ (a if bits >> u32(31) else u32(0)))
            values[i] = bits ^ (bits << u32(5))
    elif kind == WRAPPING_LCG:
        for i in range(len(values)):
            values[i] = u32(u32(values[i] * a) + b) & c
    else:  # no modulus passes 2**31, and a signed result converts faster
        modulus = float(c) + 1
        for i in range(len(values)):
            product = float(values[i]) * float(a) + float(b)
            values[i] = np.int32(product - np.floor(product / modulus) * modulus)


@inner
def _count_from(first: Any, stride: Any, values: Ints) -> None:
    value = u32(first)
    for i in range(len(values)):
        values[i] = value
        value = u32(value + u32(stride))


@inner
def _strike(values: Ints, low: Any, width: Any, alive: Ints) -> None:
    """Strike out values outside a face's range or, with no width, of another remainder by six."""
    low, width = u32(low), u32(width)
    if width:
        for i in range(len(alive)):
            alive[i] &= u32(values[i] - low) < width
    else:
        most = u32((u32(0xFFFFFFFF) - low) // u32(6))
        for i in range(len(alive)):
            # Multiplying by a third and rotating divides exactly just the multiples of six.
            third = u32(u32(values[i] - low) * u32(0xAAAAAAAB))
            alive[i] &= u32(third >> u32(1) | third << u32(31)) <= most


@inner
def _gather(first: Any, stride: Any, alive: Ints, found: Ints, count: int) -> int:
    """Append the numbers still alive. They are rare, so eight flags are passed over at a time."""
    eights = alive.view(u64)
    for eight in range(len(eights)):
        if eights[eight]:
            for i in range(8 * eight, 8 * eight + 8):
                found[count] = first + i * stride
                count += alive[i]
    return count


@inner
def _show_faces(values: Ints, by_remainder: bool, shown: Ints) -> None:
    """The face, from 0, of each 32-bit output."""
    for i in range(len(values)):
        shown[i] = u32(values[i] % u32(6)) if by_remainder else u64(values[i]) * u64(6) >> u64(32)


@inner
def _match_five(shown: Ints, digits: Ints, alive: Ints) -> bool:
    a, b, c, d, e = digits[0], digits[1], digits[2], digits[3], digits[4]
    some = u8(0)
    for i in range(len(alive)):
        wrong = shown[i] ^ a | shown[i + 1] ^ b | shown[i + 2] ^ c | shown[i + 3] ^ d
        alive[i] = u8(wrong | shown[i + 4] ^ e) == 0
        some = u8(some | alive[i])
    return bool(some)


@allocating_kernel
def sieve_counter(step: Step, first: int, stride: int, total: int, faces: Ints, found: Ints) -> int:
    """The counters, of `total` from `first`, at which the outputs have five (low, width) `faces`.

    Neighbouring counters share all their outputs but one, so each is mixed only once. `total` is
    a whole number of blocks.
    """
    values, shown = np.empty(_BLOCK + 64, u32), np.empty(_BLOCK + 64, u8)
    alive, digits, count = np.empty(_BLOCK, u8), np.empty(5, u8), 0
    by_remainder = faces[0, 1] == 0
    for die in range(5):
        digits[die] = faces[die, 0] if by_remainder else faces[die, 0] * 6 >> 32
    for done in range(0, total, _BLOCK):
        start = first + done * stride
        _count_from(start, stride, values)
        advance(step, values)
        _show_faces(values, by_remainder, shown)
        if _match_five(shown, digits, alive):
            count = _gather(start, stride, alive, found, count)
    return count


@allocating_kernel
def sieve_chain(step: Step, first: int, stride: int, total: int, faces: Ints, found: Ints) -> int:
    """The numbers, of `total` from `first`, whose following outputs have those `faces`."""
    values, alive, count = np.empty(_BLOCK, u32), np.empty(_BLOCK, u8), 0
    for done in range(0, total, _BLOCK):
        start = first + done * stride
        _count_from(start, stride, values)
        alive[:] = 1
        alive[total - done :] = 0
        for die in range(len(faces)):
            advance(step, values)
            _strike(values, faces[die, 0], faces[die, 1], alive)
        count = _gather(start, stride, alive, found, count)
    return count

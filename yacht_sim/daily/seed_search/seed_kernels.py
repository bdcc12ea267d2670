"""Testing millions of seeds against a few observed dice, with Numba.

This returns the indices of those of a million seeds with which mulberry32 first rolls 6 1 1 6 6:

    seeds = np.arange(10**6)[None]
    matching_seeds(seeds, (), GeneratorConfig("mulberry32"), opening_dice((6, 1, 1, 6, 6)))

The first part of the file turns generators, steps and dice into integer tables, and calls the
kernels. The second part is the kernels. They repeat the arithmetic of `recipes/generators.py` and
`recipes/steps.py`, on a block of seeds at a time, in loops simple enough for the compiler to
vectorise. That is why they avoid branches inside loops, and cast every intermediate result:
Numba would widen it to 64 bits otherwise.
"""

import functools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy import int64 as i64
from numpy import uint8 as u8
from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import allocating_kernel, kernel_helper
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.layout import Address, Key
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import MASK_32, MERSENNE_31, Step, Steps

# `Step("add", PLACEHOLDER)` adds whichever constant is being tried, and likewise for "xor".
PLACEHOLDER = 2**62
# The steps of a recipe that gives its text to seedrandom without hashing it.
TEXT_AS_SEED: Steps = (Step("text", PLACEHOLDER),)

# The operations by which the kernels turn a hash into a seed.
_END, _ADD, _XOR, _MOD, _MURMUR3, _GOLDEN, _LOSSY_GOLDEN, _AND, _ABS, _HALVE = range(10)
_PARK_MILLER, _MAGNITUDE, _ADD_PLACEHOLDER, _XOR_PLACEHOLDER = range(10, 14)
# The operation for each step, and the operand that the step's name implies.
_OPERATIONS = {
    "text": (_END, 0),
    "add": (_ADD, 0),
    "xor": (_XOR, 0),
    "mod": (_MOD, 0),
    "murmur3": (_MURMUR3, 0),
    "times2654435761": (_GOLDEN, 0),
    "times2654435761-lossy": (_LOSSY_GOLDEN, 0),
    "unsigned": (_AND, MASK_32),
    "signed": (_XOR, 0),
    "abs": (_ABS, 0),
    "magnitude": (_MAGNITUDE, 0),
    "31-bit": (_AND, MERSENNE_31),
    "halve": (_HALVE, 0),
    "park-miller": (_PARK_MILLER, 0),
}
_PLACEHOLDER_OPERATIONS = {
    Step("add", PLACEHOLDER): (_ADD_PLACEHOLDER, 0),
    Step("xor", PLACEHOLDER): (_XOR_PLACEHOLDER, 0),
}

# The kinds of generator. With _PACKED, each "seed" is dice that `pack_seedrandom` has rolled.
_MULBERRY, _SPLITMIX, _FEEDBACK, _XORSHIFT, _WRAPPING_LCG, _DOUBLE_LCG, _MWC, _SFC32 = range(8)
_SINE, _SEEDRANDOM, _PACKED = range(8, 11)
_KINDS = {
    "MULBERRY": _MULBERRY,
    "SPLITMIX": _SPLITMIX,
    "FEEDBACK": _FEEDBACK,
    "XORSHIFT": _XORSHIFT,
    "WRAPPING_LCG": _WRAPPING_LCG,
    "DOUBLE_LCG": _DOUBLE_LCG,
    "MWC": _MWC,
    "SFC32": _SFC32,
    "SINE": _SINE,
    "SEEDRANDOM": _SEEDRANDOM,
}
# Roughly how long it takes to test one seed.
_NANOSECONDS = {"SINE": 28, "SEEDRANDOM": 1600, "DOUBLE_LCG": 3.5, "SFC32": 6}
_USUAL_NANOSECONDS = 1.8

# The columns of `GeneratorConfig.kernel_row`. Columns 1 to 3 are the generator's own constants,
# and the twelve from _FACES on are its `face_ranges`.
_KIND, _MODULUS, _STRIDE, _SKIP, _FACES = 0, 4, 5, 6, 7

_MAX_MATCHES = 2**20
_NOT_PAIRED = np.zeros((0, 2), np.int64)
_PACKED_FACES = 12  # how many dice `pack_seedrandom` rolls for each text
_BLOCK, _SCAN_BLOCK = 1024, 4096  # how many seeds, or states, go through each loop at once
_TURNS_HIGH, _TURNS_LOW = 0x28BE60DB9391054A, 0.4962438318155379  # 2**64 / 2π, and its fraction


class GeneratorConfig(NamedTuple):
    """The parts of a recipe that turn a seed into dice."""

    generator: str
    face: str = "floor"  # how an output becomes a face
    skip: int = 0  # how many outputs are thrown away first

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> "GeneratorConfig":
        return cls(recipe.generator, recipe.face, recipe.skip)

    @property
    def nanoseconds_per_seed(self) -> float:
        return _NANOSECONDS.get(GENERATORS[self.generator].kernel_spec[0], _USUAL_NANOSECONDS)

    def face_ranges(self) -> Ints:
        """Return a row for each face: the lowest output that gives it, and how many outputs do.

        If the face is the output modulo 6, the row is that remainder and 0.
        """
        if self.face == "modulo":
            return np.array([(remainder, 0) for remainder in range(6)])
        bounds = [-(-face * self._kernel_modulus() // 6) for face in range(7)]  # rounded up
        return np.column_stack([bounds[:-1], np.diff(bounds)])

    def kernel_row(self, packed: bool = False) -> list[int]:
        """Return the row of integers that describes this configuration to the kernels."""
        generator = GENERATORS[self.generator]
        name, *constants = generator.kernel_spec
        return [
            _PACKED if packed else _KINDS[name],
            *[*constants, 0, 0, 0][:3],
            self._kernel_modulus(),
            generator.stride,
            self.skip,
            *self.face_ranges().ravel().tolist(),
        ]

    def _kernel_modulus(self) -> int:
        """Return how many outputs there are. The kernels turn fractional outputs into integers."""
        generator = GENERATORS[self.generator]
        return {"SINE": 2**32, "SEEDRANDOM": 6}.get(generator.kernel_spec[0], generator.modulus)


class TargetDice(NamedTuple):
    """A few observed dice that a seed must reproduce. They may come from several streams."""

    keys: tuple[Key, ...]  # the key of each stream
    dice: tuple[tuple[int, int, int], ...]  # sorted rows of (index in `keys`, draw, face - 1)

    @classmethod
    def from_faces(cls, faces: Iterable[tuple[Address, int]]) -> "TargetDice":
        face_at = dict(sorted(faces))
        keys = tuple(dict.fromkeys(address.key for address in face_at))
        dice = tuple((keys.index(key), draw, face - 1) for (key, draw), face in face_at.items())
        return cls(keys, dice)


@functools.lru_cache(maxsize=64)
def opening_dice(faces: tuple[int, ...], seed_per_die: bool = False) -> TargetDice:
    """Return the target for a run that starts with these faces."""
    if seed_per_die:
        addresses = [Address((die,), 0) for die in range(len(faces))]
    else:
        addresses = [Address((), die) for die in range(len(faces))]
    return TargetDice.from_faces(zip(addresses, faces, strict=True))


class Matches(NamedTuple):
    """Four arrays of one length. Together they give the indices of each matching combination."""

    constant: Ints
    hash: Ints
    steps: Ints
    config: Ints


def matching_combinations(
    hashes: Ints,
    constants: Ints,
    step_choices: tuple[Steps, ...],
    configs: tuple[GeneratorConfig, ...],
    target: TargetDice,
    max_wrong: int = 0,
    paired: Ints = _NOT_PAIRED,
) -> Matches:
    """Try each hash with each constant, sequence of steps and generator configuration.

    The steps turn the hash into a seed, with the constant in place of `PLACEHOLDER`. A combination
    matches if it deals the target with at most `max_wrong` wrong dice. `hashes` and `constants`
    have a row for each of the target's streams, and a column for each choice.

    With `paired`, hash `i` is tried only with constant `i`, and with the steps and configuration
    whose indices are `paired[i]`.
    """
    constant_count = 1 if len(paired) else constants.shape[1]
    shape = constant_count, hashes.shape[1], len(step_choices), len(configs)
    matches = np.empty(min(len(paired) or math.prod(shape), _MAX_MATCHES), np.int64)
    count = _try_combinations(
        np.ascontiguousarray(hashes, np.int64),
        np.ascontiguousarray(constants, np.int64),
        _steps_table(step_choices),
        _config_table(configs, packed=TEXT_AS_SEED in step_choices),
        np.ascontiguousarray(paired, np.int64),
        np.array(target.dice),
        int(max_wrong),
        matches,
    )
    return Matches(*np.unravel_index(matches[:count], np.maximum(shape, 1).tolist()))


def matching_seeds(
    seeds: Ints, steps: Steps, config: GeneratorConfig, target: TargetDice, max_wrong: int = 0
) -> Ints:
    """Return the indices of the columns of `seeds` that deal the target after these steps.

    `seeds` has a row for each of the target's streams.
    """
    no_constants = np.zeros((len(seeds), 1), int)
    return matching_combinations(seeds, no_constants, (steps,), (config,), target, max_wrong).hash


@functools.lru_cache(maxsize=1024)
def _steps_table(step_choices: tuple[Steps, ...]) -> Ints:
    """Return (operation, operand), indexed by [choice, step]. Each choice ends with `_END`."""
    table = np.zeros((len(step_choices), 1 + max(map(len, step_choices)), 2), np.int64)
    for rows, steps in zip(table, step_choices, strict=True):
        for index, step in enumerate(steps):
            operation, implied = _PLACEHOLDER_OPERATIONS.get(step) or _OPERATIONS[step.name]
            rows[index] = operation, implied + step.constant
    return table


@functools.lru_cache(maxsize=256)
def _config_table(configs: tuple[GeneratorConfig, ...], packed: bool) -> Ints:
    return np.array([config.kernel_row(packed) for config in configs], np.int64)


# The kernels. `config` is always a `kernel_row`. `lives[i]` is 0 once seed `i` is ruled out: it
# starts at one more than the number of wrong dice allowed, and each wrong die takes one away.


@kernel_helper
def _murmur3(bits: Any) -> Any:
    bits = u32(u32(bits ^ bits >> u32(16)) * u32(2246822507))
    bits = u32(u32(bits ^ bits >> u32(13)) * u32(3266489909))
    return u32(bits ^ bits >> u32(16))


@kernel_helper
def _mulberry(bits: Any) -> Any:
    bits = u32(u32(bits ^ (bits >> u32(15))) * u32(bits | u32(1)))
    bits = u32(bits ^ u32(bits + u32(u32(bits ^ (bits >> u32(7))) * u32(bits | u32(61)))))
    return u32(bits ^ (bits >> u32(14)))


@kernel_helper
def _lcg_in_doubles(state: float, factor: float, increment: float, modulus: float) -> Any:
    """Return `(state * factor + increment) % modulus`, rounded as JavaScript rounds it."""
    product = state * factor + increment
    remainder = product - np.floor(product / modulus) * modulus
    return u32(np.int32(remainder - 2.0**31)) ^ u32(2**31)  # A signed result converts faster.


@kernel_helper
def _sine(angle: int, scale: float) -> Any:
    """Return the fractional part of `sin(angle) * scale`, as a 32-bit integer.

    Whole turns are taken off in fixed point first, which is far quicker for so large an angle.
    """
    turns = float(i64(u64(angle) * u64(_TURNS_HIGH))) + angle * _TURNS_LOW
    scaled = np.sin(turns * (2 * np.pi / 2.0**64)) * scale
    return u32((scaled - np.floor(scaled)) * (2.0**32 - 1))


@kernel_helper
def _seedrandom_faces(key: Ints, box: Ints) -> int:
    """Return the first faces that seedrandom rolls, from 0, in three bits each, the first lowest.

    `key` holds the text's length and then its characters. `box` is scratch for the ARC4 cipher.
    """
    for i in range(256):
        box[i] = i
    j = position = 0
    for i in range(256):
        position = 1 if position == key[0] else position + 1
        j = (j + box[i] + key[position]) & 255
        box[i], box[j] = box[j], box[i]
    i = j = faces = rolled = bits = width = 0
    to_discard = 256
    while rolled < _PACKED_FACES:
        i = (i + 1) & 255
        j = (j + box[i]) & 255
        box[i], box[j] = box[j], box[i]
        if to_discard:
            to_discard -= 1
            continue
        bits = bits << 8 | box[(box[i] + box[j]) & 255]
        width += 8
        if width >= 56 and bits >= 2**52:  # A draw takes bytes until it has 53 significant bits.
            faces |= int(bits / 2.0**width * 6) << 3 * rolled
            rolled += 1
            bits = width = 0
    return faces


@allocating_kernel
def pack_seedrandom(texts: Ints, packed: Ints) -> None:
    """Fill `packed` with the first faces for each row of `texts`, to stand in for its hash.

    This is for games that give seedrandom their text without hashing it.
    """
    box = np.empty(256, u8)
    for i in range(len(texts)):
        packed[i] = _seedrandom_faces(texts[i], box)


@kernel_helper
def _write_decimal(number: int, nuls: int, key: Ints) -> None:
    """Write a number into `key` as text for seedrandom, followed by `nuls` (0 or 1) NULs."""
    rest = abs(number)
    length = 1 + (number < 0)
    while rest >= 10:
        rest //= 10
        length += 1
    rest = abs(number)
    key[0] = length + nuls
    key[1] = 45  # "-", which a digit overwrites unless the number is negative
    key[length + 1] = 0
    for position in range(length, int(number < 0), -1):
        rest, key[position] = rest // 10, 48 + rest % 10  # 48 is "0"


@kernel_helper
def _mix_counts(config: Ints, counts: Ints, ahead: Any, outputs: Ints) -> None:
    """Fill `outputs` for the states `counts + ahead` of mulberry32 or splitmix32.

    Their state only grows by a fixed stride, so any output can be had without those before it.
    """
    if config[_KIND] == _MULBERRY:
        for i in range(len(outputs)):
            outputs[i] = _mulberry(u32(counts[i] + ahead))
    else:
        first_factor, second_factor = u32(config[1]), u32(config[2])
        shift, last_shift = u32(config[3] >> 8 & 31), u32(config[3] & 31)
        for i in range(len(outputs)):
            bits = u32(counts[i] + ahead)
            bits = u32(u32(bits ^ (bits >> u32(16))) * first_factor)
            bits = u32(u32(bits ^ (bits >> shift)) * second_factor)
            outputs[i] = bits ^ (bits >> last_shift)


@kernel_helper
def _advance(config: Ints, state: Ints, outputs: Ints) -> None:
    """Replace each generator's last output with its next one.

    For most kinds the last output is the whole state. The others keep theirs in `state`, which is
    indexed by [word, generator]. `p` and `q` are the first two constants of the kind.
    """
    kind = config[_KIND]
    p, q = u32(config[1]), u32(config[2])
    lanes = range(len(outputs))
    a, b, c, d = state[0], state[1], state[2], state[3]
    if kind == _FEEDBACK:  # `q` is all ones if the output's last shift must be undone, or else 0.
        for i in lanes:
            bits = u32(outputs[i] ^ (((outputs[i] >> u32(14)) ^ (outputs[i] >> u32(28))) & q))
            outputs[i] = _mulberry(u32(bits + p))
    elif kind == _XORSHIFT:  # Here and for _MWC, `p` holds the bits that a signed shift would set.
        for i in lanes:
            bits = u32(outputs[i] ^ (outputs[i] << u32(13)))
            bits = u32(bits ^ (bits >> u32(17)) ^ (p if bits >> u32(31) else u32(0)))
            outputs[i] = bits ^ (bits << u32(5))
    elif kind == _WRAPPING_LCG:
        mask = u32(config[_MODULUS] - 1)
        for i in lanes:
            outputs[i] = u32(u32(outputs[i] * p) + q) & mask
    elif kind == _DOUBLE_LCG:
        modulus = float(config[_MODULUS])
        for i in lanes:
            outputs[i] = _lcg_in_doubles(float(outputs[i]), float(p), float(q), modulus)
    elif kind == _MWC:
        for i in lanes:
            high = u32(a[i] >> u32(16) | (p if a[i] >> u32(31) else u32(0)))
            low = u32(b[i] >> u32(16) | (p if b[i] >> u32(31) else u32(0)))
            a[i] = high = u32(u32(36969) * u32(a[i] & u32(65535)) + high)
            b[i] = low = u32(u32(18000) * u32(b[i] & u32(65535)) + low)
            outputs[i] = u32(high << u32(16)) | u32(low & u32(65535))
    else:  # _SFC32
        for i in lanes:
            outputs[i] = u32(a[i] + b[i] + d[i])
        for i in lanes:
            a[i], d[i] = b[i] ^ b[i] >> u32(9), d[i] + u32(1)
        for i in lanes:
            b[i], c[i] = c[i] * u32(9), u32(c[i] << u32(21) | c[i] >> u32(11)) + outputs[i]


@kernel_helper
def _start(config: Ints, seeds: Ints, state: Ints, outputs: Ints) -> int:
    """Seed a generator with each of `seeds`, ready for `_mix_counts` or `_advance`.

    Return the number of the draw that `_advance` will make next. It is negative for a generator
    that throws away some outputs to warm up.
    """
    kind = config[_KIND]
    p, q = u32(config[1]), u32(config[2])
    lanes = range(len(seeds))
    a, b, c, d = state[0], state[1], state[2], state[3]
    for i in lanes:
        a[i] = outputs[i] = u32(seeds[i])
    if kind == _FEEDBACK:
        for i in lanes:
            outputs[i] ^= outputs[i] >> u32(14) & q
    elif kind == _DOUBLE_LCG:  # Its seed need not fit in 32 bits, so it makes its first draw here.
        modulus = float(config[_MODULUS])
        any_too_wide = False
        for i in lanes:
            outputs[i] = _lcg_in_doubles(float(seeds[i]), float(p), float(q), modulus)
            any_too_wide |= abs(seeds[i]) > 2**36
        for i in range(len(seeds) if any_too_wide else 0):  # These need the slow, exact remainder.
            outputs[i] = u32((seeds[i] * float(p) + float(q)) % modulus)
        return 1
    elif kind == _MWC:
        for i in lanes:
            a[i], b[i] = u32(u32(987654321) - a[i]), u32(u32(123456789) + a[i])
    elif kind == _SFC32:  # `p` says how one seed fills four words, and `q` is added to the counter.
        for i in lanes:
            if p == 0:
                b[i] = _murmur3(a[i])
                c[i] = _murmur3(b[i])
                d[i] = _murmur3(c[i]) + q
            elif p == 1:
                a[i], b[i], c[i], d[i] = 0x9E3779B9, 0x243F6A88, 0xB7E15162, a[i] + q
            else:
                b[i], c[i], d[i] = a[i], a[i], u32(1) + q
        return -int(config[3])
    return 0


@kernel_helper
def _count_wrong_faces(outputs: Ints, low: Any, width: Any, lives: Ints) -> None:
    """Take a life for each output that misses a face, given as a row of `face_ranges`."""
    low, width = u32(low), u32(width)
    if width:
        for i in range(len(outputs)):
            lives[i] = u8(lives[i] - min(u8(u32(outputs[i] - low) >= width), lives[i]))
    else:
        max_quotient = u32((u32(0xFFFFFFFF) - low) // u32(6))
        for i in range(len(outputs)):
            # This tests `output % 6 == low` without dividing. Multiplying by the inverse of 3 and
            # rotating by one bit gives a multiple of 6 its quotient, and others a larger number.
            third = u32(u32(outputs[i] - low) * u32(0xAAAAAAAB))
            missed = u8(u32(third >> u32(1) | third << u32(31)) > max_quotient)
            lives[i] = u8(lives[i] - min(missed, lives[i]))


@kernel_helper
def _append_matches(first: int, stride: int, lives: Ints, matches: Ints, count: int) -> int:
    """Append `first + i * stride` to `matches` for each `i` with a life left. Return the new count.

    Matches are rare, so eight lives are tested at a time.
    """
    eights = lives.view(u64)
    for eight in range(len(eights)):
        if eights[eight]:
            for i in range(8 * eight, 8 * eight + 8):
                if lives[i] and count < len(matches):
                    matches[count], count = first + i * stride, count + 1
    return count


@kernel_helper
def _test_block(
    config: Ints, seeds: Ints, dice: Ints, outputs: Ints, lives: Ints, scratch: Any
) -> None:
    """Roll each target die from a block of seeds, and take a life wherever its face is wrong.

    `seeds` is indexed by [stream, seed], and `dice` is `TargetDice.dice`.
    """
    state, packed, box, key = scratch
    kind = config[_KIND]
    size = len(outputs)
    next_draw = 0
    for die in range(len(dice)):
        stream_seeds = seeds[dice[die, 0]][:size]
        draw = dice[die, 1] + config[_SKIP]
        face = dice[die, 2]
        if die == 0 or dice[die, 0] != dice[die - 1, 0]:  # This die begins a new stream.
            next_draw = _start(config, stream_seeds, state, outputs)
            for i in range(size if kind >= _SEEDRANDOM else 0):
                packed[i] = stream_seeds[i]
                if kind == _SEEDRANDOM and lives[i]:
                    _write_decimal(stream_seeds[i], config[1], key)
                    packed[i] = _seedrandom_faces(key, box)
        if config[_STRIDE]:
            _mix_counts(config, state[0], u32((draw + 1) * config[_STRIDE]), outputs)
        elif kind == _SINE:
            for i in range(size):
                if lives[i]:
                    outputs[i] = _sine(stream_seeds[i] + draw, config[1] + config[2] / 10000)
        elif kind >= _SEEDRANDOM:  # A die beyond the packed ones is taken to be right.
            for i in range(size):
                outputs[i] = packed[i] >> 3 * draw & 7 if draw < _PACKED_FACES else face
        else:
            while next_draw <= draw:
                _advance(config, state, outputs)
                next_draw += 1
        _count_wrong_faces(outputs, config[_FACES + 2 * face], config[_FACES + 2 * face + 1], lives)
        if size == 1 and not lives[0]:
            return


@kernel_helper
def _apply_steps(steps: Ints, hashes: Ints, constants: Ints, seeds: Ints) -> None:
    """Fill `seeds` with what the rows of (operation, operand) in `steps` make of each hash."""
    lanes = range(len(hashes))
    for i in lanes:
        seeds[i] = hashes[i]
    for step in range(len(steps)):
        operation, operand = steps[step, 0], steps[step, 1]
        if operation == _END:
            return
        if operation == _ADD:
            for i in lanes:
                seeds[i] += operand
        elif operation == _ADD_PLACEHOLDER:
            for i in lanes:
                seeds[i] += constants[i]
        elif operation == _XOR:
            for i in lanes:
                seeds[i] = np.int32(seeds[i] ^ operand)
        elif operation == _XOR_PLACEHOLDER:
            for i in lanes:
                seeds[i] = np.int32(seeds[i] ^ constants[i])
        elif operation == _AND:
            for i in lanes:
                seeds[i] &= operand
        elif operation == _ABS:
            for i in lanes:
                seeds[i] = u32(abs(np.int32(seeds[i])))
        elif operation == _MURMUR3:
            for i in lanes:
                seeds[i] = _murmur3(u32(seeds[i]))
        elif operation == _GOLDEN:
            for i in lanes:
                seeds[i] = u32(u32(seeds[i]) * u32(2654435761))
        else:
            for i in lanes:
                seeds[i] = _apply_rare_step(operation, operand, seeds[i])


@kernel_helper
def _apply_rare_step(operation: int, operand: int, seed: int) -> int:
    if operation == _LOSSY_GOLDEN:
        product = seed * 2654435761.0
        return int(product - np.floor(product / 2.0**32) * 2.0**32)
    if operation == _MAGNITUDE:
        return abs(seed)
    if operation == _HALVE:
        return (seed & 0xFFFFFFFF) >> 1
    if operation == _PARK_MILLER:
        return (seed - (seed < 0 or seed % 0x7FFFFFFF == 0)) % 0x7FFFFFFF
    return seed % operand


@kernel_helper
def _fill_pairs(
    hashes: Ints, constants: Ints, first: int, block_hashes: Ints, block_constants: Ints
) -> None:
    """Fill a block with pairs of a hash and a constant, starting from pair number `first`.

    Pair `n` has constant `n // len(hashes)` and hash `n % len(hashes)`.
    """
    filled = 0
    while filled < len(block_hashes):
        constant, start = divmod(first + filled, len(hashes))
        hashes_left = hashes[start:]
        hash_slots, constant_slots = block_hashes[filled:], block_constants[filled:]
        count = min(len(hashes_left), len(hash_slots))
        for i in range(count):
            hash_slots[i], constant_slots[i] = hashes_left[i], constants[constant]
        filled += count


@allocating_kernel
def _try_combinations(
    hashes: Ints,
    constants: Ints,
    steps: Ints,
    configs: Ints,
    paired: Ints,
    dice: Ints,
    max_wrong: int,
    matches: Ints,
) -> int:
    """Do the work of `matching_combinations`, and return the number of matches.

    Each is written to `matches` as a flat index into [constant, hash, steps, config].
    """
    block = 1 if len(paired) else _BLOCK
    count = 0
    per_pair = len(steps) * len(configs)
    pairs = len(paired) or hashes.shape[1] * constants.shape[1]
    streams = range(len(hashes))

    tables = np.empty((3, len(hashes), block), i64)
    lives = np.zeros(max(block, 8), u8)
    block_hashes, block_constants, seeds = tables[0], tables[1], tables[2]
    outputs = np.empty(block, u32)
    state = np.zeros((4, block), u32)
    packed = np.zeros(block, i64)
    scratch = state, packed, np.empty(256, u8), np.zeros(24, np.uint16)

    for low in range(0, pairs, block):
        size = min(block, pairs - low)
        first_pair = low + low * len(paired)  # With `paired`, this walks along the diagonal.
        lives[size:] = 0
        for s in streams:
            _fill_pairs(
                hashes[s], constants[s], first_pair, block_hashes[s][:size], block_constants[s]
            )
        step_choices = (
            range(paired[low, 0], paired[low, 0] + 1) if len(paired) else range(len(steps))
        )
        for choice in step_choices:
            for s in streams:
                _apply_steps(steps[choice], block_hashes[s][:size], block_constants[s], seeds[s])
            config_choices = (
                range(paired[low, 1], paired[low, 1] + 1) if len(paired) else range(len(configs))
            )
            for config in config_choices:
                for i in range(size):
                    lives[i] = max_wrong + 1
                _test_block(configs[config], seeds, dice, outputs[:size], lives, scratch)
                first_index = low * per_pair + choice * len(configs) + config
                count = _append_matches(first_index, per_pair, lives, matches, count)
    return count


@kernel_helper
def _count_from(first: Any, stride: Any, values: Ints) -> None:
    value = u32(first)
    for i in range(len(values)):
        values[i] = value
        value = u32(value + u32(stride))


@kernel_helper
def _match_five_in_a_row(outputs: Ints, ranges: Ints, faces: Ints, lives: Ints) -> None:
    """Set `lives[i]` to whether the five outputs from `i` on lie in the five `ranges`.

    `faces` is scratch, for the face of each output.
    """
    by_remainder = ranges[0, 1] == 0
    for i in range(len(outputs)):
        faces[i] = u32(outputs[i] % u32(6)) if by_remainder else u64(outputs[i]) * u64(6) >> u64(32)
    # The wanted faces pass through `lives`, so that the last loop compares bytes with bytes.
    times, shift = (1, 0) if by_remainder else (6, 32)
    for die in range(5):
        lives[die] = ranges[die, 0] * times >> shift
    a, b, c, d, e = lives[0], lives[1], lives[2], lives[3], lives[4]
    for i in range(len(lives)):
        wrong = faces[i] ^ a | faces[i + 1] ^ b | faces[i + 2] ^ c | faces[i + 3] ^ d
        lives[i] = u8(wrong | faces[i + 4] ^ e) == 0


@allocating_kernel
def scan_states(
    config: Ints, first: int, stride: int, total: int, ranges: Ints, matches: Ints
) -> int:
    """Try `total` generator states, `stride` apart from `first` on, and return how many match.

    A state matches if its outputs lie in `ranges`, which has a row of `face_ranges` for each die.
    Those states are written to `matches`.

    For mulberry32 and splitmix32, `stride` must be the generator's own and there must be five
    dice. Neighbouring states then share all their outputs but one, so each is computed only once.
    """
    offsets, outputs = np.empty(_SCAN_BLOCK + 64, u32), np.empty(_SCAN_BLOCK + 64, u32)
    faces, lives = np.empty(_SCAN_BLOCK + 64, u8), np.empty(_SCAN_BLOCK, u8)
    block = outputs[:_SCAN_BLOCK]
    no_state = np.empty((4, 0), u32)
    count = 0
    _count_from(0, stride, offsets)
    for done in range(0, total, _SCAN_BLOCK):
        start = first + done * stride
        if config[_STRIDE]:
            _mix_counts(config, offsets, u32(start), outputs)
            _match_five_in_a_row(outputs, ranges, faces, lives)
        else:
            _count_from(start, stride, block)
            lives[:] = 1
            for die in range(len(ranges)):
                _advance(config, no_state, block)
                _count_wrong_faces(block, ranges[die, 0], ranges[die, 1], lives)
        lives[total - done :] = 0
        count = _append_matches(start, stride, lives, matches, count)
    return count

"""Searching every state of the 32-bit generators for one that deals a day's dice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.calibration import state_kernels as kernels
from yacht_sim.daily.calibration.sifting import Dealer
from yacht_sim.daily.recipes.generators import GENERATORS, MULBERRY_STEP, SPLITMIX_STEP
from yacht_sim.daily.recipes.steps import MASK

_CHUNK = 2**25
_MOST_STARTS = 4


@dataclass(frozen=True)
class _Space:
    """A generator as the kernels see it. A counter's states are `stride` apart."""

    step: kernels.Step
    stride: int = 0


_SPACES = {
    "mulberry32": _Space((kernels.MULBERRY, 0, 0, 0), MULBERRY_STEP),
    "lcg-9301": _Space((kernels.DOUBLE_LCG, 9301, 49297, 233280 - 1)),
    "lcg-16807": _Space((kernels.DOUBLE_LCG, 16807, 0, 2**31 - 2)),
    "lcg-48271": _Space((kernels.DOUBLE_LCG, 48271, 0, 2**31 - 2)),
    "lcg-1664525": _Space((kernels.WRAPPING_LCG, 1664525, 1013904223, MASK)),
    "lcg-1103515245": _Space((kernels.WRAPPING_LCG, 1103515245, 12345, 2**31 - 1)),
    "lcg-1103515245-lossy": _Space((kernels.DOUBLE_LCG, 1103515245, 12345, 2**31 - 1)),
    "mulberry32-feedback": _Space((kernels.FEEDBACK, MULBERRY_STEP, MASK, 0)),
    "mulberry32-output-feedback": _Space((kernels.FEEDBACK, MULBERRY_STEP, 0, 0)),
    "xorshift32": _Space((kernels.XORSHIFT, 0, 0, 0)),
    "xorshift32-signed": _Space((kernels.XORSHIFT, 0xFFFF8000, 0, 0)),
    "splitmix32": _Space((kernels.SPLITMIX, 0x21F0AAAD, 0x735A2D97, 15 << 8 | 15), SPLITMIX_STEP),
    "splitmix32-murmur": _Space(
        (kernels.SPLITMIX, 0x85EBCA6B, 0xC2B2AE35, 13 << 8 | 16), SPLITMIX_STEP
    ),
}
SEARCHED = tuple(Dealer(name, face) for face in ("floor", "modulo") for name in _SPACES)


@dataclass(frozen=True)
class Starts:
    """The counters, or else the first outputs, from which a dealer throws five given dice."""

    dealer: Dealer
    numbers: Ints

    def seeds(self) -> Ints:
        """For a generator that counts."""
        return (self.numbers.astype(np.int64) - _SPACES[self.dealer.generator].stride) & MASK

    def dealing(self, dice: Mapping[int, int], at: int, workers: int) -> list[int]:
        """The seeds that deal `dice`, by draw, but for one slip; the five come at draw `at`."""
        name, space = self.dealer.generator, _SPACES[self.dealer.generator]
        ranges, starts = _face_ranges(name, self.dealer.face), self.numbers
        if space.stride:
            starts = starts - np.uint32(at * space.stride & MASK)
        values, slips, made = starts.copy(), np.zeros(len(starts), np.uint8), 0
        for draw, face in sorted(dice.items()):
            if at <= draw < at + 5 or not len(starts):
                continue
            if space.stride:
                values = starts + np.uint32(draw * space.stride & MASK)
            for _ in range(1 if space.stride else draw - made):
                kernels.advance(space.step, values)
            made, (low, width) = draw, ranges[face - 1].tolist()
            slips += values - np.uint32(low) >= width if width else values % 6 != low
            starts, values, slips = starts[slips <= 1], values[slips <= 1], slips[slips <= 1]
        # Undoing a step takes a search, which a start that may well be chance does not earn.
        margin = len(self.numbers) * 6.0 ** (5 - len(dice)) * (1 if space.stride else 100)
        sure = starts[margin * (5 * len(dice)) ** slips.astype(int) < (99 if space.stride else 1)]
        return [
            s for start in sure[:_MOST_STARTS] for s in _seeds_before(name, int(start), workers)
        ]


def counts(dealer: Dealer) -> bool:
    """Whether its state only counts, so that its seeds follow from its starts with no search."""
    return bool(_SPACES[dealer.generator].stride)


def sieve(dealer: Dealer, roll: tuple[int, ...], workers: int) -> Starts:
    name, space = dealer.generator, _SPACES[dealer.generator]
    # The lowest bit of these only alternates, which rules most rolls out at a glance.
    alternates = dealer.face == "modulo" and space.step[0] == kernels.WRAPPING_LCG
    if alternates and any((before - after) % 2 == 0 for before, after in pairwise(roll)):
        return Starts(dealer, np.zeros(0, np.uint32))
    with progress(f"Searching every state of {name}", 1000) as advance:
        ranges = _face_ranges(name, dealer.face)
        return Starts(dealer, _sieve_opening(space, ranges, roll, name, workers, advance))


def _seeds_before(name: str, start: int, workers: int) -> list[int]:
    """Not every step can be undone by algebra, but every one can be by trying all states."""
    space, modulus = _SPACES[name], GENERATORS[name].modulus
    if space.stride:
        return [(start - space.stride) & MASK]
    seeds = range(2**32 if modulus > 2**30 else modulus)
    found = _sieve(kernels.sieve_chain, space, seeds, np.array([[start, 1]]), workers)
    if name == "mulberry32-feedback":
        found ^= found >> 14 ^ found >> 28
    return sorted(map(int, found))


def _face_ranges(name: str, face: str) -> Ints:
    """For each face, (lowest output, how many) or else (remainder by six, 0)."""
    if face == "modulo":
        return np.array([(remainder, 0) for remainder in range(6)])
    bounds = -(-np.arange(7) * GENERATORS[name].modulus // 6)
    return np.column_stack([bounds[:-1], np.diff(bounds)])


def _sieve_opening(
    space: _Space,
    ranges: Ints,
    opening: tuple[int, ...],
    name: str,
    workers: int,
    advance: Callable[[int], None],
) -> Ints:
    """The counters, or else the first outputs, from which the first five dice come."""
    faces = ranges[np.array(opening) - 1]
    if space.stride:
        counters = range(0, 2**32 * space.stride, space.stride)
        return _sieve(kernels.sieve_counter, space, counters, faces, workers, advance)
    # The output is the state, so only the sixth that shows the first die need be tried.
    low, width = faces[0].tolist()
    outputs = range(low, low + width) if width else range(low, GENERATORS[name].modulus, 6)
    return _sieve(kernels.sieve_chain, space, outputs, faces[1:], workers, advance)


def _sieve(
    sieve: Callable[..., int],
    space: _Space,
    numbers: range,
    faces: Ints,
    workers: int,
    advance: Callable[[int], None] = lambda thousandths: None,
) -> Ints:
    work = partial(_sieve_chunk, sieve, space, faces)
    chunks = [numbers[start : start + _CHUNK] for start in range(0, len(numbers), _CHUNK)]
    found = [work(numbers[:0])]  # any compiling happens here, on the thread that Ctrl-C reaches
    for done, survivors in enumerate(run_jobs(work, chunks, workers)):
        found.append(survivors)
        advance(1000 * (done + 1) // len(chunks) - 1000 * done // len(chunks))
    return np.concatenate(found)


def _sieve_chunk(sieve: Callable[..., int], space: _Space, faces: Ints, numbers: range) -> Ints:
    found = np.empty(len(numbers) + 1, np.uint32)  # only the pages that get written are mapped
    count = sieve(space.step, numbers.start & MASK, numbers.step, len(numbers), faces, found)
    return found[:count].copy()

"""Searching every state of the 32-bit generators for one that deals a day's dice."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.calibration import kernels
from yacht_sim.daily.calibration.evidence import Layout, Sighting
from yacht_sim.daily.generators import GENERATORS, MULBERRY_STEP, SPLITMIX_STEP
from yacht_sim.daily.hashes import MASK
from yacht_sim.daily.recipe import FACE_MAPPINGS, Recipe

_CHUNK = 2**25


@dataclass(frozen=True)
class _Space:
    """A generator as the kernels see it. A counter's states are `stride` apart."""

    step: kernels.Step
    stride: int = 0


_SPACES = {
    "mulberry32": _Space((kernels.MULBERRY, 0, 0, 0), MULBERRY_STEP),
    "lcg-9301": _Space((kernels.DOUBLE_LCG, 9301, 49297, 233280 - 1)),
    "lcg-16807": _Space((kernels.DOUBLE_LCG, 16807, 0, 2**31 - 2)),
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
SEARCHED = tuple(_SPACES)
STATES_SEARCHED = len(FACE_MAPPINGS) * sum(GENERATORS[name].modulus for name in SEARCHED)


def search_states(
    sighting: Sighting, workers: int, generators: Iterable[str] = SEARCHED
) -> Iterator[list[Recipe]]:
    """For each state that deals the sighting, a one-day recipe for each seed that leads to it."""
    searches = [(name, face) for face in FACE_MAPPINGS for name in generators]
    with progress("Searching every state", 1000 * len(searches)) as advance:
        for name, face in searches:
            space, ranges = _SPACES[name], _face_ranges(name, face)
            starts = _sieve_opening(space, ranges, sighting.dice[:5], name, workers, advance)
            matches = {
                int(start)
                for layout in sighting.distinct_layouts
                for start in _dealing(space, ranges, starts, layout)
            }
            for start in sorted(matches):
                if seeds := _seeds_before(name, start, workers):
                    yield [Recipe(None, generator=name, face=face, add=seed) for seed in seeds]


def seeds_a_draw_earlier(name: str, seed: int, workers: int) -> list[int]:
    if name == "mulberry32-feedback":
        seed ^= seed >> 14  # the kernels know that generator by its outputs
    return _seeds_before(name, seed, workers)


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


def _dealing(space: _Space, ranges: Ints, starts: Ints, layout: Layout) -> Ints:
    """Those of `starts` that go on to deal the whole layout."""
    values, at = starts.copy(), 0
    for position, face in layout:
        if space.stride:
            values = starts + np.uint32(position * space.stride & MASK)
        for _ in range(1 if space.stride else position - at):
            kernels.advance(space.step, values)
        at = position
        if position >= 5:
            low, width = ranges[face - 1].tolist()
            shows = values - np.uint32(low) < width if width else values % 6 == low
            starts, values = starts[shows], values[shows]
    return starts

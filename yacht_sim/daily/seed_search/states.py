"""Trying every state of a 32-bit generator, to find the seeds that deal a day's dice."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.layout import Address
from yacht_sim.daily.recipes.steps import MASK
from yacht_sim.daily.seed_search.bulk import Roller, dealing, probe_of
from yacht_sim.daily.seed_search.seed_kernels import scan_states

_STATES_A_JOB = 2**25
_MOST_SEEDS = 4
_DICE_IN_TURN = (13, 60)  # few states pass the first


@dataclass(frozen=True)
class Scan:
    """All the ways in which a roller can throw one roll: about half a million.

    If its state only counts, `seeds` are those that start with that roll. If not, they are those
    that start with the roll's second die, and going back one more draw takes another scan.
    """

    roller: Roller
    seeds: Ints
    workers: int

    def dealing(self, dice: Mapping[int, int], at: int, slips: int) -> list[int]:
        """The seeds that deal these faces, by draw, if the roll was thrown from draw `at`."""
        stride = GENERATORS[self.roller.generator].stride
        seeds, drawn = (self.seeds - at * stride) & MASK, int(not stride)
        # That second scan takes seconds, so it is not spent on a seed that chance may have given.
        room = 6.0 ** (min(len(dice), 60) - 5) / max(len(seeds), 1) * (99 if stride else 0.01)
        later = [(Address((), n - drawn), face) for n, face in sorted(dice.items())[drawn:]]
        for count in _DICE_IN_TURN if room > 1 else ():
            probe, slips = probe_of(later[:count]), slips * (room > 5 * len(dice))
            seeds = seeds[dealing(seeds[None], (), self.roller, probe, slips)]
        found = seeds[: _MOST_SEEDS if room > 1 else 0].tolist()
        if stride:
            return list(found)
        return [first for seed in found for first in _before(self.roller, seed, self.workers)]


def scan(roller: Roller, roll: tuple[int, ...], workers: int) -> Scan:
    generator, faces = GENERATORS[roller.generator], face_ranges(roller)[np.array(roll) - 1]
    if generator.alternates(roller.face) and any((a - b) % 2 == 0 for a, b in pairwise(roll)):
        return Scan(roller, np.zeros(0, np.int64), workers)
    if stride := generator.stride:
        counts = matching(roller, range(0, 2**32 * stride, stride), faces, workers)
        return Scan(roller, (counts - stride) & MASK, workers)
    # The output is the state, so only the sixth that shows the first die need be tried.
    low, width = faces[0].tolist()
    outputs = range(low, low + width) if width else range(low, generator.modulus, 6)
    return Scan(roller, _as_seeds(roller, matching(roller, outputs, faces[1:], workers)), workers)


def matching(roller: Roller, states: range, faces: Ints, workers: int) -> Ints:
    """Those of `states` whose outputs lie in the ranges `faces`."""
    row = np.array(roller.row())

    def work(some: range) -> Ints:
        found = np.empty(len(some), np.int64)  # only the pages that get written are mapped
        count = scan_states(row, some.start & MASK, some.step, len(some), faces, found)
        return found[:count] & MASK

    jobs = [states[low : low + _STATES_A_JOB] for low in range(0, len(states), _STATES_A_JOB)]
    found = [work(states[:0])]  # any compiling happens here, on the thread that Ctrl-C reaches
    with progress(f"Searching every state of {roller.generator}", len(jobs)) as advance:
        for some in run_jobs(work, jobs, workers):
            found.append(some)
            advance(1)
    return np.concatenate(found)


@functools.lru_cache(maxsize=64)
def _before(roller: Roller, seed: int, workers: int) -> list[int]:
    """Not every step can be undone by algebra, but every one can be by trying all states."""
    modulus, output = GENERATORS[roller.generator].modulus, seed ^ seed >> 14 & _fed_back(roller)
    states = range(2**32 if modulus > 2**30 else modulus)
    return sorted(
        _as_seeds(roller, matching(roller, states, np.array([[output, 1]]), workers)).tolist()
    )


def _as_seeds(roller: Roller, outputs: Ints) -> Ints:
    """The seeds that go on as a generator does after these outputs."""
    return np.asarray(outputs ^ (outputs >> 14 ^ outputs >> 28) & _fed_back(roller))


def _fed_back(roller: Roller) -> int:
    """A mask for the one kind whose output is its state xored with itself shifted by 14."""
    kind, *constants = GENERATORS[roller.generator].kernel
    return int(constants[1]) if kind == "FEEDBACK" else 0


def face_ranges(roller: Roller) -> Ints:
    return np.array(roller.row()[-12:]).reshape(6, 2)

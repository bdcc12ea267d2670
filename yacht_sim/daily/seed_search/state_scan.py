"""Finding one date's seed by trying every state of a 32-bit generator.

The search for how the game computes its dice turns to this when no known method fits, because it
needs no idea of how the game made the seed. A scan keeps the states that throw one observed roll,
about half a million of the 2**32, and the date's other dice then narrow those to one or two.

Some generators, such as mulberry32, have a *stride*: each draw (random number) only adds that fixed
amount to the state. They are the quickest to scan, and can be stepped backwards by subtraction.

A game may reseed during a run, as with `seed + 7919 * stage`. There the stage is a counter, and
7919 is its factor. A layout is one guess at when the game reseeds. It gives each die an address:
the values of the counters, which are all 0 for the first seed, and the number of the draw.
"""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH
from yacht_sim.daily.recipes.layout import ONE_STREAM_LAYOUTS, SIMPLE_RESEEDING_LAYOUTS, Address
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import MASK_32
from yacht_sim.daily.seed_search.choices import unique
from yacht_sim.daily.seed_search.search_input import Fit, SearchInput
from yacht_sim.daily.seed_search.seed_kernels import (
    GeneratorConfig,
    TargetDice,
    matching_seeds,
    scan_states,
)
from yacht_sim.daily.seed_search.solve_factors import FACTOR_LIMIT, FactorSearch, factors_to_try
from yacht_sim.game.dice import Faces

_STATES_PER_JOB = 2**25
_MIN_DICE_FOR_A_SEED = 15
_MAX_SEEDS = 4
# Seeds are tested on a few dice first, which rules out nearly all of them, and then on many.
_FEW_DICE, _MANY_DICE = 13, 60
# How many wrong seeds may be expected to pass the test by chance. With a stride they cost nothing,
# and are ruled out later. Without one, each costs a second scan, which takes seconds.
_FALSE_SEEDS_WITH_STRIDE, _FALSE_SEEDS_WITHOUT = 99, 0.01


class ScanResult(NamedTuple):
    fits: list[Fit]  # each deals all of the date's runs; the fewest faults come first
    first_seeds: list[Recipe]  # each deals the dice at least until the game first reseeds


def scan_for_seeds(
    inputs: SearchInput, config: GeneratorConfig, *, thorough: bool, first_die: int = 0
) -> ScanResult:
    """Find the seeds that deal the runs in `inputs`, which must all be of one date.

    The scan is for the roll that starts at index `first_die` of the first run's dice. If no seed
    deals whole runs, the game may reseed, so factors are sought for the seeds that were found.
    It may even reseed too soon for its first seed to be singled out. A `thorough` search therefore
    seeks factors for every seed that throws the roll.
    """
    roll = inputs.runs[0].dice[first_die : first_die + 5]
    scan = _scan_for_roll(config, roll, inputs.workers)
    seeds = unique(_first_seeds(inputs, scan, first_die))
    seedless = Recipe(None, NO_HASH, *config)
    recipes = [replace(seedless, number=seed) for seed in seeds]
    fits = [fit for recipe in recipes for fit in inputs.find_fits(recipe)]

    try_all = thorough and GENERATORS[config.generator].stride
    possible_seeds = scan.seeds if try_all else np.array(seeds)
    if len(possible_seeds) and first_die == 0 and not inputs.convincing_fits(fits):
        factors = factors_to_try(inputs.prior, (), FACTOR_LIMIT)
        search = FactorSearch(inputs, {inputs.first_date: possible_seeds}, (), config, factors)
        with_factors = search.find_fits(
            SIMPLE_RESEEDING_LAYOUTS,
            lambda index: replace(seedless, number=possible_seeds.item(index)),
        )
        fits = inputs.convincing_fits(with_factors) or fits
    return ScanResult(sorted(fits, key=lambda fit: fit.faults), recipes)


@dataclass(frozen=True)
class _Scan:
    """Every way in which a generator can throw one roll.

    For a generator with a stride, such as mulberry32, `seeds` are those that start with that roll.
    For any other they are those that start with the roll's second die, and going back one more
    draw takes another scan.
    """

    config: GeneratorConfig
    seeds: Ints
    workers: int

    def seeds_for(self, faces: Mapping[int, int], roll_draw: int, allow_typo: bool) -> list[int]:
        """Return a few seeds that deal `faces`, which maps draws to faces.

        `roll_draw` is the draw at which the scanned roll began.
        """
        stride = GENERATORS[self.config.generator].stride
        # Each die beyond the scanned five leaves a sixth of the wrong seeds. `margin` is how many
        # times fewer of them should be left than can be put up with.
        margin = 6.0 ** (min(len(faces), _MANY_DICE) - 5) / max(len(self.seeds), 1)
        margin *= _FALSE_SEEDS_WITH_STRIDE if stride else _FALSE_SEEDS_WITHOUT
        if margin <= 1:
            return []
        # Excusing one typing mistake lets more seeds pass: any die could show five other faces.
        max_wrong = 1 if allow_typo and margin > 5 * len(faces) else 0

        seeds = (self.seeds - roll_draw * stride) & MASK_32
        draws_made = 0 if stride else 1
        remaining = sorted(faces.items())[draws_made:]
        dice = [(Address((), draw - draws_made), face) for draw, face in remaining]
        for count in (_FEW_DICE, _MANY_DICE):
            target = TargetDice.from_faces(dice[:count])
            seeds = seeds[matching_seeds(seeds[None], (), self.config, target, max_wrong)]
        matches: list[int] = seeds[:_MAX_SEEDS].tolist()
        if stride:
            return matches
        return [seed for later in matches for seed in _step_back(self.config, later, self.workers)]


class _FirstStream(NamedTuple):
    """The observed dice that come from a run's first seed, according to some layout."""

    length: int
    faces: tuple[tuple[int, int], ...]  # pairs of a draw and its face
    roll_draw: int  # the draw at which the scanned roll began
    never_reseeds: bool


def _first_seeds(inputs: SearchInput, scan: _Scan, first_die: int) -> Iterator[int]:
    """Yield the seeds that deal the first stream under any layout, the longest stream first."""
    streams = set()
    for layout in (
        ONE_STREAM_LAYOUTS if first_die else ONE_STREAM_LAYOUTS + SIMPLE_RESEEDING_LAYOUTS
    ):
        addresses = inputs.runs[0].addresses(layout).dice
        all_faces = inputs.faces_by_address(inputs.first_date, layout)
        faces = tuple((draw, face) for (key, draw), face in all_faces.items() if not any(key))
        if len(faces) >= _MIN_DICE_FOR_A_SEED and len(addresses) >= first_die + 5:
            roll_draw = addresses[first_die].draw
            streams.add(_FirstStream(len(faces), faces, roll_draw, layout in ONE_STREAM_LAYOUTS))
    for stream in sorted(streams, reverse=True):
        # If a typo were allowed in a short stream, some seed would fit it by chance, and there
        # would be no later dice from that seed to expose it.
        allow_typo = stream.never_reseeds
        yield from scan.seeds_for(dict(stream.faces), stream.roll_draw, allow_typo)


def _scan_for_roll(config: GeneratorConfig, roll: Faces, workers: int) -> _Scan:
    generator = GENERATORS[config.generator]
    if generator.alternates_parity(config.face) and any(a % 2 == b % 2 for a, b in pairwise(roll)):
        return _Scan(config, np.zeros(0, np.int64), workers)  # Its faces are odd and even by turns.
    ranges = config.face_ranges()[np.array(roll) - 1]
    if stride := generator.stride:
        # A stride is odd, so its multiples cover every state. In this order each state follows the
        # one before it, which lets the kernel use each output for five rolls.
        states = matching_states(config, range(0, 2**32 * stride, stride), ranges, workers)
        return _Scan(config, (states - stride) & MASK_32, workers)
    # The other generators' next state follows from their last output, so the scan can take outputs
    # in place of states. It need try only those that show the first die.
    # A width of 0 means that faces are taken modulo 6, and `low` is then the remainder.
    low, width = ranges[0].tolist()
    first_outputs = range(low, low + width) if width else range(low, generator.modulus, 6)
    outputs = matching_states(config, first_outputs, ranges[1:], workers)
    return _Scan(config, _outputs_to_seeds(config, outputs), workers)


def matching_states(config: GeneratorConfig, states: range, ranges: Ints, workers: int) -> Ints:
    """Return the states whose outputs lie in `ranges`, which has a row for each draw in turn.

    The rows are as in `GeneratorConfig.face_ranges`. States are taken modulo 2**32.
    """
    config_row = np.array(config.kernel_row())

    def scan_part(part: range) -> Ints:
        matches = np.empty(len(part), np.int64)  # Only the pages that get written take up memory.
        count = scan_states(config_row, part.start & MASK_32, part.step, len(part), ranges, matches)
        return matches[:count] & MASK_32

    starts = range(0, len(states), _STATES_PER_JOB)
    parts = [states[start : start + _STATES_PER_JOB] for start in starts]
    # An empty part runs on this thread first, so that Ctrl-C can interrupt any compiling.
    results = [scan_part(states[:0])]
    with progress(f"Searching every state of {config.generator}", len(parts)) as advance:
        for result in run_jobs(scan_part, parts, workers):
            results.append(result)
            advance(1)
    return np.concatenate(results)


@functools.lru_cache(maxsize=64)
def _step_back(config: GeneratorConfig, seed: int, workers: int) -> list[int]:
    """Return the seeds that lead to `seed` after one draw.

    Not every generator can be run backwards by algebra, so this tries all the states.
    """
    modulus = GENERATORS[config.generator].modulus
    states = range(2**32 if modulus > 2**30 else modulus)
    output = seed ^ ((seed >> 14) & _last_shift_mask(config))
    just_that_output = np.array([[output, 1]])
    previous_outputs = matching_states(config, states, just_that_output, workers)
    return sorted(_outputs_to_seeds(config, previous_outputs).tolist())


def _outputs_to_seeds(config: GeneratorConfig, outputs: Ints) -> Ints:
    """Return the generator's state after each output, which is the seed that carries on from it."""
    # On 32 bits, this undoes `output = state ^ (state >> 14)`. With a mask of 0 it changes nothing.
    return np.asarray(outputs ^ (((outputs >> 14) ^ (outputs >> 28)) & _last_shift_mask(config)))


def _last_shift_mask(config: GeneratorConfig) -> int:
    """Return all ones if the generator's output is `state ^ state >> 14`, or 0 if it is `state`."""
    # Only a miscopied mulberry32 can have such a shift, and its second constant is this mask.
    kind, *constants = GENERATORS[config.generator].kernel_spec
    return int(constants[1]) if kind == "FEEDBACK" else 0

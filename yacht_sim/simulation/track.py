"""A table laid out as the arrays that the simulator's kernels read."""

import functools
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints, frozen
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_ROLL, KEEPS, landings
from yacht_sim.simulation.kernels import GUIDE_STEPS, HEAT_BITS, RELIC_ROLL, roll_number
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.runmap import RunMap

_NEVER_PASSED = 2**32 - 1


class Track(NamedTuple):
    stages: int
    play_keys: Ints  # [situation] the `roll_number` of its first roll
    relic_keys: Ints  # [situation] and of its relic
    cuts: Ints  # [situation] of its leg's relics
    keep_table_of: Ints  # [situation], or for a steered table [place in its split map]
    keep_tables: Ints  # [sheet, reroll, roll] a keep's word, or where its mix starts in `Toss`
    fickle: Flags  # [situation] whether it might reroll a hand it had confirmed
    links: Ints  # as in the run's map
    gains: Ints  # [situation, hand] what to add to a ticket, in the tickets' own type
    arrivals: Ints  # [place in the map, relic] the queue to join
    roll_at: Ints  # for every keep in turn, the roll that each throw lands on
    exit_at: Ints  # the same again for each relic, but numbering relic and hand in one byte


class Toss(NamedTuple):
    """The mixes end to end, each padded to a width that is a power of two."""

    width: int
    shift: int  # leaves the top bits of a draw, by which the guide is read
    guide: Ints  # [mix, top bits] a slot that is not past the one drawn; empty at a width of 2
    cuts: Ints
    words: Ints


class Course(NamedTuple):
    """Only a table that reads the total has `steer`, and only one that mixes has `toss`."""

    track: Track
    steer: Ints | None  # [situation of the split map, exit] the next one
    toss: Toss | None


def lay_course(policy_arrays: PolicyArrays) -> Course:
    """Every array is writable, as after a trip to a worker, so that one compiled kernel serves."""
    run_map, (roll_at, words) = policy_arrays.map.base, landing_words()
    relics = np.arange(run_map.next_entries.shape[1])[:, None]
    toss = _toss(policy_arrays) if policy_arrays.mixed else None
    entries = np.arange(len(toss.words), dtype=np.uint32)[:: toss.width] if toss else words
    track = Track(
        run_map.rules.stages,
        *draws_of(run_map),
        policy_arrays.keep_table_of.astype(np.uint32),
        np.ascontiguousarray(entries[policy_arrays.keep_tables[:, ::-1]]),
        _fickle(policy_arrays),
        run_map.links.copy(),
        _gains(run_map),
        arrivals_of(run_map),
        roll_at.copy(),
        (relics * len(HANDS) + run_map.hand_of_roll[roll_at]).astype(np.uint8).ravel(),
    )
    return Course(track, None if policy_arrays.map is run_map else _steer(policy_arrays.map), toss)


def draws_of(run_map: RunMap) -> tuple[Ints, Ints, Ints]:
    """A track's `play_keys`, `relic_keys` and `cuts`."""
    stages, stage_entries = run_map.stage_of[: len(run_map)], run_map.stage_entry_of[: len(run_map)]
    return (
        roll_number(stages, run_map.rules.plays - run_map.plays_left, 0),
        roll_number(stages, 0, RELIC_ROLL),
        draw_cuts(run_map.base.next_chances)[stage_entries, :-1].copy(),
    )


def draw_cuts(chances: Floats) -> Ints:
    """[..., option]: a 32-bit draw picks the option numbered by how many of these it passes."""
    to_come = chances[..., ::-1].cumsum(axis=-1)[..., ::-1] > chances
    cuts = np.ceil(chances.cumsum(axis=-1) * 2**32) - 1
    return np.where(to_come, cuts.clip(0, _NEVER_PASSED), _NEVER_PASSED).astype(np.uint32)


@functools.cache
def landing_words() -> tuple[Ints, Ints]:
    """The rolls that every keep's throws land on, end to end; and each keep's word."""
    each = [landings(keep) for keep in range(len(KEEPS))]
    throws = np.array([len(rolls) for rolls in each])
    words = throws << 16 | throws.cumsum() - throws
    return frozen(np.concatenate(each)), frozen(words.astype(np.uint32))


def _toss(policy_arrays: PolicyArrays) -> Toss:
    width = 1 << (policy_arrays.mixes.keeps.shape[1] - 1).bit_length()
    keeps, chances = policy_arrays.mixes.padded(0, width)
    cuts, shift = draw_cuts(chances), 33 - (width * GUIDE_STEPS).bit_length()
    guide = _guide(cuts, shift) if width > 2 else np.empty(0, np.uint8)
    return Toss(width, shift, guide, cuts.ravel(), landing_words()[1][keeps].ravel())


def _guide(cuts: Ints, shift: int) -> Ints:
    """How many cuts a draw surely passes, but never so many that fewer than two slots are left."""
    firsts = np.zeros((len(cuts), (1 << 32 - shift) + 1), np.uint8)
    for column in cuts.T[:-2]:
        firsts[np.arange(len(cuts)), (column >> shift) + 1] += 1
    return firsts[:, :-1].cumsum(axis=1, dtype=np.uint8).ravel()


def _steer(split_map: RunMap) -> Ints:
    """A run that is over goes anywhere, as it is not looked up again."""
    onward = arrivals_of(split_map)[split_map.links].transpose(0, 2, 1)
    return np.ascontiguousarray(onward.reshape(len(split_map), -1))


def _fickle(policy_arrays: PolicyArrays) -> Flags:
    keeps, chances = policy_arrays.mixes
    may_confirm, may_throw = (
        np.asarray(((chances > 0) & kind).any(axis=1))[policy_arrays.keep_tables]
        for kind in (keeps >= FIRST_ROLL, keeps < FIRST_ROLL)
    )
    fickle = (may_confirm[:, 1:] & may_throw[:, :-1]).sum(axis=(1, 2))[policy_arrays.keep_table_of]
    return (
        np.bincount(policy_arrays.map.base_node[: len(fickle)], fickle, len(policy_arrays.map.base))
        > 0
    )


def _gains(run_map: RunMap) -> Ints:
    """Narrow tickets halve the memory that a heat moves, so are used when every total fits."""
    narrow = run_map.most_to_come[0] < 2 ** (32 - HEAT_BITS)
    gains = run_map.gains.astype(np.uint64) << HEAT_BITS
    return gains.astype(np.uint32) if narrow else gains


def arrivals_of(run_map: RunMap) -> Ints:
    """A cleared leg leads straight on to the next, and a run that is over to its last queue."""
    over, stages = len(run_map), run_map.stage_of[run_map.cleared, None]
    arrivals = np.empty((run_map.node_count, run_map.next_entries.shape[1]), np.uint32)
    arrivals[:over] = np.arange(over)[:, None]
    won = stages == run_map.rules.stages
    arrivals[run_map.cleared] = np.where(won, over + stages, run_map.next_entries)
    arrivals[run_map.lost] = over + run_map.stage_of[run_map.lost, None] - 1
    return arrivals

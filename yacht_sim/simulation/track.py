"""A table laid out as the arrays that the simulator's kernels read."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Ints, frozen
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_ROLL, KEEPS, landings
from yacht_sim.simulation.kernels import HEAT_BITS
from yacht_sim.strategy.playbook import Playbook
from yacht_sim.strategy.runmap import RunMap

_NEVER_PASSED = 2**32 - 1


class Track(NamedTuple):
    stages: int
    stage_of: Ints  # [situation]
    play_of: Ints  # [situation]
    keeps: Ints  # [situation, reroll, roll] a keep's word
    fickle: Flags  # [situation] whether it would reroll a hand it had confirmed
    cuts: Ints  # [situation] its leg's `relic_cuts`, padded
    links: Ints  # as in the run's map
    gains: Ints  # [situation, hand] what to add to a ticket, in the tickets' own type
    arrivals: Ints  # [place in the map, relic] the queue to join
    roll_at: Ints  # for every keep in turn, the roll that each throw lands on
    exit_at: Ints  # the same again for each relic, but numbering relic and hand in one byte


def lay_track(playbook: Playbook) -> Track:
    """Every array is writable, as after a trip to a worker, so that one compiled kernel serves."""
    run_map, (roll_at, words) = playbook.map, _landings()
    relics = np.arange(run_map.next_entries.shape[1])[:, None]
    keeps = playbook.keeps()[:, ::-1]
    return Track(
        run_map.rules.stages,
        run_map.stage_of[: len(run_map)].copy(),
        run_map.rules.plays - run_map.plays_left,
        np.ascontiguousarray(words[keeps]),
        _fickle(keeps),
        _cuts(run_map)[run_map.leg_of[: len(run_map)]],
        run_map.links.copy(),
        _gains(run_map),
        _arrivals(run_map),
        roll_at.copy(),
        (relics * len(HANDS) + run_map.hand_of_roll[roll_at]).astype(np.uint8).ravel(),
    )


def relic_cuts(chances: Iterable[float]) -> list[int]:
    """A 32-bit draw picks the relic whose number is the count of these that it passes."""
    cuts = np.ceil(np.cumsum(list(chances))[:-1] * 2**32) - 1
    return [int(cut) for cut in cuts.clip(0, _NEVER_PASSED)]


@functools.cache
def _landings() -> tuple[Ints, Ints]:
    each = [landings(keep) for keep in range(len(KEEPS))]
    throws = np.array([len(rolls) for rolls in each])
    words = throws << 16 | throws.cumsum() - throws
    return frozen(np.concatenate(each)), frozen(words.astype(np.uint32))


def _fickle(keeps: Ints) -> Flags:
    confirms = keeps >= FIRST_ROLL
    return np.asarray((confirms[:, :-1] & ~confirms[:, 1:]).any(axis=(1, 2)))


def _cuts(run_map: RunMap) -> Ints:
    cuts = np.full_like(run_map.next_entries[:, 1:], _NEVER_PASSED)
    for row, leg in zip(cuts, run_map.legs, strict=True):
        its_cuts = relic_cuts(way.chance for way in leg.ways)
        row[: len(its_cuts)] = its_cuts
    return cuts


def _gains(run_map: RunMap) -> Ints:
    """Narrow tickets halve the memory that a heat moves, so are used when every total fits."""
    narrow = run_map.most_to_come[0] < 2 ** (32 - HEAT_BITS)
    gains = run_map.gains.astype(np.uint64) << HEAT_BITS
    return gains.astype(np.uint32) if narrow else gains


def _arrivals(run_map: RunMap) -> Ints:
    """A cleared leg leads straight on to the next, and a run that is over to its last queue."""
    over, stages = len(run_map), run_map.stage_of[run_map.cleared, None]
    arrivals = np.empty((run_map.places, run_map.next_entries.shape[1]), np.uint32)
    arrivals[:over] = np.arange(over)[:, None]
    won = stages == run_map.rules.stages
    arrivals[run_map.cleared] = np.where(won, over + stages, run_map.next_entries)
    arrivals[run_map.lost] = over + stages - 1
    return arrivals

"""What each hand does in each situation, in the form that the planner's kernel reads.

Hands that lead to the same place form a *group*, of which only the one that gains most can be
best. Its gains are a base plus a scale times a *worth*, so one group serves every multiplier.
"""

import functools
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.game.hands import HANDS
from yacht_sim.strategy.runmap import RunMap

OUTSIDE = -1  # the worth of a hand that is not in the group; also no group at all


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The arrays by [situation, hand] are filled at the first hand of each group."""

    worths: Ints  # [group, hand]
    groups: Ints
    places: Ints  # counted within the leg: its situations, then lost, then cleared
    bases: Floats
    scales: Floats


@functools.lru_cache(maxsize=16)
def outcomes_of(run_map: RunMap, by_hand: bool) -> Outcomes:
    """If the relic goes `by_hand`, each hand that clears a leg has a place of its own."""
    links, gains = run_map.links.astype(np.intp), run_map.gains
    spans = np.array(
        [(stage_entry.span.start, stage_entry.span.stop) for stage_entry in run_map.stage_entries]
    )
    spans = spans[run_map.stage_entry_of[: len(run_map)]]
    first, size = spans[:, :1], spans[:, 1:] - spans[:, :1]
    cleared = (links < run_map.lost.start) * (1 + by_hand * np.arange(len(HANDS)))
    places = np.where(links < len(run_map), links - first, size + cleared)

    leaders = (places[:, :, None] == places[:, None, :]).argmax(axis=2)
    kinds, kind_of = np.unique(np.hstack([leaders, gains]), axis=0, return_inverse=True)
    numbers: dict[tuple[int, ...], int] = {}
    groups = np.full((len(kinds), len(HANDS)), OUTSIDE)
    bases, scales = np.zeros((2, *groups.shape))
    for kind, (leader_of, gain) in enumerate(kinds.reshape(-1, 2, len(HANDS))):
        for leader in set(leader_of.tolist()):
            members = leader_of == leader
            base = bases[kind, leader] = gain[members].min()
            scale = scales[kind, leader] = max(np.gcd.reduce(gain[members] - base), 1)
            worths = np.where(members, (gain - base) // scale, OUTSIDE)
            groups[kind, leader] = numbers.setdefault(tuple(worths.tolist()), len(numbers))

    table, at = np.array(list(numbers)), kind_of.ravel()
    narrow = table.astype(np.int32) if table.max() < 2**31 else table  # converts twice as fast
    return Outcomes(narrow, groups[at], places, bases[at], scales[at])

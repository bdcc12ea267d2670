"""Group the hands that lead to the same next situation, so that the planner tries fewer of them.

A situation is the stage, plays left, score and relics as a play begins. The run map lists every
situation, with what each hand gains there and where it leads.

Suppose that a stage needs 2 more points. Every hand from Two Pair up clears it, so among those
hands only the reachable one that gains most can be the best. The planner finds that hand once for
each group, and then tries one hand from each group instead of all nine.

A hand's gain is stored as `base + scale * relative gain`. Gains of 4, 6 and 10 and gains of 6, 9
and 15 both have the relative gains 0, 1 and 3. So situations that differ only in their multiplier
share a group, and its best hand is found once for all of them.
"""

import functools
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.game.hands import HANDS
from yacht_sim.strategy.runmap import RunMap

NOT_IN_GROUP = -1
_NO_GROUP = -1


@dataclass(frozen=True, eq=False)
class HandGroups:
    """What each hand gains and where it leads, in each situation of a run map.

    `groups`, `bases` and `scales` are filled in only at the first hand of each group. At the other
    hands, `groups` is negative.

    `next_rows` counts within one stage entry (a stage entered with certain relics). Its situations
    come first, then a row for losing the stage, and then the row or rows for clearing it.
    """

    relative_gains: Ints  # [group, hand]; `NOT_IN_GROUP` for a hand outside the group
    groups: Ints  # [situation, hand]
    next_rows: Ints  # [situation, hand]
    bases: Floats  # [situation, hand]
    scales: Floats  # [situation, hand]


@functools.lru_cache(maxsize=16)
def group_hands(run_map: RunMap, relic_depends_on_hand: bool) -> HandGroups:
    """Group the hands of every situation in the map by where they lead."""
    next_rows = _find_next_rows(run_map, relic_depends_on_hand)
    # `first_hands[situation, hand]` is the first hand that leads to the same row as `hand`.
    first_hands = (next_rows[:, :, None] == next_rows[:, None, :]).argmax(axis=2)

    # Many situations have the same grouping and gains, so each such pattern is worked out once.
    patterns, pattern_of_situation = np.unique(
        np.hstack([first_hands, run_map.gains]), axis=0, return_inverse=True
    )
    group_numbers: dict[tuple[int, ...], int] = {}  # by the group's relative gains
    groups = np.full((len(patterns), len(HANDS)), _NO_GROUP)
    bases = np.zeros(groups.shape)
    scales = np.zeros(groups.shape)
    for pattern, (first_hand_of, gains) in enumerate(patterns.reshape(-1, 2, len(HANDS))):
        for first_hand in set(first_hand_of.tolist()):
            is_member = first_hand_of == first_hand
            base = gains[is_member].min()
            scale = max(np.gcd.reduce(gains[is_member] - base), 1)
            relative = tuple(np.where(is_member, (gains - base) // scale, NOT_IN_GROUP).tolist())
            groups[pattern, first_hand] = group_numbers.setdefault(relative, len(group_numbers))
            bases[pattern, first_hand] = base
            scales[pattern, first_hand] = scale

    relative_gains = np.array(list(group_numbers))
    if relative_gains.max() < 2**31:
        # The kernel converts 32-bit integers to floats twice as fast as 64-bit ones.
        relative_gains = relative_gains.astype(np.int32)
    pattern_of_situation = pattern_of_situation.ravel()
    return HandGroups(
        relative_gains=relative_gains,
        groups=groups[pattern_of_situation],
        next_rows=next_rows,
        bases=bases[pattern_of_situation],
        scales=scales[pattern_of_situation],
    )


def _find_next_rows(run_map: RunMap, relic_depends_on_hand: bool) -> Ints:
    """Return the run map's links, by [situation, hand], renumbered within each stage entry.

    If the relic depends on the hand that clears the stage, each hand has its own row for clearing.
    """
    situation_count = len(run_map)
    entry_of_situation = run_map.stage_entry_of[:situation_count, None]
    first_situation = np.array([entry.span.start for entry in run_map.stage_entries])
    entry_size = np.array([entry.span.stop - entry.span.start for entry in run_map.stage_entries])

    lost_row = entry_size[entry_of_situation]
    cleared_row = lost_row + 1
    if relic_depends_on_hand:
        cleared_row = cleared_row + np.arange(len(HANDS))

    # The run map numbers its situations first, then the cleared stages, and then the lost ones.
    links = run_map.successors.astype(np.intp)
    end_row = np.where(links < run_map.lost_nodes.start, cleared_row, lost_row)
    return np.where(links < situation_count, links - first_situation[entry_of_situation], end_row)

"""The lowest and the highest total that a run can have at each node of the run map.

A node is a place where a run can stand between plays. It does not fix the run's total, since
different hands lead to it. These are the shortest and the longest paths to each node.
"""

from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.strategy.runmap import RunMap


class TotalRanges(NamedTuple):
    lowest: Ints
    highest: Ints


def total_ranges(run_map: RunMap) -> TotalRanges:
    lowest = np.full(run_map.node_count, MAX_SCORE, np.int64)
    highest = np.zeros(run_map.node_count, np.int64)
    lowest[0] = 0
    # Nodes are visited in the order in which a run does, so each is settled before it is read.
    for clears, situations_by_plays_left in reversed(list(run_map.stages_in_reverse())):
        # Within the stage, scoring a hand adds its gain to the total.
        for situations in reversed(situations_by_plays_left):
            after_hand, gains = run_map.successors[situations], run_map.gains[situations]
            np.minimum.at(lowest, after_hand, lowest[situations, None] + gains)
            np.maximum.at(highest, after_hand, highest[situations, None] + gains)
        # Clearing it carries the total into the next stage, with each relic that can be drawn.
        rows, branches = np.nonzero(run_map.next_chances[clears])
        cleared = len(run_map) + clears[rows]
        after_relic = run_map.next_entries[clears[rows], branches]
        np.minimum.at(lowest, after_relic, lowest[cleared])
        np.maximum.at(highest, after_relic, highest[cleared])
    return TotalRanges(lowest, highest)

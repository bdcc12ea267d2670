"""The chance that a run reaches each node of the run map, under one policy.

The run map (see `runmap`) is the graph of all that can happen between plays. Each of its nodes is
either a situation (the stage, plays left, score and relics as a play begins) or the end of a stage,
cleared or lost. `exact` derives a policy's results from the chances found here.

The chances are known as the policy's occupancy measure. They come from one forward pass over the
map, which starts with a chance of 1 at node 0, the start of the run, and shares each node's chance
among its successors.
"""

from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.strategy import kernels
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.totalmap import Goals, split_by_total


@dataclass(frozen=True, eq=False)
class Occupancy:
    """Where the runs of one policy go on a run map."""

    map: RunMap
    hand_chances: Floats  # by [situation, hand], the chance that the play ends on the hand
    node_chances: Floats  # for each node, the share of all runs that reach it

    @property
    def hand_counts(self) -> Floats:
        """By [situation, hand], the share of all runs that score the hand in the situation."""
        return self.node_chances[: len(self.map), None] * self.hand_chances

    def with_totals(self, goals: Goals) -> "Occupancy":
        """Return the same policy's occupancy on a map that is split by total for `goals`."""
        finer = split_by_total(self.map, goals)
        if finer is self.map:
            return self
        return compute_occupancy(finer, self.hand_chances[self.map.containing_situations(finer)])

    def final_totals(self) -> tuple[Ints, Floats]:
        """Return the total and the chance of each terminal node of a map split by total."""
        return self.map.totals[self.map.is_terminal], self.node_chances[self.map.is_terminal]


def compute_occupancy(run_map: RunMap, hand_chances: Floats) -> Occupancy:
    """Return the occupancy of a policy whose plays end as `hand_chances[situation, hand]` says."""
    chance_of_node = np.zeros(run_map.node_count)
    kernels.fill_node_chances(
        hand_chances,
        run_map.successors,
        run_map.stage_entry_of,
        run_map.next_entries,
        run_map.next_chances,
        chance_of_node,
    )
    return Occupancy(run_map, hand_chances, chance_of_node)

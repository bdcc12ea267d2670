"""How runs spread over the map under one policy."""

from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.strategy import kernels
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.totalmap import Goals, split


@dataclass(frozen=True, eq=False)
class Flow:
    map: RunMap
    hands: Floats  # [situation, hand] the chance that the play ends on each
    reach: Floats  # [place] the share of all runs that come there

    @property
    def scored(self) -> Floats:
        """[situation, hand]: how often a run scores each hand there."""
        return self.reach[: len(self.map), None] * self.hands

    def split(self, goals: Goals) -> "Flow":
        """The same runs, told apart by their totals."""
        finer = split(self.map, goals)
        if finer is self.map:
            return self
        return flow_of(finer, self.hands[self.map.situations_under(finer)])


def flow_of(run_map: RunMap, hands: Floats) -> Flow:
    reach = np.zeros(run_map.node_count)
    kernels.spread_reach(
        hands,
        run_map.links,
        run_map.stage_entry_of,
        run_map.next_entries,
        run_map.next_chances,
        reach,
    )
    return Flow(run_map, hands, reach)

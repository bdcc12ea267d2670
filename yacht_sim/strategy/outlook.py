"""What lies ahead of each place on the map, under one table."""

import enum
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.strategy.runmap import RunMap


class Ahead(enum.IntEnum):
    """Each chance has its opposite beside it, since only the smaller one keeps its digits."""

    STAGE_LOSS = 0
    STAGE_CLEAR = 1
    LOSS = 2
    WIN = 3
    FAILURE = 4  # as the objective has it
    SUCCESS = 5
    SCORE = 6  # still to be gained


@dataclass(frozen=True, eq=False)
class Outlook:
    map: RunMap
    values: Floats  # [place, Ahead]

    def after(self, situations: int | slice | Ints) -> Floats:
        """[..., hand, Ahead]: the outlook once each hand is scored, its gain included."""
        payoffs: Floats = self.values[self.map.links[situations]]
        payoffs[..., Ahead.SCORE] += self.map.gains[situations]
        return payoffs


def look_ahead(run_map: RunMap, hands: Floats, succeeds: Flags) -> Outlook:
    """The outlook when each situation's play ends on each hand with the chances `hands`."""
    outlook = Outlook(run_map, np.zeros((run_map.node_count, len(Ahead))))
    values, over = outlook.values, run_map.over
    values[run_map.lost, Ahead.STAGE_LOSS] = 1
    values[:, Ahead.LOSS], values[:, Ahead.WIN] = over & ~run_map.won, run_map.won
    values[:, Ahead.FAILURE], values[:, Ahead.SUCCESS] = over & ~succeeds, over & succeeds
    cleared = values[run_map.cleared]
    for clears, waves in run_map.backwards():
        onward = run_map.next_chances[clears, :, None] * values[run_map.next_entries[clears]]
        cleared[clears] += onward.sum(axis=1)
        cleared[clears, Ahead.STAGE_LOSS], cleared[clears, Ahead.STAGE_CLEAR] = 0, 1
        for wave in waves:
            values[wave] = (hands[wave, :, None] * outlook.after(wave)).sum(axis=1)
    return outlook

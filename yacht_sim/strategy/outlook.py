"""What lies ahead of each place on the map, under one table."""

import enum
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.strategy.runmap import RunMap


class Ahead(enum.IntEnum):
    """Each chance has its opposite beside it, since only the smaller one keeps its digits."""

    STAGE_LOSS = 0
    STAGE_CLEAR = 1
    LOSS = 2
    WIN = 3
    STAGES_MISSED = 4
    SCORE = 5  # still to be gained


@dataclass(frozen=True, eq=False)
class Outlook:
    map: RunMap
    values: Floats  # [place, Ahead]

    def after(self, situations: int | slice) -> Floats:
        """[..., hand, Ahead]: the outlook once each hand is scored, its gain included."""
        payoffs: Floats = self.values[self.map.links[situations]]
        payoffs[..., Ahead.SCORE] += self.map.gains[situations]
        return payoffs

    def stakes(self, situations: slice, objective: str) -> Floats:
        """[situation, hand]: what each hand is worth to the objective, up to a constant.

        For `win` it is worked out within the stage and then scaled by the chance of winning the
        rest, so that this stage's 1e-15 is not lost beside a later stage's 0.4.
        """
        after = self.after(situations)
        if objective == "score":
            return after[..., Ahead.SCORE]
        clear, fail = after[..., Ahead.STAGE_CLEAR], after[..., Ahead.STAGE_LOSS]
        hopeless = clear.max(axis=1, keepdims=True) < 0.5
        rest = self.values[self.map.cleared][self.map.leg_of[situations], Ahead.WIN]
        return np.asarray(np.where(hopeless, clear, -fail) * rest[:, None], np.float64)


def look_ahead(
    run_map: RunMap, hands: Floats, onward: Mapping[int, Iterable[tuple[int, Any]]] | None = None
) -> Outlook:
    """The outlook when each situation's play ends on each hand with the chances `hands`.

    Where relics are known, `onward` replaces a leg's draws with (next leg, chance) pairs.
    """
    outlook = Outlook(run_map, np.zeros((run_map.places, len(Ahead))))
    values = outlook.values
    cleared, lost = values[run_map.cleared], values[run_map.lost]
    lost[:, [Ahead.STAGE_LOSS, Ahead.LOSS]] = 1
    lost[:, Ahead.STAGES_MISSED] = run_map.rules.stages - run_map.stage_of_leg + 1
    for number, leg in reversed(list(enumerate(run_map.legs))):
        fair = [(draw.leg, draw.chance) for draw in leg.draws]
        for following, chance in (onward or {}).get(number, fair):
            cleared[number] += chance * values[run_map.legs[following].span.start]
        cleared[number, [Ahead.STAGE_LOSS, Ahead.STAGE_CLEAR]] = 0, 1
        if not leg.draws:
            cleared[number, Ahead.WIN] = 1
        for layer in reversed(leg.layers):
            values[layer] = (hands[layer, :, None] * outlook.after(layer)).sum(axis=1)
    return outlook

"""The table with a row for each play, which one run and a whole simulation both give.

To keep millions of rows small, dice are stored as a number whose digits are the faces. The roll
6 1 1 6 6 is 61166, keeping its sixes is 666, and keeping nothing is 0.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Ints
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules import Rules

if TYPE_CHECKING:
    import pandas as pd


class PlayArrays(NamedTuple):
    """Consecutive plays. The last axis of every array is the play."""

    run: Ints  # its number in a simulation
    stage: Ints
    play: Ints  # within the stage, from 1
    rolls: Ints  # [roll of the play] all five dice, from the left
    kept: Ints  # [reroll of the play] the faces that were held back from it, sorted
    rerolls: Ints  # how many were made; `rolls` and `kept` mean nothing after those
    hand: Ints  # an index into `HANDS`
    points: Ints
    multiplier: Ints
    gain: Ints
    stage_score: Ints
    total: Ints
    cleared: Flags
    relic: Ints  # 0 if the play earned none

    @classmethod
    def zeros(cls, rules: Rules, plays: int) -> PlayArrays:
        # The amounts share one type that holds any total, so that their products cannot overflow.
        # The counts would fit in eight bits, but a user's `stage * 100` would not.
        amount = np.int32 if _highest_amount(rules) < 2**31 else np.int64
        return cls(
            run=np.zeros(plays, np.int64),
            stage=np.zeros(plays, np.int16),
            play=np.zeros(plays, np.int16),
            rolls=np.zeros((rules.rerolls + 1, plays), np.int32),
            kept=np.zeros((rules.rerolls, plays), np.int32),
            rerolls=np.zeros(plays, np.int16),
            hand=np.zeros(plays, np.int8),
            points=np.zeros(plays, amount),
            multiplier=np.zeros(plays, amount),
            gain=np.zeros(plays, amount),
            stage_score=np.zeros(plays, amount),
            total=np.zeros(plays, amount),
            cleared=np.zeros(plays, bool),
            relic=np.zeros(plays, amount),
        )

    def as_frame(self) -> pd.DataFrame:
        """Return a frame that shares these arrays. What did not happen in a play is missing."""
        import pandas as pd

        columns: dict[str, Any] = {
            "run": self.run,
            "stage": self.stage,
            "play": self.play,
            "roll_1": self.rolls[0],
        }
        for reroll in range(1, len(self.rolls)):
            not_made = self.rerolls < reroll
            kept, roll = self.kept[reroll - 1], self.rolls[reroll]
            columns[f"kept_{reroll}"] = pd.arrays.IntegerArray(kept, not_made)
            columns[f"roll_{reroll + 1}"] = pd.arrays.IntegerArray(roll, not_made.copy())
        columns |= {
            "rerolls": self.rerolls,
            "hand": pd.Categorical.from_codes(self.hand, dtype=pd.CategoricalDtype(list(HANDS))),
            "points": self.points,
            "multiplier": self.multiplier,
            "gain": self.gain,
            "stage_score": self.stage_score,
            "total": self.total,
            "cleared": self.cleared,
            "relic": pd.arrays.IntegerArray(self.relic, self.relic == 0),
        }
        return pd.DataFrame(columns, copy=False)


def faces_as_number(faces: Iterable[int]) -> int:
    """Return the number whose digits are these faces."""
    number = 0
    for face in faces:
        number = 10 * number + face
    return number


def _highest_amount(rules: Rules) -> int:
    """Return a bound on any total or multiplier, by giving every play the best of everything."""
    best_relic = 1 if rules.relics.draw == "none" else max(rules.relics.multipliers)
    best_points = max(*rules.scores.points, 1)
    multipliers = [best_relic**relics_held for relics_held in range(rules.stages)]
    bonus = rules.stage_bonus + rules.spare_play_bonus * rules.plays
    return rules.plays * best_points * sum(multipliers) + rules.stages * bonus

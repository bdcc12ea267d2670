"""The arrays behind a table: all that exact evaluation and the simulator read of a policy.

A *sheet* is the keeps of one play, by rerolls left and roll. Situations played alike share one.
"""

from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEPS, ROLL_INDEX, ROLLS
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State, situation_of
from yacht_sim.strategy.plays import hand_chances
from yacht_sim.strategy.runmap import RunMap


@dataclass(frozen=True, eq=False)
class Playbook:
    map: RunMap
    sheets: Ints  # [sheet, rerolls left - 1, roll]
    sheet_of: Ints  # [situation]

    def keeps(self, situations: slice | Ints | list[int] = slice(None)) -> Ints:
        """[situation, rerolls left - 1, roll]"""
        return self.sheets[self.sheet_of[situations]]

    def hands(self) -> Floats:
        """[situation, hand]: the chance that the play ends on each."""
        return hand_chances(self.sheets, self.map.hand_of_roll)[self.sheet_of]

    def find(self, state: State) -> int | None:
        return self.map.index.get(situation_of(state))

    def answer(self, at: int, state: State) -> Faces:
        if not state.rerolls_left:
            return state.dice
        sheet = self.sheet_of.item(at)
        return KEEPS[self.sheets.item(sheet, state.rerolls_left - 1, ROLL_INDEX[state.dice])]


def blank_sheets(count: int, rules: Rules) -> Ints:
    return np.empty((count, rules.rerolls, len(ROLLS)), np.uint16)

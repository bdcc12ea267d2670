"""Plays that meet a die which is not known. From there they are valued at fair odds.

Such a play leaves the position on the tape unknown too, until the layout fixes it again at the
next play or stage. The last column of a leg's values stands for that: there, no die is known.
"""

from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.daily.planner.endings import Endings
from yacht_sim.daily.planner.outcomes import Outcomes
from yacht_sim.daily.recipes.layout import play_width
from yacht_sim.game.lattice import FIRST_ROLL
from yacht_sim.strategy.objectives import WIN
from yacht_sim.strategy.plays import keep_values
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.solver import solved_on

# Risks closer than this count as equal. Otherwise the plan would give up thousands of points to
# avoid one loss in 1e15.
RISK_DIGITS = 9


@dataclass(frozen=True)
class FairPlay:
    map: RunMap
    outcomes: Outcomes

    def value(self, situation: int, row: int, endings: Endings, values: Floats) -> Ints:
        """Start `values[row]` from each position's best way into the unknown. Return the trails."""
        rules, starts = self.map.rules, endings.open_from + len(endings.open_trails)
        trails, width = np.full(starts, -1), play_width(rules)
        positions = np.arange(endings.open_from, starts)
        sets = [(positions, -1)]
        if endings.layout.next_play(rules, 1) == width:  # the next play's place is sure
            sets = [(np.array([at]), at + width) for at in positions[positions % width == 0]]
            sets.append((positions[-1:], -1))
        for some, column in sets:
            exact = self._keys(situation, values[:, :2, column])
            keys = np.array([exact[0].round(RISK_DIGITS), *exact[1:]])
            order = np.lexsort((keys[2], -keys[1], keys[0]))
            found = endings.open_trails[some - endings.open_from].reshape(len(some), -1)[:, order]
            first = (found >= 0).argmax(axis=1)
            trails[some] = found[np.arange(len(some)), first]
            can = trails[some] >= 0
            values[row][:, some[can]] = keys[:, order[first[can]]]
        values[row, :, starts:] = values[row, :, starts - 1 : starts]
        # Nothing is compared there, and rounding it would add up to noise that breaks ties.
        values[row, :, -1] = exact[:, order[first[-1]]]
        return trails

    def _keys(self, situation: int, after: Floats) -> Floats:
        """(stages missed, points to come, rerolls) by rerolls left and the dice that are known."""
        payoffs = after[self.outcomes.places[situation]].T
        payoffs[1] += self.map.gains[situation]
        ahead = keep_values(
            solved_on(self.map, WIN).policy_arrays.keeps([situation] * 2),
            payoffs,
            self.map.hand_of_roll,
        )
        missed, score = ahead[:, :, :FIRST_ROLL].reshape(2, -1)
        rerolls = np.arange(self.map.rules.rerolls, -1, -1).repeat(FIRST_ROLL)
        return np.array([missed, score, rerolls])

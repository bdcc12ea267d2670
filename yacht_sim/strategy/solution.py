"""The best policy as users hold it, with the value of every keep."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.game.dice import Faces, Positions, positions_of
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import KEEP_INDEX, keeps_of
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State
from yacht_sim.strategy.decisions import value_frame
from yacht_sim.strategy.kernels import TIE
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.outlook import Ahead
from yacht_sim.strategy.plays import hands_after_keeps
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solver import BestPlay, solve_map
from yacht_sim.strategy.table import Table, check_same_rules

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Option:
    """One keep, and what comes of it with best play from there on."""

    keep: Faces
    positions: Positions  # from 1
    rank: int  # from 1; keeps that the objective cannot tell apart share one
    stage_loss: float
    loss: float
    win: float
    mean_score: float  # final, counting the stage's score so far
    cost: float  # against the best keep, in the objective's chance or points
    hands: dict[str, float]  # the chance that this play ends on each
    success: float = 0.0  # the chance of reaching the objective's goal; with no goal, of winning
    failure: float = 0.0


@dataclass(frozen=True, eq=False)
class Solution(Table):
    """The best policy for an objective. It answers in any legal state."""

    objective: str
    _best: BestPlay = field(repr=False)

    def __call__(self, state: State) -> Faces:
        check_same_rules(self, state.rules)
        return self._best.keep(state)

    def options(self, state: State) -> list[Option]:
        """Every distinct keep in `state`, best first. With no reroll left there is one."""
        check_same_rules(self, state.rules)
        return rank_keeps(self._best, state)

    def keep_values(self) -> pd.DataFrame:
        """One row for every keep at every decision, with its figures as in `Option`."""
        return value_frame(self._best)


def solve(rules: RulesLike = None, objective: str = "win") -> Solution:
    """Find the best policy.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        objective: `win` loses least and then scores most, and `score` is the reverse. `reach-N`
            makes a total of N or more likeliest.

    Returns:
        A `Solution`: a policy that can also give the value of every keep.

    >>> import yacht_sim as ys
    >>> ys.solve("no-relics")(ys.make_state("22345", "no-relics", stage=8))
    (2, 3, 4, 5)
    """
    aim = read_objective(objective)
    return as_solution(solve_map(map_run(load_rules(rules)), aim))


def as_solution(best: BestPlay) -> Solution:
    return Solution(best.objective.policy, best.policy_arrays, best.objective.name, best)


def rank_keeps(best: BestPlay, state: State) -> list[Option]:
    best, at = best.locate(state)
    policy_arrays, objective = best.policy_arrays, best.objective
    chosen = best.keep(state)
    keeps = list(keeps_of(state.dice)) if state.rerolls_left else [chosen]
    after_any = hands_after_keeps(policy_arrays.keeps([at])[0], policy_arrays.map.hand_of_roll)
    hands = after_any[state.rerolls_left - 1, [KEEP_INDEX[keep] for keep in keeps]]
    ahead = hands @ best.outlook.after(at)
    costs = _behind(hands @ best.stakes(slice(at, at + 1))[0])
    risk, shortfall = _behind(objective.safety(ahead)), _behind(ahead[:, Ahead.SCORE])
    first, second = (risk, shortfall) if objective.chance_first else (shortfall, risk)
    order = sorted(range(len(keeps)), key=lambda i: (keeps[i] != chosen, first[i], second[i]))
    return [
        Option(
            keep=tuple(keeps[i]),
            positions=positions_of(keeps[i], state.dice),
            rank=1 + int((first < first[i]).sum()),
            stage_loss=min(ahead.item(i, Ahead.STAGE_LOSS), 1.0),
            loss=min(ahead.item(i, Ahead.LOSS), 1.0),
            win=min(ahead.item(i, Ahead.WIN), 1.0),
            mean_score=state.score + float(ahead[i, Ahead.SCORE]),
            cost=float(costs[i]),
            hands=dict(zip(HANDS, hands[i].tolist(), strict=True)),
            success=min(ahead.item(i, Ahead.SUCCESS), 1.0),
            failure=min(ahead.item(i, Ahead.FAILURE), 1.0),
        )
        for i in order
    ]


def _behind(worth: Floats) -> Floats:
    """How far each value is below the greatest, with near-equal values made equal."""
    levelled = worth.copy()
    order = np.argsort(-worth)
    for above, below in pairwise(order):
        if levelled[above] - worth[below] <= TIE * abs(levelled[above]):
            levelled[below] = levelled[above]
    behind: Floats = levelled.max() - levelled
    return behind

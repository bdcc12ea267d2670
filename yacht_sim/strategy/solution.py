"""The public face of the solver: `solve`, and the `Solution` that it returns.

A solution is the best policy as a table. It can also rank every keep in a state, with what each
leads to if the rest of the run is played as well as possible. The solving itself is in `solver`.

A `SolvedMap`, called `best` here, is the solver's own result. It numbers each situation, meaning
the stage, plays left, score and relics as a play begins, and that number is called a node.
"""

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
from yacht_sim.strategy.decision_frames import value_frame
from yacht_sim.strategy.kernels import TIE_TOLERANCE
from yacht_sim.strategy.node_values import ValueColumn
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.single_play import hand_chances_after_keeps
from yacht_sim.strategy.solver import SolvedMap, solve_map
from yacht_sim.strategy.table import Table, check_same_rules

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Option:
    """One keep, and what it leads to if the best policy plays on from there.

    Attributes:
        keep: The faces to keep.
        positions: Where those dice are in the roll, counting from 1.
        rank: 1 is best. Keeps that the objective cannot tell apart share a rank.
        stage_loss: The chance of failing the current stage.
        loss: The chance of losing the run.
        win: The chance of winning the run.
        mean_score: The points so far, plus the mean points still to come in the run.
        cost: How much worse it is than the best keep, in the objective's chance or points.
        hands: The chance that this play ends on each hand.
        success: The chance of reaching the objective's goal or, with no goal, of winning.
        failure: The chance of not succeeding.
    """

    keep: Faces
    positions: Positions
    rank: int
    stage_loss: float
    loss: float
    win: float
    mean_score: float
    cost: float
    hands: dict[str, float]
    success: float = 0.0
    failure: float = 0.0


@dataclass(frozen=True, eq=False)
class Solution(Table):
    """The best policy for an objective. It answers in any legal state.

    Attributes:
        name: The policy's name, such as `optimal`.
        objective: What it plays for, such as `score` or `win`.
    """

    objective: str
    _best: SolvedMap = field(repr=False)

    def __call__(self, state: State) -> Faces:
        check_same_rules(self, state.rules)
        return self._best.keep(state)

    def options(self, state: State) -> list[Option]:
        """Return every distinct keep in `state`, best first. With no reroll left there is one."""
        check_same_rules(self, state.rules)
        return rank_keeps(self._best, state)

    def keep_values(self) -> pd.DataFrame:
        """Return a row for every keep at every decision, with its figures as in `Option`."""
        return value_frame(self._best)


def solve(rules: RulesLike = None, objective: str = "win") -> Solution:
    """Find the best policy.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        objective: `win` loses least, and breaks ties by score. `score` has the highest mean score,
            and breaks ties by safety. `reach-N` has the best chance of a total of N or more.

    Returns:
        A `Solution`, which is a policy that can also give the value of every keep.

    >>> import yacht_sim as ys
    >>> ys.solve("no-relics")(ys.make_state("22345", "no-relics", stage=8))
    (2, 3, 4, 5)
    """
    chosen_objective = read_objective(objective)
    return as_solution(solve_map(map_run(load_rules(rules)), chosen_objective))


def as_solution(best: SolvedMap) -> Solution:
    return Solution(best.objective.best_policy_name, best.policy_arrays, best.objective.name, best)


def rank_keeps(best: SolvedMap, state: State) -> list[Option]:
    """Return an `Option` for every distinct keep in `state`, best first."""
    # If the rules never lead to this state, `locate` solves the rest of the run from it.
    best, node = best.locate(state)
    best_keep = best.keep(state)
    keeps = list(keeps_of(state.dice)) if state.rerolls_left else [best_keep]

    # Each of these arrays has a row for each keep.
    chances_by_hand = _hand_chances_after(keeps, best, node, state.rerolls_left)
    values = chances_by_hand @ best.node_values.after_each_hand(node)
    costs = _gaps_to_best(chances_by_hand @ best.hand_values(slice(node, node + 1))[0])
    chance_gaps = _gaps_to_best(best.objective.relative_success(values))
    score_gaps = _gaps_to_best(values[:, ValueColumn.SCORE])
    if best.objective.chance_first:
        primary_gaps, secondary_gaps = chance_gaps, score_gaps
    else:
        primary_gaps, secondary_gaps = score_gaps, chance_gaps

    def sort_key(row: int) -> tuple[bool, float, float]:
        """Put the policy's own keep first, even where others tie with it."""
        return keeps[row] != best_keep, primary_gaps[row], secondary_gaps[row]

    def chance(row: int, column: ValueColumn) -> float:
        return min(values.item(row, column), 1.0)  # Rounding can push a sum past 1.

    return [
        Option(
            keep=tuple(keeps[row]),
            positions=positions_of(keeps[row], state.dice),
            rank=1 + int(np.count_nonzero(primary_gaps < primary_gaps[row])),
            stage_loss=chance(row, ValueColumn.STAGE_LOSS),
            loss=chance(row, ValueColumn.LOSS),
            win=chance(row, ValueColumn.WIN),
            mean_score=state.score + float(values[row, ValueColumn.SCORE]),
            cost=float(costs[row]),
            hands=dict(zip(HANDS, chances_by_hand[row].tolist(), strict=True)),
            success=chance(row, ValueColumn.SUCCESS),
            failure=chance(row, ValueColumn.FAILURE),
        )
        for row in sorted(range(len(keeps)), key=sort_key)
    ]


def _hand_chances_after(
    keeps: list[Faces], best: SolvedMap, node: int, rerolls_left: int
) -> Floats:
    """Return, by [keep, hand], the chance that the play ends on the hand after making the keep."""
    arrays = best.policy_arrays
    keep_table = arrays.keep_tables[arrays.keep_table_of[node]]
    after_any_keep = hand_chances_after_keeps(keep_table, arrays.map.hand_of_roll)
    # With no reroll left the index is -1. That is harmless, because the only keep is then all five
    # dice, which ends on the same hand in every row.
    return after_any_keep[rerolls_left - 1, [KEEP_INDEX[keep] for keep in keeps]]


def _gaps_to_best(values: Floats) -> Floats:
    """Return how far each value is below the greatest. Values that nearly tie get the same gap."""
    levelled = values.copy()
    for higher, lower in pairwise(np.argsort(-values)):
        if levelled[higher] - values[lower] <= TIE_TOLERANCE * abs(levelled[higher]):
            levelled[lower] = levelled[higher]
    gaps: Floats = levelled.max() - levelled
    return gaps

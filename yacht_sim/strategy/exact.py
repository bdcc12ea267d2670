"""Work out any policy's exact results, with no sampling.

A run is a finite Markov decision process (see `runmap`). Between plays its states are situations:
the stage, plays left, stage score and relics. These and the ends of stages, cleared or lost, are
the nodes of the run map. The actions are the keeps, the transitions are the dice, the scoring and
the relics drawn, and the rewards are the points gained. Fixing a policy leaves a Markov chain, in
which the play from situation s ends on each hand with a known chance. The policy's value, its mean
reward still to come, then obeys the Bellman equation with no maximum:

    V(s) = the sum over hands of chance(s, hand) * (reward(s, hand) + V(next node))

Backward induction would solve that for one kind of reward at a time. This module goes forwards
instead, and finds the chance that a run reaches each node, because every result follows from those
chances. The chance of losing is their sum over the lost nodes. The mean score, which is V at the
start, is the sum of each reward times the chance of collecting it.

For example, take one stage with a target of 2, two plays and no rerolls. Of the 7,776 rolls, 240
score 0 and 2,880 score 1. The run is lost if its two plays score 0 and 0, 0 and 1, or 1 and 0.

>>> from yacht_sim import Rules
>>> zero, one = 240 / 7776, 2880 / 7776
>>> round(zero * zero + zero * one + one * zero, 9)
0.023814967
>>> round(evaluate("stand", Rules(targets=[2], plays=2, rerolls=0)).loss, 9)
0.023814967
"""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import Floats, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.game.hands import HANDS
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy.kernels import TIE_TOLERANCE
from yacht_sim.strategy.occupancy import Occupancy, compute_occupancy
from yacht_sim.strategy.policies import PolicyLike, tabulate
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.results import Result, goal_chances
from yacht_sim.strategy.scores import ScoreDistribution, compute_score_distribution
from yacht_sim.strategy.table import policy_arrays_of
from yacht_sim.strategy.totalmap import TooManyTotalsError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Exact(Result):
    """A policy's exact results. Every chance is a share of all runs.

    Attributes:
        policy: The policy's name.
        rules: The rules that it played under.
        survival: For each stage, the share of all runs that clear it.
        lost_at_stage: For each stage, the share of all runs that are lost there.
        mean_score: The final total, on average.
    """

    _occupancy: Occupancy = field(repr=False)

    @property
    def hands_per_run(self) -> dict[str, float]:
        """How many times a run scores each hand, on average."""
        counts = self._occupancy.hand_counts.sum(axis=0)
        return dict(zip(HANDS, counts.tolist(), strict=True))

    def hands(self) -> pd.DataFrame:
        """Return how often a run scores each hand in each stage, and its share of those plays."""
        run_map = self._occupancy.map
        counts = np.zeros((self.rules.stages, len(HANDS)))
        np.add.at(counts, run_map.stage_of[: len(run_map)] - 1, self._occupancy.hand_counts)
        plays = counts.sum(axis=1, keepdims=True)
        shares = counts / np.where(plays > 0, plays, 1)  # A stage may never be reached.
        return self._make_frame(
            stage=np.repeat(np.arange(1, self.rules.stages + 1), len(HANDS)),
            hand=HANDS * self.rules.stages,
            per_run=counts.ravel(),
            share=shares.ravel(),
        )

    def score_distribution(self) -> pd.DataFrame:
        """Return every score that a run can end on, and its chance. The first call computes it."""
        return self._make_frame(score=self._distribution.scores, chance=self._distribution.chances)

    def percentile(self, percent: float) -> int:
        """Return the least score that `percent` of runs, from 0 to 100, do not exceed."""
        if not isinstance(percent, int | float | np.number) or not 0 <= percent <= 100:
            raise YachtError(f"a percentile is a number from 0 to 100, not {percent!r}.")
        scores, chances = self._distribution
        # Sum from the nearer end, so that the small chances in that tail are not rounded away.
        # The tolerance lets a sum that is off only by rounding count as equal to the share.
        if percent <= 50:
            share_below = percent / 100 * (1 - TIE_TOLERANCE)
            return int(scores[np.searchsorted(chances.cumsum(), share_below)])
        share_above = (100 - percent) / 100 * (1 + TIE_TOLERANCE)
        scores_above = np.searchsorted(chances[::-1].cumsum(), share_above, side="right")
        return int(scores[-1 - scores_above])

    @functools.cached_property
    def _distribution(self) -> ScoreDistribution:
        return compute_score_distribution(self._occupancy)

    def _make_frame(self, **columns: object) -> pd.DataFrame:
        return make_result_frame({"policy": self.policy, **columns}, self.rules, policy=self.policy)


@goal_chances.register
def _exact_goal_chances(result: Exact, goal: int) -> tuple[float, float]:
    """Return the chances that the run's total reaches `goal`, and that it does not."""
    try:
        totals, chances = result._occupancy.with_totals((goal,)).final_totals()
    except TooManyTotalsError:
        # Following the total through every node can be too much, as in a long game without relics.
        # Such a game still ends on few distinct scores, so their distribution is used instead.
        totals, chances = result._distribution
    reached = float(chances[totals >= goal].sum())
    missed = float(chances[totals < goal].sum())
    # The smaller sum is the more precise, so the larger is derived from it.
    if reached < missed:
        return reached, 1 - reached
    return 1 - missed, missed


def evaluate(policy: PolicyLike, rules: RulesLike = None) -> Exact:
    """Work out a policy's exact results. Even a tiny chance of losing is precise.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.

    Returns:
        An `Exact`, with `win`, `loss`, `mean_score`, `survival` and more.

    >>> import yacht_sim as ys
    >>> round(ys.evaluate("optimal", "no-relics").win, 4)
    0.3202
    """
    table = tabulate(policy, rules)
    return evaluate_arrays(table.name, policy_arrays_of(table))


def evaluate_arrays(name: str, policy_arrays: PolicyArrays) -> Exact:
    """Return the exact results of a policy that has already been tabulated."""
    return summarise_occupancy(
        name, compute_occupancy(policy_arrays.map, policy_arrays.hand_chances())
    )


def summarise_occupancy(name: str, occupancy: Occupancy) -> Exact:
    """Turn the chance of reaching each node into the results of the policy called `name`."""
    run_map = occupancy.map
    cleared_stage = _sum_by_stage(occupancy, run_map.cleared_nodes)
    lost_at_stage = np.minimum(_sum_by_stage(occupancy, run_map.lost_nodes), 1.0)
    lost_so_far = lost_at_stage.cumsum()
    # Survival is both "cleared" and "1 - lost so far". Use whichever sum is the smaller, as it is
    # the more precise, and do not let rounding make survival rise from one stage to the next.
    survival = np.minimum.accumulate(np.where(lost_so_far < 0.5, 1 - lost_so_far, cleared_stage))
    mean_score = float((occupancy.hand_counts * run_map.gains).sum())
    return Exact(
        name,
        run_map.rules,
        make_read_only(survival),
        make_read_only(lost_at_stage.astype(np.float64)),
        mean_score,
        occupancy,
    )


def _sum_by_stage(occupancy: Occupancy, nodes: slice) -> Floats:
    """Return, for each stage, the chance of reaching any of `nodes` in that stage."""
    run_map = occupancy.map
    stages = run_map.stage_of[nodes] - 1
    return np.asarray(
        np.bincount(stages, occupancy.node_chances[nodes], minlength=run_map.rules.stages)
    )

"""Exact evaluation of any policy."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy import kernels
from yacht_sim.strategy.flow import Flow, flow_of
from yacht_sim.strategy.policies import PolicyLike, tabulate
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.results import Result, goal_chances, tidy
from yacht_sim.strategy.scores import Spread, score_spread
from yacht_sim.strategy.table import policy_arrays_of
from yacht_sim.strategy.totalmap import TooManyTotalsError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Exact(Result):
    """A policy's exact results. Every chance is a share of all runs."""

    _flow: Flow = field(repr=False)

    @property
    def hands_per_run(self) -> dict[str, float]:
        """How often a run scores each hand."""
        return dict(zip(HANDS, self._flow.scored.sum(axis=0).tolist(), strict=True))

    def hands(self) -> pd.DataFrame:
        """By stage: how often a run scores each hand, and its share of that stage's plays."""
        counts = np.zeros((self.rules.stages, len(HANDS)))
        run_map = self._flow.map
        np.add.at(counts, run_map.stage_of[: len(run_map)] - 1, self._flow.scored)
        plays = counts.sum(axis=1, keepdims=True)
        return self._tidy(
            stage=np.repeat(np.arange(1, self.rules.stages + 1), len(HANDS)),
            hand=HANDS * self.rules.stages,
            per_run=counts.ravel(),
            share=(counts / np.where(plays, plays, 1)).ravel(),
        )

    def score_distribution(self) -> pd.DataFrame:
        """Every score that a run can end on, and its chance. Worked out on first use."""
        return self._tidy(score=self._spread.scores, chance=self._spread.chances)

    def percentile(self, percent: float) -> int:
        """The least score that `percent` of runs, from 0 to 100, do not pass."""
        if not isinstance(percent, int | float | np.number) or not 0 <= percent <= 100:
            raise YachtError(f"a percentile is a number from 0 to 100, not {percent!r}.")
        scores, chances = self._spread
        # Summed from the nearer end, where the tail's small chances keep their digits.
        if percent <= 50:
            return int(scores[np.searchsorted(chances.cumsum(), percent / 100 * (1 - kernels.TIE))])
        beyond = (100 - percent) / 100 * (1 + kernels.TIE)
        return int(scores[-1 - np.searchsorted(chances[::-1].cumsum(), beyond, side="right")])

    @functools.cached_property
    def _spread(self) -> Spread:
        return score_spread(self._flow)

    def _tidy(self, **columns: object) -> pd.DataFrame:
        return tidy({"policy": self.policy, **columns}, self.rules, policy=self.policy)


@goal_chances.register
def _(result: Exact, goal: int) -> tuple[float, float]:
    try:
        flow = result._flow.split((goal,))
        totals, chances = flow.map.totals[flow.map.over], flow.reach[flow.map.over]
    except TooManyTotalsError:  # long games without relics have many places, but few scores
        totals, chances = result._spread
    reached, missed = float(chances[totals >= goal].sum()), float(chances[totals < goal].sum())
    return (reached, 1 - reached) if reached < missed else (1 - missed, missed)


def evaluate(policy: PolicyLike, rules: RulesLike = None) -> Exact:
    """Work out a policy's exact results. Nothing is sampled, and tiny losses keep their digits.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.

    Returns:
        An `Exact`, with `win`, `loss`, `mean_score`, `survival` and more.

    >>> import yacht_sim as ys
    >>> round(ys.evaluate("optimal", "no-relics").win, 4)
    0.3202
    """
    table = tabulate(policy, rules)
    return evaluate_arrays(table.name, policy_arrays_of(table))


def evaluate_arrays(name: str, policy_arrays: PolicyArrays) -> Exact:
    return summarise(name, flow_of(policy_arrays.map, policy_arrays.hands()))


def summarise(name: str, flow: Flow) -> Exact:
    run_map = flow.map
    lost, cleared = (
        np.bincount(run_map.stage_of[ends] - 1, flow.reach[ends], run_map.rules.stages)
        for ends in (run_map.lost, run_map.cleared)
    )
    lost = np.minimum(lost, 1.0)
    # Whichever of the two is small is exact, so the large one is taken from it.
    losses = lost.cumsum()
    survival = np.minimum.accumulate(np.where(losses < 0.5, 1 - losses, cleared))
    mean_score = float((flow.scored * run_map.gains).sum())
    return Exact(
        name, run_map.rules, frozen(survival), frozen(lost.astype(np.float64)), mean_score, flow
    )

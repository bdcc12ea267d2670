"""Exact evaluation of any policy."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import Floats, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy import kernels
from yacht_sim.strategy.plays import hand_chances
from yacht_sim.strategy.policies import PolicyLike, tabulate
from yacht_sim.strategy.results import Result, tidy
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.scores import Spread, score_spread

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Exact(Result):
    """A policy's exact results. Every chance is a share of all runs."""

    _map: RunMap = field(repr=False)
    _hands: Floats = field(repr=False)  # [situation, hand]
    _reach: Floats = field(repr=False)  # [place]

    @property
    def hands_per_run(self) -> dict[str, float]:
        """How often a run scores each hand."""
        return dict(zip(HANDS, (self._reach[: len(self._map)] @ self._hands).tolist(), strict=True))

    def hands(self) -> pd.DataFrame:
        """By stage: how often a run scores each hand, and its share of that stage's plays."""
        counts = np.zeros((self.rules.stages, len(HANDS)))
        stages = self._map.stage_of_leg[self._map.leg_of] - 1
        np.add.at(counts, stages, self._reach[: len(self._map), None] * self._hands)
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
        return score_spread(self._map, self._hands, self._reach)

    def _tidy(self, **columns: object) -> pd.DataFrame:
        return tidy({"policy": self.policy, **columns}, self.rules, policy=self.policy)


def evaluate(policy: PolicyLike, rules: RulesLike = None) -> Exact:
    """The exact results of a policy: no sampling, and tiny losses keep their digits."""
    table = tabulate(policy, rules)
    return evaluate_hands(
        table.name, table._map, hand_chances(table._keeps, table._map.hand_of_roll)
    )


def evaluate_hands(name: str, run_map: RunMap, hands: Floats) -> Exact:
    """The results when each situation's play ends on each hand with the chances `hands`."""
    reach = np.zeros(run_map.places)
    kernels.spread_reach(
        hands, run_map.links, run_map.leg_of, run_map.next_entries, run_map.next_chances, reach
    )
    stages = run_map.stage_of_leg - 1
    lost = np.bincount(stages, reach[run_map.lost]).clip(max=1)
    cleared = np.bincount(stages, reach[run_map.cleared])
    # Whichever of the two is small is exact, so the large one is taken from it.
    losses = lost.cumsum()
    survival = np.minimum.accumulate(np.where(losses < 0.5, 1 - losses, cleared))
    return Exact(
        policy=name,
        rules=run_map.rules,
        survival=frozen(survival),
        lost_at_stage=frozen(lost),
        mean_score=float((reach[: len(run_map), None] * hands * run_map.gains).sum()),
        _map=run_map,
        _hands=hands,
        _reach=reach,
    )

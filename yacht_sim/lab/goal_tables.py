"""The best chance of a few goals, beside other policies'."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.lab.comparison import score_distributions
from yacht_sim.strategy.goals import best_chances, curve_lengths
from yacht_sim.strategy.policies import PoliciesLike
from yacht_sim.strategy.runmap import map_run

if TYPE_CHECKING:
    import pandas as pd

_MOST_GOALS = 12
_LIKELY, _UNLIKELY = 0.99, 0.001


def best_beside(policies: PoliciesLike, rules: RulesLike) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`best_chances` and `score_distributions`, with every refusal before the long work."""
    rules = load_rules(rules)
    curve_lengths(map_run(rules))
    others = score_distributions(policies, rules)
    return best_chances(rules), others


def goals_in_doubt(best: pd.DataFrame) -> tuple[int, int]:
    """From the last goal that is nearly sure to the last with a fair chance."""
    low, high = (int(best["goal"][best["chance"] >= p].max()) for p in (_LIKELY, _UNLIKELY))
    return low, high


def round_goals(best: pd.DataFrame) -> list[int]:
    low, high = goals_in_doubt(best)
    steps = (digit * 10**power for power in range(16) for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) // step < _MOST_GOALS)
    return list(range(max(low // step, 1) * step, high + step + 1, step))


def at_goals(best: pd.DataFrame, scores: pd.DataFrame, goals: list[int]) -> pd.DataFrame:
    """One row a goal: its chance from `best_chances`, then by each of `score_distributions`."""
    frame = best.set_index("goal").reindex(goals, fill_value=0.0).reset_index()
    frame = frame.rename(columns={"chance": "reach-N"})
    for policy, rows in scores.groupby("policy", sort=False):
        beyond = np.append(rows["chance"].to_numpy()[::-1].cumsum()[::-1], 0)
        beyond[0] = 1
        frame[policy] = beyond[rows["score"].searchsorted(goals)].clip(0, 1)
    return frame

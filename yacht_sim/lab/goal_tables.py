"""Tabulates the chance of reaching a few goals: the best possible, and that of given policies.

A goal is a total to reach by the end of a run. Throughout, `best` is a frame from `best_chances`,
with a row for each `goal` and the highest `chance` of reaching it that any policy has.
"""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.lab.comparison import score_distributions
from yacht_sim.strategy.goals import best_chances, curve_lengths
from yacht_sim.strategy.policies import PoliciesLike
from yacht_sim.strategy.runmap import map_run

if TYPE_CHECKING:
    import pandas as pd

_MAX_STEPS = 12  # The step between round goals fits into the uncertain range fewer times than this.
_NEARLY_SURE = 0.99
_BARELY_POSSIBLE = 0.001


def compute_goal_and_score_chances(
    policies: PoliciesLike, rules: RulesLike
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the results of `best_chances` and of `score_distributions`.

    The steps are ordered so that anything too large is refused before the long work begins.
    """
    rules = load_rules(rules)
    curve_lengths(map_run(rules))  # raises if `best_chances` would have too much to solve
    scores = score_distributions(policies, rules)
    return best_chances(rules), scores


def uncertain_goal_range(best: pd.DataFrame) -> tuple[int, int]:
    """Return the highest goal that is nearly sure, and the highest that has any real chance."""
    low = best.loc[best["chance"] >= _NEARLY_SURE, "goal"].max()
    high = best.loc[best["chance"] >= _BARELY_POSSIBLE, "goal"].max()
    return int(low), int(high)


def pick_round_goals(best: pd.DataFrame) -> list[int]:
    """Return about a dozen round goals at most, evenly spaced to cover the uncertain range."""
    low, high = uncertain_goal_range(best)
    round_steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    step = next(step for step in round_steps if (high - low) // step < _MAX_STEPS)
    first = max(low // step, 1) * step
    return list(range(first, high + step + 1, step))


def chances_at_goals(best: pd.DataFrame, scores: pd.DataFrame, goals: list[int]) -> pd.DataFrame:
    """Return a row for each goal, with the best chance of reaching it and then each policy's.

    The best chance is in the column `reach-N`. `scores` is a frame from `score_distributions`.
    """
    frame = best.set_index("goal").reindex(goals, fill_value=0.0).reset_index()
    frame = frame.rename(columns={"chance": "reach-N"})
    for policy, rows in scores.groupby("policy", sort=False):
        # The chance of at least each score, with a final 0 for goals above the highest.
        at_least = np.append(rows["chance"].to_numpy()[::-1].cumsum()[::-1], 0)
        at_least[0] = 1  # the lowest score is certain, whatever rounding made of the sum
        frame[policy] = at_least[rows["score"].searchsorted(goals)].clip(0, 1)
    return frame

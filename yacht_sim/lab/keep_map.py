"""How a policy's keep changes with the roll and with the points that it still needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.numbers import Count
from yacht_sim.base.wording import joined
from yacht_sim.game.keeps import keep_kind
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.policy import ask, policy_name, shares
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State, make_state, situation_of
from yacht_sim.strategy.policies import PolicyLike, load_policy
from yacht_sim.strategy.results import tidy

if TYPE_CHECKING:
    import pandas as pd

_MOST_NEEDS = 24


def keep_map(
    policy: PolicyLike = "optimal",
    rules: RulesLike = None,
    *,
    stage: Count | None = None,
    plays_left: Count = 1,
    rerolls_left: Count | None = None,
) -> pd.DataFrame:
    """One row for each roll and number of points needed, in the last stage unless another is given.

    The multiplier is 1, and the needs go up to the target or to the most that can still be scored.
    Of a mix of keeps, the likeliest is given.
    """
    policy, rules = load_policy(policy), load_rules(rules)
    stage = rules.stages if stage is None else stage
    start = make_state(
        ROLLS[0], rules, stage=stage, plays_left=plays_left, rerolls_left=rerolls_left, relics=()
    )
    most = max(1, min(start.target, start.plays_left * max(rules.scores.points)))
    rows = []
    for needed in np.unique(np.linspace(1, most, min(most, _MOST_NEEDS)).round()).astype(int):
        situation = situation_of(start)._replace(score=start.target - int(needed))
        for dice in ROLLS:
            state = State(dice, start.rerolls_left, *situation, rules)
            chances = shares(ask(policy, state) if state.rerolls_left else dice)
            keep = max(chances, key=chances.__getitem__)
            rows.append(
                {
                    "needed": needed,
                    "dice": joined(dice, ""),
                    "hand": state.hand,
                    "keep": joined(keep, ""),
                    "kind": keep_kind(keep),
                }
            )
    moment = {name: getattr(start, name) for name in ("stage", "plays_left", "rerolls_left")}
    return tidy(rows, rules, policy=policy_name(policy), **moment)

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
    """List how a policy's keep changes with the roll and with the points that it still needs.

    The multiplier is 1, and the needs go up to the target or to the most that can still be scored.
    Of a mix of keeps, the likeliest is given.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        stage: The stage; the last by default.
        plays_left: The plays left, this one included.
        rerolls_left: The rerolls left in this play; all by default.

    Returns:
        A DataFrame with a row for each roll and need, for `plots.keeps`.

    >>> import yacht_sim as ys
    >>> ys.keep_map("most-common")["keep"][1]
    '1111'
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

"""What "best" means when the user does not say. Everything that advises or ranks asks here."""

import functools

from yacht_sim.game.rules import Rules
from yacht_sim.strategy.objectives import SCORE, WIN, Objective, read_objective
from yacht_sim.strategy.outlook import Ahead
from yacht_sim.strategy.solver import solved

SELDOM_LOST = 0.01


def choose_objective(name: str | None, rules: Rules) -> Objective:
    """The objective with this name or, with none, the default for the rules."""
    return default_objective(rules) if name is None else read_objective(name)


@functools.lru_cache(maxsize=64)
def default_objective(rules: Rules) -> Objective:
    """Where nearly every run can be won, only the score tells good play from bad."""
    from_the_start = solved(rules, WIN).outlook.values[0]
    return SCORE if from_the_start[Ahead.LOSS] < SELDOM_LOST else WIN

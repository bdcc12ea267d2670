"""Choose the objective when the user names none.

An objective says what best play aims for, such as winning or scoring most. Every tool that advises
or ranks asks here, so that no two of them disagree about what is best.
"""

import functools

from yacht_sim.game.rules import Rules
from yacht_sim.strategy.node_values import ValueColumn
from yacht_sim.strategy.objectives import SCORE, WIN, Objective, read_objective
from yacht_sim.strategy.solver import solve_rules_cached

SELDOM_LOST = 0.01  # A game counts as seldom lost if its chance of a loss is below this.


def choose_objective(name: str | None, rules: Rules) -> Objective:
    """Return the objective with this name, or the default for the rules if the name is None."""
    return default_objective(rules) if name is None else read_objective(name)


@functools.lru_cache(maxsize=64)
def default_objective(rules: Rules) -> Objective:
    """Return `SCORE` if the best policy seldom loses under these rules, and otherwise `WIN`.

    Where nearly every run can be won, only the score tells good play from bad.
    """
    # Node 0 is the start of the run.
    values_at_start = solve_rules_cached(rules, WIN).node_values.by_node[0]
    return SCORE if values_at_start[ValueColumn.LOSS] < SELDOM_LOST else WIN

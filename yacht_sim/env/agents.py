"""A trained agent as a policy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.env.observations import observe
from yacht_sim.game.lattice import ACTIONS, KEPT_BY
from yacht_sim.game.policy import policy_name
from yacht_sim.strategy.batching import Batched, answer_text, as_array
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.states import States


def as_policy(function: Callable[[Any], Any], objective: str = "win") -> Batched:
    """Make a policy of an agent, for `evaluate`, `compare`, `explain` and the rest.

    Args:
        function: Takes a batch of n observations. It returns n actions, or n rows of 32
            probabilities. Each row must be decided on its own.
        objective: The environment's. Only a goal matters, as it adds an entry to the observation.

    Returns:
        A policy like any other.

    >>> import yacht_sim as ys
    >>> sixes = ys.env.as_policy(lambda seen: (seen[:, :5] == 6) @ [1, 2, 4, 8, 16])
    >>> round(ys.evaluate(sixes, "no-relics").mean_score, 2)
    29.42
    """
    if not callable(function):
        raise YachtError(
            f"as_policy takes a function of a batch of observations, not {function!r}."
        )
    goals, name = read_objective(objective).goals, policy_name(function)

    def agent(states: States) -> Any:
        observations = observe(states, goals)
        try:
            answer = function(observations)
        except Exception as error:
            raise PolicyError(
                f"the agent {name!r} raised {type(error).__name__}: {str(error).rstrip('.')}. It "
                f"was given observations of shape {observations.shape}. If it was trained for a "
                "goal, give as_policy that objective."
            ) from error
        return _as_masks(answer, len(states), name)

    agent.__name__ = name
    return Batched(agent, goals)


def _as_masks(answer: Any, count: int, name: str) -> Any:
    """Actions as masks of the dice; probabilities as they are."""
    rows = as_array(answer)
    if rows.shape == (count, ACTIONS):
        return rows
    if rows.shape == (count,) and rows.dtype.kind in "iuf":
        if not len(strays := rows[~np.isin(rows, range(ACTIONS))]):
            return KEPT_BY[rows.astype(np.intp)]
        what = f"the action {strays[0]:g}"
    else:
        what = answer_text(answer)
    raise PolicyError(
        f"the agent {name!r} returned {what}. For {count:,} observations it must return as many "
        f"actions from 0 to {ACTIONS - 1}, or as many rows of {ACTIONS} probabilities, in one "
        "array. Where a library returns several things, take the first of them; detach a tensor."
    )

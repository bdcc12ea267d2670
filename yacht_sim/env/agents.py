"""Turn a trained agent into a policy, so that it can be evaluated exactly like any other.

An agent takes the environment's observations and returns its actions, whereas a batched policy
takes many states at once and returns which dice to keep in each. `as_policy` translates in both
directions. An observation is a state as a row of numbers (see `observations`), and an action is a
number from 0 to 31 whose bit i keeps die i.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.env.observations import observe
from yacht_sim.game.lattice import ACTION_COUNT, DICE_KEPT_BY_ACTION
from yacht_sim.game.policy import policy_name
from yacht_sim.strategy.batching import Batched, answer_text, as_array
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.states import States


def as_policy(function: Callable[[Any], Any], objective: str = "win") -> Batched:
    """Make a policy of an agent, for `evaluate`, `compare`, `explain` and the rest.

    Args:
        function: Takes a batch of n observations. It returns n actions, or n rows of 32
            probabilities. Each row must be decided on its own.
        objective: The one that the agent was trained for. It matters only if it is a goal such as
            `reach-10000`, which adds an entry to the observation.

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
    goals = read_objective(objective).goals
    name = policy_name(function)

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
        return _read_agent_answer(answer, len(states), name)

    agent.__name__ = name
    return Batched(agent, goals)


def _read_agent_answer(answer: Any, count: int, name: str) -> Any:
    """Check an agent's answer to `count` observations, and return it as a batched policy would.

    Each action becomes five flags that mark the dice kept. Rows of 32 probabilities stay as given.
    """
    array = as_array(answer)
    if array.shape == (count, ACTION_COUNT):
        return array
    if array.shape == (count,) and array.dtype.kind in "iuf":
        invalid_actions = array[~np.isin(array, range(ACTION_COUNT))]
        if len(invalid_actions) == 0:
            return DICE_KEPT_BY_ACTION[array.astype(np.intp)]
        fault = f"the action {invalid_actions[0]:g}"
    else:
        fault = answer_text(answer)
    raise PolicyError(
        f"the agent {name!r} returned {fault}. For {count:,} observations it must return as many "
        f"actions from 0 to {ACTION_COUNT - 1}, or as many rows of {ACTION_COUNT} probabilities, "
        "in one array. Where a library returns several things, take the first of them; detach a "
        "tensor."
    )

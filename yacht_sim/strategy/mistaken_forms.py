"""Recognise a policy that fails only because it lacks its decorator, and say so."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from yacht_sim.base.errors import PolicyError, UnsteadyPolicyError
from yacht_sim.game.policy import Policy, policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.batching import find_batched, read_answer
from yacht_sim.strategy.numba_policies import NUMBA_FORM
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.states import FIELDS, states_at

_TRIAL_ROWS = 7  # neither five nor 32, so that the rows cannot be taken for dice or actions


@contextmanager
def explain_mistaken_form(policy: Policy, rules: Rules) -> Iterator[None]:
    """If the policy fails within the block, add any likely missing decorator to the error."""
    try:
        yield
    except PolicyError as error:
        if isinstance(error, UnsteadyPolicyError) or find_batched(policy):
            raise
        name = policy_name(policy)
        if _takes_fields(policy):
            advice = f"If {name!r} is meant for Numba, it lacks @numba.njit. {NUMBA_FORM}"
            raise PolicyError(f"{error} {advice}") from error.__cause__
        if _works_as_batched(policy, rules):
            raise PolicyError(
                f"the policy {name!r} is written for arrays of many states, but was given one "
                "state. Put @ys.batched above its def, or pass ys.batched(function)."
            ) from error
        raise


def _takes_fields(policy: Policy) -> bool:
    """Return whether the policy's first parameter is named after a field, as `dice` is."""
    try:
        names = list(inspect.signature(policy).parameters)
    except (TypeError, ValueError):  # some callables have no signature that can be read
        return False
    return bool(names) and names[0] in FIELDS


def _works_as_batched(policy: Policy, rules: Rules) -> bool:
    rolls = np.arange(_TRIAL_ROWS)
    states = states_at(map_run(rules), np.zeros(_TRIAL_ROWS, int), rolls)
    try:
        read_answer(policy(states), rolls, policy)  # type: ignore[arg-type]
    except (Exception, SystemExit):
        return False
    return True

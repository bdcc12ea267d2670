"""Finds and sets a policy's own parameters, so that `sweep` can vary them.

The policy `def settle(state, enough=5)` has one such parameter, `enough`.
"""

import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

from yacht_sim.game.policy import Policy

_KEYWORD_KINDS = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def parameter_names(policy: Policy) -> list[str]:
    """Return the policy's parameters, after the state, that can be passed by keyword."""
    try:
        signature = inspect.signature(policy)
    except (TypeError, ValueError):  # some callables have no signature that can be read
        return []
    after_state = list(signature.parameters.values())[1:]
    return [parameter.name for parameter in after_state if parameter.kind in _KEYWORD_KINDS]


def bind_parameters(policy: Policy, values: Mapping[str, Any]) -> Policy:
    """Return the policy with these parameters fixed.

    With no values it is returned unwrapped, so that a table or a solver is still seen as one.
    """
    return partial(policy, **values) if values else policy

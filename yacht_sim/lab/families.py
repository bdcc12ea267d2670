"""A policy with parameters of its own, as a family of policies."""

import ast
import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

from yacht_sim.game.policy import Policy

PREFIX = "policy."  # for a parameter that is named like a setting of the rules


def parameters(policy: Policy) -> list[str]:
    """Those after the state that can be given by name."""
    try:
        _, *rest = inspect.signature(policy).parameters.values()
    except (TypeError, ValueError):
        return []
    return [one.name for one in rest if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]


def member(policy: Policy, values: Mapping[str, Any]) -> Policy:
    return partial(policy, **values) if values else policy


def read_value(typed: str) -> object:
    """A number or another Python literal; else the text itself."""
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(typed, typed))
    except (ValueError, SyntaxError):
        return typed

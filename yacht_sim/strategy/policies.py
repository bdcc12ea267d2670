"""From whatever names a policy to the policy, and on to its table."""

import importlib
import os
import sys
import types
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.base.files import decode, read_bytes, to_path
from yacht_sim.base.names import choose
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import Policy, policy_name
from yacht_sim.strategy.builtin import BUILT_IN
from yacht_sim.strategy.solver import OPTIMAL_NAMES, solved
from yacht_sim.strategy.table import Table, check_same_rules
from yacht_sim.strategy.tabulation import tabulate_function

PolicyLike: TypeAlias = Policy | str
PoliciesLike: TypeAlias = Iterable[PolicyLike] | Mapping[str, PolicyLike] | PolicyLike | None

POLICIES = tuple(BUILT_IN)


def load_policy(policy: PolicyLike) -> Policy:
    """A function as it is, or from a built-in's name, `module:function` or `file.py:function`."""
    if callable(policy):
        return policy
    if not isinstance(policy, str):
        raise YachtError(f"a policy is a function of the state, or a name, not {policy!r}.")
    home, _, name = policy.strip().rpartition(":")
    if not home:
        others = "module:function, or file.py:function"
        return BUILT_IN[choose(name, BUILT_IN, "policy", otherwise=others)]
    found = vars(_load_module(home))
    if not callable(found.get(name)):
        functions = [key for key in found if callable(found[key]) and not key.startswith("_")]
        if not functions:
            raise YachtError(f"{home} defines no function. Add def {name}(state).")
        name = choose(name, functions, f"function in {home}")
    function: Policy = found[name]
    return function


def load_policies(policies: PoliciesLike) -> dict[str, Policy]:
    """Policies by distinct names; none means all the built-ins."""
    if policies is None:
        return dict(BUILT_IN)
    if isinstance(policies, Mapping):
        named = {str(name): load_policy(policy) for name, policy in policies.items()}
    else:
        several = isinstance(policies, Iterable) and not isinstance(policies, str)
        named, seen = {}, Counter[str]()
        for policy in map(load_policy, policies if several else [policies]):  # type: ignore[arg-type]
            name = base = policy_name(policy)
            while name in named:
                seen[base] += 1
                name = f"{base} ({seen[base] + 1})"
            named[name] = policy
    if not named:
        raise YachtError("no policies were given. Name one, or leave them out for the built-ins.")
    return named


def tabulate(policy: PolicyLike, rules: RulesLike = None) -> Table:
    """The policy's table. Keep it to evaluate or simulate a slow function more than once."""
    policy, rules = load_policy(policy), load_rules(rules)
    if isinstance(policy, Table):
        check_same_rules(policy, rules)
        return policy
    for objective, name in OPTIMAL_NAMES.items():
        if policy is BUILT_IN[name]:
            return solved(rules, objective)
    return tabulate_function(policy, rules, check=policy not in BUILT_IN.values())


def check_fit(policies: Mapping[str, Policy], rules: Rules) -> None:
    """Refuse, before any long work, a table that was made for other rules."""
    for policy in policies.values():
        if isinstance(policy, Table):
            check_same_rules(policy, rules)


def _load_module(home: str) -> types.ModuleType:
    is_path = home.lower().endswith(".py")
    source = decode(read_bytes(home)) if is_path else ""
    # As when Python runs a script, the policy's neighbours can be imported.
    folder = str(to_path(home).resolve().parent if is_path else Path.cwd())
    sys.path.insert(0, folder)
    try:
        return _run_file(source, home) if is_path else importlib.import_module(home)
    except Exception as error:
        raise PolicyError(
            f"cannot load {home}: {type(error).__name__}: {error}. Check its name and its code."
        ) from error
    finally:
        sys.path.remove(folder)


def _run_file(source: str, path: str) -> types.ModuleType:
    module = types.ModuleType(f"policy_{os.urandom(4).hex()}")
    module.__file__ = path
    # Registered while it runs, for dataclasses; not afterwards, so that it ships by value.
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module

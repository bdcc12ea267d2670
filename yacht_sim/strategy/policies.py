"""From whatever names a policy to the policy, and on to its table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeAlias

from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.base.names import choose
from yacht_sim.base.user_code import load_function
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import Policy, policy_name
from yacht_sim.strategy.builtin import BUILT_IN
from yacht_sim.strategy.objectives import OBJECTIVES
from yacht_sim.strategy.solution import as_solution
from yacht_sim.strategy.solver import solved
from yacht_sim.strategy.table import Table, check_same_rules, playbook_of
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
    return load_function(home, name, "state", PolicyError)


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
        if policy.rules == rules:
            return policy
        playbook = playbook_of(policy)  # only the rules' name differs, and results show that
        return Table(policy.name, replace(playbook, map=replace(playbook.map, rules=rules)))
    for objective in OBJECTIVES.values():
        if policy is BUILT_IN.get(objective.policy):
            return as_solution(solved(rules, objective))
    return tabulate_function(policy, rules, check=policy not in BUILT_IN.values())


def check_fit(policies: Mapping[str, Policy], rules: Rules) -> None:
    """Refuse, before any long work, a table that was made for other rules."""
    for policy in policies.values():
        if isinstance(policy, Table):
            check_same_rules(policy, rules)

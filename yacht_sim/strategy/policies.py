"""From whatever names a policy to the policy, and on to its table."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.base.files import PathLike, check_writable, to_path
from yacht_sim.base.names import choose, told_apart
from yacht_sim.base.user_code import FileFunction, at_home, load_function
from yacht_sim.game.policy import Policy, policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy import policy_file
from yacht_sim.strategy.batch_tabulation import tabulate_batched
from yacht_sim.strategy.batching import batched_within
from yacht_sim.strategy.builtin import BUILT_IN
from yacht_sim.strategy.objectives import read_reach
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solution import as_solution
from yacht_sim.strategy.solver import Optimal, solved
from yacht_sim.strategy.table import Table, check_same_rules, policy_arrays_of
from yacht_sim.strategy.tabulation import tabulate_function
from yacht_sim.strategy.totalmap import split

PolicyLike: TypeAlias = Policy | PathLike
PoliciesLike: TypeAlias = Iterable[PolicyLike] | Mapping[str, PolicyLike] | PolicyLike | None

POLICIES = tuple(BUILT_IN)


def load_policy(policy: PolicyLike) -> Policy:
    """Find the policy that a name or a path stands for.

    Args:
        policy: A built-in's name, `reach-N`, `module:function`, `file.py:function` or a saved
            table's path. A function is returned as it is.

    Returns:
        A function from a `State` to the faces to keep.

    >>> import yacht_sim as ys
    >>> ys.load_policy("most-common")(ys.make_state("22551"))
    (5, 5)
    """
    if callable(policy):
        return policy
    if not isinstance(policy, str | os.PathLike):
        raise YachtError(f"a policy is a function of the state, or a name, not {policy!r}.")
    text = os.fspath(policy).strip()
    if text.lower().endswith(policy_file.SUFFIX):
        return policy_file.read_table(text)
    home, _, name = text.rpartition(":")
    if home:
        function = load_function(home, name, "state", PolicyError)
        inner = function.func if isinstance(function, FileFunction) else function
        return inner if isinstance(inner, Table | Optimal) else function
    if objective := read_reach(name):
        return Optimal(objective)
    others = "reach-N, module:function, file.py:function, or a saved table's file.npz"
    return BUILT_IN[choose(name, BUILT_IN, "policy", otherwise=others)]


def load_policies(policies: PoliciesLike) -> dict[str, Policy]:
    """Policies by distinct names; none means all the built-ins."""
    if policies is None:
        return dict(BUILT_IN)
    if isinstance(policies, Mapping):
        named = {str(name): load_policy(policy) for name, policy in policies.items()}
    else:
        several = isinstance(policies, Iterable) and not isinstance(policies, str)
        given: list[Any] = list(policies) if several else [policies]  # type: ignore[arg-type]
        loaded = list(map(load_policy, given))
        uses = Counter(names := list(map(policy_name, loaded)))
        names = [
            name if uses[name] == 1 or callable(source) else os.fspath(source)
            for name, source in zip(names, given, strict=True)
        ]
        named = dict(zip(told_apart(names), loaded, strict=True))
    if not named:
        raise YachtError("no policies were given. Name one, or leave them out for the built-ins.")
    return named


def tabulate(policy: PolicyLike, rules: RulesLike = None) -> Table:
    """Ask a policy at every decision, once. Keep the table to reuse a slow function.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.

    Returns:
        A `Table`, which is a policy too.

    >>> import yacht_sim as ys
    >>> len(ys.tabulate("greedy").to_frame())
    58464
    """
    policy, rules = load_policy(policy), load_rules(rules)
    if isinstance(policy, Table):
        check_same_rules(policy, rules)
        if policy.rules == rules:
            return policy
        policy_arrays = policy_arrays_of(
            policy
        )  # only the rules' name differs, and results show that
        return Table(
            policy.name, replace(policy_arrays, map=split(map_run(rules), policy_arrays.map.goals))
        )
    if isinstance(policy, Optimal):
        return as_solution(solved(rules, policy.objective))
    ours = any(policy is built_in for built_in in BUILT_IN.values())
    with at_home(policy):
        if inner := batched_within(policy):
            return Table(policy_name(policy), tabulate_batched(policy, rules, inner.goals))
        return Table(policy_name(policy), tabulate_function(policy, rules, check=not ours))


def save_policy(policy: PolicyLike, path: PathLike, rules: RulesLike = None) -> None:
    """Store a policy's table with its rules. The path then serves as a policy.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        path: A file ending in `.npz`.
        rules: As for `load_rules`; for a `Table` or a `Card`, its own by default.

    >>> import yacht_sim as ys
    >>> ys.save_policy("optimal", "best.npz", "no-relics")
    >>> round(ys.evaluate("best.npz", "no-relics").win, 4)
    0.3202
    """
    policy = load_policy(policy)
    if to_path(path).suffix.lower() != policy_file.SUFFIX:
        raise YachtError(
            f"a saved policy is known by its ending. Name it {to_path(path).stem}.npz."
        )
    check_writable(path)
    own = getattr(policy, "rules", None)
    if rules is None and isinstance(own, Rules):
        rules = own
    policy_file.write_table(tabulate(policy, rules), path)


def check_fit(policies: Mapping[str, Policy], rules: Rules) -> None:
    """Refuse, before any long work, a table that was made for other rules."""
    for policy in policies.values():
        if isinstance(policy, Table):
            check_same_rules(policy, rules)

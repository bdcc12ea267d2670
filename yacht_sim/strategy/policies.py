"""Load a policy from whatever a user gives for one, and turn it into a table of keeps.

A user may give a function, a built-in's name such as `greedy`, a goal such as `reach-10000`, a
function in a file or module such as `bot.py:keep`, or the path of a saved table. `load_policy`
makes a callable of any of these. `tabulate` then records its keep at every decision, which is the
form that exact evaluation and the simulator need.
"""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.base.files import PathLike, check_writable, to_path
from yacht_sim.base.names import match_name, number_duplicates
from yacht_sim.base.user_code import FileFunction, import_isolation_of, load_function
from yacht_sim.game.policy import Policy, policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy import policy_file
from yacht_sim.strategy.batch_tabulation import tabulate_batched
from yacht_sim.strategy.batching import batched, find_batched
from yacht_sim.strategy.builtin import BUILT_IN
from yacht_sim.strategy.mistaken_forms import explain_mistaken_form
from yacht_sim.strategy.numba_policies import is_numba_function
from yacht_sim.strategy.objectives import read_reach
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solution import as_solution
from yacht_sim.strategy.solver import OptimalPolicy, solve_rules_cached
from yacht_sim.strategy.table import Table, check_same_rules, policy_arrays_of
from yacht_sim.strategy.tabulation import tabulate_function
from yacht_sim.strategy.totalmap import split_by_total

PolicyLike: TypeAlias = Policy | PathLike
PoliciesLike: TypeAlias = Iterable[PolicyLike] | Mapping[str, PolicyLike] | PolicyLike | None

POLICIES = tuple(BUILT_IN)


def load_policy(policy: PolicyLike) -> Policy:
    """Find the policy that a name or a path stands for.

    Args:
        policy: A built-in's name, `reach-N`, `module:function`, `file.py:function` or a saved
            table's path. A plain function is returned as it is.

    Returns:
        A function from a `State` to the faces to keep.

    >>> import yacht_sim as ys
    >>> ys.load_policy("most-common")(ys.make_state("22551"))
    (5, 5)
    """
    if callable(policy):
        return _wrap_numba(policy)
    if not isinstance(policy, str | os.PathLike):
        raise YachtError(f"a policy is a function of the state, or a name, not {policy!r}.")
    text = os.fspath(policy).strip()
    if text.lower().endswith(policy_file.SUFFIX):
        return policy_file.read_table(text)
    if text.lower().endswith(".py"):
        raise YachtError(f"{text} is a file. Name the function too, as in {text}:FUNCTION.")
    file_or_module, _, name = text.rpartition(":")
    if file_or_module:
        return _load_user_policy(file_or_module, name)
    if objective := read_reach(name):
        return OptimalPolicy(objective)
    other_forms = "reach-N, module:function, file.py:function, or a saved table's file.npz"
    return BUILT_IN[match_name(name, BUILT_IN, "policy", otherwise=other_forms)]


def _load_user_policy(file_or_module: str, name: str) -> Policy:
    function = load_function(file_or_module, name, "state", PolicyError)
    # What comes from a file is wrapped. A table or an optimal policy is taken out of the wrapper,
    # so that `tabulate` recognises it and does not ask it about every decision.
    if isinstance(function, FileFunction) and isinstance(function.func, Table | OptimalPolicy):
        return function.func
    return _wrap_numba(function)


def _wrap_numba(policy: Policy) -> Policy:
    """Make a batched policy of a Numba function, even one within other wrappers."""
    if is_numba_function(policy):
        return batched(policy)
    if not isinstance(policy, partial | FileFunction):
        return policy
    inner = _wrap_numba(policy.func)
    if inner is policy.func:
        return policy
    if isinstance(policy, FileFunction):
        return FileFunction(inner, policy.isolation)
    return partial(inner, *policy.args, **policy.keywords)


def load_policies(policies: PoliciesLike) -> dict[str, Policy]:
    """Load one policy or several, and return them by distinct names. None means the built-ins."""
    if policies is None:
        return dict(BUILT_IN)
    if isinstance(policies, Mapping):
        by_name = {str(name): load_policy(policy) for name, policy in policies.items()}
    elif isinstance(policies, Iterable) and not isinstance(policies, str):
        by_name = _load_and_name(list(policies))
    else:
        by_name = _load_and_name([policies])
    if not by_name:
        raise YachtError("no policies were given. Name one, or leave them out for the built-ins.")
    return by_name


def _load_and_name(given: list[PolicyLike]) -> dict[str, Policy]:
    """Load policies under their own names. Where names clash, use the text that the user gave."""
    policies = [load_policy(policy) for policy in given]
    own_names = [policy_name(policy) for policy in policies]
    uses = Counter(own_names)
    names = []
    for own_name, as_given in zip(own_names, given, strict=True):
        if uses[own_name] == 1 or callable(as_given):
            names.append(own_name)
        else:
            names.append(os.fspath(as_given))
    return dict(zip(number_duplicates(names), policies, strict=True))


def tabulate(policy: PolicyLike, rules: RulesLike = None) -> Table:
    """Record a policy's keep at every decision. Reuse the table in place of a slow function.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.

    Returns:
        A `Table`, which is a policy too.

    >>> import yacht_sim as ys
    >>> len(ys.tabulate("greedy").to_frame())
    58464
    """
    policy = load_policy(policy)
    rules = load_rules(rules)
    if isinstance(policy, Table):
        return _table_under(policy, rules)
    if isinstance(policy, OptimalPolicy):
        return as_solution(solve_rules_cached(rules, policy.objective))
    is_built_in = any(policy is built_in for built_in in BUILT_IN.values())
    # A policy from a file may import the modules beside that file.
    with import_isolation_of(policy), explain_mistaken_form(policy, rules):
        if batched_policy := find_batched(policy):
            arrays = tabulate_batched(policy, rules, batched_policy.goals)
        else:
            arrays = tabulate_function(policy, rules, check=not is_built_in)
        return Table(policy_name(policy), arrays)


def _table_under(table: Table, rules: Rules) -> Table:
    """Return the table for use under `rules`, which may differ from its own only in name."""
    check_same_rules(table, rules)
    if table.rules == rules:
        return table
    # Results show the rules' name, so the table moves to a map that has the name asked for.
    arrays = policy_arrays_of(table)
    run_map = split_by_total(map_run(rules), arrays.map.goals)
    return Table(table.name, replace(arrays, map=run_map))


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
    own_rules = getattr(policy, "rules", None)
    if rules is None and isinstance(own_rules, Rules):
        rules = own_rules
    policy_file.write_table(tabulate(policy, rules), path)


def check_tables_fit_rules(policies: Mapping[str, Policy], rules: Rules) -> None:
    """Raise an error if any policy is a table made for other rules. Call it before long work."""
    for policy in policies.values():
        if isinstance(policy, Table):
            check_same_rules(policy, rules)

"""Turn a policy that is a plain function into a table, by asking it about every decision.

The run map numbers every situation, which is where a run stands as a play begins: its stage, plays
left, score and relics. A situation's number is called its node. Each situation gets a keep table,
which holds the policy's choice for every roll and number of rerolls left.

Three things make filling them more than a loop:

- A policy may declare with `depends_on` which fields it reads. Situations that agree in those
  fields form a group, and the policy is asked about only one situation of each group.
- A run can have a great many totals, and few policies read the total. So a policy is first asked
  with a blank total that records any attempt to read it. Only the decisions at which it tried are
  then asked again, once for each total that a run can have there.
- A table is right only if the policy always gives the same answer in the same state. To check
  that, the policy is asked a second time, in a shuffled order.
"""

import functools
import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, cast

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.errors import PolicyError, UnsteadyPolicyError, YachtError, prefix_errors
from yacht_sim.base.names import match_name
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.policy import Choice, Mix, Policy, ask_policy, chance_of_each_keep, policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State, TrackedTotal
from yacht_sim.strategy.policy_arrays import PolicyArrays, TableBuilder
from yacht_sim.strategy.runmap import RunMap, map_run, pair_keys
from yacht_sim.strategy.states import FIELDS, SITUATION_FIELDS
from yacht_sim.strategy.totalmap import TooManyTotalsError, split_by_total

AnyPolicy = TypeVar("AnyPolicy", bound=Callable[..., object])

MAX_CALLS_BY_TOTAL = 25_000_000  # This many calls of a policy take a minute or two.

_READS_TOTAL = -1  # In an unfinished keep table, this marks a choice that depends on the total.
_DECLARED_FIELDS = "_yacht_depends_on"  # the attribute that `depends_on` sets on a policy
_MAX_DECISIONS_CHECKED = 60_000  # enough for every decision under the preset rules


def depends_on(*attributes: str) -> Callable[[AnyPolicy], AnyPolicy]:
    """Declare all that a policy reads of the state, so that its table takes fewer calls.

    The policy is then asked about only one of each group of situations that agree in those
    attributes. The dice, the rerolls left and the rules need not be declared.

    Args:
        attributes: The names of the state's fields that the policy reads.

    Returns:
        A decorator.

    >>> import yacht_sim as ys
    >>> @ys.depends_on("needed")
    ... def enough(state):
    ...     return state.dice if state.points >= state.needed else ()
    >>> ys.evaluate(enough).policy
    'enough'
    """
    names = [match_name(name, (*FIELDS, "rules"), "state attribute") for name in attributes]

    def declare(policy: AnyPolicy) -> AnyPolicy:
        declared = tuple(name for name in names if name in SITUATION_FIELDS)
        try:
            setattr(policy, _DECLARED_FIELDS, declared)
        except (AttributeError, TypeError):
            # It has slots, is frozen or is a bound method, so a wrapper carries the declaration.
            return declare(cast(AnyPolicy, functools.partial(policy)))
        return policy

    return declare


def tabulate_function(policy: Policy, rules: Rules, *, check: bool = True) -> PolicyArrays:
    """Return the policy's choice at every decision. With `check`, ask twice and compare."""
    run_map = map_run(rules)
    builder = TableBuilder(rules)
    group_of = _group_situations(policy, run_map)
    table_of_group, unfinished = _tabulate_groups(policy, run_map, group_of, builder)
    if unfinished:
        run_map = _split_by_every_total(policy, run_map)
        group_of = group_of[run_map.base_node[: len(run_map)]]
        keep_table_of = _finish_for_each_total(
            policy, run_map, group_of, table_of_group, unfinished, builder
        )
    else:
        keep_table_of = table_of_group[group_of]
    arrays = builder.build(run_map, keep_table_of)
    if check and rules.rerolls:
        _check_repeatable(policy, arrays, builder.choice_numbers)
    return arrays


def _group_situations(policy: Policy, run_map: RunMap) -> Ints:
    """Return each situation's group. Situations share one if the policy cannot tell them apart."""
    declared = getattr(policy, _DECLARED_FIELDS, None)
    # A wrapper made with functools.wraps inherits the declaration, but may read more.
    if declared is None or hasattr(policy, "__wrapped__"):
        declared = ("stage", "plays_left", "score", "relics")  # These identify a situation.
    group_numbers: dict[Hashable, int] = {}
    group_of = []
    for node in range(len(run_map)):
        state = run_map.state(node, rerolls_left=0, roll=0)  # Any dice will do.
        fields = tuple(getattr(state, name) for name in declared)
        group_of.append(group_numbers.setdefault(fields, len(group_numbers)))
    return np.array(group_of)


def _tabulate_groups(
    policy: Policy, run_map: RunMap, group_of: Ints, builder: TableBuilder
) -> tuple[Ints, dict[int, Ints]]:
    """Ask the policy about the first situation of each group, with a blank total.

    Return the number of each group's keep table. Groups in which the policy read the total have no
    number yet, so also return their unfinished keep tables, by group.
    """
    _, first_nodes = np.unique(group_of, return_index=True)
    table_of_group = np.zeros(len(first_nodes), np.intp)
    unfinished = {}
    with progress(f"Tabulating {policy_name(policy)}", len(first_nodes)) as advance:
        for group, node in enumerate(first_nodes):
            keep_table = _tabulate_situation(policy, run_map, node, builder)
            if (keep_table == _READS_TOTAL).any():
                unfinished[group] = keep_table
                _split_by_every_total(policy, run_map)  # If there are too many totals, fail early.
            else:
                table_of_group[group] = builder.add_keep_table(keep_table)
            advance(1)
    return table_of_group, unfinished


def _tabulate_situation(policy: Policy, run_map: RunMap, node: int, builder: TableBuilder) -> Ints:
    """Return a situation's keep table, with `_READS_TOTAL` wherever the policy read the total."""
    keep_table = np.empty(builder.table_shape, np.int64)
    situation = run_map.situation(node)
    blank_total = TrackedTotal()
    for rerolls_left in range(run_map.rules.rerolls, 0, -1):
        numbers = []
        for dice in ROLLS:
            state = State(dice, rerolls_left, *situation, run_map.rules, blank_total)
            choice = _ask_without_total(policy, state, blank_total)
            numbers.append(_READS_TOTAL if choice is None else builder.add_choice(choice))
        keep_table[rerolls_left - 1] = numbers
    return keep_table


def _ask_without_total(policy: Policy, state: State, blank_total: TrackedTotal) -> Choice | None:
    """Return the policy's choice, or None if it tried to read the state's blank total."""
    # Reading a blank total raises an error. The policy may catch that, so the reads are counted.
    reads_before = blank_total.read_count
    try:
        choice = ask_policy(policy, state)
    except PolicyError:
        if blank_total.read_count == reads_before:
            raise
        return None
    return choice if blank_total.read_count == reads_before else None


def _split_by_every_total(policy: Policy, run_map: RunMap) -> RunMap:
    """Return the map split by every total, or raise an error that names the policy as the cause."""
    with prefix_errors(f"the policy {policy_name(policy)!r} reads state.total"):
        try:
            return split_by_total(run_map, None)
        except TooManyTotalsError as error:
            raise TooManyTotalsError(
                f"{error} The limit holds for ys.batched too; reach-N has far fewer."
            ) from None


def _finish_for_each_total(
    policy: Policy,
    run_map: RunMap,
    group_of: Ints,
    table_of_group: Ints,
    unfinished: dict[int, Ints],
    builder: TableBuilder,
) -> Ints:
    """Complete each unfinished keep table once for each total that its group can have.

    `run_map` is split by total. Return the number of the keep table for each of its situations.
    """
    open_decisions = {
        group: np.argwhere(keep_table == _READS_TOTAL).tolist()
        for group, keep_table in unfinished.items()
    }
    # An unfinished group has a subgroup for each total. A finished group is a single subgroup.
    totals = np.where(np.isin(group_of, list(unfinished)), run_map.totals[: len(run_map)], 0)
    _, first_nodes, subgroup_of = np.unique(
        pair_keys(group_of, totals), return_index=True, return_inverse=True
    )
    group_of_subgroup = group_of[first_nodes].tolist()
    calls = sum(len(open_decisions.get(group, ())) for group in group_of_subgroup)
    _check_call_count(calls, policy, run_map.rules)

    table_of_subgroup: Ints = table_of_group[group_of_subgroup]
    with progress(f"Tabulating {policy_name(policy)} by total", calls) as advance:
        for subgroup, group in enumerate(group_of_subgroup):
            if group not in unfinished:
                continue
            keep_table = unfinished[group].copy()
            situation = run_map.situation(first_nodes[subgroup])
            total = run_map.total(first_nodes[subgroup])
            for row, roll in open_decisions[group]:  # The row is the rerolls left, less one.
                state = State(ROLLS[roll], row + 1, *situation, run_map.rules, total)
                keep_table[row, roll] = builder.add_choice(ask_policy(policy, state))
            table_of_subgroup[subgroup] = builder.add_keep_table(keep_table)
            advance(len(open_decisions[group]))
    return table_of_subgroup[subgroup_of]


def _check_call_count(calls: int, policy: Policy, rules: Rules) -> None:
    if calls > MAX_CALLS_BY_TOTAL:
        raise YachtError(
            f"the policy {policy_name(policy)!r} reads state.total, so under "
            f"'{rules.name}' it would be called {calls:,} times; the limit is "
            f"{MAX_CALLS_BY_TOTAL:,}. Write it for arrays with ys.batched, or compile it "
            "with numba.njit, which have no such limit; or read the total in fewer states."
        )


def sample_decisions(run_map: RunMap) -> tuple[Ints, ...]:
    """Pick shuffled decisions on which to check a table. The pick is the same every time.

    Return three arrays: each decision's situation, its rerolls left less one, and its roll.
    """
    shape = (len(run_map), run_map.rules.rerolls, len(ROLLS))
    count = math.prod(shape)
    generator = np.random.default_rng(0)
    picks = generator.choice(count, min(count, _MAX_DECISIONS_CHECKED), replace=False)
    return np.unravel_index(picks, shape)


def _check_repeatable(
    policy: Policy, arrays: PolicyArrays, choice_numbers: Mapping[Choice, int]
) -> None:
    """Ask the policy again about a sample of decisions, and raise an error if an answer changes."""
    run_map = arrays.map

    @functools.cache
    def state_fields(node: int) -> tuple[Any, ...]:
        """Return the arguments of `State` that follow the dice and the rerolls left."""
        return (*run_map.situation(node), run_map.rules, run_map.total(node))

    nodes, rows, rolls = sample_decisions(run_map)
    recorded_numbers = arrays.keep_tables[arrays.keep_table_of[nodes], rows, rolls]
    for node, row, roll, recorded_number in zip(
        nodes.tolist(), rows.tolist(), rolls.tolist(), recorded_numbers.tolist(), strict=True
    ):
        state = State(ROLLS[roll], row + 1, *state_fields(node))
        second_choice = ask_policy(policy, state)
        if choice_numbers.get(second_choice) != recorded_number:
            raise _unsteady_error(policy, state, arrays.choice(node, state), second_choice)


def _unsteady_error(
    policy: Policy, state: State, first: Choice, second: Choice
) -> UnsteadyPolicyError:
    cause = "is random or has memory"
    if hasattr(policy, _DECLARED_FIELDS):
        cause += ", or reads more than its depends_on says"
    return UnsteadyPolicyError(
        f"the policy {policy_name(policy)!r} {cause}: it kept "
        f"{_choice_text(first)} and then {_choice_text(second)} at {state}. It has no table and no "
        "exact values. To choose at random, return the chance of each keep, as "
        "{(6, 6): 0.9, (): 0.1}; that is exact and fast. Until then only simulate and "
        "compare take it, and they play it in plain Python, which is far slower."
    )


def _choice_text(choice: Choice) -> str:
    return str(chance_of_each_keep(choice) if isinstance(choice, Mix) else list(choice))

"""Turn a batched policy, which decides many states in one call, into a table.

The run map numbers every situation, which is where a run stands as a play begins: its stage, plays
left, score and relics. A situation's number is called its node. Each situation gets a keep table,
which holds the policy's choice for every roll and number of rerolls left.

Situations that agree in every field that the policy reads form a group, and the policy is asked
about only one situation of each group. Which fields it reads is found by trial. All situations
start in one group, and whenever the policy reads a new field, they are regrouped and the work
starts again. Reading the run's total also splits the run map, so that each total has situations of
its own (see `totalmap`).

The finished table is checked by asking the policy again, in batches of other sizes and orders. That
catches a policy that is random, or whose answer for one row depends on the other rows.

A decision within a play is numbered `(rerolls left - 1) * 252 + roll`, where the roll is an index
into the 252 sorted rolls of five dice.
"""

from typing import Any

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.base.errors import PolicyError, UnsteadyPolicyError
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.policy import policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State
from yacht_sim.strategy.batching import read_answer
from yacht_sim.strategy.policy_arrays import PolicyArrays, TableBuilder
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.single_play import Mixes
from yacht_sim.strategy.states import SITUATION_FIELDS, situation_field, states_at
from yacht_sim.strategy.tabulation import sample_decisions
from yacht_sim.strategy.totalmap import Goals, split_by_total

_MAX_ROWS_PER_CALL = 2**16
_DECISIONS_CHECKED_ALONE = 24
_REPEATS_TO_DETECT_RANDOMNESS = 3

# A neural network's sums round differently in each size of batch, so its chances may move a little.
_FINGERPRINT_TOLERANCE = 1e-3


def tabulate_batched(policy: Any, rules: Rules, goals: Goals) -> PolicyArrays:
    """Return the policy's choice at every decision. If it reads the total, split for `goals`."""
    run_map = map_run(rules)
    if not rules.rerolls:  # There is nothing to decide, so every situation gets one empty table.
        builder = TableBuilder(rules)
        empty_table = builder.add_keep_table(np.empty(0, int))
        return builder.build(run_map, np.full(len(run_map), empty_table))

    fields_read: set[str] = set()
    while True:
        if "total" in fields_read:
            run_map = split_by_total(run_map, goals)
        first_nodes, group_of = _group_situations(run_map, fields_read)
        builder = TableBuilder(rules)
        table_of_group = _tabulate_situations(policy, run_map, first_nodes, fields_read, builder)
        if table_of_group is not None:
            arrays = builder.build(run_map, table_of_group[group_of])
            _check_repeatable(policy, arrays)
            return arrays


def _group_situations(run_map: RunMap, fields: set[str]) -> tuple[Ints, Ints]:
    """Group situations by these fields. Return each group's first node, and each node's group."""
    count = len(run_map)
    situations = np.arange(count)
    group_of = np.zeros(count, np.int64)
    for name in sorted(fields):
        # The relics have several columns, and every other field has one.
        columns = situation_field(run_map, name, situations).reshape(count, -1).T
        for column in columns:
            # Split the groups by this column. Both numbers are below `count`, so each pair of a
            # group and a value packs into a distinct integer, and those are numbered from 0 again.
            _, value_numbers = np.unique(column, return_inverse=True)
            _, group_of = np.unique(group_of * count + value_numbers, return_inverse=True)
    _, first_nodes = np.unique(group_of, return_index=True)
    return first_nodes, group_of


def _tabulate_situations(
    policy: Any, run_map: RunMap, nodes: Ints, fields_read: set[str], builder: TableBuilder
) -> Ints | None:
    """Return the number of each node's keep table.

    If the policy reads a field that is not yet in `fields_read`, add it there and return None.
    """
    fields_known = len(fields_read)
    every_decision = np.arange(run_map.rules.rerolls * len(ROLLS))
    nodes_per_call = _MAX_ROWS_PER_CALL // len(every_decision)
    table_numbers = []
    with progress(f"Tabulating {policy_name(policy)}", len(nodes)) as advance:
        for start in range(0, len(nodes), nodes_per_call):
            batch = nodes[start : start + nodes_per_call]
            situations = batch.repeat(len(every_decision))
            decisions = np.tile(every_decision, len(batch))
            choices = _ask(policy, run_map, situations, decisions, fields_read)
            if len(fields_read) > fields_known:
                return None
            for keep_table in _number_choices(choices, builder).reshape(len(batch), -1):
                table_numbers.append(builder.add_keep_table(keep_table))
            advance(len(batch))
    return np.array(table_numbers)


def _number_choices(choices: Mixes, builder: TableBuilder) -> Ints:
    """Return the number that stands for each row's keep, or random mix of keeps, in a table."""
    row_count, slots = choices.keeps.shape
    if slots == 1:  # These are plain keeps, whose choice numbers are their keep numbers.
        return choices.keeps
    return np.array([builder.add_choice(choices.choice(row)) for row in range(row_count)])


def _ask(
    policy: Any, run_map: RunMap, situations: Ints, decisions: Ints, fields_read: set[str]
) -> Mixes:
    """Return the policy's choice for each row, and add the fields it read to `fields_read`."""
    states = states_at(run_map, situations, decisions)
    try:
        answer = policy(states)
    except (Exception, SystemExit) as error:
        # A field of `States` appears in `vars` once it has been read.
        if "total" in vars(states) and run_map.base is run_map:
            # The totals were all 0 here, which may be why it failed. This answer is a placeholder,
            # as the policy will be asked again with the true totals.
            answer = np.zeros((len(states), 5), bool)
        elif isinstance(error, PolicyError):
            raise
        else:
            raise PolicyError(
                f"the batched policy {policy_name(policy)!r} raised {type(error).__name__}: "
                f"{error} for {states}. Each field of its state is a read-only array, with a row "
                "for each decision."
            ) from error
    fields_read |= vars(states).keys() & {*SITUATION_FIELDS, "total"}
    return read_answer(answer, decisions % len(ROLLS), policy)


def _check_repeatable(policy: Any, arrays: PolicyArrays) -> None:
    """Ask the policy again about a sample of decisions, and raise an error if an answer changes."""
    run_map = arrays.map
    situations, table_rows, rolls = sample_decisions(run_map)
    decisions = table_rows * len(ROLLS) + rolls
    choice_numbers = arrays.keep_tables[arrays.keep_table_of[situations], table_rows, rolls]
    recorded = _fingerprints(arrays.mixes)[choice_numbers]

    def ask_again(batch: Ints) -> Floats:
        return _fingerprints(_ask(policy, run_map, situations[batch], decisions[batch], set()))

    # A policy may wrongly use a statistic of its whole batch, such as the maximum. That is the same
    # in every large batch, so some decisions are also asked alone. Each of those is sent as two
    # equal rows, so that a policy that calls `squeeze` on its arrays still works.
    whole_sample = np.arange(len(rolls))
    lone_decisions = [np.array([index, index]) for index in range(_DECISIONS_CHECKED_ALONE)]
    for batch in [whole_sample, *lone_decisions]:
        answers = ask_again(batch)
        changed = batch[_differ(answers, recorded[batch])]
        if not len(changed):
            continue
        first = changed[0]
        state = run_map.state(int(situations[first]), int(table_rows[first]) + 1, int(rolls[first]))
        # If the very same batch gets different answers, the other rows are not the cause.
        for _ in range(_REPEATS_TO_DETECT_RANDOMNESS):
            if _differ(ask_again(batch), answers).any():
                raise _unsteady_error(policy, state)
        raise _other_rows_error(policy, state)


def _fingerprints(choices: Mixes) -> Floats:
    """Return a number that identifies each choice, and hardly moves if its chances are rounded.

    It is the mean square root of the keep's number. Without the root, an even mix of keeps 1 and 3
    would look the same as keep 2.
    """
    return np.asarray(np.einsum("ij,ij->i", np.sqrt(choices.keeps, dtype=float), choices.chances))


def _differ(fingerprints: Floats, others: Floats) -> Flags:
    return abs(fingerprints - others) > _FINGERPRINT_TOLERANCE


def _unsteady_error(policy: Any, state: State) -> UnsteadyPolicyError:
    return UnsteadyPolicyError(
        f"the policy {policy_name(policy)!r} is random or has memory: it gave two answers at "
        f"{state}. It has no table and no exact values. To choose at random, have a batched "
        "function return a row of 32 probabilities for each decision; that is exact and fast."
    )


def _other_rows_error(policy: Any, state: State) -> PolicyError:
    return PolicyError(
        f"the policy {policy_name(policy)!r} gives a row an answer that depends on the other rows: "
        f"at {state} it answered differently in another block. Decide each row on its own, as "
        "with max(axis=1, keepdims=True) in place of max()."
    )

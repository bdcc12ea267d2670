"""Turning a batched policy into a table, and checking that a table can stand for it."""

from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import PolicyError, UnsteadyPolicyError
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.policy import policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.batching import read_answer
from yacht_sim.strategy.plays import Mixes
from yacht_sim.strategy.policy_arrays import PolicyArrays, TableBuilder
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.states import OF_THE_SITUATION, situation_field, states_at
from yacht_sim.strategy.tabulation import second_askings
from yacht_sim.strategy.totalmap import Goals, split

_BLOCK = 2**16  # rows
_ASKED_ALONE = 24
_ROUNDING = 1e-3  # between fingerprints: a network's sums round differently in each size of block


def tabulate_batched(policy: Any, rules: Rules, goals: Goals) -> PolicyArrays:
    """Ask about one of each group of situations that agree in all that the policy reads.

    What it reads is found by trial: when it reads a new field, the groups are made again.
    """
    run_map, builder, read = map_run(rules), TableBuilder(rules), set[str]()
    if not rules.rerolls:
        return builder.policy_arrays(
            run_map, np.full(len(run_map), builder.keep_table_number(np.empty(0, int)))
        )
    while True:
        run_map = split(run_map, goals) if "total" in read else run_map
        models, model_of = _groups(run_map, read)
        builder = TableBuilder(rules)
        numbers = _ask_models(policy, run_map, models, read, builder)
        if numbers is not None:
            policy_arrays = builder.policy_arrays(run_map, numbers[model_of])
            _ask_again(policy, policy_arrays)
            return policy_arrays


def _groups(run_map: RunMap, read: set[str]) -> tuple[Ints, Ints]:
    """A model for each group, and each situation's group."""
    situations, group_of = np.arange(len(run_map)), np.zeros(len(run_map), np.int64)
    for name in sorted(read):
        for column in situation_field(run_map, name, situations).reshape(len(run_map), -1).T:
            kinds = np.unique(column, return_inverse=True)[1]
            group_of = np.unique(group_of * len(run_map) + kinds, return_inverse=True)[1]
    return np.unique(group_of, return_index=True)[1], group_of


def _ask_models(
    policy: Any, run_map: RunMap, models: Ints, read: set[str], builder: TableBuilder
) -> Ints | None:
    """The number of each one's sheet; or none, if the policy turns out to read more."""
    known, numbers = len(read), list[int]()
    keep_table = np.arange(run_map.rules.rerolls * len(ROLLS))
    size = _BLOCK // len(keep_table)
    with progress(f"Tabulating {policy_name(policy)}", len(models)) as advance:
        for start in range(0, len(models), size):
            some = models[start : start + size]
            answers = _ask(
                policy, run_map, some.repeat(len(keep_table)), np.tile(keep_table, len(some)), read
            )
            if len(read) > known:
                return None
            numbers += map(
                builder.keep_table_number, _numbered(answers, builder).reshape(len(some), -1)
            )
            advance(len(some))
    return np.array(numbers)


def _numbered(answers: Mixes, builder: TableBuilder) -> Ints:
    if answers.keeps.shape[1] == 1:
        return answers.keeps
    return np.array([builder.choice_number(answers.choice(n)) for n in range(len(answers.keeps))])


def _ask(policy: Any, run_map: RunMap, situations: Ints, decisions: Ints, read: set[str]) -> Mixes:
    """It adds to `read` the fields of the situation that the policy reads."""
    states = states_at(run_map, situations, decisions)
    try:
        answer = policy(states)
    except (Exception, SystemExit) as error:
        if "total" in vars(states) and run_map.base is run_map:
            answer = np.zeros((len(states), 5), bool)  # it is asked again, with true totals
        elif isinstance(error, PolicyError):
            raise
        else:
            raise PolicyError(
                f"the batched policy {policy_name(policy)!r} raised {type(error).__name__}: "
                f"{error} for {states}. Each field of its state is a read-only array, with a row "
                "for each decision."
            ) from error
    read |= vars(states).keys() & {*OF_THE_SITUATION, "total"}
    return read_answer(answer, decisions % len(ROLLS), policy)


def _ask_again(policy: Any, policy_arrays: PolicyArrays) -> None:
    """Shuffled; and some alone, since every large block has the same maximum and the like.

    A decision asked alone fills two rows, which spares policies that squeeze their arrays.
    """
    run_map, name = policy_arrays.map, policy_name(policy)
    situations, rows, rolls = second_askings(run_map)
    decisions = rows * len(ROLLS) + rolls
    tabled = _fingerprints(policy_arrays.mixes)[
        policy_arrays.keep_tables[policy_arrays.keep_table_of[situations], rows, rolls]
    ]

    def differences(block: Ints, before: Floats) -> tuple[Ints, Floats]:
        now = _fingerprints(_ask(policy, run_map, situations[block], decisions[block], set()))
        return np.flatnonzero(abs(now - before) > _ROUNDING), now

    for block in (np.arange(len(rolls)), *np.arange(_ASKED_ALONE)[:, None].repeat(2, axis=1)):
        wrong, second = differences(block, tabled[block])
        if not len(wrong):
            continue
        state = run_map.state(*(int(c[block][wrong[0]]) for c in (situations, rows + 1, rolls)))
        if any(len(differences(block, second)[0]) for _ in range(3)):
            raise UnsteadyPolicyError(
                f"the policy {name!r} is random or has memory: it gave two answers at {state}. It "
                "has no table and no exact values. To choose at random, return a row of 32 "
                "probabilities for each decision; that is exact and fast."
            )
        raise PolicyError(
            f"the policy {name!r} gives a row an answer that depends on the other rows: at {state} "
            "it answered differently in another block. Decide each row on its own, as with "
            "max(axis=1, keepdims=True) in place of max()."
        )


def _fingerprints(choices: Mixes) -> Floats:
    """A number for each choice, which rounding in its chances hardly moves."""
    return np.asarray(np.einsum("ij,ij->i", np.sqrt(choices.keeps, dtype=float), choices.chances))

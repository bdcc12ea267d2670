"""Simulating one policy, or several on the same dice."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from yacht_sim.base.arrays import frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.game.limits import MAX_DECISIONS
from yacht_sim.game.policy import Policy, policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.simulation.dealer import read_seed
from yacht_sim.simulation.players import (
    OnEngine,
    SimulatedPlayer,
    batch_size,
    blank_rows,
    most_rolls,
    on_track,
    table_if_steady,
)
from yacht_sim.simulation.sample import Sample
from yacht_sim.simulation.tally import Tally, blank_tallies, tally_chunk
from yacht_sim.strategy.policies import PolicyLike, check_fit, load_policy
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.table import Table, policy_arrays_of

MAX_RUNS = 10**12
MAX_ENGINE_RUNS = 10_000_000
DEFAULT_RUNS, DEFAULT_ENGINE_RUNS = 2_000_000, 10_000

_ROLLS_A_CHUNK = 2**26  # at most: a twentieth of a second, so that Ctrl-C is prompt
_REMOTE_CHUNKS = 8  # sent as one job, to repay the shipping of the tables


@dataclass(frozen=True)
class Effort:
    """How much to simulate, and where; checked before any table is made."""

    runs: int | None
    seed: int
    workers: int
    executor: Executor | None


def read_effort(
    runs: Count | None, seed: Count | None, workers: Count | None, executor: Executor | None
) -> Effort:
    count = None if runs is None else whole(runs, "runs", 1, MAX_RUNS)
    return Effort(count, read_seed(seed), count_workers(workers, executor), executor)


def simulate(
    policy: PolicyLike,
    rules: RulesLike = None,
    runs: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    *,
    executor: Executor | None = None,
) -> Sample:
    """Play many runs of one policy.

    A policy that is random or has memory is played on the readable engine, with a warning, and by
    default for 10,000 runs.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        runs: How many to simulate for each policy, as `1e6` or `"10M"`; two million by default.
        seed: Fixes the simulated dice. With none, a fresh one is drawn and recorded.
        workers: How many threads to use; one a core by default. It never changes the result.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.

    Returns:
        A `Sample`, with 95% intervals and a way to `replay` any run.

    >>> import yacht_sim as ys
    >>> round(ys.simulate("optimal", "no-relics", seed=1).win, 2)
    0.32
    """
    policy, rules = load_policy(policy), load_rules(rules)
    effort, policies = read_effort(runs, seed, workers, executor), {policy_name(policy): policy}
    return simulate_together(policies, make_tables(policies, rules), rules, effort)[0]


def make_tables(policies: Mapping[str, Policy], rules: Rules) -> dict[str, Table | None]:
    """Each policy's table, or none for one that is random or has memory."""
    check_fit(policies, rules)
    decisions = len(map_run(rules)) * rules.rerolls * 252
    if decisions * len(policies) > 4 * MAX_DECISIONS:
        raise YachtError(
            f"{len(policies)} tables of {decisions:,} decisions would take too much memory. "
            f"Take at most {4 * MAX_DECISIONS // decisions} policies at a time."
        )
    return {name: table_if_steady(policy, rules) for name, policy in policies.items()}


def simulate_together(
    policies: Mapping[str, Policy],
    tables: Mapping[str, Table | None],
    rules: Rules,
    effort: Effort,
    goals: Iterable[int] = (),
) -> list[Sample]:
    """A sample for each of `tables`, all on the same draws, and each paired with the first.

    `goals`, and any that a policy plays for, are counted on the way.
    """
    own = (policy_arrays_of(table).map.goals or () for table in tables.values() if table)
    goals = sorted(set(goals).union(*own))
    all_steady = all(table is not None for table in tables.values())
    runs = effort.runs or (DEFAULT_RUNS if all_steady else DEFAULT_ENGINE_RUNS)
    if not all_steady and runs > MAX_ENGINE_RUNS:
        raise YachtError(
            f"the readable engine plays at most {MAX_ENGINE_RUNS:,} runs, not {runs:,}. "
            "Ask for fewer, or make the policy depend on the state alone."
        )
    players = [
        _on_engine(policies[name], rules, runs, effort.seed)
        if table is None
        else on_track(table, effort.seed)
        for name, table in tables.items()
    ]
    executor = effort.executor if all_steady else None
    tallies = _tally(players, rules, goals, runs, effort.workers, executor)
    samples = []
    for (name, table), player, tally in zip(tables.items(), players, tallies, strict=True):
        ends = np.array(tally.ends)
        survival, lost = frozen((runs - ends.cumsum()[:-1]) / runs), frozen(ends[:-1] / runs)
        found = name, rules, survival, lost, tally.score / runs
        samples.append(Sample(*found, runs, effort.seed, tally, table, player))
    return samples


def _on_engine(policy: Policy, rules: Rules, runs: int, seed: int) -> OnEngine:
    """In order and on this thread, since the policy may have memory."""
    player = OnEngine(policy, rules, seed, blank_rows(runs))
    with progress(f"Playing {policy_name(policy)}", runs) as advance:
        for number in range(runs):
            player.play_one(number)
            advance(1)
    return player


def _tally(
    players: list[SimulatedPlayer],
    rules: Rules,
    goals: list[int],
    runs: int,
    workers: int,
    executor: Executor | None,
) -> list[Tally]:
    work = partial(tally_chunk, players, rules, goals)
    work(range(1))  # any compiling happens here, on the thread that Ctrl-C reaches
    batch = batch_size(rules)
    batches = max(1, _ROLLS_A_CHUNK // (batch * len(players) * most_rolls(rules)))
    if executor is not None:
        batches *= _REMOTE_CHUNKS
    size = batch * min(batches, max(1, runs // (batch * 4 * workers)))
    starts = range(0, runs, size)
    chunks = (range(start, min(start + size, runs)) for start in starts)
    tallies = blank_tallies(len(players), rules.stages)
    with progress("Simulating", len(starts)) as advance:
        for found in run_jobs(work, chunks, min(workers, len(starts)), executor):
            for tally, more in zip(tallies, found, strict=True):
                tally.add(more)
            advance(1)
    return tallies

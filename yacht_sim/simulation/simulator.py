"""Simulate one policy, or several on the same dice.

A simulation has three steps. Each policy is turned into a table of its keeps, which compiled loops
can play. A policy that is random or has memory has no table, and is played on the readable engine,
the game in plain Python. The runs are divided into chunks, which threads or an executor play and
tally, which is to reduce to counts and sums. The tallies are then added up into a `Sample` for each
policy. A run depends only on the seed and its own number, so the way that the work is divided never
changes the result.
"""

import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from yacht_sim.base.arrays import make_read_only
from yacht_sim.base.errors import UnsteadyPolicyError, YachtError
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.limits import MAX_DECISIONS
from yacht_sim.game.policy import Policy, policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.simulation.dealer import read_seed
from yacht_sim.simulation.runners import (
    EngineRunner,
    KernelRunner,
    Runner,
    batch_size,
    max_rolls_per_run,
)
from yacht_sim.simulation.sample import Sample
from yacht_sim.simulation.tally import Tally, tally_chunk
from yacht_sim.strategy.policies import PolicyLike, check_tables_fit_rules, load_policy, tabulate
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.table import Table, policy_arrays_of

MAX_RUNS = 10**12
DEFAULT_RUNS = 2_000_000

# These apply when some policy has no table, and so is played on the slow, readable engine.
MAX_ENGINE_RUNS = 10_000_000
DEFAULT_ENGINE_RUNS = 10_000

_MAX_DECISIONS_IN_ALL_TABLES = 4 * MAX_DECISIONS
_MAX_ROLLS_PER_CHUNK = 2**26  # about a twentieth of a second, so that Ctrl-C is prompt
_EXECUTOR_CHUNK_FACTOR = 8  # an executor's chunks are larger, to repay sending it the tables
_MIN_CHUNKS_PER_WORKER = 4  # so that the workers finish at about the same time


@dataclass(frozen=True)
class SimulationOptions:
    """How many runs to simulate, with which seed, and on which workers."""

    runs: int | None  # None for the default, which depends on whether every policy has a table
    seed: int
    workers: int
    executor: Executor | None


def read_simulation_options(
    runs: Count | None, seed: Count | None, workers: Count | None, executor: Executor | None
) -> SimulationOptions:
    """Check these arguments of a simulation. Call it before making tables, which can be slow."""
    return SimulationOptions(
        runs=None if runs is None else to_whole_number(runs, "runs", 1, MAX_RUNS),
        seed=read_seed(seed),
        workers=count_workers(workers, executor),
        executor=executor,
    )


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

    A policy that is random or has memory is played in plain Python, which is far slower. You then
    get a warning, and by default only 10,000 runs.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        runs: How many to simulate for each policy, as `1e6` or `"10M"`; two million by default.
        seed: Fixes the simulated dice. By default a fresh seed is drawn and recorded.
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
    options = read_simulation_options(runs, seed, workers, executor)
    policies = {policy_name(policy): policy}
    [sample] = simulate_together(policies, make_tables(policies, rules), rules, options)
    return sample


def make_tables(policies: Mapping[str, Policy], rules: Rules) -> dict[str, Table | None]:
    """Return each policy's table, by name. One that is random or has memory gets None."""
    check_tables_fit_rules(policies, rules)
    decisions = len(map_run(rules)) * rules.rerolls * len(ROLLS)
    if decisions * len(policies) > _MAX_DECISIONS_IN_ALL_TABLES:
        raise YachtError(
            f"{len(policies)} tables of {decisions:,} decisions would take too much memory. "
            f"Take at most {_MAX_DECISIONS_IN_ALL_TABLES // decisions} policies at a time."
        )
    return {name: _tabulate_or_warn(policy, rules) for name, policy in policies.items()}


def _tabulate_or_warn(policy: Policy, rules: Rules) -> Table | None:
    try:
        return tabulate(policy, rules)
    except UnsteadyPolicyError as error:
        warnings.warn(error.args[0], stacklevel=4)
        return None


def simulate_together(
    policies: Mapping[str, Policy],
    tables: Mapping[str, Table | None],
    rules: Rules,
    options: SimulationOptions,
    goals: Iterable[int] = (),
) -> list[Sample]:
    """Simulate several policies with the same luck, and return samples in the order of `tables`.

    `tables` is what `make_tables` returns for `policies`, in any order. Its first entry is the
    baseline, with which each of the others is compared run by run. The runs whose total reaches
    each of `goals`, or any goal that a policy plays for, are counted along the way.
    """
    # A goal is a total for the whole run. Those that the policies play for are counted too.
    all_goals = set(goals)
    for table in tables.values():
        if table is not None:
            all_goals.update(policy_arrays_of(table).map.goals or ())

    needs_engine = any(table is None for table in tables.values())
    runs = _choose_run_count(options.runs, needs_engine)
    runners: list[Runner] = []
    for name, table in tables.items():
        if table is None:
            # Such a policy may have a memory, so all its runs are played here and now, in order.
            runners.append(EngineRunner.play_all(policies[name], rules, runs, options.seed))
        else:
            runners.append(KernelRunner.from_table(table, options.seed))

    # The engine's results are already in this process, and are not worth sending elsewhere.
    executor = None if needs_engine else options.executor
    tallies = _tally_all_runs(runners, rules, sorted(all_goals), runs, options.workers, executor)

    samples = []
    for (name, table), runner, tally in zip(tables.items(), runners, tallies, strict=True):
        # A run that cleared k stages was lost at stage k + 1. The last count is of the wins.
        losses_by_stage = np.array(tally.runs_by_stages_cleared[:-1])
        sample = Sample(
            policy=name,
            rules=rules,
            survival=make_read_only((runs - losses_by_stage.cumsum()) / runs),
            lost_at_stage=make_read_only(losses_by_stage / runs),
            mean_score=tally.score_sum / runs,
            runs=runs,
            seed=options.seed,
            _tally=tally,
            _table=table,
            _runner=runner,
        )
        samples.append(sample)
    return samples


def _choose_run_count(requested: int | None, needs_engine: bool) -> int:
    """Return the number of runs asked for, or else the default. Refuse too many for the engine."""
    if requested is None:
        return DEFAULT_ENGINE_RUNS if needs_engine else DEFAULT_RUNS
    if needs_engine and requested > MAX_ENGINE_RUNS:
        raise YachtError(
            f"a policy that is random or has memory plays at most {MAX_ENGINE_RUNS:,} runs, not "
            f"{requested:,}. Ask for fewer, or make the policy depend on the state alone."
        )
    return requested


def _tally_all_runs(
    runners: list[Runner],
    rules: Rules,
    goals: list[int],
    runs: int,
    workers: int,
    executor: Executor | None,
) -> list[Tally]:
    """Share the runs among the workers in chunks, and return each runner's tally of them all."""
    play_chunk = partial(tally_chunk, runners, rules, goals)
    play_chunk(range(1))  # makes any compiling happen here, on the thread that Ctrl-C reaches

    size = _chunk_size(rules, len(runners), runs, workers, on_executor=executor is not None)
    starts = range(0, runs, size)
    chunks = (range(start, min(start + size, runs)) for start in starts)
    tallies = [Tally.empty(rules.stages) for _ in runners]
    with progress("Simulating", len(starts)) as advance:
        for chunk_tallies in run_jobs(play_chunk, chunks, min(workers, len(starts)), executor):
            for tally, chunk_tally in zip(tallies, chunk_tallies, strict=True):
                tally.add(chunk_tally)
            advance(1)
    return tallies


def _chunk_size(rules: Rules, policy_count: int, runs: int, workers: int, on_executor: bool) -> int:
    """Return how many runs a worker is given at a time, which is a whole number of batches."""
    batch = batch_size(rules)
    rolls_per_batch = batch * policy_count * max_rolls_per_run(rules)
    batches_in_time_limit = max(1, _MAX_ROLLS_PER_CHUNK // rolls_per_batch)
    if on_executor:
        batches_in_time_limit *= _EXECUTOR_CHUNK_FACTOR
    batches_for_even_load = max(1, runs // (batch * _MIN_CHUNKS_PER_WORKER * workers))
    return batch * min(batches_in_time_limit, batches_for_even_load)

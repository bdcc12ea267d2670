"""The two ways to get the results of a policy's seeded runs.

A policy that can be written as a table is played by the compiled kernels (`KernelRunner`). One that
is random or has memory cannot be, and is played on the readable engine (`EngineRunner`), which is
the game in plain Python and far slower. Both have `fill(first_run, results)`, so the rest of the
simulator treats them alike.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.progress import progress
from yacht_sim.game.engine import play_run
from yacht_sim.game.policy import Policy, policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.simulation import kernels
from yacht_sim.simulation.dealer import dealer_for, seed_key
from yacht_sim.simulation.kernel_tables import KernelInputs, build_kernel_inputs
from yacht_sim.strategy.table import Table, policy_arrays_of

_MAX_BATCH_SIZE = 2**16
_MAX_ROLLS_PER_BATCH = 2**23


def batch_size(rules: Rules) -> int:
    """Return how many runs are played and summed at a time: a power of two, less if runs are long.

    It depends on the rules alone, so the rounding of sums cannot depend on the number of workers.
    """
    # The shift divides by the first power of two above the most rolls in a run.
    return min(_MAX_BATCH_SIZE, _MAX_ROLLS_PER_BATCH >> max_rolls_per_run(rules).bit_length())


def max_rolls_per_run(rules: Rules) -> int:
    return rules.stages * rules.plays * (rules.rerolls + 1)


class RunResults(NamedTuple):
    """The results of consecutive runs, with an entry for each run in both arrays."""

    scores: Ints  # the run's final total
    stages_cleared: Ints

    @classmethod
    def empty(cls, runs: int) -> RunResults:
        """Allocate room for this many runs, without filling it."""
        return cls(np.empty(runs, np.int64), np.empty(runs, np.uint8))

    def view(self, start: int, stop: int) -> RunResults:
        """Return a slice of the runs, which shares its memory with these arrays."""
        return RunResults(self.scores[start:stop], self.stages_cleared[start:stop])


@dataclass(frozen=True, eq=False)
class KernelRunner:
    """Plays a table's runs on the kernels. It stores no results, as it can always play again."""

    inputs: KernelInputs
    seed: int

    @classmethod
    def from_table(cls, table: Table, seed: int) -> KernelRunner:
        return cls(build_kernel_inputs(policy_arrays_of(table)), seed)

    def fill(self, first_run: int, results: RunResults) -> None:
        """Fill `results` by playing the runs from number `first_run` on."""
        tables, next_split_node, mixes = self.inputs
        kernels.play_runs(
            seed_key(self.seed),
            first_run,
            tables,
            next_split_node,
            mixes,
            kernels.make_workspace(tables),
            results.scores,
            results.stages_cleared,
        )


@dataclass(frozen=True, eq=False)
class EngineRunner:
    """Stores the results of a policy with no table, whose runs would not come out alike twice."""

    stored: RunResults = field(repr=False)

    @classmethod
    def play_all(cls, policy: Policy, rules: Rules, runs: int, seed: int) -> EngineRunner:
        """Play every run now, in order and on this thread, since the policy may have memory."""
        results = RunResults.empty(runs)
        with progress(f"Playing {policy_name(policy)}", runs) as advance:
            for number in range(runs):
                run = play_run(policy, dealer_for(seed, number), rules)
                results.scores[number] = run.total
                results.stages_cleared[number] = run.stages_cleared
                advance(1)
        return cls(results)

    def fill(self, first_run: int, results: RunResults) -> None:
        """Fill `results` by copying the stored runs from number `first_run` on."""
        wanted = self.stored.view(first_run, first_run + len(results.scores))
        results.scores[:] = wanted.scores
        results.stages_cleared[:] = wanted.stages_cleared


Runner: TypeAlias = KernelRunner | EngineRunner

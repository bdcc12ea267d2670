"""Play a range of simulated runs, and reduce them to the counts and sums that statistics need.

This is the job that the simulator gives each worker: a chunk of consecutive runs, played a batch at
a time. Each policy comes as a runner (see `runners`), which fills in the results of any runs asked
for.

Only the sums are kept, so memory does not grow with the number of runs. Each batch's sums become
Python ints, which add up to the same result in whatever order the workers finish.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import kernel
from yacht_sim.game.rules import Rules
from yacht_sim.simulation.runners import Runner, RunResults, batch_size


@dataclass
class Tally:
    """The counts and sums over one policy's runs."""

    runs_by_stages_cleared: list[int]  # from no stages to all of them
    runs_reaching_goal: dict[int, int] = field(default_factory=dict)  # keyed by the goal's total
    score_sum: int = 0
    score_squares: int = 0  # the sum of the squared scores

    # These compare the policy, run by run, with the baseline: the first of the policies that were
    # simulated together. They stay 0 for the baseline itself.
    only_policy_won: int = 0
    only_baseline_won: int = 0
    score_gap_squares: int = 0  # the sum of the squared differences in score

    @classmethod
    def empty(cls, stages: int) -> Tally:
        return cls([0] * (stages + 1))

    @property
    def wins(self) -> int:
        return self.runs_by_stages_cleared[-1]

    @property
    def losses(self) -> int:
        return sum(self.runs_by_stages_cleared[:-1])

    def add(self, other: Tally) -> None:
        """Add in the tally of further runs of the same policy."""
        for stages, runs in enumerate(other.runs_by_stages_cleared):
            self.runs_by_stages_cleared[stages] += runs
        for goal, runs in other.runs_reaching_goal.items():
            self.runs_reaching_goal[goal] = self.runs_reaching_goal.get(goal, 0) + runs
        self.score_sum += other.score_sum
        self.score_squares += other.score_squares
        self.only_policy_won += other.only_policy_won
        self.only_baseline_won += other.only_baseline_won
        self.score_gap_squares += other.score_gap_squares


def tally_chunk(
    runners: Sequence[Runner], rules: Rules, goals: Sequence[int], runs: range
) -> list[Tally]:
    """Play the runs with these numbers under each policy, and return a tally for each policy.

    The first runner is the baseline. `runs` must start at a multiple of the batch size, so that
    the batches are the same however a simulation is divided into chunks.
    """
    batch = batch_size(rules)
    tallies = [Tally.empty(rules.stages) for _ in runners]
    baseline_buffer, other_buffer = RunResults.empty(batch), RunResults.empty(batch)
    for first_run in runs[::batch]:
        size = min(batch, runs.stop - first_run)
        baseline = baseline_buffer.view(0, size)
        runners[0].fill(first_run, baseline)
        tallies[0].add(_tally_batch(baseline, rules.stages, goals))

        results = other_buffer.view(0, size)
        for runner, tally in zip(runners[1:], tallies[1:], strict=True):
            runner.fill(first_run, results)
            tally.add(_tally_batch(results, rules.stages, goals, baseline))
    return tallies


def _tally_batch(
    results: RunResults, stages: int, goals: Sequence[int], baseline: RunResults | None = None
) -> Tally:
    """Tally one batch, and compare it with the baseline's results for the same runs, if given."""
    runs_by_stages_cleared = np.zeros(stages + 1, np.int64)
    score_sum, score_squares = _sum_runs(*results, runs_by_stages_cleared)
    tally = Tally(
        runs_by_stages_cleared=runs_by_stages_cleared.tolist(),
        runs_reaching_goal={goal: int(np.count_nonzero(results.scores >= goal)) for goal in goals},
        score_sum=int(score_sum),
        score_squares=int(score_squares),
    )
    if baseline is not None:
        only_policy_won, only_baseline_won, gap_squares = _compare_runs(*results, *baseline, stages)
        tally.only_policy_won = only_policy_won
        tally.only_baseline_won = only_baseline_won
        tally.score_gap_squares = int(gap_squares)
    return tally


@kernel
def _sum_runs(
    scores: Ints, stages_cleared: Ints, runs_by_stages_cleared: Ints
) -> tuple[float, float]:
    """Count the runs into the last argument, and return the sums of the scores and their squares.

    The sums are floats because the square of a high score would overflow 64 bits.
    """
    score_sum = score_squares = 0.0
    for i in range(len(scores)):
        score = float(scores[i])
        score_sum += score
        score_squares += score * score
        runs_by_stages_cleared[stages_cleared[i]] += 1
    return score_sum, score_squares


@kernel
def _compare_runs(
    scores: Ints,
    stages_cleared: Ints,
    baseline_scores: Ints,
    baseline_stages_cleared: Ints,
    stages: int,
) -> tuple[int, int, float]:
    """Return the last three fields of a `Tally`, which compare a policy with the baseline."""
    only_policy_won = only_baseline_won = 0
    gap_squares = 0.0
    for i in range(len(scores)):
        policy_won = stages_cleared[i] == stages
        baseline_won = baseline_stages_cleared[i] == stages
        # Booleans are compared and added, because a branch on who won could not be predicted.
        only_policy_won += policy_won > baseline_won
        only_baseline_won += baseline_won > policy_won
        gap = float(scores[i] - baseline_scores[i])
        gap_squares += gap * gap
    return only_policy_won, only_baseline_won, gap_squares

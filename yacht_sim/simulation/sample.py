"""`Sample`, the result of simulating one policy, and the functions that read its inner parts.

A sample holds a tally, which is counts and sums over its runs, and not the runs themselves. The
seed fixes every run, so whatever needs single runs, such as `rows`, `plays` or `replay`, plays them
again. Only a policy that is random or has memory has each run's result stored.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.progress import progress
from yacht_sim.game.engine import Run, play_run
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.simulation import intervals
from yacht_sim.simulation.dealer import dealer_for
from yacht_sim.simulation.intervals import Interval
from yacht_sim.simulation.plays import PlayLister
from yacht_sim.simulation.runners import Runner, RunResults, batch_size
from yacht_sim.simulation.tally import Tally, tally_chunk
from yacht_sim.strategy.exact import Exact, evaluate
from yacht_sim.strategy.results import Result, SampledResult, goal_chances
from yacht_sim.strategy.table import Table

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS_IN_MEMORY = 50_000_000

_BATCHES_PER_PROGRESS_STEP = 16


@dataclass(frozen=True, eq=False, repr=False)
class Sample(SampledResult):
    """A policy's simulated results, with standard errors and 95% intervals.

    Attributes:
        policy: The policy's name.
        rules: The rules that it played under.
        survival: For each stage, the share of all runs that clear it.
        lost_at_stage: For each stage, the share of all runs that are lost there.
        mean_score: The final total, on average.
        runs: How many runs were played.
        seed: The seed that gives these same runs again.
    """

    _tally: Tally = field(repr=False)
    _table: Table | None = field(repr=False)  # None if the policy is random or has memory
    _runner: Runner = field(repr=False)

    @property
    def loss(self) -> float:
        """The share of the simulated runs that were lost."""
        return self._tally.losses / self.runs

    @property
    def win_interval(self) -> Interval:
        """The 95% Wilson interval for the chance of winning, as `(low, high)`."""
        return intervals.for_share(self._tally.wins, self.runs)

    @property
    def loss_interval(self) -> Interval:
        """The 95% Wilson interval for the chance of losing, as `(low, high)`."""
        return intervals.for_share(self._tally.losses, self.runs)

    @property
    def mean_score_interval(self) -> Interval:
        """The 95% normal interval for the mean score, as `(low, high)`."""
        return intervals.for_mean(self.mean_score, self.mean_score_se)

    @property
    def win_se(self) -> float:
        """The standard error of `win`. It is 0 if all runs end alike; use `win_interval` then."""
        wins = self._tally.wins  # a run counts 0 or 1, so this is also the sum of squares
        return intervals.standard_error(wins, wins, self.runs)

    @property
    def mean_score_se(self) -> float:
        """The standard error of `mean_score`; NaN for a single run."""
        return intervals.standard_error(self._tally.score_sum, self._tally.score_squares, self.runs)

    @property
    def mean_stages_se(self) -> float:
        """The standard error of `mean_stages`; NaN for a single run."""
        counts = self._tally.runs_by_stages_cleared
        total = sum(runs * stages for stages, runs in enumerate(counts))
        sum_of_squares = sum(runs * stages**2 for stages, runs in enumerate(counts))
        return intervals.standard_error(total, sum_of_squares, self.runs)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each stage, with intervals for the survival and the losses."""
        frame = super().to_frame()
        by_stages_cleared = self._tally.runs_by_stages_cleared
        survivors = [sum(by_stages_cleared[stage:]) for stage in range(1, self.rules.stages + 1)]
        for column, counts in (("survival", survivors), ("lost_at_stage", by_stages_cleared[:-1])):
            bounds = [intervals.for_share(count, self.runs) for count in counts]
            frame[f"{column}_low"] = [interval.low for interval in bounds]
            frame[f"{column}_high"] = [interval.high for interval in bounds]
        frame.attrs.update(seed=self.seed, runs=self.runs)
        return frame

    def rows(self) -> pd.DataFrame:
        """Return a row for each run. `export_rows` streams them to Parquet in less memory."""
        _check_fits_in_memory(self.runs, "export_rows(sample, path)")
        return next(row_frames(self, self.runs))

    def plays(self) -> pd.DataFrame:
        """Return a row for each play of each run, with its rolls, keeps and points.

        Dice are numbers whose digits are the faces: `roll_1` may be 61166, and `kept_1` 666, or 0
        if all five were rerolled. A reroll or a relic that did not come is missing. `stage_score`
        and `total` include the play. `export_rows(..., plays=True)` streams these rows to a file.
        """
        lister = make_play_lister(self)
        streaming_call = "export_rows(sample, path, plays=True)"
        # Each stage cleared took a play or more, so a hopeless number is refused without counting.
        _check_fits_in_memory(self.runs * self.mean_stages, streaming_call)
        _check_fits_in_memory(lister.count, streaming_call)
        return with_origin(lister.whole_frame(), self)

    def replay(self, run: Count) -> Run:
        """Play run number `run`, from 0, again, and return it as a `Run` with every roll."""
        number = to_whole_number(run, "the run", 0, self.runs - 1)
        return play_run(_table_to_replay(self), dealer_for(self.seed, number), self.rules)


def _check_fits_in_memory(rows: float, streaming_call: str) -> None:
    if rows > MAX_ROWS_IN_MEMORY:
        raise YachtError(
            f"these rows are more than the {MAX_ROWS_IN_MEMORY:,} that may be held in memory. "
            f"Simulate fewer runs, or stream them to a .parquet file with {streaming_call}."
        )


def _table_to_replay(sample: Sample) -> Table:
    if sample._table is None:
        raise YachtError(
            "a policy that is random or has memory would not make the same keeps again, so its "
            "runs cannot be replayed, nor their plays listed. Use rows() for their results, or "
            "have it return the chance of each keep."
        )
    return sample._table


def make_play_lister(sample: Sample) -> PlayLister:
    return PlayLister(_table_to_replay(sample), sample.seed, sample.runs)


def with_origin(frame: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    """Return the frame with `attrs` that say which simulation its rows are from."""
    return make_result_frame(
        frame, sample.rules, policy=sample.policy, seed=sample.seed, runs=sample.runs
    )


@goal_chances.register
def _sampled_goal_chances(sample: Sample, goal: int) -> tuple[float, float]:
    """Return the share of the runs whose total reached `goal`, and the share that missed it."""
    counts = sample._tally.runs_reaching_goal
    if goal not in counts:
        counts[goal] = _count_runs_reaching(sample, goal)
    return counts[goal] / sample.runs, (sample.runs - counts[goal]) / sample.runs


def _count_runs_reaching(sample: Sample, goal: int) -> int:
    """Play the sample's runs again, to count a goal that was not counted the first time."""
    chunk_size = _BATCHES_PER_PROGRESS_STEP * batch_size(sample.rules)
    count = 0
    with progress("Counting runs", sample.runs) as advance:
        for first_run in range(0, sample.runs, chunk_size):
            chunk = range(first_run, min(first_run + chunk_size, sample.runs))
            [tally] = tally_chunk([sample._runner], sample.rules, [goal], chunk)
            count += tally.runs_reaching_goal[goal]
            advance(len(chunk))
    return count


def is_sample_of(sample: Result, exact: Result) -> bool:
    """Return whether `exact` holds the true figures of the policy that `sample` played."""
    if not (isinstance(sample, Sample) and sample._table and isinstance(exact, Exact)):
        return False
    if (sample.policy, sample.rules) != (exact.policy, exact.rules):
        return False
    # Two policies can share a name, so the sample's own table is evaluated to make sure.
    truth = evaluate(sample._table, sample.rules)
    true_figures = [*truth.lost_at_stage, truth.mean_score]
    given_figures = [*exact.lost_at_stage, exact.mean_score]
    return bool(np.allclose(true_figures, given_figures, rtol=1e-9, atol=0))


def row_frames(sample: Sample, size: int) -> Iterator[pd.DataFrame]:
    """Yield the rows of `Sample.rows` in order, as frames of at most `size` rows."""
    import pandas as pd

    rules, batch = sample.rules, batch_size(sample.rules)
    with progress("Listing runs", sample.runs) as advance:
        for first_run in range(0, sample.runs, size):
            row_count = min(size, sample.runs - first_run)
            results = RunResults.empty(row_count)
            for row in range(0, row_count, batch):
                batch_results = results.view(row, row + batch)
                sample._runner.fill(first_run + row, batch_results)
                advance(len(batch_results.scores))
            columns = {
                "run": np.arange(first_run, first_run + row_count),
                "stages_cleared": results.stages_cleared.astype(np.int64),
                "won": results.stages_cleared == rules.stages,
                "score": results.scores,
            }
            frame = pd.DataFrame(columns, copy=False)  # a copy would triple the memory
            yield with_origin(frame, sample)


def paired_gaps(sample: Sample, baseline: Sample) -> dict[str, tuple[float, Interval]]:
    """Return by how much `sample` beats `baseline` in `win` and in `score`, each with its interval.

    The two are compared run by run, on the same random numbers. `baseline` must be the first of the
    samples that `simulate_together` returned along with `sample`.
    """
    tally, runs = sample._tally, sample.runs

    win_gap = (tally.only_policy_won - tally.only_baseline_won) / runs
    if sample is baseline:
        win_bounds = Interval(0.0, 0.0)
    else:
        win_bounds = intervals.for_paired_shares(
            tally.only_policy_won, tally.only_baseline_won, runs
        )

    score_gap_sum = tally.score_sum - baseline._tally.score_sum
    score_gap = score_gap_sum / runs
    error = intervals.standard_error(score_gap_sum, tally.score_gap_squares, runs)
    return {
        "win": (win_gap, win_bounds),
        "score": (score_gap, intervals.for_mean(score_gap, error)),
    }

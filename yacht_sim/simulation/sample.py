"""What a simulation found."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.progress import progress
from yacht_sim.game.engine import Run
from yacht_sim.simulation import intervals, players
from yacht_sim.simulation.intervals import Interval
from yacht_sim.simulation.tally import Tally, tally_chunk
from yacht_sim.strategy.exact import Exact, evaluate
from yacht_sim.strategy.results import Result, Sampled, goal_chances, tidy
from yacht_sim.strategy.table import Table

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS_IN_MEMORY = 50_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Sampled):
    """A policy's simulated results, with standard errors and 95% intervals."""

    _tally: Tally = field(repr=False)
    _table: Table | None = field(repr=False)
    _player: players.SimulatedPlayer = field(repr=False)

    @property
    def loss(self) -> float:
        """The share of the simulated runs that were lost."""
        return sum(self._tally.ends[:-1]) / self.runs

    @property
    def win_interval(self) -> Interval:
        """The 95% Wilson interval for the chance of winning, as `(low, high)`."""
        return intervals.for_share(self._tally.ends[-1], self.runs)

    @property
    def loss_interval(self) -> Interval:
        """The 95% Wilson interval for the chance of losing, as `(low, high)`."""
        return intervals.for_share(sum(self._tally.ends[:-1]), self.runs)

    @property
    def mean_score_interval(self) -> Interval:
        """The 95% normal interval for the mean score, as `(low, high)`."""
        return intervals.for_mean(self.mean_score, self.mean_score_se)

    @property
    def win_se(self) -> float:
        """Zero when every run ends alike; `win_interval` is the honest guide there."""
        return intervals.standard_error(self._tally.ends[-1], self._tally.ends[-1], self.runs)

    @property
    def mean_score_se(self) -> float:
        """The standard error of `mean_score`; NaN for a single run."""
        return intervals.standard_error(self._tally.score, self._tally.score_squares, self.runs)

    @property
    def mean_stages_se(self) -> float:
        """The standard error of `mean_stages`; NaN for a single run."""
        ends = self._tally.ends
        total, squares = (sum(n * done**power for done, n in enumerate(ends)) for power in (1, 2))
        return intervals.standard_error(total, squares, self.runs)

    def to_frame(self) -> pd.DataFrame:
        """One row a stage, with intervals for the survival and the losses."""
        frame, ends = super().to_frame(), self._tally.ends
        survivors = [sum(ends[stage:]) for stage in range(1, len(ends))]
        for name, counts in (("survival", survivors), ("lost_at_stage", ends[:-1])):
            bounds = [intervals.for_share(count, self.runs) for count in counts]
            frame[f"{name}_low"], frame[f"{name}_high"] = np.array(bounds).T
        frame.attrs.update(seed=self.seed, runs=self.runs)
        return frame

    def rows(self) -> pd.DataFrame:
        """One row a run. To keep memory flat, `export_rows` streams them to Parquet instead."""
        if self.runs > MAX_ROWS_IN_MEMORY:
            raise YachtError(
                f"{self.runs:,} rows are more than the {MAX_ROWS_IN_MEMORY:,} that may be held "
                "in memory. Stream them to a .parquet file with export_rows."
            )
        return next(row_frames(self, self.runs))

    def replay(self, run: Count) -> Run:
        """Run number `run`, from 0, roll by roll on the readable engine."""
        return players.replay(self._table, self.seed, whole(run, "the run", 0, self.runs - 1))


@goal_chances.register
def _(result: Sample, goal: int) -> tuple[float, float]:
    counted = result._tally.reached
    if goal not in counted:  # the same runs are played again
        step, reached = 16 * players.batch_size(result.rules), 0
        with progress("Counting runs", result.runs) as advance:
            for first in range(0, result.runs, step):
                chunk = range(first, min(first + step, result.runs))
                reached += tally_chunk([result._player], result.rules, [goal], chunk)[0].reached[
                    goal
                ]
                advance(len(chunk))
        counted[goal] = reached
    return counted[goal] / result.runs, (result.runs - counted[goal]) / result.runs


def is_sample_of(sample: Result, exact: Result) -> bool:
    """Whether `exact` has the true figures of the policy that `sample` played."""
    if not (isinstance(sample, Sample) and sample._table and isinstance(exact, Exact)):
        return False
    if (sample.policy, sample.rules) != (exact.policy, exact.rules):
        return False
    own = evaluate(sample._table, sample.rules)
    ours, theirs = ([*one.lost_at_stage, one.mean_score] for one in (own, exact))
    return bool(np.allclose(ours, theirs, rtol=1e-9, atol=0))


def row_frames(sample: Sample, size: int) -> Iterator[pd.DataFrame]:
    """`Sample.rows` in parts."""
    import pandas as pd

    rules, runs, step = sample.rules, sample.runs, players.batch_size(sample.rules)
    with progress("Listing runs", runs) as advance:
        for first in range(0, runs, size):
            scores, cleared = players.blank_rows(min(size, runs - first))
            for start in range(0, len(scores), step):
                batch = slice(start, start + step)
                sample._player.play(first + start, players.Rows(scores[batch], cleared[batch]))
                advance(len(scores[batch]))
            columns = {
                "run": np.arange(first, first + len(scores)),
                "stages_cleared": cleared.astype(np.int64),
                "won": cleared == rules.stages,
                "score": scores,
            }
            frame = pd.DataFrame(columns, copy=False)  # a copy would triple the memory
            yield tidy(frame, rules, policy=sample.policy, seed=sample.seed, runs=runs)


def paired_gaps(sample: Sample, baseline: Sample) -> dict[str, tuple[float, Interval]]:
    """In `win` and in `score`, run for run, from the first of the samples simulated together."""
    tally, runs = sample._tally, sample.runs
    score_gap = tally.score - baseline._tally.score
    error = intervals.standard_error(score_gap, tally.gap_squares, runs)
    wins = intervals.for_paired_shares(tally.only_we_won, tally.only_they_won, runs)
    return {
        "win": (
            (tally.only_we_won - tally.only_they_won) / runs,
            Interval(0.0, 0.0) if sample is baseline else wins,
        ),
        "score": (score_gap / runs, intervals.for_mean(score_gap / runs, error)),
    }

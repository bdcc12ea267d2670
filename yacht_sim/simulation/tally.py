"""Whole-number sums over runs, which add up alike in any order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import kernel
from yacht_sim.game.rules import Rules
from yacht_sim.simulation.players import Rows, SimulatedPlayer, batch_size, blank_rows


@dataclass
class Tally:
    """One policy's sums. The last three compare it, run for run, with the first policy."""

    ends: list[int]  # runs by stages cleared
    reached: dict[int, int]  # runs by goal
    score: int = 0
    score_squares: int = 0
    only_we_won: int = 0
    only_they_won: int = 0
    gap_squares: int = 0

    def add(self, other: Tally) -> None:
        self.ends = [ours + theirs for ours, theirs in zip(self.ends, other.ends, strict=True)]
        self.reached = {goal: self.reached.get(goal, 0) + n for goal, n in other.reached.items()}
        self.score += other.score
        self.score_squares += other.score_squares
        self.only_we_won += other.only_we_won
        self.only_they_won += other.only_they_won
        self.gap_squares += other.gap_squares


def blank_tallies(policies: int, stages: int) -> list[Tally]:
    return [Tally([0] * (stages + 1), {}) for _ in range(policies)]


def tally_chunk(
    players: Sequence[SimulatedPlayer], rules: Rules, goals: Sequence[int], runs: range
) -> list[Tally]:
    """Play `runs` under every policy. The range starts at a multiple of the batch size."""
    stages, batch = rules.stages, batch_size(rules)
    tallies = blank_tallies(len(players), stages)
    first_buffer, other_buffer = blank_rows(batch), blank_rows(batch)
    for start in runs[::batch]:
        size = min(batch, runs.stop - start)
        first, other = (Rows(*(c[:size] for c in rows)) for rows in (first_buffer, other_buffer))
        for number, (player, tally) in enumerate(zip(players, tallies, strict=True)):
            rows = other if number else first
            player.play(start, rows)
            ends = np.zeros(stages + 1, np.int64)
            sums: tuple[float, ...] = _tally_runs(*rows, ends)
            if number:
                sums += _tally_pairs(*rows, *first, stages)
            reached = {goal: int(np.count_nonzero(rows.scores >= goal)) for goal in goals}
            tally.add(Tally(ends.tolist(), reached, *map(int, sums)))
    return tallies


@kernel
def _tally_runs(scores: Ints, cleared: Ints, ends: Ints) -> tuple[float, float]:
    """Count the runs by stages cleared; return the sums of the scores and of their squares."""
    total = squares = 0.0
    for i in range(len(scores)):
        score = float(scores[i])
        total, squares = total + score, squares + score * score
        ends[cleared[i]] += 1
    return total, squares


@kernel
def _tally_pairs(
    scores: Ints, cleared: Ints, their_scores: Ints, their_cleared: Ints, stages: int
) -> tuple[int, int, float]:
    """Runs that only we won, runs that only they won, and the sum of squared score gaps."""
    ours, theirs, squares = 0, 0, 0.0
    for i in range(len(scores)):
        we_won, they_won = cleared[i] == stages, their_cleared[i] == stages
        ours, theirs = ours + (we_won > they_won), theirs + (they_won > we_won)
        gap = float(scores[i] - their_scores[i])
        squares += gap * gap
    return ours, theirs, squares

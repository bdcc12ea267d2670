"""The simulator against C, against itself, and against its floor."""

from collections.abc import Iterator
from functools import partial

import numba
import numpy as np

import yacht_sim as ys
from benchmarks.baseline import baseline_seconds, run_baseline
from benchmarks.measure import Row, check, medians, timed
from yacht_sim.simulation.kernels import HEAT, draw, split_key

RUNS = 25_000_000
C_RUNS = 3_000_000


def keep_pairs(state: ys.State) -> list[int]:
    return [face for face in state.dice if state.dice.count(face) > 1]


def rows() -> Iterator[Row]:
    for rules in ("guide", "no-relics"):
        yield from _one_thread(rules)
    play = partial(ys.simulate, "most-common", runs=2 * RUNS, seed=1)
    one, two = partial(play, workers=1), partial(play, workers=2)
    check(one().mean_score == two().mean_score, "the mean score on one thread and on two")
    times = medians(timed(two), timed(one), rounds=15)
    yield Row("`simulate`, two threads", "one", *times, 1.7, 1.95)


def _one_thread(rules: str) -> Iterator[Row]:
    # A user's function is tabulated beforehand: that cost does not grow with the runs.
    policies = ["most-common", "optimal-score", ys.tabulate(keep_pairs, rules)]
    sides = [partial(ys.simulate, policy, rules, RUNS, seed=1, workers=1) for policy in policies]
    exact = [ys.evaluate(policy, rules) for policy in policies]
    for side, truth in zip(sides, exact, strict=True):
        sample = side()
        check(abs(sample.mean_score - truth.mean_score) < 5 * sample.mean_score_se, truth.policy)
    in_c, error = run_baseline(C_RUNS, rules), sides[0]().mean_score_se * (RUNS / C_RUNS) ** 0.5
    check(abs(in_c["mean_score"] - exact[0].mean_score) < 5 * error, "the mean score in C")
    check(abs(in_c["win"] - exact[0].win) < 1e-3, "the win rate in C")

    plays = [sum(truth.hands_per_run.values()) for truth in exact]
    rolls = plays[0] * (exact[0].rules.rerolls + 1)
    draws = round(rolls + (exact[0].rules.stages - 1) * (rules == "guide"))
    _only_draw(1, draws)
    ours, *others, floor, theirs = medians(
        *map(timed, sides),
        timed(partial(_only_draw, RUNS, draws)),
        lambda: baseline_seconds(C_RUNS, rules) * RUNS / C_RUNS,
        rounds=15,
    )
    yield Row(f"`simulate`, `most-common`, `{rules}`", "`baseline.c`", ours, theirs, 5, 12)
    names = ("`optimal-score`", "a user's function")
    for name, seconds, its_plays in zip(names, others, plays[1:], strict=True):
        same_plays = seconds * plays[0] / its_plays
        yield Row(f"The same plays with {name}", "`most-common`", same_plays, ours, 0.8, 1)
    yield Row("The same", f"its floor, {draws} draws a run", ours, floor, as_cost=True)


@numba.njit(error_model="numpy")
def _only_draw(runs: int, draws: int) -> int:
    """The simulator's own generator, in a loop that does nothing else."""
    numbers, mixed = np.arange(HEAT).astype(np.uint32), np.uint32(0)
    for roll in range(-(-runs // HEAT) * draws):
        key = split_key(np.uint64(1), roll)
        for i in range(HEAT):
            mixed = np.uint32(mixed ^ draw(key, numbers[i]))
    return int(mixed)

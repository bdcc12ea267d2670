"""Time the simulator.

It is compared with a C program that plays the same policy, with itself under other policies and on
two threads, and with its floor: the time that its random draws alone would take.
"""

import math
from collections.abc import Iterator
from functools import partial

import numba
import numpy as np

import yacht_sim as ys
from benchmarks.baseline import baseline_seconds, run_baseline
from benchmarks.measure import Row, check, make_timer, median_seconds
from yacht_sim.simulation.kernels import BLOCK_SIZE, draw, split_key

RUNS = 25_000_000
C_RUNS = 3_000_000  # the C program is slower, so it plays fewer runs and its time is scaled up


def keep_pairs(state: ys.State) -> list[int]:
    return [face for face in state.dice if state.dice.count(face) > 1]


def rows() -> Iterator[Row]:
    for rules in ("guide", "no-relics"):
        yield from _time_one_thread(rules)
    yield _time_two_threads()


def _time_two_threads() -> Row:
    on_one = partial(ys.simulate, "most-common", runs=2 * RUNS, seed=1, workers=1)
    on_two = partial(on_one, workers=2)
    check(on_one().mean_score == on_two().mean_score, "the mean score on one thread and on two")
    two_seconds, one_seconds = median_seconds(make_timer(on_two), make_timer(on_one), rounds=15)
    return Row("`simulate`, two threads", "one", two_seconds, one_seconds, 1.7, 1.95)


def _time_one_thread(rules: str) -> Iterator[Row]:
    # A user's function is tabulated beforehand, since that cost does not grow with the runs.
    policies = {
        "`most-common`": "most-common",
        "`optimal-score`": "optimal-score",
        "a user's function": ys.tabulate(keep_pairs, rules),
    }
    simulations = {
        label: partial(ys.simulate, policy, rules, RUNS, seed=1, workers=1)
        for label, policy in policies.items()
    }
    exact = {label: ys.evaluate(policy, rules) for label, policy in policies.items()}
    for label, simulation in simulations.items():
        sample = simulation()
        error = abs(sample.mean_score - exact[label].mean_score)
        check(error < 5 * sample.mean_score_se, exact[label].policy)
    most_common = exact["`most-common`"]
    _check_c_program(rules, simulations["`most-common`"](), most_common)

    draws = _mean_draws_per_run(most_common)
    _only_draw(1, draws)  # compiles it
    our_seconds, *other_policies_seconds, floor_seconds, c_seconds = median_seconds(
        *map(make_timer, simulations.values()),
        make_timer(partial(_only_draw, RUNS, draws)),
        lambda: baseline_seconds(C_RUNS, rules) * RUNS / C_RUNS,
        rounds=15,
    )

    title = f"`simulate`, `most-common`, `{rules}`"
    yield Row(title, "`baseline.c`", our_seconds, c_seconds, 5, 12)
    for label, seconds in zip(list(policies)[1:], other_policies_seconds, strict=True):
        # Some policies make more plays in a run, so times are scaled to the same number of plays.
        scaled = seconds * _mean_plays_per_run(most_common) / _mean_plays_per_run(exact[label])
        yield Row(f"The same plays with {label}", "`most-common`", scaled, our_seconds, 0.8, 1)
    floor = f"its floor, {draws} draws a run"
    yield Row("The same", floor, our_seconds, floor_seconds, as_cost=True)


def _check_c_program(rules: str, sample: ys.Sample, exact: ys.Exact) -> None:
    """Check that the C program gets the exact figures. `sample` tells how much scores vary."""
    c_result = run_baseline(C_RUNS, rules)
    standard_error = sample.mean_score_se * (sample.runs / C_RUNS) ** 0.5
    error = abs(c_result["mean_score"] - exact.mean_score)
    check(error < 5 * standard_error, "the mean score in C")
    check(abs(c_result["win"] - exact.win) < 1e-3, "the win rate in C")


def _mean_plays_per_run(exact: ys.Exact) -> float:
    return sum(exact.hands_per_run.values())


def _mean_draws_per_run(exact: ys.Exact) -> int:
    """Count a draw for each roll, and one for each relic that a winning run earns."""
    rules = exact.rules
    rolls = _mean_plays_per_run(exact) * (rules.rerolls + 1)
    relics = 0 if rules.relics.draw == "none" else rules.stages - 1
    return round(rolls + relics)


@numba.njit(error_model="numpy")
def _only_draw(runs: int, draws_per_run: int) -> int:
    """Make the simulator's random draws in a loop that does nothing else.

    The draws are combined and returned, so that the compiler cannot leave them out.
    """
    run_numbers = np.arange(BLOCK_SIZE).astype(np.uint32)
    blocks = math.ceil(runs / BLOCK_SIZE)
    combined = np.uint32(0)
    for roll in range(blocks * draws_per_run):
        key = split_key(np.uint64(1), roll)
        for i in range(BLOCK_SIZE):
            combined = np.uint32(combined ^ draw(key, run_numbers[i]))
    return int(combined)

"""Time the special kinds of policy against ordinary ones, and `best_chances` against C.

The special kinds pick a keep at random, decide a batch of states at once, or play for a goal total.
Simulations run on one thread, from a table that was made beforehand.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import yacht_sim as ys
from benchmarks.baseline import baseline_seconds
from benchmarks.measure import Row, check, make_timer, median_seconds
from yacht_sim.game.lattice import DICE_KEPT_BY_ACTION

RUNS = 20_000_000


def mix_of_two(state: ys.State) -> dict[tuple[int, ...], float]:
    """Usually keep the dice that match another, and otherwise keep the highest die."""
    pairs = tuple(face for face in state.dice if state.dice.count(face) > 1)
    return {pairs: 0.7, state.dice[-1:]: 0.3}


def count_alike(dice: Any) -> Any:
    """For an n by 5 array of dice, return how many dice in its row show each die's face."""
    return (dice[:, :, None] == dice[:, None, :]).sum(axis=2)


@ys.batched
def softmax(states: Any) -> Any:
    """Give every keep some chance, and more to the keeps with more dice alike."""
    weights = np.exp((count_alike(states.dice) - 1.5) @ DICE_KEPT_BY_ACTION.T)
    return weights / weights.sum(axis=1, keepdims=True)


def settle(state: ys.State) -> list[int]:
    """Confirm a hand that reaches the target, and otherwise keep the dice that match another."""
    return [
        face for face in state.dice if state.dice.count(face) > 1 or state.points >= state.needed
    ]


def settle_batched(states: Any) -> Any:
    return (count_alike(states.dice) > 1) | (states.points >= states.needed)[:, None]


def settle_batched_reading_all(states: Any) -> Any:
    """Play the same way, but read so many fields that every situation must be asked about."""
    always_true = states.stage + states.plays_left + states.score + states.multiplier > 0
    return settle_batched(states) & always_true[:, None]


def rows() -> Iterator[Row]:
    yield from _simulation_rows()
    yield from _evaluation_rows()
    yield _all_goals_row()


def _simulation_rows() -> Iterator[Row]:
    timers = []
    for policy in ("most-common", mix_of_two, softmax, "reach-10000"):
        table = ys.tabulate(policy)
        simulate = partial(ys.simulate, table, runs=RUNS, seed=1, workers=1)
        sample = simulate()
        error = abs(sample.mean_score - ys.evaluate(table).mean_score)
        check(error < 5 * sample.mean_score_se, table.name)
        timers.append(make_timer(simulate))
    plain_time, mix_time, softmax_time, goal_time = median_seconds(*timers, rounds=9)
    against = "`most-common`"
    yield Row("`simulate`, a mix of two keeps", against, mix_time, plain_time, must=0.5, aim=0.8)
    yield Row("`simulate`, a softmax over all keeps", against, softmax_time, plain_time, aim=0.5)
    yield Row("`simulate`, `reach-10000`", against, goal_time, plain_time, must=0.3, aim=0.65)


def _evaluation_rows() -> Iterator[Row]:
    policies = [settle, ys.batched(settle_batched), ys.batched(settle_batched_reading_all)]
    mean_scores = {round(ys.evaluate(policy).mean_score, 6) for policy in policies}
    check(len(mean_scores) == 1, "the mean score")
    timers = [make_timer(partial(ys.evaluate, policy)) for policy in policies]
    plain_time, batched_time, reading_all_time = median_seconds(*timers)
    against = "a plain function"
    yield Row("`evaluate`, a batched policy", against, batched_time, plain_time, must=20, aim=100)
    yield Row("The same, if it reads every field", against, reading_all_time, plain_time)


def _all_goals_row() -> Row:
    solved_alone = ys.evaluate("reach-10000").chance_to_reach(10_000)
    solved_with_all = ys.best_chances()["chance"][10_000]
    check(abs(solved_with_all - solved_alone) < 1e-12, "the best chance of 10,000")
    times = median_seconds(
        make_timer(ys.best_chances), partial(baseline_seconds, 10_000_000, "guide")
    )
    return Row("`best_chances`, `guide`", "`baseline.c`, 10 million runs", *times, must=1, aim=5)

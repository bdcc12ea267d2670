"""Mixed, batched and goal policies against plain ones, and all goals against C."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import yacht_sim as ys
from benchmarks.baseline import baseline_seconds
from benchmarks.measure import Row, check, medians, timed
from yacht_sim.game.lattice import KEPT_BY

RUNS = 20_000_000


def mix_of_two(state: ys.State) -> dict[tuple[int, ...], float]:
    pairs = tuple(face for face in state.dice if state.dice.count(face) > 1)
    return {pairs: 0.7, state.dice[-1:]: 0.3}


@ys.batched
def softmax(state: Any) -> Any:
    """Every keep has some chance, and those with more dice alike have more."""
    alike = (state.dice[:, :, None] == state.dice[:, None, :]).sum(axis=2)
    weights = np.exp((alike - 1.5) @ KEPT_BY.T)
    return weights / weights.sum(axis=1, keepdims=True)


def settle(state: ys.State) -> list[int]:
    return [f for f in state.dice if state.dice.count(f) > 1 or state.points >= state.needed]


def settle_many(state: Any) -> Any:
    alike = (state.dice[:, :, None] == state.dice[:, None, :]).sum(axis=2)
    return (alike > 1) | (state.points >= state.needed)[:, None]


def settle_many_reading_all(state: Any) -> Any:
    """No two situations look alike to it, so it is asked about each."""
    return (
        settle_many(state)
        & (state.stage + state.plays_left + state.score + state.multiplier > 0)[:, None]
    )


def rows() -> Iterator[Row]:
    tables = [ys.tabulate(policy) for policy in ("most-common", mix_of_two, softmax, "reach-10000")]
    sides = [partial(ys.simulate, table, runs=RUNS, seed=1, workers=1) for table in tables]
    for table, side in zip(tables, sides, strict=True):
        sample = side()
        check(
            abs(sample.mean_score - ys.evaluate(table).mean_score) < 5 * sample.mean_score_se,
            table.name,
        )
    plain, mixed, soft, steered = medians(*map(timed, sides), rounds=9)
    yield Row("`simulate`, a mix of two keeps", "`most-common`", mixed, plain, 0.5, 0.8)
    yield Row("`simulate`, a softmax over all keeps", "`most-common`", soft, plain, aim=0.5)
    yield Row("`simulate`, `reach-10000`", "`most-common`", steered, plain, 0.3, 0.65)

    forms = settle, ys.batched(settle_many), ys.batched(settle_many_reading_all)
    check(len({round(ys.evaluate(form).mean_score, 6) for form in forms}) == 1, "the mean score")
    plain, batched, reading_all = medians(*(timed(partial(ys.evaluate, form)) for form in forms))
    yield Row("`evaluate`, a batched policy", "a plain function", batched, plain, 20, 100)
    yield Row("The same, if it reads every field", "a plain function", reading_all, plain)

    one = ys.evaluate("reach-10000").chance_to_reach(10_000)
    check(abs(ys.best_chances()["chance"][10_000] - one) < 1e-12, "the best chance of 10,000")
    times = medians(timed(ys.best_chances), partial(baseline_seconds, 10_000_000, "guide"))
    yield Row("`best_chances`, `guide`", "`baseline.c`, 10 million runs", *times, 1, 5)

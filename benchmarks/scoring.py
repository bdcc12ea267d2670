"""`score_hands` against merely adding up the same dice."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed


def rows() -> Iterator[Row]:
    rules = ys.load_rules("guide")
    for dtype in ("int64", "uint8"):
        dice = np.random.default_rng(1).integers(1, 7, (10_000_000, 5)).astype(dtype)
        one_by_one = [rules.score(roll)[1] for roll in dice[::100].tolist()]
        check(ys.score_hands(dice)[::100].tolist() == one_by_one, "the points")
        times = medians(timed(partial(ys.score_hands, dice)), timed(partial(dice.sum, axis=-1)))
        yield Row(f"`score_hands`, ten million rolls of `{dtype}`", "`dice.sum`", *times, 2, 5)

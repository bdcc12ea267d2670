"""Time `score_hands` against NumPy's `sum`, which reads the same dice but only adds them up.

Our time includes the check that every face is from 1 to 6.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds


def rows() -> Iterator[Row]:
    rules = ys.load_rules("guide")
    for dtype in ("int64", "uint8"):
        dice = np.random.default_rng(1).integers(1, 7, (10_000_000, 5)).astype(dtype)

        # Scoring rolls one by one is slow, so only every hundredth is checked.
        expected_points = [rules.score(roll)[1] for roll in dice[::100].tolist()]
        check(ys.score_hands(dice)[::100].tolist() == expected_points, "the points")

        score_dice, sum_dice = partial(ys.score_hands, dice), partial(dice.sum, axis=-1)
        ours, theirs = median_seconds(make_timer(score_dice), make_timer(sum_dice))
        title = f"`score_hands`, ten million rolls of `{dtype}`"
        yield Row(title, "`dice.sum`", ours, theirs, 2, 5)

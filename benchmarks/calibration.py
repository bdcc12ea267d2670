"""A calibration that finds nothing, and so searches every state, against a long run of C."""

from collections.abc import Iterator
from functools import partial

import yacht_sim as ys
from benchmarks.baseline import baseline_seconds
from benchmarks.measure import Row, check, medians, timed

NO_RECIPE = {"2026-12-25": "31415526535621323246264335"}


def rows() -> Iterator[Row]:
    # The two sides do different work, so the check is that the search finds what is there.
    hidden = ys.play(seed=4_000_000_000, rules={"targets": [10**6], "plays": 5, "rerolls": 0})
    dice = [face for play in hidden.run.plays for face in play.rolls[0]]
    found = ys.calibrate({"2026-12-25": dice})
    check("seed 4000000000" in found.summary, "a hidden state")
    check(ys.calibrate(NO_RECIPE).status == "no-match", "dice that no recipe deals")
    *ours, theirs = medians(
        *(timed(partial(ys.calibrate, NO_RECIPE, workers=threads)) for threads in (2, 1)),
        partial(baseline_seconds, 100_000_000, "guide"),
        rounds=3,
    )
    against = "`baseline.c`, 100 million runs"
    yield Row("`calibrate` to no match, two threads", against, ours[0], theirs, 1, 3)
    yield Row("The same on one thread", against, ours[1], theirs)

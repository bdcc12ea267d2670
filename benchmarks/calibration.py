"""A calibration that finds nothing, and so searches every state, against a long run of C."""

import datetime as dt
import random
import string
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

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

    dates = [dt.date(2026, 12, 25) + dt.timedelta(days) for days in (0, 11, 40)]
    runs = [ys.Record(ys.play_day("greedy", date, source=_unknowable), date) for date in dates]
    with tempfile.TemporaryDirectory() as folder:
        (page := Path(folder, "game.js")).write_text(_minified(2 * 10**6))
        search = timed(lambda: check(not ys.calibrate(runs, workers=2, page=page).found, "a miss"))
        times = medians(search, lambda: 10 * baseline_seconds(30_000_000, "guide"), rounds=3)
    work = "The same with three runs and a 2 MB page"
    yield Row(work, "`baseline.c`, 300 million runs", *times, 1, 3)


def _unknowable(date: dt.date) -> Iterator[float]:
    return iter(random.Random(str(date)).random, None)


def _minified(size: int) -> str:
    """Script that is thick with texts and numbers, some of them beside a generator's code."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 12)))

    def statement() -> str:
        seeding = "Math.imul(e.seed,16777619)>>>0" if chance.random() < 0.002 else "e.x"
        number = chance.randrange(10 ** chance.randint(1, 9))
        return f'function {word()}(e){{return"{word()}:".concat(e.{word()})+{seeding}*{number}}}'

    return "".join(statement() for _ in range(size // 50))[:size]

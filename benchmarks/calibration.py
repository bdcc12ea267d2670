"""Time calibration at its slowest: when no recipe fits, so that the whole search has to run.

No other program does this job. The yardstick is therefore a fixed amount of other work, which is
the C simulator `baseline.c` playing many runs.
"""

import datetime as dt
import random
import string
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import yacht_sim as ys
from benchmarks.baseline import baseline_seconds
from benchmarks.measure import Row, check, make_timer, median_seconds

_DICE_WITH_NO_RECIPE = {"2026-12-25": "31415526535621323246264335"}
_HIDDEN_SEED = 4_000_000_000
_PAGE_BYTES = 2 * 10**6
_BYTES_PER_FUNCTION = 50  # This is below their mean size, so the functions fill the page.
_SHARE_OF_FUNCTIONS_THAT_HASH = 0.002


def rows() -> Iterator[Row]:
    _check_that_the_search_works()
    yield from _time_a_list_of_dice()
    yield _time_three_runs_and_a_page()


def _check_that_the_search_works() -> None:
    """The two sides have no answer in common, so check that ours finds just what is there."""
    # With no rerolls and a target out of reach, the game plays itself and shows 25 dice.
    rules = {"targets": [10**6], "plays": 5, "rerolls": 0}
    game = ys.play(seed=_HIDDEN_SEED, rules=rules)
    dice = [face for play in game.run.plays for face in play.rolls[0]]
    check(f"seed {_HIDDEN_SEED}" in ys.calibrate({"2026-12-25": dice}).summary, "a hidden state")
    check(ys.calibrate(_DICE_WITH_NO_RECIPE).status == "no-match", "dice that no recipe deals")


def _time_a_list_of_dice() -> Iterator[Row]:
    two_threads, one_thread, baseline = median_seconds(
        make_timer(partial(ys.calibrate, _DICE_WITH_NO_RECIPE, workers=2)),
        make_timer(partial(ys.calibrate, _DICE_WITH_NO_RECIPE, workers=1)),
        partial(baseline_seconds, 100_000_000, "guide"),
        rounds=3,
    )
    against = "`baseline.c`, 100 million runs"
    yield Row("`calibrate` to no match, two threads", against, two_threads, baseline, must=1, aim=3)
    yield Row("The same on one thread", against, one_thread, baseline)


def _time_three_runs_and_a_page() -> Row:
    dates = [dt.date(2026, 12, 25) + dt.timedelta(days) for days in (0, 11, 40)]
    records = [
        ys.Record(ys.play_day("greedy", date, source=_draws_with_no_recipe), date) for date in dates
    ]

    def time_baseline() -> float:
        """Return the seconds for 300 million runs, scaled up from a tenth of them."""
        return 10 * baseline_seconds(30_000_000, "guide")

    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "game.js")
        page.write_text(_make_minified_script(_PAGE_BYTES))

        def search() -> None:
            check(not ys.calibrate(records, workers=2, page=page).found, "a miss")

        ours, baseline = median_seconds(make_timer(search), time_baseline, rounds=3)
    work = "The same with three runs and a 2 MB page"
    return Row(work, "`baseline.c`, 300 million runs", ours, baseline, must=1, aim=3)


def _draws_with_no_recipe(date: dt.date) -> Iterator[float]:
    """Return a date's draws from Python's own generator, which the search does not try."""
    return iter(random.Random(str(date)).random, None)


def _make_minified_script(size: int) -> str:
    """Return JavaScript that is full of strings and numbers for the search to try as salts.

    A few of them stand next to code that looks like a hash, which makes them likelier.
    """
    rng = random.Random(0)

    def make_word() -> str:
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 12)))

    def make_function() -> str:
        if rng.random() < _SHARE_OF_FUNCTIONS_THAT_HASH:
            term = "Math.imul(e.seed,16777619)>>>0"
        else:
            term = "e.x"
        number = rng.randrange(10 ** rng.randint(1, 9))
        name = make_word()
        body = f'return"{make_word()}:".concat(e.{make_word()})+{term}*{number}'
        return f"function {name}(e){{{body}}}"

    script = "".join(make_function() for _ in range(size // _BYTES_PER_FUNCTION))
    return script[:size]

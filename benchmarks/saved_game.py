"""How long a day's verified plan takes from a saved game, compared with opening that game once.

The games are the tests' own. Each is learnt once, and then planned on three new dates, and on the
same dates again, when the answer comes from the cache.
"""

import itertools
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds
from yacht_sim.base.dates import noon_of, to_date
from yacht_sim.base.har import read_har
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser
from yacht_sim.daily.browser.offline_site import OfflineSite
from yacht_sim.daily.browser.opener import USUAL_PACE
from yacht_sim.daily.browser.tab import Tab

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from saved_games import write_saved_game


class _Game(NamedTuple):
    name: str
    style: dict[str, str]  # options of tests/saved_games/game.js
    max_runs: int  # that exploring one day may take


_GAMES = (
    _Game("a plain recipe", {"deal": "plain", "relics": "dice"}, max_runs=3),
    _Game("no recipe, and shuffled relics", {"deal": "stream"}, max_runs=100),
    _Game(
        "no recipe, and relics from the dice", {"deal": "stream", "relics": "dice"}, max_runs=100
    ),
)
_DATES = ("2027-01-04", "2027-02-04", "2027-03-04")

# For each game's name, the number of runs that each date took. `rows` fills it for `remarks`.
_runs_played: dict[str, list[int]] = {}


def rows() -> Iterator[Row]:
    for game in _GAMES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["YACHT_SIM_CACHE"] = folder
            har_path = write_saved_game(path=f"{folder}/game.har", **game.style)
            yield from _time_game(game.name, har_path)
        check(
            max(_runs_played[game.name]) <= game.max_runs,
            f"whether {game.name} takes at most {game.max_runs} runs",
        )


def remarks() -> Iterator[str]:
    counts = []
    for name, runs in _runs_played.items():
        span = str(runs[0]) if min(runs) == max(runs) else f"{min(runs)} to {max(runs)}"
        counts.append(f"{span} with {name}")
    yield (
        f"Different runs that a saved game's day took, over {len(_DATES)} dates: "
        f"{'; '.join(counts)}. The best is then played once more."
    )


def _time_game(name: str, har_path: str) -> Iterator[Row]:
    learning = make_timer(lambda: ys.load_source(har_path).explore_rules())()
    new_dates = iter(_DATES)
    planned_dates = itertools.cycle(_DATES)

    def plan_new_date() -> None:
        verdict = ys.plan_day(next(new_dates), source=har_path).verdict
        check(verdict.proven_best, "whether the plan is proven")
        _runs_played.setdefault(name, []).append(verdict.runs_played)

    def plan_same_date_again() -> None:
        ys.plan_day(next(planned_dates), source=har_path)

    # In each round the three take turns, so the second always asks for the date just planned.
    first_time, second_time, opening = median_seconds(
        make_timer(plan_new_date),
        make_timer(plan_same_date_again),
        make_timer(lambda: _open_once(har_path)),
        rounds=len(_DATES),
    )
    baseline = "opening it once"
    yield Row(f"Learning a saved game with {name}", baseline, learning, opening, as_cost=True)
    yield Row("A new day of that game", baseline, first_time, opening, as_cost=True)
    yield Row("The same, asked again", baseline, second_time, opening, as_cost=True)


def _open_once(har_path: str) -> None:
    """Start a browser, open the game, and let its page settle."""
    archive = Archive(read_har(har_path).responses)
    browser = Browser()
    try:
        site = OfflineSite(archive, archive.pages[0], use_stand_ins=False)
        tab = Tab(browser, site, noon_of(to_date(), None), {}, USUAL_PACE)
        tab.wait_until_open()
        tab.advance_clock()
    finally:
        browser.close()

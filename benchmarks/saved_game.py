"""A day's verified plan from a saved game, against opening that game once."""

import itertools
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed
from yacht_sim.base.dates import noon_of, to_date
from yacht_sim.base.har import read_har
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser
from yacht_sim.daily.browser.tab import Tab

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from saved_games import saved_game

# Each with the most runs that a day may take.
_GAMES: dict[str, tuple[dict[str, Any], int]] = {
    "a plain recipe": ({"deal": "plain", "relics": "dice"}, 10),
    "no recipe, and shuffled relics": ({"deal": "stream"}, 100),
    "no recipe, and relics from the dice": ({"deal": "stream", "relics": "dice"}, 100),
}
_DATES = [f"2027-{month:02}-04" for month in (1, 2, 3)]
_runs: dict[str, list[int]] = {}


def rows() -> Iterator[Row]:
    for name, (style, most) in _GAMES.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["YACHT_SIM_CACHE"] = folder
            yield from _rows(name, saved_game(path=f"{folder}/game.har", **style))
        check(max(_runs[name]) <= most, f"whether {name} takes at most {most} runs")


def remarks() -> Iterator[str]:
    counts = (f"{min(runs)} to {max(runs)} with {name}" for name, runs in _runs.items())
    yield f"Runs that a saved game's day took, over {len(_DATES)} dates: {'; '.join(counts)}."


def _rows(name: str, game: str) -> Iterator[Row]:
    new, old = iter(_DATES), itertools.cycle(_DATES)

    def plan() -> None:
        found = ys.plan_day(next(new), source=game)
        check(found.verdict.proven_best, "whether the plan is proven")
        _runs.setdefault(name, []).append(found.verdict.runs_played)

    again = timed(lambda: ys.plan_day(next(old), source=game))
    first, second, once = medians(
        timed(plan), again, timed(lambda: _open(game)), rounds=len(_DATES)
    )
    yield Row(f"A saved game's day, with {name}", "opening it once", first, once, as_cost=True)
    yield Row("The same, asked again", "opening it once", second, once, as_cost=True)


def _open(game: str) -> None:
    archive, browser = Archive(read_har(game)), Browser()
    try:
        Tab(browser, archive, archive.pages[0], noon_of(to_date(), None), {}).settle()
    finally:
        browser.close()

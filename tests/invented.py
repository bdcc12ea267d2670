"""An end-to-end trial of calibration on invented games.

The scripts in `games/` invent a daily dice game for each number, and play it in Node. We calibrate
on three runs of such a game, plan a far-off date, follow the plan in the game, and compare the
result with an exhaustive search.

`python tests/invented.py FIRST LAST` prints how the games with those numbers fare.
"""

import datetime as dt
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from javascript import run_in_node

import yacht_sim as ys

EARLIEST_DATE = dt.date(2026, 12, 1)
CALIBRATION_SPAN_DAYS = 60  # The three runs are played on days within this span.
PAGE_BYTES = 2 * 10**6


class PlanOutcome(NamedTuple):
    """What happened when a plan was followed in the game."""

    trust: str
    honoured: bool  # The game gave every roll and relic that the plan showed.
    best: bool  # It was honoured, and the exhaustive search found nothing better.
    dispute: object = None


class GameResult(NamedTuple):
    """How calibration fared on one game."""

    parts: dict  # a description of each part of the game's recipe
    calibration: ys.Calibration
    seconds: float  # that the calibration took
    # The outcomes of planning from the start and from the middle of a run. The list is empty if
    # the calibration did not cover every date.
    plans: list[PlanOutcome]

    @property
    def best(self):
        """Whether both plans were made, and both were the best possible."""
        return len(self.plans) == 2 and all(plan.best for plan in self.plans)

    @property
    def false_promise(self):
        """Whether a plan claimed to be calibrated and then did not come true."""
        return any(plan.trust == "calibrated" and not plan.honoured for plan in self.plans)


def ask_game(game, action, **fields):
    """Run one of the actions of `games/main.js` on the game with this number."""
    [result] = run_in_node({"game": game, "do": action, **fields}, script="games/main.js")
    return result


def run_calibration_trial(game, folder):
    """Calibrate on the game with this number, and follow two plans. Files go in `folder`."""
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    rng = random.Random(game)
    description = ask_game(game, "describe")

    day_offsets = sorted(rng.sample(range(CALIBRATION_SPAN_DAYS), 3))
    first_date = EARLIEST_DATE + dt.timedelta(rng.randrange(120))
    records = []
    for offset, action in zip(day_offsets, ["scout", "play", "play"], strict=True):
        date = first_date + dt.timedelta(offset)
        records.append(ask_game(game, action, date=str(date), player=offset)["record"])
    page = None
    if description["needsPage"]:
        page = ask_game(game, "page", folder=str(folder), bytes=PAGE_BYTES)["path"]

    started = time.perf_counter()
    calibration = ys.calibrate(records, page=page)
    seconds = time.perf_counter() - started

    plans = []
    if calibration.status == "every-date":
        source = folder / "site.toml"
        calibration.save(source)
        far_date = str(first_date + dt.timedelta(rng.randrange(150, 700)))
        plans = [
            follow_plan(game, ys.plan_day(far_date, source=source)),
            plan_from_mid_run(game, source, far_date, decisions=rng.randrange(1, 14)),
        ]
    return GameResult(description["parts"], calibration, seconds, plans)


def plan_from_mid_run(game, source, date, decisions):
    """Let an ordinary player make some decisions, and then plan and follow the rest of the run."""
    start = {"player": game, "decisions": decisions}
    record = ask_game(game, "play", date=date, **start)["record"]
    try:
        return follow_plan(game, ys.plan_day(source=source, record=record), **start)
    except ys.YachtError:
        return PlanOutcome("refused", honoured=False, best=False)


def follow_plan(game, plan, **start):
    """Make a plan's keeps in the game. For a plan made in mid-run, `start` says how it began."""
    date = str(plan.date)
    played = ask_game(game, "follow", date=date, keeps=[play.keeps for play in plan.plays])
    honoured = ys.load_record(played["record"]).run.plays == plan.plays
    best = ask_game(game, "best", date=date, **start)
    matches_best = (plan.stages_cleared, plan.total) == (best["stages"], best["total"])
    return PlanOutcome(plan.trust, honoured, honoured and matches_best, plan.dispute)


def print_result(game, result):
    """Print a line for a game and, if it missed the best plan, its parts and what went wrong."""
    if result.false_promise:
        verdict = "FALSE PROMISE"
    elif result.best:
        verdict = "best"
    else:
        verdict = "MISSED"
    trusts = [plan.trust for plan in result.plans]
    print(game, verdict, result.calibration.status, *trusts, f"{result.seconds:.1f} s", flush=True)
    if not result.best:
        print("   ", *result.parts.values(), sep=" | ")
        disputes = [plan.dispute for plan in result.plans if not plan.best]
        print("   ", result.calibration.summary, *disputes[:1], flush=True)


def main(first_game, last_game):
    tally = Counter()
    seconds = []
    for game in range(first_game, last_game + 1):
        with tempfile.TemporaryDirectory() as folder:
            result = run_calibration_trial(game, folder)
        print_result(game, result)
        tally[result.calibration.status] += 1
        tally.update(plan.trust for plan in result.plans)
        tally.update(best=int(result.best), false_promise=int(result.false_promise))
        seconds.append(result.seconds)
    median = statistics.median_high(seconds)
    print(dict(tally), f"median {median:.1f} s, longest {max(seconds):.0f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))

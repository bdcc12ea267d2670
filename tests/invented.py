"""Calibrating on invented games and following the plans in them, in Node.

`python tests/invented.py FIRST LAST` prints how those games fare.
"""

import datetime as dt
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from javascript import in_node

import yacht_sim as ys

MAIN = "games/main.js"
SPREAD = 60  # days, among which the runs are played


class Outcome(NamedTuple):
    trust: str
    honoured: bool  # the game gave every roll and relic that the plan showed
    best: bool
    dispute: object = None


class Result(NamedTuple):
    parts: dict
    found: ys.Calibration
    seconds: float
    plans: list  # for a far date, from the start and from the middle of a run

    @property
    def best(self):
        return len(self.plans) == 2 and all(plan.best for plan in self.plans)

    @property
    def false_promise(self):
        return any(plan.trust == "calibrated" and not plan.honoured for plan in self.plans)


def ask(game, do, **job):
    return in_node({"game": game, "do": do} | job, script=MAIN)[0]


def followed(game, plan, **start):
    date = str(plan.date)
    played = ask(game, "follow", date=date, keeps=[play.keeps for play in plan.plays])
    best = ask(game, "best", date=date, **start)
    honoured = ys.load_record(played["record"]).run.plays == plan.plays
    figures = plan.stages_cleared, plan.total
    is_best = honoured and figures == (best["stages"], best["total"])
    return Outcome(plan.trust, honoured, is_best, plan.dispute)


def try_game(game, folder):
    chance, about = random.Random(game), ask(game, "describe")
    Path(folder).mkdir(exist_ok=True)
    days = sorted(chance.sample(range(SPREAD), 3))
    first = dt.date(2026, 12, 1) + dt.timedelta(chance.randrange(120))
    players = zip(days, ["scout", "play", "play"], strict=True)
    records = [ask(game, who, date=str(first + dt.timedelta(n)), player=n) for n, who in players]
    page = about["needsPage"] and ask(game, "page", folder=str(folder), bytes=2 * 10**6)["path"]
    start = time.perf_counter()
    found = ys.calibrate([run["record"] for run in records], page=page or None)
    seconds, plans = time.perf_counter() - start, []
    if found.status == "every-date":
        found.save(source := Path(folder) / "site.toml")
        far = str(first + dt.timedelta(chance.randrange(150, 700)))
        midway = {"player": game, "decisions": chance.randrange(1, 14)}
        record = ask(game, "play", date=far, **midway)["record"]
        plans.append(followed(game, ys.plan_day(far, source=source)))
        try:
            plans.append(followed(game, ys.plan_day(source=source, record=record), **midway))
        except ys.YachtError:
            plans.append(Outcome("refused", False, False))
    return Result(about["parts"], found, seconds, plans)


def main(first, last):
    tally, times = Counter(), []
    for game in range(first, last + 1):
        with tempfile.TemporaryDirectory() as folder:
            result = try_game(game, folder)
        trusts = [plan.trust for plan in result.plans]
        tally.update([result.found.status, *trusts])
        tally.update(best=result.best, false_promise=result.false_promise)
        times.append(result.seconds)
        verdict = "FALSE PROMISE" if result.false_promise else "best" if result.best else "MISSED"
        print(game, verdict, result.found.status, *trusts, f"{result.seconds:.1f} s", flush=True)
        if verdict != "best":
            print("   ", *result.parts.values(), sep=" | ")
            missed = [plan.dispute for plan in result.plans if not plan.best]
            print("   ", result.found.summary, *missed[:1], flush=True)
    print(dict(tally), f"median {sorted(times)[len(times) // 2]:.1f} s, longest {max(times):.0f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

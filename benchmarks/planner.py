"""`plan_day` against a memoised search of the same design in plain Python."""

import datetime as dt
from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed

DATES = [dt.date(2026, 1, 1) + dt.timedelta(days) for days in range(3652)]
SAMPLED = DATES[::365]  # the rival would need minutes a round for them all


def rows() -> Iterator[Row]:
    rules = ys.load_rules("guide")
    points = {roll: rules.score(roll)[1] for roll in combinations_with_replacement(range(1, 7), 5)}
    plans = [ys.plan_day(date, rules, "default") for date in SAMPLED]
    days = [(ys.day_dice(plan.date, 400, "default"), plan.run.relics) for plan in plans]
    for plan, day in zip(plans, days, strict=True):
        rerolls = sum(len(play.keeps) for play in plan.plays)
        found = plain_plan(rules, points, *day)
        check(found == (plan.stages_cleared, plan.total, -rerolls), f"the plan for {plan.date}")
    ours, theirs = medians(
        timed(lambda: [ys.plan_day(date, rules, "default").total for date in DATES]),
        timed(lambda: [plain_plan(rules, points, *day) for day in days]),
        rounds=5,
    )
    work = "`plan_day`, a date of ten years"
    yield Row(work, "plain Python", ours / len(DATES), theirs / len(days), 100, 300)


def plain_plan(
    rules: ys.Rules,
    points: dict[tuple[int, ...], int],
    stream: tuple[int, ...],
    relics: tuple[int, ...],
) -> tuple[int, int, int]:
    """(stages cleared, total, minus the rerolls) of the best line."""

    @cache
    def keeps(roll: tuple[int, ...]) -> set[tuple[int, ...]]:
        return {keep for size in range(5) for keep in combinations(roll, size)}

    @cache
    def endings(start: int) -> dict[tuple[int, int], int]:
        """The fewest rerolls to each (points, next position)."""
        found: dict[tuple[int, int], int] = {}
        rolls = {(tuple(sorted(stream[start : start + 5])), start + 5)}
        for rerolls in range(rules.rerolls + 1):
            for roll, at in rolls:
                found.setdefault((points[roll], at), rerolls)
            if rerolls < rules.rerolls:
                kept = {(keep, at) for roll, at in rolls for keep in keeps(roll)}
                rolls = {
                    (tuple(sorted(keep + stream[at : at + 5 - len(keep)])), at + 5 - len(keep))
                    for keep, at in kept
                }
        return found

    @cache
    def best(at: int, stage: int, plays: int, score: int, multiplier: int) -> tuple[int, int, int]:
        lines = []
        for (hand, after), rerolls in endings(at).items():
            gain = hand * multiplier
            if score + gain < rules.targets[stage]:
                rest = (
                    best(after, stage, plays - 1, score + gain, multiplier) if plays > 1 else None
                )
                rest = rest or (stage, 0, 0)
            elif stage + 1 < rules.stages:
                rest = best(after, stage + 1, rules.plays, 0, multiplier * relics[stage])
            else:
                rest = (rules.stages, 0, 0)
            lines.append((rest[0], rest[1] + gain, rest[2] - rerolls))
        return max(lines)

    return best(0, 0, rules.plays, 0, 1)

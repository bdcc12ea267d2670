"""Time `plan_day` against the same dynamic programme written in plain, memoised Python.

The two must first agree on the stages, total and rerolls of the best line for each sampled date.
"""

import datetime as dt
from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import TypeAlias

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds

Faces: TypeAlias = tuple[int, ...]
# The stages cleared, the points, and minus the rerolls. The greater tuple is the better line.
LineValue: TypeAlias = tuple[int, int, int]

TEN_YEARS = [dt.date(2026, 1, 1) + dt.timedelta(days) for days in range(3652)]
SAMPLED_DATES = TEN_YEARS[::365]  # plain Python would need minutes a round for them all
DICE_PER_DAY = 400  # more than any run under the guide's rules can throw


def rows() -> Iterator[Row]:
    rules = ys.load_rules("guide")
    points = {roll: rules.score(roll)[1] for roll in combinations_with_replacement(range(1, 7), 5)}

    sampled_days = []
    for date in SAMPLED_DATES:
        plan = ys.plan_day(date, rules, "default")
        dice = ys.day_dice(date, DICE_PER_DAY, "default")
        sampled_days.append((dice, plan.run.relics))
        rerolls = sum(len(play.keeps) for play in plan.plays)
        plain_value = plan_in_python(rules, points, dice, plan.run.relics)
        check(plain_value == (plan.stages_cleared, plan.total, -rerolls), f"the plan for {date}")

    ours, theirs = median_seconds(
        make_timer(lambda: [ys.plan_day(date, rules, "default").total for date in TEN_YEARS]),
        make_timer(lambda: [plan_in_python(rules, points, *day) for day in sampled_days]),
        rounds=5,
    )
    yield Row(
        "`plan_day`, a date of ten years",
        "plain Python",
        ours / len(TEN_YEARS),
        theirs / len(sampled_days),
        must=100,
        aim=300,
    )


def plan_in_python(
    rules: ys.Rules, points: dict[Faces, int], dice: Faces, relics: tuple[int, ...]
) -> LineValue:
    """Return the value of a day's best line.

    `points` scores each sorted roll. Every throw takes the next unused faces of `dice`, and a slot
    is an index into them. Stages are counted from 0.
    """

    @cache
    def keeps_of(roll: Faces) -> set[Faces]:
        return {keep for size in range(5) for keep in combinations(roll, size)}

    @cache
    def play_outcomes(start: int) -> dict[tuple[int, int], int]:
        """Search breadth first for the fewest rerolls to each (points, next slot) of a play."""
        fewest_rerolls: dict[tuple[int, int], int] = {}
        rolls = {(tuple(sorted(dice[start : start + 5])), start + 5)}
        for rerolls in range(rules.rerolls + 1):
            for roll, slot in rolls:
                fewest_rerolls.setdefault((points[roll], slot), rerolls)
            if rerolls < rules.rerolls:
                keeps = {(keep, slot) for roll, slot in rolls for keep in keeps_of(roll)}
                rolls = set()
                for keep, slot in keeps:
                    next_slot = slot + 5 - len(keep)
                    rolls.add((tuple(sorted(keep + dice[slot:next_slot])), next_slot))
        return fewest_rerolls

    @cache
    def best_value(
        slot: int, stage: int, plays_left: int, score: int, multiplier: int
    ) -> LineValue:
        """Return the value of the best line from the start of a play to the end of the run."""
        values = []
        for (hand_points, next_slot), rerolls in play_outcomes(slot).items():
            gain = hand_points * multiplier
            cleared = score + gain >= rules.targets[stage]
            if cleared and stage + 1 == rules.stages:  # the run is won
                rest = (rules.stages, 0, 0)
            elif cleared:
                rest = best_value(next_slot, stage + 1, rules.plays, 0, multiplier * relics[stage])
            elif plays_left > 1:
                rest = best_value(next_slot, stage, plays_left - 1, score + gain, multiplier)
            else:  # the run is lost
                rest = (stage, 0, 0)
            stages_cleared, later_points, minus_later_rerolls = rest
            values.append((stages_cleared, later_points + gain, minus_later_rerolls - rerolls))
        return max(values)

    return best_value(slot=0, stage=0, plays_left=rules.plays, score=0, multiplier=1)

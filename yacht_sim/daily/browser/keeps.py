"""Ways of choosing the keeps while a run is played in the saved game.

A saved game is a copy of the game's page, played in a browser to learn a date's dice. A `Day` is
one guess at those dice, and may know only some of them.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from yacht_sim.daily.evidence.matching import matching_days
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.planner.search import best_line, follow_line, optimistic_line
from yacht_sim.daily.recipes.day import Day
from yacht_sim.game.dice import Positions, positions_of
from yacht_sim.game.engine import Awaits, Run, retrace
from yacht_sim.game.policy import Mix, Policy, ask_policy
from yacht_sim.game.record import Record
from yacht_sim.strategy.policies import load_policy

# A function that chooses which dice to keep. It is given a list of runs because a page may not
# show at once which relic came: there is one run for each possibility, all with the same dice.
Keeps: TypeAlias = Callable[[Sequence[Run]], Positions]


class PlannedKeeps:
    """Follows the best plan, and plans again whenever the game deals something unexpected.

    It plans on the first of `days` that still agrees with the run. If `optimistic`, it supposes
    that every unknown die and relic will be the best possible one. Once no day agrees with the
    run, it rerolls all five dice.
    """

    def __init__(self, days: list[Day], *, optimistic: bool) -> None:
        self._days = days
        self._optimistic = optimistic
        self._keeps: dict[object, Positions] = {}  # by the rolls and keeps that lead to each

    def __call__(self, runs: Sequence[Run]) -> Positions:
        history = _rolls_and_keeps(runs[0])
        if history not in self._keeps:
            self._plan_again(runs)
        return self._keeps.get(history, ())

    def _plan_again(self, runs: Sequence[Run]) -> None:
        match = first_matching_day(self._days, runs)
        if match:
            self._days, run = match
            self._keeps = self._plan(self._days[0], run)
        else:
            self._days = []

    def _plan(self, day: Day, run: Run) -> dict[object, Positions]:
        if self._optimistic:
            _, line = optimistic_line(day, run)
        else:
            line = best_line(day, run)
        return {
            _rolls_and_keeps(point): keep
            for point, keep in retrace(follow_line(line, run, day))
            if point.awaits is Awaits.DECISION
        }


def first_matching_day(days: list[Day], runs: Sequence[Run]) -> tuple[list[Day], Run] | None:
    """Find the first day that deals one of the runs. Return the days from it on, and that run."""
    for index, day in enumerate(days):
        for run in runs:
            if matching_days([day], to_observed_run(Record(run), day.date)):
                return days[index:], run
    return None


def reroll_all(runs: Sequence[Run]) -> Positions:
    return ()


def repeat_keeps(played: Run, then: Keeps = reroll_all) -> Keeps:
    """Keep the same positions as `played` did, whatever the dice, and go on with `then`."""
    earlier = {
        _decision_number(point): keep
        for point, keep in retrace(played)
        if point.awaits is Awaits.DECISION
    }

    def keeps(runs: Sequence[Run]) -> Positions:
        decision = _decision_number(runs[0])
        return earlier[decision] if decision in earlier else then(runs)

    return keeps


def keeps_of_policy(policy: Policy) -> Keeps:
    """Keep what a policy would. If it gives several keeps with chances, take the first."""

    def keeps(runs: Sequence[Run]) -> Positions:
        choice = ask_policy(policy, runs[0].state)
        faces = choice.keeps[0] if isinstance(choice, Mix) else choice
        return positions_of(faces, runs[0].rolls[-1])

    return keeps


def best_on_average(runs: Sequence[Run]) -> Positions:
    """Keep what scores most on average, with no knowledge of the dice to come."""
    return keeps_of_policy(load_policy("optimal-score"))(runs)


def _decision_number(run: Run) -> tuple[int, int]:
    return len(run.plays), len(run.keeps)


def _rolls_and_keeps(run: Run) -> object:
    """Return all of a run but its relics, which the page may not have shown yet."""
    return tuple((play.rolls, play.keeps) for play in run.plays), run.rolls, run.keeps

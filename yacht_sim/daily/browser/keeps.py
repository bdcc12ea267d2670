"""Ways of choosing the keeps of a run in the saved game."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.evidence.resuming import dealing
from yacht_sim.daily.planner.search import best_line, hoped_line, run_along
from yacht_sim.daily.recipes.day import Day
from yacht_sim.game.dice import Positions, positions_of
from yacht_sim.game.engine import Awaits, Run, retrace
from yacht_sim.game.policy import Mix, Policy, ask
from yacht_sim.game.record import Record
from yacht_sim.strategy.policies import load_policy

# Where the page has not yet shown which relic came, there is a run for each that it could be.
Keeps: TypeAlias = Callable[[Sequence[Run]], Positions]


class Steering:
    """Keeps along the best line of the first day that still deals the run, planned as it goes."""

    def __init__(self, days: list[Day], *, hopeful: bool = True) -> None:
        self._days, self._hopeful = days, hopeful
        self._keeps: dict[object, Positions] = {}

    def __call__(self, runs: Sequence[Run]) -> Positions:
        while self._days and _throws(runs[0]) not in self._keeps:
            day = self._days[0]
            dealt = (run for run in runs if dealing([day], to_observed_run(Record(run), day.date)))
            if run := next(dealt, None):
                line = hoped_line(day, run)[1] if self._hopeful else best_line(day, run)
                steps = retrace(run_along(line, run, day))
                self._keeps = {
                    _throws(at): step for at, step in steps if at.awaits is Awaits.DECISION
                }
                break
            self._days = self._days[1:]
        return self._keeps.get(_throws(runs[0]), ())


def reroll_all(runs: Sequence[Run]) -> Positions:
    return ()


def following(played: Run, then: Keeps = reroll_all) -> Keeps:
    """The keeps of `played` for as long as they last, whatever the dice."""
    given = {_place(at): step for at, step in retrace(played) if at.awaits is Awaits.DECISION}
    return lambda runs: given[at] if (at := _place(runs[0])) in given else then(runs)


def by_policy(policy: Policy) -> Keeps:
    def keeps(runs: Sequence[Run]) -> Positions:
        choice = ask(policy, runs[0].state)
        return positions_of(
            choice.keeps[0] if isinstance(choice, Mix) else choice, runs[0].rolls[-1]
        )

    return keeps


def fair(runs: Sequence[Run]) -> Positions:
    return by_policy(load_policy("optimal-score"))(runs)


def _place(run: Run) -> tuple[int, int]:
    return len(run.plays), len(run.keeps)


def _throws(run: Run) -> object:
    """All of a run but its relics, which the page may not have shown yet."""
    return tuple((play.rolls, play.keeps) for play in run.plays), run.rolls, run.keeps

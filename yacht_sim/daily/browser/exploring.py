"""Which runs to play, until no line can be better than one that was played.

Each run follows the line that would be best if every die and relic not yet seen fell right. It
either comes true, or shows some of what was not known. So the hope falls and the best run rises,
until they meet.
"""

import datetime as dt
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import dropwhile
from typing import Any, TypeAlias

from yacht_sim.base.progress import note
from yacht_sim.base.wording import plural
from yacht_sim.daily.browser.keeps import Keeps, Steering, fair, following, reroll_all
from yacht_sim.daily.browser.scoreboard import GameDiffersError, common_start
from yacht_sim.daily.evidence.observed_run import ObservedRun, to_observed_run
from yacht_sim.daily.evidence.pooling import ExactPools, Pool, pool
from yacht_sim.daily.evidence.resuming import dealing
from yacht_sim.daily.evidence.verdict import Dispute, Tried, Verdict
from yacht_sim.daily.planner.search import Merit, hoped_line, merit
from yacht_sim.daily.recipes.day import Day, SureDay
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.dice import POSITIONS
from yacht_sim.game.engine import Awaits, Run, deal, retrace
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

# From a day's runs to theories that know more of its dice than they showed, if there are any.
ShortCut: TypeAlias = Callable[[Sequence[ObservedRun]], Knowledge | None]

MOST_RUNS = 90

_RUNS_BEFORE_A_SHORT_CUT = 5  # many a day is settled by then, and looking for one takes seconds
_RUNS_WITH_NO_LAYOUT = 20


class Explorer:
    def __init__(
        self,
        date: dt.date,
        rules: Rules,
        play: Callable[[Keeps], list[Run]],
        short_cut: ShortCut,
        known: Knowledge,
        remember: Callable[[Knowledge], None],
        ends: dt.time | None = None,
    ) -> None:
        self.date, self.rules, self._ends = date, rules, ends
        self.difference: Dispute | None = None  # where the game left the rules
        self._play_run, self._remember = play, remember
        self._short_cut: ShortCut | None = None if known.hypotheses else short_cut
        self._runs: dict[tuple[Any, ...], Run] = {}  # by their steps
        self._best: dict[Run, Tried | None] = {}
        self._pools, self._pooled = ExactPools(), list[Day]()
        self._known, self._foreseen = known, self._days_by(known)
        if known.evidence:
            self._take_in(*known.evidence)

    def best(self, played: Run) -> Tried | None:
        """The best line from `played`, tried in the game; none if the game does not deal that."""
        if played not in self._best:
            self._best[played] = self._judged(played, self._explore(played))
        return self._best[played]

    def days(self, played: Run) -> list[Day]:
        """By the theories that stand or, with none, by the run that kept closest to `played`."""

        def closeness(steps: tuple[Any, ...]) -> list[bool]:
            return [ours == theirs for ours, theirs in zip(steps, _steps(played), strict=False)]

        if self._standing:
            return self._standing
        alone = pool(
            [to_observed_run(Record(self._runs[max(self._runs, key=closeness)]), self.date)]
        )
        return [self._day_of(alone[0])]

    def dealt(self, run: Run) -> Any:
        """The roll or relic that `run` awaits, if that is known."""
        for whole in self._through(run):
            if later := _steps(whole)[len(_steps(run)) :]:
                return later[0]
        dice = run.awaits is Awaits.DICE
        answers = {day.throw(run) if dice else day.relic(run) for day in self._standing}
        return answers.pop() if len(answers) == 1 else None

    def play(self, played: Run, then: Keeps) -> bool:
        """Make the keeps of `played` in the game, and then go on. True if that run is a new one."""
        try:
            runs = self._play_run(following(played, then))
            run = common_start([one for one in runs if len(runs) > 1 and self._deals(one)] or runs)
        except GameDiffersError as error:
            run, self.difference = error.run, error.dispute
        if _steps(run) in self._runs:
            return False
        observed = to_observed_run(Record(run), self.date)
        self._take_in(observed)
        self._foreseen = dealing(self._foreseen, observed)
        self._known = replace(self._known, evidence=(*self._known.evidence, observed))
        if not self.difference:
            self._remember(self._known)
            highest = max(one.total for one in self._runs.values())
            note(f"{self.date}, try {len(self._runs)} in the saved game: best so far {highest:,}")
        return True

    def _explore(self, played: Run) -> str:
        """Returns why it stopped short of a proof, or nothing."""
        if not any(_answers(run, played) for run in self._runs.values()):
            self.play(played, reroll_all)
        while (runs := self._through(played)) and not self.difference:
            if not self._standing:
                self._vary(played)
                return "this game lays out its dice in a way that yacht_sim does not know"
            if not (hopeful := _from_first_hope(self._standing, played, max(runs, key=_rank))):
                break
            more = len(runs) < MOST_RUNS - 1
            if more and (self._cut_short() or self._see_more(runs[-1], played, hopeful)):
                continue
            if len(runs) < MOST_RUNS:  # the last run goes by what was seen, and not by hope
                self.play(played, Steering(self._standing, hopeful=False))
            return (
                "more tries showed nothing new" if more else f"a day gets at most {MOST_RUNS} tries"
            )
        return ""

    def _see_more(self, last: Run, played: Run, hopeful: list[Day]) -> bool:
        """If `last` stops at a relic that the page never showed, scoring some points shows it."""
        if not last.finished and self.play(last, fair):
            return True
        return self.play(played, Steering(hopeful))

    def _vary(self, played: Run) -> None:
        """With nothing to plan on, change one keep of the best run and play fair from there."""
        while len(runs := self._through(played)) < _RUNS_WITH_NO_LAYOUT and not self.difference:
            points = [*retrace(max(runs, key=_rank))][len(_steps(played)) :]
            decisions = (point for point, _ in points if point.awaits is Awaits.DECISION)
            forks = (at.keep(keep) for at in decisions for keep in (fair([at]), (), POSITIONS))
            untried = [fork for fork in forks if not self._through(fork)]
            if not untried or not self.play(random.Random(len(runs)).choice(untried), fair):
                return

    def _judged(self, played: Run, stopped: str) -> Tried | None:
        if self.difference:
            words = (
                f"The saved game does not go by the rules '{self.rules.name}', so this plan is "
                "untried, and may stop short."
            )
            verdict = Verdict("disputed", f"{words} {self.difference}", self.difference)
            return Tried(None, self.days(played)[0], verdict)
        run = max(self._through(played), key=_rank, default=None)
        if not (run and run.finished):
            return None
        if played.finished:
            outlook = ""
        elif stopped:
            outlook = f" A better plan may exist: {stopped}."
        elif played.plays or played.keeps:
            outlook = " Nothing does better from here."
        else:
            outlook = " No plan can be better."
        end = f" The game deals other dice from {self._ends:%H:%M}." if self._ends else ""
        words = (
            f"This very plan was played in the saved game on {self.date}, and gave these rolls, "
            f"relics and total.{end} To learn the day's dice, yacht_sim played its own copy of "
            f"the game {plural(len(self._runs), 'time')}.{outlook}"
        )
        return Tried(run, self.days(run)[0], Verdict("verified", words), bool(self._standing))

    def _cut_short(self) -> bool:
        if not self._short_cut or len(self._runs) < _RUNS_BEFORE_A_SHORT_CUT:
            return False
        found, self._short_cut = self._short_cut(self._known.evidence), None
        if found:
            self._known, self._foreseen = found, self._days_by(found)
            self._remember(found)
        return bool(found)

    def _days_by(self, known: Knowledge) -> list[Day]:
        days: list[Day] = [
            SureDay(self.date, self.rules, hypothesis) for hypothesis in known.hypotheses
        ]
        return reduce(dealing, known.evidence, days)

    def _deals(self, run: Run) -> bool:
        return bool(dealing(self._standing, to_observed_run(Record(run), self.date)))

    def _take_in(self, *observed_runs: ObservedRun) -> None:
        for observed in observed_runs:
            assert observed.run
            self._runs[_steps(observed.run)] = observed.run
            self._pools.add(observed)
        self._pooled = [self._day_of(one) for one in self._pools.standing()]

    def _day_of(self, pooled: Pool) -> Day:
        hypothesis, relics = pooled.hypothesis(self.date), pooled.relics_apart(self.date)
        return SureDay(self.date, self.rules, hypothesis, relics)

    @property
    def _standing(self) -> list[Day]:
        return self._foreseen or self._pooled

    def _through(self, played: Run) -> list[Run]:
        steps = _steps(played)
        return [run for its, run in self._runs.items() if its[: len(steps)] == steps]


def _rank(run: Run) -> tuple[bool, Merit]:
    return run.finished, merit(run)


def _from_first_hope(days: list[Day], played: Run, best: Run) -> list[Day]:
    """`days` from the first on which a line from `played` could yet beat `best`."""
    return list(dropwhile(lambda day: best.finished and _hope(day, played) <= merit(best), days))


def _answers(run: Run, played: Run) -> bool:
    """Whether `run` makes the keeps of `played`, to their end or until it is dealt otherwise."""
    for (point, ours), theirs in zip(retrace(run), _steps(played), strict=False):
        if ours != theirs:
            return point.awaits is not Awaits.DECISION
    return len(_steps(run)) >= len(_steps(played))


def _hope(day: Day, played: Run) -> Merit:
    run = deal(played, day)
    return merit(run) if run.finished else hoped_line(day, run)[0]


def _steps(run: Run) -> tuple[Any, ...]:
    return tuple(step for _, step in retrace(run))

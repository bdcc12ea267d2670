"""Choose which runs to play in a saved game, until the best run of the day has been played.

This is a search with an upper bound. The runs played so far show some of the day's dice. Suppose
that every die and relic not yet seen is the best possible one: the best plan for those dice is an
upper bound on what any run can reach. The next run follows that plan. It either reaches the bound,
or shows some dice that were not known, which lowers the bound. The search ends when a run that was
really played reaches the bound.

The explorer plays nothing itself. Its caller plays each run that it asks for:

    for request in explorer.choose_runs(played):
        explorer.add_run(play_in_the_browser(request.keeps))

Which dice a keep leads to depends on the game's layout: which of its random numbers becomes which
die. Several layouts may fit the runs, so the explorer holds a `Day`, a dealer of the known dice,
for each. The bound must be reached on all of them.
"""

import datetime as dt
import enum
import random
from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.base.wording import join_items
from yacht_sim.daily.browser.keeps import (
    Keeps,
    PlannedKeeps,
    best_on_average,
    repeat_keeps,
    reroll_all,
)
from yacht_sim.daily.browser.scoreboard import common_prefix
from yacht_sim.daily.evidence.matching import matching_days
from yacht_sim.daily.evidence.observed_run import ObservedRun, next_roll_number, to_observed_run
from yacht_sim.daily.evidence.pooling import ExactPools, Pool, pool_runs
from yacht_sim.daily.evidence.verdict import Dispute
from yacht_sim.daily.planner.search import RunValue, optimistic_line, run_value
from yacht_sim.daily.recipes.day import Day, NoGuessDay
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.game.dice import POSITIONS
from yacht_sim.game.engine import Awaits, Run, deal, retrace
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

_Moves: TypeAlias = tuple[Any, ...]  # a run's rolls, keeps and relics, in order

MOST_RUNS = 90
_MOST_RUNS_WITH_NO_LAYOUT = 20


class StopReason(enum.Enum):
    """Why the search stopped before it had proved its best run to be the best."""

    NO_LAYOUT = enum.auto()  # no known layout explains the runs, so there is no bound
    NOTHING_NEW = enum.auto()  # the runs that it asked for had all been played before
    TOO_MANY_RUNS = enum.auto()


class RunRequest(NamedTuple):
    keeps: Keeps
    seeks_unknown_dice: bool  # if so, a recipe for the day's dice would make this run unnecessary


class Explorer:
    """Holds the runs played on one date, and what follows from them.

    Several methods take `played`, the start of a run. They look only at runs that begin with it.
    `layout_names` is as for `ExactPools`.
    """

    def __init__(
        self,
        date: dt.date,
        rules: Rules,
        runs: Sequence[ObservedRun] = (),
        layout_names: Collection[str] = (),
    ) -> None:
        self.date = date
        self.rules = rules
        self.observed_runs: list[ObservedRun] = []
        self.rules_dispute: Dispute | None = None  # where the game was seen to break the rules
        # Where the same keeps met another roll or relic than they had on an earlier visit.
        self.visits_dispute: Dispute | None = None
        self.repeated_runs: list[Run] = []  # those that came out the same on a second visit
        self.stop_reason: StopReason | None = None  # of the last `choose_runs`
        self._runs: dict[_Moves, Run] = {}
        self._pools = ExactPools(layout_names)
        self._pooled_days: list[Day] = []  # the dice seen, under each layout that fits them
        self._predicted_days: list[Day] = []  # from `use_hypotheses`; they know unseen dice too
        if runs:
            self._add_observed_runs(runs)

    def use_hypotheses(self, hypotheses: Sequence[Hypothesis]) -> None:
        """Plan on these, rather than on the dice seen alone, until a run contradicts them."""
        days: list[Day] = [
            NoGuessDay(self.date, self.rules, hypothesis) for hypothesis in hypotheses
        ]
        for observed in self.observed_runs:
            days = matching_days(days, observed)
        self._predicted_days = days

    def add_run(self, possible_runs: list[Run]) -> bool:
        """Take in a run that was played, and return whether it is a new one.

        There are several `possible_runs` if the page never showed which relic came last.
        """
        if len(possible_runs) > 1:
            known = [run for run in possible_runs if _moves(run) in self._runs]
            expected = known or [run for run in possible_runs if self._is_expected(run)]
            possible_runs = expected or possible_runs
        run = common_prefix(possible_runs)
        if _moves(run) in self._runs:
            self.repeated_runs.append(run)
            return False
        self.visits_dispute = self.visits_dispute or self._compare_with_earlier_runs(run)
        observed = to_observed_run(Record(run), self.date)
        self._add_observed_runs([observed])
        self._predicted_days = matching_days(self._predicted_days, observed)
        return True

    def choose_runs(self, played: Run) -> Iterator[RunRequest]:
        """Yield each run to play next. The caller must add it before asking for another."""
        self.stop_reason = None
        if not any(_has_tried(run, played) for run in self._runs.values()):
            predicted = self._predicted_days
            keeps = PlannedKeeps(predicted, optimistic=True) if predicted else reroll_all
            yield from self._request(played, keeps)
        while not self.is_disputed and (runs := self._runs_from(played)):
            if not self.has_layout:
                yield from self._try_variations(played)
                self.stop_reason = StopReason.NO_LAYOUT
                return
            promising = _skip_exhausted_days(self._days, played, max(runs, key=_rank))
            if not promising:
                return
            if len(runs) >= MOST_RUNS - 1:
                self.stop_reason = StopReason.TOO_MANY_RUNS
            elif not (yield from self._seek_unknown_dice(played, runs[-1], promising)):
                if self._predicted_days:
                    self._predicted_days = []  # Runs may yet settle what these cannot.
                else:
                    self.stop_reason = StopReason.NOTHING_NEW
            if self.stop_reason:
                if len(runs) < MOST_RUNS:  # the last run makes the most of the dice that are known
                    yield from self._request(played, PlannedKeeps(self._days, optimistic=False))
                return

    @property
    def is_disputed(self) -> bool:
        """Whether the game has shown that playing on cannot give a verified plan."""
        return bool(self.rules_dispute or self.visits_dispute)

    @property
    def has_recipe(self) -> bool:
        """Whether a hypothesis from `use_hypotheses` has dealt every run so far."""
        return bool(self._predicted_days)

    @property
    def has_layout(self) -> bool:
        """Whether some layout explains all the runs, so that the dice serve for other keeps too."""
        return bool(self._days)

    @property
    def layout_names(self) -> tuple[str, ...]:
        """The layouts that fit the runs, as the next date's explorer takes them."""
        return tuple(str(day.layout) for day in self._pooled_days)

    def best_run(self, played: Run) -> Run | None:
        """Return the best finished run; None if the game does not deal `played`."""
        best = max(self._runs_from(played), key=_rank, default=None)
        return best if best and best.finished else None

    def highest_total(self) -> int:
        return max(run.total for run in self._runs.values())

    def days(self, played: Run) -> list[Day]:
        """Return a `Day` for each hypothesis that fits all the runs.

        If none does, return the dice of the one run that stayed closest to `played`.
        """
        if self.visits_dispute and self.visits_dispute.roll is None:
            # The relics come by chance, but the dice may still be the day's.
            dice_only = [replace(observed, relics=()) for observed in self.observed_runs]
            return [Day(self.date, self.rules, pool_runs(dice_only)[0].hypothesis(self.date))]
        if self.has_layout:
            return self._days
        played_moves = _moves(played)

        def agreement(moves: _Moves) -> list[bool]:
            return [ours == theirs for ours, theirs in zip(moves, played_moves, strict=False)]

        # Lists compare item by item, so the run that agrees for longest from the start wins.
        closest = self._runs[max(self._runs, key=agreement)]
        pools = pool_runs([to_observed_run(Record(closest), self.date)])
        return [self._day_of_pool(pools[0])]

    def known_next_step(self, run: Run) -> Any:
        """Return the roll or the relic that `run` is waiting for, or None if it is not known."""
        done = len(_moves(run))
        for longer_run in self._runs_from(run):
            if later := _moves(longer_run)[done:]:
                return later[0]
        if run.awaits is Awaits.DICE:
            predictions: set[Any] = {day.throw(run) for day in self._days}
        else:
            predictions = {day.relic(run) for day in self._days}
        return predictions.pop() if len(predictions) == 1 else None

    def _request(
        self, start: Run, then: Keeps, *, seeks_unknown_dice: bool = False
    ) -> Generator[RunRequest, None, bool]:
        """Ask for a run that repeats the keeps of `start`, and return whether it was a new one."""
        runs_before = len(self._runs)
        yield RunRequest(repeat_keeps(start, then), seeks_unknown_dice)
        return len(self._runs) > runs_before

    def _seek_unknown_dice(
        self, played: Run, latest: Run, promising: list[Day]
    ) -> Generator[RunRequest, None, bool]:
        """Ask for a run that should show something new, and return whether it did."""
        if not latest.finished:
            # It stops at a relic that the page never showed. Scoring some points will show it.
            is_new = yield from self._request(latest, best_on_average, seeks_unknown_dice=True)
            if is_new:
                return True
        keeps = PlannedKeeps(promising, optimistic=True)
        return (yield from self._request(played, keeps, seeks_unknown_dice=True))

    def _try_variations(self, played: Run) -> Iterator[RunRequest]:
        """With no dice to plan on, change one keep of the best run, and play on from there."""
        while not self.is_disputed:
            runs = self._runs_from(played)
            if len(runs) >= _MOST_RUNS_WITH_NO_LAYOUT:
                return
            untried = self._untried_variations(max(runs, key=_rank), played)
            if not untried:
                return
            # Seeded, so that exploring the same day again makes the same choices.
            variation = random.Random(len(runs)).choice(untried)
            is_new = yield from self._request(variation, best_on_average)
            if not is_new:
                return

    def _untried_variations(self, run: Run, played: Run) -> list[Run]:
        variations = []
        for point, _ in list(retrace(run))[len(_moves(played)) :]:
            if point.awaits is Awaits.DECISION:
                variations += [
                    point.keep(keep) for keep in (best_on_average([point]), (), POSITIONS)
                ]
        return [variation for variation in variations if not self._runs_from(variation)]

    def _add_observed_runs(self, observed_runs: Sequence[ObservedRun]) -> None:
        for observed in observed_runs:
            assert observed.run
            self.observed_runs.append(observed)
            self._runs[_moves(observed.run)] = observed.run
            self._pools.add(observed)
        self._pooled_days = [self._day_of_pool(pooled) for pooled in self._pools.plausible_pools()]

    def _compare_with_earlier_runs(self, run: Run) -> Dispute | None:
        steps = list(retrace(run))
        for earlier_moves in self._runs:
            for (point, step), earlier_step in zip(steps, earlier_moves, strict=False):
                if step != earlier_step:
                    if point.awaits is not Awaits.DECISION:
                        return _dispute_between_visits(point, earlier_step, step)
                    break
        return None

    def _day_of_pool(self, pooled: Pool) -> Day:
        hypothesis = pooled.hypothesis(self.date)
        return NoGuessDay(self.date, self.rules, hypothesis, pooled.fixed_relics(self.date))

    def _is_expected(self, run: Run) -> bool:
        return bool(matching_days(self._days, to_observed_run(Record(run), self.date)))

    @property
    def _days(self) -> list[Day]:
        return self._predicted_days or self._pooled_days

    def _runs_from(self, played: Run) -> list[Run]:
        start = _moves(played)
        return [run for moves, run in self._runs.items() if moves[: len(start)] == start]


def _dispute_between_visits(point: Run, first: Any, second: Any) -> Dispute:
    if point.awaits is Awaits.RELIC:
        play = point.plays[-1]
        reason = f"it was x{first} on one visit, and x{second} on another"
        return Dispute(play.stage, play.number, None, reason)
    reason = f"it threw {join_items(first)} on one visit, and {join_items(second)} on another"
    return Dispute(*next_roll_number(point), reason)


def _rank(run: Run) -> tuple[bool, RunValue]:
    return run.finished, run_value(run)


def _skip_exhausted_days(days: list[Day], played: Run, best: Run) -> list[Day]:
    """Return `days` from the first one whose upper bound is better than the run `best`."""
    for index, day in enumerate(days):
        if not best.finished or _upper_bound(day, played) > run_value(best):
            return days[index:]
    return []


def _upper_bound(day: Day, played: Run) -> RunValue:
    run = deal(played, day)
    if run.finished:
        return run_value(run)
    bound, _ = optimistic_line(day, run)
    return bound


def _has_tried(run: Run, played: Run) -> bool:
    """Whether `run` made the keeps of `played`, to their end or until the game dealt otherwise."""
    for (point, ours), theirs in zip(retrace(run), _moves(played), strict=False):
        if ours != theirs:
            return point.awaits is not Awaits.DECISION
    return len(_moves(run)) >= len(_moves(played))


def _moves(run: Run) -> _Moves:
    return tuple(step for _, step in retrace(run))

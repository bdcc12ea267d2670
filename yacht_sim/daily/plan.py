"""The best plan for a day whose dice are known, and how far to trust it."""

from __future__ import annotations

import datetime as dt
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yacht_sim.base.wording import figure, joined, plural
from yacht_sim.daily.evidence.trust import Doubts, verdict
from yacht_sim.daily.evidence.verdict import Dispute, Tried, Verdict
from yacht_sim.daily.planner.search import Line, best_line, run_along
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.engine import (
    Awaits,
    Play,
    Run,
    dice_and_rules,
    new_run,
    outcome,
    play_on,
    retrace,
    run_html,
)
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.policies import load_policy
from yacht_sim.strategy.results import run_frame

if TYPE_CHECKING:
    import pandas as pd

FORESIGHT = "foresight"


@dataclass(frozen=True)
class Horizon:
    """Where the known dice run out, and what playing to win can expect of the whole run."""

    stage: int
    play: int
    mean_stages: float
    mean_total: float


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """The furthest stage, then the highest total, then the fewest rerolls, with foresight.

    Its figures and plays cover the whole run, with any part that was already played.
    """

    date: dt.date
    rules: Rules
    stages_cleared: int
    total: int
    _line: Line = field(repr=False)
    _days: list[Day] = field(repr=False)
    _source: Knowledge = field(repr=False)
    _played: Run = field(repr=False)
    _tried: Tried | None = field(default=None, repr=False)
    _record_objective: str | None = field(default=None, repr=False)

    @functools.cached_property
    def run(self) -> Run:
        """The plan, played on the readable engine."""
        if self._tried and self._tried.run:
            return self._tried.run
        return run_along(self._line, self._played, self._days[0])

    @property
    def plays(self) -> tuple[Play, ...]:
        """The finished plays of the plan, each with its rolls and keeps."""
        return self.run.plays

    @property
    def horizon(self) -> Horizon | None:
        """None unless the plan meets a die that is not known."""
        if self._line.beyond is None:
            return None
        stage, plays_left, *_ = self.run.situation
        _, missed, score = self._line.beyond
        play = self.rules.plays - plays_left + 1
        return Horizon(stage, play, self.rules.stages - missed, self.total + score)

    @property
    def trust(self) -> str:
        """`guess`, `stated`, `disputed`, `calibrated` or `verified`."""
        return self._verdict.trust

    @property
    def dispute(self) -> Dispute | None:
        """If it is disputed, the first roll or relic at which the game may part from it."""
        return self._verdict.dispute

    @property
    def notes(self) -> list[str]:
        """What to bear in mind before following it. The last puts `trust` into words."""
        notes = []
        if not self._played.finished:
            notes.append(
                "The plan goes for the furthest stage, and then the highest total. It knows the "
                "dice to come, so it may spoil a hand on purpose to reach better ones."
            )
        if horizon := self.horizon:
            notes.append(
                f"The known dice run out in stage {horizon.stage}, play {horizon.play}. Playing to "
                f"win from there averages {horizon.mean_stages:.2f} stages and a total of "
                f"{figure(horizon.mean_total)}; 'yacht-sim advise' takes over."
            )
        if guessed := self._line.guessed_relics:
            notes.append(
                f"The plan has {plural(guessed, 'relic')} not known, and is the best on average "
                f"over those that may come. It is shown for {joined(self.run.relics, ',')}; if you "
                "get others, plan again with --record or --relics."
            )
        return [*notes, self._verdict.words]

    def to_frame(self) -> pd.DataFrame:
        """One row a play."""
        facts = {"date": str(self.date), "trust": self.trust, "notes": self.notes}
        return run_frame(self.run, policy=FORESIGHT, **facts)

    @functools.cached_property
    def _verdict(self) -> Verdict:
        if self._tried:
            return self._tried.verdict
        source, days, dispute = self._source, self._days, None
        if source.rests_on_evidence(days[0]):
            dispute = Doubts(source, days).first_dispute(self.run, self._played)
        return verdict(source, days[0], dispute)

    def __repr__(self) -> str:
        return f"<{headline(self)}>"

    def _repr_html_(self) -> str:
        *notes, basis = self.notes
        return run_html(self.run, f"{headline(self)}. Trust: {self.trust}. {basis}", *notes)


def headline(plan: Plan) -> str:
    if plan._played.finished:
        title = "Nothing is left to plan from here"
    elif has_begun(plan):
        title = "Best plan from here"
    else:
        title = "Best plan"
    setting = dice_and_rules(plan.rules.name, plan._source.guess)
    return f"{title} for {plan.date} {setting}: {outcome(plan.run)}"


def played(plan: Plan) -> Run:
    """The part of the run that the plan was given."""
    return plan._played


def record_objective(plan: Plan) -> str | None:
    """The objective named in the record that the plan goes on from, if there is one."""
    return plan._record_objective


def has_begun(plan: Plan) -> bool:
    return bool(plan._played.plays or plan._played.rolls)


def is_certain(plan: Plan) -> bool:
    """Whether its source gives every die and relic that the plan meets."""
    return plan.run.finished and not plan._line.guessed_relics


def play_whole_day(plan: Plan) -> Plan:
    """The best plan for the same dice from the first roll. A saved game is played to find it."""
    return plan_from(plan._source, plan._days, new_run(plan.rules))


def policy_runs(plan: Plan, names: Iterable[str]) -> dict[str, Run]:
    """What each of these policies makes of the same dice from the same point; the best first."""
    day = plan._days[0]
    runs = {name: play_on(load_policy(name), day, plan._played) for name in names}
    return dict(sorted(runs.items(), key=lambda item: (-item[1].stages_cleared, -item[1].total)))


def next_step(plan: Plan, run: Run) -> Run | None:
    """`run`, which the plan starts from, after one more roll, keep or relic, if that is known."""
    day = plan._days[0]
    if run.awaits is Awaits.RELIC and day.known_relic(*day.relic_place(run)) is None:
        return None
    points = [*(point for point, _ in retrace(plan.run)), plan.run]
    return next(iter(points[sum(1 for _ in retrace(run)) + 1 :]), None)


def plan_from(
    source: Knowledge, days: list[Day], played: Run, objective: str | None = None
) -> Plan:
    """The best line on `days[0]`, with the other days as its rivals."""
    if tried := source.try_out(days[0].date, played):
        days = [tried.day]
    day, start = days[0], (tried and tried.run) or _start(played, days[0])
    if start.finished:
        line = Line([], start.stages_cleared, start.total, 0, None)
    else:
        line = best_line(day, start)
    if played.awaits is Awaits.RELIC and day.known_relic(*day.relic_place(played)) is None:
        line = line._replace(guessed_relics=line.guessed_relics + 1)
    figures = line.stages_cleared, line.total
    return Plan(day.date, day.rules, *figures, line, days, source, played, tried, objective)


def _start(played: Run, day: Day) -> Run:
    """`played` with whatever it awaits dealt, unless that is the first roll of a play."""
    run = (
        played.take(day.shown_relic(*day.relic_place(played)))
        if played.awaits is Awaits.RELIC
        else played
    )
    if run.awaits is Awaits.DICE and run.rolls and (faces := day.throw(run)):
        return _start(run.roll(faces), day)
    return run

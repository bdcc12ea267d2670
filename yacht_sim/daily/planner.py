"""The best line through a day whose dice are known."""

from __future__ import annotations

import datetime as dt
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.wording import figure, joined, plural
from yacht_sim.daily.day import Day, open_day
from yacht_sim.daily.endings import keeps_along
from yacht_sim.daily.search import Line, best_line
from yacht_sim.daily.source import Source
from yacht_sim.daily.source_file import SourceLike, load_source
from yacht_sim.game.engine import Play, Run, deal, draw_run, new_run, outcome, play_run
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.policies import PolicyLike, load_policy
from yacht_sim.strategy.results import run_frame

if TYPE_CHECKING:
    import pandas as pd

FORESIGHT = "foresight"


@dataclass(frozen=True)
class Horizon:
    """Where recorded dice run out, and what fair best play can expect of the whole run."""

    stage: int
    play: int
    mean_stages: float
    mean_total: float


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """The furthest stage, then the highest total, then the fewest rerolls, with foresight."""

    date: dt.date
    rules: Rules
    stages_cleared: int
    total: int
    _line: Line = field(repr=False)
    _day: Day = field(repr=False)
    _source: Source = field(repr=False)

    @functools.cached_property
    def run(self) -> Run:
        """The line, played on the readable engine."""
        run = deal(new_run(self.rules), self._day)
        for number, ending in enumerate(self._line.plays, 1):
            for keep in keeps_along(self._line.endings.line(*ending)):
                run = deal(run.keep(keep), self._day)
            if len(run.plays) < number:
                run = deal(run.confirm(), self._day)
        for keep in keeps_along(self._line.beyond.line) if self._line.beyond else ():
            run = deal(run.keep(keep), self._day)
        return run

    @property
    def plays(self) -> tuple[Play, ...]:
        return self.run.plays

    @property
    def horizon(self) -> Horizon | None:
        """None unless the line reaches the end of recorded dice."""
        if self._line.beyond is None:
            return None
        stage, plays_left, *_ = self.run.situation
        _, missed, score = self._line.beyond
        play = self.rules.plays - plays_left + 1
        return Horizon(stage, play, self.rules.stages - missed, self.total + score)

    @property
    def notes(self) -> list[str]:
        """What to bear in mind before following it."""
        notes = ["The plan uses foresight: it knows the dice to come, as no fair player does."]
        if horizon := self.horizon:
            notes.append(
                f"The record runs out in stage {horizon.stage}, play {horizon.play}. Fair best "
                f"play from there averages {horizon.mean_stages:.2f} stages and a total of "
                f"{figure(horizon.mean_total)}; 'yacht-sim advise' takes over."
            )
        if guessed := self._line.guessed_relics:
            notes.append(
                f"The line has {plural(guessed, 'relic')} not known, and so valued at fair odds. "
                f"It is shown for {joined(self.run.relics, ',')}; if you get others, plan again "
                "with --relics."
            )
        return notes + self._source._caveats(self.date)

    def to_frame(self) -> pd.DataFrame:
        """One row a play."""
        return run_frame(self.run, policy=FORESIGHT, date=str(self.date), notes=self.notes)

    def _headline(self) -> str:
        return f"Best line for {self.date} under {self.rules.name}: {outcome(self.run)}"

    def __repr__(self) -> str:
        return f"<{self._headline()}>"

    def _repr_html_(self) -> str:
        return draw_run(self.run, self._headline(), *self.notes)


def plan_day(
    date: DateLike = None,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    relics: Iterable[int] | str | None = None,
    tz: str | None = None,
) -> Plan:
    """The provably best line on a date's dice. `relics` states the first ones that you saw."""
    source = load_source(source)
    day = open_day(to_date(date, tz), load_rules(rules), source, relics)
    line = best_line(day)
    return Plan(day.date, day.rules, line.stages_cleared, line.total, line, day, source)


def play_day(
    policy: PolicyLike,
    date: DateLike = None,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    relics: Iterable[int] | str | None = None,
    tz: str | None = None,
) -> Run:
    """What a policy, which cannot see ahead, makes of a date's dice, as far as they are known."""
    day = open_day(to_date(date, tz), load_rules(rules), load_source(source), relics)
    return play_run(load_policy(policy), day, day.rules)

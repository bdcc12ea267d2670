"""The best keeps for a day whose dice are known, together with how far to trust them.

The planner finds the keeps, as a `Line`. The source of the dice says how sure they are, as an
`Assessment`, which holds a `Day` (a dealer for the date) for each guess at how the game deals. A
`Plan` joins the two, and is made on the first and likeliest `Day`.
"""

from __future__ import annotations

import datetime as dt
import functools
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from yacht_sim.base.wording import format_count, format_number, join_items
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.evidence.verdict import Dispute, Verdict
from yacht_sim.daily.planner.search import Line, best_line, follow_line
from yacht_sim.daily.recipes.day import Day
from yacht_sim.game.engine import (
    Awaits,
    Play,
    Run,
    continue_run,
    describe_dice_and_rules,
    describe_run_outcome,
    retrace,
    run_html,
)
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.policies import load_policy

if TYPE_CHECKING:
    import pandas as pd

FORESIGHT = "foresight"  # the plan's name in a table of policies


@dataclass(frozen=True)
class Horizon:
    """The play in which the known dice run out, and the whole run's expected result.

    The expectations suppose that the rest of the run is played to win.
    """

    stage: int
    play: int
    mean_stages: float
    mean_total: float


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """The keeps that reach the furthest stage, then the highest total, with the fewest rerolls.

    Attributes:
        date: The day that is planned.
        rules: The rules that it is planned under.
        stages_cleared: How many stages the whole run clears.
        total: The whole run's total.
        played: The part of the run that had already been played.
    """

    date: dt.date
    rules: Rules
    stages_cleared: int
    total: int
    played: Run
    _line: Line
    _tested_run: Run | None  # the whole plan, if it was played in the game
    _assessment: Assessment
    _known_verdict: Verdict | None

    # The run and the verdict are worked out only when asked for, as each takes longer than
    # finding the plan.
    @functools.cached_property
    def run(self) -> Run:
        """The plan as a `Run`, with every roll, keep and relic."""
        return self._tested_run or follow_line(self._line, self.played, self._assessment.days[0])

    @functools.cached_property
    def verdict(self) -> Verdict:
        """How far to trust the plan. It holds a `trust`, an `explanation`, and any `dispute`."""
        return self._known_verdict or self._assessment.judge(self.run, self.played)

    @property
    def plays(self) -> tuple[Play, ...]:
        """The finished plays of the plan, each with its rolls and keeps."""
        return self.run.plays

    @property
    def horizon(self) -> Horizon | None:
        """Where the plan meets a die that is not known; None if it never does."""
        beyond = self._line.expected_rest
        if beyond is None:
            return None
        situation = self.run.situation
        return Horizon(
            stage=situation.stage,
            play=self.rules.plays - situation.plays_left + 1,
            mean_stages=self.rules.stages - beyond.stages_missed,
            mean_total=self.total + beyond.score,
        )

    @property
    def source(self) -> str:
        """The name of the source of its dice, such as a file's path."""
        return self._assessment.source

    @property
    def hours(self) -> tuple[dt.datetime, dt.datetime] | None:
        """When the game starts and stops dealing its dice, by your clock; None if not known."""
        game_day = self._assessment.days[0].game_day
        return (game_day.start, game_day.end) if game_day else None

    @property
    def trust(self) -> str:
        """`guess`, `stated`, `disputed`, `calibrated` or `verified`."""
        return self.verdict.trust

    @property
    def dispute(self) -> Dispute | None:
        """If it is disputed, the first roll or relic at which the game may differ from it."""
        return self.verdict.dispute

    @property
    def notes(self) -> list[str]:
        """Everything to bear in mind before following it, with the verdict's explanation."""
        return [*reading_notes(self), self.verdict.explanation]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each play, with the fields of `Play`. No relic is shown as 0.

        The keeps are positions, since the dice to come may depend on which of two equal dice is
        kept. `plan.run.to_frame()` gives the faces instead.
        """
        plays = self.plays
        names = [field.name for field in fields(Play)]
        columns = {name: [getattr(play, name) for play in plays] for name in names}
        columns["rolls"] = [_sequence_text(play.rolls) for play in plays]
        columns["keeps"] = [_sequence_text(play.keeps) for play in plays]
        columns["relic"] = [play.relic or 0 for play in plays]
        facts = {"date": str(self.date), "trust": self.trust, "notes": self.notes}
        return make_result_frame(columns, self.rules, policy=FORESIGHT, **facts)

    def __repr__(self) -> str:
        return f"<{plan_headline(self)}>"

    def _repr_html_(self) -> str:
        title = f"{plan_headline(self)}. {self.verdict}"
        return run_html(self.run, title, *reading_notes(self))


def _sequence_text(steps: Iterable[Iterable[int]]) -> str:
    """Format a play's rolls or keeps as text, such as "12356 > 23456" or "none > 125"."""
    return join_items((join_items(digits, "") or "none" for digits in steps), " > ")


def make_plan(
    assessment: Assessment,
    played: Run,
    *,
    tested_run: Run | None = None,
    verdict: Verdict | None = None,
) -> Plan:
    """Plan the rest of `played` on the first of the assessed days.

    A source that has already played the best run in the game passes it as `tested_run`, and a
    source that has its own `verdict` passes that.
    """
    day = assessment.days[0]
    start = tested_run or _deal_pending_step(played, day)
    if start.finished:
        line = Line([], start.stages_cleared, start.total, 0, None)
    else:
        line = best_line(day, start)
    if _awaits_unknown_relic(played, day):
        line = line._replace(guessed_relics=line.guessed_relics + 1)
    return Plan(
        day.date,
        day.rules,
        line.stages_cleared,
        line.total,
        played,
        line,
        tested_run,
        assessment,
        verdict,
    )


def _deal_pending_step(run: Run, day: Day) -> Run:
    """Deal the relic or the reroll that `run` is waiting for, since the planner starts after it."""
    if run.awaits is Awaits.RELIC:
        return run.take(day.known_or_likeliest_relic(*day.relic_context(run)))
    if run.awaits is Awaits.DICE and run.rolls and (faces := day.throw(run)):
        return _deal_pending_step(run.roll(faces), day)
    return run


def _awaits_unknown_relic(run: Run, day: Day) -> bool:
    return run.awaits is Awaits.RELIC and day.known_relic(*day.relic_context(run)) is None


def has_begun(run: Run) -> bool:
    return bool(run.plays or run.rolls)


def is_certain(plan: Plan) -> bool:
    """Whether the source knows every die and relic that the plan meets."""
    return plan.run.finished and not plan._line.guessed_relics


def serves_other_keeps(plan: Plan) -> bool:
    """Whether the plan's dice can be planned on again if the player makes other keeps."""
    return plan._assessment.serves_other_keeps


def next_step(plan: Plan) -> Run | None:
    """Return `plan.played` after one more roll, keep or relic, or None if that is not known."""
    if _awaits_unknown_relic(plan.played, plan._assessment.days[0]):
        return None
    history = [point for point, _ in retrace(plan.run)] + [plan.run]
    steps_played = len(list(retrace(plan.played)))
    return history[steps_played + 1] if steps_played + 1 < len(history) else None


def play_policies(plan: Plan, names: Iterable[str]) -> dict[str, Run]:
    """Let each policy play the plan's dice from the same point. The best run comes first."""
    day = plan._assessment.days[0]
    runs = {name: continue_run(load_policy(name), day, plan.played) for name in names}
    ranked = sorted(runs, key=lambda name: (-runs[name].stages_cleared, -runs[name].total))
    return {name: runs[name] for name in ranked}


def plan_headline(plan: Plan) -> str:
    if plan.played.finished:
        title = "Nothing is left to plan from here"
    elif has_begun(plan.played):
        title = "Best plan from here"
    else:
        title = "Best plan"
    setting = describe_dice_and_rules(plan.rules.name, plan._assessment.trust == "guess")
    return f"{title} for {plan.date} {setting}: {describe_run_outcome(plan.run)}"


def reading_notes(plan: Plan) -> list[str]:
    """Return the notes on what the plan aims for, on where it has to guess, and on its source."""
    notes = []
    if not plan.played.finished:
        notes.append(
            "The plan goes for the furthest stage, and then the highest total. It knows the "
            "dice to come, so it may spoil a hand on purpose to reach better ones."
        )
    if horizon := plan.horizon:
        notes.append(
            f"The known dice run out in stage {horizon.stage}, play {horizon.play}. Playing to "
            f"win from there averages {horizon.mean_stages:.2f} stages and a total of "
            f"{format_number(horizon.mean_total)}; 'yacht-sim advise' takes over."
        )
    if guessed := plan._line.guessed_relics:
        notes.append(
            f"The plan has {format_count(guessed, 'relic')} not known, and is the best on average "
            f"over those that may come. It is shown for {join_items(plan.run.relics, ',')}; if you "
            "get others, plan again with --record or --relics."
        )
    return notes + plan._assessment.naming_notes

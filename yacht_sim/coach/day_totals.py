"""Two totals to measure a run against: what fair best play scores on its dice, and the day's best.

Fair best play takes the best keep on average at every roll, without knowing the dice to come. The
day's best is the plan that does know them. Both need dice that the player never saw, and those come
from a source. So each total is given only if the source deals the run, and is sure of every die and
relic that the total rests on.
"""

import datetime as dt
from dataclasses import dataclass

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.loading import default_source_name, source_named_by
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.sources.plan import is_certain
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.engine import Awaits, Run, new_run, retrace
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.objectives import Objective
from yacht_sim.strategy.solver import OptimalPolicy

_NO_SOURCE = (
    "the day's dice are not known. Save the game with 'yacht-sim save-game', or name a source."
)


@dataclass(frozen=True)
class DayTotals:
    """The two totals, each None if it is not known."""

    fair_total: int | None = None
    day_best: int | None = None
    trust: str | None = None  # as for a plan; None if neither total is known
    source: str = ""  # its name
    why_unknown: str = ""  # the end of a sentence, if either total is missing

    @property
    def source_note(self) -> str:
        """A sentence on which dice the totals are for, or "" if neither total is known."""
        if self.trust is None:
            return ""
        if self.trust == "guess":
            return "These are the built-in dice, which are not known to be the site's."
        origin = f" The dice are from {self.source}." if self.source else ""
        return f"Trust: {self.trust}.{origin}"

    @property
    def missing_note(self) -> str:
        """A sentence on which total is missing and why, or "" if neither is."""
        if self.fair_total is None and self.day_best is None:
            missing = "Fair play's total and the day's best are"
        elif self.fair_total is None:
            missing = "Fair play's total is"
        elif self.day_best is None:
            missing = "The day's best is"
        else:
            return ""
        return f"{missing} left out, because {self.why_unknown}"


def explore_totals_of_record(
    record: Record, source: Source, user_named_source: bool, objective: Objective, tz: str | None
) -> DayTotals:
    """Find the totals for a record's dice. If the user named no source, the record may name one."""
    today = to_date(None, tz)
    observed = to_observed_run(record, record.date or today)
    # If nobody has chosen a source, it is the built-in dice.
    nobody_chose_source = not user_named_source and default_source_name() is None
    try:
        if not user_named_source and (named := source_named_by(record)):
            source, nobody_chose_source = named, False
        if (
            nobody_chose_source and not observed.dice
        ):  # there is nothing to test the built-in dice on
            return DayTotals(why_unknown=_NO_SOURCE)
        source = source.for_player(tz)
        with source.session():
            _check_knows_whole_day(source, observed.date)
            return _explore_totals(source, source.explore_run(observed), objective)
    except YachtError as error:
        # Nobody has said that the built-in dice are the player's, so a mismatch is no fault.
        if nobody_chose_source:
            return DayTotals(why_unknown=_NO_SOURCE)
        hint = "" if record.date else " The record has no date, so today was tried; see --date."
        return DayTotals(why_unknown=f"{error}{hint}")


def explore_totals_of_date(
    date: dt.date, rules: Rules, source: Source, objective: Objective, tz: str | None
) -> DayTotals:
    """Find the totals for a date, when there is no record to check the source against."""
    source = source.for_player(tz)
    try:
        with source.session():
            _check_knows_whole_day(source, date)
            return _explore_totals(source, source.explore_date(date, rules), objective)
    except YachtError as error:
        return DayTotals(why_unknown=str(error))


def _check_knows_whole_day(source: Source, date: dt.date) -> None:
    # The best run on a few recorded dice need not be the best on all of the day's.
    if reason := source.why_incomplete(date):
        raise YachtError(reason)


def _explore_totals(source: Source, days: list[Day], objective: Objective) -> DayTotals:
    plan = source.explore_plan(days, new_run(days[0].rules))
    best_is_known = is_certain(plan) and plan.trust != "disputed"
    fair = days[0].play_with(OptimalPolicy(objective))
    fair_verdict = source.assess(days).judge(fair)
    # Where a plan is verified, the fair run has been played in the game itself too.
    fair_is_disputed = fair_verdict.dispute is not None and plan.trust != "verified"
    fair_is_known = _finished_without_guessing(fair, days[0]) and not fair_is_disputed

    trust = None
    if best_is_known:
        trust = plan.trust
    elif fair_is_known:
        trust = fair_verdict.trust
    why_unknown = ""
    if not (best_is_known and fair_is_known):
        why_unknown = "the source is not sure of some dice or relics that other keeps would meet."
    return DayTotals(
        fair_total=fair.total if fair_is_known else None,
        day_best=plan.total if best_is_known else None,
        trust=trust,
        source=source.name,
        why_unknown=why_unknown,
    )


def _finished_without_guessing(run: Run, day: Day) -> bool:
    """Return whether the run ended without the day having to guess at a relic."""
    before_relics = [point for point, _ in retrace(run) if point.awaits is Awaits.RELIC]
    return run.finished and not any(day.guesses_relic(point) for point in before_relics)

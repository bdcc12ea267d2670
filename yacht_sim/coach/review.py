"""Review a run: split its result into what could be expected, luck and mistakes.

At every point of a run, its value is the result that best play would average from there, without
knowing the dice to come. The value at the start is the expectation. Each roll or relic changes the
value by luck, and each keep lowers it by that keep's cost, which is zero for a best keep.

Once a goal or a win is out of reach, the value is zero whatever is kept. The keeps from there on
are judged by the mean score. What they cost counts towards the grade, but is no part of the split.

`judging.py` works out those values and costs. This module adds them up, grades them and words them.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from yacht_sim.base import html
from yacht_sim.base.dates import DateLike
from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import format_count, join_items
from yacht_sim.coach.day_totals import DayTotals, explore_totals_of_record
from yacht_sim.coach.judging import (
    Decision,
    is_mistake,
    judge_keep,
    percentile_of_total,
    value_of_finished_run,
    value_of_run,
)
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.loading import SourceLike, load_source, source_named_by
from yacht_sim.daily.sources.plan import Plan
from yacht_sim.daily.sources.source import Source
from yacht_sim.daily.today import date_of_record
from yacht_sim.game.dice import dice_html, faces_at, positions_of
from yacht_sim.game.engine import Awaits, describe_run_outcome, new_run, retrace, run_title
from yacht_sim.game.keeps import keep_text
from yacht_sim.game.record import Record, RecordLike, on_built_in_dice, read_record
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.objectives import SCORE, read_objective
from yacht_sim.strategy.solver import solve_rules_cached

if TYPE_CHECKING:
    import pandas as pd

# For each grade, the most that the player's keeps may cost, as a share of what random keeps would.
GRADES = {"A+": 0.0, "A": 0.04, "B": 0.12, "C": 0.25, "D": 0.5, "F": math.inf}
MISTAKES_EXPLAINED = 5


@dataclass(frozen=True, repr=False)
class Review:
    """A run's result, split as `result = expectation + luck + mistakes`.

    Those four are in points, or in the chance of success. `fair_total` and `day_best` are None
    unless a source deals the run's dice.

    Attributes:
        record: The record that was reviewed.
        objective: What its keeps were judged by, such as `score` or `win`.
        decisions: Each decision, with the keep made, the best keep and the cost.
        result: The run's outcome. For an unfinished run, it is what best play can expect from where
            the run stands.
        expectation: What best play averages over all possible days.
        luck: How much the rolls and relics added to that.
        mistakes: How much the keeps added, which is zero or less.
        percentile: Where the score ranks among those of best play on all possible days, or None if
            that is not known.
        foresight: The best plan for the day's dice, if it was asked for.
    """

    record: Record
    objective: str
    decisions: tuple[Decision, ...]
    result: float
    expectation: float
    luck: float
    mistakes: float
    percentile: float | None = None
    foresight: Plan | None = None
    _day_totals: DayTotals = field(default_factory=DayTotals)

    @property
    def fair_total(self) -> int | None:
        """What best play scores on the same dice, without knowing those to come."""
        return self._day_totals.fair_total

    @property
    def day_best(self) -> int | None:
        """The total of the best plan for the same dice, which does know those to come."""
        return self._day_totals.day_best

    @property
    def mean_cost(self) -> float:
        """What a decision cost on average."""
        return abs(self.mistakes) / max(len(self.decisions), 1)

    @property
    def grade(self) -> str:
        """From `A+` to `F`, by the keeps' cost against that of keeping at random on the same dice.

        Chances and points cannot be added. So the decisions before and after a goal or a win goes
        out of reach are measured apart, and each part counts by its number of decisions.
        """
        within_reach = [
            (decision.cost, decision.random_cost)
            for decision in self.decisions
            if not decision.out_of_reach
        ]
        out_of_reach = [
            (decision.points_cost, decision.random_points_cost)
            for decision in self.decisions
            if decision.out_of_reach
        ]
        share = 0.0
        for part in (within_reach, out_of_reach):
            cost = math.fsum(cost for cost, _ in part)
            if cost:
                random_cost = math.fsum(random_cost for _, random_cost in part)
                share += cost / random_cost * (len(part) / len(self.decisions))
        return next(grade for grade, most in GRADES.items() if share <= most)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each decision. The split of the result is in `attrs`."""
        columns = {
            name: [getattr(decision, name) for decision in self.decisions]
            for name in Decision.__annotations__
        }
        for name in ("dice", "kept", "best"):
            columns[name] = [join_items(faces, "") for faces in columns[name]]
        return make_result_frame(
            columns, self.record.run.rules, seed=self.record.seed, **review_figures(self)
        )

    def __repr__(self) -> str:
        return f"<{describe_run_outcome(self.record.run)}. {join_items(summarise_review(self))}>"

    def _repr_html_(self) -> str:
        rows = [
            (
                f"{decision.stage}.{decision.play}",
                dice_html(decision.dice, positions_of(decision.kept, decision.dice)),
                keep_text(decision.best) if is_mistake(decision) else "",
                cost,
            )
            for decision, cost in zip(self.decisions, cost_cells(self), strict=True)
        ]
        header = ("Play", "Kept (gold)", "Better", "Cost")
        notes = (
            *mistake_notes(self),
            *summarise_review(self),
            read_objective(self.objective).meaning,
        )
        return html.table(review_title(self), header, rows, *notes)


def review(
    record: RecordLike,
    rules: RulesLike = None,
    *,
    objective: str | None = None,
    foresight: bool = False,
    source: SourceLike = None,
    date: DateLike = None,
    tz: str | None = None,
) -> Review:
    """Judge each decision of a run by what could be known then.

    Args:
        record: A record's path or text, or a `Record` or `Run`.
        rules: As for `load_rules`, if the record names none. By default they are the source's.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is the one that the record names, or else as for `advise`.
        foresight: Whether to add the best plan for the same dice.
        source: Where the day's dice come from, as for `load_source`. A saved game is played in a
            browser to find them.
        date: The day of the run, if the record names none.
        tz: Your time zone, as `Asia/Seoul` or `UTC+9`; by default the local one.

    Returns:
        A `Review`, which splits the result into expectation, luck and mistakes.

    >>> import yacht_sim as ys
    >>> review = ys.review("61166 keep 11 61142")
    >>> review.decisions[0].best
    (6, 6, 6)
    """
    loaded = load_source(source)
    record = read_record(record, rules, loaded.explore_rules() if foresight else loaded.rules)
    if date is not None:
        record = replace(record, date=date_of_record(record, date, tz))
    result = judge_record(record, objective)
    chosen_objective = read_objective(result.objective)
    percentile = percentile_of_total(
        record.run, solve_rules_cached(record.run.rules, chosen_objective)
    )
    with loaded.session():
        plan = _explore_best_plan(record, loaded, source is not None, tz) if foresight else None
        day_totals = explore_totals_of_record(
            record, loaded, source is not None, chosen_objective, tz
        )
    return replace(result, percentile=percentile, foresight=plan, _day_totals=day_totals)


def judge_record(record: Record, objective: str | None) -> Review:
    """Return a review with only the decisions judged, and the split of the result."""
    run = record.run
    chosen_objective = choose_objective(
        record.objective if objective is None else objective, run.rules
    )
    best = solve_rules_cached(run.rules, chosen_objective)

    steps = list(retrace(run))
    values = [value_of_run(point, best) for point, _ in steps]
    values.append(
        value_of_finished_run(steps[-1][0], run, best) if run.finished else value_of_run(run, best)
    )
    decisions = []
    luck = []
    for (point, step), (before, after) in zip(steps, pairwise(values), strict=True):
        if point.awaits is Awaits.DECISION:
            decisions.append(judge_keep(point, faces_at(step, point.rolls[-1]), best))
        else:
            luck.append(after - before)
    return Review(
        record,
        chosen_objective.name,
        tuple(decisions),
        result=values[-1],
        expectation=values[0],
        luck=math.fsum(luck),
        mistakes=0.0 - math.fsum(decision.cost for decision in decisions),  # never -0.0
    )


def review_figures(review: Review) -> dict[str, object]:
    names = ("objective", "result", "expectation", "luck", "mistakes", "percentile")
    return {
        name: getattr(review, name)
        for name in (*names, "mean_cost", "grade", "fair_total", "day_best")
    }


def review_title(review: Review) -> str:
    return run_title(review.record.run, on_built_in_dice(review.record))


def cost_cells(review: Review) -> list[str]:
    """Return each decision's cost as text, which is empty for a keep as good as any."""
    costs = [decision.cost for decision in review.decisions]
    cells = read_objective(review.objective).cost_column(costs)
    for row, decision in enumerate(review.decisions):
        if decision.points_cost:
            cells[row] = f"{SCORE.cost_text(decision.points_cost)} points"
        elif not decision.cost:
            cells[row] = ""
    return cells


def mistake_notes(review: Review) -> list[str]:
    """Say how many mistakes there were, and give the reasons for the worst few."""
    mistakes = [decision for decision in review.decisions if is_mistake(decision)]
    mistakes.sort(key=lambda mistake: (-mistake.cost, -mistake.points_cost))
    decisions = format_count(len(review.decisions), "decision")
    count = f"{format_count(len(mistakes), 'mistake')} in {decisions}."
    if mistakes:
        objective = read_objective(review.objective)
        unit = objective.cost_unit([mistake.cost for mistake in mistakes if mistake.cost])
        count += (
            " Each keep is judged without knowing the dice to come. Its cost is how far it "
            f"lowered the {objective.quantity}{unit}."
        )
    if any(mistake.out_of_reach for mistake in mistakes):
        count += " Once that chance was gone, it is how far it lowered the mean score."
    reasons = [
        f"Play {mistake.stage}.{mistake.play}, with {join_items(mistake.dice)}: {mistake.reason}"
        for mistake in mistakes[:MISTAKES_EXPLAINED]
    ]
    return [count, *reasons]


def summarise_review(review: Review) -> list[str]:
    """Return a paragraph each on the split of the result, the grade, the percentile and the day."""
    objective = read_objective(review.objective)
    result, expectation, luck, mistakes = (
        objective.amount_text(abs(value))
        for value in (review.result, review.expectation, review.luck, review.mistakes)
    )
    name = objective.result_name
    if not review.record.run.finished:
        name += " in prospect"
    sign = "-" if review.luck < 0 else "+"
    notes = [
        f"{name} {result} = expectation {expectation} {sign} luck {luck} - mistakes {mistakes}. "
        "Expectation is what best play averages over all possible days."
    ]
    if not review.expectation:
        notes.append("No grade: no run can reach that aim.")
    elif review.decisions:
        notes.append(_explain_grade(review))
    if review.percentile is not None:
        notes.append(
            f"The score is at percentile {review.percentile:.1f} of best play's scores over all "
            "possible days, not on these dice alone. A poor day ranks low however well you play it."
        )
    if review._day_totals.trust:
        notes.append(_compare_with_day(review))
    return notes


def _explain_grade(review: Review) -> str:
    objective = read_objective(review.objective)
    cost = objective.cost_text(review.mean_cost, in_full=True) if review.mistakes else "nothing"
    out_of_reach = [decision for decision in review.decisions if decision.out_of_reach]
    if not out_of_reach:
        return (
            f"Grade {review.grade} for the {objective.quantity}: a decision cost {cost} on average."
        )
    points = math.fsum(decision.points_cost for decision in out_of_reach)
    points_text = f"{SCORE.cost_text(points)} points in all" if points else "no points"
    return (
        f"Grade {review.grade} for the {objective.quantity}, and then for the mean score. In that "
        f"chance, a decision cost {cost} on average. The aim was out of reach for "
        f"{format_count(len(out_of_reach), 'decision')}, which cost {points_text}."
    )


def _compare_with_day(review: Review) -> str:
    run, totals = review.record.run, review._day_totals
    sentences = []
    if totals.fair_total is not None:
        sentences.append(
            f"On the same dice, taking the best keep on average scores {totals.fair_total:,}."
        )
    if totals.day_best is not None:
        sentences.append(f"The day's best, knowing the dice to come, is {totals.day_best:,}.")
    if totals.day_best:
        so_far = "" if run.finished else " so far"
        sentences.append(f"This run has {run.total / totals.day_best:.1%} of that{so_far}.")
    return join_items([*sentences, totals.source_note])


def missing_day_total_notes(review: Review) -> list[str]:
    """Say why `fair_total` or `day_best` is missing, if either is."""
    note = review._day_totals.missing_note
    return [note] if note else []


def _explore_best_plan(
    record: Record, source: Source, user_named_source: bool, tz: str | None
) -> Plan:
    """Plan the whole day on a source that deals the record, or else on the record's own dice."""
    if not user_named_source:
        source = source_named_by(record) or source
    source = source.for_player(tz)
    observed = to_observed_run(record)
    start = new_run(observed.rules)
    try:
        return source.explore_plan(source.explore_run_with_its_relics(observed), start)
    except YachtError:
        if user_named_source:
            raise
    own_dice = load_source(record)
    return own_dice.explore_plan(own_dice.explore_date(observed.date, observed.rules), start)

"""A finished or unfinished run, judged against best play that cannot see the dice to come."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from yacht_sim.base import html
from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import joined, plural
from yacht_sim.coach.reasons import reason
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.loading import SourceLike, load_source
from yacht_sim.daily.sources.plan import Plan
from yacht_sim.daily.sources.reading import source_that_dealt
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.dice import Dice, Faces, dice_html, faces_at, positions_of
from yacht_sim.game.engine import Awaits, Run, new_run, outcome, retrace, run_title
from yacht_sim.game.hands import HANDS
from yacht_sim.game.keeps import keep_text
from yacht_sim.game.lattice import KEEP_INDEX
from yacht_sim.game.record import Record, RecordLike, on_built_in_dice, read_record
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.flow import flow_of
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.plays import keep_values
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.scores import score_spread
from yacht_sim.strategy.solution import rank_keeps
from yacht_sim.strategy.solver import BestPlay, solved

if TYPE_CHECKING:
    import pandas as pd

# The most that a decision may cost on average, as a share of what a keep picked at random would.
GRADES = {"A+": 0.0, "A": 0.04, "B": 0.12, "C": 0.25, "D": 0.5, "F": math.inf}
MISTAKES_EXPLAINED = 5


@dataclass(frozen=True)
class Decision:
    stage: int
    play: int
    rerolls_left: int
    dice: Dice
    kept: Faces
    best: Faces  # `kept` itself if that is as good as any
    cost: float
    random_cost: float = 0.0  # the mean over all its keeps
    reason: str = ""  # why `best` is better


@dataclass(frozen=True, repr=False)
class Review:
    """`result = expectation + luck + mistakes`, in points or in the chance of winning.

    For an unfinished run, `result` is what best play can expect from where it stands.
    """

    record: Record
    objective: str
    decisions: tuple[Decision, ...]
    result: float
    expectation: float
    luck: float
    mistakes: float  # zero or less
    percentile: float | None  # of the score, over all possible days; none if it is not known
    foresight: Plan | None

    @property
    def mean_cost(self) -> float:
        """What a decision cost on average."""
        return abs(self.mistakes) / max(len(self.decisions), 1)

    @property
    def grade(self) -> str:
        """From `A+` to `F`, by `mean_cost` against that of keeping at random on the same dice."""
        careless = math.fsum(decision.random_cost for decision in self.decisions)
        share = -self.mistakes / careless if careless else 0.0
        return next(grade for grade, most in GRADES.items() if share <= most)

    def to_frame(self) -> pd.DataFrame:
        """One row a decision; the split of the result is in `attrs`."""
        columns = {
            name: [getattr(decision, name) for decision in self.decisions]
            for name in Decision.__annotations__
        }
        for name in ("dice", "kept", "best"):
            columns[name] = [joined(faces, "") for faces in columns[name]]
        return tidy(columns, self.record.run.rules, seed=self.record.seed, **review_figures(self))

    def __repr__(self) -> str:
        return f"<{outcome(self.record.run)}. {joined(verdict(self))}>"

    def _repr_html_(self) -> str:
        rows = [
            (
                f"{decision.stage}.{decision.play}",
                dice_html(decision.dice, positions_of(decision.kept, decision.dice)),
                keep_text(decision.best) if decision.cost else "",
                cost,
            )
            for decision, cost in zip(self.decisions, cost_cells(self), strict=True)
        ]
        header = ("Play", "Kept (gold)", "Better", "Cost")
        notes = *mistake_notes(self), *verdict(self), read_objective(self.objective).meaning
        return html.table(review_title(self), header, rows, *notes)


def review(
    record: RecordLike,
    rules: RulesLike = None,
    *,
    objective: str | None = None,
    foresight: bool = False,
    source: SourceLike = None,
) -> Review:
    """Judge each decision of a run by what could be known then.

    Args:
        record: A record's path or text, or a `Record` or `Run`.
        rules: As for `load_rules`, if the record names none. By default they are the source's.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is the one that the record names, or else as for `advise`.
        foresight: Whether to add the best plan for the same dice.
        source: Where those dice come from, as for `load_source`.

    Returns:
        A `Review`, which splits the result into expectation, luck and mistakes.

    >>> import yacht_sim as ys
    >>> found = ys.review("61166 keep 11 61142")
    >>> found.decisions[0].best
    (6, 6, 6)
    """
    known = load_source(source)
    record = read_record(record, rules, known.rules)
    aim = choose_objective(record.objective if objective is None else objective, record.run.rules)
    run, best = record.run, solved(record.run.rules, aim)
    steps = list(retrace(run))
    points = [point for point, _ in steps]
    worths = [*(_worth(point, best) for point in points), _worth(run, best, *points[-1:])]
    decisions, luck = [], []
    for (point, step), before, after in zip(steps, worths, worths[1:], strict=False):
        if point.awaits is Awaits.DECISION:
            decisions.append(_judge(point, faces_at(step, point.rolls[-1]), best))
        else:
            luck.append(after - before)
    return Review(
        record,
        aim.name,
        tuple(decisions),
        result=worths[-1],
        expectation=worths[0],
        luck=math.fsum(luck),
        mistakes=0.0 - math.fsum(decision.cost for decision in decisions),
        percentile=_percentile(run, best),
        foresight=_foresee(record, known, named=source is not None) if foresight else None,
    )


def review_figures(found: Review) -> dict[str, object]:
    names = ("objective", "result", "expectation", "luck", "mistakes", "percentile")
    return {name: getattr(found, name) for name in (*names, "mean_cost", "grade")}


def review_title(found: Review) -> str:
    return run_title(found.record.run, on_built_in_dice(found.record))


def cost_cells(found: Review) -> list[str]:
    """For each decision, its cost as text, or nothing if it was as good as any."""
    costs = [decision.cost for decision in found.decisions]
    cells = read_objective(found.objective).cost_column(costs)
    return [cell if cost else "" for cell, cost in zip(cells, costs, strict=True)]


def mistake_notes(found: Review) -> list[str]:
    """How many mistakes there were, and the reasons for the worst few."""
    worst = sorted((one for one in found.decisions if one.cost), key=lambda one: -one.cost)
    count = f"{plural(len(worst), 'mistake')} in {plural(len(found.decisions), 'decision')}."
    if worst:
        aim = read_objective(found.objective)
        count += (
            " Each keep is judged without knowing the dice to come. Its cost is how far it "
            f"lowered the {aim.unit}{aim.cost_unit([one.cost for one in worst])}."
        )
    reasons = [
        f"Play {one.stage}.{one.play}, with {joined(one.dice)}: {one.reason}" for one in worst
    ]
    return [count, *reasons[:MISTAKES_EXPLAINED]]


def verdict(found: Review) -> list[str]:
    """The split of the result, the grade and the percentile, each in a few sentences."""
    objective = read_objective(found.objective)
    result, expectation, luck, mistakes = (
        objective.amount_text(abs(value))
        for value in (found.result, found.expectation, found.luck, found.mistakes)
    )
    notes = [
        f"{objective.result_name}{'' if found.record.run.finished else ' in prospect'} {result} = "
        f"expectation {expectation} {'-' if found.luck < 0 else '+'} luck {luck} "
        f"- mistakes {mistakes}. Expectation is what best play averages over all possible days."
    ]
    if not found.expectation:
        notes.append("No grade: no run can reach that aim.")
    elif found.decisions:
        cost = objective.cost_text(found.mean_cost, in_full=True) if found.mistakes else "nothing"
        notes.append(
            f"Grade {found.grade} for the {objective.unit}: a decision cost {cost} on average."
        )
    if found.percentile is not None:
        notes.append(
            f"The score is at percentile {found.percentile:.1f} of best play's scores over all "
            "possible days, not on these dice alone. A poor day ranks low however well you play it."
        )
    return notes


def _judge(point: Run, kept: Faces, best: BestPlay) -> Decision:
    state = point.state
    options = rank_keeps(best, state)
    chosen = next(option for option in options if option.keep == kept)
    number = point.rules.plays - state.plays_left + 1
    better = options[0].keep if chosen.cost else kept
    why = reason(best, state, options, chosen) if chosen.cost else ""
    moment = state.stage, number, state.rerolls_left, point.rolls[-1]
    return Decision(*moment, kept, better, chosen.cost, fmean(one.cost for one in options), why)


def _worth(point: Run, best: BestPlay, before: Run | None = None) -> float:
    """What best play can expect from `point`, which follows `before`, in the objective's terms."""
    if point.awaits is Awaits.RELIC:
        chances = point.rules.relics.chances(point.situation.relics)
        return sum(chance * _worth(point.take(relic), best) for relic, chance in chances.items())
    policy_arrays, start = best.policy_arrays, before if point.finished and before else point
    at = policy_arrays.map.node_of(start.situation, start.total)
    assert at is not None
    payoffs = best.objective.worth(best.outlook.after(at), start.total)
    if point.finished:
        return float(payoffs[HANDS.index(point.plays[-1].hand)])
    if point.awaits is Awaits.DECISION:
        keep, row = best.keep(point.state), point.state.rerolls_left - 1
    else:
        keep = faces_at(point.keeps[-1], point.rolls[-1]) if point.keeps else ()
        row = point.rules.rerolls - len(point.keeps)
    values = keep_values(policy_arrays.keeps([at]), payoffs[None], policy_arrays.map.hand_of_roll)
    return float(values[0, row, KEEP_INDEX[keep]])


def _percentile(run: Run, best: BestPlay) -> float | None:
    """The share of all best-played runs that score less, plus half of those that score the same."""
    if not run.finished:
        return None
    try:
        scores, chances = score_spread(flow_of(best.policy_arrays.map, best.policy_arrays.hands()))
    except YachtError:
        return None
    return 100 * float(chances[scores < run.total].sum() + chances[scores == run.total].sum() / 2)


def _foresee(record: Record, known: Source, named: bool) -> Plan:
    """Plan on the day's whole stream if a source deals these dice, or else on the record's own."""
    source = known if named else source_that_dealt(record) or known
    source = source.for_player(None, playing_now=True)
    observed = to_observed_run(record)
    start = new_run(observed.rules)
    try:
        return source.explore_plan(source.explore_run_with_its_relics(observed), start)
    except YachtError:
        if named:
            raise
    own_dice = load_source(record)
    return own_dice.explore_plan(own_dice.explore_date(observed.date, observed.rules), start)

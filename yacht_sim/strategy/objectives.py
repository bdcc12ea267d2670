"""What "best" means. An objective holds the value of an ending, the order of keeps, and its words.

Every keep is judged on two things, a chance of success and the mean score. An objective says what
success is, and which of the two comes first.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Floats
from yacht_sim.base.errors import located
from yacht_sim.base.names import choose
from yacht_sim.base.wording import are_rare, chance_gap, figure, fine_percent, odds, one_in, percent
from yacht_sim.strategy.outlook import Ahead, Outlook
from yacht_sim.strategy.results import Result, goal_chances, read_goal
from yacht_sim.strategy.runmap import RunMap


class Terms(NamedTuple):
    """An objective as the solver reads it."""

    endings: Floats  # [place, (chance of failure, chance of success, points to come)]
    carried: tuple[int, int, int]  # which of those three a clear takes on from the next stage
    gains: Floats  # [situation, hand]


@dataclass(frozen=True)
class Objective:
    """The greatest chance that a run ends in success; among equal keeps, the best mean score."""

    name: str
    policy: str  # the name of its best policy
    unit: str  # what it makes greatest, as in "the chance of winning"
    column: str  # of that figure in a comparison
    heading: str = "Wins run"  # over a keep's chance of success
    goals: tuple[int, ...] = ()  # the totals on which success hangs

    chance_first = True
    judged_by = Ahead.FAILURE, Ahead.SUCCESS

    def succeeds(self, run_map: RunMap) -> Flags:
        """[place]: whether a run that ends there is a success."""
        return run_map.won

    def chances(self, result: Result) -> tuple[float, float]:
        """A policy's chance of success, and of failure."""
        return result.win, result.loss

    def terms(self, run_map: RunMap) -> Terms:
        over, success = run_map.over, self.succeeds(run_map)
        endings = np.column_stack([over & ~success, over & success, np.zeros(len(over))])
        return Terms(endings, (1, 1, 1), run_map.gains.astype(np.float64))

    def rewards(self, run_map: RunMap) -> Floats:
        """[situation, hand]: payments whose sum over a run is its value."""
        return (run_map.over & self.succeeds(run_map))[run_map.links].astype(np.float64)

    def safety(self, ahead: Floats) -> Floats:
        """[..., choice]: the chance of success up to a constant, from its more exact side."""
        failure, success = (ahead[..., column] for column in self.judged_by)
        return np.where(success.max(axis=-1, keepdims=True) < 0.5, success, -failure)

    def stakes(self, outlook: Outlook, situations: slice) -> Floats:
        """[situation, hand]: what each hand is worth, up to a constant."""
        return self.safety(outlook.after(situations))

    def for_any_policy(self) -> Objective:
        """The same objective, with stakes that do not presume best play."""
        return self

    def worth(self, ahead: Floats, total: int) -> Floats:
        """What an outlook promises a run that has this total so far."""
        return ahead[..., Ahead.SUCCESS]

    def value(self, result: Result) -> float:
        return self.chances(result)[0]

    def standing(self, result: Result) -> tuple[float, ...]:
        """The lower the better."""
        success, failure = self.chances(result)
        return failure, -success, -result.mean_score

    def place(self, result: Result) -> tuple[float, ...]:
        """The standing rounded, so that policies that are equally good keep the order given."""
        return tuple(float(f"{value:.11g}") for value in self.standing(result))

    def merit(self, result: Result) -> tuple[float, float]:
        """A ratio that grows with the value, so that one scale suits losses of 0.7 and of 1e-11."""
        return self.chances(result)

    def lag(self, result: Result, other: Result) -> float:
        """The other's value less this one's, from the side that keeps its digits."""
        (ours, our_failure), (theirs, their_failure) = self.chances(result), self.chances(other)
        return our_failure - their_failure if their_failure < 0.5 else theirs - ours

    def gap(self, result: Result, optimum: Result) -> float:
        return max(self.lag(result, optimum), 0.0)

    def cost_text(self, cost: float, *, in_full: bool = False) -> str:
        """A difference of two values: short for a table, or in full for a sentence."""
        return chance_gap(cost, "percentage points" if in_full else "pp")

    def cost_column(self, costs: Sequence[float]) -> list[str]:
        """The sizes of several differences, as a table's cells, all in one unit."""
        sizes = [abs(cost) for cost in costs]
        if are_rare(sizes):
            return [one_in(size) if size else "0" for size in sizes]
        return [fine_percent(size, " pp") if size else "0" for size in sizes]

    def cost_unit(self, costs: Sequence[float]) -> str:
        """The end of a sentence about `cost_column`, if its cells need their unit explained."""
        sizes = [abs(cost) for cost in costs]
        return ", in percentage points (pp)" if any(sizes) and not are_rare(sizes) else ""

    @property
    def meaning(self) -> str:
        return f"Best here means the highest {self.unit}."

    def amount_text(self, amount: float) -> str:
        """Luck and mistakes are sums of chances, and so can pass 100%."""
        if amount > 1 + 1e-9:
            return f"{amount:.2%}"
        return odds(amount) if 0 < amount < 1e-4 else percent(amount)

    @property
    def result_name(self) -> str:
        """What a review calls the outcome of one run."""
        return self.unit.capitalize()

    def gap_text(self, ours: Result, best: Result) -> str:
        mine, most = self.value(ours), self.value(best)
        return (
            f"Its {self.unit} is {odds(mine)} against the best possible {odds(most)}: "
            f"a gap of {self.cost_text(self.gap(ours, best), in_full=True)}."
        )


class Win(Objective):
    """Which relic comes does not depend on play, so to lose least is to fail each stage least.

    It is judged so, or one stage's 1e-15 would vanish beside a later stage's 0.4.
    """

    judged_by = Ahead.STAGE_LOSS, Ahead.STAGE_CLEAR

    def terms(self, run_map: RunMap) -> Terms:
        # Equally safe keeps lead on to the same stages, so only this stage's gains can part them.
        # Without the multiplier, the legs of a run have most of their stakes in common.
        return Terms(_stage_ends(run_map), (0, 0, 0), run_map.gains / run_map.multipliers[:, None])

    def stakes(self, outlook: Outlook, situations: slice) -> Floats:
        run_map = outlook.map
        clears = run_map.stage_entry_of[run_map.cleared].searchsorted(
            run_map.stage_entry_of[situations]
        )
        rest = outlook.values[len(run_map) + clears, Ahead.WIN]
        return np.asarray(super().stakes(outlook, situations) * rest[:, None])

    def for_any_policy(self) -> Objective:
        # One that reads the total may fare differently later for how it cleared this stage.
        return Objective(**vars(self))

    def gap_text(self, ours: Result, best: Result) -> str:
        gap = self.cost_text(self.gap(ours, best), in_full=True)
        if best.loss < 0.01:
            return (
                f"It loses {odds(ours.loss)} against the best possible {odds(best.loss)}: "
                f"a gap of {gap}."
            )
        return (
            f"It wins {odds(ours.win)} against the best possible {odds(best.win)}: "
            f"a gap of {gap}, and {percent(ours.win / best.win)} of that rate."
        )


class Score(Objective):
    """The greatest mean score; among equal keeps, the best chance of clearing the stage."""

    chance_first = False
    judged_by = Ahead.STAGE_LOSS, Ahead.STAGE_CLEAR
    result_name = "Score"

    def terms(self, run_map: RunMap) -> Terms:
        return Terms(_stage_ends(run_map), (0, 0, 1), run_map.gains.astype(np.float64))

    def rewards(self, run_map: RunMap) -> Floats:
        return run_map.gains.astype(np.float64)

    def stakes(self, outlook: Outlook, situations: slice) -> Floats:
        return outlook.after(situations)[..., Ahead.SCORE]

    def worth(self, ahead: Floats, total: int) -> Floats:
        return ahead[..., Ahead.SCORE] + total

    def value(self, result: Result) -> float:
        return result.mean_score

    def standing(self, result: Result) -> tuple[float, ...]:
        return -result.mean_score, result.loss, -result.win

    def merit(self, result: Result) -> tuple[float, float]:
        return result.mean_score, 1

    def lag(self, result: Result, other: Result) -> float:
        return other.mean_score - result.mean_score

    def cost_text(self, cost: float, *, in_full: bool = False) -> str:
        return figure(cost) if cost >= 0.005 else f"{cost:.4f}" if cost >= 1e-4 else "<0.0001"

    def cost_column(self, costs: Sequence[float]) -> list[str]:
        return [self.cost_text(abs(cost)) if cost else "0" for cost in costs]

    def cost_unit(self, costs: Sequence[float]) -> str:
        return ""

    def amount_text(self, amount: float) -> str:
        return figure(amount)

    def gap_text(self, ours: Result, best: Result) -> str:
        return (
            f"It scores {figure(ours.mean_score)} against the best possible "
            f"{figure(best.mean_score)}: a gap of {figure(self.gap(ours, best))}."
        )


class Reach(Objective):
    """The greatest chance that the run's total, won or lost, is at least a goal."""

    def succeeds(self, run_map: RunMap) -> Flags:
        return np.asarray(run_map.totals >= self.goals[0])

    def chances(self, result: Result) -> tuple[float, float]:
        return goal_chances(result, self.goals[0])


WIN = Win("win", "optimal", "chance of winning", "win")
SCORE = Score("score", "optimal-score", "mean score", "mean_score")
REACH = "reach-N, as reach-10000"
OBJECTIVES = {objective.name: objective for objective in (WIN, SCORE)}


def read_objective(name: object) -> Objective:
    return read_reach(name) or OBJECTIVES[choose(name, OBJECTIVES, "objective", otherwise=REACH)]


def read_reach(name: object) -> Objective | None:
    """The objective, if `name` is like `reach-10000`."""
    if not (match := re.fullmatch(r"\s*reach(?:[\s_-]|(?=\d)|$)(.*)", str(name), re.IGNORECASE)):
        return None
    with located(f"{name!r} must be {REACH}"):
        goal = read_goal(match[1].strip())
    name, unit = f"reach-{goal}", f"chance of reaching {goal:,}"
    return Reach(name, name, unit, "chance", f"Reaches {goal:,}", (goal,))


def _stage_ends(run_map: RunMap) -> Floats:
    endings = np.zeros((run_map.node_count, 3))
    endings[run_map.lost, 0] = endings[run_map.cleared, 1] = 1
    return endings

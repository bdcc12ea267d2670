"""The objectives that say what "best" means: to win, to score most, or to reach a goal total.

Every keep is judged on two things, a chance of success and the mean score. An objective says what
counts as success, and which of the two comes first. It also ranks finished results and supplies
the words for its figures, so that no other code has to ask which objective it has.

The solver works on a run map (see `runmap`). Each of its nodes is either a situation (the stage,
plays left, score and relics as a play begins) or the end of a stage, cleared or lost.

A chance is always carried together with its complement. A float near 1 cannot show a difference of
1e-15 precisely, so the methods here work from whichever of the two is smaller.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Floats
from yacht_sim.base.errors import prefix_errors
from yacht_sim.base.names import match_name
from yacht_sim.base.wording import (
    are_rare,
    format_chance_gap,
    format_fine_percent,
    format_number,
    format_odds,
    format_one_in,
    format_percent,
)
from yacht_sim.strategy.node_values import NodeValues, ValueColumn
from yacht_sim.strategy.results import Result, goal_chances, read_goal
from yacht_sim.strategy.runmap import RunMap

# "reach", then a separator or a digit or the end of the text. The group is the goal as typed.
_REACH_PATTERN = re.compile(r"\s*reach(?:[\s_-]|(?=\d)|$)(.*)", re.IGNORECASE)


class CarriedOver(NamedTuple):
    """Which of the solver's three values a cleared stage takes from the stages after it."""

    failure: bool
    success: bool
    points: bool


class SolverInputs(NamedTuple):
    """An objective in the form that the solver reads."""

    # For each node: the chance of failure, the chance of success and the points to come. Only the
    # nodes that settle success or failure are filled in; the solver works out the rest.
    end_values: Floats
    carried_over: CarriedOver
    gains: Floats  # by [situation, hand], the points that the hand counts for


@dataclass(frozen=True)
class Objective:
    """Maximise the chance that a run ends in success, and break ties by the mean score.

    Here success is winning the run. A subclass changes that by overriding `succeeds` and `chances`.
    """

    name: str  # what users call the objective, such as "win"
    best_policy_name: str  # the name of its best policy, such as "optimal"
    quantity: str  # the words for what it maximises, such as "chance of winning"
    column: str  # the name of that figure's column in a comparison
    heading: str = "Wins run"  # the heading over a keep's chance of success
    goals: tuple[int, ...] = ()  # the run totals on which success depends, if any

    chance_first = True  # If false, the mean score comes first and the chance breaks ties.
    # The chances by which keeps are compared: that of failing, and then that of succeeding.
    chance_columns = (ValueColumn.FAILURE, ValueColumn.SUCCESS)

    # These methods give values to the nodes and hands of a run map.

    def succeeds(self, run_map: RunMap) -> Flags:
        """Return, for each node, whether a run that ends there is a success."""
        return run_map.is_won

    def solver_inputs(self, run_map: RunMap) -> SolverInputs:
        success = self.succeeds(run_map)
        end_values = np.column_stack(
            [
                run_map.is_terminal & ~success,
                run_map.is_terminal & success,
                np.zeros(run_map.node_count),
            ]
        )
        carried_over = CarriedOver(failure=True, success=True, points=True)
        return SolverInputs(end_values, carried_over, run_map.gains.astype(np.float64))

    def rewards(self, run_map: RunMap) -> Floats:
        """Return rewards by [situation, hand], whose sum over a run is the run's value."""
        ends_in_success = run_map.is_terminal & self.succeeds(run_map)
        return ends_in_success[run_map.successors].astype(np.float64)

    def relative_success(self, values: Floats) -> Floats:
        """Return each alternative's chance of success, give or take a constant that they share.

        `values` is indexed by [..., alternative, column]. Where success is likely, the result is
        minus the chance of failure, which differs by 1 and is more precise.
        """
        failure, success = (values[..., column] for column in self.chance_columns)
        success_unlikely = success.max(axis=-1, keepdims=True) < 0.5
        return np.where(success_unlikely, success, -failure)

    def hand_values(self, node_values: NodeValues, situations: slice) -> Floats:
        """Return, by [situation, hand], the value of ending the play on the hand.

        Only the differences within a row have meaning: each row may be shifted by a constant.
        """
        return self.relative_success(node_values.after_each_hand(situations))

    def for_any_policy(self) -> Objective:
        """Return this objective in a form whose hand values do not assume the best policy."""
        return self

    def expected_result(self, values: Floats, total: int) -> Floats:
        """Return a run's expected result, from rows of node values and its total so far."""
        return values[..., ValueColumn.SUCCESS]

    # These methods compare the results of whole policies.

    def chances(self, result: Result) -> tuple[float, float]:
        """Return a policy's chance of success, and its chance of failure."""
        return result.win, result.loss

    def value(self, result: Result) -> float:
        """Return the figure that this objective maximises."""
        success, _ = self.chances(result)
        return success

    def exact_sort_key(self, result: Result) -> tuple[float, ...]:
        """Return a key that sorts better results first."""
        success, failure = self.chances(result)
        return failure, -success, -result.mean_score

    def sort_key(self, result: Result) -> tuple[float, ...]:
        """Return `exact_sort_key` to 11 digits, so that equally good policies sort as equal."""
        return tuple(float(f"{part:.11g}") for part in self.exact_sort_key(result))

    def merit_ratio(self, result: Result) -> tuple[float, float]:
        """Return the numerator and denominator of a ratio that grows with the value.

        For a chance this is the odds of success, a scale that suits losses of 0.7 and of 1e-11.
        """
        return self.chances(result)

    def shortfall(self, result: Result, other: Result) -> float:
        """Return the value of `other` minus that of `result`, without losing precision."""
        success, failure = self.chances(result)
        other_success, other_failure = self.chances(other)
        if other_failure < 0.5:
            return failure - other_failure
        return other_success - success

    def gap(self, result: Result, optimum: Result) -> float:
        """Return how far `result` falls short of the best policy's. It is never negative."""
        return max(self.shortfall(result, optimum), 0.0)

    # These methods put figures into words. A cost is how much chance, or mean score, one keep or
    # policy gives up against another.

    def cost_text(self, cost: float, *, in_full: bool = False) -> str:
        """Format a cost, briefly for a table or in full for a sentence."""
        return format_chance_gap(cost, "percentage points" if in_full else "pp")

    def cost_column(self, costs: Sequence[float]) -> list[str]:
        """Format several costs, without their signs, as a table's cells in one unit."""
        sizes = [abs(cost) for cost in costs]
        if are_rare(sizes):
            return [format_one_in(size) if size else "0" for size in sizes]
        return [format_fine_percent(size, " pp") if size else "0" for size in sizes]

    def cost_unit(self, costs: Sequence[float]) -> str:
        """Return a clause that explains the unit of `cost_column`, or "" if none is needed."""
        sizes = [abs(cost) for cost in costs]
        if any(sizes) and not are_rare(sizes):
            return ", in percentage points (pp)"
        return ""

    @property
    def meaning(self) -> str:
        """A sentence that tells the user what "best" means."""
        return f"Best here means the highest {self.quantity}."

    def amount_text(self, amount: float) -> str:
        """Format an amount in a review of a run, such as its luck or its mistakes."""
        if amount > 1 + 1e-9:  # These amounts are sums of chances, and so can pass 100%.
            return f"{amount:.2%}"
        if 0 < amount < 1e-4:
            return format_odds(amount)
        return format_percent(amount)

    @property
    def result_name(self) -> str:
        """What a review calls the outcome of one run."""
        return self.quantity.capitalize()

    def gap_text(self, result: Result, best: Result) -> str:
        """Return a sentence that compares a policy's result with the best possible."""
        gap = self.cost_text(self.gap(result, best), in_full=True)
        return (
            f"Its {self.quantity} is {format_odds(self.value(result))} against the best possible "
            f"{format_odds(self.value(best))}: a gap of {gap}."
        )


class Win(Objective):
    """Maximise the chance of winning the run, one stage at a time.

    The relics do not depend on how a stage is played, so the way to lose least is to fail each
    stage least. Keeps are therefore compared on the current stage alone. Over the whole run, one
    stage's risk of 1e-15 would be rounded away beside a later stage's 0.4.
    """

    chance_columns = (ValueColumn.STAGE_LOSS, ValueColumn.STAGE_CLEAR)

    def solver_inputs(self, run_map: RunMap) -> SolverInputs:
        # Equally safe keeps lead on to the same stages, so only this stage's points can break a
        # tie. Dividing out the multiplier makes many plays identical, and each is solved once.
        carried_over = CarriedOver(failure=False, success=False, points=False)
        gains = run_map.gains / run_map.multipliers[:, None]
        return SolverInputs(_stage_end_values(run_map), carried_over, gains)

    def hand_values(self, node_values: NodeValues, situations: slice) -> Floats:
        # The chance of winning is that of clearing this stage, times that of winning after it.
        run_map = node_values.map
        # So find the node at which each situation's stage is cleared, with the same relics held.
        entry_of_clear = run_map.stage_entry_of[run_map.cleared_nodes]
        clears = entry_of_clear.searchsorted(run_map.stage_entry_of[situations])
        win_after_clear = node_values.by_node[len(run_map) + clears, ValueColumn.WIN]
        return np.asarray(super().hand_values(node_values, situations) * win_after_clear[:, None])

    def for_any_policy(self) -> Objective:
        # If a policy reads the total, how it clears this stage can change how it plays the next.
        # Its keeps must then be compared over the whole run, as the base class does.
        return Objective(**vars(self))

    def gap_text(self, result: Result, best: Result) -> str:
        gap = self.cost_text(self.gap(result, best), in_full=True)
        if best.loss < 0.01:  # Where nearly every run can be won, the losses say more.
            return (
                f"It loses {format_odds(result.loss)} against the best possible "
                f"{format_odds(best.loss)}: a gap of {gap}."
            )
        return (
            f"It wins {format_odds(result.win)} against the best possible {format_odds(best.win)}: "
            f"a gap of {gap}, and {format_percent(result.win / best.win)} of that rate."
        )


class Score(Objective):
    """Maximise the mean score, and break ties by the chance of clearing the current stage."""

    chance_first = False
    chance_columns = (ValueColumn.STAGE_LOSS, ValueColumn.STAGE_CLEAR)
    result_name = "Score"

    def solver_inputs(self, run_map: RunMap) -> SolverInputs:
        carried_over = CarriedOver(failure=False, success=False, points=True)
        gains = run_map.gains.astype(np.float64)
        return SolverInputs(_stage_end_values(run_map), carried_over, gains)

    def rewards(self, run_map: RunMap) -> Floats:
        return run_map.gains.astype(np.float64)

    def hand_values(self, node_values: NodeValues, situations: slice) -> Floats:
        return node_values.after_each_hand(situations)[..., ValueColumn.SCORE]

    def expected_result(self, values: Floats, total: int) -> Floats:
        return values[..., ValueColumn.SCORE] + total

    def value(self, result: Result) -> float:
        return result.mean_score

    def exact_sort_key(self, result: Result) -> tuple[float, ...]:
        return -result.mean_score, result.loss, -result.win

    def merit_ratio(self, result: Result) -> tuple[float, float]:
        return result.mean_score, 1

    def shortfall(self, result: Result, other: Result) -> float:
        return other.mean_score - result.mean_score

    def cost_text(self, cost: float, *, in_full: bool = False) -> str:
        if cost >= 0.005:  # Anything less would show as zero with two decimals.
            return format_number(cost)
        if cost >= 0.0001:
            return f"{cost:.4f}"
        return "<0.0001"

    def cost_column(self, costs: Sequence[float]) -> list[str]:
        return [self.cost_text(abs(cost)) if cost else "0" for cost in costs]

    def cost_unit(self, costs: Sequence[float]) -> str:
        return ""

    def amount_text(self, amount: float) -> str:
        return format_number(amount)

    def gap_text(self, result: Result, best: Result) -> str:
        return (
            f"It scores {format_number(result.mean_score)} against the best possible "
            f"{format_number(best.mean_score)}: a gap of {format_number(self.gap(result, best))}."
        )


class Reach(Objective):
    """Maximise the chance that the run's final total, won or lost, is at least a goal."""

    def succeeds(self, run_map: RunMap) -> Flags:
        return np.asarray(run_map.totals >= self.goals[0])

    def chances(self, result: Result) -> tuple[float, float]:
        return goal_chances(result, self.goals[0])


WIN = Win("win", "optimal", "chance of winning", column="win")
SCORE = Score("score", "optimal-score", "mean score", column="mean_score")
OBJECTIVES = {objective.name: objective for objective in (WIN, SCORE)}

_REACH_USAGE = "reach-N, as reach-10000"


def read_objective(name: object) -> Objective:
    """Return the objective that a user has named, or raise an error that lists the choices."""
    reach = read_reach(name)
    if reach is not None:
        return reach
    return OBJECTIVES[match_name(name, OBJECTIVES, "objective", otherwise=_REACH_USAGE)]


def read_reach(name: object) -> Objective | None:
    """Return the objective for a name like `reach-10000`, or None for any other kind of name."""
    match = _REACH_PATTERN.fullmatch(str(name))
    if match is None:
        return None
    with prefix_errors(f"{name!r} must be {_REACH_USAGE}"):
        goal = read_goal(match[1].strip())
    standard_name = f"reach-{goal}"  # It names both the objective and its best policy.
    return Reach(
        standard_name,
        standard_name,
        f"chance of reaching {goal:,}",
        column="chance",
        heading=f"Reaches {goal:,}",
        goals=(goal,),
    )


def _stage_end_values(run_map: RunMap) -> Floats:
    """Return the solver's end values for which success means clearing the current stage."""
    end_values = np.zeros((run_map.node_count, 3))
    failure, success, _ = end_values.T  # These are views of the columns.
    failure[run_map.lost_nodes] = 1
    success[run_map.cleared_nodes] = 1
    return end_values

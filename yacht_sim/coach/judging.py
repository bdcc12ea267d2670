"""Measure a run against best play: what each keep cost, and what the run was worth at each point.

A run's value is the result that best play would average from where it stands, without knowing the
dice to come. A keep's cost is how far it lowers that value, which is zero for a best keep. Once a
goal or a win is out of reach, every keep has the same value, so it is judged by the mean score.

Values come from the solver's `SolvedMap`, called `best` here. It numbers every situation (the
stage, plays left, stage score and relics as a play begins), and holds the best keeps for each.
"""

from dataclasses import dataclass, replace
from statistics import fmean

from yacht_sim.base.arrays import Floats
from yacht_sim.base.errors import YachtError
from yacht_sim.coach.reasons import reason
from yacht_sim.game.dice import Dice, Faces, faces_at
from yacht_sim.game.engine import Awaits, Run
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import KEEP_INDEX
from yacht_sim.strategy.objectives import SCORE
from yacht_sim.strategy.occupancy import compute_occupancy
from yacht_sim.strategy.scores import compute_score_distribution
from yacht_sim.strategy.single_play import keep_values
from yacht_sim.strategy.solution import rank_keeps
from yacht_sim.strategy.solver import SolvedMap, solve_rules_cached


@dataclass(frozen=True)
class Decision:
    """One keep that the player made, beside the best one.

    If the goal or the win was already out of reach, `cost` is zero, and `best` and `reason` go by
    the mean score.
    """

    stage: int
    play: int
    rerolls_left: int
    dice: Dice
    kept: Faces
    best: Faces  # `kept` itself if that is as good as any
    cost: float
    random_cost: float = 0.0  # the mean cost of all the keeps that could have been made
    reason: str = ""  # why `best` is better
    out_of_reach: bool = False
    points_cost: float = 0.0  # if out of reach, the mean score that the keep gave up
    random_points_cost: float = 0.0  # the mean of that over all the keeps


def is_mistake(decision: Decision) -> bool:
    return decision.cost > 0 or decision.points_cost > 0


def judge_keep(point: Run, kept: Faces, best: SolvedMap) -> Decision:
    state = point.state
    options = rank_keeps(best, state)
    if best.objective.chance_first and options[0].success == 0:
        for_score = judge_keep(point, kept, solve_rules_cached(point.rules, SCORE))
        return replace(
            for_score,
            cost=0.0,
            random_cost=0.0,
            out_of_reach=True,
            points_cost=for_score.cost,
            random_points_cost=for_score.random_cost,
        )
    chosen = next(option for option in options if option.keep == kept)
    return Decision(
        stage=state.stage,
        play=point.rules.plays - state.plays_left + 1,
        rerolls_left=state.rerolls_left,
        dice=point.rolls[-1],
        kept=kept,
        best=options[0].keep if chosen.cost else kept,
        cost=chosen.cost,
        random_cost=fmean(option.cost for option in options),
        reason=reason(best, state, options, chosen) if chosen.cost else "",
    )


def value_of_run(run: Run, best: SolvedMap) -> float:
    """Return the result that best play averages from an unfinished run."""
    if run.awaits is Awaits.RELIC:
        chances = run.rules.relics.chances(run.situation.relics)
        return sum(
            chance * value_of_run(run.take(relic), best) for relic, chance in chances.items()
        )
    # The value is that of a keep: the best one if a decision is due, or else the one just made.
    # A play's first roll counts as a reroll that keeps nothing.
    if run.awaits is Awaits.DECISION:
        keep = best.keep(run.state)
        rerolls_after = run.state.rerolls_left - 1
    else:
        keep = faces_at(run.keeps[-1], run.rolls[-1]) if run.keeps else ()
        rerolls_after = run.rules.rerolls - len(run.keeps)
    situation, hand_values = _hand_values(run, best)
    arrays = best.policy_arrays
    # The result is indexed by [situation, rerolls left after this one, keep].
    values = keep_values(arrays.keeps([situation]), hand_values[None], arrays.map.hand_of_roll)
    return float(values[0, rerolls_after, KEEP_INDEX[keep]])


def value_of_finished_run(before_last_step: Run, run: Run, best: SolvedMap) -> float:
    """Return a finished run's result, which is the value of its last hand."""
    _, hand_values = _hand_values(before_last_step, best)
    return float(hand_values[HANDS.index(run.plays[-1].hand)])


def _hand_values(run: Run, best: SolvedMap) -> tuple[int, Floats]:
    """Return the number of the run's situation, and the value of ending this play on each hand."""
    situation = best.policy_arrays.map.node_of(run.situation, run.total)
    assert situation is not None
    return situation, best.objective.expected_result(
        best.node_values.after_each_hand(situation), run.total
    )


def percentile_of_total(run: Run, best: SolvedMap) -> float | None:
    """Return the percentage of best-played runs that score less, counting ties as half."""
    if not run.finished:
        return None
    try:
        scores, chances = compute_score_distribution(
            compute_occupancy(best.policy_arrays.map, best.policy_arrays.hand_chances())
        )
    except YachtError:  # these rules have too many possible scores to list
        return None
    return 100 * float(chances[scores < run.total].sum() + chances[scores == run.total].sum() / 2)

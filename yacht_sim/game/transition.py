"""The game's state transition: what scoring a hand does to a run. It is written nowhere else.

The engine calls these functions with plain numbers, to take one step of one run.
`strategy/runmap.py` calls them with arrays, to build the run map: a table of everywhere that a run
can stand between plays, and where each hand leads from there. The solver, the evaluator, the
simulator and the planner read only that map, so a scoring rule that is added here reaches them all.

To work on arrays too, the code uses `&`, `|` and multiplication by a flag in place of `if`.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from yacht_sim.game.hands import Scores

ScalarOrArray: TypeAlias = Any


class ScoringRules:
    """The settings that this module reads. `Rules` checks them and gives them their values."""

    targets: tuple[int, ...]
    plays: int
    scores: Scores
    use_all_plays: bool
    stage_bonus: int
    spare_play_bonus: int


class Situation(NamedTuple):
    """Where a run stands as a play begins."""

    stage: int
    plays_left: int  # in this stage, counting the play that is beginning
    score: int  # so far in this stage
    multiplier: int
    relics: tuple[int, ...]  # the multipliers of the relics held, sorted


class ScoredHand(NamedTuple):
    """What scoring a hand earns, and how the stage stands afterwards."""

    gain: ScalarOrArray  # counts towards the stage's target and the run's total
    bonus: ScalarOrArray  # counts towards the total alone
    plays_left: ScalarOrArray
    score: ScalarOrArray
    cleared: ScalarOrArray
    lost: ScalarOrArray


def opening_situation(rules: ScoringRules) -> Situation:
    """Return the situation in which every run begins."""
    return Situation(stage=1, plays_left=rules.plays, score=0, multiplier=1, relics=())


def score_hand(
    rules: ScoringRules,
    stage: ScalarOrArray,
    plays_left: ScalarOrArray,
    score: ScalarOrArray,
    multiplier: ScalarOrArray,
    hand: ScalarOrArray,
) -> ScoredHand:
    """Use up a play to score a hand, which is given by its index in `HANDS`."""
    gain = _look_up(rules.scores.points, hand) * multiplier
    plays_left = plays_left - 1  # not `-=`, which would change the caller's array
    score = score + gain
    cleared, lost = judge_stage(rules, stage, plays_left, score)
    bonus = cleared * (rules.stage_bonus + rules.spare_play_bonus * plays_left)
    return ScoredHand(gain, bonus, plays_left, score, cleared, lost)


def judge_stage(
    rules: ScoringRules, stage: ScalarOrArray, plays_left: ScalarOrArray, score: ScalarOrArray
) -> tuple[ScalarOrArray, ScalarOrArray]:
    """Return whether the stage is cleared, and whether it is lost. If neither, it goes on."""
    target = _look_up(rules.targets, stage - 1)
    out_of_plays = plays_left == 0
    may_end = out_of_plays | (not rules.use_all_plays)
    cleared = may_end & (score >= target)
    lost = out_of_plays & (score < target)
    return cleared, lost


def next_stage(rules: ScoringRules, cleared: Situation) -> Situation:
    """Return the situation at the start of the next stage, before any new relic is taken.

    The result must not depend on the score or the plays left when the stage was cleared, because
    the run map treats all the ways of clearing a stage as leading to the same place.
    """
    return Situation(cleared.stage + 1, rules.plays, 0, cleared.multiplier, cleared.relics)


def take_relic(situation: Situation, relic: int) -> Situation:
    stage, plays_left, score, multiplier, held = situation
    return Situation(stage, plays_left, score, multiplier * relic, tuple(sorted((*held, relic))))


def points_needed(
    rules: ScoringRules, stage: ScalarOrArray, score: ScalarOrArray, multiplier: ScalarOrArray
) -> ScalarOrArray:
    """Return the hand points that would bring the score to the target, or 0 if it is there."""
    shortfall = _look_up(rules.targets, stage - 1) - score
    points = -(-shortfall // multiplier)  # divides and rounds up
    return points * (shortfall > 0)


def _look_up(values: tuple[int, ...], index: ScalarOrArray) -> ScalarOrArray:
    """Return `values[index]`, where `index` may be an array."""
    return np.array(values)[index] if isinstance(index, np.ndarray) else values[index]

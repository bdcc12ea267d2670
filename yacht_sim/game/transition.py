"""What scoring a hand does to a run. This is written nowhere else.

The engine takes one step at a time. The run map takes every step at once, and the solver, the
evaluator, the simulator and the planner read only the map.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from yacht_sim.game.hands import Scores

# One value for the engine, or an array of them for the map: so `&` and `|` stand in for `if`.
Many: TypeAlias = Any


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
    plays_left: int
    score: int
    multiplier: int
    relics: tuple[int, ...]


class Scored(NamedTuple):
    gain: Many  # counts towards the stage's target and the run's total
    bonus: Many  # counts towards the total alone
    plays_left: Many
    score: Many
    cleared: Many
    lost: Many


def opening(rules: ScoringRules) -> Situation:
    return Situation(1, rules.plays, 0, 1, ())


def score_hand(
    rules: ScoringRules, stage: Many, plays_left: Many, score: Many, multiplier: Many, hand: Many
) -> Scored:
    """Confirm the hand whose number in `HANDS` is `hand`."""
    gain = _pick(rules.scores.points, hand) * multiplier
    plays_left, score = plays_left - 1, score + gain
    cleared, lost = judge_stage(rules, stage, plays_left, score)
    bonus = cleared * (rules.stage_bonus + rules.spare_play_bonus * plays_left)
    return Scored(gain, bonus, plays_left, score, cleared, lost)


def judge_stage(
    rules: ScoringRules, stage: Many, plays_left: Many, score: Many
) -> tuple[Many, Many]:
    """Whether the stage is cleared, and whether it is lost. If neither, it goes on."""
    target, spent = _pick(rules.targets, stage - 1), plays_left == 0
    judged = spent | (not rules.use_all_plays)
    return judged & (score >= target), spent & (score < target)


def next_stage(rules: ScoringRules, cleared: Situation) -> Situation:
    """The next stage's start, before any relic. It cannot depend on how this one was cleared."""
    return Situation(cleared.stage + 1, rules.plays, 0, cleared.multiplier, cleared.relics)


def take_relic(situation: Situation, relic: int) -> Situation:
    stage, plays_left, score, multiplier, held = situation
    return Situation(stage, plays_left, score, multiplier * relic, tuple(sorted((*held, relic))))


def points_needed(rules: ScoringRules, stage: Many, score: Many, multiplier: Many) -> Many:
    """The hand points that would bring the stage's score to its target; 0 once it is there."""
    short = _pick(rules.targets, stage - 1) - score
    return -(-short // multiplier) * (short > 0)


def _pick(values: tuple[int, ...], index: Many) -> Many:
    return np.array(values)[index] if isinstance(index, np.ndarray) else values[index]

"""Value the plays that run past the known dice, as happens when only part of a day was seen.

The planner (`search.py`) values each situation (stage, plays left, score and relics) at each slot,
which is a position in the day's sequence of dice. Once a throw shows an unknown die, the rest of
that play is left to chance. Its value is the expected value under the policy that maximises the
chance of winning with random dice. The player still chooses how to get there: which known dice to
hold, and how many rerolls to have left.

After such a play the slot is unknown too, unless the game takes a new seed at the next play or
stage, which fixes the slot again. The last column of a stage's values stands for an unknown slot,
at which no die is known.

A value has three parts, each counted to the end of the run: stages missed, points and rerolls.
"""

from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.daily.planner.hand_groups import HandGroups
from yacht_sim.daily.planner.kernels import POINTS, REROLLS, STAGES_MISSED
from yacht_sim.daily.planner.play_outcomes import NO_KEEP_SEQUENCE, PlayOutcomes
from yacht_sim.daily.recipes.layout import play_width
from yacht_sim.game.lattice import FIRST_FIVE_DICE_KEEP
from yacht_sim.strategy.objectives import WIN
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.single_play import keep_values
from yacht_sim.strategy.solver import solve_map_cached

# The expected number of stages missed is compared to this many decimal places. Otherwise the plan
# would give up thousands of points to avoid one loss in 1e15.
RISK_DIGITS = 9

UNKNOWN_SLOT = -1  # the last column of a stage's values


class ChancePlays(NamedTuple):
    """For one situation, the best play that meets an unknown die, by the slot where it starts."""

    keep_sequences: Ints  # up to the unknown die; `NO_KEEP_SEQUENCE` where there is no such play
    stages_missed: Floats  # expected over the rest of the run
    points: Floats  # expected over the rest of the run


def value_chance_plays(
    run_map: RunMap,
    hand_groups: HandGroups,
    outcomes: PlayOutcomes,
    situation: int,
    values: Floats,
    row: int,
) -> ChancePlays:
    """Find a situation's best play into the unknown dice from each slot, and store its value.

    `values[row, part, slot]` is the stage's table of values, and its later rows must be solved
    already. This writes to the situation's `row`, where plays on known dice can then compete.
    """
    start_count = outcomes.start_count
    best_keeps = np.full(start_count, NO_KEEP_SEQUENCE)
    for starts, next_slot in _group_starts_by_next_slot(outcomes):
        # A candidate is a number of rerolls left and a set of known dice. Rank them, best first.
        exact = _value_candidates(run_map, hand_groups, situation, values[:, :, next_slot])
        rounded = exact.copy()
        rounded[STAGES_MISSED] = exact[STAGES_MISSED].round(RISK_DIGITS)
        ranking = np.lexsort((rounded[REROLLS], -rounded[POINTS], rounded[STAGES_MISSED]))

        # Each start takes the best candidate that some keep sequence reaches.
        keeps = outcomes.keeps_to_unknown[starts - outcomes.first_uncertain_slot]
        keeps = keeps.reshape(len(starts), -1)  # [start, candidate]
        best = ranking[(keeps[:, ranking] != NO_KEEP_SEQUENCE).argmax(axis=1)]
        best_keeps[starts] = keeps[np.arange(len(starts)), best]
        has_play = best_keeps[starts] != NO_KEEP_SEQUENCE
        values[row][:, starts[has_play]] = rounded[:, best[has_play]]

    # The last start has no known die, so every later slot has the same value.
    values[row, :, start_count:] = values[row, :, start_count - 1 : start_count]
    # `exact` and `best` are left from the loop's last pass, which ended with that last start.
    # Store its value unrounded for the unknown slot: nothing is compared there, and rounding
    # errors would add up to noise that breaks ties.
    values[row, :, UNKNOWN_SLOT] = exact[:, best[-1]]
    return ChancePlays(
        keep_sequences=best_keeps,
        stages_missed=values[row, STAGES_MISSED, :start_count].copy(),
        points=values[row, POINTS, :start_count].copy(),
    )


def _group_starts_by_next_slot(outcomes: PlayOutcomes) -> list[tuple[Ints, int]]:
    """Return the starts that can meet an unknown die, paired with where the next play starts.

    The last pair always ends with the last start, and leads to `UNKNOWN_SLOT`.
    """
    starts = np.arange(outcomes.first_uncertain_slot, outcomes.start_count)
    width = play_width(outcomes.rules)
    plays_have_fixed_starts = outcomes.layout.next_play_start(outcomes.rules, 1) == width
    if not plays_have_fixed_starts:
        return [(starts, UNKNOWN_SLOT)]
    pairs = [(np.array([start]), start + width) for start in starts[starts % width == 0]]
    return [*pairs, (starts[-1:], UNKNOWN_SLOT)]


def _value_candidates(
    run_map: RunMap, hand_groups: HandGroups, situation: int, next_values: Floats
) -> Floats:
    """Return the expected value of each throw that shows unknown dice, by [part, candidate].

    The candidates are the pairs (rerolls left after the throw, unordered set of known dice),
    flattened. `next_values[row, part]` is the value of each row that the play can lead to.
    """
    after_hand = next_values[hand_groups.next_rows[situation]]
    missed_by_hand = after_hand[:, STAGES_MISSED]
    points_by_hand = after_hand[:, POINTS] + run_map.gains[situation]

    # The same policy is evaluated twice, once for the stages missed and once for the points.
    policy = solve_map_cached(run_map, WIN).policy_arrays.keeps([situation, situation])
    payoffs = np.array([missed_by_hand, points_by_hand])
    expected = keep_values(policy, payoffs, run_map.hand_of_roll)
    stages_missed, points = expected[:, :, :FIRST_FIVE_DICE_KEEP].reshape(2, -1)
    rerolls_made = np.arange(run_map.rules.rerolls, -1, -1).repeat(FIRST_FIVE_DICE_KEEP)
    return np.array([stages_missed, points, rerolls_made])

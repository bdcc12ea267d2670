"""Build the look-up tables from which the environments' kernel steps a run.

The rules, the rewards and the observations are all worked out here in advance, so that a step only
draws random bits and reads arrays. A comment such as `[situation, hand]` says how an array is
indexed. A situation is where a run stands as a play begins: its stage, plays left, score and
relics. A node is a situation or the end of a stage, and the run map numbers them all. A roll is one
of the 252 sets of five faces, and a draw is 32 random bits.

The tables for dice and relics are the simulator's, so that a seed gives the same runs in both.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.env.observations import (
    REROLLS_LEFT_ENTRY,
    ROLL_PART_WIDTH,
    distinct_actions,
    observe,
)
from yacht_sim.game.lattice import ROLLS, keep_of_action
from yacht_sim.simulation.kernel_tables import build_draw_tables, build_next_queue, throw_tables
from yacht_sim.strategy.objectives import Objective
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.states import states_at


class StepTables(NamedTuple):
    """All that `kernels.step_runs` reads of the rules and the objective."""

    rerolls: int

    # Rolling the dice and drawing a relic. `simulation/kernel_tables.py` says more of these.
    first_roll_counters: Ints  # [situation] identifies the draw for the play's first roll
    relic_counters: Ints  # [situation] identifies the draw for the stage's relic
    relic_thresholds: Ints  # [situation, relic] a draw above this picks a later relic
    packed_keeps: Ints  # [roll, action] the range of `roll_of_throw` that the action can lead to
    roll_of_throw: Ints  # for each keep in turn, the roll made by each throw of the other dice

    # Scoring a hand.
    hand_of_roll: Ints  # [roll]
    gains: Ints  # [situation, hand] what it adds to the run's total
    rewards: Floats  # [situation, hand]
    links: Ints  # [situation, hand] the node of the run map that it leads to
    next_situation: Ints  # [node, relic] a number past the last situation means the run is over

    # What the agent is shown.
    roll_observations: Floats  # [rerolls left, roll, entry] the first part of an observation
    situation_observations: Floats  # [situation, entry] the rest of it
    masks: Ints  # [roll, 4] the 32 one-byte flags of the action mask, as 64-bit words


def build_step_tables(run_map: RunMap, objective: Objective) -> StepTables:
    draws = build_draw_tables(run_map)
    throws = throw_tables()
    return StepTables(
        rerolls=run_map.rules.rerolls,
        first_roll_counters=_writable_copy(draws.first_roll_counters),
        relic_counters=_writable_copy(draws.relic_counters),
        relic_thresholds=_writable_copy(draws.relic_thresholds),
        packed_keeps=_writable_copy(throws.packed_keeps[keep_of_action()]),
        roll_of_throw=_writable_copy(throws.roll_of_throw),
        hand_of_roll=_writable_copy(run_map.hand_of_roll),
        gains=_writable_copy(run_map.gains),
        rewards=_writable_copy(objective.rewards(run_map)),
        links=_writable_copy(run_map.successors),
        next_situation=_writable_copy(build_next_queue(run_map)),
        roll_observations=_writable_copy(_observe_rolls(run_map, objective)),
        situation_observations=_writable_copy(_observe_situations(run_map, objective)),
        masks=_writable_copy(distinct_actions().view(np.uint64)),
    )


def _writable_copy(array: NDArray[Any]) -> NDArray[Any]:
    """Return a writable, C-ordered copy, as an unpickled environment's arrays would be.

    Numba compiles separately for read-only arrays, so this lets one compiled kernel serve both.
    """
    return np.array(array, order="C")


def _observe_rolls(run_map: RunMap, objective: Objective) -> Floats:
    """Return the first part of an observation, which is the same in every situation."""
    rolls = np.arange(len(ROLLS))
    # Observe every roll in situation 0 with one reroll left, and then vary the rerolls left.
    states = states_at(run_map, np.zeros_like(rolls), rolls)
    by_roll = observe(states, objective.goals)[:, :ROLL_PART_WIDTH]

    rerolls_left = np.arange(run_map.rules.rerolls + 1)
    by_rerolls_and_roll = np.repeat(by_roll[None], len(rerolls_left), axis=0)
    by_rerolls_and_roll[..., REROLLS_LEFT_ENTRY] = rerolls_left[:, None]
    return by_rerolls_and_roll


def _observe_situations(run_map: RunMap, objective: Objective) -> Floats:
    """Return the rest of an observation, which is the same for every roll."""
    situations = np.arange(len(run_map))
    states = states_at(run_map, situations, np.zeros_like(situations))
    return observe(states, objective.goals)[:, ROLL_PART_WIDTH:]

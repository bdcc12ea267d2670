"""A run map laid out as the arrays that the environments' kernel reads."""

from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.env.observations import PLAY_WIDTH, REROLLS_LEFT, distinct_actions, observe
from yacht_sim.game.lattice import ROLLS, keep_of_action
from yacht_sim.simulation.track import arrivals_of, draws_of, landing_words
from yacht_sim.strategy.objectives import Objective
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.states import states_at


class Board(NamedTuple):
    rerolls: int
    play_keys: Ints  # these three as in the simulator's track
    relic_keys: Ints
    cuts: Ints
    arrivals: Ints  # [place, relic] a situation, or a higher number if the run is over
    roll_at: Ints
    words: Ints  # [roll, action]
    hand_of_roll: Ints
    links: Ints
    gains: Ints
    rewards: Floats  # [situation, hand]
    plays_seen: Floats  # [rerolls left, roll] the start of an observation
    situations_seen: Floats  # [situation] and the rest
    masks: Ints  # [roll] the distinct actions, eight flags to a number


def lay_board(run_map: RunMap, objective: Objective) -> Board:
    """Every array is a writable copy, as after pickling, so that one compiled kernel serves."""
    (roll_at, words), rerolls = landing_words(), run_map.rules.rerolls
    situations, rolls = np.arange(len(run_map)), np.arange(len(ROLLS))
    plays = observe(states_at(run_map, rolls * 0, rolls), objective.goals)[:, :PLAY_WIDTH]
    plays = np.repeat(plays[None], rerolls + 1, axis=0)
    plays[..., REROLLS_LEFT] = np.arange(rerolls + 1)[:, None]
    arrays: tuple[Any, ...] = (
        *draws_of(run_map),
        arrivals_of(run_map),
        roll_at,
        words[keep_of_action()],
        run_map.hand_of_roll,
        run_map.links,
        run_map.gains,
        objective.rewards(run_map),
        plays,
        observe(states_at(run_map, situations, situations * 0), objective.goals)[:, PLAY_WIDTH:],
        distinct_actions().view(np.uint64),
    )
    return Board(rerolls, *(np.array(array, order="C") for array in arrays))

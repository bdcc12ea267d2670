"""What an agent is shown at a decision: an observation, and a mask of the distinct actions.

An observation is a flat row of whole numbers, stored as floats:

    0 to 4     the dice, sorted
    5          the rerolls left
    6          the points of the hand showing, before the multiplier
    7          the points needed to reach the stage's target, also before the multiplier
    8 to 11    the stage, the plays left, the stage's score so far, and the multiplier
    12 on      how many are held of each kind of relic, the smallest multiplier first
    last       how far the run's total is short of the goal, if the objective has one

An action is a number from 0 to 31, whose bit i keeps die i of the sorted dice.
"""

import functools
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.game.lattice import ACTION_COUNT, ROLLS, keep_of_action
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.states import States

REROLLS_LEFT_ENTRY = 5
ROLL_PART_WIDTH = 7  # Entries 0 to 6 change with the roll; the rest last for a whole play.

_FIELDS = "dice", "rerolls_left", "points", "needed", "stage", "plays_left", "score", "multiplier"

# Read as a number in base seven, each sorted roll has a code of its own. The codes rise in the
# order of `ROLLS`, so a binary search finds a roll's index.
_PLACE_VALUES = 7 ** np.arange(4, -1, -1)
_ROLL_CODES = np.array(ROLLS) @ _PLACE_VALUES


def observe(states: States, goals: tuple[int, ...]) -> Floats:
    """Return the observation of each state in a batch, one to a row."""
    columns = [getattr(states, name) for name in _FIELDS]
    for relic in sorted(set(states.rules.relics.multipliers)):
        columns.append((states.relics == relic).sum(axis=1))
    for goal in goals:
        columns.append((goal - states.total).clip(min=0))
    return np.column_stack(columns).astype(_observation_dtype(states.rules, goals))


@functools.lru_cache(maxsize=16)
def _observation_dtype(rules: Rules, goals: tuple[int, ...]) -> type[np.floating[Any]]:
    """Return float32, which neural networks want, unless it could not hold every entry exactly."""
    run_map = map_run(rules)
    largest_entry = max(run_map.multipliers.max(), run_map.scores.max(), *rules.targets, *goals)
    # A float32 holds every whole number up to 2**24 exactly.
    return np.float32 if largest_entry <= 2**24 else np.float64


def action_masks(observations: Any) -> Flags:
    """Mark one action for each distinct keep. Among equal dice, that action keeps the leftmost.

    Args:
        observations: One observation, or a batch of them.

    Returns:
        32 flags for each observation, one for each action.

    >>> import yacht_sim as ys
    >>> ys.env.action_masks([6, 6, 6, 6, 6]).nonzero()[0].tolist()
    [0, 1, 3, 7, 15, 31]
    """
    return distinct_actions().take(roll_indices(observations), axis=0)


@functools.cache
def distinct_actions() -> Flags:
    """Return, by [roll, action], whether it is the lowest action that keeps those faces."""
    keeps = keep_of_action()
    same_keep = keeps[:, :, None] == keeps[:, None, :]  # [roll, action, other action]
    lowest_equivalent_action = same_keep.argmax(axis=2)  # `argmax` finds the first True.
    return make_read_only(np.asarray(lowest_equivalent_action == np.arange(ACTION_COUNT)))


def roll_indices(observations: Any) -> Ints:
    """Return the index in `ROLLS` of the dice in one observation, or in each of a batch."""
    dice = np.atleast_1d(observations)[..., :5]
    if dice.shape[-1] == 5 and dice.dtype.kind in "iuf":
        codes = dice @ _PLACE_VALUES
        rolls = _ROLL_CODES.searchsorted(codes).clip(max=len(ROLLS) - 1)
        if (_ROLL_CODES[rolls] == codes).all():
            return np.asarray(rolls)
    raise YachtError(
        "an observation starts with five sorted dice, and these do not. "
        "Pass them as the environment gave them, before any scaling."
    )

"""What an agent sees: a row of numbers for each decision."""

import functools
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.lattice import ACTIONS, ROLLS, keep_of_action
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.states import States

REROLLS_LEFT, PLAY_WIDTH = 5, 7  # the entries past `PLAY_WIDTH` tell the situation

_FIELDS = "dice", "rerolls_left", "points", "needed", "stage", "plays_left", "score", "multiplier"
_PLACE_VALUES = 7 ** np.arange(4, -1, -1)
_ROLL_CODES = np.array(ROLLS) @ _PLACE_VALUES  # rising


def observe(states: States, goals: tuple[int, ...]) -> Floats:
    """The fields, then how many of each relic are held, then the points short of any goal."""
    columns = [getattr(states, name) for name in _FIELDS]
    columns += [
        (states.relics == r).sum(axis=1) for r in sorted({*states.rules.relics.multipliers})
    ]
    columns += [(goal - states.total).clip(0) for goal in goals]
    return np.column_stack(columns).astype(_exact_type(states.rules, goals))


@functools.lru_cache(maxsize=16)
def _exact_type(rules: Rules, goals: tuple[int, ...]) -> type[np.floating[Any]]:
    """Networks want single precision, which holds whole numbers only up to 2 ** 24."""
    run_map = map_run(rules)
    most = max(run_map.multipliers.max(), run_map.scores.max(), *rules.targets, *goals)
    return np.float32 if most <= 2**24 else np.float64


def action_masks(observations: Any) -> Flags:
    """Mark one action for each distinct keep: the one that keeps the leftmost of dice alike.

    Args:
        observations: One observation, or a batch of them.

    Returns:
        32 flags for each.

    >>> import yacht_sim as ys
    >>> ys.env.action_masks([6, 6, 6, 6, 6]).nonzero()[0].tolist()
    [0, 1, 3, 7, 15, 31]
    """
    return distinct_actions().take(rolls_shown(observations), axis=0)


@functools.cache
def distinct_actions() -> Flags:
    """[roll, action]"""
    keeps = keep_of_action()
    firsts = (keeps[:, :, None] == keeps[:, None, :]).argmax(axis=2)
    return frozen(np.asarray(firsts == np.arange(ACTIONS)))


def rolls_shown(observations: Any) -> Ints:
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

"""Policies that answer for many states at once."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.base.user_code import FileFunction
from yacht_sim.game.lattice import ACTIONS, ROLL_INDEX, keep_of_action
from yacht_sim.game.policy import as_answer, policy_name
from yacht_sim.game.state import State
from yacht_sim.strategy.plays import Mixes
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.states import States, padded_relics
from yacht_sim.strategy.totalmap import Goals, split

_BITS = np.array([1, 2, 4, 8, 16], np.uint8)
_SUM_SLACK = 1e-5  # a wide softmax in single precision is this far from 1


class Batched:
    """With `goals`, it is shown one total for all those that the goals do not tell apart."""

    def __init__(self, function: Callable[..., Any], goals: Goals = None) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function, self.name, self.goals = function, policy_name(function), goals

    def __call__(self, state: State | States, *values: Any, **named: Any) -> Any:
        if isinstance(state, States):  # one batched policy may build on another
            return self.function(state, *values, **named)
        states = States(state.rules, 1, functools.partial(self._field_of_one, state))
        answer = self.function(states, *values, **named)
        return as_answer(read_answer(answer, np.array([ROLL_INDEX[state.dice]]), self).choice(0))

    def __repr__(self) -> str:
        return f"<batched policy {self.name}>"

    def _field_of_one(self, state: State, name: str) -> Any:
        if name == "total" and self.goals:
            run_map = split(map_run(state.rules), self.goals)
            if (at := run_map.find(state)) is not None:
                return run_map.totals[[at]]
        value = getattr(state, name)
        return np.array([padded_relics(state.rules, value) if name == "relics" else value])


def batched(function: Callable[..., Any]) -> Batched:
    """Make a policy of a function that decides many states at once. It serves as a decorator too.

    Args:
        function: Takes a state whose fields are arrays, with `dice` n by 5. It returns an n by 5
            mask that is true for the dice to keep, or n rows of 32 probabilities, where bit i of
            a column's number keeps die i. Each row must be decided on its own.

    Returns:
        A policy like any other.

    >>> import yacht_sim as ys
    >>> sixes = ys.batched(lambda state: state.dice == 6)
    >>> round(ys.evaluate(sixes, "no-relics").mean_score, 2)
    29.42
    """
    if not callable(function):
        raise YachtError(f"batched takes a function of the state, not {function!r}.")
    return Batched(function)


def batched_within(policy: object) -> Batched | None:
    if isinstance(policy, functools.partial | FileFunction):
        return batched_within(policy.func)
    return policy if isinstance(policy, Batched) else None


def read_answer(answer: Any, rolls: Ints, policy: object) -> Mixes:
    """The choice for each of `rolls`, from masks or from probabilities."""
    rows = as_array(answer)
    if rows.shape == (len(rolls), 5) and (rows.dtype == bool or np.isin(rows, (0, 1)).all()):
        actions = rows.astype(bool, copy=False).view(np.uint8) @ _BITS
        keeps = keep_of_action().take(rolls * ACTIONS + actions)[:, None]
        return Mixes(keeps, np.broadcast_to(1.0, keeps.shape))
    if rows.shape == (len(rolls), ACTIONS) and rows.dtype.kind in "biuf":
        return _by_keep(_checked_chances(rows.astype(np.float64), policy), rolls)
    raise PolicyError(
        f"the batched policy {policy_name(policy)!r} returned {answer_text(answer)}. It must "
        f"return a mask of shape ({len(rolls)}, 5), like state.dice, that is True for each die to "
        f"keep, or probabilities of shape ({len(rolls)}, {ACTIONS})."
    )


def as_array(answer: Any) -> Any:
    try:
        return np.asarray(answer)
    except (TypeError, ValueError, RuntimeError):  # ragged, or a tensor that NumPy may not read
        return np.empty((), object)


def answer_text(answer: Any) -> str:
    rows = as_array(answer)
    return (
        f"{rows.dtype} of shape {rows.shape}" if rows.ndim else " ".join(f"{answer!r:.60}".split())
    )


def _checked_chances(rows: Floats, policy: object) -> Floats:
    least, sums = rows.min(axis=1), rows.sum(axis=1)
    for row in np.flatnonzero(~((least >= 0) & (abs(sums - 1) <= _SUM_SLACK)))[:1]:
        raise PolicyError(
            f"the policy {policy_name(policy)!r} returned a row that sums to {sums[row]:.7g} and "
            f"whose least entry is {least[row]:.3g}. Probabilities are 0 or more and sum to 1: "
            "take the softmax of logits, or the argmax of values."
        )
    return np.asarray(rows / sums[:, None])


def _by_keep(chances: Floats, rolls: Ints) -> Mixes:
    """Add up the actions that keep the same faces."""
    keeps, slots = _distinct_keeps()
    cells = slots[rolls] + np.arange(0, chances.size, ACTIONS)[:, None]
    sums = np.bincount(cells.ravel(), chances.ravel(), chances.size)
    return Mixes(keeps[rolls], sums.reshape(chances.shape))  # type: ignore[arg-type, unused-ignore]


@functools.cache
def _distinct_keeps() -> tuple[Ints, Ints]:
    """[roll, slot]: its keeps in the lattice's order; [roll, action]: the first slot of each."""
    keeps = np.sort(keep_of_action(), axis=1)
    return keeps, (keeps[:, None, :] < keep_of_action()[:, :, None]).sum(axis=2)

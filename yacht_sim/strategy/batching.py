"""Batched policies, which decide many states in one call, and the reading of their answers.

A batched function is given a `States`, whose fields are arrays with a row for each decision. It
answers each row with a mask of the five dice to keep, or with a probability for each of the 32
actions. An action is such a mask written as a number, in which bit i keeps die i.

Either kind of answer is turned into a `Mixes`, which gives each row some slots (columns). A slot
holds one keep, as an index into the sets of faces that can be kept, and the chance of making it.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.base.user_code import FileFunction
from yacht_sim.game.lattice import ACTION_COUNT, ROLL_INDEX, keep_of_action
from yacht_sim.game.policy import as_answer, policy_name
from yacht_sim.game.state import State
from yacht_sim.strategy.numba_policies import NumbaPolicy, is_numba_function
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.single_play import Mixes
from yacht_sim.strategy.states import States, padded_relics
from yacht_sim.strategy.totalmap import Goals, split_by_total

_BIT_OF_DIE = np.array([1, 2, 4, 8, 16], np.uint8)
_SUM_TOLERANCE = 1e-5  # A wide softmax in single precision can sum this far from 1.


class Batched:
    """Wraps a batched function, so that it can also be asked about one state like any policy.

    If `goals` are given, the function cares about the run's total only as it bears on reaching
    them. It is then shown one total in place of all the totals that are equivalent for the goals.
    """

    def __init__(self, function: Callable[..., Any], goals: Goals = None) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.name = policy_name(function)
        self.goals = goals

    def __call__(self, state: State | States, *args: Any, **kwargs: Any) -> Any:
        if isinstance(state, States):  # The caller is the tabulator, or another batched policy.
            return self.function(state, *args, **kwargs)
        batch_of_one = States(state.rules, 1, functools.partial(self._field_as_array, state))
        answer = self.function(batch_of_one, *args, **kwargs)
        choices = read_answer(answer, np.array([ROLL_INDEX[state.dice]]), self)
        return as_answer(choices.choice(0))

    def __repr__(self) -> str:
        return f"<batched policy {self.name}>"

    def _field_as_array(self, state: State, name: str) -> Any:
        """Return one field of a single state, as an array with one row."""
        if name == "total" and self.goals:
            # Show the same stand-in total as tabulation does, so that the answers agree.
            run_map = split_by_total(map_run(state.rules), self.goals)
            node = run_map.node_of_state(state)
            if node is not None:
                return run_map.totals[[node]]
        if name == "relics":
            return np.array([padded_relics(state.rules, state.relics)])
        return np.array([getattr(state, name)])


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
    return Batched(NumbaPolicy(function) if is_numba_function(function) else function)


def find_batched(policy: object) -> Batched | None:
    """Return the `Batched` that a policy is or wraps, or None if it is not batched."""
    if isinstance(policy, functools.partial | FileFunction):
        return find_batched(policy.func)
    return policy if isinstance(policy, Batched) else None


def read_answer(answer: Any, rolls: Ints, policy: object) -> Mixes:
    """Check a batched policy's answer, and return a choice for each row.

    `rolls` has the index of each row's sorted roll. `policy` is used only in error messages.
    """
    rows = as_array(answer)
    if rows.shape == (len(rolls), 5) and (rows.dtype == bool or np.isin(rows, (0, 1)).all()):
        return _choices_from_masks(rows, rolls)
    if rows.shape == (len(rolls), ACTION_COUNT) and rows.dtype.kind in "biuf":  # any real numbers
        action_chances = _normalise_chances(rows.astype(np.float64), policy)
        return _choices_from_chances(action_chances, rolls)
    raise PolicyError(
        f"the batched policy {policy_name(policy)!r} returned {answer_text(answer)}. It must "
        f"return a mask of shape ({len(rolls)}, 5), like state.dice, that is True for each die to "
        f"keep, or probabilities of shape ({len(rolls)}, {ACTION_COUNT})."
    )


def as_array(answer: Any) -> Any:
    """Return the answer as an array, or an array with no dimensions if it cannot be one."""
    try:
        return np.asarray(answer)
    except (TypeError, ValueError, RuntimeError):  # It is ragged, or a tensor that forbids this.
        return np.empty((), object)


def answer_text(answer: Any) -> str:
    """Describe a bad answer in a few words, for an error message."""
    rows = as_array(answer)
    if rows.ndim:
        return f"{rows.dtype} of shape {rows.shape}"
    return " ".join(repr(answer)[:60].split())


def _choices_from_masks(masks: Any, rolls: Ints) -> Mixes:
    # The product adds up the bits of the dice kept, which gives each row's action.
    actions = masks.astype(bool, copy=False).view(np.uint8) @ _BIT_OF_DIE
    # A flat `take` is a faster form of `keep_of_action()[rolls, actions]`.
    keeps = keep_of_action().take(rolls * ACTION_COUNT + actions)[:, None]
    return Mixes(keeps, np.broadcast_to(1.0, keeps.shape))


def _normalise_chances(rows: Floats, policy: object) -> Floats:
    """Scale each row to sum to 1. Raise an error if one is not close to being probabilities."""
    least = rows.min(axis=1)
    sums = rows.sum(axis=1)
    is_valid = (least >= 0) & (abs(sums - 1) <= _SUM_TOLERANCE)  # This is false for NaN too.
    if not is_valid.all():
        row = np.flatnonzero(~is_valid)[0]
        raise PolicyError(
            f"the policy {policy_name(policy)!r} returned a row that sums to {sums[row]:.7g} and "
            f"whose least entry is {least[row]:.3g}. Probabilities are 0 or more and sum to 1: "
            "take the softmax of logits, or the argmax of values."
        )
    return np.asarray(rows / sums[:, None])


def _choices_from_chances(action_chances: Floats, rolls: Ints) -> Mixes:
    """Turn the chances of actions into those of keeps, by adding actions that keep equal faces."""
    keep_of_slot, slot_of_action = _mix_slots()
    # Number the slots of all the rows end to end, so that one `bincount` does every row's sums.
    row_starts = np.arange(0, action_chances.size, ACTION_COUNT)[:, None]
    flat_slots = (row_starts + slot_of_action[rolls]).ravel()
    sums = np.bincount(flat_slots, action_chances.ravel(), minlength=action_chances.size)
    return Mixes(
        keep_of_slot[rolls], sums.astype(np.float64, copy=False).reshape(action_chances.shape)
    )


@functools.cache
def _mix_slots() -> tuple[Ints, Ints]:
    """Return the keep in each slot, by [roll, slot], and each action's slot, by [roll, action].

    A roll's 32 slots hold the keeps of its 32 actions, sorted. Where several actions make the same
    keep, they all use the first slot that holds it.
    """
    keep_of_slot = np.sort(keep_of_action(), axis=1)
    # In a sorted row, a keep's first position is the number of keeps that are less than it.
    is_earlier_keep = keep_of_slot[:, None, :] < keep_of_action()[:, :, None]
    return keep_of_slot, is_earlier_keep.sum(axis=2)

"""Policies that answer for many states at once."""

import functools
from collections.abc import Callable
from itertools import compress, product
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Flags, Ints, frozen
from yacht_sim.base.errors import PolicyError, UnsteadyPolicyError, YachtError
from yacht_sim.base.progress import progress
from yacht_sim.base.user_code import FileFunction
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEP_INDEX, ROLLS
from yacht_sim.game.policy import policy_name
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State
from yacht_sim.strategy.playbook import Binder, Playbook
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.states import (
    OF_THE_SITUATION,
    States,
    padded_relics,
    situation_field,
    states_at,
)
from yacht_sim.strategy.totalmap import split

_BLOCK = 2**16  # rows


class Batched:
    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function, self.name = function, policy_name(function)

    def __call__(self, state: State | States, *values: Any, **named: Any) -> Any:
        if isinstance(state, States):  # one batched policy may build on another
            return self.function(state, *values, **named)
        states = States(state.rules, 1, functools.partial(_field_of_one, state))
        mask = _checked(self.function(states, *values, **named), states, self.name)
        return tuple(compress(state.dice, mask[0]))

    def __repr__(self) -> str:
        return f"<batched policy {self.name}>"


def batched(function: Callable[..., Any]) -> Batched:
    """Make a policy of a function that decides many states at once. It serves as a decorator too.

    Args:
        function: Takes a state whose fields are arrays, with `dice` n by 5, and returns an n by 5
            mask that is true for the dice to keep. Each row must be decided on its own.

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


def is_batched(policy: object) -> bool:
    if isinstance(policy, functools.partial | FileFunction):
        return is_batched(policy.func)
    return isinstance(policy, Batched)


def tabulate_batched(policy: Any, rules: Rules) -> Playbook:
    """Ask about one of each group of situations that agree in all that the policy reads.

    What it reads is found by trial: when it reads a new field, the groups are made again.
    """
    run_map, binder, read = map_run(rules), Binder(rules), set[str]()
    if not rules.rerolls:
        return binder.playbook(
            run_map, np.full(len(run_map), binder.sheet_number(np.empty(0, int)))
        )
    first, again = (_ask(policy, run_map, np.array([0]), read) for _ in range(2))
    if (first != again).any():
        raise UnsteadyPolicyError(
            f"the policy {policy_name(policy)!r} is random or has memory: it gave two masks for "
            "the same states. To choose at random, return {keep: chance} from a plain function."
        )
    while True:
        run_map = split(run_map, None) if "total" in read else run_map
        models, model_of = _groups(run_map, read)
        binder = Binder(rules)
        numbers = _ask_models(policy, run_map, models, read, binder)
        if numbers is not None:
            return binder.playbook(run_map, numbers[model_of])


def _groups(run_map: RunMap, read: set[str]) -> tuple[Ints, Ints]:
    """A model for each group, and each situation's group."""
    situations, group_of = np.arange(len(run_map)), np.zeros(len(run_map), np.int64)
    for name in sorted(read):
        for column in situation_field(run_map, name, situations).reshape(len(run_map), -1).T:
            kinds = np.unique(column, return_inverse=True)[1]
            group_of = np.unique(group_of * len(run_map) + kinds, return_inverse=True)[1]
    return np.unique(group_of, return_index=True)[1], group_of


def _ask_models(
    policy: Any, run_map: RunMap, models: Ints, read: set[str], binder: Binder
) -> Ints | None:
    """The number of each one's sheet; or none, if the policy turns out to read more."""
    known, numbers = len(read), list[int]()
    size = max(1, _BLOCK // (run_map.rules.rerolls * len(ROLLS)))
    with progress(f"Tabulating {policy_name(policy)}", len(models)) as advance:
        for start in range(0, len(models), size):
            sheets = _ask(policy, run_map, models[start : start + size], read)
            if len(read) > known:
                return None
            numbers += map(binder.sheet_number, sheets)
            advance(len(sheets))
    return np.array(numbers)


def _ask(policy: Any, run_map: RunMap, situations: Ints, read: set[str]) -> Ints:
    """Their sheets. It adds to `read` the fields of the situation that the policy reads."""
    states, name = states_at(run_map, situations), policy_name(policy)
    try:
        answer = policy(states)
    except (Exception, SystemExit) as error:
        if "total" not in vars(states) or run_map.base is not run_map:
            raise PolicyError(
                f"the batched policy {name!r} raised {type(error).__name__}: {error} for {states}. "
                "Each field of its state is a read-only array, with a row for each decision."
            ) from error
        answer = np.zeros((len(states), 5), bool)  # it is asked again, with true totals
    read |= vars(states).keys() & {*OF_THE_SITUATION, "total"}
    masks = _checked(answer, states, name).view(np.uint8) @ np.array([16, 8, 4, 2, 1], np.uint8)
    return _keep_of_mask()[np.arange(len(ROLLS)), masks.reshape(len(situations), -1, len(ROLLS))]


def _checked(answer: Any, states: States, name: str) -> Flags:
    try:
        mask = np.asarray(answer)
    except (TypeError, ValueError, RuntimeError):
        mask = np.empty((), object)
    if mask.shape == (len(states), 5) and (mask.dtype == bool or np.isin(mask, (0, 1)).all()):
        return mask.astype(bool, copy=False)
    what = f"{mask.dtype} of shape {mask.shape}" if mask.ndim else f"{answer!r:.60}"
    raise PolicyError(
        f"the batched policy {name!r} returned {what}. It must return a mask of shape "
        f"({len(states)}, 5), like state.dice, that is True for each die to keep."
    )


def _field_of_one(state: State, name: str) -> Any:
    value = getattr(state, name)
    return np.array([padded_relics(state.rules, value) if name == "relics" else value])


@functools.cache
def _keep_of_mask() -> Ints:
    """[roll, mask], with the first die as the highest bit."""
    masks = list(product((0, 1), repeat=5))
    kept: list[list[Faces]] = [[tuple(compress(roll, mask)) for mask in masks] for roll in ROLLS]
    return frozen(np.array([[KEEP_INDEX[keep] for keep in row] for row in kept], np.uint16))

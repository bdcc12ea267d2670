"""Make a policy of a function that is compiled with Numba's `@njit`.

Compiled code cannot take a `State`, so such a function names the fields that it wants as its
parameters: `def high(dice, needed)`. It is wrapped as a batched policy, which is one that decides
many states in one call. The wrapper reads just those fields, and hands them to a compiled loop that
calls the function for each row.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from yacht_sim.base.arrays import Flags, Ints
from yacht_sim.base.errors import PolicyError
from yacht_sim.base.wording import join_items
from yacht_sim.game.pasting import TERMINAL_COLOUR
from yacht_sim.game.policy import policy_name
from yacht_sim.strategy.states import FIELDS, States

NUMBA_FORM = """\
A Numba policy names the fields of the state that it reads, and returns the faces to keep or a \
mask of five:

    @numba.njit
    def high(dice, needed):
        return dice >= 4
"""

# Numba needs to see a call's arguments one by one, so the loop is written out for each function.
# `row[0]` tells the caller where it stopped if the function raises or gives a bad answer.
_LOOP = """
def fill_masks(masks, row, rolls, {parameters}):
    for i in range(len(masks)):
        row[0] = i
        if not mark_kept(function({arguments}), rolls[i], masks[i]):
            return False
    return True
"""
# How the loop gets one state's field from that field's array, if it is not just by indexing.
_ARGUMENT_CODE = {
    "hand": "str({0}[i])",
    "relics": "{0}[i][{0}[i] > 0]",  # without the zeros that pad the array
}


def is_numba_function(function: object) -> bool:
    """Return whether Numba made this function, and it is not one that can take a `State`."""
    if is_jitted(function):
        return not vars(function)["targetoptions"].get("forceobj")
    if numba.config.DISABLE_JIT and inspect.isfunction(function):
        # With that debugging switch, `@njit` leaves a function as it was.
        return "dice" in inspect.signature(function).parameters
    return type(function).__module__.startswith("numba.")


class NumbaPolicy:
    """A batched function that calls a user's Numba function for each of its states."""

    def __init__(self, function: Any) -> None:
        self.name = policy_name(function)
        if not (is_jitted(function) or inspect.isfunction(function)):
            raise _form_error(self.name, "is not made with @njit")
        parameters = inspect.signature(getattr(function, "py_func", function)).parameters
        self.__doc__ = function.__doc__
        self._names = tuple(parameters)

        # A parameter that is not a field is a setting of the policy's own, which `sweep` can vary.
        settings = [parameter for name, parameter in parameters.items() if name not in FIELDS]
        for setting in settings:
            if setting.default is setting.empty:
                problem = f"takes {setting.name!r}, which is not a field and has no default"
                raise _form_error(self.name, problem)
        self._defaults = {setting.name: setting.default for setting in settings}
        state = inspect.Parameter("_state", inspect.Parameter.POSITIONAL_ONLY)
        self.__signature__ = inspect.Signature([state, *settings])
        self._fill_masks = _write_loop(function, self._names)

    def __call__(self, states: States, /, **settings: Any) -> Flags:
        self.__signature__.bind(states, **settings)  # refuses a setting that the function lacks
        values = self._defaults | settings
        for name in self._names:
            if name in FIELDS:
                values[name] = getattr(states, name).copy()  # the function may write to it
        masks = np.zeros((len(states), 5), bool)
        row = np.zeros(1, np.int64)

        def last_call() -> str:
            fields = [name for name in self._names if name in FIELDS]
            shown = [f"{name}={getattr(states, name)[row[0]].tolist()!r}" for name in fields]
            return join_items(shown, ", ")

        arguments = [values[name] for name in self._names]
        try:
            all_valid = self._fill_masks(masks, row, states.dice, *arguments)
        except NumbaError as error:
            problem = f"cannot be compiled, or returns no array or list ({_numba_complaint(error)})"
            raise _form_error(self.name, problem) from error
        except Exception as error:
            raise PolicyError(
                f"the policy {self.name!r} raised {type(error).__name__}: {error} at "
                f"{last_call()}. It must answer in every state."
            ) from error
        if not all_valid:
            problem = f"returned neither faces that were shown nor a mask, at {last_call()}"
            raise _form_error(self.name, problem)
        return masks


def _write_loop(function: Any, names: tuple[str, ...]) -> Callable[..., bool]:
    variables = [f"argument_{position}" for position in range(len(names))]
    arguments = []
    for name, variable in zip(names, variables, strict=True):
        code = _ARGUMENT_CODE.get(name, "{0}[i]") if name in FIELDS else "{0}"
        arguments.append(code.format(variable))
    source = _LOOP.format(parameters=", ".join(variables), arguments=", ".join(arguments))
    namespace = {"function": function, "mark_kept": numba.njit(_mark_kept)}
    exec(source, namespace)
    loop: Callable[..., bool] = numba.njit(namespace["fill_masks"])
    return loop


def _mark_kept(answer: Any, dice: Ints, mask: Flags) -> bool:
    """Set the mask from one answer of the user's function. Return whether that answer was valid."""
    # Five ones could also be faces, but only of a roll of five ones, where both keep every die.
    is_mask = len(answer) == 5
    for item in answer:
        is_mask &= item == 0 or item == 1
    if is_mask:
        for die, item in enumerate(answer):
            mask[die] = item == 1
        return True

    for face in answer:
        if isinstance(face, bool):
            return False
        die = 0
        while die < 5 and (mask[die] or dice[die] != face):
            die += 1
        if die == 5:
            return False
        mask[die] = True
    return True


def _numba_complaint(error: NumbaError) -> str:
    """Return the first line of Numba's long message that says what is wrong."""
    lines = [line.strip() for line in TERMINAL_COLOUR.sub("", str(error)).splitlines()]
    causes = [line for line in lines if line and not line.startswith("Failed in ")]
    return causes[0].rstrip(":. ") if causes else type(error).__name__


def _form_error(name: str, problem: str) -> PolicyError:
    return PolicyError(
        f"the Numba policy {name!r} {problem}. {NUMBA_FORM}\n"
        f"The fields are {join_items(FIELDS, ', ')}. The dice are a sorted array, and "
        "dice[:0] keeps none of them."
    )

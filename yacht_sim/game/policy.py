"""Ask a policy for its decision, and check its answer. This module also gives policies their names.

A policy is a function from a `State` to the dice to keep. It may answer in any of these forms:

    [6, 6]                       the faces to keep, in any iterable; all five confirms the hand
    {6: 2}                       how many of each face to keep
    {(6, 6): 0.75, (): 0.25}     a mix: several keeps, each with the chance of making it

`ask_policy` turns each of them into a `Choice`, which is either a sorted tuple of faces or a `Mix`.
"""

import functools
import math
import operator
import reprlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.base.errors import PolicyError
from yacht_sim.game.dice import Dice, Faces
from yacht_sim.game.lattice import KEEP_INDEX, keeps_of
from yacht_sim.game.state import State

Answer: TypeAlias = Iterable[int] | Mapping[Faces, float]
Policy: TypeAlias = Callable[[State], Answer]

_CHANCE_SUM_TOLERANCE = 1e-6  # a softmax in single precision can miss a sum of 1 by this much
_WHAT_A_KEEP_IS = (
    "It must return the faces to keep, from those shown: [] rerolls all, and all five confirms."
)


class Mix(NamedTuple):
    """A random choice among two or more keeps, which are in the order of `lattice.KEEPS`."""

    keeps: tuple[Faces, ...]
    chances: tuple[float, ...]


Choice: TypeAlias = Faces | Mix


class _BadAnswerError(Exception):
    """Says what is wrong with an answer. `ask_policy` adds the policy and the state."""


def ask_policy(policy: Policy, state: State) -> Choice:
    """Return the policy's checked choice. If it fails or answers badly, raise a `PolicyError`."""
    try:
        answer: Any = policy(state)
        # Lists and tuples are the usual answers, so they skip the slow checks of abstract types.
        is_sequence = type(answer) is list or isinstance(answer, tuple)
        if (
            not is_sequence
            and isinstance(answer, Iterable)
            and not isinstance(answer, Mapping | str)
        ):
            # A generator runs the policy's code only as it is read, so it is read inside the `try`.
            answer = list(answer)
    except (Exception, SystemExit) as error:
        raise PolicyError(
            f"the policy {policy_name(policy)!r} raised {type(error).__name__}: {error} "
            f"at {state}. It must answer in every state."
        ) from error
    try:
        if not is_sequence and isinstance(answer, Mapping):
            return _read_mapping(answer, state.dice)
        return _read_keep(answer, state.dice)
    except _BadAnswerError as fault:
        raise PolicyError(
            f"the policy {policy_name(policy)!r} returned {answer!r:.300} at {state}. {fault}"
        ) from None


def chance_of_each_keep(choice: Choice) -> dict[Faces, float]:
    """Return the chance of each keep in a choice. A plain keep has a chance of 1."""
    if isinstance(choice, Mix):
        return dict(zip(choice.keeps, choice.chances, strict=True))
    return {choice: 1.0}


def as_answer(choice: Choice) -> Faces | dict[Faces, float]:
    """Turn a choice back into a form that a policy may return."""
    return chance_of_each_keep(choice) if isinstance(choice, Mix) else choice


def policy_name(policy: object) -> str:
    """Return the policy's `name`, or else its function's, with the arguments of any `partial`."""
    name = getattr(policy, "name", None)
    if isinstance(name, str):
        return name
    if isinstance(policy, functools.partial):
        return name_with_arguments(policy_name(policy.func), policy.args, policy.keywords)
    if hasattr(policy, "func"):  # some other wrapper round a function
        return policy_name(policy.func)
    return str(getattr(policy, "__name__", type(policy).__name__))


def name_with_arguments(name: str, args: Iterable[object], keywords: Mapping[str, object]) -> str:
    """Write a name as a call, such as `cautious(2, risk=0.5)`, or bare if it has no arguments."""
    arguments = [_describe_argument(value) for value in args]
    arguments += [f"{key}={_describe_argument(value)}" for key, value in keywords.items()]
    return f"{name}({', '.join(arguments)})" if arguments else name


def _describe_argument(value: object) -> str:
    """Return a short text on one line for any value."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.12g}"
    if callable(value):
        return policy_name(value)
    return " ".join(reprlib.repr(value).split())


def _read_keep(faces: Any, dice: Dice) -> Faces:
    """Return the faces sorted, after checking that they are all among the dice."""
    try:
        keep = tuple(sorted(faces))
        if keep in keeps_of(dice):
            return keep
    except TypeError:
        # A face may be a NumPy array of no dimensions, which is a number but cannot be hashed.
        return _read_keep(_convert_to_ints(faces), dice)
    except ValueError:
        pass
    raise _BadAnswerError(_WHAT_A_KEEP_IS)


def _convert_to_ints(faces: Any) -> list[int]:
    try:
        return [operator.index(face) for face in faces]
    except (TypeError, ValueError):
        raise _BadAnswerError(_WHAT_A_KEEP_IS) from None


def _read_mapping(answer: Mapping[Any, Any], dice: Dice) -> Choice:
    """Read an answer of the form {keep: chance}, {face: count} or {face: None}."""
    if any(isinstance(key, tuple | frozenset) for key in answer):
        return _read_mix(answer, dice)
    if all(value is None for value in answer.values()):  # as `dict.fromkeys(faces)` makes
        return _read_keep(answer, dice)
    if not all(isinstance(count, Real) and count in range(6) for count in answer.values()):
        raise _BadAnswerError(
            "A dict is either {face: count}, or {keep: chance} with each keep a tuple, as (6,)."
        )
    counts = Counter({face: int(count) for face, count in answer.items()})
    return _read_keep(counts.elements(), dice)


def _read_mix(answer: Mapping[Any, Any], dice: Dice) -> Choice:
    """Read {keep: chance}. If only one keep has any chance, return it as a plain keep."""
    chances: dict[Faces, float] = defaultdict(float)
    for key, value in answer.items():
        try:
            keep = _read_keep(key, dice)
            chance = float(value)
        except (_BadAnswerError, TypeError, ValueError):
            raise _BadAnswerError(
                f"{key!r}: {value!r} must be a tuple of faces shown, and its chance."
            ) from None
        if chance < 0 or math.isnan(chance):
            raise _BadAnswerError(f"A chance cannot be {chance:g}. Give each from 0 to 1.")
        chances[keep] += chance  # keys such as (1, 6) and (6, 1) are the same keep

    total = math.fsum(chances.values())
    if abs(total - 1) > _CHANCE_SUM_TOLERANCE:
        raise _BadAnswerError(
            f"Its chances sum to {total:.7g}, not 1. Divide them by their sum; and where two "
            "keeps are the same, add their chances, since a dict holds only the last."
        )
    keeps = sorted((keep for keep in chances if chances[keep] > 0), key=KEEP_INDEX.__getitem__)
    if len(keeps) == 1:
        return keeps[0]
    return Mix(tuple(keeps), tuple(chances[keep] / total for keep in keeps))

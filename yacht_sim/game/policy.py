"""Asking a policy, and reading what it answers."""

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

_SUM_SLACK = 1e-6  # a softmax in single precision is this far from 1
_WHAT_A_KEEP_IS = (
    "It must return the faces to keep, from those shown: [] rerolls all, and all five confirms."
)


class Mix(NamedTuple):
    """Two or more keeps, in the lattice's order, and the chance of each."""

    keeps: tuple[Faces, ...]
    chances: tuple[float, ...]


Choice: TypeAlias = Faces | Mix


class _BadAnswerError(Exception):
    pass


def ask(policy: Policy, state: State) -> Choice:
    """The sorted faces that `policy` keeps, or its mix of keeps; else an error with the state."""
    try:
        answer: Any = policy(state)
        listed = type(answer) is list or isinstance(answer, tuple)
        if not listed and isinstance(answer, Iterable) and not isinstance(answer, Mapping | str):
            answer = list(answer)  # a generator runs the policy's code only now
    except (Exception, SystemExit) as error:
        raise PolicyError(
            f"the policy {policy_name(policy)!r} raised {type(error).__name__}: {error} "
            f"at {state}. It must answer in every state."
        ) from error
    try:
        if not listed and isinstance(answer, Mapping):
            return _read_mapping(answer, state.dice)
        return _read_keep(answer, state.dice)
    except _BadAnswerError as fault:
        raise PolicyError(
            f"the policy {policy_name(policy)!r} returned {answer!r:.300} at {state}. {fault}"
        ) from None


def shares(choice: Choice) -> dict[Faces, float]:
    """The chance of each keep."""
    return dict(zip(*choice, strict=True)) if isinstance(choice, Mix) else {choice: 1.0}


def as_answer(choice: Choice) -> Faces | dict[Faces, float]:
    return shares(choice) if isinstance(choice, Mix) else choice


def policy_name(policy: object) -> str:
    """Its `name` or its function's, with any values that `functools.partial` gave it."""
    name = getattr(policy, "name", None)
    if isinstance(name, str):
        return name
    if isinstance(policy, functools.partial):
        return with_values(policy_name(policy.func), policy.args, policy.keywords)
    if hasattr(policy, "func"):
        return policy_name(policy.func)
    return str(getattr(policy, "__name__", type(policy).__name__))


def with_values(name: str, values: Iterable[object], named: Mapping[str, object]) -> str:
    words = [*map(_short, values), *(f"{key}={_short(value)}" for key, value in named.items())]
    return f"{name}({', '.join(words)})" if words else name


def _short(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.12g}"
    return policy_name(value) if callable(value) else " ".join(reprlib.repr(value).split())


def _read_keep(faces: Any, dice: Dice) -> Faces:
    try:
        try:
            kept = tuple(sorted(faces))
            if kept in keeps_of(dice):
                return kept
        except TypeError:  # NumPy's arrays of no dimensions are numbers, but cannot be looked up
            return _read_keep(list(map(operator.index, faces)), dice)
    except (TypeError, ValueError):
        pass
    raise _BadAnswerError(_WHAT_A_KEEP_IS)


def _read_mapping(answer: Mapping[Any, Any], dice: Dice) -> Choice:
    if any(isinstance(key, tuple | frozenset) for key in answer):
        return _read_mix(answer, dice)
    if all(count is None for count in answer.values()):  # from dict.fromkeys
        return _read_keep(answer, dice)
    if not all(isinstance(count, Real) and count in range(6) for count in answer.values()):
        raise _BadAnswerError(
            "A dict is either {face: count}, or {keep: chance} with each keep a tuple, as (6,)."
        )
    return _read_keep(Counter({face: int(n) for face, n in answer.items()}).elements(), dice)


def _read_mix(answer: Mapping[Any, Any], dice: Dice) -> Choice:
    chances: dict[Faces, float] = defaultdict(float)
    for keep, given in answer.items():
        try:
            kept, chance = _read_keep(keep, dice), float(given)
        except (_BadAnswerError, TypeError, ValueError):
            raise _BadAnswerError(
                f"{keep!r}: {given!r} must be a tuple of faces shown, and its chance."
            ) from None
        if not chance >= 0:
            raise _BadAnswerError(f"A chance cannot be {chance:g}. Give each from 0 to 1.")
        chances[kept] += chance
    if abs((total := math.fsum(chances.values())) - 1) > _SUM_SLACK:
        raise _BadAnswerError(
            f"Its chances sum to {total:.7g}, not 1. Divide them by their sum; and where two "
            "keeps are the same, add their chances, since a dict holds only the last."
        )
    keeps = sorted((keep for keep in chances if chances[keep]), key=KEEP_INDEX.__getitem__)
    return Mix(tuple(keeps), tuple(chances[k] / total for k in keeps)) if keeps[1:] else keeps[0]

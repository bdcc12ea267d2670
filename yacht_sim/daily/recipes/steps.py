"""The arithmetic by which a game turns a hash into a seed, exactly as JavaScript does it.

A recipe, which is a guess at how the game computes its dice from the date, lists its steps in
order. For example, `(hash + 7) >>> 0` is the step "add 7" followed by the step "unsigned". Every
function here works on a Python int, and also on an array of `int64`, so that the seed search can
try many numbers at once.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

MASK_32 = 2**32 - 1
KNUTH_MULTIPLIER = 2654435761  # Knuth's multiplier: a prime near 2**32 divided by the golden ratio
MERSENNE_31 = 2**31 - 1  # the prime modulus of the Park-Miller generator


class Step(NamedTuple):
    """One operation on the seed. Only those in `CONSTANT_STEPS` use `constant`."""

    name: str
    constant: int = 0

    def __str__(self) -> str:
        return f"{self.name} {self.constant}" if self.name in CONSTANT_STEPS else self.name


Steps: TypeAlias = tuple[Step, ...]


class CounterMix(NamedTuple):
    """How a game that reseeds mixes its counters, such as the stage's number, into the seed.

    Each counter is first multiplied by a factor to make a term. Both fields are "add" or "xor". In
    `seed ^ (stage * 31 + play * 7)`, they are "xor" and "add".
    """

    with_seed: str
    between_terms: str


def to_int32(number: Any) -> Any:
    """Return the low 32 bits as a signed integer, as JavaScript's `number | 0` does."""
    return ((number & MASK_32) ^ 2**31) - 2**31


def murmur3(number: Any) -> Any:
    """Scramble the low 32 bits with the finaliser of MurmurHash3."""
    number = number & MASK_32
    number = ((number ^ (number >> 16)) * 2246822507) & MASK_32
    number = ((number ^ (number >> 13)) * 3266489909) & MASK_32
    return number ^ (number >> 16)


def _lossy_knuth_multiply(number: Any) -> Any:
    """Return `(number * 2654435761) >>> 0`, whose product is rounded to a double."""
    product = number * float(KNUTH_MULTIPLIER) % 2**32
    return product.astype(np.int64) if isinstance(product, np.ndarray) else int(product)


def _park_miller_seed(number: Any) -> Any:
    """Return the result of `s %= m; if (s <= 0) s += m - 1`, where m is 2**31 - 1."""
    # JavaScript's remainder keeps the number's sign, and Python's does not. Modulo m, adding m - 1
    # is subtracting 1. The condition is subtracted so that this works on arrays too.
    remainder_is_not_positive = (number < 0) | (number % MERSENNE_31 == 0)
    return (number - remainder_is_not_positive) % MERSENNE_31


# Steps that combine the seed with a constant.
CONSTANT_STEPS: dict[str, Callable[[Any, Any], Any]] = {
    "add": lambda number, constant: number + constant,
    "xor": lambda number, constant: to_int32(number ^ constant),
    "mod": lambda number, constant: number % constant,
}
# Steps that scramble the seed's bits.
SCRAMBLE_STEPS: dict[str, Callable[[Any], Any]] = {
    "murmur3": murmur3,
    "times2654435761": lambda number: ((number & MASK_32) * KNUTH_MULTIPLIER) & MASK_32,
    "times2654435761-lossy": _lossy_knuth_multiply,
}
# Steps that bring the seed into a range.
RANGE_STEPS: dict[str, Callable[[Any], Any]] = {
    "unsigned": lambda number: number & MASK_32,
    "signed": to_int32,
    "abs": lambda number: abs(to_int32(number)),
    "magnitude": abs,
    "31-bit": lambda number: number & MERSENNE_31,
    "halve": lambda number: (number & MASK_32) >> 1,
    "park-miller": _park_miller_seed,
}
# Steps that mix the counters into the seed.
COUNTER_STEPS = {
    "add-counters": CounterMix(with_seed="add", between_terms="add"),
    "xor-counters": CounterMix(with_seed="xor", between_terms="xor"),
    "xor-sum-of-counters": CounterMix(with_seed="xor", between_terms="add"),
}
STEPS = (*CONSTANT_STEPS, *SCRAMBLE_STEPS, *RANGE_STEPS, *COUNTER_STEPS)

# Most recipes have just this one step, which is JavaScript's `>>> 0`.
UNSIGNED: Steps = (Step("unsigned"),)

_UNARY_STEPS = SCRAMBLE_STEPS | RANGE_STEPS


def combine_counter_terms(step_name: str, counter_terms: Iterable[Any]) -> Any:
    """Combine the counters' terms into one number, as a step in `COUNTER_STEPS` does."""
    combine = CONSTANT_STEPS[COUNTER_STEPS[step_name].between_terms]
    total = 0
    for term in counter_terms:
        total = combine(total, term)
    return total


def apply_steps(steps: Iterable[Step], number: Any, counter_terms: Iterable[Any] = ()) -> Any:
    """Return `number` after all the steps.

    `counter_terms` holds each counter times its factor, for the step that mixes them in.
    """
    for name, constant in steps:
        if name in COUNTER_STEPS:
            mix_in = CONSTANT_STEPS[COUNTER_STEPS[name].with_seed]
            number = mix_in(number, combine_counter_terms(name, counter_terms))
        elif name in CONSTANT_STEPS:
            number = CONSTANT_STEPS[name](number, constant)
        else:
            number = _UNARY_STEPS[name](number)
    return number

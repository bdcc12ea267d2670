"""The arithmetic between a hash and a seed, bit for bit as JavaScript does it.

Everything here takes a Python int or an array of `int64`. A *lossy* step multiplies with `*`
where `Math.imul` was needed, and so rounds to a double.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

MASK = 2**32 - 1
GOLDEN = 2654435761
MERSENNE = 2**31 - 1


class Step(NamedTuple):
    name: str
    constant: int = 0

    def __str__(self) -> str:
        return f"{self.name} {self.constant}" if self.name in WITH_A_CONSTANT else self.name


Steps: TypeAlias = tuple[Step, ...]


def signed(bits: Any) -> Any:
    """JavaScript's `bits | 0`."""
    return ((bits & MASK) ^ 2**31) - 2**31


def murmur3(bits: Any) -> Any:
    """MurmurHash3's finaliser, with which xmur3 ends too."""
    bits = bits & MASK
    bits = (bits ^ bits >> 16) * 2246822507 & MASK
    bits = (bits ^ bits >> 13) * 3266489909 & MASK
    return bits ^ bits >> 16


def _lossy_golden(number: Any) -> Any:
    product = number * float(GOLDEN) % 2**32
    return product.astype(np.int64) if isinstance(product, np.ndarray) else int(product)


def _park_miller(number: Any) -> Any:
    """`s %= m; if (s <= 0) s += m - 1`, in which JavaScript's remainder keeps its sign."""
    return (number - ((number < 0) | (number % MERSENNE == 0))) % MERSENNE


WITH_A_CONSTANT: dict[str, Callable[[Any, Any], Any]] = {
    "add": lambda number, constant: number + constant,
    "xor": lambda number, constant: signed(number ^ constant),
    "mod": lambda number, constant: number % constant,
}
SCRAMBLES: dict[str, Callable[[Any], Any]] = {
    "murmur3": murmur3,
    "times2654435761": lambda number: (number & MASK) * GOLDEN & MASK,
    "times2654435761-lossy": _lossy_golden,
}
CUTS: dict[str, Callable[[Any], Any]] = {
    "unsigned": lambda number: number & MASK,
    "signed": signed,
    "abs": lambda number: abs(signed(number)),
    "magnitude": abs,
    "31-bit": lambda number: number & MERSENNE,
    "halve": lambda number: (number & MASK) >> 1,
    "park-miller": _park_miller,
}
# How the counters, each times its factor, meet the seed: the step, and how the products combine.
MIXES = {
    "add-counters": ("add", "add"),
    "xor-counters": ("xor", "xor"),
    "xor-sum-of-counters": ("xor", "add"),
}
STEPS = (*WITH_A_CONSTANT, *SCRAMBLES, *CUTS, *MIXES)
UNSIGNED: Steps = (Step("unsigned"),)

_PLAIN = SCRAMBLES | CUTS


def combined(mix: str, products: Iterable[Any]) -> Any:
    total, combine = 0, WITH_A_CONSTANT[MIXES[mix][1]]
    for product in products:
        total = combine(total, product)
    return total


def apply(steps: Iterable[Step], number: Any, products: Iterable[Any] = ()) -> Any:
    """`products` are the counters times their factors, for the step that mixes them in."""
    for name, constant in steps:
        if name in MIXES:
            number = WITH_A_CONSTANT[MIXES[name][0]](number, combined(name, products))
        elif name in WITH_A_CONSTANT:
            number = WITH_A_CONSTANT[name](number, constant)
        else:
            number = _PLAIN[name](number)
    return number

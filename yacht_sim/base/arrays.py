"""Short names for NumPy array types, and a way to make an array read-only."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]

Array = TypeVar("Array", bound=NDArray[Any])


def make_read_only(array: Array) -> Array:
    """Make `array` read-only in place and return it, so that it is safe to cache and share."""
    array.flags.writeable = False
    return array

"""Gymnasium's action spaces, made to accept the masks that `action_masks()` returns.

Those masks are arrays of bools, as indexing and most libraries want. Gymnasium's own `sample`
insists on `int8`.
"""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete


class ActionSpace(Discrete):
    """The actions of a single environment."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(None if mask is None else np.asarray(mask, np.int8), probability)


class VectorActionSpace(MultiDiscrete):
    """The actions of a vector environment. Gymnasium wants its mask as a tuple of rows."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        rows = None if mask is None else tuple(np.asarray(mask, np.int8))
        return super().sample(rows, probability)

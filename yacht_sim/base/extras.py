"""Optional packages, imported on first use."""

import importlib
from typing import Any

from yacht_sim.base.errors import YachtError


def require(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise YachtError(
            f"{purpose} needs {module.partition('.')[0]}, which is not installed. "
            f'In a clone of yacht_sim, run: pip install ".[{extra}]"'
        ) from None

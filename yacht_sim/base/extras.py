"""Importing a package that is installed only with one of our optional extras."""

import importlib
from typing import Any

from yacht_sim.base.errors import YachtError


def import_optional(module: str, extra: str, purpose: str) -> Any:
    """Import and return `module`, or raise an error that says which extra to install.

    `purpose` names the feature that needs the module, and opens the message.
    """
    try:
        return importlib.import_module(module)
    except ImportError:
        raise YachtError(
            f"{purpose} needs {module.partition('.')[0]}, which is not installed. "
            f'In a clone of yacht_sim, run: pip install ".[{extra}]"'
        ) from None

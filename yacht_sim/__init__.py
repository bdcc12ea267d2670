"""Exact solver, fast simulator and daily planner for Yacht Roguelike.

The names listed in `__init__.pyi` are the public surface. Each is imported on first use, so that
nothing waits for Numba, pandas or matplotlib unless it needs them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

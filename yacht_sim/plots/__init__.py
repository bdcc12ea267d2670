"""Charts. Each takes a result or a DataFrame and an optional `ax`, and returns the Axes."""

from yacht_sim.plots.maps import calendar, hands, keeps, sweep
from yacht_sim.plots.policies import overview, ranking, scores
from yacht_sim.plots.stages import losses, survival

__all__ = [
    "calendar",
    "hands",
    "keeps",
    "losses",
    "overview",
    "ranking",
    "scores",
    "survival",
    "sweep",
]

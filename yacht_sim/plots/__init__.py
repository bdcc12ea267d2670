"""Charts. Each takes a result or a DataFrame and an optional `ax`, and returns the Axes."""

from yacht_sim.plots.cards import card_sizes
from yacht_sim.plots.explanations import explanation
from yacht_sim.plots.maps import calendar, hands, keeps
from yacht_sim.plots.policies import chances, overview, ranking, scores
from yacht_sim.plots.stages import losses, survival
from yacht_sim.plots.sweeps import sweep

__all__ = [
    "calendar",
    "card_sizes",
    "chances",
    "explanation",
    "hands",
    "keeps",
    "losses",
    "overview",
    "ranking",
    "scores",
    "survival",
    "sweep",
]

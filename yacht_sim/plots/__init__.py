"""Matplotlib charts of the toolkit's results, as in `ys.plots.survival(ys.evaluate("greedy"))`.

Each chart takes a result or a DataFrame and returns the Axes. It may be given an `ax` to draw on,
and a `title`. `overview` has several panels, and so takes and returns a Figure.
"""

from yacht_sim.plots.calendars import calendar
from yacht_sim.plots.cards import card_sizes
from yacht_sim.plots.explanations import explanation
from yacht_sim.plots.hand_shares import hands
from yacht_sim.plots.keep_maps import keeps
from yacht_sim.plots.overviews import overview
from yacht_sim.plots.rankings import ranking
from yacht_sim.plots.score_curves import chances, scores
from yacht_sim.plots.stages import losses, lost_at_stage, survival
from yacht_sim.plots.sweeps import sweep

__all__ = [
    "calendar",
    "card_sizes",
    "chances",
    "explanation",
    "hands",
    "keeps",
    "losses",
    "lost_at_stage",
    "overview",
    "ranking",
    "scores",
    "survival",
    "sweep",
]

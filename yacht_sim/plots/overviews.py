"""The overview figure, which puts three charts of the same policies under one legend."""

import numpy as np
from matplotlib.figure import Figure

from yacht_sim.plots import style
from yacht_sim.plots.inputs import ByStage, to_stage_frame
from yacht_sim.plots.rankings import draw_mean_scores
from yacht_sim.plots.stages import losses, survival

_MAX_LEGEND_COLUMNS = 5


def overview(data: ByStage, fig: Figure | None = None) -> Figure:
    """Draw survival, losses and mean scores in one figure.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        fig: The Figure to draw in; a new one by default.

    Returns:
        The Figure.

    >>> import yacht_sim as ys
    >>> fig = ys.plots.overview(ys.survival(["optimal", "stand"], runs=1000))
    """
    frame = to_stage_frame(data)
    if fig is None:
        fig = style.new_figure(width=12, height=8)
    panels = fig.subplot_mosaic([["survival", "losses"], ["scores", "losses"]])
    policies = frame.drop_duplicates("policy")
    # The scores are drawn first, because the policies' names beside their bars take the most room,
    # and each panel's title is wrapped to the width that is left when it is drawn.
    draw_mean_scores(style.prepare_axes(panels["scores"]), policies)
    survival(frame, panels["survival"], legend=False)
    losses(frame, panels["losses"], legend=False)

    # `survival` holds exact figures only, so a policy without it has only been simulated.
    names = policies["policy"] + np.where(policies["survival"].isna(), " (simulated)", "")
    lines = panels["losses"].get_lines()
    columns = min(_MAX_LEGEND_COLUMNS, len(lines))
    style.add_legend(fig, lines, names, loc="outside lower center", ncols=columns)
    return fig

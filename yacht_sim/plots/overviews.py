"""The overview figure, which puts three charts of the same policies under one legend."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from yacht_sim.plots import policy_styles, style
from yacht_sim.plots.inputs import ByStage, to_stage_frame
from yacht_sim.plots.rankings import draw_mean_scores
from yacht_sim.plots.stages import are_losses_visible, legend_names, losses, lost_at_stage, survival
from yacht_sim.plots.titles import add_figure_title

_MAX_LEGEND_COLUMNS = 5


def overview(data: ByStage, fig: Figure | None = None, *, title: str | None = None) -> Figure:
    """Draw survival, losses and mean scores in one figure.

    The losses are drawn as by `lost_at_stage` or, if they are too small to see, as by `losses`.

    Args:
        data: A frame from `ys.survival`, or results of `evaluate` and `simulate`; or a dict of
            either.
        fig: The Figure to draw in; a new one by default.
        title: A title for the whole figure, above those of its panels.

    Returns:
        The Figure.

    >>> import yacht_sim as ys
    >>> fig = ys.plots.overview(ys.survival(["optimal", "stand"], runs=1000))
    """
    frame = to_stage_frame(data)
    if fig is None:
        fig = style.new_figure(width=12, height=8)
    if title:
        add_figure_title(fig, title)
    if are_losses_visible(frame):
        draw_losses = lost_at_stage  # its many bars need the whole width
        panels = fig.subplot_mosaic([["survival", "scores"], ["losses", "losses"]])
    else:
        draw_losses = losses  # its many powers of ten need the whole height
        panels = fig.subplot_mosaic([["survival", "losses"], ["scores", "losses"]])
    # The scores are drawn first, because the policies' names beside their bars take the most room,
    # and each panel's title is wrapped to the width that is left when it is drawn.
    draw_mean_scores(style.prepare_axes(panels["scores"]), frame.drop_duplicates("policy"))
    survival(frame, panels["survival"], legend=False)
    draw_losses(frame, panels["losses"], legend=False)

    line_styles = policy_styles.line_styles(frame["policy"]).values()
    lines = [Line2D([], [], markersize=5, **line_style) for line_style in line_styles]
    columns = min(_MAX_LEGEND_COLUMNS, len(lines))
    style.add_legend(fig, lines, legend_names(frame), loc="outside lower center", ncols=columns)
    return fig

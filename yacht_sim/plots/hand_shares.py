"""The heat map of which hands a policy scores in each stage."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import PercentFormatter

from yacht_sim.base.errors import YachtError
from yacht_sim.game.hands import HAND_NAMES, HANDS
from yacht_sim.game.result_frames import check_columns
from yacht_sim.plots import style
from yacht_sim.plots.heat_maps import add_colour_bar, draw_heat_map
from yacht_sim.plots.inputs import check_one_value_per_cell
from yacht_sim.plots.titles import add_title, rules_suffix
from yacht_sim.strategy.exact import Exact


def hands(data: Exact | pd.DataFrame, ax: Axes | None = None, *, title: str | None = None) -> Axes:
    """Draw the share of each stage's plays that end on each hand, for one policy.

    Args:
        data: A result of `evaluate`, or its `hands()`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.hands(ys.evaluate("greedy"))
    """
    frame = data.hands() if isinstance(data, Exact) else data
    check_columns(frame, ("policy", "stage", "hand", "share"), "evaluate().hands")
    policies = frame["policy"].unique()
    if len(policies) > 1:
        raise YachtError(f"this chart shows one policy, not {len(policies)}. Pass one's rows.")
    check_one_value_per_cell(frame, ["stage", "hand"], "share")
    grid = frame.pivot_table(values="share", index="hand", columns="stage")
    grid = grid.reindex(HANDS).rename(index=HAND_NAMES)

    ax = style.prepare_axes(ax)
    mesh = draw_heat_map(ax, grid, "{:.0%}".format, Normalize(vmin=0))
    colour_bar = add_colour_bar(ax, mesh, "Share of the stage's plays")
    colour_bar.formatter = PercentFormatter(xmax=1)
    ax.set(xlabel="Stage", ylabel="Hand")
    policy = style.make_label(policies[0])
    add_title(ax, title, f"Hands that {policy} scores{rules_suffix(frame)}")
    return ax

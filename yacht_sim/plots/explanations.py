"""The chart of what each kind of decision costs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.wording import plural
from yacht_sim.lab.explanation import verdict
from yacht_sim.plots import style
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.results import check_columns

MOST_BARS = 40

_COSTS, _GAINS = "#CC6677", "#44AA99"


def explanation(frame: pd.DataFrame, ax: Axes | None = None, *, top: Count = 8) -> Axes:
    """A bar for each kind of decision. Together they make the gap between two policies.

    Args:
        frame: The result of `explain`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        top: How many kinds get a bar of their own, up to 40. The rest share one.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.explanation(ys.explain("greedy", "no-relics", against="max-points"))
    """
    theirs = "theirs" if "theirs" in getattr(frame, "columns", ()) else "best"
    if theirs not in getattr(frame, "columns", ()) or len(frame):  # no rows is a result too
        check_columns(frame, ("hand", "when", "kept", theirs, "cost"), "explain")
    count, facts = min(whole(top, "top", 1, 10**6), MOST_BARS), frame.attrs
    shown, rest = frame.iloc[:count], frame.iloc[count:]
    aim = read_objective(facts.get("objective", "win"))
    ours, other = facts.get("policy", "it"), facts.get("against", aim.policy)
    costs = [*shown["cost"], *[rest["cost"].sum()][: len(rest)]]
    names = [
        f"{hand}; {when}\n{kept}  /  {instead}"
        for hand, when, kept, instead in shown[["hand", "when", "kept", theirs]].values
    ] + [plural(len(rest), "other kind")][: len(rest)]

    ax = style.axes(ax, 10, 2.2 + 0.45 * len(costs))
    colours = np.where(np.array(costs) < 0, _GAINS, _COSTS)
    bars = ax.barh(range(len(costs)), costs, color=colours.tolist(), height=0.7)
    ax.bar_label(bars, aim.cost_column(costs), padding=3, fontsize=9)
    ax.set_yticks(range(len(costs)), names, fontsize=9)
    ax.set_ylabel(f"Keeps of {'  /  '.join(style.labels([ours, other], 20))}")
    ax.set(ylim=(max(len(costs), 1) - 0.4, -0.6), xticks=[], xlabel=f"Difference in the {aim.unit}")
    ax.margins(x=0.25)
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.tick_params(left=False)
    if frame.empty:
        style.say_if_empty(ax, "There is no difference to draw")
    else:
        ax.axvline(0, color="0.3", linewidth=0.8)
    sides = {_COSTS: other, _GAINS: ours} if theirs == "theirs" else {}
    style.legend(ax, [Patch(color=c) for c in sides], [f"favours {n}" for n in sides.values()])
    detail = style.label(f"{ours} {verdict(frame)}", 200) if "gap" in facts else ""
    style.title(ax, f"Where the keeps differ{style.under(frame)}", detail)
    return ax

"""Charts of the chance that a run's final score is at least each amount."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.game.result_frames import check_columns
from yacht_sim.lab.goal_tables import uncertain_goal_range
from yacht_sim.plots import policy_styles, style
from yacht_sim.plots.inputs import Exacts, to_score_frame
from yacht_sim.plots.titles import add_title, rules_suffix

_QUARTILES = (0.75, 0.5, 0.25)
# The x axis leaves out the tails. It runs from the score that 97% of runs reach to the score that
# 0.2% of them reach.
_SHARES_AT_AXIS_ENDS = (0.97, 0.002)
# These are ratios of the highest score shown to the lowest.
_LOG_SCALE_ABOVE = 20
_FINE_TICKS_BELOW = 300


def scores(data: Exacts, ax: Axes | None = None, *, title: str | None = None) -> Axes:
    """Draw the exact distribution of the final score, as the share of runs that reach each score.

    Args:
        data: A frame from `score_distributions`, or results of `evaluate`; or a dict of either.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.scores(ys.evaluate("greedy"))
    """
    frame = to_score_frame(data)
    ax = style.prepare_axes(ax)
    line_styles = policy_styles.line_styles(frame["policy"])
    lines = []
    lowest, highest = np.inf, 1.0
    for policy, line_style in line_styles.items():
        score, at_least = _chance_of_at_least(frame, policy)
        quartiles = _highest_reached_by(at_least, _QUARTILES)
        lines += ax.step(
            score,
            at_least,
            where="pre",
            markevery=quartiles.tolist(),
            markersize=5,
            linewidth=1.4,
            **line_style,
        )
        low, high = score[_highest_reached_by(at_least, _SHARES_AT_AXIS_ENDS)]
        lowest = min(lowest, low)
        highest = max(highest, high)
    _set_score_axis(ax, lowest, highest)
    ax.set_ylabel("Runs that score at least this")
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    ax.grid(color="0.9")
    style.add_legend(ax, lines, line_styles.keys())
    add_title(ax, title, f"Scores{rules_suffix(frame)}", "Exact; the marks are the quartiles")
    return ax


def chances(
    best: pd.DataFrame,
    ax: Axes | None = None,
    *,
    beside: Exacts | None = None,
    title: str | None = None,
) -> Axes:
    """Draw the best chance of reaching each total, as a curve that no policy can rise above.

    Args:
        best: The result of `best_chances`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        beside: Other policies to draw, as `scores` takes them.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> greedy = ys.evaluate("greedy", "no-relics")
    >>> ax = ys.plots.chances(ys.best_chances("no-relics"), beside=greedy)
    """
    check_columns(best, ("goal", "chance"), "best_chances")
    ax = style.prepare_axes(ax)
    # No policy is ever grey, so this line cannot be taken for one.
    lines = ax.plot(best["goal"], best["chance"], color="0.68", linewidth=4, drawstyle="steps-pre")
    names = ["best for each goal"]
    if beside is not None:
        frame = to_score_frame(beside)
        if frame.attrs.get("rules") != best.attrs.get("rules"):
            raise YachtError("the policies beside the best chances must be under the same rules.")
        for policy, line_style in policy_styles.line_styles(frame["policy"]).items():
            score, at_least = _chance_of_at_least(frame, policy)
            lines += ax.step(score, at_least, linewidth=1.2, markersize=0, **line_style)
            names.append(policy)
    _, highest_goal = uncertain_goal_range(best)
    ax.set(xlim=(0, 1.1 * highest_goal + 1), xlabel="Goal")
    ax.set_ylabel("Chance of a total at least this high")
    ax.xaxis.set_major_formatter(style.NUMBER_FORMAT)
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    ax.grid(color="0.9")
    style.add_legend(ax, lines, names, loc="upper right")
    subtitle = "Exact; each point of the thick line has its own policy, reach-N"
    add_title(ax, title, f"Reaching a goal{rules_suffix(best)}", subtitle)
    return ax


def _chance_of_at_least(frame: pd.DataFrame, policy: str) -> tuple[Ints, Floats]:
    """Return the policy's final scores in rising order, and the chance of at least each."""
    rows = frame[frame["policy"] == policy].sort_values("score")
    # The chances are summed from the highest score down.
    return rows["score"].to_numpy(), rows["chance"].to_numpy()[::-1].cumsum()[::-1]


def _highest_reached_by(at_least: Floats, shares: tuple[float, ...]) -> Ints:
    """Return, for each share, the index of the highest score that so many runs reach."""
    # The chances fall, so they are negated for the search.
    scores_reached = np.searchsorted(-at_least, -np.array(shares), side="right")
    return np.asarray(np.maximum(scores_reached - 1, 0))


def _set_score_axis(ax: Axes, lowest: float, highest: float) -> None:
    """Fit the x axis to these scores, on a log scale if they are far apart."""
    if lowest > 0 and highest > _LOG_SCALE_ABOVE * lowest:
        ax.set_xscale("log")
        ticks_per_decade = (1, 2, 5) if highest < _FINE_TICKS_BELOW * lowest else (1,)
        ax.xaxis.set_major_locator(LogLocator(subs=ticks_per_decade))
        ax.xaxis.set_minor_formatter(NullFormatter())
        ax.set(xlim=(lowest * 0.8, highest * 1.05), xlabel="Final score (log scale)")
    else:
        ax.set(xlim=(0, highest * 1.05), xlabel="Final score")
    ax.xaxis.set_major_formatter(style.NUMBER_FORMAT)

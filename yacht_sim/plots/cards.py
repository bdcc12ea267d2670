"""The chart of how a strategy card improves as it is allowed more tips.

A strategy card is a short list of tips that a person can play by. Its value is its chance of
success or its mean score, and its gap is how far that falls short of the best possible play.
"""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import format_count
from yacht_sim.game.result_frames import check_columns
from yacht_sim.lab.card import Card
from yacht_sim.plots import style
from yacht_sim.plots.policy_styles import COLOURS
from yacht_sim.plots.titles import add_title, rules_suffix
from yacht_sim.strategy.objectives import read_objective

_NEARLY_SURE = 0.99
_REQUIRED_ATTRS = {"objective", "optimum", "tips", "value", "gap"}


def card_sizes(
    card: Card | pd.DataFrame, ax: Axes | None = None, *, title: str | None = None
) -> Axes:
    """Draw the value of the card found for each size, beside the optimum.

    If the optimum hardly ever fails, the chart shows the gap to the optimum, on a log scale.

    Args:
        card: The result of `strategy_card`, or its `by_size()`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.card_sizes(ys.strategy_card("no-relics", size=3))
    """
    frame = card.by_size() if isinstance(card, Card) else card
    check_columns(frame, ("size", "tips", "value", "gap"), "strategy_card().by_size")
    # Each row is the best card found of one size, whereas the attrs describe the user's own card.
    attrs = frame.attrs
    if not _REQUIRED_ATTRS.issubset(attrs):
        raise YachtError("this frame has lost its attrs. Pass one card, or its by_size() as it is.")
    objective = read_objective(attrs["objective"])
    # Chances very near 1 would all look alike, while their gaps keep every digit.
    show_gap = (
        objective.chance_first and attrs["optimum"] > _NEARLY_SURE and (frame["gap"] > 0).all()
    )
    column = "gap" if show_gap else "value"
    tips_found = frame["tips"].iloc[-1]

    ax = style.prepare_axes(ax)
    ax.plot(frame["size"], frame[column], "o-", color=COLOURS["navy"], label="the card found")
    if attrs["tips"] < tips_found:  # the user has dropped some tips
        label = f"yours, of {format_count(attrs['tips'], 'tip')}"
        ax.plot(attrs["tips"], attrs[column], "D", color=COLOURS["orange"], label=label)
    if show_gap:
        ax.set(yscale="log", ylabel=f"Gap to the optimal {objective.quantity} (log scale)")
        style.set_odds_ticks(ax.yaxis, format_chance=objective.cost_text)
    else:
        ax.axhline(attrs["optimum"], color="0.35", linestyle="--", label=objective.best_policy_name)
        ax.set_ylabel(objective.quantity.capitalize())
        ax.yaxis.set_major_formatter(
            PercentFormatter(xmax=1) if objective.chance_first else style.NUMBER_FORMAT
        )
    ax.xaxis.set_major_locator(MaxNLocator(15, integer=True, min_n_ticks=1))
    ax.set_xlabel("Size: the most tips allowed")
    ax.grid(axis="y", color="0.9")
    ax.legend(frameon=False, fontsize=9)
    subtitle = f"Exact; the best card found has {format_count(tips_found, 'tip')}"
    add_title(ax, title, f"Strategy cards by size{rules_suffix(frame)}", subtitle)
    return ax

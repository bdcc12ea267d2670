"""The chart of what a longer strategy card buys."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import plural
from yacht_sim.lab.card import Card
from yacht_sim.plots import style
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.results import check_columns

_NEARLY_SURE = 0.99


def card_sizes(card: Card | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A card's value at each size up to its own, beside the optimum.

    Where the optimum hardly ever fails, it shows the gap to the optimum, on a log scale.

    Args:
        card: The result of `strategy_card`, or its `by_size()`.
        ax: The matplotlib Axes to draw on; a new figure's by default.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.card_sizes(ys.strategy_card("no-relics", size=3))
    """
    frame = card.by_size() if isinstance(card, Card) else card
    check_columns(frame, ("size", "tips", "value", "gap"), "strategy_card().by_size")
    facts = frame.attrs
    if not {"objective", "optimum", "tips", "value", "gap"} <= facts.keys():
        raise YachtError("this frame has lost its attrs. Pass one card, or its by_size() as it is.")
    aim, ax = read_objective(facts["objective"]), style.axes(ax)
    # A chance within 1e-11 of 1 shows nothing, while its gap keeps every digit.
    tiny = aim.chance_first and facts["optimum"] > _NEARLY_SURE and (frame["gap"] > 0).all()
    column = "gap" if tiny else "value"
    ax.plot(frame["size"], frame[column], "o-", color=style.COLOURS[9], label="the card found")
    if facts["tips"] < frame["tips"].iloc[-1]:
        name = f"yours, of {plural(facts['tips'], 'tip')}"
        ax.plot(facts["tips"], facts[column], "D", color=style.COLOURS[10], label=name)
    if tiny:
        ax.set(yscale="log", ylabel=f"Gap to the optimal {aim.unit} (log scale)")
        style.odds_ticks(ax.yaxis, words=aim.cost_text)
    else:
        ax.axhline(facts["optimum"], color="0.35", linestyle="--", label=aim.policy)
        ax.set_ylabel(aim.unit.capitalize())
        ax.yaxis.set_major_formatter(
            PercentFormatter(xmax=1) if aim.chance_first else StrMethodFormatter("{x:,.10g}")
        )
    ax.xaxis.set_major_locator(MaxNLocator(15, integer=True, min_n_ticks=1))
    ax.set_xlabel("Size: the most tips allowed")
    ax.grid(axis="y", color="0.9")
    ax.legend(frameon=False, fontsize=9)
    detail = f"Exact; the best card found has {plural(frame['tips'].iloc[-1], 'tip')}"
    style.title(ax, f"Strategy cards by size{style.under(frame)}", detail)
    return ax

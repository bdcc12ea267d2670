"""The chart of `explain`: what each kind of decision costs a policy.

`explain` compares a policy ("ours") with another one or with best play ("theirs"), and groups the
decisions at which they keep different dice. A group's cost is how much it lowers our chance of
success or our mean score, so it is negative where our keep is the better one.
"""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.wording import format_count
from yacht_sim.game.result_frames import check_columns
from yacht_sim.lab.explanation import describe_gap
from yacht_sim.plots import style
from yacht_sim.plots.titles import add_title, rules_suffix
from yacht_sim.strategy.objectives import read_objective

MOST_BARS = 40

_COST_COLOUR = "#CC6677"
_GAIN_COLOUR = "#44AA99"


def explanation(
    frame: pd.DataFrame, ax: Axes | None = None, *, top: Count = 8, title: str | None = None
) -> Axes:
    """Draw a bar for each kind of decision. The bars add up to the gap between two policies.

    Args:
        frame: The result of `explain`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        top: How many kinds get a bar of their own, up to 40. The rest share one.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.explanation(ys.explain("greedy", "no-relics", against="max-points"))
    """
    columns = getattr(frame, "columns", ())
    against_optimum = "theirs" not in columns
    their_column = "best" if against_optimum else "theirs"
    # `check_columns` refuses a frame with no rows, but here that just means no differences.
    is_empty_explanation = their_column in columns and len(frame) == 0
    if not is_empty_explanation:
        check_columns(frame, ("hand", "when", "kept", their_column, "cost"), "explain")
    bar_count = min(to_whole_number(top, "top", 1, 10**6), MOST_BARS)
    objective = read_objective(frame.attrs.get("objective", "win"))
    our_name = frame.attrs.get("policy", "it")
    their_name = frame.attrs.get("against", objective.best_policy_name)
    labels, costs = _list_bars(frame, their_column, bar_count)

    ax = style.prepare_axes(ax, width=10, height=2.2 + 0.45 * len(costs))
    colours = [_GAIN_COLOUR if cost < 0 else _COST_COLOUR for cost in costs]
    bars = ax.barh(range(len(costs)), costs, color=colours, height=0.7)
    ax.bar_label(bars, objective.cost_column(costs), padding=3, fontsize=9)
    ax.set_yticks(range(len(costs)), labels, fontsize=9)
    names = style.make_labels([our_name, their_name], max_length=20)
    ax.set_ylabel(f"Keeps of {'  /  '.join(names)}")
    ax.set_ylim(max(len(costs), 1) - 0.4, -0.6)  # the first bar is at the top
    ax.set(xticks=[], xlabel=f"Difference in the {objective.quantity}")
    ax.margins(x=0.25)
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.tick_params(left=False)
    if frame.empty:
        style.write_in_centre(ax, "There is no difference to draw")
    else:
        ax.axvline(0, color="0.3", linewidth=0.8)

    # No decision gains on the optimum, so against it the colours need no key.
    favoured = {} if against_optimum else {_COST_COLOUR: their_name, _GAIN_COLOUR: our_name}
    patches = [Patch(color=colour) for colour in favoured]
    style.add_legend(ax, patches, [f"favours {name}" for name in favoured.values()])
    subtitle = ""
    if "gap" in frame.attrs:
        subtitle = style.make_label(f"{our_name} {describe_gap(frame)}", max_length=200)
    add_title(ax, title, f"Where the keeps differ{rules_suffix(frame)}", subtitle)
    return ax


def _list_bars(frame: pd.DataFrame, their_column: str, count: int) -> tuple[list[str], list[float]]:
    """Return the labels and costs of the first `count` rows, and of any others taken together."""
    shown = frame.iloc[:count]
    rest = frame.iloc[count:]
    labels = [
        f"{hand}; {when}\n{our_keep}  /  {their_keep}"
        for hand, when, our_keep, their_keep in shown[["hand", "when", "kept", their_column]].values
    ]
    costs = list(shown["cost"])
    if len(rest) > 0:
        labels.append(format_count(len(rest), "other kind"))
        costs.append(rest["cost"].sum())
    return labels, costs

"""The chart of a `keep_map`: what a policy keeps from each roll, by the points that it needs.

Each row is a roll, and each column a number of points needed. A cell spells out the keep, and is
coloured by the keep's category, such as "a pair" or "four of a straight".
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from yacht_sim.base.wording import format_count
from yacht_sim.game.dice import Faces, read_faces
from yacht_sim.game.hands import HAND_NAMES, HANDS
from yacht_sim.game.result_frames import check_columns
from yacht_sim.plots import style
from yacht_sim.plots.heat_maps import label_rows_and_columns, write_in_cell
from yacht_sim.plots.inputs import check_one_value_per_cell
from yacht_sim.plots.titles import add_title, rules_suffix

# Paul Tol's "light" scheme, which is made to bear black text.
_CATEGORY_COLOURS = {
    "confirm": "#DDDDDD",
    "alike": "#77AADD",
    "two pairs": "#44BB99",
    "a pair": "#99DDFF",
    "four of a straight": "#EE8866",
    "part of a straight": "#EEDD88",
    "one die, or none": "#FFAABB",
    "other": "#BBCC33",
}
_CATEGORIES = list(_CATEGORY_COLOURS)
# The key is how many dice of each face are kept, so (2, 2) stands for a keep such as 3 3 5 5.
_CATEGORY_BY_COUNTS = {(2,): "a pair", (2, 2): "two pairs", (3,): "alike", (4,): "alike"}


class _RowKey(NamedTuple):
    """What the rolls that share a row have in common. The rows are sorted by it."""

    hand: int  # an index into `HANDS`
    categories: tuple[int, ...]  # for each column, an index into `_CATEGORIES`


def keeps(frame: pd.DataFrame, ax: Axes | None = None, *, title: str | None = None) -> Axes:
    """Draw a `keep_map`. Rolls of one hand that are treated alike share a row, named by the first.

    Args:
        frame: The result of `keep_map`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        title: Words to use in place of the chart's own title.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.keeps(ys.keep_map("most-common"))
    """
    check_columns(frame, ("needed", "dice", "hand", "keep", "kind"), "keep_map")
    check_one_value_per_cell(frame, ["dice", "needed"], "keep")
    frame = frame.drop_duplicates(["dice", "needed"])
    keep_grid = frame.pivot(index="dice", columns="needed", values="keep")
    rows = _group_rolls(frame)

    width = 6 + 0.42 * len(keep_grid.columns)
    ax = style.prepare_axes(ax, width, height=1.8 + 0.24 * len(rows))
    categories = np.array([key.categories for key in rows])
    colour_map = ListedColormap(list(_CATEGORY_COLOURS.values()))
    # The limits put each category's index in the middle of its own band of the colour map.
    ax.pcolormesh(
        categories, cmap=colour_map, vmin=-0.5, vmax=len(_CATEGORIES) - 0.5, edgecolor="w", lw=0.5
    )
    for row, rolls in enumerate(rows.values()):
        for column, keep in enumerate(keep_grid.loc[rolls[0]]):
            write_in_cell(ax, row, column, _cell_text(str(keep)), fontsize=7.5)
    row_labels = [_row_label(key.hand, rolls) for key, rolls in rows.items()]
    label_rows_and_columns(ax, row_labels, keep_grid.columns)

    goal = frame.attrs.get("goal")
    purpose = f" to reach {goal:,}" if goal else ""
    ax.set(xlabel=f"Hand points still needed{purpose}", ylabel="Rolls that are treated alike")
    used = [_CATEGORIES[index] for index in np.unique(categories)]
    style.add_legend(ax, [Patch(color=_CATEGORY_COLOURS[name]) for name in used], used)
    policy = style.make_label(frame.attrs.get("policy", "the policy"))
    add_title(ax, title, f"What {policy} keeps{rules_suffix(frame)}", _subtitle(frame))
    return ax


def _group_rolls(frame: pd.DataFrame) -> dict[_RowKey, list[str]]:
    """Group the rolls that make the same hand and have the same category in every column."""
    categories = [_CATEGORIES.index(_categorise(read_faces(keep))) for keep in frame["keep"]]
    grid = frame.assign(category=categories).pivot(
        index="dice", columns="needed", values="category"
    )
    hand_of_roll = dict(zip(frame["dice"], frame["hand"], strict=True))
    groups: dict[_RowKey, list[str]] = {}
    for roll, hand in hand_of_roll.items():
        key = _RowKey(HANDS.index(hand), tuple(grid.loc[roll].to_numpy()))
        groups.setdefault(key, []).append(roll)
    return dict(sorted(groups.items()))


def _categorise(keep: Faces) -> str:
    if len(keep) == 5:
        return "confirm"
    if len(keep) <= 1:
        return "one die, or none"
    all_different = len(set(keep)) == len(keep)
    if all_different and max(keep) - min(keep) < 5:
        return "four of a straight" if len(keep) == 4 else "part of a straight"
    counts = tuple(sorted(keep.count(face) for face in set(keep)))
    return _CATEGORY_BY_COUNTS.get(counts, "other")


def _cell_text(keep: str) -> str:
    if len(keep) == 5:
        return "all"
    return keep or "none"


def _row_label(hand: int, rolls: list[str]) -> str:
    label = f"{HAND_NAMES[HANDS[hand]]}: {rolls[0]}"
    if len(rolls) > 1:
        label += f" and {len(rolls) - 1} more"
    return label


def _subtitle(frame: pd.DataFrame) -> str:
    """Describe the point in the run that the map is for, if the frame still has its attrs."""
    attrs = frame.attrs
    if "stage" not in attrs:
        return ""
    return (
        f"Stage {attrs['stage']} at ×{attrs.get('multiplier', 1):,}, "
        f"{format_count(attrs['plays_left'], 'play')} and "
        f"{format_count(attrs['rerolls_left'], 'reroll')} left"
    )

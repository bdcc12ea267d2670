"""Charts that colour a grid: hands, keeps and days."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose
from yacht_sim.base.wording import figure, plural
from yacht_sim.game.dice import Faces, read_faces
from yacht_sim.game.hands import HAND_NAMES, HANDS
from yacht_sim.lab.days import all_built_in, rank_days, trust_notes
from yacht_sim.plots import style
from yacht_sim.plots.grids import CAPTIONS, colour_bar, heat, name_cells
from yacht_sim.plots.inputs import check_one_a_cell
from yacht_sim.strategy.exact import Exact
from yacht_sim.strategy.results import check_columns

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_TRUST_MARKS = {"o": "○", "s": "□", "^": "△", "v": "▽", "D": "◇"}
# Paul Tol's "light" scheme, made to bear black text. The cells spell out the keep as well.
_KEEP_COLOURS = {
    "confirm": "#DDDDDD",
    "alike": "#77AADD",
    "two pairs": "#44BB99",
    "a pair": "#99DDFF",
    "four of a straight": "#EE8866",
    "part of a straight": "#EEDD88",
    "one die, or none": "#FFAABB",
    "other": "#BBCC33",
}


def hands(data: Exact | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The share of each stage's plays that end on each hand, for one policy.

    Args:
        data: A result of `evaluate`, or its `hands()`.
        ax: The matplotlib Axes to draw on; a new figure's by default.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.hands(ys.evaluate("greedy"))
    """
    frame = data.hands() if isinstance(data, Exact) else data
    check_columns(frame, ("policy", "stage", "hand", "share"), "evaluate().hands")
    policy, *others = frame["policy"].unique()
    if others:
        raise YachtError(f"this chart shows one policy, not {1 + len(others)}. Pass one's rows.")
    check_one_a_cell(frame, ["stage", "hand"], "share")
    grid = frame.pivot_table("share", "hand", "stage").reindex(HANDS)
    ax = style.axes(ax)
    image = heat(ax, grid.rename(index=HAND_NAMES), "{:.0%}".format, Normalize(vmin=0))
    colour_bar(ax, image, "Share of the stage's plays").formatter = PercentFormatter(xmax=1)
    ax.set(xlabel="Stage", ylabel="Hand")
    style.title(ax, f"Hands that {style.label(policy)} scores{style.under(frame)}")
    return ax


def keeps(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A `keep_map`. Rolls of one hand that are treated alike share a row, which shows the first.

    Args:
        frame: The result of `keep_map`.
        ax: The matplotlib Axes to draw on; a new figure's by default.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.keeps(ys.keep_map("most-common"))
    """
    check_columns(frame, ("needed", "dice", "hand", "keep", "kind"), "keep_map")
    check_one_a_cell(frame, ["dice", "needed"], "keep")
    frame, names = frame.drop_duplicates(["dice", "needed"]), list(_KEEP_COLOURS)
    frame = frame.assign(family=[names.index(_family(read_faces(k))) for k in frame["keep"]])
    families, kept = (
        frame.pivot(index="dice", columns="needed", values=name) for name in ("family", "keep")
    )
    groups: dict[tuple[int, ...], list[str]] = {}
    for dice, hand in dict(zip(frame["dice"], frame["hand"], strict=True)).items():
        groups.setdefault((HANDS.index(hand), *families.loc[dice]), []).append(dice)
    rows = dict(sorted(groups.items()))
    ax = style.axes(ax, 5.5 + 0.42 * families.shape[1], 1.8 + 0.24 * len(rows))
    cells = np.array([key[1:] for key in rows])
    colours = ListedColormap(list(_KEEP_COLOURS.values()))
    ax.pcolormesh(cells, cmap=colours, vmin=-0.5, vmax=len(names) - 0.5, edgecolor="w", lw=0.5)
    for row, rolls in enumerate(rows.values()):
        for column, keep in enumerate(map(str, kept.loc[rolls[0]])):
            text = {0: "none", 5: "all"}.get(len(keep), keep)
            ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=7.5)
    labels = [
        f"{HAND_NAMES[HANDS[key[0]]]} {rolls[0]}" + f" (+{len(rolls) - 1})" * (len(rolls) > 1)
        for key, rolls in rows.items()
    ]
    name_cells(ax, families.columns, labels)
    facts = frame.attrs
    aim = f" to reach {facts['goal']:,}" if facts.get("goal") else ""
    ax.set(xlabel=f"Hand points still needed{aim}", ylabel="Roll (+ rolls treated alike)")
    used = [names[family] for family in np.unique(cells)]
    style.legend(ax, [Patch(color=_KEEP_COLOURS[name]) for name in used], used)
    moment = (
        f"Stage {facts['stage']} at ×{facts.get('multiplier', 1):,}, "
        f"{plural(facts['plays_left'], 'play')} and "
        f"{plural(facts['rerolls_left'], 'reroll')} left"
        if "stage" in facts
        else ""
    )
    who = style.label(facts.get("policy", "the policy"))
    style.title(ax, f"What {who} keeps{style.under(frame)}", moment)
    return ax


def calendar(days: pd.DataFrame, ax: Axes | None = None, *, value: str = "foresight_total") -> Axes:
    """A coloured cell for each date, and the dice's trust: marked by day, if it differs.

    Args:
        days: The result of `compare_days` or `rank_days`.
        ax: The matplotlib Axes to draw on; a new figure's by default.
        value: The column of `rank_days` to colour by.

    Returns:
        The Axes.

    >>> import yacht_sim as ys
    >>> ax = ys.plots.calendar(ys.compare_days(policies="stand"))
    """
    ranked = rank_days(days) if "policy" in getattr(days, "columns", ()) else days
    check_columns(ranked, ("date", "foresight_total"), "compare_days")
    value = choose(
        value, [name for name in ranked.columns if name not in ("date", "trust")], "column"
    )
    check_one_a_cell(ranked, ["date"], value)
    dates = pd.DatetimeIndex(ranked["date"])
    long = (dates.max() - dates.min()).days > 120
    if long:
        placed = ranked.assign(row=dates.to_period("M").start_time, column=dates.day)
    else:
        mondays = dates - pd.to_timedelta(dates.day_of_week, unit="D")
        placed = ranked.assign(row=mondays, column=[_WEEKDAYS[day] for day in dates.day_of_week])
    grid = placed.pivot_table(value, "row", "column", dropna=False)
    grid = grid if long else grid.reindex(columns=_WEEKDAYS)
    ax = style.axes(ax, 10 if long else 8, min(2 + (0.26 if long else 0.42) * len(grid), 14))
    whole = (ranked[value] % 1 == 0).all()
    named = grid.set_axis([f"{row:{'%b %Y' if long else '%d %b %Y'}}" for row in grid.index])
    image = heat(ax, named, None if long else "{:,.0f}".format if whole else figure, Normalize())
    caption = CAPTIONS.get(value, style.label(value))
    colour_bar(ax, image, caption).formatter = StrMethodFormatter("{x:,.10g}")
    ax.set(xlabel="Day of the month" if long else "Day", ylabel="Month" if long else "Week of")
    dice = " on the built-in dice," if all_built_in(ranked) else ""
    style.title(ax, f"{caption}{dice}{style.under(ranked)}", _mark_trust(ax, placed, grid))
    return ax


def _mark_trust(ax: Axes, placed: pd.DataFrame, grid: pd.DataFrame) -> str:
    """Mark the days that are less sure than the surest, and return the key."""
    (_, surest), *others = trust_notes(placed)
    key = [surest]
    for (days, words), (marker, sign) in zip(others, _TRUST_MARKS.items(), strict=False):
        across = pd.Categorical(days["column"], grid.columns).codes + 0.8
        down = pd.Categorical(days["row"], grid.index).codes + 0.3
        ax.scatter(across, down, 16, "white", marker=marker, edgecolors="black", lw=0.6)
        key.append(f"{words} Marked {sign}")
    return "\n".join(key)


def _family(keep: Faces) -> str:
    counts = sorted(map(keep.count, set(keep)))
    if len(keep) in (0, 1, 5):
        return "confirm" if len(keep) == 5 else "one die, or none"
    if counts[-1] == 1 and max(keep) - min(keep) < 5:
        return "four of a straight" if len(keep) == 4 else "part of a straight"
    shapes = {(2,): "a pair", (2, 2): "two pairs", (3,): "alike", (4,): "alike"}
    return shapes.get(tuple(counts), "other")

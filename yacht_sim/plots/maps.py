"""Charts that colour a grid: hands, keeps, days and sweeps."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import ListedColormap, LogNorm, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose
from yacht_sim.base.wording import figure, joined, odds, plural
from yacht_sim.game.dice import Faces, read_faces
from yacht_sim.game.hands import HAND_NAMES, HANDS
from yacht_sim.lab.days import rank_days
from yacht_sim.plots import style
from yacht_sim.strategy.exact import Exact
from yacht_sim.strategy.results import HEADLINE_FIGURES, check_columns

_MOST_LABELLED_CELLS = 200
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_CAPTIONS = {
    "win": "Chance of winning",
    "loss": "Chance of losing",
    "mean_stages": "Mean stages cleared",
    "mean_score": "Mean score",
    "mean_total": "Mean total of the fair policies",
    "mean_luck": "Mean luck of the fair policies",
    "foresight_stages": "Stages cleared with foresight",
    "foresight_total": "Best total with foresight",
}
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
    """The share of each stage's plays that end on each hand, for one policy."""
    frame = data.hands() if isinstance(data, Exact) else data
    check_columns(frame, ("policy", "stage", "hand", "share"), "evaluate().hands")
    policy = _one_policy(frame, None)
    grid = frame[frame["policy"] == policy].pivot_table("share", "hand", "stage").reindex(HANDS)
    ax = style.axes(ax)
    image = _heat(ax, grid.rename(index=HAND_NAMES), "{:.0%}".format, Normalize(vmin=0))
    _colour_bar(ax, image, "Share of the stage's plays").formatter = PercentFormatter(xmax=1)
    ax.set(xlabel="Stage", ylabel="Hand")
    style.title(ax, f"Hands that {style.label(policy)} scores{style.under(frame)}")
    return ax


def keeps(frame: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A `keep_map`. Rolls of one hand that are treated alike share a row, which shows the first."""
    check_columns(frame, ("needed", "dice", "hand", "keep", "kind"), "keep_map")
    names = list(_KEEP_COLOURS)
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
    _name_cells(ax, families.columns, labels)
    ax.set(xlabel="Points still needed", ylabel="Roll (+ rolls treated alike)")
    used = [names[family] for family in np.unique(cells)]
    style.legend(ax, [Patch(color=_KEEP_COLOURS[name]) for name in used], used)
    facts = frame.attrs
    moment = (
        f"Stage {facts['stage']}, {plural(facts['plays_left'], 'play')} and "
        f"{plural(facts['rerolls_left'], 'reroll')} left"
        if "stage" in facts
        else ""
    )
    who = style.label(facts.get("policy", "the policy"))
    style.title(ax, f"What {who} keeps{style.under(frame)}", moment)
    return ax


def calendar(days: pd.DataFrame, ax: Axes | None = None, *, value: str = "foresight_total") -> Axes:
    """A cell for each date of `compare_days` or `rank_days`, coloured by a column of the latter."""
    ranked = rank_days(days) if "policy" in getattr(days, "columns", ()) else days
    check_columns(ranked, ("date", "foresight_total"), "compare_days")
    value = choose(value, [name for name in ranked.columns if name != "date"], "column")
    dates = pd.DatetimeIndex(ranked["date"])
    long = (dates.max() - dates.min()).days > 120
    if long:
        placed = ranked.assign(row=dates.to_period("M"), column=dates.day)
        grid = placed.pivot_table(value, "row", "column")
        grid = grid.set_axis([f"{month.start_time:%b %Y}" for month in grid.index])
    else:
        mondays = dates - pd.to_timedelta(dates.day_of_week, unit="D")
        placed = ranked.assign(row=mondays, column=dates.day_of_week)
        grid = placed.pivot_table(value, "row", "column").reindex(columns=range(7))
        grid = grid.set_axis(_WEEKDAYS, axis=1).set_axis([f"{d:%d %b %Y}" for d in grid.index])
    ax = style.axes(ax, 10 if long else 8, min(2 + (0.26 if long else 0.42) * len(grid), 14))
    whole = (ranked[value] % 1 == 0).all()
    image = _heat(ax, grid, None if long else "{:,.0f}".format if whole else figure, Normalize())
    caption = _CAPTIONS.get(value, style.label(value))
    _colour_bar(ax, image, caption).formatter = StrMethodFormatter("{x:,.10g}")
    ax.set(xlabel="Day of the month" if long else "Day", ylabel="Month" if long else "Week of")
    style.title(ax, f"{caption}{style.under(ranked)}")
    return ax


def sweep(
    frame: pd.DataFrame, ax: Axes | None = None, *, value: str = "", policy: str | None = None
) -> Axes:
    """A `sweep` as a heat map: its last setting across, and the others down.

    `value` is the chance of winning or, where nearly every run is won, of losing.
    """
    check_columns(frame, ("policy", *HEADLINE_FIGURES), "sweep")
    policy = _one_policy(frame, policy)
    *down, across = list(frame.columns[: list(frame.columns).index("policy")]) or ["policy"]
    frame = frame[frame["policy"] == policy]
    usual = "loss" if frame["loss"].median() < 0.01 else "win"
    value = choose(value or usual, HEADLINE_FIGURES, "value")
    rows = [joined(cells, ", ") for cells in frame[down].astype(str).to_numpy()]
    grid = frame.assign(row=rows).pivot_table(value, "row", across, sort=False)
    ax = style.axes(ax, min(4 + 1.1 * grid.shape[1], 14), min(2.2 + 0.45 * len(grid), 12))
    logged = value == "loss" and (grid > 0).any(axis=None)
    chance = value in ("win", "loss")
    image = _heat(ax, grid, odds if chance else figure, LogNorm() if logged else Normalize())
    bar = _colour_bar(ax, image, _CAPTIONS[value])
    if logged:
        style.odds_ticks(bar.ax.yaxis, most=6)
    elif chance:
        bar.formatter = PercentFormatter(xmax=1)
    ax.set(xlabel=style.label(across), ylabel=style.label(joined(down, ", "), 60))
    style.title(
        ax,
        f"{_CAPTIONS[value]}: {style.label(policy)}",
        f"Exact; other settings as{style.under(frame) or ' given'}",
    )
    return ax


def _family(keep: Faces) -> str:
    counts = sorted(map(keep.count, set(keep)))
    if len(keep) in (0, 1, 5):
        return "confirm" if len(keep) == 5 else "one die, or none"
    if counts[-1] == 1 and max(keep) - min(keep) < 5:
        return "four of a straight" if len(keep) == 4 else "part of a straight"
    shapes = {(2,): "a pair", (2, 2): "two pairs", (3,): "alike", (4,): "alike"}
    return shapes.get(tuple(counts), "other")


def _one_policy(frame: pd.DataFrame, policy: str | None) -> str:
    names = list(frame["policy"].unique())
    if policy is not None:
        return str(choose(policy, names, "policy"))
    if "share" in frame and len(names) > 1:
        raise YachtError(f"this chart shows one policy, not {len(names)}. Pass one's rows.")
    return str(names[0])


def _heat(
    ax: Axes, grid: pd.DataFrame, text: Callable[[float], str] | None, norm: Normalize
) -> ScalarMappable:
    values = grid.to_numpy(float)
    image = ax.pcolormesh(np.ma.masked_invalid(values), norm=norm, cmap="cividis", ec="w", lw=0.5)
    if text and values.size <= _MOST_LABELLED_CELLS:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                colour = "white" if np.ma.filled(norm(value), 1) < 0.55 else "black"
                centred: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8.5}
                ax.text(column + 0.5, row + 0.5, text(value), color=colour, **centred)
    _name_cells(ax, grid.columns, grid.index)
    return image


def _name_cells(ax: Axes, across: Iterable[object], down: Iterable[object]) -> None:
    for axis, names, most in ((ax.xaxis, list(across), 31), (ax.yaxis, list(down), 70)):
        shown = range(0, len(names), -(-len(names) // most))
        axis.set_ticks([n + 0.5 for n in shown], [style.label(names[n]) for n in shown])
    ax.tick_params(length=0, labelsize=9)
    ax.spines[:].set_visible(False)
    ax.yaxis.set_inverted(True)


def _colour_bar(ax: Axes, image: ScalarMappable, caption: str) -> Colorbar:
    return ax.figure.colorbar(image, ax=ax, label=caption, pad=0.02)

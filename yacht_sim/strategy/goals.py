"""The best chance of every goal at once.

Each place has a *curve*: the best chance of gaining 0, 1, 2, ... more units from there on, where a
unit divides all that can still be gained. A play is solved for many goals side by side.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.base.jit import allocating_kernel, inner
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import KEEP_INDEX, KEEPS, ONE_MORE
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.totalmap import units

if TYPE_CHECKING:
    import pandas as pd

MAX_GOALS = 10_000_000
MAX_PLAYS_SOLVED = 100_000_000

_ROLLS, _FIRST_ROLL, _KEEPS = 252, 210, 462
_LANES = 32  # goals solved side by side
_AT_A_TIME = 2**16  # goals between chances for Ctrl-C


def best_chances(rules: RulesLike = None) -> pd.DataFrame:
    """Find the best chance of every goal at once. Each is that of its own policy, `reach-N`.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.

    Returns:
        A DataFrame of `goal`, from 0 to the highest total, and `chance`.

    >>> import yacht_sim as ys
    >>> round(float(ys.best_chances("no-relics")["chance"][100]), 4)
    0.2184
    """
    rules = load_rules(rules)
    run_map = map_run(rules)
    curve = _first_curve(run_map, curve_lengths(run_map))
    goals = np.arange(run_map.most_to_come[0] + 1)
    chances = np.trim_zeros(_read(curve, goals, units(run_map)[0]), "b")
    chances = np.minimum.accumulate(chances.clip(0, 1))  # against rounding
    return tidy({"goal": np.arange(len(chances)), "chance": chances}, rules, policy="reach-N")


def curve_lengths(run_map: RunMap) -> Ints:
    """[place]: the goals on its curve. It refuses more than can be solved."""
    lengths: Ints = run_map.most_to_come // units(run_map) + 2  # the last goal is out of reach
    top, plays = int(run_map.most_to_come[0]), float(lengths[: len(run_map)].sum(dtype=float))
    if top > MAX_GOALS or plays > MAX_PLAYS_SOLVED:
        raise YachtError(
            f"under '{run_map.rules.name}' there are {top:,} goals and {plays:,.0f} plays to "
            f"solve; the limits are {MAX_GOALS:,} and {MAX_PLAYS_SOLVED:,}. Ask for one goal, as "
            "in: evaluate reach-10000"
        )
    return lengths


def _first_curve(run_map: RunMap, lengths: Ints) -> Floats:
    unit, over = units(run_map), np.array([1.0, 0.0])
    later: dict[int, Floats] = {}
    with progress("Solving every goal", int(lengths[: len(run_map)].sum())) as advance:
        for clears, waves in run_map.backwards():
            curves = {}
            for place in (clears + len(run_map)).tolist():
                wanted, clear = np.arange(lengths[place]) * unit[place], place - len(run_map)
                ways = zip(run_map.next_entries[clear], run_map.next_chances[clear], strict=True)
                onward = [p * _read(later[entry], wanted, unit[entry]) for entry, p in ways if p]
                curves[place] = np.sum(onward, axis=0) if onward else over
            for at in np.concatenate(waves).tolist():
                curves[at] = curve = np.empty(lengths[at])
                for low in range(0, len(curve), _AT_A_TIME):
                    part = curve[low : low + _AT_A_TIME]
                    wanted = np.arange(low, low + len(part)) * unit[at]
                    hands = zip(run_map.links[at].tolist(), run_map.gains[at], strict=True)
                    stakes = [_read(curves.get(to, over), wanted - g, unit[to]) for to, g in hands]
                    lattice = run_map.hand_of_roll, ONE_MORE, _one_fewer()
                    _solve_goals(np.array(stakes), run_map.rules.rerolls, *lattice, part)
                    advance(len(part))
                curve[0] = 1
            later = curves
    return later[0]


def _read(curve: Floats, wanted: Ints, unit: int) -> Floats:
    return curve.take(-(-wanted // unit), mode="clip")


@functools.cache
def _one_fewer() -> Ints:
    """[keep, 5]: the keep without each of its dice; the last stands in for any that it lacks."""
    drops = [[min(die, len(keep) - 1) for die in range(5)] for keep in KEEPS]
    fewer = [[k[:die] + k[die + 1 :] for die in dice] for k, dice in zip(KEEPS, drops, strict=True)]
    return frozen(np.array([[KEEP_INDEX[keep] for keep in row] for row in fewer], np.uint16))


@allocating_kernel
def _solve_goals(
    stakes: Floats, rerolls: int, hand_of_roll: Ints, one_more: Ints, one_fewer: Ints, best: Floats
) -> None:
    """Fill `best[goal]` with the most that a play can make of `stakes[hand, goal]`."""
    values, hands = np.zeros((_KEEPS, _LANES)), np.zeros((len(stakes), _LANES))
    for low in range(0, len(best), _LANES):
        lanes = min(_LANES, len(best) - low)
        for hand in range(len(stakes)):
            for lane in range(lanes):
                hands[hand, lane] = stakes[hand, low + lane]
        for roll in range(_ROLLS):
            hand = hand_of_roll[roll]
            for lane in range(_LANES):
                values[_FIRST_ROLL + roll, lane] = hands[hand, lane]
        _average_down(values, one_more)
        for _ in range(rerolls):  # a roll's old value may stay, as one more reroll never hurts
            _best_up(values, one_fewer)
            _average_down(values, one_more)
        for lane in range(lanes):
            best[low + lane] = values[0, lane]


@inner
def _average_down(values: Floats, one_more: Ints) -> None:
    for keep in range(_FIRST_ROLL - 1, -1, -1):
        a, b, c = one_more[keep, 0], one_more[keep, 1], one_more[keep, 2]
        d, e, f = one_more[keep, 3], one_more[keep, 4], one_more[keep, 5]
        for lane in range(_LANES):
            low = values[a, lane] + values[b, lane] + values[c, lane]
            values[keep, lane] = (low + values[d, lane] + values[e, lane] + values[f, lane]) / 6


@inner
def _best_up(values: Floats, one_fewer: Ints) -> None:
    for keep in range(1, _KEEPS):
        a, b, c = one_fewer[keep, 0], one_fewer[keep, 1], one_fewer[keep, 2]
        d, e = one_fewer[keep, 3], one_fewer[keep, 4]
        for lane in range(_LANES):
            low = max(values[keep, lane], values[a, lane], values[b, lane])
            values[keep, lane] = max(low, values[c, lane], values[d, lane], values[e, lane])

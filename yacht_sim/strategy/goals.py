"""Find the best chance of reaching every goal total, in one pass over the run map.

A goal is a total to reach by the end of a run, and `reach-N` is the best policy for the goal N. The
run map (see `runmap`) is the graph of all that can happen between plays. Each of its nodes is
either a situation (the stage, plays left, score and relics as a play begins) or the end of a stage,
cleared or lost.

Solving `reach-N` for each N would need a far larger map each time, with a node for each total so
far. Here each node gets a curve instead: `curve[k]` is the best chance of gaining at least k more
units from that node on. A node's unit is the greatest common divisor of all that can still be
gained there, which keeps curves short.

The curves follow by backward induction. To gain g points from a situation, a play that ends on some
hand must gain g minus that hand's points from the next node, and that node's curve gives the
chance. The best keeps for those nine chances give one point of the situation's own curve.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.base.jit import allocating_kernel, kernel_helper
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import KEEP_INDEX, KEEP_PLUS_DIE, KEEPS
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.totalmap import divide_rounding_up, gain_units

if TYPE_CHECKING:
    import pandas as pd

MAX_GOALS = 10_000_000
MAX_PLAYS_SOLVED = 100_000_000

# The keeps of zero to five dice are numbered by size, and the last 252 are also the rolls. The
# counts are stated here, not imported, because Numba's cache sees edits to this file only.
_KEEPS = 462
_ROLLS = 252
_FIRST_ROLL = _KEEPS - _ROLLS

_LANES = 32  # The kernel solves this many goals side by side, so that its loops are vectorised.
_GOALS_PER_CALL = 2**16  # Ctrl-C is noticed only between calls of the kernel.

# Once a run is over, it is certain to gain nothing more.
_TERMINAL_CURVE = make_read_only(np.array([1.0, 0.0]))


def best_chances(rules: RulesLike = None) -> pd.DataFrame:
    """Find, for every goal N at once, the chance that its best policy, `reach-N`, reaches it.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.

    Returns:
        A DataFrame of `goal`, from 0 to the highest total, and `chance`.

    >>> import yacht_sim as ys
    >>> round(float(ys.best_chances("no-relics")["chance"][100]), 4)
    0.2184
    """
    rules = load_rules(rules)
    run_map = map_run(rules)
    curve = _solve_start_curve(run_map)
    goals = np.arange(run_map.max_future_gain[0] + 1)
    # "b" trims from the back, which drops the goals that no run can reach.
    chances = np.trim_zeros(_chances_of_gaining(goals, curve, gain_units(run_map)[0]), "b")
    # Rounding must not push a chance past 1, or make a higher goal look easier than a lower one.
    chances = np.minimum.accumulate(chances.clip(0, 1))
    return make_result_frame(
        {"goal": np.arange(len(chances)), "chance": chances}, rules, policy="reach-N"
    )


def curve_lengths(run_map: RunMap) -> Ints:
    """Return the length of each node's curve, or raise an error if there is too much to solve."""
    # Besides the gains within reach, a curve has one entry for 0 and a last one for "out of reach".
    lengths: Ints = run_map.max_future_gain // gain_units(run_map) + 2
    highest_goal = int(run_map.max_future_gain[0])
    # One play is solved for each entry of each situation's curve.
    plays = float(lengths[: len(run_map)].sum(dtype=float))
    if highest_goal > MAX_GOALS or plays > MAX_PLAYS_SOLVED:
        raise YachtError(
            f"under '{run_map.rules.name}' there are {highest_goal:,} goals and {plays:,.0f} plays "
            f"to solve; the limits are {MAX_GOALS:,} and {MAX_PLAYS_SOLVED:,}. Ask for one goal, "
            "as in: evaluate reach-10000"
        )
    return lengths


def _solve_start_curve(run_map: RunMap) -> Floats:
    """Return the curve of node 0. Only two stages' curves are held in memory at a time."""
    lengths = curve_lengths(run_map)
    next_stage_curves: dict[int, Floats] = {}
    with progress("Solving every goal", int(lengths[: len(run_map)].sum())) as advance:
        # The map numbers its situations first, up to `len(run_map)`, and then the nodes at which a
        # stage is cleared. A layer is the situations with equally many plays left, fewest first, so
        # whatever a hand leads to has been solved already.
        for clears, layers in run_map.stages_in_reverse():
            curves = {}
            for node in (len(run_map) + clears).tolist():
                curves[node] = _curve_after_clear(run_map, node, lengths[node], next_stage_curves)
            for node in np.concatenate(layers).tolist():
                curves[node] = _solve_curve(run_map, node, lengths[node], curves, advance)
            next_stage_curves = curves
    return next_stage_curves[0]


def _curve_after_clear(
    run_map: RunMap, node: int, length: int, next_stage_curves: dict[int, Floats]
) -> Floats:
    """Return a cleared node's curve: the mean of the next stage's curves over the relics."""
    if run_map.is_won[node]:
        return _TERMINAL_CURVE
    units = gain_units(run_map)
    points = np.arange(length) * units[node]
    clear = node - len(run_map)
    branches = zip(run_map.next_entries[clear], run_map.next_chances[clear], strict=True)
    weighted_curves = [
        chance * _chances_of_gaining(points, next_stage_curves[next_node], units[next_node])
        for next_node, chance in branches
        if chance
    ]
    return np.asarray(np.sum(weighted_curves, axis=0))


def _solve_curve(
    run_map: RunMap,
    node: int,
    length: int,
    curves: dict[int, Floats],
    advance: Callable[[int], object],
) -> Floats:
    """Return a situation's curve. `curves` has those of its successors, except the lost node."""
    units = gain_units(run_map)
    curve = np.empty(length)
    for start in range(0, length, _GOALS_PER_CALL):
        part = curve[start : start + _GOALS_PER_CALL]
        points = np.arange(start, start + len(part)) * units[node]
        after_hand = []
        for next_node, gain in zip(
            run_map.successors[node].tolist(), run_map.gains[node], strict=True
        ):
            next_curve = curves.get(next_node, _TERMINAL_CURVE)
            after_hand.append(_chances_of_gaining(points - gain, next_curve, units[next_node]))
        _solve_play_for_goals(
            np.array(after_hand),
            run_map.rules.rerolls,
            run_map.hand_of_roll,
            KEEP_PLUS_DIE,
            _one_fewer(),
            part,
        )
        advance(len(part))
    curve[0] = 1  # Gaining at least nothing is certain, whatever the rounding.
    return curve


def _chances_of_gaining(points: Ints, curve: Floats, unit: int) -> Floats:
    """Look up amounts of points on a curve. Amounts beyond either end get that end's chance."""
    return np.asarray(curve.take(divide_rounding_up(points, unit), mode="clip"))


@functools.cache
def _one_fewer() -> Ints:
    """Return, by [keep, die], the number of the keep without that die.

    Every row has five columns. A keep of fewer dice fills them by repeating its last entry.
    """
    table = np.empty((len(KEEPS), 5), np.uint16)
    for number, keep in enumerate(KEEPS):
        for column in range(5):
            die = min(column, len(keep) - 1)
            table[number, column] = KEEP_INDEX[keep[:die] + keep[die + 1 :]]
    return make_read_only(table)


@allocating_kernel
def _solve_play_for_goals(
    payoffs: Floats, rerolls: int, hand_of_roll: Ints, one_more: Ints, one_fewer: Ints, best: Floats
) -> None:
    """Fill `best[goal]` with the greatest mean of `payoffs[hand, goal]` that one play can get.

    By number, `one_more[keep]` lists the keeps with one die added, and `one_fewer[keep]` those with
    one die removed.
    """
    values = np.zeros((_KEEPS, _LANES))  # by [keep, lane], where each lane works on one goal
    lane_payoffs = np.zeros((len(payoffs), _LANES))
    for first_goal in range(0, len(best), _LANES):
        lanes_used = min(_LANES, len(best) - first_goal)
        for hand in range(len(payoffs)):
            for lane in range(lanes_used):
                lane_payoffs[hand, lane] = payoffs[hand, first_goal + lane]
        for roll in range(_ROLLS):
            hand = hand_of_roll[roll]
            for lane in range(_LANES):
                values[_FIRST_ROLL + roll, lane] = lane_payoffs[hand, lane]
        _average_over_throws(values, one_more)
        # The rolls need not be reset to their payoffs each time, as one more reroll never hurts.
        for _ in range(rerolls):
            _take_best_subsets(values, one_fewer)
            _average_over_throws(values, one_more)
        for lane in range(lanes_used):
            best[first_goal + lane] = values[0, lane]  # A play starts from keep 0, with no dice.


@kernel_helper
def _average_over_throws(values: Floats, one_more: Ints) -> None:
    """Give each keep of fewer than five dice the mean value of its six one-die extensions."""
    for keep in range(_FIRST_ROLL - 1, -1, -1):
        # The six look-ups are written out, so that the inner loop is the one over lanes.
        a, b, c = one_more[keep, 0], one_more[keep, 1], one_more[keep, 2]
        d, e, f = one_more[keep, 3], one_more[keep, 4], one_more[keep, 5]
        for lane in range(_LANES):
            so_far = values[a, lane] + values[b, lane] + values[c, lane]
            values[keep, lane] = (so_far + values[d, lane] + values[e, lane] + values[f, lane]) / 6


@kernel_helper
def _take_best_subsets(values: Floats, one_fewer: Ints) -> None:
    """Give each keep the greatest value among itself and all its subsets."""
    for keep in range(1, _KEEPS):
        # Smaller keeps come first, so each of these already holds the best of its own subsets.
        a, b, c = one_fewer[keep, 0], one_fewer[keep, 1], one_fewer[keep, 2]
        d, e = one_fewer[keep, 3], one_fewer[keep, 4]
        for lane in range(_LANES):
            so_far = max(values[keep, lane], values[a, lane], values[b, lane])
            values[keep, lane] = max(so_far, values[c, lane], values[d, lane], values[e, lane])

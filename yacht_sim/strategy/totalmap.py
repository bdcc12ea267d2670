"""A run map whose nodes also know the run's total, for objectives and policies that need it.

An ordinary run map, called the base map, has a node for each situation (the stage, plays left,
score and relics as a play begins) and for each end of a stage. It leaves out the total, which is
the points of the whole run so far. Splitting it makes one node for each total that a run can have
at each base node. That can be a great many, so a map may be split only for some goals, such as "end
with at least 10,000". Totals then share a node when nothing still to come can make them differ on
any goal, and the least such total stands for them all. For example, all totals that have passed the
goal share a node, and so do all that can no longer reach it.

A split node is identified by a key that pairs its base node with its total (see `pair_keys`). Its
number is the position of that key among all the sorted keys.
"""

import functools
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Ints, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.game.limits import MAX_TOTALS
from yacht_sim.game.transition import Situation
from yacht_sim.strategy.runmap import RunMap, pair_keys, unpair_keys

# The goal totals to split a map for. An empty tuple means no split; None keeps every total apart.
Goals: TypeAlias = tuple[int, ...] | None


class TooManyTotalsError(YachtError):
    """Splitting a map by the run's total would make more situations than are allowed."""


@dataclass(frozen=True, eq=False)
class TotalMap(RunMap):
    """A run map that has been split by the run's total. `RunMap` describes its members."""

    _base: RunMap
    _goals: Goals
    _keys: Any  # the key of each node, in rising order

    @property
    def base(self) -> RunMap:
        return self._base

    @property
    def goals(self) -> Goals:
        return self._goals

    @functools.cached_property
    def base_node(self) -> Ints:
        base_nodes, _ = unpair_keys(self._keys)
        return base_nodes

    @functools.cached_property
    def totals(self) -> Ints:
        _, totals = unpair_keys(self._keys)
        return totals

    def node_of(self, situation: Situation, total: int) -> int | None:
        base_node = self.base.index.get(situation)
        if base_node is None:
            return None
        key = _make_keys(self.base, self.goals, base_node, total)
        node = int(self._keys.searchsorted(key))
        return node if self._keys[node] == key else None

    def containing_situations(self, finer: RunMap) -> Ints:
        base_nodes = finer.base_node[: len(finer)]
        totals = finer.totals[: len(finer)]
        keys = _make_keys(self.base, self.goals, base_nodes, totals)
        return np.asarray(self._keys.searchsorted(keys))


def split_by_total(run_map: RunMap, goals: Goals, total: int = 0) -> RunMap:
    """Return a map that is split for `goals` as well as for any that `run_map` already has.

    That is `run_map` itself if it needs no further split. `total` is the run's total at node 0.
    """
    if goals is None or run_map.goals is None:
        all_goals = None
    else:
        all_goals = tuple(sorted({*goals, *run_map.goals}))
    if all_goals == run_map.goals:
        return run_map
    return _build_total_map(run_map.base, all_goals, total)


@functools.lru_cache(maxsize=16)
def gain_units(base: RunMap) -> Ints:
    """For each node, return the greatest common divisor of all gains to come, or 1 if none.

    With a multiplier of 6 and no bonuses, for example, the total can only rise in steps of 6.
    """
    units = np.zeros(base.node_count, np.int64)
    for clears, layers in base.stages_in_reverse():
        is_branch = base.next_chances[clears] > 0
        after_branch = np.where(is_branch, units[base.next_entries[clears]], 0)
        units[len(base) + clears] = np.gcd.reduce(after_branch, axis=1)
        for layer in layers:
            by_hand = np.gcd(base.gains[layer], units[base.successors[layer]])
            units[layer] = np.gcd.reduce(by_hand, axis=1)
    return make_read_only(units.clip(1))


def divide_rounding_up(amounts: Any, units: Any) -> Any:
    return -(-amounts // units)


@functools.lru_cache(maxsize=4)
def _build_total_map(base: RunMap, goals: Goals, start_total: int) -> TotalMap:
    keys = _find_all_keys(base, goals, start_total)
    base_nodes, _ = unpair_keys(keys)
    first_cleared, first_lost = base_nodes.searchsorted([len(base), base.lost_nodes.start])
    base_situations = base_nodes[:first_cleared]
    base_clears = base_nodes[first_cleared:first_lost] - len(base)

    after_hand = keys.searchsorted(_keys_after_hands(base, goals, keys[:first_cleared]))
    after_relic = keys.searchsorted(_keys_after_relics(base, goals, keys[first_cleared:first_lost]))
    next_chances = base.next_chances[base_clears]
    next_entries = np.where(next_chances > 0, after_relic, 0)
    return TotalMap(
        base.rules,
        base.stage_entries,
        make_read_only(base.stage_entry_of[base_nodes]),
        make_read_only(base.plays_left[base_situations]),
        make_read_only(base.scores[base_situations]),
        make_read_only(after_hand.astype(np.uint32)),
        make_read_only(base.gains[base_situations]),
        base.hand_of_roll,
        make_read_only(next_entries.astype(np.uint32)),
        make_read_only(next_chances),
        base,
        goals,
        keys,
    )


def _find_all_keys(base: RunMap, goals: Goals, start_total: int) -> Any:
    """Return the sorted keys of all reachable nodes.

    The search goes stage by stage and play by play, so that it meets no situation twice.
    """
    situation_keys = []
    end_keys = []
    situation_count = 0
    clears_of_stage = []
    layer = np.array([_make_keys(base, goals, 0, start_total)])
    while len(layer):
        situation_keys.append(layer)
        situation_count += len(layer)
        if situation_count > MAX_TOTALS:
            raise TooManyTotalsError(
                f"split by the run's total, the rules '{base.rules.name}' have more than "
                f"{MAX_TOTALS:,} situations, which is the limit. Use fewer stages or plays."
            )
        next_keys = np.unique(_keys_after_hands(base, goals, layer))
        # The keys sort by base node: first situations, then cleared ends, and then lost ends.
        cuts = next_keys.searchsorted([len(base), base.lost_nodes.start])
        layer, cleared_keys, lost_keys = np.split(next_keys, cuts)
        clears_of_stage.append(cleared_keys)
        end_keys += [cleared_keys, lost_keys]
        if not len(layer):  # The stage is finished, so go on to the starts of the next.
            layer = _next_stage_keys(base, goals, np.unique(np.concatenate(clears_of_stage)))
            clears_of_stage = []
    return np.unique(np.concatenate(situation_keys + end_keys))


def _next_stage_keys(base: RunMap, goals: Goals, cleared_keys: Any) -> Any:
    """Return the distinct keys at which a stage can start after these cleared nodes."""
    base_nodes, _ = unpair_keys(cleared_keys)
    is_branch = base.next_chances[base_nodes - len(base)] > 0
    return np.unique(_keys_after_relics(base, goals, cleared_keys)[is_branch])


def _keys_after_hands(base: RunMap, goals: Goals, situation_keys: Any) -> Any:
    """Return, by [situation, hand], the key that scoring the hand leads to."""
    base_nodes, totals = unpair_keys(situation_keys)
    next_totals = totals[:, None] + base.gains[base_nodes]
    return _make_keys(base, goals, base.successors[base_nodes], next_totals)


def _keys_after_relics(base: RunMap, goals: Goals, cleared_keys: Any) -> Any:
    """Return, by [cleared node, relic branch], the key at which the next stage starts."""
    base_nodes, totals = unpair_keys(cleared_keys)
    return _make_keys(base, goals, base.next_entries[base_nodes - len(base)], totals[:, None])


def _make_keys(base: RunMap, goals: Goals, base_nodes: Any, totals: Any) -> Any:
    """Return the keys for these base nodes and totals, merging totals that the goals allow.

    Each total is replaced by the least one that is as close to every goal still within reach.
    """
    if goals is None:
        return pair_keys(base_nodes, totals)
    units = gain_units(base)[base_nodes]
    least_equivalent = np.zeros_like(totals)
    for goal in goals:
        # Gains come in whole units, so being 4 short of a goal may be the same as being 6 short.
        shortfall = divide_rounding_up(np.maximum(goal - totals, 0), units) * units
        within_reach = shortfall <= base.max_future_gain[base_nodes]
        least_equivalent = np.maximum(least_equivalent, np.where(within_reach, goal - shortfall, 0))
    return pair_keys(base_nodes, least_equivalent)

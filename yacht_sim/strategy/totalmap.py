"""A run map split by the run's total, for the objectives and policies that need it.

Each place of the *base* map becomes one place for each total that a run can have there. If all that
matters is whether some *goals* are reached, totals that nothing to come can tell apart share a
place, and the least of them stands for all. With `goals` of None, every total is kept apart.
"""

import functools
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.limits import MAX_TOTALS
from yacht_sim.game.transition import Situation
from yacht_sim.strategy.runmap import RunMap, pair_keys

Goals: TypeAlias = tuple[int, ...] | None


class TooManyTotalsError(YachtError):
    """A split map would pass its limit."""


@dataclass(frozen=True, eq=False)
class TotalMap(RunMap):
    _base: RunMap
    _goals: Goals
    _keys: Any  # [place] its base place and total, rising

    @property
    def base(self) -> RunMap:
        return self._base

    @property
    def goals(self) -> Goals:
        return self._goals

    @functools.cached_property
    def base_node(self) -> Ints:
        return _unpack(self._keys)[0]

    @functools.cached_property
    def totals(self) -> Ints:
        return _unpack(self._keys)[1]

    def node_of(self, situation: Situation, total: int) -> int | None:
        if (place := self.base.index.get(situation)) is None:
            return None
        key = _key(self.base, self.goals, place, total)
        at = int(self._keys.searchsorted(key))
        return at if self._keys[at] == key else None

    def situations_under(self, finer: RunMap) -> Ints:
        places, totals = finer.base_node[: len(finer)], finer.totals[: len(finer)]
        return np.asarray(self._keys.searchsorted(_key(self.base, self.goals, places, totals)))


def split(run_map: RunMap, goals: Goals, total: int = 0) -> RunMap:
    """`run_map` split further, so that it also tells `goals` apart. Its run starts at `total`."""
    both = None if None in (goals, run_map.goals) else {*(goals or ()), *(run_map.goals or ())}
    wanted = None if both is None else tuple(sorted(both))
    return run_map if wanted == run_map.goals else _split(run_map.base, wanted, total)


@functools.lru_cache(maxsize=16)
def units(base: RunMap) -> Ints:
    """[place]: all that can still be gained from there is a multiple of this."""
    unit = np.zeros(base.node_count, np.int64)
    for clears, waves in base.backwards():
        onward = np.where(base.next_chances[clears], unit[base.next_entries[clears]], 0)
        unit[clears + len(base)] = np.gcd.reduce(onward, axis=1)
        for wave in waves:
            unit[wave] = np.gcd.reduce(np.gcd(base.gains[wave], unit[base.links[wave]]), axis=1)
    return frozen(unit.clip(1))


@functools.lru_cache(maxsize=4)
def _split(base: RunMap, goals: Goals, total: int) -> TotalMap:
    keys = _every_key(base, goals, total)
    places = _unpack(keys)[0]
    situations, clears = places.searchsorted([len(base), base.lost.start])
    played, cleared = places[:situations], places[situations:clears] - len(base)
    chances = base.next_chances[cleared]
    entries = np.where(
        chances, keys.searchsorted(_entries(base, goals, keys[situations:clears])), 0
    )
    return TotalMap(
        base.rules,
        base.stage_entries,
        frozen(base.stage_entry_of[places]),
        frozen(base.plays_left[played]),
        frozen(base.scores[played]),
        frozen(keys.searchsorted(_links(base, goals, keys[:situations])).astype(np.uint32)),
        frozen(base.gains[played]),
        base.hand_of_roll,
        frozen(entries.astype(np.uint32)),
        frozen(chances),
        base,
        goals,
        keys,
    )


def _every_key(base: RunMap, goals: Goals, total: int) -> Any:
    """Stage by stage and play by play, so that no place is met twice."""
    found, ends, wave = [], [], np.array([_key(base, goals, 0, total)])
    situations, clears = 0, [wave[:0]]
    while len(wave):
        found.append(wave)
        if (situations := situations + len(wave)) > MAX_TOTALS:
            raise TooManyTotalsError(
                f"split by the run's total, the rules '{base.rules.name}' have more than "
                f"{MAX_TOTALS:,} situations, which is the limit. Use fewer stages or plays."
            )
        after = np.unique(_links(base, goals, wave))
        wave, cleared, lost = np.split(after, after.searchsorted([len(base), base.lost.start]))
        clears.append(cleared)
        ends += [cleared, lost]
        if not len(wave):
            cleared, clears = np.unique(np.concatenate(clears)), [wave]
            ways = base.next_chances[_unpack(cleared)[0] - len(base)] > 0
            wave = np.unique(_entries(base, goals, cleared)[ways])
    return np.unique(np.concatenate([*found, *ends]))


def _links(base: RunMap, goals: Goals, situations: Any) -> Any:
    places, totals = _unpack(situations)
    return _key(base, goals, base.links[places], totals[:, None] + base.gains[places])


def _entries(base: RunMap, goals: Goals, clears: Any) -> Any:
    places, totals = _unpack(clears)
    return _key(base, goals, base.next_entries[places - len(base)], totals[:, None])


def _key(base: RunMap, goals: Goals, places: Any, totals: Any) -> Any:
    if goals is None:
        return pair_keys(places, totals)
    least, unit = np.zeros_like(totals), units(base)[places]
    for goal in goals:
        wanted = -(-np.maximum(goal - totals, 0) // unit) * unit
        least = np.maximum(least, np.where(wanted <= base.most_to_come[places], goal - wanted, 0))
    return pair_keys(places, least)


def _unpack(keys: Any) -> tuple[Ints, Ints]:
    return keys.real.astype(np.int64), keys.imag.astype(np.int64)

"""Every situation that a run can reach, numbered, and where each hand leads from it.

A *leg* is a stage entered with certain relics. A *place* is where a play can lead: a situation,
or else an end of its leg, cleared or lost. Places are numbered in that order. A hand always leads
to a higher number and a clear to a later leg, so one pass visits them in a sound order.
"""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.dice import Dice
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.limits import MAX_DECISIONS, MAX_SCORE, MAX_SITUATIONS
from yacht_sim.game.relics import fewest_holdings
from yacht_sim.game.rules import Rules, check_total, hand_of_roll
from yacht_sim.game.state import State, Total, situation_of
from yacht_sim.game.transition import (
    Scored,
    Situation,
    next_stage,
    opening,
    points_needed,
    score_hand,
    take_relic,
)

_EVERY_HAND = np.arange(len(HANDS))


class RelicBranch(NamedTuple):
    """From a cleared leg."""

    relic: int | None
    chance: float
    stage_entry: int


class StageEntry(NamedTuple):
    start: Situation
    span: slice  # its situations
    branches: tuple[RelicBranch, ...]


@dataclass(frozen=True, eq=False)
class RunMap:
    rules: Rules
    stage_entries: tuple[StageEntry, ...]
    stage_entry_of: Ints  # [place]
    plays_left: Ints  # [situation]
    scores: Ints  # [situation] the score so far in the stage
    links: Ints  # [situation, hand] the place that scoring the hand leads to
    gains: Ints  # [situation, hand] what it adds to the total, with any bonus
    hand_of_roll: Ints
    next_entries: Ints  # [clear, way on] the situation that follows; padded with chances of 0
    next_chances: Floats

    def __len__(self) -> int:
        return len(self.links)

    @property
    def base(self) -> "RunMap":
        """This map without any split by the run's total; `totalmap` tells of these four."""
        return self

    @property
    def goals(self) -> tuple[int, ...] | None:
        return ()

    @functools.cached_property
    def base_node(self) -> Ints:
        return np.arange(self.node_count)

    @functools.cached_property
    def totals(self) -> Ints:
        return np.zeros(self.node_count, np.int64)

    @property
    def node_count(self) -> int:
        return len(self.stage_entry_of)

    @property
    def cleared(self) -> slice:
        return slice(len(self), len(self) + len(self.next_entries))

    @property
    def lost(self) -> slice:
        return slice(self.cleared.stop, self.node_count)

    @functools.cached_property
    def stage_of(self) -> Ints:
        """[place]"""
        return np.array([stage_entry.start.stage for stage_entry in self.stage_entries])[
            self.stage_entry_of
        ]

    @functools.cached_property
    def won(self) -> Flags:
        """[place]"""
        won = np.zeros(self.node_count, bool)
        won[self.cleared] = self.stage_of[self.cleared] == self.rules.stages
        return won

    @functools.cached_property
    def over(self) -> Flags:
        """[place]: whether the run ends there."""
        return np.asarray(self.won | (np.arange(self.node_count) >= self.lost.start))

    @functools.cached_property
    def multipliers(self) -> Ints:
        """[situation]"""
        return np.array([stage_entry.start.multiplier for stage_entry in self.stage_entries])[
            self.stage_entry_of[: len(self)]
        ]

    @functools.cached_property
    def needed(self) -> Ints:
        """[situation]"""
        stages = self.stage_of[: len(self)]
        return np.asarray(points_needed(self.rules, stages, self.scores, self.multipliers))

    @functools.cached_property
    def situations(self) -> list[Situation]:
        entries = (
            self.stage_entries[stage_entry].start
            for stage_entry in self.stage_entry_of[: len(self)].tolist()
        )
        rows = zip(entries, self.plays_left.tolist(), self.scores.tolist(), strict=True)
        return [
            Situation(e.stage, plays, score, e.multiplier, e.relics) for e, plays, score in rows
        ]

    @functools.cached_property
    def index(self) -> dict[Situation, int]:
        return {situation: index for index, situation in enumerate(self.situations)}

    @functools.cached_property
    def most_to_come(self) -> Ints:
        """[place]: no run gains more than this from there on."""
        most = np.zeros(self.node_count, np.int64)
        for clears, waves in self.backwards():
            onward = np.where(self.next_chances[clears], most[self.next_entries[clears]], 0)
            most[clears + len(self)] = onward.max(axis=1)
            for wave in waves:
                most[wave] = (self.gains[wave] + most[self.links[wave]]).max(axis=1)
        return most

    def node_of(self, situation: Situation, total: int) -> int | None:
        return self.index.get(situation)

    def find(self, state: State) -> int | None:
        # Only a split map looks at the total, or every policy built on a table would seem to.
        return self.node_of(situation_of(state), 0 if self.base is self else state.total)

    def situations_under(self, finer: "RunMap") -> Ints:
        """For each situation of a map that is split at least as far, ours that holds it."""
        return finer.base_node[: len(finer)]

    def situation(self, at: int) -> Situation:
        return self.base.situations[self.base_node.item(at)]

    def total(self, at: int) -> Total:
        return Total() if self.base is self else Total(self.totals.item(at), matters=True)

    def states(self, at: int, rerolls_left: int, rolls: Iterable[Dice] = ROLLS) -> list[State]:
        situation = self.situation(at)
        total = self.total(at)
        return [State(dice, rerolls_left, *situation, self.rules, total) for dice in rolls]

    def state(self, at: int, rerolls_left: int, roll: int) -> State:
        return self.states(at, rerolls_left, [ROLLS[roll]])[0]

    def backwards(self) -> Iterator[tuple[Ints, list[Ints]]]:
        """For each stage from the last: its clears, and its situations by rising plays left."""
        stages = range(self.stage_entries[0].start.stage, self.rules.stages + 2)
        starts = np.searchsorted(self.stage_of[: len(self)], stages).tolist()
        clears = np.searchsorted(self.stage_of[self.cleared], stages).tolist()
        for (low, high), ends in reversed(
            list(zip(pairwise(starts), pairwise(clears), strict=True))
        ):
            left = self.plays_left[low:high]
            yield np.arange(*ends), [low + np.flatnonzero(left == n) for n in np.unique(left)]


def map_run(rules: Rules, start: Situation | None = None) -> RunMap:
    """The map of a whole run, or of what is left of one from `start`."""
    return map_from(rules, start or opening(rules))


@functools.lru_cache(maxsize=16)
def map_from(rules: Rules, start: Situation) -> RunMap:
    room = room_for(rules)
    entries, ways = _entries(rules, start, room)
    finder = _Finder(rules, entries)
    keys = finder.every_key(room)
    stage_entry_of, plays_left, scores = finder.unpack(keys)
    step, following = finder.step(keys)
    ends = len(keys) + stage_entry_of[:, None] + step.lost * len(entries)
    links = np.where(step.cleared | step.lost, ends, keys.searchsorted(following))
    starts = stage_entry_of.searchsorted(np.arange(len(entries) + 1)).tolist()
    stage_entries = tuple(map(StageEntry, entries, map(slice, starts, starts[1:]), ways))
    run_map = RunMap(
        rules,
        stage_entries,
        frozen(np.concatenate([stage_entry_of, *[np.arange(len(stage_entries))] * 2])),
        frozen(plays_left),
        frozen(scores),
        frozen(links.astype(np.uint32)),
        frozen(step.gain + step.bonus),
        hand_of_roll(rules),
        *_padded_ways(stage_entries),
    )
    if int(run_map.gains.max()) * rules.stages * rules.plays > MAX_SCORE:
        check_total(run_map.most_to_come[0])
    return run_map


def room_for(rules: Rules) -> int:
    """The most situations that their map may have."""
    return min(MAX_SITUATIONS, MAX_DECISIONS // (len(ROLLS) * max(rules.rerolls, 1)))


def pair_keys(first: Any, second: Any) -> Any:
    """Two whole numbers as one that sorts by both. No integer type holds a place and a score."""
    return first + 1j * second


class _Finder:
    """Takes the transition from many situations at once, each known by a key that orders them."""

    def __init__(self, rules: Rules, entries: list[Situation]) -> None:
        self.rules = rules
        self.stages, plays_left, scores, self.multipliers = np.array([e[:4] for e in entries]).T
        self.entry_keys = self.key(np.arange(len(entries)), plays_left, scores)

    def key(self, stage_entries: Ints, plays_left: Ints, scores: Ints) -> Any:
        return pair_keys((stage_entries + 1) * self.rules.plays - plays_left, scores)

    def unpack(self, keys: Any) -> tuple[Ints, Ints, Ints]:
        stage_entries, played = np.divmod(keys.real.astype(np.int64), self.rules.plays)
        return stage_entries, self.rules.plays - played, keys.imag.astype(np.int64)

    def step(self, keys: Any) -> tuple[Scored, Any]:
        """By [situation, hand]: what happens, and the key that follows if the stage goes on."""
        stage_entries, plays_left, scores = self.unpack(keys[:, None])
        stages, multipliers = self.stages[stage_entries], self.multipliers[stage_entries]
        step = score_hand(self.rules, stages, plays_left, scores, multipliers, _EVERY_HAND)
        return step, self.key(stage_entries, step.plays_left, step.score)

    def every_key(self, room: int) -> Any:
        found = [self.entry_keys]
        while len(found[-1]):
            step, following = self.step(found[-1])
            found.append(np.unique(following[~(step.cleared | step.lost)]))
            _check_room(sum(map(len, found)), room)
        return np.unique(np.concatenate(found))


def _entries(
    rules: Rules, start: Situation, room: int
) -> tuple[list[Situation], list[tuple[RelicBranch, ...]]]:
    """Where each leg begins, and its ways on."""
    _check_room(fewest_holdings(rules.relics, start.relics, rules.stages - start.stage), room)
    entries, numbers, ways = [start], {start: 0}, []
    for entry in entries:  # grows as the relics open new legs
        onward = _next_entries(rules, entry)
        for _, _, following in onward:
            if numbers.setdefault(following, len(entries)) == len(entries):
                entries.append(following)
        ways.append(
            tuple(RelicBranch(relic, chance, numbers[after]) for relic, chance, after in onward)
        )
        _check_room(len(entries), room)
    return entries, ways


def _next_entries(rules: Rules, entry: Situation) -> list[tuple[int | None, float, Situation]]:
    if entry.stage == rules.stages:
        return []
    after, chances = next_stage(rules, entry), rules.relics.chances(entry.relics)
    if not chances:
        return [(None, 1.0, after)]
    return [(relic, chance, take_relic(after, relic)) for relic, chance in chances.items()]


def _padded_ways(stage_entries: tuple[StageEntry, ...]) -> tuple[Ints, Floats]:
    width = max(1, *(len(stage_entry.branches) for stage_entry in stage_entries))
    entries, chances = (
        np.zeros((len(stage_entries), width), np.uint32),
        np.zeros((len(stage_entries), width)),
    )
    for number, stage_entry in enumerate(stage_entries):
        for slot, way in enumerate(stage_entry.branches):
            entries[number, slot], chances[number, slot] = (
                stage_entries[way.stage_entry].span.start,
                way.chance,
            )
    return frozen(entries), frozen(chances)


def _check_room(situations: int, room: int) -> None:
    if situations > room:
        raise YachtError(
            f"these rules have more than {room:,} situations, which is the limit. "
            "Use fewer stages, plays or kinds of relic, or lower targets."
        )

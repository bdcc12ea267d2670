"""Every situation that a run can reach, numbered, and where each hand leads from it.

A *leg* is a stage entered with certain relics. A *place* is where a play can lead: a situation,
or else the end of its leg, cleared or lost. Places are numbered in that order, and a hand always
leads to a higher number, so one pass forwards or backwards visits them in a sound order.
"""

import bisect
import functools
import math
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.engine import with_relic
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.limits import MAX_DECISIONS, MAX_SITUATIONS
from yacht_sim.game.rules import Rules, hand_of_roll
from yacht_sim.game.state import Situation, opening, points_needed


class Draw(NamedTuple):
    """One way on from a cleared leg."""

    relic: int | None
    chance: float
    leg: int


class Leg(NamedTuple):
    entry: Situation
    layers: tuple[slice, ...]  # its situations, one slice for each play
    draws: tuple[Draw, ...]

    @property
    def span(self) -> slice:
        return slice(self.layers[0].start, self.layers[-1].stop)


@dataclass(frozen=True, eq=False)
class RunMap:
    rules: Rules
    legs: tuple[Leg, ...]
    leg_of: Ints  # [situation]
    plays_left: Ints  # [situation]
    needed: Ints  # [situation] the hand points that would clear the stage
    scores: Ints  # [situation] the score so far in the stage
    links: Ints  # [situation, hand] the place that scoring the hand leads to
    gains: Ints  # [situation, hand]
    hand_of_roll: Ints
    next_entries: Ints  # [leg, draw] `Leg.draws` again, padded, for kernels
    next_chances: Floats

    def __len__(self) -> int:
        return len(self.links)

    @property
    def places(self) -> int:
        return len(self) + 2 * len(self.legs)

    @property
    def cleared(self) -> slice:
        """The places at which each leg is cleared."""
        return slice(len(self), len(self) + len(self.legs))

    @property
    def lost(self) -> slice:
        return slice(len(self) + len(self.legs), self.places)

    @functools.cached_property
    def stage_of_leg(self) -> Ints:
        return np.array([leg.entry.stage for leg in self.legs])

    @functools.cached_property
    def cases(self) -> tuple[Ints, Ints]:
        """Situations with the same plays left and points needed are one *case*.

        This is the last situation of each case, and the case of each situation.
        """
        keys = (self.needed * (self.rules.plays + 1) + self.plays_left)[::-1]
        _, last, case_of = np.unique(keys, return_index=True, return_inverse=True)
        return len(self) - 1 - last, case_of[::-1]

    @functools.cached_property
    def situations(self) -> list[Situation]:
        return [
            Situation(stage, plays_left - played, score, multiplier, relics)
            for (stage, plays_left, _, multiplier, relics), layers, _ in self.legs
            for played, layer in enumerate(layers)
            for score in self.scores[layer].tolist()
        ]

    @functools.cached_property
    def index(self) -> dict[Situation, int]:
        return {situation: index for index, situation in enumerate(self.situations)}


@functools.lru_cache(maxsize=16)
def map_run(rules: Rules, start: Situation | None = None) -> RunMap:
    """The map of a whole run, or of what is left of one from `start`."""
    room = min(MAX_SITUATIONS, MAX_DECISIONS // (len(ROLLS) * max(rules.rerolls, 1)))
    entries, draws = _entries(rules, start or opening(rules), room)
    needs = [points_needed(rules.targets[e.stage - 1], e.score, e.multiplier) for e in entries]
    plays = max(entry.plays_left for entry in entries)
    sums = _sums_below(max(needs), rules.scores.points, plays, room)

    # Counted in hand points, every leg's layers are the first rows of the same `sums`.
    legs, layers, size = [], [], 0
    for number, (entry, needed) in enumerate(zip(entries, needs, strict=True)):
        spans = []
        for played in range(entry.plays_left):
            if count := bisect.bisect_left(sums[played], needed):
                spans.append(slice(size, size + count))
                layers.append((count, size, number, played, needed, *entry[1:4]))
                size += count
        legs.append(Leg(entry, tuple(spans), draws[number]))
        _check_room(size, room)
    table = np.array(layers)
    count, first, leg_of, played, needed, plays, score, multiplier = table.repeat(table[:, 0], 0).T
    points, following = _sum_rows(sums, rules.scores.points, played, np.arange(size) - first)

    cleared, last_play = (size + leg_of)[:, None], (played + 1 == plays)[:, None]
    short = np.where(last_play, cleared + len(legs), (first + count)[:, None] + following)
    clears = (needed - points)[:, None] <= rules.scores.points
    return RunMap(
        rules,
        tuple(legs),
        frozen(leg_of.copy()),
        frozen(plays - played),
        frozen(needed - points),
        frozen(score + points * multiplier),
        frozen(np.where(clears, cleared, short).astype(np.uint32)),
        frozen(multiplier[:, None] * rules.scores.points),
        hand_of_roll(rules),
        *_padded_draws(legs),
    )


def _entries(
    rules: Rules, start: Situation, room: int
) -> tuple[list[Situation], list[tuple[Draw, ...]]]:
    """Where each leg begins, and its ways on."""
    if rules.relics.draw == "random":  # the holdings can be counted, which is quicker than listing
        kinds = len(rules.relics.chances(()))
        _check_room(math.comb(rules.stages - start.stage + kinds, kinds), room)
    entries, numbers, draws = [start], {start: 0}, []
    for entry in entries:  # grows as the relics open new legs
        ways = _ways_on(rules, entry)
        for _, _, following in ways:
            if numbers.setdefault(following, len(entries)) == len(entries):
                entries.append(following)
        draws.append(tuple(Draw(relic, chance, numbers[after]) for relic, chance, after in ways))
        _check_room(len(entries), room)
    return entries, draws


def _ways_on(rules: Rules, entry: Situation) -> list[tuple[int | None, float, Situation]]:
    stage, _, _, multiplier, held = entry
    if stage == rules.stages:
        return []
    return [
        (relic, chance, Situation(stage + 1, rules.plays, 0, multiplier * relic, after))
        for relic, chance in rules.relics.chances(held).items()
        for after in [with_relic(held, relic)]
    ] or [(None, 1.0, Situation(stage + 1, rules.plays, 0, multiplier, held))]


def _sums_below(
    needed: int, hand_points: tuple[int, ...], plays: int, room: int
) -> list[list[int]]:
    """For each number of plays made, the rising totals of points that are still short."""
    sums = [[0]]
    for _ in range(plays - 1):
        totals = {so_far + more for so_far in sums[-1] for more in hand_points}
        sums.append(sorted(total for total in totals if total < needed))
        _check_room(len(sums[-1]), room)
    return sums


def _sum_rows(
    sums: list[list[int]], hand_points: tuple[int, ...], played: Ints, rows: Ints
) -> tuple[Ints, Ints]:
    """The totals `sums[played][rows]`, and by hand the row that each leads to after one more."""
    following = [
        np.searchsorted(after, np.add.outer(before, hand_points))
        for before, after in pairwise([*sums, []])
    ]
    flat = np.array([0, *accumulate(map(len, sums))])[played] + rows
    return np.array([*chain(*sums)])[flat], np.concatenate(following)[flat]


def _padded_draws(legs: list[Leg]) -> tuple[Ints, Floats]:
    width = max(1, *(len(leg.draws) for leg in legs))
    entries, chances = np.zeros((len(legs), width), np.uint32), np.zeros((len(legs), width))
    for number, leg in enumerate(legs):
        for slot, draw in enumerate(leg.draws):
            entries[number, slot] = legs[draw.leg].layers[0].start
            chances[number, slot] = draw.chance
    return frozen(entries), frozen(chances)


def _check_room(situations: int, room: int) -> None:
    if situations > room:
        raise YachtError(
            f"these rules have more than {room:,} situations, which is the limit. "
            "Use fewer stages, plays or kinds of relic, or lower targets."
        )

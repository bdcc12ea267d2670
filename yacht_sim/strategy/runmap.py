"""Every situation that a run can reach, numbered, and where each hand leads from it.

A *leg* is a stage entered with certain relics. A *place* is where a play can lead: a situation,
or else the end of its leg, cleared or lost. Places are numbered in that order, and a hand always
leads to a higher number, so one pass forwards or backwards visits them in a sound order.
"""

import functools
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.engine import with_relic
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.limits import MAX_DECISIONS, MAX_SITUATIONS
from yacht_sim.game.rules import Rules, hand_of_roll
from yacht_sim.game.state import Situation, opening, points_needed

_CLEARED, _LOST = -1, -2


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
    legs, shapes = _legs(rules, start or opening(rules))
    sizes = [len(shape.points) for shape in shapes]
    leg_of = np.repeat(np.arange(len(legs)), sizes)
    firsts, scores, multipliers = np.array(
        [(leg.span.start, leg.entry.score, leg.entry.multiplier) for leg in legs]
    ).T
    local = np.concatenate([shape.links for shape in shapes])
    cleared = (len(leg_of) + leg_of)[:, None]
    ending = np.where(local == _CLEARED, cleared, cleared + len(legs))
    links = np.where(local < 0, ending, local + firsts[leg_of, None])
    points = np.concatenate([shape.points for shape in shapes])

    width = max(1, *(len(leg.draws) for leg in legs))
    next_entries = np.zeros((len(legs), width), np.uint32)
    next_chances = np.zeros((len(legs), width))
    for number, leg in enumerate(legs):
        for slot, draw in enumerate(leg.draws):
            next_entries[number, slot], next_chances[number, slot] = firsts[draw.leg], draw.chance
    return RunMap(
        rules,
        tuple(legs),
        frozen(leg_of),
        frozen(scores[leg_of] + points * multipliers[leg_of]),
        frozen(links.astype(np.uint32)),
        frozen(multipliers[leg_of, None] * rules.scores.points),
        hand_of_roll(rules),
        frozen(next_entries),
        frozen(next_chances),
    )


class _Shape(NamedTuple):
    """A stage counted in hand points, which legs that need the same points share."""

    bounds: list[int]
    points: Ints
    links: Ints


def _legs(rules: Rules, start: Situation) -> tuple[list[Leg], list[_Shape]]:
    room = min(MAX_SITUATIONS, MAX_DECISIONS // (len(ROLLS) * max(rules.rerolls, 1)))
    shape_of = functools.cache(functools.partial(_shape, rules.scores.points, room))
    entries, numbers = [start], {start: 0}
    legs, shapes, first = [], [], 0
    for entry in entries:  # grows as the relics open new legs
        needed = points_needed(rules.targets[entry.stage - 1], entry.score, entry.multiplier)
        shape = shape_of(needed, entry.plays_left)
        draws = []
        for relic, chance, following in _ways_on(rules, entry):
            if following not in numbers:
                numbers[following] = len(entries)
                entries.append(following)
            draws.append(Draw(relic, chance, numbers[following]))
        layers = tuple(slice(first + low, first + high) for low, high in pairwise(shape.bounds))
        legs.append(Leg(entry, layers, tuple(draws)))
        shapes.append(shape)
        first += len(shape.points)
        _check_room(first + len(entries) - len(legs), room)
    return legs, shapes


def _ways_on(rules: Rules, entry: Situation) -> list[tuple[int | None, float, Situation]]:
    stage, _, _, multiplier, held = entry
    if stage == rules.stages:
        return []
    return [
        (relic, chance, Situation(stage + 1, rules.plays, 0, multiplier * relic, after))
        for relic, chance in rules.relics.chances(held).items()
        for after in [with_relic(held, relic)]
    ] or [(None, 1.0, Situation(stage + 1, rules.plays, 0, multiplier, held))]


def _shape(hand_points: tuple[int, ...], room: int, needed: int, plays: int) -> _Shape:
    layer, bounds, points, links = [0], [0], [], []
    for plays_left in range(plays, 0, -1):
        points += layer
        bounds.append(len(points))
        _check_room(len(points), room)
        sums = [so_far + more for so_far in layer for more in hand_points]
        layer = sorted({total for total in sums if total < needed}) if plays_left > 1 else []
        numbers = {total: number for number, total in enumerate(layer, len(points))}
        links += [_CLEARED if total >= needed else numbers.get(total, _LOST) for total in sums]
        if not layer:
            break
    return _Shape(bounds, np.array(points), np.array(links).reshape(len(points), -1))


def _check_room(situations: int, room: int) -> None:
    if situations > room:
        raise YachtError(
            f"these rules have more than {room:,} situations, which is the limit. "
            "Use fewer stages, plays or kinds of relic, or lower targets."
        )

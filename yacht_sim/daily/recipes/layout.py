"""Which draw is each die and each relic. Only this module knows about reseeding.

For the planner, the streams are laid end to end as a *tape* of *slots*, with room for the longest
play. With a seed for each play and two rerolls, slot 17 is draw 2 of the second play's stream.
"""

import functools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product, starmap
from typing import Any, NamedTuple, TypeAlias, TypeVar

from yacht_sim.base.errors import YachtError
from yacht_sim.game.dice import Positions
from yacht_sim.game.engine import Run
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules import Rules

Value = TypeVar("Value")
Key: TypeAlias = tuple[int, ...]
Streams: TypeAlias = tuple[tuple[Key, int], ...]  # each with the number of draws wanted

COUNTERS = ("stage", "play", "roll", "die")
RELIC_SOURCES = ("own-stream", "dice-stream", "next-seed", "fixed-order", "unknown")
BY_HAND = "clearing-hand"  # a relic source that only a saved game's runs are tried against


class Address(NamedTuple):
    key: Key
    draw: int


@dataclass(frozen=True)
class Layout:
    """The defaults are the default recipe's.

    The game takes a new seed whenever one of `counters` changes. Each counts from 0 within the one
    before it, so `("play",)` numbers the plays of the run and `("stage", "play")` those of a stage.
    """

    counters: tuple[str, ...] = ()
    kept_dice_draw: bool = False  # every roll takes five draws, one for each position
    relics: str = "own-stream"
    running_on: bool = False  # the counter after the stage's does not restart with it
    # On a single stream, the dice that a relic may take the place of, the most first; and for
    # each slot at which a stage was seen to end, how many it did take.
    relic_widths: tuple[int, ...] = (1,)
    widths_seen: tuple[tuple[int, int], ...] = ()

    @property
    def relics_follow_dice(self) -> bool:
        """Whether a relic depends on how the play before it ended, and so on the line."""
        return self.relics in ("dice-stream", "next-seed", BY_HAND)

    @property
    def bits(self) -> float:
        counters = sum({"stage": 1, "play": 1.1, "roll": 1.2, "die": 2}[c] for c in self.counters)
        relics = {"dice-stream": 0.3, "next-seed": 3}.get(self.relics, 0)
        return counters + 0.5 * self.kept_dice_draw + relics + 3 * self.running_on

    @property
    def seeding(self) -> str:
        if not self.counters:
            return "one stream serves the run"
        *outer, last = self.counters
        within = f", counted within the {outer[-1]}" if outer and not self.running_on else ""
        return f"each {last} is seeded afresh{within}"

    @property
    def keeping(self) -> str:
        return f"kept dice use {'up' if self.kept_dice_draw else 'no'} draws"

    @property
    def key_size(self) -> int:
        return len(self.counters)

    @property
    def one_tape(self) -> bool:
        return "stage" not in self.counters

    @property
    def _restarts(self) -> bool:
        """Whether each stage starts at the head of its tape, whatever came before."""
        return "stage" in self.counters and not self.running_on

    @property
    def fixed_rolls(self) -> bool:
        """Whether a roll has five slots however few dice it throws."""
        return self.kept_dice_draw or "roll" in self.counters

    def by_counter(self, values: Sequence[Value]) -> dict[str, Value]:
        return dict(zip(self.counters, values, strict=False))

    def counts_at(self, run: Run) -> dict[str, int]:
        """The stage, play and roll that a run awaits, from 0, as this game would count them."""
        stage, plays_left, *_ = run.situation
        plays = len(run.plays) if self.one_tape else run.rules.plays - plays_left
        return {"stage": stage - 1, "play": plays, "roll": len(run.rolls)}

    def as_one_stream(self) -> "Layout":
        return Layout((), self.kept_dice_draw, self.relics)

    def tape_of(self, stage: int) -> int:
        """The first stage that reads the same tape."""
        return 1 if self.one_tape else stage

    def tapes(self, rules: Rules) -> range:
        """The first stage of each tape."""
        return range(1, self.tape_of(rules.stages) + 1)

    def tape_length(self, rules: Rules) -> int:
        stages = 1 if self._restarts else rules.stages
        return stages * (rules.plays * play_width(rules) + self.relic_slots(rules))

    def streams(self, rules: Rules, stage: int, slots: int) -> Streams:
        """The streams that make up so many slots of a stage's tape."""
        size = self._sizes(rules)[-1] or slots
        return tuple(
            (self.address(rules, stage, slot).key, min(size, slots - slot))
            for slot in range(0, slots, size)
        )

    def address(self, rules: Rules, stage: int, slot: int) -> Address:
        key = [] if self.one_tape else [stage - 1]
        for size in self._sizes(rules)[1:]:
            count, slot = divmod(slot, size)
            key.append(count)
        return Address(tuple(key), slot)

    def relic_address(self, rules: Rules, stage: int, end: int) -> Address:
        """The draw that follows a stage with that `relic_cause`."""
        if self.relics == BY_HAND:
            return Address((), end)
        key, draw = self.address(rules, stage, end - 1)
        if self.relics == "next-seed":
            return Address((*key[:-1], key[-1] + 1), 0)
        return Address(key, draw + 1)

    def relic_slots(self, rules: Rules) -> int:
        """How far a relic pushes the dice after it, at most."""
        inner = self._sizes(rules)[1:]
        if self.relics == "dice-stream":
            return 0 if self.counters else self.relic_widths[0]
        if self.relics != "next-seed":
            return 0
        return (inner[0] if len(inner) == 1 and not self._restarts else 0) if inner else 1

    def next_play(self, rules: Rules, end: Any) -> Any:
        """The slot at which a play starts, from where the one before it ended."""
        size = max(self._sizes(rules)) or 1
        return -(-end // size) * size

    def next_stage(self, rules: Rules, end: int, relic_drawn: bool) -> int:
        start: int = 0 if self._restarts else self.next_play(rules, end)
        return start + relic_drawn * dict(self.widths_seen).get(end, self.relic_slots(rules))

    def stage_starts(self, rules: Rules, slot: int, stages: int) -> tuple[int, int]:
        """The first and last slot at which a stage can start, so many after one at `slot`."""
        if self._restarts and stages:
            return 0, self.relic_slots(rules)
        longest = rules.plays * play_width(rules) + self.relic_slots(rules)
        return slot + 5 * stages, slot + longest * stages

    def slots_used(self, keeps: tuple[Positions, ...]) -> int:
        """From a play's first slot to just past its last die."""
        unthrown = () if self.kept_dice_draw else keeps[-1:] if self.fixed_rolls else keeps
        return 5 * (1 + len(keeps)) - sum(map(len, unthrown))

    def play_start(self, run: Run, plays: int | None = None) -> int:
        """The first slot of the play in progress, or of the one after so many `plays`."""
        slot, rules = 0, run.rules
        for play in run.plays[:plays]:
            end = slot + self.slots_used(play.keeps)
            if play.cleared:
                slot = self.next_stage(rules, end, play.relic is not None)
            else:
                slot = self.next_play(rules, end)
        return slot

    def relic_cause(self, run: Run) -> int:
        """What decides a relic: the slot just past the last play's dice, or else its hand."""
        if self.relics == BY_HAND:
            return HANDS.index(run.plays[-1].hand)
        return self.play_start(run, -1) + self.slots_used(run.plays[-1].keeps)

    def relic_causes(self, rules: Rules) -> range:
        """Every `relic_cause`; just one if the relics do not hang on it."""
        if self.relics == BY_HAND:
            return range(len(HANDS))
        return range(1, self.tape_length(rules) + 1 if self.relics_follow_dice else 2)

    def throw_slots(self, start: int, run: Run) -> list[int]:
        """The slot of each die of the awaited roll, in a play that began at `start`."""
        if run.rolls:
            start += 5 * len(run.rolls) if self.fixed_rolls else self.slots_used(run.keeps[:-1])
        if self.kept_dice_draw:
            return [start + position - 1 for position in run.thrown]
        return list(range(start, start + len(run.thrown)))

    def settings(self) -> dict[str, Any]:
        """As a source file states them. One stream needs no word of reseeding."""
        reseeding = {"counters": list(self.counters), "running_on": self.running_on}
        always = {"kept_dice_draw": self.kept_dice_draw, "relics": self.relics}
        return always | {key: value for key, value in reseeding.items() if value}

    def validate(self) -> None:
        counters = self.counters
        if counters != tuple(name for name in COUNTERS if name in counters):
            raise YachtError(f"counters must be some of {', '.join(COUNTERS)}, in that order.")
        if self.running_on and not (len(counters) > 1 and counters[0] == "stage"):
            raise YachtError("running_on needs the stage and another counter. Remove it.")
        if self.relics == "next-seed" and not counters:
            raise YachtError('relics = "next-seed" needs counters. Use "dice-stream".')

    def _sizes(self, rules: Rules) -> tuple[int, ...]:
        return _sizes(self.counters, rules.rerolls)


@functools.cache
def _sizes(counters: tuple[str, ...], rerolls: int) -> tuple[int, ...]:
    """0 for a whole tape, and then the slots that each counter within a stage steps over."""
    sizes = {"play": 5 * (rerolls + 1), "roll": 5, "die": 1}
    return 0, *(sizes[counter] for counter in counters if counter != "stage")


def play_width(rules: Rules) -> int:
    """The most dice that one play can throw."""
    return 5 * (rules.rerolls + 1)


def _every_layout() -> Iterator[Layout]:
    subsets = [counters for size in range(5) for counters in combinations(COUNTERS, size)]
    relics = "unknown", "dice-stream", "next-seed"
    for layout in starmap(Layout, product(subsets, (False, True), relics, (False, True))):
        with suppress(YachtError):
            layout.validate()
            yield layout


# Every way to place the dice, plainest first. "unknown" stands for any relics that lie apart.
LAYOUTS = tuple(sorted(_every_layout(), key=lambda layout: layout.bits))
ONE_STREAM = tuple(layout for layout in LAYOUTS if not layout.counters)
# By whether each die has a seed of its own, so that a first roll is five streams and not one.
BY_FIRST_ROLL = {
    each_die: tuple(layout for layout in LAYOUTS if ("die" in layout.counters) == each_die)
    for each_die in (False, True)
}
PLAINLY_RESEEDED = tuple(
    layout
    for layout in BY_FIRST_ROLL[False]
    if layout.counters and layout.relics != "next-seed" and not layout.running_on
)

"""Say which random draw becomes each die and each relic. Only this module knows about reseeding.

A `Layout` is one part of a guess at how the game deals a day's dice. A draw is one random number,
and a stream is the draws that one seed gives. A game may read a whole run from one stream. Or it
may reseed, starting a new stream for each stage, play, roll or die, by putting counters such as the
stage's number into the seed. A stream is identified by its key, which holds the values of the
counters that went into its seed. An `Address` is a key and the index of a draw in that stream.

So that other code can ignore reseeding, a layout puts the streams end to end as one sequence of
dice. A position in that sequence is called a slot, and each stream gets as many slots as it could
ever use. With two rerolls a play throws at most 15 dice, so if each play has its own seed:

    slot       0 ... 14    15  16  17 ... 29    30 ...
    key          (0,)              (1,)          (2,)
    draw       0 ... 14     0   1   2 ... 14     0 ...

If the stage goes into the seed, each stage has a sequence of its own.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, NamedTuple, TypeAlias, TypeVar

from yacht_sim.base.errors import YachtError
from yacht_sim.game.dice import Positions
from yacht_sim.game.engine import Play, Run
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules import Rules

Value = TypeVar("Value")
Key: TypeAlias = tuple[int, ...]
Streams: TypeAlias = tuple[tuple[Key, int], ...]  # each stream's key, and how many draws are wanted

COUNTERS = ("stage", "play", "roll", "die")
RELIC_SOURCES = (
    "own-stream",  # a second generator, apart from the dice
    "dice-stream",  # the next draw of the stream that dealt the stage's last die
    "next-seed",  # the first draw of the stream that the innermost counter would start next
    "fixed-order",  # a list that repeats
    "unknown",
)
# With this further relic source, the hand that clears a stage decides its relic. It is tried only
# against the runs played in a saved copy of the game.
RELIC_BY_HAND = "clearing-hand"

# These are priors. A feature of n bits makes a layout 2**n times less likely.
_COUNTER_BITS = {"stage": 1, "play": 1.1, "roll": 1.2, "die": 2}
_RELIC_SOURCE_BITS = {"dice-stream": 0.3, "next-seed": 3}
_KEPT_DICE_DRAW_BITS = 0.5
_RUNNING_ON_BITS = 3


class Address(NamedTuple):
    """One draw of a date: the key of its stream, and its index in that stream, from 0."""

    key: Key
    draw: int


@dataclass(frozen=True)
class Layout:
    """How a game spends its draws. The defaults go with the default recipe.

    Attributes:
        counters: the game takes a new seed whenever one of these changes. Each counts from 0 within
            the one before it, so `("play",)` numbers the plays of the run, and `("stage", "play")`
            numbers those of each stage.
        kept_dice_draw: whether every roll takes five draws, one for each position, even for dice
            that are kept.
        relics: where the relics come from. It is one of `RELIC_SOURCES`, or `RELIC_BY_HAND`.
        running_on: whether the counter after "stage" counts on through the run, and does not
            restart with each stage.
        relic_widths: how many slots a relic may use up when it shares a single stream with the
            dice. The possibilities are listed largest first.
        widths_seen: pairs of a slot at which a stage was seen to end, and the number of slots that
            its relic used.
    """

    counters: tuple[str, ...] = ()
    kept_dice_draw: bool = False
    relics: str = "own-stream"
    running_on: bool = False
    relic_widths: tuple[int, ...] = (1,)
    widths_seen: tuple[tuple[int, int], ...] = ()

    # What kind of layout this is.

    @property
    def relics_follow_dice(self) -> bool:
        """Whether a relic depends on how its stage ended, so that the player can influence it."""
        return self.relics in ("dice-stream", "next-seed", RELIC_BY_HAND)

    @property
    def counter_count(self) -> int:
        """How many counters go into a seed."""
        return len(self.counters)

    @property
    def has_one_sequence(self) -> bool:
        """Whether all the stages read the same sequence of dice."""
        return "stage" not in self.counters

    @property
    def fixed_rolls(self) -> bool:
        """Whether a roll has five slots to itself, however few dice it throws."""
        return self.kept_dice_draw or "roll" in self.counters

    @property
    def _restarts_each_stage(self) -> bool:
        """Whether each stage starts at the beginning of its sequence, whatever came before."""
        return "stage" in self.counters and not self.running_on

    @property
    def prior_bits(self) -> float:
        """The layout's prior in bits, relative to the simplest layout, which has 0."""
        total = float(sum(_COUNTER_BITS[counter] for counter in self.counters))
        if self.kept_dice_draw:
            total += _KEPT_DICE_DRAW_BITS
        total += _RELIC_SOURCE_BITS.get(self.relics, 0)
        if self.running_on:
            total += _RUNNING_ON_BITS
        return total

    @property
    def seeding_description(self) -> str:
        """A clause that tells the user when the game reseeds."""
        if not self.counters:
            return "one stream serves the run"
        clause = f"each {self.counters[-1]} is seeded afresh"
        if len(self.counters) > 1 and not self.running_on:
            clause += f", counted within the {self.counters[-2]}"
        return clause

    @property
    def keeping_description(self) -> str:
        """A clause that tells the user whether kept dice use draws."""
        return "kept dice use up draws" if self.kept_dice_draw else "kept dice use no draws"

    def by_counter(self, values: Sequence[Value]) -> dict[str, Value]:
        """Return the values keyed by the names of this layout's counters, in order."""
        return dict(zip(self.counters, values, strict=False))

    def counts_at(self, run: Run) -> dict[str, int]:
        """Return the stage, play and roll that a run awaits, each counted from 0.

        Plays are counted within the stage if the stage goes into the seed, and otherwise through
        the whole run.
        """
        play = (
            len(run.plays) if self.has_one_sequence else run.rules.plays - run.situation.plays_left
        )
        return {"stage": run.situation.stage - 1, "play": play, "roll": len(run.rolls)}

    def as_one_stream(self) -> "Layout":
        """Return a layout that treats kept dice and relics as this one does, but never reseeds."""
        return Layout(kept_dice_draw=self.kept_dice_draw, relics=self.relics)

    def settings(self) -> dict[str, Any]:
        """Return the layout's settings as a source file states them."""
        table: dict[str, Any] = {"kept_dice_draw": self.kept_dice_draw, "relics": self.relics}
        if self.counters:
            table["counters"] = list(self.counters)
        if self.running_on:
            table["running_on"] = True
        return table

    def validate(self) -> None:
        """Raise a `YachtError` if the settings do not make sense together."""
        counters = self.counters
        if counters != tuple(name for name in COUNTERS if name in counters):
            raise YachtError(f"counters must be some of {', '.join(COUNTERS)}, in that order.")
        if self.running_on and not (len(counters) > 1 and counters[0] == "stage"):
            raise YachtError("running_on needs the stage and another counter. Remove it.")
        if self.relics == "next-seed" and not counters:
            raise YachtError('relics = "next-seed" needs counters. Use "dice-stream".')

    # Which draw is in each slot.

    def sequence_number(self, stage: int) -> int:
        """Return the number of the dice sequence that a stage reads: 1, or the stage's own."""
        return 1 if self.has_one_sequence else stage

    def sequence_numbers(self, rules: Rules) -> range:
        """Return the numbers of all the dice sequences. Each is also the first stage to read it."""
        return range(1, self.sequence_number(rules.stages) + 1)

    def sequence_length(self, rules: Rules) -> int:
        """Return how many slots a dice sequence needs for the longest possible run."""
        stages = 1 if self._restarts_each_stage else rules.stages
        return stages * self._max_stage_slots(rules)

    def streams(self, rules: Rules, stage: int, slot_count: int) -> Streams:
        """Return the streams that fill the first `slot_count` slots of a stage's sequence."""
        widths = _counter_widths(self.counters, rules.rerolls)
        stream_length = widths[-1] if widths else slot_count
        return tuple(
            (self.address(rules, stage, slot).key, min(stream_length, slot_count - slot))
            for slot in range(0, slot_count, stream_length)
        )

    def address(self, rules: Rules, stage: int, slot: int) -> Address:
        """Return the address of the draw in one slot of a stage's sequence."""
        key = [] if self.has_one_sequence else [stage - 1]
        draw = slot
        for width in _counter_widths(self.counters, rules.rerolls):
            count, draw = divmod(draw, width)
            key.append(count)
        return Address(tuple(key), draw)

    # Which slots a run uses. The end slot of a play or a stage is the one just past its last die.

    def slots_used(self, keeps: tuple[Positions, ...]) -> int:
        """Return the distance from the start of a play with these keeps to its end slot."""
        five_per_roll = 5 * (1 + len(keeps))
        if self.kept_dice_draw or not keeps:
            return five_per_roll
        if self.fixed_rolls:  # only the last roll can stop short
            return five_per_roll - len(keeps[-1])
        return five_per_roll - sum(map(len, keeps))

    def next_play_start(self, rules: Rules, end_slot: Any) -> Any:
        """Return the slot at which the next play starts. `end_slot` is an int or an array."""
        widths = _counter_widths(self.counters, rules.rerolls)
        width = widths[0] if widths else 1
        return (end_slot + width - 1) // width * width  # rounds up to the counter's next step

    def next_stage_start(self, rules: Rules, end_slot: int, relic_drawn: bool) -> int:
        """Return the slot at which the next stage starts."""
        start: int = 0 if self._restarts_each_stage else self.next_play_start(rules, end_slot)
        if relic_drawn:
            start += dict(self.widths_seen).get(end_slot, self.relic_slots(rules))
        return start

    def stage_starts(self, rules: Rules, slot: int, stages_ahead: int) -> tuple[int, int]:
        """Return the earliest and latest start of a stage, for a run that is now at `slot`."""
        if self._restarts_each_stage and stages_ahead:
            return 0, self.relic_slots(rules)
        return slot + 5 * stages_ahead, slot + self._max_stage_slots(rules) * stages_ahead

    def play_start(self, run: Run) -> int:
        """Return the first slot of the play that the run is in, or is about to begin."""
        return self._start_after(run.rules, run.plays)

    def throw_slots(self, play_start: int, run: Run) -> list[int]:
        """Return the slot of each die that the run throws next, given where its play started."""
        if not run.rolls:
            roll_start = play_start
        elif self.fixed_rolls:
            roll_start = play_start + 5 * len(run.rolls)
        else:
            roll_start = play_start + self.slots_used(run.keeps[:-1])

        if self.kept_dice_draw:
            return [roll_start + position - 1 for position in run.thrown]
        return list(range(roll_start, roll_start + len(run.thrown)))

    def _start_after(self, rules: Rules, plays: Sequence[Play]) -> int:
        """Return the first slot of the play that follows these opening plays of a run."""
        slot = 0
        for play in plays:
            end_slot = slot + self.slots_used(play.keeps)
            if play.cleared:
                slot = self.next_stage_start(rules, end_slot, play.relic is not None)
            else:
                slot = self.next_play_start(rules, end_slot)
        return slot

    def _max_stage_slots(self, rules: Rules) -> int:
        return rules.plays * play_width(rules) + self.relic_slots(rules)

    # Which draw is each relic.

    def stage_ending(self, run: Run) -> int:
        """Return how the stage just cleared ended, as the one number that can decide its relic.

        This is the stage's end slot. If the clearing hand decides the relic, it is instead that
        hand's index in `HANDS`.
        """
        last_play = run.plays[-1]
        if self.relics == RELIC_BY_HAND:
            return HANDS.index(last_play.hand)
        return self._start_after(run.rules, run.plays[:-1]) + self.slots_used(last_play.keeps)

    def possible_stage_endings(self, rules: Rules) -> range:
        """Return every value of `stage_ending`, or just one if the relics do not depend on it."""
        if self.relics == RELIC_BY_HAND:
            return range(len(HANDS))
        if self.relics_follow_dice:
            return range(1, self.sequence_length(rules) + 1)
        return range(1, 2)

    def relic_address(self, rules: Rules, stage: int, ending: int) -> Address:
        """Return the address of a stage's relic, where `ending` comes from `stage_ending`."""
        if self.relics == RELIC_BY_HAND:
            # There is no draw, so the hand itself serves as the address.
            return Address((), ending)
        key, last_draw = self.address(rules, stage, ending - 1)
        if self.relics == "next-seed":
            return Address((*key[:-1], key[-1] + 1), 0)
        return Address(key, last_draw + 1)

    def relic_slots(self, rules: Rules) -> int:
        """Return the most slots by which a relic pushes back the next stage's dice."""
        if self.relics == "dice-stream" and not self.counters:
            return self.relic_widths[0]
        if self.relics == "next-seed":
            widths = _counter_widths(self.counters, rules.rerolls)
            if not widths:  # the relic takes the first draw of the next stage's stream
                return 1
            if len(widths) == 1 and not self._restarts_each_stage:
                return widths[0]  # the relic uses up one whole step of the counter
        return 0


@functools.cache
def _counter_widths(counters: tuple[str, ...], rerolls: int) -> tuple[int, ...]:
    """Return how many slots one step of each counter covers, leaving out the stage's."""
    widths = {"play": 5 * (rerolls + 1), "roll": 5, "die": 1}
    return tuple(widths[counter] for counter in counters if counter != "stage")


def play_width(rules: Rules) -> int:
    """Return the most dice that one play can throw."""
    return 5 * (rules.rerolls + 1)


def _valid_layouts() -> Iterator[Layout]:
    counter_sets = [counters for size in range(5) for counters in combinations(COUNTERS, size)]
    relic_sources = "unknown", "dice-stream", "next-seed"
    for counters, kept_dice_draw, relics, running_on in product(
        counter_sets, (False, True), relic_sources, (False, True)
    ):
        layout = Layout(counters, kept_dice_draw, relics, running_on)
        try:
            layout.validate()
        except YachtError:
            continue
        yield layout


# Every way to place the dice, likeliest first. Relics that do not come from the dice's streams all
# leave the dice in the same places, so "unknown" stands for them all.
LAYOUTS = tuple(sorted(_valid_layouts(), key=lambda layout: layout.prior_bits))
ONE_STREAM_LAYOUTS = tuple(layout for layout in LAYOUTS if not layout.counters)
# The layouts, split by whether each die has its own seed. If so, a first roll reads five streams.
LAYOUTS_BY_SEED_PER_DIE = {
    False: tuple(layout for layout in LAYOUTS if "die" not in layout.counters),
    True: tuple(layout for layout in LAYOUTS if "die" in layout.counters),
}
# The layouts that reseed, without any of the rarer features.
SIMPLE_RESEEDING_LAYOUTS = tuple(
    layout
    for layout in LAYOUTS_BY_SEED_PER_DIE[False]
    if layout.counters and layout.relics != "next-seed" and not layout.running_on
)

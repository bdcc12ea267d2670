"""One run as a player saw it: its date, its dice in the order thrown, and its relics.

The run comes from a record, which also gives the keeps, or from a plain list of dice such as
"61166 64226". A list of dice is read as a run in which all five dice were rerolled every time.

Such runs are the evidence for guessing the game's random generator. To test a guess, each die must
be traced to the draw, or random number, that made it. A `Layout` is one account of which draw
becomes which die, and an `Address` names a draw: its stream of numbers, and its index there.
"""

import datetime as dt
import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from yacht_sim.daily.recipes.draw_source import AddressReader
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Awaits, Run, new_run, retrace, thrown_dice
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

# Some runs have no date, such as one played on a seed. Their dice do not depend on the date, so
# any date will do for dealing them.
_NO_DATE = dt.date.min
# A run's dice are checked in batches that start at these indexes; the last only ends a batch. Most
# wrong hypotheses fail on the first few dice, so the later ones are seldom generated.
_BATCH_STARTS = (0, 9, 20, 10**6)


class RollNumber(NamedTuple):
    """Which roll of a run this is. Each part counts from 1."""

    stage: int
    play: int
    roll: int

    def __str__(self) -> str:
        return f"roll {self.roll} of play {self.stage}.{self.play}"


def next_roll_number(run: Run) -> RollNumber:
    situation = run.situation
    play = run.rules.plays - situation.plays_left + 1
    return RollNumber(situation.stage, play, len(run.rolls) + 1)


@dataclass
class RunAddresses:
    """Which of the game's random draws gave a run's dice and relics, according to one layout."""

    dice: list[Address]  # from the first die on; it stops where a die's stage is not certain
    relics: list[Address]  # empty unless the relics depend on how the stages were played
    stage_endings: list[int]  # for each of those relics, `Layout.stage_ending` of its stage

    @functools.cached_property
    def readers(self) -> list[tuple[int, AddressReader]]:
        """The dice's addresses in batches, each with the index of its first die."""
        return [(low, AddressReader(self.dice[low:high])) for low, high in pairwise(_BATCH_STARTS)]


@dataclass(frozen=True)
class ObservedRun:
    date: dt.date
    rules: Rules
    dice: Faces  # in the order thrown; a kept die is not listed again
    relics: tuple[int, ...] = ()
    run: Run | None = None  # None for a list of dice
    file_name: str = field(default="", compare=False)
    line_numbers: tuple[int, ...] = field(default=(), compare=False)  # of each play in that file
    _addresses: dict[Layout, RunAddresses] = field(default_factory=dict, init=False, compare=False)

    @property
    def known_date(self) -> dt.date | None:
        """The date, or None if the run came without one."""
        return None if self.date == _NO_DATE else self.date

    def without_date(self) -> "ObservedRun":
        return replace(self, date=_NO_DATE)

    def applies_to(self, date: dt.date) -> bool:
        """Whether the run shows the dice of `date`. A run with no date applies to every date."""
        return self.known_date in (date, None)

    def addresses(self, layout: Layout) -> RunAddresses:
        """Return which draw gave each die and relic, if the game uses `layout`."""
        if layout not in self._addresses:
            self._addresses[layout] = self._find_addresses(layout)
        return self._addresses[layout]

    @functools.cached_property
    def before_rolls(self) -> list[Run]:
        """The run as it stood just before each roll."""
        return [point for point in self._history if point.awaits is Awaits.DICE]

    def extends(self, other: "ObservedRun") -> bool:
        """Whether this is the same run as `other`, perhaps played further."""
        if (self.date, self.rules) != (other.date, other.rules):
            return False
        if (self.run is None) != (other.run is None):
            return False
        if not (_starts_with(self.dice, other.dice) and _starts_with(self.relics, other.relics)):
            return False
        return self.run is None or _starts_with(self.before_rolls, other.before_rolls)

    def resembles(self, other: "ObservedRun") -> bool:
        """Whether these look like two copies of one run, with a wrong date or a few wrong dice."""
        if len(self.dice) < 10 or abs(len(self.dice) - len(other.dice)) > 1:
            return False
        return SequenceMatcher(None, self.dice, other.dice, autojunk=False).ratio() >= 0.9

    def relic_contexts(self, layout: Layout) -> list[tuple[tuple[int, ...], int, int]]:
        """Return, for each relic, the arguments that `Day.known_relic` needs to deal it.

        They are the relics already held, the stage just cleared, and how that stage ended.
        """
        relics = self.relics[: self.rules.stages - 1]
        endings = (
            self.addresses(layout).stage_endings if layout.relics_follow_dice else [0] * len(relics)
        )
        arguments = []
        for index, ending in enumerate(endings):
            held = tuple(sorted(relics[:index]))
            if self.rules.relics.on_offer(held):
                arguments.append((held, index + 1, ending))
        return arguments

    @functools.cached_property
    def relics_at_first_odds(self) -> dict[int, int]:
        """The relics that were drawn at the same odds as the first one, by their index.

        Only these can show what those odds are. There are none if the rules offer just one relic.
        """
        chances = self.rules.relics.chances
        first_odds = chances(())
        if len(first_odds) < 2:
            return {}
        relics = self.relics[: self.rules.stages - 1]
        return {
            index: relic
            for index, relic in enumerate(relics)
            if chances(relics[:index]) == first_odds
        }

    def pair_relics_with_draws(self, draws: Sequence[float]) -> list[tuple[float, int]]:
        """Pair each of `relics_at_first_odds` with its draw, if that is known."""
        return [
            (draws[index], relic)
            for index, relic in self.relics_at_first_odds.items()
            if index < len(draws) and not math.isnan(draws[index])
        ]

    @property
    def title(self) -> str:
        """What a message calls this run."""
        if self.file_name:
            return self.file_name
        return f"the run of {self.date}" if self.known_date else "the record"

    def name_die(self, index: int) -> str:
        """Say where the player can find `dice[index]` in what they typed."""
        if self.run is None:
            return f"die {index + 1} of {self.date}"
        thrown = [(point, position) for point in self.before_rolls for position in point.thrown]
        point, position = thrown[index]
        return f"die {position} in {next_roll_number(point)}{self._locate_play(len(point.plays))}"

    def name_relic(self, index: int) -> str:
        """Say where the player can find `relics[index]` in what they typed."""
        plays = self.run.plays if self.run else ()
        with_relics = [number for number, play in enumerate(plays) if play.relic]
        if index < len(with_relics):
            return f"the relic after stage {index + 1}{self._locate_play(with_relics[index])}"
        return f"the relic after stage {index + 1} of {self.date}"

    def _locate_play(self, number: int) -> str:
        if self.line_numbers:
            return f", on line {self.line_numbers[number]} of {self.title}"
        return f" of {self.title}"

    def _find_addresses(self, layout: Layout) -> RunAddresses:
        rules = self.rules
        dice: list[Address] = []
        endings = []
        play_start = 0
        for point in self._history:
            if point.awaits is Awaits.RELIC and layout.relics_follow_dice:
                endings.append(layout.stage_ending(point))
            elif point.awaits is Awaits.DICE:
                if not point.rolls:
                    play_start = layout.play_start(point)
                # A slot is a position in the sequence that the layout makes of all its streams.
                slots = layout.throw_slots(play_start, point)
                dice.extend(layout.address(rules, point.situation.stage, slot) for slot in slots)
        if self.run is None and layout.has_one_sequence and not layout.relic_slots(rules):
            # In this layout it does not matter where the stages end, so every die can be placed.
            dice = [layout.address(rules, 1, slot) for slot in range(len(self.dice))]
        endings = endings[: len(self.relics)]
        relics = [
            layout.relic_address(rules, stage, ending) for stage, ending in enumerate(endings, 1)
        ]
        return RunAddresses(dice[: len(self.dice)], relics, endings)

    @functools.cached_property
    def _history(self) -> list[Run]:
        """The run as it stood before each roll, keep and relic."""
        if self.run:
            return [point for point, _ in retrace(self.run)]
        return list(self._replay_dice())

    def _replay_dice(self) -> Iterator[Run]:
        """Play a list of dice by rerolling all five, and yield the run before each step.

        A relic changes when later stages are cleared. So where a relic was not given, every
        possible one is played, and the replay stops once those runs are in different plays.
        """
        runs = [new_run(self.rules)]
        used = 0
        while _are_in_step(runs) and not runs[0].finished:
            awaits = runs[0].awaits
            if awaits is Awaits.DICE and used >= len(self.dice):
                return
            yield runs[0]
            if awaits is Awaits.DECISION:
                runs = [run.keep(()) for run in runs]
            elif awaits is Awaits.RELIC:
                runs = self._take_possible_relics(runs)
            else:
                faces = self.dice[used : used + 5]
                if len(faces) < 5:
                    return
                runs = [run.roll(faces) for run in runs]
                used += 5

    def _take_possible_relics(self, runs: list[Run]) -> list[Run]:
        """Give each run the next relic that was seen or, if none was, each one on offer."""
        taken = len(runs[0].relics)
        seen = self.relics[taken : taken + 1]
        by_situation = {}
        for run in runs:
            for relic in seen or self.rules.relics.chances(run.situation.relics):
                after = run.take(relic)
                by_situation[after.situation] = after
        return list(by_situation.values())


def to_observed_run(
    record: Record, date: dt.date | None = None, file_name: str = ""
) -> ObservedRun:
    """Return what a record shows. Its date is the record's own unless `date` is given."""
    run = record.run
    date = date or record.date or _NO_DATE
    return ObservedRun(date, run.rules, thrown_dice(run), run.relics, run, file_name, record.lines)


def dice_to_observed_run(dice: Faces, date: dt.date | None, rules: Rules) -> ObservedRun:
    return ObservedRun(date or _NO_DATE, rules, tuple(dice))


def without_duplicates(runs: Iterable[ObservedRun]) -> tuple[ObservedRun, ...]:
    """Return the runs in date order, leaving out any that is only the start of another."""
    kept: list[ObservedRun] = []
    for run in sorted(runs, key=lambda run: (-len(run.dice), -len(run.relics))):
        if not any(longer.extends(run) for longer in kept):
            kept.append(run)
    return tuple(sorted(kept, key=lambda run: run.date))


def _starts_with(whole: Sequence[object], start: Sequence[object]) -> bool:
    return whole[: len(start)] == start


def _are_in_step(runs: list[Run]) -> bool:
    """Whether the runs all wait for the same thing in the same play."""
    steps = {(run.awaits, run.situation.stage, run.situation.plays_left) for run in runs}
    return len(steps) == 1

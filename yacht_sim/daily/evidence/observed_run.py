"""Evidence: what a player saw on one date, and where each layout would put it."""

import datetime as dt
import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from yacht_sim.daily.recipes.draw_source import Lookup
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Awaits, Run, new_run, retrace, thrown_dice
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

ANY_DATE = dt.date.min  # of dice that come with no date, and so serve for whichever is asked

_STRETCHES = (0, 9, 20, 10**6)  # of dice that are checked in turn: most theories fail early


class Spot(NamedTuple):
    """A roll of a run, each part from 1."""

    stage: int
    play: int
    roll: int

    def __str__(self) -> str:
        return f"roll {self.roll} of play {self.stage}.{self.play}"


def spot_of(run: Run) -> Spot:
    """The roll that a run awaits."""
    stage, plays_left, *_ = run.situation
    return Spot(stage, run.rules.plays - plays_left + 1, len(run.rolls) + 1)


@dataclass
class Placed:
    dice: list[Address]  # for the first of a sighting's dice; perhaps not for all
    relics: list[Address]  # the same for its relics, where they follow the dice
    causes: list[int]  # of those relics

    @functools.cached_property
    def lookups(self) -> list[tuple[int, Lookup]]:
        return [(low, Lookup(self.dice[low:high])) for low, high in pairwise(_STRETCHES)]


@dataclass(frozen=True)
class ObservedRun:
    """One run's dice in the order thrown. Without a record, every die was rerolled."""

    date: dt.date
    rules: Rules
    dice: Faces
    relics: tuple[int, ...] = ()
    run: Run | None = None
    name: str = field(default="", compare=False)  # of its file
    lines: tuple[int, ...] = field(default=(), compare=False)  # of that file, for each play
    implied: bool = False  # by a calibration's recipe, in place of dice that its file did not keep
    _placed: dict[Layout, Placed] = field(default_factory=dict, init=False, compare=False)

    def placed(self, layout: Layout) -> Placed:
        if layout not in self._placed:
            self._placed[layout] = self._place(layout)
        return self._placed[layout]

    @functools.cached_property
    def throws(self) -> list[Run]:
        """The run before each roll. For bare dice, as far as its stages are beyond doubt."""
        return [point for point in self._points if point.awaits is Awaits.DICE]

    def extends(self, other: "ObservedRun") -> bool:
        """Whether this is `other`, or `other` played on."""
        if (self.date, self.rules, self.run is None) != (other.date, other.rules, not other.run):
            return False
        pairs = (self.dice, other.dice), (self.relics, other.relics)
        return all(mine[: len(theirs)] == theirs for mine, theirs in pairs) and (
            self.run is None or self.throws[: len(other.throws)] == other.throws
        )

    def resembles(self, other: "ObservedRun") -> bool:
        """Whether they are one run, written down twice with another date or a slip or two."""
        as_long = abs(len(self.dice) - len(other.dice)) <= 1 and len(self.dice) >= 10
        return as_long and SequenceMatcher(None, self.dice, other.dice, False).ratio() >= 0.9

    def relic_places(self, layout: Layout) -> list[tuple[tuple[int, ...], int, int]]:
        """For each relic that has a place: those held before it, its stage, and its cause."""
        relics = self.relics[: self.rules.stages - 1]
        causes = self.placed(layout).causes if layout.relics_follow_dice else [0] * len(relics)
        places = ((tuple(sorted(relics[:n])), n + 1, cause) for n, cause in enumerate(causes))
        return [place for place in places if self.rules.relics.on_offer(place[0])]

    @functools.cached_property
    def free_relics(self) -> dict[int, int]:
        """By number, those that were drawn from the whole offer, if that leaves a choice."""
        chances, relics = self.rules.relics.chances, self.relics[: self.rules.stages - 1]
        whole = chances(()) if len(chances(())) > 1 else None
        return {n: relic for n, relic in enumerate(relics) if chances(relics[:n]) == whole}

    def picks(self, draws: Sequence[float]) -> list[tuple[float, int]]:
        """Each of the `free_relics` beside its draw, where that is known."""
        pairs = ((draws[n], relic) for n, relic in self.free_relics.items() if n < len(draws))
        return [pair for pair in pairs if not math.isnan(pair[0])]

    @property
    def title(self) -> str:
        return self.name or ("the record" if self.date == ANY_DATE else f"the run of {self.date}")

    def name_die(self, index: int) -> str:
        """Where a player would find the die at `index` of `dice`."""
        if self.run is None:
            return f"die {index + 1} of {self.date}"
        rolls = ((point, position) for point in self.throws for position in point.thrown)
        point, position = list(rolls)[index]
        return f"die {position} in {spot_of(point)}{self._at_play(len(point.plays))}"

    def name_relic(self, index: int) -> str:
        plays = [n for n, play in enumerate(self.run.plays if self.run else ()) if play.relic]
        where = self._at_play(plays[index]) if index < len(plays) else f" of {self.date}"
        return f"the relic after stage {index + 1}{where}"

    def _at_play(self, number: int) -> str:
        return (f", on line {self.lines[number]}" if self.lines else "") + f" of {self.title}"

    def _place(self, layout: Layout) -> Placed:
        rules, dice, causes, start = self.rules, list[Address](), [], 0
        for point in self._points:
            if point.awaits is Awaits.RELIC and layout.relics_follow_dice:
                causes.append(layout.relic_cause(point))
            elif point.awaits is Awaits.DICE:
                start = layout.play_start(point) if not point.rolls else start
                slots = layout.throw_slots(start, point)
                dice.extend(layout.address(rules, point.situation.stage, slot) for slot in slots)
        if self.run is None and layout.one_tape and not layout.relic_slots(rules):
            dice = [layout.address(rules, 1, slot) for slot in range(len(self.dice))]
        causes = causes[: len(self.relics)]
        relics = [layout.relic_address(rules, stage, end) for stage, end in enumerate(causes, 1)]
        return Placed(dice[: len(self.dice)], relics, causes)

    @functools.cached_property
    def _points(self) -> list[Run]:
        return [point for point, _ in retrace(self.run)] if self.run else list(self._rerolling())

    def _rerolling(self) -> Iterator[Run]:
        """Bare dice played out under each relic that may have come, until those runs part ways."""
        runs, at = [new_run(self.rules)], 0
        while len({(run.awaits, run.situation[:2]) for run in runs}) == 1 and not runs[0].finished:
            run = runs[0]
            if run.awaits is Awaits.DICE and at >= len(self.dice):
                return
            yield run
            if run.awaits is Awaits.DECISION:
                runs = [each.keep(()) for each in runs]
            elif run.awaits is Awaits.RELIC:
                known = self.relics[len(run.relics) :][:1]
                offer = self.rules.relics.chances
                taken = [r.take(x) for r in runs for x in known or offer(r.situation.relics)]
                runs = list({each.situation: each for each in taken}.values())
            elif len(faces := self.dice[at : at + 5]) < 5:
                return
            else:
                runs, at = [each.roll(faces) for each in runs], at + 5


def to_observed_run(record: Record, date: dt.date, name: str = "") -> ObservedRun:
    run = record.run
    return ObservedRun(date, run.rules, thrown_dice(run), run.relics, run, name, record.lines)


def distinct(observed_runs: Iterable[ObservedRun]) -> tuple[ObservedRun, ...]:
    """Without any that another one holds whole, in the order of their dates."""
    kept: list[ObservedRun] = []
    for observed in sorted(observed_runs, key=lambda one: (-len(one.dice), -len(one.relics))):
        if not any(other.extends(observed) for other in kept):
            kept.append(observed)
    return tuple(sorted(kept, key=lambda one: one.date))

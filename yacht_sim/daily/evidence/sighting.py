"""Evidence: what a player saw on one date, and where each layout would put it."""

import datetime as dt
import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from yacht_sim.base.wording import joined
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Awaits, Run, new_run, retrace, thrown_dice
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

ANY_DATE = dt.date.min  # of dice that come with no date, and so serve for whichever is asked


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


class Placed(NamedTuple):
    dice: list[Address]  # for the first of a sighting's dice; perhaps not for all
    relics: list[Address]  # the same for its relics, where they follow the dice


@dataclass(frozen=True)
class Sighting:
    """One run's dice in the order thrown. Without a record, every die was rerolled."""

    date: dt.date
    rules: Rules
    dice: Faces
    relics: tuple[int, ...] = ()
    run: Run | None = None
    name: str = field(default="", compare=False)  # of its file
    lines: tuple[int, ...] = field(default=(), compare=False)  # of that file, for each play
    _placed: dict[Layout, Placed] = field(default_factory=dict, init=False, compare=False)

    def placed(self, layout: Layout) -> Placed:
        if layout not in self._placed:
            self._placed[layout] = self._place(layout)
        return self._placed[layout]

    @functools.cached_property
    def throws(self) -> list[Run]:
        """The run before each roll. For bare dice, as far as its stages are beyond doubt."""
        return [point for point in self._points if point.awaits is Awaits.DICE]

    def extends(self, other: "Sighting") -> bool:
        """Whether this is `other`, or `other` played on."""
        if (self.date, self.rules, self.run is None) != (other.date, other.rules, not other.run):
            return False
        pairs = (self.dice, other.dice), (self.relics, other.relics)
        return all(mine[: len(theirs)] == theirs for mine, theirs in pairs) and (
            self.run is None or self.throws[: len(other.throws)] == other.throws
        )

    def name_die(self, index: int) -> str:
        """Where a player would find the die at `index` of `dice`."""
        if self.run is None:
            return f"die {index + 1} of {self.date}"
        rolls = ((point, position) for point in self.throws for position in point.thrown)
        point, position = list(rolls)[index]
        where = f"die {position} in {spot_of(point)}"
        line = f", on line {self.lines[len(point.plays)]}" if self.lines else ""
        run = "the record" if self.date == ANY_DATE else f"the run of {self.date}"
        return f"{where}{line} of {self.name or run}"

    def _place(self, layout: Layout) -> Placed:
        rules, placed = self.rules, Placed([], [])
        start = 0
        for point in self._points:
            if point.awaits is Awaits.RELIC and layout.relics_follow_dice:
                end = layout.relic_cause(point)
                placed.relics.append(layout.relic_address(rules, point.stages_cleared, end))
            elif point.awaits is Awaits.DICE:
                start = layout.play_start(point) if not point.rolls else start
                slots = layout.throw_slots(start, point)
                placed.dice.extend(layout.address(rules, point.situation.stage, s) for s in slots)
        if self.run is None and "stage" not in layout.counters and not layout.relic_slots(rules):
            placed.dice[:] = [layout.address(rules, 1, slot) for slot in range(len(self.dice))]
        return Placed(placed.dice[: len(self.dice)], placed.relics[: len(self.relics)])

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


def sighting_of(record: Record, date: dt.date, name: str = "") -> Sighting:
    run = record.run
    return Sighting(date, run.rules, thrown_dice(run), run.relics, run, name, record.lines)


def distinct(sightings: Iterable[Sighting]) -> tuple[Sighting, ...]:
    """Without any that another one holds whole, in the order of their dates."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda one: (-len(one.dice), -len(one.relics))):
        if not any(other.extends(sighting) for other in kept):
            kept.append(sighting)
    return tuple(sorted(kept, key=lambda one: one.date))


def dates_text(sightings: Iterable[Sighting]) -> str:
    return joined(sorted({sighting.date for sighting in sightings}), ", ")

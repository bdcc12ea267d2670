"""The dynamic programme over situation and tape position that finds a day's best line.

It learns what a hand does from the run map alone, and where the dice lie from the layout alone.
"""

import functools
from dataclasses import replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.daily.planner import kernels
from yacht_sim.daily.planner.endings import Endings, Underway, keeps_along
from yacht_sim.daily.planner.outcomes import outcomes_of
from yacht_sim.daily.planner.unknown import RISK_DIGITS, FairPlay
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.layout import BY_HAND, Layout, play_width
from yacht_sim.game.dice import POSITIONS, Faces
from yacht_sim.game.engine import Awaits, Run, deal, new_run
from yacht_sim.game.hands import HANDS
from yacht_sim.strategy.runmap import RunMap, map_run

Merit: TypeAlias = tuple[int, int, int]  # stages cleared, the total, and minus the rerolls

MAX_CELLS = 500_000_000  # situations times positions; two bytes each
MAX_CELLS_A_STAGE = 40_000_000  # 24 bytes each

_CELLS_A_CALL = 2**19


class Ending(NamedTuple):
    endings: Endings
    position: int
    group: int
    used: int


class Beyond(NamedTuple):
    """What fair play can expect from where the known dice run out."""

    trail: int  # of the play that meets an unknown die
    stages_missed: float
    score: float


class Line(NamedTuple):
    plays: list[Ending]
    stages_cleared: int
    total: int
    guessed_relics: int
    beyond: Beyond | None


def best_line(day: Day, run: Run | None = None) -> Line:
    """From the start, or from a `run` that awaits a decision, a new play or unknown dice."""
    return _Search(day, run or new_run(day.rules), hopeful=False).planned().follow()


def hoped_line(day: Day, run: Run) -> tuple[Merit, Line]:
    """The most that `run` could come to if all that is not known fell right, and how it begins."""
    search = _Search(day, run, hopeful=True).planned()
    missed, points, rerolls = map(int, search.entered[0][:, search.position])
    _, total, saved = merit(run)
    return (day.rules.stages - missed, total + points, saved - rerolls), search.follow()


def merit(run: Run) -> Merit:
    return run.stages_cleared, run.total, -sum(len(play.keeps) for play in run.plays)


def run_along(line: Line, run: Run, day: Day) -> Run:
    """A line from `run`, played on the readable engine as far as the day deals it."""
    run, trails = deal(run, day), [endings.trail(*ending) for endings, *ending in line.plays]
    for trail in [*trails, *([line.beyond.trail] if line.beyond else [])]:
        number = len(run.plays)
        for keep in [*keeps_along(trail), POSITIONS]:
            if run.awaits is Awaits.DECISION and len(run.plays) == number:
                run = deal(run.keep(keep), day)
    return run


class _Search:
    def __init__(self, day: Day, run: Run, hopeful: bool) -> None:
        self.day, self.run, self.layout, self.rules = day, run, day.layout, day.rules
        self.hopeful, self.by_hand = hopeful, day.layout.relics == BY_HAND
        self.map = map_run(day.rules, run.situation)
        self.outcomes = outcomes_of(self.map, self.by_hand)
        self.fair = FairPlay(self.map, self.outcomes)
        self.position = self.layout.play_start(run)
        self.starts = self._count_starts()
        self.columns = self.starts + play_width(self.rules) + 1
        self.endings: dict[int, Endings] = {}  # by tape
        # By leg: (stages missed, points to come, rerolls) by position as it is entered,
        self.entered: dict[int, Floats] = {}
        # the best ending by situation and position,
        self.choices: dict[int, Ints] = {}
        # and the legs that follow, each with its chance, which may go by end slot or by hand.
        self.onward: dict[int, list[tuple[int, Floats | float]]] = {}
        self.beyond: dict[int, tuple[Ints, Floats]] = {}  # by situation: open trails, and values

    def _count_starts(self) -> int:
        """Positions at which a play can begin. If dice run out, the last has none that is known."""
        rules = self.rules
        most = self.layout.tape_length(rules) - play_width(rules) + 1
        tapes = [self.day.tape(stage) for stage in self.layout.tapes(rules)]
        if self.hopeful or all(tape.all() for tape in tapes):
            return most
        known = max(np.flatnonzero(tape).max(initial=-1) + 1 for tape in tapes)
        return int(self.layout.next_play(rules, max(known, self.position + 1))) + 1

    def planned(self) -> Self:
        stage_entries = self._legs_in_reach()
        with progress("Planning", len(stage_entries)) as advance:
            for stage_entry in reversed(stage_entries):
                self._plan_leg(stage_entry)
                advance(1)
        return self

    def _legs_in_reach(self) -> list[int]:
        stage_entries, sizes = {0}, []
        for number, stage_entry in enumerate(self.map.stage_entries):
            if number in stage_entries:
                self.onward[number] = self._ways_on(number)
                stage_entries.update(following for following, _ in self.onward[number])
                sizes.append((stage_entry.span.stop - stage_entry.span.start) * self.columns)
        if sum(sizes) > MAX_CELLS or max(sizes) > MAX_CELLS_A_STAGE:
            raise YachtError(
                f"planning these rules takes {sum(sizes):,} cells, {max(sizes):,} in one stage, "
                "which is past the limit. Use fewer stages, plays or rerolls."
            )
        return sorted(stage_entries)

    def _ways_on(self, number: int) -> list[tuple[int, Floats | float]]:
        entry, _, ways = self.map.stage_entries[number]
        if len(ways) < 2:
            return [(way.stage_entry, 1.0) for way in ways]
        ends = self.layout.relic_causes(self.rules)[: None if self.by_hand else self.columns - 2]
        relics = self.day.known_relics(entry.relics, entry.stage, ends)
        if relics[0] and len(set(relics)) == 1:
            return [(way.stage_entry, 1.0) for way in ways if way.relic == relics[0]]
        by_end = np.zeros((len(HANDS), 1, 1) if self.by_hand else self.columns, int)
        by_end.flat[ends.start : ends.stop : ends.step] = relics
        return [(w.stage_entry, np.where(by_end, by_end == w.relic, w.chance)) for w in ways]

    def _endings(self, stage: int) -> Endings:
        tape, run = self.layout.tape_of(stage), self.run
        if tape not in self.endings:
            here = run.rolls and tape == self.layout.tape_of(run.situation.stage)
            underway = Underway(self.position, self._on_the_table(), run.keeps) if here else None
            worths = self.outcomes.worths
            self.endings[tape] = Endings(
                self.day, stage, self.starts, worths, underway, self.hopeful
            )
        return self.endings[tape]

    def _on_the_table(self) -> Faces:
        run, dice = self.run, dict(enumerate(self.run.rolls[-1], 1))
        if run.awaits is Awaits.DICE:
            dice.update(zip(run.thrown, self.day.faces(run), strict=True))
        return tuple(dice.values())

    def _plan_leg(self, number: int) -> None:
        stage_entry, rules = self.map.stage_entries[number], self.rules
        endings = self._endings(stage_entry.start.stage)
        tables = _leg_tables(self.map, number, self.layout, self.position, self.starts)
        size = len(tables[0])
        values = np.empty((size + 1 + (len(HANDS) if self.by_hand else 1), 3, self.columns))
        cleared = values[size + 1 :]  # after its situations, and the leg lost
        choices = np.empty((size, self.starts), np.int16)
        kernels.start_leg(rules.stages, stage_entry.start.stage, values, choices)
        drawn = bool(stage_entry.branches and stage_entry.branches[0].relic)
        onward = _next_stage(self.layout, self.map, drawn, self.columns)
        match self.onward[number]:
            case [_, *_] as ways if self.hopeful:
                layouts = (
                    replace(self.layout, relic_widths=(w,)) for w in self.layout.relic_widths
                )
                starts = (_next_stage(one, self.map, drawn, self.columns) for one in layouts)
                cleared[:] = _best_of(
                    [
                        np.where(chance, self.entered[stage_entry][:, at], np.inf)
                        for at in starts
                        for stage_entry, chance in ways
                    ]
                )
            case [(following, _)]:
                cleared[:] = self.entered[following][:, onward]
            case [_, *_] as ways:
                cleared[:] = sum(
                    chance * self.entered[stage_entry][:, onward] for stage_entry, chance in ways
                )
                cleared[:, 0, :-1] = cleared[:, 0, :-1].round(RISK_DIGITS)

        prices = endings.steps, endings.costs, endings.worths
        batch = 1 if endings.runs_out else max(1, _CELLS_A_CALL // self.starts)
        for high in range(size, 0, -batch):
            low = max(high - batch, 0)
            if endings.runs_out:
                trails = self.fair.value(stage_entry.span.start + low, low, endings, values)
                self.beyond[stage_entry.span.start + low] = (
                    trails,
                    values[low, :2, : self.starts].copy(),
                )
            kernels.plan_situations(low, high, *tables, *prices, values, choices)
        self.entered[number], self.choices[number] = values[0].copy(), choices

    def follow(self) -> Line:
        """Walk the choices forwards, a leg at a time."""
        outcomes, plays = self.outcomes, list[Ending]()
        number, guessed, position, total = 0, 0, self.position, self.run.total
        while True:
            entry, span, ways = self.map.stage_entries[number]
            endings, choices, place = self._endings(entry.stage), self.choices[number], 0
            to_next_play, to_end = endings.steps.tolist()
            while place < len(choices):
                at, position = span.start + place, min(position, self.starts - 1)
                if (choice := choices.item(place, position)) == kernels.RUNS_OUT:
                    trails, values = self.beyond[at]
                    beyond = Beyond(trails.item(position), *values[:, position].tolist())
                    return Line(plays, entry.stage - 1, total, guessed, beyond)
                leader, used = divmod(choice, len(to_end))
                group, place = outcomes.groups.item(at, leader), outcomes.places.item(at, leader)
                plays.append(Ending(endings, position, group, used))
                worth = endings.worths.item(group, used, position)
                total += int(
                    outcomes.bases.item(at, leader) + outcomes.scales.item(at, leader) * worth
                )
                end, position = position + to_end[used], position + to_next_play[used]
            if (lost := place == len(choices)) or not ways:
                return Line(plays, entry.stage - lost, total, guessed, None)
            (number, _), *others = self.onward[number]
            if others:
                relic_place = entry.relics, entry.stage, leader if self.by_hand else end
                guessed += self.day.known_relic(*relic_place) is None
                relic = self.day.shown_relic(*relic_place)
                number = next(way.stage_entry for way in ways if way.relic == relic)
            position = self.layout.next_stage(self.rules, end, bool(ways[0].relic))


def _best_of(choices: list[Floats]) -> Floats:
    """In each column: the fewest stages missed, then the most points, then the fewest rerolls."""
    stack = np.array(choices)
    missed, points, rerolls = np.split(stack, 3, axis=-2)
    order = np.lexsort((rerolls, -points, missed), axis=0)
    return np.take_along_axis(stack, order[:1], axis=0).squeeze(0)


@functools.lru_cache(maxsize=64)
def _next_stage(layout: Layout, run_map: RunMap, relic_drawn: bool, columns: int) -> Ints | slice:
    """By the slot at which a stage ends, the position at which the next begins."""
    starts = np.array(
        [layout.next_stage(run_map.rules, end, relic_drawn) for end in range(columns)]
    )
    return slice(None) if (starts == np.arange(columns)).all() else starts.clip(max=columns - 1)


@functools.lru_cache(maxsize=256)
def _leg_tables(
    run_map: RunMap, number: int, layout: Layout, position: int, starts: int
) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """By situation: the positions that it can begin at, and the outcomes of its hands."""
    stage_entry, rules, start = (
        run_map.stage_entries[number],
        run_map.rules,
        run_map.stage_entries[0].start,
    )
    span, width = stage_entry.span, play_width(rules)
    outcomes = outcomes_of(run_map, layout.relics == BY_HAND)
    played, earlier = (
        stage_entry.start.plays_left - run_map.plays_left[span],
        stage_entry.start.stage - start.stage,
    )
    first, last = layout.stage_starts(rules, position, earlier)
    spans = np.column_stack([first + 5 * played, last + width * played + 1]).clip(max=starts)
    tables = outcomes.groups, outcomes.places, outcomes.bases, outcomes.scales
    return spans, tables[0][span], tables[1][span], tables[2][span], tables[3][span]

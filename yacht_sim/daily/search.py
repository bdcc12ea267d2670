"""The dynamic programme over situation and stream position that finds a day's best line."""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.daily import kernels
from yacht_sim.daily.day import Day
from yacht_sim.daily.draws import play_width
from yacht_sim.daily.endings import Endings
from yacht_sim.game.lattice import FIRST_ROLL
from yacht_sim.strategy.outlook import Ahead, Outlook, look_ahead
from yacht_sim.strategy.plays import hand_chances, keep_values
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.solver import solved

MAX_CELLS = 500_000_000  # situations times positions; two bytes each
MAX_CELLS_A_STAGE = 40_000_000  # 24 bytes each

_CELLS_A_CALL = 2**19
# Beyond a record, risks closer than this count as equal. Otherwise the plan would give up
# thousands of points to avoid one loss in 1e15.
_RISK_DIGITS = 9


class Beyond(NamedTuple):
    """What fair play can expect from where a record runs out."""

    line: int  # of the play that runs off the record
    stages_missed: float
    score: float


class Line(NamedTuple):
    endings: Endings
    plays: list[tuple[int, int, int]]  # the position, hand and dice used of each whole play
    stages_cleared: int
    total: int
    guessed_relics: int
    beyond: Beyond | None


def best_line(day: Day) -> Line:
    search = _Search(day, map_run(day.rules))
    legs = search.legs_in_reach()
    search.endings = Endings(day)  # only once the size has passed its check
    with progress("Planning", len(legs)) as advance:
        for leg in reversed(legs):
            search.plan_leg(leg)
            advance(1)
    return search.follow()


@dataclass
class _Search:
    day: Day
    map: RunMap
    endings: Endings = field(init=False)
    # By leg: (stages missed, points to come, rerolls) by position as it is entered,
    entered: dict[int, Floats] = field(default_factory=dict)
    # the best ending by situation and position,
    choices: dict[int, Ints] = field(default_factory=dict)
    # and the legs that follow, each with its chance, for all positions or by position.
    onward: dict[int, list[tuple[int, Floats | float]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.starts = self.day.starts
        self.columns = self.starts + play_width(self.day.rules) + 1

    def legs_in_reach(self) -> list[int]:
        legs, sizes = {0}, []
        for number, leg in enumerate(self.map.legs):
            if number in legs:
                self.onward[number] = self._ways_on(number)
                legs.update(following for following, _ in self.onward[number])
                sizes.append((leg.span.stop - leg.span.start) * self.columns)
        if sum(sizes) > MAX_CELLS or max(sizes) > MAX_CELLS_A_STAGE:
            raise YachtError(
                f"planning these rules takes {sum(sizes):,} cells, {max(sizes):,} in one stage, "
                "which is past the limit. Use fewer stages, plays or rerolls."
            )
        return sorted(legs)

    def _ways_on(self, number: int) -> list[tuple[int, Floats | float]]:
        entry, _, draws = self.map.legs[number]
        if len(draws) < 2:
            return [(draw.leg, 1.0) for draw in draws]
        ends = range(min(self.columns, self.day.most_used) if self.day.draws.per_relic else 1)
        relics = [self.day.known_relic(entry.relics, position) for position in ends]
        if relics[0] is None:
            return [(draw.leg, draw.chance) for draw in draws]
        if len(set(relics)) == 1:
            return [(draw.leg, 1.0) for draw in draws if draw.relic == relics[0]]
        by_position = np.resize(np.array(relics), self.columns)
        return [(draw.leg, 1.0 * (by_position == draw.relic)) for draw in draws]

    def plan_leg(self, number: int) -> None:
        leg, rules, endings = self.map.legs[number], self.day.rules, self.endings
        tables = _leg_tables(self.map, number, self.starts)
        size = len(tables[0])
        values = np.zeros((size + 2, 3, self.columns))  # its situations, then cleared and lost
        values[:size, 0] = rules.stages + 1  # worse than any line
        values[size + 1, 0] = rules.stages - leg.entry.stage + 1
        takes_a_draw = self.day.draws.per_relic and leg.draws and leg.draws[0].relic
        for following, chance in self.onward[number]:
            entered = self.entered[following]
            values[size] += chance * (np.roll(entered, -1, 1) if takes_a_draw else entered)
        if len(self.onward[number]) > 1:
            values[size, 0] = values[size, 0].round(_RISK_DIGITS)
        if len(endings.open_lines):
            self._value_open_endings(leg.span, values)

        choices = np.full((size, self.starts), kernels.RUNS_OUT, np.int16)
        prices = endings.steps, endings.costs, endings.best_points
        batch, multiplier = max(1, _CELLS_A_CALL // self.starts), float(leg.entry.multiplier)
        for high in range(size, 0, -batch):
            low = max(high - batch, 0)
            kernels.plan_situations(low, high, multiplier, *tables, *prices, values, choices)
        self.entered[number], self.choices[number] = values[0].copy(), choices

    def _value_open_endings(self, span: slice, values: Floats) -> None:
        """Start each position near the end of a record from its best way to run off it."""
        for row, situation in enumerate(range(span.start, span.stop)):
            _, best = self._best_open_endings(situation)
            values[row, :, self.endings.open_from : self.starts] = best
            values[row, :, self.starts :] = best[:, -1:]

    @functools.cached_property
    def _beyond(self) -> Outlook:
        """Fair play past the end of a record, with any relics that are already known."""
        keeps = solved(self.day.rules, "win")._keeps
        return look_ahead(self.map, hand_chances(keeps, self.map.hand_of_roll), self.onward)

    def _best_open_endings(self, situation: int) -> tuple[Ints, Floats]:
        """By position: the line, and its (stages missed, points to come, rerolls)."""
        fair, rules = solved(self.day.rules, "win"), self.day.rules
        payoffs = self._beyond.after(situation).T[[Ahead.STAGES_MISSED, Ahead.SCORE]]
        ahead = keep_values(fair._keeps[[situation] * 2], payoffs, self.map.hand_of_roll)
        missed, score = ahead[:, :, :FIRST_ROLL].reshape(2, -1)
        rerolls = np.arange(rules.rerolls, -1, -1).repeat(FIRST_ROLL)
        keys = np.array([missed.round(_RISK_DIGITS), score, rerolls])
        order = np.lexsort((rerolls, -score, keys[0]))
        lines = self.endings.open_lines.reshape(-1, len(order))[:, order]
        first = (lines >= 0).argmax(axis=1)
        chosen, best = lines[np.arange(len(lines)), first], keys[:, order[first]]
        best[0, chosen < 0] = rules.stages + 1
        return chosen, best

    def follow(self) -> Line:
        """Walk the choices forwards from the first roll."""
        run_map, endings = self.map, self.endings
        plays: list[tuple[int, int, int]] = []
        at = position = total = guessed = 0
        while True:
            number = run_map.leg_of.item(at)
            entry, layers, draws = run_map.legs[number]
            position = min(position, self.starts - 1)
            choice = self.choices[number].item(at - layers[0].start, position)
            if choice == kernels.RUNS_OUT:
                lines, best = self._best_open_endings(at)
                column = position - endings.open_from
                beyond = Beyond(lines.item(column), best.item(0, column), best.item(1, column))
                return Line(endings, plays, entry.stage - 1, total, guessed, beyond)
            hand, used = divmod(choice, len(endings.steps))
            if hand == kernels.BEST:
                hand = endings.best_hands.item(used, position)
            plays.append((position, hand, used))
            total += run_map.gains.item(at, hand)
            position += endings.steps.item(used)
            at = run_map.links.item(at, hand)
            if at >= len(run_map):
                cleared = at == len(run_map) + number
                if not (cleared and draws):
                    return Line(endings, plays, entry.stage - (not cleared), total, guessed, None)
                (following, _), *others = self.onward[number]
                if others:
                    guessed += self.day.known_relic(entry.relics, position) is None
                    relic = self.day.shown_relic(entry.relics, position)
                    following = next(draw.leg for draw in draws if draw.relic == relic)
                position += self.day.draws.per_relic if draws[0].relic else 0
                at = run_map.legs[following].layers[0].start


@functools.lru_cache(maxsize=256)
def _leg_tables(run_map: RunMap, number: int, starts: int) -> tuple[Ints, Ints, Ints, Ints]:
    """By situation: the positions that it can begin at, its needs, links in the leg, and gains."""
    leg, rules = run_map.legs[number], run_map.rules
    span, earlier = leg.span, leg.entry.stage - 1
    size = span.stop - span.start
    links = (run_map.links[span].astype(np.intp) - span.start).clip(max=size + 1)
    links[run_map.links[span] == len(run_map) + number] = size
    links[run_map.links[span] == run_map.lost.start + number] = size + 1
    played = rules.plays - run_map.plays_left[span]
    first = 5 * (earlier + played)
    last = (earlier * rules.plays + played) * play_width(rules) + earlier
    spans = np.column_stack([first, last + 1]).clip(max=starts)
    return spans, run_map.needed[span], links, run_map.gains[span]

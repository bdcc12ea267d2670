"""The dynamic programme over situation and stream position that finds a day's best line."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.daily import kernels
from yacht_sim.daily.day import Day
from yacht_sim.daily.draws import play_width
from yacht_sim.daily.endings import Endings, list_endings
from yacht_sim.game.lattice import FIRST_ROLL
from yacht_sim.strategy.outlook import Ahead
from yacht_sim.strategy.plays import keep_values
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

    stages_missed: float
    score: float


class Line(NamedTuple):
    plays: list[int]  # each play's line, as in `kernels.py`
    stages_cleared: int
    total: int
    guessed_relics: int
    beyond: Beyond | None


def best_line(day: Day) -> Line:
    run_map = map_run(day.rules)
    search = _Search(day, run_map, list_endings(day))
    legs = search.legs_in_reach()
    with progress("Planning", len(legs)) as advance:
        for leg in reversed(legs):
            search.plan_leg(leg)
            advance(1)
    return search.follow()


@dataclass
class _Search:
    day: Day
    map: RunMap
    endings: Endings
    # By leg: (stages missed, points to come, rerolls) by position as it is entered,
    entered: dict[int, Floats] = field(default_factory=dict)
    # the best ending by situation and position,
    choices: dict[int, Ints] = field(default_factory=dict)
    # and the legs that follow, each with its chance, for all positions or by position.
    onward: dict[int, list[tuple[int, Floats | float]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.width = play_width(self.day.rules)
        self.starts = self.endings.costs.shape[2]
        self.columns = self.starts + self.width + 1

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
        leg, rules = self.map.legs[number], self.day.rules
        span, stage = leg.span, leg.entry.stage
        size = span.stop - span.start
        values = np.zeros((size + 2, 3, self.columns))  # its situations, then cleared and lost
        values[:size, 0] = rules.stages + 1  # worse than any line
        values[size + 1, 0] = rules.stages - stage + 1
        shift = self.day.draws.per_relic if leg.draws and leg.draws[0].relic else 0
        for following, chance in self.onward[number]:
            values[size] += chance * (
                np.roll(self.entered[following], -1, 1) if shift else self.entered[following]
            )
        values[size, 0] = values[size, 0].round(_RISK_DIGITS)
        if len(self.endings.open_lines):
            self._value_open_endings(span, values)

        links = self.map.links[span].astype(np.intp) - span.start
        links[links >= size] = size + 1
        links[self.map.links[span] == len(self.map) + number] = size
        reach = np.empty(size, np.intp)
        for played, layer in enumerate(leg.layers, (stage - 1) * rules.plays):
            reach[layer.start - span.start :] = min(played * self.width + stage, self.starts)
        choices = np.full((size, self.starts), kernels.RUNS_OUT, np.int16)
        tables = reach, links, self.map.gains[span], self.endings.steps, self.endings.costs
        batch = max(1, _CELLS_A_CALL // self.starts)
        for high in range(size, 0, -batch):
            kernels.plan_situations(max(high - batch, 0), high, *tables, values, choices)
        self.entered[number], self.choices[number] = values[0].copy(), choices

    def _value_open_endings(self, span: slice, values: Floats) -> None:
        """Start each position near the end of a record from its best way to run off it."""
        for row, situation in enumerate(range(span.start, span.stop)):
            _, best = self._best_open_endings(situation)
            values[row, :, self.endings.open_from : self.starts] = best
            values[row, :, self.starts :] = best[:, -1:]

    def _best_open_endings(self, situation: int) -> tuple[Ints, Floats]:
        """By position: the line, and its (stages missed, points to come, rerolls)."""
        fair, rules = solved(self.day.rules, "win"), self.day.rules
        payoffs = fair._outlook.after(situation).T[[Ahead.STAGES_MISSED, Ahead.SCORE]]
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
        plays: list[int] = []
        at = position = total = guessed = 0
        while True:
            number = run_map.leg_of.item(at)
            entry, layers, draws = run_map.legs[number]
            position = min(position, self.starts - 1)
            choice = self.choices[number].item(at - layers[0].start, position)
            if choice == kernels.RUNS_OUT:
                lines, best = self._best_open_endings(at)
                column = position - endings.open_from
                beyond = Beyond(best.item(0, column), best.item(1, column))
                return Line([*plays, lines.item(column)], entry.stage - 1, total, guessed, beyond)
            hand, used = divmod(choice, len(endings.steps))
            plays.append(endings.lines.item(hand, used, position))
            total += run_map.gains.item(at, hand)
            position += endings.steps.item(used)
            at = run_map.links.item(at, hand)
            if at >= len(run_map):
                cleared = at == len(run_map) + number
                if not (cleared and draws):
                    return Line(plays, entry.stage - (not cleared), total, guessed, None)
                draw = draws[0]
                if draw.relic:
                    guessed += self.day.known_relic(entry.relics, position) is None
                    relic = self.day.shown_relic(entry.relics, position)
                    draw = next(draw for draw in draws if draw.relic == relic)
                    position += self.day.draws.per_relic
                at = run_map.legs[draw.leg].span.start

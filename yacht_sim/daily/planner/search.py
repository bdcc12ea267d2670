"""Find the best line of play through a day's known dice, by dynamic programming.

A state is a situation (stage, plays left, score and relics) and the slot, or position in the day's
sequence of dice, at which the next play starts. An action is an outcome of that play: its hand and
the slots that it uses. With the dice known, each action leads to exactly one state, so

    value(situation, slot) = the best, over the outcomes that can be reached from the slot, of
                             the outcome's gain + value(next situation, next slot)

A value has three parts, which are compared in this order: the fewest stages missed, the most
points, and the fewest rerolls. Say that a play can score 3 and lead to a state with 12 points to
come, or score 6 and lead to one with 3 to come. If both go equally far, the planner takes the 3,
and the value of this state is 15 points.

The search solves one stage entry (a stage entered with certain relics) at a time, from the last
stage back to the current one. It then follows the stored choices forwards to read off the line.

Where a die or a relic is not known, `best_line` uses expected values. `optimistic_line` assumes the
best case instead, and so gives an upper bound.

The search has no game rules of its own. The run map lists every situation, with what each hand
gains there and where it leads. The `Day` supplies the date's dice and relics, and its layout says
which slots each play uses. A line is the plays that a plan makes, in order.

The next play need not start where this one's dice end. A game that reseeds skips to the start of
the next stream, and in some games drawing a relic uses up a slot or more. Values are stored with a
column for each slot, and a last column, `UNKNOWN_SLOT`, for when the position has been lost.
"""

import functools
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.daily.planner import kernels
from yacht_sim.daily.planner.hand_groups import group_hands
from yacht_sim.daily.planner.packed_dice import unpack_keeps
from yacht_sim.daily.planner.play_outcomes import PlayInProgress, PlayOutcomes
from yacht_sim.daily.planner.unknown_dice import (
    RISK_DIGITS,
    UNKNOWN_SLOT,
    ChancePlays,
    value_chance_plays,
)
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.layout import RELIC_BY_HAND, Layout, play_width
from yacht_sim.game.dice import POSITIONS, Faces
from yacht_sim.game.engine import Awaits, Run, deal, new_run
from yacht_sim.game.hands import HANDS
from yacht_sim.strategy.runmap import RunMap, StageEntry, map_run

# These limit memory. Every state keeps a choice of 2 bytes, and each state of the stage entry that
# is being solved also has a value of 24 bytes.
MAX_STATES = 500_000_000
MAX_STATES_PER_STAGE = 40_000_000

_STATES_PER_CALL = 2**19  # Ctrl-C cannot stop a kernel, so each call is kept short


class RunValue(NamedTuple):
    """How good a run is. Of two such tuples, the greater belongs to the better run."""

    stages_cleared: int
    total: int
    minus_rerolls: int


class PlannedPlay(NamedTuple):
    """One play of a line. `outcomes.find_keep_sequence` turns the other fields into its keeps."""

    outcomes: PlayOutcomes
    start: int
    hand_group: int
    extra_slots: int


class ExpectedRest(NamedTuple):
    """What the rest of a run is expected to bring, from the play that meets an unknown die."""

    keep_sequence: int  # the packed keeps of that play, up to the unknown die
    stages_missed: float
    score: float


class Line(NamedTuple):
    """A planned line of play. Its stages and total include what had been played before it."""

    plays: list[PlannedPlay]
    stages_cleared: int
    total: int
    guessed_relics: int  # how many of its relics are not known, and were taken to be the likeliest
    expected_rest: ExpectedRest | None  # None unless the line stops at an unknown die


class OptimisticLine(NamedTuple):
    """An upper bound on what a run can achieve, and a line that aims for it."""

    upper_bound: RunValue
    line: Line


def best_line(day: Day, run: Run | None = None) -> Line:
    """Return the best line from the start of the day, or from `run`.

    The run must await a decision, the first roll of a play, or a reroll with an unknown die.
    """
    search = _LineSearch(day, run or new_run(day.rules), optimistic=False)
    search.solve()
    return search.trace_line()


def optimistic_line(day: Day, run: Run) -> OptimisticLine:
    """Plan from `run` as if every unknown die and relic will turn out as well as it could.

    No real line can beat the upper bound. When the line gets to a play that counts on unknown
    dice, it rerolls all five, so that a player who follows it sees them.

    The run must be at a point that `best_line` accepts, but not at a play's last reroll if that
    shows an unknown die.
    """
    search = _LineSearch(day, run, optimistic=True)
    search.solve()
    stages_missed, points, rerolls = map(int, search.initial_value())
    so_far = run_value(run)
    upper_bound = RunValue(
        stages_cleared=day.rules.stages - stages_missed,
        total=so_far.total + points,
        minus_rerolls=so_far.minus_rerolls - rerolls,
    )
    return OptimisticLine(upper_bound, search.trace_line())


def run_value(run: Run) -> RunValue:
    """Return the figures by which the planner compares runs, for the plays finished so far."""
    rerolls = sum(len(play.keeps) for play in run.plays)
    return RunValue(run.stages_cleared, run.total, -rerolls)


def follow_line(line: Line, run: Run, day: Day) -> Run:
    """Play a line that was planned from `run` on the engine, as far as the day's dice are known."""
    keep_sequences = [
        play.outcomes.find_keep_sequence(play.start, play.hand_group, play.extra_slots)
        for play in line.plays
    ]
    if line.expected_rest:
        keep_sequences.append(line.expected_rest.keep_sequence)

    run = deal(run, day)
    for keep_sequence in keep_sequences:
        plays_before = len(run.plays)
        # Keeping all five dice confirms the hand, unless the last reroll has already done so.
        for keep in [*unpack_keeps(keep_sequence), POSITIONS]:
            if run.awaits is Awaits.DECISION and len(run.plays) == plays_before:
                run = deal(run.keep(keep), day)
    return run


@dataclass(slots=True)
class _Successor:
    """A stage entry that can follow when a stage is cleared."""

    entry_number: int
    # If the relic depends on how the stage ends, this is an array by end slot or by clearing hand.
    chance: Floats | float


class _LineSearch:
    """The dynamic programme for the rest of one run. Call `solve`, and then `trace_line`.

    Stage entries are known by their number in the run map. The map begins at the run's current
    situation, so that situation is row 0 of stage entry 0.
    """

    def __init__(self, day: Day, run: Run, optimistic: bool) -> None:
        self.day = day
        self.rules = day.rules
        self.layout = day.layout
        self.run = run
        self.optimistic = optimistic
        self.relic_depends_on_hand = self.layout.relics == RELIC_BY_HAND
        self.run_map = map_run(self.rules, run.situation)
        self.hand_groups = group_hands(self.run_map, self.relic_depends_on_hand)

        self.first_slot = self.layout.play_start(run)
        self.start_count = self._count_start_slots()
        # Values have a column for each slot that a play can reach, and one for `UNKNOWN_SLOT`.
        self.column_count = self.start_count + play_width(self.rules) + 1

        self._outcomes_by_sequence: dict[int, PlayOutcomes] = {}
        self._chance_plays_by_situation: dict[int, ChancePlays] = {}
        # These three are keyed by the number of a stage entry.
        self._successors: dict[int, list[_Successor]] = {}
        self._entry_values: dict[int, Floats] = {}  # [part, slot], for its first situation
        self._choices: dict[int, Ints] = {}  # [row, slot], from `kernels.solve_situations`

    def solve(self) -> None:
        """Find the best choice in every state that the run can reach."""
        entry_numbers = self._find_reachable_entries()
        with progress("Planning", len(entry_numbers)) as advance:
            for entry_number in reversed(entry_numbers):
                self._solve_entry(entry_number)
                advance(1)

    def initial_value(self) -> Floats:
        """Return the stages missed, points and rerolls of the best line, from the run onwards."""
        return self._entry_values[0][:, self.first_slot]

    def trace_line(self) -> Line:
        """Follow the best choices forwards, until the run ends or meets an unknown die."""
        hand_groups = self.hand_groups
        plays: list[PlannedPlay] = []
        total = self.run.total
        guessed_relics = 0
        entry_number = 0
        slot = self.first_slot
        while True:
            entry = self.run_map.stage_entries[entry_number]
            stage = entry.start.stage
            outcomes = self._play_outcomes(stage)
            to_next_play, to_end_of_dice = outcomes.advances.tolist()
            choices = self._choices[entry_number]
            lost_row = len(choices)

            row = 0
            while row < lost_row:
                situation = entry.span.start + row
                slot = min(slot, self.start_count - 1)  # all slots past the known dice are alike
                choice = choices.item(row, slot)
                if choice == kernels.NO_CHOICE:
                    rest = self._expected_rest(situation, slot)
                    return Line(plays, stage - 1, total, guessed_relics, rest)

                # A choice packs two numbers: a group of hands, and the slots used beyond the first
                # roll's five. The hands of a group all lead to the same next state, so the play
                # ends on the best one that it can reach. A group is named by its first hand.
                hand, extra_slots = divmod(choice, len(to_next_play))
                group = hand_groups.groups.item(situation, hand)
                plays.append(PlannedPlay(outcomes, slot, group, extra_slots))
                # Gains are stored without the multiplier, as `base + scale * relative gain`.
                base = hand_groups.bases.item(situation, hand)
                scale = hand_groups.scales.item(situation, hand)
                total += int(base + scale * outcomes.best_gains.item(group, extra_slots, slot))
                end_slot = slot + to_end_of_dice[extra_slots]
                slot += to_next_play[extra_slots]
                row = hand_groups.next_rows.item(situation, hand)

            if row == lost_row:
                return Line(plays, stage - 1, total, guessed_relics, None)
            if not entry.branches:  # the last stage was cleared
                return Line(plays, stage, total, guessed_relics, None)

            stage_ending = hand if self.relic_depends_on_hand else end_slot
            entry_number, relic_is_guessed = self._next_entry(entry_number, stage_ending)
            if relic_is_guessed:
                guessed_relics += 1
            slot = self.layout.next_stage_start(self.rules, end_slot, _earns_relic(entry))

    def _count_start_slots(self) -> int:
        """Return how many slots need solving as the start of a play.

        If the known dice run out, the count stops at the first start that has no known die ahead.
        """
        rules, layout = self.rules, self.layout
        sequences = [self.day.dice_sequence(stage) for stage in layout.sequence_numbers(rules)]
        if self.optimistic or all(faces.all() for faces in sequences):  # an unknown face is 0
            return layout.sequence_length(rules) - play_width(rules) + 1
        last_known_slot = max(np.flatnonzero(faces).max(initial=-1) for faces in sequences)
        last_start = layout.next_play_start(rules, max(last_known_slot, self.first_slot) + 1)
        return int(last_start) + 1

    def _find_reachable_entries(self) -> list[int]:
        """Return, in order, the stage entries that the day's relics allow, and link them up."""
        reachable = {0}
        state_counts = []
        for number, entry in enumerate(self.run_map.stage_entries):
            if number in reachable:
                self._successors[number] = self._find_successors(entry)
                for successor in self._successors[number]:
                    reachable.add(successor.entry_number)
                state_counts.append((entry.span.stop - entry.span.start) * self.column_count)

        if sum(state_counts) > MAX_STATES or max(state_counts) > MAX_STATES_PER_STAGE:
            raise YachtError(
                f"planning these rules takes {sum(state_counts):,} cells, {max(state_counts):,} in "
                "one stage, which is past the limit. Use fewer stages, plays or rerolls."
            )
        return sorted(reachable)

    def _find_successors(self, entry: StageEntry) -> list[_Successor]:
        """Return the stage entries that can follow this one, given what is known of its relic."""
        branches = entry.branches
        if len(branches) < 2:
            return [_Successor(branch.stage_entry, 1.0) for branch in branches]

        # The relic may depend on how the stage ends. `endings` is a range over the possibilities,
        # which are either the hands or the end slots. `relics` has the relic for each, or 0.
        endings = self.layout.possible_stage_endings(self.rules)
        if not self.relic_depends_on_hand:
            # These endings are end slots, from 1. Stop short of the column for `UNKNOWN_SLOT`.
            endings = endings[: self.column_count - 2]
        relics = self.day.known_relics(entry.start.relics, entry.start.stage, endings)
        if relics[0] and len(set(relics)) == 1:  # the relic is the same however the stage ends
            return [
                _Successor(branch.stage_entry, 1.0)
                for branch in branches
                if branch.relic == relics[0]
            ]

        # The shape broadcasts against the values of clearing, which are by [hand, part, end slot].
        shape = (len(HANDS), 1, 1) if self.relic_depends_on_hand else (self.column_count,)
        known_relic = np.zeros(shape, int)  # 0 where the relic is not known
        known_relic.flat[endings.start : endings.stop : endings.step] = relics
        successors = []
        for branch in branches:
            chance = np.where(known_relic, known_relic == branch.relic, branch.chance)
            successors.append(_Successor(branch.stage_entry, chance))
        return successors

    def _play_outcomes(self, stage: int) -> PlayOutcomes:
        """Return the outcomes of a play in this stage. Stages that share their dice share these."""
        sequence = self.layout.sequence_number(stage)
        if sequence not in self._outcomes_by_sequence:
            run = self.run
            in_progress = None
            if run.rolls and sequence == self.layout.sequence_number(run.situation.stage):
                in_progress = PlayInProgress(self.first_slot, self._dice_on_table(), run.keeps)
            self._outcomes_by_sequence[sequence] = PlayOutcomes(
                self.day,
                stage,
                self.start_count,
                self.hand_groups.relative_gains,
                in_progress,
                self.optimistic,
            )
        return self._outcomes_by_sequence[sequence]

    def _dice_on_table(self) -> Faces:
        """Return the run's dice after any reroll that it awaits. Some may be `UNKNOWN_FACE`."""
        dice = list(self.run.rolls[-1])
        if self.run.awaits is Awaits.DICE:
            for position, face in zip(self.run.thrown, self.day.faces(self.run), strict=True):
                dice[position - 1] = face
        return tuple(dice)

    def _solve_entry(self, entry_number: int) -> None:
        """Solve every state of one stage entry. Its successors must be solved already."""
        entry = self.run_map.stage_entries[entry_number]
        outcomes = self._play_outcomes(entry.start.stage)
        tables = _situation_tables(
            self.run_map, entry_number, self.layout, self.first_slot, self.start_count
        )

        # `values[row, part, slot]` has a row for each situation, then one for losing the stage,
        # and then one for clearing it, or one for each hand that might clear it.
        situation_count = len(tables.groups)
        cleared_row_count = len(HANDS) if self.relic_depends_on_hand else 1
        values = np.empty((situation_count + 1 + cleared_row_count, 3, self.column_count))
        choices = np.empty((situation_count, self.start_count), np.int16)
        kernels.initialize_stage(self.rules.stages, entry.start.stage, values, choices)
        successors = self._successors[entry_number]
        if successors:
            values[situation_count + 1 :] = self._value_of_clearing(successors, _earns_relic(entry))

        # Chance plays are valued in Python from the later rows, so they need one row at a time.
        if outcomes.has_chance_outcomes:
            batch_size = 1
        else:
            batch_size = max(1, _STATES_PER_CALL // self.start_count)
        for stop_row in range(situation_count, 0, -batch_size):
            first_row = max(stop_row - batch_size, 0)
            if outcomes.has_chance_outcomes:
                situation = entry.span.start + first_row
                self._chance_plays_by_situation[situation] = value_chance_plays(
                    self.run_map, self.hand_groups, outcomes, situation, values, first_row
                )
            kernels.solve_situations(
                first_row,
                stop_row,
                *tables,
                outcomes.advances,
                outcomes.best_rerolls,
                outcomes.best_gains,
                values,
                choices,
            )
        self._entry_values[entry_number] = values[0].copy()
        self._choices[entry_number] = choices

    def _value_of_clearing(self, successors: list[_Successor], earns_relic: bool) -> Floats:
        """Return the value of clearing a stage, by [part, the slot at which its dice end].

        If the relic depends on the clearing hand, the result may have that hand as a first axis.
        """
        if self.optimistic:
            return self._best_case_of_clearing(successors, earns_relic)

        next_start = _next_stage_starts(self.layout, self.run_map, earns_relic, self.column_count)
        if len(successors) == 1:
            return self._entry_values[successors[0].entry_number][:, next_start]

        expected = np.zeros((3, self.column_count))
        for successor in successors:
            next_values = self._entry_values[successor.entry_number][:, next_start]
            expected = expected + successor.chance * next_values
        # Round the stages missed, in place, so that a negligible risk does not outrank points.
        at_known_slots = expected[..., kernels.STAGES_MISSED, :UNKNOWN_SLOT]
        at_known_slots[:] = at_known_slots.round(RISK_DIGITS)
        return expected

    def _best_case_of_clearing(self, successors: list[_Successor], earns_relic: bool) -> Floats:
        """Return the best value over each possible relic and each number of slots it may use."""
        cases = []
        # In a saved game, a relic may be seen to use more slots at one time than at another.
        for relic_width in self.layout.relic_widths:
            layout = replace(self.layout, relic_widths=(relic_width,))
            next_start = _next_stage_starts(layout, self.run_map, earns_relic, self.column_count)
            for successor in successors:
                next_values = self._entry_values[successor.entry_number][:, next_start]
                # A relic that cannot come misses infinitely many stages, so it is never the best.
                cases.append(np.where(successor.chance, next_values, np.inf))
        return _best_at_each_slot(cases)

    def _expected_rest(self, situation: int, slot: int) -> ExpectedRest:
        chance_plays = self._chance_plays_by_situation[situation]
        return ExpectedRest(
            keep_sequence=chance_plays.keep_sequences.item(slot),
            stages_missed=chance_plays.stages_missed.item(slot),
            score=chance_plays.points.item(slot),
        )

    def _next_entry(self, entry_number: int, stage_ending: int) -> tuple[int, bool]:
        """Return the stage entry that follows a cleared one, and whether its relic is a guess."""
        successors = self._successors[entry_number]
        if len(successors) == 1:
            return successors[0].entry_number, False

        entry = self.run_map.stage_entries[entry_number]
        held, stage = entry.start.relics, entry.start.stage
        is_guess = self.day.known_relic(held, stage, stage_ending) is None
        relic = self.day.known_or_likeliest_relic(held, stage, stage_ending)
        branch = next(branch for branch in entry.branches if branch.relic == relic)
        return branch.stage_entry, is_guess


def _earns_relic(entry: StageEntry) -> bool:
    """Return whether clearing this stage, which must not be the last, earns a relic."""
    return entry.branches[0].relic is not None


def _best_at_each_slot(cases: list[Floats]) -> Floats:
    """Return the best of several arrays of values by [..., part, slot], chosen slot by slot."""
    stacked = np.array(cases)
    stages_missed, points, rerolls = np.split(stacked, 3, axis=-2)
    ranking = np.lexsort((rerolls, -points, stages_missed), axis=0)  # the last key comes first
    return np.take_along_axis(stacked, ranking[:1], axis=0).squeeze(0)


@functools.lru_cache(maxsize=64)
def _next_stage_starts(
    layout: Layout, run_map: RunMap, earns_relic: bool, column_count: int
) -> Ints | slice:
    """Return an index from the slot at which a stage ends to the slot at which the next starts."""
    end_slots = range(column_count)
    starts = np.array(
        [layout.next_stage_start(run_map.rules, end, earns_relic) for end in end_slots]
    )
    if np.array_equal(starts, end_slots):
        return slice(None)  # indexing by a slice makes no copy
    return starts.clip(max=column_count - 1)


class _SituationTables(NamedTuple):
    """A stage entry's arguments for `kernels.solve_situations`, with a row for each situation."""

    start_ranges: Ints
    groups: Ints
    next_rows: Ints
    bases: Floats
    scales: Floats


@functools.lru_cache(maxsize=256)
def _situation_tables(
    run_map: RunMap, entry_number: int, layout: Layout, first_slot: int, start_count: int
) -> _SituationTables:
    """Return a stage entry's rows of the hand groups, and the slots at which each can arise."""
    rules = run_map.rules
    entry = run_map.stage_entries[entry_number]

    # Each earlier play of the stage has used at least five slots, and at most a play's width.
    stages_ahead = entry.start.stage - run_map.stage_entries[0].start.stage
    earliest_entry, latest_entry = layout.stage_starts(rules, first_slot, stages_ahead)
    plays_made = entry.start.plays_left - run_map.plays_left[entry.span]
    earliest = earliest_entry + 5 * plays_made
    latest = latest_entry + play_width(rules) * plays_made

    hand_groups = group_hands(run_map, layout.relics == RELIC_BY_HAND)
    return _SituationTables(
        start_ranges=np.column_stack([earliest, latest + 1]).clip(max=start_count),
        groups=hand_groups.groups[entry.span],
        next_rows=hand_groups.next_rows[entry.span],
        bases=hand_groups.bases[entry.span],
        scales=hand_groups.scales[entry.span],
    )

"""List every play of a simulation, by playing its runs again on a compiled loop.

A frame must be allocated, and a file must be given its header, before the rows are written. So the
plays are first counted by the simulator's own kernel, which is far faster than writing them down.

The loop reads the policy and the rules from look-up tables. A comment such as `[situation, hand]`
says how an array is indexed. These indices recur:

    situation   Where a run stands as a play begins: stage, plays left, score and relics.
    node        A node of the run map: a situation, or else a stage that is cleared or lost.
    branch      The position of a relic among those that clearing the stage can earn.
    roll, keep  One of the 252 sets of five faces, or of the 462 sets of up to five.
    dice        One of the 7,776 rows of five dice. In base six, its digits are the faces less one.
    positions   Some of the five positions in that row. Bit i stands for die i from the left.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Ints
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import DICE_KEPT_BY_ACTION, KEEPS, ROLLS, keep_of_action
from yacht_sim.game.play_table import PlayArrays, faces_as_number
from yacht_sim.simulation.dealer import seed_key
from yacht_sim.simulation.kernel_tables import (
    build_draw_tables,
    build_kernel_inputs,
    build_next_queue,
    draw_thresholds,
    throw_tables,
    with_one_point_a_play,
)
from yacht_sim.simulation.play_kernel import list_plays
from yacht_sim.simulation.runners import KernelRunner, RunResults
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.table import Table, policy_arrays_of

if TYPE_CHECKING:
    import pandas as pd

_MAX_PLAYS_PER_CHUNK = 2**19
_DICE_COUNT = 6**5
_PLACE_VALUES = 6 ** np.arange(4, -1, -1)  # of the five positions, from the left


class PlayTables(NamedTuple):
    """All that `list_plays` reads of a policy and its rules."""

    # The policy.
    keep_tables: Ints  # [keep table, rerolls left - 1, roll] a keep's number, or a mix's
    keep_table_of: Ints  # [situation]
    has_mixes: bool
    mix_keeps: Ints  # [mix, slot]
    mix_thresholds: Ints  # [mix, slot] the `draw_thresholds` of the keeps

    # The draws, as in `KernelTables`.
    first_roll_counters: Ints
    relic_counters: Ints
    relic_thresholds: Ints
    packed_keeps: Ints
    roll_of_throw: Ints

    # The rules.
    hand_of_roll: Ints
    points: Ints  # [hand]
    stage: Ints  # [situation]
    play: Ints  # [situation]
    multiplier: Ints  # [situation]
    stage_score: Ints  # [situation] before the play
    total_gains: Ints  # [situation, hand] with any bonus
    successors: Ints  # [situation, hand] a node
    cleared: Flags  # [node]
    relic: Ints  # [node, branch] its multiplier, or 0
    next_situation: Ints  # [node, branch] a number past the last situation if the run is over

    # Where each die lies.
    dice_as_number: Ints  # [dice] such as 61166
    keep_as_number: Ints  # [keep] such as 666
    sorted_positions: Ints  # [roll, keep] the positions that would be kept if the dice were sorted
    kept_positions: Ints  # [dice, sorted positions] where those dice really lie
    place_kept: Ints  # [positions, dice] what the dice at those positions add to `dice`
    place_thrown: Ints  # [positions, new faces in base six] what the other positions then add


class PlayLister:
    """Lists the plays of the first `runs` runs that a seed gives a policy."""

    def __init__(self, table: Table, seed: int, runs: int) -> None:
        self.rules = table.rules
        self.runs = runs
        self._seed = seed
        self._policy = policy_arrays_of(table)
        self._tables = _build_play_tables(self._policy)
        self._runs_per_chunk = _MAX_PLAYS_PER_CHUNK // (self.rules.stages * self.rules.plays)

    @functools.cached_property
    def count(self) -> int:
        """How many plays the runs have in all."""
        runner = KernelRunner(with_one_point_a_play(build_kernel_inputs(self._policy)), self._seed)
        count = 0
        for runs in self._chunks("Counting plays"):
            results = RunResults.empty(len(runs))
            runner.fill(runs.start, results)
            count += int(results.scores.sum())
        return count

    def whole_frame(self) -> pd.DataFrame:
        """Return all the plays."""
        plays = PlayArrays.zeros(self.rules, self.count)
        row = 0
        for runs in self._chunks("Listing plays"):
            row = self._write(runs, plays, row)
        return plays.as_frame()

    def frames(self) -> Iterator[pd.DataFrame]:
        """Yield the plays in order, as frames of a bounded size."""
        for runs in self._chunks("Listing plays"):
            plays = PlayArrays.zeros(self.rules, _MAX_PLAYS_PER_CHUNK)
            rows = self._write(runs, plays, row=0)
            yield plays.as_frame().iloc[:rows]

    def _chunks(self, activity: str) -> Iterator[range]:
        """Yield the runs' numbers, so few at a time that their plays always fit in a chunk."""
        with progress(activity, self.runs) as advance:
            for first_run in range(0, self.runs, self._runs_per_chunk):
                runs = range(first_run, min(first_run + self._runs_per_chunk, self.runs))
                yield runs
                advance(len(runs))

    def _write(self, runs: range, plays: PlayArrays, row: int) -> int:
        return list_plays(seed_key(self._seed), runs.start, len(runs), self._tables, plays, row)


def _build_play_tables(policy: PolicyArrays) -> PlayTables:
    """Lay out the tables. Each is a writable copy of a fixed type, so one compiled loop serves."""
    run_map = policy.map
    roll_of_throw, packed_keeps = throw_tables()
    cleared = np.zeros(run_map.node_count, bool)
    cleared[run_map.cleared_nodes] = True
    return PlayTables(
        keep_tables=policy.keep_tables.astype(np.uint32),
        keep_table_of=policy.keep_table_of.astype(np.uint32),
        has_mixes=policy.has_mixes,
        mix_keeps=policy.mixes.keeps.copy(),
        mix_thresholds=draw_thresholds(policy.mixes.chances),
        **build_draw_tables(run_map)._asdict(),
        packed_keeps=packed_keeps.copy(),
        roll_of_throw=roll_of_throw.copy(),
        hand_of_roll=run_map.hand_of_roll.copy(),
        points=np.array(run_map.rules.scores.points),
        stage=run_map.stage_of[: len(run_map)].copy(),
        play=run_map.rules.plays - run_map.plays_left + 1,
        multiplier=run_map.multipliers.copy(),
        stage_score=run_map.scores.copy(),
        total_gains=run_map.gains.copy(),
        successors=run_map.successors.astype(np.uint32),
        cleared=cleared,
        relic=_relics_earned(run_map),
        next_situation=build_next_queue(run_map),
        **_position_tables(),
    )


def _relics_earned(run_map: RunMap) -> Ints:
    """Return, by [node, branch], the relic that a run gets on reaching the node, or 0."""
    branch_count = run_map.next_entries.shape[1]
    by_stage_entry = np.zeros((len(run_map.stage_entries), branch_count), np.int64)
    for number, entry in enumerate(run_map.stage_entries):
        by_stage_entry[number, : len(entry.branches)] = [
            branch.relic or 0 for branch in entry.branches
        ]
    relics = np.zeros((run_map.node_count, branch_count), np.int64)
    relics[run_map.cleared_nodes] = by_stage_entry[run_map.stage_entry_of[run_map.cleared_nodes]]
    return relics


@functools.cache
def _position_tables() -> dict[str, Ints]:
    """Return the fields of `PlayTables` that track where each die lies. No rule affects them."""
    digits = np.arange(_DICE_COUNT)[:, None] // _PLACE_VALUES % 6  # [dice, position]

    # One table by [dice, keep] would take megabytes, so there are two. Of equal
    # dice the leftmost are kept: lower masks are written last, and the sort is stable.
    sorted_positions = np.zeros((len(ROLLS), len(KEEPS)), np.uint8)
    for positions in reversed(range(len(DICE_KEPT_BY_ACTION))):
        sorted_positions[np.arange(len(ROLLS)), keep_of_action()[:, positions]] = positions
    bit_of_sorted_die = 1 << digits.argsort(axis=1, kind="stable")
    kept_positions = (bit_of_sorted_die @ DICE_KEPT_BY_ACTION.T).astype(np.uint8)

    place_kept = np.zeros((len(DICE_KEPT_BY_ACTION), _DICE_COUNT), np.uint16)
    place_thrown = np.zeros_like(place_kept)
    for positions, is_kept in enumerate(DICE_KEPT_BY_ACTION):
        place_kept[positions] = digits[:, is_kept] @ _PLACE_VALUES[is_kept]
        # A throw of fewer than five dice has only the last few digits.
        place_thrown[positions] = digits[:, is_kept.sum() :] @ _PLACE_VALUES[~is_kept]

    return {
        "dice_as_number": ((digits + 1) @ 10 ** np.arange(4, -1, -1)).astype(np.int32),
        "keep_as_number": np.array([faces_as_number(keep) for keep in KEEPS], np.int32),
        "sorted_positions": sorted_positions,
        "kept_positions": kept_positions,
        "place_kept": place_kept,
        "place_thrown": place_thrown,
    }

"""List a tabulated policy as a DataFrame, with a row for each decision or for each possible keep.

This is the work behind `Table.to_frame` and `Solution.keep_values`. A decision is a roll and a
number of rerolls left, in one situation: the stage, plays left, score and relics as the play began.

A frame can have millions of rows, so each row is first described by four parallel arrays of
indices (see `_Rows`), and every column is then looked up from those at once.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import join_items
from yacht_sim.game.dice import POSITIONS, positions_of
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_FIVE_DICE_KEEP, KEEPS, ROLLS, allowed_keeps
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.kernels import TIE_TOLERANCE
from yacht_sim.strategy.node_values import ValueColumn
from yacht_sim.strategy.occupancy import compute_occupancy
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.single_play import decision_chances, keep_values
from yacht_sim.strategy.solver import SolvedMap
from yacht_sim.strategy.states import situation_field

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 10_000_000  # A row takes about 220 bytes.

_CHANCE_COLUMNS = {
    "stage_loss": ValueColumn.STAGE_LOSS,
    "loss": ValueColumn.LOSS,
    "win": ValueColumn.WIN,
    "success": ValueColumn.SUCCESS,
}


class _Rows(NamedTuple):
    """Which decision and which keep each row of a frame is about."""

    situation: Ints  # its number in the run map, which lists every situation
    table_row: Ints  # the rerolls left, less one
    roll: Ints  # an index into `ROLLS`
    keep: Ints  # an index into `KEEPS`


def decision_frame(name: str, arrays: PolicyArrays) -> pd.DataFrame:
    """Return a row for each keep that the policy may make at each decision.

    `chance` is the keep's chance at that decision, which is 1 unless the policy picks at random.
    `per_run` is the chance that a run meets the decision and makes the keep.
    """
    run_map = arrays.map
    mixes = arrays.mixes
    keeps_per_choice = np.count_nonzero(mixes.chances, axis=1)
    rows_per_table = keeps_per_choice[arrays.keep_tables].sum(axis=(1, 2))
    _check_size(int(rows_per_table[arrays.keep_table_of].sum()))

    # A choice has a slot for each keep that it may make, and each slot in use becomes a row.
    choices = arrays.keeps()
    is_slot_used = mixes.chances > 0
    situation, table_row, roll, slot = np.nonzero(is_slot_used[choices])
    choice = choices[situation, table_row, roll]
    rows = _Rows(situation, table_row, roll, keep=mixes.keeps[choice, slot])
    columns = _state_and_keep_columns(run_map, rows)

    chance_of_node = compute_occupancy(run_map, arrays.hand_chances()).node_chances
    chance_in_play = decision_chances(arrays.keep_tables, run_map.hand_of_roll, mixes)
    columns["chance"] = mixes.chances[choice, slot]
    columns["per_run"] = (
        chance_of_node[situation]
        * chance_in_play[arrays.keep_table_of[situation], table_row, roll]
        * columns["chance"]
    )
    return _make_frame(columns, run_map.rules, policy=name)


def value_frame(best: SolvedMap) -> pd.DataFrame:
    """Return a row for every legal keep at every decision, with its values under the best policy.

    The column `best` marks the policy's own keep. `cost` is how much worse a keep is than that one,
    in the objective's chance or points.
    """
    run_map = best.policy_arrays.map
    rows = _rows_for_every_keep(run_map)
    columns = _state_and_keep_columns(run_map, rows)
    keep_tables = best.policy_arrays.keeps()
    best_keep = keep_tables[rows.situation, rows.table_row, rows.roll]

    def mean_after_keep(payoffs: Floats) -> Floats:
        """Return, for each row, the mean of `payoffs[situation, hand]` after the row's keep."""
        by_keep = keep_values(keep_tables, payoffs, run_map.hand_of_roll)
        return by_keep[rows.situation, rows.table_row, rows.keep]

    all_situations = slice(0, len(run_map))
    after_hand = best.node_values.after_each_hand(all_situations)
    for name, column in _CHANCE_COLUMNS.items():
        columns[name] = mean_after_keep(after_hand[..., column]).clip(0, 1)
    columns["mean_score"] = mean_after_keep(after_hand[..., ValueColumn.SCORE]) + columns["score"]

    value_by_keep = keep_values(keep_tables, best.hand_values(all_situations), run_map.hand_of_roll)
    best_value = value_by_keep[rows.situation, rows.table_row, best_keep]
    cost = best_value - value_by_keep[rows.situation, rows.table_row, rows.keep]
    # A difference that is only rounding error is shown as 0.
    columns["cost"] = np.where(cost > TIE_TOLERANCE * abs(best_value), cost, 0)
    columns["best"] = rows.keep == best_keep
    objective = best.objective
    return _make_frame(
        columns, run_map.rules, policy=objective.best_policy_name, objective=objective.name
    )


def _rows_for_every_keep(run_map: RunMap) -> _Rows:
    """Return a row for each situation, number of rerolls left, and legal pair of roll and keep."""
    roll_of_pair, keep_of_pair = np.nonzero(allowed_keeps())
    shape = (len(run_map), run_map.rules.rerolls, len(roll_of_pair))
    _check_size(math.prod(shape))
    # Narrow types save memory, as each of these arrays is as long as the frame.
    situation, table_row, pair = np.indices(shape, np.int32).reshape(3, -1)
    roll = roll_of_pair.astype(np.uint8)[pair]
    keep = keep_of_pair.astype(np.uint16)[pair]
    return _Rows(situation, table_row, roll, keep)


def _state_and_keep_columns(run_map: RunMap, rows: _Rows) -> dict[str, Any]:
    """Return the columns that both frames share, which describe each row's state and keep."""
    import pandas as pd

    fields = ["stage", "plays_left", "score", "target", "needed", "multiplier"]
    if run_map.base is not run_map:  # The map is split by total.
        fields.append("total")
    columns: dict[str, Any] = {
        name: situation_field(run_map, name, rows.situation) for name in fields
    }

    relic_texts = pd.Index([join_items(entry.start.relics, ",") for entry in run_map.stage_entries])
    keep_texts = pd.Index([join_items(faces, "") for faces in KEEPS])
    roll_texts = keep_texts[FIRST_FIVE_DICE_KEEP:]  # The keeps of all five dice are the rolls.
    hand = run_map.hand_of_roll[rows.roll]
    columns["relics"] = relic_texts[run_map.stage_entry_of[rows.situation]]
    columns["rerolls_left"] = rows.table_row + np.int64(1)
    columns["dice"] = roll_texts[rows.roll]
    columns["hand"] = pd.Index(list(HANDS))[hand]
    columns["points"] = np.array(run_map.rules.scores.points)[hand]
    columns["keep"] = keep_texts[rows.keep]

    faces = np.array(ROLLS)
    is_kept = _kept_dice()
    for position in POSITIONS:
        columns[f"die_{position}"] = faces[rows.roll, position - 1]
    for position in POSITIONS:
        columns[f"keep_{position}"] = is_kept[rows.roll, rows.keep, position - 1]
    return columns


def _kept_dice() -> Flags:
    """Return, by [roll, keep, die], whether the keep holds that die of the sorted roll."""
    is_kept = np.zeros((len(ROLLS), len(KEEPS), len(POSITIONS)), bool)
    for roll, keep in np.argwhere(allowed_keeps()).tolist():
        for position in positions_of(KEEPS[keep], ROLLS[roll]):
            is_kept[roll, keep, position - 1] = True
    return is_kept


def _make_frame(columns: dict[str, Any], rules: Rules, **facts: Any) -> pd.DataFrame:
    import pandas as pd

    # By default pandas would copy the columns, and so double the memory needed.
    return make_result_frame(pd.DataFrame(columns, copy=False), rules, **facts)


def _check_size(row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise YachtError(
            f"that would be {row_count:,} rows; the limit is {MAX_ROWS:,}. Use smaller rules, or "
            "ask the policy about single states from make_state()."
        )

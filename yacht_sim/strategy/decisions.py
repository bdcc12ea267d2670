"""A table as data: a row for each decision, or for each keep that it allows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import joined
from yacht_sim.game.dice import POSITIONS, positions_of
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import KEEPS, ROLLS, allowed_keeps
from yacht_sim.strategy.flow import flow_of
from yacht_sim.strategy.kernels import TIE
from yacht_sim.strategy.outlook import Ahead
from yacht_sim.strategy.plays import decision_chances, keep_values
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.solver import BestPlay
from yacht_sim.strategy.states import situation_field

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 10_000_000  # of some 220 bytes each

_FIGURES = {
    "stage_loss": Ahead.STAGE_LOSS,
    "loss": Ahead.LOSS,
    "win": Ahead.WIN,
    "success": Ahead.SUCCESS,
    "mean_score": Ahead.SCORE,
}


def decision_frame(name: str, policy_arrays: PolicyArrays) -> pd.DataFrame:
    run_map, (keeps, chances) = policy_arrays.map, policy_arrays.mixes
    rows_of_sheet = np.count_nonzero(chances, axis=1)[policy_arrays.keep_tables].sum(axis=(1, 2))
    _check_size(int(rows_of_sheet[policy_arrays.keep_table_of].sum()))
    choices = policy_arrays.keeps()
    at, row, roll, slot = np.nonzero((chances > 0)[choices])
    made = choices[at, row, roll], slot
    columns = _columns(run_map, at, row, roll, keeps[made])
    met = decision_chances(policy_arrays.keep_tables, run_map.hand_of_roll, policy_arrays.mixes)
    reach = flow_of(run_map, policy_arrays.hands()).reach
    per_run = reach[at] * met[policy_arrays.keep_table_of[at], row, roll] * chances[made]
    columns |= {"chance": chances[made], "per_run": per_run}
    return tidy(_uncopied(columns), run_map.rules, policy=name)


def value_frame(best: BestPlay) -> pd.DataFrame:
    run_map, everywhere = best.policy_arrays.map, slice(0, len(best.policy_arrays.map))
    shape = len(run_map), run_map.rules.rerolls, *allowed_keeps().shape
    rolls, keeps = np.nonzero(allowed_keeps())
    _check_size(shape[0] * shape[1] * len(rolls))
    at, row, pair = np.indices((*shape[:2], len(rolls)), np.int32).reshape(3, -1)
    roll, keep = rolls.astype(np.uint8)[pair], keeps.astype(np.uint16)[pair]
    keep_tables = best.policy_arrays.keeps()
    chosen, ahead = keep_tables[at, row, roll], best.outlook.after(everywhere)

    columns = _columns(run_map, at, row, roll, keep)
    for name, figure in _FIGURES.items():
        values = keep_values(keep_tables, ahead[..., figure], run_map.hand_of_roll)[at, row, keep]
        columns[name] = values + columns["score"] if figure is Ahead.SCORE else values.clip(0, 1)
    worth = keep_values(keep_tables, best.stakes(everywhere), run_map.hand_of_roll)
    top = worth[at, row, chosen]
    cost = top - worth[at, row, keep]
    columns |= {"cost": np.where(cost > TIE * abs(top), cost, 0), "best": keep == chosen}
    aim = best.objective
    return tidy(_uncopied(columns), run_map.rules, policy=aim.policy, objective=aim.name)


def _columns(run_map: RunMap, at: Ints, row: Ints, roll: Ints, keep: Ints) -> dict[str, Any]:
    names = ["stage", "plays_left", "score", "target", "needed", "multiplier"]
    names += ["total"] * (run_map.base is not run_map)
    held = _texts([joined(stage_entry.start.relics, ",") for stage_entry in run_map.stage_entries])
    digits, hands = _texts([joined(faces, "") for faces in KEEPS]), run_map.hand_of_roll[roll]
    kept = np.zeros((*allowed_keeps().shape, 5), bool)
    for shown, part in np.argwhere(allowed_keeps()).tolist():
        kept[shown, part, [p - 1 for p in positions_of(KEEPS[part], ROLLS[shown])]] = True
    return {
        **{name: situation_field(run_map, name, at) for name in names},
        "relics": held[run_map.stage_entry_of[at]],
        "rerolls_left": row + np.int64(1),
        "dice": digits[-len(ROLLS) :][roll],
        "hand": _texts(list(HANDS))[hands],
        "points": np.array(run_map.rules.scores.points)[hands],
        "keep": digits[keep],
        **{f"die_{p}": np.array(ROLLS)[roll, p - 1] for p in POSITIONS},
        **{f"keep_{p}": kept[roll, keep, p - 1] for p in POSITIONS},
    }


def _texts(texts: list[str]) -> Any:
    import pandas as pd

    return pd.Index(texts)


def _uncopied(columns: dict[str, Any]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns, copy=False)


def _check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise YachtError(
            f"that would be {rows:,} rows; the limit is {MAX_ROWS:,}. Use smaller rules, or ask "
            "the policy about single states from make_state()."
        )

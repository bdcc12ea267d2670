"""Many game states at once, with each field as an array. This is what a batched policy is given.

A batched policy decides many states in one call (see `batching`). `states_at` makes its input from
a run map, which numbers every situation that a run can reach. A situation is where a run stands as
a play begins: its stage, plays left, score and relics.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Ints, make_read_only
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.rules import Rules, hand_of_roll
from yacht_sim.strategy.runmap import RunMap

# The fields of a state that change from roll to roll, and those that stay fixed during a play.
ROLL_FIELDS = ("dice", "rerolls_left", "hand", "points")
SITUATION_FIELDS = ("stage", "plays_left", "score", "multiplier", "relics", "target", "needed")
FIELDS = (*ROLL_FIELDS, *SITUATION_FIELDS, "total")


class States:
    """A batch of states. Each field of `State` is a read-only array, with a row for each state.

    `dice` is n by 5. `relics` has a column for each stage but the last, padded with 0. A field is
    made by `make_field(name)` when it is first read, so `vars` shows which fields a policy reads.
    """

    def __init__(self, rules: Rules, count: int, make_field: Callable[[str], Any]) -> None:
        self.rules = rules
        self._count = count
        self._make_field = make_field

    def __len__(self) -> int:
        return self._count

    def __getattr__(self, name: str) -> Any:
        if name not in FIELDS:
            raise AttributeError(f"a state has no {name!r}, only {', '.join(FIELDS)} and rules")
        values = make_read_only(self._make_field(name))
        setattr(self, name, values)  # Later reads find the attribute and do not come here.
        return values

    def __repr__(self) -> str:
        return f"<{len(self):,} states under {self.rules.name}>"


def states_at(run_map: RunMap, situations: Ints, decisions: Ints) -> States:
    """Return the states whose row i is decision `decisions[i]` in situation `situations[i]`.

    A decision within a play is numbered `(rerolls left - 1) * 252 + roll`, where the roll is an
    index into `ROLLS`, the 252 sorted rolls of five dice.
    """
    roll_fields = _roll_fields(run_map.rules)

    def make_field(name: str) -> Any:
        if name in roll_fields:
            return roll_fields[name].take(decisions, axis=0)
        return situation_field(run_map, name, situations)

    return States(run_map.rules, len(situations), make_field)


def situation_field(run_map: RunMap, name: str, situations: Ints) -> Ints:
    """Return the total, or one of the `SITUATION_FIELDS`, for each of these situations."""
    match name:
        case "stage":
            values = run_map.stage_of[situations]
        case "plays_left":
            values = run_map.plays_left[situations]
        case "score":
            values = run_map.scores[situations]
        case "multiplier":
            values = run_map.multipliers[situations]
        case "relics":
            starts = [entry.start for entry in run_map.stage_entries]
            relics_of_entry = [padded_relics(run_map.rules, start.relics) for start in starts]
            values = np.array(relics_of_entry, np.int64)[run_map.stage_entry_of[situations]]
        case "target":
            values = np.array(run_map.rules.targets)[run_map.stage_of[situations] - 1]
        case "needed":
            values = run_map.needed[situations]
        case "total":
            values = run_map.totals[situations]
        case _:
            raise KeyError(name)
    return np.asarray(values, np.int64)


def padded_relics(rules: Rules, held: tuple[int, ...]) -> tuple[int, ...]:
    """Return the relics held, followed by zeros, with one entry for each stage but the last."""
    return held + (0,) * (rules.stages - 1 - len(held))


@functools.lru_cache(maxsize=16)
def _roll_fields(rules: Rules) -> Mapping[str, Any]:
    """Return each of the `ROLL_FIELDS` as an array with a row for every decision within a play."""
    rerolls_less_one, rolls = np.divmod(np.arange(rules.rerolls * len(ROLLS)), len(ROLLS))
    hands = hand_of_roll(rules)[rolls]
    return {
        "dice": np.array(ROLLS)[rolls],
        "rerolls_left": rerolls_less_one + 1,
        "hand": np.array(HANDS)[hands],
        "points": np.array(rules.scores.points)[hands],
    }

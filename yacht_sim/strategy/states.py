"""Many decisions at once, as arrays."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Ints, frozen
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.rules import Rules, hand_of_roll
from yacht_sim.strategy.runmap import RunMap

OF_THE_PLAY = ("dice", "rerolls_left", "hand", "points")
OF_THE_SITUATION = ("stage", "plays_left", "score", "multiplier", "relics", "target", "needed")
FIELDS = (*OF_THE_PLAY, *OF_THE_SITUATION, "total")


class States:
    """What a batched policy sees: each field of `State` as an array, with a row a decision.

    `dice` is n by 5. `relics` has a column for each stage but the last, padded with 0. A field is
    made when it is first read, so `vars` tells what a policy has read.
    """

    def __init__(self, rules: Rules, count: int, field: Any) -> None:
        self.rules, self._count, self._field = rules, count, field

    def __len__(self) -> int:
        return self._count

    def __getattr__(self, name: str) -> Any:
        if name not in FIELDS:
            raise AttributeError(f"a state has no {name!r}, only {', '.join(FIELDS)} and rules")
        return vars(self).setdefault(name, frozen(self._field(name)))

    def __repr__(self) -> str:
        return f"<{len(self):,} states under {self.rules.name}>"


def states_at(run_map: RunMap, situations: Ints, decisions: Ints) -> States:
    """A row for each situation and decision, which is numbered as in a flattened sheet."""
    within = _within_a_play(run_map.rules)

    def field(name: str) -> Any:
        if name in within:
            return within[name].take(decisions, axis=0)
        return situation_field(run_map, name, situations)

    return States(run_map.rules, len(situations), field)


def situation_field(run_map: RunMap, name: str, situations: Ints) -> Ints:
    if name == "relics":
        held = [
            padded_relics(run_map.rules, stage_entry.start.relics)
            for stage_entry in run_map.stage_entries
        ]
        return np.array(held, np.int64)[run_map.stage_entry_of[situations]]
    if name == "target":
        return np.array(run_map.rules.targets)[run_map.stage_of[situations] - 1]
    arrays = {
        "stage": "stage_of",
        "score": "scores",
        "multiplier": "multipliers",
        "total": "totals",
    }
    return np.asarray(getattr(run_map, arrays.get(name, name))[situations], np.int64)


def padded_relics(rules: Rules, held: tuple[int, ...]) -> tuple[int, ...]:
    return held + (0,) * (rules.stages - 1 - len(held))


@functools.lru_cache(maxsize=16)
def _within_a_play(rules: Rules) -> Mapping[str, Any]:
    rows, rolls = np.divmod(np.arange(rules.rerolls * len(ROLLS)), len(ROLLS))
    hands = hand_of_roll(rules)[rolls]
    return {
        "dice": np.array(ROLLS)[rolls],
        "rerolls_left": rows + 1,
        "hand": np.array(HANDS)[hands],
        "points": np.array(rules.scores.points)[hands],
    }

"""A policy as a table: the one form that exact evaluation and the simulator read."""

from dataclasses import dataclass, field

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEPS, ROLL_INDEX, ROLLS
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State, situation_of
from yacht_sim.strategy.runmap import RunMap


@dataclass(frozen=True, eq=False)
class Table:
    """A policy's keep at every decision that one set of rules can reach. It is a policy too."""

    name: str
    _map: RunMap = field(repr=False)
    _keeps: Ints = field(repr=False)  # [situation, rerolls left - 1, roll]

    @property
    def rules(self) -> Rules:
        return self._map.rules

    def __call__(self, state: State) -> Faces:
        check_same_rules(self, state.rules)
        if not state.rerolls_left:
            return state.dice
        at = self._map.index.get(situation_of(state))
        if at is None:
            return self._off_the_map(state)
        return KEEPS[self._keeps.item(at, state.rerolls_left - 1, ROLL_INDEX[state.dice])]

    def _off_the_map(self, state: State) -> Faces:
        raise YachtError(f"the rules '{self.rules.name}' never reach {state}. Ask the function.")


def blank_keeps(plays: int, rules: Rules) -> Ints:
    return np.empty((plays, rules.rerolls, len(ROLLS)), np.uint16)


def check_same_rules(table: Table, rules: Rules) -> None:
    if rules is not table.rules and rules != table.rules:
        raise YachtError(
            f"the policy {table.name!r} was made for the rules '{table.rules.name}', not "
            f"'{rules.name}'. Pass the same rules, or solve or tabulate it again for these."
        )

"""A policy as a table."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yacht_sim.base.errors import YachtError
from yacht_sim.game.dice import Faces
from yacht_sim.game.policy import as_answer
from yacht_sim.game.rules import Rules, same_game
from yacht_sim.game.state import State
from yacht_sim.strategy.decisions import decision_frame
from yacht_sim.strategy.policy_arrays import PolicyArrays

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """A policy's keep at every decision that one set of rules can reach. It is a policy too."""

    name: str
    _policy_arrays: PolicyArrays = field(repr=False)

    @property
    def rules(self) -> Rules:
        """The rules that it was made for. It refuses to play under others."""
        return self._policy_arrays.map.rules

    def __call__(self, state: State) -> Faces | dict[Faces, float]:
        check_same_rules(self, state.rules)
        if not state.rerolls_left:
            return state.dice
        at = self._policy_arrays.map.find(state)
        if at is None:
            raise YachtError(
                f"the rules '{self.rules.name}' never reach {state}. Ask the function."
            )
        return as_answer(self._policy_arrays.answer(at, state))

    def to_frame(self) -> pd.DataFrame:
        """One row a decision, with its state and its keep; a row for each keep of a mix.

        `per_run` is how often a run of this policy meets that decision and makes that keep.
        """
        return decision_frame(self.name, self._policy_arrays)


def policy_arrays_of(table: Table) -> PolicyArrays:
    return table._policy_arrays


def check_same_rules(table: Table, rules: Rules) -> None:
    if rules is not table.rules and rules != table.rules and not same_game(rules, table.rules):
        raise YachtError(
            f"the policy {table.name!r} was made for the rules '{table.rules.name}', not "
            f"'{rules.name}'. Pass the same rules, or solve or tabulate it again for these."
        )

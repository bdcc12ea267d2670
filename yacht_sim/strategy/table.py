"""`Table`, the public form of a policy whose every choice has been recorded.

Calling a table looks the answer up in its arrays. Users get one from `tabulate` or a saved file.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yacht_sim.base.errors import YachtError
from yacht_sim.game.dice import Faces
from yacht_sim.game.policy import as_answer
from yacht_sim.game.rules import Rules, same_game
from yacht_sim.game.state import State
from yacht_sim.strategy.decision_frames import decision_frame
from yacht_sim.strategy.policy_arrays import PolicyArrays

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """A policy's keep at every decision that one set of rules can reach. It is a policy too.

    Attributes:
        name: The policy's name.
    """

    name: str
    _policy_arrays: PolicyArrays = field(repr=False)

    @property
    def rules(self) -> Rules:
        """The rules that the table was made for. It refuses to play under others."""
        return self._policy_arrays.map.rules

    def __call__(self, state: State) -> Faces | dict[Faces, float]:
        check_same_rules(self, state.rules)
        if not state.rerolls_left:
            return state.dice
        node = self._policy_arrays.map.node_of_state(state)
        if node is None:
            raise YachtError(
                f"the rules '{self.rules.name}' never reach {state}. Ask the function."
            )
        return as_answer(self._policy_arrays.choice(node, state))

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each decision, with its state and its keep.

        A random choice has a row for each keep that it may make. `per_run` is how often a run of
        this policy meets the decision and makes that keep.
        """
        return decision_frame(self.name, self._policy_arrays)


def policy_arrays_of(table: Table) -> PolicyArrays:
    """Return a table's arrays. A method would have made them part of the public class."""
    return table._policy_arrays


def check_same_rules(table: Table, rules: Rules) -> None:
    """Raise an error unless `rules` are the table's own, or differ from them only in name."""
    # The cheaper comparisons come first, because this runs every time that a table is called.
    if rules is not table.rules and rules != table.rules and not same_game(rules, table.rules):
        raise YachtError(
            f"the policy {table.name!r} was made for the rules '{table.rules.name}', not "
            f"'{rules.name}'. Pass the same rules, or solve or tabulate it again for these."
        )

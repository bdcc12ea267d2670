"""The arrays behind a table: all that exact evaluation and the simulator read of a policy.

A *sheet* is the choices of one play, by rerolls left and roll. Situations played alike share one.
A choice is a keep's number in the lattice or, past those, the number of a mix.
"""

from dataclasses import dataclass, replace

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.game.lattice import KEEP_INDEX, KEEPS, ROLL_INDEX, ROLLS
from yacht_sim.game.policy import Choice, Mix
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State
from yacht_sim.strategy.plays import NO_MIXES, Mixes, hand_chances
from yacht_sim.strategy.runmap import RunMap

MAX_MIXES = 1_000_000


@dataclass(frozen=True, eq=False)
class PolicyArrays:
    map: RunMap
    keep_tables: Ints  # [sheet, rerolls left - 1, roll]
    keep_table_of: Ints  # [situation]
    mixes: Mixes = NO_MIXES

    @property
    def mixed(self) -> bool:
        return len(self.mixes.keeps) > len(KEEPS)

    def keeps(self, situations: slice | Ints | list[int] = slice(None)) -> Ints:
        """[situation, rerolls left - 1, roll]: the choices, which are keeps unless it is mixed."""
        return self.keep_tables[self.keep_table_of[situations]]

    def hands(self) -> Floats:
        """[situation, hand]: the chance that the play ends on each."""
        return hand_chances(self.keep_tables, self.map.hand_of_roll, self.mixes)[self.keep_table_of]

    def on(self, finer: RunMap) -> "PolicyArrays":
        """The same play, on a map that is split further."""
        return replace(
            self, map=finer, keep_table_of=self.keep_table_of[self.map.situations_under(finer)]
        )

    def number(self, at: int, state: State) -> int:
        keep_table = self.keep_table_of.item(at)
        return int(
            self.keep_tables.item(keep_table, state.rerolls_left - 1, ROLL_INDEX[state.dice])
        )

    def answer(self, at: int, state: State) -> Choice:
        number = self.number(at, state)
        return KEEPS[number] if number < len(KEEPS) else self.mixes.choice(number)


class TableBuilder:
    """Numbers the distinct choices and sheets of a playbook in the making."""

    def __init__(self, rules: Rules) -> None:
        self.shape = rules.rerolls, len(ROLLS)
        self.choices: dict[Choice, int] = {keep: number for number, keep in enumerate(KEEPS)}
        self.keep_tables: dict[bytes, int] = {}

    def choice_number(self, choice: Choice) -> int:
        number = self.choices.setdefault(choice, len(self.choices))
        if number >= len(KEEPS) + MAX_MIXES:
            raise YachtError(
                f"the policy has more than {MAX_MIXES:,} different mixes of keeps, which is the "
                "limit. Round its chances, keep only the likeliest, or use smaller rules."
            )
        return number

    def keep_table_number(self, keep_table: Ints) -> int:
        return self.keep_tables.setdefault(
            keep_table.astype(np.uint32).tobytes(), len(self.keep_tables)
        )

    def policy_arrays(self, run_map: RunMap, keep_table_of: Ints) -> PolicyArrays:
        mixes = self._mixes()
        keep_tables = np.empty((len(self.keep_tables), *self.shape), choice_type(mixes))
        for row, keep_table in zip(keep_tables, self.keep_tables, strict=True):
            row[:] = np.frombuffer(keep_table, np.uint32).reshape(self.shape)
        return PolicyArrays(run_map, frozen(keep_tables), frozen(keep_table_of), mixes)

    def _mixes(self) -> Mixes:
        found = [choice for choice in self.choices if isinstance(choice, Mix)]
        width = max((len(mix.keeps) for mix in found), default=1)
        keeps, chances = NO_MIXES.padded(len(found), width)
        for number, mix in enumerate(found, len(KEEPS)):
            keeps[number, : len(mix.keeps)] = [KEEP_INDEX[keep] for keep in mix.keeps]
            chances[number, : len(mix.keeps)] = mix.chances
        return Mixes(frozen(keeps), frozen(chances))


def choice_type(mixes: Mixes) -> type[np.uint16 | np.uint32]:
    return np.uint16 if len(mixes.keeps) <= 2**16 else np.uint32


def blank_keep_tables(count: int, rules: Rules) -> Ints:
    return np.empty((count, rules.rerolls, len(ROLLS)), np.uint16)

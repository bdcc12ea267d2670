"""A policy stored as arrays, which is the form that exact evaluation and the simulator read.

A situation is where a run stands as a play begins: its stage, plays left, score and relics. The run
map numbers every situation that the rules can reach. For each, the policy has a keep table, which
gives its choice for every roll and number of rerolls left. Situations played alike share a table.

A choice is stored as a number. There are 462 ways to keep 0 to 5 dice when order does not matter,
and a number below 462 is that keep's index in `KEEPS`. A higher number stands for a mix, which is
a random pick from several keeps.
"""

from dataclasses import dataclass, replace

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.game.lattice import KEEP_INDEX, KEEPS, ROLL_INDEX, ROLLS
from yacht_sim.game.policy import Choice, Mix
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.single_play import NO_MIXES, Mixes, hand_chances

MAX_MIXES = 1_000_000


@dataclass(frozen=True, eq=False)
class PolicyArrays:
    """A policy's choice at every decision of one run map."""

    map: RunMap
    keep_tables: Ints  # choice numbers, by [table, rerolls left - 1, roll]
    keep_table_of: Ints  # for each situation, its index in `keep_tables`
    # A row of keeps and chances for each choice number. The 462 plain keeps always come first, so
    # even `NO_MIXES` has those rows.
    mixes: Mixes = NO_MIXES

    @property
    def has_mixes(self) -> bool:
        """Whether the policy ever picks a keep at random."""
        return len(self.mixes.keeps) > len(KEEPS)

    def keeps(self, situations: slice | Ints | list[int] = slice(None)) -> Ints:
        """Return the choice numbers by [situation, rerolls left - 1, roll]."""
        return self.keep_tables[self.keep_table_of[situations]]

    def hand_chances(self) -> Floats:
        """Return, by [situation, hand], the chance that the play ends on the hand."""
        by_table = hand_chances(self.keep_tables, self.map.hand_of_roll, self.mixes)
        return by_table[self.keep_table_of]

    def on_finer_map(self, finer: RunMap) -> "PolicyArrays":
        """Return the same policy on a map that also tells situations apart by the run's total.

        The chance of reaching a goal such as 10,000 points can be worked out only on such a map.
        """
        keep_table_of = self.keep_table_of[self.map.containing_situations(finer)]
        return replace(self, map=finer, keep_table_of=keep_table_of)

    def choice_number(self, situation: int, state: State) -> int:
        """Return the number of the choice made in `state`, which must have a reroll left."""
        table = self.keep_table_of.item(situation)
        return int(self.keep_tables.item(table, state.rerolls_left - 1, ROLL_INDEX[state.dice]))

    def choice(self, situation: int, state: State) -> Choice:
        """Return the faces kept, or the mix of keeps, in `state`."""
        number = self.choice_number(situation, state)
        return KEEPS[number] if number < len(KEEPS) else self.mixes.choice(number)


class TableBuilder:
    """Collects a policy's distinct choices and keep tables, and builds its `PolicyArrays`."""

    def __init__(self, rules: Rules) -> None:
        self.table_shape = (rules.rerolls, len(ROLLS))
        self.choice_numbers: dict[Choice, int] = {keep: number for number, keep in enumerate(KEEPS)}
        self._table_numbers: dict[bytes, int] = {}  # A table's bytes are its key.

    def add_choice(self, choice: Choice) -> int:
        """Return the choice's number, giving it the next free one if it is new."""
        number = self.choice_numbers.setdefault(choice, len(self.choice_numbers))
        if number >= len(KEEPS) + MAX_MIXES:
            raise YachtError(
                f"the policy has more than {MAX_MIXES:,} different mixes of keeps, which is the "
                "limit. Round its chances, keep only the likeliest, or use smaller rules."
            )
        return number

    def add_keep_table(self, keep_table: Ints) -> int:
        """Return the keep table's number, giving it the next free one if it is new."""
        table_bytes = keep_table.astype(np.uint32).tobytes()
        return self._table_numbers.setdefault(table_bytes, len(self._table_numbers))

    def build(self, run_map: RunMap, keep_table_of: Ints) -> PolicyArrays:
        """Return the finished policy, given the number of each situation's keep table."""
        mixes = self._build_mixes()
        keep_tables = np.empty((len(self._table_numbers), *self.table_shape), choice_dtype(mixes))
        for table_bytes, number in self._table_numbers.items():
            keep_tables[number] = np.frombuffer(table_bytes, np.uint32).reshape(self.table_shape)
        return PolicyArrays(
            run_map, make_read_only(keep_tables), make_read_only(keep_table_of), mixes
        )

    def _build_mixes(self) -> Mixes:
        random_choices = [choice for choice in self.choice_numbers if isinstance(choice, Mix)]
        slots = max((len(mix.keeps) for mix in random_choices), default=1)
        keeps, chances = NO_MIXES.padded(extra_choices=len(random_choices), slots=slots)
        for number, mix in enumerate(random_choices, start=len(KEEPS)):
            keeps[number, : len(mix.keeps)] = [KEEP_INDEX[keep] for keep in mix.keeps]
            chances[number, : len(mix.keeps)] = mix.chances
        return Mixes(make_read_only(keeps), make_read_only(chances))


def choice_dtype(mixes: Mixes) -> type[np.uint16 | np.uint32]:
    """Return the smallest integer type that can number all of these choices."""
    return np.uint16 if len(mixes.keeps) <= 2**16 else np.uint32


def blank_keep_tables(count: int, rules: Rules) -> Ints:
    """Return `count` uninitialised keep tables, for a policy with no mixes."""
    return np.empty((count, rules.rerolls, len(ROLLS)), np.uint16)

"""Two ways to play a batch of seeded runs: by table on the kernels, or on the readable engine."""

import warnings
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.errors import UnsteadyPolicyError, YachtError
from yacht_sim.game.engine import Run, play_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules
from yacht_sim.simulation import kernels
from yacht_sim.simulation.dealer import dealer_for, seed_key
from yacht_sim.simulation.track import Course, lay_course
from yacht_sim.strategy.policies import tabulate
from yacht_sim.strategy.table import Table, policy_arrays_of


def batch_size(rules: Rules) -> int:
    """Runs summed at a time. The rules alone fix it, so rounding cannot depend on who works."""
    return 2**23 >> max(7, most_rolls(rules).bit_length())


def most_rolls(rules: Rules) -> int:
    return rules.stages * rules.plays * (rules.rerolls + 1)


class Rows(NamedTuple):
    scores: Ints
    cleared: Ints


def blank_rows(runs: int) -> Rows:
    return Rows(np.empty(runs, np.int64), np.empty(runs, np.uint8))


@dataclass(frozen=True, eq=False)
class OnTrack:
    """A table's runs, which are played afresh whenever they are wanted."""

    course: Course
    seed: int

    def play(self, first: int, into: Rows) -> None:
        room = kernels.make_room(self.course.track)
        kernels.play_runs(seed_key(self.seed), first, *self.course, room, *into)


@dataclass(frozen=True, eq=False)
class OnEngine:
    """The runs of a policy with no table. They would not come out alike twice, so are kept."""

    policy: Policy
    rules: Rules
    seed: int
    rows: Rows = field(repr=False)

    def play_one(self, number: int) -> None:
        run = play_run(self.policy, dealer_for(self.seed, number), self.rules)
        self.rows.scores[number], self.rows.cleared[number] = run.total, run.stages_cleared

    def play(self, first: int, into: Rows) -> None:
        for kept, column in zip(self.rows, into, strict=True):
            column[:] = kept[first : first + len(column)]


SimulatedPlayer: TypeAlias = OnTrack | OnEngine


def on_track(table: Table, seed: int) -> OnTrack:
    return OnTrack(lay_course(policy_arrays_of(table)), seed)


def table_if_steady(policy: Policy, rules: Rules) -> Table | None:
    try:
        return tabulate(policy, rules)
    except UnsteadyPolicyError as error:
        warnings.warn(error.args[0], stacklevel=4)
        return None


def replay(table: Table | None, seed: int, number: int) -> Run:
    if table is None:
        raise YachtError(
            "a policy that is random or has memory would not make the same keeps again, so its "
            "runs cannot be replayed. Use rows() for their results."
        )
    return play_run(table, dealer_for(seed, number), table.rules)

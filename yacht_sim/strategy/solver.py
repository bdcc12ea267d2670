"""The expectimax solver, over the whole run."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEPS, ONE_MORE
from yacht_sim.game.limits import MAX_DECISIONS
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State, situation_of
from yacht_sim.strategy import kernels
from yacht_sim.strategy.objectives import Objective
from yacht_sim.strategy.outlook import Outlook, look_ahead
from yacht_sim.strategy.plays import batches
from yacht_sim.strategy.policy_arrays import PolicyArrays, blank_keep_tables
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.totalmap import split

_MOST_REMEMBERED = 16_381  # plays


@dataclass(frozen=True, eq=False)
class BestPlay:
    """The best keeps on one map, and what comes of them."""

    objective: Objective
    policy_arrays: PolicyArrays

    @functools.cached_property
    def outlook(self) -> Outlook:
        run_map = self.policy_arrays.map
        return look_ahead(run_map, self.policy_arrays.hands(), self.objective.succeeds(run_map))

    def stakes(self, situations: slice) -> Floats:
        return self.objective.stakes(self.outlook, situations)

    def locate(self, state: State) -> tuple[BestPlay, int]:
        """The state's place; on a map of its own, if the rules would never have led to it."""
        at = self.policy_arrays.map.find(state)
        if at is not None:
            return self, at
        rest, goals = map_run(state.rules, situation_of(state)), self.objective.goals
        return solved_on(split(rest, goals, state.total if goals else 0), self.objective), 0

    def keep(self, state: State) -> Faces:
        if not state.rerolls_left:
            return state.dice
        best, at = self.locate(state)
        return KEEPS[best.policy_arrays.number(at, state)]


@dataclass(frozen=True)
class Optimal:
    """The best policy for an objective, under whatever rules it meets."""

    objective: Objective

    @property
    def name(self) -> str:
        return self.objective.policy

    __name__ = name

    def __call__(self, state: State) -> Faces:
        return solved(state.rules, self.objective).keep(state)


def solve_map(run_map: RunMap, objective: Objective) -> BestPlay:
    run_map = split(run_map, objective.goals)
    if (decisions := len(run_map) * run_map.rules.rerolls * 252) > MAX_DECISIONS:
        raise YachtError(
            f"under '{run_map.rules.name}', {objective.name} has {decisions:,} decisions; the "
            f"limit is {MAX_DECISIONS:,}. Use fewer stages, plays or rerolls."
        )
    values, carried, gains = objective.terms(run_map)
    keep_tables, keep_table_of = (
        blank_keep_tables(len(run_map), run_map.rules),
        np.empty(len(run_map), np.intp),
    )
    memory = np.full((min(2 * len(run_map) + 1, _MOST_REMEMBERED), kernels.MEMORY_WIDTH), -1.0)
    counts = np.array([0, len(run_map.next_entries)])
    with progress("Solving", len(run_map)) as advance:
        for batch in reversed(list(batches(len(run_map)))):
            kernels.solve_situations(
                batch.start,
                batch.stop,
                objective.chance_first,
                np.array(carried, np.float64),
                run_map.links,
                gains,
                run_map.stage_entry_of,
                run_map.next_entries,
                run_map.next_chances,
                run_map.hand_of_roll,
                ONE_MORE,
                values,
                memory,
                keep_tables,
                keep_table_of,
                counts,
                kernels.solver_scratch(),
            )
            advance(batch.stop - batch.start)
    return BestPlay(
        objective, PolicyArrays(run_map, frozen(keep_tables[: counts[0]]), frozen(keep_table_of))
    )


solved_on = functools.lru_cache(maxsize=8)(solve_map)


@functools.lru_cache(maxsize=8)
def solved(rules: Rules, objective: Objective) -> BestPlay:
    return solved_on(map_run(rules), objective)

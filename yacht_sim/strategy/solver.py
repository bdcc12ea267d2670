"""Find the best policy for a whole run, by backward induction.

A run is a finite Markov decision process. A state is a situation (the stage, plays left, stage
score and relics) with the dice showing and the rerolls left. An action is the dice to keep, and
keeping all five confirms the hand. The transitions are the throw of the other dice, the scoring of
the hand and the draw of a relic. The objective sets the reward: the points gained, say, or 1 for a
win. A policy picks an action in each state, and a state's value is the mean reward still to come.

The run map (see `runmap`) lists the nodes, which are the situations and the ends of stages, and
says which node each hand leads to. The best values satisfy the Bellman equation. For one situation
s, with r rerolls left, it is

    confirm(roll)  = reward(s, hand of roll) + V(the node that this hand leads to)
    value(roll, 0) = confirm(roll)
    value(roll, r) = the greatest of confirm(roll) and, for each keep of fewer than five dice,
                     the mean of value(next roll, r - 1) over the throw of the other dice
    V(s)           = the mean of value(first roll, all rerolls)

No state can recur, so one pass over the run map from its end to its start solves this exactly.
The best policy takes the action that gives each maximum. The loop is `kernels.solve_situations`.

For example, take a game of one play that only a Yacht wins. Four sixes with one reroll left are
worth 1/6. With two rerolls left they are worth 1/6 + 5/6 * 1/6 = 11/36. The start is worth 4.6%,
the well-known chance of five alike in three rolls.

>>> import yacht_sim as ys
>>> rules = ys.Rules(targets=[12], plays=1)
>>> solution = ys.solve(rules)
>>> best = solution.options(ys.make_state("66661", rules, rerolls_left=2))[0]
>>> best.keep, round(best.win * 36, 9)
((6, 6, 6, 6), 11.0)
>>> round(ys.evaluate(solution, rules).win, 4)
0.046
"""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEP_PLUS_DIE, KEEPS, ROLLS
from yacht_sim.game.limits import MAX_DECISIONS
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State, situation_of
from yacht_sim.strategy import kernels
from yacht_sim.strategy.node_values import NodeValues, compute_node_values
from yacht_sim.strategy.objectives import Objective
from yacht_sim.strategy.policy_arrays import PolicyArrays, blank_keep_tables
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.single_play import batches
from yacht_sim.strategy.totalmap import split_by_total

_MAX_CACHED_PLAYS = 16_381  # rows in the kernel's hash table of solved plays; a prime


@dataclass(frozen=True, eq=False)
class SolvedMap:
    """The best policy for one objective on one run map, and the values that it achieves."""

    objective: Objective
    policy_arrays: PolicyArrays

    @functools.cached_property
    def node_values(self) -> NodeValues:
        """The value of every node under this policy."""
        run_map = self.policy_arrays.map
        return compute_node_values(
            run_map, self.policy_arrays.hand_chances(), self.objective.succeeds(run_map)
        )

    def hand_values(self, situations: slice) -> Floats:
        """Return, by [situation, hand], the value of ending the play on the hand.

        Only the differences within a row have meaning: each row may be shifted by a constant.
        """
        return self.objective.hand_values(self.node_values, situations)

    def locate(self, state: State) -> tuple[SolvedMap, int]:
        """Return a solved map that has the state's situation, and the situation's node on it.

        That map is usually this one. If the rules never lead to the state, as when a user types in
        an unusual multiplier, the rest of the run from that state is mapped and solved.
        """
        node = self.policy_arrays.map.node_of_state(state)
        if node is not None:
            return self, node
        goals = self.objective.goals
        total = state.total if goals else 0
        rest_of_run = split_by_total(map_run(state.rules, situation_of(state)), goals, total)
        return solve_map_cached(rest_of_run, self.objective), 0

    def keep(self, state: State) -> Faces:
        """Return the best faces to keep in any legal state."""
        if not state.rerolls_left:
            return state.dice
        solved, node = self.locate(state)
        return KEEPS[solved.policy_arrays.choice_number(node, state)]


@dataclass(frozen=True)
class OptimalPolicy:
    """The best policy for an objective. It solves whatever rules it is asked about."""

    objective: Objective

    @property
    def name(self) -> str:
        return self.objective.best_policy_name

    __name__ = name  # so that it has a name wherever a plain function would

    def __call__(self, state: State) -> Faces:
        return solve_rules_cached(state.rules, self.objective).keep(state)


def solve_map(run_map: RunMap, objective: Objective) -> SolvedMap:
    """Find the best keep at every decision of a run map.

    If the objective has a goal total, the map is first split so that its nodes know the total too.
    """
    run_map = split_by_total(run_map, objective.goals)
    _check_size(run_map, objective)
    problem = objective.solver_inputs(run_map)
    values = problem.end_values  # The kernel fills in the values of the other nodes.
    keep_tables = blank_keep_tables(len(run_map), run_map.rules)
    keep_table_of = np.empty(len(run_map), np.intp)
    # Situations in which the hands have the same values are solved once, and share a keep table.
    play_cache = kernels.new_play_cache(min(2 * len(run_map) + 1, _MAX_CACHED_PLAYS))
    counters = kernels.new_solver_counters(clear_count=len(run_map.next_entries))
    with progress("Solving", len(run_map)) as advance:
        for batch in reversed(list(batches(len(run_map)))):
            kernels.solve_situations(
                batch.start,
                batch.stop,
                objective.chance_first,
                np.array(problem.carried_over, np.float64),
                run_map.successors,
                problem.gains,
                run_map.stage_entry_of,
                run_map.next_entries,
                run_map.next_chances,
                run_map.hand_of_roll,
                KEEP_PLUS_DIE,
                values,
                play_cache,
                keep_tables,
                keep_table_of,
                counters,
                kernels.new_solver_scratch(),
            )
            advance(batch.stop - batch.start)
    used_tables = keep_tables[: counters[kernels.TABLES_USED]]
    return SolvedMap(
        objective, PolicyArrays(run_map, make_read_only(used_tables), make_read_only(keep_table_of))
    )


@functools.lru_cache(maxsize=8)
def solve_map_cached(run_map: RunMap, objective: Objective) -> SolvedMap:
    """Return what `solve_map` does, from a cache of recent solutions if it is there."""
    return solve_map(run_map, objective)


@functools.lru_cache(maxsize=8)
def solve_rules_cached(rules: Rules, objective: Objective) -> SolvedMap:
    """Return the best policy for a whole run under these rules. Recent solutions are cached."""
    return solve_map_cached(map_run(rules), objective)


def _check_size(run_map: RunMap, objective: Objective) -> None:
    decisions = len(run_map) * run_map.rules.rerolls * len(ROLLS)
    if decisions > MAX_DECISIONS:
        raise YachtError(
            f"under '{run_map.rules.name}', {objective.name} has {decisions:,} decisions; the "
            f"limit is {MAX_DECISIONS:,}. Use fewer stages, plays or rerolls."
        )

"""Lists how a policy's keep changes with the roll and with the points that it still needs.

The stage, the multiplier, and the plays and rerolls left are held fixed. The run map gives a
number, or node, to every situation: the stage, plays left, score and relics as a play begins. Among
the situations that match, one is picked for each number of points needed, and the policy is asked
about all 252 rolls there.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.progress import note
from yacht_sim.base.wording import format_count, join_items
from yacht_sim.game.dice import Faces
from yacht_sim.game.keeps import keep_kind
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.policy import Policy, ask_policy, chance_of_each_keep, policy_name
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State, TrackedTotal, make_state
from yacht_sim.strategy.mistaken_forms import explain_mistaken_form
from yacht_sim.strategy.policies import PolicyLike, load_policy, tabulate
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.solver import OptimalPolicy
from yacht_sim.strategy.table import Table, policy_arrays_of
from yacht_sim.strategy.total_ranges import total_ranges

if TYPE_CHECKING:
    import pandas as pd

_MAX_NEEDS_LISTED = 24  # distinct values of `needed`, each of which is a column in the chart
_MULTIPLIERS_SUGGESTED = 8


def keep_map(
    policy: PolicyLike = "optimal",
    rules: RulesLike = None,
    *,
    stage: Count | None = None,
    plays_left: Count = 1,
    rerolls_left: Count | None = None,
    multiplier: Count | None = None,
) -> pd.DataFrame:
    """List how a policy's keep changes with the roll and with the points that it still needs.

    The policy is asked only in states that a run can reach. `needed` counts hand points, before the
    multiplier, to the stage's target or, for `reach-N`, to the goal. Where the policy picks a keep
    at random, the likeliest is given.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        stage: The stage; the last by default.
        plays_left: The plays left, this one included.
        rerolls_left: The rerolls left in this play; all by default.
        multiplier: The product of the relics held; by default the median of those possible.

    Returns:
        A DataFrame with a row for each roll and value of `needed`, for `plots.keeps`. `score` and
        `total` are those of the state in which the policy was asked.

    >>> import yacht_sim as ys
    >>> ys.keep_map("most-common")["keep"][1]
    '1111'
    """
    policy = load_policy(policy)
    rules = load_rules(rules)
    if stage is None:
        stage = rules.stages
    # Making a state checks the arguments and fills in their defaults. Its dice do not matter.
    requested = make_state(
        ROLLS[0], rules, stage=stage, plays_left=plays_left, rerolls_left=rerolls_left
    )
    if isinstance(policy, Table | OptimalPolicy):
        # Such a policy may play for a goal, and then its own map also tells totals apart.
        run_map = policy_arrays_of(tabulate(policy, rules)).map
    else:
        run_map = map_run(rules)
    goal = max(run_map.goals) if run_map.goals else 0
    nodes = _find_matching_nodes(run_map, requested, multiplier)
    totals = total_ranges(run_map).lowest

    rows = []
    for needed, node in _pick_node_for_each_need(run_map, nodes, totals, goal).items():
        situation = run_map.situation(node)
        for dice in ROLLS:
            total = TrackedTotal(totals.item(node))
            state = State(dice, requested.rerolls_left, *situation, rules, total)
            keep = _likeliest_keep(policy, state)
            rows.append(
                {
                    "needed": needed,
                    "dice": join_items(dice, ""),
                    "hand": state.hand,
                    "keep": join_items(keep, ""),
                    "kind": keep_kind(keep),
                    "score": state.score,
                    "total": total.value,
                }
            )
    first_situation = run_map.situation(nodes[0])
    return make_result_frame(
        rows,
        rules,
        policy=policy_name(policy),
        goal=goal or None,
        stage=first_situation.stage,
        multiplier=first_situation.multiplier,
        plays_left=first_situation.plays_left,
        rerolls_left=requested.rerolls_left,
    )


def _likeliest_keep(policy: Policy, state: State) -> Faces:
    if not state.rerolls_left:
        return state.dice
    with explain_mistaken_form(policy, state.rules):
        chance_of_keep = chance_of_each_keep(ask_policy(policy, state))
    return max(chance_of_keep, key=lambda keep: chance_of_keep[keep])


def _find_matching_nodes(run_map: RunMap, requested: State, multiplier: Count | None) -> Ints:
    """Return the situations with the requested stage and plays left, and with this multiplier."""
    nodes = np.flatnonzero(run_map.stage_of[: len(run_map)] == requested.stage)
    possible = np.unique(run_map.multipliers[nodes]).tolist()
    nodes = nodes[run_map.multipliers[nodes] == _choose_multiplier(multiplier, possible, requested)]

    plays_left = max(requested.plays_left, int(run_map.plays_left[nodes].min()))
    if plays_left > requested.plays_left:
        plays = format_count(plays_left, "play")
        note(f"That stage is always over sooner, so this is with {plays} left.")
    return np.asarray(nodes[run_map.plays_left[nodes] == plays_left])


def _choose_multiplier(multiplier: Count | None, possible: list[int], requested: State) -> int:
    """Check that the stage can have the multiplier. For None, return the middle possible one."""
    if multiplier is None:
        return possible[len(possible) // 2]
    chosen = to_whole_number(multiplier, "the multiplier", 1, MAX_SCORE)
    if chosen not in possible:
        nearest_first = sorted(possible, key=lambda other: abs(other - chosen))
        suggested = sorted(nearest_first[:_MULTIPLIERS_SUGGESTED])
        raise YachtError(
            f"under '{requested.rules.name}', stage {requested.stage} cannot have x{chosen}. "
            f"Choose a multiplier that it can, as x{join_items(suggested, ', x')}."
        )
    return chosen


def _pick_node_for_each_need(
    run_map: RunMap, nodes: Ints, totals: Ints, goal: int
) -> dict[int, int]:
    """Map an evenly spread selection of the hand points needed to a node that needs so many.

    The points are those to the goal or, if `goal` is 0, to the stage's target. Nodes from which
    that cannot be reached are left out, as are those already at the goal, unless none would remain.
    """
    situation = run_map.situation(nodes[0])  # all have its multiplier and plays left
    if goal:
        shortfall = np.maximum(goal - totals[nodes], 0)
        needs = -(-shortfall // situation.multiplier)  # rounded up
        in_reach = (shortfall > 0) & (shortfall <= run_map.max_future_gain[nodes])
    else:
        needs = run_map.needed[nodes]
        in_reach = needs <= situation.plays_left * max(run_map.rules.scores.points)
    if in_reach.any():
        needs = needs[in_reach]
        nodes = nodes[in_reach]
    _, first_with_need = np.unique(needs, return_index=True)
    count = min(len(first_with_need), _MAX_NEEDS_LISTED)
    picks = np.linspace(0, len(first_with_need) - 1, count).round().astype(int)
    return {needs.item(index): nodes.item(index) for index in first_with_need[picks]}

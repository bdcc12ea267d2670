"""Explains why a policy falls short of the optimum, or of another policy.

The gap between the two is split exactly among the kinds of decision at which they keep different
dice. Throughout, "ours" is the policy to explain, and "theirs" is the one it is measured against.

A decision's cost is its part of that gap, in the objective's chance or points, and
`keep_differences` finds it. The work is done on a run map, which numbers every situation: the
stage, plays left, score and relics as a play begins.
"""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from yacht_sim.game.keeps import keep_text
from yacht_sim.game.lattice import KEEPS
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import describe_state
from yacht_sim.lab.keep_differences import DifferingDecision, KeepDifference, find_keep_differences
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import summarise_occupancy
from yacht_sim.strategy.kernels import TIE_TOLERANCE
from yacht_sim.strategy.node_values import compute_node_values
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.occupancy import compute_occupancy
from yacht_sim.strategy.policies import PolicyLike, check_tables_fit_rules, load_policies, tabulate
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.solver import solve_rules_cached
from yacht_sim.strategy.table import policy_arrays_of
from yacht_sim.strategy.totalmap import split_by_total

if TYPE_CHECKING:
    import pandas as pd

_NUMBER_COLUMNS = ("per_run", "cost_each", "cost", "share")


def explain(
    policy: PolicyLike,
    rules: RulesLike = None,
    objective: str | None = None,
    *,
    against: PolicyLike | None = None,
) -> pd.DataFrame:
    """Find where a policy loses ground to the optimum, or where it differs from another.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is `score` if best play loses less than one run in a hundred, and otherwise `win`.
        against: A policy to take the optimum's place. Every kind of difference is then listed,
            with a negative cost where `policy` chooses better, and `theirs` in place of `best`.

    Returns:
        A DataFrame with a row for each kind of decision, the weightiest first. `cost` is `per_run`,
        how often a run meets it, times `cost_each`. The costs add up to `attrs["gap"]`, which is
        the other policy's value less that of `policy`.

    >>> import yacht_sim as ys
    >>> ys.explain("most-common", "no-relics")["hand"][0]
    'Small Straight'
    >>> round(ys.explain("most-common", "no-relics", against="greedy").attrs["gap"], 4)
    0.2031
    """
    rules = load_rules(rules)
    against_optimum = against is None
    named_policies = load_policies([policy] if against is None else [policy, against])
    check_tables_fit_rules(named_policies, rules)
    chosen_objective = choose_objective(objective, rules)
    names = list(named_policies)
    ours = policy_arrays_of(tabulate(named_policies[names[0]], rules))
    if against_optimum:
        theirs = solve_rules_cached(rules, chosen_objective).policy_arrays
    else:
        theirs = policy_arrays_of(tabulate(named_policies[names[1]], rules))

    # Put both on one map, which tells apart every total that the objective or a policy looks at.
    run_map = split_by_total(split_by_total(ours.map, chosen_objective.goals), theirs.map.goals)
    ours = ours.on_finer_map(run_map)
    theirs = theirs.on_finer_map(run_map)
    # A flow holds the chance that a policy's runs reach each situation.
    our_flow = compute_occupancy(run_map, ours.hand_chances())
    their_flow = compute_occupancy(run_map, theirs.hand_chances())

    # Value each hand by what follows it under their play. The objective `win` does so stage by
    # stage, which is sound for best play but not for every policy; hence `for_any_policy`.
    their_values = compute_node_values(
        run_map, their_flow.hand_chances, chosen_objective.succeeds(run_map)
    )
    valuation = chosen_objective if against_optimum else chosen_objective.for_any_policy()
    hand_values = partial(valuation.hand_values, their_values)
    differences = find_keep_differences(
        ours, our_flow, theirs, hand_values, only_costly=against_optimum
    )

    our_result = summarise_occupancy("", our_flow)
    their_result = summarise_occupancy("", their_flow)
    attrs: dict[str, object] = {"policy": names[0], "objective": chosen_objective.name}
    if against_optimum:
        attrs["gap"] = chosen_objective.gap(our_result, their_result)
    else:
        attrs["against"] = names[1]
        attrs["gap"] = chosen_objective.shortfall(our_result, their_result)
    their_column = "best" if against_optimum else "theirs"
    return make_result_frame(_make_table(differences, run_map, their_column), rules, **attrs)


def describe_gap(explanation: pd.DataFrame) -> str:
    """Describe the gap in a frame from `explain`, in words that follow the policy's name."""
    objective = read_objective(explanation.attrs["objective"])
    other = explanation.attrs.get("against")
    gap = explanation.attrs["gap"]
    amount = f"{objective.cost_text(abs(gap), in_full=True)} in its {objective.quantity}"
    if other is None:
        if explanation.empty:
            return f"makes no costly decision: no policy has a higher {objective.quantity}."
        return f"gives up {amount}"
    if explanation.empty:
        return f"keeps just as {other} does."
    if explanation["share"].isna().all():
        return f"is level with {other} in its {objective.quantity}"
    verb = "trails" if gap > 0 else "leads"
    return f"{verb} {other} by {amount}"


def _make_table(
    differences: list[KeepDifference], run_map: RunMap, their_column: str
) -> pd.DataFrame:
    """Return a row for each kind of difference, with their keep under `their_column`."""
    import pandas as pd

    total_cost = math.fsum(difference.cost for difference in differences)
    if abs(total_cost) <= TIE_TOLERANCE * sum(abs(difference.cost) for difference in differences):
        total_cost = math.nan  # the policies are level, so there is no gap to have a share of
    rows = [
        {
            "hand": difference.hand,
            "when": difference.when,
            "kept": difference.our_keep,
            their_column: difference.their_keep,
            "per_run": difference.per_run,
            "cost_each": difference.cost / difference.per_run,
            "cost": difference.cost,
            "share": difference.cost / total_cost,
            "example": _describe_decision(difference.example, run_map),
        }
        for difference in differences
    ]
    # The columns and their types are stated, so that a table with no rows has them too.
    column_types = {
        **dict.fromkeys(("hand", "when", "kept", their_column), str),
        **dict.fromkeys(_NUMBER_COLUMNS, float),
        "example": str,
    }
    return pd.DataFrame(rows, columns=list(column_types)).astype(column_types)


def _describe_decision(decision: DifferingDecision, run_map: RunMap) -> str:
    """Describe the state, and then what they keep in it and what we do."""
    state = run_map.state(decision.situation, decision.reroll_index + 1, decision.roll)
    map_tracks_total = run_map.base is not run_map
    total = f", total {state.total:,}" if map_tracks_total else ""
    our_keep = keep_text(KEEPS[decision.our_keep])
    their_keep = keep_text(KEEPS[decision.their_keep])
    return f"{describe_state(state)}{total}: {their_keep}, not {our_keep}"

"""Why a policy falls short of the optimum, or of another policy."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from yacht_sim.game.keeps import keep_text
from yacht_sim.game.lattice import KEEPS
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import described
from yacht_sim.lab.habits import find_habits
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import summarise
from yacht_sim.strategy.flow import flow_of
from yacht_sim.strategy.kernels import TIE
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.outlook import look_ahead
from yacht_sim.strategy.policies import PolicyLike, check_fit, load_policies, tabulate
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.solver import solved
from yacht_sim.strategy.table import policy_arrays_of
from yacht_sim.strategy.totalmap import split

if TYPE_CHECKING:
    import pandas as pd

_FIGURES = "per_run", "cost_each", "cost", "share"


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
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is `score` if best play loses less than one run in a hundred, and otherwise `win`.
        against: A policy to take the optimum's place. Every kind of difference is then listed,
            with a negative cost where `policy` chooses better, and the column `best` is `theirs`.

    Returns:
        A DataFrame with a row for each kind of decision, the weightiest first. `cost` is `per_run`
        times `cost_each`, and that column adds up to `attrs["gap"]`, the other's value less ours.

    >>> import yacht_sim as ys
    >>> ys.explain("most-common", "no-relics")["hand"][0]
    'Small Straight'
    >>> round(ys.explain("most-common", "no-relics", against="greedy").attrs["gap"], 4)
    0.2031
    """
    rules = load_rules(rules)
    named = load_policies([policy] if against is None else [policy, against])
    check_fit(named, rules)
    aim = choose_objective(objective, rules)
    names, (ours, *others) = (
        list(named),
        (policy_arrays_of(tabulate(p, rules)) for p in named.values()),
    )
    theirs = others[0] if others else solved(rules, aim).policy_arrays
    run_map = split(split(ours.map, aim.goals), theirs.map.goals)
    ours, theirs = ours.on(run_map), theirs.on(run_map)
    our_flow, their_flow = flow_of(run_map, ours.hands()), flow_of(run_map, theirs.hands())

    outlook = look_ahead(run_map, their_flow.hands, aim.succeeds(run_map))
    stakes = partial((aim.for_any_policy() if others else aim).stakes, outlook)
    habits = find_habits(ours, our_flow, theirs, stakes, only_costly=not others)
    whole = math.fsum(habit.cost for habit in habits)
    if abs(whole) <= TIE * sum(abs(habit.cost) for habit in habits):
        whole = math.nan  # the two are level, so there is nothing to have a share of
    rows = [
        (
            *h.words(),
            h.per_run,
            h.cost / h.per_run,
            h.cost,
            h.cost / whole,
            _example(run_map, *h.case),
        )
        for h in habits
    ]
    texts = "hand", "when", "kept", "theirs" if others else "best"
    columns = {name: [r[n] for r in rows] for n, name in enumerate((*texts, *_FIGURES, "example"))}
    results = summarise("", our_flow), summarise("", their_flow)
    facts = (
        {"against": names[1], "gap": aim.lag(*results)} if others else {"gap": aim.gap(*results)}
    )
    frame = tidy(columns, rules, policy=names[0], objective=aim.name, **facts)
    return frame.astype(dict.fromkeys((*texts, "example"), str))


def verdict(explanation: pd.DataFrame) -> str:
    """The gap in words, to follow the policy's name."""
    facts = explanation.attrs
    aim, other, gap = read_objective(facts["objective"]), facts.get("against"), facts["gap"]
    amount = f"{aim.cost_text(abs(gap), in_full=True)} in its {aim.unit}"
    if other is None:
        optimal = f"makes no costly decision: no policy has a higher {aim.unit}."
        return optimal if explanation.empty else f"gives up {amount}"
    if explanation.empty:
        return f"keeps just as {other} does."
    if explanation["share"].isna().all():
        return f"is level with {other} in its {aim.unit}"
    return f"{'trails' if gap > 0 else 'leads'} {other} by {amount}"


def _example(run_map: RunMap, at: int, row: int, roll: int, kept: int, instead: int) -> str:
    state = run_map.state(at, row + 1, roll)
    total = f", total {state.total:,}" if run_map.base is not run_map else ""
    return f"{described(state)}{total}: {keep_text(KEEPS[instead])}, not {keep_text(KEEPS[kept])}"

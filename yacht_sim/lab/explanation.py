"""Where a policy loses ground to the optimum.

Its gap is exactly the sum, over decisions, of how often it meets each times what its keep there
costs against best play from then on.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.progress import progress
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.keeps import keep_kind, keep_text
from yacht_sim.game.lattice import KEEPS
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import described
from yacht_sim.strategy.exact import evaluate_playbook, summarise
from yacht_sim.strategy.flow import Flow, flow_of
from yacht_sim.strategy.kernels import TIE
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.playbook import Playbook
from yacht_sim.strategy.plays import batches, decision_chances, keep_values
from yacht_sim.strategy.policies import PolicyLike, tabulate
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.solver import BestPlay, solved
from yacht_sim.strategy.table import playbook_of
from yacht_sim.strategy.totalmap import split

if TYPE_CHECKING:
    import pandas as pd

_KINDS, _KIND_OF_KEEP = np.unique([keep_kind(keep) for keep in KEEPS], return_inverse=True)
# A group is: the hand showing, whether it is enough, whether this is the last play, the two keeps.
_GROUPS = (len(HAND_NAMES), 2, 2, len(_KINDS), len(_KINDS))
_TEXT_COLUMNS = ("hand", "when", "kept", "best")
_COLUMNS = (*_TEXT_COLUMNS, "per_run", "cost_each", "cost", "share", "example")


class Habit(NamedTuple):
    """One kind of costly decision."""

    kind: int  # numbered within `_GROUPS`
    per_run: float
    cost: float
    worst: list[int]  # its costliest case: situation, rerolls left - 1, roll and keep


def explain(policy: PolicyLike, rules: RulesLike = None, objective: str = "win") -> pd.DataFrame:
    """Find where a policy loses ground to the optimum.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`.

    Returns:
        A DataFrame with a row for each kind of costly decision, the costliest first. `cost` is
        `per_run` times `cost_each`, and that column adds up to `attrs["gap"]`.

    >>> import yacht_sim as ys
    >>> ys.explain("most-common", "no-relics")["hand"][0]
    'Small Straight'
    """
    rules, aim = load_rules(rules), read_objective(objective)
    table = tabulate(policy, rules)
    ours = playbook_of(table).on(split(playbook_of(table).map, aim.goals))
    theirs, flow = solved(rules, aim).playbook.on(ours.map), flow_of(ours.map, ours.hands())
    habits = costly_habits(ours, BestPlay(aim, theirs), flow)
    whole = sum(habit.cost for habit in habits)
    rows = [
        (*_words(kind), met, cost / met, cost, cost / whole, _example(theirs, *worst))
        for kind, met, cost, worst in habits
    ]
    columns: dict[str, Any] = {name: [row[n] for row in rows] for n, name in enumerate(_COLUMNS)}
    gap = aim.gap(summarise(table.name, flow), evaluate_playbook(aim.policy, theirs))
    facts = {"objective": aim.name, "gap": gap}
    frame = tidy(columns, rules, policy=table.name, **facts)
    return frame.astype(dict.fromkeys((*_TEXT_COLUMNS, "example"), str))


def costly_habits(ours: Playbook, best: BestPlay, flow: Flow) -> list[Habit]:
    """The costliest first. All three are on one map."""
    met, cost, worst = np.zeros((3, np.prod(_GROUPS)))
    examples = np.zeros((len(cost), 4), np.int64)
    for decisions, often, regret in _mistakes(ours, best, flow):
        groups, costs = _groups(best.playbook, decisions), often * regret
        met += np.bincount(groups, often, len(met))
        cost += np.bincount(groups, costs, len(cost))
        np.maximum.at(worst, groups, costs)
        typical = costs == worst[groups]
        examples[groups[typical]] = decisions[typical]
    order = np.argsort(-cost, kind="stable")[: np.count_nonzero(cost)].tolist()
    return [Habit(kind, met[kind], cost[kind], examples[kind].tolist()) for kind in order]


def _mistakes(ours: Playbook, best: BestPlay, flow: Flow) -> Iterator[tuple[Ints, Floats, Floats]]:
    """In batches: rows of (situation, reroll, roll, keep), how often each is made, and its cost."""
    hands = flow.map.hand_of_roll
    with progress("Weighing decisions", len(flow.map)) as advance:
        for batch in batches(len(flow.map)):
            met = decision_chances(ours.keeps(batch), hands, ours.mixes)
            theirs = best.playbook.keeps(batch)
            values = keep_values(theirs, best.stakes(batch), hands)[:, :-1]
            top = np.take_along_axis(values, theirs, axis=2)
            for keeps, chances in ours.layers(batch):
                often = flow.reach[batch, None, None] * met * chances
                regret = top - np.take_along_axis(values, keeps, axis=2)
                at, row, roll = costly = np.nonzero(
                    (often * regret > 0) & (regret > TIE * abs(top))
                )
                decisions = np.column_stack([at + batch.start, row, roll, keeps[costly]])
                yield decisions, often[costly], regret[costly]
            advance(batch.stop - batch.start)


def _groups(theirs: Playbook, decisions: Ints) -> Ints:
    run_map, (at, row, roll, keep) = theirs.map, decisions.T
    hand = run_map.hand_of_roll[roll]
    enough = np.array(run_map.rules.scores.points)[hand] >= run_map.needed[at]
    kinds = _KIND_OF_KEEP[keep], _KIND_OF_KEEP[theirs.sheets[theirs.sheet_of[at], row, roll]]
    return np.asarray(
        np.ravel_multi_index((hand, enough, run_map.plays_left[at] == 1, *kinds), _GROUPS)
    )


def _words(group: int) -> tuple[str, str, str, str]:
    hand, enough, last, ours, theirs = np.unravel_index(group, _GROUPS)
    when = f"{'last' if last else 'early'} play, {'enough' if enough else 'short'}"
    better = "the same, other faces" if ours == theirs else str(_KINDS[theirs])
    return list(HAND_NAMES.values())[hand], when, str(_KINDS[ours]), better


def _example(theirs: Playbook, at: int, row: int, roll: int, keep: int) -> str:
    run_map = theirs.map
    state = run_map.state(at, row + 1, roll)
    total = f", total {state.total:,}" if run_map.base is not run_map else ""
    better = keep_text(KEEPS[theirs.number(at, state)])
    return f"{described(state)}{total}: {better}, not {keep_text(KEEPS[keep])}"

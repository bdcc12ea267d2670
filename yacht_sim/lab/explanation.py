"""Where a policy loses ground to the optimum.

Its gap is exactly the sum, over decisions, of how often it meets each times what its keep there
costs against best play from then on.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.progress import progress
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.keeps import keep_kind, keep_text
from yacht_sim.game.lattice import KEEPS, ROLLS
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State
from yacht_sim.strategy.exact import Exact, evaluate
from yacht_sim.strategy.kernels import TIE
from yacht_sim.strategy.plays import batches, decision_chances, keep_values
from yacht_sim.strategy.policies import PolicyLike, tabulate
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.solver import Solution, read_objective, solved
from yacht_sim.strategy.table import Table

if TYPE_CHECKING:
    import pandas as pd

_KINDS, _KIND_OF_KEEP = np.unique([keep_kind(keep) for keep in KEEPS], return_inverse=True)
# A group is: the hand showing, whether it clears, whether this is the last play, the two keeps.
_GROUPS = (len(HAND_NAMES), 2, 2, len(_KINDS), len(_KINDS))
_TEXT_COLUMNS = ("hand", "when", "kept", "best")
_COLUMNS = (*_TEXT_COLUMNS, "per_run", "cost_each", "cost", "share", "example")


def explain(policy: PolicyLike, rules: RulesLike = None, objective: str = "win") -> pd.DataFrame:
    """One row for each kind of costly decision, the costliest first.

    `cost` is `per_run` times `cost_each`, and the column adds up to `attrs["gap"]`: in the chance
    of winning, or in mean score.
    """
    rules, objective = load_rules(rules), read_objective(objective)
    table, best = tabulate(policy, rules), solved(rules, objective)
    exact, optimum = evaluate(table, rules), evaluate(best, rules)
    met, cost, worst = np.zeros((3, np.prod(_GROUPS)))
    examples = np.zeros(len(cost), np.int64)
    with progress("Weighing decisions", len(table._map)) as advance:
        for batch in batches(len(table._map)):
            often, regret = _regrets(table, best, exact, batch)
            costly = np.flatnonzero(often * regret)
            groups, costs = _groups(table, best, batch).ravel()[costly], (often * regret)[costly]
            met += np.bincount(groups, often[costly], len(met))
            cost += np.bincount(groups, costs, len(cost))
            np.maximum.at(worst, groups, costs)
            typical = costs == worst[groups]
            examples[groups[typical]] = costly[typical] + batch.start * table._keeps[0].size
            advance(batch.stop - batch.start)
    rows = [
        (
            *_words(group),
            met[group],
            cost[group] / met[group],
            cost[group],
            cost[group] / cost.sum(),
            _example(table, best, examples[group]),
        )
        for group in np.argsort(-cost, kind="stable")[: np.count_nonzero(cost)]
    ]
    columns: dict[str, Any] = {name: [row[n] for row in rows] for n, name in enumerate(_COLUMNS)}
    facts = {"objective": objective, "gap": gap_between(exact, optimum, objective)}
    frame = tidy(columns, rules, policy=table.name, **facts)
    return frame.astype(dict.fromkeys((*_TEXT_COLUMNS, "example"), str))


def gap_between(exact: Exact, optimum: Exact, objective: str) -> float:
    if objective == "score":
        return max(optimum.mean_score - exact.mean_score, 0.0)
    return max(exact.loss - optimum.loss if optimum.loss < 0.5 else optimum.win - exact.win, 0.0)


def _regrets(table: Table, best: Solution, exact: Exact, batch: slice) -> tuple[Floats, Floats]:
    """For each decision of the batch, flat: how often it is met, and what the keep costs."""
    hands, ours, theirs = table._map.hand_of_roll, table._keeps[batch], best._keeps[batch]
    often = exact._reach[batch, None, None] * decision_chances(ours, hands)
    values = keep_values(theirs, best._outlook.stakes(batch, best.objective), hands)[:, :-1]
    top, chosen = (np.take_along_axis(values, keeps, axis=2) for keeps in (theirs, ours))
    return often.ravel(), np.where(top - chosen > TIE * abs(top), top - chosen, 0).ravel()


def _groups(table: Table, best: Solution, batch: slice) -> Ints:
    run_map = table._map
    places = run_map.links[batch][:, None, run_map.hand_of_roll]
    clears = (places >= run_map.cleared.start) & (places < run_map.cleared.stop)
    last = run_map.plays_left[batch] == 1
    kinds = _KIND_OF_KEEP[table._keeps[batch]], _KIND_OF_KEEP[best._keeps[batch]]
    return np.ravel_multi_index(
        (run_map.hand_of_roll, clears, last[:, None, None], *kinds), _GROUPS
    )


def _words(group: int) -> tuple[str, str, str, str]:
    hand, clears, last, ours, theirs = np.unravel_index(group, _GROUPS)
    when = f"{'last' if last else 'early'} play, {'enough' if clears else 'short'}"
    better = "the same, other faces" if ours == theirs else str(_KINDS[theirs])
    return list(HAND_NAMES.values())[hand], when, str(_KINDS[ours]), better


def _example(table: Table, best: Solution, decision: int) -> str:
    at, row, roll = map(int, np.unravel_index(decision, table._keeps.shape))
    state = State(ROLLS[roll], row + 1, *table._map.situations[at], table.rules)
    return f"{str(state)[1:-1]}: {keep_text(best(state))}, not {keep_text(table(state))}"

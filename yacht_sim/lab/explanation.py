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

if TYPE_CHECKING:
    import pandas as pd

_KINDS, _KIND_OF_KEEP = np.unique([keep_kind(keep) for keep in KEEPS], return_inverse=True)
# A group is: the hand showing, whether it is enough, whether this is the last play, the two keeps.
_GROUPS = (len(HAND_NAMES), 2, 2, len(_KINDS), len(_KINDS))
_TEXT_COLUMNS = ("hand", "when", "kept", "best")
_COLUMNS = (*_TEXT_COLUMNS, "per_run", "cost_each", "cost", "share", "example")


def explain(policy: PolicyLike, rules: RulesLike = None, objective: str = "win") -> pd.DataFrame:
    """One row for each kind of costly decision, the costliest first.

    `cost` is `per_run` times `cost_each`, and the column adds up to `attrs["gap"]`: in the chance
    of winning, or in mean score.
    """
    rules, aim = load_rules(rules), read_objective(objective)
    table, best = tabulate(policy, rules), solved(rules, aim)
    ours, theirs = playbook_of(table), best.playbook
    flow = flow_of(ours.map, ours.hands())
    met, cost, worst = np.zeros((3, np.prod(_GROUPS)))
    examples = np.zeros(len(cost), np.int64)
    with progress("Weighing decisions", len(ours.map)) as advance:
        for batch in batches(len(ours.map)):
            often, regret = _regrets(ours, best, flow, batch)
            costly = np.flatnonzero(often * regret)
            groups, costs = _groups(ours, theirs, batch).ravel()[costly], (often * regret)[costly]
            met += np.bincount(groups, often[costly], len(met))
            cost += np.bincount(groups, costs, len(cost))
            np.maximum.at(worst, groups, costs)
            typical = costs == worst[groups]
            examples[groups[typical]] = costly[typical] + batch.start * ours.sheets[0].size
            advance(batch.stop - batch.start)
    rows = [
        (
            *_words(group),
            met[group],
            cost[group] / met[group],
            cost[group],
            cost[group] / cost.sum(),
            _example(ours, theirs, examples[group]),
        )
        for group in np.argsort(-cost, kind="stable")[: np.count_nonzero(cost)]
    ]
    columns: dict[str, Any] = {name: [row[n] for row in rows] for n, name in enumerate(_COLUMNS)}
    gap = aim.gap(summarise(table.name, flow), evaluate_playbook(aim.policy, theirs))
    facts = {"objective": aim.name, "gap": gap}
    frame = tidy(columns, rules, policy=table.name, **facts)
    return frame.astype(dict.fromkeys((*_TEXT_COLUMNS, "example"), str))


def _regrets(playbook: Playbook, best: BestPlay, flow: Flow, batch: slice) -> tuple[Floats, Floats]:
    """For each decision of the batch, flat: how often it is met, and what the keep costs."""
    hands, ours, theirs = flow.map.hand_of_roll, playbook.keeps(batch), best.playbook.keeps(batch)
    often = flow.reach[batch, None, None] * decision_chances(ours, hands)
    values = keep_values(theirs, best.stakes(batch), hands)[:, :-1]
    top, chosen = (np.take_along_axis(values, keeps, axis=2) for keeps in (theirs, ours))
    return often.ravel(), np.where(top - chosen > TIE * abs(top), top - chosen, 0).ravel()


def _groups(ours: Playbook, theirs: Playbook, batch: slice) -> Ints:
    run_map = ours.map
    points = np.array(run_map.rules.scores.points)[run_map.hand_of_roll]
    enough = points >= run_map.needed[batch, None, None]
    last = run_map.plays_left[batch, None, None] == 1
    kinds = _KIND_OF_KEEP[ours.keeps(batch)], _KIND_OF_KEEP[theirs.keeps(batch)]
    return np.ravel_multi_index((run_map.hand_of_roll, enough, last, *kinds), _GROUPS)


def _words(group: int) -> tuple[str, str, str, str]:
    hand, enough, last, ours, theirs = np.unravel_index(group, _GROUPS)
    when = f"{'last' if last else 'early'} play, {'enough' if enough else 'short'}"
    better = "the same, other faces" if ours == theirs else str(_KINDS[theirs])
    return list(HAND_NAMES.values())[hand], when, str(_KINDS[ours]), better


def _example(ours: Playbook, theirs: Playbook, decision: int) -> str:
    run_map = ours.map
    at, row, roll = map(int, np.unravel_index(decision, (len(run_map), *ours.sheets.shape[1:])))
    state = run_map.state(at, row + 1, roll)
    better, kept = (keep_text(playbook.answer(at, state)) for playbook in (theirs, ours))
    return f"{described(state)}: {better}, not {kept}"

"""The decisions on which two tables differ, sorted into kinds.

The gap between their values is exactly the sum, over decisions, of how often the first meets each
times what its keep there gives up against the second's, with the second's play from then on.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.progress import progress
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.keeps import keep_kind
from yacht_sim.game.lattice import KEEPS
from yacht_sim.strategy.flow import Flow
from yacht_sim.strategy.kernels import TIE
from yacht_sim.strategy.plays import Mixes, batches, decision_chances, keep_values
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.runmap import RunMap

_KINDS, _KIND_OF_KEEP = np.unique([keep_kind(keep) for keep in KEEPS], return_inverse=True)
# A group is: the hand showing, whether it is enough, whether this is the last play, the two keeps.
_GROUPS = (len(HAND_NAMES), 2, 2, len(_KINDS), len(_KINDS))


class Habit(NamedTuple):
    """One kind of difference."""

    kind: int  # numbered within `_GROUPS`
    per_run: float
    cost: float
    case: list[int]  # its weightiest: situation, rerolls left - 1, roll, our keep and theirs

    def words(self) -> tuple[str, str, str, str]:
        """The hand showing, the moment, our keep and theirs."""
        hand, enough, last, ours, theirs = np.unravel_index(self.kind, _GROUPS)
        when = f"{'last' if last else 'early'} play, {'enough' if enough else 'short'}"
        instead = "the same, other faces" if ours == theirs else str(_KINDS[theirs])
        return list(HAND_NAMES.values())[hand], when, str(_KINDS[ours]), instead


def find_habits(
    ours: PolicyArrays,
    flow: Flow,
    theirs: PolicyArrays,
    stakes: Callable[[slice], Floats],
    *,
    only_costly: bool = True,
) -> list[Habit]:
    """The weightiest first. The flow is ours and the stakes are theirs, and all share one map."""
    met, cost, most = np.zeros((3, np.prod(_GROUPS)))
    cases = np.zeros((len(cost), 5), np.int64)
    for decisions, often, regret in _differences(ours, flow, theirs, stakes):
        if only_costly:
            decisions, often, regret = decisions[regret > 0], often[regret > 0], regret[regret > 0]
        groups, costs = _groups(flow.map, decisions), often * regret
        met += np.bincount(groups, often, len(met))
        cost += np.bincount(groups, costs, len(cost))
        np.maximum.at(most, groups, abs(costs))
        typical = abs(costs) == most[groups]
        cases[groups[typical]] = decisions[typical]
    order = np.argsort(-abs(cost), kind="stable")
    listed = order[(cost if only_costly else met)[order] > 0].tolist()
    return [Habit(kind, met[kind], cost[kind], cases[kind].tolist()) for kind in listed]


def _differences(
    ours: PolicyArrays, flow: Flow, theirs: PolicyArrays, stakes: Callable[[slice], Floats]
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """In batches: rows like `Habit.case`, how often each comes, and what it costs each time."""
    hands, pairs = flow.map.hand_of_roll, ours.mixes.keeps.shape[1] * theirs.mixes.keeps.shape[1]
    with progress("Weighing decisions", len(flow.map)) as advance:
        for batch in batches(len(flow.map), pairs):
            mine, other = ours.keeps(batch), theirs.keeps(batch)
            met = flow.reach[batch, None, None] * decision_chances(mine, hands, ours.mixes)
            reached = np.nonzero(met)
            n, kept, instead, chance = _partings(
                ours.mixes.rows(mine[reached]), theirs.mixes.rows(other[reached])
            )
            at, row, roll = (axis[n] for axis in reached)
            values = keep_values(other, stakes(batch), hands, theirs.mixes)
            top = values[at, row, instead]
            regret = top - values[at, row, kept]
            yield (
                np.column_stack([at + batch.start, row, roll, kept, instead]),
                met[at, row, roll] * chance,
                np.where(abs(regret) > TIE * abs(top), regret, 0),
            )
            advance(batch.stop - batch.start)


def _partings(ours: Mixes, theirs: Mixes) -> tuple[Ints, Ints, Ints, Floats]:
    """Where two choices part: their row, our keep, their keep, and the chance of that pair.

    Two mixes agree as far as they overlap. What is left of ours is paired with what is left of
    theirs, in proportion.
    """
    alike = ours.keeps[:, :, None] == theirs.keeps[:, None, :]
    overlap = np.minimum(ours.chances[:, :, None], theirs.chances[:, None, :]) * alike
    our_rest, their_rest = ours.chances - overlap.sum(axis=2), theirs.chances - overlap.sum(axis=1)
    n, i, j = np.nonzero((our_rest > 0)[:, :, None] & (their_rest > 0)[:, None, :])
    chance = our_rest[n, i] * (their_rest[n, j] / their_rest.sum(axis=1)[n])
    return n, ours.keeps[n, i], theirs.keeps[n, j], chance


def _groups(run_map: RunMap, decisions: Ints) -> Ints:
    at, _, roll, *keeps = decisions.T
    hand = run_map.hand_of_roll[roll]
    enough = np.array(run_map.rules.scores.points)[hand] >= run_map.needed[at]
    kinds = (_KIND_OF_KEEP[keep] for keep in keeps)
    return np.asarray(
        np.ravel_multi_index((hand, enough, run_map.plays_left[at] == 1, *kinds), _GROUPS)
    )

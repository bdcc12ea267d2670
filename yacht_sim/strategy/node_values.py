"""The value of every node of the run map under one policy, found by backward induction.

The run map (see `runmap`) is the graph of all that can happen between plays. Each of its nodes is
either a situation (the stage, plays left, score and relics as a play begins) or the end of a stage,
cleared or lost.

A node has seven values, such as the chance of winning from there and the mean points still to be
gained. Each is the mean of the same value over the nodes that can come next.
"""

import enum
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.strategy.runmap import RunMap


class ValueColumn(enum.IntEnum):
    """The columns of an array of values.

    Each chance is stored along with its complement. A float near 1 cannot show a difference of
    1e-15 precisely, so callers use whichever of the two is smaller.
    """

    STAGE_LOSS = 0  # the chance of failing the current stage
    STAGE_CLEAR = 1
    LOSS = 2  # the chance of losing the run
    WIN = 3
    FAILURE = 4  # the chance of missing what the objective counts as success
    SUCCESS = 5
    SCORE = 6  # the mean points still to be gained


@dataclass(frozen=True, eq=False)
class NodeValues:
    """What a run can expect from each node on, under one policy."""

    map: RunMap
    by_node: Floats  # a row for each node, and a column for each member of `ValueColumn`

    def after_each_hand(self, situations: int | slice | Ints) -> Floats:
        """Return the values after scoring each hand, by [situation, hand, column].

        The score includes the hand's own gain. For a single situation there is no first axis.
        """
        values: Floats = self.by_node[self.map.successors[situations]]
        values[..., ValueColumn.SCORE] += self.map.gains[situations]
        return values


def compute_node_values(run_map: RunMap, hand_chances: Floats, succeeds: Flags) -> NodeValues:
    """Return the value of every node under a policy.

    Args:
        run_map: The map that the policy plays on.
        hand_chances: By [situation, hand], the chance that the policy's play ends on the hand.
        succeeds: For each node, whether a run that ends there counts as a success.
    """
    values = _terminal_values(run_map, succeeds)
    result = NodeValues(run_map, values)
    # This is a view, so writing to it fills `values`.
    cleared_values = values[run_map.cleared_nodes]
    for clears, layers in run_map.stages_in_reverse():
        # A cleared stage is worth the mean, over the relics it can earn, of the next stage's start.
        by_branch = run_map.next_chances[clears, :, None] * values[run_map.next_entries[clears]]
        cleared_values[clears] += by_branch.sum(axis=1)
        # These two columns are about the stage just cleared, not about the next one.
        cleared_values[clears, ValueColumn.STAGE_LOSS] = 0
        cleared_values[clears, ValueColumn.STAGE_CLEAR] = 1
        for layer in layers:  # A layer is the stage's situations with one number of plays left.
            values[layer] = (hand_chances[layer, :, None] * result.after_each_hand(layer)).sum(
                axis=1
            )
    return result


def _terminal_values(run_map: RunMap, succeeds: Flags) -> Floats:
    """Return an array of values that is filled in where a run ends, and 0 elsewhere."""
    values = np.zeros((run_map.node_count, len(ValueColumn)))
    values[run_map.lost_nodes, ValueColumn.STAGE_LOSS] = 1
    values[run_map.lost_nodes, ValueColumn.LOSS] = 1
    values[:, ValueColumn.WIN] = run_map.is_won
    values[:, ValueColumn.FAILURE] = run_map.is_terminal & ~succeeds
    values[:, ValueColumn.SUCCESS] = run_map.is_terminal & succeeds
    return values

"""Finds the decisions at which two policies keep different dice, and sums their cost by kind.

Call the policies ours and theirs. By the performance difference lemma, their value less ours is
exactly a sum over decisions: how often our policy meets the decision, times the regret of our keep.
The regret is the value of their keep less that of ours, if their policy plays on from there.

A decision is a roll and a number of rerolls left, in one situation: the stage, plays left, score
and relics as the play began. Its term in the sum is its cost. There are too many decisions for
`explain` to list, so like ones are summed. One kind might be: with a Small Straight showing on the
last play, short of the target, we keep a pair and they keep four in a row.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.progress import progress
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.keeps import keep_kind
from yacht_sim.game.lattice import KEEPS
from yacht_sim.strategy.kernels import TIE_TOLERANCE
from yacht_sim.strategy.occupancy import Occupancy
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.single_play import Mixes, batches, decision_chances, keep_values

# The names of the kinds of keep, such as "keep two pairs", and each keep's index among them.
_KEEP_KINDS, _KIND_OF_KEEP = np.unique([keep_kind(keep) for keep in KEEPS], return_inverse=True)

# A kind of difference is a flat index into an array of this shape.
_KINDS_SHAPE = (
    len(HAND_NAMES),  # the hand showing
    2,  # whether that hand reaches the stage's target
    2,  # whether this is the stage's last play
    len(_KEEP_KINDS),  # our kind of keep
    len(_KEEP_KINDS),  # their kind of keep
)


class DifferingDecision(NamedTuple):
    """A decision at which the two policies keep different dice."""

    situation: int  # its number in the run map
    reroll_index: int  # the rerolls left, less 1
    roll: int  # an index into `ROLLS`
    our_keep: int  # an index into `KEEPS`
    their_keep: int


class KeepDifference(NamedTuple):
    """One kind of difference between the two policies, in words, and what it costs."""

    hand: str  # the hand showing
    when: str  # as in "last play, short"
    our_keep: str
    their_keep: str
    per_run: float  # how often it comes up in one of our runs, on average
    cost: float  # its part of the gap, which is negative if our keeps are the better ones
    example: DifferingDecision  # the decision of this kind that weighs most in the cost


def find_keep_differences(
    ours: PolicyArrays,
    our_flow: Occupancy,
    theirs: PolicyArrays,
    hand_values: Callable[[slice], Floats],
    *,
    only_costly: bool = True,
) -> list[KeepDifference]:
    """Return the kinds of difference between two policies, the largest cost or gain first.

    Args:
        ours: The policy to explain.
        our_flow: How often our policy reaches each situation.
        theirs: The policy to measure against. It must be on the same run map as ours.
        hand_values: Takes a slice of situations and returns, by [situation, hand], the value of
            scoring the hand if their policy plays on.
        only_costly: Whether to leave out the decisions at which our keep is at least as good.
    """
    kind_count = int(np.prod(_KINDS_SHAPE))
    per_run = np.zeros(kind_count)
    total_cost = np.zeros(kind_count)
    example_weight = np.zeros(kind_count)
    examples = np.zeros((kind_count, 5), np.int64)  # a column for each field of DifferingDecision
    for decisions, frequencies, regrets in _compare_decisions(ours, our_flow, theirs, hand_values):
        if only_costly:
            costly = regrets > 0
            decisions = decisions[costly]
            frequencies = frequencies[costly]
            regrets = regrets[costly]
        kinds = _classify(our_flow.map, decisions)
        costs = frequencies * regrets
        per_run += np.bincount(kinds, frequencies, kind_count)
        total_cost += np.bincount(kinds, costs, kind_count)
        # Each kind's example is the decision with the largest cost or gain so far.
        np.maximum.at(example_weight, kinds, abs(costs))
        is_example = abs(costs) == example_weight[kinds]
        examples[kinds[is_example]] = decisions[is_example]

    is_listed = total_cost > 0 if only_costly else per_run > 0
    largest_first = np.argsort(-abs(total_cost), kind="stable")
    differences = []
    for kind in largest_first[is_listed[largest_first]].tolist():
        example = DifferingDecision(*examples[kind].tolist())
        differences.append(
            KeepDifference(*_describe_kind(kind), per_run[kind], total_cost[kind], example)
        )
    return differences


def _compare_decisions(
    ours: PolicyArrays,
    our_flow: Occupancy,
    theirs: PolicyArrays,
    hand_values: Callable[[slice], Floats],
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """Yield, in batches, the decisions that our policy meets and at which the two differ.

    A batch is three arrays of one length: rows with the fields of `DifferingDecision`, how often
    each comes up in a run, and the regret each time that it does.
    """
    run_map = our_flow.map
    # A policy may choose at random among several keeps, and then each pair of keeps is compared.
    pairs_per_decision = ours.mixes.keeps.shape[1] * theirs.mixes.keeps.shape[1]
    with progress("Weighing decisions", len(run_map)) as advance:
        for batch in batches(len(run_map), pairs_per_decision):
            # These arrays are indexed [situation in the batch, rerolls left - 1, roll].
            our_choices = ours.keeps(batch)
            their_choices = theirs.keeps(batch)
            chances_in_play = decision_chances(our_choices, run_map.hand_of_roll, ours.mixes)
            frequencies = our_flow.node_chances[batch, None, None] * chances_in_play

            reached = np.nonzero(frequencies)
            differing, our_keep, their_keep, pair_chance = _pair_differing_keeps(
                ours.mixes.select(our_choices[reached]), theirs.mixes.select(their_choices[reached])
            )
            situation, reroll_index, roll = (indices[differing] for indices in reached)

            values = keep_values(
                their_choices, hand_values(batch), run_map.hand_of_roll, theirs.mixes
            )
            their_value = values[situation, reroll_index, their_keep]
            regret = their_value - values[situation, reroll_index, our_keep]
            beyond_rounding = abs(regret) > TIE_TOLERANCE * abs(their_value)
            fields = [batch.start + situation, reroll_index, roll, our_keep, their_keep]
            yield (
                np.column_stack(fields),
                frequencies[situation, reroll_index, roll] * pair_chance,
                np.where(beyond_rounding, regret, 0),
            )
            advance(batch.stop - batch.start)


def _pair_differing_keeps(ours: Mixes, theirs: Mixes) -> tuple[Ints, Ints, Ints, Floats]:
    """Return each way in which two choices differ: their row, our keep, theirs, and its chance.

    Each row of the arguments is a distribution over keeps, with a slot (column) for each keep. The
    two are joined by a maximal coupling: they agree as far as their chances overlap, and what is
    left of ours is paired with what is left of theirs, in proportion.
    """
    # These two are indexed [row, slot of our keep, slot of their keep].
    same_keep = ours.keeps[:, :, None] == theirs.keeps[:, None, :]
    overlap = np.where(
        same_keep, np.minimum(ours.chances[:, :, None], theirs.chances[:, None, :]), 0
    )
    our_rest = ours.chances - overlap.sum(axis=2)
    their_rest = theirs.chances - overlap.sum(axis=1)
    both_have_rest = (our_rest > 0)[:, :, None] & (their_rest > 0)[:, None, :]
    row, our_slot, their_slot = np.nonzero(both_have_rest)
    their_share = their_rest[row, their_slot] / their_rest.sum(axis=1)[row]
    chance = our_rest[row, our_slot] * their_share
    return row, ours.keeps[row, our_slot], theirs.keeps[row, their_slot], chance


def _classify(run_map: RunMap, decisions: Ints) -> Ints:
    """Return the kind of difference for each row of `decisions`."""
    situation, _, roll, our_keep, their_keep = decisions.T
    hand = run_map.hand_of_roll[roll]
    reaches_target = np.array(run_map.rules.scores.points)[hand] >= run_map.needed[situation]
    last_play = run_map.plays_left[situation] == 1
    features = (hand, reaches_target, last_play, _KIND_OF_KEEP[our_keep], _KIND_OF_KEEP[their_keep])
    return np.asarray(np.ravel_multi_index(features, _KINDS_SHAPE))


def _describe_kind(kind: int) -> tuple[str, str, str, str]:
    """Return words for the hand showing, the point in the stage, our keep and their keep."""
    hand, reaches_target, last_play, our_kind, their_kind = np.unravel_index(kind, _KINDS_SHAPE)
    play = "last play" if last_play else "early play"
    standing = "enough" if reaches_target else "short"
    our_keep = str(_KEEP_KINDS[our_kind])
    their_keep = "the same, other faces" if our_kind == their_kind else str(_KEEP_KINDS[their_kind])
    return list(HAND_NAMES.values())[hand], f"{play}, {standing}", our_keep, their_keep

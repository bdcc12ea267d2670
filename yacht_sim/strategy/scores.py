"""The exact distribution of a run's final score under one policy.

The input is an `Occupancy`, which says where the policy's runs go on the run map. Each node of that
map is either a situation (the stage, plays left, score and relics as a play begins) or the end of a
stage, cleared or lost.

A stage entry is a stage together with the relics held on entering it. Unless the policy reads the
run's total, the points gained in a stage entry do not depend on those gained before it. So the
distribution is built in two steps. First find what each stage entry gains when it is cleared, and
when it is lost. Then go through the stage entries in order, and convolve the distribution of the
total on entering each with the distribution of its gain.

Most of the distributions here cover only some of the runs, so their chances sum to less than 1.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.game.limits import MAX_TOTALS
from yacht_sim.strategy.occupancy import Occupancy
from yacht_sim.strategy.runmap import RunMap, pair_keys, unpair_keys
from yacht_sim.strategy.totalmap import TooManyTotalsError

MAX_TERMS = 500_000_000  # the products summed in all the convolutions together
MAX_DISTINCT_SCORES = 10_000_000

_MOST_GAPS = 512  # the most gaps between possible totals that the size check keeps track of
_TERMS_PER_STEP = 2**21  # bounds a convolution's memory, and the wait for Ctrl-C
_MAX_SPARSITY = 8  # Scores are tallied without sorting if their range is under 8 times their count.


class ScoreDistribution(NamedTuple):
    """Scores in rising order, and the chance of each."""

    scores: Ints
    chances: Floats


class _StageGains(NamedTuple):
    """The points gained in one stage entry. The chances are shares of the runs that enter it."""

    cleared: ScoreDistribution
    lost: ScoreDistribution


_NO_RUNS = ScoreDistribution(np.zeros(0, np.int64), np.zeros(0))


def compute_score_distribution(occupancy: Occupancy) -> ScoreDistribution:
    """Return the distribution of the final score, given where a policy's runs go on the map."""
    run_map = occupancy.map
    if run_map.base is not run_map:  # The map is split by total, so the policy reads the total.
        return _distribution_from_split_map(occupancy)
    stage_gains = _find_stage_gains(occupancy)
    _check_size(run_map, stage_gains)

    # The total on entering each stage entry, by its number. Every run enters the first with 0.
    entering = {0: ScoreDistribution(np.zeros(1, np.int64), np.ones(1))}
    final = _NO_RUNS
    with progress("Adding up scores", len(stage_gains)) as advance:
        for number, entry in enumerate(run_map.stage_entries):
            before = entering.pop(number, _NO_RUNS)
            after_clear = _convolve(before, stage_gains[number].cleared)
            ended = [final, _convolve(before, stage_gains[number].lost)]
            if not entry.branches:  # This is the last stage, so a clear ends the run too.
                ended.append(after_clear)
            final = _merge(ended)
            for branch in entry.branches:
                share = ScoreDistribution(after_clear.scores, after_clear.chances * branch.chance)
                so_far = entering.get(branch.stage_entry, _NO_RUNS)
                entering[branch.stage_entry] = _merge([so_far, share])
            advance(1)
    return final


def _distribution_from_split_map(occupancy: Occupancy) -> ScoreDistribution:
    """Split the map by every total, and read the distribution off its terminal nodes."""
    try:
        by_total = occupancy.with_totals(None)
    except TooManyTotalsError:
        raise YachtError(
            f"under '{occupancy.map.rules.name}', listing the scores of a policy that reads the "
            f"total takes more than {MAX_TOTALS:,} situations, which is the limit. Ask for "
            "one goal's chance, with evaluate --goal or chance_to_reach."
        ) from None
    return _merge([ScoreDistribution(*by_total.final_totals())])


def _find_stage_gains(occupancy: Occupancy) -> list[_StageGains]:
    """Return the gains of each stage entry, by following all of them at once, play by play."""
    run_map = occupancy.map
    entry_count = len(run_map.stage_entries)

    # These list each pair of a node and the points gained in the stage so far, with its chance.
    nodes = np.array([entry.span.start for entry in run_map.stage_entries])
    gained: Ints = np.zeros(entry_count, np.int64)
    chances = np.ones(entry_count)
    end_keys = []
    end_chances = []
    while len(nodes):
        keys = pair_keys(run_map.successors[nodes], gained[:, None] + run_map.gains[nodes])
        chances = chances[:, None] * occupancy.hand_chances[nodes]
        keys, chances = _sum_by_key(keys.ravel(), chances.ravel())
        # The keys sort by node, and the ends of stages are numbered after all the situations.
        first_end = keys.searchsorted(len(run_map))
        end_keys.append(keys[first_end:])
        end_chances.append(chances[first_end:])
        nodes, gained = unpair_keys(keys[:first_end])
        chances = chances[:first_end]

    keys, chances = _sum_by_key(np.concatenate(end_keys), np.concatenate(end_chances))
    _, gained = unpair_keys(keys)
    # Cut the sorted keys wherever one end node gives way to the next.
    cuts = keys.searchsorted(np.arange(len(run_map) + 1, run_map.node_count))
    by_end_node = list(map(ScoreDistribution, np.split(gained, cuts), np.split(chances, cuts)))
    # The end nodes are every stage entry's clear, and then every stage entry's loss.
    return list(map(_StageGains, by_end_node[:entry_count], by_end_node[entry_count:]))


def _sum_by_key(keys: Any, chances: Floats) -> tuple[Any, Floats]:
    """Return the distinct keys that have any chance, sorted, and the summed chance of each."""
    possible = chances > 0
    distinct, slots = np.unique(keys[possible], return_inverse=True)
    return distinct, np.bincount(slots, chances[possible]).astype(np.float64, copy=False)


def _convolve(before: ScoreDistribution, gain: ScoreDistribution) -> ScoreDistribution:
    """Return the distribution of the sum of two independent scores."""
    step = max(1, _TERMS_PER_STEP // max(len(before.scores), 1))
    result = _NO_RUNS
    for start in range(0, len(gain.scores), step):
        sums = np.add.outer(gain.scores[start : start + step], before.scores)
        chances = np.outer(gain.chances[start : start + step], before.chances)
        result = _merge([result, ScoreDistribution(sums.ravel(), chances.ravel())])
    return result


def _merge(parts: list[ScoreDistribution]) -> ScoreDistribution:
    """Add up the chances of equal scores. The parts may be unsorted, and may repeat scores."""
    scores = np.concatenate([part.scores for part in parts])
    chances = np.concatenate([part.chances for part in parts])
    if not len(scores):
        return _NO_RUNS
    lowest, highest = scores.min(), scores.max()
    if highest - lowest < min(_MAX_SPARSITY * len(scores), 2 * MAX_DISTINCT_SCORES):
        # The scores lie close together, so every whole number in their range gets a slot.
        score_of_slot = np.arange(lowest, highest + 1)
        slots = scores - lowest
    else:
        order = np.argsort(scores, kind="stable")  # This sort is quick on stretches already sorted.
        scores, chances = scores[order], chances[order]
        is_new_score = np.r_[True, scores[1:] != scores[:-1]]
        score_of_slot = scores[is_new_score]
        slots = np.cumsum(is_new_score) - 1
    sums = np.bincount(slots, chances).astype(np.float64, copy=False)
    return ScoreDistribution(score_of_slot[sums > 0], sums[sums > 0])


def _check_size(run_map: RunMap, stage_gains: list[_StageGains]) -> None:
    """Raise an error, before any long work, if the distribution might be too large to compute.

    The number of distinct totals on entering a stage has two upper bounds, and the lesser is used.
    One is the number of sequences of gains that lead there. The other is the size of some ranges
    that cover the totals. Several ranges are kept, because a large bonus leaves wide gaps. A set
    of ranges is an array of two rows, the lowest and the highest total of each range.
    """
    unit = int(np.gcd.reduce(run_map.gains, axis=None)) or 1  # The ranges count in this unit.
    no_ranges: Ints = np.zeros((2, 0), np.int64)
    entering_ranges: dict[int, Ints] = {0: np.zeros((2, 1), np.int64)}
    entering_sequences = Counter({0: 1})
    final_ranges = no_ranges
    final_sequences = 0
    terms = 0
    for number, entry in enumerate(run_map.stage_entries):
        cleared_gains = stage_gains[number].cleared.scores
        lost_gains = stage_gains[number].lost.scores
        final_gains = lost_gains if entry.branches else np.r_[lost_gains, cleared_gains]
        before = entering_ranges.pop(number, no_ranges)
        most_totals = min(entering_sequences[number], _count_covered(before))

        terms += most_totals * (len(cleared_gains) + len(lost_gains))
        final_sequences += most_totals * len(final_gains)
        final_ranges = _extend_ranges(final_ranges, before, final_gains // unit)
        most_final_scores = min(final_sequences, _count_covered(final_ranges))
        if terms > MAX_TERMS or most_final_scores > MAX_DISTINCT_SCORES:
            raise YachtError(
                f"under '{run_map.rules.name}' a run may end on too many scores to list; the "
                f"limits are {MAX_DISTINCT_SCORES:,} scores and {MAX_TERMS:,} sums to find them. "
                "Use mean_score, a simulation's rows, or fewer stages."
            )

        for branch in entry.branches:
            next_number = branch.stage_entry
            entering_sequences[next_number] += most_totals * len(cleared_gains)
            so_far = entering_ranges.get(next_number, no_ranges)
            entering_ranges[next_number] = _extend_ranges(so_far, before, cleared_gains // unit)


def _extend_ranges(ranges: Ints, before: Ints, gains: Ints) -> Ints:
    """Return ranges that cover `ranges`, and also the ranges `before` shifted by each gain."""
    shifted = np.add.outer(before, gains).reshape(2, -1)
    # With the lows and the highs sorted separately, a gap is wherever a low is past the last high.
    lows, highs = np.sort(np.hstack([ranges, shifted]))
    gap_widths = lows[1:] - highs[:-1]
    gaps = np.flatnonzero(gap_widths > 1)
    # Only the widest gaps are kept. Closing the others can only raise the count, so it is safe.
    widest_gaps = np.sort(gaps[np.argsort(gap_widths[gaps])[-_MOST_GAPS:]])
    merged_lows = np.r_[lows[:1], lows[widest_gaps + 1]]
    merged_highs = np.r_[highs[widest_gaps], highs[-1:]]
    return np.array([merged_lows, merged_highs])


def _count_covered(ranges: Ints) -> int:
    """Return how many whole numbers the ranges cover."""
    lows, highs = ranges
    return int((highs - lows + 1).sum())

"""The exact distribution of a run's score."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.game.limits import MAX_TOTALS
from yacht_sim.strategy.flow import Flow
from yacht_sim.strategy.runmap import RunMap, pair_keys
from yacht_sim.strategy.totalmap import TooManyTotalsError

MAX_TERMS = 500_000_000  # products summed in all
MAX_DISTINCT_SCORES = 10_000_000
_MOST_GAPS = 512  # that a bound on the totals heeds, such as those that a large bonus leaves


class Spread(NamedTuple):
    """Rising scores, and the chance of each."""

    scores: Ints
    chances: Floats


_NOTHING = Spread(np.zeros(0, np.int64), np.zeros(0))


def score_spread(flow: Flow) -> Spread:
    """Add up the legs' gains, which are independent once the relics are known."""
    if flow.map.base is not flow.map:  # then play hangs on the total, and they are not
        try:
            flow = flow.split(None)
        except TooManyTotalsError:
            raise YachtError(
                f"under '{flow.map.rules.name}', listing the scores of a policy that reads the "
                f"total takes more than {MAX_TOTALS:,} situations, which is the limit. Ask for "
                "one goal's chance, with evaluate --goal or chance_to_reach."
            ) from None
        return _merge([Spread(flow.map.totals[flow.map.over], flow.reach[flow.map.over])])
    run_map, endings = flow.map, _leg_gains(flow)
    _check_cost(run_map, endings)
    entering = {0: Spread(np.zeros(1, np.int64), np.ones(1))}
    final = _NOTHING
    with progress("Adding up scores", len(endings)) as advance:
        for number, (stage_entry, (cleared, lost)) in enumerate(
            zip(run_map.stage_entries, endings, strict=True)
        ):
            before = entering.pop(number, _NOTHING)
            onward = _convolve(before, cleared)
            final = _merge(
                [final, _convolve(before, lost), _NOTHING if stage_entry.branches else onward]
            )
            for way in stage_entry.branches:
                taken = Spread(onward.scores, onward.chances * way.chance)
                entering[way.stage_entry] = _merge([entering.get(way.stage_entry, _NOTHING), taken])
            advance(1)
    return final


def _leg_gains(flow: Flow) -> list[tuple[Spread, Spread]]:
    """What each leg has gained when it is cleared, and lost, as shares of the runs entering it."""
    run_map, stage_entries = flow.map, len(flow.map.stage_entries)
    places = np.array([stage_entry.span.start for stage_entry in run_map.stage_entries])
    gained, chances, ends = np.zeros(stage_entries, np.int64), np.ones(stage_entries), []
    while len(places):
        keys = pair_keys(run_map.links[places], gained[:, None] + run_map.gains[places])
        keys, chances = _pooled(keys.ravel(), (chances[:, None] * flow.hands[places]).ravel())
        going = keys.searchsorted(len(run_map))
        ends.append((keys[going:], chances[going:]))
        places, gained = keys[:going].real.astype(np.int64), keys[:going].imag.astype(np.int64)
        chances = chances[:going]
    keys, chances = _pooled(*map(np.concatenate, zip(*ends, strict=True)))
    cuts = keys.searchsorted(np.arange(len(run_map) + 1, run_map.node_count))
    spreads = list(map(Spread, np.split(keys.imag.astype(np.int64), cuts), np.split(chances, cuts)))
    return list(zip(spreads[:stage_entries], spreads[stage_entries:], strict=True))


def _pooled(keys: Any, chances: Floats) -> tuple[Any, Floats]:
    distinct, slots = np.unique(keys[chances > 0], return_inverse=True)
    return distinct, np.bincount(slots, chances[chances > 0]).astype(np.float64, copy=False)


def _convolve(before: Spread, stage: Spread) -> Spread:
    # In slices, so that neither memory nor the wait for Ctrl-C grows with the product.
    step = max(1, 2**21 // max(len(before.scores), 1))
    total = _NOTHING
    for start in range(0, len(stage.scores), step):
        scores = np.add.outer(stage.scores[start : start + step], before.scores)
        chances = np.outer(stage.chances[start : start + step], before.chances)
        total = _merge([total, Spread(scores.ravel(), chances.ravel())])
    return total


def _merge(spreads: list[Spread]) -> Spread:
    scores = np.concatenate([spread.scores for spread in spreads])
    weights = np.concatenate([spread.chances for spread in spreads])
    if not len(scores):
        return _NOTHING
    lowest, highest = scores.min(), scores.max()
    if highest - lowest < min(8 * len(scores), 2 * MAX_DISTINCT_SCORES):
        distinct, slots = np.arange(lowest, highest + 1), scores - lowest
    else:
        order = np.argsort(scores, kind="stable")  # quick on runs that already rise
        scores, weights = scores[order], weights[order]
        fresh = np.r_[True, scores[1:] != scores[:-1]]
        distinct, slots = scores[fresh], np.cumsum(fresh) - 1
    chances = np.bincount(slots, weights).astype(np.float64, copy=False)
    return Spread(distinct[chances > 0], chances[chances > 0])


def _check_cost(run_map: RunMap, endings: list[tuple[Spread, Spread]]) -> None:
    """Bound each leg's distinct totals by the ways to reach it, and by the ranges they lie in."""
    step = int(np.gcd.reduce(run_map.gains, axis=None)) or 1
    none: Ints = np.zeros((2, 0), np.int64)
    ranges: dict[int, Ints] = {0: np.zeros((2, 1), np.int64)}
    counts, terms, finals, final = Counter({0: 1}), 0, 0, none
    for number, (stage_entry, (cleared, lost)) in enumerate(
        zip(run_map.stage_entries, endings, strict=True)
    ):
        before = ranges.pop(number, none)
        count = min(counts[number], _size(before))
        last = lost.scores if stage_entry.branches else np.r_[lost.scores, cleared.scores]
        terms += count * (len(cleared.scores) + len(lost.scores))
        finals += count * len(last)
        final = _cover(final, before, last // step)
        if terms > MAX_TERMS or min(finals, _size(final)) > MAX_DISTINCT_SCORES:
            raise YachtError(
                f"under '{run_map.rules.name}' a run may end on too many scores to list; the "
                f"limits are {MAX_DISTINCT_SCORES:,} scores and {MAX_TERMS:,} sums to find them. "
                "Use mean_score, a simulation's rows, or fewer stages."
            )
        for way in stage_entry.branches:
            counts[way.stage_entry] += count * len(cleared.scores)
            ranges[way.stage_entry] = _cover(
                ranges.get(way.stage_entry, none), before, cleared.scores // step
            )


def _cover(known: Ints, before: Ints, gains: Ints) -> Ints:
    """[lowest or highest, range]: a few ranges that hold `known`, and `before` plus any gain."""
    lows, highs = np.sort(np.hstack([known, np.add.outer(before, gains).reshape(2, -1)]))
    gaps = lows[1:] - highs[:-1]
    cuts = np.flatnonzero(gaps > 1)
    cuts = np.sort(cuts[np.argsort(gaps[cuts])[-_MOST_GAPS:]])
    return np.array([np.r_[lows[:1], lows[cuts + 1]], np.r_[highs[cuts], highs[-1:]]])


def _size(ranges: Ints) -> int:
    return int((ranges[1] - ranges[0] + 1).sum())

"""The exact distribution of a run's score."""

import math
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.strategy.runmap import RunMap

MAX_TERMS = 500_000_000  # products summed in all
MAX_DISTINCT_SCORES = 10_000_000


class Spread(NamedTuple):
    """Rising scores, and the chance of each."""

    scores: Ints
    chances: Floats


_NOTHING = Spread(np.zeros(0, np.int64), np.zeros(0))


def score_spread(run_map: RunMap, hands: Floats, reach: Floats) -> Spread:
    """Add up the stages' scores, which are independent once the relics are known."""
    endings = [_endings(run_map, hands, reach, leg) for leg in range(len(run_map.legs))]
    _check_cost(run_map, endings)
    entering = {0: Spread(np.zeros(1, np.int64), np.ones(1))}
    final = _NOTHING
    with progress("Adding up scores", len(endings)) as advance:
        for number, (leg, (cleared, lost)) in enumerate(zip(run_map.legs, endings, strict=True)):
            before = entering.pop(number, _NOTHING)
            onward = _convolve(before, cleared)
            final = _merge([final, _convolve(before, lost), _NOTHING if leg.draws else onward])
            for draw in leg.draws:
                drawn = Spread(onward.scores, onward.chances * draw.chance)
                entering[draw.leg] = _merge([entering.get(draw.leg, _NOTHING), drawn])
            advance(1)
    return final


def _endings(run_map: RunMap, hands: Floats, reach: Floats, leg: int) -> tuple[Spread, Spread]:
    """The scores on which a leg is cleared and lost, as shares of the runs that enter it."""
    span = run_map.legs[leg].span
    chances = reach[span, None] / (reach[span.start] or 1) * hands[span]
    scores = run_map.scores[span, None] + run_map.gains[span]
    cleared, lost = (
        _merge([Spread(scores[ends], chances[ends])])
        for places in (run_map.cleared, run_map.lost)
        for ends in [run_map.links[span] == places.start + leg]
    )
    return cleared, lost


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
    """Bound each leg's distinct totals by the ways to reach it and by the highest total."""
    step = math.gcd(*run_map.rules.scores.points) or 1
    counts, highest = [1] + [0] * (len(endings) - 1), [0] * len(endings)
    terms = finals = top = 0
    for number, (leg, (cleared, lost)) in enumerate(zip(run_map.legs, endings, strict=True)):
        count = min(counts[number], highest[number] // step + 1)
        terms += count * (len(cleared.scores) + len(lost.scores))
        finals += count * (len(lost.scores) + (0 if leg.draws else len(cleared.scores)))
        after = highest[number] + int(
            max(cleared.scores.max(initial=0), lost.scores.max(initial=0))
        )
        top = max(top, after)
        for draw in leg.draws:
            counts[draw.leg] += count * len(cleared.scores)
            highest[draw.leg] = max(highest[draw.leg], after)
    if terms > MAX_TERMS or min(finals, top // step) > MAX_DISTINCT_SCORES:
        raise YachtError(
            f"under '{run_map.rules.name}' a run can end on too many scores to list; the limit "
            f"is {MAX_DISTINCT_SCORES:,}. Use mean_score, a simulation's rows, or fewer stages."
        )

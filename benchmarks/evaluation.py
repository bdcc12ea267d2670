"""Time `evaluate` against the dice library icepool.

Both work out the chance that one play ends on each hand, under a policy that is already tabulated.
Our side builds no DataFrame. Theirs maps a die of rolls through the same table.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import icepool
import numpy as np

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds

Faces = tuple[int, ...]

ROLLS = list(combinations_with_replacement(range(1, 7), 5))
# THROWS[n] is the distribution of the sorted faces of n dice.
THROWS = [icepool.d6.pool(count).expand() if count else icepool.Die([()]) for count in range(6)]


def rows() -> Iterator[Row]:
    rules = ys.Rules(targets=[13], plays=1)  # No hand scores 13, so a run is one play.
    table = ys.tabulate("most-common", rules)
    keep_of_roll = {roll: table(ys.make_state(roll, rules)) for roll in ROLLS}
    hand_of_roll = {roll: rules.score(roll)[0] for roll in ROLLS}

    def ours() -> list[float]:
        return list(ys.evaluate(table, rules).hands_per_run.values())

    def theirs() -> list[float]:
        final_hand = _final_roll(keep_of_roll, rules.rerolls).map(hand_of_roll)
        return [float(final_hand.probability(hand)) for hand in ys.HANDS]

    check(np.allclose(ours(), theirs(), rtol=1e-12, atol=0), "the chance of each hand")
    times = median_seconds(make_timer(ours, 100), make_timer(theirs, 3), rounds=15)
    yield Row("`evaluate`, one play's hands", "icepool", *times, must=20, aim=100)


def _final_roll(keep_of_roll: dict[Faces, Faces], rerolls: int) -> icepool.Die:
    """Return the distribution of the roll on which a play ends."""
    after_keep = {keep: _roll_after(keep) for keep in set(keep_of_roll.values())}
    next_roll = {roll: after_keep[keep] for roll, keep in keep_of_roll.items()}
    return THROWS[5].map(next_roll, repeat=rerolls)


def _roll_after(keep: Faces) -> icepool.Die:
    """Return the distribution of the sorted roll when the dice that are not kept are thrown."""
    return THROWS[5 - len(keep)].map(lambda thrown: tuple(sorted(keep + thrown)), star=False)

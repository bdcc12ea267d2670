"""`evaluate` against icepool: the hands on which one play ends, under a tabulated policy."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import icepool
import numpy as np

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed

Faces = tuple[int, ...]

ROLLS = list(combinations_with_replacement(range(1, 7), 5))
THROWS = [icepool.d6.pool(count).expand() if count else icepool.Die([()]) for count in range(6)]


def rows() -> Iterator[Row]:
    rules = ys.Rules(targets=[13], plays=1)
    table = ys.tabulate("most-common", rules)
    keeps = {roll: table(ys.make_state(roll, rules)) for roll in ROLLS}
    hands = {roll: rules.score(roll)[0] for roll in ROLLS}

    def ours() -> list[float]:
        return list(ys.evaluate(table, rules).hands_per_run.values())

    def theirs() -> list[float]:
        ending = _after_rerolls(keeps, rules.rerolls).map(hands)
        return [float(ending.probability(hand)) for hand in ys.HANDS]

    check(np.allclose(ours(), theirs(), rtol=1e-12, atol=0), "the chance of each hand")
    times = medians(timed(ours, 100), timed(theirs, 3), rounds=15)
    yield Row("`evaluate`, one play's hands", "icepool", *times, 20, 100)


def _after_rerolls(keeps: dict[Faces, Faces], rerolls: int) -> icepool.Die:
    landings = {
        keep: THROWS[5 - len(keep)].map(lambda more, k=keep: tuple(sorted(k + more)), star=False)
        for keep in set(keeps.values())
    }
    return THROWS[5].map({roll: landings[keep] for roll, keep in keeps.items()}, repeat=rerolls)

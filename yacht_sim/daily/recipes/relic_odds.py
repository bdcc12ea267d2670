"""Infer how a game turns a random draw into a relic, from the relics that were seen.

A draw is a random number from 0 up to 1, and each relic is assumed to own one interval of those.
Say that the draws 0.10 and 0.42 gave a Double Charm, and the draws 0.57 and 0.90 gave a Triple
Charm. The boundary between the two then lies somewhere from 0.42 to 0.57. A draw of 0.30 is
certainly a Double Charm. A draw of 0.45 can only be guessed, and the best guess puts the boundary
at a round 0.5.
"""

import bisect
import functools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from yacht_sim.game.rules import Rules

# The denominators of round fractions, roundest first. Tenths and quarters are equally round.
_ROUND_DENOMINATORS = ((2,), (10, 4), (3,), (20,), (100,), (10**4,))


class DrawRange(NamedTuple):
    """The lowest and the highest draw that were seen to give a relic."""

    low: float
    high: float
    relic: int


@dataclass(frozen=True)
class RelicOdds:
    """What is known of which draws give which relic.

    Attributes:
        ranges: the range of draws seen for each relic, from the lowest up.
        modulus: if not 0, the game picks by its raw output modulo this number, and not by a draw.
        threshold: a boundary between two relics that the game's page suggests.
    """

    ranges: tuple[DrawRange, ...] = ()
    modulus: int = 0
    threshold: float | None = None

    @property
    def is_consistent(self) -> bool:
        """Whether one interval for each relic can explain what was seen: no ranges overlap."""
        return all(lower.high < upper.low for lower, upper in pairwise(self.ranges))

    @functools.cached_property
    def boundaries(self) -> list[float]:
        """The best guess at the boundary between each two neighbouring ranges."""
        if self.threshold:
            return [self.threshold]
        return [_roundest_between(lower.high, upper.low) for lower, upper in pairwise(self.ranges)]

    def with_observations(self, observations: Iterable[tuple[float, int]]) -> "RelicOdds":
        """Return a copy whose ranges are widened to cover more (draw, relic) pairs."""
        ranges = {seen.relic: seen for seen in self.ranges}
        for draw, relic in observations:
            if relic in ranges:
                low, high, _ = ranges[relic]
                ranges[relic] = DrawRange(min(low, draw), max(high, draw), relic)
            else:
                ranges[relic] = DrawRange(draw, draw, relic)
        widened = replace(self, ranges=tuple(sorted(ranges.values())))
        return widened.with_threshold_from([self.threshold])  # the threshold may no longer fit

    def with_threshold_from(self, candidates: Iterable[float | None]) -> "RelicOdds":
        """Return a copy whose threshold is the first candidate that separates its two ranges.

        The copy has no threshold if no candidate does, or if there are not exactly two ranges.
        """
        if len(self.ranges) == 2:
            lower, upper = self.ranges
            for candidate in candidates:
                if candidate and lower.high < candidate <= upper.low:
                    return replace(self, threshold=candidate)
        return replace(self, threshold=None)

    def fits_rules(self, rules: Rules) -> bool:
        """Return whether the weights in the rules would have given every relic that was seen."""
        pick = rules.relics.pick
        return all(pick((), low) == pick((), high) == relic for low, high, relic in self.ranges)

    def favours_rules(self, rules: Rules) -> bool:
        """Return whether the rules' weights fit, and the game's page suggested no threshold."""
        return self.threshold is None and self.fits_rules(rules)

    def pick(self, rules: Rules, held: tuple[int, ...], draw: float) -> int | None:
        """Return the likeliest relic for a draw, or None if the observations are contradictory.

        The page's threshold is used if there is one. Otherwise the rules' weights are used if they
        fit, and the roundest boundaries if they do not.
        """
        if not self.is_consistent:
            return None
        if _should_use_rules(self, rules, held):
            return rules.relics.pick(held, draw)
        return self.ranges[bisect.bisect(self.boundaries, draw)].relic

    def is_certain(self, rules: Rules, held: tuple[int, ...], draw: float) -> bool:
        """Return whether all the boundaries that fit would give the same relic for this draw."""
        if not (self.ranges and self.is_consistent and _odds_apply(self, rules, held)):
            return False
        if len(self.ranges) == len(rules.relics.chances(())):
            # Every relic has been seen, so the outer ranges must extend to 0 and to 1.
            draw = min(max(draw, self.ranges[0].low), self.ranges[-1].high)
        return any(seen.low <= draw <= seen.high for seen in self.ranges)


def _odds_apply(odds: RelicOdds, rules: Rules, held: tuple[int, ...]) -> bool:
    """Return whether the ranges apply, which needs the same odds as a run's first relic has."""
    offer = rules.relics.chances(held)
    return offer == rules.relics.chances(()) and all(seen.relic in offer for seen in odds.ranges)


@functools.lru_cache(maxsize=1024)  # the planner picks a relic for every draw of the day
def _should_use_rules(odds: RelicOdds, rules: Rules, held: tuple[int, ...]) -> bool:
    return not _odds_apply(odds, rules, held) or odds.favours_rules(rules)


def _roundest_between(low: float, high: float) -> float:
    """Return the roundest fraction above `low` and up to `high`, preferring the middle."""
    middle = (low + high) / 2
    for denominators in _ROUND_DENOMINATORS:
        nearest = [round(middle * denominator) / denominator for denominator in denominators]
        inside = [fraction for fraction in nearest if low < fraction <= high]
        if inside:
            return min(inside, key=lambda fraction: abs(fraction - middle))
    return middle

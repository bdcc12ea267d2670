"""How a draw picks a relic, as far as the relics that were seen can show."""

import bisect
import functools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from yacht_sim.game.rules import Rules

_ROUND_FRACTIONS = ((2,), (10, 4), (3,), (20,), (100,), (10**4,))  # denominators, plainest first


class Span(NamedTuple):
    """The lowest and the highest draw that were seen to give a relic."""

    low: float
    high: float
    relic: int


@dataclass(frozen=True)
class RelicOdds:
    """Each relic has one stretch of the draws. Where it ends, between two spans, is not known."""

    spans: tuple[Span, ...] = ()
    pool: int = 0  # if the game takes the raw output modulo this, in place of a draw
    threshold: float | None = None  # where the game's page suggests that a stretch ends

    @property
    def possible(self) -> bool:
        return all(below.high < above.low for below, above in pairwise(self.spans))

    def seeing(self, picks: Iterable[tuple[float, int]]) -> "RelicOdds":
        """With more (draw, relic) pairs taken in."""
        spans = {span.relic: span for span in self.spans}
        for draw, relic in picks:
            low, high, _ = spans.get(relic, (draw, draw, relic))
            spans[relic] = Span(min(low, draw), max(high, draw), relic)
        return replace(self, spans=tuple(sorted(spans.values()))).hinted([self.threshold])

    def hinted(self, thresholds: Iterable[float | None]) -> "RelicOdds":
        """With the first of them that parts its only two spans, or else with none."""
        low, high = (self.spans[0].high, self.spans[1].low) if len(self.spans) == 2 else (0, 0)
        fitting = (at for at in thresholds if at and low < at <= high)
        return replace(self, threshold=next(fitting, None))

    def follow(self, rules: Rules) -> bool:
        """Whether the rules' own weights are the likeliest odds."""
        return self.threshold is None and self.agree_with(rules)

    def agree_with(self, rules: Rules) -> bool:
        """Whether the rules' own weights give every relic seen."""
        pick = rules.relics.pick
        return all(pick((), low) == pick((), high) == relic for low, high, relic in self.spans)

    def pick(self, rules: Rules, held: tuple[int, ...], draw: float) -> int | None:
        """By the page's threshold or the rules' weights if they fit, or else the roundest odds."""
        if not self.possible:
            return None
        if _rules_decide(self, rules, held):
            return rules.relics.pick(held, draw)
        return self.spans[bisect.bisect(self.cuts, draw)].relic

    def sure_of(self, rules: Rules, held: tuple[int, ...], draw: float) -> bool:
        """Whether all the odds that fit give the same relic for this draw."""
        if not (self.spans and self.possible and self._apply_to(rules, held)):
            return False
        if len(self.spans) == len(rules.relics.chances(())):  # no other relic can lie outside
            draw = min(max(draw, self.spans[0].low), self.spans[-1].high)
        return any(low <= draw <= high for low, high, _ in self.spans)

    @functools.cached_property
    def cuts(self) -> list[float]:
        if self.threshold:
            return [self.threshold]
        return [_roundest(below.high, above.low) for below, above in pairwise(self.spans)]

    def _apply_to(self, rules: Rules, held: tuple[int, ...]) -> bool:
        offer = rules.relics.chances(held)
        return offer == rules.relics.chances(()) and all(s.relic in offer for s in self.spans)


@functools.lru_cache(maxsize=1024)  # the planner asks for every draw on its tape
def _rules_decide(odds: RelicOdds, rules: Rules, held: tuple[int, ...]) -> bool:
    return not odds._apply_to(rules, held) or odds.follow(rules)


def _roundest(low: float, high: float) -> float:
    middle = (low + high) / 2
    for denominators in _ROUND_FRACTIONS:
        nearest = [round(middle * parts) / parts for parts in denominators]
        if inside := [cut for cut in nearest if low < cut <= high]:
            return min(inside, key=lambda cut: abs(cut - middle))
    return middle

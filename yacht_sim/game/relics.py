"""How relics are dealt when a stage is cleared."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose, fold
from yacht_sim.base.numbers import listed, whole
from yacht_sim.game.limits import MAX_OFFER, MAX_RELIC_KINDS, MAX_SCORE

DRAWS = ("random", "unique", "cycle", "none")


@dataclass(frozen=True, init=False)
class Relics:
    """A reading of the relic rule. A relic is known by its multiplier."""

    draw: str
    multipliers: tuple[int, ...]
    weights: tuple[float, ...]
    slots: int | None = None  # no more come once this many are held
    offer: int = 1  # this many are drawn, and the largest is taken

    def __init__(
        self,
        draw: str = "random",
        multipliers: Iterable[int] = (2, 3),
        weights: Iterable[float] | None = None,
        slots: int | None = None,
        offer: int = 1,
    ) -> None:
        kinds = read_relics(multipliers, "relics.multipliers")
        draw = choose(draw, DRAWS, "relic draw")
        if len(kinds) > MAX_RELIC_KINDS or not (kinds or draw == "none"):
            raise YachtError(
                f"relics.multipliers must list 1 to {MAX_RELIC_KINDS} relics, not {len(kinds)}. "
                'For no relics, set draw = "none".'
            )
        checked = (1,) * len(kinds) if weights is None else _read_weights(weights, len(kinds))
        if draw == "unique" and len(set(zip(kinds, checked, strict=True))) > len(set(kinds)):
            raise YachtError("unique relics that share a multiplier must share a weight too.")
        vars(self).update(
            draw=draw,
            multipliers=kinds,
            weights=checked,
            slots=None if fold(slots) == "none" else whole(slots, "relics.slots", 0, 10**6),
            offer=whole(offer, "relics.offer", 1, MAX_OFFER),
        )

    def on_offer(self, held: tuple[int, ...]) -> list[tuple[int, float]]:
        """The (relic, weight) pairs that the next clear draws from, in the order listed."""
        if self.draw == "none" or (self.slots is not None and len(held) >= self.slots):
            return []
        if self.draw == "cycle":
            return [(self.multipliers[len(held) % len(self.multipliers)], 1)]
        offer = list(zip(self.multipliers, self.weights, strict=True))
        if self.draw == "unique":
            weights = dict(offer)
            for relic in held:  # a player may name relics that these rules never deal
                if (pair := (relic, weights.get(relic, 0))) in offer:
                    offer.remove(pair)
        return [(relic, weight) for relic, weight in offer if weight]

    def chances(self, held: tuple[int, ...]) -> dict[int, float]:
        """The chance of each relic at the next clear."""
        offer = self._odds(held)
        total = sum(weight for _, weight in offer)
        chances = dict.fromkeys((relic for relic, _ in offer), 0.0)
        for relic, weight in offer:
            chances[relic] += weight / total
        return chances

    def pick(self, held: tuple[int, ...], draw: float) -> int:
        """The first relic on offer whose running weight exceeds `draw` times the total."""
        offer = self._odds(held)
        bar, running = draw * sum([weight for _, weight in offer]), 0.0
        for relic, weight in offer[:-1]:
            if (running := running + weight) > bar:
                return relic
        return offer[-1][0]

    def _odds(self, held: tuple[int, ...]) -> list[tuple[int, float]]:
        pairs = self.on_offer(held)
        return pairs if self.offer == 1 else _largest_of(self.offer, tuple(pairs))


@functools.lru_cache(maxsize=1024)
def _largest_of(count: int, pairs: tuple[tuple[int, float], ...]) -> list[tuple[int, float]]:
    """In fractions, because the difference of two near powers would lose its digits."""

    def none_above(most: int) -> Fraction:
        weights = [(relic, Fraction(weight)) for relic, weight in pairs]
        return (
            Fraction(sum(w for r, w in weights if r <= most), sum(w for _, w in weights)) ** count
        )

    odds = {relic: float(none_above(relic) - none_above(relic - 1)) for relic, _ in pairs}
    return [(relic, chance) for relic, chance in odds.items() if chance]


def fewest_holdings(relics: Relics, held: tuple[int, ...], clears: int) -> int:
    """At least this many sets of relics can be held within so many more clears."""
    if relics.draw != "random":
        return 1
    more = clears if relics.slots is None else max(min(clears, relics.slots - len(held)), 0)
    return math.comb(more + len(relics.chances(held)), more)


def read_relics(relics: object, what: str = "relics") -> tuple[int, ...]:
    """Multipliers, from a list or from text such as `2,3,2` or `x2 x3`."""
    return tuple(
        whole(
            item.lstrip("xX×") if isinstance(item, str) else item, f"each of {what}", 1, MAX_SCORE
        )
        for item in listed(relics, what)
    )


def _read_weights(weights: object, kinds: int) -> tuple[float, ...]:
    given = listed(weights, "relics.weights")
    if len(given) != kinds:
        raise YachtError(
            f"relics.weights lists {len(given)} and relics.multipliers lists {kinds}. "
            "Give one weight for each, or leave the weights out for equal chances."
        )
    try:
        numbers = [float(str(weight)) for weight in given]
    except ValueError:
        numbers = [math.nan]
    if numbers and not (all(0 <= weight <= 1e15 for weight in numbers) and any(numbers)):
        raise YachtError(f"relics.weights must be numbers from 0 to 1e15, not all 0, not {given}.")
    return tuple(int(weight) if weight.is_integer() else weight for weight in numbers)

"""The settings for how relics are dealt, and the chances that follow from them.

A stage's prize is a relic, which multiplies every later score and is named by its multiplier.
The game's guide does not say how one is chosen, so `Relics.draw` offers four readings:

    random   each relic is drawn by weight, and the same one may come again
    unique   the same, but each relic listed comes only once
    cycle    the relics come in the order listed, over and over
    none     there are no relics

Throughout, `held` is the relics that a run already has.
"""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_name, normalize_name
from yacht_sim.base.numbers import to_list, to_whole_number
from yacht_sim.game.limits import MAX_OFFER, MAX_RELIC_KINDS, MAX_SCORE

DRAWS = ("random", "unique", "cycle", "none")


@dataclass(frozen=True, init=False)
class Relics:
    """The settings for which relic a cleared stage earns. A relic is named by its multiplier.

    Attributes:
        draw: How a relic is chosen: `random`, `unique`, `cycle` or `none`.
        multipliers: The relics that there are.
        weights: The relative chance of each of `multipliers`.
        slots: No more relics come once this many are held. None means no limit.
        offer: This many are drawn, with replacement, and the largest is taken.
    """

    draw: str
    multipliers: tuple[int, ...]
    weights: tuple[float, ...]
    slots: int | None = None
    offer: int = 1

    def __init__(
        self,
        draw: str = "random",
        multipliers: Iterable[int] = (2, 3),
        weights: Iterable[float] | None = None,
        slots: int | None = None,
        offer: int = 1,
    ) -> None:
        multipliers = read_relics(multipliers, "relics.multipliers")
        draw = match_name(draw, DRAWS, "relic draw")
        kind_count = len(multipliers)
        if kind_count > MAX_RELIC_KINDS or (kind_count == 0 and draw != "none"):
            raise YachtError(
                f"relics.multipliers must list 1 to {MAX_RELIC_KINDS} relics, not {kind_count}. "
                'For no relics, set draw = "none".'
            )
        weights = (1,) * kind_count if weights is None else _read_weights(weights, kind_count)
        # A run remembers only the multipliers that it holds. If two unique relics differed only in
        # weight, it could not tell which of them was still to come.
        distinct_pairs = set(zip(multipliers, weights, strict=True))
        if draw == "unique" and len(distinct_pairs) > len(set(multipliers)):
            raise YachtError("unique relics that share a multiplier must share a weight too.")
        vars(self).update(  # the class is frozen, so its fields cannot be assigned
            draw=draw,
            multipliers=multipliers,
            weights=weights,
            slots=None
            if normalize_name(slots) == "none"
            else to_whole_number(slots, "relics.slots", 0, 10**6),
            offer=to_whole_number(offer, "relics.offer", 1, MAX_OFFER),
        )

    def on_offer(self, held: tuple[int, ...]) -> list[tuple[int, float]]:
        """Return the (relic, weight) pairs that the next clear draws from, in the order listed."""
        if self.draw == "none" or (self.slots is not None and len(held) >= self.slots):
            return []
        if self.draw == "cycle":
            return [(self.multipliers[len(held) % len(self.multipliers)], 1)]
        pairs = list(zip(self.multipliers, self.weights, strict=True))
        if self.draw == "unique":
            weight_of = dict(pairs)
            for relic in held:
                pair = (relic, weight_of.get(relic, 0))
                if pair in pairs:  # a player may name relics that these rules never deal
                    pairs.remove(pair)
        return [(relic, weight) for relic, weight in pairs if weight > 0]

    def chances(self, held: tuple[int, ...]) -> dict[int, float]:
        """Return the chance of each relic at the next clear; it is empty if none is due."""
        pairs = self._weights_of_being_taken(held)
        total_weight = sum(weight for _, weight in pairs)
        chances: dict[int, float] = {}
        for relic, weight in pairs:  # a multiplier may be listed more than once
            chances[relic] = chances.get(relic, 0.0) + weight / total_weight
        return chances

    def pick(self, held: tuple[int, ...], draw: float) -> int:
        """Return the relic that a random number from 0 to 1 picks.

        `draw` is that number. The relics' weights are added up in order, and the relic picked is
        the first that takes the sum above `draw` times the total weight.
        """
        pairs = self._weights_of_being_taken(held)
        threshold = draw * sum([weight for _, weight in pairs])
        running_weight = 0.0
        for relic, weight in pairs[:-1]:
            running_weight += weight
            if running_weight > threshold:
                return relic
        last_relic, _ = pairs[-1]
        return last_relic

    def _weights_of_being_taken(self, held: tuple[int, ...]) -> list[tuple[int, float]]:
        """Return (relic, weight) pairs that allow for taking the largest of several draws."""
        pairs = self.on_offer(held)
        return pairs if self.offer == 1 else _chances_of_being_largest(self.offer, tuple(pairs))


@functools.lru_cache(maxsize=1024)
def _chances_of_being_largest(
    draw_count: int, pairs: tuple[tuple[int, float], ...]
) -> list[tuple[int, float]]:
    """Return each relic with its chance of being the largest of `draw_count` draws by weight.

    It works in fractions, because subtracting two nearly equal floats would lose their digits.
    """
    total_weight = sum(Fraction(weight) for _, weight in pairs)

    def chance_that_none_exceeds(limit: int) -> Fraction:
        weight_up_to_limit = sum(Fraction(weight) for relic, weight in pairs if relic <= limit)
        return Fraction(weight_up_to_limit, total_weight) ** draw_count

    chances = {
        relic: float(chance_that_none_exceeds(relic) - chance_that_none_exceeds(relic - 1))
        for relic, _ in pairs
    }
    return [(relic, chance) for relic, chance in chances.items() if chance > 0]


def min_relic_set_count(relics: Relics, held: tuple[int, ...], clears: int) -> int:
    """Return a lower bound on how many different sets of relics can be held within `clears` clears.

    The solver must work out every set of relics separately. This quick bound lets it refuse rules
    that have too many, without listing the sets first.
    """
    if relics.draw != "random":
        return 1
    new_relics = clears
    if relics.slots is not None:
        free_slots = relics.slots - len(held)
        new_relics = max(min(clears, free_slots), 0)
    # This counts the multisets of up to `new_relics` items, of this many kinds.
    kind_count = len(relics.chances(held))
    return math.comb(new_relics + kind_count, new_relics)


def read_relics(relics: object, what: str = "relics") -> tuple[int, ...]:
    """Read multipliers from a list, or from text such as `2,3,2` or `x2 x3`.

    `what` is how an error message names the value.
    """
    multipliers = []
    for item in to_list(relics, what):
        number = item.lstrip("xX×") if isinstance(item, str) else item
        multipliers.append(to_whole_number(number, f"each of {what}", 1, MAX_SCORE))
    return tuple(multipliers)


def _read_weights(weights: object, kind_count: int) -> tuple[float, ...]:
    """Check the weights. Whole ones are returned as ints, so that a file shows 2 and not 2.0."""
    given = to_list(weights, "relics.weights")
    if len(given) != kind_count:
        raise YachtError(
            f"relics.weights lists {len(given)} and relics.multipliers lists {kind_count}. "
            "Give one weight for each, or leave the weights out for equal chances."
        )
    message = f"relics.weights must be numbers from 0 to 1e15, not all 0, not {given}."
    try:
        numbers = [float(str(weight)) for weight in given]  # by way of text, so that True fails
    except ValueError:
        raise YachtError(message) from None
    in_range = all(0 <= weight <= 1e15 for weight in numbers)
    all_zero = set(numbers) == {0}
    if not in_range or all_zero:
        raise YachtError(message)
    return tuple(int(weight) if weight.is_integer() else weight for weight in numbers)

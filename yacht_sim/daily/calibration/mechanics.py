"""What the evidence says of how a run uses the stream: kept dice, and relics."""

import math
from dataclasses import dataclass, field, replace

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import joined, odds, plural
from yacht_sim.daily.calibration.evidence import Sighting
from yacht_sim.daily.day import Day
from yacht_sim.daily.draws import Draws
from yacht_sim.daily.recipe import Recipe
from yacht_sim.daily.source import Known
from yacht_sim.game.engine import with_relic

# Seven two-way relics are all that one day can show, and they must be enough.
_CONVINCING = 0.05


@dataclass
class Mechanics:
    draws: Draws = field(default_factory=Draws)
    settled: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)


def settle(days: dict[Sighting, Recipe], uses: list[Draws]) -> Mechanics:
    """`uses` are the ways of using the stream that fit every die; the first is the likeliest."""
    found = Mechanics(uses[0])
    kept = "kept dice use up draws" if uses[0].kept_dice_draw else "kept dice use no draws"
    if len({use.kept_dice_draw for use in uses}) == 1:
        found.settled.append(f"{kept}.")
    else:
        found.assumed.append(f"{kept}. A record with a partial keep would settle it.")
    if any(sighting.rules.relics.on_offer(()) for sighting in days):
        _settle_relics(found, days, [u for u in uses if u.kept_dice_draw == uses[0].kept_dice_draw])
    return found


def _settle_relics(found: Mechanics, days: dict[Sighting, Recipe], uses: list[Draws]) -> None:
    luck = math.prod(_chance(sighting, sighting.relics) for sighting in days)
    guesses = {guess: luck for use in uses for guess in _guesses(use, days)}
    if not uses[0].per_relic and len(days) > 1:
        longest = max(days, key=lambda sighting: len(sighting.relics))
        repeated = replace(uses[0], relics="fixed-order", relic_order=longest.relics)
        if sum(bool(sighting.relics) for sighting in days) > 1:
            guesses.setdefault(repeated, luck / _chance(longest, longest.relics))
    fitting = [guess for guess in guesses if all(_deals(guess, *day) for day in days.items())]
    seen = plural(sum(len(sighting.relics) for sighting in days), "relic")
    if not fitting:
        if uses[0].per_relic:
            found.assumed.append(
                f"{_describe(uses[0])}, which the dice show; but the relics seen are not those "
                "that the draws pick. Try rules that list the multipliers in another order."
            )
        else:
            found.draws = replace(uses[0], relics="unknown")
            found.assumed.append(
                f"relics are at fair odds, as no known way of drawing them gives the {seen} "
                "seen. State a day's relics with --relics."
            )
        return
    found.draws = best = fitting[0]
    coincidence = min(1.0, len(guesses) * guesses[best])
    if best.per_relic and len(uses) == 1:
        found.settled.append(f"{_describe(best)}.")
    elif coincidence <= _CONVINCING and all(guess.relics == best.relics for guess in fitting):
        found.settled.append(f"{_describe(best)} (chance of coincidence: {odds(coincidence)}).")
    else:
        found.assumed.append(f"{_describe(best)}. A record of a whole run may settle it.")


def _guesses(use: Draws, days: dict[Sighting, Recipe]) -> list[Draws]:
    if use.per_relic:
        return [use]
    tweaks = [t for t in ("", ":relics", "+1") if all(r.takes(t) for r in days.values())]
    listed = next(iter(days)).rules.relics.multipliers
    return [replace(use, relic_seed=tweak) for tweak in tweaks] + [
        replace(use, relics="fixed-order", relic_order=order) for order in (listed, listed[::-1])
    ]


def _deals(draws: Draws, sighting: Sighting, recipe: Recipe) -> bool:
    day = Day(sighting.date, sighting.rules, Known(recipe=recipe), draws)
    positions = sighting.relic_positions(draws) if draws.per_relic else [0] * sighting.rules.stages
    held: tuple[int, ...] = ()
    for relic, position in zip(sighting.relics[: day.rules.stages - 1], positions, strict=False):
        try:
            if day.rules.relics.on_offer(held) and day.known_relic(held, position) != relic:
                return False
        except YachtError:  # an order that these rules could not deal
            return False
        held = with_relic(held, relic)
    return True


def _chance(sighting: Sighting, relics: tuple[int, ...]) -> float:
    chances = sighting.rules.relics.chances
    return math.prod(chances(relics[:n]).get(relic, 1) for n, relic in enumerate(relics))


def _describe(draws: Draws) -> str:
    if draws.per_relic:
        return "each relic takes a draw from the dice stream"
    if draws.relic_order:
        return f"relics come in the fixed order {joined(draws.relic_order, ',')}, repeating"
    seeded = f"with '{draws.relic_seed}'" if draws.relic_seed else "as in the default recipe"
    return f"relics come from a stream of their own, seeded {seeded}"

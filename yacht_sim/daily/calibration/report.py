"""What the theories still alive agree on, and what they leave open, in words."""

import datetime as dt
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from yacht_sim.base.dates import add_days
from yacht_sim.base.wording import joined, plural
from yacht_sim.daily.evidence.sighting import Sighting
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.evidence.untested import untested
from yacht_sim.daily.recipes.layout import Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.theory import Theory
from yacht_sim.game.rules import Rules

_DAYS_COMPARED = 400
_LATER = {"stage": "a later stage", "play": "a stage's later plays", "roll": "rerolls"}


@dataclass
class Report:
    settled: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    slips: list[str] = field(default_factory=list)

    def add(self, agreed: bool, claim: str, test: str) -> None:
        if agreed:
            self.settled.append(f"{claim}.")
        else:
            self.assumed.append(f"{claim}. {test}.")


class Finding(NamedTuple):
    status: str
    summary: str
    source: Knowledge
    report: Report
    next_steps: tuple[str, ...] = ()


def report(theories: Sequence[Theory], evidence: Sequence[Sighting], rules: Rules) -> Report:
    best, found = theories[0], Report()
    layouts = [theory.layout for theory in theories]
    if isinstance(best.supply, Recipe):
        found.assumed += _about_the_recipe(best, theories, evidence)
    agreed = len({_seeding(layout) for layout in layouts}) == 1
    if not (agreed and isinstance(best.supply, Recipe)):  # or else the summary has said it
        found.add(
            agreed, _seeding(best.layout), "A run with other keeps and more plays would test it"
        )
    found.add(
        len({layout.kept_dice_draw for layout in layouts}) == 1,
        f"kept dice use {'up' if best.layout.kept_dice_draw else 'no'} draws",
        "A record with a partial keep would settle it",
    )
    if len(rules.relics.chances(())) > 1 and isinstance(best.supply, Recipe):
        _about_relics(found, theories, sum(len(one.relics) for one in evidence), rules)
    return found


def _seeding(layout: Layout) -> str:
    if not layout.counters:
        return "one stream serves the run"
    *outer, last = layout.counters
    within = f", counted within the {outer[-1]}" if outer and not layout.running_on else ""
    return f"each {last} is seeded afresh{within}"


def _about_the_recipe(
    best: Theory, theories: Sequence[Theory], evidence: Sequence[Sighting]
) -> Iterator[str]:
    recipe = best.supply
    assert isinstance(recipe, Recipe)
    rivals = {t.supply: t for t in reversed(theories) if t.supply != recipe and t.date == best.date}
    shifts = {
        one.date.day_shift for one in (recipe, *rivals) if isinstance(one, Recipe) and one.date
    }
    if shifts - {0}:
        shifted = recipe.date and recipe.date.day_shift
        yield (
            "the game's date was a day off yours, so it keeps another zone's time. "
            + ("Dates are shifted to match" if shifted else "Dates here are the game's")
            + "; if its dice change at another hour than your midnight, use --tz."
        )
    elif rivals and not best.date:
        last = max(sighting.date for sighting in evidence)
        if parting := _parting(best, list(rivals.values())[::-1], last):
            date, rival = parting
            assert isinstance(rival.supply, Recipe)
            yield (
                "this recipe, though another fits as well "
                f"({rival.supply.describe(rival.layout.counters)}). They first differ on {date}; "
                "dice from that day would settle it."
            )
    if doubts := untested(best, evidence):
        parts = joined((_LATER[name] for name in doubts), " and ")
        test = "A whole run would tell"
        if list(doubts) == ["play"]:
            test = "A run in which a stage takes several plays would tell"
        yield f"the recipe holds for {parts}, of which too little was seen. {test}."


def _parting(best: Theory, rivals: list[Theory], last: dt.date) -> tuple[dt.date, Theory] | None:
    def opening(theory: Theory, date: dt.date) -> bytes:
        streams = theory.layout.streams(Rules(), 1, 15)
        return theory.supply.faces(theory.supply.outputs(date, streams)).tobytes()

    alike = [rival for rival in rivals if opening(rival, last) == opening(best, last)]
    for offset in chain(range(1, _DAYS_COMPARED), range(-1, -_DAYS_COMPARED, -1)) if alike else ():
        ours = opening(best, date := add_days(last, offset))
        if rival := next((one for one in alike if opening(one, date) != ours), None):
            return date, rival
    return None


def _about_relics(found: Report, theories: Sequence[Theory], seen: int, rules: Rules) -> None:
    best, odds = theories[0], theories[0].relic_odds
    if best.layout.relics == "unknown" or (odds and not odds.possible):
        found.assumed.append(
            f"relics are at fair odds, as no known way of drawing them is singled out by the "
            f"{plural(seen, 'relic')} seen. Whole runs of more days may settle it."
        )
        return
    claim = {
        "dice-stream": "each relic takes a draw from the dice stream",
        "next-seed": "each relic takes the next seed of the dice's",
        "fixed-order": f"relics come in the fixed order {joined(best.relic_order, ',')}, repeating",
        "own-stream": "relics come from a stream of their own",
    }[best.layout.relics]
    if odds and len(odds.spans) > 1 and not odds.pool:
        below, above, *_ = odds.spans
        own = rules.relics.chances(()).get(below.relic) if odds.follow(rules) else odds.cuts[0]
        low, high = math.floor(100 * below.high), math.ceil(100 * above.low)
        claim += f", and about {own:.0%} of them are x{below.relic}"
        claim += f" (any share from {low}% to {high}% fits)"
    ways = {(t.layout.relics, t.relic_order) for t in theories}
    own_streams = {t.relic_recipe for t in theories if t.supply == best.supply}
    found.add(len(ways) == len(own_streams) == 1, claim, "Whole runs of more days may settle it")

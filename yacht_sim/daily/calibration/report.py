"""What the theories still alive agree on, and what they leave open, in words."""

import datetime as dt
import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from yacht_sim.base.dates import add_days
from yacht_sim.base.wording import joined, plural
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import LATER, day_off, untested
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.game.dice import Faces
from yacht_sim.game.rules import Rules

_DAYS_COMPARED = 400
_MORE_DAYS = "Whole runs of more days may settle it"


class _Claim(NamedTuple):
    words: str
    test: str  # what would settle it, or nothing if it is settled


def report(
    hypotheses: Sequence[Hypothesis], evidence: Sequence[ObservedRun], rules: Rules
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What is settled, and what is assumed."""
    best, claims = hypotheses[0], list(_about_the_recipe(hypotheses, evidence))
    seedings = {hypothesis.layout.seeding for hypothesis in hypotheses}
    if len(seedings) > 1 or not best.recipe:  # or else the summary has said it
        test = "A run with other keeps and more plays would test it"
        claims.append(_Claim(best.layout.seeding, test * (len(seedings) > 1)))
    keepings = {hypothesis.layout.keeping for hypothesis in hypotheses}
    if best.recipe:
        test = "A record with a partial keep would settle it"
    else:  # with no recipe, only runs that overlap show what a keep does
        test = "Two records of one day, with different partial keeps, may settle it"
    claims.append(_Claim(best.layout.keeping, test * (len(keepings) > 1)))
    if len(rules.relics.chances(())) > 1 and best.recipe:
        claims.append(_about_relics(hypotheses, sum(len(run.relics) for run in evidence), rules))
    settled = tuple(f"{words}." for words, test in claims if not test)
    return settled, tuple(f"{words}. {test}." for words, test in claims if test)


def _about_the_recipe(
    hypotheses: Sequence[Hypothesis], evidence: Sequence[ObservedRun]
) -> Iterator[_Claim]:
    best = hypotheses[0]
    if any(hypothesis.day_shift for hypothesis in hypotheses):
        offs = (day_off(run, best) for run in evidence)
        dates = "Dates are shifted to match" if best.day_shift else "Dates here are the game's"
        yield _Claim(
            next(filter(None, offs), "the game's date was a day off yours")
            + ", so it is misdated or the game keeps another zone's time",
            f"{dates}; if its dice change at another hour than your midnight, use --tz",
        )
    elif best.recipe and not best.date:
        rivals = {
            t.draw_source: t for t in reversed(hypotheses) if t.draw_source != best.draw_source
        }
        for date, rival in _partings(best, [*rivals.values()][::-1], max(r.date for r in evidence)):
            assert rival.recipe
            yield _Claim(
                f"this recipe, though another fits as well ({rival.recipe.describe(rival.layout)})",
                f"They first differ on {date}; dice from that day would settle it",
            )
            break
    if doubts := list(untested(best, evidence)):
        run = "A run in which a stage takes several plays" if doubts == ["play"] else "A whole run"
        parts = joined((LATER[name] for name in doubts), " and ")
        yield _Claim(
            f"the recipe holds for {parts}, of which too little was seen", f"{run} would tell"
        )


def _partings(
    best: Hypothesis, rivals: list[Hypothesis], last: dt.date
) -> Iterator[tuple[dt.date, Hypothesis]]:
    def opening(hypothesis: Hypothesis, date: dt.date) -> Faces:
        return hypothesis.draw_source.roll(date, hypothesis.layout.streams(Rules(), 1, 15))

    alike = [rival for rival in rivals if opening(rival, last) == opening(best, last)]
    for offset in chain(range(1, _DAYS_COMPARED), range(-1, -_DAYS_COMPARED, -1)) if alike else ():
        ours = opening(best, date := add_days(last, offset))
        yield from ((date, rival) for rival in alike if opening(rival, date) != ours)


def _about_relics(hypotheses: Sequence[Hypothesis], seen: int, rules: Rules) -> _Claim:
    best, odds = hypotheses[0], hypotheses[0].relic_odds
    if best.layout.relics == "unknown" or (odds and not odds.possible):
        reason = f"no known way of drawing them is singled out by the {plural(seen, 'relic')} seen"
        return _Claim(f"relics come at random, as {reason}", _MORE_DAYS)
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
    ways = {(t.layout.relics, t.relic_order) for t in hypotheses}
    own_streams = {t.relic_recipe for t in hypotheses if t.draw_source == best.draw_source}
    return _Claim(claim, "" if len(ways) == len(own_streams) == 1 else _MORE_DAYS)

"""Say in words what the hypotheses that fit agree on, and what they leave open.

This is the end of a calibration, which guesses the game's random generator. A hypothesis is one
complete guess. Its recipe turns a date into random numbers, and its layout says which number
becomes which die or relic. The hypotheses arrive with the likeliest first.

A claim is settled if they all agree on it. Otherwise the likeliest one's claim is assumed, and
comes with advice on how to test it.
"""

import datetime as dt
import math
from collections.abc import Sequence
from typing import NamedTuple

from yacht_sim.base.dates import add_days
from yacht_sim.base.wording import format_count, join_items
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.trust import LATER_ROLLS, describe_day_off, untested_counters
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.game.dice import Faces
from yacht_sim.game.rules import Rules

_DAYS_COMPARED = 400  # before and after the last run, to find where two recipes differ
_DICE_COMPARED = 15
_MORE_DAYS = "Whole runs of more days may settle it"


class _Claim(NamedTuple):
    text: str
    how_to_test: str = ""  # empty if it is settled


def settled_and_assumed(
    hypotheses: Sequence[Hypothesis], runs: Sequence[ObservedRun], rules: Rules
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the sentences that are settled, and those that are assumed."""
    possible_claims = [
        _about_dates(hypotheses, runs) or _about_other_recipes(hypotheses, runs),
        _about_untested_counters(hypotheses[0], runs),
        _about_seeding(hypotheses),
        _about_keeps(hypotheses),
        _about_relics(hypotheses, runs, rules),
    ]
    claims = [claim for claim in possible_claims if claim]
    settled = tuple(f"{text}." for text, how_to_test in claims if not how_to_test)
    assumed = tuple(f"{text}. {how_to_test}." for text, how_to_test in claims if how_to_test)
    return settled, assumed


def _about_dates(hypotheses: Sequence[Hypothesis], runs: Sequence[ObservedRun]) -> _Claim | None:
    """Warn if some hypothesis fits only by taking the game's date to differ from the player's."""
    if not any(hypothesis.day_shift for hypothesis in hypotheses):
        return None
    likeliest = hypotheses[0]
    symptom = describe_day_off(runs, likeliest) or "the game's date was a day off yours"
    dates = "Dates are shifted to match" if likeliest.day_shift else "Dates here are the game's"
    return _Claim(
        f"{symptom}, so it is misdated or the game keeps another zone's time",
        f"{dates}; if its dice change at another hour than your midnight, use --tz",
    )


def _about_other_recipes(
    hypotheses: Sequence[Hypothesis], runs: Sequence[ObservedRun]
) -> _Claim | None:
    """Name a date on which another recipe that fits would deal other dice: the next, if any."""
    likeliest = hypotheses[0]
    if not likeliest.recipe or likeliest.date:
        return None
    last_date = max(run.date for run in runs)
    alternatives = [
        alternative
        for alternative in _one_per_other_recipe(hypotheses)
        if _first_dice(alternative, last_date) == _first_dice(likeliest, last_date)
    ]
    if not alternatives:
        return None
    for offset in [*range(1, _DAYS_COMPARED), *range(-1, -_DAYS_COMPARED, -1)]:
        date = add_days(last_date, offset)
        dice = _first_dice(likeliest, date)
        for alternative in alternatives:
            if _first_dice(alternative, date) != dice:
                assert alternative.recipe
                other = alternative.recipe.describe(alternative.layout)
                return _Claim(
                    f"this recipe, though another fits as well ({other})",
                    f"They first differ on {date}; dice from that day would settle it",
                )
    return None


def _one_per_other_recipe(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Return the likeliest hypothesis of each recipe but the best one."""
    # A later entry overwrites an earlier one, so going in reverse leaves each recipe's likeliest.
    by_recipe = {hypothesis.recipe: hypothesis for hypothesis in reversed(hypotheses)}
    del by_recipe[hypotheses[0].recipe]
    return list(reversed(by_recipe.values()))


def _first_dice(hypothesis: Hypothesis, date: dt.date) -> Faces:
    streams = hypothesis.layout.streams(Rules(), 1, _DICE_COMPARED)
    return hypothesis.draw_source.stream_faces(date, streams)


def _about_untested_counters(best: Hypothesis, runs: Sequence[ObservedRun]) -> _Claim | None:
    """Name the kinds of roll of which too little was seen to tell whether the game reseeds there.

    A counter is the number of the stage, play or roll, which a game may mix into its seed.
    """
    counters = list(untested_counters(best, runs))
    if not counters:
        return None
    rolls = join_items((LATER_ROLLS[counter] for counter in counters), " and ")
    run = "A run in which a stage takes several plays" if counters == ["play"] else "A whole run"
    return _Claim(
        f"the recipe holds for {rolls}, of which too little was seen", f"{run} would tell"
    )


def _about_seeding(hypotheses: Sequence[Hypothesis]) -> _Claim | None:
    likeliest = hypotheses[0]
    if len({hypothesis.layout.seeding_description for hypothesis in hypotheses}) > 1:
        return _Claim(
            likeliest.layout.seeding_description,
            "A run with other keeps and more plays would test it",
        )
    if likeliest.recipe:
        return None  # the recipe's own description says how it seeds
    return _Claim(likeliest.layout.seeding_description)


def _about_keeps(hypotheses: Sequence[Hypothesis]) -> _Claim:
    likeliest = hypotheses[0]
    if len({hypothesis.layout.keeping_description for hypothesis in hypotheses}) == 1:
        return _Claim(likeliest.layout.keeping_description)
    if likeliest.recipe:
        return _Claim(
            likeliest.layout.keeping_description, "A record with a partial keep would settle it"
        )
    # With no recipe, only runs that overlap can show what a keep does.
    test = "Two records of one day, with different partial keeps, may settle it"
    return _Claim(likeliest.layout.keeping_description, test)


def _about_relics(
    hypotheses: Sequence[Hypothesis], runs: Sequence[ObservedRun], rules: Rules
) -> _Claim | None:
    likeliest = hypotheses[0]
    if not likeliest.recipe or len(rules.relics.chances(())) < 2:
        return None
    odds = likeliest.relic_odds
    if likeliest.layout.relics == "unknown" or (odds and not odds.is_consistent):
        seen = format_count(sum(len(run.relics) for run in runs), "relic")
        reason = f"no known way of drawing them is singled out by the {seen} seen"
        return _Claim(f"relics come at random, as {reason}", _MORE_DAYS)
    order = join_items(likeliest.relic_order, ",")
    text = {
        "dice-stream": "each relic takes a draw from the dice stream",
        "next-seed": "each relic takes the next seed of the dice's",
        "fixed-order": f"relics come in the fixed order {order}, repeating",
        "own-stream": "relics come from a stream of their own",
    }[likeliest.layout.relics]
    if odds and len(odds.ranges) > 1 and not odds.modulus:
        text += f", and {_describe_odds(odds, rules)}"
    methods = {(hypothesis.layout.relics, hypothesis.relic_order) for hypothesis in hypotheses}
    relic_recipes = {
        hypothesis.relic_recipe
        for hypothesis in hypotheses
        if hypothesis.recipe == likeliest.recipe
    }
    if len(methods) == 1 and len(relic_recipes) == 1:
        return _Claim(text)
    return _Claim(text, _MORE_DAYS)


def _describe_odds(odds: RelicOdds, rules: Rules) -> str:
    """Say how common the relic of the lowest draws is, and which other shares would fit."""
    lowest, next_lowest = odds.ranges[:2]
    share = (
        rules.relics.chances(()).get(lowest.relic)
        if odds.favours_rules(rules)
        else odds.boundaries[0]
    )
    least = math.floor(100 * lowest.high)
    most = math.ceil(100 * next_lowest.low)
    return (
        f"about {share:.0%} of them are x{lowest.relic} (any share from {least}% to {most}% fits)"
    )

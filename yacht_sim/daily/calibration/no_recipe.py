"""What can still be said and done when no recipe fits."""

from itertools import product

import numpy as np

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import plural
from yacht_sim.daily.calibration.evidence import Case
from yacht_sim.daily.calibration.report import Finding, Report, report
from yacht_sim.daily.calibration.scouting import best_scout
from yacht_sim.daily.calibration.search import (
    EVERYTHING,
    Search,
)
from yacht_sim.daily.calibration.seeds import DICE_FOR_A_SEARCH, enough_for_a_search
from yacht_sim.daily.evidence.pooling import pool
from yacht_sim.daily.evidence.sighting import dates_text
from yacht_sim.daily.recipes.layout import LAYOUTS
from yacht_sim.daily.recipes.theory import outputs_at

_OVERLAP_TO_EXCUSE_A_SLIP = 10
_DICE_TO_SUSPECT_THE_REST = 12


def _check_no_contradiction(case: Case) -> None:
    """Refuse runs of one date that no layout could have dealt, even with a slip here and there."""
    best, *_ = pool(case.sightings)
    for (one, die), (other, its) in best.clashes.values():
        if best.overlap < _OVERLAP_TO_EXCUSE_A_SLIP * len(best.clashes):
            raise YachtError(
                f"{one.date} is given twice, with dice that no game could deal: "
                f"{one.name_die(die)} is a {one.dice[die]}, and {other.name_die(its)} is a "
                f"{other.dice[its]}. Correct one, or check their dates."
            )


def no_recipe(case: Case, search: Search) -> Finding:
    source, longest = case.evidence, len(search.trial.anchor.dice)
    if not case.sightings:
        raise YachtError("that source keeps no dice, and its recipe no longer fits. Give dice.")
    _check_no_contradiction(case)
    if not enough_for_a_search(search.trial):
        summary = f"Too few dice: {plural(longest, 'die', 'dice')} cannot single out a recipe."
        step = (
            f"Give at least {DICE_FOR_A_SEARCH} dice from one day: {DICE_FOR_A_SEARCH - longest} "
            "more. Write down every roll from left to right."
        )
        return Finding("too-few-dice", summary, source, Report(), (step,))
    days = source.days(max(sighting.date for sighting in case.sightings), case.rules)
    words = report([day.theory for day in days], case.sightings, case.rules)
    words.slips = [
        f"{one.name_die(die)} or {other.name_die(its)} was mistyped, so that die is not used."
        for (one, die), (other, its) in pool(case.sightings)[0].clashes.values()
    ]
    steps = [
        *_suspects(search),
        "Check the dice: they must start at the run's first roll, each roll from left to right. "
        "If you kept any, give a run record instead.",
        *["Allow the search of every state."] * (search.depth < EVERYTHING),
        *["Save the game's page from your browser, and give it with --page."]
        * (not search.trial.plainness.clues.texts),
        "The dice are the same for everyone, so you can still plan on those that were seen: "
        "yacht-sim today --source with the saved file, or yacht-sim today --dice DICE",
        best_scout(days),
    ]
    summary = f"No match: no recipe that was tried deals the dice of {dates_text(case.sightings)}."
    return Finding("no-match", summary, source, words, tuple(steps))


def _suspects(search: Search) -> list[str]:
    """A plain recipe that deals the start of the evidence points at where it goes wrong."""
    anchor, right = search.trial.anchor, [0]
    for recipe, layout in product(search.near_misses, LAYOUTS):
        if len(recipe.first) == len(layout.counters):
            dealt = recipe.faces(outputs_at(recipe, anchor.date, anchor.placed(layout).dice))
            right.append(int(np.append(dealt == anchor.dice[: len(dealt)], False).argmin()))
    if (count := max(right)) < _DICE_TO_SUSPECT_THE_REST:
        return []
    rest = "the other runs" if count == len(anchor.dice) else f"from {anchor.name_die(count)} on"
    return [f"The first {count} dice of {anchor.date} fit a recipe. Check {rest}."]

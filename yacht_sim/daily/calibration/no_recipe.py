"""What can still be said and done when no recipe fits."""

from collections.abc import Iterator, Sequence
from itertools import product

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.calibration.scouting import best_scout
from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.pooling import pool
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.find_recipes import SearchResult
from yacht_sim.daily.seed_search.search import EVERYTHING

_OVERLAP_TO_EXCUSE_A_SLIP = 10
_DICE_TO_SUSPECT_THE_REST = 12


def clashes(runs: Sequence[ObservedRun]) -> tuple[str, ...]:
    """Where runs of one date differ. They are refused if that is too often to be slips."""
    best, *_ = pool(runs)
    for (one, die), (other, its) in best.clashes.values():
        if best.overlap < _OVERLAP_TO_EXCUSE_A_SLIP * len(best.clashes):
            raise YachtError(
                f"{one.date} is given twice, with dice that no game could deal: "
                f"{one.name_die(die)} is a {one.dice[die]}, and {other.name_die(its)} is a "
                f"{other.dice[its]}. Correct one, or check their dates."
            )
    return tuple(
        f"{one.name_die(die)} or {other.name_die(its)} was mistyped, so that die is not used."
        for (one, die), (other, its) in best.clashes.values()
    )


def what_to_try(
    result: SearchResult, clues: Clues, depth: int, days: Sequence[Day]
) -> Iterator[str]:
    run, right = result.first_run, 0
    # A likely recipe that deals the start of the evidence points at where that goes wrong.
    for recipe, layout in product(result.near_misses, LAYOUTS):
        if len(recipe.first) == layout.key_size:
            wrong = check(Hypothesis(recipe, layout), run).wrong_dice
            right = max(right, wrong[0].at if wrong else len(run.placed(layout).dice))
    if right >= _DICE_TO_SUSPECT_THE_REST:
        rest = "the other runs" if right == len(run.dice) else f"from {run.name_die(right)} on"
        yield f"The first {right} dice of {run.date} fit a recipe. Check {rest}."
    order = "Check the dice: they must start at the run's first roll, each roll from left to right."
    yield order if run.run else f"{order} If you kept any, give a run record instead."
    if depth < EVERYTHING:
        yield "Allow the search of every state."
    if not (clues.texts or clues.warning):
        yield "Save the game from your browser as a HAR file, and give it with --page."
    yield (
        "The dice are the same for everyone, so you can still plan on those that were seen: "
        "yacht-sim today --source with the saved file, or yacht-sim today --dice DICE"
    )
    yield best_scout(days)

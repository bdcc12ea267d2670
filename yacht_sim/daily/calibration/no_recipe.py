"""What to tell a player when no recipe fits their dice.

A recipe is a guess at how the game turns a date into dice. When the search for one fails, the cause
may be a typing mistake, so this module looks for signs of one and suggests what to try next.
"""

from collections.abc import Iterator, Sequence

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.pooling import pool_runs
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.find_recipes import SearchResult
from yacht_sim.daily.seed_search.search import EVERYTHING

# A die on which two runs differ counts as a typing mistake only if they agree on this many.
_AGREEMENTS_PER_TYPO = 10
# A recipe that deals this many dice and then fails is probably right, and the later dice wrong.
_DICE_TO_SUSPECT_THE_REST = 12

_CHECK_THE_ORDER = (
    "Check the dice: they must start at the run's first roll, each roll from left to right."
)
_PLAN_ON_DICE_SEEN = (
    "The dice are the same for everyone, so you can still plan on those that were seen: "
    "yacht-sim today --source with the saved file, or yacht-sim today --dice DICE"
)
_SEE_MORE_DICE = (
    "To learn more of a day's dice, record two more runs of it. In one, reroll all five dice at "
    "every chance, which shows the most dice. In the other, keep the two leftmost dice at every "
    "reroll, which shows what a keep does. Save both onto the same file."
)


def describe_contradictions(runs: Sequence[ObservedRun]) -> tuple[str, ...]:
    """Return a sentence for each die on which two runs of one date differ.

    The runs are refused if they differ too often for that to be a typing mistake.
    """
    likeliest = pool_runs(runs)[0]
    too_many = likeliest.overlap < _AGREEMENTS_PER_TYPO * len(likeliest.clashes)
    sentences = []
    for (run, index), (other_run, other_index) in likeliest.clashes.values():
        die, other_die = run.name_die(index), other_run.name_die(other_index)
        if too_many:
            raise YachtError(
                f"{run.date} is given twice, with dice that no game could deal: {die} is a "
                f"{run.dice[index]}, and {other_die} is a {other_run.dice[other_index]}. Correct "
                "one, or check their dates."
            )
        sentences.append(f"{die} or {other_die} was mistyped, so that die is not used.")
    return tuple(sentences)


def suggest_next_steps(result: SearchResult, clues: Clues, depth: int) -> Iterator[str]:
    observed = result.first_run
    dice_right = _most_dice_dealt(result)
    if dice_right >= _DICE_TO_SUSPECT_THE_REST:
        if dice_right == len(observed.dice):
            suspect = "the other runs"
        else:
            suspect = f"from {observed.name_die(dice_right)} on"
        yield f"The first {dice_right} dice of {observed.date} fit a recipe. Check {suspect}."
    if observed.run:
        yield _CHECK_THE_ORDER
    else:
        yield f"{_CHECK_THE_ORDER} If you kept any, give a run record instead."
    if depth < EVERYTHING:
        yield "Allow the search of every state."
    if not (clues.texts or clues.warning):
        yield "Save the game from your browser as a HAR file, and give it with --page."
    yield _PLAN_ON_DICE_SEEN
    yield _SEE_MORE_DICE


def _most_dice_dealt(result: SearchResult) -> int:
    """Return how far into the first run the best of the recipes that nearly fit gets."""
    observed = result.first_run
    most = 0
    for recipe in result.near_misses:
        for layout in LAYOUTS:
            # The two must agree on how many counters (stage, play and so on) go into a seed.
            if len(recipe.counter_starts) == layout.counter_count:
                wrong_dice = check(Hypothesis(recipe, layout), observed).wrong_dice
                dealt = wrong_dice[0].at if wrong_dice else len(observed.addresses(layout).dice)
                most = max(most, dealt)
    return most

"""Parts of a run that the evidence never reached, and where a game could do anything."""

from collections import Counter
from collections.abc import Sequence

from yacht_sim.daily.evidence.sighting import Sighting, spot_of
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.theory import Theory
from yacht_sim.game.engine import Run

_DICE_TO_SHOW_NO_COUNTER = 5
_DICE_TO_FIX_A_FACTOR = 12  # it was picked from up to a million


def untested(theory: Theory, evidence: Sequence[Sighting]) -> dict[str, int]:
    """For each counter that is in doubt, the least value at which it is.

    A counter that stayed at 0 throughout could be in the seed without a trace.
    """
    recipe, layout = theory.supply, theory.layout
    if not isinstance(recipe, Recipe):
        return {}
    seen: Counter[tuple[str, int]] = Counter()
    for sighting in evidence:
        left = len(sighting.dice)
        for point in sighting.throws:
            for counter in counts_at(theory, point).items():
                seen[counter] += min(left, len(point.thrown))
            left -= len(point.thrown)
    xored = any(step.name.startswith("xor-") for step in recipe.steps)
    doubts = {}
    for name in ("stage", "play", "roll"):
        dice = {value: count for (counter, value), count in seen.items() if counter == name}
        solved = bool(recipe.factors) and name in layout.counters
        needed = _DICE_TO_FIX_A_FACTOR if solved else _DICE_TO_SHOW_NO_COUNTER
        if sum(dice.values()) - dice.get(0, 0) < needed:
            doubts[name] = 1
        elif solved and xored and max(dice) < 2:  # two values cannot show where it starts from
            doubts[name] = 2
    return doubts


def counts_at(theory: Theory, run: Run) -> dict[str, int]:
    """The stage, play and roll that a run awaits, from 0, as the theory's game would count."""
    stage, play, roll = spot_of(run)
    plays = play - 1 if "stage" in theory.layout.counters else len(run.plays)
    return {"stage": stage - 1, "play": plays, "roll": roll - 1}

"""One date's seed, with no idea of how the game made it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH
from yacht_sim.daily.recipes.layout import ONE_STREAM, PLAINLY_RESEEDED
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.seed_search.bulk import Roller
from yacht_sim.daily.seed_search.factors import FactorSearch, likely_factors
from yacht_sim.daily.seed_search.groups import unique
from yacht_sim.daily.seed_search.search_input import Fit, Trial
from yacht_sim.daily.seed_search.states import Scan, scan

_DICE_FOR_A_SEED = 15


def find_seeds(
    trial: Trial, roller: Roller, *, thorough: bool, at: int = 0
) -> tuple[list[Fit], list[Recipe]]:
    """The fits to a trial of one date, and the seeds that deal at least its first stream.

    The scan is for the roll that starts at die `at`. If the first stream is too short to show its
    seed, a `thorough` search tries factors on every seed that throws that roll.
    """
    states = scan(roller, trial.runs[0].dice[at : at + 5], trial.workers)
    seeds, bare = unique(_first_seeds(trial, states, at)), Recipe(None, NO_HASH, *roller)
    recipes = [replace(bare, number=seed) for seed in seeds]
    fits = [fit for recipe in recipes for fit in trial.fits(recipe)]
    tried = states.seeds if thorough and GENERATORS[roller.generator].stride else np.array(seeds)
    if len(tried) and not (at or trial.convincing(fits)):
        factors = likely_factors(trial.prior, (), 2**21)
        search = FactorSearch(trial, {trial.first_date: tried}, (), roller, factors)
        solved = search.fits(PLAINLY_RESEEDED, lambda n: replace(bare, number=tried.item(n)))
        fits = trial.convincing(solved) or fits
    return sorted(fits, key=lambda fit: fit.faults), recipes


def _first_seeds(trial: Trial, states: Scan, at: int) -> Iterator[int]:
    """Each layout has its own idea of the first stream. The longest goes first."""
    streams = set()
    for layout in ONE_STREAM if at else ONE_STREAM + PLAINLY_RESEEDED:
        placed, dice = trial.runs[0].placed(layout).dice, trial.dice_of(trial.first_date, layout)
        first = tuple((draw, face) for (key, draw), face in dice.items() if not any(key))
        if len(first) >= _DICE_FOR_A_SEED and len(placed) >= at + 5:
            streams.add((len(first), first, placed[at].draw, layout in ONE_STREAM))
    # With a slip, a short stream would fit some seed by chance, and nothing would show that up.
    for _, first, draw, whole in sorted(streams, reverse=True):
        yield from states.dealing(dict(first), draw, slips=whole)

"""From one day's seed to the recipes, salted with a prefix or a constant, that would make it."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

from yacht_sim.daily.calibration.catalogue import seedings
from yacht_sim.daily.hashes import TEXT_HASHES, UNHASHED_TEXT, TextHash, signed
from yacht_sim.daily.recipe import Recipe
from yacht_sim.daily.spellings import spell

_ROUND_NUMBER = 10**7  # a constant below this looks chosen by a person, not left by a hash


def salted(one_day: Recipe, date: dt.date) -> Iterator[Recipe]:
    """Every salted recipe that has `one_day`'s seed on `date`. Only another day can choose."""
    seed = one_day.add
    for seeding in seedings():
        if seeding.hash == UNHASHED_TEXT or seeding.date is None:
            continue
        recipe = replace(one_day, date=seeding.date, hash=seeding.hash, add=0)
        if isinstance(text_hash := TEXT_HASHES.get(seeding.hash), TextHash):
            for state in text_hash.starts(spell(date, seeding.date), seed):
                yield replace(recipe, after_prefix=state)
        unsalted = int(recipe.seed(date))
        yield replace(recipe, add=signed(seed - unsalted))
        yield replace(recipe, xor=seed ^ unsalted)


def oddity(recipe: Recipe) -> tuple[bool, bool, bool]:
    """For sorting: a small constant on a plain number is likeliest, then a prefix."""
    small = recipe.after_prefix is None and abs(recipe.add) + recipe.xor < _ROUND_NUMBER
    plain_number = recipe.hash == "none"
    return not small, recipe.after_prefix is None, not plain_number and recipe.after_prefix is None

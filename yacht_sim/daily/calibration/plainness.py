"""How odd a recipe is, in bits: about the logarithm of how many recipes are at least as plain."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.page import Clues
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES
from yacht_sim.daily.recipes.layout import COUNTERS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import MASK, SCRAMBLES, UNSIGNED, WITH_A_CONSTANT, Step, signed

_ANY_WORD = 32  # bits in a number that was solved for
_ANY_TEXT = 22  # and in a text that some page once held
_RUNGS = {pair for ladder in words.LADDERS for pair in pairwise(ladder)}
_STEPS = {"unsigned": 0.2, "signed": 1, "abs": 1.7, "31-bit": 2.5, "murmur3": 3, "add-counters": 1}
_FACES = {"floor": 0, "modulo": 3, "floor-inclusive": 2}
_HASHES = {NO_HASH: 0.0} | {name: math.log2(rank) for rank, name in enumerate(TEXT_HASHES, 1)}
_HASHES["character-sum"] += 4  # its few values are too easily hit by chance
_GENERATORS = {name: 3 + math.log2(rank) if rank else 0 for rank, name in enumerate(GENERATORS)}
_SPELLINGS = {
    spelling: math.log2(rank)
    for rank, spelling in enumerate((*words.SPELLINGS, *words.ZONED_SPELLINGS), 1)
}


@dataclass(frozen=True)
class Plainness:
    """What stands in the page is plain, and the more so the likelier a clue it is."""

    clues: Clues

    def oddity(self, recipe: Recipe) -> float:
        return self.opening(recipe) + self.reseeding(recipe)

    def opening(self, recipe: Recipe) -> float:
        """Of the parts that make the first stream."""
        bits = 1 + self.dealer(recipe) + sum(map(self._step, recipe.steps))
        bits -= 0.3 * (recipe.steps[-1:] == UNSIGNED)  # the usual way to end
        bits -= self._shown_cut(recipe.steps)
        if recipe.date is None:
            return bits + _ANY_WORD
        bits += _spelling(recipe.date) + _HASHES.get(recipe.hash, 1)
        bits += self.text(recipe.prefix) + self.text(recipe.suffix)
        bits += sum(0.7 * self.text(label) + 1 for label in recipe.labels)
        return bits + (_ANY_WORD + 1) * (recipe.after_prefix is not None)

    def dealer(self, recipe: Recipe) -> float:
        return _GENERATORS[recipe.generator] + _FACES[recipe.face] + 7 * bool(recipe.skip)

    def reseeding(self, recipe: Recipe) -> float:
        factors = [factor & MASK for factor in recipe.factors]
        rungs = [False, *(pair in _RUNGS for pair in pairwise(factors))]
        return sum(
            0.5 if next_up else self.number(k) + 1
            for k, next_up in zip(factors, rungs, strict=False)
        )

    def misnamed(self, recipe: Recipe, counters: tuple[str, ...]) -> float:
        """For each counter whose label, or factor in the page, goes by another counter's name.

        A factor that the page multiplies by its own counter's name is no oddity at all.
        """
        names = recipe.labels or [self.clues.names.get(k & MASK, "") for k in recipe.factors]
        # A bare date and number is what a source's `each_play` means, so it is read that way first.
        bare = recipe.labels in ((":",), ("-",)) and not recipe.prefix + recipe.suffix
        bits = -0.2 * (bare and counters == ("play",))
        for at, (name, counter) in enumerate(zip(names, counters, strict=False)):
            if counter not in (meanings := words.meanings(name)):
                bits += 3
            elif recipe.factors and len(meanings) < len(COUNTERS):
                bits -= self.number(recipe.factors[at]) + 3
        return bits

    def text(self, text: str) -> float:
        if not text:
            return 0
        bits = [min(6.0 * len(text) + 6, _ANY_TEXT)]
        for rank, gap in enumerate(words.SEPARATORS, 1):
            for word in (text.removeprefix(gap), text.removeprefix(gap).removesuffix(gap)):
                if word in self._texts:
                    bits.append(self._texts[word] + math.log2(rank) + 2)
        return min(bits)

    def number(self, number: int) -> float:
        plain = min(abs(signed(number)).bit_length() + 2, _ANY_WORD)
        return float(min(self._numbers.get(number & MASK, plain), plain))

    def _shown_cut(self, steps: tuple[Step, ...]) -> float:
        """A cut that the page shows is likelier than none, and likeliest as the hash's last act."""
        hashing = sum(step.name in SCRAMBLES for step in steps)
        places = [at for at, step in enumerate(steps) if step.name in self.clues.cuts]
        return 3.2 if hashing in places else 3.0 * bool(places)

    def _step(self, step: Step) -> float:
        if step.name in WITH_A_CONSTANT:
            return self.number(step.constant) + 3 + 0.1 * (step.name != "add")
        return _STEPS.get(step.name, 3)

    @functools.cached_property
    def _texts(self) -> dict[str, float]:
        counters = [word for vocabulary in words.COUNTER_WORDS for word in vocabulary]
        return _ranks(["", *words.SALT_WORDS, *counters], self.clues.texts)

    @functools.cached_property
    def _numbers(self) -> dict[int, float]:
        return _ranks(words.CONSTANTS, [number & MASK for number in self.clues.numbers])


def _ranks(*lists: Sequence[words.Item]) -> dict[words.Item, float]:
    ranks: dict[words.Item, float] = {}
    for items in lists:
        for rank, item in enumerate(items, 2):
            ranks[item] = min(ranks.get(item, math.inf), math.log2(rank))
    return ranks


def _spelling(spelling: Spelling) -> float:
    unshifted = Spelling(spelling.form, 0, spelling.launch, spelling.zone)
    new_year = (spelling.launch.month, spelling.launch.day) in ((1, 1), (12, 31))
    return _SPELLINGS.get(unshifted, 8 if new_year else 14) + 6 * bool(spelling.day_shift)

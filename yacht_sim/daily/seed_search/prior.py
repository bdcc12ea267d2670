"""How likely a game is to have a recipe, in bits: one of 20 bits is in one game in a million.

The same figures order the search, rank the recipes that fit, and give the chance of a coincidence.
Hashes, generators and layouts carry their own, and the rest are here or in the groups.
"""

import datetime as dt
import functools
import math
from collections.abc import Sequence
from itertools import pairwise, product

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import COUNTERS, Layout
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.steps import MASK, SCRAMBLES
from yacht_sim.daily.seed_search import seed_groups, text_groups
from yacht_sim.daily.seed_search import vocabulary as words
from yacht_sim.daily.seed_search.bulk import Roller
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.groups import Group, bits_in, by_bits
from yacht_sim.daily.seed_search.text_groups import Labels, Salt

RELIC_BITS = {"own-stream": 3.1, "dice-stream": 3.2, "unknown": 3.3, "fixed-order": 3.8}

_FACE_BITS = {"floor": 0, "floor-inclusive": 2, "modulo": 3}
_UNHASHED_BITS = {NO_HASH: 1.2, UNHASHED_TEXT: 0}  # the second among games that use seedrandom
_SKIPS, _SKIP_BITS = (1, 2, 3, 4, 5, 10, 12, 15, 20), 8.5
_ANY_NUMBER, _ANY_TEXT, _ANY_SPELLING = 32, 22, 20  # that was solved for, or is in no group
_NEXT_FACTORS = {pair for factors in words.FACTOR_SETS for pair in pairwise(factors)}


class Prior:
    """What stands in the game's page is likelier, and the more so the better a clue it is."""

    def __init__(self, dates: Sequence[dt.date], clues: Clues) -> None:
        self.dates, self.clues = dates, clues
        self.spellings = text_groups.spelling_groups(max(dates), clues)
        self.salts, self.labels = text_groups.salt_groups(clues), text_groups.label_groups(clues)
        self.matching = text_groups.matching_groups()
        self.numbers = seed_groups.number_groups(clues)
        self.factors = seed_groups.factor_groups(clues)
        self._around = functools.cache(self._salt_and_labels)

    def hash_groups(self) -> list[Group[str]]:
        def kind(name: str) -> object:
            row = TEXT_HASHES.get(name)
            return (row.cut, "LOSSY" in row.kernels[0][0], self.hash(name) // 2) if row else name

        return by_bits([*TEXT_HASHES, *_UNHASHED_BITS], self.hash, kind)

    def roller_groups(self) -> list[Group[Roller]]:
        def kind(roller: Roller) -> object:
            slow = roller.generator if roller.nanoseconds > 10 else ""
            bits = round(self.roller(Roller(roller.generator)))
            return GENERATORS[roller.generator].wraps, slow, bits, roller.face, bool(roller.skip)

        rollers = (
            Roller(name, face, skip)
            for name in GENERATORS
            for face, skip in product(face_mappings(name)[:2], (0, *_SKIPS))
            if skip <= 5 or not (face == "modulo" or name.startswith("seedrandom"))
        )
        return by_bits(rollers, self.roller, kind)

    def recipe(self, recipe: Recipe) -> float:
        return self.first_seed(recipe) + self.roller(Roller.of(recipe)) + self.reseeding(recipe)

    def first_seed(self, recipe: Recipe) -> float:
        """Of the parts that make the seed of a run's first stream."""
        constants = [step.constant for step in recipe.steps if step.name in ("add", "xor")]
        bits = seed_groups.steps_bits(recipe.steps, recipe.hash) - self._shown_cut(recipe)
        bits += sum(map(self.number, constants)) or seed_groups.NO_CONSTANT.bits
        if recipe.date is None:
            return bits + _ANY_NUMBER
        bits += bits_in(self.spellings, recipe.date, _ANY_SPELLING) + self.hash(recipe.hash)
        labels = Labels(recipe.labels, recipe.first[: len(recipe.labels)])
        bits += self._around((recipe.prefix, recipe.suffix), labels)
        return bits + (_ANY_NUMBER + 1) * (recipe.after_prefix is not None)

    def hash(self, name: str) -> float:
        bits = TEXT_HASHES[name].bits if name in TEXT_HASHES else _UNHASHED_BITS[name]
        return bits - (name in self.clues.parts)

    def roller(self, roller: Roller) -> float:
        """Between them, the generators that show in the page are nearly as likely as mulberry32."""
        bits, shown = GENERATORS[roller.generator].bits, GENERATORS.keys() & self.clues.parts
        if roller.generator in shown:
            bits = min(bits, math.log2(len(shown)) + bits / 8)
        return bits + _FACE_BITS[roller.face] + _SKIP_BITS * bool(roller.skip)

    def number(self, number: int) -> float:
        spellings = number, number & MASK, number | ~MASK
        return min(bits_in(self.numbers, one, seed_groups.size_bits(number)) for one in spellings)

    def factor(self, factor: int) -> float:
        spellings, most = (factor & MASK, factor | ~MASK), seed_groups.size_bits(factor) - 4
        return min(bits_in(self.factors, one, most) for one in spellings)

    def reseeding(self, recipe: Recipe) -> float:
        pairs = pairwise([0, *(factor & MASK for factor in recipe.factors)])
        return sum(0.5 if pair in _NEXT_FACTORS else self.factor(pair[1]) for pair in pairs)

    def layout(self, layout: Layout, recipe: Recipe) -> float:
        """A label such as ":s", or `7919 * e.stage` in the page, says which counter it is."""
        names = recipe.labels or [self.clues.names.get(k & MASK, "") for k in recipe.factors]
        named, factors = layout.by_counter(names), layout.by_counter(recipe.factors)
        # A bare date and number is what a source's `each_play` means, so it is read that way first.
        bare = named in ({"play": ":"}, {"play": "-"}) and layout.key_size == 1
        bits = layout.bits - 0.2 * (bare and not recipe.prefix + recipe.suffix)
        for counter, name in named.items():
            if counter not in (meanings := words.meanings(name)):
                bits += 3
            elif factors and len(meanings) < len(COUNTERS):
                bits -= self.factor(factors[counter]) + 2
        return bits

    def _salt_and_labels(self, salt: Salt, labels: Labels) -> float:
        apart = bits_in(self.salts, salt, _ANY_TEXT * sum(map(bool, salt)) or math.inf)
        apart += bits_in(self.labels, labels, _ANY_TEXT + 2 * len(labels.texts))
        return min([apart, *(a.bits_of(salt) + b.bits_of(labels) for a, b in self.matching)])

    def _shown_cut(self, recipe: Recipe) -> float:
        """A cut that the page shows is likelier than none, and likeliest as the hash's last act."""
        scrambles = sum(step.name in SCRAMBLES for step in recipe.steps)
        places = [at for at, step in enumerate(recipe.steps) if step.name in self.clues.cuts]
        return 3.2 if scrambles in places else 3.0 * bool(places)

"""How likely a game is to use a given recipe, before any dice are seen.

A recipe is a guess at how the game computes its dice from the date: how it writes the date, which
hash and generator it uses, and so on. Chances are measured in bits: a recipe of 20 bits is expected
in one game in 2**20, so fewer bits means likelier. A recipe's bits are the sum of its parts' bits.
Hashes, generators and layouts state their own, and most other parts get theirs from the groups in
`choices.py`.

The same figures order the search, rank the recipes that fit, and give the chance of a coincidence.
"""

import datetime as dt
import functools
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import Any

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import COUNTERS, Layout
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.steps import MASK_32, SCRAMBLE_STEPS
from yacht_sim.daily.seed_search import choices
from yacht_sim.daily.seed_search.choices import Group, Labels, Salt, group_by_kind
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.seed_kernels import GeneratorConfig

_FACE_BITS = {"floor": 0, "floor-inclusive": 2, "modulo": 3}
# Only seedrandom takes an unhashed text, so the bits of `UNHASHED_TEXT` count only among the games
# that use seedrandom.
_UNHASHED_BITS = {NO_HASH: 1.2, UNHASHED_TEXT: 0}
_SKIPS = (1, 2, 3, 4, 5, 10, 12, 15, 20)  # how many outputs a game may throw away first
_SKIP_BITS = 8.5
# The bits of a part that was solved for, or that is in no group.
_ANY_NUMBER_BITS, _ANY_TEXT_BITS, _ANY_SPELLING_BITS = 32, 22, 20
# A factor costs few bits if it follows its neighbour in a known set, as 100 follows 1000.
_EXPECTED_FACTOR_PAIRS = {pair for factors in choices.FACTOR_SETS for pair in pairwise(factors)}
_EXPECTED_FACTOR_BITS = 0.5
_MISNAMED_COUNTER_BITS = 3


class Prior:
    """The bits of each part of a recipe. A part that appears in the page's clues has fewer."""

    def __init__(self, dates: Sequence[dt.date], clues: Clues) -> None:
        self.dates = dates
        self.clues = clues
        self.spelling_groups = choices.spelling_groups(max(dates), clues)
        self.salt_groups = choices.salt_groups(clues)
        self.label_groups = choices.label_groups(clues)
        self.same_separator_groups = choices.same_separator_groups()
        self.factor_groups = choices.factor_groups(clues)
        self._number_groups = choices.salt_number_groups(clues)
        self._cached_text_bits = functools.cache(self._salt_and_label_bits)

    def hash_groups(self) -> list[Group[str]]:
        """Return the hashes, grouped so that those in a group are about as slow and as likely."""

        def kind_of(name: str) -> object:
            if name not in TEXT_HASHES:
                return name
            row = TEXT_HASHES[name]
            kernel_kind = row.state_words[0][0]
            return row.cuts_to_32_bits, "LOSSY" in kernel_kind, self._hash_bits(name) // 2

        return group_by_kind([*TEXT_HASHES, *_UNHASHED_BITS], self._hash_bits, kind_of)

    def config_groups(self) -> list[Group[GeneratorConfig]]:
        """Return the generator configurations, grouped by likelihood, with slow ones kept apart."""

        def kind_of(config: GeneratorConfig) -> object:
            wraps = GENERATORS[config.generator].truncates_seed
            slow_generator = config.generator if config.nanoseconds_per_seed > 10 else ""
            generator_bits = round(self.config_bits(GeneratorConfig(config.generator)))
            return wraps, slow_generator, generator_bits, config.face, bool(config.skip)

        configs = []
        for name in GENERATORS:
            for face, skip in product(face_mappings(name)[:2], (0, *_SKIPS)):
                if skip <= 5 or not (face == "modulo" or name.startswith("seedrandom")):
                    configs.append(GeneratorConfig(name, face, skip))
        return group_by_kind(configs, self.config_bits, kind_of)

    def recipe_bits(self, recipe: Recipe) -> float:
        config = GeneratorConfig.from_recipe(recipe)
        return self.first_seed_bits(recipe) + self.config_bits(config) + self.reseeding_bits(recipe)

    def first_seed_bits(self, recipe: Recipe) -> float:
        """Return the bits of the parts that turn a date into the first seed of a run."""
        constants = [step.constant for step in recipe.steps if step.name in ("add", "xor")]
        bits = choices.steps_bits(recipe.steps, recipe.hash) - self._page_cut_bonus(recipe)
        bits += sum(map(self._number_bits, constants)) or choices.NO_CONSTANT.bits
        if recipe.date is None:
            return bits + _ANY_NUMBER_BITS
        spelling_bits = _least_bits(self.spelling_groups, recipe.date, _ANY_SPELLING_BITS)
        bits += spelling_bits + self._hash_bits(recipe.hash)
        labels = Labels(recipe.labels, recipe.counter_starts[: len(recipe.labels)])
        bits += self._cached_text_bits((recipe.prefix, recipe.suffix), labels)
        if recipe.after_prefix is not None:
            bits += _ANY_NUMBER_BITS + 1
        return bits

    def config_bits(self, config: GeneratorConfig) -> float:
        bits = GENERATORS[config.generator].prior_bits
        in_page = GENERATORS.keys() & self.clues.algorithms
        if config.generator in in_page:
            # Between them, the generators in the page become nearly as likely as mulberry32.
            bits = min(bits, math.log2(len(in_page)) + bits / 8)
        bits += _FACE_BITS[config.face]
        return bits + _SKIP_BITS if config.skip else bits

    def reseeding_bits(self, recipe: Recipe) -> float:
        """Return the bits of the factors by which the recipe multiplies its counters."""
        factors = [factor & MASK_32 for factor in recipe.factors]
        return sum(
            _EXPECTED_FACTOR_BITS
            if (previous, factor) in _EXPECTED_FACTOR_PAIRS
            else self.factor_bits(factor)
            for previous, factor in pairwise([0, *factors])
        )

    def factor_bits(self, factor: int) -> float:
        limit = choices.arbitrary_number_bits(factor) - 4
        forms = factor & MASK_32, factor | ~MASK_32  # the same 32 bits, as positive and as negative
        return min(_least_bits(self.factor_groups, form, limit) for form in forms)

    def layout_bits(self, layout: Layout, recipe: Recipe) -> float:
        """Return the bits of a layout, given the names that the recipe has for its counters.

        A label such as ":s", or `7919 * e.stage` in the page, says which counter is meant. A layout
        that agrees becomes likelier, and one that disagrees less likely.
        """
        page_names = [
            self.clues.factor_names.get(factor & MASK_32, "") for factor in recipe.factors
        ]
        names = layout.by_counter(recipe.labels or page_names)
        factors = layout.by_counter(recipe.factors)
        bits = layout.prior_bits
        # In a text such as "2026-12-25:3", slightly prefer to read the number as counting plays,
        # which is what the recipe setting `each_play` means.
        counts_plays = names in ({"play": ":"}, {"play": "-"}) and layout.counter_count == 1
        if counts_plays and not (recipe.prefix or recipe.suffix):
            bits -= 0.2
        for counter, name in names.items():
            meanings = choices.counters_named_by(name)
            if counter not in meanings:
                bits += _MISNAMED_COUNTER_BITS
            elif factors and len(meanings) < len(COUNTERS):
                # The page gives this counter this very factor, so the factor costs nothing.
                bits -= self.factor_bits(factors[counter]) + 2
        return bits

    def _hash_bits(self, name: str) -> float:
        bits = TEXT_HASHES[name].prior_bits if name in TEXT_HASHES else _UNHASHED_BITS[name]
        return bits - 1 if name in self.clues.algorithms else bits

    def _number_bits(self, number: int) -> float:
        limit = choices.arbitrary_number_bits(number)
        forms = number, number & MASK_32, number | ~MASK_32
        return min(_least_bits(self._number_groups, form, limit) for form in forms)

    def _salt_and_label_bits(self, salt: Salt, labels: Labels) -> float:
        """Price a salt and labels separately, or as a pair with one separator if that is less."""
        salt_texts = [text for text in salt if text]
        salt_limit = _ANY_TEXT_BITS * len(salt_texts) if salt_texts else math.inf
        separately = _least_bits(self.salt_groups, salt, salt_limit)
        separately += _least_bits(self.label_groups, labels, _ANY_TEXT_BITS + 2 * len(labels.texts))
        as_a_pair = min(
            salt_group.bits_of(salt) + label_group.bits_of(labels)
            for salt_group, label_group in self.same_separator_groups
        )
        return min(separately, as_a_pair)

    def _page_cut_bonus(self, recipe: Recipe) -> float:
        """Return the bits that a recipe saves by using a cut, such as `Math.abs`, from the page.

        It saves a little more if the cut comes straight after the hash and its scrambles.
        """
        indices = [index for index, step in enumerate(recipe.steps) if step.name in self.clues.cuts]
        if not indices:
            return 0.0
        scramble_count = sum(step.name in SCRAMBLE_STEPS for step in recipe.steps)
        return 3.2 if scramble_count in indices else 3.0


def _least_bits(groups: Iterable[Group[Any]], choice: object, limit: float) -> float:
    """Return the fewest bits that any group gives a choice, or `limit` if that is less."""
    return min([limit, *(group.bits_of(choice) for group in groups)])

"""Turning candidates, which deal the first rolls, into all the recipes that deal the whole runs.

A recipe is a guess at how the game computes its random numbers from the date. A candidate recipe is
checked under each layout, which is a guess at which random number becomes which die. If no layout
fits, the game may take new seeds during a run, such as `seed + 7919 * stage`. There the stage is a
counter and 7919 is its factor, and we solve for such factors.

Once a recipe fits, we look for its alternatives: recipes that these runs cannot tell from it,
though another date might. On 2026-12-25, for example, YYYY-MM-DD and YYYY-M-D give the same text.
A plan is trusted only where all the alternatives agree.

Chances are in bits, as in `prior.py`: a recipe of 20 bits is expected in one game in 2**20.
"""

import datetime as dt
import functools
import random
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNCUT_VARIANTS, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import COUNTERS, LAYOUTS_BY_SEED_PER_DIE
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import (
    COUNTER_STEPS,
    MASK_32,
    RANGE_STEPS,
    UNSIGNED,
    Step,
    Steps,
    apply_steps,
    to_int32,
)
from yacht_sim.daily.seed_search import choices
from yacht_sim.daily.seed_search.catalogue import Candidate
from yacht_sim.daily.seed_search.search_input import BITS_PER_DIE, Fit, SearchInput
from yacht_sim.daily.seed_search.seed_kernels import GeneratorConfig
from yacht_sim.daily.seed_search.solve_constants import has_lookalikes, solve_for_seed
from yacht_sim.daily.seed_search.solve_factors import FACTOR_LIMIT, FactorSearch, factors_to_try

MAX_FACTOR_SEARCHES = 60  # At most this many candidates in a list get a search for factors.

_MAX_CANDIDATES = 300
_MAX_FITS_PER_CANDIDATE = 300  # If more recipes than this fit, the dice cannot single one out.
# A candidate gets a quick or a thorough search for factors if its `_margin` is at least this.
_MARGIN_FOR_QUICK_SEARCH, _MARGIN_FOR_THOROUGH_SEARCH = -10, -3
_MAX_THOROUGH_SEARCHES = 2
_THOROUGH_NANOSECONDS = 3e6  # for one pass over the factors; a slow generator gets fewer of them
_TYPO_BITS, _SEED_PER_DIE_BITS = 6, 8  # penalties in that margin
# A recipe of more than 42 bits has a constant that was solved for from a scanned seed. It is
# credited with the dice, beyond the first rolls, that singled out that seed.
_SOLVED_RECIPE_BITS, _SOLVED_RECIPE_CREDIT = 42, 19
# A recipe with a solved constant is an alternative if it has at most this many bits over the best.
_LOOKALIKE_BITS = 14


@dataclass
class Fitter:
    """Finds fits for one input, and remembers which searches for factors came to nothing."""

    inputs: SearchInput
    _failed_searches: set[object] = field(default_factory=set)

    def fit_recipes(self, recipes: Iterable[Recipe]) -> list[Fit]:
        """Return the convincing fits of complete recipes, and of their alternatives."""
        fits = [fit for recipe in choices.unique(recipes) for fit in self.inputs.find_fits(recipe)]
        return self._convincing_with_alternatives(fits)

    def fit_candidates(self, candidates: Sequence[Candidate], factor_searches: int) -> list[Fit]:
        """Return the convincing fits of candidates, and of their alternatives.

        If none fits as it stands, factors are sought for the first `factor_searches` of them.
        """
        return self._convincing_with_alternatives(self._find_fits(candidates, factor_searches))

    def _convincing_with_alternatives(self, fits: list[Fit]) -> list[Fit]:
        fits = self.inputs.convincing_fits(fits)
        if not fits:
            return []
        best = fits[0].recipe
        if has_lookalikes(best):
            bits_of = self.inputs.prior.first_seed_bits
            max_bits = bits_of(best) + _LOOKALIKE_BITS
            solved = solve_for_seed(self.inputs, best)
            lookalikes = [other for other in solved if bits_of(other.recipe) <= max_bits]
            fits += self._find_fits(lookalikes, MAX_FACTOR_SEARCHES)
        return _add_alternatives(self.inputs, fits)

    def _find_fits(self, candidates: Sequence[Candidate], factor_searches: int) -> list[Fit]:
        """Try the candidates as they stand, then with common factors, then with any factors."""
        fits: list[Fit] = []
        for candidate in candidates[:_MAX_CANDIDATES]:
            fits += self.inputs.find_fits(
                candidate.recipe, LAYOUTS_BY_SEED_PER_DIE[candidate.seed_per_die]
            )
        if self.inputs.convincing_fits(fits):
            return fits

        margins = {
            candidate: self._margin(candidate)
            for candidate in candidates
            if _may_have_factors(candidate.recipe)
        }

        def with_margin(least: float) -> list[Candidate]:
            return [candidate for candidate, margin in margins.items() if margin >= least]

        for candidate in with_margin(_MARGIN_FOR_QUICK_SEARCH)[:factor_searches]:
            fits += islice(self._fit_factors(candidate, thorough=False), _MAX_FITS_PER_CANDIDATE)
        if self.inputs.convincing_fits(fits):
            return fits

        for candidate in with_margin(_MARGIN_FOR_THOROUGH_SEARCH)[:_MAX_THOROUGH_SEARCHES]:
            fits += islice(self._fit_factors(candidate, thorough=True), _MAX_FITS_PER_CANDIDATE)
        return fits

    def _margin(self, candidate: Candidate) -> float:
        """Return the bits of evidence that the first rolls give a candidate, less its prior bits.

        A candidate with a negative margin may well deal those rolls by chance.
        """
        bits = self.inputs.prior.recipe_bits(candidate.recipe)
        if candidate.seed_per_die:
            bits += _SEED_PER_DIE_BITS
        if bits > _SOLVED_RECIPE_BITS:
            bits -= _SOLVED_RECIPE_CREDIT
        for date, roll in self.inputs.first_rolls.items():
            pairs = zip(candidate.first_roll(date), roll, strict=False)
            wrong = sum(dealt != seen for dealt, seen in pairs)
            # One wrong die may be a typo. Cubing makes two or more all but rule the candidate out.
            bits -= len(roll) * BITS_PER_DIE - _TYPO_BITS * wrong**3
        return -bits

    def _fit_factors(self, candidate: Candidate, thorough: bool) -> Iterator[Fit]:
        """Yield the fits that come from mixing counters into the candidate's seed."""
        inputs, recipe = self.inputs, candidate.recipe
        config = GeneratorConfig.from_recipe(recipe)
        limit = 0
        if thorough:
            limit = int(min(FACTOR_LIMIT, _THOROUGH_NANOSECONDS / config.nanoseconds_per_seed))
        factors = factors_to_try(inputs.prior, candidate.likely_factors, limit)
        layouts = [
            layout
            for layout in LAYOUTS_BY_SEED_PER_DIE[candidate.seed_per_die]
            if layout.counter_count
        ]
        for before, after in _counter_positions(recipe):
            seeds = {
                date: int(apply_steps(before, recipe.hash_value(date)))
                for date in inputs.first_rolls
            }
            # Many candidates make the same seeds, and would repeat the same search.
            key = tuple(seeds.values()), after, config, len(factors), candidate.seed_per_die
            if key in self._failed_searches:
                continue
            self._failed_searches.add(key)  # It is taken out again below if a fit is found.
            seed_arrays = {date: np.array([seed]) for date, seed in seeds.items()}
            search = FactorSearch(inputs, seed_arrays, after, config, factors)
            recipe_by_seed_index = [replace(recipe, steps=before + after)]
            for fit in search.find_fits(layouts, recipe_by_seed_index.__getitem__):
                self._failed_searches.discard(key)
                yield fit


def _may_have_factors(recipe: Recipe) -> bool:
    return bool(recipe.date) and not recipe.labels and recipe.hash != UNHASHED_TEXT


def _counter_positions(recipe: Recipe) -> Iterator[tuple[Steps, Steps]]:
    """Yield each way to split the steps into those before the counters and those after them.

    Counters that start at 0 leave no trace in the first seed, so they could come anywhere.
    """
    steps = recipe.steps
    for index, step in enumerate(steps):
        if step.name != "add":  # Just before an addition is the same as just after it.
            yield steps[:index], steps[index:]
    wraps = GENERATORS[recipe.generator].truncates_seed
    if not (wraps and steps[-1:] == UNSIGNED):
        yield steps, ()
    if not wraps:
        yield steps, (Step("unsigned"),)
        yield steps, (Step("signed"),)


# Alternatives

_MAX_ALTERNATIVES = 48  # This many alternatives already disagree on nearly every date.
# A cut is a step that brings a number into a generator's range, such as `>>> 0` or `Math.abs`.
_COMMON_CUTS = [Step(name) for name in ("unsigned", "signed", "abs", "31-bit")]
# After an unknown prefix we know only the low 32 bits of an uncut hash's state. Its true state may
# be off by these multiples of 2**32.
_OVERFLOWS = range(-3, 4)

# Recipes are compared on a fixed sample: dates from ten years, each with a count for each counter.
_SAMPLE_SIZE = 160
_RANDOM = random.Random(0)
_SAMPLE_DATES = [
    dt.date(2024, 1, 1) + dt.timedelta(_RANDOM.randrange(3653)) for _ in range(_SAMPLE_SIZE)
]
_SAMPLE_COUNTS = np.array(
    [[_RANDOM.randrange(1 + sample % 30) for sample in range(_SAMPLE_SIZE)] for _ in COUNTERS]
)


def _add_alternatives(inputs: SearchInput, fits: list[Fit]) -> list[Fit]:
    """Return the convincing fits that can be reached from these by one small change after another.

    Where several recipes deal the same dice on every date, only the likeliest is kept.
    """
    bits_of = inputs.prior.recipe_bits
    play_factors = _play_factors_in_page(inputs)
    fits_by_fingerprint: dict[Hashable, list[Fit]] = {}
    queue = sorted(choices.unique(fit.recipe for fit in fits), key=bits_of)
    seen = set(queue)
    for recipe in queue:  # The queue grows as alternatives are found.
        fingerprint = _fingerprint(recipe)
        is_new = fingerprint not in fits_by_fingerprint
        if is_new:
            fits_by_fingerprint[fingerprint] = inputs.find_fits(recipe)
        known_fits = fits_by_fingerprint[fingerprint]
        if not known_fits:
            continue
        if not is_new and bits_of(recipe) < bits_of(known_fits[0].recipe):
            fits_by_fingerprint[fingerprint] = [replace(fit, recipe=recipe) for fit in known_fits]
        if sum(map(bool, fits_by_fingerprint.values())) >= _MAX_ALTERNATIVES:
            break
        variants = list(_variants(recipe, play_factors)) if is_new else []
        # Two recipes that deal alike can still have different uncut variants.
        for variant in [*variants, *_uncut_variants(recipe)]:
            if variant not in seen:
                seen.add(variant)
                if _same_first_roll(variant, recipe, inputs.first_date):
                    queue.append(variant)
    return inputs.convincing_fits(fit for group in fits_by_fingerprint.values() for fit in group)


def _play_factors_in_page(inputs: SearchInput) -> list[int]:
    """Return the numbers that the page multiplies by something that seems to count plays."""
    factors = []
    for factor, name in inputs.prior.clues.factor_names.items():
        counters = choices.counters_named_by(name)
        if "play" in counters and "die" not in counters:  # An unknown name gives every counter.
            factors.append(factor)
    return factors


def _variants(recipe: Recipe, play_factors: list[int]) -> Iterator[Recipe]:
    """Yield the recipes that differ from this one in one part."""
    yield from _variants_with_play_counter(recipe, play_factors)
    if recipe.date:
        for spelling in (*choices.SPELLINGS, *choices.ZONED_SPELLINGS):
            if recipe.hash != NO_HASH or spelling.numeric:
                yield replace(recipe, date=replace(spelling, day_shift=recipe.date.day_shift))
    if recipe.hash == UNHASHED_TEXT:
        return
    if recipe.date and recipe.hash != NO_HASH and recipe.after_prefix is None:
        for name in TEXT_HASHES:
            if name not in UNCUT_VARIANTS.values():
                yield replace(recipe, hash=name)
    family = recipe.generator.split("-")[0]
    for name in GENERATORS:
        if name.split("-")[0] == family:
            yield replace(recipe, generator=name)
    # With a larger modulus, the two face mappings differ on under one die in a hundred million.
    if 1 < GENERATORS[recipe.generator].modulus < 2**30 and recipe.face != "modulo":
        yield replace(recipe, face="floor")
        yield replace(recipe, face="floor-inclusive")
    if recipe.date or recipe.factors:
        for steps in _step_variants(recipe.steps):
            yield replace(recipe, steps=steps)


def _uncut_variants(recipe: Recipe) -> Iterator[Recipe]:
    """Yield the recipe with its hash not cut to 32 bits, but used whole or through `Math.abs`."""
    if not (recipe.date and recipe.hash in UNCUT_VARIANTS):
        return
    states: Sequence[int | None] = [None]
    if recipe.after_prefix is not None:
        states = [to_int32(recipe.after_prefix) + overflow * 2**32 for overflow in _OVERFLOWS]
    steps = recipe.steps
    if steps and steps[0].name in RANGE_STEPS:
        steps = steps[1:]
    for state, new_steps in product(states, [(Step("magnitude"), *steps), steps]):
        yield replace(recipe, hash=UNCUT_VARIANTS[recipe.hash], after_prefix=state, steps=new_steps)


def _variants_with_play_counter(recipe: Recipe, play_factors: list[int]) -> Iterator[Recipe]:
    """Yield the recipe with a counter of plays added as its second counter.

    If every stage was cleared in one play, such a counter never moved. It then left no trace in the
    dice or, if it starts at 1, it looked like a constant.
    """
    steps = recipe.steps
    mix_index = next((i for i, step in enumerate(steps) if step.name in COUNTER_STEPS), None)
    if mix_index is None or len(recipe.factors) == len(COUNTERS):
        return

    def with_counter(factor: int, start: int) -> Recipe:
        factors = (recipe.factors[0], factor, *recipe.factors[1:])
        return replace(
            recipe,
            factors=factors,
            counter_starts=(recipe.counter_starts[0], start, *recipe.counter_starts[1:]),
        )

    for factor in play_factors[:2]:
        yield with_counter(factor, 0)
    known_factors = tuple(factor & MASK_32 for factor in recipe.factors[:2])
    for stage_factor, play_factor, roll_factor, _ in choices.FACTOR_SETS:
        if (stage_factor, roll_factor) == known_factors:
            yield with_counter(play_factor, 0)
    step_name, _ = COUNTER_STEPS[steps[mix_index].name]
    if mix_index > 0 and steps[mix_index - 1].name == step_name:
        without_constant = steps[: mix_index - 1] + steps[mix_index:]
        yield replace(with_counter(steps[mix_index - 1].constant, 1), steps=without_constant)


def _step_variants(steps: Steps) -> Iterator[Steps]:
    """Yield the steps with one replaced, two neighbours swapped, or a cut removed or added."""
    for index, step in enumerate(steps):
        before, after = steps[:index], steps[index + 1 :]
        if step.name in RANGE_STEPS:
            yield before + after
        for replacement in _similar_steps(step):
            yield (*before, replacement, *after)
        if after:
            yield (*before, after[0], step, *after[1:])
    if sum(step.name in RANGE_STEPS for step in steps) < 2:
        for index, cut in product(range(len(steps) + 1), _COMMON_CUTS):
            yield (*steps[:index], cut, *steps[index:])


def _similar_steps(step: Step) -> list[Step]:
    if step.name in COUNTER_STEPS:
        return [Step(name) for name in COUNTER_STEPS]
    if step.name in ("add", "xor"):
        return [Step("add", step.constant), Step("xor", step.constant)]
    if step.name in RANGE_STEPS:
        return _COMMON_CUTS
    if step.name.startswith("times"):
        return [Step("times2654435761"), Step("times2654435761-lossy")]
    return []


def _same_first_roll(variant: Recipe, recipe: Recipe, date: dt.date) -> bool:
    """Compare how two recipes open. This quick test spares most variants a check of every run."""
    if variant.generator == recipe.generator and GENERATORS[variant.generator].state_count == 2**32:
        variant_seed, seed = variant.seed(date), recipe.seed(date)
        if isinstance(variant_seed, int) and isinstance(seed, int):
            return variant_seed & MASK_32 == seed & MASK_32
        return variant_seed == seed
    five_dice = (((), 5),)
    return variant.stream_faces(date, five_dice) == recipe.stream_faces(date, five_dice)


def _fingerprint(recipe: Recipe) -> Hashable:
    """Return a value that two recipes share just when they deal alike throughout the sample."""
    kind = GeneratorConfig.from_recipe(recipe), len(recipe.counter_starts)
    if recipe.hash == UNHASHED_TEXT:
        return kind, recipe
    # The parts after the hash are blanked, so that more recipes share a cached result.
    hashes = _sample_hashes(replace(recipe, generator="", face="", skip=0, steps=(), factors=()))
    counters = zip(recipe.factors, recipe.counter_starts, _SAMPLE_COUNTS, strict=False)
    products = [factor * (counts + start) for factor, start, counts in counters]
    seeds = apply_steps(recipe.steps, hashes, products)
    generator = GENERATORS[recipe.generator]
    if generator.truncates_seed or generator.state_count == generator.modulus > 1:
        seeds = seeds % generator.modulus  # Nothing else of the seed affects such a generator.
    return kind, seeds.tobytes()


@functools.lru_cache(maxsize=256)
def _sample_hashes(recipe: Recipe) -> Ints:
    keys = _SAMPLE_COUNTS[: len(recipe.counter_starts)].T.tolist()
    samples = zip(_SAMPLE_DATES, keys, strict=True)
    return np.array([recipe.hash_value(date, tuple(key)) for date, key in samples])

"""Working out how the game draws its relics, once a recipe deals its dice.

A recipe is a guess at how the game computes a seed from the date. The draws (random numbers) that
come from one seed are a stream. A `Fit` is a recipe that deals the observed dice, with the layout
that says which draw became which die. There are four kinds of explanation for the relics:

- The relics come from the same stream of draws as the dice.
- They come in a fixed order.
- They have a stream of their own. Its recipe is the dice's with a word or a number added, such as
  the suffix ":relics", and thousands of those are tried.
- Nothing that we know predicts them.

Each explanation is scored in bits, which are -log2 of a chance, so that fewer is better. Its score
is the bits of its prior plus the bits of the chance that it gives the relics that were seen.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import UNHASHED_TEXT
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import DrawRange, RelicOdds
from yacht_sim.daily.recipes.steps import COUNTER_STEPS, UNSIGNED, Step, combine_counter_terms
from yacht_sim.daily.seed_search import choices
from yacht_sim.daily.seed_search.choices import SEPARATORS, unique
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.search_input import Fit, SearchInput
from yacht_sim.game.rules import Rules

_OWN_STREAM_BITS, _DICE_STREAM_BITS, _UNKNOWN_BITS, _FIXED_ORDER_BITS = 3.1, 3.2, 3.3, 3.8
_RULED_OUT_BITS = 10  # An explanation that is further than this behind the best is dropped.
_TYPO_BITS = 7.6  # for one mistyped relic
_MIN_RELICS_TO_ALLOW_A_TYPO = 14
_NO_ODDS_FIT_BITS = 20  # for relics that follow the dice, although no odds would give them
_ALTERNATING_BITS = 9  # for relics that look like a fixed order because the generator alternates
_POOL_SIZES = (2, 3, 4, 5, 10, 100)  # A game may pick a relic by its output modulo one of these.
_POOL_BITS = 2.3
_CHANCE_RULES_ARE_RIGHT = 0.6  # the chance that the game uses the relic odds in the rules
_MAX_WEAK_STREAMS = 3  # how many streams are kept although they score no better than "unknown"


class _Pass(NamedTuple):
    """One pass of the search. It tries the relic streams of these ranks, the likeliest being 0."""

    ranks: range
    typos: int = 0  # how many relics are taken to be mistyped


_PASSES = (
    _Pass(range(200)),
    _Pass(range(200, 2000)),
    _Pass(range(2000, 6000)),
    _Pass(range(6000, 20_000)),
    _Pass(range(200), typos=1),
)


class _Explanation(NamedTuple):
    hypothesis: Hypothesis
    fit: Fit
    bits: float  # for the relics only, not for the dice


def explain_relics(inputs: SearchInput, fits: Sequence[Fit]) -> list[Hypothesis]:
    """Combine each fit with each plausible way of drawing relics, the likeliest first."""
    explanations = _find_explanations(inputs, fits)
    best_bits = min(explanation.bits for explanation in explanations)
    fit_bits = {fit: inputs.prior_bits(fit) for fit in fits}

    def is_plausible(explanation: _Explanation) -> bool:
        bits = explanation.bits
        if explanation.hypothesis.relic_recipe and bits > best_bits:
            # Penalise unlikely recipes: among thousands of streams, one may fit by chance.
            bits += fit_bits[explanation.fit] - min(fit_bits.values())
        return bits <= best_bits + _RULED_OUT_BITS

    # Since a stream may fit by chance, "unknown" stays first unless another is well ahead of it.
    head_start = min(sum(len(run.relics) for run in fits[0].runs) / 2, 3)

    def total_bits(explanation: _Explanation) -> float:
        bits = fit_bits[explanation.fit] + explanation.bits
        return bits - head_start if explanation.hypothesis.layout.relics == "unknown" else bits

    ranked = sorted(filter(is_plausible, explanations), key=total_bits)
    return [explanation.hypothesis for explanation in ranked]


def _find_explanations(inputs: SearchInput, fits: Sequence[Fit]) -> list[_Explanation]:
    """Make one pass after another, until some explanation is far better than "unknown"."""
    unknown_bits = _UNKNOWN_BITS + _unpredicted_bits(fits[0].runs)
    relic_count = sum(len(run.relics_at_first_odds) for run in inputs.runs)
    fits_by_recipe: dict[Recipe, list[Fit]] = {}
    for fit in fits:
        if not fit.layout.relics_follow_dice:
            fits_by_recipe.setdefault(fit.recipe, []).append(fit)

    explanations: list[_Explanation] = []
    for ranks, typos in _PASSES:
        if any(other.bits + _RULED_OUT_BITS <= unknown_bits for other in explanations):
            break
        if typos and relic_count < _MIN_RELICS_TO_ALLOW_A_TYPO:
            continue
        if ranks.start == 0:
            for fit in fits:
                if fit.layout.relics_follow_dice:
                    explanations += _explain_by_dice_stream(inputs, fit, typos)
                else:
                    explanations += _explain_without_draws(inputs, fit, typos)
        elif _stream_bits(ranks.start) + 2 >= unknown_bits:
            continue  # Too few relics were seen for so unlikely a stream to stand out.
        fit_groups = list(fits_by_recipe.values())
        if ranks.start or typos:  # The later passes are slow, so only the best recipes get them.
            fit_groups = fit_groups[:3]
        for same_recipe in fit_groups:
            explanations += _explain_by_own_stream(inputs, same_recipe, ranks, typos)
    return explanations


def _explain_by_dice_stream(inputs: SearchInput, fit: Fit, typos: int) -> list[_Explanation]:
    hypothesis = Hypothesis(fit.recipe, fit.layout)
    # Dice given without a record may stop short of some stated relics. Those stay unpredicted.
    reached = [
        replace(run, relics=run.relics[: len(run.addresses(fit.layout).relics)]) for run in fit.runs
    ]
    unpredicted_bits = _unpredicted_bits(fit.runs)
    base_bits = _DICE_STREAM_BITS + unpredicted_bits - _unpredicted_bits(reached)
    explanations = [
        _Explanation(with_odds, fit, base_bits + odds_bits)
        for with_odds, odds_bits in _fit_odds(inputs, fit, hypothesis, typos)
    ]
    if explanations or typos:
        return explanations
    impossible_odds = RelicOdds().with_observations(
        chain.from_iterable(_picks_by_run(fit, hypothesis))
    )
    hypothesis = replace(hypothesis, relic_odds=impossible_odds)
    return [_Explanation(hypothesis, fit, _NO_ODDS_FIT_BITS + unpredicted_bits)]


def _explain_without_draws(inputs: SearchInput, fit: Fit, typos: int) -> Iterator[_Explanation]:
    """Yield the explanation that the relics are unknown, and any fixed orders that fit."""
    hypothesis = Hypothesis(fit.recipe, fit.layout)
    unpredicted_bits = _unpredicted_bits(fit.runs)
    if not typos:
        bits = unpredicted_bits
        if GENERATORS[fit.recipe.generator].alternates_parity(fit.recipe.face):
            bits = min(bits, _ALTERNATING_BITS)
        yield _Explanation(hypothesis, fit, _UNKNOWN_BITS + bits)
    # A fixed order holds on every date, so it gets credit for runs that this fit does not cover.
    credit = _unpredicted_bits(inputs.runs) - unpredicted_bits
    for order, bits in _fixed_orders(inputs.runs, typos):
        layout = replace(fit.layout, relics="fixed-order")
        with_order = replace(hypothesis, layout=layout, relic_order=order)
        yield _Explanation(with_order, fit, bits - credit)


def _fixed_orders(
    runs: Sequence[ObservedRun], typos: int
) -> Iterator[tuple[tuple[int, ...], float]]:
    """Yield each repeating order that gives all the relics but `typos` of them, with its bits."""
    rules = runs[0].rules
    kinds = len(rules.relics.chances(()))
    if kinds <= 1:
        return
    observed = [run.relics[: rules.stages - 1] for run in runs]
    longest = max(map(len, observed))
    fullest = [relics for relics in observed if len(relics) == longest]
    orders = [relics[:length] for length in range(1, longest + 1) for relics in fullest]
    yielded = set()
    for order in orders:
        predicted = (order * rules.stages)[: rules.stages - 1]
        wrong = sum(a != b for relics in observed for a, b in zip(relics, predicted, strict=False))
        if wrong == typos and predicted not in yielded:
            yielded.add(predicted)
            # Taking each kind of relic in turn is by far the likeliest order.
            each_kind_once = len(order) == len(set(order)) == kinds
            odds_against = 1.2 if each_kind_once else (len(order) + 1) * kinds ** len(order)
            yield order, _FIXED_ORDER_BITS + math.log2(odds_against) + typos * _TYPO_BITS


def _explain_by_own_stream(
    inputs: SearchInput, fits: list[Fit], ranks: range, typos: int
) -> Iterator[_Explanation]:
    """Yield an explanation for each relic stream that fits. The fits must share one recipe."""
    first = fits[0]
    unknown_bits = _UNKNOWN_BITS + _unpredicted_bits(first.runs)
    layouts = [replace(fit.layout, relics="own-stream") for fit in fits]
    recipes = islice(_relic_recipes(first.recipe, inputs.prior.clues), ranks.start, ranks.stop)
    kept = 0
    for rank, relic_recipe in enumerate(recipes, ranks.start):
        hypothesis = Hypothesis(first.recipe, first.layout, relic_recipe)
        for with_odds, odds_bits in _fit_odds(inputs, first, hypothesis, typos):
            bits = _stream_bits(rank) + odds_bits
            if bits < unknown_bits or (kept < _MAX_WEAK_STREAMS and not typos):
                kept += 1
                for fit, layout in zip(fits, layouts, strict=True):
                    yield _Explanation(replace(with_odds, layout=layout), fit, bits)
        if kept >= _MAX_WEAK_STREAMS and _stream_bits(rank) > unknown_bits:
            return


def _stream_bits(rank: int) -> float:
    return _OWN_STREAM_BITS + math.log2(rank + 1)


# The odds by which a draw picks a relic


def _picks_by_run(fit: Fit, hypothesis: Hypothesis) -> Iterator[list[tuple[float, int]]]:
    """Yield for each run the pairs of a draw, by this hypothesis, and the relic that was seen."""
    for checked in fit.checks:
        run = checked.run
        addresses = () if hypothesis.relic_recipe else run.addresses(fit.layout).relics
        draws = hypothesis.relic_draws(checked.day.date, len(run.relics), addresses)
        yield run.pair_relics_with_draws(draws.tolist())


def _fit_odds(
    inputs: SearchInput, fit: Fit, hypothesis: Hypothesis, typos: int
) -> Iterator[tuple[Hypothesis, float]]:
    """Yield the hypothesis with odds that turn its draws into the relics seen, and their bits.

    A game that takes its dice modulo 6 may take its relics modulo some pool size too. A pool of 0
    means that the game instead compares the draw with a threshold.
    """
    pools = (0, *_POOL_SIZES) if fit.recipe.face == "modulo" else (0,)
    for pool in pools:
        blank = RelicOdds(modulus=pool)
        drawing = replace(hypothesis, relic_odds=blank) if pool else hypothesis
        picks: list[tuple[float, int]] = []
        for run_picks in _picks_by_run(fit, drawing):
            picks += run_picks
            if not typos and not blank.with_observations(picks).is_consistent:
                break  # Most streams fail on the first run, so do not draw for the others.
        for odds in _possible_odds(blank, picks, typos):
            bits = _odds_bits(odds, fit.runs[0].rules) + typos * _TYPO_BITS
            if pool:
                bits += _POOL_BITS + math.log2(pool)
            yield (
                replace(
                    hypothesis, relic_odds=odds.with_threshold_from(inputs.prior.clues.thresholds)
                ),
                bits,
            )


def _possible_odds(blank: RelicOdds, picks: list[tuple[float, int]], typos: int) -> list[RelicOdds]:
    """Return the odds that explain every pick, which is a draw paired with the relic seen.

    With a typo, return instead up to two sets of odds that each explain all the picks but one.
    """
    odds = blank.with_observations(picks)
    if not typos:
        return [odds] if odds.is_consistent else []
    if odds.is_consistent:
        return []  # No typo is needed, so an earlier pass has found these odds.
    without_one = (blank.with_observations(picks[:i] + picks[i + 1 :]) for i in range(len(picks)))
    return list(islice((odds for odds in without_one if odds.is_consistent), 2))


def _odds_bits(odds: RelicOdds, rules: Rules) -> float:
    """Return the bits of the chance that a game's odds lie within what these odds leave open.

    The game either has the rules' odds, perhaps with the relics in the other order, or any odds.
    """
    spans = odds.ranges
    if not spans:
        return 0
    # Random thresholds must fall into the gaps between the spans, or beside the only span.
    gaps = [above.low - below.high for below, above in pairwise(spans)]
    if_random = math.prod(gaps) if gaps else 1 - spans[0].high + spans[0].low / 4
    order = [span.relic for span in spans]
    in_rules_order = order == [relic for relic in rules.relics.multipliers if relic in order]
    if_random *= 0.75 if in_rules_order else 0.25

    mirrored = RelicOdds(tuple(DrawRange(1 - high, 1 - low, relic) for low, high, relic in spans))
    # Given the rules' odds, the game is likelier to have them in order than mirrored.
    if_rules = 0.85 if odds.fits_rules(rules) else 0.0
    if mirrored.fits_rules(rules):
        if_rules = min(if_rules + 0.25, 1)
    return _mixture_bits(if_rules, if_random)


def _unpredicted_bits(runs: Sequence[ObservedRun]) -> float:
    """Return the bits of the chance of the relics seen, if each is an independent random draw."""
    # Runs of one date may share their relics, so each position counts once for each date.
    relics = {
        (run.date, index): relic
        for run in runs
        for index, relic in run.relics_at_first_odds.items()
    }
    chances = runs[0].rules.relics.chances(())
    if_rules = math.prod(chances.get(relic, 0) for relic in relics.values())
    # This is the chance of the sequence averaged over all possible odds (a uniform Dirichlet).
    counts = Counter(relics.values())
    kinds = max(len(chances), len(counts), 1)
    numerator = math.prod(map(math.factorial, [kinds - 1, *counts.values()]))
    if_random = numerator / math.factorial(len(relics) + kinds - 1)
    return _mixture_bits(if_rules, if_random)


def _mixture_bits(if_rules: float, if_random: float) -> float:
    """Return the bits of an event, from its chances under the rules' odds and under random odds."""
    chance = _CHANCE_RULES_ARE_RIGHT * if_rules + (1 - _CHANCE_RULES_ARE_RIGHT) * if_random
    return -math.log2(max(chance, 1e-200))


# The recipes to try if the relics have a stream of their own

_Options: TypeAlias = list[tuple[float, Any]]  # pairs of (bits, choice), the fewest bits first

_STAGE_FACTORS = (1, 31, 7919, 101, 1000, 100, 0x9E3779B9, 10, 7, 17, 13, 97)
_LABEL_WORDS = {"", *chain(*choices.COUNTER_WORDS)}
_WORD_POSITIONS: _Options = [
    (0, "after the suffix"),
    (1, "in place of the suffix"),
    (1.5, "in place of the salt"),
    (3, "after the prefix"),
    (3, "before the prefix"),
]


class _StageLabel(NamedTuple):
    """How the stage's number ends the text, if the relics take a new seed for each stage."""

    after_separator: bool
    start: int


_STAGE_LABELS: _Options = [
    (0, None),
    (1.5, _StageLabel(True, 1)),
    (2.5, _StageLabel(True, 0)),
    (4.5, _StageLabel(False, 1)),
    (5, _StageLabel(False, 0)),
]


def _relic_recipes(dice_recipe: Recipe, clues: Clues) -> Iterator[Recipe]:
    """Yield recipes for the relics' stream, the likeliest first and none twice."""
    bases = [(2 * bits, base) for bits, base in _rank((0, unique(_base_recipes(dice_recipe))))]
    sources = []
    if dice_recipe.takes_text:
        sources.append(_recipes_with_a_word(dice_recipe, bases, clues))
    if dice_recipe.hash != UNHASHED_TEXT:
        sources.append(_recipes_with_a_number(bases, clues))
    yielded: set[Recipe] = set()
    for _, recipes in heapq.merge(*sources, key=_bits_of):
        for recipe in recipes:
            if recipe not in yielded:
                yielded.add(recipe)
                yield recipe


def _base_recipes(dice_recipe: Recipe) -> Iterator[Recipe]:
    """Yield what the dice's recipe may look like without its counters, the likeliest first."""
    base = dice_recipe.without_counters()
    # The dice cannot show where the suffix ends and the first label begins, so try each separator.
    text = dice_recipe.suffix + dice_recipe.labels[0] if dice_recipe.labels else ""
    splits = [index for index, character in enumerate(text) if character in SEPARATORS]
    before_a_label = [index for index in splits if text[index:].strip(text[index]) in _LABEL_WORDS]
    if before_a_label:
        yield replace(base, suffix=text[: before_a_label[0]])
    yield base
    for index in splits:
        yield replace(base, suffix=text[:index])

    # Counters that start at 1 may have been mistaken for a constant, or for part of one.
    steps, factors = dice_recipe.steps, dice_recipe.factors
    mix_index = next((index for index, step in enumerate(steps) if step.name in COUNTER_STEPS), 0)
    if mix_index and steps[mix_index - 1].name in ("add", "xor"):
        yield replace(base, steps=base.steps[: mix_index - 1] + base.steps[mix_index:])
    may_hide_counters = base.after_prefix is not None or base.date is None or mix_index > 0
    if factors and may_hide_counters and not any(dice_recipe.counter_starts):
        mix = steps[mix_index].name
        for count in range(1, len(factors) + 1):
            total = combine_counter_terms(mix, factors[:count])
            undo = Step("add", -total) if mix == "add-counters" else Step("xor", total)
            yield replace(base, steps=(*base.steps[:mix_index], undo, *base.steps[mix_index:]))


def _recipes_with_a_word(
    dice_recipe: Recipe, bases: _Options, clues: Clues
) -> Iterator[tuple[float, list[Recipe]]]:
    """Yield, in order of their bits, the recipes that add a word to the text that is hashed."""
    edges = [dice_recipe.prefix[-1:], dice_recipe.suffix[:1]]
    edges += [label[:1] for label in dice_recipe.labels]
    # If the dice's text has a separator, the relics' text very likely has the same one.
    in_use = [edge for edge in edges if edge and edge in SEPARATORS]
    separators = _rank((0, in_use[:1]), (3 if in_use else 0, SEPARATORS[:9]))
    likely_words = _rank((0, choices.RELIC_WORDS), (4, clues.texts[: choices.LIKELY_CLUES]))
    page_texts = _rank((3, [(text, "") for text in clues.texts[:1500]]))
    words = sorted([*_combine(likely_words, separators), *page_texts], key=_bits_of)
    for bits, options in _combine(bases, words, _WORD_POSITIONS, _STAGE_LABELS):
        base, (word, separator), position, stage_label = options
        yield bits, _add_word(base, word, separator, position, stage_label)


def _add_word(
    base: Recipe, word: str, separator: str, position: str, stage_label: _StageLabel | None
) -> list[Recipe]:
    """Return the recipe with the word in that position, or nothing if that cannot be done."""
    changes: dict[str, Any]
    if position == "after the suffix":
        changes = {"suffix": base.suffix + separator + word}
    elif position == "in place of the suffix":
        changes = {"suffix": separator + word}
    elif position == "in place of the salt":
        changes = {"prefix": word + separator, "after_prefix": None, "suffix": ""}
    elif position == "after the prefix":
        changes = {"prefix": base.prefix + word + separator}
    elif base.after_prefix is None:
        changes = {"prefix": word + separator + base.prefix}
    else:
        return []  # Nothing can be hashed ahead of an unknown prefix.
    if stage_label:
        label = separator if stage_label.after_separator else ""
        changes |= {"labels": (label,), "counter_starts": (stage_label.start,)}
    return [replace(base, **changes)]


def _recipes_with_a_number(bases: _Options, clues: Clues) -> Iterator[tuple[float, list[Recipe]]]:
    """Yield, in order of their bits, the recipes that add a number to the seed, or xor one in."""
    numbers = _rank(
        (0, [1, 0]),
        (1, choices.SALT_NUMBERS),
        (1, [number for number in clues.numbers[:24] if number > 100]),
        (2.5, choices.CONSTANTS),
        (3, clues.numbers[:1000]),
        (4, range(2, 1200)),
    )
    step_names: _Options = [(0.5, "add"), (0.5, "xor")]
    stage_factors = _rank((2, _STAGE_FACTORS), (6, clues.numbers[:8]))
    stage_starts: _Options = [(0, 1), (1, 0)]
    stage_terms = sorted([(0, None), *_combine(stage_factors, stage_starts)], key=_bits_of)
    steps_from_end = _rank((0, [0]), (4, [1, 2, 3]))
    for bits, options in _combine(bases, numbers, step_names, stage_terms, steps_from_end):
        yield bits, _add_number(*options)


def _add_number(
    base: Recipe,
    number: int,
    step_name: str,
    stage_term: tuple[int, int] | None,
    steps_from_end: int,
) -> list[Recipe]:
    """Return the recipes that bring in a number, that many steps before the seed is finished.

    `stage_term` is the factor and the start of a counter of stages, if that is brought in too.
    """
    new_steps = [Step(step_name, number)] if number else []
    if stage_term:
        factor, start = stage_term
        new_steps.append(Step(f"{step_name}-counters"))
        base = replace(base, factors=(factor,), counter_starts=(start,))
    steps = base.steps
    wraps = GENERATORS[base.generator].truncates_seed
    index = len(steps) - steps_from_end
    if wraps and steps[-1:] == UNSIGNED:  # That last cut changes nothing, so it does not count.
        index -= 1
    if not new_steps or index < 0:
        return []
    recipes = [replace(base, steps=(*steps[:index], *new_steps, *steps[index:]))]
    if steps_from_end == 0 and not wraps:
        recipes.append(replace(base, steps=(*steps, *new_steps, *UNSIGNED)))
    return recipes


def _bits_of(option: tuple[float, Any]) -> float:
    return option[0]


def _rank(*rows: tuple[float, Iterable[Any]]) -> _Options:
    """Make options from rows of (bits, choices). A row's nth choice gets log2(n) bits more."""
    options: _Options = []
    for bits, row in rows:
        options += [(bits + math.log2(n), choice) for n, choice in enumerate(row, 1)]
    return sorted(options, key=_bits_of)


def _combine(*lists: _Options) -> Iterator[tuple[float, tuple[Any, ...]]]:
    """Yield each way to take one choice from every list, lazily, in order of their total bits."""
    # A heap entry is the total bits, an index into each list, and the list that last moved on. Only
    # that list and later ones may move next, so that each combination is reached just once.
    heap = [(sum(_bits_of(options[0]) for options in lists), (0,) * len(lists), 0)]
    while heap:
        bits, indices, last_moved = heapq.heappop(heap)
        yield bits, tuple(options[i][1] for options, i in zip(lists, indices, strict=True))
        for moved in range(last_moved, len(lists)):
            options, index = lists[moved], indices[moved]
            if index + 1 < len(options):
                next_bits = bits + _bits_of(options[index + 1]) - _bits_of(options[index])
                next_indices = (*indices[:moved], index + 1, *indices[moved + 1 :])
                heapq.heappush(heap, (next_bits, next_indices, moved))

"""The ways in which a game may seed a stream for its relics, given how it seeds its dice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.clues import Clues
from yacht_sim.daily.calibration.groups import unique
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import UNHASHED_TEXT
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import MIXES, UNSIGNED, Step, combined

_STAGE_FACTORS = (1, 31, 7919, 101, 1000, 100, 0x9E3779B9, 10, 7, 17, 13, 97)
_LABELS = {"", *chain(*words.COUNTER_WORDS)}


def relic_recipes(dice: Recipe, clues: Clues) -> Iterator[Recipe]:
    """The plainest first, and none twice."""
    bases, gaps = unique(_bases(dice)), _gaps(dice)
    kinds = (_usual_variations, bases[:1]), (_plain_variations, bases), (_variations, bases[:1])
    tried: set[Recipe] = set()
    for recipe in chain(*(vary(base, gaps, clues) for vary, some in kinds for base in some)):
        if recipe not in tried:
            tried.add(recipe)
            yield recipe


def _bases(dice: Recipe) -> Iterator[Recipe]:
    """The dice's recipe without its counters, which may have hidden a part in a constant."""
    base = dice.without_counters()
    # Where the salt ends and the first label begins cannot be seen in the dice.
    text = dice.suffix + "".join(dice.labels[:1])
    ends = [end for end in range(len(text)) if dice.labels and text[end] in words.SEPARATORS]
    likeliest = [end for end in ends if text[end:].strip(text[end]) in _LABELS][:1]
    yield from (replace(base, suffix=text[:end]) for end in likeliest)
    yield base
    yield from (replace(base, suffix=text[:end]) for end in ends)
    at = next((n for n, step in enumerate(dice.steps) if step.name in MIXES), 0)
    if at and dice.steps[at - 1].name in ("add", "xor"):
        yield replace(base, steps=base.steps[: at - 1] + base.steps[at:])
    if dice.factors and (base.after_prefix is not None or base.date is None or at):
        mix = dice.steps[at].name
        for ones in range(1, len(dice.factors) + 1) if not any(dice.first) else ():
            total = combined(mix, dice.factors[:ones])
            undo = Step("add", -total) if mix == "add-counters" else Step("xor", total)
            yield replace(base, steps=(*base.steps[:at], undo, *base.steps[at:]))


def _usual_variations(base: Recipe, gaps: Sequence[str], clues: Clues) -> Iterator[Recipe]:
    names = words.RELIC_WORDS[:4]
    worded = [*_after(base, _gapped(names, gaps[:1])), *_before(base, names, gaps[:1])]
    return chain(
        _after(base, [":relics"]),
        _shifted(base, [1]),
        worded,
        _shifted(base, [*words.SALT_NUMBERS, *_telling(clues)]),
        _after(base, _gapped(names, gaps[:2])),
        _each_stage(worded, gaps[:1]),
        _before(base, names, gaps[:2]),
        _stepping(base, words.SALT_NUMBERS, _STAGE_FACTORS[:4]),
    )


def _telling(clues: Clues) -> list[int]:
    return [number for number in clues.numbers[:24] if number > 100]


def _plain_variations(base: Recipe, gaps: Sequence[str], clues: Clues) -> Iterator[Recipe]:
    names, telling = words.RELIC_WORDS, _telling(clues)
    return chain(
        _after(base, _gapped(names[:5], gaps[:2])),
        _before(base, names[:5], gaps[:2]),
        _each_stage(_after(base, _gapped(names[:5], gaps[:1])), gaps[:1]),
        _shifted(base, [*telling, *words.CONSTANTS[:32]]),
        _after(base, clues.texts[:24]),
        _after(base, _gapped(names[:5], gaps[:7])),
        _before(base, names[:5], gaps[:7]),
        _shifted(base, [*clues.numbers[:24], *words.CONSTANTS]),
        _before(base, clues.texts[:24], [""]),
        _stepping(base, telling, _STAGE_FACTORS[:4]),
    )


def _variations(base: Recipe, gaps: Sequence[str], clues: Clues) -> Iterator[Recipe]:
    names, numbers = words.RELIC_WORDS, words.CONSTANTS
    texts, in_page = clues.texts[:96], clues.numbers[:96]
    worded = (
        recipe
        for gap in gaps[:7]
        for once in [[*_after(base, _gapped(names[:5], [gap])), *_before(base, names[:5], [gap])]]
        for recipe in _each_stage(once, [gap, ""])
    )
    return chain(
        worded,
        _each_stage([*_after(base, texts[:24]), *_before(base, texts[:24], [""])], ["", gaps[0]]),
        _stepping(base, [*numbers[:32], *in_page[:16]], _STAGE_FACTORS[:4]),
        _after(base, [*texts, *_gapped(names, gaps[:9])]),
        _before(base, texts, ["", gaps[0]]),
        _before(base, names, gaps[:9]),
        _shifted(base, [*numbers, *in_page], anywhere=True),
        _stepping(base, [0, *numbers, *in_page[:32]], _STAGE_FACTORS[:4]),
        _after(base, _gapped(texts, gaps[:3])),
        _stepping(base, [0, *numbers[:32], *in_page[:16]], [*_STAGE_FACTORS, *in_page[:8]]),
        _shifted(base, range(2, 1200)),
        _after(base, clues.texts[:1500]),
        _shifted(base, clues.numbers[:1000]),
    )


def _gaps(dice: Recipe) -> tuple[str, ...]:
    """A game is likeliest to use the separator that its salt or its labels have."""
    edges = dice.prefix[-1:], dice.suffix[:1], *(label[:1] for label in dice.labels)
    own = [gap for gap in edges if gap and gap in words.SEPARATORS]
    return unique([*own, *words.SEPARATORS])


def _gapped(names: Sequence[str], gaps: Sequence[str]) -> list[str]:
    return [gap + name for name, gap in product(names, gaps)]


def _after(base: Recipe, texts: Iterable[str]) -> Iterator[Recipe]:
    for text in texts if base.takes_text else ():
        yield replace(base, suffix=base.suffix + text)
        yield replace(base, suffix=text)


def _before(base: Recipe, names: Iterable[str], gaps: Sequence[str]) -> Iterator[Recipe]:
    for name, gap in product(names if base.takes_text else (), gaps):
        yield replace(base, prefix=name + gap, after_prefix=None, suffix="")
        yield replace(base, prefix=base.prefix + name + gap)
        if base.after_prefix is None:
            yield replace(base, prefix=name + gap + base.prefix)


def _each_stage(recipes: Iterable[Recipe], labels: Sequence[str]) -> Iterator[Recipe]:
    for recipe, label, first in product(recipes, labels, (1, 0)):
        yield replace(recipe, labels=(label,), first=(first,))


def _shifted(base: Recipe, numbers: Iterable[int], *, anywhere: bool = False) -> Iterator[Recipe]:
    """With a constant on the finished seed or, if `anywhere`, before any of its steps."""
    for number, name in product(numbers, ("add", "xor")):
        yield from _with_steps(base, (Step(name, number),), anywhere)


def _stepping(base: Recipe, numbers: Iterable[int], factors: Sequence[int]) -> Iterator[Recipe]:
    """A new seed each stage: a constant, and the stage times a factor."""
    for number, name, factor, first in product(numbers, ("add", "xor"), factors, (1, 0)):
        steps = (*[Step(name, number)] * bool(number), Step(f"{name}-counters"))
        for recipe in _with_steps(base, steps, False):
            yield replace(recipe, factors=(factor,), first=(first,))


def _with_steps(base: Recipe, new: tuple[Step, ...], anywhere: bool) -> Iterator[Recipe]:
    steps, wraps = base.steps, GENERATORS[base.generator].wraps
    last = len(steps) - (wraps and steps[-1:] == UNSIGNED)
    for at in range(last, -1 if anywhere else last - 1, -1) if base.hash != UNHASHED_TEXT else ():
        yield replace(base, steps=(*steps[:at], *new, *steps[at:]))
        if at == last and not wraps:
            yield replace(base, steps=(*steps, *new, *UNSIGNED))

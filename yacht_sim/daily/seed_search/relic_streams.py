"""The prior for a stream of the relics' own: the dice's recipe, with a word or a number added."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import UNHASHED_TEXT
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import MIXES, UNSIGNED, Step, combined
from yacht_sim.daily.seed_search import vocabulary as words
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.groups import unique

Ranked: TypeAlias = list[tuple[float, Any]]  # choices with their bits, the fewest first

_STAGE_FACTORS = (1, 31, 7919, 101, 1000, 100, 0x9E3779B9, 10, 7, 17, 13, 97)
_LABELS = {"", *chain(*words.COUNTER_WORDS)}
_PLACES: Ranked = [
    (0, "last"),
    (1, "only suffix"),
    (1.5, "only prefix"),
    (3, "by the date"),
    (3, "first"),
]
# A new seed each stage: whether a separator stands before its number, and what that starts from.
_STAGE_LABELS: Ranked = [(0, None), (1.5, (1, 1)), (2.5, (1, 0)), (4.5, (0, 1)), (5, (0, 0))]


def relic_recipes(dice: Recipe, clues: Clues) -> Iterator[Recipe]:
    """The likeliest first, and none twice."""
    edges = dice.prefix[-1:], dice.suffix[:1], *(label[:1] for label in dice.labels)
    own_gaps = [gap for gap in edges if gap and gap in words.SEPARATORS]
    gaps = _ranked((0, own_gaps[:1]), (3 * bool(own_gaps), words.SEPARATORS[:9]))
    bases = [(2 * bits, base) for bits, base in _ranked((0, unique(_bases(dice))))]
    worded = _products(_ranked((0, words.RELIC_WORDS), (4, clues.texts[:96])), gaps)
    texts = _sorted(worded, _ranked((3, ((text, "") for text in clues.texts[:1500]))))
    telling = [number for number in clues.numbers[:24] if number > 100]
    rows = (0, [1, 0]), (1, words.SALT_NUMBERS), (1, telling), (2.5, words.CONSTANTS)
    numbers = _ranked(*rows, (3, clues.numbers[:1000]), (4, range(2, 1200)))
    factors = _ranked((2, _STAGE_FACTORS), (6, clues.numbers[:8]))
    stages = _sorted([(0, None)], _products(factors, [(0, 1), (1, 0)]))
    names, earlier = _ranked((0.5, ["add"]), (0.5, ["xor"])), _ranked((0, [0]), (4, [1, 2, 3]))
    ways, tried = [], set[Recipe]()
    if dice.takes_text:
        ways.append(_products([(0, _with_a_text)], bases, texts, _PLACES, _STAGE_LABELS))
    if dice.hash != UNHASHED_TEXT:
        ways.append(_products([(0, _with_a_number)], bases, numbers, names, stages, earlier))
    for _, (make, *parts) in heapq.merge(*ways, key=lambda way: way[0]):
        for recipe in make(*parts):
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


def _with_a_text(base: Recipe, word: tuple[str, str], place: str, stage: Any) -> Iterator[Recipe]:
    (text, gap), hidden = word, base.after_prefix is not None
    places: dict[str, dict[str, Any]] = {
        "last": {"suffix": base.suffix + gap + text},
        "only suffix": {"suffix": gap + text},
        "only prefix": {"prefix": text + gap, "after_prefix": None, "suffix": ""},
        "by the date": {"prefix": base.prefix + text + gap},
        "first": {"prefix": text + gap + base.prefix},
    }
    counter = {"labels": (gap * stage[0],), "first": stage[1:]} if stage else {}
    if not (hidden and place == "first"):
        yield replace(base, **places[place] | counter)


def _with_a_number(
    base: Recipe, number: int, name: str, stage: Any, earlier: int
) -> Iterator[Recipe]:
    """On the finished seed, or so many steps `earlier`; perhaps with the stage times a factor."""
    steps, wraps = base.steps, GENERATORS[base.generator].wraps
    new = (*[Step(name, number)] * bool(number), *[Step(f"{name}-counters")] * bool(stage))
    base = replace(base, factors=stage[:1], first=stage[1:]) if stage else base
    if new and (at := len(steps) - (wraps and steps[-1:] == UNSIGNED) - earlier) >= 0:
        yield replace(base, steps=(*steps[:at], *new, *steps[at:]))
        if not (earlier or wraps):
            yield replace(base, steps=(*steps, *new, *UNSIGNED))


def _ranked(*rows: tuple[float, Iterable[Any]]) -> Ranked:
    """From rows of (bits, choices). The second of a row is half as likely as its first."""
    return _sorted(
        *([(b + math.log2(n), one) for n, one in enumerate(some, 1)] for b, some in rows)
    )


def _sorted(*lists: Iterable[tuple[float, Any]]) -> Ranked:
    return sorted(chain(*lists), key=lambda choice: choice[0])


def _products(*lists: Ranked) -> Iterator[tuple[float, tuple[Any, ...]]]:
    """Each way to take one choice from every list, in order of their bits."""
    heap = [(sum(some[0][0] for some in lists), (0,) * len(lists), 0)]
    while heap:
        bits, places, last_moved = heapq.heappop(heap)
        yield bits, tuple(some[at][1] for some, at in zip(lists, places, strict=True))
        for n, some in enumerate(lists[last_moved:], last_moved):
            if (at := places[n] + 1) < len(some):
                onward = (*places[:n], at, *places[n + 1 :])
                heapq.heappush(heap, (bits + some[at][0] - some[at - 1][0], onward, n))

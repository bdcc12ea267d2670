"""The prior for the way from a hash to a seed: constants, and steps of arithmetic."""

import functools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.recipes.steps import MASK, MERSENNE, UNSIGNED, Step, Steps, signed
from yacht_sim.daily.seed_search import vocabulary as words
from yacht_sim.daily.seed_search.bulk import AS_TEXT, EACH
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.groups import Group, by_bits, listed, unique
from yacht_sim.daily.seed_search.vocabulary import NEAR

_STEP_BITS = {"unsigned": 0.2, "signed": 1, "abs": 1.7, "31-bit": 2.5, "magnitude": 0.8}
_STEP_BITS |= {"halve": 6.5, "mod": 4.5, "park-miller": 4}
_STEP_BITS |= {"add": 1.3, "xor": 1.4, "add-counters": 1}
_USUAL_CUTS: list[Steps] = [(Step(name),) for name in ("unsigned", "abs", "31-bit")]
_RARE_CUTS: list[Steps] = [
    (Step("halve"),),
    (Step("mod", MERSENNE),),
    (Step("abs"), Step("mod", MERSENNE)),
    # The rest only keep an LCG's seed from 0.
    (Step("signed"), Step("park-miller")),
    (Step("mod", MERSENNE - 1), Step("add", 1)),
    (Step("abs"), Step("mod", MERSENNE - 1), Step("add", 1)),
]
_MURMUR3 = (Step("murmur3"),)
_GOLDENS = [(Step("times2654435761"),), (Step("times2654435761-lossy"),)]
# For a counter of dice: its bits, the first die's number, and whether its factor comes last.
_DIE_COUNTERS = ((1.3, 0, True), (3.3, 1, True), (4.3, 0, False))


def constants(offsets: Iterable[int], factors: Iterable[int] = (0,), first: Any = (0,)) -> Any:
    """Rows of (a constant in every seed, the factor of a counter of dice, and its start)."""
    grid = np.meshgrid(*(np.fromiter(some, np.int64) for some in (offsets, factors, first)))
    return np.stack(grid, axis=-1).reshape(-1, 3)


NO_CONSTANT = Group(0.3, constants([0]))


def number_groups(clues: Clues) -> list[Group[int]]:
    """Numbers that may be a salt."""
    near = clues.numbers[:NEAR]
    rows = (3.8, words.SALT_NUMBERS), (3.3, near[:24]), (4.3, words.CONSTANTS), (5.6, near)
    return listed(*rows, (size_bits(1) - 3, range(1, 2**11)), (6.6, clues.numbers[:3000]))


def factor_groups(clues: Clues) -> list[Group[int]]:
    known, near = words.CONSTANTS, clues.numbers[:NEAR]
    return listed((0.7, known[:12]), (1.3, near[:24]), (2.0, known), (3.3, near))


def size_bits(number: int) -> float:
    """Of a number that is known for nothing: one game in 256 has one of each length."""
    return min(abs(signed(number)).bit_length() + 7, 34)


def constant_groups(clues: Clues, each_die: bool) -> Iterator[Group[Any]]:
    """A number for a salt, or what counters that start from 1 put into the first seed."""
    known, near = words.CONSTANTS, clues.numbers[:NEAR]
    yield NO_CONSTANT
    yield from (Group(group.bits, constants(group.choices)) for group in number_groups(clues))
    for low, high in ((11, 15), (15, 18), (18, 21)):
        yield Group(size_bits(1) - math.log2(high - low), _of_lengths(low, high))
    for joins in ("add", "xor"):
        yield from _from_factor_sets(clues, joins, each_die)
        rows = (7.4, known[:12]), (5.1, near[:12]), (8.0, known[:40]), (7.0, near[:32])
        sums = listed(*((bits, _sums(some, joins, (2, 3))) for bits, some in rows))
        yield from (Group(group.bits, constants(group.choices), False, joins) for group in sums)
        offsets = listed((5.3, [0]), (7.4, known[:12]), (7.0, near[:24]), (8.0, known))
        offsets += [Group(group.bits + 2, group.choices) for group in sums]
        for offset, factor in product(offsets, factor_groups(clues)) if each_die else ():
            if len(offset.choices) * len(factor.choices) < 2**18:
                table = constants(offset.choices, factor.choices, (0, 1))
                yield Group(offset.bits + factor.bits, table, True, joins)


def _from_factor_sets(clues: Clues, joins: str, each_die: bool) -> Iterator[Group[Any]]:
    # A page's sum may be in any order, and shows no factor for a counter that is added bare.
    in_page = [(*factors, 1) for factors in clues.sums]
    for bits, sets in ((4.6, words.FACTOR_SETS), (1.7, in_page[:3]), (3.3, in_page[3:24])):
        if sums := unique(total for some in sets for total in _sums(some, joins, range(1, 5))):
            yield Group(bits, constants(sums), False, joins, few=True)
        for more, first, comes_last in _DIE_COUNTERS if each_die and sets else ():
            rows: Any = unique(
                (total, factor, first)
                for some in sets
                for at, factor in enumerate(some[: None if comes_last else -1])
                for outer in [some[:at] + some[at + 1 :] * (not comes_last)]
                for total in (0, *_sums(outer, joins, range(1, 4)))
            )
            yield Group(bits + more, np.array(rows), True, joins, few=True)  # type: ignore[arg-type]


@functools.cache
def _of_lengths(low: int, high: int) -> Any:
    return np.outer(np.arange(2**low, 2**high), [1, 0, 0])


def _sums(numbers: Sequence[int], joins: str, sizes: Iterable[int]) -> list[int]:
    join = getattr(operator, joins)
    return [functools.reduce(join, some) for size in sizes for some in combinations(numbers, size)]


def steps_bits(steps: Steps, hashing: str) -> float:
    """Without their constants. A date that is a number has more need of a scramble."""
    rare = 4 * (hashing != NO_HASH) * any(step.name.startswith("times") for step in steps)
    usual_end = 0.3 * (steps[-1:] == UNSIGNED)
    return 1 + sum(_STEP_BITS.get(step.name, 3) for step in steps) + rare - usual_end


@functools.cache
def step_groups(hashing: str, wraps: bool, meetings: tuple[str, ...]) -> list[Group[Steps]]:
    """`meetings` are the steps by which a constant may meet the seed, if there is one.

    A generator that `wraps` cannot tell a signed seed, or a wider one, from an unsigned.
    """
    cuts = _USUAL_CUTS + ([] if wraps else [(Step("signed"),), *[()] * (hashing == NO_HASH)])
    scrambles = [(), _MURMUR3, *_GOLDENS, *(golden + _MURMUR3 for golden in _GOLDENS)]
    if meetings:
        scrambles = scrambles[: None if hashing == NO_HASH else 2]
    else:
        cuts += _RARE_CUTS[: 3 if wraps else None]
    if hashing == UNHASHED_TEXT:
        return [Group(steps_bits(UNSIGNED, hashing), [AS_TEXT])]
    if hashing in UNCUT.values():  # any other step would leave what the cut hash gives
        scrambles, cuts = [()], [(Step("magnitude"),), *[()] * (not wraps)]
    choices = [a + b for a in scrambles for b in cuts]
    choices = list(_with_a_constant(choices, wraps, meetings)) if meetings else choices
    bits = functools.partial(steps_bits, hashing=hashing)
    least = min(map(bits, choices))
    return by_bits(choices, bits, lambda steps: (bits(steps) - least) // 2.9)[:4]


@functools.lru_cache(maxsize=64)
def salted_step_groups(plain: Group[Steps], in_page: tuple[int, ...]) -> list[Group[Steps]]:
    """The same steps, with a number for a salt just before the counters meet the seed."""
    after_the_cut = [one for one in plain.choices if one[0].constant != EACH or UNSIGNED[0] in one]
    salts = listed((3.8, words.SALT_NUMBERS), (3.1, [n for n in in_page if 1000 < n <= MASK]))
    return [
        Group(
            group.bits,
            [
                (*steps[:at], Step(name, salt), *steps[at:])
                for steps, name, salt in product(after_the_cut, ("add", "xor"), group.choices)
                for at, step in enumerate(steps)
                if step.constant == EACH
            ],
        )
        for group in salts
    ]


def _with_a_constant(choices: list[Steps], wraps: bool, names: Sequence[str]) -> Iterator[Steps]:
    for steps, name in product(choices, names):
        wrapped = steps[-1:] == UNSIGNED
        for at in range(len(steps) + (not (wrapped and wraps))):
            yield (*steps[:at], Step(name, EACH), *steps[at:])
        if not wraps and steps and not wrapped:  # it may be wrapped again afterwards
            yield (*steps, Step(name, EACH), *UNSIGNED)

"""The tiers of the parts that follow the hash: constants, shapes and dealers."""

import functools
import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.page import Clues
from yacht_sim.daily.calibration.sifting import OWN, Dealer, Shape
from yacht_sim.daily.calibration.tiers import NEAR, Tier, fresh
from yacht_sim.daily.calibration.vocabulary import unique
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.recipes.recipe import face_mappings
from yacht_sim.daily.recipes.steps import MASK, MERSENNE, UNSIGNED, Step

SKIPS = (1, 2, 3, 4, 5, 10, 12, 15, 20)
# A share of a ladder's chance, the first die's number, and whether its factor follows the others.
_DIE_COUNTERS = ((0.4, 0, True), (0.1, 1, True), (0.05, 0, False))
_PLAIN_CUTS = ("unsigned", "abs", "31-bit")
_RARE_CUTS = (
    (Step("halve"),),
    (Step("mod", MERSENNE),),
    (Step("abs"), Step("mod", MERSENNE)),
    (Step("signed"), Step("park-miller")),
    (Step("mod", MERSENNE - 1), Step("add", 1)),
    (Step("abs"), Step("mod", MERSENNE - 1), Step("add", 1)),
)
_MURMUR3, _GOLDEN = (Step("murmur3"),), (Step("times2654435761"),)
_LOSSY_GOLDEN = (Step("times2654435761-lossy"),)


def constants(
    offsets: Iterable[int], factors: Iterable[int] = (0,), starts: Iterable[int] = (0,)
) -> Any:
    """Rows of (a constant in every seed, the factor of a counter of dice, and its start)."""
    grid = np.meshgrid(*(np.fromiter(some, np.int64) for some in (offsets, factors, starts)))
    return np.stack(grid, axis=-1).reshape(-1, 3)


NO_CONSTANT = Tier(0.8, constants([0]))


def constant_tiers(clues: Clues, each_die: bool) -> Iterator[Tier[Any]]:
    """A salt, or what counters that start from 1 put into the first seed."""
    known, near = words.CONSTANTS, clues.numbers[:NEAR]
    singles = [(0.07, words.SALT_NUMBERS), (0.05, known), (0.1, near[:24]), (0.02, near)]
    singles += [(0.02, tuple(range(1, 2**11))), (0.01, clues.numbers[:3000])]
    yield from (Tier(tier.chance, constants(tier.choices)) for tier in fresh(*singles))
    for chance, low, high in ((0.01, 11, 15), (0.01, 15, 18), (0.003, 18, 21)):
        yield Tier(chance, _between(2**low, 2**high))
    dice = fresh((0.6, known[:12]), (0.4, near[:24]), (0.25, known), (0.1, near))
    for joins in ("add", "xor"):
        yield from _ladder_tiers(clues, joins, each_die)
        sums = fresh(
            (0.006, _sums(known[:12], joins)),
            (0.03, _sums(near[:12], joins)),
            (0.004, _sums(known[:40], joins)),
            (0.008, _sums(near[:32], joins)),
        )
        yield from (Tier(tier.chance, constants(tier.choices), False, joins) for tier in sums)
        offsets = [
            Tier(0.025, [0]),
            *fresh((0.006, known[:12]), (0.008, near[:24]), (0.004, known)),
        ]
        offsets += [Tier(tier.chance / 4, tier.choices) for tier in sums]
        for offset, factor in product(offsets, dice) if each_die else ():
            if len(offset.choices) * len(factor.choices) < 2**18:
                table = constants(offset.choices, factor.choices, (0, 1))
                yield Tier(offset.chance * factor.chance, table, True, joins)


def _ladder_tiers(clues: Clues, joins: str, each_die: bool) -> Iterator[Tier[Any]]:
    """What a ladder's counters put into the first seed, and the factor of a counter of dice."""
    # A page's sum may be in any order, and shows no factor for a counter that is added bare.
    in_page = [(*ladder, 1) for ladder in clues.sums]
    for chance, ladders in ((0.04, words.LADDERS), (0.3, in_page[:3]), (0.1, in_page[3:24])):
        if not ladders:
            continue
        sums = unique(total for ladder in ladders for total in _sums(ladder, joins, range(1, 5)))
        yield Tier(chance, constants(sums), False, joins, beside_a_salt=True)
        for share, start, in_order in _DIE_COUNTERS if each_die else ():
            rows = unique(
                (total, factor, start)
                for ladder in ladders
                for at, factor in enumerate(ladder)
                for outer in [ladder[:at] + ladder[at + 1 :] * (not in_order)]
                if in_order or ladder[at + 1 :]
                for total in (0, *_sums(outer, joins, range(1, 4)))
            )
            table: Any = np.array(rows)
            yield Tier(chance * share, table, True, joins, beside_a_salt=True)


@functools.cache
def _between(low: int, high: int) -> Any:
    numbers = np.zeros((high - low, 3), np.int64)
    numbers[:, 0] = np.arange(low, high)
    return numbers


def _sums(numbers: Sequence[int], joins: str, sizes: Iterable[int] = (2, 3)) -> list[int]:
    join = operator.add if joins == "add" else operator.xor
    return [functools.reduce(join, some) for size in sizes for some in combinations(numbers, size)]


@functools.cache
def shape_tiers(hashing: str, wraps: bool, meetings: tuple[str, ...]) -> list[Tier[Shape]]:
    """`meetings` are the steps by which a constant may meet the seed, if there is one.

    A generator that `wraps` cannot tell a signed seed, or a wider one, from an unsigned.
    """
    if hashing == UNHASHED_TEXT:
        return [Tier(1.0, ((Step("unsigned"),),))]
    if hashing in UNCUT.values():  # any other step would leave what the cut hash gives
        wide: list[Shape] = [(Step("magnitude"),), *[()] * (not wraps)]
        return [Tier(0.8, unique(_with_a_constant(wide, wraps, meetings) if meetings else wide))]
    cuts: list[Shape] = [(Step(name),) for name in _PLAIN_CUTS]
    cuts += [] if wraps else [(Step("signed"),), *[()] * (hashing == NO_HASH)]
    numeric = hashing == NO_HASH
    goldens = [golden + then for then in ((), _MURMUR3) for golden in (_GOLDEN, _LOSSY_GOLDEN)]
    scrambles = [_MURMUR3, *goldens * numeric]
    scrambled = [scramble + cut for scramble in scrambles for cut in cuts]
    if meetings:
        return [
            Tier(0.75, unique(_with_a_constant(cuts, wraps, meetings))),
            Tier(0.4 if numeric else 0.15, unique(_with_a_constant(scrambled, wraps, meetings))),
        ]
    odd_cuts = _RARE_CUTS[: 3 if wraps else None]  # the rest keep an LCG's seed from 0
    rare = [*odd_cuts, *(scramble + cut for scramble in scrambles[:2] for cut in odd_cuts)]
    rare += (
        [] if numeric else [scramble + cut for scramble in (_GOLDEN, _LOSSY_GOLDEN) for cut in cuts]
    )
    return [
        Tier(0.8, tuple(cuts)),
        Tier(0.4 if numeric else 0.15, tuple(scrambled)),
        Tier(0.02 if wraps else 0.1, tuple(rare)),
    ]


@functools.lru_cache(maxsize=64)
def salted_shape_tiers(
    hashing: str, wraps: bool, meetings: tuple[str, ...], in_page: tuple[int, ...]
) -> list[Tier[Shape]]:
    """The plain shapes, with a number for a salt just before the counters meet the seed."""
    plain = shape_tiers(hashing, wraps, meetings)[0].choices
    after_the_cut = [shape for shape in plain if shape[0].constant != OWN or UNSIGNED[0] in shape]
    salts = fresh((0.07, words.SALT_NUMBERS), (0.12, [n for n in in_page if 1000 < n <= MASK]))
    return [
        Tier(
            tier.chance,
            tuple(
                (*shape[:at], Step(name, salt), *shape[at:])
                for shape, name, salt in product(after_the_cut, ("add", "xor"), tier.choices)
                for at, step in enumerate(shape)
                if step.constant == OWN
            ),
        )
        for tier in salts
    ]


def _with_a_constant(
    shapes: Iterable[Shape], wraps: bool, meetings: tuple[str, ...]
) -> Iterator[Shape]:
    for shape, name in product(shapes, meetings):
        wrapped = shape[-1:] == (Step("unsigned"),)
        for at in range(len(shape) + (not (wrapped and wraps))):
            yield (*shape[:at], Step(name, OWN), *shape[at:])
        if not wraps and shape and not wrapped:  # it may be wrapped again afterwards
            yield (*shape, Step(name, OWN), Step("unsigned"))


def dealer_tiers(clues: Clues) -> list[Tier[Dealer]]:
    """A generator that shows in the page is nearly as likely as mulberry32."""
    faces = {"floor": 0.6, "modulo": 0.1}
    return _DEALER_TIERS + [
        Tier(faces[face] / len(clues.generators), (Dealer(name, face),))
        for name in clues.generators
        for face in face_mappings(name)[:2]
    ]


def _dealer_tiers() -> Iterator[Tier[Dealer]]:
    """Within a tier, all generators wrap their seed or none does."""
    common = ("lcg-1664525", "lcg-1103515245", "xorshift32", "splitmix32", "splitmix32-murmur")
    groups = [
        (0.72, ["mulberry32"]),
        (0.07, [*common, "mwc"]),
        (0.07, [name for name in GENERATORS if "lcg" in name and not GENERATORS[name].wraps]),
        (0.025, ["sfc32", "sfc32-early", "sfc32-padded", "sfc32-padded-early"]),
        (0.035, ["sine"]),
        (0.007, ["sine-43758"]),
        (0.02, ["seedrandom"]),
        (0.01, ["seedrandom-string"]),
    ]
    listed = {name for _, names in groups for name in names}
    for chance, names in [*groups, (0.03, [name for name in GENERATORS if name not in listed])]:
        yield Tier(chance, tuple(map(Dealer, names)))
        if GENERATORS[names[0]].modulus > 1:
            yield Tier(chance / 8, tuple(Dealer(name, "modulo") for name in names))
        skips = SKIPS[:5] if "seedrandom" in names[0] else SKIPS
        yield Tier(chance / 40, tuple(Dealer(name, "floor", n) for name in names for n in skips))
        if GENERATORS[names[0]].modulus > 1:
            skipping = (Dealer(name, "modulo", n) for name in names for n in skips[:5])
            yield Tier(chance / 320, tuple(skipping))


_DEALER_TIERS = list(_dealer_tiers())

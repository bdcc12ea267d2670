"""The choices for each part of a recipe, in *tiers*: so many choices, with so much chance."""

import datetime as dt
import functools
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, Generic, TypeVar

import numpy as np

from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.page import Clues
from yacht_sim.daily.calibration.sifting import OWN, Dealer, Shape
from yacht_sim.daily.calibration.vocabulary import Tail, unique
from yacht_sim.daily.sources.generators import GENERATORS
from yacht_sim.daily.sources.hashes import NO_HASH, TEXT_HASHES, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.sources.recipe import face_mappings
from yacht_sim.daily.sources.spellings import Spelling
from yacht_sim.daily.sources.steps import MERSENNE, Step

Choice = TypeVar("Choice")

NEAR = 96  # the page's clues that are taken as likely
_TEMPLATES = 8  # and those of its templates
SKIPS = (1, 2, 3, 4, 5, 10, 12, 15, 20)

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


@dataclass(frozen=True, eq=False)
class Tier(Generic[Choice]):
    chance: float
    choices: Sequence[Choice]
    each_die: bool = False  # for tails and constants: the last counter is the die's
    joins: str = ""  # for constants that are made of several: by "add" or by "xor"


def constants(
    offsets: Iterable[int], factors: Iterable[int] = (0,), starts: Iterable[int] = (0,)
) -> Any:
    """Rows of (a constant in every seed, the factor of a counter of dice, and its start)."""
    grid = np.meshgrid(*(np.fromiter(some, np.int64) for some in (offsets, factors, starts)))
    return np.stack(grid, axis=-1).reshape(-1, 3)


NO_SALT, NO_TAIL = Tier(0.45, [("", "")]), Tier(0.7, [Tail()])
NO_CONSTANT = Tier(0.8, constants([0]))


def date_tiers(dates: Sequence[dt.date], clues: Clues) -> list[Tier[Spelling]]:
    common, last = words.SPELLINGS[: len(words.COMMON_FORMS)], max(dates)
    days = (words.FIRST_LAUNCH + dt.timedelta(n) for n in range((last - words.FIRST_LAUNCH).days))
    new_years = (dt.date(year, 1, 1) for year in (2000, *range(2020, min(last.year, 2040) + 1)))
    tiers = [
        (0.5, common),
        (0.35, words.SPELLINGS),
        (0.02, [replace(one, day_shift=shift) for one in common for shift in (-1, 1)]),
        (0.2, words.since(clues.dates[:2])),
        (0.04, words.since([*new_years, *clues.dates[:8]])),
        (0.03, words.ZONED_SPELLINGS),
        (0.005, [replace(one, day_shift=shift) for one in words.SPELLINGS for shift in (-1, 1)]),
        (0.02, words.since(day for _, day in zip(range(5000), days, strict=False))),
    ]
    # Of spellings that these dates cannot tell apart, one is tried and the rest join it later.
    written: dict[tuple[str, ...], Spelling] = {}
    return [
        Tier(chance, [s for s in some if written.setdefault(tuple(map(s.spell, dates)), s) is s])
        for chance, some in [(c, [replace(s) for s in some]) for c, some in tiers]
    ]


def salt_tiers(clues: Clues) -> list[Tier[tuple[str, str]]]:
    gaps, names, near = words.SEPARATORS, words.SALT_WORDS, clues.texts[:NEAR]
    alike, pairs = [(gap, gap) for gap in gaps[:9]], [run for run in clues.runs if len(run) == 2]
    # With counters, what follows the date is the first one's label.
    whole = [(t[0], t[1] if len(t) == 2 else "") for t in clues.templates[:_TEMPLATES]]
    return _fresh(
        (0.6, filter(any, whole)),
        (0.17, words.one_sided(names[:7], gaps[:5])),
        (0.1, words.one_sided(names[:20], gaps[:8])),
        (0.03, words.one_sided(names, gaps)),
        (0.06, words.two_sided(names[:17], words.LAST_WORDS[:5], alike[:6])),
        (0.015, words.two_sided(names[:30], [*words.LAST_WORDS, *names[:7]], alike)),
        (0.005, words.two_sided(names[:10], names[:10], product(gaps[:7], gaps[:7]))),
        (0.003, words.two_sided(names, names, alike)),
        (0.2, [*words.one_sided(near[:24], gaps[:5]), *pairs[:24]]),
        (0.08, [*words.one_sided(near, [""]), *pairs[:NEAR]]),
        (0.05, words.one_sided(near, gaps[:9])),
        (0.06, words.two_sided(near[:48], near[:48], [("", "")])),
        (0.03, _joined(near[:16], gaps[:7])),
        (0.04, [*words.one_sided(clues.texts[:3000], [""]), *pairs[:3000]]),
        (0.02, words.one_sided(clues.texts[:3000], gaps[:7])),
        (0.01, [*words.one_sided(clues.texts, [""]), *pairs]),
    )


def _joined(texts: Sequence[str], gaps: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Two texts of the page, either of which may be a variable that a separator stands beside."""
    for before, after, gap in product(texts, texts, gaps):
        yield from ((before + gap, gap + after), (before + gap, after), (before, gap + after))


def tail_tiers(clues: Clues) -> Iterator[Tier[Tail]]:
    gaps, vocabularies = words.SEPARATORS, words.COUNTER_WORDS
    in_page = [*((text,) for text in clues.texts[: NEAR // 2]), *clues.runs[:NEAR]]
    labels = [t[1:-1] for t in clues.templates[:_TEMPLATES] if len(t) > 2 and not t[-1]]
    for each_die, share in ((False, 1.0), (True, 0.25)):
        labellings = [
            (0.3, (some for some in labels if len(some) < 4 + each_die), True),
            (0.08, words.bare_labels(gaps[:4], each_die), False),
            (0.035, words.bare_labels(gaps[:8], each_die), True),
            (0.005, words.bare_labels(gaps, each_die), True),
            (0.04, words.worded_labels(vocabularies[:2], gaps[:4], each_die), False),
            (0.035, words.worded_labels(vocabularies[:8], gaps[:4], each_die), False),
            (0.015, words.worded_labels(vocabularies[:8], gaps[:4], each_die), True),
            (0.01, words.worded_labels(vocabularies[:8], gaps[:8], each_die), False),
            (0.004, words.worded_labels(vocabularies, gaps[:9], each_die), True),
            (0.02, iter(in_page), True),
        ]
        for tier in _fresh(*((c * share, words.tails(x, mixed=m)) for c, x, m in labellings)):
            by_length = sorted(
                tier.choices, key=lambda tail: sum(map(len, tail.labels)) + len(tail.labels)
            )
            yield Tier(tier.chance, by_length, each_die)


def constant_tiers(clues: Clues, each_die: bool) -> Iterator[Tier[Any]]:
    """A salt, or what counters that start from 1 put into the first seed."""
    known, near = words.CONSTANTS, clues.numbers[:NEAR]
    singles = [(0.07, words.SALT_NUMBERS), (0.05, known), (0.1, near[:24]), (0.02, near)]
    singles += [(0.02, tuple(range(1, 2**11))), (0.01, clues.numbers[:3000])]
    yield from (Tier(tier.chance, constants(tier.choices)) for tier in _fresh(*singles))
    for chance, low, high in ((0.01, 11, 15), (0.01, 15, 18), (0.003, 18, 21)):
        yield Tier(chance, _between(2**low, 2**high))
    dice = _fresh((0.6, known[:12]), (0.4, near[:24]), (0.25, known), (0.1, near))
    for joins in ("add", "xor"):
        sums = _fresh(
            (0.04, [total for row in words.LADDERS for total in _sums(row, joins)]),
            (0.006, _sums(known[:12], joins)),
            (0.03, _sums(near[:12], joins)),
            (0.004, _sums(known[:40], joins)),
            (0.008, _sums(near[:32], joins)),
        )
        yield from (Tier(tier.chance, constants(tier.choices), False, joins) for tier in sums)
        if each_die:
            rows = [constants([0, *r, *_sums(r, joins)], r, (0, 1)) for r in words.LADDERS]
            table: Any = np.unique(np.concatenate(rows), axis=0)
            yield Tier(0.02, table, True, joins)
        offsets = [
            Tier(0.025, [0]),
            *_fresh((0.006, known[:12]), (0.008, near[:24]), (0.004, known)),
        ]
        offsets += [Tier(tier.chance / 4, tier.choices) for tier in sums[1:]]
        for offset, factor in product(offsets, dice) if each_die else ():
            if len(offset.choices) * len(factor.choices) < 2**18:
                table = constants(offset.choices, factor.choices, (0, 1))
                yield Tier(offset.chance * factor.chance, table, True, joins)


@functools.cache
def _between(low: int, high: int) -> Any:
    numbers = np.zeros((high - low, 3), np.int64)
    numbers[:, 0] = np.arange(low, high)
    return numbers


def _sums(numbers: Sequence[int], joins: str) -> list[int]:
    join = operator.add if joins == "add" else operator.xor
    return [functools.reduce(join, some) for size in (2, 3) for some in combinations(numbers, size)]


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
    scrambles = [_MURMUR3, *([_GOLDEN, _LOSSY_GOLDEN, _GOLDEN + _MURMUR3] if numeric else [])]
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


def _with_a_constant(
    shapes: Iterable[Shape], wraps: bool, meetings: tuple[str, ...]
) -> Iterator[Shape]:
    for shape, name in product(shapes, meetings):
        wrapped = shape[-1:] == (Step("unsigned"),)
        for at in range(len(shape) + (not (wrapped and wraps))):
            yield (*shape[:at], Step(name, OWN), *shape[at:])
        if not wraps and shape and not wrapped:  # it may be wrapped again afterwards
            yield (*shape, Step(name, OWN), Step("unsigned"))


def _fresh(*tiers: tuple[float, Iterable[Any]]) -> list[Tier[Any]]:
    """The tiers, each without what an earlier one holds."""
    taken: set[Any] = set()
    found = []
    for chance, choices in tiers:
        if new := [choice for choice in unique(choices) if choice not in taken]:
            taken.update(new)
            found.append(Tier(chance, new))
    return found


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
HASH_TIERS = [
    Tier(0.65, tuple(TEXT_HASHES)[:4]),
    Tier(0.12, tuple(TEXT_HASHES)[4:7]),
    Tier(0.04, tuple(TEXT_HASHES)[7:9]),
    Tier(0.005, tuple(TEXT_HASHES)[9:11]),
    Tier(0.02, tuple(UNCUT.values())),
    Tier(0.45, (NO_HASH,)),
    Tier(1.0, (UNHASHED_TEXT,)),  # of the games that use seedrandom
]

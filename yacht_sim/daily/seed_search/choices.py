"""The choices that the search tries for each part of a recipe, and how likely they are.

A recipe is a guess at how the game makes its seed. It writes the date (the spelling), may add fixed
text or a fixed number (a salt), hashes the text, and does some arithmetic (the steps). A game that
reseeds during a run also brings in counters, such as the stage's number. Each counter is either
written into the text after a label, or multiplied by a factor and mixed into the hash.

The choices for a part come in groups. A group's *bits* are -log2 of the share of games that we
expect to use one of its choices. So the six commonest spellings of the date, which should cover
half of all games, are a group of 1 bit. The bits are estimates, and they set the search's order.

The file first lists words and numbers that games use. From those, and from the clues in a saved
page, it builds groups for the text that is hashed (spellings, salts and labels), and groups for the
arithmetic from the hash to the seed (constants and steps).
"""

import datetime as dt
import functools
import math
import operator
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT_VARIANTS, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import COUNTERS
from yacht_sim.daily.recipes.spellings import FORMS, Spelling
from yacht_sim.daily.recipes.steps import MASK_32, MERSENNE_31, UNSIGNED, Step, Steps, to_int32
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.seed_kernels import PLACEHOLDER, TEXT_AS_SEED

_Choice = TypeVar("_Choice")

LIKELY_CLUES = 96  # how many of a page's best texts, or numbers, are treated as likely


@dataclass(frozen=True, eq=False)
class Group(Generic[_Choice]):
    """Some choices for one part of a recipe, which the search tries together."""

    bits: float
    choices: Sequence[_Choice]  # the likeliest first
    seed_per_die: bool = False  # for labels and constants: the last counter counts dice
    combined_by: str = ""  # for constants that are made from counters' factors: "add" or "xor"
    can_be_salted: bool = False  # for constants: there are few enough to try with a salt number

    def bits_of(self, choice: _Choice) -> float:
        """Return the bits of one choice, or infinity if it is not in the group.

        Earlier choices get more of the group's chance: the first quarter gets half of it.
        """
        rank = self._ranks.get(choice)
        if rank is None:
            return math.inf
        share = ((rank + 1) ** 0.5 - rank**0.5) / len(self.choices) ** 0.5
        return self.bits - math.log2(share)

    @functools.cached_property
    def _ranks(self) -> dict[_Choice, int]:
        return {choice: rank for rank, choice in enumerate(self.choices)}


def unique(items: Iterable[_Choice]) -> tuple[_Choice, ...]:
    """Return the items in their order, without repeats."""
    return tuple(dict.fromkeys(items))


def group_by_kind(
    choices: Iterable[_Choice],
    bits_of: Callable[[_Choice], float],
    kind_of: Callable[[_Choice], Hashable],
) -> list[Group[_Choice]]:
    """Return a group for each kind of choice. Its chance is the sum of its choices' chances."""
    by_kind: dict[Hashable, list[_Choice]] = {}
    for choice in sorted(unique(choices), key=bits_of):
        by_kind.setdefault(kind_of(choice), []).append(choice)
    return [
        Group(-math.log2(sum(2 ** -bits_of(choice) for choice in members)), members)
        for members in by_kind.values()
    ]


def _disjoint_groups(*rows: tuple[float, Iterable[Any]]) -> list[Group[Any]]:
    """Make a group of each row of (bits, choices), leaving out what an earlier row has."""
    taken: set[Any] = set()
    groups = []
    for bits, choices in rows:
        if new := [choice for choice in unique(choices) if choice not in taken]:
            taken.update(new)
            groups.append(Group(bits, new))
    return groups


# Words, numbers and spellings that games use. Each list has its commonest first.

SEPARATORS = (":", "-", "_", "|", "", "/", "#", ".", " ", "::", ",", "@")
SALT_WORDS = (
    *("yacht", "daily", "dice", "yacht-roguelike", "yachtroguelike", "yacht_roguelike", "seed"),
    *("roguelike", "YachtRoguelike", "yachtRoguelike", "Yacht Roguelike", "yacht-daily", "gwirae"),
    *("daily-yacht", "yacht-dice", "daily-dice", "yacht-rogue", "roll", "v1", "game", "rng", "run"),
    *("rolls", "yacht roguelike", "Yacht", "yachtrogue", "yacht_rogue", "dice-daily", "yr", "v2"),
    *("YACHT", "DAILY", "Daily", "Dice", "day", "date", "salt", "puzzle", "challenge", "yahtzee"),
    *("rogue", "daily-seed", "yacht-v1", "yacht-roguelike-v1", "gwirae-yacht", "yacht:daily"),
    *("yacht-roguelike-daily", "yacht:dice", "yacht_daily", "daily_dice", "yacht_dice"),
)
_SUFFIX_WORDS = ("dice", "daily", "v1", "seed", "v2", "yacht", "roll", "rolls", "yacht-roguelike")
RELIC_WORDS = (
    *("relics", "relic", "charm", "reward", "charms", "rewards", "loot", "item", "items", "bonus"),
    *("r", "drop", "drops", "RELIC", "Relic", "shop", "2", "1", "b"),
)
# Each row names the four counters: stage, play, roll and die.
COUNTER_WORDS = (
    ("stage", "play", "roll", "die"),
    ("s", "p", "r", "d"),
    ("stage", "round", "roll", "die"),
    ("stage", "hand", "roll", "die"),
    ("stage", "turn", "roll", "die"),
    ("s", "r", "r", "d"),
    ("s", "h", "r", "d"),
    ("s", "t", "r", "d"),
    ("level", "turn", "throw", "dice"),
    ("round", "turn", "reroll", "i"),
    ("S", "P", "R", "D"),
)
SALT_NUMBERS = (0x9E3779B9, 12345, 1337, 42, 0xDEADBEEF, 1000, 7919, 777, 0x5BD1E995, 0x85EBCA6B, 1)
# Factors that go together, as in `1000 * stage + 100 * play + 10 * roll + die`.
FACTOR_SETS = (
    (1000, 100, 10, 1),
    (10_000, 1000, 100, 10),
    (10_000, 1000, 100, 1),
    (1_000_000, 10_000, 100, 1),
    (100_000, 1000, 10, 1),
    (0x9E3779B9, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F),
    (73856093, 19349663, 83492791, 2654435761),
    (1_000_003, 10007, 101, 7),
    (104729, 7919, 101, 1),
    (7919, 104729, 1299709, 15485863),
    (1009, 131, 31, 7),
)
CONSTANTS = (
    *(1, 0x9E3779B9, 1000, 100, 10, 7919, 31, 2654435761, 0x85EBCA6B, 0xC2B2AE35, 104729, 7),
    *(10_000, 1_000_000, 1_000_003, 73856093, 12345, 1337, 42, 0xDEADBEEF, 17, 13, 101, 97, 1009),
    *(131, 37, 0x5BD1E995, 997, 100_000, 10007, 100_003, 9973, 0x6D2B79F5, 0x27D4EB2F, 65537),
    *(2, 3, 5, 11, 15, 16, 53, 256, 257, 777, 999, 9999, 1234, 4096, 65536, 1013, 7777, 977),
    *(0x165667B1, 19349663, 83492791, 1299709, 15485863, 31337, 6151),
    *(16777619, 2246822519, 3266489917, 0x1B873593, 0xCC9E2D51, 0x45D9F3B, 0x7F4A7C15, 54321),
    *(0xA5A5A5A5, 0x5A5A5A5A, 0x55555555, 0xAAAAAAAA, 0xCAFEBABE, 0xC0FFEE, 0x12345678, 0x5EED),
    *(0xABCDEF, 0xBEEF, 0xDEAD, 0xCAFE, 0xD1CE, 0xABCD, 0xFFFF, 0xFFFFFFFF, 0x5F3759DF, 0x1234),
    *(123456, 123456789, 987654321, 1234567, 99999, 99991, 999_983, 1013904223, 1664525, 49297),
    *(9301, 48271, 16807, 69069, 1103515245, 2166136261, 0x517CC1B7, 0x2545F491, 0x9E37, 8191),
    *(2024, 2025, 2026, 20, 25, 50, 64, 128, 500, 1024, 5000, 0xFF, 0xBADC0DE, 0xFEEDFACE),
)

_COMMON_FORMS = ("YYYY-MM-DD", "YYYYMMDD", "YYYY-M-D", "days", "YYYY-M0-D", "toDateString")
_FAMILIAR_FORMS = (
    *("YYYY/MM/DD", "YYYY.MM.DD", "YYYY_MM_DD", "YYYYMD", "YYYY/M/D", "YYYY.M.D", "YYYYM0D"),
    *("YYYY-MM0-DD", "YYYYMM0DD", "MM/DD/YYYY", "DD/MM/YYYY", "MM-DD-YYYY", "DD-MM-YYYY"),
    *("DD.MM.YYYY", "M/D/YYYY", "M-D-YYYY", "D-M-YYYY", "MMDDYYYY", "DDMMYYYY", "milliseconds"),
)
SPELLINGS = unique(
    [*map(Spelling, (*_COMMON_FORMS, *FORMS)), Spelling("milliseconds", zone="Asia/Seoul")]
)
_ZONES = (
    *("America/New_York", "America/Los_Angeles", "America/Chicago", "America/Denver"),
    *("Europe/London", "Europe/Berlin", "Europe/Helsinki", "Australia/Sydney", "Pacific/Auckland"),
    *(f"UTC{hours:+}" for hours in range(-12, 15) if hours not in (0, 9)),
    *("UTC+3:30", "UTC+4:30", "UTC+5:30", "UTC+5:45", "UTC+6:30", "UTC+9:30"),
)
ZONED_SPELLINGS = (
    *(Spelling("milliseconds", zone=zone) for zone in _ZONES),
    Spelling("seconds", zone="Asia/Seoul"),
)


@functools.cache
def counters_named_by(name: str) -> frozenset[str]:
    """Return the counters that a label or a variable may stand for, going by its last known word.

    ":s" and "currentStage" give {"stage"}. A name with no known word may stand for any counter.
    """
    words = re.findall("[A-Za-z][a-z]*", name) or [name]
    for word in reversed(words):
        singular = word.lower().removesuffix("s") or "s"
        counters = {COUNTERS[i] for row in COUNTER_WORDS for i in range(4) if row[i] == singular}
        if counters:
            return frozenset(counters)
    return frozenset(COUNTERS)


# The text that is hashed: a prefix, the date, a suffix, and then each counter behind its label.

Salt: TypeAlias = tuple[str, str]  # the prefix and the suffix


class Labels(NamedTuple):
    """How counters end the text. With `Labels((":s", ":p"), (1, 0))`, a run begins at ":s1:p0"."""

    texts: tuple[str, ...] = ()
    first: tuple[int, ...] = ()  # what each counter starts from


NO_SALT = Group(1.2, [("", "")])
NO_LABELS = Group(0.5, [Labels()])

_LIKELY_TEMPLATES = 8  # how many of a page's best templates are tried whole
_EARLIEST_LAUNCH = dt.date(2020, 1, 1)
_SEPARATOR_BITS = {":": 1.7, "-": 1.7, "_": 3.3, "|": 3.3, "/": 5, "#": 5}
_SEED_PER_DIE_BITS = 2


def spelling_groups(last_date: dt.date, clues: Clues) -> list[Group[Spelling]]:
    """Return the ways to write the date, for a game that was launched before `last_date`."""
    common = SPELLINGS[: len(_COMMON_FORMS)]
    day_count = min((last_date - _EARLIEST_LAUNCH).days, 5000)
    every_day = [_EARLIEST_LAUNCH + dt.timedelta(days) for days in range(day_count)]
    years = [2000, *range(2020, min(last_date.year, 2040) + 1)]
    new_years = [dt.date(year, 1, 1) for year in years]
    return _disjoint_groups(
        (1.0, common),
        (2.2, map(Spelling, _FAMILIAR_FORMS)),
        (2.9, SPELLINGS),
        (5.6, _a_day_off(common)),
        (2.3, days_since(clues.dates[:2])),
        (4.6, days_since([*new_years, *clues.dates[:8]])),
        (5.1, ZONED_SPELLINGS),
        (7.6, _a_day_off(SPELLINGS)),
        (5.6, days_since(every_day)),
    )


def days_since(launches: Iterable[dt.date]) -> tuple[Spelling, ...]:
    """Return the spellings that count days from each launch, which may be day 0 or day 1."""
    return unique(
        Spelling("days", launch=launch - dt.timedelta(first_day))
        for launch in launches
        for first_day in (0, 1)
    )


def _a_day_off(spellings: Iterable[Spelling]) -> list[Spelling]:
    return [replace(spelling, day_shift=shift) for spelling in spellings for shift in (-1, 1)]


@functools.lru_cache(maxsize=2)
def salt_groups(clues: Clues) -> list[Group[Salt]]:
    """Return the texts that may surround the date, made of known words or of the page's texts."""
    likely_texts = clues.texts[:LIKELY_CLUES]
    page_pairs = [texts for texts in clues.neighbours if len(texts) == 2]
    # A template is the texts around the variables of a concatenation in the page. If it has
    # counters, what follows the date is the first counter's label.
    template_salts = [
        (texts[0], texts[1] if len(texts) == 2 else "")
        for texts in clues.templates[:_LIKELY_TEMPLATES]
    ]
    # These are pairs of separators, for before and after the date.
    same = [(separator, separator) for separator in SEPARATORS[:9]]
    different = product(SEPARATORS[:7], SEPARATORS[:7])
    same_or_one = [pair for s in SEPARATORS[:7] for pair in ((s, s), (s, ""), ("", s))]
    groups = _disjoint_groups(
        (0.7, filter(any, template_salts)),
        (2.6, one_sided_salts(SALT_WORDS[:7], SEPARATORS[:5])),
        (3.3, one_sided_salts(SALT_WORDS[:20], SEPARATORS[:8])),
        (2.3, [*one_sided_salts(likely_texts[:24], SEPARATORS[:5]), *page_pairs[:24]]),
        (5.1, one_sided_salts(SALT_WORDS, SEPARATORS)),
        (4.1, _two_sided_salts(SALT_WORDS[:17], _SUFFIX_WORDS[:5], same[:6])),
        (3.6, [*one_sided_salts(likely_texts, [""]), *page_pairs[:LIKELY_CLUES]]),
        (6.1, _two_sided_salts(SALT_WORDS[:30], [*_SUFFIX_WORDS, *SALT_WORDS[:7]], same)),
        (7.6, _two_sided_salts(SALT_WORDS[:10], SALT_WORDS[:10], different)),
        (8.4, _two_sided_salts(SALT_WORDS, SALT_WORDS, same)),
        (4.3, one_sided_salts(likely_texts, SEPARATORS[:9])),
        (4.1, _two_sided_salts(likely_texts[:48], likely_texts[:48], [("", "")])),
        (5.1, _two_sided_salts(likely_texts[:16], likely_texts[:16], same_or_one)),
        (4.6, [*one_sided_salts(clues.texts[:3000], [""]), *page_pairs[:3000]]),
        (5.6, one_sided_salts(clues.texts[:3000], SEPARATORS[:7])),
        (6.6, [*one_sided_salts(clues.texts, [""]), *page_pairs]),
    )
    return [NO_SALT, *groups]


def one_sided_salts(texts: Iterable[str], separators: Iterable[str]) -> list[Salt]:
    """Return each text as a prefix, such as "yacht:", and as a suffix, such as ":yacht"."""
    salts = []
    for text, separator in product(texts, separators):
        salts += [(text + separator, ""), ("", separator + text)]
    return salts


def _two_sided_salts(
    before: Iterable[str], after: Iterable[str], separators: Iterable[tuple[str, str]]
) -> list[Salt]:
    return [
        (prefix + left, right + suffix)
        for (left, right), prefix, suffix in product(separators, before, after)
    ]


@functools.lru_cache(maxsize=2)
def label_groups(clues: Clues) -> list[Group[Labels]]:
    """Return the ways in which counters may follow the date, such as ":1:0" or "-stage1"."""
    page_labels = [(text,) for text in clues.texts[: LIKELY_CLUES // 2]]
    page_labels_in_a_row = clues.neighbours[:LIKELY_CLUES]
    template_labels = [
        texts[1:-1]
        for texts in clues.templates[:_LIKELY_TEMPLATES]
        if len(texts) > 2 and not texts[-1]
    ]
    groups = [NO_LABELS]
    for per_die in (False, True):
        short_enough = [texts for texts in template_labels if len(texts) <= _max_counters(per_die)]
        groups += _make_label_groups(
            per_die,
            (1.7, _all_starts(short_enough)),
            (3.6, _usual_starts(_bare_labels(SEPARATORS[:4], per_die))),
            (4.8, _all_starts(_bare_labels(SEPARATORS[:8], per_die))),
            (7.6, _all_starts(_bare_labels(SEPARATORS, per_die))),
            (4.6, _usual_starts(_word_labels(COUNTER_WORDS[:2], SEPARATORS[:4], per_die))),
            (4.8, _usual_starts(_word_labels(COUNTER_WORDS[:8], SEPARATORS[:4], per_die))),
            (6.1, _all_starts(_word_labels(COUNTER_WORDS[:8], SEPARATORS[:4], per_die))),
            (6.6, _usual_starts(_word_labels(COUNTER_WORDS[:8], SEPARATORS[:8], per_die))),
            (8.0, _all_starts(_word_labels(COUNTER_WORDS, SEPARATORS[:9], per_die))),
            (5.6, _all_starts([*page_labels, *page_labels_in_a_row])),
        )
    return groups


@functools.cache
def same_separator_groups() -> list[tuple[Group[Salt], Group[Labels]]]:
    """Return pairs of salts and labels that share one separator, as in "yacht|DATE|stage|1".

    Most games do so, which makes such a pair likelier than its two parts would be separately.
    """
    pairs: list[tuple[Group[Salt], Group[Labels]]] = []
    for (separator, bits), per_die in product(_SEPARATOR_BITS.items(), (False, True)):
        salts = _disjoint_groups(
            (2.6, one_sided_salts(SALT_WORDS[:7], [separator])),
            (3.3, one_sided_salts(SALT_WORDS[:20], [separator])),
            (5.1, one_sided_salts(SALT_WORDS, [separator])),
            (4.1, _two_sided_salts(SALT_WORDS[:20], _SUFFIX_WORDS[:5], [(separator, separator)])),
        )
        labels = _make_label_groups(
            per_die,
            (bits + 3.1, _all_starts(_bare_labels([separator], per_die))),
            (bits + 4.6, _usual_starts(_word_labels(COUNTER_WORDS[:2], [separator], per_die))),
            (bits + 4.8, _usual_starts(_word_labels(COUNTER_WORDS[:8], [separator], per_die))),
            (bits + 5.6, _all_starts(_word_labels(COUNTER_WORDS[:8], [separator], per_die))),
        )
        pairs += product(salts, labels)
    return pairs


def _make_label_groups(
    seed_per_die: bool, *rows: tuple[float, Iterable[Labels]]
) -> list[Group[Labels]]:
    """Make a group of each row of (bits, labels), with its labels sorted by length.

    The order speeds up the hash xmur3, which must start again whenever the text's length changes.
    """

    def length(labels: Labels) -> int:
        return sum(len(text) + 1 for text in labels.texts)  # Each counter starts with one digit.

    extra_bits = _SEED_PER_DIE_BITS if seed_per_die else 0
    return [
        Group(group.bits + extra_bits, sorted(group.choices, key=length), seed_per_die)
        for group in _disjoint_groups(*rows)
    ]


def _max_counters(seed_per_die: bool) -> int:
    return 4 if seed_per_die else 3


def _bare_labels(separators: Iterable[str], seed_per_die: bool) -> list[tuple[str, ...]]:
    """Return labels that are only a separator, such as (":", ":")."""
    sizes = range(1, _max_counters(seed_per_die) + 1)
    return [(separator,) * size for separator in separators for size in sizes]


def _word_labels(
    word_rows: Sequence[tuple[str, ...]], separators: Iterable[str], seed_per_die: bool
) -> Iterator[tuple[str, ...]]:
    """Yield labels that name their counters, such as (":s", ":p") or ("-stage-",)."""
    outer_counts = range(0 if seed_per_die else 1, 4)
    for words, separator, outer_count in product(word_rows, separators, outer_counts):
        *outer_words, die_word = words
        for ending in unique(("", separator)):
            for outer in combinations(outer_words, outer_count):
                chosen = (*outer, die_word) if seed_per_die else outer
                yield tuple(separator + word + ending for word in chosen)


def _usual_starts(label_texts: Iterable[tuple[str, ...]]) -> list[Labels]:
    """Return labels whose counters all start from 0, or all from 1, or only the first from 1."""
    starts = (0, 0, 0, 0), (1, 1, 1, 1), (1, 0, 0, 0)
    return [Labels(texts, first[: len(texts)]) for texts in label_texts for first in starts]


def _all_starts(label_texts: Iterable[tuple[str, ...]]) -> list[Labels]:
    """Return labels with every way for their counters to start from 0 or 1."""
    return [
        Labels(texts, first)
        for texts in label_texts
        for first in product((0, 1), repeat=len(texts))
    ]


# Constants that are added to the hash, or xored with it. A group of them is an array with rows of
# (offset, die factor, first die). The offset goes into every seed. If each die has a seed of its
# own, die `n` also gets `die factor * (n + first die)`; otherwise those two columns are 0.


class _DieCounter(NamedTuple):
    """One way for a counter of dice to take part in a sum of counters times factors."""

    bits: float
    first_die: int
    comes_last: bool


_DIE_COUNTERS = _DieCounter(1.3, 0, True), _DieCounter(3.3, 1, True), _DieCounter(4.3, 0, False)
_MAX_CONSTANT_ROWS = 2**18


def constant_table(
    offsets: Iterable[int], die_factors: Iterable[int] = (0,), first_dice: Iterable[int] = (0,)
) -> Any:
    """Return a row for each combination of an offset, a die factor and a first die."""
    columns = [np.fromiter(column, np.int64) for column in (offsets, die_factors, first_dice)]
    return np.stack(np.meshgrid(*columns), axis=-1).reshape(-1, 3)


NO_CONSTANT = Group(0.3, constant_table([0]))


def salt_number_groups(clues: Clues) -> list[Group[int]]:
    """Return the numbers that a game may use as a salt."""
    return _disjoint_groups(
        (3.8, SALT_NUMBERS),
        (3.3, clues.numbers[:24]),
        (4.3, CONSTANTS),
        (5.6, clues.numbers[:LIKELY_CLUES]),
        (arbitrary_number_bits(1) - 3, range(1, 2**11)),
        (6.6, clues.numbers[:3000]),
    )


def factor_groups(clues: Clues) -> list[Group[int]]:
    """Return the numbers by which a game may multiply a counter."""
    return _disjoint_groups(
        (0.7, CONSTANTS[:12]),
        (1.3, clues.numbers[:24]),
        (2.0, CONSTANTS),
        (3.3, clues.numbers[:LIKELY_CLUES]),
    )


def arbitrary_number_bits(number: int) -> float:
    """Return the bits of a number that is in no list.

    For each length in binary digits, we expect one game in 256 to use some number of that length.
    """
    # That is 8 bits for the length, and one for each binary digit after the leading 1.
    return min(abs(to_int32(number)).bit_length() + 7, 34)


def constant_groups(clues: Clues, include_seed_per_die: bool) -> Iterator[Group[Any]]:
    """Yield the constants that may be in a run's first seed.

    A constant is either a salt, or comes from counters that start at 1: in the first stage,
    `7919 * stage + 31 * play` looks just like the constant 7950.
    """
    yield NO_CONSTANT
    for group in salt_number_groups(clues):
        yield Group(group.bits, constant_table(group.choices))
    for low, high in ((11, 15), (15, 18), (18, 21)):
        bits = arbitrary_number_bits(1) - math.log2(high - low)
        yield Group(bits, _every_offset(2**low, 2**high))
    for combined_by in ("add", "xor"):
        yield from _factor_set_groups(clues, combined_by, include_seed_per_die)
        sum_groups = _disjoint_groups(
            (7.4, _subset_totals(CONSTANTS[:12], combined_by, (2, 3))),
            (5.1, _subset_totals(clues.numbers[:12], combined_by, (2, 3))),
            (8.0, _subset_totals(CONSTANTS[:40], combined_by, (2, 3))),
            (7.0, _subset_totals(clues.numbers[:32], combined_by, (2, 3))),
        )
        for group in sum_groups:
            yield Group(group.bits, constant_table(group.choices), combined_by=combined_by)
        if include_seed_per_die:
            yield from _die_factor_groups(clues, combined_by, sum_groups)


def _die_factor_groups(
    clues: Clues, combined_by: str, sum_groups: list[Group[int]]
) -> Iterator[Group[Any]]:
    """Yield each likely offset with each likely factor for a counter of dice."""
    offset_groups = _disjoint_groups(
        (5.3, [0]), (7.4, CONSTANTS[:12]), (7.0, clues.numbers[:24]), (8.0, CONSTANTS)
    )
    offset_groups += [Group(group.bits + _SEED_PER_DIE_BITS, group.choices) for group in sum_groups]
    for offsets, factors in product(offset_groups, factor_groups(clues)):
        if len(offsets.choices) * len(factors.choices) < _MAX_CONSTANT_ROWS:
            table = constant_table(offsets.choices, factors.choices, (0, 1))
            bits = offsets.bits + factors.bits
            yield Group(bits, table, seed_per_die=True, combined_by=combined_by)


def _factor_set_groups(
    clues: Clues, combined_by: str, include_seed_per_die: bool
) -> Iterator[Group[Any]]:
    """Yield the constants made by factors that belong together, in our list or in the page."""
    make_group = functools.partial(Group, combined_by=combined_by, can_be_salted=True)
    # A page's sum may be in any order, and it shows no factor for a counter that is added bare.
    page_sets = [(*factors, 1) for factors in clues.sums]
    for bits, factor_sets in ((4.6, FACTOR_SETS), (1.7, page_sets[:3]), (3.3, page_sets[3:24])):
        if not factor_sets:
            continue
        totals = unique(
            total
            for factors in factor_sets
            for total in _subset_totals(factors, combined_by, range(1, 5))
        )
        yield make_group(bits, constant_table(totals))
        if include_seed_per_die:
            for counter in _DIE_COUNTERS:
                table = _die_counter_table(factor_sets, combined_by, counter)
                yield make_group(bits + counter.bits, table, seed_per_die=True)


def _die_counter_table(
    factor_sets: Iterable[tuple[int, ...]], combined_by: str, counter: _DieCounter
) -> Any:
    """Return the constants in which one factor of a set is the die's, and others are the offset."""
    rows = []
    for factors in factor_sets:
        for index, die_factor in enumerate(factors if counter.comes_last else factors[:-1]):
            others = factors[:index]
            if not counter.comes_last:
                others += factors[index + 1 :]
            offsets = [0, *_subset_totals(others, combined_by, range(1, 4))]
            rows += [(offset, die_factor, counter.first_die) for offset in offsets]
    return np.array(unique(rows))


@functools.cache
def _every_offset(start: int, stop: int) -> Any:
    return np.outer(np.arange(start, stop), [1, 0, 0])


def _subset_totals(numbers: Sequence[int], combined_by: str, sizes: Iterable[int]) -> list[int]:
    """Return the sum, or the xor, of each subset of the numbers that has one of these sizes."""
    combine = operator.add if combined_by == "add" else operator.xor
    subsets = (subset for size in sizes for subset in combinations(numbers, size))
    return [functools.reduce(combine, subset) for subset in subsets]


# The steps from the hash to the seed. A scramble mixes the hash's bits, and a cut then brings the
# result into the generator's range, as `>>> 0` and `Math.abs` do.

_STEP_BITS = {
    "unsigned": 0.2,
    "signed": 1,
    "abs": 1.7,
    "31-bit": 2.5,
    "magnitude": 0.8,
    "halve": 6.5,
    "mod": 4.5,
    "park-miller": 4,
    "add": 1.3,
    "xor": 1.4,
    "add-counters": 1,
}
_OTHER_STEP_BITS = 3
_USUAL_CUTS: list[Steps] = [(Step(name),) for name in ("unsigned", "abs", "31-bit")]
_RARE_CUTS: list[Steps] = [
    (Step("halve"),),
    (Step("mod", MERSENNE_31),),
    (Step("abs"), Step("mod", MERSENNE_31)),
]
# These only serve to keep an LCG's seed away from 0.
_NONZERO_CUTS: list[Steps] = [
    (Step("signed"), Step("park-miller")),
    (Step("mod", MERSENNE_31 - 1), Step("add", 1)),
    (Step("abs"), Step("mod", MERSENNE_31 - 1), Step("add", 1)),
]
_USUAL_SCRAMBLES: list[Steps] = [(), (Step("murmur3"),)]
_MULTIPLYING_SCRAMBLES: list[Steps] = [
    (Step("times2654435761"),),
    (Step("times2654435761-lossy"),),
    (Step("times2654435761"), Step("murmur3")),
    (Step("times2654435761-lossy"), Step("murmur3")),
]


def steps_bits(steps: Steps, hash_name: str) -> float:
    """Return the bits of a sequence of steps, not counting the values of its constants."""
    bits = 1 + sum(_STEP_BITS.get(step.name, _OTHER_STEP_BITS) for step in steps)
    if hash_name != NO_HASH and any(step.name.startswith("times") for step in steps):
        bits += 4  # A hash has much less need of scrambling than a date used as a number.
    if steps[-1:] == UNSIGNED:
        bits -= 0.3
    return bits


@functools.cache
def step_groups(hash_name: str, wraps: bool, constant_steps: tuple[str, ...]) -> list[Group[Steps]]:
    """Return the sequences of steps that may follow a hash, in up to four groups.

    `constant_steps` names the steps, "add" or "xor", that may bring a constant in. It is empty if
    there is no constant. `wraps` says that the generator takes only a seed's low 32 bits, so that
    it cannot tell a signed seed, or a wider one, from an unsigned one.
    """
    if hash_name == UNHASHED_TEXT:
        return [Group(steps_bits(UNSIGNED, hash_name), [TEXT_AS_SEED])]
    choices = _scrambles_and_cuts(hash_name, wraps, has_constant=bool(constant_steps))
    if constant_steps:
        choices = list(_insert_placeholder(choices, wraps, constant_steps))
    bits_of = functools.partial(steps_bits, hash_name=hash_name)
    least = min(map(bits_of, choices))
    # Each group is a band of 2.9 bits, so that its choices are about equally likely.
    return group_by_kind(choices, bits_of, lambda steps: (bits_of(steps) - least) // 2.9)[:4]


def _scrambles_and_cuts(hash_name: str, wraps: bool, has_constant: bool) -> list[Steps]:
    if hash_name in UNCUT_VARIANTS.values():
        # After any other step, an uncut hash would give the same seed as its 32-bit form.
        return [(Step("magnitude"),)] if wraps else [(Step("magnitude"),), ()]
    scrambles = list(_USUAL_SCRAMBLES)
    if hash_name == NO_HASH or not has_constant:
        scrambles += _MULTIPLYING_SCRAMBLES
    cuts = list(_USUAL_CUTS)
    if not wraps:
        cuts.append((Step("signed"),))
        if hash_name == NO_HASH:
            cuts.append(())
    if not has_constant:
        cuts += _RARE_CUTS if wraps else _RARE_CUTS + _NONZERO_CUTS
    return [scramble + cut for scramble in scrambles for cut in cuts]


def _insert_placeholder(
    choices: list[Steps], wraps: bool, constant_steps: Sequence[str]
) -> Iterator[Steps]:
    """Yield each sequence of steps with a constant brought in at each possible position."""
    for steps, name in product(choices, constant_steps):
        new_step = Step(name, PLACEHOLDER)
        ends_unsigned = steps[-1:] == UNSIGNED
        for index in range(len(steps)):
            yield (*steps[:index], new_step, *steps[index:])
        if not (wraps and ends_unsigned):  # Otherwise this repeats the previous yield's dice.
            yield (*steps, new_step)
        if steps and not (wraps or ends_unsigned):
            yield (*steps, new_step, *UNSIGNED)


@functools.lru_cache(maxsize=64)
def salted_step_groups(unsalted: Group[Steps], page_numbers: tuple[int, ...]) -> list[Group[Steps]]:
    """Return the same steps with a salt number brought in just before the other constant.

    That constant then stands for the counters, as in `(hash ^ 771203) + 7919 * stage`.
    """
    usable = [
        steps
        for steps in unsalted.choices
        if steps[0].constant != PLACEHOLDER or Step("unsigned") in steps
    ]
    large_numbers = [number for number in page_numbers if 1000 < number <= MASK_32]
    groups = []
    for salts in _disjoint_groups((3.8, SALT_NUMBERS), (3.1, large_numbers)):
        choices: list[Steps] = []
        for steps, name, salt in product(usable, ("add", "xor"), salts.choices):
            index = [step.constant for step in steps].index(PLACEHOLDER)
            choices.append((*steps[:index], Step(name, salt), *steps[index:]))
        groups.append(Group(salts.bits, choices))
    return groups

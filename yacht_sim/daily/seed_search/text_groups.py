"""The prior for the text that a game hashes: the date's spelling, a salt, and counters' labels."""

import datetime as dt
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.seed_search import vocabulary as words
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.groups import Group, listed, unique
from yacht_sim.daily.seed_search.vocabulary import NEAR

Salt: TypeAlias = tuple[str, str]  # a prefix and a suffix


class Labels(NamedTuple):
    """How counters follow the text. The texts (":s", ":p") and first (1, 0) begin at ":s1:p0"."""

    texts: tuple[str, ...] = ()
    first: tuple[int, ...] = ()


NO_SALT, NO_LABELS = Group(1.2, [("", "")]), Group(0.5, [Labels()])

_TEMPLATES = 8  # of the page's, that are taken as likely
_FIRST_LAUNCH = dt.date(2020, 1, 1)
_SEPARATOR_BITS = {":": 1.7, "-": 1.7, "_": 3.3, "|": 3.3, "/": 5, "#": 5}


def spelling_groups(last: dt.date, clues: Clues) -> list[Group[Spelling]]:
    common = words.SPELLINGS[: len(words.COMMON_FORMS)]
    days = (_FIRST_LAUNCH + dt.timedelta(n) for n in range(min((last - _FIRST_LAUNCH).days, 5000)))
    new_years = (dt.date(year, 1, 1) for year in (2000, *range(2020, min(last.year, 2040) + 1)))
    return listed(
        (1.0, common),
        (2.2, map(Spelling, words.FAMILIAR_FORMS)),
        (2.9, words.SPELLINGS),
        (5.6, [replace(one, day_shift=shift) for one in common for shift in (-1, 1)]),
        (2.3, since(clues.dates[:2])),
        (4.6, since([*new_years, *clues.dates[:8]])),
        (5.1, words.ZONED_SPELLINGS),
        (7.6, [replace(one, day_shift=shift) for one in words.SPELLINGS for shift in (-1, 1)]),
        (5.6, since(days)),
    )


def since(launches: Iterable[dt.date]) -> tuple[Spelling, ...]:
    """A launch is day 0 or day 1."""
    days = (launch - dt.timedelta(before) for launch in launches for before in (0, 1))
    return unique(Spelling("days", launch=day) for day in days)


@functools.lru_cache(maxsize=2)
def salt_groups(clues: Clues) -> list[Group[Salt]]:
    gaps, names, near = words.SEPARATORS, words.SALT_WORDS, clues.texts[:NEAR]
    alike, pairs = [(gap, gap) for gap in gaps[:9]], [t for t in clues.neighbours if len(t) == 2]
    # With counters, what follows the date is the first one's label.
    whole = [(t[0], t[1] if len(t) == 2 else "") for t in clues.templates[:_TEMPLATES]]
    either = [pair for gap in gaps[:7] for pair in ((gap, gap), (gap, ""), ("", gap))]
    salted = listed(
        (0.7, filter(any, whole)),
        (2.6, one_sided(names[:7], gaps[:5])),
        (3.3, one_sided(names[:20], gaps[:8])),
        (2.3, [*one_sided(near[:24], gaps[:5]), *pairs[:24]]),
        (5.1, one_sided(names, gaps)),
        (4.1, _two_sided(names[:17], words.LAST_WORDS[:5], alike[:6])),
        (3.6, [*one_sided(near, [""]), *pairs[:NEAR]]),
        (6.1, _two_sided(names[:30], [*words.LAST_WORDS, *names[:7]], alike)),
        (7.6, _two_sided(names[:10], names[:10], product(gaps[:7], gaps[:7]))),
        (8.4, _two_sided(names, names, alike)),
        (4.3, one_sided(near, gaps[:9])),
        (4.1, _two_sided(near[:48], near[:48], [("", "")])),
        (5.1, _two_sided(near[:16], near[:16], either)),
        (4.6, [*one_sided(clues.texts[:3000], [""]), *pairs[:3000]]),
        (5.6, one_sided(clues.texts[:3000], gaps[:7])),
        (6.6, [*one_sided(clues.texts, [""]), *pairs]),
    )
    return [NO_SALT, *salted]


@functools.lru_cache(maxsize=2)
def label_groups(clues: Clues) -> list[Group[Labels]]:
    gaps, names = words.SEPARATORS, words.COUNTER_WORDS
    in_page = [*((text,) for text in clues.texts[: NEAR // 2]), *clues.neighbours[:NEAR]]
    whole = [t[1:-1] for t in clues.templates[:_TEMPLATES] if len(t) > 2 and not t[-1]]
    groups = [NO_LABELS]
    for each_die in (False, True):
        groups += _labelled(
            each_die,
            (1.7, _any_start(some for some in whole if len(some) < 4 + each_die)),
            (3.6, _usual_start(_bare(gaps[:4], each_die))),
            (4.8, _any_start(_bare(gaps[:8], each_die))),
            (7.6, _any_start(_bare(gaps, each_die))),
            (4.6, _usual_start(_worded(names[:2], gaps[:4], each_die))),
            (4.8, _usual_start(_worded(names[:8], gaps[:4], each_die))),
            (6.1, _any_start(_worded(names[:8], gaps[:4], each_die))),
            (6.6, _usual_start(_worded(names[:8], gaps[:8], each_die))),
            (8.0, _any_start(_worded(names, gaps[:9], each_die))),
            (5.6, _any_start(in_page)),
        )
    return groups


@functools.cache
def matching_groups() -> list[tuple[Group[Salt], Group[Labels]]]:
    """Salts and labels with one separator throughout, as most games have it."""
    salt_words, names, pairs = words.SALT_WORDS, words.COUNTER_WORDS, []
    for (gap, bits), each_die in product(_SEPARATOR_BITS.items(), (False, True)):
        salts = listed(
            (2.6, one_sided(salt_words[:7], [gap])),
            (3.3, one_sided(salt_words[:20], [gap])),
            (5.1, one_sided(salt_words, [gap])),
            (4.1, _two_sided(salt_words[:20], words.LAST_WORDS[:5], [(gap, gap)])),
        )
        labels = _labelled(
            each_die,
            (bits + 3.1, _any_start(_bare([gap], each_die))),
            (bits + 4.6, _usual_start(_worded(names[:2], [gap], each_die))),
            (bits + 4.8, _usual_start(_worded(names[:8], [gap], each_die))),
            (bits + 5.6, _any_start(_worded(names[:8], [gap], each_die))),
        )
        pairs += [*product(salts, labels)]
    return pairs


def one_sided(texts: Iterable[str], gaps: Iterable[str]) -> list[Salt]:
    pairs = product(texts, gaps)
    return [salt for text, gap in pairs for salt in ((text + gap, ""), ("", gap + text))]


def _two_sided(before: Iterable[str], after: Iterable[str], gaps: Iterable[Salt]) -> list[Salt]:
    return [(a + left, right + b) for (left, right), a, b in product(gaps, before, after)]


def _labelled(each_die: bool, *rows: tuple[float, Iterable[Labels]]) -> list[Group[Labels]]:
    """Each group in order of length, in which xmur3 hashes quickest."""
    return [
        Group(group.bits + 2 * each_die, sorted(group.choices, key=_length), each_die)
        for group in listed(*rows)
    ]


def _length(labels: Labels) -> int:
    return sum(map(len, labels.texts)) + len(labels.texts)


def _bare(gaps: Iterable[str], each_die: bool) -> Iterator[tuple[str, ...]]:
    return ((gap,) * size for gap in gaps for size in range(1, 4 + each_die))


def _worded(
    names: Sequence[tuple[str, ...]], gaps: Iterable[str], each_die: bool
) -> Iterator[tuple[str, ...]]:
    for (*outer, die), gap, size in product(names, gaps, range(1 - each_die, 4)):
        for after, chosen in product(unique(("", gap)), combinations(outer, size)):
            yield tuple(gap + name + after for name in (*chosen, *[die] * each_die))


def _usual_start(choices: Iterable[tuple[str, ...]]) -> Iterator[Labels]:
    """Counting all from 0, all from 1, or just the stage from 1."""
    starts = (0, 0, 0, 0), (1, 1, 1, 1), (1, 0, 0, 0)
    return (Labels(texts, first[: len(texts)]) for texts in choices for first in starts)


def _any_start(choices: Iterable[tuple[str, ...]]) -> Iterator[Labels]:
    return (Labels(t, first) for t in choices for first in product((0, 1), repeat=len(t)))

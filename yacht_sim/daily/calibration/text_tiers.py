"""The tiers of the parts that make a text and hash it: dates, salts, tails and hashes."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.page import Clues
from yacht_sim.daily.calibration.tiers import NEAR, Tier, fresh
from yacht_sim.daily.calibration.vocabulary import Tail
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.recipes.spellings import Spelling

_TEMPLATES = 8  # of the page's, that are taken as likely
_USUAL_GAPS = {":": 0.3, "-": 0.3, "_": 0.1, "|": 0.1, "/": 0.03, "#": 0.03}
NO_SALT, NO_TAIL = Tier(0.45, [("", "")]), Tier(0.7, [Tail()])
HASH_TIERS = [
    Tier(0.65, tuple(TEXT_HASHES)[:4]),
    Tier(0.12, tuple(TEXT_HASHES)[4:7]),
    Tier(0.04, tuple(TEXT_HASHES)[7:9]),
    Tier(0.005, tuple(TEXT_HASHES)[9:11]),
    Tier(0.02, tuple(UNCUT.values())),
    Tier(0.45, (NO_HASH,)),
    Tier(1.0, (UNHASHED_TEXT,)),  # of the games that use seedrandom
]


def date_tiers(dates: Sequence[dt.date], clues: Clues) -> list[Tier[Spelling]]:
    common, last = words.SPELLINGS[: len(words.COMMON_FORMS)], max(dates)
    days = (words.FIRST_LAUNCH + dt.timedelta(n) for n in range((last - words.FIRST_LAUNCH).days))
    new_years = (dt.date(year, 1, 1) for year in (2000, *range(2020, min(last.year, 2040) + 1)))
    tiers = [
        (0.5, common),
        (0.22, [one for one in words.SPELLINGS if one.form in words.FAMILIAR_FORMS]),
        (0.13, words.SPELLINGS),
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
    alike, pairs = (
        [(gap, gap) for gap in gaps[:9]],
        [run for run in clues.neighbours if len(run) == 2],
    )
    # With counters, what follows the date is the first one's label.
    whole = [(t[0], t[1] if len(t) == 2 else "") for t in clues.templates[:_TEMPLATES]]
    return fresh(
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
    in_page = [*((text,) for text in clues.texts[: NEAR // 2]), *clues.neighbours[:NEAR]]
    labels = [t[1:-1] for t in clues.templates[:_TEMPLATES] if len(t) > 2 and not t[-1]]
    for each_die in (False, True):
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
        yield from _tails(labellings, each_die)


def alike_tiers() -> Iterator[tuple[Tier[tuple[str, str]], Tier[Tail]]]:
    """Salts and tails with one separator throughout, as most games have it."""
    names, vocabularies = words.SALT_WORDS, words.COUNTER_WORDS
    for gap, share in _USUAL_GAPS.items():
        salts = fresh(
            (0.17, words.one_sided(names[:7], [gap])),
            (0.1, words.one_sided(names[:20], [gap])),
            (0.03, words.one_sided(names, [gap])),
            (0.06, words.two_sided(names[:20], words.LAST_WORDS[:5], [(gap, gap)])),
        )
        for each_die in (False, True):
            labellings = [
                (0.12, words.bare_labels([gap], each_die), True),
                (0.04, words.worded_labels(vocabularies[:2], [gap], each_die), False),
                (0.035, words.worded_labels(vocabularies[:8], [gap], each_die), False),
                (0.02, words.worded_labels(vocabularies[:8], [gap], each_die), True),
            ]
            yield from product(salts, _tails(labellings, each_die, share))


def _tails(
    labellings: Iterable[tuple[float, Iterable[tuple[str, ...]], bool]],
    each_die: bool,
    share: float = 1,
) -> Iterator[Tier[Tail]]:
    """From rows of (chance, labellings, whether each counter may start either way)."""
    share *= 0.25 if each_die else 1
    for tier in fresh(*((c * share, words.tails(x, mixed=m)) for c, x, m in labellings)):
        by_length = sorted(
            tier.choices, key=lambda tail: sum(map(len, tail.labels)) + len(tail.labels)
        )
        yield Tier(tier.chance, by_length, each_die)

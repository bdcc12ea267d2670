"""Clues to the recipe in a page's scripts, ranked by how near they stand to a generator's code."""

import bisect
import datetime as dt
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

import numpy as np

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import TEXT_HASHES
from yacht_sim.daily.recipes.spellings import UNIX_EPOCH
from yacht_sim.daily.recipes.steps import MASK
from yacht_sim.daily.seed_search import literals
from yacht_sim.daily.seed_search.literals import FRACTION

_Clue = TypeVar("_Clue")
_Found: TypeAlias = Iterable[tuple[_Clue, int]]  # each with its place in the script

CUT_SIGNS = {
    "abs": re.compile(r"Math\.abs\("),
    "31-bit": re.compile(r"(?i)& ?(?:2147483647|0x7fffffff)|(?:2147483647|0x7fffffff) ?&"),
}
_KEYWORDS = re.compile(
    r"Math\.imul|charCodeAt|FullYear|toISOString|toDateString|Math\.sin|>>> ?0|864e5|seedrandom"
    r"|1831565813|6[dD]2[bB]79[fF]5|16777619|2166136261|811[cC]9[dD][cC]5|5381|4294967296|233280"
    r"|2147483647|1664525|1103515245|2654435761|3432918353|36969"
    r"|[Yy]acht|[Rr]elic|[Cc]harm|[Rr]eroll|[Dd]aily|[Ss]eed|[Dd]ice|[Ss]tage"
)
_HALF_WEIGHT = 300  # characters away, a keyword counts half
_MOST_CLUES = 60_000
_QUARTER_HOURS = range(1_500_000_300_000, 2_200_000_000_000, 900_000)  # 2017 to 2039, in ms

_NAME = r"[A-Za-z_$][\w$]*"
_DATE = re.compile(r"(20\d\d)(?:-(\d\d)-|, ?(\d\d?), ?)(\d\d?)")
_ASSIGNED = re.compile(rf"(?<![\w$.])({_NAME}) ?= ?$")
_JOINED = re.compile(rf"(?:\$\{{|concat\(|[+^] ?)({_NAME})(?![\w$.(\[])|\(({_NAME}) ?[+)]")
_TIMES_AFTER = re.compile(r"-?\w+ ?\*(?: ?\(?[\w$]+\.(\w+))?")
_TIMES_BEFORE = re.compile(r"(?:\*|imul\([^,;]{1,30},|imul\() ?$")
_PROPERTY_BEFORE = re.compile(r"\.(\w+)(?: ?\+ ?1)?\)? ?[*,] ?$")
_ONE_SUM = re.compile(r"[^;{}=?]*[+^][^;{}=?]*")
_COMPARED = re.compile(rf"[<>]=? ?({FRACTION}) ?\?|(?=[0.])(?<![\w.])({FRACTION}) ?[<>]")
_RELIC_LIST = re.compile(r"\[[2-9](?:, ?[2-9]){1,19}\]")


@dataclass(frozen=True)
class Clues:
    """Each kind with the likeliest first."""

    texts: tuple[str, ...] = ()
    neighbours: tuple[tuple[str, ...], ...] = ()  # texts in a row, as around a variable
    numbers: tuple[int, ...] = ()
    dates: tuple[dt.date, ...] = ()
    parts: tuple[str, ...] = ()  # the hashes and generators whose signatures are in the page
    names: Mapping[int, str] = field(default_factory=dict, hash=False)  # {79: "s"} for `79 * e.s`
    templates: tuple[tuple[str, ...], ...] = ()  # `"a:" + day + ":" + n` is ("a:", ":", "")
    sums: tuple[tuple[int, ...], ...] = ()  # `seed + 7919 * stage + 31 * play` is (7919, 31)
    # These two only choose which of the theories that fit comes first. They rule none out.
    cuts: tuple[str, ...] = ()  # the steps that take a hash's sign away
    thresholds: tuple[float, ...] = ()  # `r < .75 ? 2 : 3` and `[2, 2, 2, 3]` are 0.75
    warning: str = ""  # if the game's code is not in the page: that, and how to save it


class _Script:
    """What several kinds of clue need. With no keyword, it is read for plain literals only."""

    def __init__(self, code: str) -> None:
        self.code = code = code.replace("\r\n", "\n")  # as JavaScript does, even in a template
        self.keywords: dict[str, list[int]] = defaultdict(list)
        for found in _KEYWORDS.finditer(code):
            self.keywords[found[0]].append(found.start())
        self.texts = list(literals.texts(code))
        self.numbers = list(literals.numbers(code))
        self.templates = list(_templates(self)) if self.keywords else []


def find_clues(codes: Sequence[str]) -> Clues:
    scripts = [_Script(code) for code in codes]
    numbers = _scores(scripts, lambda script: _with_uses(script, script.numbers))
    likely = set(_ranked(numbers)[:100])
    names = _ranked(_scores(scripts, lambda script: _names(script, likely)))
    in_the_game = 0.6 * max(numbers.values(), default=0)  # a lower score is some library's
    signs = {name: part.signature for name, part in (TEXT_HASHES | GENERATORS).items()}
    shown = {sign for sign in {*signs.values()} if sign and any(re.search(sign, c) for c in codes)}
    return Clues(
        texts=_ranked(_scores(scripts, _texts)),
        neighbours=_ranked(_scores(scripts, _neighbours)),
        numbers=_ranked(numbers),
        dates=_ranked(_scores(scripts, _dates)),
        parts=tuple(name for name, sign in signs.items() if sign in shown),
        names={number & MASK: name for number, name in reversed(names)},
        templates=_ranked(_scores(scripts, lambda script: script.templates)),
        sums=_ranked(_scores(scripts, _sums)),
        cuts=_ranked(_scores(scripts, _cuts), in_the_game),
        thresholds=_ranked(_scores(scripts, _thresholds), in_the_game),
    )


def _scores(scripts: list[_Script], find: Callable[[_Script], _Found[_Clue]]) -> dict[_Clue, float]:
    """Each clue's score at its best place, to which the nearest of each keyword adds.

    "seed" 300 characters away adds 1/2, or 1/4 if the page has that word four times.
    """
    counts = Counter(word for s in scripts for word, places in s.keywords.items() for _ in places)
    best: dict[_Clue, float] = {}
    for script in scripts:
        found = list(find(script))
        places, scores = np.array([at for _, at in found], np.int64), np.zeros(len(found))
        for word, word_places in script.keywords.items():
            marks = np.array([-(2**40), *word_places, 2**40])
            after = np.searchsorted(marks, places)
            distance = np.minimum(marks[after] - places, places - marks[after - 1])
            scores += 1 / (1 + distance / _HALF_WEIGHT) / math.sqrt(counts[word])
        for (clue, _), score in zip(found, scores.tolist(), strict=True):
            best[clue] = max(score, best.get(clue, 0))
    return best


def _ranked(scores: dict[_Clue, float], least: float = 0) -> tuple[_Clue, ...]:
    kept = (clue for clue, score in scores.items() if score >= least)
    return tuple(sorted(kept, key=lambda clue: -scores[clue])[:_MOST_CLUES])


def _assigned(script: _Script, found: _Found[_Clue]) -> dict[str, list[tuple[_Clue, int]]]:
    """The clues that each name is given: `k = 7919` is `{"k": [(7919, place)]}`."""
    values = defaultdict(list)
    for clue, at in found:
        if script.code[at - 1] in "= " and (name := _just_before(_ASSIGNED, script, at)):
            values[name[1]].append((clue, at))
    return values


def _with_uses(script: _Script, found: list[tuple[_Clue, int]]) -> _Found[_Clue]:
    """After `k = 7919`, the clue 7919 also stands at `seed + k`."""
    yield from found
    assigned = _assigned(script, found) if script.keywords else {}
    for use in _JOINED.finditer(script.code) if assigned else ():
        if values := assigned.get(use[1] or use[2]):
            yield _value_at(values, use.start()), use.start()


def _value_at(values: list[tuple[_Clue, int]], at: int) -> _Clue:
    """The last that a name was given before this place, or else the first after it."""
    return values[max(bisect.bisect(values, at, key=lambda value: value[1]) - 1, 0)][0]


def _just_before(pattern: re.Pattern[str], script: _Script, at: int) -> re.Match[str] | None:
    return pattern.search(script.code, max(at - 40, 0), at)


def _texts(script: _Script) -> _Found[str]:
    yield from _with_uses(script, [(text.value, text.start) for text in script.texts])
    yield from ((text, at) for texts, at in script.templates for text in texts if text)


def _neighbours(script: _Script) -> _Found[tuple[str, ...]]:
    """Two to four texts in a row. `"a:"+d+":b"` has two: `"+d+"` overlaps the first."""
    apart: list[literals.Text] = []
    for text in script.texts:
        if not apart or text.start > apart[-1].end:
            apart.append(text)
    for index, first in enumerate(apart):
        near = [text.value for text in apart[index : index + 4] if text.start - first.start < 160]
        yield from ((tuple(near[:size]), first.start) for size in range(2, len(near) + 1))


def _templates(script: _Script) -> _Found[tuple[str, ...]]:
    """Each with its named strings filled in, and also without: a short name may be another's."""
    whole = (t for t in script.texts if not script.code.startswith((".", "+", "{"), t.end + 1))
    named = _assigned(script, ((text.value, text.start) for text in whole))
    for parts, at in literals.joins(script.code):
        for known in named, {}:
            texts = [""]
            for part in parts:
                if isinstance(part, str):
                    texts[-1] += part
                elif part.code in known:
                    texts[-1] += _value_at(known[part.code], at)
                else:
                    texts.append("")
            if any(texts) and 2 <= len(texts) <= 6:  # around the date and up to four counters
                yield tuple(texts), at


def _names(script: _Script, likely: set[int]) -> _Found[tuple[int, str]]:
    """The property that each number multiplies, if any. Minifiers leave such names alone."""
    for number, at in script.numbers:
        if number in likely:
            after = _TIMES_AFTER.match(script.code, at)
            name = after if after and after[1] else _just_before(_PROPERTY_BEFORE, script, at)
            yield (number, name[1] if name else ""), at


def _sums(script: _Script) -> _Found[tuple[int, ...]]:
    """The last four factors of each sum or xor of products."""
    sums: list[list[tuple[int, int]]] = []
    for number, at in script.numbers if script.keywords else ():
        if _TIMES_AFTER.match(script.code, at) or _just_before(_TIMES_BEFORE, script, at):
            last = sums[-1][-1][1] if sums else -1
            if sums and at - last < 48 and _ONE_SUM.fullmatch(script.code, last, at):
                sums[-1].append((number, at))
            elif at > last:
                sums.append([(number, at)])
    return ((tuple(factor for factor, _ in terms[-4:]), terms[0][1]) for terms in sums)


def _dates(script: _Script) -> _Found[dt.date]:
    for found in _DATE.finditer(script.code):
        with suppress(ValueError):
            month = int(found[2]) if found[2] else int(found[3]) + 1  # `Date` counts them from 0
            yield dt.date(int(found[1]), month, int(found[4])), found.start()
    for number, at in script.numbers:
        if number in _QUARTER_HOURS:  # so it may be midnight in some zone
            yield UNIX_EPOCH + dt.timedelta(round(number / 864e5)), at


def _cuts(script: _Script) -> _Found[str]:
    for name, sign in CUT_SIGNS.items():
        yield from ((name, found.start()) for found in sign.finditer(script.code))


def _thresholds(script: _Script) -> _Found[float]:
    for found in _COMPARED.finditer(script.code):
        yield float(found[1] or found[2]), found.start()
    for found in _RELIC_LIST.finditer(script.code):
        relics = [relic for relic, _ in literals.numbers(found[0])]
        if len(set(relics)) == 2:
            yield relics.count(relics[0]) / len(relics), found.start()

"""Clues from the game's page as the player saved it. It is only read: nothing runs or is fetched.

Minified script cannot be cut into tokens without parsing it, so anything that could be a text or a
number is taken, and ranked by how near it stands to code that looks like a generator's.
"""

import bisect
import datetime as dt
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, decode, read_bytes, to_path
from yacht_sim.base.har import is_har, read_har
from yacht_sim.daily.calibration import hints
from yacht_sim.daily.calibration.ladders import ladders
from yacht_sim.daily.calibration.templates import templates
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.spellings import UNIX_EPOCH
from yacht_sim.daily.recipes.steps import MASK
from yacht_sim.daily.recipes.theory import Theory

Clue = TypeVar("Clue")
CUT_SIGNS = hints.CUTS

MAX_PAGE_BYTES = 32 * 2**20

_MOST_CLUES = 60_000
_NAMED = 100
_MILLISECONDS = range(
    1_500_000_300_000, 2_200_000_000_000, 900_000
)  # quarter hours from 2017 to 2039
_READ = re.compile(r"\.([cm]?js|html?|har)(\.[^.]+)?$", re.IGNORECASE)  # Chrome adds .download
_SCRIPT_KINDS = re.compile("script|html|json|octet|^(;|$)")
_CHARACTER = r"(?:[^{}\\\n]|\\.)"
# Each quote is tried as an opening, so that a stray one in a pattern cannot hide what follows.
_TEXTS = re.compile(
    r"(?:(?<=[=(,:\[+?|&{;!>\sn])|^)(?="
    + "|".join(f"{q}({_CHARACTER.format(q)}{{1,64}}){q}(?![\\w$])" for q in "\"'")
    + r")|[`}](?=([^`{}\\\n;()]{1,64}?)(?:\$\{|`))"
)
_NUMBERS = re.compile(r"(?<![\w.$])-?(0[xX][\da-fA-F]{1,13}|\d[\d_]{0,14}(?:e\d\d?)?)(?![\w.])")
_TIMES_A_NAME = re.compile(r"-?\w+ ?\* ?\(?[\w$]+\.(\w+)")
_A_NAME_TIMES = re.compile(r"\.(\w+)(?: ?\+ ?1)?\)? ?[*,] ?$")
_NAMING = re.compile(r"(?<![\w$.])([A-Za-z_$][\w$]*) ?= ?$")
_JOINED_NAME = re.compile(
    r"(?:\$\{|concat\(|[+^] ?)([A-Za-z_$][\w$]*)(?![\w$.(\[])|\(([A-Za-z_$][\w$]*) ?[+)]"
)
_DATES = re.compile(r"(20\d\d)(?:-(\d\d)-|, ?(\d\d?), ?)(\d\d?)")
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))")
_LANDMARKS = re.compile(
    r"Math\.imul|charCodeAt|FullYear|toISOString|toDateString|Math\.sin|>>> ?0|864e5|seedrandom"
    r"|1831565813|6[dD]2[bB]79[fF]5|16777619|2166136261|811[cC]9[dD][cC]5|5381|4294967296|233280"
    r"|2147483647|1664525|1103515245|2654435761|3432918353|36969"
    r"|[Yy]acht|[Rr]elic|[Cc]harm|[Rr]eroll|[Dd]aily|[Ss]eed|[Dd]ice|[Ss]tage"
)
# How a family of generators gives itself away. mulberry32 is tried first in any case.
_SIGNS = {
    family: re.compile(sign)
    for family, sign in {
        **{f"lcg-{factor}": str(factor) for factor in (9301, 16807, 48271, 1664525, 1103515245)},
        "xorshift32": r"<< ?13\b.{1,30}>> ?17\b",
        "splitmix32": r"(?i)0x21f0aaad|569420461|(?:0x9e3779b9|2654435769).{1,80}Math\.imul",
        "mwc": "36969",
        "sfc32": r"<< ?21\b.{1,20}>>> ?11\b",
        "sine": r"Math\.sin\(.{1,20}(?:1e4|10000|43758)|(?:1e4|10000|43758\.5453) ?\* ?Math\.sin",
        "seedrandom": "seedrandom",
    }.items()
}
_REACH = 300  # characters over which a landmark's pull halves
_BESIDE = 0.6  # of the strongest pull on any number: less than this is not the game's own code


@dataclass(frozen=True)
class Clues:
    """Each kind with the likeliest first."""

    texts: tuple[str, ...] = ()
    neighbours: tuple[
        tuple[str, ...], ...
    ] = ()  # texts that follow one another, as around a variable
    numbers: tuple[int, ...] = ()
    dates: tuple[dt.date, ...] = ()
    parts: tuple[str, ...] = ()  # whose constants or shifts stand in it
    names: Mapping[int, str] = field(default_factory=dict)  # of what a number multiplies
    templates: tuple[tuple[str, ...], ...] = ()
    sums: tuple[tuple[int, ...], ...] = ()
    cuts: tuple[str, ...] = ()  # this and the next are hints, from beside the generator alone
    thresholds: tuple[float, ...] = ()
    warning: str = ""  # if the game's code is not in the page: that, and how to save it

    def with_hints_of(self, earlier: Sequence[Theory]) -> "Clues":
        """What a page once put first stays first, when more runs are added without it."""
        recipes = (theory.supply for theory in earlier if isinstance(theory.supply, Recipe))
        cuts = (step.name for recipe in recipes for step in recipe.steps if step.name in hints.CUTS)
        odds = (theory.relic_odds for theory in earlier if theory.relic_odds)
        thresholds = (one.threshold for one in odds if one.threshold)
        return replace(self, cuts=self.cuts or (*cuts,), thresholds=(*self.thresholds, *thresholds))


def read_page(paths: PathLike | Iterable[PathLike] | None) -> Clues:
    """From HTML with its folder, a folder, scripts or HAR files."""
    if paths is None:
        return Clues()
    files = list(dict.fromkeys(file for path in page_paths(paths) for file in _files(path)))
    sizes = (file.stat().st_size for file in files if not is_har(file))
    fits = sum(sizes) <= MAX_PAGE_BYTES
    scripts = [script for file in files for script in _scripts(file)] if fits else []
    if not fits or sum(map(len, scripts)) > MAX_PAGE_BYTES:
        raise YachtError(
            f"the page is over the limit of {MAX_PAGE_BYTES >> 20} MB. Name just its scripts."
        )
    return _clues(scripts)


def page_paths(paths: Any) -> list[PathLike]:
    several = isinstance(paths, Iterable) and not isinstance(paths, str)
    return list(paths) if several else [] if paths is None else [paths]


def _files(named: PathLike) -> list[Path]:
    path = to_path(named)
    if path.is_dir():
        found = [f for f in sorted(path.rglob("*")) if _READ.search(f.name) and f.is_file()]
        if not found:
            raise YachtError(f"{named} holds no scripts. Save the page as 'Webpage, Complete'.")
        return found
    read_bytes(named, 1)  # for the usual error if it is not there
    # Browsers name the folder after the page, with "_files" in the user's language.
    beside = path.parent.iterdir() if path.suffix.lower() in (".html", ".htm") else ()
    folders = [f for f in beside if re.fullmatch(re.escape(path.stem) + r"[ _.-].+", f.name)]
    inside = (file for folder in sorted(folders) for file in sorted(folder.rglob("*")))
    return [path, *(file for file in inside if _READ.search(file.name) and file.is_file())]


def _scripts(file: Path) -> list[str]:
    if not is_har(file):
        return [decode(read_bytes(file, MAX_PAGE_BYTES + 1))]
    return [decode(one.body) for one in read_har(file) if _SCRIPT_KINDS.search(one.kind)]


def _clues(scripts: list[str]) -> Clues:
    marks = [[(found[0], found.start()) for found in _LANDMARKS.finditer(s)] for s in scripts]
    common = Counter(word for some in marks for word, _ in some)
    texts: dict[str, float] = {}
    runs: dict[tuple[str, ...], float] = {}
    joins: dict[tuple[str, ...], float] = {}
    sums: dict[tuple[int, ...], float] = {}
    numbers: dict[int, float] = {}
    dates: dict[dt.date, float] = {}
    cuts: dict[str, float] = {}
    thresholds: dict[float, float] = {}
    places: dict[int, tuple[str, int]] = {}
    for script, landmarks in zip(scripts, marks, strict=True):
        found = list(_texts(script))
        in_script = list(_numbers(script))
        joined = list(templates(script)) if landmarks else []
        pieces = [(text, at) for template, at in joined for text in template if text]
        _score(texts, [*found, *_used(script, found, landmarks), *pieces], landmarks, common)
        _score(joins, joined, landmarks, common)
        _score(sums, list(ladders(script, in_script if landmarks else ())), landmarks, common)
        _score(runs, list(_runs(found)), landmarks, common)
        best = _score(numbers, in_script, landmarks, common)
        _score(numbers, list(_used(script, in_script, landmarks)), landmarks, common)
        places |= {number: (script, at) for number, at in best.items()}
        _score(dates, list(_dates(script, in_script)), landmarks, common)
        _score(cuts, list(hints.cuts(script)), landmarks, common)
        _score(thresholds, list(hints.thresholds(script)), landmarks, common)
    beside = _BESIDE * max(numbers.values(), default=0)
    families = tuple(name for name, sign in _SIGNS.items() if any(map(sign.search, scripts)))
    seen = tuple(name for name in GENERATORS if name.startswith(families))
    near = _ranked(numbers)[:_NAMED]
    names = {number & MASK: _multiplied_name(*places[number]) for number in reversed(near)}
    return Clues(
        texts=_ranked(texts),
        neighbours=_ranked(runs),
        numbers=_ranked(numbers),
        dates=_ranked(dates),
        parts=seen,
        names=names,
        templates=_ranked(joins),
        sums=_ranked(sums),
        cuts=_ranked(cuts, beside),
        thresholds=_ranked(thresholds, beside),
    )


def _multiplied_name(script: str, at: int) -> str:
    """The property beside a number, as in `7919*e.stage`. Minifiers leave such names alone."""
    after = _TIMES_A_NAME.match(script, at)
    before = _A_NAME_TIMES.search(script, max(at - 40, 0), at)
    return after[1] if after else before[1] if before else ""


def _texts(script: str) -> Iterator[tuple[str, int]]:
    for found in _TEXTS.finditer(script):
        text = _ESCAPE.sub(_unescaped, found[found.lastindex or 0])
        with suppress(UnicodeError):  # half a surrogate pair could not be saved
            yield text.encode("utf-16", "surrogatepass").decode("utf-16"), found.start()


def _unescaped(escape: re.Match[str]) -> str:
    if escape[3]:
        return {"n": "\n", "t": "\t", "0": "\0"}.get(escape[3], escape[3])
    return chr(int(escape[1] or escape[2], 16))


def _runs(texts: list[tuple[str, int]]) -> Iterator[tuple[tuple[str, ...], int]]:
    """Up to four in a row, leaving out the code between two texts that passed for one."""
    apart, end = [], -1
    for text, at in texts:
        if at > end:
            apart.append((text, at))
            end = at + len(text) + 1
    for index, (_, at) in enumerate(apart):
        near = [text for text, start in apart[index : index + 4] if start - at < 160]
        yield from ((tuple(near[:size]), at) for size in range(2, len(near) + 1))


def _numbers(script: str) -> Iterator[tuple[int, int]]:
    for found in _NUMBERS.finditer(script):
        digits = found[1].lower().replace("_", "")
        size = int(digits, 16) if "x" in digits else int(float(digits))
        if 0 < size < 2**53:
            yield size, found.start()
            if found[0][0] == "-":
                yield -size, found.start()


def _dates(script: str, numbers: list[tuple[int, int]]) -> Iterator[tuple[dt.date, int]]:
    for found in _DATES.finditer(script):
        with suppress(ValueError):
            month = int(found[2]) if found[2] else int(found[3]) + 1
            yield dt.date(int(found[1]), month, int(found[4])), found.start()
    for number, at in numbers:
        if number in _MILLISECONDS:  # at midnight, in whichever zone
            yield UNIX_EPOCH + dt.timedelta(round(number / 864e5)), at


def _used(
    script: str, found: list[tuple[Clue, int]], landmarks: list[tuple[str, int]]
) -> Iterator[tuple[Clue, int]]:
    """A clue that is given a name also stands wherever that name is joined to something."""
    named: dict[str, list[tuple[int, Clue]]] = {}
    for clue, at in found if landmarks else ():
        if script[at - 1] in "= " and (name := _NAMING.search(script, max(at - 40, 0), at)):
            named.setdefault(name[1], []).append((at, clue))
    for use in _JOINED_NAME.finditer(script) if named else ():
        if places := named.get(use[1] or use[2]):
            after = bisect.bisect(places, use.start(), key=lambda place: place[0])
            yield places[max(after - 1, 0)][1], use.start()


def _score(
    scores: dict[Clue, float],
    found: list[tuple[Clue, int]],
    landmarks: list[tuple[str, int]],
    common: Counter[str],
) -> dict[Clue, int]:
    """Each kind of landmark pulls from its nearest, and a rare kind pulls harder.

    Returns where each clue stands that scores higher here than before.
    """
    places, pull = np.array([at for _, at in found], np.int64), np.zeros(len(found))
    for word in {word for word, _ in landmarks}:
        marks = np.array([-(2**40), *(at for other, at in landmarks if other == word), 2**40])
        after = np.searchsorted(marks, places)
        distance = np.minimum(marks[after] - places, places - marks[after - 1])
        pull += 1 / (1 + distance / _REACH) / math.sqrt(common[word])
    best = {}
    for (clue, at), score in zip(found, pull.tolist(), strict=True):
        if score > scores.get(clue, -1):
            scores[clue], best[clue] = score, at
    return best


def _ranked(scores: dict[Clue, float], least: float = 0) -> tuple[Clue, ...]:
    kept = (clue for clue, score in scores.items() if score >= least)
    return tuple(sorted(kept, key=lambda clue: -scores[clue])[:_MOST_CLUES])

"""Finding clues to the recipe in a page's JavaScript: its texts, numbers and dates.

The recipe is the game's unpublished method of computing its dice from the date, which this package
searches for. From `hash("yacht:" + day) + 7919 * run.stage` we get the text "yacht:", the number
7919, and the fact that 7919 multiplies something called "stage". A page has thousands of such
literals, so they are ranked by how near they stand to keywords such as `Math.imul` and "seed". The
search tries the best ones first, and the dice must still confirm them.

The script is read with regular expressions. Minified code cannot be cut into tokens without parsing
it (`/"/` holds a quote but no string), so we take whatever could be a literal. Now and then that is
really the code between two strings, which only adds a useless clue.
"""

import bisect
import datetime as dt
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import TEXT_HASHES
from yacht_sim.daily.recipes.spellings import UNIX_EPOCH
from yacht_sim.daily.recipes.steps import MASK_32

_Clue = TypeVar("_Clue")
_Located: TypeAlias = tuple[_Clue, int]  # a clue and its position in the script

# The steps that make a hash non-negative, and how each looks in a script.
CUT_PATTERNS = {
    "abs": re.compile(r"Math\.abs\("),
    "31-bit": re.compile(r"(?i)& ?(?:2147483647|0x7fffffff)|(?:2147483647|0x7fffffff) ?&"),
}
_KEYWORDS = re.compile(
    r"Math\.imul|charCodeAt|FullYear|toISOString|toDateString|Math\.sin|>>> ?0|864e5|seedrandom"
    r"|1831565813|6[dD]2[bB]79[fF]5|16777619|2166136261|811[cC]9[dD][cC]5|5381|4294967296|233280"
    r"|2147483647|1664525|1103515245|2654435761|3432918353|36969"
    r"|[Yy]acht|[Rr]elic|[Cc]harm|[Rr]eroll|[Dd]aily|[Ss]eed|[Dd]ice|[Ss]tage"
)
_HALF_WEIGHT_DISTANCE = 300  # A keyword this many characters away counts half.
_MAX_CLUES = 60_000  # of each kind
_MAX_NEIGHBOUR_DISTANCE, _MAX_TERM_DISTANCE = 160, 48  # in characters
# Midnight in any time zone falls on a quarter of an hour in UTC. These are all such timestamps from
# 2017 to 2039, in milliseconds.
_POSSIBLE_MIDNIGHTS = range(1_500_000_300_000, 2_200_000_000_000, 900_000)


@dataclass(frozen=True)
class Clues:
    """What a page suggests about the recipe. Each tuple has its likeliest clue first."""

    texts: tuple[str, ...] = ()
    neighbours: tuple[tuple[str, ...], ...] = ()  # two to four texts that stand close together
    numbers: tuple[int, ...] = ()
    dates: tuple[dt.date, ...] = ()
    algorithms: tuple[str, ...] = ()  # the hashes and generators whose code is in the page
    # The property that each number multiplies: `79 * e.s` gives {79: "s"}.
    factor_names: Mapping[int, str] = field(default_factory=dict, hash=False)
    templates: tuple[tuple[str, ...], ...] = ()  # `"a:" + day + ":" + n` gives ("a:", ":", "")
    sums: tuple[tuple[int, ...], ...] = ()  # `seed + 7919 * stage + 31 * play` gives (7919, 31)
    # The next two only choose which of the hypotheses that fit comes first. They rule none out.
    cuts: tuple[str, ...] = ()  # keys of `CUT_PATTERNS`
    thresholds: tuple[float, ...] = ()  # relic odds: `r < .75 ? 2 : 3` and `[2, 2, 2, 3]` give 0.75
    warning: str = ""  # if the page lacks the game's code, this tells the user how to save it


def find_clues(sources: Sequence[str]) -> Clues:
    """Return the clues in the source code of these scripts."""
    scripts = [_Script(source) for source in sources]

    def ranked(
        find: Callable[[_Script], Iterable[_Located[_Clue]]], min_score: float = 0
    ) -> tuple[_Clue, ...]:
        return _rank(_score_clues(scripts, find), min_score)

    number_scores = _score_clues(scripts, lambda script: _with_uses(script, script.numbers))
    numbers = _rank(number_scores)
    best_numbers = set(numbers[:100])
    factor_names = ranked(lambda script: _find_factor_names(script, best_numbers))
    # A clue that scores much less than the best number is in some library, and not in the game.
    game_score = 0.6 * max(number_scores.values(), default=0)
    return Clues(
        texts=ranked(_find_texts),
        neighbours=ranked(_find_neighbours),
        numbers=numbers,
        dates=ranked(_find_dates),
        algorithms=_find_algorithms(sources),
        factor_names={number & MASK_32: name for number, name in reversed(factor_names)},
        templates=ranked(lambda script: script.templates),
        sums=ranked(_find_sums),
        cuts=ranked(_find_cuts, game_score),
        thresholds=ranked(_find_thresholds, game_score),
    )


class _Script:
    """One script, with the parts that several kinds of clue need.

    A script with no keyword is unlikely to be the game's, so the slower searches skip it.
    """

    def __init__(self, source: str) -> None:
        self.code = source.replace("\r\n", "\n")  # JavaScript does this too, even in a template.
        self.keyword_positions: dict[str, list[int]] = defaultdict(list)
        for match in _KEYWORDS.finditer(self.code):
            self.keyword_positions[match[0]].append(match.start())
        self.strings = list(_string_literals(self.code))
        self.numbers = list(_number_literals(self.code))
        self.templates = list(_find_templates(self)) if self.keyword_positions else []

    def match_before(self, pattern: re.Pattern[str], position: int) -> re.Match[str] | None:
        """Search the 40 characters before a position, so that `$` matches at that position."""
        return pattern.search(self.code, max(position - 40, 0), position)


# Ranking the clues


def _score_clues(
    scripts: list[_Script], find: Callable[[_Script], Iterable[_Located[_Clue]]]
) -> dict[_Clue, float]:
    """Score each clue that `find` yields. One that appears several times keeps its best score.

    The nearest occurrence of each keyword adds to the score, and a common keyword adds less.
    "seed" 300 characters away adds 1/2, or 1/4 if the page has that word four times.
    """
    keyword_counts: Counter[str] = Counter()
    for script in scripts:
        for keyword, occurrences in script.keyword_positions.items():
            keyword_counts[keyword] += len(occurrences)

    best_scores: dict[_Clue, float] = {}
    for script in scripts:
        located = list(find(script))
        positions = np.array([position for _, position in located], np.int64)
        scores = np.zeros(len(located))
        for keyword, occurrences in script.keyword_positions.items():
            marks = np.array([-(2**40), *occurrences, 2**40])  # so each clue has one on each side
            following = np.searchsorted(marks, positions)
            distance = np.minimum(marks[following] - positions, positions - marks[following - 1])
            nearness = 1 / (1 + distance / _HALF_WEIGHT_DISTANCE)
            scores += nearness / math.sqrt(keyword_counts[keyword])
        for (clue, _), score in zip(located, scores.tolist(), strict=True):
            best_scores[clue] = max(score, best_scores.get(clue, 0))
    return best_scores


def _rank(scores: dict[_Clue, float], min_score: float = 0) -> tuple[_Clue, ...]:
    clues = [clue for clue, score in scores.items() if score >= min_score]
    return tuple(sorted(clues, key=lambda clue: -scores[clue])[:_MAX_CLUES])


# Following a literal through a variable

_NAME = r"[A-Za-z_$][\w$]*"
_ASSIGNMENT = re.compile(rf"(?<![\w$.])({_NAME}) ?= ?$")  # `k =`
# `${k}`, `concat(k`, `+ k`, `^ k`, `(k +` or `(k)`
_VARIABLE_USE = re.compile(rf"(?:\$\{{|concat\(|[+^] ?)({_NAME})(?![\w$.(\[])|\(({_NAME}) ?[+)]")


def _assignments(
    script: _Script, literals: Iterable[_Located[_Clue]]
) -> dict[str, list[_Located[_Clue]]]:
    """Return the literals assigned to each variable. `k = 7919` gives {"k": [(7919, position)]}."""
    assignments = defaultdict(list)
    for value, position in literals:
        may_be_assigned = script.code[position - 1] in "= "
        if may_be_assigned and (match := script.match_before(_ASSIGNMENT, position)):
            assignments[match[1]].append((value, position))
    return assignments


def _value_at(assigned: list[_Located[_Clue]], position: int) -> _Clue:
    """Return the last value assigned before this position, or else the first one after it."""
    count_before = bisect.bisect(assigned, position, key=lambda located: located[1])
    value, _ = assigned[max(count_before - 1, 0)]
    return value


def _with_uses(script: _Script, literals: list[_Located[_Clue]]) -> Iterator[_Located[_Clue]]:
    """Yield the literals, and yield each again wherever a variable that holds it is used.

    After `k = 7919`, the clue 7919 also stands at `seed + k`, which may be nearer to the keywords.
    """
    yield from literals
    if script.keyword_positions and (assignments := _assignments(script, literals)):
        for use in _VARIABLE_USE.finditer(script.code):
            if assigned := assignments.get(use[1] or use[2]):
                yield _value_at(assigned, use.start()), use.start()


# Finding each kind of clue

_DATE = re.compile(r"(20\d\d)(?:-(\d\d)-|, ?(\d\d?), ?)(\d\d?)")  # `2025-03-14` or `2025, 2, 14`
_TIMES_AFTER = re.compile(r"-?\w+ ?\*(?: ?\(?[\w$]+\.(\w+))?")  # `79 *`, or `79 * e.stage`
_TIMES_BEFORE = re.compile(r"(?:\*|imul\([^,;]{1,30},|imul\() ?$")  # `*`, `imul(` or `imul(x,`
_PROPERTY_BEFORE = re.compile(r"\.(\w+)(?: ?\+ ?1)?\)? ?[*,] ?$")  # `.stage *` or `.stage + 1),`
_WITHIN_ONE_SUM = re.compile(r"[^;{}=?]*[+^][^;{}=?]*")
_FRACTION = r"0?\.\d{1,4}"
_COMPARISON = re.compile(rf"[<>]=? ?({_FRACTION}) ?\?|(?=[0.])(?<![\w.])({_FRACTION}) ?[<>]")
_RELIC_LIST = re.compile(r"\[[2-9](?:, ?[2-9]){1,19}\]")


def _find_algorithms(sources: Sequence[str]) -> tuple[str, ...]:
    signatures = {name: row.code_pattern for name, row in (TEXT_HASHES | GENERATORS).items()}
    present = {
        signature
        for signature in set(signatures.values())
        if signature and any(re.search(signature, source) for source in sources)
    }
    return tuple(name for name, signature in signatures.items() if signature in present)


def _find_texts(script: _Script) -> Iterator[_Located[str]]:
    yield from _with_uses(script, [(string.value, string.start) for string in script.strings])
    for template, position in script.templates:
        yield from ((text, position) for text in template if text)


def _find_neighbours(script: _Script) -> Iterator[_Located[tuple[str, ...]]]:
    """Yield each two, three or four strings that follow one another closely."""
    # In `"a:"+d+":b"`, `"+d+"` looks like a string too. It is dropped for overlapping the first.
    strings: list[_StringLiteral] = []
    for string in script.strings:
        if not strings or string.start > strings[-1].end:
            strings.append(string)
    for index, first in enumerate(strings):
        nearby = [
            string.value
            for string in strings[index : index + 4]
            if string.start - first.start < _MAX_NEIGHBOUR_DISTANCE
        ]
        for size in range(2, len(nearby) + 1):
            yield tuple(nearby[:size]), first.start


def _find_templates(script: _Script) -> Iterator[_Located[tuple[str, ...]]]:
    """Yield the texts around the variables of each concatenation.

    Each comes twice: once with the variables that hold a known string filled in, and once without,
    because a minifier gives the same short name to many variables.
    """
    whole_strings = [
        (string.value, string.start)
        for string in script.strings
        if not script.code.startswith((".", "+", "{"), string.end + 1)
    ]
    assignments = _assignments(script, whole_strings)
    for parts, position in _concatenations(script.code):
        for known in (assignments, {}):
            texts = [""]
            for part in parts:
                if isinstance(part, str):
                    texts[-1] += part
                elif part.code in known:
                    texts[-1] += _value_at(known[part.code], position)
                else:
                    texts.append("")
            if any(texts) and 2 <= len(texts) <= 6:  # around the date and up to four counters
                yield tuple(texts), position


def _find_factor_names(script: _Script, wanted: set[int]) -> Iterator[_Located[tuple[int, str]]]:
    """Yield each wanted number with the name of the property that it multiplies, or with "".

    Minifiers rename variables, but they leave the names of properties alone.
    """
    for number, position in script.numbers:
        if number in wanted:
            match = _TIMES_AFTER.match(script.code, position)
            if not (match and match[1]):
                match = script.match_before(_PROPERTY_BEFORE, position)
            yield (number, match[1] if match else ""), position


def _find_sums(script: _Script) -> Iterator[_Located[tuple[int, ...]]]:
    """Yield the factors in each sum, or xor, of products: `79 * a + 31 * b` gives (79, 31).

    Only the last four are kept, because a seed has at most four counters.
    """
    if not script.keyword_positions:
        return
    code = script.code
    sums: list[list[_Located[int]]] = []
    previous = -1  # the position of the last factor
    for number, position in script.numbers:
        if not (_TIMES_AFTER.match(code, position) or script.match_before(_TIMES_BEFORE, position)):
            continue
        is_near = sums and position - previous < _MAX_TERM_DISTANCE
        if is_near and _WITHIN_ONE_SUM.fullmatch(code, previous, position):
            sums[-1].append((number, position))
        elif position > previous:  # `-7` gives both 7 and -7 at one position.
            sums.append([(number, position)])
        previous = position
    for terms in sums:
        _, start = terms[0]
        yield tuple(factor for factor, _ in terms[-4:]), start


def _find_dates(script: _Script) -> Iterator[_Located[dt.date]]:
    for match in _DATE.finditer(script.code):
        year, written_month, month_from_0, day = match.groups()
        month = int(written_month) if written_month else int(month_from_0) + 1
        with suppress(ValueError):
            yield dt.date(int(year), month, int(day)), match.start()
    for number, position in script.numbers:
        if number in _POSSIBLE_MIDNIGHTS:
            yield UNIX_EPOCH + dt.timedelta(days=round(number / 864e5)), position


def _find_cuts(script: _Script) -> Iterator[_Located[str]]:
    for name, pattern in CUT_PATTERNS.items():
        for match in pattern.finditer(script.code):
            yield name, match.start()


def _find_thresholds(script: _Script) -> Iterator[_Located[float]]:
    for match in _COMPARISON.finditer(script.code):
        yield float(match[1] or match[2]), match.start()
    for match in _RELIC_LIST.finditer(script.code):
        relics = [relic for relic, _ in _number_literals(match[0])]
        if len(set(relics)) == 2:
            yield relics.count(relics[0]) / len(relics), match.start()


# Reading JavaScript's literals

_HEX = r"[\da-fA-F]"
_ESCAPE = rf"\\(?:u\{{{_HEX}+\}}|u{_HEX}{{4}}|x{_HEX}{{2}}|[^ux])"
_OCTAL_OR_ESCAPE = re.compile(rf"\\([0-3][0-7]{{0,2}}|[4-7][0-7]?)|{_ESCAPE}")
_CONTROL_CHARACTERS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_LINE_ENDS = "\n\r\u2028\u2029"

_IN_BACKTICKS = rf"(?:[^`$\\]|\$(?!\{{)|{_ESCAPE}){{0,64}}"
_IN_QUOTES = "|".join(rf"{q}(?:[^{q}\\\n]|{_ESCAPE}){{0,64}}{q}" for q in "\"'")
_SUBSTITUTION = r"\$\{([^{}\n]{1,60})\}"
_TEMPLATE = rf"`{_IN_BACKTICKS}(?:{_SUBSTITUTION}{_IN_BACKTICKS})*`"
_VARIABLE = r"[A-Za-z_$][\w$.]{0,40}(?<!\.concat)(?:\([\w$.]*\))?(?![\w$(])"
_OPERAND = rf"(?:{_IN_QUOTES}|{_TEMPLATE}|{_VARIABLE})"
_APPENDED = rf"(?: ?\+ ?{_OPERAND}|\.concat\({_OPERAND}(?:, ?{_OPERAND})*\))"

# A string starts at a quote after an operator or `return`, or at the brace that ends a `${...}`.
# The "n" in the look-behind is the last letter of `return`.
_OPENING_QUOTE = re.compile(r"""["'`](?<![^=(,:\[+?|&{;!>\sn].)""")
_CLOSING_BRACE = re.compile(r"\$\{(?=(?:[^{}]|\{[^{}]*\}){1,200}(\}))")
_STRING = re.compile(rf"(?:{_IN_QUOTES})(?![\w$])|[`}}]{_IN_BACKTICKS}(?:`(?![\w$])|\$(?=\{{))")
_TEMPLATE_PIECE = re.compile(rf"({_IN_BACKTICKS})(?:{_SUBSTITUTION}|`)")
_CONCATENATION = re.compile(
    rf"(?:(?<![\w$.])|(?<=return))(?:{_OPERAND}{_APPENDED}+|(?=`{_IN_BACKTICKS}\$\{{){_TEMPLATE})"
)
_NUMBER = re.compile(
    r"(?=[-\d])(?<![\w.$])(-?)"
    rf"(?:(0[xX](?:_?{_HEX})+|0[oO](?:_?[0-7])+|0[bB](?:_?[01])+)"
    r"|(\d[\d_]{0,20}(?:(?:\.\d+)?[eE]\+?\d\d?)?))n?(?![\w.])"
)


class _StringLiteral(NamedTuple):
    value: str
    start: int  # the position of its opening quote
    end: int  # the position of its closing quote


class _Variable(NamedTuple):
    code: str  # such as `day`, `run.stage` or `today()`


def _string_literals(code: str) -> Iterator[_StringLiteral]:
    """Yield every string, and every piece of a template, that has 1 to 64 characters."""
    quotes = [match.start() for match in _OPENING_QUOTE.finditer(code)]
    braces = [match.start(1) for match in _CLOSING_BRACE.finditer(code)]
    for start in sorted(quotes + braces):
        match = _STRING.match(code, start)
        if match and (value := _decode_escapes(match[0][1:-1])):
            yield _StringLiteral(value, start, match.end() - 1)


def _number_literals(code: str) -> Iterator[_Located[int]]:
    """Yield the whole numbers, other than 0, that a double can hold exactly.

    `-7` gives both 7 and -7, because it may be part of `x-7`.
    """
    for match in _NUMBER.finditer(code):
        minus, with_base, decimal = match.groups()
        value = int(with_base, 0) if with_base else float(decimal.replace("_", ""))
        if 0 < value < 2**53 and value % 1 == 0:
            yield int(value), match.start()
            if minus:
                yield -int(value), match.start()


def _concatenations(code: str) -> Iterator[_Located[list[str | _Variable]]]:
    """Yield the parts of each `"a" + day`, `"a".concat(day)`, or `a${day}` in backticks."""
    for match in _CONCATENATION.finditer(code):
        operands = re.finditer(_OPERAND, match[0].replace(".concat(", ","))
        yield [part for operand in operands for part in _split_operand(operand[0])], match.start()


def _split_operand(operand: str) -> Iterator[str | _Variable]:
    if operand[0] == "`":
        for text, variable in _TEMPLATE_PIECE.findall(operand, 1):
            yield _decode_escapes(text)
            if variable:
                yield _Variable(variable)
    elif operand[0] in "\"'":
        yield _decode_escapes(operand[1:-1])
    else:
        yield _Variable(operand)


def _decode_escapes(written: str) -> str:
    """Return the text that a literal stands for.

    Return "" if that is not valid Unicode, such as half a surrogate pair, which no file could hold.
    """
    if "\\" not in written:
        return written
    try:
        with_surrogates = _OCTAL_OR_ESCAPE.sub(_decode_escape, written)
        return with_surrogates.encode("utf-16", "surrogatepass").decode("utf-16")
    except (ValueError, OverflowError):
        return ""


def _decode_escape(match: re.Match[str]) -> str:
    if octal := match[1]:
        return chr(int(octal, 8))
    letter = match[0][1]
    if letter in "ux":
        return chr(int(match[0][2:].strip("{}"), 16))
    if letter in _LINE_ENDS:  # A backslash at the end of a line only continues the string.
        return ""
    return _CONTROL_CHARACTERS.get(letter, letter)

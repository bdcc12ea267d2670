"""Places where a script joins texts and variables, as a game does to make its seed.

A *template* is the texts around the variables, so `"yacht:" + day + ":" + stage` is
`("yacht:", ":", "")`. A variable that was given a text is filled in.
"""

import bisect
import re
from collections.abc import Iterator

_TEXT = r""""[^"\\\n]{0,64}"|'[^'\\\n]{0,64}'"""
_PART = rf"{_TEXT}|[A-Za-z_$][\w$.]{{0,40}}(?<!\.concat)(?:\([\w$.]*\))?(?![\w$(])"
_CHAIN = re.compile(
    rf"(?:{_TEXT})(?:\.concat\((?:{_PART})(?:, ?(?:{_PART}))*\))+"
    rf"|(?<![\w$.])(?:{_PART})(?: ?\+ ?(?:{_PART}))+"
)
_LITERAL = re.compile(r"`((?:[^`$\\\n]{0,64}\$\{[^`{}\n]{1,60}\})+[^`$\\\n]{0,64})`")
_NAMED_TEXT = re.compile(rf"(?<![\w$.])([A-Za-z_$][\w$]*) ?= ?({_TEXT})(?![.+])")
_MOST_VARIABLES = 5  # the date and four counters


def templates(script: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each with where it stands. A short name may be another's, so it is also left unfilled."""
    named: dict[str, list[tuple[int, str]]] = {}
    for found in _NAMED_TEXT.finditer(script):
        named.setdefault(found[1], []).append((found.start(), found[2]))
    for parts, at in _joins(script):
        filled = [_last_before(named[part], at) if part in named else part for part in parts]
        for texts in dict.fromkeys(map(_around_variables, (filled, parts))):
            if any(texts) and 1 < len(texts) <= _MOST_VARIABLES + 1:
                yield texts, at


def _joins(script: str) -> Iterator[tuple[list[str], int]]:
    """The parts of each: texts with their quotes, and variables without."""
    for found in _CHAIN.finditer(script):
        yield re.findall(_PART, found[0].replace(".concat(", ",")), found.start()
    for found in _LITERAL.finditer(script):
        pieces = re.split(r"\$\{(.*?)\}", found[1])
        yield [piece if n % 2 else f'"{piece}"' for n, piece in enumerate(pieces)], found.start()


def _last_before(givings: list[tuple[int, str]], at: int) -> str:
    return givings[max(bisect.bisect(givings, (at, "")) - 1, 0)][1]


def _around_variables(parts: list[str]) -> tuple[str, ...]:
    texts = [""]
    for part in parts:
        if part[0] in "\"'":
            texts[-1] += part[1:-1]
        else:
            texts.append("")
    return tuple(texts)

"""JavaScript's string, template and number literals, each with where it stands in a script.

Minified script cannot be cut into tokens without parsing it: `/"/` holds a quote, but no string.
So whatever could be a literal is taken, and now and then that is the code between two strings.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

FRACTION = r"0?\.\d{1,4}"

_HEX = r"[\da-fA-F]"
_ESCAPE = rf"\\(?:u\{{{_HEX}+\}}|u{_HEX}{{4}}|x{_HEX}{{2}}|[^ux])"
_OCTAL_OR_ESCAPE = re.compile(rf"\\([0-3][0-7]{{0,2}}|[4-7][0-7]?)|{_ESCAPE}")
_ESCAPED = dict(zip("bfnrtv", "\b\f\n\r\t\v", strict=True)) | dict.fromkeys("\n\r\u2028\u2029", "")

_IN_BACKTICKS = rf"(?:[^`$\\]|\$(?!\{{)|{_ESCAPE}){{0,64}}"
_IN_QUOTES = "|".join(rf"{q}(?:[^{q}\\\n]|{_ESCAPE}){{0,64}}{q}" for q in "\"'")
_SUBSTITUTION = r"\$\{([^{}\n]{1,60})\}"
_TEMPLATE = rf"`{_IN_BACKTICKS}(?:{_SUBSTITUTION}{_IN_BACKTICKS})*`"
_VARIABLE = r"[A-Za-z_$][\w$.]{0,40}(?<!\.concat)(?:\([\w$.]*\))?(?![\w$(])"
_OPERAND = rf"(?:{_IN_QUOTES}|{_TEMPLATE}|{_VARIABLE})"
_APPENDED = rf"(?: ?\+ ?{_OPERAND}|\.concat\({_OPERAND}(?:, ?{_OPERAND})*\))"

# A text starts at a quote after an operator or `return`, or at the brace that ends a `${...}`.
_OPENING_QUOTE = re.compile(r"""["'`](?<![^=(,:\[+?|&{;!>\sn].)""")
_CLOSING_BRACE = re.compile(r"\$\{(?=(?:[^{}]|\{[^{}]*\}){1,200}(\}))")
_TEXT = re.compile(rf"(?:{_IN_QUOTES})(?![\w$])|[`}}]{_IN_BACKTICKS}(?:`(?![\w$])|\$(?=\{{))")
_PIECE = re.compile(rf"({_IN_BACKTICKS})(?:{_SUBSTITUTION}|`)")
_JOIN = re.compile(
    rf"(?:(?<![\w$.])|(?<=return))(?:{_OPERAND}{_APPENDED}+|(?=`{_IN_BACKTICKS}\$\{{){_TEMPLATE})"
)
_NUMBER = re.compile(
    r"(?=[-\d])(?<![\w.$])(-?)"
    rf"(?:(0[xX](?:_?{_HEX})+|0[oO](?:_?[0-7])+|0[bB](?:_?[01])+)"
    r"|(\d[\d_]{0,20}(?:(?:\.\d+)?[eE]\+?\d\d?)?))n?(?![\w.])"
)


class Text(NamedTuple):
    value: str
    start: int  # this and the next are the places of its quotes
    end: int


class Variable(NamedTuple):
    code: str  # such as `day`, `run.stage` or `today()`


def texts(script: str) -> Iterator[Text]:
    """Every string, and every piece of a template, of 1 to 64 characters."""
    quotes = [found.start() for found in _OPENING_QUOTE.finditer(script)]
    braces = [found.start(1) for found in _CLOSING_BRACE.finditer(script)]
    for start in sorted(quotes + braces):
        if (found := _TEXT.match(script, start)) and (value := _decoded(found[0][1:-1])):
            yield Text(value, start, found.end() - 1)


def joins(script: str) -> Iterator[tuple[list[str | Variable], int]]:
    """The parts of `"a" + day`, `"a".concat(day)` or `a${day}` in backticks: "a", then `day`."""
    for found in _JOIN.finditer(script):
        operands = re.finditer(_OPERAND, found[0].replace(".concat(", ","))
        yield [part for operand in operands for part in _parts(operand[0])], found.start()


def numbers(script: str) -> Iterator[tuple[int, int]]:
    """The whole numbers that a double holds, but for 0. `-7` gives 7 too: it may be `x-7`."""
    for found in _NUMBER.finditer(script):
        minus, based, decimal = found.groups()
        size = int(based, 0) if based else float(decimal.replace("_", ""))
        if 0 < size < 2**53 and size % 1 == 0:
            yield int(size), found.start()
            if minus:
                yield -int(size), found.start()


def _parts(operand: str) -> Iterator[str | Variable]:
    if operand[0] == "`":
        for text, code in _PIECE.findall(operand, 1):
            yield from (_decoded(text), Variable(code)) if code else (_decoded(text),)
    else:
        yield _decoded(operand[1:-1]) if operand[0] in "\"'" else Variable(operand)


def _decoded(source: str) -> str:
    """Empty if it is not Unicode, as with half a surrogate pair, which could not be saved."""
    if "\\" not in source:
        return source
    try:
        halves = _OCTAL_OR_ESCAPE.sub(_unescaped, source)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16")
    except (ValueError, OverflowError):
        return ""


def _unescaped(found: re.Match[str]) -> str:
    octal, letter, digits = found[1], found[0][1], found[0][2:].strip("{}")
    if octal or letter in "ux":
        return chr(int(octal, 8) if octal else int(digits, 16))
    return _ESCAPED.get(letter, letter)

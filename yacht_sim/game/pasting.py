"""Records and dice as they come out of a chat, a terminal, a notes app or a spreadsheet."""

import re
from typing import NamedTuple

from yacht_sim.base.dates import looks_like_a_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import resembles

HEADERS = ("date", "rules", "seed", "source", "objective")
FIRST_LINE = re.compile(r"yacht[ _-]?sim\s+run\s+(\S+)", re.IGNORECASE)

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_COMMENT = re.compile(r"(?:^|\s)(#.*)")
_FENCE_OR_RULE = re.compile(r"(```|~~~)[A-Za-z]*|[-=_*|: ]{3,}")
_LABEL = r"(?:stage|play|round|roll|turn|hand)\s*\d{1,3}(?:\.\d\d?)?"
_HEADING = re.compile(rf"(?:{_LABEL}[\s,:]*)+", re.IGNORECASE)
_MARKS = re.compile(  # a dash with no space after it is a die thrown
    r"(?:[\s>`\"'*|\u00ab\u300c\u2022\u00b7\u25e6\u25aa\u25cf\u2023\u2043\u2610\u2611\u2713]"
    r"|[-+]\s|\[[ xX]\])*"
)
_ITEM_NUMBER = re.compile(
    r"\d{1,3}(?:\.\d\d?:?\s|[.:](?=\s|\d{5})|\))|\(\d\d?\)(?=\s*(?:\d ?){5})"
    rf"|(?:{_LABEL}[\s,]*)+[:.)-]",
    re.IGNORECASE,
)
_TRAILER = re.compile(r"[\s`\"'\u00bb\u300d|*]+$")
_INDEX = re.compile(r"(\d{1,5})[\s,;|]+(\S.*)")
_PLAY_WORDS = re.compile(r"(keep|k|relic|x|confirm)(?![a-z])|^\W*\d", re.IGNORECASE)
_DICE = re.compile(r"(?<!\d)(?:[1-6\u2680-\u2685][ ,]*){4}")


class PastedLine(NamedTuple):
    number: int
    content: str  # empty if it is all comment
    comment: str  # with its #; a title becomes one


def pasted_lines(text: str) -> list[PastedLine]:
    """Without colours, fences, quote marks, bullets, list numbers, an index column or titles."""
    text = _COLOUR.sub("", text)
    lines = [_undressed(number, typed) for number, typed in enumerate(text.splitlines(), 1)]
    lines = [line for line in lines if line.content or line.comment]
    if any(line.content and not _is_title(line.content) for line in lines):
        begun = False
        for at, (number, content, comment) in enumerate(lines):
            if _HEADING.fullmatch(content) or (content and not begun and _is_title(content)):
                lines[at] = PastedLine(number, "", f"# {content} {comment}".strip())
            begun = begun or bool(lines[at].content and not _is_header(content))
    return _without_an_index(lines)


def _undressed(number: int, typed: str) -> PastedLine:
    comment = _COMMENT.search(typed)
    content = _COMMENT.sub("", typed).strip()
    if _FENCE_OR_RULE.fullmatch(content.lstrip("> ")):
        content = ""
    content = _MARKS.sub("", content, 1)
    if (item := _ITEM_NUMBER.match(content)) and not looks_like_a_date(content):
        content = _MARKS.sub("", content[item.end() :], 1)
    content = _TRAILER.sub("", content).replace("**", "").replace("`", "")
    return PastedLine(number, content, comment[1].strip() if comment else "")


def _is_header(content: str) -> bool:
    key, colon, value = content.partition(":")
    return bool(FIRST_LINE.fullmatch(content) or (colon and value and resembles(key, HEADERS)))


def _is_title(content: str) -> bool:
    """Words or a date, and nothing that could be part of a play."""
    if _is_header(content):
        return False
    wordy = not content[0].isdigit() and re.search(r"[^\W\d]", content)
    return looks_like_a_date(content) or bool(
        wordy and not (_PLAY_WORDS.match(content) or _DICE.search(content))
    )


def _without_an_index(lines: list[PastedLine]) -> list[PastedLine]:
    """A first column that counts from 0 or 1 is no dice, unless that could well be chance."""
    rows = {
        at: _INDEX.fullmatch(c) for at, (_, c, _) in enumerate(lines) if c and not _is_header(c)
    }
    numbered = {at: row for at, row in rows.items() if row}
    counts = [int(row[1]) for row in numbered.values()]
    if len(numbered) < len(rows) or counts not in ([*range(n, n + len(rows))] for n in (0, 1)):
        return lines
    rests = [row[2] for row in numbered.values()]
    sizes = {len(re.findall(r"\d", re.split("[A-Za-z]", rest)[0])) for rest in rests}
    if any(re.search("[A-Za-z]", rest) for rest in rests):  # plays, each of which starts with five
        if sizes != {5}:
            return lines
    elif len(rows) < 2 or (sizes == {4} and set(counts) <= set(range(1, 7))):
        return lines
    elif set(counts) <= set(range(1, 7)) and not (
        all(re.match(r"\d{5}", rest) for rest in rests) or (sizes == {5} and len(rows) > 2)
    ):
        raise YachtError(
            "the first column counts from 1, so it could be dice or the lines' numbers. Delete it "
            "if it is not dice; if it is, put all the dice on one line."
        )
    return [
        line._replace(content=numbered[at][2]) if at in numbered else line
        for at, line in enumerate(lines)
    ]

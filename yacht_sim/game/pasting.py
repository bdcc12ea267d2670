"""Clean up a record (a run written as text) or a list of dice that was pasted from elsewhere.

Chats, terminals, notes apps and spreadsheets add decoration: colours, code fences, quote marks,
bullets, list numbers, titles and index columns. `pasted_lines` removes it, and separates comments:

    My run today                   content ""                comment "# My run today"
    > 1. 61166 relic 3  # lucky    content "61166 relic 3"   comment "# lucky"

The danger is mistaking dice for decoration. Doubtful text is left in for the caller's parser to
refuse, and a first column that could be either dice or line numbers raises an error here.
"""

import re
from typing import NamedTuple

from yacht_sim.base.dates import looks_like_a_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import resembles

# A record may open with a line such as "yacht-sim run 1", and with headers such as "rules: guide".
FIRST_LINE = re.compile(r"yacht[ _-]?sim\s+run\s+(\S+)", re.IGNORECASE)
HEADERS = ("date", "rules", "seed", "source", "objective")

TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_COMMENT = re.compile(r"(?:^|\s)(#.*)")
_CODE_FENCE_OR_DIVIDER = re.compile(r"(```|~~~)[A-Za-z]*|[-=_*|: ]{3,}")

_LABEL = r"(?:stage|play|round|roll|turn|hand)\s*\d{1,3}(?:\.\d\d?)?"  # such as "Stage 2"
_ONLY_LABELS = re.compile(rf"(?:{_LABEL}[\s,:]*)+", re.IGNORECASE)
_LEADING_MARKS = re.compile(
    r"(?:[\s>`\"'*|\u00ab\u300c]"  # spaces, quote marks, emphasis and table borders
    r"|[\u2022\u00b7\u25e6\u25aa\u25cf\u2023\u2043\u2610\u2611\u2713]"  # bullets and ticks
    r"|[-+]\s"  # a dash is a bullet only before a space; otherwise it marks a die thrown
    r"|\[[ xX]\])*"  # a Markdown checkbox
)
_TRAILING_MARKS = re.compile(r"[\s`\"'\u00bb\u300d|*]+$")
_ITEM_NUMBER = re.compile(
    r"\d{1,3}(?:\.\d\d?:?\s|[.:](?=\s|\d{5})|\))"  # "2.1 ", "2.", "2:" or "2)"
    r"|\(\d\d?\)(?=\s*(?:\d ?){5})"  # "(2)", if five dice follow
    rf"|(?:{_LABEL}[\s,]*)+[:.)-]",  # "Play 2:"
    re.IGNORECASE,
)
_NUMBER_THEN_REST = re.compile(r"(?P<number>\d{1,5})[\s,;|]+(?P<rest>\S.*)")

_START_OF_A_MOVE = re.compile(r"(keep|k|relic|x|confirm)(?![a-z])|^\W*\d", re.IGNORECASE)
_FOUR_DICE = re.compile(r"(?<!\d)(?:[1-6\u2680-\u2685][ ,]*){4}")  # as digits or as glyphs


class PastedLine(NamedTuple):
    number: int  # in the text as it was pasted, from 1
    content: str  # empty if the line is only a comment
    comment: str  # with its "#", or empty


def pasted_lines(text: str) -> list[PastedLine]:
    """Return the lines of `text` without their decoration, leaving out any that become blank."""
    text = TERMINAL_COLOUR.sub("", text)
    lines = [_clean_line(number, typed) for number, typed in enumerate(text.splitlines(), 1)]
    lines = [line for line in lines if line.content or line.comment]
    return _remove_index_column(_turn_titles_into_comments(lines))


def _clean_line(number: int, typed: str) -> PastedLine:
    """Split off the line's comment, and strip the marks and any item number from the rest."""
    comment = _COMMENT.search(typed)
    content = _COMMENT.sub("", typed).strip()
    if _CODE_FENCE_OR_DIVIDER.fullmatch(content.lstrip("> ")):
        content = ""
    content = _LEADING_MARKS.sub("", content, count=1)
    item_number = _ITEM_NUMBER.match(content)
    if item_number and not looks_like_a_date(content):
        content = _LEADING_MARKS.sub("", content[item_number.end() :], count=1)
    content = _TRAILING_MARKS.sub("", content).replace("**", "").replace("`", "")
    return PastedLine(number, content, comment[1].strip() if comment else "")


def _turn_titles_into_comments(lines: list[PastedLine]) -> list[PastedLine]:
    """Make comments of any titles above the first dice, and of lines like `Stage 2` anywhere."""
    # Text that is nothing but words is left alone, so that the caller can say what is wrong.
    if all(_is_title(line.content) for line in lines if line.content):
        return lines
    result = []
    dice_have_begun = False
    for line in lines:
        is_title = line.content and not dice_have_begun and _is_title(line.content)
        if is_title or _ONLY_LABELS.fullmatch(line.content):
            result.append(PastedLine(line.number, "", f"# {line.content} {line.comment}".strip()))
        else:
            result.append(line)
            if line.content and not _is_header(line.content):
                dice_have_begun = True
    return result


def _is_header(content: str) -> bool:
    """Return whether this is a record's first line or one of its headers, even if misspelt."""
    if FIRST_LINE.fullmatch(content):
        return True
    key, _, value = content.partition(":")
    return value != "" and resembles(key, HEADERS)


def _is_title(content: str) -> bool:
    """Return whether this is a date, or else words that could not be part of a play."""
    if _is_header(content):
        return False
    if looks_like_a_date(content):
        return True
    if content[0].isdigit() or _START_OF_A_MOVE.match(content) or _FOUR_DICE.search(content):
        return False
    return re.search(r"[^\W\d]", content) is not None  # a letter of any alphabet


def _remove_index_column(lines: list[PastedLine]) -> list[PastedLine]:
    """Remove the first column if it only numbers the lines, as a spreadsheet's index does."""
    first_column = []
    rest_by_line = {}
    for line in lines:
        if line.content and not _is_header(line.content):
            match = _NUMBER_THEN_REST.fullmatch(line.content)
            if match is None:
                return lines
            first_column.append(int(match["number"]))
            rest_by_line[line.number] = match["rest"]
    if not _is_index(first_column, list(rest_by_line.values())):
        return lines
    return [line._replace(content=rest_by_line.get(line.number, line.content)) for line in lines]


def _is_index(first_column: list[int], rests: list[str]) -> bool:
    """Decide whether the first column is line numbers and not dice, given the rest of each line.

    Dice can count up 1, 2, 3 by chance. If that cannot be ruled in or out, raise an error.
    """
    line_count = len(first_column)
    if first_column not in (list(range(line_count)), list(range(1, line_count + 1))):
        return False

    dice_counts = {_count_digits_before_any_word(rest) for rest in rests}
    if any(re.search("[A-Za-z]", rest) for rest in rests):
        return dice_counts == {5}  # the lines are plays, and each must start with five dice
    if line_count < 2:
        return False
    if not all(1 <= number <= 6 for number in first_column):  # no die shows 0, or 7 or more
        return True
    if dice_counts == {4}:  # the first column makes each line a whole roll
        return False
    # The column is an index if the rest of each line is clearly whole rolls without it.
    starts_with_unspaced_rolls = all(re.match(r"\d{5}", rest) for rest in rests)
    if starts_with_unspaced_rolls or (dice_counts == {5} and line_count > 2):
        return True
    raise YachtError(
        "the first column counts from 1, so it could be dice or the lines' numbers. Delete it "
        "if it is not dice; if it is, put all the dice on one line."
    )


def _count_digits_before_any_word(text: str) -> int:
    before_any_word = re.split("[A-Za-z]", text)[0]
    return len(re.findall(r"\d", before_any_word))

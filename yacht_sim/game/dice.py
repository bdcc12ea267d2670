"""Read dice as people type them, convert between faces and positions, and draw dice as HTML.

A face is what a die shows, from 1 to 6. A position is where it lies in the row, from 1 to 5. In the
roll 6 1 1 6 6, keeping the faces (6, 6, 6) means keeping the positions (1, 4, 5).
"""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import normalize_text
from yacht_sim.base.html import Html
from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.wording import join_items
from yacht_sim.game.pasting import pasted_lines

DiceLike: TypeAlias = str | int | Iterable[int]
Faces: TypeAlias = tuple[int, ...]
Positions: TypeAlias = tuple[int, ...]

POSITIONS: Positions = (1, 2, 3, 4, 5)
GLYPHS = "⚀⚁⚂⚃⚄⚅"
KEPT_DIE_COLOUR = "#f5c84c"  # the background of a kept die

_FROM_GLYPHS = str.maketrans(GLYPHS, "123456")
# Spaces and punctuation that may stand between faces. A dash counts only between two digits.
_SEPARATORS = re.compile(r"[\s,;|/()\[\]\"']+|(?<=\d)-+(?=\d)")
_LIST_NUMBER = re.compile(r"(?<=\s)\d{1,3}\)")  # the "2)" in "1) 61166 2) 64226"


class Dice(tuple[int, ...]):
    """A tuple of faces that draws itself in a notebook."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return dice_html(self)


def read_faces(dice: DiceLike) -> Dice:
    """Read any number of faces from `33456`, `3 3 4 5 6`, `3,3,4,5,6`, die glyphs or a list."""
    if isinstance(dice, Iterable) and not isinstance(dice, str):
        return Dice(to_whole_number(face, "a die's face", 1, 6) for face in dice)
    text = str(dice)
    digits = text if text.isascii() and text.isdigit() else _strip_decoration(text)
    if stray := re.search(r"[^1-6]", digits):
        raise YachtError(
            f"{stray[0]!r} in {text[:40]!r} is not a die's face. "
            "Type whole faces from 1 to 6, such as 33456."
        )
    return Dice(map(int, digits))


def _strip_decoration(text: str) -> str:
    """Turn glyphs into digits, and remove separators and whatever pasting may have added."""
    lines = pasted_lines(normalize_text(text).translate(_FROM_GLYPHS))
    content = " ".join(line.content for line in lines)
    if "(" not in content:  # otherwise a ")" may close a group of dice, as in "(6 6 6) 64"
        content = _LIST_NUMBER.sub("", content)
    return _SEPARATORS.sub("", content)


def read_roll(dice: DiceLike) -> Dice:
    """Read exactly five faces, and leave them in the order given."""
    faces = read_faces(dice)
    if len(faces) != 5:
        raise YachtError(f"a roll has five dice, not {len(faces)}. Type all five, such as 33456.")
    return faces


def positions_of(kept: Sequence[int], dice: Faces) -> Positions:
    """Return the positions in `dice` of the kept faces, taking the leftmost of equal dice."""
    wanted = list(kept)
    positions = []
    for position, face in enumerate(dice, 1):
        if face in wanted:
            wanted.remove(face)
            positions.append(position)
    if wanted:
        raise YachtError(
            f"cannot keep {join_items(kept)}, because {_describe_shortage(wanted[0], dice)}. "
            "Check the keep and the roll."
        )
    return tuple(positions)


def _describe_shortage(face: int, dice: Faces) -> str:
    count = dice.count(face)
    if count == 0:
        return f"the roll has no {face!r}"
    if count == 1:
        return f"only 1 die shows a {face}"
    return f"only {count} dice show a {face}"


def faces_at(positions: Positions, dice: Faces) -> Faces:
    """Return the faces at these positions, sorted."""
    return tuple(sorted(dice[position - 1] for position in positions))


def dice_html(dice: Faces, kept: Positions = ()) -> Html:
    """Draw a row of dice, with the kept ones in gold.

    They are glyphs because Jupyter strips drawings from a notebook that it has not run itself.
    """
    glyphs = ""
    for position, face in enumerate(dice, 1):
        style = (
            f' style="background-color:{KEPT_DIE_COLOUR};color:#000000"' if position in kept else ""
        )
        glyphs += f"<span{style}>{GLYPHS[face - 1]}</span>"
    return Html(
        f'<span title="{join_items(dice)}" style="font-size:30px;line-height:30px">{glyphs}</span>'
    )

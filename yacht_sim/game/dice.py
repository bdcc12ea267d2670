"""Dice as people type them and as a notebook draws them."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import plain
from yacht_sim.base.html import Html
from yacht_sim.base.numbers import whole
from yacht_sim.base.wording import joined
from yacht_sim.game.pasting import pasted_lines

DiceLike: TypeAlias = str | int | Iterable[int]
Faces: TypeAlias = tuple[int, ...]
Positions: TypeAlias = tuple[int, ...]

POSITIONS: Positions = (1, 2, 3, 4, 5)
GLYPHS = "⚀⚁⚂⚃⚄⚅"
GOLD = "#f5c84c"  # of kept dice

_FROM_GLYPHS = str.maketrans(GLYPHS, "123456")
_SEPARATORS = re.compile(r"[\s,;|/()\[\]\"']+|(?<=\d)-+(?=\d)")
_LIST_NUMBER = re.compile(r"(?<=\s)\d{1,3}\)")


class Dice(tuple[int, ...]):
    """A tuple of faces that draws itself in a notebook."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return dice_html(self)


def read_faces(dice: DiceLike) -> Dice:
    """Any number of faces, from `33456`, `3 3 4 5 6`, `3,3,4,5,6`, die glyphs or a list."""
    if isinstance(dice, Iterable) and not isinstance(dice, str):
        return Dice(whole(face, "a die's face", 1, 6) for face in dice)
    if not (digits := str(dice)).isascii() or not digits.isdigit():
        text = " ".join(
            line.content for line in pasted_lines(plain(digits).translate(_FROM_GLYPHS))
        )
        digits = _SEPARATORS.sub("", text if "(" in text else _LIST_NUMBER.sub("", text))
    if stray := re.search(r"[^1-6]", digits):
        raise YachtError(
            f"{stray[0]!r} in {str(dice)[:40]!r} is not a die's face. "
            "Type whole faces from 1 to 6, such as 33456."
        )
    return Dice(map(int, digits))


def read_roll(dice: DiceLike) -> Dice:
    """Five faces, in the order given."""
    faces = read_faces(dice)
    if len(faces) != 5:
        raise YachtError(f"a roll has five dice, not {len(faces)}. Type all five, such as 33456.")
    return faces


def positions_of(kept: Iterable[int], dice: Faces) -> Positions:
    """Where to tap `dice` to keep these faces; the leftmost of dice that are alike."""
    wanted = list(kept)
    positions = []
    for position, face in enumerate(dice, 1):
        if face in wanted:
            wanted.remove(face)
            positions.append(position)
    if wanted:
        raise YachtError(
            f"the dice {joined(dice)} have no {wanted[0]!r} left to keep. Keep only faces shown."
        )
    return tuple(positions)


def faces_at(positions: Positions, dice: Faces) -> Faces:
    return tuple(sorted(dice[position - 1] for position in positions))


def dice_html(dice: Faces, kept: Positions = ()) -> Html:
    """A row of dice, with the kept ones in gold.

    They are glyphs because Jupyter strips drawings from a notebook that it has not run itself.
    """
    gold = f' style="background-color:{GOLD};color:#000000"'
    glyphs = "".join(
        f"<span{gold * (position in kept)}>{GLYPHS[face - 1]}</span>"
        for position, face in enumerate(dice, 1)
    )
    return Html(
        f'<span title="{joined(dice)}" style="font-size:30px;line-height:30px">{glyphs}</span>'
    )

"""The vocabulary of a strategy card: things to do with a roll, and times to do them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEP_INDEX, ROLLS

NOT_SHOWN = -1
OTHERWISE = "Otherwise reroll all five."


class Move(NamedTuple):
    words: str
    if_enough: bool = False  # only when the hand showing reaches the target

    def __str__(self) -> str:
        return "if the hand clears the stage, " * self.if_enough + self.words


def _alike(least: int, dice: Faces) -> Faces | None:
    face = max(dice, key=lambda face: (dice.count(face), -abs(face - 3.6)))
    return (face,) * dice.count(face) if dice.count(face) >= least else None


def _two_pairs(dice: Faces) -> Faces | None:
    paired = [face for face in set(dice) if dice.count(face) >= 2]
    return tuple(sorted(paired * 2)) if len(paired) == 2 else None


def _full_house(dice: Faces) -> Faces | None:
    return dice if sorted(map(dice.count, set(dice))) == [2, 3] else None


def _first_of(*choices: str) -> Callable[[Faces], Faces | None]:
    keeps = [tuple(map(int, choice)) for choice in choices]
    return lambda dice: next((keep for keep in keeps if set(keep) <= set(dice)), None)


def _making_the_hand(dice: Faces) -> Faces | None:
    in_a_row = _first_of("12345", "23456", "2345", "1234", "3456")
    return _full_house(dice) or in_a_row(dice) or _two_pairs(dice) or _alike(2, dice)


def _if_poor(most_pairs: int, move: Callable[[Faces], Faces | None], dice: Faces) -> Faces | None:
    made = _making_the_hand(dice) or ()
    only_pairs = all(made.count(face) == 2 for face in made)
    return move(dice) if only_pairs and len(made) <= 2 * most_pairs else None


# Where the words leave a choice of faces, the middle ones are kept.
_ANY_TIME: dict[str, Callable[[Faces], Faces | None]] = {
    "keep the dice that make the hand": _making_the_hand,
    "keep four or five alike": functools.partial(_alike, 4),
    "keep three or more alike": functools.partial(_alike, 3),
    "keep two or more alike": functools.partial(_alike, 2),
    "confirm a Full House": _full_house,
    "keep two pairs": _two_pairs,
    "confirm five in a row": _first_of("12345", "23456"),
    "keep four or five in a row": _first_of("12345", "23456", "2345", "1234", "3456"),
    "keep 2-3-4-5": _first_of("2345"),
    "keep three or more in a row": _first_of(
        "12345", "23456", "2345", "1234", "3456", "345", "234", "456", "123"
    ),
    "keep 2-3-4 or 3-4-5": _first_of("345", "234"),
    "keep any three of 2-3-4-5": _first_of("345", "234", "245", "235"),
    "keep four of a straight with a gap": _first_of("1345", "2346", "1245", "2356", "1235", "2456"),
    "keep a 3 and a 4, with any 2 and 5": _first_of("2345", "345", "234", "34"),
    "keep one each of 2, 3, 4 and 5": lambda dice: tuple(sorted({2, 3, 4, 5} & set(dice))),
    "keep a 3 and a 4": _first_of("34"),
    "keep one middle die": _first_of("4", "3", "5", "2"),
    "reroll all five": lambda dice: (),
}
_ANY_TIME |= {
    f"with {hand} or less, {move}": functools.partial(_if_poor, pairs, _ANY_TIME[move])
    for pairs, hand in enumerate(("One Pair", "Two Pair"), 1)
    for move in (
        "keep a 3 and a 4, with any 2 and 5",
        "keep one each of 2, 3, 4 and 5",
        "keep any three of 2-3-4-5",
        "keep one middle die",
    )
}
_ANY_TIME["with Two Pair or less, keep one pair"] = functools.partial(
    _if_poor, 2, functools.partial(_alike, 2)
)
MOVES: dict[Move, Callable[[Faces], Faces | None]] = {
    Move("confirm", if_enough=True): lambda dice: dice,
    Move("keep the dice that make it", if_enough=True): _making_the_hand,
    **{Move(words): keep for words, keep in _ANY_TIME.items()},
}


@functools.cache
def keeps_by_roll(move: Move) -> Ints:
    """The keep that a move makes of each roll, whether or not the hand is enough."""
    keeps = map(MOVES[move], ROLLS)
    return np.array([NOT_SHOWN if keep is None else KEEP_INDEX[keep] for keep in keeps], np.int16)


@dataclass(frozen=True)
class When:
    """A pace is the hand points needed for each play left, rounded up. None is any."""

    last_play: bool | None = None
    last_reroll: bool | None = None
    least_pace: int | None = None
    most_pace: int | None = None

    def holds(self, plays_left: Any, rerolls_left: Any, needed: Any) -> Any:
        """For numbers, or for arrays of them."""
        pace = -(-needed // plays_left)
        return (
            ((self.last_play is None) | ((plays_left == 1) == self.last_play))
            & ((self.last_reroll is None) | ((rerolls_left == 1) == self.last_reroll))
            & (pace >= (self.least_pace or 0))
            & (pace <= (self.most_pace or pace))
        )

    @property
    def clauses(self) -> list[str]:
        found = []
        if self.last_play is not None:
            found.append(f"{'on' if self.last_play else 'before'} the last play")
        if self.last_reroll is not None:
            found.append("with one reroll left" if self.last_reroll else "with rerolls to spare")
        low, high = self.least_pace, self.most_pace
        if low or high:
            amount = (
                f"{low} to {high}" if low and high else f"{low} or more" if low else f"up to {high}"
            )
            found.append(
                f"needing {low if low == high else amount}{'' if self.last_play else ' a play'}"
            )
        return found


@dataclass(frozen=True)
class Tip:
    move: Move
    when: When

    def __str__(self) -> str:
        text = ": ".join(filter(None, [", ".join(self.when.clauses), str(self.move)]))
        return f"{text[0].upper()}{text[1:]}."

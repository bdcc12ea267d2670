"""The vocabulary of a strategy card: things to do with a roll, and times to do them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.wording import joined
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEP_INDEX, ROLLS

NOT_SHOWN = -1
OTHERWISE = "Otherwise reroll all five."

_FAVOURITES = 4, 3, 5, 2, 6, 1

# What a reader is told. A card carries the first, and those of the others that its tips use.
_IN_ORDER = (
    "After each roll with a reroll left, use the first tip whose conditions hold and whose dice "
    "you have. Keep just those dice and reroll the rest; to keep all five is to confirm."
)
_NEEDING = (
    "'Needing' is the target less the stage's score so far, or 0 if that is passed, divided by the "
    "multiplier and by the stage's plays left, this one included, and rounded up. Ranges include "
    "both ends."
)
_LAST_PLAY = "'The last play' is when the stage has just one play left, this one."
_ENOUGH = "'Reach the target' is to leave the stage's score at the target or above."
_MAKING = (
    "'The dice that make the hand' are the first that you have of: a Full House, five in a row, "
    "four in a row, two pairs, two or more alike."
)
_ALIKE = (
    "'Alike' and 'one pair' are all the dice of the commonest face; on a tie, the first of "
    f"{joined(_FAVOURITES, ', ')}."
)
_IN_A_ROW = "'In a row' is one die of each face in your longest run."
_TWO_PAIRS = "'Two pairs' are two dice each of two different faces, even out of a Full House."
_FULL_HOUSE = "'A Full House' is three of one face and two of another."


@dataclass(frozen=True)
class Move:
    words: str
    keep: Callable[[Faces], Faces | None] = field(compare=False)  # none if those dice are absent
    meanings: tuple[str, ...] = ()
    if_enough: bool = False  # only when the hand showing reaches the target

    def __str__(self) -> str:
        return "if confirming would reach the target, " * self.if_enough + self.words


def _alike(least: int, dice: Faces) -> Faces | None:
    face = max(_FAVOURITES, key=dice.count)
    return (face,) * dice.count(face) if dice.count(face) >= least else None


def _two_pairs(dice: Faces) -> Faces | None:
    paired = [face for face in set(dice) if dice.count(face) >= 2]
    return tuple(sorted(paired * 2)) if len(paired) == 2 else None


def _full_house(dice: Faces) -> Faces | None:
    return dice if sorted(map(dice.count, set(dice))) == [2, 3] else None


def _first_shown(keeps: Iterable[Faces], dice: Faces) -> Faces | None:
    return next((keep for keep in keeps if set(keep) <= set(dice)), None)


def _middles(dice: Faces) -> Faces:
    return tuple(sorted({2, 3, 4, 5} & set(dice)))


def _in_a_row(least: int, dice: Faces) -> Faces | None:
    runs = (tuple(range(low, low + n)) for n in range(5, least - 1, -1) for low in range(1, 8 - n))
    return _first_shown(runs, dice)


def _making_the_hand(dice: Faces) -> Faces | None:
    return _full_house(dice) or _in_a_row(4, dice) or _two_pairs(dice) or _alike(2, dice)


def _first_of(name: str, *choices: str) -> Move:
    keeps = [tuple(map(int, choice)) for choice in choices]
    spelt = joined((joined(choice, "-") for choice in choices), ", ")
    return Move(
        f"keep {name}",
        partial(_first_shown, keeps),
        (f"'{name.capitalize()}' is the first that you have of: {spelt}.",) * (len(keeps) > 1),
    )


def _from_poor(most_pairs: int, move: Move, dice: Faces) -> Faces | None:
    poor = not (_alike(3, dice) or _in_a_row(4, dice)) and len(set(dice)) >= 5 - most_pairs
    return move.keep(dice) if poor else None


def _if_poor(most_pairs: int, move: Move) -> Move:
    keep = partial(_from_poor, most_pairs, move)
    hand, barred = (("One Pair", "no two pairs, "), ("Two Pair", ""))[most_pairs - 1]
    meaning = f"'{hand} or less' is {barred}no three alike and no four in a row."
    return Move(f"with {hand} or less, {move.words}", keep, (meaning, *move.meanings))


_THE_HAND = Move(
    "keep the dice that make the hand", _making_the_hand, (_MAKING, _IN_A_ROW, _TWO_PAIRS, _ALIKE)
)
_PAIR = Move("keep one pair", partial(_alike, 2), (_ALIKE,))
_FRESH_STARTS = (
    _first_of("a 3 and a 4, with any 2 and 5", "2345", "345", "234", "34"),
    Move(
        "keep one each of 2, 3, 4 and 5",
        _middles,
        ("'One each of 2, 3, 4 and 5' is as many of those as you have, even none.",),
    ),
    _first_of("any three of 2-3-4-5", "345", "234", "245", "235"),
    _first_of("one middle die", "4", "3", "5", "2"),
)
MOVES = (
    Move("confirm", tuple, if_enough=True),
    replace(_THE_HAND, if_enough=True),
    _THE_HAND,
    Move("keep four or five alike", partial(_alike, 4), (_ALIKE,)),
    Move("keep three or more alike", partial(_alike, 3), (_ALIKE,)),
    Move("keep two or more alike", partial(_alike, 2), (_ALIKE,)),
    Move("confirm a Full House", _full_house, (_FULL_HOUSE,)),
    Move("keep two pairs", _two_pairs, (_TWO_PAIRS,)),
    Move("confirm five in a row", partial(_in_a_row, 5)),
    Move("keep four or five in a row", partial(_in_a_row, 4), (_IN_A_ROW,)),
    _first_of("2-3-4-5", "2345"),
    Move("keep three or more in a row", partial(_in_a_row, 3), (_IN_A_ROW,)),
    _first_of("2-3-4 or 3-4-5", "345", "234"),
    _first_of("four of a straight with a gap", "1345", "2346", "1245", "2356", "1235", "2456"),
    _first_of("a 3 and a 4", "34"),
    *_FRESH_STARTS,
    Move("reroll all five", partial(_first_shown, [()])),
    *(_if_poor(pairs, move) for pairs in (1, 2) for move in _FRESH_STARTS),
    _if_poor(2, _PAIR),
)


@cache
def keeps_by_roll(move: Move) -> Ints:
    """The keep that a move makes of each roll, whether or not the hand is enough."""
    keeps = map(move.keep, ROLLS)
    return np.array([NOT_SHOWN if keep is None else KEEP_INDEX[keep] for keep in keeps], np.int16)


@dataclass(frozen=True)
class When:
    """A pace is the hand points needed for each play left, rounded up. None is any."""

    rerolls: int  # that a play has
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
            several = "two rerolls" if self.rerolls == 2 else "two or more rerolls"
            found.append(f"with {'one reroll' if self.last_reroll else several} left")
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


def how_to_read(tips: Sequence[Tip]) -> list[str]:
    """All that a reader must know, beside the game's rules, to follow these tips exactly."""
    whens = [tip.when for tip in tips]
    return [
        _IN_ORDER,
        *[_LAST_PLAY] * any(when.last_play is not None for when in whens),
        *[_NEEDING] * any(when.least_pace or when.most_pace for when in whens),
        *[_ENOUGH] * any(tip.move.if_enough for tip in tips),
        *dict.fromkeys(meaning for tip in tips for meaning in tip.move.meanings),
    ]

"""The vocabulary of a strategy card's tips.

A card is a short list of tips for a person to play by (see `card.py`). A `Tip` pairs a `Condition`,
which says when it applies, with a `Move`, which says what to keep:

    On the last play, needing 6 or more: keep three or more alike.

Each of the two can be applied to a state of the game and written out in words. `MOVES` lists every
move that a card may use, and `how_to_read` explains the terms in a card's tips to its reader.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.wording import join_items
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEP_INDEX, ROLLS

DOES_NOT_APPLY = -1  # in place of a keep's index, where a roll lacks the dice that a move keeps
OTHERWISE = "Otherwise reroll all five."  # the last line of every card

_TIE_BREAK_FACES = (4, 3, 5, 2, 6, 1)  # middle faces come first, as they are in more straights

# Notes for the card's reader. Every card has the first, and any others that its tips call for.
_ORDER_NOTE = (
    "After each roll with a reroll left, use the first tip whose conditions hold and whose dice "
    "you have. Keep just those dice and reroll the rest; to keep all five is to confirm."
)
_NEEDING_NOTE = (
    "'Needing' is the target less the stage's score so far, or 0 if that is passed, divided by the "
    "multiplier and by the stage's plays left, this one included, and rounded up. Ranges include "
    "both ends."
)
_LAST_PLAY_NOTE = "'The last play' is when the stage has just one play left, this one."
_REACH_TARGET_NOTE = "'Reach the target' is to leave the stage's score at the target or above."
_HAND_DICE_NOTE = (
    "'The dice that make the hand' are the first that you have of: a Full House, five in a row, "
    "four in a row, two pairs, two or more alike."
)
_ALIKE_NOTE = (
    "'Alike' and 'one pair' are all the dice of the commonest face; on a tie, the first of "
    f"{join_items(_TIE_BREAK_FACES, ', ')}."
)
_IN_A_ROW_NOTE = "'In a row' is one die of each face in your longest run."
_TWO_PAIRS_NOTE = "'Two pairs' are two dice each of two different faces, even out of a Full House."
_FULL_HOUSE_NOTE = "'A Full House' is three alike, with a pair of a different face."
_MIDDLE_FACES_NOTE = "'One each of 2, 3, 4 and 5' is as many of those as you have, even none."
_ONE_PAIR_OR_LESS_NOTE = "'One Pair or less' is no two pairs, no three alike and no four in a row."
_TWO_PAIR_OR_LESS_NOTE = "'Two Pair or less' is no three alike and no four in a row."


@dataclass(frozen=True)
class Move:
    """What a tip says to do with a roll."""

    words: str
    # Takes a sorted roll and returns the dice to keep, or None if the roll lacks them. It is never
    # a lambda or a closure, so that a card can be pickled.
    keep: Callable[[Faces], Faces | None] = field(compare=False)
    notes: tuple[str, ...] = ()  # explain the terms in `words`
    only_if_target_reached: bool = False  # applies only if the hand showing reaches the target

    def __str__(self) -> str:
        if self.only_if_target_reached:
            return f"if confirming would reach the target, {self.words}"
        return self.words


def _find_alike(min_count: int, dice: Faces) -> Faces | None:
    """Return all the dice of the commonest face, if there are at least `min_count`."""
    face = max(_TIE_BREAK_FACES, key=dice.count)
    count = dice.count(face)
    return (face,) * count if count >= min_count else None


def _find_two_pairs(dice: Faces) -> Faces | None:
    paired_faces = sorted(face for face in set(dice) if dice.count(face) >= 2)
    if len(paired_faces) != 2:
        return None
    low, high = paired_faces
    return low, low, high, high


def _find_full_house(dice: Faces) -> Faces | None:
    counts = sorted(dice.count(face) for face in set(dice))
    return dice if counts == [2, 3] else None


def _find_first(keeps: Iterable[Faces], dice: Faces) -> Faces | None:
    """Return the first of `keeps` that the roll contains. No keep may repeat a face."""
    return next((keep for keep in keeps if set(keep) <= set(dice)), None)


def _find_middle_faces(dice: Faces) -> Faces:
    return tuple(sorted({2, 3, 4, 5} & set(dice)))


def _find_in_a_row(min_length: int, dice: Faces) -> Faces | None:
    """Return the longest sequence of consecutive faces, if it has at least `min_length`."""
    faces = (1, 2, 3, 4, 5, 6)
    sequences = (
        faces[start : start + length]
        for length in range(5, min_length - 1, -1)
        for start in range(len(faces) - length + 1)
    )
    return _find_first(sequences, dice)


def _find_hand_dice(dice: Faces) -> Faces | None:
    """Return the dice that make the roll's hand, or None if it has only Chance."""
    return (
        _find_full_house(dice)
        or _find_in_a_row(4, dice)
        or _find_two_pairs(dice)
        or _find_alike(2, dice)
    )


def _keep_nothing(_dice: Faces) -> Faces:
    return ()


def _keep_if_weak(max_pairs: int, move: Move, dice: Faces) -> Faces | None:
    """Return the move's keep, but only for a roll with nothing better than `max_pairs` pairs."""
    if _find_alike(3, dice) or _find_in_a_row(4, dice):
        return None
    pairs = len(dice) - len(set(dice))  # With no three alike, each repeated face is one pair.
    return move.keep(dice) if pairs <= max_pairs else None


def _make_move_from_keeps(name: str, *choices: str) -> Move:
    """Make a move that keeps the first of `choices`, such as "345", that the roll contains."""
    keeps = [tuple(map(int, choice)) for choice in choices]
    notes: tuple[str, ...] = ()
    if len(choices) > 1:
        listing = ", ".join("-".join(choice) for choice in choices)
        notes = (f"'{name.capitalize()}' is the first that you have of: {listing}.",)
    return Move(f"keep {name}", partial(_find_first, keeps), notes)


def _limit_to_one_pair_or_less(move: Move) -> Move:
    return Move(
        f"with One Pair or less, {move.words}",
        partial(_keep_if_weak, 1, move),
        (_ONE_PAIR_OR_LESS_NOTE, *move.notes),
    )


def _limit_to_two_pair_or_less(move: Move) -> Move:
    return Move(
        f"with Two Pair or less, {move.words}",
        partial(_keep_if_weak, 2, move),
        (_TWO_PAIR_OR_LESS_NOTE, *move.notes),
    )


_KEEP_HAND_DICE = Move(
    "keep the dice that make the hand",
    _find_hand_dice,
    (_HAND_DICE_NOTE, _IN_A_ROW_NOTE, _TWO_PAIRS_NOTE, _ALIKE_NOTE),
)
_KEEP_ONE_PAIR = Move("keep one pair", partial(_find_alike, 2), (_ALIKE_NOTE,))
# These give up the hand that is showing, and keep middle faces in the hope of a straight.
_MIDDLE_FACE_MOVES = (
    _make_move_from_keeps("a 3 and a 4, with any 2 and 5", "2345", "345", "234", "34"),
    Move("keep one each of 2, 3, 4 and 5", _find_middle_faces, (_MIDDLE_FACES_NOTE,)),
    _make_move_from_keeps("any three of 2-3-4-5", "345", "234", "245", "235"),
    _make_move_from_keeps("one middle die", "4", "3", "5", "2"),
)

# `card_search` builds cards from these. Their order breaks its ties, so changing it can change
# the cards that are found.
MOVES = (
    Move("confirm", tuple, only_if_target_reached=True),  # `tuple` keeps all five dice
    replace(_KEEP_HAND_DICE, only_if_target_reached=True),
    _KEEP_HAND_DICE,
    Move("keep four or five alike", partial(_find_alike, 4), (_ALIKE_NOTE,)),
    Move("keep three or more alike", partial(_find_alike, 3), (_ALIKE_NOTE,)),
    Move("keep two or more alike", partial(_find_alike, 2), (_ALIKE_NOTE,)),
    Move("confirm a Full House", _find_full_house, (_FULL_HOUSE_NOTE,)),
    Move("keep two pairs", _find_two_pairs, (_TWO_PAIRS_NOTE,)),
    Move("confirm five in a row", partial(_find_in_a_row, 5)),
    Move("keep four or five in a row", partial(_find_in_a_row, 4), (_IN_A_ROW_NOTE,)),
    _make_move_from_keeps("2-3-4-5", "2345"),
    Move("keep three or more in a row", partial(_find_in_a_row, 3), (_IN_A_ROW_NOTE,)),
    _make_move_from_keeps("2-3-4 or 3-4-5", "345", "234"),
    _make_move_from_keeps(
        "four of a straight with a gap", "1345", "2346", "1245", "2356", "1235", "2456"
    ),
    _make_move_from_keeps("a 3 and a 4", "34"),
    *_MIDDLE_FACE_MOVES,
    Move("reroll all five", _keep_nothing),
    *map(_limit_to_one_pair_or_less, _MIDDLE_FACE_MOVES),
    *map(_limit_to_two_pair_or_less, _MIDDLE_FACE_MOVES),
    _limit_to_two_pair_or_less(_KEEP_ONE_PAIR),
)


@cache
def keeps_by_roll(move: Move) -> Ints:
    """Return, for each of `ROLLS`, the index of the move's keep, or `DOES_NOT_APPLY`.

    This looks only at the dice. The caller must check `move.only_if_target_reached`.
    """
    keeps = map(move.keep, ROLLS)
    indices = [DOES_NOT_APPLY if keep is None else KEEP_INDEX[keep] for keep in keeps]
    return np.array(indices, np.int16)


@dataclass(frozen=True)
class Condition:
    """When a tip applies. A field that is None sets no limit."""

    rerolls_per_play: int  # under the card's rules; it affects only the wording
    last_play: bool | None = None
    last_reroll: bool | None = None
    # Inclusive bounds on the hand points still needed, divided by the plays left and rounded up.
    min_needed_per_play: int | None = None
    max_needed_per_play: int | None = None

    def holds(self, plays_left: Any, rerolls_left: Any, needed: Any) -> Any:
        """Return whether the condition is met. The arguments may be numbers or NumPy arrays.

        `needed` is the score still needed to clear the stage, divided by the multiplier.
        """
        needed_per_play = -(-needed // plays_left)  # rounded up
        # These use `|` and `&`, with no early return, so that arrays broadcast to their full shape.
        play_fits = (self.last_play is None) | ((plays_left == 1) == self.last_play)
        reroll_fits = (self.last_reroll is None) | ((rerolls_left == 1) == self.last_reroll)
        low = self.min_needed_per_play or 0
        high = self.max_needed_per_play or needed_per_play
        return play_fits & reroll_fits & (low <= needed_per_play) & (needed_per_play <= high)

    @property
    def limits_points_needed(self) -> bool:
        return bool(self.min_needed_per_play or self.max_needed_per_play)

    @property
    def clauses(self) -> list[str]:
        """The condition in words, as in ["on the last play", "needing 6 or more"]."""
        clauses = []
        if self.last_play is not None:
            clauses.append("on the last play" if self.last_play else "before the last play")
        if self.last_reroll is not None:
            clauses.append(f"with {self._describe_rerolls()} left")
        if self.limits_points_needed:
            unit = "" if self.last_play else " a play"
            clauses.append(f"needing {self._describe_points_needed()}{unit}")
        return clauses

    def _describe_rerolls(self) -> str:
        if self.last_reroll:
            return "one reroll"
        return "two rerolls" if self.rerolls_per_play == 2 else "two or more rerolls"

    def _describe_points_needed(self) -> str:
        low, high = self.min_needed_per_play, self.max_needed_per_play
        if not low:
            return f"up to {high}"
        if not high:
            return f"{low} or more"
        return str(low) if low == high else f"{low} to {high}"


@dataclass(frozen=True)
class Tip:
    """One line of a strategy card."""

    move: Move
    condition: Condition

    def __str__(self) -> str:
        text = str(self.move)
        if self.condition.clauses:
            text = f"{', '.join(self.condition.clauses)}: {text}"
        return f"{text[0].upper()}{text[1:]}."  # `capitalize` would lower the names of hands


def how_to_read(tips: Sequence[Tip]) -> list[str]:
    """Return the notes that a reader needs, beside the game's rules, to follow the tips exactly."""
    notes = [_ORDER_NOTE]
    if any(tip.condition.last_play is not None for tip in tips):
        notes.append(_LAST_PLAY_NOTE)
    if any(tip.condition.limits_points_needed for tip in tips):
        notes.append(_NEEDING_NOTE)
    if any(tip.move.only_if_target_reached for tip in tips):
        notes.append(_REACH_TARGET_NOTE)
    for tip in tips:
        notes.extend(tip.move.notes)
    return list(dict.fromkeys(notes))  # each note once, in order

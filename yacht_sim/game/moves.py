"""Apply moves to a run as a player types them, in a run's record or at the prompt.

A record is a run written as text (see `record.py`). Each of its lines is one play: rolls and keeps
in turn, and then any relic that the play earned.

    61166 keep 666 66466 keep 6666 66266 relic 3

The reading is lenient. Dice may be spaced out or be glyphs, and an arrow may come before a roll. A
reroll may show all five dice or only those thrown. A keep may be faces (`666`), a pattern with a
dash for each die thrown (`6--66`), `none` or `all`. `k` stands for `keep`, and `x` for `relic`. The
end of the line confirms the hand, unless it ends with `...`.
"""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from yacht_sim.base.errors import MisfitError, YachtError
from yacht_sim.base.names import match_name
from yacht_sim.base.wording import join_items
from yacht_sim.game.dice import (
    GLYPHS,
    POSITIONS,
    Faces,
    Positions,
    faces_at,
    positions_of,
    read_faces,
)
from yacht_sim.game.engine import Awaits, Run
from yacht_sim.game.relics import read_relics

_TO_ASCII = str.maketrans(GLYPHS + "×_", "123456x-")
_TOKEN = re.compile(
    r"(?P<word>[^\W\d]+|\.\.\.)"
    r"|(?P<arrow>-?>|→)"
    r"|(?P<digits>(?:\d|-(?!>))+)"  # with any dashes of a keep's pattern
    r"|[^\s,;|\"]"  # any other character but a separator, to be reported as an unknown word
)
_WORDS = ("keep", "k", "none", "all", "confirm", "relic", "x", "...")
_ABBREVIATIONS = {"k": "keep", "x": "relic"}


class _Phrase(NamedTuple):
    """A word of a line, with the groups of digits that follow it."""

    word: str  # "keep", "confirm", "relic" or "..."; or "roll" at the start and after an arrow
    arguments: list[str]


class _Move(NamedTuple):
    """One step of a play, which has been parsed but not yet checked against the rules."""

    kind: str  # "roll", "keep", "confirm", "relic" or "..."
    argument: str = ""  # the dice or the relic, as typed


def apply_typed_keep(run: Run, typed: str, next_roll: Faces | None = None) -> Run:
    """Return the run after a typed keep: faces (`666`), a pattern (`6--66`), `none` or `all`.

    `next_roll`, if it is known, helps to tell which of several equal dice were kept.
    """
    dice = run.rolls[-1]
    typed = typed.replace("_", "-").strip().lower()
    if typed == "none":
        return run.keep(())
    if typed == "all":
        return run.keep(POSITIONS)
    is_pattern = "-" in typed and re.fullmatch(r"[\d-]{5}", typed)
    if not is_pattern:
        return run.keep(infer_kept_positions(read_faces(typed), dice, next_roll))
    if any(mark not in ("-", str(face)) for mark, face in zip(typed, dice, strict=True)):
        raise YachtError(
            f"{typed} does not fit the dice {join_items(dice, '')}. Copy the kept faces in their "
            "places, with - for each die thrown."
        )
    return run.keep(tuple(position for position in POSITIONS if typed[position - 1] != "-"))


def apply_typed_roll(run: Run, faces: Faces) -> Run:
    """Return the run after a typed roll, which is either all five dice or just those thrown."""
    thrown = run.thrown
    if len(faces) == len(thrown):
        return run.roll(faces)
    if len(faces) != 5:
        alternative = f", or just the {len(thrown)} thrown" if len(thrown) < 5 else ""
        raise YachtError(
            f"{join_items(faces, '')} is {len(faces)} dice. Type all five{alternative}."
        )

    # All five dice of a reroll were typed. Usually the kept ones are where the run has them.
    previous_roll, kept_positions = run.rolls[-1], run.keeps[-1]
    if _are_unchanged(kept_positions, previous_roll, faces):
        return run.roll(tuple(faces[position - 1] for position in thrown))

    # The player may have kept other dice that show the same faces. If so, correct the keep.
    kept_faces = faces_at(kept_positions, previous_roll)
    other_positions = infer_kept_positions(kept_faces, previous_roll, faces)
    if _are_unchanged(other_positions, previous_roll, faces):
        return apply_typed_roll(replace(run, keeps=(*run.keeps[:-1], other_positions)), faces)

    # Or the dice were typed in another order. Take out the kept faces, and the rest were thrown.
    if not _contains_faces(faces, kept_faces):
        raise YachtError(
            f"{join_items(faces, '')} cannot follow keeping {join_items(kept_faces, '')}, since "
            "kept dice do not change. Check the keep and the roll."
        )
    kept_as_typed = positions_of(kept_faces, faces)
    return run.roll(
        tuple(faces[position - 1] for position in POSITIONS if position not in kept_as_typed)
    )


def apply_typed_relic(run: Run, typed: str) -> Run:
    """Return the run after it takes a typed relic, such as `3` or `x3`."""
    if run.awaits is not Awaits.RELIC:
        stage, score = run.situation.stage, run.situation.score
        raise MisfitError(
            f"no relic is due here, at {score} of {run.rules.targets[stage - 1]} in stage {stage} "
            f"under '{run.rules.name}'. Check the dice and the rules."
        )
    relics = read_relics(typed)
    is_known_relic = len(relics) == 1 and relics[0] in run.rules.relics.multipliers
    if not is_known_relic and re.fullmatch("[1-6]{5}", join_items(relics, "")):
        raise MisfitError(
            f"{typed} looks like a roll, but the stage was cleared, so its relic comes first. "
            f"Type the relic's multiplier, such as {run.rules.relics.multipliers[0]}."
        )
    if len(relics) != 1:
        raise YachtError("a relic is one multiplier, such as: relic 3")
    return run.take(relics[0])


def infer_kept_positions(kept: Faces, dice: Faces, next_roll: Faces | None) -> Positions:
    """Return the positions in `dice` that a player who kept these faces most likely meant.

    Of equal dice, it takes the leftmost that `next_roll` shows unchanged, or else the leftmost.
    """
    if next_roll is not None and len(next_roll) == 5:
        # A die that changed becomes 0, which matches no face.
        unchanged = tuple(
            old if old == new else 0 for old, new in zip(dice, next_roll, strict=True)
        )
        if _contains_faces(unchanged, kept):
            return positions_of(kept, unchanged)
    return positions_of(kept, dice)


def _are_unchanged(positions: Positions, before: Faces, after: Faces) -> bool:
    return all(before[position - 1] == after[position - 1] for position in positions)


def _contains_faces(dice: Faces, faces: Faces) -> bool:
    """Return whether `dice` show each of `faces`, as many times as it is listed."""
    return Counter(faces) <= Counter(dice)


def apply_record_line(run: Run, line: str) -> Run:
    """Return the run after the play on one line of a record."""
    moves = _parse_line(line)
    plays_before = len(run.plays)
    for index, move in enumerate(moves):
        if run.finished and move.kind != "confirm":
            raise MisfitError("the run is already over here. Check the plays and relics above.")
        already_scored = len(run.plays) > plays_before
        if move.kind == "relic":
            run = apply_typed_relic(_confirm_if_undecided(run), move.argument)
        elif move.kind == "...":
            return run
        elif move.kind == "confirm" or move == _Move("keep", "all"):
            if not already_scored:  # a play's last roll is scored without a confirm
                run = run.confirm()
        elif already_scored:
            raise MisfitError(
                f"this play is over: it was confirmed or has had its {run.rules.rerolls} rerolls. "
                "Start the next play on a new line."
            )
        elif move.kind == "keep":
            run = _apply_keep(run, move.argument, later_moves=moves[index + 1 :])
        else:
            run = _apply_roll(run, move.argument)
    return _confirm_if_undecided(run)


def relics_in_line(line: str) -> tuple[int, ...]:
    """Return the relics that a line of a record names, without playing it."""
    return read_relics(
        join_items(move.argument for move in _parse_line(line) if move.kind == "relic")
    )


def _confirm_if_undecided(run: Run) -> Run:
    return run.confirm() if run.awaits is Awaits.DECISION else run


def _apply_keep(run: Run, typed: str, later_moves: list[_Move]) -> Run:
    if run.awaits is not Awaits.DECISION:
        raise YachtError("a keep must follow a roll. Type the five dice first.")
    next_roll = None
    if later_moves and later_moves[0].kind == "roll":
        next_roll = read_faces(later_moves[0].argument)
    return apply_typed_keep(run, typed, next_roll)


def _apply_roll(run: Run, typed: str) -> Run:
    if run.awaits is Awaits.RELIC:
        # The record's previous line may leave out its relic if only one was possible.
        possible_relics = list(run.rules.relics.chances(run.situation.relics))
        if len(possible_relics) > 1:
            raise MisfitError(
                f"stage {run.stages_cleared} was cleared above, but its relic is missing. "
                f"End that line with, for example: relic {possible_relics[0]}"
            )
        run = run.take(possible_relics[0])
    if run.awaits is Awaits.DECISION:
        raise YachtError("two rolls have no keep between them. Add one, such as: keep none")
    return apply_typed_roll(run, read_faces(typed))


def _parse_line(line: str) -> list[_Move]:
    """Split a line of a record into its moves. This checks its grammar, but not the rules."""
    phrases = _split_into_phrases(line)
    moves = []
    for phrase in phrases:
        moves += _moves_of_phrase(phrase)
    if any(move.kind == "..." for move in moves[:-1]):
        raise YachtError("'...' leaves a play open, so it must end the line.")
    if phrases[-1] == _Phrase("relic", []):
        raise YachtError("a relic needs its multiplier, such as: relic 3")
    return moves


def _split_into_phrases(line: str) -> list[_Phrase]:
    phrases = [_Phrase("roll", [])]
    for token in _TOKEN.finditer(line.lower().translate(_TO_ASCII)):
        if token["digits"]:
            phrases[-1].arguments.append(token["digits"])
        elif token["arrow"]:
            phrases.append(_Phrase("roll", []))
        else:
            word = match_name(token[0], _WORDS, "word")
            if word in ("none", "all"):
                if phrases[-1] != _Phrase("keep", []):
                    raise YachtError(f"'{word}' must follow 'keep'.")
                phrases[-1].arguments.append(word)
                phrases.append(_Phrase("roll", []))
            else:
                phrases.append(_Phrase(_ABBREVIATIONS.get(word, word), []))
    return phrases


def _moves_of_phrase(phrase: _Phrase) -> list[_Move]:
    word, arguments = phrase
    if word == "keep":
        if not arguments:
            raise YachtError("'keep' must be followed by the faces kept, or by none.")
        return _split_keep_from_roll(arguments)
    if word in ("confirm", "..."):
        if arguments:
            raise YachtError(f"dice cannot follow '{word}'. Start the next play on a new line.")
        return [_Move(word)]
    if not arguments:  # such as the first of the two words in "relic x3"
        return []
    if word == "relic":
        return [_Move("relic", join_items(arguments))]
    if all(len(digits) == 1 for digits in arguments):  # one roll, with its dice spaced out
        return [_Move("roll", "".join(arguments))]
    return [_Move("roll", digits) for digits in arguments]


def _split_keep_from_roll(arguments: list[str]) -> list[_Move]:
    """Divide the digits after the word `keep` into the keep itself and any roll that follows.

    `666 66466`, `6 6 6 66466` and `6 6 6 6 6 4 6 6` are all the same keep and roll, whereas `6 6`
    is only a keep.
    """
    if len(arguments) == 2 and any(len(digits) > 1 for digits in arguments):
        return [_Move("keep", arguments[0]), _Move("roll", arguments[1])]
    digits = "".join(arguments)
    if len(arguments) > 1 and len(digits) > 5:
        return [_Move("keep", digits[:-5]), _Move("roll", digits[-5:])]
    return [_Move("keep", digits)]

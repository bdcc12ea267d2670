"""Moves as a player types them, in a record or at the prompt."""

import re
from collections import Counter
from dataclasses import replace

from yacht_sim.base.errors import MisfitError, YachtError
from yacht_sim.base.names import choose
from yacht_sim.base.wording import joined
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

_FROM_GLYPHS = str.maketrans(GLYPHS + "×_", "123456x-")
_TOKEN = re.compile(
    r"(?P<word>[^\W\d]+|\.\.\.)|(?P<arrow>-?>|→)|(?P<dice>(?:\d|-(?!>))+)|[^\s,;|\"]"
)
_WORDS = ("keep", "k", "none", "all", "confirm", "relic", "x", "...")


def keep_typed(run: Run, typed: str, after: Faces | None = None) -> Run:
    """Keep the faces typed (`666`, `none`, `all`) or the places marked (`6--66`)."""
    dice, typed = run.rolls[-1], typed.replace("_", "-").strip().lower()
    if typed in ("none", "all"):
        return run.keep(POSITIONS if typed == "all" else ())
    if not re.fullmatch(r"[\d-]{5}", typed) or "-" not in typed:
        return run.keep(reroll_positions(read_faces(typed), dice, after))
    if any(mark not in ("-", str(face)) for mark, face in zip(typed, dice, strict=True)):
        raise YachtError(
            f"{typed} does not fit the dice {joined(dice, '')}. Copy the kept faces in their "
            "places, with - for each die thrown."
        )
    return run.keep(tuple(p for p in POSITIONS if typed[p - 1] != "-"))


def roll_typed(run: Run, faces: Faces) -> Run:
    """Land the awaited roll, from all five dice as shown or from just those thrown."""
    thrown = run.thrown
    if len(faces) == len(thrown):
        return run.roll(faces)
    if len(faces) != 5:
        only = f", or just the {len(thrown)} thrown" if len(thrown) < 5 else ""
        raise YachtError(f"{joined(faces, '')} is {len(faces)} dice. Type all five{only}.")
    before, keep = run.rolls[-1], run.keeps[-1]
    if all(faces[p - 1] == before[p - 1] for p in keep):
        return run.roll(tuple(faces[p - 1] for p in thrown))
    kept = faces_at(keep, before)
    held = reroll_positions(kept, before, faces)
    if all(faces[p - 1] == before[p - 1] for p in held):  # other dice with the same faces were kept
        return roll_typed(replace(run, keeps=(*run.keeps[:-1], held)), faces)
    if Counter(kept) - Counter(faces):
        raise YachtError(
            f"{joined(faces, '')} cannot follow keeping {joined(kept, '')}, since kept dice do "
            "not change. Check the keep and the roll."
        )
    moved = positions_of(kept, faces)  # the dice were typed in another order
    return run.roll(tuple(faces[p - 1] for p in POSITIONS if p not in moved))


def reroll_positions(kept: Faces, dice: Faces, after: Faces | None) -> Positions:
    """Which dice were kept: the leftmost, among those that the next roll shows unchanged."""
    if after is not None and len(after) == 5:
        unchanged = tuple(face if face == new else 0 for face, new in zip(dice, after, strict=True))
        if not Counter(kept) - Counter(unchanged):
            return positions_of(kept, unchanged)
    return positions_of(kept, dice)


def play_typed(run: Run, line: str) -> Run:
    """Play one line of a record."""
    steps, played = _steps(line), len(run.plays)
    for index, (word, typed) in enumerate(steps):
        if run.finished and word != "confirm":
            raise MisfitError("the run is already over here. Check the plays and relics above.")
        if word == "relic":
            run = run.confirm() if run.awaits is Awaits.DECISION else run
            run = take_typed(run, typed)
        elif word == "...":
            return run
        elif word == "confirm" or (word, typed) == ("keep", "all"):
            run = run if len(run.plays) > played else run.confirm()
        elif len(run.plays) > played:
            raise MisfitError(
                f"this play is over: it was confirmed or has had its {run.rules.rerolls} rerolls. "
                "Start the next play on a new line."
            )
        elif word == "keep":
            if run.awaits is not Awaits.DECISION:
                raise YachtError("a keep must follow a roll. Type the five dice first.")
            after = [read_faces(dice) for then, dice in steps[index + 1 :][:1] if then == "roll"]
            run = keep_typed(run, typed, after[0] if after else None)
        else:
            run = _roll(run, typed)
    return run.confirm() if run.awaits is Awaits.DECISION else run


def _roll(run: Run, typed: str) -> Run:
    if run.awaits is Awaits.RELIC:
        offer = run.rules.relics.chances(run.situation.relics)
        if len(offer) > 1:
            raise MisfitError(
                f"stage {run.stages_cleared} was cleared above, but its relic is missing. "
                f"End that line with, for example: relic {next(iter(offer))}"
            )
        run = run.take(*offer)
    if run.awaits is Awaits.DECISION:
        raise YachtError("two rolls have no keep between them. Add one, such as: keep none")
    return roll_typed(run, read_faces(typed))


def take_typed(run: Run, typed: str) -> Run:
    if run.awaits is not Awaits.RELIC:
        stage, _, score, *_ = run.situation
        raise MisfitError(
            f"no relic is due here, at {score} of {run.rules.targets[stage - 1]} in stage {stage} "
            f"under '{run.rules.name}'. Check the dice and the rules."
        )
    relics = read_relics(typed)
    if len(relics) != 1:
        raise YachtError("a relic is one multiplier, such as: relic 3")
    return run.take(relics[0])


def relics_typed(line: str) -> tuple[int, ...]:
    return read_relics(joined(typed for word, typed in _steps(line) if word == "relic"))


def _steps(line: str) -> list[tuple[str, str]]:
    """(word, dice) pairs. Dice may be spaced out, so a run of digits is split with care."""
    groups: list[tuple[str, list[str]]] = [("roll", [])]
    for token in _TOKEN.finditer(line.lower().translate(_FROM_GLYPHS)):
        if token["dice"]:
            groups[-1][1].append(token["dice"])
        elif token["arrow"]:
            groups.append(("roll", []))
        elif (word := choose(token[0], _WORDS, "word")) in ("none", "all"):
            if groups[-1] != ("keep", []):
                raise YachtError(f"'{word}' must follow 'keep'.")
            groups[-1:] = [("keep", [word]), ("roll", [])]
        else:
            groups.append(({"k": "keep", "x": "relic"}.get(word, word), []))
    steps = []
    for word, parts in groups:
        if word == "keep" and not parts:
            raise YachtError("'keep' must be followed by the faces kept, or by none.")
        if word in ("confirm", "...") and parts:
            raise YachtError(f"dice cannot follow '{word}'. Start the next play on a new line.")
        if word == "relic" and parts:
            steps.append((word, joined(parts)))
        elif word == "keep":
            steps += _keep_and_roll(parts)
        elif word == "roll" and parts:
            spaced = all(len(part) == 1 for part in parts)
            steps += [(word, part) for part in (["".join(parts)] if spaced else parts)]
        elif word in ("confirm", "..."):
            steps.append((word, ""))
    if any(word == "..." for word, _ in steps[:-1]):
        raise YachtError("'...' leaves a play open, so it must end the line.")
    if groups[-1] == ("relic", []):
        raise YachtError("a relic needs its multiplier, such as: relic 3")
    return steps


def _keep_and_roll(parts: list[str]) -> list[tuple[str, str]]:
    """`666 66466`, `6 6 6 66466` and `6 6 6 6 6 4 6 6` are all a keep and then a roll."""
    digits = "".join(parts)
    if len(parts) == 2 and max(map(len, parts)) > 1:
        return [("keep", parts[0]), ("roll", parts[1])]
    if len(parts) > 1 and len(digits) > 5:
        return [("keep", digits[:-5]), ("roll", digits[-5:])]
    return [("keep", digits)]

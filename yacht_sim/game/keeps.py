"""Keeps in the game's words, so that alike ones can be grouped."""

from yacht_sim.base.wording import COUNTS, joined
from yacht_sim.game.dice import Faces

_GROUPS = {2: "a pair", 3: "three alike", 4: "four alike"}


def keep_text(keep: Faces) -> str:
    return {0: "reroll all", 5: "confirm"}.get(len(keep), f"keep {joined(keep)}")


def keep_kind(keep: Faces) -> str:
    """What sort of keep it is, whatever the faces."""
    faces = sorted(set(keep))
    if len(keep) in (0, 5):
        return keep_text(keep)
    if len(keep) == 1:
        return "keep one die"
    if len(faces) == len(keep):
        span = faces[-1] - faces[0] + 1
        shape = "in a row" if span == len(keep) else "of a straight" if span <= 5 else "odd dice"
        return f"keep {COUNTS[len(keep)]} {shape}"
    most = max(map(keep.count, faces))
    if (most, len(keep), len(faces)) == (2, 4, 2):
        return "keep two pairs"
    others = len(keep) - most
    return f"keep {_GROUPS[most]}" + f" and {COUNTS[others]} more" * bool(others)

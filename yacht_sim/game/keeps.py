"""Put a keep, the faces held back from a reroll, into words for a player."""

from yacht_sim.base.wording import COUNT_WORDS, join_items
from yacht_sim.game.dice import Faces

_GROUP_NAMES = {2: "a pair", 3: "three alike", 4: "four alike"}


def keep_text(keep: Faces) -> str:
    """Return the keep as an instruction: `keep 6 6`, `reroll all` or `confirm`."""
    if len(keep) == 0:
        return "reroll all"
    if len(keep) == 5:
        return "confirm"
    return f"keep {join_items(keep)}"


def keep_kind(keep: Faces) -> str:
    """Describe the keep's pattern without its faces, so that similar keeps can be grouped.

    For example, (2, 2) and (6, 6) are both `keep a pair`, and (3, 4, 5) is `keep three in a row`.
    """
    if len(keep) in (0, 5):
        return keep_text(keep)
    if len(keep) == 1:
        return "keep one die"

    largest_group = max(keep.count(face) for face in keep)
    if largest_group == 1:
        return f"keep {COUNT_WORDS[len(keep)]} {_describe_distinct_faces(keep)}"
    if largest_group == 2 and len(keep) == 4 and len(set(keep)) == 2:
        return "keep two pairs"
    other_dice = len(keep) - largest_group
    if other_dice:
        return f"keep {_GROUP_NAMES[largest_group]} and {COUNT_WORDS[other_dice]} more"
    return f"keep {_GROUP_NAMES[largest_group]}"


def _describe_distinct_faces(faces: Faces) -> str:
    """Say whether faces that all differ are consecutive, could fit one straight, or could not."""
    span = max(faces) - min(faces) + 1
    if span == len(faces):
        return "in a row"
    if span <= 5:
        return "of a straight"
    return "odd dice"

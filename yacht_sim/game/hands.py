"""The nine hands, and which of them a roll matches."""

from collections.abc import Collection

from yacht_sim.game.dice import Faces

HAND_NAMES = {
    "yacht": "Yacht",
    "large_straight": "Large Straight",
    "four_of_a_kind": "Four of a Kind",
    "full_house": "Full House",
    "small_straight": "Small Straight",
    "three_of_a_kind": "Three of a Kind",
    "two_pair": "Two Pair",
    "one_pair": "One Pair",
    "chance": "Chance",
}
HANDS = tuple(HAND_NAMES)


def matched_hands(dice: Faces, small_straight_starts: Collection[int]) -> tuple[bool, ...]:
    """For each of `HANDS`, whether the five dice match it."""
    faces = set(dice)
    most, second, *_ = [*sorted(map(dice.count, faces), reverse=True), 0]
    return (
        most == 5,
        most == 1 and max(faces) - min(faces) == 4,
        most >= 4,
        most == 3 and second == 2,
        any(faces.issuperset(range(start, start + 4)) for start in small_straight_starts),
        most >= 3,
        second >= 2,
        most >= 2,
        True,
    )

"""The nine hands, their points, and which of them a roll matches."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_name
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
HANDS = tuple(HAND_NAMES)  # arrays throughout the package number the hands in this order


@dataclass(frozen=True, repr=False)
class Scores(Mapping[str, int]):
    """A read-only mapping from each hand to its points. `Full House` finds `full_house` too."""

    points: tuple[int, ...]  # in the order of `HANDS`

    def __getitem__(self, hand: str) -> int:
        try:
            return self.points[HANDS.index(match_name(hand, HANDS, "hand"))]
        except YachtError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(HANDS)

    def __len__(self) -> int:
        return len(HANDS)

    def __repr__(self) -> str:
        return repr(dict(self))


def matched_hands(dice: Faces, small_straight_starts: Collection[int]) -> tuple[bool, ...]:
    """Return, for each of `HANDS` in order, whether the five dice match it.

    A roll may match several: five alike are also four of a kind, but not a full house or two pair.
    `small_straight_starts` are the faces from which the rules let a small straight begin.
    """
    faces = set(dice)
    group_sizes = sorted((dice.count(face) for face in faces), reverse=True)
    largest_group = group_sizes[0]
    second_group = group_sizes[1] if len(group_sizes) > 1 else 0
    has_small_straight = any(
        faces.issuperset(range(start, start + 4)) for start in small_straight_starts
    )
    matches = {
        "yacht": largest_group == 5,
        "large_straight": len(faces) == 5 and max(faces) - min(faces) == 4,
        "four_of_a_kind": largest_group >= 4,
        "full_house": largest_group == 3 and second_group == 2,
        "small_straight": has_small_straight,
        "three_of_a_kind": largest_group >= 3,
        "two_pair": second_group >= 2,
        "one_pair": largest_group >= 2,
        "chance": True,
    }
    return tuple(matches[hand] for hand in HANDS)

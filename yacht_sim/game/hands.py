"""The nine hands, their points, and which of them a roll matches."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose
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


@dataclass(frozen=True, repr=False)
class Scores(Mapping[str, int]):
    """The points of each hand, by any spelling of its name."""

    points: tuple[int, ...]

    def __getitem__(self, hand: str) -> int:
        try:
            return self.points[HANDS.index(choose(hand, HANDS, "hand"))]
        except YachtError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(HANDS)

    def __len__(self) -> int:
        return len(HANDS)

    def __repr__(self) -> str:
        return repr(dict(self))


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

"""The controls of a game's page: its buttons, its links and whatever else can be pressed.

To play a saved copy of the game, yacht_sim must find the control for each role, such as "reroll" or
"confirm". Only pressing a control shows what it does. This module guesses which controls to try
first, and recognises a control when it appears again after the page has been redrawn.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from yacht_sim.daily.browser.tab import Tab

# The parts of a page that a user can point out, as in `--control reroll=TEXT`.
ROLES = ("dice", "reroll", "confirm", "start", "total", "multiplier")

# Words, in English and Korean, that suggest each role. A "start" control is any that leads towards
# the next play, such as one that accepts cookies or closes a dialog.
_ROLE_WORDS = {
    "reroll": "roll|throw|again|shake|굴리|굴림|던지|다시",
    "confirm": "confirm|score|bank|done|stand|확정|점수|결정|제출",
    "start": r"yacht|start|play|begin|daily|today|roll|throw|next|continue|\bok|got it|accept|yes"
    "|close|[×✕]|요트|시작|오늘|도전|굴리|던지|다음|계속|확인|닫기|동의|받기",
}
# Words that suggest a control leads away from the daily game.
_OFF_TOPIC_WORDS = re.compile(
    "cancel|restart|reset|give up|quit|practice|random|share|copy|rank|log ?in|help|how to|setting"
    "|취소|처음부터|초기화|포기|연습|공유|복사|랭킹|로그인|방법|설정",
    re.IGNORECASE,
)

# The terms of `Control.priority`.
_NAMED_BY_USER_BONUS = 20
_COVERS_DICE_BONUS = 5
_ROLE_WORD_BONUS = 3
_DOUBT_PENALTY = 2
_PIXELS_PER_PENALTY_POINT = 400
_MAX_DISTANCE_PENALTY = 2

_SAME_CONTROL_SIMILARITY = 0.7


@dataclass(frozen=True)
class Control:
    """A control at one moment, as `listControls` in `web/controls.js` describes it."""

    tag: str
    text: str  # its caption, id, first class and link, to search for telling words
    traits: tuple[str, ...]  # digests to recognise it by; the last is of its caption's first word
    named_role: str  # the role that the user gave it, or ""
    distance: float  # from the dice, in pixels
    is_button: bool  # It reacts to presses, and is not just a container of other controls.
    in_site_menu: bool
    covers_dice: bool  # It is part of something that lies over the dice, such as a dialog.
    pressable: bool  # It is neither disabled nor covered.

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Control":
        return cls(**{**fields, "traits": tuple(fields["traits"])})

    def similarity(self, other: "Control") -> float:
        """Return the share of their traits that two controls have in common, from 0 to 1."""
        pairs = zip(self.traits, other.traits, strict=True)
        return sum(mine == theirs for mine, theirs in pairs) / len(self.traits)

    def is_same_as(self, other: "Control") -> bool:
        """Return whether this is probably `other`, seen at another moment.

        The captions must start with the same word, because one element may serve first to start
        a run and later to end it.
        """
        same_first_word = self.traits[-1] == other.traits[-1]
        return same_first_word and self.similarity(other) > _SAME_CONTROL_SIMILARITY

    def is_among(self, others: Iterable["Control"]) -> bool:
        return any(self.is_same_as(other) for other in others)

    def priority(self, role: str) -> float:
        """Rate how likely this control is to have a role. The highest rated is tried first."""
        rating = 0
        if self.named_role == role:
            rating += _NAMED_BY_USER_BONUS
        if self.covers_dice:
            rating += _COVERS_DICE_BONUS
        if re.search(_ROLE_WORDS[role], self.text, re.IGNORECASE):
            rating += _ROLE_WORD_BONUS
        if _OFF_TOPIC_WORDS.search(self.text):
            rating -= _DOUBT_PENALTY
        if self.in_site_menu:
            rating -= _DOUBT_PENALTY
        if not self.is_button:
            rating -= _DOUBT_PENALTY
        return rating - min(self.distance / _PIXELS_PER_PENALTY_POINT, _MAX_DISTANCE_PENALTY)


def list_controls(tab: Tab, dice_key: str) -> list[Control]:
    """Return the controls that the page shows, the nearest to the dice first.

    `dice_key` says which elements are the dice, and is "" until they have been found.
    """
    return [Control.from_dict(fields) for fields in tab.call("listControls", dice_key)]

"""A page's controls: which to try first, and knowing one again. Only a try shows what it does."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from yacht_sim.daily.browser.tab import Tab

ROLES = ("dice", "reroll", "confirm", "start", "total", "multiplier")  # that a user can name

_HINTS = {
    "reroll": "roll|throw|again|shake|굴리|굴림|던지|다시",
    "confirm": "confirm|score|bank|done|stand|확정|점수|결정|제출",
    "start": r"yacht|start|play|begin|daily|today|roll|throw|next|continue|\bok|got it|accept|yes"
    "|close|[×✕]|요트|시작|오늘|도전|굴리|던지|다음|계속|확인|닫기|동의|받기",
}
_ASTRAY = re.compile(
    "cancel|restart|reset|give up|quit|practice|random|share|copy|rank|log ?in|help|how to|setting"
    "|취소|처음부터|초기화|포기|연습|공유|복사|랭킹|로그인|방법|설정",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Control:
    """As `web/controls.js` lists it."""

    number: int
    words: str
    traits: tuple[str, ...]
    role: str  # if the user named it
    distance: float  # in pixels from the dice
    plain: bool  # it takes presses, and holds no other control
    aside: bool  # in the site's menus
    covering: bool  # part of something that lies over the dice
    usable: bool

    def likeness(self, other: "Control") -> float:
        """From 0 to 1."""
        same = sum(mine == theirs for mine, theirs in zip(self.traits, other.traits, strict=True))
        return same / len(self.traits)

    def promise(self, role: str) -> float:
        """How early to try it for a role."""
        hinted = bool(re.search(_HINTS[role], self.words, re.IGNORECASE))
        doubts = bool(_ASTRAY.search(self.words)) + self.aside + (not self.plain)
        merits = 20 * (self.role == role) + 5 * self.covering + 3 * hinted
        return merits - 2 * doubts - min(self.distance / 400, 2)


def controls_in(tab: Tab, tray: str) -> list[Control]:
    return [Control(**one | {"traits": tuple(one["traits"])}) for one in tab.ask("controls", tray)]


def recognise(known: Control, controls: Iterable[Control]) -> Control | None:
    """The one that is `known`, if it can be pressed now."""
    best = max(
        controls, key=lambda one: (one.role == known.role, one.likeness(known)), default=None
    )
    return best if best and best.usable and best.likeness(known) >= 0.5 else None


def among(control: Control, others: Iterable[Control]) -> bool:
    """With the same first word too, since one button may start a run and then end it."""
    return any(
        control.likeness(one) > 0.7 and control.traits[-1] == one.traits[-1] for one in others
    )

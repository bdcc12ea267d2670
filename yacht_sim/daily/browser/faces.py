"""What a tray's dice show. Every way of reading them is tried, and dropped once it fails."""

import io
from collections import Counter
from typing import Any, NamedTuple

from PIL import Image

from yacht_sim.daily.browser.pips import count_pips
from yacht_sim.daily.browser.tab import Tab
from yacht_sim.game.dice import POSITIONS, Faces, Positions

_TEXT, _PIPS = "text", "pips"  # the other ways are digits in the dice's attributes
_AGREEMENTS = 15  # a way that has matched the pips so often is quicker and surer than they are


class Look(NamedTuple):
    markup: object
    face: int  # 0 if it cannot be read, as may be so while it is kept

    def like(self, other: "Look") -> bool:
        return self.markup == other.markup or 0 != self.face == other.face


class Tray:
    def __init__(self, name: str) -> None:
        self.name = name
        self._ways: list[str] | None = None  # the most trusted first
        self._pips: dict[str, int | None] = {}  # by a die's markup, since a picture is slow
        self._agreed: Counter[str] = Counter()  # with the pips

    def looks(self, tab: Tab) -> dict[int, Look]:
        """By position. A die that has gone looks like no other."""
        markups = [die["markup"] for die in tab.ask("dice", self.name)] or [object()] * 5
        looks = map(Look, markups, self.glance(tab) or (0,) * 5)
        return dict(zip(POSITIONS, looks, strict=True))

    def glance(self, tab: Tab) -> Faces | None:
        """All five faces, with 0 for one that cannot be read. Nothing is learnt from them."""
        readings = self._readings(tab, POSITIONS)
        ways = self._ways or _ranked(readings)
        return tuple(one.get(ways[0]) or 0 for one in readings) if ways and readings else None

    def read(self, tab: Tab, positions: Positions = POSITIONS) -> Faces | None:
        """The faces of dice that were just thrown."""
        readings = self._readings(tab, positions)
        ways = [way for way in self._ways or _ranked(readings) if all(r.get(way) for r in readings)]
        if not ways or not readings:
            return None
        if ways[0] == _PIPS:
            self._agreed.update(way for way in ways for r in readings if r[way] == r[_PIPS])
            enough = max(_AGREEMENTS, 0.8 * self._agreed[_PIPS])
            ways.sort(key=lambda way: way == _PIPS or self._agreed[way] < enough)
        self._ways = ways if _PIPS in ways else [*ways, _PIPS]
        return tuple(reading[ways[0]] for reading in readings)

    def _readings(self, tab: Tab, positions: Positions) -> list[dict[str, Any]]:
        dice = [die for at, die in enumerate(tab.ask("dice", self.name), 1) if at in positions]
        if not (self._ways and all(self._ways[0] in die["faces"] for die in dice)):
            self._count(tab, [die for die in dice if not self._pips.get(die["markup"])])
        return [die["faces"] | {_PIPS: self._pips.get(die["markup"])} for die in dice]

    def _count(self, tab: Tab, dice: list[Any]) -> None:
        if not dice:
            return
        sides = list(zip(*(box for die in dice for box in die["boxes"]), strict=True))
        left, top, right, bottom = int(min(sides[0])), int(min(sides[1])), *map(max, sides[2:])
        tab.ask("uncover", self.name)
        picture = Image.open(io.BytesIO(tab.picture((left, top, right - left, bottom - top))))
        tab.settle(0)
        for die in dice:
            faces = (
                picture.crop((x - left, y - top, u - left, v - top)) for x, y, u, v in die["boxes"]
            )
            self._pips[die["markup"]] = next(filter(None, map(count_pips, faces)), None)


def _ranked(readings: list[dict[str, Any]]) -> list[str]:
    """The ways that read all five dice; if possible, not those that only count or never vary."""
    ways = {way: tuple(one.get(way) for one in readings) for one in readings[:1] for way in one}
    whole = [way for way, faces in ways.items() if all(faces)]
    likely = [way for way in whole if ways[way] != POSITIONS and len(set(ways[way])) > 1]
    return sorted(likely or whole, key=lambda way: (way != _TEXT, way != _PIPS))

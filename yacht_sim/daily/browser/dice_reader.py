"""Reading the faces of the five dice on a game's page.

This is how yacht_sim sees the dice when it plays a saved copy of the game in a browser. A page may
show a face in many ways, so there are several methods of reading one:

- "text" reads a numeral or a glyph, such as 4 or ⚃, that is written on the die.
- "pips" counts the pips in a screenshot. It works on almost any die, but it is slow.
- Every other method reads a number in one attribute, as in `data-face="4"`, and is named after
  that attribute. It is quick, but the number may not be the face.

A `DiceReader` starts with every method, and drops each one when it first fails. It switches from
the pips to a quicker method once the two have agreed often enough.
"""

import io
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypedDict

from PIL import Image

from yacht_sim.daily.browser.pips import count_pips
from yacht_sim.daily.browser.tab import Tab
from yacht_sim.game.dice import POSITIONS, Faces, Positions

_TEXT = "text"
_PIPS = "pips"
_UNREADABLE = 0

# A method replaces the pips once it has agreed with them on this many dice, and on this share of
# the dice whose pips were counted. By then the method is more reliable than counting pips.
_MIN_AGREEMENTS = 15
_MIN_AGREEMENT_SHARE = 0.8

# The face of one die according to each method. A method that failed is absent, or gives None.
_FaceByMethod: TypeAlias = dict[str, Any]


class DieReport(TypedDict):
    """One die, as `describeDie` in `web/dice.js` reports it."""

    markup: str  # a digest, which changes whenever the die looks different
    faces: _FaceByMethod  # by every method but the pips
    boxes: list[list[float]]  # where its face may be drawn: left, top, right and bottom of each


class DieAppearance(NamedTuple):
    """How a die looks at one moment."""

    markup: object
    face: int  # 0 if it cannot be read, which may happen while the die is kept

    def resembles(self, other: "DieAppearance") -> bool:
        same_face = self.face != _UNREADABLE and self.face == other.face
        return same_face or self.markup == other.markup


@dataclass
class DiceReader:
    """Reads one group of five elements as dice, and learns which method suits them.

    `key` names the group. It comes from `findDiceGroups` in `web/dice.js`.
    """

    key: str
    methods: list[str] = field(default_factory=list)  # the most trusted first; set by `read`
    pips_by_markup: dict[str, int | None] = field(default_factory=dict)  # saves screenshots
    agreements_with_pips: Counter[str] = field(default_factory=Counter)  # by method

    def describe(self, tab: Tab) -> list[DieReport]:
        """Ask the page about its dice. The list is empty if they are gone."""
        reports: list[DieReport] = tab.call("describeDice", self.key)
        return reports

    def read(self, tab: Tab, reports: list[DieReport], positions: Positions) -> Faces | None:
        """Return the faces at these positions, or None if no method can read them all.

        The reader learns from what it sees, so use this only on dice that were just thrown. A
        kept or dimmed die could make a good method fail.
        """
        dice = self._read_by_every_method(tab, reports, positions)
        if not dice:
            return None
        candidates = self.methods or _rank_methods(dice)
        methods = [method for method in candidates if all(die.get(method) for die in dice)]
        if not methods:
            return None
        if methods[0] == _PIPS:
            methods = self._promote_proven_methods(methods, dice)
        if _PIPS not in methods:
            methods.append(_PIPS)  # The pips always remain as a last resort.
        self.methods = methods
        return tuple(die[methods[0]] for die in dice)

    def peek(self, tab: Tab) -> Faces | None:
        """Return all five faces, with 0 for an unreadable one, and learn nothing from them.

        Return None if the dice are gone, or if there is no method to read them by.
        """
        dice = self._read_by_every_method(tab, self.describe(tab), POSITIONS)
        if not dice:
            return None
        methods = self.methods or _rank_methods(dice)
        if not methods:
            return None
        return tuple(die.get(methods[0]) or _UNREADABLE for die in dice)

    def appearances(self, tab: Tab) -> dict[int, DieAppearance]:
        """Return how the die at each position looks."""
        markups: list[object] = [report["markup"] for report in self.describe(tab)]
        if not markups:
            # The dice are gone. A new object makes them differ from every other appearance.
            markups = [object() for _ in POSITIONS]
        faces = self.peek(tab) or [_UNREADABLE for _ in POSITIONS]
        return {
            position: DieAppearance(markup, face)
            for position, markup, face in zip(POSITIONS, markups, faces, strict=True)
        }

    def _promote_proven_methods(self, methods: list[str], dice: list[_FaceByMethod]) -> list[str]:
        """Count agreements with the pips, and move the methods that have enough to the front."""
        agreements = self.agreements_with_pips
        for die in dice:
            agreements.update(method for method in methods if die[method] == die[_PIPS])
        dice_counted = agreements[_PIPS]
        needed = max(_MIN_AGREEMENTS, _MIN_AGREEMENT_SHARE * dice_counted)
        proven = [method for method in methods if method != _PIPS and agreements[method] >= needed]
        return proven + [method for method in methods if method not in proven]

    def _read_by_every_method(
        self, tab: Tab, all_reports: list[DieReport], positions: Positions
    ) -> list[_FaceByMethod]:
        """Read the dice at these positions. No screenshot is taken if a quick method will do."""
        reports = [
            report for position, report in enumerate(all_reports, start=1) if position in positions
        ]
        pips = self.pips_by_markup
        if not self._best_method_reads(reports):
            self._count_pips(tab, [report for report in reports if not pips.get(report["markup"])])
        return [report["faces"] | {_PIPS: pips.get(report["markup"])} for report in reports]

    def _best_method_reads(self, reports: list[DieReport]) -> bool:
        """Return whether the most trusted method reads all these dice without a screenshot."""
        if not self.methods:
            return False
        return all(self.methods[0] in report["faces"] for report in reports)

    def _count_pips(self, tab: Tab, reports: list[DieReport]) -> None:
        """Take one screenshot that holds all these dice, and store the pips counted on each."""
        if not reports:
            return
        boxes = [box for report in reports for box in report["boxes"]]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        x, y = int(min(lefts)), int(min(tops))
        tab.call("hideOverlays", self.key)
        png = tab.screenshot((x, y, max(rights) - x, max(bottoms) - y))
        tab.advance_clock(0)  # This shows the overlays again.

        picture = Image.open(io.BytesIO(png))
        for report in reports:
            count = None
            for left, top, right, bottom in report["boxes"]:
                count = count_pips(picture.crop((left - x, top - y, right - x, bottom - y)))
                if count:
                    break
            self.pips_by_markup[report["markup"]] = count


def _rank_methods(dice: list[_FaceByMethod]) -> list[str]:
    """List the methods that read all these dice: the text, then the pips, then the attributes.

    A method that reads 1 2 3 4 5 has probably found the dice's positions, and one that reads five
    alike has probably found a constant. Such methods are listed only if there are no others.
    """
    complete = []
    plausible = []
    for method in dice[0]:
        faces = tuple(die.get(method) for die in dice)
        if all(faces):
            complete.append(method)
            if faces != POSITIONS and len(set(faces)) > 1:
                plausible.append(method)
    preference = {_TEXT: 0, _PIPS: 1}
    return sorted(plausible or complete, key=lambda method: preference.get(method, 2))

"""A player's moves in one tab, and what has been learnt of the page that they rest on."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from yacht_sim.daily.browser.controls import Control, among, controls_in, recognise
from yacht_sim.daily.browser.faces import Tray
from yacht_sim.daily.browser.tab import Tab
from yacht_sim.game.dice import POSITIONS, Positions

_MOST_PRESSES = 10  # between one play and the next
_PATIENCE = 0.25  # real seconds for a page to load something, before an unknown control is tried


@dataclass
class Bearings:
    """What has been learnt of a page."""

    url: str
    tray: Tray | None = None
    reroll: Control | None = None
    confirm: Control | None = None
    keeps_last: bool = False  # through a reroll
    rests_after: float = 0  # milliseconds from a reroll until its dice can be read
    scores_itself: bool = False  # a play's last roll does not wait to be confirmed
    after_last_roll: list[Control] = field(default_factory=list)
    onward: list[Control] = field(default_factory=list)  # led to a play; the last pressed first
    astray: list[Control] = field(default_factory=list)  # led nowhere, or to random dice
    fixtures: list[Control] = field(default_factory=list)  # stand by during a play


class Visit:
    def __init__(self, tab: Tab, bearings: Bearings) -> None:
        self.tab, self.bearings = tab, bearings
        self.numbers: dict[str, int] = {}  # all that were shown on the way to this play
        self.pressed: list[Control] = []  # on that way
        self._held: Positions = ()

    @property
    def tray(self) -> Tray:
        assert self.bearings.tray
        return self.bearings.tray

    def hold(self, positions: Positions) -> bool:
        """Make these the dice that the next reroll keeps."""
        taps = sorted(set(positions) ^ set(self._held))
        self._held = positions if self.bearings.keeps_last else ()
        return not taps or bool(self.tab.ask("tap", self.tray.name, taps))

    def press(self, known: Control) -> bool:
        control = recognise(known, self._controls())
        return bool(control and self.tab.ask("press", control.number))

    def go_on(self, over: Callable[[Mapping[str, int]], bool] = lambda _: False) -> bool:
        """Press on to the next play. False if none comes, or the numbers say the run is `over`."""
        self.numbers, self.pressed, self._held = {}, [], ()
        known, tried, waited = self.bearings, Counter[object](), False
        self.tab.settle()
        while len(self.pressed) < _MOST_PRESSES:
            self.numbers |= self.tab.ask("numbers")
            if over(self.numbers):
                break
            if self._in_play(controls := self._controls()):
                self.numbers |= self.tab.ask("numbers")
                others = [one for one in known.onward if not among(one, self.pressed)]
                known.onward = [*reversed(self.pressed), *others]
                return True
            screen = tuple(one.traits for one in controls if one.usable)
            # One that has worked before gets a second try: the page may not have been ready.
            tries = {one: tried[screen, one.traits] for one in controls if one.usable}
            fresh = [one for one in tries if tries[one] <= among(one, known.onward)]
            best = max(fresh, key=self._promise, default=None)
            if not waited and not (best and among(best, known.onward) and not tries[best]):
                self.tab.ask("fillBlanks")
                self.tab.settle(pause=_PATIENCE)
                waited = True
            elif best:
                tried[screen, best.traits] += 1
                self.pressed.append(best)
                self.tab.ask("press", best.number)
                self.tab.ask("frame")  # a dialog tells of its closing only then
                self.tab.settle()
                waited = False
            else:
                break
        return False

    def likeliest(self, role: str) -> list[Control]:
        """The controls that could have a role, and have no other."""
        controls, reroll = self._controls(), self.bearings.reroll
        taken = reroll and recognise(reroll, controls)
        free = (one for one in controls if one.usable and one != taken)
        return sorted(free, key=lambda one: -one.promise(role))

    def rerolls_by(self, control: Control, keep: Positions) -> bool:
        """Whether the kept dice stay and others change. If so, it learns how a play goes on."""
        known, tab, tray = self.bearings, self.tab, self.tray
        loose, standing_by = tray.looks(tab), self._controls()
        self.hold(keep)
        held = tray.looks(tab)
        rested = self.press(control) and tab.settle(tray=tray.name)
        second = tray.looks(tab)
        moved = {at for at in POSITIONS if not any(map(second[at].like, (loose[at], held[at])))}
        if not moved or moved & set(keep):
            return False
        known.reroll, known.rests_after = control, 1.2 * rested + 100
        known.fixtures = [one for one in standing_by if one.usable and not among(one, [control])]
        self.press(control)
        tab.settle(known.rests_after)
        third = tray.looks(tab)
        # Kept dice either still look kept, or look loose again, or else show it by staying put.
        known.keeps_last = all(
            second[at].markup == held[at].markup
            or (second[at].markup != loose[at].markup and second[at].like(third[at]))
            for at in keep
        )
        tab.settle()
        known.scores_itself = any(not look.like(third[at]) for at, look in tray.looks(tab).items())
        known.after_last_roll = self._controls()
        return True

    def confirms_by(self, control: Control) -> bool:
        """Whether it leads to another play."""
        known, before = self.bearings, self.tray.glance(self.tab)
        if not (self.press(control) and self.go_on()) or self.tray.glance(self.tab) == before:
            return False
        known.confirm = control
        known.fixtures = [one for one in known.fixtures if control.likeness(one) < 0.75]
        known.scores_itself |= not recognise(control, known.after_last_roll)
        return True

    def _controls(self) -> list[Control]:
        return controls_in(self.tab, self.bearings.tray.name if self.bearings.tray else "")

    def _promise(self, control: Control) -> float:
        known = self.bearings
        places = (at for at, one in enumerate(known.onward) if among(control, [one]))
        worked = next((6 + 4 / (1 + at) for at in places), 0)
        failed = sum(among(control, [one]) for one in (*known.astray, *self.pressed))
        return control.promise("start") + worked - 1.5 * failed - 3 * among(control, known.fixtures)

    def _in_play(self, controls: list[Control]) -> bool:
        """Only during a play does a tap keep a die, and another let it go."""
        known, tab = self.bearings, self.tab
        if not all(recognise(one, controls) for one in (known.reroll, known.confirm) if one):
            return False
        if known.confirm:
            return bool(tab.ask("tap", self.tray.name, [1, 1]))
        # Fresh trays, which learn nothing from dice that a dialog dims or blurs.
        for tray in map(Tray, [known.tray.name] if known.tray else tab.ask("trays")):
            faces = tray.glance(tab) or ()
            rolled = len(set(faces)) > 1  # five alike are likelier to be waiting for a first roll
            if rolled and tab.ask("tap", tray.name, [1, 1]) and tray.glance(tab) == faces:
                known.tray = known.tray or tray
                return True
        return False

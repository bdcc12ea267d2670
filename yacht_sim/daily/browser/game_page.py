"""Single moves in a game that is open in a tab: keeping dice, pressing, and reaching the next play.

`player.py` builds whole runs of a saved copy of the game from these moves. A control is anything on
the page that can be pressed, and the `PageModel` holds what has been learnt about the page.

Reaching the next play is the hard move. Menus, banners and dialogs may stand before the first play
and between plays, and we do not know them in advance. So we press the likeliest control again and
again, until the dice can be kept.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from yacht_sim.daily.browser.controls import Control, list_controls
from yacht_sim.daily.browser.dice_reader import DiceReader, DieReport
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.tab import FULL_WAIT_MS, Tab
from yacht_sim.game.dice import POSITIONS, Faces, Positions

RELEASE = "release"  # in place of a role, if a die that was kept could not be released

_MAX_PRESSES = 10  # between one play and the next
_LOADING_PAUSE = 0.25  # real seconds that the page gets to load, before we try an unknown control
_IMAGE_LOADING_PAUSE = 0.2  # real seconds

# What experience adds to a control's priority as a way to reach the next play.
_WORKED_BEFORE_BONUS = 6
_MAX_RECENCY_BONUS = 4
_FAILURE_PENALTY = 1.5
_SHOWN_DURING_PLAY_PENALTY = 3


class MissingPartError(Exception):
    """The part of the page with this role is not there, or does not work."""

    def __init__(self, role: str) -> None:
        self.role = role


class View(NamedTuple):
    """What the page shows once it has come to rest, as `look` in `web/commands.js` reports it."""

    numbers: dict[str, int]  # every one, by the keys of `web/numbers.js`
    # None unless the dice can be kept, and reroll and confirm pressed as far as they are known.
    dice_in_play: list[DieReport] | None
    leads_to_play: list[Control]  # those of the model's `leads_to_play` that can be pressed now
    was_pressed: bool = True  # False if the control that should have led here could not be pressed
    has_changed: bool = True  # False if that press did nothing


class GamePage:
    """The game in one tab. Its moves rely on `model`, and add to what that knows."""

    def __init__(self, tab: Tab, model: PageModel) -> None:
        self.tab = tab
        self.model = model
        # These three record the latest `advance_to_play`: the controls that were pressed, every
        # number that the page showed on the way, and those that it had shown by the time that the
        # run seemed to be over. Pressing on from there may wipe the total off the page.
        self.pressed: list[Control] = []
        self.numbers_shown: dict[str, int] = {}
        self.final_numbers: dict[str, int] | None = None
        self._already_kept: Positions = ()
        self._dice_reports: list[DieReport] | None = None  # if the latest move brought them

    @property
    def dice(self) -> DiceReader:
        """The page's dice, which are known once a play has been reached."""
        assert self.model.dice
        return self.model.dice

    def controls(self) -> list[Control]:
        return list_controls(self.tab, self._dice_key)

    def read_dice(self, positions: Positions = POSITIONS) -> Faces:
        """Return the faces that were just thrown at these positions."""
        reports = self._dice_reports or self.dice.describe(self.tab)
        faces = self.dice.read(self.tab, reports, positions)
        if not faces:
            self.tab.advance_clock(0, pause=_IMAGE_LOADING_PAUSE)  # A face may still be loading.
            faces = self.dice.read(self.tab, self.dice.describe(self.tab), positions)
        if not faces:
            raise MissingPartError("dice")
        return faces

    def keep(self, positions: Positions) -> bool:
        """Tap dice so that the next reroll keeps just these. Return whether every tap worked."""
        return bool(self.tab.call("tapDice", self.dice.key, self._taps_to_keep(positions)))

    def reroll(self, roll: Faces, keep: Positions, *, is_last_roll: bool = False) -> Faces:
        """Keep these positions of `roll`, throw the other dice, and return the new roll."""
        model = self.model
        assert model.reroll
        # If the game scores this roll itself, the next play will soon replace its dice.
        is_brief = is_last_roll and model.scores_last_roll_itself
        wait_ms = model.roll_duration_ms if is_brief else FULL_WAIT_MS
        releases_a_die = not set(self._already_kept) <= set(keep)
        taps = self._taps_to_keep(keep)
        result, is_up_to_date = self.tab.move(
            "reroll", self.dice.key, taps, vars(model.reroll), wait_ms
        )
        if result and "failed" in result:
            is_stuck = result["failed"] == "dice" and releases_a_die
            raise MissingPartError(RELEASE if is_stuck else result["failed"])
        self._dice_reports = result["dice"] if is_up_to_date else None
        if not is_up_to_date:
            self.tab.advance_clock(0 if is_brief else FULL_WAIT_MS)

        thrown = tuple(position for position in POSITIONS if position not in keep)
        new_roll = list(roll)
        for position, face in zip(thrown, self.read_dice(thrown), strict=True):
            new_roll[position - 1] = face
        return tuple(new_roll)

    def can_press(self, control: Control) -> bool:
        return bool(self.tab.call("canPress", vars(control), self._dice_key))

    def press(self, control: Control) -> bool:
        """Press a control that was seen earlier. Return False if it cannot be pressed now."""
        self._dice_reports = None
        was_pressed, _ = self.tab.move("press", vars(control), self._dice_key)
        return was_pressed is not False  # None means that the press led to another page.

    def press_and_look(self, control: Control) -> View:
        leads_to_play = self.model.leads_to_play
        known = self._known_page(leads_to_play)
        report, is_up_to_date = self.tab.move("pressAndLook", vars(control), known, FULL_WAIT_MS)
        if report is None:
            return self.look()
        view = _to_view(report, leads_to_play)
        if is_up_to_date:
            return view
        later = self.look()
        return later._replace(numbers=view.numbers | later.numbers, was_pressed=view.was_pressed)

    def look(self, pause: float = 0) -> View:
        """Give the page `pause` real seconds and all the time it needs on its clock, and look."""
        self.tab.advance_clock(pause=pause)
        leads_to_play = self.model.leads_to_play
        return _to_view(self.tab.call("look", self._known_page(leads_to_play), 0), leads_to_play)

    def advance_to_play(
        self,
        view: View | None = None,
        may_be_over: Callable[[Mapping[str, int]], bool] | None = None,
    ) -> bool:
        """Press controls until a play is under way, and return whether one was reached.

        `view` is what the page shows now, if that is known. Once `may_be_over` is true of the
        numbers shown, only controls that have led to a play before are tried.
        """
        self.pressed = []
        self.numbers_shown = {}
        self.final_numbers = None
        self._already_kept = ()
        guesses: set[object] = set()  # by `_press_key`
        route: list[Control] = []  # the presses that did something
        has_waited = False
        view = view or self.look()

        while len(self.pressed) < _MAX_PRESSES:
            self.numbers_shown |= view.numbers
            if self.final_numbers is None and may_be_over and may_be_over(self.numbers_shown):
                self.final_numbers = dict(self.numbers_shown)
            if self._is_in_play(view):
                self._dice_reports = view.dice_in_play
                self._remember_route(route)
                return True

            choice = next(
                (known for known in view.leads_to_play if not known.is_among(self.pressed)), None
            )
            if not choice:
                if self.final_numbers is not None:
                    return False
                if not has_waited:
                    # Before guessing, see whether the page only needs time or a nickname.
                    self.tab.call("fillEmptyFields")
                    view = self.look(pause=_LOADING_PAUSE)
                    has_waited = True
                    continue
                pressable = [control for control in self.controls() if control.pressable]
                choice = self._choose_control(pressable, guesses)
                if not choice:
                    return False
                guesses.add(_press_key(choice, pressable))
            self.pressed.append(choice)
            view = self.press_and_look(choice)
            if view.has_changed:
                route.append(choice)
            has_waited = False
        return False

    @property
    def _dice_key(self) -> str:
        return self.model.dice.key if self.model.dice else ""

    def _known_page(self, leads_to_play: list[Control]) -> dict[str, Any]:
        play_controls = [self.model.reroll, self.model.confirm]
        return {
            "diceKey": self._dice_key,
            "playControls": [vars(control) for control in play_controls if control],
            "leadsToPlay": [vars(control) for control in leads_to_play],
        }

    def _taps_to_keep(self, positions: Positions) -> list[int]:
        taps = sorted(set(positions) ^ set(self._already_kept))
        self._already_kept = positions if self.model.keeps_persist else ()
        return taps

    def _remember_route(self, route: list[Control]) -> None:
        """Put the controls that just led to a play first among those known to do so."""
        if self.final_numbers is None:  # Otherwise they may have begun a new run.
            known = self.model.leads_to_play
            older = [control for control in known if not control.is_among(route)]
            self.model.leads_to_play = [*reversed(route), *older]

    def _choose_control(self, pressable: list[Control], guesses: set[object]) -> Control | None:
        """Return the likeliest control that is still worth trying on this screen, if any."""
        candidates = [
            control for control in pressable if _press_key(control, pressable) not in guesses
        ]
        return max(candidates, key=self._priority, default=None)

    def _priority(self, control: Control) -> float:
        """Rate how likely a control is to lead to a play, by its looks and by experience."""
        rating = control.priority("start")
        for rank, known in enumerate(self.model.leads_to_play, start=1):
            if control.is_same_as(known):
                rating += _WORKED_BEFORE_BONUS + _MAX_RECENCY_BONUS / rank
                break
        failures = sum(control.is_same_as(other) for other in self.model.dead_ends + self.pressed)
        rating -= _FAILURE_PENALTY * failures
        if control.is_among(self.model.shown_during_play):
            rating -= _SHOWN_DURING_PLAY_PENALTY
        return rating

    def _is_in_play(self, view: View) -> bool:
        """Return whether the page awaits a keep. The first time it does, this finds the dice."""
        if self.model.confirm:
            return bool(view.dice_in_play)
        # With no confirm control to go by, the dice must also be seen to show a roll.
        if self.model.dice:
            return bool(view.dice_in_play) and _is_a_roll(self.dice.peek(self.tab))
        for key in self.tab.call("listDiceGroups"):
            reader = DiceReader(key)
            faces = reader.peek(self.tab)
            # Tapping the first die twice must keep it and release it, and change no face.
            can_be_kept = _is_a_roll(faces) and self.tab.call("tapDice", key, [1, 1])
            if can_be_kept and reader.peek(self.tab) == faces:
                self.model.dice = reader
                return True
        return False


def _is_a_roll(faces: Faces | None) -> bool:
    """Five alike are more likely to be waiting for the first roll than to be a Yacht."""
    return faces is not None and len(set(faces)) > 1


def _to_view(report: dict[str, Any], leads_to_play: list[Control]) -> View:
    pressable = [
        known
        for known, traits in zip(leads_to_play, report.pop("lookalikes"), strict=False)
        if traits and known.is_same_as(replace(known, traits=tuple(traits)))
    ]
    return View(**report, leads_to_play=pressable)


def _press_key(control: Control, pressable: list[Control]) -> object:
    """Identify a press by its control and its screen. A screen is known by what can be pressed."""
    screen = tuple(other.traits for other in pressable)
    return screen, control.traits

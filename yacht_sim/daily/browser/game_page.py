"""Single moves in a game that is open in a tab: keeping dice, pressing, and reaching the next play.

`player.py` builds whole runs of a saved copy of the game from these moves. A control is anything on
the page that can be pressed, and the `PageModel` holds what has been learnt about the page.

Reaching the next play is the hard move. Menus, banners and dialogs may stand before the first play
and between plays, and we do not know them in advance. So we press the likeliest control again and
again, until the dice can be kept.
"""

from collections import Counter
from collections.abc import Callable, Mapping

from yacht_sim.daily.browser.controls import Control, find_again, list_controls
from yacht_sim.daily.browser.dice_reader import DiceReader
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.tab import Tab
from yacht_sim.game.dice import Positions

_MAX_PRESSES = 10  # between one play and the next
_LOADING_PAUSE = 0.25  # real seconds that the page gets to load, before we try an unknown control

# What experience adds to a control's priority as a way to reach the next play.
_WORKED_BEFORE_BONUS = 6
_MAX_RECENCY_BONUS = 4
_FAILURE_PENALTY = 1.5
_SHOWN_DURING_PLAY_PENALTY = 3


class GamePage:
    """The game in one tab. Its moves rely on `model`, and add to what that knows."""

    def __init__(self, tab: Tab, model: PageModel) -> None:
        self.tab = tab
        self.model = model
        # These two record the latest `advance_to_play`: every number that the page showed on the
        # way, by the keys of `web/numbers.js`, and the controls that were pressed, in order.
        self.numbers_shown: dict[str, int] = {}
        self.pressed: list[Control] = []
        self._already_kept: Positions = ()

    @property
    def dice(self) -> DiceReader:
        """The page's dice, which are known once a play has been reached."""
        assert self.model.dice
        return self.model.dice

    def controls(self) -> list[Control]:
        dice_key = self.model.dice.key if self.model.dice else ""
        return list_controls(self.tab, dice_key)

    def keep(self, positions: Positions) -> bool:
        """Tap dice so that the next reroll keeps just these. Return whether every tap worked."""
        to_toggle = sorted(set(positions) ^ set(self._already_kept))
        self._already_kept = positions if self.model.keeps_persist else ()
        if not to_toggle:
            return True
        return bool(self.tab.call("tapDice", self.dice.key, to_toggle))

    def press(self, known: Control) -> bool:
        """Press a control that was seen earlier. Return False if it cannot be pressed now."""
        control = find_again(known, self.controls())
        if not control:
            return False
        return bool(self.tab.call("pressControl", control.index))

    def advance_to_play(
        self, is_run_over: Callable[[Mapping[str, int]], bool] | None = None
    ) -> bool:
        """Press controls until a play is under way, and return whether one was reached.

        Stop early if `is_run_over` is true of the numbers shown so far.
        """
        self.numbers_shown = {}
        self.pressed = []
        self._already_kept = ()
        presses: Counter[object] = Counter()  # by `_press_key`
        has_waited = False
        self.tab.advance_clock()

        while len(self.pressed) < _MAX_PRESSES:
            self._record_numbers()
            if is_run_over and is_run_over(self.numbers_shown):
                return False
            controls = self.controls()
            if self._is_in_play(controls):
                self._record_numbers()
                self._remember_route()
                return True

            pressable = [control for control in controls if control.pressable]
            choice = self._choose_control(pressable, presses)
            is_safe_choice = (
                choice is not None
                and choice.is_among(self.model.leads_to_play)
                and presses[_press_key(choice, pressable)] == 0
            )
            if not is_safe_choice and not has_waited:
                # Before guessing or giving up, see whether the page only needs time or a nickname.
                self.tab.call("fillEmptyFields")
                self.tab.advance_clock(pause=_LOADING_PAUSE)
                has_waited = True
            elif choice:
                presses[_press_key(choice, pressable)] += 1
                self._press_and_wait(choice)
                has_waited = False
            else:
                return False
        return False

    def _record_numbers(self) -> None:
        self.numbers_shown |= self.tab.call("readNumbers")

    def _remember_route(self) -> None:
        """Put the controls that just led to a play first among those known to do so."""
        older = [known for known in self.model.leads_to_play if not known.is_among(self.pressed)]
        self.model.leads_to_play = [*reversed(self.pressed), *older]

    def _press_and_wait(self, control: Control) -> None:
        self.pressed.append(control)
        self.tab.call("pressControl", control.index)
        self.tab.call("waitForFrame")  # A dialog fires its `close` event only with a real frame.
        self.tab.advance_clock()

    def _choose_control(self, pressable: list[Control], presses: Counter[object]) -> Control | None:
        """Return the likeliest control that is still worth trying on this screen, if any."""
        candidates = []
        for control in pressable:
            # A control that has worked before gets a second try: the page may not have been ready.
            tries_allowed = 2 if control.is_among(self.model.leads_to_play) else 1
            if presses[_press_key(control, pressable)] < tries_allowed:
                candidates.append(control)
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

    def _is_in_play(self, controls: list[Control]) -> bool:
        """Return whether the page awaits a keep. The first time it does, this finds the dice."""
        model = self.model
        for known in (model.reroll, model.confirm):
            if known and not find_again(known, controls):
                return False
        if model.confirm:
            return self._responds_to_taps(self.dice)

        # The page is still being discovered, so the dice get a stricter test. It uses new readers,
        # so that the model's reader learns nothing from dice that a dialog dims or blurs.
        keys = [model.dice.key] if model.dice else self.tab.call("listDiceGroups")
        for key in keys:
            reader = DiceReader(key)
            if self._are_rolled_dice(reader):
                if not model.dice:
                    model.dice = reader
                return True
        return False

    def _are_rolled_dice(self, reader: DiceReader) -> bool:
        """Return whether five elements show a roll, and can be tapped without changing it."""
        faces = reader.peek(self.tab)
        # Five alike are more likely to be waiting for the first roll than to be a Yacht.
        if not faces or len(set(faces)) == 1:
            return False
        return self._responds_to_taps(reader) and reader.peek(self.tab) == faces

    def _responds_to_taps(self, reader: DiceReader) -> bool:
        """Tap the first die twice. Only during a play does that keep it and then release it."""
        return bool(self.tab.call("tapDice", reader.key, [1, 1]))


def _press_key(control: Control, pressable: list[Control]) -> object:
    """Identify a press by its control and its screen. A screen is known by what can be pressed."""
    screen = tuple(other.traits for other in pressable)
    return screen, control.traits

"""Finding out by experiment how an unknown game page works.

yacht_sim can learn a day's dice by playing a saved copy of the game in a browser, but it must first
learn how to work the page. A control is anything there that can be pressed, and the findings go
into a `PageModel`.

There are three things to find, in order: a route from the opening screen to dice that can be kept,
the control that rerolls, and the control that confirms. A wrong press can spoil a run, so every
experiment starts in a fresh tab.
"""

import datetime as dt
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice

from yacht_sim.base.errors import SavedGameError
from yacht_sim.daily.browser.archive import SAVE_AGAIN
from yacht_sim.daily.browser.controls import Control, find_again
from yacht_sim.daily.browser.game_page import GamePage
from yacht_sim.daily.browser.opener import GameOpener
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.game.dice import POSITIONS, Faces, Positions

_MAX_ROUTES_TRIED = 6
_MAX_CONTROLS_TRIED = 6
_RANDOM_GAME_FAILURES = 4  # Leading to random dice counts against a control as this many failures.

# The two dice that are thrown can show the same faces again, and then a real reroll seems to do
# nothing. So if no control passes with the first of these keeps, all are tried again with the
# second.
_TRIAL_KEEPS = ((1, 2, 3), (3, 4, 5))

# A later roll may take a little longer than the one that was timed.
_ROLL_DURATION_FACTOR = 1.2
_ROLL_DURATION_MARGIN_MS = 100

_CONFIRM_SIMILARITY = 0.75  # A control this similar to the confirm control is taken to be it.


def discover_page(opener: GameOpener, moment: dt.datetime) -> PageModel:
    """Return a model of the game's page, with its dice and its controls found.

    The three searches are made on the three days after `moment`, which also shows whether the
    game takes its dice from the clock.
    """
    day = dt.timedelta(days=1)
    model, first_days_roll = _find_route_to_dice(opener, moment + day)
    reroll_trials = [partial(_try_as_reroll, keep=keep) for keep in _TRIAL_KEEPS]
    second_days_roll = _find_control(opener, model, moment + 2 * day, "reroll", reroll_trials)
    third_days_roll = _find_control(opener, model, moment + 3 * day, "confirm", [_try_as_confirm])
    if first_days_roll == second_days_roll == third_days_roll:
        raise SavedGameError(
            "it deals the same dice whatever the clock says, so it cannot show any given day. "
            "Type a run in place of it, and calibrate on that."
        )
    return model


def _find_route_to_dice(opener: GameOpener, moment: dt.datetime) -> tuple[PageModel, Faces]:
    """Return a model that knows how to reach the daily game, and that game's first roll.

    A route counts only if it gives the same roll twice, since a site may also have a practice mode
    with random dice. Each attempt avoids the controls that earlier attempts pressed in vain.
    """
    dead_ends: list[Control] = []
    screenshots_without_dice: list[bytes] = []
    lacks_scripts = False
    found_random_dice = False

    for url in islice(cycle(opener.archive.pages), _MAX_ROUTES_TRIED):
        model = PageModel(url, dead_ends=dead_ends)
        with opener.open(model, moment) as page:
            first_roll = page.dice.peek(page.tab) if page.advance_to_play() else None
            if not first_roll:
                if not screenshots_without_dice:  # The first failure is the one that is reported.
                    lacks_scripts = page.tab.lacks_scripts
                screenshots_without_dice.append(page.tab.screenshot())
                dead_ends += page.pressed
                continue
        with opener.open_at_first_roll(model, moment) as page:
            if page.dice.peek(page.tab) == first_roll:
                return model, first_roll
        found_random_dice = True
        if page.pressed:
            dead_ends += [page.pressed[-1]] * _RANDOM_GAME_FAILURES

    if found_random_dice:
        raise SavedGameError(
            "it deals other dice each time that it is opened, so no day can be planned. If "
            "the daily game has a button of its own, name it, as --control start=TEXT"
        )
    if lacks_scripts:
        raise SavedGameError(f"the game's scripts are not all in it. {SAVE_AGAIN}")
    raise opener.not_found_error("dice", screenshots_without_dice[0])


def _find_control(
    opener: GameOpener,
    model: PageModel,
    moment: dt.datetime,
    role: str,
    trials: Sequence[Callable[[GamePage, Control], bool]],
) -> Faces:
    """Put the likeliest controls for a role through each trial, until one passes.

    The trial that is passed records the control in the model. Return the day's first roll.
    """
    for passes_trial in trials:
        for rank in range(_MAX_CONTROLS_TRIED):
            with opener.open_at_first_roll(model, moment) as page:
                first_roll = opener.read_dice(page)
                candidates = _rank_candidates(page, role)
                if rank < len(candidates) and passes_trial(page, candidates[rank]):
                    return first_roll
    with opener.open_at_first_roll(model, moment) as page:
        raise opener.not_found_error(role, page.tab.screenshot())


def _rank_candidates(page: GamePage, role: str) -> list[Control]:
    """List the controls that could have a role, the likeliest first."""
    controls = page.controls()
    reroll = find_again(page.model.reroll, controls) if page.model.reroll else None
    candidates = [control for control in controls if control.pressable and control != reroll]
    return sorted(candidates, key=lambda control: control.priority(role), reverse=True)


def _try_as_reroll(page: GamePage, control: Control, keep: Positions) -> bool:
    """Keep some dice and press a control. It rerolls if those dice stay and others change.

    If it does, press it once more to learn how the rest of a play goes, and update the model.
    """
    model, tab, dice = page.model, page.tab, page.dice
    first_roll = dice.appearances(tab)
    controls_during_play = page.controls()
    page.keep(keep)
    first_roll_kept = dice.appearances(tab)
    time_to_rest = tab.advance_clock(dice_key=dice.key) if page.press(control) else 0
    second_roll = dice.appearances(tab)

    changed = {
        position
        for position in POSITIONS
        if not second_roll[position].resembles(first_roll[position])
        and not second_roll[position].resembles(first_roll_kept[position])
    }
    if not changed or not changed.isdisjoint(keep):
        return False
    model.reroll = control
    model.roll_duration_ms = _ROLL_DURATION_FACTOR * time_to_rest + _ROLL_DURATION_MARGIN_MS
    model.shown_during_play = [
        other for other in controls_during_play if other.pressable and not other.is_same_as(control)
    ]

    page.press(control)
    tab.advance_clock(model.roll_duration_ms)
    third_roll = dice.appearances(tab)

    def stayed_kept(position: int) -> bool:
        die = second_roll[position]
        if die.markup == first_roll_kept[position].markup:
            return True
        if die.markup == first_roll[position].markup:
            return False
        # It looks neither kept nor released, so go by whether the next reroll left it alone.
        return die.resembles(third_roll[position])

    model.keeps_persist = all(stayed_kept(position) for position in keep)

    # If the dice change again with nothing pressed, the game has gone on to the next play.
    tab.advance_clock()
    later = dice.appearances(tab)
    model.scores_last_roll_itself = any(
        not later[position].resembles(third_roll[position]) for position in POSITIONS
    )
    model.controls_after_last_roll = page.controls()
    return True


def _try_as_confirm(page: GamePage, control: Control) -> bool:
    """Press a control. It confirms if a play with other dice follows; then update the model."""
    model = page.model
    roll_before = page.dice.peek(page.tab)
    if not page.press(control) or not page.advance_to_play():
        return False
    if page.dice.peek(page.tab) == roll_before:
        return False
    model.confirm = control
    model.shown_during_play = [
        other
        for other in model.shown_during_play
        if control.similarity(other) < _CONFIRM_SIMILARITY
    ]
    if not find_again(control, model.controls_after_last_roll):
        model.scores_last_roll_itself = True
    return True

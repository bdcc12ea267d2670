"""Finding out by experiment how an unknown game page works.

yacht_sim can learn a day's dice by playing a saved copy of the game in a browser, but it must first
learn how to work the page. A control is anything there that can be pressed, and the findings go
into a `PageModel`.

There are four things to find, in order: a route from the opening screen to dice that can be kept,
the control that rerolls, the control that confirms, and how many rerolls a play allows. A wrong
press can spoil a run, so every experiment starts in a fresh tab. And a roll can mislead, as when a
reroll brings the same faces again, so every experiment has a new date.
"""

import datetime as dt
from collections.abc import Callable, Iterator
from itertools import cycle, islice

from yacht_sim.base.errors import SavedGameError
from yacht_sim.daily.browser.controls import Control
from yacht_sim.daily.browser.dice_reader import DieAppearance
from yacht_sim.daily.browser.game_page import GamePage, MissingPartError
from yacht_sim.daily.browser.offline_site import Gap
from yacht_sim.daily.browser.opener import NEEDS_MISSING_REPLY, GameOpener
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.limits import MAX_REROLLS

# A second visit is this much later, so that dice which are seeded by the time will differ.
SOME_MINUTES = dt.timedelta(seconds=123.456)

_MAX_ROUTES_TRIED = 6
_MAX_CONTROLS_TRIED = 6
_ROUNDS_OF_TRIALS = 3  # for the controls, and for counting rerolls
_RANDOM_GAME_FAILURES = 4  # Leading to random dice counts against a control as this many failures.
_TRIAL_KEEP = (1, 2)
_COUNTING_KEEP = (4, 5)  # other dice, which show whether kept ones move to the front

# A later roll may take a little longer than the one that was timed.
_ROLL_DURATION_FACTOR = 1.2
_ROLL_DURATION_MARGIN_MS = 100

_CONFIRM_SIMILARITY = 0.75  # A control this similar to the confirm control is taken to be it.


class _NoDailyDiceError(SavedGameError):
    """No route was found to dice that are the same at each visit."""


def discover_page(opener: GameOpener, moments: Iterator[dt.datetime]) -> PageModel:
    """Return a model of the game's page. `moments` must each be on a date of their own."""
    try:
        model, first_roll = _find_route_to_dice(opener, moments)
    except _NoDailyDiceError:
        if Gap.OTHER_REPLY in opener.gaps and _works_with_stand_ins(opener, moments):
            raise SavedGameError(NEEDS_MISSING_REPLY) from None
        raise
    second_days_roll = _find_control(opener, model, moments, "reroll", _try_as_reroll)
    third_days_roll = _find_control(opener, model, moments, "confirm", _try_as_confirm)
    if first_roll == second_days_roll == third_days_roll:
        raise _same_dice_error(opener, model, next(moments))
    _find_reroll_count(opener, model, moments)
    return model


def _find_route_to_dice(
    opener: GameOpener, moments: Iterator[dt.datetime], *, use_stand_ins: bool = False
) -> tuple[PageModel, Faces]:
    """Return a model that knows how to reach the daily game, and that game's first roll.

    A route counts only if it gives the same roll twice, since a site may also have a practice mode
    with random dice. Each attempt avoids the controls that earlier attempts pressed in vain.
    """
    dead_ends: list[Control] = []
    first_failure = None
    found_random_dice = False

    page_numbers = cycle(range(len(opener.archive.pages)))
    for page_number, moment in islice(zip(page_numbers, moments, strict=False), _MAX_ROUTES_TRIED):
        model = PageModel(page_number, dead_ends=dead_ends)
        with opener.open(model, moment, use_stand_ins=use_stand_ins) as page:
            first_roll = page.dice.peek(page.tab) if page.advance_to_play() else None
            if not first_roll:
                first_failure = first_failure or (page.tab.screenshot(), page.tab.site.gaps)
                dead_ends += page.pressed
                continue
        later = moment + SOME_MINUTES
        with opener.open_at_first_roll(model, later, use_stand_ins=use_stand_ins) as page:
            if page.dice.peek(page.tab) == first_roll:
                return model, first_roll
        found_random_dice = True
        if page.pressed:
            dead_ends += [page.pressed[-1]] * _RANDOM_GAME_FAILURES

    if found_random_dice or not first_failure:
        raise _NoDailyDiceError(
            "it deals other dice each time that it is opened, so no day can be planned. If "
            "the daily game has a button of its own, name it, as --control start=TEXT"
        )
    raise _NoDailyDiceError(str(opener.not_found_error("dice", *first_failure)))


def _works_with_stand_ins(opener: GameOpener, moments: Iterator[dt.datetime]) -> bool:
    """Return whether the dice appear once unrecorded requests get the replies to similar ones."""
    try:
        _find_route_to_dice(opener, moments, use_stand_ins=True)
    except _NoDailyDiceError:
        return False
    return True


def _same_dice_error(opener: GameOpener, model: PageModel, moment: dt.datetime) -> SavedGameError:
    with opener.open_at_first_roll(model, moment) as page:
        if page.tab.call("hasStartedWorker"):
            cause = "It seems to read the date in a web worker, whose clock yacht_sim cannot set"
        else:
            cause = "It may get its date or its dice from its server"
    return SavedGameError(
        f"it dealt the same dice on every date that was tried. {cause}, so a saved copy cannot "
        "show any given day. Type a run in place of it, and calibrate on that."
    )


def _find_control(
    opener: GameOpener,
    model: PageModel,
    moments: Iterator[dt.datetime],
    role: str,
    passes_trial: Callable[[GamePage, Control], bool],
) -> Faces:
    """Try the likeliest controls for a role until one passes, and return that day's first roll.

    The trial that is passed records the control in the model.
    """
    for _ in range(_ROUNDS_OF_TRIALS):
        for rank in range(_MAX_CONTROLS_TRIED):
            with opener.open_at_first_roll(model, next(moments)) as page:
                first_roll = page.read_dice()
                candidates = _rank_candidates(page, role)
                if rank < len(candidates) and passes_trial(page, candidates[rank]):
                    return first_roll
            if rank + 1 >= len(candidates):
                break
    with opener.open_at_first_roll(model, next(moments)):
        raise MissingPartError(role)


def _rank_candidates(page: GamePage, role: str) -> list[Control]:
    """List the controls that could have a role, the likeliest first."""
    candidates = [control for control in page.controls() if control.pressable]
    if page.model.reroll and candidates:
        candidates.remove(max(candidates, key=page.model.reroll.similarity))
    return sorted(candidates, key=lambda control: control.priority(role), reverse=True)


def _is_reroll(
    before: dict[int, DieAppearance],
    while_kept: dict[int, DieAppearance],
    after: dict[int, DieAppearance],
    keep: Positions,
) -> bool:
    """Return whether the kept dice have stayed, and some of the others have changed."""
    changed = {
        position
        for position in POSITIONS
        if not after[position].resembles(before[position])
        and not after[position].resembles(while_kept[position])
    }
    return bool(changed) and changed.isdisjoint(keep)


def _try_as_reroll(page: GamePage, control: Control) -> bool:
    """Keep some dice and press a control. If it rerolls, update the model."""
    model, tab, dice = page.model, page.tab, page.dice
    first_roll = dice.appearances(tab)
    controls_during_play = page.controls()
    page.keep(_TRIAL_KEEP)
    first_roll_kept = dice.appearances(tab)
    time_to_rest = tab.advance_clock(dice_key=dice.key) if page.press(control) else 0
    second_roll = dice.appearances(tab)
    if not _is_reroll(first_roll, first_roll_kept, second_roll, _TRIAL_KEEP):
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

    model.keeps_persist = all(stayed_kept(position) for position in _TRIAL_KEEP)
    return True


def _try_as_confirm(page: GamePage, control: Control) -> bool:
    """Press a control. It confirms if a play with other dice follows; then update the model."""
    model = page.model
    roll_before = page.dice.peek(page.tab)
    leads_to_play = model.leads_to_play
    view = page.press_and_look(control)
    has_next_play = view.was_pressed and page.advance_to_play(view)
    if not has_next_play or page.dice.peek(page.tab) == roll_before:
        model.leads_to_play = leads_to_play  # What closed a help dialog leads to no new play.
        return False
    model.confirm = control
    model.shown_during_play = [
        other
        for other in model.shown_during_play
        if control.similarity(other) < _CONFIRM_SIMILARITY
    ]
    return True


def _find_reroll_count(
    opener: GameOpener, model: PageModel, moments: Iterator[dt.datetime]
) -> None:
    """Count a play's rerolls on one date after another, until two counts agree."""
    counts = []
    for moment in islice(moments, _ROUNDS_OF_TRIALS + 1):
        with opener.open_at_first_roll(model, moment) as page:
            count, scores_itself = _reroll_to_the_end(page)
        model.scores_last_roll_itself |= scores_itself
        if count and count in counts:
            model.rerolls = count
            return
        counts.append(count)
    if not any(counts):
        raise SavedGameError(
            "its dice seem to change places when some are kept. yacht_sim can plan only a game "
            "whose dice stay where they are. For advice roll by roll, run 'yacht-sim play "
            "--follow' beside the real game."
        )
    with opener.open_at_first_roll(model, next(moments)):
        raise MissingPartError("reroll")


def _reroll_to_the_end(page: GamePage) -> tuple[int, bool]:
    """Reroll for as long as that works. Return how often, and whether the game then scored."""
    model, tab, dice = page.model, page.tab, page.dice
    assert model.reroll
    assert model.confirm
    roll = dice.appearances(tab)
    for count in range(MAX_REROLLS):
        if not page.can_press(model.reroll) or not page.keep(_COUNTING_KEEP):
            return count, False
        roll_kept = dice.appearances(tab)
        page.press(model.reroll)
        tab.advance_clock(model.roll_duration_ms)
        landed = dice.appearances(tab)
        if not _is_reroll(roll, roll_kept, landed, _COUNTING_KEEP):
            return count, False
        # If the dice change again with nothing pressed, the game has gone on to the next play.
        tab.advance_clock()
        roll = dice.appearances(tab)
        have_changed = any(not roll[position].resembles(landed[position]) for position in POSITIONS)
        if have_changed or not page.can_press(model.confirm):
            return count + 1, True
    return MAX_REROLLS, False

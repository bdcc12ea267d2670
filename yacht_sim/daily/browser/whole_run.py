"""Making every move of one run in a game that is open at its first roll.

Each play is noted on a `Scoreboard`, with the numbers that the page showed after it.
"""

from functools import partial

from yacht_sim.daily.browser.game_page import GamePage, MissingPartError
from yacht_sim.daily.browser.interpretations import (
    ShownPlay,
)
from yacht_sim.daily.browser.keeps import Keeps
from yacht_sim.daily.browser.scoreboard import Scoreboard
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.rules import Rules

# The game may allow more plays in a stage than the rules do, and we want to see its whole run.
_EXTRA_PLAYS_PER_STAGE = 2
_EXTRA_STAGES = 4


def play_to_the_end(page: GamePage, rules: Rules, keeps: Keeps) -> Scoreboard:
    """Play for as long as the page offers plays, even if the rules say that the run is over."""
    model = page.model
    assert model.confirm
    scoreboard = Scoreboard(rules, model.score_keys)
    opening_roll = first_roll = page.read_dice()
    for _ in range((rules.stages + _EXTRA_STAGES) * (rules.plays + _EXTRA_PLAYS_PER_STAGE)):
        rolls, keeps_made = _make_rolls(page, first_roll, rules, scoreboard, keeps)
        is_last_roll = len(keeps_made) == model.rerolls
        view = None
        if not (is_last_roll and model.scores_last_roll_itself):
            view = page.press_and_look(model.confirm)
            # After the last roll some pages show another control, which is then found on the way.
            if not (view.was_pressed or is_last_roll):
                raise MissingPartError("confirm")

        may_be_over = partial(scoreboard.may_end_run, rolls, keeps_made)
        goes_on = page.advance_to_play(view, may_be_over)
        if goes_on:
            first_roll = page.read_dice()
            # After the end, we may have pressed "Play again", or the last dice may still respond.
            if first_roll in (opening_roll, rolls[-1]):
                play = ShownPlay(rolls, keeps_made, page.numbers_shown)
                goes_on = page.final_numbers is None and scoreboard.must_go_on_after(play)
        numbers = page.numbers_shown if goes_on else page.final_numbers or page.numbers_shown
        scoreboard.add_play(ShownPlay(rolls, keeps_made, numbers))
        if not goes_on:
            break
    return scoreboard


def _make_rolls(
    page: GamePage, first_roll: Faces, rules: Rules, scoreboard: Scoreboard, keeps: Keeps
) -> tuple[tuple[Faces, ...], tuple[Positions, ...]]:
    """Keep and reroll until the hand is to be scored, and return the play's rolls and keeps."""
    rolls = [first_roll]
    keeps_made: list[Positions] = []
    while len(keeps_made) < min(rules.rerolls, page.model.rerolls):
        runs = scoreboard.possible_runs(rolls, keeps_made)
        # With no possible run, the game has left the rules. We play on only to find out how.
        keep = keeps(runs) if runs else ()
        if keep == POSITIONS:
            break
        keeps_made.append(keep)
        is_last_roll = len(keeps_made) == page.model.rerolls
        rolls.append(page.reroll(rolls[-1], keep, is_last_roll=is_last_roll))
    return tuple(rolls), tuple(keeps_made)

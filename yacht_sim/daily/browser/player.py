"""Playing whole runs in a saved game, as a person would: read the dice, keep, reroll, confirm.

A saved game is a copy of the game's site, held in an `Archive`. Playing it with the clock set to
some date shows that date's dice, with no need to know how the game computes them.

A player starts its browser when it first needs it, and the caller closes it:

    player = Player(archive, names={}, screenshot=Path("screenshot.png"))
    try:
        runs = player.play(moment, rules, keeps)
    finally:
        player.browser.close()
"""

import datetime as dt
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeAlias

from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser
from yacht_sim.daily.browser.controls import Control
from yacht_sim.daily.browser.discovery import discover_page
from yacht_sim.daily.browser.game_page import GamePage
from yacht_sim.daily.browser.interpretations import ShownPlay
from yacht_sim.daily.browser.keeps import Keeps
from yacht_sim.daily.browser.opener import GameOpener, PartNotFoundError
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.scoreboard import GameDiffersError, Scoreboard
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules

# Given the rolls and keeps of the play so far, it returns the next keep. Keeping all five confirms.
_ChooseKeep: TypeAlias = Callable[[list[Faces], list[Positions]], Positions]

# The game may allow more plays in a stage than the rules do, and we want to see its whole run.
_EXTRA_PLAYS_PER_STAGE = 2
# Discovery uses three days, so a second discovery starts this much later in order to see new dice.
_REDISCOVERY_OFFSET = dt.timedelta(days=3)


class Player:
    """Plays one saved game. It learns how the page works the first time that it is used.

    `names` holds the text or CSS selector by which the user pointed out parts of the page, by role.
    When something goes wrong, a picture of the page is saved at `screenshot`.
    """

    def __init__(self, archive: Archive, names: Mapping[str, str], screenshot: Path) -> None:
        self.browser = Browser()
        self._opener = GameOpener(self.browser, archive, names, screenshot)
        self._model: PageModel | None = None
        self._scoreboards: dict[Rules, Scoreboard] = {}

    def play(self, moment: dt.datetime, rules: Rules, keeps: Keeps) -> list[Run]:
        """Play a whole run with the game's clock set to `moment`, keeping what `keeps` chooses.

        The result is usually one run. If the run was lost before the page showed which relic came
        last, there is a run for each relic that it could have been.

        Raises `GameDiffersError` if the game does not follow the rules.
        """
        model = self._page_model(moment)
        try:
            return self._play_run(model, moment, rules, keeps)
        except (PartNotFoundError, GameDiffersError):
            if self._opener.slow_mode:
                raise
        # We may have misread the page by going too fast. Learn it again, and try once more slowly.
        self._opener.slow_mode = True
        self._scoreboards = {}
        self._model = discover_page(self._opener, moment + _REDISCOVERY_OFFSET)
        return self._play_run(self._model, moment, rules, keeps)

    def read_first_rolls(self, moment: dt.datetime) -> tuple[Faces, ...]:
        """Return the first roll at `moment`, and the roll that follows if no die is kept.

        Ten dice are enough to tell whether two moments fall in the same one of the game's days.
        """
        with self._opener.open_at_first_roll(self._page_model(moment), moment) as page:
            first_roll = self._opener.read_dice(page)
            return first_roll, self._reroll(page, first_roll, keep=(), is_last_roll=False)

    def _page_model(self, moment: dt.datetime) -> PageModel:
        if self._model is None:
            self._model = discover_page(self._opener, moment)
        return self._model

    def _play_run(
        self, model: PageModel, moment: dt.datetime, rules: Rules, keeps: Keeps
    ) -> list[Run]:
        scoreboard = self._scoreboards.setdefault(rules, Scoreboard(rules))
        scoreboard.start_run()

        def choose_keep(rolls: list[Faces], keeps_made: list[Positions]) -> Positions:
            runs = scoreboard.possible_runs(rolls, keeps_made)
            # With no possible run, the game has left the rules. We play on only to find out how.
            return keeps(runs) if runs else ()

        with self._opener.open_at_first_roll(model, moment) as page:
            opening_roll = self._opener.read_dice(page)
            first_roll = opening_roll
            for _ in range(rules.stages * (rules.plays + _EXTRA_PLAYS_PER_STAGE)):
                rolls, keeps_made = self._play_hand(page, first_roll, rules.rerolls, choose_keep)
                has_next_play = page.advance_to_play(
                    is_run_over=partial(scoreboard.would_end_run, rolls, keeps_made)
                )
                scoreboard.add_play(ShownPlay(rolls, keeps_made, page.numbers_shown))
                if not has_next_play:
                    if scoreboard.expects_more_plays() and not scoreboard.is_over_by_other_rules():
                        raise self._opener.not_found_error("start", page.tab.screenshot())
                    break
                first_roll = self._opener.read_dice(page)
                if first_roll == opening_roll and not scoreboard.expects_more_plays():
                    break  # The run had ended, and what we pressed was "Play again".
            return scoreboard.finish_run(
                save_screenshot=lambda: self._opener.save_screenshot(page.tab.screenshot())
            )

    def _play_hand(
        self, page: GamePage, first_roll: Faces, rerolls: int, choose_keep: _ChooseKeep
    ) -> tuple[tuple[Faces, ...], tuple[Positions, ...]]:
        """Make one play, from its first roll to its confirm, and return its rolls and keeps."""
        model = page.model
        rolls = [first_roll]
        keeps: list[Positions] = []
        while len(keeps) < rerolls:
            keep = choose_keep(rolls, keeps)
            if len(keep) == len(POSITIONS):
                break
            keeps.append(keep)
            rolls.append(self._reroll(page, rolls[-1], keep, is_last_roll=len(keeps) == rerolls))

        if len(keeps) < rerolls:
            self._press(page, model.confirm, "confirm")
        elif model.confirm and not model.scores_last_roll_itself:
            # This press may fail, as some pages show another control after the last roll. That
            # one is then found on the way to the next play.
            page.press(model.confirm)
        return tuple(rolls), tuple(keeps)

    def _reroll(self, page: GamePage, roll: Faces, keep: Positions, is_last_roll: bool) -> Faces:
        """Keep these positions of `roll`, throw the other dice, and return the new roll."""
        if not page.keep(keep):
            raise self._opener.not_found_error("dice", page.tab.screenshot())
        self._press(page, page.model.reroll, "reroll")
        if is_last_roll and page.model.scores_last_roll_itself:
            # Wait only until the dice land, because the next play will soon replace them.
            page.tab.advance_clock(page.model.roll_duration_ms)
        else:
            page.tab.advance_clock()

        thrown = tuple(position for position in POSITIONS if position not in keep)
        new_roll = list(roll)
        for position, face in zip(thrown, self._opener.read_dice(page, thrown), strict=True):
            new_roll[position - 1] = face
        return tuple(new_roll)

    def _press(self, page: GamePage, control: Control | None, role: str) -> None:
        if not control or not page.press(control):
            raise self._opener.not_found_error(role, page.tab.screenshot())

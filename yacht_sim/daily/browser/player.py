"""Playing whole runs in a saved game, as a person would: read the dice, keep, reroll, confirm.

A saved game is a copy of the game's site, held in an `Archive`. Playing it with the clock set to
some date shows that date's dice, with no need to know how the game computes them.

A player starts its browser when it first needs it, and the caller closes it:

    player = Player(archive, names={}, screenshot=Path("screenshot.png"))
    try:
        played = player.play(moment, rules, keeps)
    finally:
        player.close()
"""

import datetime as dt
import threading
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from yacht_sim.base.errors import SavedGameError
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser, BrowserStalledError
from yacht_sim.daily.browser.discovery import discover_page
from yacht_sim.daily.browser.game_page import GamePage, MissingPartError
from yacht_sim.daily.browser.interpretations import (
    Interpretation,
    ShownPlay,
    apply_play,
    apply_rolls,
)
from yacht_sim.daily.browser.keeps import Keeps
from yacht_sim.daily.browser.offline_site import Gap
from yacht_sim.daily.browser.opener import GameOpener, PartNotFoundError
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.rule_checks import checks_passed
from yacht_sim.daily.browser.rule_differences import explain_difference, find_fitting_rules
from yacht_sim.daily.browser.scoreboard import Scoreboard, proven_keys
from yacht_sim.daily.evidence.verdict import ScoringDispute
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules, same_game

Result = TypeVar("Result")

# The game may allow more plays in a stage than the rules do, and we want to see its whole run.
_EXTRA_PLAYS_PER_STAGE = 2
_EXTRA_STAGES = 4
# A page is learnt on the dates from this one on, so that a file works in the same way every day.
_FIRST_DISCOVERY_MOMENT = dt.datetime(2027, 2, 1, 12, tzinfo=dt.UTC)
_SLOW_PAUSE = 0.06  # real seconds before each look at a page that has been misread
_SECONDS_AFTER_A_STALL = 60
_MAX_RUNS_KEPT = 12  # for testing other rules on

_NAME_THE_TOTAL = "If a total is there, name it by its label or a selector, as --control total=NAME"


class PlayedRun(NamedTuple):
    # Usually one. If the page never showed which relic came, there is a run for each possibility.
    possible_runs: list[Run]
    checks: set[str]  # those of `rule_checks` that the run has passed


class GameDiffersError(Exception):
    """The game does not follow the rules.

    `run` is the run as far as it did follow them, and `dispute` says what happened next.
    `game_rules` are other rules that fit all that was seen, if any were found.
    """

    def __init__(self, run: Run, dispute: ScoringDispute, game_rules: Rules | None) -> None:
        self.run = run
        self.dispute = dispute
        self.game_rules = game_rules


class Player:
    """Plays one saved game, from any number of threads at once.

    `names` holds the text or CSS selector by which the user pointed out parts of the page, by role.
    When something goes wrong, a picture of the page is saved at `screenshot`. Unless it is given a
    `model` of the page, the player learns one when it is first used.
    """

    def __init__(
        self,
        archive: Archive,
        names: Mapping[str, str],
        screenshot: Path,
        model: PageModel | None = None,
    ) -> None:
        self._browser = Browser()
        self.model = model
        self._opener = GameOpener(self._browser, archive, names, screenshot)
        self._discovery_lock = threading.Lock()
        self._discovery_moments = (
            _FIRST_DISCOVERY_MOMENT + dt.timedelta(days=days) for days in count()
        )
        self._runs_shown: list[list[ShownPlay]] = []

    @property
    def has_lacked_replies(self) -> bool:
        """Whether the page has made a request to which only a similar one was recorded."""
        return Gap.OTHER_REPLY in self._opener.gaps

    def explore_page(self) -> PageModel:
        """Return the model of the page, learning it first if need be."""
        return self._visit(lambda model: model)

    def play(
        self,
        moment: dt.datetime,
        rules: Rules,
        keeps: Keeps,
        *,
        game_rules: Rules | None = None,
        use_stand_ins: bool = False,
    ) -> PlayedRun:
        """Play a whole run with the game's clock set to `moment`, keeping what `keeps` chooses.

        Raises `GameDiffersError` if the game does not follow `rules`. `game_rules` are those that
        it is believed to follow. `use_stand_ins` is as for `GameOpener.open`.
        """

        def play_run(model: PageModel) -> PlayedRun:
            opened = self._opener.open_at_first_roll(model, moment, use_stand_ins=use_stand_ins)
            with opened as page:
                scoreboard = _play_to_the_end(page, rules, keeps)
                return self._judge(page, scoreboard, rules, game_rules or rules)

        return self._visit(play_run)

    def prepare(self, moment: dt.datetime) -> None:
        """Start to load the game for a run at `moment`, while other work goes on."""
        if self.model:
            self._opener.prepare(self.model, moment)

    def discard_prepared(self, moment: dt.datetime) -> None:
        self._opener.discard_prepared(moment)

    def close(self) -> None:
        """Stop the browser. It starts again if it is needed."""
        self._opener.discard_prepared()
        self._browser.close()

    def read_first_rolls(self, moment: dt.datetime) -> tuple[Faces, ...]:
        """Return the first roll at `moment`, and the roll that follows if no die is kept.

        Ten dice are enough to tell whether two moments fall in the same one of the game's days.
        """

        def read(model: PageModel) -> tuple[Faces, ...]:
            with self._opener.open_at_first_roll(model, moment) as page:
                first_roll = page.read_dice()
                return first_roll, page.reroll(first_roll, (), is_last_roll=model.rerolls == 1)

        return self._visit(read)

    def _visit(self, action: Callable[[PageModel], Result]) -> Result:
        """Do something in the game. If the browser stalls, try once more with more patience."""
        try:
            return self._visit_relearning(action)
        except BrowserStalledError:
            self._opener.pace = self._opener.pace._replace(max_wait=_SECONDS_AFTER_A_STALL)
        try:
            return self._visit_relearning(action)
        except BrowserStalledError as error:
            raise SavedGameError(
                f"{error}, at the second try too. If this computer is busy, try again when it is "
                "less so. Otherwise check that the game works in your own browser."
            ) from None

    def _visit_relearning(self, action: Callable[[PageModel], Result]) -> Result:
        """If the page seems to be misread, learn it again on other dates, and go more slowly."""
        model = self.model
        try:
            model = model or self._discover(in_place_of=None)
            return action(model)
        except PartNotFoundError:
            pass
        except GameDiffersError as error:
            if error.game_rules:
                raise
        usual_pace = self._opener.pace
        self._opener.pace = usual_pace._replace(min_pause=_SLOW_PAUSE)
        try:
            return action(self._discover(in_place_of=model))
        except (PartNotFoundError, GameDiffersError):
            self._opener.pace = usual_pace  # Going slowly did not help.
            raise

    def _discover(self, in_place_of: PageModel | None) -> PageModel:
        with self._discovery_lock:
            if self.model is None or self.model is in_place_of:  # or another thread has done it
                self.model = discover_page(self._opener, self._discovery_moments)
                self._runs_shown = []
            return self.model

    def _judge(
        self, page: GamePage, scoreboard: Scoreboard, rules: Rules, game_rules: Rules
    ) -> PlayedRun:
        """Return the run that the page showed, or raise an error that says why there is none."""
        if endings := scoreboard.finished_runs():
            if all(ending.has_total for ending in endings):
                self._runs_shown = [scoreboard.plays, *self._runs_shown][:_MAX_RUNS_KEPT]
            return _to_played_run(page.model, scoreboard, endings, page_stopped=True)

        runs_shown = [scoreboard.plays, *self._runs_shown]
        guesses = dict.fromkeys([game_rules, rules, Rules()])
        fitting = find_fitting_rules(
            [guess.replace(rerolls=page.model.rerolls) for guess in guesses], runs_shown
        )
        # If these very rules fit, they do so only by ignoring numbers that are known to matter.
        if fitting and not same_game(fitting, rules.replace(rerolls=page.model.rerolls)):
            self._runs_shown = runs_shown
            run, play, reason = explain_difference(rules, fitting, scoreboard.plays)
            dispute = ScoringDispute(play.stage, play.number, None, reason)
            raise GameDiffersError(run, dispute, fitting)
        if endings := scoreboard.runs_won_earlier():  # What followed was some other run.
            return _to_played_run(page.model, scoreboard, endings, page_stopped=False)
        if scoreboard.expects_more_plays():
            raise MissingPartError("start")

        screenshot = self._opener.point_to_screenshot(page.tab.screenshot())
        last_run = scoreboard.last_run_with_total_shown()
        if last_run is None:
            raise PartNotFoundError(
                "yacht_sim could not read the run's total, so it cannot check a plan: no number on "
                f"the last screen is one that the run could have scored.{screenshot} "
                f"{_NAME_THE_TOTAL}."
            )
        shown = scoreboard.plays[len(last_run.plays)]
        play = apply_play(last_run, shown.rolls, shown.keeps).plays[-1]
        reason = (
            f"the rules make the total {play.total:,}, the page's running total differs, and no "
            f"setting that was tried fits.{screenshot}"
        ).removesuffix(".")
        dispute = ScoringDispute(play.stage, play.number, None, reason)
        raise GameDiffersError(apply_rolls(last_run, shown.rolls[:1], ()), dispute, None)


def _to_played_run(
    model: PageModel, scoreboard: Scoreboard, endings: list[Interpretation], *, page_stopped: bool
) -> PlayedRun:
    has_keys_to_learn = model.score_keys is None or model.score_keys.newest_relic is None
    if has_keys_to_learn and len(endings) == 1 and endings[0].run.won:
        model.score_keys = proven_keys(endings[0])
    checks = [checks_passed(end, scoreboard.plays, page_stopped=page_stopped) for end in endings]
    return PlayedRun([ending.run for ending in endings], set.intersection(*checks))


def _play_to_the_end(page: GamePage, rules: Rules, keeps: Keeps) -> Scoreboard:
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

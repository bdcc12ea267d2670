"""Deciding what a run that was played in a saved game has shown.

Usually its numbers fit the rules, and it is a run of the game. If they do not, then either the game
has other rules, or we have misread the page. The rules are blamed only when other rules fit, or
when a running total that had matched for several stages stops matching.
"""

from typing import NamedTuple

from yacht_sim.daily.browser.game_page import GamePage, MissingPartError
from yacht_sim.daily.browser.interpretations import (
    Interpretation,
    ShownPlay,
    apply_play,
    apply_rolls,
)
from yacht_sim.daily.browser.opener import GameOpener, PartNotFoundError
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.rule_checks import checks_passed
from yacht_sim.daily.browser.rule_differences import explain_difference, find_fitting_rules
from yacht_sim.daily.browser.scoreboard import Scoreboard, proven_keys
from yacht_sim.daily.evidence.verdict import ScoringDispute
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules, same_game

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


class Judge:
    """Judges one run after another. Any other rules that it suggests fit the earlier runs too."""

    def __init__(self, opener: GameOpener) -> None:
        self._opener = opener
        self._runs_shown: list[list[ShownPlay]] = []

    def judge(
        self, page: GamePage, scoreboard: Scoreboard, rules: Rules, game_rules: Rules
    ) -> PlayedRun:
        """Return the run that the page showed, or raise an error that says why there is none.

        `game_rules` are those that the game is believed to follow.
        """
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

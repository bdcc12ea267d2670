"""Following a run on a game's page play by play, to learn its relics and check its total.

The page does not tell us plainly which relic came, so the scoreboard holds every interpretation of
the run that fits the numbers shown so far. An interpretation is the run with one guess at each of
its relics (see `interpretations.py`). If no interpretation is left when the run ends, the game does
not follow the rules, and the scoreboard says where it left them.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from yacht_sim.daily.browser.interpretations import (
    Interpretation,
    ShownPlay,
    apply_play,
    apply_rolls,
    extend_interpretations,
)
from yacht_sim.daily.browser.rule_differences import (
    RuleDifference,
    explain_difference,
    find_fitting_changes,
)
from yacht_sim.daily.evidence.verdict import Dispute, ScoringDispute
from yacht_sim.game.dice import Faces, Positions
from yacht_sim.game.engine import Run, new_run, retrace
from yacht_sim.game.rules import Rules


class GameDiffersError(Exception):
    """The game does not follow the rules.

    `run` is the run as far as it did follow them, and `dispute` says what happened next.
    """

    def __init__(self, run: Run, dispute: Dispute) -> None:
        self.run = run
        self.dispute = dispute


class Scoreboard:
    """Follows the runs of one page under one set of rules, one run after another.

    Call `start_run`, then `add_play` for each play, and then `finish_run`.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        # Every run starts from this. Once a run has been won, it also knows which numbers on the
        # page are the total and the multiplier.
        self._start = Interpretation(new_run(rules))
        self._earlier_runs: list[list[ShownPlay]] = []
        self.start_run()

    def start_run(self) -> None:
        self._plays: list[ShownPlay] = []
        # Item n lists the interpretations that were left after n plays.
        self._history = [[self._start]]

    def add_play(self, play: ShownPlay) -> None:
        self._plays.append(play)
        self._history.append(self._interpretations_after(play))

    def finish_run(self, save_screenshot: Callable[[], Path]) -> list[Run]:
        """Return each finished run that fits what was shown, or raise `GameDiffersError`.

        `save_screenshot` is called only if the error needs a picture to point to.
        """
        finished = [candidate for candidate in self._history[-1] if candidate.run.finished]
        if not finished:
            run_before, play, reason = self._find_difference(save_screenshot)
            dispute = ScoringDispute(play.stage, play.number, None, reason)
            raise GameDiffersError(run_before, dispute)
        self._earlier_runs.append(self._plays)
        if len(finished) == 1 and finished[0].run.won:
            self._start = finished[0]._replace(run=new_run(self._rules))
        return [candidate.run for candidate in finished]

    def possible_runs(self, rolls: Sequence[Faces], keeps: Sequence[Positions]) -> list[Run]:
        """Return what the run could be, given the rolls and keeps so far of the play under way."""
        return [
            apply_rolls(candidate.run, rolls, keeps)
            for candidate in self._history[-1]
            if not candidate.run.finished
        ]

    def would_end_run(
        self, rolls: tuple[Faces, ...], keeps: tuple[Positions, ...], numbers: Mapping[str, int]
    ) -> bool:
        """Return whether this play, followed by these numbers, can be the end of the run."""
        candidates = self._interpretations_after(ShownPlay(rolls, keeps, numbers))
        return any(candidate.run.finished for candidate in candidates)

    def expects_more_plays(self) -> bool:
        """Return whether the run has followed the rules so far, and is not over."""
        candidates = self._history[-1]
        return bool(candidates) and not any(candidate.run.finished for candidate in candidates)

    def is_over_by_other_rules(self) -> bool:
        """Return whether the plays so far would be a whole run under slightly different rules."""
        return bool(find_fitting_changes(self._rules, [self._plays]))

    def _interpretations_after(self, play: ShownPlay) -> list[Interpretation]:
        candidates = extend_interpretations(self._history[-1], play)
        # A number that matched all through an earlier run is trusted over an interpretation that
        # contradicts it. For the total this is a requirement, and for the multiplier a preference.
        if self._start.total_keys:
            candidates = [candidate for candidate in candidates if candidate.total_keys]
        if self._start.multiplier_keys:
            preferred = [candidate for candidate in candidates if candidate.multiplier_keys]
            if preferred:
                return preferred
        return candidates

    def _find_difference(self, save_screenshot: Callable[[], Path]) -> RuleDifference:
        fitting_changes = find_fitting_changes(self._rules, [self._plays, *self._earlier_runs])
        if fitting_changes:
            return explain_difference(self._rules, self._plays, fitting_changes)

        # No other rules explain the game, so report the first total that the page did not show.
        run = self._last_run_with_total_shown()
        shown = self._plays[len(run.plays)]
        play = apply_play(run, shown.rolls, shown.keeps).plays[-1]
        reason = (
            f"the rules make the total {play.total:,}, which the page does not show, and no "
            f"setting that was tried fits. The run ended as in {save_screenshot()}. If a total is "
            "there, name it by its label or a CSS selector, as --control total=SELECTOR"
        )
        return RuleDifference(apply_rolls(run, shown.rolls[:1], ()), play, reason)

    def _last_run_with_total_shown(self) -> Run:
        """Return the run as it stood before the play at which no number matched its total."""
        latest = self._start.run
        for candidates in self._history[:-1]:
            for candidate in candidates:
                nothing_matches = candidate.total_keys == frozenset()
                if not nothing_matches and not candidate.run.finished:
                    latest = candidate.run
        return latest


def common_prefix(runs: list[Run]) -> Run:
    """Return the part that these runs share, which ends at the first relic on which they differ."""
    # Each run is retraced as pairs: the run so far, and the roll, keep or relic that came next.
    for points_and_steps in zip(*map(retrace, runs), strict=False):
        next_steps = {step for _, step in points_and_steps}
        if len(next_steps) > 1:
            shared_run: Run = points_and_steps[0][0]
            return shared_run
    return runs[0]

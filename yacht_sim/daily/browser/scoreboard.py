"""Following a run on a game's page play by play, to learn its relics and check its total.

The page does not tell us plainly which relic came, so the scoreboard holds every interpretation of
the run that fits the numbers shown so far. An interpretation is the run with one guess at each of
its relics (see `interpretations.py`). If none is left when the run ends, then either the game does
not follow the rules, or we could not read its total.
"""

from collections.abc import Mapping, Sequence

from yacht_sim.daily.browser.interpretations import (
    Interpretation,
    ScoreKeys,
    ShownPlay,
    apply_rolls,
    extend_interpretations,
)
from yacht_sim.game.dice import Faces, Positions
from yacht_sim.game.engine import Run, new_run, retrace
from yacht_sim.game.rules import Rules


class Scoreboard:
    """Follows one run. `known_keys` say which numbers told the score in an earlier run, if any."""

    def __init__(self, rules: Rules, known_keys: ScoreKeys | None) -> None:
        self.plays: list[ShownPlay] = []
        self._known_keys = known_keys
        # Item n lists the interpretations that were left after n plays.
        self._history = [[Interpretation(new_run(rules), known_keys or ScoreKeys())]]

    def add_play(self, play: ShownPlay) -> None:
        self.plays.append(play)
        self._history.append(self._interpretations_after(play))

    def possible_runs(self, rolls: Sequence[Faces], keeps: Sequence[Positions]) -> list[Run]:
        """Return what the run could be, given the rolls and keeps so far of the play under way."""
        return [
            apply_rolls(candidate.run, rolls, keeps)
            for candidate in self._history[-1]
            if not candidate.run.finished
        ]

    def may_end_run(
        self, rolls: tuple[Faces, ...], keeps: tuple[Positions, ...], numbers: Mapping[str, int]
    ) -> bool:
        """Return whether these numbers include the total of a run that would end with this play."""
        candidates = self._interpretations_after(ShownPlay(rolls, keeps, numbers))
        return any(candidate.final_total_shown for candidate in candidates)

    def expects_more_plays(self) -> bool:
        """Return whether the run has followed the rules so far, and is not over."""
        return _are_all_unfinished(self._history[-1])

    def must_go_on_after(self, play: ShownPlay) -> bool:
        """Return what `expects_more_plays` would, after one more play."""
        return _are_all_unfinished(self._interpretations_after(play))

    def finished_runs(self) -> list[Interpretation]:
        """Return the interpretations by which the run ended with the last play."""
        return self._best_supported(self._history[-1])

    def runs_won_earlier(self) -> list[Interpretation]:
        """Return the interpretations by which the run was won, although the page went on."""
        for candidates in self._history:
            if won := [candidate for candidate in candidates if candidate.run.won]:
                return self._best_supported(won)
        return []

    def last_run_with_total_shown(self) -> Run | None:
        """Return the run before the play at which a proven running total stopped matching.

        Return None if no number is known to be the running total.
        """
        latest = None
        has_total = bool(self._known_keys and self._known_keys.total)
        for candidates in self._history[:-1]:
            for candidate in candidates:
                if candidate.keys.total != frozenset() and not candidate.run.finished:
                    latest = candidate.run
                    has_total |= bool(candidate.keys.total) and candidate.is_proven
        return latest if has_total else None

    def _interpretations_after(self, play: ShownPlay) -> list[Interpretation]:
        known = self._known_keys or ScoreKeys()
        needs_support = bool(known.total or known.multiplier)
        candidates = extend_interpretations(self._history[-1], play, needs_support=needs_support)
        # A number that matched all through an earlier run is trusted over an interpretation that
        # contradicts it. For the total this is a requirement, and for the others a preference.
        if known.total:
            candidates = [each for each in candidates if each.keys.total]
        if known.multiplier:
            candidates = [each for each in candidates if each.keys.multiplier] or candidates
        if known.newest_relic:
            candidates = [each for each in candidates if each.keys.newest_relic] or candidates
        return candidates

    def _best_supported(self, candidates: list[Interpretation]) -> list[Interpretation]:
        finished = [candidate for candidate in candidates if candidate.run.finished]
        is_long = any(candidate.run.won or candidate.is_proven for candidate in finished)
        if not (is_long or self._known_keys):
            return finished  # The small numbers of a short run match too much by chance.
        best = max(map(_support, finished), default=None)
        return [candidate for candidate in finished if _support(candidate) == best]


def proven_keys(won: Interpretation) -> ScoreKeys:
    """Return the keys that a won run has shown to tell the score."""
    total, multiplier, newest_relic = (matching or frozenset() for matching in won.keys)
    if len(set(won.run.relics)) < 2:
        # Any fixed 2 or 3 on the page matches every relic of such a run, so that is left open.
        return ScoreKeys(total, multiplier)
    return ScoreKeys(total, multiplier, newest_relic)


def common_prefix(runs: list[Run]) -> Run:
    """Return the part that these runs share, which ends at the first relic on which they differ."""
    # Each run is retraced as pairs: the run so far, and the roll, keep or relic that came next.
    for points_and_steps in zip(*map(retrace, runs), strict=False):
        next_steps = {step for _, step in points_and_steps}
        if len(next_steps) > 1:
            shared_run: Run = points_and_steps[0][0]
            return shared_run
    return runs[0]


def _are_all_unfinished(candidates: list[Interpretation]) -> bool:
    return bool(candidates) and not any(candidate.run.finished for candidate in candidates)


def _support(candidate: Interpretation) -> tuple[bool, ...]:
    return candidate.final_total_shown, *map(bool, proven_keys(candidate))

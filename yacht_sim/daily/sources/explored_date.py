"""One date of a saved game: play the runs that the explorer asks for, and cache them.

A saved game is a copy of the game's page, played in a browser. The `Explorer` chooses which runs to
play there, until one of them is provably the day's best.

If a few runs do not settle the day, the seed search looks for the game's recipe: how it computes
its dice from the date. A recipe tells the dice that no run has shown, and so can save dozens of
runs.
"""

import datetime as dt
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.files import write_text
from yacht_sim.base.progress import note
from yacht_sim.base.wording import format_count
from yacht_sim.daily.browser import exploring
from yacht_sim.daily.browser.exploring import Explorer, StopReason
from yacht_sim.daily.browser.keeps import Keeps, repeat_keeps
from yacht_sim.daily.browser.scoreboard import GameDiffersError
from yacht_sim.daily.evidence.check import check_runs
from yacht_sim.daily.evidence.observed_run import without_duplicates
from yacht_sim.daily.evidence.verdict import Verdict
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.sources.game_cache import time_dice_change
from yacht_sim.daily.sources.game_file import GameFile
from yacht_sim.daily.sources.reading import read_existing_source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.daily.sources.source_file import source_toml
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules

# The search takes seconds, so it waits for this many runs, which are enough to settle many days.
_RUNS_BEFORE_SEARCHING = 5


@dataclass(frozen=True, kw_only=True)
class GameVerdict(Verdict):
    """The verdict on a plan that was played in the saved game."""

    runs_played: int
    proven_best: bool
    dice_change_at: dt.time | None  # if the game's day ends before the player's midnight


class Exploration(NamedTuple):
    """What came of looking for the best run."""

    best_run: Run | None  # None if the game broke the rules
    day: Day
    verdict: Verdict


class ExploredDate:
    def __init__(self, game: GameFile, moment: dt.datetime, rules: Rules, cache_file: Path) -> None:
        self.game = game
        self._moment = moment
        self._rules = rules
        self._cache_file = cache_file
        # A cache file that is missing or damaged only means playing again.
        self._cached = read_existing_source(cache_file) or SourceData(rules=rules)
        self._has_searched = bool(self._cached.hypotheses)
        self._explorations: dict[Run, Exploration | None] = {}
        self.explorer = Explorer(moment.date(), rules, self._cached.runs)
        self.explorer.use_hypotheses(self._cached.hypotheses)

    def explore_best_run(self, played: Run) -> Exploration | None:
        """Find the best way to go on from `played`; None if the game does not deal that run."""
        if played not in self._explorations:
            self._play_requested_runs(played)
            self._explorations[played] = self._sum_up(played)
        return self._explorations[played]

    def explore_next_step(self, run: Run, then: Keeps) -> Any:
        """Return the roll or relic that `run` is waiting for.

        If it is not known yet, `run` is played in the game, and `then` chooses the later keeps.
        """
        step = self.explorer.known_next_step(run)
        if step is None:
            self._play(repeat_keeps(run, then))
            step = self.explorer.known_next_step(run)
        if self.explorer.rules_dispute:
            raise SavedGameError(f"it does not go by the rules. {self.explorer.rules_dispute}")
        return step

    def _play_requested_runs(self, played: Run) -> None:
        for request in self.explorer.choose_runs(played):
            if request.seeks_unknown_dice and self._search_for_recipe():
                self._play_requested_runs(played)  # the explorer chooses again, with the recipe
                return
            self._play(request.keeps)

    def _play(self, keeps: Keeps) -> None:
        explorer = self.explorer
        try:
            possible_runs = self.game.play(self._moment, self._rules, keeps)
        except GameDiffersError as error:
            possible_runs = [error.run]
            explorer.rules_dispute = error.dispute
        is_new = explorer.add_run(possible_runs)
        if is_new and not explorer.rules_dispute:
            self._save()
            note(
                f"{explorer.date}, try {len(explorer.observed_runs)} in the saved game: "
                f"best so far {explorer.highest_total():,}"
            )

    def _search_for_recipe(self) -> bool:
        """Run the seed search, once, when it is due. Return whether this call found a recipe."""
        if self._has_searched or len(self.explorer.observed_runs) < _RUNS_BEFORE_SEARCHING:
            return False
        self._has_searched = True
        # Imported here because most days need no search, and its kernels are slow to load.
        from yacht_sim.daily.seed_search.find_recipes import find_recipes
        from yacht_sim.daily.seed_search.page import read_page
        from yacht_sim.daily.seed_search.search import LIKELY_STATES

        runs = without_duplicates(self.explorer.observed_runs)
        try:
            result = find_recipes(runs, read_page(self.game.path), LIKELY_STATES, strict=True)
        except YachtError:
            return False  # the recipe only saves time, so the day is explored without one
        # These runs were read by machine, so a recipe that needs a typing mistake is wrong.
        checks = check_runs(result.hypotheses, result.runs)
        if not result.hypotheses or any(check.wrong_dice or check.wrong_relics for check in checks):
            return False
        self.explorer.use_hypotheses(result.hypotheses)
        self._cached = replace(
            self._cached,
            hypotheses=result.hypotheses,
            calibrated_on=result.dates,
            coincidence=result.coincidence,
        )
        self._save()
        return True

    def _save(self) -> None:
        data = replace(self._cached, runs=tuple(self.explorer.observed_runs))
        write_text(self._cache_file, source_toml(data))

    def _sum_up(self, played: Run) -> Exploration | None:
        explorer = self.explorer
        if dispute := explorer.rules_dispute:
            explanation = (
                f"The saved game does not go by the rules '{self._rules.name}', so this plan is "
                f"untried, and may stop short. {dispute}"
            )
            verdict = Verdict("disputed", explanation, dispute)
            return Exploration(None, explorer.days(played)[0], verdict)
        best_run = explorer.best_run(played)
        if best_run is None:
            return None
        return Exploration(best_run, explorer.days(best_run)[0], self._verified(played))

    def _verified(self, played: Run) -> GameVerdict:
        runs_played = len(self.explorer.observed_runs)
        dice_change_at = time_dice_change(self._cache_file)
        sentences = [
            f"This very plan was played in the saved game on {self.explorer.date}, and gave these "
            "rolls, relics and total."
        ]
        if dice_change_at:
            sentences.append(f"The game deals other dice from {dice_change_at:%H:%M}.")
        sentences.append(
            "To learn the day's dice, yacht_sim played its own copy of the game "
            f"{format_count(runs_played, 'time')}."
        )
        if not played.finished:
            sentences.append(describe_proof(self.explorer.stop_reason, played))
        return GameVerdict(
            "verified",
            " ".join(sentences),
            runs_played=runs_played,
            proven_best=self.explorer.stop_reason is None,
            dice_change_at=dice_change_at,
        )


def describe_proof(stop_reason: StopReason | None, played: Run) -> str:
    """Say whether a better plan could exist."""
    if stop_reason:
        reasons = {
            StopReason.NO_LAYOUT: (
                "this game lays out its dice in a way that yacht_sim does not know"
            ),
            StopReason.NOTHING_NEW: "more tries showed nothing new",
            StopReason.TOO_MANY_RUNS: f"a day gets at most {exploring.MOST_RUNS} tries",
        }
        return f"A better plan may exist: {reasons[stop_reason]}."
    if played.plays or played.keeps:
        return "Nothing does better from here."
    return "No plan can be better."

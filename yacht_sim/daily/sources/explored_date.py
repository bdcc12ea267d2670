"""One day of a saved game: play the runs that the explorer asks for, and cache them.

A saved game is a copy of the game's page, played in a browser. The `Explorer` chooses which runs to
play there, until one of them is provably the day's best. That one is then played a second time.

A recipe, which says how the game computes its dice from the date, tells the dice that no run has
shown, and so can save dozens of runs. Usually it is found once, when the game is learnt. If what
was found then does not serve for this day, the seed search is run again on this day's runs.
"""

import datetime as dt
import random
import threading
from typing import Any, NamedTuple

from yacht_sim.base.errors import SavedGameError
from yacht_sim.daily.browser.exploring import Explorer
from yacht_sim.daily.browser.judge import GameDiffersError
from yacht_sim.daily.browser.keeps import Keeps, repeat_keeps
from yacht_sim.daily.evidence.matching import matching_days
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.evidence.verdict import Verdict
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.game_clock import QUARTER_HOUR, GameDay
from yacht_sim.daily.sources import game_verdict
from yacht_sim.daily.sources.game_file import GameFile
from yacht_sim.daily.sources.learnt_game import search_for_recipe
from yacht_sim.daily.sources.plan import has_begun
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.daily.sources.source_file import read_source_table, source_table
from yacht_sim.game.engine import Run
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

# The search takes seconds, so it waits for this many runs, which are enough to settle many days.
_RUNS_BEFORE_SEARCHING = 5


class Exploration(NamedTuple):
    """What came of looking for the best run."""

    days: list[Day]  # the dice that are known, under each hypothesis that is left
    origin: str  # sentences on where those come from
    best_run: Run | None = None  # set if it is verified
    verdict: Verdict | None = None  # None if the plan has to be judged by the dice alone


class ExploredDate:
    def __init__(self, game: GameFile, game_day: GameDay, rules: Rules) -> None:
        self.game = game
        self.origin = f"These dice are from {game.name}."
        self._origin_and_hours = f"{self.origin} {game_day.describe_hours()}".strip()
        self._lock = threading.Lock()  # Two of the player's dates can mean one day of the game.
        self._game_day = game_day
        self._explorations: dict[Run, Exploration] = {}
        self._has_failed = False
        self._next_moment = self._choose_moment()

        learnt = game.explore_game()
        start = game_day.start.astimezone(game_day.start.tzinfo)
        if learnt.clock and learnt.clock.zone:  # Then the player's own zone makes no difference.
            start = start.astimezone(dt.UTC)
        self._cache_name = str(game_day.date)
        self._cache_key = [start.isoformat(), rules.to_dict()]
        stored = game.load(self._cache_name, self._cache_key)
        cached = read_source_table(stored["source"]) if stored else SourceData()
        self._own_hypotheses = cached.hypotheses  # those found from this day's runs
        self._may_search = learnt.search_succeeds and not cached.hypotheses

        self.explorer = Explorer(game_day.date, rules, cached.runs, learnt.layout_names)
        self.explorer.use_hypotheses(cached.hypotheses or learnt.hypotheses)
        for index in stored["repeated"] if stored else ():
            run = cached.runs[index].run
            assert run
            self.explorer.repeated_runs.append(run)

    def explore_best_run(self, played: Run) -> Exploration:
        """Find the best way to go on from `played`."""
        with self._lock, self.game.session():
            if played not in self._explorations:
                self._explorations[played] = self._explore_best_run(played)
            return self._explorations[played]

    def explore_next_step(self, run: Run, then: Keeps) -> Any:
        """Return the roll or relic that `run` is waiting for.

        If it is not known yet, `run` is played in the game, and `then` chooses the later keeps.
        """
        explorer = self.explorer
        with self._lock, self.game.session():
            step = explorer.known_next_step(run)
            if step is None:
                self._play(repeat_keeps(run, then), is_last=True)
                step = explorer.known_next_step(run)
        if explorer.is_disputed:
            verdict = game_verdict.dispute(self.origin, explorer, self.game.explore_game())
            raise SavedGameError(
                f"{explorer.date} cannot be dealt. {verdict.explanation} For the built-in dice, "
                "give --source default."
            )
        return step

    def _explore_best_run(self, played: Run) -> Exploration:
        try:
            self._play_requested_runs(played)
            self._play_best_run_again(played)
        except SavedGameError as error:
            return self._fall_back_on_known_dice(played, error)
        finally:
            self.game.player.discard_prepared(self._next_moment)
        return self._sum_up(played)

    def _play_requested_runs(self, played: Run) -> None:
        for request in self.explorer.choose_runs(played):
            if request.seeks_unknown_dice and self._search_for_recipe():
                self._play_requested_runs(played)  # the explorer chooses again, with the recipe
                return
            self._play(request.keeps, is_last=False)

    def _play_best_run_again(self, played: Run) -> None:
        explorer = self.explorer
        best_run = explorer.best_run(played)
        if best_run and not explorer.is_disputed and best_run not in explorer.repeated_runs:
            self._play(repeat_keeps(best_run), is_last=True)

    def _play(self, keeps: Keeps, *, is_last: bool) -> None:
        """Play one run. Unless it `is_last`, the page for the next is loaded meanwhile."""
        explorer = self.explorer
        runs_played = len(explorer.observed_runs)
        status = f"Playing {explorer.date} in the saved game"
        if runs_played:
            status += f": run {runs_played + 1}, best total so far {explorer.highest_total():,}"
        self.game.show(status)

        moment, self._next_moment = self._next_moment, self._choose_moment()
        if not is_last:
            self.game.player.prepare(moment)
            self.game.player.prepare(self._next_moment)
        try:
            possible_runs = self.game.play(moment, explorer.rules, keeps)
        except GameDiffersError as error:
            possible_runs = [error.run]
            explorer.rules_dispute = error.dispute
        explorer.add_run(possible_runs)
        self._save()

    def _choose_moment(self) -> dt.datetime:
        """Vary the time of day, so that no run can repeat merely because our clock does."""
        _, start, end = self._game_day
        # A run takes some minutes on the page's clock, and must end within the day.
        last_start = max(end - QUARTER_HOUR, start + dt.timedelta(minutes=1))
        return start + (last_start - start) * random.Random().random()

    def _search_for_recipe(self) -> bool:
        """Run the seed search, once, when it is due. Return whether this call found a recipe."""
        runs = self.explorer.observed_runs
        if not self._may_search or self.explorer.has_recipe or len(runs) < _RUNS_BEFORE_SEARCHING:
            return False
        self._may_search = False
        self._own_hypotheses = search_for_recipe(runs, self.game.path)
        if self._own_hypotheses:
            self.explorer.use_hypotheses(self._own_hypotheses)
            self._save()
        return bool(self._own_hypotheses)

    def _save(self) -> None:
        explorer = self.explorer
        if explorer.is_disputed:
            # A dispute is not stored, so the day starts afresh next time and meets it again.
            self.game.save(self._cache_name, None, self._cache_key)
            return
        runs = tuple(explorer.observed_runs)
        data = SourceData(hypotheses=self._own_hypotheses, runs=runs, rules=explorer.rules)
        repeated = [index for index, each in enumerate(runs) if each.run in explorer.repeated_runs]
        stored = {"source": source_table(data), "repeated": repeated}
        self.game.save(self._cache_name, stored, self._cache_key)

    def _sum_up(self, played: Run) -> Exploration:
        explorer = self.explorer
        learnt = self.game.explore_game()
        if explorer.is_disputed or not learnt.repeats:
            verdict = game_verdict.dispute(self._origin_and_hours, explorer, learnt)
            return Exploration(explorer.days(played), self.origin, verdict=verdict)
        best_run = explorer.best_run(played)
        if best_run is None or best_run not in explorer.repeated_runs:
            return Exploration(explorer.days(played), self.origin)
        verdict = game_verdict.verify(self._origin_and_hours, explorer, learnt, played)
        return Exploration(explorer.days(best_run), self.origin, best_run, verdict)

    def _fall_back_on_known_dice(self, played: Run, error: SavedGameError) -> Exploration:
        """A player in the middle of a run needs a plan now, so fall back on the known dice."""
        explorer = self.explorer
        self._has_failed |= has_begun(played)
        days = explorer.days(played) if explorer.has_layout and not explorer.is_disputed else []
        days = matching_days(days, to_observed_run(Record(played), explorer.date))
        if not (days and self._has_failed):
            raise error
        origin = (
            f"This plan is not verified, because the game could not be played just now. {error} "
            f"{self.origin} They were known before that."
        )
        return Exploration(days, origin)

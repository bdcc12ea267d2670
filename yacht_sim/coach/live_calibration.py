"""Work out the real game's dice while the player is typing a run, and then plan the rest of it.

After each roll, the seed search tries to find a recipe for the dice typed so far: the steps by
which the game computes its dice from the date. A search's depth says how many kinds of recipe it
tries, and grows as the run gets longer. A recipe that is found comes back in a `Source`. Once that
predicts the dice to come, there is a plan.
"""

import datetime as dt
from concurrent.futures import Future, wait
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.pool import run_in_background
from yacht_sim.daily.calibration.calibration import Calibration, calibrate_evidence
from yacht_sim.daily.calibration.merging import add_live_run
from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.observed_run import ObservedRun, to_observed_run
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.search import EVERYTHING, LIKELY_STATES, QUICK
from yacht_sim.daily.sources.plan import Plan
from yacht_sim.daily.sources.source import Source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.engine import Run, thrown_dice
from yacht_sim.game.record import Record

# How many dice the run must have before a search of each depth is worth its time.
_DICE_NEEDED = {QUICK: 5, LIKELY_STATES: 20, EVERYTHING: 40}
# How long to wait for a new background search, so that a quick one can serve the roll just typed.
_SECONDS_TO_WAIT = 0.2


class _Attempt(NamedTuple):
    """A search that has ended."""

    observed: ObservedRun  # the run as it stood when the search began
    depth: int
    source: Source | None = None  # if it found a recipe that predicts dice still to come
    typos: tuple[str, ...] = ()  # the typing mistakes that this recipe implies


class _RunningSearch(NamedTuple):
    observed: ObservedRun
    result: Future[_Attempt]


class LiveCalibration:
    """Searches at most once for each roll, and plans on the latest recipe that was found."""

    def __init__(self, date: dt.date, source: Source | None, clues: Clues) -> None:
        """`source` is what the player already knows of the dice, and `clues` come from the page."""
        self.date = date
        self.source = source
        self.clues = clues
        self.in_background = False  # if so, `plan` does not wait for a search to end
        self.typos: tuple[str, ...] = ()  # a sentence for each die that seems to be mistyped
        self._known = (source.data if source else None) or SourceData()
        self._attempts: list[_Attempt] = []
        self._running: _RunningSearch | None = None
        self._background = ExitStack()

    def plan(self, run: Run) -> Plan | None:
        """Return the best plan from here, or None if the dice to come are not known yet."""
        observed = to_observed_run(Record(run), self.date)
        # A saved game needs no search, and nor does a source that got its clock from one.
        if self.source and (self.source.data is None or self.source.data.clock):
            return self._plan_without_calibrating(self.source, observed)
        self._collect_search(observed)
        plan = self._latest_plan(observed)
        depth = None if self._running else self._next_depth(observed, plan)
        if depth is None:
            return plan
        self._start_search(observed, depth)
        return plan if self._running else self._latest_plan(observed)

    @property
    def has_news(self) -> bool:
        """Whether a search has ended in the background since `plan` was last called."""
        return self._running is not None and self._running.result.done()

    def stop(self) -> None:
        """Abandon any search in the background."""
        self._running = None
        self._background.close()

    def _start_search(self, observed: ObservedRun, depth: int) -> None:
        success = _latest_success(self._attempts)
        search = partial(self._search, observed, depth, success.source if success else None)
        if not self.in_background:
            self._attempts.append(search())
            return
        result = self._background.enter_context(run_in_background(search))
        self._running = _RunningSearch(observed, result)
        wait([result], _SECONDS_TO_WAIT)
        self._collect_search(observed)

    def _collect_search(self, observed: ObservedRun) -> None:
        """Take the result of a search that has ended, or stop one whose dice were undone.

        New dice do not restart a search, because a long one would then never end.
        """
        running = self._running
        if running is None:
            return
        if running.result.done():
            self.stop()
            self._attempts.append(running.result.result())
        elif not observed.extends(running.observed):
            self.stop()

    def _valid_attempts(self, observed: ObservedRun) -> list[_Attempt]:
        """Return the searches whose moves the player has not undone."""
        return [attempt for attempt in self._attempts if observed.extends(attempt.observed)]

    def _latest_plan(self, observed: ObservedRun) -> Plan | None:
        success = _latest_success(self._valid_attempts(observed))
        self.typos = success.typos if success else ()
        if success and success.source:
            dice_excused = len(success.observed.dice) if success.typos else 0
            return _plan_ahead(success.source, observed, dice_excused)
        return _plan_ahead(self.source, observed) if self.source else None

    def _next_depth(self, observed: ObservedRun, plan: Plan | None) -> int | None:
        """Return how deep to search now, or None if no search is due."""
        attempts = self._valid_attempts(observed)
        if any(attempt.observed.dice == observed.dice for attempt in attempts):
            return None
        if plan:
            # A plan that is in doubt gets one more search in each play.
            is_in_doubt = plan.trust == "disputed" or plan.horizon is not None
            searched_this_play = attempts and _in_same_play(attempts[-1].observed, observed)
            if searched_this_play or not is_in_doubt:
                return None
        # A source with evidence had the deepest search when it was made.
        deepest = LIKELY_STATES if self._known.evidence else EVERYTHING
        possible = [
            depth
            for depth, dice_needed in _DICE_NEEDED.items()
            if len(observed.dice) >= dice_needed and depth <= deepest
        ]
        failed = {attempt.depth for attempt in attempts if not attempt.source}
        if not possible or (deepest in failed and not _latest_success(attempts)):
            return None
        # Only the shallowest search is cheap enough to repeat after it has failed.
        return QUICK if max(possible) in failed else max(possible)

    def _search(self, observed: ObservedRun, depth: int, earlier: Source | None) -> _Attempt:
        """Run one search. This may be on another thread, so it must not change `self`."""
        try:
            calibration = self._calibrate(observed, depth, earlier)
        except YachtError:  # the run contradicts one that the source holds
            return _Attempt(observed, depth)
        dice_excused = len(observed.dice) if calibration.slips else 0
        if calibration.source and _plan_ahead(calibration.source, observed, dice_excused):
            return _Attempt(observed, depth, calibration.source, calibration.slips)
        return _Attempt(observed, depth)

    def _calibrate(self, observed: ObservedRun, depth: int, earlier: Source | None) -> Calibration:
        found_so_far = earlier.data.hypotheses if earlier and earlier.data else ()
        evidence = add_live_run(observed, self._known, found_so_far)
        return calibrate_evidence(evidence, self.clues, depth, strict=True)

    def _plan_without_calibrating(self, source: Source, observed: ObservedRun) -> Plan | None:
        """Take the word of a source such as a saved game. A die that it does not deal is a typo."""
        assert observed.run
        self.typos = ()
        try:
            return source.explore_plan(source.explore_run(observed), observed.run)
        except SavedGameError:
            raise
        except YachtError as error:
            self.typos = (str(error),)
            return None


def _latest_success(attempts: list[_Attempt]) -> _Attempt | None:
    return next((attempt for attempt in reversed(attempts) if attempt.source), None)


def _in_same_play(earlier: ObservedRun, later: ObservedRun) -> bool:
    return earlier.before_rolls[-1].plays == later.before_rolls[-1].plays


def _plan_ahead(source: Source, observed: ObservedRun, dice_excused: int = 0) -> Plan | None:
    """Return a plan if the source deals the run, and knows at least one die beyond it.

    The first `dice_excused` dice may hold a typing mistake.
    """
    assert observed.run
    try:
        if dice_excused:
            days = _days_despite_typos(source, observed, dice_excused)
        else:
            days = source.explore_run(observed)
        if not days:
            return None
        plan = source.explore_plan(days, observed.run)
    except YachtError:  # it does not know the date, or the game has dealt other dice
        return None
    knows_more = plan.horizon is None or len(thrown_dice(plan.run)) > len(observed.dice)
    return plan if knows_more else None


def _days_despite_typos(source: Source, observed: ObservedRun, dice_excused: int) -> list[Day]:
    days = []
    for day in source.explore_date(observed.date, observed.rules):
        result = check(day.hypothesis, observed, day)
        all_excused = all(wrong.at < dice_excused for wrong in result.wrong_dice)
        if result.fits and not result.days_off and all_excused:
            days.append(result.day)
    return days

"""Foresight for a game in progress: calibrate on it until its dice are known, then plan."""

import datetime as dt
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.pool import in_background
from yacht_sim.daily.calibration.calibrate import Calibration, calibrated
from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.observed_run import ANY_DATE, ObservedRun, distinct, to_observed_run
from yacht_sim.daily.evidence.resuming import days_that_deal
from yacht_sim.daily.loading import load_knowledge
from yacht_sim.daily.plan import Plan, plan_from
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.search import EVERYTHING, GLANCE, LIKELY_STATES
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.engine import Run, thrown_dice
from yacht_sim.game.record import Record

# How many dice the run must have for each depth of search. Only a glance is worth repeating.
_DEPTHS = {GLANCE: 5, LIKELY_STATES: 20, EVERYTHING: 40}
_GRACE = 0.2  # seconds to wait for a new search, so that a quick one serves the roll just typed


class _Attempt(NamedTuple):
    """A search that has ended."""

    seen: ObservedRun
    depth: int
    source: Knowledge | None = None  # if it found one that knows dice still to come
    slips: tuple[str, ...] = ()


class LiveCalibration:
    """Searches once for each roll, and plans on the latest source that a search has found."""

    def __init__(self, date: dt.date, given: Knowledge | None, clues: Clues) -> None:
        self.date, self.given, self.clues = date, given or Knowledge(), clues
        self.waits = True  # if not, it searches in the background, for a later `plan` to use
        self.slips: tuple[str, ...] = ()  # dice of the run that its source would not deal
        self._attempts: list[_Attempt] = []
        self._running: tuple[ObservedRun, Future[_Attempt]] | None = None
        self._background = ExitStack()

    def plan(self, run: Run) -> Plan | None:
        """The best line from here, if the dice to come are known."""
        seen = to_observed_run(Record(run), self.date)
        if self.given.slow:
            return self._ask_the_game(run, seen)
        self._collect(seen)
        plan = self._best_line(run, seen)
        if self._running or (depth := self._depth_due(seen, plan)) is None:
            return plan
        earlier = next((one.source for one in reversed(self._attempts) if one.source), None)
        search = partial(self._search, run, seen, depth, earlier)
        if self.waits:
            self._attempts.append(search())
        else:
            self._running = seen, self._background.enter_context(in_background(search))
            wait([self._running[1]], _GRACE)
            self._collect(seen)
        return plan if self._running else self._best_line(run, seen)

    @property
    def has_news(self) -> bool:
        return self._running is not None and self._running[1].done()

    def stop(self) -> None:
        """Abandon any search in the background."""
        self._running = None
        self._background.close()

    def _collect(self, seen: ObservedRun) -> None:
        """New dice let a search go on, or a long one would never end. Undoing its dice stops it."""
        if self._running:
            searched, result = self._running
            if result.done():
                self.stop()
                self._attempts.append(result.result())
            elif not seen.extends(searched):
                self.stop()

    def _standing(self, seen: ObservedRun) -> list[_Attempt]:
        """The searches on moves that have not been undone."""
        return [one for one in self._attempts if seen.extends(one.seen)]

    def _best_line(self, run: Run, seen: ObservedRun) -> Plan | None:
        found = next((one for one in reversed(self._standing(seen)) if one.source), None)
        self.slips = found.slips if found else ()
        if found and found.source:
            return _plan_on(found.source, run, seen, found.seen if found.slips else None)
        return None if self.given == Knowledge() else _plan_on(self.given, run, seen)

    def _depth_due(self, seen: ObservedRun, plan: Plan | None) -> int | None:
        """How deep to search now, if at all."""
        attempts = self._standing(seen)
        if any(one.seen.dice == seen.dice for one in attempts):
            return None
        if plan:  # one that is in doubt gets a search for each play
            same_play = attempts and attempts[-1].seen.throws[-1].plays == seen.throws[-1].plays
            if same_play or not (plan.trust == "disputed" or plan.horizon):
                return None
        failed = {one.depth for one in attempts if not one.source}
        # A source with evidence had the full search when it was made.
        deepest = LIKELY_STATES if self.given.evidence else EVERYTHING
        due = [d for d, dice in _DEPTHS.items() if len(seen.dice) >= dice and d <= deepest]
        if not due or (deepest in failed and not any(one.source for one in attempts)):
            return None
        return GLANCE if max(due) in failed else max(due)

    def _search(
        self, run: Run, seen: ObservedRun, depth: int, earlier: Knowledge | None
    ) -> _Attempt:
        """It may be on another thread, so it changes nothing."""
        with suppress(YachtError):  # the run contradicts one that the source holds
            found = self._calibrate(seen, depth, earlier)
            source = load_knowledge(found.source) if found.source else None
            if source and _plan_on(source, run, seen, seen if found.slips else None):
                return _Attempt(seen, depth, source, found.slips)
        return _Attempt(seen, depth)

    def _calibrate(self, seen: ObservedRun, depth: int, earlier: Knowledge | None) -> Calibration:
        runs = distinct([seen, *(one for one in self.given.evidence if one.date != ANY_DATE)])
        hypotheses = self.given.hypotheses + (earlier.hypotheses if earlier else ())
        given = Knowledge(
            hypotheses=hypotheses, evidence=runs, relics=self.given.relics, rules=seen.rules
        )
        return calibrated(given, self.clues, depth, strict=True)

    def _ask_the_game(self, run: Run, seen: ObservedRun) -> Plan | None:
        """A saved game needs no calibrating, and a die that it does not deal is likely a typo."""
        self.slips = ()
        try:
            return plan_from(self.given, days_that_deal(self.given, seen), run)
        except SavedGameError:
            raise
        except YachtError as error:
            self.slips = (str(error),)
            return None


def _plan_on(
    source: Knowledge, run: Run, seen: ObservedRun, mistyped: ObservedRun | None = None
) -> Plan | None:
    """A line, if the source deals the run and sees past it. A `mistyped` start is not checked."""
    with suppress(YachtError):  # it does not know the date, or the game has parted from it
        if mistyped:
            checks = (check(day.hypothesis, seen, day) for day in source.days(seen.date, run.rules))
            fitting = (one for one in checks if one.fits and not one.offset)
            days = [
                c.day for c in fitting if all(at < len(mistyped.dice) for at, _ in c.wrong_dice)
            ]
        else:
            days = days_that_deal(source, seen)
        plan = plan_from(source, days, run) if days else None
        if plan and (not plan.horizon or len(thrown_dice(plan.run)) > len(seen.dice)):
            return plan
    return None

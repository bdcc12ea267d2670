"""Foresight for a game in progress: calibrate on it until its dice are known, then plan."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace

from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.daily.calibration.calibrate import calibrated
from yacht_sim.daily.calibration.evidence import Case
from yacht_sim.daily.calibration.page import Clues
from yacht_sim.daily.calibration.search import EVERYTHING, GLANCE, LIKELY_STATES
from yacht_sim.daily.evidence.resuming import days_that_deal
from yacht_sim.daily.evidence.sighting import ANY_DATE, Sighting, distinct, sighting_of
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.planner.plan import Plan, plan_from
from yacht_sim.daily.recipes.theory import Seen
from yacht_sim.game.engine import Run
from yacht_sim.game.record import Record

# How many dice the run must have for each depth of search. Only a glance is worth repeating.
_DEPTHS = {GLANCE: 5, LIKELY_STATES: 20, EVERYTHING: 40}


class Lookout:
    def __init__(self, date: dt.date, given: Knowledge | None, clues: Clues) -> None:
        self.date, self.given, self.clues = date, given or Knowledge(), clues
        self.slips: tuple[str, ...] = ()  # dice of the run that its source would not deal
        self._found: Knowledge | None = None
        self._fitted_on: Sighting | None = None
        self._failed_on: dict[int, Sighting] = {}  # by depth

    def plan(self, run: Run) -> Plan | None:
        """The best line from here, if the dice to come are known."""
        sighting = sighting_of(Record(run), self.date)
        if self.given.slow:
            return self._ask_the_game(sighting)
        plan = self._plan_on(self._found or self.given, sighting)
        if plan is None or self._could_improve(plan, sighting):
            plan = self._calibrate(sighting) or plan
        return plan

    def _ask_the_game(self, sighting: Sighting) -> Plan | None:
        """A saved game needs no calibrating, and a die that it does not deal is likely a typo."""
        assert sighting.run
        self.slips = ()
        try:
            return plan_from(self.given, days_that_deal(self.given, sighting), sighting.run)
        except SavedGameError:
            raise
        except YachtError as error:
            self.slips = (str(error),)
            return None

    def _plan_on(self, source: Knowledge, sighting: Sighting) -> Plan | None:
        assert sighting.run
        if source is self._found and not (self._fitted_on and sighting.extends(self._fitted_on)):
            return None  # a move that it was fitted on has been taken back
        with suppress(YachtError):  # it does not know the date, or the game has parted from it
            days = days_that_deal(source, sighting) if source != Knowledge() else []
            plan = plan_from(source, days, sighting.run) if days else None
            if plan and not (plan.horizon and _throws(plan.run) <= _throws(sighting.run)):
                return plan
        return None

    def _could_improve(self, plan: Plan, sighting: Sighting) -> bool:
        """Each finished play may settle something."""
        assert sighting.run
        before = self._fitted_on and self._fitted_on.run
        fresh = not before or sighting.run.plays != before.plays
        return fresh and bool(plan.trust == "disputed" or plan.horizon) and bool(sighting.dice)

    def _calibrate(self, sighting: Sighting) -> Plan | None:
        assert sighting.run
        earlier = [self.given]
        earlier += [replace(self._found, evidence=(), calibrated_on=())] if self._found else []
        seen = [one for one in self.given.evidence if one.date != ANY_DATE]
        case = Case(sighting.rules, distinct([sighting, *seen]), tuple(earlier), self.given.relics)
        depth = self._depth_for(sighting)
        with suppress(YachtError):  # it contradicts a run of the source
            found = calibrated(case, self.clues, depth) if depth is not None else None
            if found and isinstance(found.source, Knowledge):
                self._found, self._fitted_on = found.source, sighting
                self.slips = found.slips
                days = found.source.days(self.date, sighting.rules)
                if not isinstance(days[0].theory.supply, Seen):
                    return plan_from(found.source, days, sighting.run)
        if depth is not None:
            self._failed_on[depth] = sighting
        return None

    def _depth_for(self, sighting: Sighting) -> int | None:
        failed = [depth for depth, seen in self._failed_on.items() if sighting.extends(seen)]
        deepest = LIKELY_STATES if self.given.evidence else EVERYTHING  # that had its full search
        due = [d for d, dice in _DEPTHS.items() if len(sighting.dice) >= dice and d <= deepest]
        if not due or (deepest in failed and not self._found):
            return None
        return GLANCE if max(due) in failed else max(due)


def _throws(run: Run) -> int:
    return sum(len(play.rolls) for play in run.plays) + len(run.rolls)

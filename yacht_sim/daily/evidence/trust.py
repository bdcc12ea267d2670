"""Find the first roll or relic of a run that the evidence does not settle.

A plan is made from the likeliest hypothesis, but others may fit the evidence too. A step of the
plan is in dispute if one of those alternatives deals it differently, or if it rests on an
assumption that the evidence never tested.
"""

import datetime as dt
import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from yacht_sim.base.wording import join_items
from yacht_sim.daily.evidence.check import Check, check
from yacht_sim.daily.evidence.observed_run import ObservedRun, next_roll_number
from yacht_sim.daily.evidence.verdict import Dispute, Verdict
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import COUNTERS, Layout
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Awaits, Run, retrace
from yacht_sim.game.rules import Rules, same_game

# A game may mix a counter into its seed: the number of the stage, the play or the roll. These are
# the words for the rolls at which each counter is past 0.
LATER_ROLLS = {"stage": "a later stage", "play": "a stage's later plays", "roll": "rerolls"}
# One run that does not fit is put down to a mistake only if this many dates do fit.
DATES_TO_OUTWEIGH_A_RUN = 3
_DICE_TO_RULE_OUT_A_COUNTER = 5
_DICE_TO_CONFIRM_A_FACTOR = 12  # more, since the search chose it from up to a million


class Assumption(NamedTuple):
    """Rolls with `counter >= least` are unverified. `layout` says how the counter counts."""

    layout: Layout
    counter: str
    least: int
    reason: str


@dataclass(frozen=True, eq=False)
class Assessment:
    """What a source can say for its dice on one date. It judges any run played on them."""

    days: Sequence[Day]  # the date by each hypothesis; the first deals, the rest are alternatives
    origin: str  # a sentence on where the dice come from
    trust: str = "calibrated"  # of a run that nothing disputes
    checks: Sequence[Check] = ()  # of the observed runs against the source's recipe
    doubt: str = ""  # if set, why no roll at all can be promised
    serves_other_keeps: bool = True  # if not, the dice hold only for the run that showed them

    @property
    def rests_on_evidence(self) -> bool:
        """Whether there is anything to dispute. A guess or a stated recipe promises nothing."""
        return self.trust == "calibrated"

    def judge(self, run: Run, start: Run | None = None) -> Verdict:
        """Return the verdict on `run`. The part that `start` had already played is not judged."""
        return self.verdict(self.first_dispute(run, start) if self.rests_on_evidence else None)

    def verdict(self, dispute: Dispute | None) -> Verdict:
        if not self.rests_on_evidence:
            return Verdict(self.trust, self.origin)
        if dispute:
            explanation = f"{self.origin} The plainest reading is shown. {dispute}"
            return Verdict("disputed", explanation, dispute)
        explanation = f"{self.origin} Everything that fits them agrees on what is shown."
        return Verdict(self.trust, explanation)

    def first_dispute(self, run: Run, start: Run | None = None) -> Dispute | None:
        steps_played = len(list(retrace(start))) if start else 0
        for point, step in islice(retrace(run), steps_played, None):
            if point.awaits is Awaits.DICE:
                reason = self.untested_assumption(point) or self._dispute_roll(point, step)
                if reason:
                    return Dispute(*next_roll_number(point), reason)
            elif point.awaits is Awaits.RELIC:
                reason = self._dispute_relic(point, step)
                if reason:
                    return Dispute(point.plays[-1].stage, point.plays[-1].number, None, reason)
        return None

    def untested_assumption(self, run: Run) -> str:
        """Return the untested assumption that the run's next roll rests on, or an empty string."""
        for assumption in self.assumptions:
            if assumption.layout.counts_at(run)[assumption.counter] >= assumption.least:
                return assumption.reason
        return ""

    @functools.cached_property
    def assumptions(self) -> list[Assumption]:
        if self.doubt:
            return [Assumption(self.days[0].layout, "roll", 0, self.doubt)]
        runs = [result.run for result in self.checks if result.fits]
        if not runs:
            return []
        # Hypotheses that use the same counters make the same assumptions, so the likeliest of
        # each kind stands for the rest.
        by_counters = {}
        for day in reversed(self.days):
            by_counters[tuple(day.layout.by_counter(COUNTERS))] = day
        assumptions = []
        for day in by_counters.values():
            for counter, least in untested_counters(day.hypothesis, runs).items():
                rolls = LATER_ROLLS[counter]
                reason = f"too few dice were seen from {rolls} to show the seeding there"
                assumptions.append(Assumption(day.layout, counter, least, reason))
        return assumptions

    def describe_alternative(self, alternative: Day) -> str:
        """Name an alternative by the way in which it differs from the first hypothesis."""
        ours, theirs = self.days[0].hypothesis, alternative.hypothesis
        if ours.day_shift != theirs.day_shift:
            sign = describe_day_off([result.run for result in self.checks], ours)
            return f"a game that is a day off ({sign or 'by its time zone'})"
        if theirs.recipe and theirs.recipe != ours.recipe:
            return f"another recipe that fits ({theirs.recipe.describe(theirs.layout)})"
        if theirs.layout.seeding_description != ours.layout.seeding_description:
            return f"a game in which {theirs.layout.seeding_description}"
        if theirs.layout.keeping_description != ours.layout.keeping_description:
            return f"a game whose {theirs.layout.keeping_description}"
        return "a game that draws its relics another way"

    def _dispute_roll(self, run: Run, faces: Faces) -> str:
        """Say which alternative does not throw `faces` at the run's next roll, if any."""
        for alternative in self.days[1:]:
            other = alternative.throw(run)
            if other != faces:
                theirs = join_items(other) if other else "dice that nobody has seen"
                name = self.describe_alternative(alternative)
                return f"this throws {join_items(faces)}, and {name} throws {theirs}"
        return ""

    def _dispute_relic(self, run: Run, relic: int) -> str:
        """Say why the run's next relic may not be `relic`, if there is a reason."""
        for day in self.days:
            held, stage, cause = day.relic_context(run)
            if len(day.rules.relics.chances(held)) == 1:
                return ""
            other: int | None
            if len(held) < len(day.given_relics) and not day.layout.relics_follow_dice:
                other = day.given_relics[len(held)]
                is_certain = True
            elif day.rules.relics.offer > 1:
                return "a game that offers several relics may take a draw for each"
            else:
                other = day.predicted_relic(held, stage, cause)
                odds = day.hypothesis.relic_odds
                is_certain = not odds or odds.is_certain(
                    day.rules, held, day.relic_draw(held, stage, cause)
                )
            if not other:
                return f"it is shown as x{relic}, but the evidence does not say which it will be"
            if other != relic:
                name = self.describe_alternative(day)
                return f"it is shown as x{relic}, and {name} gives x{other}"
            if not is_certain:
                return f"it is shown as x{relic}, but other odds that fit the relics seen differ"
        return ""


def doubt_from_rules(seen_under: Rules | None, asked: Rules) -> str:
    """Return a reason to doubt every roll if the evidence was gathered under other rules."""
    if seen_under and not same_game(seen_under, asked):
        return f"the dice were seen under other rules, {seen_under.name}"
    return ""


def doubt_from_runs_set_aside(checks: Sequence[Check], date: dt.date) -> str:
    """Return a reason to doubt every roll of `date` if a run that does not fit could matter.

    Such a run is harmless only if all of these hold. It is plainly of some other game, rather than
    a sign that the recipe goes wrong partway. Enough dates do fit. And it is not the latest news
    before `date`, which could mean that the game has changed.
    """
    set_aside = [result for result in checks if not result.fits]
    fitting_dates = {result.run.date for result in checks if result.fits}
    outweighed = len(fitting_dates) >= DATES_TO_OUTWEIGH_A_RUN * len(set_aside)
    last_fit = max((fitting for fitting in fitting_dates if fitting <= date), default=date)
    for result in set_aside:
        is_latest = last_fit <= result.run.date <= date
        if is_latest or not outweighed or not result.is_unrelated:
            return (
                f"the recipe does not deal all of the evidence, as {result.describe_difference()}. "
                "Check that run, and save it again or remove it with calibrate --drop "
                f"{result.run.date}"
            )
    return ""


def untested_counters(hypothesis: Hypothesis, runs: Sequence[ObservedRun]) -> dict[str, int]:
    """Return the counters that `runs` hardly tested, each with its least value in doubt.

    For example, if no stage took a second play, the play's number could be part of the seed
    without leaving a trace. The result is then `{"play": 1}`.
    """
    recipe = hypothesis.recipe
    if not recipe:
        return {}
    dice_seen = _count_dice_by_counter(hypothesis.layout, runs)
    factors = hypothesis.layout.by_counter(recipe.factors)
    mixes_by_xor = any(step.name.startswith("xor-") for step in recipe.steps)
    untested = {}
    for counter, dice_by_value in dice_seen.items():
        needed = _DICE_TO_CONFIRM_A_FACTOR if counter in factors else _DICE_TO_RULE_OUT_A_COUNTER
        if dice_by_value.total() - dice_by_value[0] < needed:
            untested[counter] = 1
        elif counter in factors and mixes_by_xor and max(dice_by_value) < 2:
            # Under xor, two values cannot show whether the game counts from 0 or from 1.
            untested[counter] = 2
    return untested


def _count_dice_by_counter(layout: Layout, runs: Sequence[ObservedRun]) -> dict[str, Counter[int]]:
    """Count, for each counter, how many dice were seen at each of its values."""
    dice_seen: dict[str, Counter[int]] = {counter: Counter() for counter in LATER_ROLLS}
    for observed in runs:
        dice_left = len(observed.dice)
        for point in observed.before_rolls:
            for counter, value in layout.counts_at(point).items():
                dice_seen[counter][value] += min(dice_left, len(point.thrown))
            dice_left -= len(point.thrown)
    return dice_seen


def describe_day_off(runs: Sequence[ObservedRun], hypothesis: Hypothesis) -> str:
    """Name the first run that has another date's dice by this recipe, if there is one."""
    if hypothesis.recipe:
        for run in runs:
            result = check(hypothesis.with_day_shift(0), run)
            if result.days_off:
                return result.describe_difference()
    return ""

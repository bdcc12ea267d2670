"""Decide how far to trust a plan that was made on predicted dice.

We predict the game's dice by working out its random generator from runs that players saw. A
hypothesis is one complete guess at it. Its recipe says how a date becomes a seed and then random
draws, and its layout says which draw becomes which die or relic. A `Day` is what one hypothesis
predicts for one date.

Several hypotheses may fit the runs, and a plan is made on the likeliest. This module replays the
plan, and finds the first roll or relic that is in dispute. That is one which another hypothesis
predicts differently, or which lies in a part of the game that the runs hardly tested.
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
# Runs that do not fit are put down to mistakes only if, for each of them, this many dates do fit.
DATES_TO_OUTWEIGH_A_RUN = 3
# How many dice must be seen with a counter past 0 to show that the seed does not depend on it.
_DICE_TO_RULE_OUT_A_COUNTER = 5
# If the seed does, as in `seed + 7919 * stage`, 7919 is that counter's factor. Calibration tries up
# to a million factors, so it takes more dice to be sure that one did not fit by chance.
_DICE_TO_CONFIRM_A_FACTOR = 12


class Assumption(NamedTuple):
    """Rolls with `counter >= least` are unverified."""

    layout: Layout  # which says, for instance, whether plays are counted by stage or by run
    counter: str
    least: int
    reason: str


@dataclass(frozen=True, eq=False)
class Assessment:
    """What a source can say for its dice on one date. It judges any run played on them."""

    # Each hypothesis's prediction for this one date. Plans are made on the first, the likeliest.
    days: Sequence[Day]
    origin: str  # a sentence on where the dice come from
    trust: str = "calibrated"  # or "stated" or "guess", if no observed run supports the dice
    checks: Sequence[Check] = ()  # of the observed runs against the source's recipe
    doubt: str = ""  # if set, why no roll at all can be promised
    # False if the dice were read off one run, and other keeps might meet quite different ones.
    serves_other_keeps: bool = True
    source: str = ""  # the name of the source, such as its file

    @property
    def rests_on_evidence(self) -> bool:
        """Whether observed runs support the dice. Only then is a run checked for disputes."""
        return self.trust == "calibrated"

    @property
    def hours_notes(self) -> list[str]:
        """A note on when the dice are dealt, unless that is from midnight to midnight."""
        game_day = self.days[0].game_day
        return [game_day.describe_hours()] if game_day and not game_day.is_calendar_day else []

    @property
    def naming_notes(self) -> list[str]:
        """A note that names the source, unless `origin` already does."""
        if self.source.lower() in self.origin.lower():
            return []
        return [f"The source of the dice is {self.source}."]

    def judge(self, run: Run, start: Run | None = None) -> Verdict:
        """Return the verdict on `run`. The part that `start` had already played is not judged."""
        return self.verdict(self.first_dispute(run, start) if self.rests_on_evidence else None)

    def verdict(self, dispute: Dispute | None) -> Verdict:
        trust = self.trust
        sentences = [self.origin]
        if self.rests_on_evidence and dispute:
            trust = "disputed"
            sentences.append(f"The plainest reading is shown. {dispute}")
        elif self.rests_on_evidence:
            sentences.append("Everything that fits them agrees on what is shown.")
        explanation = " ".join(sentences + self.hours_notes)
        return Verdict(trust, explanation, dispute if self.rests_on_evidence else None)

    def first_dispute(self, run: Run, start: Run | None = None) -> Dispute | None:
        steps_played = len(list(retrace(start))) if start else 0
        # `point` is the run before each step, and `step` is the roll, keep or relic that came next.
        for point, step in islice(retrace(run), steps_played, None):
            if point.awaits is Awaits.DICE:
                reason = self.untested_assumption(point) or self._dispute_roll(point, step)
                if reason:
                    return Dispute(*next_roll_number(point), reason)
            elif point.awaits is Awaits.RELIC:
                reason = self._dispute_relic(point, step)
                if reason:
                    play = point.plays[-1]
                    return Dispute(play.stage, play.number, roll=None, reason=reason)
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
            # Every roll has a number of at least 0, so this covers the whole run.
            return [Assumption(self.days[0].layout, "roll", 0, self.doubt)]
        runs = [result.run for result in self.checks if result.fits]
        if not runs:
            return []
        # Hypotheses that use the same counters make the same assumptions, so the likeliest of
        # each kind stands for the rest. It is written last, and so is the one left in the dict.
        by_counters = {}
        for day in reversed(self.days):
            counters_used = tuple(day.layout.by_counter(COUNTERS))
            by_counters[counters_used] = day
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
            example = describe_day_off([result.run for result in self.checks], ours)
            return f"a game that is a day off ({example or 'by its time zone'})"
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
            # In some games the relic depends on how the stage ended, such as on which draw.
            held, stage, ending = day.relic_context(run)
            if len(day.rules.relics.chances(held)) == 1:
                return ""  # the rules offer just one relic, whatever the hypothesis
            other: int | None
            if len(held) < len(day.given_relics) and not day.layout.relics_follow_dice:
                # A player saw this relic, and no keeps could have changed it.
                other = day.given_relics[len(held)]
                is_certain = True
            elif day.rules.relics.offer > 1:
                return "a game that offers several relics may take a draw for each"
            else:
                other = day.predicted_relic(held, stage, ending)
                # Odds that were estimated from a few relics may leave this draw undecided. With no
                # estimate, the rules' own odds are taken as exact.
                odds = day.hypothesis.relic_odds
                is_certain = not odds or odds.is_certain(
                    day.rules, held, day.relic_draw(held, stage, ending)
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

    It matters in three cases. No run fits between it and `date`, so the game may have changed that
    day. Or too few dates fit to outweigh it. Or it starts with the predicted dice, which suggests
    that it is of this game, and that the recipe goes wrong partway.
    """
    set_aside = [result for result in checks if not result.fits]
    fitting_dates = {result.run.date for result in checks if result.fits}
    outweighed = len(fitting_dates) >= DATES_TO_OUTWEIGH_A_RUN * len(set_aside)
    # If no run up to `date` fits, only a run of that very date could mark a change.
    last_fit = max((fitting for fitting in fitting_dates if fitting <= date), default=date)
    for result in set_aside:
        may_mark_a_change = last_fit <= result.run.date <= date
        if may_mark_a_change or not outweighed or not result.is_unrelated:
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
            # With xor, counting from 0 and from 1 can give the same first two seeds, and then
            # differ on the third.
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
    """Name the first run that was dealt the dice of the day before or after, if any was."""
    if hypothesis.recipe:
        for run in runs:
            result = check(hypothesis.with_day_shift(0), run)
            if result.days_off:
                return result.describe_difference()
    return ""

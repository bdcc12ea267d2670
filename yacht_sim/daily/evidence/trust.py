"""How far a line can be trusted: never further than all the theories that fit agree."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from yacht_sim.base.wording import joined
from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.observed_run import ObservedRun, spot_of
from yacht_sim.daily.evidence.verdict import Dispute, Verdict
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import Layout
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.engine import Awaits, Run, retrace
from yacht_sim.game.rules import same_game

LATER = {"stage": "a later stage", "play": "a stage's later plays", "roll": "rerolls"}

_DICE_TO_SHOW_NO_COUNTER = 5
_DICE_TO_FIX_A_FACTOR = 12  # it was picked from up to a million
DATES_TO_OUTWEIGH_A_RUN = 3


class Assumption(NamedTuple):
    """It puts each roll in doubt at which a counter, as the layout has it, is at least so much."""

    layout: Layout
    counter: str
    least: int
    reason: str


def verdict(source: Knowledge, day: Day, dispute: Dispute | None) -> Verdict:
    basis = source.basis(day)
    if not source.rests_on_evidence(day):
        return Verdict("guess" if source.guess else "stated", basis)
    if dispute:
        return Verdict("disputed", f"{basis} The plainest reading is shown. {dispute}", dispute)
    return Verdict("calibrated", f"{basis} Everything that fits them agrees on what is shown.")


def caveats(source: Knowledge, day: Day) -> list[str]:
    """What to bear in mind about the day's dice, whatever line is played."""
    return [source.basis(day), *(f"Assumed: {text}" for text in source.assumed)]


def untested(hypothesis: Hypothesis, evidence: Sequence[ObservedRun]) -> dict[str, int]:
    """For each counter that the evidence hardly moved, the least value at which it is in doubt.

    If no stage took a second play, the play's number could be in the seed without a trace.
    """
    if not (recipe := hypothesis.recipe):
        return {}
    seen: Counter[tuple[str, int]] = Counter()
    for observed in evidence:
        left = len(observed.dice)
        for point in observed.throws:
            for counter in hypothesis.layout.counts_at(point).items():
                seen[counter] += min(left, len(point.thrown))
            left -= len(point.thrown)
    xored = any(step.name.startswith("xor-") for step in recipe.steps)
    doubts, solved = {}, hypothesis.layout.by_counter(recipe.factors)
    for name in LATER:
        dice = {value: count for (counter, value), count in seen.items() if counter == name}
        needed = _DICE_TO_FIX_A_FACTOR if name in solved else _DICE_TO_SHOW_NO_COUNTER
        if sum(dice.values()) - dice.get(0, 0) < needed:
            doubts[name] = 1
        elif name in solved and xored and max(dice) < 2:  # 0 and 1 cannot show where it starts
            doubts[name] = 2
    return doubts


def day_off(run: ObservedRun, hypothesis: Hypothesis) -> str:
    """In words, if the theory has it that the run was dealt another date's dice."""
    found = check(hypothesis.shifted(0), run) if hypothesis.recipe else None
    return found.difference() if found and found.offset else ""


class Doubts:
    """Finds where a line first leaves what the evidence supports. `days[0]` dealt the line."""

    def __init__(self, source: Knowledge, days: Sequence[Day]) -> None:
        self.source, self.days = source, days

    def first_dispute(self, line: Run, start: Run | None = None) -> Dispute | None:
        """What had already happened at `start` is beyond dispute."""
        known = sum(1 for _ in retrace(start)) if start else 0
        for point, step in islice(retrace(line), known, None):
            if point.awaits is Awaits.DICE:
                if reason := self.on_roll(point) or next(self._rival_rolls(point, step), None):
                    return Dispute(*spot_of(point), reason)
            elif point.awaits is Awaits.RELIC and (reason := next(self._relics(point, step), None)):
                return Dispute(point.plays[-1].stage, point.plays[-1].number, None, reason)
        return None

    def on_roll(self, point: Run) -> str:
        """Any untested assumption that the awaited roll rests on."""
        for layout, counter, least, reason in self.assumptions:
            if layout.counts_at(point)[counter] >= least:
                return reason
        return ""

    @functools.cached_property
    def assumptions(self) -> list[Assumption]:
        if reason := self._on_every_roll():
            return [Assumption(self.days[0].layout, "roll", 0, reason)]
        kinds = {tuple(day.layout.by_counter(range(4))): day for day in reversed(self.days)}
        evidence = [one.run for one in self.source.checks if one.fits]
        too_few = "too few dice were seen from {} to show the seeding there"
        return [
            Assumption(day.layout, counter, least, too_few.format(LATER[counter]))
            for day in (kinds.values() if evidence else ())
            for counter, least in untested(day.hypothesis, evidence).items()
        ]

    def rival_name(self, rival: Day) -> str:
        ours, theirs = self.days[0].hypothesis, rival.hypothesis
        if ours.day_shift != theirs.day_shift:
            offs = (day_off(run, ours) for run in self.source.evidence)
            return f"a game that is a day off ({next(filter(None, offs), 'by its time zone')})"
        if theirs.recipe and theirs.recipe != ours.recipe:
            return f"another recipe that fits ({theirs.recipe.describe(theirs.layout)})"
        if theirs.layout.seeding != ours.layout.seeding:
            return f"a game in which {theirs.layout.seeding}"
        if theirs.layout.keeping != ours.layout.keeping:
            return f"a game whose {theirs.layout.keeping}"
        return "a game that draws its relics another way"

    def _rival_rolls(self, point: Run, faces: tuple[int, ...]) -> Iterator[str]:
        for day in self.days[1:]:
            if (other := day.throw(point)) != faces:
                theirs = joined(other) if other else "dice that nobody has seen"
                yield f"this throws {joined(faces)}, and {self.rival_name(day)} throws {theirs}"

    def _relics(self, point: Run, relic: int) -> Iterator[str]:
        for day in self.days:
            place = held, *_ = day.relic_place(point)
            if len(day.rules.relics.chances(held)) == 1:
                return
            if len(held) < len(day.given_relics) and not day.layout.relics_follow_dice:
                other, sure = day.given_relics[len(held)], True
            else:
                other, fitted = day.dealt_relic(*place) or 0, day.hypothesis.relic_odds
                sure = not fitted or fitted.sure_of(day.rules, held, day.relic_draw(*place))
                if day.rules.relics.offer > 1:
                    yield "a game that offers several relics may take a draw for each"
            if not other:
                yield f"it is shown as x{relic}, but the evidence does not say which it will be"
            elif other != relic:
                yield f"it is shown as x{relic}, and {self.rival_name(day)} gives x{other}"
            elif not sure:
                yield f"it is shown as x{relic}, but other odds that fit the relics seen differ"

    def _on_every_roll(self) -> str:
        source, day = self.source, self.days[0]
        if source.rules and not same_game(source.rules, day.rules):
            return f"the dice were seen under other rules, {source.rules.name}"
        if day.hypothesis.draw_source.runs_out:
            return ""
        # The game may have changed since its last run that fits, or be odd on some dates only.
        fitting = {one.run.date for one in source.checks if one.fits}
        since = max((date for date in fitting if date <= day.date), default=day.date)
        weighty = len(fitting) < DATES_TO_OUTWEIGH_A_RUN * len(source.set_aside)
        for one in source.set_aside:
            if weighty or not one.foreign or since <= one.run.date <= day.date:
                return (
                    f"the recipe does not deal all of the evidence, as {one.difference()}. Check "
                    f"that run, and save it again or remove it with calibrate --drop {one.run.date}"
                )
        return source.doubt

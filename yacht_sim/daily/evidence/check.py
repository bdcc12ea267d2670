"""Does this theory deal this run? Calibration, trust and resuming all ask here."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from yacht_sim.base.dates import add_days
from yacht_sim.daily.evidence.observed_run import ANY_DATE, ObservedRun
from yacht_sim.daily.recipes.day import Day, SureDay
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.daily.recipes.hypothesis import Hypothesis

_DICE_A_SLIP = 60  # a run may have one slip, and one more for so many dice


class Wrong(NamedTuple):
    at: int  # among the run's dice, or its relics
    dealt: int


@dataclass(frozen=True, eq=False)
class Check:
    day: Day  # on the date whose dice the run has
    run: ObservedRun
    wrong_dice: tuple[Wrong, ...]  # all of them if it fits, or else the first few

    @property
    def fits(self) -> bool:
        return len(self.wrong_dice) <= 1 + len(self.run.dice) // _DICE_A_SLIP

    @property
    def foreign(self) -> bool:
        """Whether even the first roll is another one."""
        return not self.fits and sum(wrong.at < 5 for wrong in self.wrong_dice) > 1

    @property
    def offset(self) -> int:
        """In days. A game in another zone can be a day off at some hours only."""
        return (self.day.date - self.run.date).days

    @functools.cached_property
    def wrong_relics(self) -> tuple[Wrong, ...]:
        dealt = (self.day.known_relic(*place) for place in self.run.relic_places(self.day.layout))
        pairs = enumerate(zip(dealt, self.run.relics, strict=False))
        return tuple(Wrong(at, relic) for at, (relic, seen) in pairs if relic and relic != seen)

    @property
    def exact(self) -> bool:
        return not (self.wrong_dice or self.offset or self.wrong_relics)

    def difference(self) -> str:
        """The first thing that keeps it from being exact."""
        run = self.run
        if self.offset:
            return f"{run.title} has the dice of {self.day.date}"
        if self.wrong_dice:
            at, dealt = self.wrong_dice[0]
            return f"{run.name_die(at)} is a {run.dice[at]}, where it deals a {dealt}"
        at, dealt = self.wrong_relics[0]
        return f"{run.name_relic(at)} is x{run.relics[at]}, where it deals x{dealt}"

    def slips(self) -> list[str]:
        """Each fault of the run, in words, on the view that the theory is right."""
        run = self.run
        if not self.fits:
            return [
                f"{run.title} does not fit the recipe, and is set aside: {self.difference()}. Save "
                f"it again corrected, or remove it with --drop {run.date}. If the game has "
                "changed, calibrate on new runs alone."
            ]
        words = "{} was mistyped: it reads {x}{}, and the recipe deals {x}{}.".format
        dice = (words(run.name_die(at), run.dice[at], face, x="") for at, face in self.wrong_dice)
        relics = (
            words(run.name_relic(at), run.relics[at], n, x="x") for at, n in self.wrong_relics
        )
        return [*dice, *relics]


def check(hypothesis: Hypothesis, run: ObservedRun, day: Day | None = None) -> Check:
    """`day` is the theory on the run's date, for a caller who knows more of its relics."""
    found = _check_on(day or SureDay(run.date, run.rules, hypothesis), run)
    dated = hypothesis.recipe and hypothesis.recipe.date and run.date != ANY_DATE
    if dated and found.foreign:
        for offset in {
            -1 - hypothesis.day_shift,
            -hypothesis.day_shift,
            1 - hypothesis.day_shift,
        } - {0}:
            other = _check_on(SureDay(add_days(run.date, offset), run.rules, hypothesis), run)
            if other.fits:
                return other
    return found


def check_runs(hypotheses: Sequence[Hypothesis], runs: Iterable[ObservedRun]) -> list[Check]:
    """Check each run against the first hypothesis for its date. A run that has none is skipped."""
    first = {hypothesis.date: hypothesis for hypothesis in reversed(hypotheses)}
    pairs = ((first.get(run.date) or first.get(None), run) for run in runs)
    return [check(hypothesis, run) for hypothesis, run in pairs if hypothesis]


def _check_on(day: Day, run: ObservedRun) -> Check:
    draw_source, found = day.hypothesis.draw_source, Check(day, run, ())
    for first, lookup in run.placed(day.layout).lookups:
        faces = enumerate(draw_source.faces(lookup.outputs(draw_source, day.date)).tolist(), first)
        wrong = (Wrong(at, face) for at, face in faces if face not in (UNKNOWN_FACE, run.dice[at]))
        found = Check(day, run, (*found.wrong_dice, *wrong))
        if not found.fits:
            break
    return found

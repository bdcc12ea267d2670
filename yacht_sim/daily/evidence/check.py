"""Test a hypothesis against an observed run: would it have dealt those dice and relics?

This is how guesses at the game's random generator are judged. A hypothesis is one complete guess at
how the game deals, and a `Day` is the dice and relics that it gives for one date.

Players make typing mistakes, so a run with a wrong die or two still counts as fitting. They also
live in other time zones than the game, so a run may turn out to have a neighbouring date's dice.
"""

import datetime as dt
import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from yacht_sim.base.dates import add_days
from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.day import Day, NoGuessDay
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.daily.recipes.hypothesis import Hypothesis

_DICE_PER_TYPO = 60  # any run may have one wrong die, and another for each 60 dice


class Mismatch(NamedTuple):
    """A die or a relic that the hypothesis deals differently from what was seen."""

    at: int  # its index among the run's dice, or among its relics
    dealt: int  # the face or the multiplier that the hypothesis gives


@dataclass(frozen=True, eq=False)
class Check:
    """The result of testing one hypothesis against one run."""

    day: Day  # the hypothesis on the date whose dice the run has
    run: ObservedRun
    wrong_dice: tuple[Mismatch, ...]  # all of them if the run fits; otherwise only the first few

    @property
    def fits(self) -> bool:
        """Whether so few dice are wrong that they could be typing mistakes."""
        return len(self.wrong_dice) <= 1 + len(self.run.dice) // _DICE_PER_TYPO

    @property
    def is_unrelated(self) -> bool:
        """Whether even the first roll differs, which suggests another game or another date."""
        return not self.fits and sum(wrong.at < 5 for wrong in self.wrong_dice) > 1

    @property
    def days_off(self) -> int:
        """How many days after the run's own date the hypothesis deals its dice."""
        return (self.day.game_date - self.run.date).days

    @functools.cached_property
    def wrong_relics(self) -> tuple[Mismatch, ...]:
        mismatches = []
        for index, arguments in enumerate(self.run.relic_contexts(self.day.layout)):
            dealt = self.day.known_relic(*arguments)
            if dealt and dealt != self.run.relics[index]:
                mismatches.append(Mismatch(index, dealt))
        return tuple(mismatches)

    @property
    def exact(self) -> bool:
        """Whether the date, every die and every relic agree."""
        return not (self.wrong_dice or self.days_off or self.wrong_relics)

    def describe_difference(self) -> str:
        """Say what first keeps the check from being exact."""
        run = self.run
        if self.days_off:
            return f"{run.title} has the dice of {self.day.game_date}"
        if self.wrong_dice:
            index, dealt = self.wrong_dice[0]
            return f"{run.name_die(index)} is a {run.dice[index]}, where it deals a {dealt}"
        index, dealt = self.wrong_relics[0]
        return f"{run.name_relic(index)} is x{run.relics[index]}, where it deals x{dealt}"

    def describe_mistakes(self) -> list[str]:
        """Return a sentence for each mistake in the run, supposing that the hypothesis is right."""
        run = self.run
        if not self.fits:
            return [
                f"{run.title} does not fit the recipe, and is set aside: "
                f"{self.describe_difference()}. Save it again corrected, or remove it with --drop "
                f"{run.date}. If the game has changed, calibrate on new runs alone."
            ]
        dice = [
            f"{run.name_die(index)} was mistyped: it reads {run.dice[index]}, "
            f"and the recipe deals {dealt}."
            for index, dealt in self.wrong_dice
        ]
        relics = [
            f"{run.name_relic(index)} was mistyped: it reads x{run.relics[index]}, "
            f"and the recipe deals x{dealt}."
            for index, dealt in self.wrong_relics
        ]
        return dice + relics


def check(hypothesis: Hypothesis, run: ObservedRun, day: Day | None = None) -> Check:
    """Test `hypothesis` on the run's date and, if that plainly fails, on the dates next to it.

    A caller who knows more of the date's relics than the hypothesis does may pass that `day`.
    """
    result = _check_on_day(day or NoGuessDay(run.date, run.rules, hypothesis), run)
    depends_on_date = hypothesis.recipe and hypothesis.recipe.date
    if depends_on_date and run.known_date and result.is_unrelated:
        # The game's date is within a day of the player's. The hypothesis already adds `shift` days
        # to any date, so the offsets take that off again. Offset 0 was tried above.
        shift = hypothesis.day_shift
        for offset in {-1 - shift, -shift, 1 - shift} - {0}:
            other_day = NoGuessDay(add_days(run.date, offset), run.rules, hypothesis)
            other = _check_on_day(other_day, run)
            if other.fits:
                return other
    return result


def check_runs(hypotheses: Sequence[Hypothesis], runs: Iterable[ObservedRun]) -> list[Check]:
    """Check each run against the first hypothesis that covers its date, or skip it if none does."""
    first = first_by_date(hypotheses)
    checks = []
    for run in runs:
        if hypothesis := first.get(run.date) or first.get(None):
            checks.append(check(hypothesis, run))
    return checks


def first_by_date(hypotheses: Sequence[Hypothesis]) -> dict[dt.date | None, Hypothesis]:
    """Return the first hypothesis for each date. One that covers all dates has the key None."""
    first: dict[dt.date | None, Hypothesis] = {}
    for hypothesis in hypotheses:
        first.setdefault(hypothesis.date, hypothesis)
    return first


def _check_on_day(day: Day, run: ObservedRun) -> Check:
    draw_source = day.hypothesis.draw_source
    result = Check(day, run, ())
    for first_index, lookup in run.addresses(day.layout).readers:
        faces = draw_source.faces(lookup.outputs(draw_source, day.game_date)).tolist()
        mismatches = (
            Mismatch(index, face)
            for index, face in enumerate(faces, first_index)
            if face not in (UNKNOWN_FACE, run.dice[index])
        )
        result = Check(day, run, (*result.wrong_dice, *mismatches))
        if not result.fits:
            break
    return result

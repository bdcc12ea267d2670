"""A dice source: everything that is known of how dates become dice and relics."""

import datetime as dt
import functools
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import ClassVar

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import joined, odds
from yacht_sim.daily.evidence.check import Check, check
from yacht_sim.daily.evidence.observed_run import ANY_DATE, ObservedRun, distinct
from yacht_sim.daily.evidence.pooling import pool
from yacht_sim.daily.evidence.verdict import Tried
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import DEFAULT_HYPOTHESIS, Hypothesis
from yacht_sim.game.engine import Run, check_on_offer
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules


@dataclass(frozen=True)
class Source:
    """Where a date's dice come from. `load_source` and `calibrate` make these."""

    calibrated_on: tuple[dt.date, ...] = ()
    coincidence: float | None = None
    assumed: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Knowledge(Source):
    """A source from the inside: what was seen, and the theories that fit it, plainest first."""

    slow: ClassVar[bool] = False  # each date takes seconds, and must be asked from this thread
    mend: ClassVar[str] = "calibrate on it"  # for a run that it does not deal

    hypotheses: tuple[Hypothesis, ...] = ()
    evidence: tuple[ObservedRun, ...] = ()
    relics: Mapping[dt.date, tuple[int, ...]] = field(default_factory=dict)  # written for a date
    rules: Rules | None = None  # that it was fitted under
    guess: bool = False  # it deals the built-in dice
    doubt: str = ""  # why none of its recipes' plans can be promised
    relics_may_vary: bool = False  # by line, even where no theory says so
    dropped: tuple[ObservedRun, ...] = field(default=(), compare=False)  # for a save to leave out
    # The runs that came from each source file, so that a save can tell which were dropped since.
    runs_by_file: Mapping[Path, tuple[ObservedRun, ...]] = field(
        default_factory=dict, compare=False
    )
    _pooled: dict[ObservedRun | None, list[Hypothesis]] = field(
        default_factory=dict, init=False, compare=False
    )

    def __repr__(self) -> str:
        dates = self.calibrated_on or sorted({one.date for one in self.evidence} - {ANY_DATE})
        return f"<dice source{', from dice seen on ' * bool(dates)}{joined(dates, ', ')}>"

    @functools.cached_property
    def checks(self) -> list[Check]:
        """Of each run that has a theory, against its first."""
        first = {hypothesis.date: hypothesis for hypothesis in reversed(self.hypotheses)}
        hypotheses = ((run, first.get(run.date) or first.get(None)) for run in self.evidence)
        return [check(hypothesis, run) for run, hypothesis in hypotheses if hypothesis]

    @property
    def set_aside(self) -> list[Check]:
        return [one for one in self.checks if not one.fits]

    def recorded_runs(self, rules: Rules) -> list[ObservedRun]:
        """The evidence, and each list of dice that was typed for a date, as a run under `rules`."""
        typed = [
            ObservedRun(hypothesis.date, rules, dice, self.relics.get(hypothesis.date, ()))
            for hypothesis in self.hypotheses
            if hypothesis.date and (dice := hypothesis.draw_source.dice_seen())
        ]
        return [*self.evidence, *typed]

    def rests_on_evidence(self, day: Day) -> bool:
        return day.hypothesis.draw_source.runs_out or self.coincidence is not None

    def basis(self, day: Day) -> str:
        """Where the day's dice come from."""
        if own := day.hypothesis.draw_source.basis(day.layout):
            return own
        if self.coincidence is None and self.guess:
            return (
                "The built-in dice are yacht_sim's own, and may not be the site's. For the real "
                "game, plain 'yacht-sim today' advises roll by roll, and '--source game.har' "
                "plans on a saved copy of it."
            )
        if self.coincidence is None:
            return (
                "These dice come from an uncalibrated recipe, which may not be the site's. "
                "'yacht-sim calibrate' works out the site's from dice that you saw, and "
                "'--source game.har' asks a saved copy of the game."
            )
        aside = joined(sorted({one.run.date for one in self.set_aside}), ", ")
        words = (
            f"The recipe was calibrated on dice seen on {joined(self.calibrated_on, ', ')} "
            f"(chance of coincidence: {odds(self.coincidence)})."
        )
        return f"{words} A run of {aside} does not fit it, and is set aside." if aside else words

    def usual_days(self, days: int) -> int:
        """How many dates to take at once, if the user does not say."""
        return min(days, 7) if self.slow else days

    def check_whole(self, date: dt.date, rules: Rules) -> None:
        """Refuse a date that cannot be played to its end by any line."""
        if self._hypotheses_for(date, rules)[0].draw_source.runs_out:
            raise YachtError(f"{date} has only recorded dice, which may run out. Use a recipe.")

    def seen_from(self, zone: str | None, present: bool) -> "Knowledge":
        """For a player in a time zone, who asks at this moment or else at noon."""
        return self

    def try_out(self, date: dt.date, played: Run) -> Tried | None:
        """The best line from `played`, if this source can put it to the game itself."""
        return None

    def rules_for(self, asked: RulesLike) -> Rules:
        return load_rules(self.rules if asked is None else asked)

    def days(
        self,
        date: dt.date,
        rules: Rules,
        relics: Iterable[int] | str | None = None,
        played: Run | None = None,
    ) -> list[Day]:
        """The date by each theory, with `relics` as the first that the player saw.

        A source that must find out its dice does so along `played`, and on from there.
        """
        stated = () if relics is None else read_relics(relics)
        written = self.relics.get(date) or self.relics.get(ANY_DATE, ())
        written = stated + written[len(stated) :]
        seen = _dealable(rules, self._relics_seen(date))
        apart = stated if self.relics_may_vary else written + seen[len(written) :]
        days = [
            Day(date, rules, hypothesis, stated if hypothesis.layout.relics_follow_dice else apart)
            for hypothesis in self._hypotheses_for(date, rules)
        ]
        check_relics(rules, days[0].given_relics)
        warn_of_spare_relics(rules, stated)
        if len(rules.relics.chances(())) > 1:
            check_relics(rules, days[0].hypothesis.relic_order[:1])
        return days

    def seeing(self, observed: ObservedRun) -> "Knowledge":
        """With one more run as evidence, though with no new search."""
        if any(one.date == ANY_DATE for one in self.evidence):
            observed = replace(observed, date=ANY_DATE)
        return replace(self, evidence=distinct([*self.evidence, observed]))

    def _hypotheses_for(self, date: dt.date, rules: Rules) -> list[Hypothesis]:
        for wanted in (date, ANY_DATE, None):
            if hypotheses := [
                hypothesis for hypothesis in self.hypotheses if hypothesis.date == wanted
            ]:
                # Bare dice do not say what a keep does, so every layout is a rival.
                bare = hypotheses[0].draw_source.dice_seen()
                return hypotheses + (
                    self._pool(date, ObservedRun(date, rules, bare)) if bare else []
                )
        if any(observed.date in (date, ANY_DATE) for observed in self.evidence):
            return self._pool(date, None)
        dates = {hypothesis.date for hypothesis in self.hypotheses} | {
            one.date for one in self.evidence
        }
        raise YachtError(
            f"this dice source knows only {joined(sorted(filter(None, dates)), ', ')}, not "
            f"{date}. Choose that date, or calibrate with dice from two days to get every date."
        )

    def _pool(self, date: dt.date, bare: ObservedRun | None) -> list[Hypothesis]:
        if bare not in self._pooled:
            runs = [bare] if bare else self.evidence
            dates = {run.date for run in runs}
            self._pooled[bare] = [one.hypothesis(day) for one in pool(runs) for day in dates]
        dated = ([t for t in self._pooled[bare] if t.date == day] for day in (date, ANY_DATE))
        return next(filter(None, dated))

    def _relics_seen(self, date: dt.date) -> tuple[int, ...]:
        """As far as the date's runs agree on them, and no theory says that they are wrong."""
        runs = [one for one in self.evidence if one.date in (date, ANY_DATE)]
        for one in self.checks if runs else ():
            if one.run in runs and (not one.fits or one.offset or one.wrong_relics):
                runs.remove(one.run)
        columns = (
            {run.relics[number] for run in runs if number < len(run.relics)}
            for number in range(max((len(run.relics) for run in runs), default=0))
        )
        return tuple(column.pop() for column in takewhile(lambda c: len(c) == 1, columns))


def check_relics(rules: Rules, relics: tuple[int, ...]) -> None:
    for number, relic in enumerate(relics[: rules.stages - 1]):
        if not rules.relics.on_offer(relics[:number]):
            break
        check_on_offer(rules, relics[:number], relic)


def warn_of_spare_relics(rules: Rules, stated: tuple[int, ...]) -> None:
    used = len(_dealable(rules, stated[: rules.stages - 1]))
    if spare := stated[used:]:
        warnings.warn(
            f"the rules '{rules.name}' deal {f'only {used}' if used else 'no relics'}, so "
            f"x{joined(spare, ', x')} cannot come and {'is' if len(spare) == 1 else 'are'} left "
            "out. Check the relics and the rules.",
            stacklevel=4,
        )


def _dealable(rules: Rules, relics: tuple[int, ...]) -> tuple[int, ...]:
    """The first of `relics`, up to one that these rules could not deal."""
    for number, relic in enumerate(relics):
        if relic not in rules.relics.chances(relics[:number]):
            return relics[:number]
    return relics


DEFAULT_SOURCE = Knowledge(hypotheses=(DEFAULT_HYPOTHESIS,), guess=True)

"""A dice source: everything that is known of how dates become dice and relics."""

import datetime as dt
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import ClassVar

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import joined
from yacht_sim.daily.evidence.pooling import pool
from yacht_sim.daily.evidence.sighting import ANY_DATE, Sighting, distinct
from yacht_sim.daily.evidence.verdict import Tried
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.daily.recipes.theory import DEFAULT_THEORY, Seen, Theory
from yacht_sim.game.dice import Faces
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

    theories: tuple[Theory, ...] = ()
    evidence: tuple[Sighting, ...] = ()
    relics: Mapping[dt.date, tuple[int, ...]] = field(default_factory=dict)  # written for a date
    rules: Rules | None = None  # that it was fitted under
    guess: bool = False
    _pooled: dict[Sighting | None, list[Theory]] = field(
        default_factory=dict, init=False, compare=False
    )

    def __repr__(self) -> str:
        dates = self.calibrated_on or sorted({one.date for one in self.evidence} - {ANY_DATE})
        return f"<dice source{', from dice seen on ' * bool(dates)}{joined(dates, ', ')}>"

    @property
    def origin(self) -> str:
        """Where its dice come from, unless its theories say that."""
        return ""

    def usual_days(self, days: int) -> int:
        """How many dates to take at once, if the user does not say."""
        return min(days, 7) if self.slow else days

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
        apart = written + seen[len(written) :]
        days = [
            Day(date, rules, theory, stated if self._relics_may_vary(theory.layout) else apart)
            for theory in self.theories_for(date, rules)
        ]
        check_relics(rules, days[0].given_relics)
        warn_of_spare_relics(rules, stated)
        if len(rules.relics.chances(())) > 1:
            check_relics(rules, days[0].theory.relic_order[:1])
        return days

    def theories_for(self, date: dt.date, rules: Rules) -> list[Theory]:
        for wanted in (date, ANY_DATE, None):
            if theories := [theory for theory in self.theories if theory.date == wanted]:
                supply = theories[0].supply
                if not isinstance(supply, Seen):
                    return theories
                # Bare dice do not say what a keep does, so every layout is a rival.
                return theories + self._pool(date, Sighting(date, rules, bare_dice(supply)))
        if any(sighting.date in (date, ANY_DATE) for sighting in self.evidence):
            return self._pool(date, None)
        dates = {theory.date for theory in self.theories} | {one.date for one in self.evidence}
        raise YachtError(
            f"this dice source knows only {joined(sorted(filter(None, dates)), ', ')}, not "
            f"{date}. Choose that date, or calibrate with dice from two days to get every date."
        )

    def seeing(self, sighting: Sighting) -> "Knowledge":
        """With one more run as evidence, though with no new search."""
        if any(one.date == ANY_DATE for one in self.evidence):
            sighting = replace(sighting, date=ANY_DATE)
        return replace(self, evidence=distinct([*self.evidence, sighting]))

    def _relics_may_vary(self, layout: Layout) -> bool:
        """Whether another line might get other relics than those that were seen."""
        # Format 1 never tried whether a game that reseeds takes its relics from the dice.
        untried = self.coincidence is not None and not self.evidence and bool(layout.counters)
        return layout.relics_follow_dice or (untried and layout.relics == "unknown")

    def _pool(self, date: dt.date, bare: Sighting | None) -> list[Theory]:
        if bare not in self._pooled:
            pools = pool([bare] if bare else self.evidence)
            dates = {bare.date} if bare else {sighting.date for sighting in self.evidence}
            self._pooled[bare] = [one.theory(day) for one in pools for day in dates]
        theories = self._pooled[bare]
        return [t for t in theories if t.date == date] or [
            t for t in theories if t.date == ANY_DATE
        ]

    def _relics_seen(self, date: dt.date) -> tuple[int, ...]:
        """As far as the date's runs agree on them."""
        runs = [one.relics for one in self.evidence if one.date in (date, ANY_DATE)]
        columns = (
            {run[number] for run in runs if number < len(run)}
            for number in range(max(map(len, runs), default=0))
        )
        return tuple(column.pop() for column in takewhile(lambda c: len(c) == 1, columns))


def bare_theory(dice: Faces, like: Theory, date: dt.date) -> Theory:
    """Dice in the order thrown, as one stream that is otherwise used as `like` has it."""
    layout = Layout((), like.layout.kept_dice_draw, like.layout.relics)
    supply = Seen({Address((), draw): face for draw, face in enumerate(dice)})
    return replace(like, supply=supply, layout=layout, date=date)


def bare_dice(supply: Seen) -> Faces:
    return tuple(supply.dice.values())


def check_relics(rules: Rules, relics: tuple[int, ...]) -> None:
    held: tuple[int, ...] = ()
    for relic in relics[: rules.stages - 1]:
        if not rules.relics.on_offer(held):
            break
        check_on_offer(rules, held, relic)
        held += (relic,)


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


DEFAULT_SOURCE = Knowledge(theories=(DEFAULT_THEORY,), guess=True)

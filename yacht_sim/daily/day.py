"""One day's dice and relics, dealt to the engine or laid out for the planner."""

import datetime as dt
import functools
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.numbers import Count, whole
from yacht_sim.daily.draws import Draws, play_width
from yacht_sim.daily.recipe import Recipe
from yacht_sim.daily.source import Known, Source
from yacht_sim.daily.source_file import SourceLike, load_source
from yacht_sim.game.dice import Dice, Faces
from yacht_sim.game.engine import Awaits, Run, check_on_offer, retrace, with_relic
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules

MAX_DICE = 1_000_000


@dataclass(frozen=True, eq=False)
class Day:
    date: dt.date
    rules: Rules
    known: Known
    draws: Draws

    @property
    def reseeded(self) -> bool:
        return bool(self.known.recipe and self.known.recipe.each_play)

    @property
    def most_used(self) -> int:
        """The most of the stream that a run can use."""
        return self.rules.stages * (self.rules.plays * play_width(self.rules) + 1)

    @property
    def starts(self) -> int:
        """How many positions of the stream a play can begin at."""
        return min(len(self.faces), self.most_used - play_width(self.rules)) + 1

    @functools.cached_property
    def faces(self) -> Ints:
        """The stream, as far as a run can reach or a record goes."""
        if self.known.recipe is None:
            return np.array(self.known.dice[: self.most_used], np.uint8)
        return self.known.recipe.faces(self._values)

    def throw(self, run: Run) -> Faces | None:
        places = self.draws.next_throw(run, self.reseeded)
        return tuple(map(self.faces.item, places)) if places[-1] < len(self.faces) else None

    def relic(self, run: Run) -> int:
        return self.shown_relic(run.situation.relics, self.draws.play_start(run, self.reseeded))

    def shown_relic(self, held: tuple[int, ...], position: int) -> int:
        """The next relic; where the source does not know it, the likeliest stands in."""
        chances = self.rules.relics.chances(held)
        return self.known_relic(held, position) or max(chances, key=chances.__getitem__)

    def known_relic(self, held: tuple[int, ...], position: int) -> int | None:
        """The next relic, for a stage cleared with the stream at `position`."""
        number, relics, order = len(held), self.rules.relics, self.draws.relic_order
        if number < len(self.known.relics):
            return self.known.relics[number]
        if len(offered := dict(relics.on_offer(held))) == 1:
            return next(iter(offered))
        if order:
            check_on_offer(self.rules, held, order[number % len(order)])
            return order[number % len(order)]
        if self.draws.relics == "own-stream":
            return relics.pick(held, self._relic_draws[number])
        if self.draws.per_relic and self.known.recipe:
            return relics.pick(held, float(self.known.recipe.draws(self._values[position])))
        return None

    @functools.cached_property
    def _values(self) -> Floats:
        assert self.known.recipe
        return self.known.recipe.values(self.date, self.most_used, play_width(self.rules))

    @functools.cached_property
    def _relic_draws(self) -> list[float]:
        recipe, tweak = self.known.recipe, self.draws.relic_seed
        if not (recipe and tweak):
            recipe, tweak = Recipe(), ":relics"
        values = recipe.values(self.date, self.rules.stages, tweak=tweak)
        return [float(draw) for draw in recipe.draws(values)]


def open_day(
    date: dt.date, rules: Rules, source: Source, relics: Iterable[int] | str | None = None
) -> Day:
    """The day as `source` knows it, with `relics` as the first that the player saw."""
    known = source._known(date)
    if relics is not None:
        stated = read_relics(relics)
        known = replace(known, relics=stated + known.relics[len(stated) :])
    held: tuple[int, ...] = ()
    for relic in known.relics[: rules.stages - 1]:
        if not rules.relics.on_offer(held):
            break
        check_on_offer(rules, held, relic)
        held = with_relic(held, relic)
    return Day(date, rules, known, source._draws)


def deals_the_same(day: Day, run: Run) -> bool:
    """Whether `day` deals the dice and relics that `run` had, as far as it knows them."""
    for point, step in retrace(run):
        if point.awaits is Awaits.DICE and day.throw(point) not in (None, step):
            return False
        if point.awaits is Awaits.RELIC and day.relic(point) != step:
            return False
    return True


def day_dice(
    date: DateLike = None,
    count: Count = 30,
    source: SourceLike = None,
    *,
    rules: RulesLike = None,
    tz: str | None = None,
) -> Dice:
    """The first `count` dice of the day's stream, or as many as are recorded.

    The rules matter only to a recipe that is seeded again each play.
    """
    day, length = to_date(date, tz), whole(count, "the count of dice", 1, MAX_DICE)
    known, width = load_source(source)._known(day), play_width(load_rules(rules))
    if known.recipe is None:
        return Dice(known.dice[:length])
    return Dice(known.recipe.faces(known.recipe.values(day, length, width)).tolist())

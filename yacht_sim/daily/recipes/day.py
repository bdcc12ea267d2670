"""One date's dice and relics by one theory, dealt to the engine or laid out for the planner."""

import datetime as dt
import functools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import Layout
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run, play_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules


@functools.lru_cache(maxsize=1024)
def _offer(rules: Rules, held: tuple[int, ...]) -> frozenset[int]:
    return frozenset(rules.relics.chances(held))


@dataclass(frozen=True, eq=False)
class Day:
    date: dt.date
    rules: Rules
    hypothesis: Hypothesis
    given_relics: tuple[int, ...] = ()  # the first ones, whatever the theory would deal
    _tapes: dict[int, Ints] = field(default_factory=dict, init=False)
    _draws_by_end: dict[int, list[float]] = field(default_factory=dict, init=False)
    _relics_by_end: dict[object, list[int]] = field(default_factory=dict, init=False)

    @property
    def layout(self) -> Layout:
        return self.hypothesis.layout

    def tape(self, stage: int) -> Ints:
        """The face in each slot that a stage can reach."""
        stage, draw_source = self.layout.tape_of(stage), self.hypothesis.draw_source
        if stage not in self._tapes:
            streams = self.layout.streams(self.rules, stage, self.layout.tape_length(self.rules))
            self._tapes[stage] = draw_source.faces(draw_source.outputs(self.date, streams))
        return self._tapes[stage]

    def faces(self, run: Run) -> Faces:
        """The awaited roll, with `UNKNOWN_FACE` for each die that is not known."""
        slots = self.layout.throw_slots(self.layout.play_start(run), run)
        return tuple(map(self.tape(run.situation.stage).item, slots))

    def throw(self, run: Run) -> Faces | None:
        faces = self.faces(run)
        return None if UNKNOWN_FACE in faces else faces

    def relic(self, run: Run) -> int | None:
        return self.shown_relic(*self.relic_place(run))

    def pick_keep(self, run: Run, chances: Sequence[float]) -> int:
        """The same each time that the day is played, and apart from the day's own draws."""
        coin = random.Random(f"{self.date} {len(run.plays)} {len(run.keeps)}")
        return coin.choices(range(len(chances)), chances)[0]

    def played_by(self, policy: Policy) -> Run:
        return play_run(policy, self, self.rules)

    def relic_place(self, run: Run) -> tuple[tuple[int, ...], int, int]:
        """For a run that awaits a relic: those held, the stage cleared, and its `relic_cause`."""
        return run.situation.relics, run.stages_cleared, self.layout.relic_cause(run)

    def shown_relic(self, held: tuple[int, ...], stage: int, end: int) -> int:
        """The next relic; where it is not known, the likeliest stands in."""
        chances = self.rules.relics.chances(held)
        return self.known_relic(held, stage, end) or max(chances, key=chances.__getitem__)

    def known_relic(self, held: tuple[int, ...], stage: int, end: int) -> int | None:
        """The relic at a `relic_place`."""
        if len(held) < len(self.given_relics):
            return self.given_relics[len(held)]
        return self.dealt_relic(held, stage, end)

    def known_relics(self, held: tuple[int, ...], stage: int, ends: range) -> list[int]:
        """For each of `ends`, with 0 for one that is not known."""
        # Relics that follow the dice depend on those held only through what is still on offer.
        follows = self.layout.relics_follow_dice and len(held) >= len(self.given_relics)
        holding = tuple(self.rules.relics.on_offer(held)) if follows else held
        key = follows, holding, self.layout.tape_of(stage), ends
        if key not in self._relics_by_end:
            self._relics_by_end[key] = [self.known_relic(held, stage, end) or 0 for end in ends]
        return self._relics_by_end[key]

    def dealt_relic(self, held: tuple[int, ...], stage: int, end: int) -> int | None:
        """A relic by the theory alone."""
        rules, hypothesis = self.rules, self.hypothesis
        if len(offer := _offer(rules, held)) == 1:
            return next(iter(offer))
        if order := hypothesis.relic_order:
            due = order[len(held) % len(order)]
            return due if due in offer else None
        observed = hypothesis.draw_source.relics_seen()
        if observed and self.layout.relics_follow_dice:
            relic = observed.get(self.layout.relic_address(rules, stage, end))
            return relic if relic in offer else None
        if math.isnan(draw := self.relic_draw(held, stage, end)):
            return None
        odds = hypothesis.relic_odds
        return odds.pick(rules, held, draw) if odds else rules.relics.pick(held, draw)

    def relic_draw(self, held: tuple[int, ...], stage: int, end: int) -> float:
        """The draw that picks that relic; NaN if there is none, or it is not known."""
        if self.hypothesis.relic_recipe:
            return self._own_draws[len(held)]
        if not self.layout.relics_follow_dice:
            return math.nan
        layout, stage = self.layout, self.layout.tape_of(stage)
        if stage not in self._draws_by_end:
            ends = range(1, layout.tape_length(self.rules) + 1)
            addresses = [layout.relic_address(self.rules, stage, end) for end in ends]
            draws = self.hypothesis.relic_draws(self.date, 0, addresses)
            self._draws_by_end[stage] = [math.nan, *draws.tolist()]
        return self._draws_by_end[stage][end]

    @functools.cached_property
    def _own_draws(self) -> list[float]:
        return list(self.hypothesis.relic_draws(self.date, self.rules.stages, ()).tolist())


class SureDay(Day):
    """A day that deals no relic on a guess."""

    def relic(self, run: Run) -> int | None:
        return self.known_relic(*self.relic_place(run))

    def dealt_relic(self, held: tuple[int, ...], stage: int, end: int) -> int | None:
        odds = self.hypothesis.relic_odds if len(_offer(self.rules, held)) > 1 else None
        if odds and not odds.sure_of(self.rules, held, self.relic_draw(held, stage, end)):
            return None
        return super().dealt_relic(held, stage, end)

"""The dice and relics of one date, according to one hypothesis of how the game deals.

The game computes its dice from the date, and a hypothesis is one complete guess at how it does so.
A `Day` applies that guess to a date, and deals rolls and relics to the engine one at a time. It
also gives the planner the day's whole sequence of dice, and the relic that would follow each way of
ending a stage. A position in that sequence is called a slot. The hypothesis's `Layout` says which
slots a run uses, and which draw (random number) lies behind each die and relic.

Three things decide a relic, and several methods take them: `held` is the relics that the player
already has, `stage` is the stage just cleared, and `ending` says how that stage ended, as
`Layout.stage_ending` numbers it.
"""

import datetime as dt
import functools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.daily.recipes.game_clock import GameDay
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import Layout
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run, play_run
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules


class RelicContext(NamedTuple):
    """Everything about a run that can decide its next relic."""

    held: tuple[int, ...]
    stage: int
    ending: int


@dataclass(frozen=True, eq=False)
class Day:
    """A dealer for one date. If it does not know a relic, it deals the likeliest one."""

    date: dt.date
    rules: Rules
    hypothesis: Hypothesis
    given_relics: tuple[int, ...] = ()  # the run's first relics; these overrule the hypothesis
    # Set if it is known when the game deals these dice. Its date may then differ from the player's.
    game_day: GameDay | None = None

    # These are caches. The first two are keyed by the number of a dice sequence.
    _sequences: dict[int, Ints] = field(default_factory=dict, init=False)
    _relic_draws_by_end_slot: dict[int, list[float]] = field(default_factory=dict, init=False)
    _known_relic_lists: dict[object, list[int]] = field(default_factory=dict, init=False)

    @property
    def layout(self) -> Layout:
        return self.hypothesis.layout

    @property
    def game_date(self) -> dt.date:
        """The date from which the game computes these dice."""
        return self.game_day.date if self.game_day else self.date

    def dice_sequence(self, stage: int) -> Ints:
        """Return the sequence of dice that a stage reads: a face or `UNKNOWN_FACE` in each slot."""
        number = self.layout.sequence_number(stage)
        if number not in self._sequences:
            draw_source = self.hypothesis.draw_source
            streams = self.layout.streams(
                self.rules, number, self.layout.sequence_length(self.rules)
            )
            self._sequences[number] = draw_source.faces(
                draw_source.outputs(self.game_date, streams)
            )
        return self._sequences[number]

    def faces(self, run: Run) -> Faces:
        """Return the dice that the run throws next, with `UNKNOWN_FACE` for any not known."""
        slots = self.layout.throw_slots(self.layout.play_start(run), run)
        return tuple(map(self.dice_sequence(run.situation.stage).item, slots))

    def throw(self, run: Run) -> Faces | None:
        """Return the dice that the run throws next, or None unless all of them are known."""
        faces = self.faces(run)
        return None if UNKNOWN_FACE in faces else faces

    def relic(self, run: Run) -> int | None:
        """Return the relic that the run awaits."""
        return self.known_or_likeliest_relic(*self.relic_context(run))

    def guesses_relic(self, run: Run) -> bool:
        """Return whether the relic that the run awaits would be dealt only as the likeliest."""
        return self.known_relic(*self.relic_context(run)) is None

    def pick_keep(self, run: Run, chances: Sequence[float]) -> int:
        """Choose among the keeps of a random policy, and return the index of the one chosen.

        The choice is the same each time that the day is played, and uses none of the day's draws.
        """
        rng = random.Random(f"{self.game_date} {len(run.plays)} {len(run.keeps)}")
        return rng.choices(range(len(chances)), chances)[0]

    def play_with(self, policy: Policy) -> Run:
        """Play the day with a policy, and return the run."""
        return play_run(policy, self, self.rules)

    def relic_context(self, run: Run) -> RelicContext:
        """Return what decides the relic that the run awaits."""
        return RelicContext(run.situation.relics, run.stages_cleared, self.layout.stage_ending(run))

    def known_or_likeliest_relic(self, held: tuple[int, ...], stage: int, ending: int) -> int:
        """Return the next relic if it is known, and otherwise the likeliest under the rules."""
        relic = self.known_relic(held, stage, ending)
        if relic:
            return relic
        chances = self.rules.relics.chances(held)
        return max(chances, key=lambda candidate: chances[candidate])

    def known_relic(self, held: tuple[int, ...], stage: int, ending: int) -> int | None:
        """Return the next relic from `given_relics` or the hypothesis, or None if neither says."""
        if len(held) < len(self.given_relics):
            return self.given_relics[len(held)]
        return self.predicted_relic(held, stage, ending)

    def known_relics(self, held: tuple[int, ...], stage: int, endings: range) -> list[int]:
        """Return the `known_relic` for each of `endings`, with 0 in place of None."""
        # A relic that follows the dice depends on those held only through what is still on offer,
        # so many sets of held relics can share one list.
        follows_dice = self.layout.relics_follow_dice and len(held) >= len(self.given_relics)
        held_key = tuple(self.rules.relics.on_offer(held)) if follows_dice else held
        key = follows_dice, held_key, self.layout.sequence_number(stage), endings
        if key not in self._known_relic_lists:
            relics = [self.known_relic(held, stage, ending) or 0 for ending in endings]
            self._known_relic_lists[key] = relics
        return self._known_relic_lists[key]

    def predicted_relic(self, held: tuple[int, ...], stage: int, ending: int) -> int | None:
        """Return the next relic by the hypothesis alone, or None if it does not say."""
        hypothesis = self.hypothesis
        possible = _possible_relics(self.rules, held)
        if len(possible) == 1:
            return next(iter(possible))

        if hypothesis.relic_order:
            due = hypothesis.relic_order[len(held) % len(hypothesis.relic_order)]
            return due if due in possible else None

        observed = hypothesis.draw_source.relics_seen()
        if observed and self.layout.relics_follow_dice:
            relic = observed.get(self.layout.relic_address(self.rules, stage, ending))
            return relic if relic in possible else None

        draw = self.relic_draw(held, stage, ending)
        if math.isnan(draw):
            return None
        if hypothesis.relic_odds:
            return hypothesis.relic_odds.pick(self.rules, held, draw)
        return self.rules.relics.pick(held, draw)

    def relic_draw(self, held: tuple[int, ...], stage: int, ending: int) -> float:
        """Return the draw that picks the next relic, or NaN if there is none or it is not known."""
        if self.hypothesis.relic_recipe:
            return self._own_stream_relic_draws[len(held)]
        layout = self.layout
        if not layout.relics_follow_dice:
            return math.nan

        number = layout.sequence_number(stage)
        if number not in self._relic_draws_by_end_slot:
            end_slots = range(1, layout.sequence_length(self.rules) + 1)
            addresses = [layout.relic_address(self.rules, number, end) for end in end_slots]
            draws = self.hypothesis.relic_draws(self.game_date, 0, addresses).tolist()
            self._relic_draws_by_end_slot[number] = [math.nan, *draws]  # no stage ends at slot 0
        return self._relic_draws_by_end_slot[number][ending]

    @functools.cached_property
    def _own_stream_relic_draws(self) -> list[float]:
        return list(self.hypothesis.relic_draws(self.game_date, self.rules.stages, ()).tolist())


class NoGuessDay(Day):
    """A dealer that never guesses a relic. It answers None unless the evidence settles it."""

    def relic(self, run: Run) -> int | None:
        return self.known_relic(*self.relic_context(run))

    def guesses_relic(self, run: Run) -> bool:
        return False

    def predicted_relic(self, held: tuple[int, ...], stage: int, ending: int) -> int | None:
        odds = self.hypothesis.relic_odds
        if odds and len(_possible_relics(self.rules, held)) > 1:
            draw = self.relic_draw(held, stage, ending)
            if not odds.is_certain(self.rules, held, draw):
                return None
        return super().predicted_relic(held, stage, ending)


@functools.lru_cache(maxsize=1024)
def _possible_relics(rules: Rules, held: tuple[int, ...]) -> frozenset[int]:
    return frozenset(rules.relics.chances(held))

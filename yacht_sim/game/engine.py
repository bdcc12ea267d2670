"""The readable engine. Every fast path is tested against it.

A `Run` is immutable: each step returns a new one, so undoing is keeping the old.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from yacht_sim.base import html
from yacht_sim.base.errors import MisfitError, YachtError
from yacht_sim.base.wording import joined, plural
from yacht_sim.game.dice import POSITIONS, Dice, Faces, Positions, dice_html, positions_of
from yacht_sim.game.hands import HAND_NAMES, HANDS
from yacht_sim.game.policy import Mix, Policy, ask
from yacht_sim.game.rules import Rules, under_rules
from yacht_sim.game.state import State, Total
from yacht_sim.game.transition import Situation, next_stage, opening, score_hand, take_relic

_FACES = frozenset(range(1, 7))


class Awaits(enum.Enum):
    DICE = "a roll"
    DECISION = "a keep or a confirm"
    RELIC = "a relic"
    NOTHING = "nothing: the run is over"


@dataclass(frozen=True, slots=True)
class Play:
    """A finished play: the dice as shown, and the positions (1 to 5) kept at each reroll."""

    stage: int
    number: int
    rolls: tuple[Dice, ...]
    keeps: tuple[Positions, ...]
    hand: str
    points: int
    multiplier: int
    gain: int
    score: int  # in this stage, after the play
    total: int
    cleared: bool
    relic: int | None = None
    bonus: int = 0  # in the total, but not in the gain or the score


class Dealer(Protocol):
    """Where dice and relics come from. It answers from the run alone, and so has no memory."""

    def throw(self, run: Run) -> Faces | None:
        """A face for each of `run.thrown`, or none if they are not known."""

    def relic(self, run: Run) -> int | None:
        """The relic for the stage just cleared, or none if it is not known."""

    def pick_keep(self, run: Run, chances: Sequence[float]) -> int:
        """Which of a mix of keeps is made at this decision."""


@dataclass(frozen=True, slots=True, repr=False)
class Run:
    """A run, finished or not, with every step that led here."""

    rules: Rules
    situation: Situation
    awaits: Awaits = Awaits.DICE
    plays: tuple[Play, ...] = ()
    rolls: tuple[Dice, ...] = ()  # of the play in progress
    keeps: tuple[Positions, ...] = ()

    @property
    def total(self) -> int:
        """The gains and bonuses of the finished plays, added up."""
        return self.plays[-1].total if self.plays else 0

    @property
    def stages_cleared(self) -> int:
        """How many stages have been cleared so far."""
        return self.plays[-1].stage - (not self.plays[-1].cleared) if self.plays else 0

    @property
    def finished(self) -> bool:
        """Whether the run is over, won or lost."""
        return self.awaits is Awaits.NOTHING

    @property
    def won(self) -> bool:
        """Whether every stage has been cleared."""
        return self.stages_cleared == self.rules.stages

    @property
    def relics(self) -> tuple[int, ...]:
        """The relics held, in the order drawn."""
        return tuple(play.relic for play in self.plays if play.relic)

    @property
    def thrown(self) -> Positions:
        """The positions that the awaited roll fills."""
        kept = self.keeps[-1] if self.keeps else ()
        return tuple(position for position in POSITIONS if position not in kept)

    @property
    def state(self) -> State:
        """What a policy would see at the decision that the run awaits."""
        expect(self, Awaits.DECISION)
        rerolls_left = self.rules.rerolls - len(self.keeps)
        dice = Dice(sorted(self.rolls[-1]))
        return State(dice, rerolls_left, *self.situation, self.rules, Total(self.total))

    def roll(self, faces: Faces) -> Run:
        """Land the thrown dice on `faces`, left to right. The last roll confirms itself."""
        expect(self, Awaits.DICE)
        thrown = self.thrown
        if len(faces) != len(thrown) or not _FACES.issuperset(faces):
            raise YachtError(
                f"this roll takes {plural(len(thrown), 'face')} from 1 to 6, one for each die "
                f"thrown, not {faces!r}."
            )
        dice = list(self.rolls[-1] if self.rolls else faces)
        for position, face in zip(thrown, faces, strict=True):
            dice[position - 1] = face
        rolls = (*self.rolls, Dice(dice))
        run = Run(self.rules, self.situation, Awaits.DECISION, self.plays, rolls, self.keeps)
        return run.confirm() if len(self.keeps) == self.rules.rerolls else run

    def keep(self, positions: Positions) -> Run:
        """Keep these positions and throw the rest. Keeping all five confirms."""
        expect(self, Awaits.DECISION)
        kept = tuple(sorted(set(POSITIONS).intersection(positions)))
        if len(kept) != len(positions):
            raise YachtError(
                f"the dice to keep are positions from 1 to 5, each named once, not {positions!r}."
            )
        if len(kept) == 5:
            return self.confirm()
        keeps = (*self.keeps, kept)
        return Run(self.rules, self.situation, Awaits.DICE, self.plays, self.rolls, keeps)

    def confirm(self) -> Run:
        """The run after the dice are scored as they are."""
        expect(self, Awaits.DECISION)
        rules, at = self.rules, self.situation
        hand, points = rules.score(self.rolls[-1])
        step = score_hand(
            rules, at.stage, at.plays_left, at.score, at.multiplier, HANDS.index(hand)
        )
        number, total = rules.plays - at.plays_left + 1, self.total + step.gain + step.bonus
        scoring = hand, points, at.multiplier, step.gain, step.score, total, step.cleared
        play = Play(at.stage, number, self.rolls, self.keeps, *scoring, bonus=step.bonus)
        if step.cleared and at.stage < rules.stages:
            awaits = Awaits.RELIC if rules.relics.on_offer(at.relics) else Awaits.DICE
            return Run(rules, next_stage(rules, at), awaits, (*self.plays, play))
        awaits = Awaits.NOTHING if step.cleared or step.lost else Awaits.DICE
        after = at._replace(plays_left=step.plays_left, score=step.score)
        return Run(rules, after, awaits, (*self.plays, play))

    def take(self, relic: int) -> Run:
        """The run after it gets the relic that it awaits, named by its multiplier."""
        expect(self, Awaits.RELIC)
        check_on_offer(self.rules, self.situation.relics, relic)
        plays = (*self.plays[:-1], replace(self.plays[-1], relic=relic))
        return Run(self.rules, take_relic(self.situation, relic), Awaits.DICE, plays)

    def __repr__(self) -> str:
        return f"<run under {self.rules.name}: {outcome(self)}>"

    def _repr_html_(self) -> str:
        return run_html(self)


def new_run(rules: Rules) -> Run:
    return Run(rules, opening(rules))


def expect(run: Run, step: Awaits) -> None:
    if run.awaits is not step:
        raise YachtError(f"{step.value} cannot come here; the game awaits {run.awaits.value}.")


def check_on_offer(rules: Rules, held: tuple[int, ...], relic: int) -> None:
    offer = [candidate for candidate, _ in rules.relics.on_offer(held)]
    if relic not in offer:
        raise MisfitError(
            f"the rules '{rules.name}' cannot deal x{relic} as relic {len(held) + 1}, only "
            f"x{joined(offer, ' or x')}. Check the relic, or choose rules that deal it."
        )


def deal(run: Run, dealer: Dealer) -> Run:
    """Advance to the next decision or the end, or as far as the dealer knows."""
    while True:
        if run.awaits is Awaits.DICE and (faces := dealer.throw(run)):
            run = run.roll(faces)
        elif run.awaits is Awaits.RELIC and (relic := dealer.relic(run)):
            run = run.take(relic)
        else:
            return run


def play_run(policy: Policy, dealer: Dealer, rules: Rules) -> Run:
    return play_on(policy, dealer, new_run(rules))


def play_on(policy: Policy, dealer: Dealer, run: Run) -> Run:
    run = deal(run, dealer)
    while run.awaits is Awaits.DECISION:
        choice = ask(policy, run.state)
        keep = (
            choice.keeps[dealer.pick_keep(run, choice.chances)]
            if isinstance(choice, Mix)
            else choice
        )
        run = deal(run.keep(positions_of(keep, run.rolls[-1])), dealer)
    return run


def retrace(run: Run) -> Iterator[tuple[Run, Any]]:
    """Each earlier point of `run`, with what came next: faces, positions kept or a relic."""
    point = new_run(run.rules)
    plays = [(play.rolls, play.keeps, True, play.relic) for play in run.plays]
    for rolls, keeps, confirmed, relic in [*plays, (run.rolls, run.keeps, False, None)]:
        decisions = [*keeps, POSITIONS] if confirmed else keeps
        for index, dice in enumerate(rolls):
            faces = tuple(dice[position - 1] for position in point.thrown)
            yield point, faces
            point = point.roll(faces)
            if point.awaits is Awaits.DECISION and index < len(decisions):
                yield point, decisions[index]
                point = point.keep(decisions[index])
        if relic:
            yield point, relic
            point = point.take(relic)


def thrown_dice(run: Run) -> Faces:
    """Every die thrown so far, in order."""
    throws = (faces for point, faces in retrace(run) if point.awaits is Awaits.DICE)
    return tuple(face for faces in throws for face in faces)


def outcome(run: Run) -> str:
    cleared = f"{run.stages_cleared} of {plural(run.rules.stages, 'stage')} cleared"
    return f"{cleared}{'' if run.finished else ' so far'}, total {run.total:,}"


def run_title(run: Run, built_in_dice: bool = False) -> str:
    return f"A run {dice_and_rules(run.rules.name, built_in_dice)}: {outcome(run)}"


def dice_and_rules(rules_name: str, built_in_dice: bool) -> str:
    """A heading's words for the rules, and for the built-in dice, lest they pass for the site's."""
    rules = under_rules(rules_name)
    return f"on the built-in dice, {rules}" if built_in_dice else rules


def gain_text(play: Play, times: str = "x") -> str:
    return f"{play.points} {times} {play.multiplier:,}" + f" + {play.bonus:,}" * bool(play.bonus)


def standing(run: Run, play: Play) -> str:
    """Where a play leaves its stage."""
    if play.cleared:
        return f"cleared, x{play.relic}" if play.relic else "cleared"
    lost = "lost, " * (run.finished and play is run.plays[-1])
    return f"{lost}{play.score:,} of {run.rules.targets[play.stage - 1]:,}"


def run_html(run: Run, title: str = "", *notes: str) -> html.Html:
    """A run as a notebook shows it."""
    rows: list[tuple[object, ...]] = [
        (
            f"{play.stage}.{play.number}",
            _rolls_html(play.rolls, play.keeps),
            html.inline(html.Html("<b>confirm</b>"), HAND_NAMES[play.hand]),
            gain_text(play, "×"),
            f"{play.total:,}",
            standing(run, play),
        )
        for play in run.plays
    ]
    if run.rolls:
        rows.append(("", _rolls_html(run.rolls, run.keeps), "", "", "", ""))
    header = ("Play", "Dice (keep the gold ones)", "Then", "Points", "Total", "Stage")
    return html.table(title or run_title(run), header, rows, *notes)


def _rolls_html(rolls: tuple[Dice, ...], keeps: tuple[Positions, ...]) -> html.Html:
    parts: list[object] = []
    for dice, kept in zip(rolls, keeps, strict=False):
        parts += [dice_html(dice, kept), f"reroll {5 - len(kept) if kept else 'all'} →"]
    return html.inline(*parts, *map(dice_html, rolls[len(keeps) :]))

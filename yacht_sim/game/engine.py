"""The readable engine, which plays one run a step at a time. All faster code is tested against it.

A `Run` always awaits one kind of step: a roll, a decision (a keep or a confirm), or a relic. It is
immutable, so each step returns a new run, and to undo a step is to go back to the old one.

    run = new_run(rules)
    run = run.roll((6, 1, 1, 6, 6))
    run = run.keep((1, 4, 5))       # by position: the three sixes
    run = run.roll((6, 4))          # only the dice thrown, which makes 6 6 4 6 6
    run = run.confirm()             # Four of a Kind clears the first stage
    run = run.take(3)               # a relic that triples later scores

The engine has no randomness of its own. `play_run` plays a whole run by asking a `Dealer` for the
dice and relics, and a policy (a function that chooses which dice to keep) for the keeps. The
functions at the end show runs as text and HTML.
"""

from __future__ import annotations

import enum
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

from yacht_sim.base import html
from yacht_sim.base.errors import MisfitError, YachtError
from yacht_sim.base.wording import format_count, join_items
from yacht_sim.game.dice import POSITIONS, Dice, Faces, Positions, dice_html, faces_at, positions_of
from yacht_sim.game.hands import HAND_NAMES, HANDS
from yacht_sim.game.play_table import PlayArrays, faces_as_number
from yacht_sim.game.policy import Mix, Policy, ask_policy
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules, under_rules
from yacht_sim.game.state import State, TrackedTotal
from yacht_sim.game.transition import (
    Situation,
    next_stage,
    opening_situation,
    score_hand,
    take_relic,
)

if TYPE_CHECKING:
    import pandas as pd

_FACES = frozenset(range(1, 7))


class Awaits(enum.Enum):
    """The kind of step that a run needs next. The values are worded for error messages."""

    DICE = "a roll"
    DECISION = "a keep or a confirm"
    RELIC = "a relic"
    NOTHING = "nothing: the run is over"


@dataclass(frozen=True, slots=True)
class Play:
    """A finished play, with its rolls and keeps and what it scored.

    Attributes:
        stage: The stage, from 1.
        number: The play's number within the stage, from 1.
        rolls: All five dice as shown after each roll.
        keeps: The positions, from 1 to 5, that were kept at each reroll.
        hand: The name of the hand that was scored.
        points: The hand's points, before the multiplier.
        multiplier: The product of the relics held.
        gain: The points times the multiplier.
        score: The stage's score after the play.
        total: The run's total after the play.
        cleared: Whether the play cleared its stage.
        relic: The multiplier of the relic that it earned, if any.
        bonus: Points that count in the total, but not in the gain or the score.
    """

    stage: int
    number: int
    rolls: tuple[Dice, ...]
    keeps: tuple[Positions, ...]
    hand: str
    points: int
    multiplier: int
    gain: int
    score: int
    total: int
    cleared: bool
    relic: int | None = None
    bonus: int = 0


class Dealer(Protocol):
    """A source of dice and relics. Its answers must depend only on the run that it is given."""

    def throw(self, run: Run) -> Faces | None:
        """Return a face for each position in `run.thrown`, or None if they are not known."""

    def relic(self, run: Run) -> int | None:
        """Return the relic for the stage just cleared, or None if it is not known."""

    def pick_keep(self, run: Run, chances: Sequence[float]) -> int:
        """Return the index of the keep to make, when a policy gives several with these chances."""


@dataclass(frozen=True, slots=True, repr=False)
class Run:
    """A run, finished or not, with every step that led here.

    Attributes:
        rules: The rules that it is played under.
        situation: The stage, plays left, score and relics, which change between plays.
        awaits: What must come next, such as dice, a keep or a relic.
        plays: The finished plays.
        rolls: The rolls of the play in progress.
        keeps: The positions that were kept at each reroll of the play in progress.
    """

    rules: Rules
    situation: Situation
    awaits: Awaits = Awaits.DICE
    plays: tuple[Play, ...] = ()
    rolls: tuple[Dice, ...] = ()
    keeps: tuple[Positions, ...] = ()

    @property
    def total(self) -> int:
        """The gains and bonuses of the finished plays, added up."""
        return self.plays[-1].total if self.plays else 0

    @property
    def stages_cleared(self) -> int:
        """How many stages have been cleared so far."""
        if not self.plays:
            return 0
        last_play = self.plays[-1]
        return last_play.stage if last_play.cleared else last_play.stage - 1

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
        """The positions of the dice that the next roll throws, which are those not just kept."""
        kept = self.keeps[-1] if self.keeps else ()
        return tuple(position for position in POSITIONS if position not in kept)

    @property
    def state(self) -> State:
        """What a policy would see at the decision that the run awaits."""
        check_awaits(self, Awaits.DECISION)
        rerolls_left = self.rules.rerolls - len(self.keeps)
        dice = Dice(sorted(self.rolls[-1]))
        return State(dice, rerolls_left, *self.situation, self.rules, TrackedTotal(self.total))

    def roll(self, faces: Faces) -> Run:
        """Return the run after the thrown dice show `faces`, from left to right.

        If no reroll is left, the hand is scored at once.
        """
        check_awaits(self, Awaits.DICE)
        thrown = self.thrown
        if len(faces) != len(thrown) or not _FACES.issuperset(faces):
            raise YachtError(
                f"this roll takes {format_count(len(thrown), 'face')} from 1 to 6, one for each "
                f"die thrown, not {faces!r}."
            )
        # A play's first roll throws all five dice, and a reroll changes only some of the last roll.
        dice = list(self.rolls[-1] if self.rolls else faces)
        for position, face in zip(thrown, faces, strict=True):
            dice[position - 1] = face
        rolls = (*self.rolls, Dice(dice))
        run = Run(self.rules, self.situation, Awaits.DECISION, self.plays, rolls, self.keeps)
        return run.confirm() if len(self.keeps) == self.rules.rerolls else run

    def keep(self, positions: Positions) -> Run:
        """Return the run with these positions kept, to await a roll. Keeping all five confirms."""
        check_awaits(self, Awaits.DECISION)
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
        """Return the run after the dice are scored as they are."""
        check_awaits(self, Awaits.DECISION)
        rules, before = self.rules, self.situation
        hand, points = rules.score(self.rolls[-1])
        scored = score_hand(
            rules,
            before.stage,
            before.plays_left,
            before.score,
            before.multiplier,
            HANDS.index(hand),
        )
        play = Play(
            stage=before.stage,
            number=rules.plays - before.plays_left + 1,
            rolls=self.rolls,
            keeps=self.keeps,
            hand=hand,
            points=points,
            multiplier=before.multiplier,
            gain=scored.gain,
            score=scored.score,
            total=self.total + scored.gain + scored.bonus,
            cleared=scored.cleared,
            bonus=scored.bonus,
        )
        if scored.cleared and before.stage < rules.stages:
            after = next_stage(rules, before)
            awaits = Awaits.RELIC if rules.relics.on_offer(before.relics) else Awaits.DICE
        else:
            after = before._replace(plays_left=scored.plays_left, score=scored.score)
            awaits = Awaits.NOTHING if scored.cleared or scored.lost else Awaits.DICE
        return Run(rules, after, awaits, (*self.plays, play))

    def take(self, relic: int) -> Run:
        """Return the run after it gets the relic that it awaits, named by its multiplier."""
        check_awaits(self, Awaits.RELIC)
        check_on_offer(self.rules, self.situation.relics, relic)
        plays = (*self.plays[:-1], replace(self.plays[-1], relic=relic))
        return Run(self.rules, take_relic(self.situation, relic), Awaits.DICE, plays)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each finished play, with the columns of `Sample.plays` but for `run`."""
        frame = _play_arrays(self).as_frame().drop(columns="run")
        return make_result_frame(frame, self.rules)

    def __repr__(self) -> str:
        return f"<run under {self.rules.name}: {describe_run_outcome(self)}>"

    def _repr_html_(self) -> str:
        return run_html(self)


def new_run(rules: Rules) -> Run:
    return Run(rules, opening_situation(rules))


def check_awaits(run: Run, step: Awaits) -> None:
    """Raise an error unless the run awaits this kind of step."""
    if run.awaits is not step:
        raise YachtError(f"{step.value} cannot come here; the game awaits {run.awaits.value}.")


def check_on_offer(rules: Rules, held: tuple[int, ...], relic: int) -> None:
    """Raise an error unless the rules could deal `relic` to a run that holds these relics."""
    offer = [candidate for candidate, _ in rules.relics.on_offer(held)]
    if relic not in offer:
        raise MisfitError(
            f"the rules '{rules.name}' cannot deal x{relic} as relic {len(held) + 1}, only "
            f"x{join_items(offer, ' or x')}. Check the relic, or choose rules that deal it."
        )


def deal(run: Run, dealer: Dealer) -> Run:
    """Deal rolls and relics until a decision is due, the run ends, or the dealer knows no more."""
    while True:
        if run.awaits is Awaits.DICE and (faces := dealer.throw(run)):
            run = run.roll(faces)
        elif run.awaits is Awaits.RELIC and (relic := dealer.relic(run)):
            run = run.take(relic)
        else:
            return run


def play_run(policy: Policy, dealer: Dealer, rules: Rules) -> Run:
    """Play a new run to its end, or for as long as the dealer knows the dice."""
    return continue_run(policy, dealer, new_run(rules))


def continue_run(policy: Policy, dealer: Dealer, run: Run) -> Run:
    """Continue a run to its end, or for as long as the dealer knows the dice."""
    run = deal(run, dealer)
    while run.awaits is Awaits.DECISION:
        choice = ask_policy(policy, run.state)
        if isinstance(choice, Mix):
            faces = choice.keeps[dealer.pick_keep(run, choice.chances)]
        else:
            faces = choice
        run = run.keep(positions_of(faces, run.rolls[-1]))
        run = deal(run, dealer)
    return run


def retrace(run: Run) -> Iterator[tuple[Run, Any]]:
    """Yield each earlier point of a run, from its start, with the step that was taken there.

    A point is the `Run` as it was then. Its `awaits` tells what the step is: the faces thrown, the
    positions kept (all five for a confirm), or the relic taken.
    """
    point = new_run(run.rules)
    for play in run.plays:
        keeps_then_confirm = (*play.keeps, POSITIONS)
        point = yield from _retrace_play(point, play.rolls, keeps_then_confirm)
        if play.relic:
            yield point, play.relic
            point = point.take(play.relic)
    yield from _retrace_play(point, run.rolls, run.keeps)


def _retrace_play(
    point: Run, rolls: tuple[Dice, ...], keeps: tuple[Positions, ...]
) -> Generator[tuple[Run, Any], None, Run]:
    """Yield the points and steps of one play, as `retrace` does, and return the run after them."""
    for index, dice in enumerate(rolls):
        faces = tuple(dice[position - 1] for position in point.thrown)
        yield point, faces
        point = point.roll(faces)
        # A roll has no keep after it if it was scored at once, or if the player has yet to decide.
        if point.awaits is Awaits.DECISION and index < len(keeps):
            yield point, keeps[index]
            point = point.keep(keeps[index])
    return point


def thrown_dice(run: Run) -> Faces:
    """Return the face of every die thrown so far, in order."""
    faces: list[int] = []
    for point, step in retrace(run):
        if point.awaits is Awaits.DICE:
            faces.extend(step)
    return tuple(faces)


# Showing a run as a table, as text and as HTML.


def _play_arrays(run: Run) -> PlayArrays:
    arrays = PlayArrays.zeros(run.rules, len(run.plays))
    for row, play in enumerate(run.plays):
        kept = map(faces_at, play.keeps, play.rolls)
        arrays.stage[row] = play.stage
        arrays.play[row] = play.number
        arrays.rolls[: len(play.rolls), row] = [faces_as_number(dice) for dice in play.rolls]
        arrays.kept[: len(play.keeps), row] = [faces_as_number(faces) for faces in kept]
        arrays.rerolls[row] = len(play.keeps)
        arrays.hand[row] = HANDS.index(play.hand)
        arrays.points[row] = play.points
        arrays.multiplier[row] = play.multiplier
        arrays.gain[row] = play.gain
        arrays.stage_score[row] = play.score
        arrays.total[row] = play.total
        arrays.cleared[row] = play.cleared
        arrays.relic[row] = play.relic or 0
    return arrays


def describe_run_outcome(run: Run) -> str:
    """Return a summary such as `3 of 8 stages cleared, total 120`."""
    cleared = f"{run.stages_cleared} of {format_count(run.rules.stages, 'stage')} cleared"
    if not run.finished:
        cleared += " so far"
    return f"{cleared}, total {run.total:,}"


def run_title(run: Run, built_in_dice: bool = False) -> str:
    setting = describe_dice_and_rules(run.rules.name, built_in_dice)
    return f"A run {setting}: {describe_run_outcome(run)}"


def describe_dice_and_rules(rules_name: str, built_in_dice: bool) -> str:
    """Return the words with which a heading names the rules.

    The package's built-in dice are named too, so that nobody takes them for the real game's.
    """
    rules = under_rules(rules_name)
    return f"on the built-in dice, {rules}" if built_in_dice else rules


def gain_text(play: Play, times: str = "x") -> str:
    """Return the points and multiplier of a play, as `7 x 3`, or as `7 x 3 + 50` with a bonus."""
    text = f"{play.points} {times} {play.multiplier:,}"
    if play.bonus:
        text += f" + {play.bonus:,}"
    return text


def describe_stage_progress(run: Run, play: Play) -> str:
    """Say how the stage stands after a play: `3 of 4`, `lost, 3 of 4` or `cleared, x2`."""
    if play.cleared:
        return f"cleared, x{play.relic}" if play.relic else "cleared"
    progress = f"{play.score:,} of {run.rules.targets[play.stage - 1]:,}"
    if run.finished and play is run.plays[-1]:
        return f"lost, {progress}"
    return progress


def run_html(run: Run, title: str = "", *notes: str) -> html.Html:
    """Return a table for a notebook, with a row for each play, including one in progress."""
    header = ("Play", "Dice (keep the gold ones)", "Then", "Points", "Total", "Stage")
    rows: list[tuple[object, ...]] = [
        (
            f"{play.stage}.{play.number}",
            _rolls_html(play.rolls, play.keeps),
            html.inline(html.Html("<b>confirm</b>"), HAND_NAMES[play.hand]),
            gain_text(play, "×"),
            f"{play.total:,}",
            describe_stage_progress(run, play),
        )
        for play in run.plays
    ]
    if run.rolls:
        rows.append(("", _rolls_html(run.rolls, run.keeps), "", "", "", ""))
    return html.table(title or run_title(run), header, rows, *notes)


def _rolls_html(rolls: tuple[Dice, ...], keeps: tuple[Positions, ...]) -> html.Html:
    """Draw the rolls of one play in a line, each with its kept dice in gold."""
    parts: list[object] = []
    for index, dice in enumerate(rolls):
        if index < len(keeps):
            kept = keeps[index]
            rerolled = format_count(5 - len(kept), "die", "dice") if kept else "all"
            parts += [dice_html(dice, kept), f"reroll {rerolled} →"]
        else:
            parts.append(dice_html(dice))
    return html.inline(*parts)

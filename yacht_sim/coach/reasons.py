"""Say in a sentence or two why one keep is better than another.

Each keep arrives as an `Option`, whose cost is how far it falls short of the best keep. The
solver's `SolvedMap` gives a run's value, which is what best play can expect, in every situation
(the stage, plays left, stage score and relics as a play begins).

Sort the nine hands by the points that they give. Ending the play on the next hand up changes the
run's value by some amount, which is called a step. Each step adds to the better keep's lead: the
step's size, times how much more often that keep reaches the higher hand or a better one.

Most steps gain value. A step loses value when the higher hand ends the stage, or nearly does, and
so gives up plays that would have scored more. The sentence names whatever gives most of the lead:
keeping the stage open, the risk of failing it, this play's points, or the chance of one hand.
Where the two keeps' figures would be written alike, it says in words which is the greater.

The phone page's `reasons.js` writes the same sentences, and a test compares the two.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.wording import COUNT_WORDS, format_odds, format_percent, join_items
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.state import State
from yacht_sim.strategy.node_values import ValueColumn
from yacht_sim.strategy.solution import Option
from yacht_sim.strategy.solver import SolvedMap

LEAST_POINTS = 0.005  # mean scores that are closer than this count as equal
# Multiplying by this makes halves round up and ties go to the higher hand, despite rounding errors.
_NUDGE = 1 + 1e-9
_LEAST_CHANCE_GAP = 1e-12  # two chances of a hand that are closer differ only by rounding
_LEAST_RISK_IN_PERCENT = 0.01  # a smaller risk reads better as "1 in 500"


class _Keep(NamedTuple):
    """One of the two keeps that are compared."""

    option: Option
    name: str  # such as "keeping 6 6"
    mean_points: float  # of this play
    passes: Floats  # for each step, the chance of ending on a hand above it

    @property
    def confirms(self) -> bool:
        return len(self.option.keep) == 5


def most_tempting(best: SolvedMap, state: State, options: Sequence[Option]) -> Option | None:
    """Of the keeps that are worse than the first, return the one that scores most in this play."""
    solved, situation = best.locate(state)
    gains = solved.policy_arrays.map.gains[situation]

    def order(option: Option) -> tuple[float, int, tuple[int, ...]]:
        return -round(_hand_chances(option) @ gains, 6), len(option.keep), option.keep

    worse = [option for option in options if _is_worse(option, options[0])]
    return min(worse, key=order, default=None)


def reason(best: SolvedMap, state: State, options: Sequence[Option], yours: Option | None) -> str:
    """Say why the first option beats the player's keep `yours`.

    If `yours` is None, the most tempting worse keep takes its place. The result is empty if that
    keep is as good as the first.
    """
    top = options[0]
    other = yours or most_tempting(best, state, options)
    if other is None or not _is_worse(other, top):
        return ""
    solved, situation = best.locate(state)
    run_map = solved.policy_arrays.map
    gains = run_map.gains[situation]
    hands = np.argsort(gains, kind="stable")  # from the fewest points to the most
    better = _measure(top, _name(top), gains, hands)
    worse = _measure(other, "yours" if yours else _name(other), gains, hands)
    if other.cost and solved.objective.name == "win":
        return _about_risk(state, worse, better)

    # If the keeps are equally likely to reach a goal, it is their mean scores that differ.
    by_points = not (other.cost and solved.objective.chance_first)
    if by_points:
        hand_values = solved.node_values.after_each_hand(situation)[:, ValueColumn.SCORE]
    else:
        hand_values = solved.hand_values(slice(situation, situation + 1)).ravel()
    steps = np.diff(hand_values[hands])
    more_often = (better.passes - worse.passes) * _NUDGE ** np.arange(len(steps))
    # A rounding error at a large step could otherwise outweigh a real lead that is tiny.
    more_often[abs(more_often) < _LEAST_CHANCE_GAP] = 0
    # Split the lead between the steps that gain value and those that lose it. The better keep
    # profits from a losing step by passing it less often.
    from_gains = steps.clip(min=0) * more_often
    from_losses = steps.clip(max=0) * more_often
    half_the_lead = (from_gains + from_losses).sum() / 2

    if from_losses.sum() > from_gains.sum():
        step = int(from_losses.argmax())
        # The map numbers its situations first, so any higher number is an end of the stage.
        stage_goes_on = run_map.successors[situation, hands[step + 1]] < len(run_map)
        if stage_goes_on:
            return _about_room_under_target(worse, better)
        return _about_keeping_stage_open(state, worse, better, step, by_points)
    # What failing the stage would forfeit: the points after this play, or the chance of the goal.
    at_stake = top.mean_score - state.score - better.mean_points if by_points else top.success
    from_less_risk = (other.stage_loss - top.stage_loss) * at_stake
    if state.stage < state.rules.stages and from_less_risk > half_the_lead:
        return _about_risk(state, worse, better)
    if by_points and better.mean_points - worse.mean_points > half_the_lead:
        return _about_points(worse, better)
    return _about_hand(worse, better, hands, int(from_gains.argmax()))


def _is_worse(option: Option, top: Option) -> bool:
    return bool(option.cost) or top.mean_score - option.mean_score >= LEAST_POINTS


def _measure(option: Option, name: str, gains: Ints, hands: Ints) -> _Keep:
    chances = _hand_chances(option)
    at_least = chances[hands][::-1].cumsum()[::-1]  # the chance of each hand or a higher one
    return _Keep(option, name, float(chances @ gains), at_least[1:])


def _about_room_under_target(worse: _Keep, better: _Keep) -> str:
    return (
        f"{worse.name.capitalize()} {_scores(worse)}. {_name_holding_back(better, worse)} leaves "
        "more room under the target, so that the next play need not end the stage."
    )


def _about_keeping_stage_open(
    state: State, worse: _Keep, better: _Keep, step: int, by_points: bool
) -> str:
    price = f", for {_points(worse.mean_points)}"
    if worse.confirms:
        when = "now"
    else:
        when = "with this play"
        price += " on average"
    clears = _how_often(worse.passes[step]) or price
    verb = "keeps" if better.confirms else "leaves"
    plays = _plays(state.plays_left - 1, "more ")
    stays_open = _how_often(1 - better.passes[step])
    # The better keep's figure would puzzle a reader if it, or its complement, matched the other's.
    if stays_open and clears in (stays_open, _how_often(better.passes[step])):
        effect = f"is likelier to leave it open for {plays}"
    else:
        effect = f"{verb} it open for {plays}{stays_open}"
    benefit = "more points" if by_points else "more tries at the hand that the goal needs"
    return (
        f"{worse.name.capitalize()} clears the stage {when}{clears}. "
        f"{_name_holding_back(better, worse)} {effect}. More plays mean {benefit}."
    )


def _about_risk(state: State, worse: _Keep, better: _Keep) -> str:
    losses = worse.option.stage_loss, better.option.stage_loss
    if worse.option.stage_loss >= _LEAST_RISK_IN_PERCENT:
        event, direction = "clearing the stage", "higher"
        chances = [_percent(1 - loss) for loss in losses]
    else:
        event, direction = "failing the stage", "lower"
        chances = [format_odds(loss * _NUDGE) if loss else "0%" for loss in losses]
    contrast = _contrast(chances, direction, worse, better)
    return f"With {_plays(state.plays_left)} left, the chance of {event} is {contrast}."


def _about_points(worse: _Keep, better: _Keep) -> str:
    in_full = [_points(keep.mean_points, more_digits=True) for keep in (worse, better)]
    if in_full[0] == in_full[1]:
        return (
            f"In this play, {better.name} scores more than {worse.name} on average, but by less "
            "than 0.01 points."
        )
    look_alike = _points(worse.mean_points) == _points(better.mean_points)
    return (
        f"In this play, {worse.name} {_scores(worse, look_alike)}, and {better.name} "
        f"{_scores(better, look_alike)}."
    )


def _about_hand(worse: _Keep, better: _Keep, hands: Ints, step: int) -> str:
    # Move up to a hand that the better keep can really make.
    can_make = _hand_chances(better.option)[hands[step + 1 :]] > 0
    step += int(can_make.argmax())
    hand = list(HAND_NAMES.values())[hands[step + 1]]
    if step + 1 < len(hands) - 1:
        hand += " or better"
    chances = [_percent(worse.passes[step]), _percent(better.passes[step])]
    return f"In this play, the chance of {hand} is {_contrast(chances, 'higher', worse, better)}."


def _contrast(chances: list[str], direction: str, worse: _Keep, better: _Keep) -> str:
    """Set the worse keep's chance beside the better keep's, which is `direction` than it."""
    worse_chance, better_chance = chances
    if better_chance == worse_chance:
        better_chance = f"a little {direction}"
    return f"{worse_chance} for {worse.name}, and {better_chance} for {better.name}"


def _hand_chances(option: Option) -> Floats:
    return np.array(list(option.hands.values()))


def _name(option: Option) -> str:
    if len(option.keep) == 0:
        return "rerolling all"
    if len(option.keep) == 1:
        return f"keeping the {option.keep[0]}"
    if len(option.keep) == 5:
        return "confirming"
    return f"keeping {join_items(option.keep)}"


def _name_holding_back(keep: _Keep, other: _Keep) -> str:
    """Name a keep that scores less on purpose, by its points if they tell it from `other`."""
    if keep.confirms and _points(keep.mean_points) != _points(other.mean_points):
        return f"Scoring {_points(keep.mean_points)}"
    return keep.name.capitalize()


def _scores(keep: _Keep, more_digits: bool = False) -> str:
    verb = "scores" if keep.confirms else "averages"
    return f"{verb} {_points(keep.mean_points, more_digits)}"


def _points(value: float, more_digits: bool = False) -> str:
    if more_digits or value < 10:
        digits = 2
    elif value < 100:
        digits = 1
    else:
        digits = 0
    return f"{round(float(value) * _NUDGE, digits):,}".removesuffix(".0")


def _percent(chance: float) -> str:
    return format_percent(round(chance, 12) * _NUDGE)


def _how_often(chance: float) -> str:
    """Return words such as " 40% of the time", or nothing if it always happens."""
    if round(chance, 12) >= 1:
        return ""
    return f" {_percent(chance)} of the time"


def _plays(count: int, adjective: str = "") -> str:
    number = COUNT_WORDS[count] if count < len(COUNT_WORDS) else count
    noun = "plays" if count > 1 else "play"
    return f"{number} {adjective}{noun}"

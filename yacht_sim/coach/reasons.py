"""Why one keep beats another, read from the figures. The page's `reasons.js` says the same.

From the lowest hand to the highest, each step up changes what the run is worth. The better keep's
lead is a sum over those steps: the change, times how much more often it gets past that step. A
step that loses worth is one that ends a stage early.
"""

from collections.abc import Sequence

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.base.wording import COUNTS, joined, odds, percent
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.state import State
from yacht_sim.strategy.outlook import Ahead
from yacht_sim.strategy.solution import Option
from yacht_sim.strategy.solver import BestPlay

LEAST_POINTS = 0.005  # mean scores that are closer count as level

_NUDGE = 1 + 1e-9  # so that halves round up and ties go to the higher hand, whatever the noise


def most_tempting(best: BestPlay, state: State, options: Sequence[Option]) -> Option | None:
    """Of the keeps that are worse than the first, the one that scores most in this play."""
    best, at = best.locate(state)
    gains = best.policy_arrays.map.gains[at]
    return min(
        (option for option in options if _is_worse(option, options[0])),
        key=lambda one: (-round(_hands(one) @ gains, 6), len(one.keep), one.keep),
        default=None,
    )


def reason(best: BestPlay, state: State, options: Sequence[Option], yours: Option | None) -> str:
    """Against your keep or, with none, the most tempting one. Empty if that is as good."""
    top, other = options[0], yours or most_tempting(best, state, options)
    if other is None or not _is_worse(other, top):
        return ""
    best, at = best.locate(state)
    run_map = best.policy_arrays.map
    gains, links = run_map.gains[at], run_map.links[at]
    names = "yours" if yours else _doing(other), _doing(top)
    if other.cost and best.objective.name == "win":
        return _on_risk(state, other, top, names)

    by_points = not (other.cost and best.objective.chance_first)
    worth = best.outlook.after(at)[:, Ahead.SCORE] if by_points else best.stakes(slice(at, at + 1))
    order = np.argsort(gains, kind="stable")
    theirs, ours = (_hands(one)[order][::-1].cumsum()[::-1][1:] for one in (other, top))
    steps = np.diff(worth.ravel()[order])
    oftener = (ours - theirs) * _NUDGE ** np.arange(len(steps))
    rising, falling = (side * oftener for side in (steps.clip(0), steps.clip(max=0)))
    lead, (their_gain, gain) = (rising + falling).sum(), (_hands(o) @ gains for o in (other, top))

    if falling.sum() > rising.sum():
        step = falling.argmax()
        holding = f"scoring {_points(gain)}" if len(top.keep) == 5 else names[1]
        if links[order[step + 1]] < len(run_map):
            return (
                f"{names[0].capitalize()} {_scores(other, their_gain)}. {holding.capitalize()} "
                "leaves more room under the target, so that the next play need not end the stage."
            )
        benefit = "more points" if by_points else "more tries at the hand that the goal needs"
        when = "now" if len(other.keep) == 5 else "with this play"
        price = f", for {_points(their_gain)}{' on average' * (len(other.keep) < 5)}"
        return (
            f"{names[0].capitalize()} clears the stage {when}{_how_often(theirs[step]) or price}. "
            f"{holding.capitalize()} {'keeps' if len(top.keep) == 5 else 'leaves'} it open for "
            f"{_plays(state.plays_left - 1, 'more ')}{_how_often(1 - ours[step])}. "
            f"More plays mean {benefit}."
        )
    at_stake = top.mean_score - state.score - gain if by_points else top.success
    lost_with_the_stage = (other.stage_loss - top.stage_loss) * at_stake
    if state.stage < state.rules.stages and lost_with_the_stage > lead / 2:
        return _on_risk(state, other, top, names)
    if by_points and gain - their_gain > lead / 2:
        close = _points(their_gain) == _points(gain)
        return (
            f"In this play, {names[0]} {_scores(other, their_gain, close)}, and {names[1]} "
            f"{_scores(top, gain, close)}."
        )
    step = int(rising.argmax())
    step += int((_hands(top)[order[step + 1 :]] > 0).argmax())  # a hand that it can make
    hand = [*HAND_NAMES.values()][order[step + 1]] + " or better" * (step + 1 < len(steps))
    return _contrast("In this play", hand, _share(theirs[step]), _share(ours[step]), names)


def _is_worse(option: Option, top: Option) -> bool:
    return bool(option.cost) or top.mean_score - option.mean_score >= LEAST_POINTS


def _on_risk(state: State, other: Option, top: Option, names: tuple[str, str]) -> str:
    when, losses = f"With {_plays(state.plays_left)} left", (other.stage_loss, top.stage_loss)
    if other.stage_loss >= 0.01:
        theirs, ours = (_share(1 - loss) for loss in losses)
        return _contrast(when, "clearing the stage", theirs, ours, names)
    theirs, ours = (odds(loss * _NUDGE) if loss else "0%" for loss in losses)
    return _contrast(when, "failing the stage", theirs, ours, names)


def _contrast(when: str, what: str, theirs: str, ours: str, names: tuple[str, str]) -> str:
    return f"{when}, the chance of {what} is {theirs} for {names[0]}, and {ours} for {names[1]}."


def _hands(option: Option) -> Floats:
    return np.array([*option.hands.values()])


def _doing(option: Option) -> str:
    others = {0: "rerolling all", 5: "confirming"}
    return others.get(
        len(option.keep), f"keeping {'the ' * (len(option.keep) == 1)}{joined(option.keep)}"
    )


def _scores(option: Option, gain: float, finely: bool = False) -> str:
    return f"{'scores' if len(option.keep) == 5 else 'averages'} {_points(gain, finely)}"


def _points(value: float, finely: bool = False) -> str:
    digits = 2 if finely or value < 10 else int(value < 100)
    return f"{round(float(value) * _NUDGE, digits):,}".removesuffix(".0")


def _share(chance: float) -> str:
    return percent(round(chance, 12) * _NUDGE)


def _how_often(chance: float) -> str:
    return f" {_share(chance)} of the time" * bool(round(chance, 12) < 1)


def _plays(count: int, more: str = "") -> str:
    return f"{COUNTS[count] if count < len(COUNTS) else count} {more}play{'s' * (count > 1)}"

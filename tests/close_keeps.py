"""Decisions at which the figures of the best keep and of another would be written alike.

Python and the phone page must both give these reasons. There is one for each kind of sentence.
"""

from typing import NamedTuple

import yacht_sim as ys
from yacht_sim.coach.reasons import reason
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.solution import rank_keeps
from yacht_sim.strategy.solver import solve_rules_cached


class CloseKeep(NamedTuple):
    preset: str
    objective: str
    dice: str
    situation: dict[str, int]  # keyword arguments for `make_state`
    keep: tuple[int, ...]  # the player's keep, which is a little worse than the best
    reason: str


CLOSE_KEEPS = [
    CloseKeep(
        "guide",
        "win",
        "22456",
        {},
        (2, 2),
        "With three plays left, the chance of failing the stage is 1 in 190 billion for yours, "
        "and a little lower for keeping 2 2 4.",
    ),
    CloseKeep(
        "one-each",
        "win",
        "12466",
        {"stage": 7, "multiplier": 6, "plays_left": 1},
        (6, 6),
        "With one play left, the chance of clearing the stage is 73.69% for yours, and a little "
        "higher for keeping the 4.",
    ),
    CloseKeep(
        "guide",
        "score",
        "22255",
        {"score": 1, "plays_left": 1},
        (2, 2, 2),
        "In this play, confirming scores more than yours on average, but by less than 0.01 points.",
    ),
    CloseKeep(
        "one-each",
        "score",
        "34555",
        {"stage": 8, "multiplier": 6, "rerolls_left": 1},
        (3, 4, 5),
        "Yours clears the stage with this play 63.89% of the time. Keeping the 5 is likelier to "
        "leave it open for two more plays. More plays mean more points.",
    ),
    # Both keeps are sure of One Pair, though rounding makes one of the two chances the greater.
    CloseKeep(
        "guide",
        "reach-1688",
        "11356",
        {"stage": 7, "multiplier": 486, "plays_left": 1, "rerolls_left": 1, "total": 1137},
        (1, 1, 3),
        "In this play, the chance of Two Pair or better is 72.22% for yours, and 75.00% for "
        "keeping 1 1.",
    ),
]


def state_of(case):
    return ys.make_state(case.dice, case.preset, **case.situation)


def reason_for(case):
    """Return Python's reason why the best keep beats the player's."""
    state = state_of(case)
    best = solve_rules_cached(state.rules, read_objective(case.objective))
    options = rank_keeps(best, state)
    [yours] = [option for option in options if option.keep == case.keep]
    return reason(best, state, options, yours)

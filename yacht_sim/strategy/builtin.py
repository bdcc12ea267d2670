"""The ten built-in policies, listed by name in `BUILT_IN`.

Eight are plain functions from a state to the faces to keep, just as a user would write them.
Returning all five dice confirms the hand. The other two are the solver's best policies, for winning
and for score. `depends_on` says which fields a function reads, so that fewer calls are needed to
record all its choices in a table.
"""

import functools

from yacht_sim.game.dice import Dice, Faces
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State
from yacht_sim.game.transition import opening_situation
from yacht_sim.strategy.objectives import OBJECTIVES, SCORE
from yacht_sim.strategy.solver import OptimalPolicy, solve_rules_cached
from yacht_sim.strategy.tabulation import depends_on

_TRIPLE_OR_BETTER = {
    "yacht",
    "large_straight",
    "four_of_a_kind",
    "full_house",
    "small_straight",
    "three_of_a_kind",
}


@depends_on("dice")
def stand(state: State) -> Faces:
    """Never reroll."""
    return state.dice


@depends_on("dice")
def reroll_all(state: State) -> Faces:
    """Throw all five dice again at every chance."""
    return ()


@depends_on("dice")
def most_common(state: State) -> Faces:
    """Keep the dice that show the commonest face, or the higher face on a tie."""
    # The dice are sorted and `max` takes the first of equals, so reversing favours the higher face.
    face = max(reversed(state.dice), key=state.dice.count)
    return (face,) * state.dice.count(face)


@depends_on("hand")
def triple_or_better(state: State) -> Faces:
    """Confirm Three of a Kind or any hand above it, and otherwise keep the commonest face."""
    return state.dice if state.hand in _TRIPLE_OR_BETTER else most_common(state)


@depends_on("dice")
def straight_chaser(state: State) -> Faces:
    """Keep one of each face towards the nearer Large Straight, or towards 2 to 6 on a tie."""
    towards_low = set(state.dice) & {1, 2, 3, 4, 5}
    towards_high = set(state.dice) & {2, 3, 4, 5, 6}
    return tuple(sorted(towards_low if len(towards_low) > len(towards_high) else towards_high))


@depends_on("needed")
def target_aware(state: State) -> Faces:
    """Confirm once the hand reaches the target, and otherwise keep the commonest face."""
    return state.dice if state.points >= state.needed else most_common(state)


@depends_on("dice")
def greedy(state: State) -> Faces:
    """Maximise the mean points of the very next roll."""
    return _best_for_one_play(state.dice, 1, state.rules)


@depends_on("dice", "rerolls_left")
def max_points(state: State) -> Faces:
    """Maximise the mean points of this play."""
    return _best_for_one_play(state.dice, state.rerolls_left, state.rules)


def _best_for_one_play(dice: Dice, rerolls_left: int, rules: Rules) -> Faces:
    """Return the keep that maximises one play's mean points, by solving a game of one play."""
    one_play = _one_play_rules(rules)
    state = State(dice, min(rerolls_left, one_play.rerolls), *opening_situation(one_play), one_play)
    return solve_rules_cached(one_play, SCORE).keep(state)


@functools.lru_cache(maxsize=16)
def _one_play_rules(rules: Rules) -> Rules:
    """Return a game of a single play that no hand clears, so that only its points count."""
    return rules.replace(targets=[max(rules.scores.points) + 1], plays=1)


BUILT_IN: dict[str, Policy] = {
    "stand": stand,
    "reroll-all": reroll_all,
    "most-common": most_common,
    "triple-or-better": triple_or_better,
    "straight-chaser": straight_chaser,
    "target-aware": target_aware,
    "greedy": greedy,
    "max-points": max_points,
}
# Results show a policy's `name` attribute if it has one, and otherwise the function's own name.
for _name, _policy in BUILT_IN.items():
    vars(_policy)["name"] = _name
BUILT_IN |= {
    objective.best_policy_name: OptimalPolicy(objective) for objective in OBJECTIVES.values()
}

"""The ten built-in policies: plain functions of the state, like anyone's."""

import functools

from yacht_sim.game.dice import Dice, Faces
from yacht_sim.game.policy import Policy
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State
from yacht_sim.game.transition import opening
from yacht_sim.strategy.objectives import OBJECTIVES, SCORE
from yacht_sim.strategy.solver import Optimal, solved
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
    """Never rerolls."""
    return state.dice


@depends_on("dice")
def reroll_all(state: State) -> Faces:
    """Throws all five again at every chance."""
    return ()


@depends_on("dice")
def most_common(state: State) -> Faces:
    """Keeps the commonest face, the higher on a tie, and rerolls short of five alike."""
    face = max(reversed(state.dice), key=state.dice.count)
    return (face,) * state.dice.count(face)


@depends_on("hand")
def triple_or_better(state: State) -> Faces:
    """Confirms Three of a Kind or any hand above it; otherwise keeps the commonest face."""
    return state.dice if state.hand in _TRIPLE_OR_BETTER else most_common(state)


@depends_on("dice")
def straight_chaser(state: State) -> Faces:
    """Keeps one of each face towards the nearer Large Straight."""
    low, high = (set(state.dice).intersection(range(start, start + 5)) for start in (1, 2))
    return tuple(sorted(low if len(low) > len(high) else high))


@depends_on("needed")
def target_aware(state: State) -> Faces:
    """Confirms once the hand reaches the target; otherwise keeps the commonest face."""
    return state.dice if state.points >= state.needed else most_common(state)


@depends_on("dice")
def greedy(state: State) -> Faces:
    """Makes the mean points of the very next roll greatest."""
    return _best_for_one_play(state.dice, 1, state.rules)


@depends_on("dice", "rerolls_left")
def max_points(state: State) -> Faces:
    """Makes the mean points of this play greatest."""
    return _best_for_one_play(state.dice, state.rerolls_left, state.rules)


def _best_for_one_play(dice: Dice, rerolls_left: int, rules: Rules) -> Faces:
    game = _one_play(rules)
    state = State(dice, min(rerolls_left, game.rerolls), *opening(game), game)
    return solved(game, SCORE).keep(state)


@functools.lru_cache(maxsize=16)
def _one_play(rules: Rules) -> Rules:
    """A game of a single play that no hand clears, so that only its points count."""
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
for _name, _policy in BUILT_IN.items():
    vars(_policy)["name"] = _name
BUILT_IN |= {objective.policy: Optimal(objective) for objective in OBJECTIVES.values()}

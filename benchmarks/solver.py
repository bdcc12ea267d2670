"""`solve` against QuantEcon's `DiscreteDP`, sparse, with keeps as states.

Without relics a stage depends only on the plays left and the points needed, so the rival solves
one small model for all eight stages. Both sides start from the rules, with their tables of dice
made beforehand.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations, combinations_with_replacement, product

import numpy as np
from quantecon.markov import DiscreteDP, backward_induction
from scipy import sparse

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed
from yacht_sim.strategy.runmap import map_from

FACES = range(1, 7)
ROLLS = {roll: n for n, roll in enumerate(combinations_with_replacement(FACES, 5))}
KEEPS = {
    keep: n
    for n, keep in enumerate(
        k for size in range(5) for k in combinations_with_replacement(FACES, size)
    )
}
# (roll, keep) for each way to reroll, and (keep, roll, chance) for each way that it can land.
CHOICES = np.array(
    [
        (n, KEEPS[keep])
        for roll, n in ROLLS.items()
        for keep in {keep for size in range(5) for keep in combinations(roll, size)}
    ]
)
LANDINGS = np.array(
    [
        (n, ROLLS[roll], ways / 6 ** (5 - len(keep)))
        for keep, n in KEEPS.items()
        for roll, ways in Counter(
            tuple(sorted(keep + more)) for more in product(FACES, repeat=5 - len(keep))
        ).items()
    ]
)


def rows() -> Iterator[Row]:
    rules = ys.load_rules("no-relics")

    def ours() -> ys.Solution:
        map_from.cache_clear()
        return ys.solve(ys.Rules(relics={"draw": "none"}))

    check(abs(ys.evaluate(ours(), rules).win - best_win(rules)) < 1e-12, "the best win rate")
    induction = partial(backward_induction, _model(rules)[0], _horizon(rules))
    sides = timed(ours, 50), timed(partial(best_win, rules)), timed(induction)
    mine, theirs, their_solving = medians(*sides, rounds=15)
    yield Row("`solve`, `no-relics`", "QuantEcon", mine, theirs, 20, 100)
    yield Row("The same", "QuantEcon, with its model already built", mine, their_solving)


def best_win(rules: ys.Rules) -> float:
    model, starts = _model(rules)
    values, _ = backward_induction(model, _horizon(rules))
    return float(values[0, starts[-1, rules.targets]].prod())


def _horizon(rules: ys.Rules) -> int:
    return rules.plays * 2 * (rules.rerolls + 1)


def _model(rules: ys.Rules) -> tuple[DiscreteDP, np.ndarray]:
    """State 0 is the end. A play's states are its first throw, its rolls and its keeps."""
    rerolls, most = rules.rerolls, max(rules.targets)
    first_keep = 1 + (rerolls + 1) * len(ROLLS)
    size = first_keep + rerolls * len(KEEPS)
    starts = np.zeros((rules.plays + 1, most + 1), int)  # by plays left and points needed
    starts[1:, 1:] = 1 + size * np.arange(rules.plays * most).reshape(rules.plays, most)
    points = np.array([rules.score(roll)[1] for roll in ROLLS])

    # One play's state-action pairs as (state, action), and its moves as (pair, next, chance).
    keep, roll, chance = LANDINGS[:, 0].astype(int), LANDINGS[:, 1].astype(int), LANDINGS[:, 2]
    states, actions = [np.arange(size)], [np.zeros(size, int)]  # a roll's action 0 confirms
    opening = keep == 0
    moves = [(keep[opening], 1 + rerolls * len(ROLLS) + roll[opening], chance[opening])]
    for left in range(rerolls):
        keeps, pairs = first_keep + left * len(KEEPS), size + left * len(CHOICES)
        states.append(1 + (left + 1) * len(ROLLS) + CHOICES[:, 0])
        actions.append(1 + CHOICES[:, 1])
        moves.append((keeps + keep, 1 + left * len(ROLLS) + roll, chance))
        moves.append(
            (pairs + np.arange(len(CHOICES)), keeps + CHOICES[:, 1], np.ones(len(CHOICES)))
        )
    state, action = np.concatenate(states), np.concatenate(actions)
    order = np.lexsort((action, state))  # sorted pairs spare DiscreteDP a slow reordering
    place = np.argsort(order)
    pair, following, chance = map(np.concatenate, zip(*moves, strict=True))

    firsts, bases = starts[1:, 1:].reshape(-1, 1), 1 + len(state) * np.arange(rules.plays * most)
    plays_left, needed = np.indices((rules.plays, most)).reshape(2, -1, 1) + 1
    short = (needed - np.tile(points, rerolls + 1)).clip(0)
    confirms = (bases[:, None] + place[1:first_keep]).ravel()
    rewards = np.zeros(1 + len(bases) * len(state))
    rewards[confirms] = short.ravel() == 0
    sources = np.r_[0, confirms, (bases[:, None] + place[pair]).ravel()]
    targets = np.r_[0, starts[plays_left - 1, short].ravel(), (firsts + following).ravel()]
    chances = np.r_[np.ones(1 + len(confirms)), np.tile(chance, len(bases))]
    transitions = sparse.csr_matrix((chances, (sources, targets)))
    indices = (
        np.r_[0, (firsts + state[order]).ravel()],
        np.r_[0, np.tile(action[order], len(bases))],
    )
    with warnings.catch_warnings(action="ignore"):  # it warns that there is no discount
        return DiscreteDP(rewards, transitions, 1, *indices), starts

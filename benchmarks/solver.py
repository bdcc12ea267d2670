"""Time `solve` against QuantEcon's `DiscreteDP`, on the rules with no relics.

QuantEcon is given its best case: a sparse model in which keeps are states of their own. Without
relics a stage depends only on the plays left and the points needed, so one small model serves all
eight stages. Both sides start from the rules, with their tables of dice made beforehand.

QuantEcon numbers the legal (state, action) pairs, and takes a reward and a row of transition
chances for each. In its model, state 0 is the end of the stage, and the reward is 1 for a clear.
After it comes a block of states for each combination of plays left and points needed. Each block
is a copy of one play, and has these states in order:

    1 state                       before the first throw
    252 for each of 0..rerolls    a roll is showing, with that many rerolls left
    210 for each of 0..rerolls-1  a keep is made, with that many rerolls left after its throw

Every state has an action 0, which confirms a roll and otherwise throws the dice. A roll that has a
reroll left also has the action 1 + k for each keep k that it allows.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from quantecon.markov import DiscreteDP, backward_induction
from scipy import sparse

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds
from yacht_sim.strategy.runmap import build_run_map

FACES = range(1, 7)
ROLLS = list(combinations_with_replacement(FACES, 5))
KEEPS = [keep for size in range(5) for keep in combinations_with_replacement(FACES, size)]
ROLL_NUMBER = {roll: number for number, roll in enumerate(ROLLS)}
KEEP_NUMBER = {keep: number for number, keep in enumerate(KEEPS)}


def _list_rerolls() -> np.ndarray:
    """Return a row of (roll, keep) for each way to reroll some dice."""
    rerolls = []
    for roll in ROLLS:
        keeps = {keep for size in range(5) for keep in combinations(roll, size)}
        rerolls += [(ROLL_NUMBER[roll], KEEP_NUMBER[keep]) for keep in keeps]
    return np.array(rerolls)


def _list_landings() -> np.ndarray:
    """Return a row of (keep, roll, chance) for each roll that each keep can become."""
    landings = []
    for keep in KEEPS:
        throws = product(FACES, repeat=5 - len(keep))
        counts = Counter(tuple(sorted(keep + thrown)) for thrown in throws)
        for roll, count in counts.items():
            landings.append((KEEP_NUMBER[keep], ROLL_NUMBER[roll], count / counts.total()))
    return np.array(landings)


REROLLS = _list_rerolls()
LANDINGS = _list_landings()


class PlayModel(NamedTuple):
    """The block of states for one play, numbered from 0. Its pairs are sorted by state."""

    state_count: int
    state_of_pair: np.ndarray
    action_of_pair: np.ndarray
    confirm_pairs: np.ndarray  # the pair that confirms each roll, for each number of rerolls left
    # The transitions that stay within the play, as three parallel arrays.
    from_pair: np.ndarray
    to_state: np.ndarray
    chance: np.ndarray


def rows() -> Iterator[Row]:
    rules = ys.load_rules("no-relics")

    def solve_from_scratch() -> ys.Solution:
        build_run_map.cache_clear()
        return ys.solve(ys.Rules(relics={"draw": "none"}))

    our_win = ys.evaluate(solve_from_scratch(), rules).win
    check(abs(our_win - quantecon_win(rules)) < 1e-12, "the best win rate")
    model, _ = _build_stage_model(rules)
    our_time, their_time, their_induction_time = median_seconds(
        make_timer(solve_from_scratch, 50),
        make_timer(partial(quantecon_win, rules)),
        make_timer(partial(backward_induction, model, _steps_per_stage(rules))),
        rounds=15,
    )
    yield Row("`solve`, `no-relics`", "QuantEcon", our_time, their_time, must=20, aim=100)
    yield Row("The same", "QuantEcon, with its model already built", our_time, their_induction_time)


def quantecon_win(rules: ys.Rules) -> float:
    """Return the best chance of winning: the product of the best chances of clearing each stage."""
    model, first_state = _build_stage_model(rules)
    values, _ = backward_induction(model, _steps_per_stage(rules))
    return float(values[0, first_state[rules.plays, rules.targets]].prod())


def _steps_per_stage(rules: ys.Rules) -> int:
    """Return the most steps that a stage can take. Each roll takes two, a throw and a decision."""
    return rules.plays * 2 * (rules.rerolls + 1)


def _build_play_model(rerolls: int) -> PlayModel:
    first_keep_state = 1 + (rerolls + 1) * len(ROLLS)
    state_count = first_keep_state + rerolls * len(KEEPS)
    landing_keep = LANDINGS[:, 0].astype(int)
    landing_roll = LANDINGS[:, 1].astype(int)
    landing_chance = LANDINGS[:, 2]
    reroll_roll, reroll_keep = REROLLS.T

    def roll_states(rerolls_left: int, rolls: np.ndarray) -> np.ndarray:
        return 1 + rerolls_left * len(ROLLS) + rolls

    # The pairs start with action 0 of every state, so those have the same numbers as their states.
    states = [np.arange(state_count)]
    actions = [np.zeros(state_count, int)]
    # Each item is (from pair, to state, chance). The first throw lands as a keep of no dice does.
    no_dice = landing_keep == 0
    first_rolls = roll_states(rerolls, landing_roll[no_dice])
    transitions = [(np.zeros_like(first_rolls), first_rolls, landing_chance[no_dice])]
    for left_after in range(rerolls):
        first_keep = first_keep_state + left_after * len(KEEPS)
        keep_pairs = state_count + left_after * len(REROLLS) + np.arange(len(REROLLS))
        states.append(roll_states(left_after + 1, reroll_roll))
        actions.append(1 + reroll_keep)
        next_rolls = roll_states(left_after, landing_roll)
        transitions.append((first_keep + landing_keep, next_rolls, landing_chance))
        transitions.append((keep_pairs, first_keep + reroll_keep, np.ones(len(REROLLS))))

    state_of_pair = np.concatenate(states)
    action_of_pair = np.concatenate(actions)
    from_pair, to_state, chance = map(np.concatenate, zip(*transitions, strict=True))
    order = np.lexsort((action_of_pair, state_of_pair))  # This spares DiscreteDP a slow sort.
    sorted_number = np.argsort(order)
    return PlayModel(
        state_count,
        state_of_pair[order],
        action_of_pair[order],
        confirm_pairs=sorted_number[1:first_keep_state],
        from_pair=sorted_number[from_pair],
        to_state=to_state,
        chance=chance,
    )


def _build_stage_model(rules: ys.Rules) -> tuple[DiscreteDP, np.ndarray]:
    """Return the model, and each block's first state by [plays left, points needed]."""
    play = _build_play_model(rules.rerolls)
    most_needed = max(rules.targets)
    block_count = rules.plays * most_needed
    blocks = np.arange(block_count)[:, None]
    state_offsets = 1 + play.state_count * blocks
    pair_offsets = 1 + len(play.state_of_pair) * blocks
    # With no plays left or no points needed, the stage is over, which is state 0.
    first_state = np.zeros((rules.plays + 1, most_needed + 1), int)
    first_state[1:, 1:] = state_offsets.reshape(rules.plays, most_needed)

    # Confirming a roll leads to the block with one play fewer and fewer points needed.
    plays_left, needed = np.indices((rules.plays, most_needed)).reshape(2, -1, 1) + 1
    points = np.array([rules.score(roll)[1] for roll in ROLLS])
    still_needed = (needed - np.tile(points, rules.rerolls + 1)).clip(0)
    confirm_pairs = (pair_offsets + play.confirm_pairs).ravel()
    after_confirm = first_state[plays_left - 1, still_needed].ravel()
    rewards = np.zeros(1 + block_count * len(play.state_of_pair))
    rewards[confirm_pairs] = still_needed.ravel() == 0

    # The transitions are the end state's loop to itself, the confirms, and those within each play.
    from_pair = np.r_[0, confirm_pairs, (pair_offsets + play.from_pair).ravel()]
    to_state = np.r_[0, after_confirm, (state_offsets + play.to_state).ravel()]
    chance = np.r_[np.ones(1 + len(confirm_pairs)), np.tile(play.chance, block_count)]
    transitions = sparse.csr_matrix((chance, (from_pair, to_state)))

    state_of_pair = np.r_[0, (state_offsets + play.state_of_pair).ravel()]
    action_of_pair = np.r_[0, np.tile(play.action_of_pair, block_count)]
    with warnings.catch_warnings(action="ignore"):  # It warns that there is no discounting.
        model = DiscreteDP(
            rewards, transitions, beta=1, s_indices=state_of_pair, a_indices=action_of_pair
        )
    return model, first_state

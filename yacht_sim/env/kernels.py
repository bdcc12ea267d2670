"""The compiled loop that takes one step in each of many Gymnasium environments.

Each environment's state is one row of the integer array `runs`, whose columns are named below. The
rules, rewards and observations arrive as `tables`, which `step_tables.py` builds and describes.

An environment that follows a seed plays the simulator's runs for that seed, one after another. It
uses the simulator's counter-based random numbers: a draw is a hash of the key of a block of runs,
the run's number in the block, and a counter that identifies the roll. Any other environment takes
its key from a random number that the caller draws afresh for each step.

Three of the simulator's functions are compiled into this kernel, and Numba's cache would not notice
an edit to them. That is safe only because they must never change, or seeds would give other runs.

Indices are cast to unsigned, which spares Numba's check for a negative index.
"""

from typing import Any

from numpy import int64 as i64
from numpy import uint64 as u64

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import kernel, kernel_helper
from yacht_sim.simulation.kernels import BLOCK_SIZE, draw, pick_throw, split_key

# The columns of `runs`.
FOLLOWS_SEED = 0  # 1 if the environment plays the simulator's runs for a seed, and otherwise 0
SEED_KEY = 1  # the hashed seed
RUN_NUMBER = 2  # which of the seed's runs is being played, from 0
BLOCK_KEY = 3  # the key of that run's block
SITUATION = 4  # the run map's number for the stage, plays left, score and relics
REROLLS_LEFT = 5  # 0 only when no run is under way, since a play's last roll confirms itself
ROLL = 6  # the dice showing, as an index into the 252 sorted rolls
TOTAL = 7
COLUMN_COUNT = 8

NO_ACTION = -1  # given in place of an action, it leaves the environment as it is
MASK_WORDS = 4  # an action mask's 32 one-byte flags are copied as this many 64-bit words

# Bit i of an action keeps die i.
_REROLL_ALL = 0b00000
_CONFIRM = 0b11111

# These are repeated here because Numba's cache would not notice a change in another file.
_ROLL_COUNT = 252
_ROLL_PART_WIDTH = 7


@kernel_helper
def _draw_bits(run: Ints, counter: Any) -> Any:
    """Return the run's 32 random bits for the roll or the relic that `counter` identifies."""
    return draw(split_key(run[BLOCK_KEY], counter), u64(run[RUN_NUMBER]) % u64(BLOCK_SIZE))


@kernel_helper
def _roll_dice(tables: Any, run: Ints, action: int, rerolls_left: int) -> None:
    """Throw the dice that `action` does not keep. `rerolls_left` is what remains afterwards."""
    counter = tables.first_roll_counters[u64(run[SITUATION])] + tables.rerolls - rerolls_left
    bits = _draw_bits(run, counter)
    packed_keep = tables.packed_keeps[u64(run[ROLL]), u64(action)]
    run[ROLL] = tables.roll_of_throw[pick_throw(packed_keep, bits)]
    run[REROLLS_LEFT] = rerolls_left


@kernel_helper
def _confirm(tables: Any, run: Ints) -> Any:
    """Score the dice showing, begin the next play unless the run is over, and return the reward."""
    situation = u64(run[SITUATION])
    hand = u64(tables.hand_of_roll[u64(run[ROLL])])

    # The relic matters only if the hand clears the stage. It is drawn anyway, by counting the
    # thresholds that the draw exceeds, so that there is no branch to mispredict.
    bits = _draw_bits(run, tables.relic_counters[situation])
    relic = u64(0)
    for i in range(tables.relic_thresholds.shape[1]):
        relic += u64(bits > tables.relic_thresholds[situation, i])

    run[TOTAL] += tables.gains[situation, hand]
    next_situation = i64(tables.next_situation[tables.links[situation, hand], relic])
    run[REROLLS_LEFT] = 0
    if next_situation < len(tables.links):  # a higher number means that the run is over
        run[SITUATION] = next_situation
        _roll_dice(tables, run, _REROLL_ALL, tables.rerolls)
    return tables.rewards[situation, hand]


@kernel
def step_runs(
    tables: Any,
    runs: Ints,
    actions: Ints,
    random_key: int,
    observations: Floats,
    masks: Ints,
    state_indices: Ints,
    rewards: Floats,
) -> None:
    """Take each environment's action, and fill in its row of the last four arguments.

    An environment whose run is over ignores the action, and begins its next run.
    """
    for env in range(len(runs)):
        run, action = runs[env], actions[env]
        rewards[env] = 0
        if not run[FOLLOWS_SEED]:
            run[SEED_KEY] = run[BLOCK_KEY] = split_key(random_key, env)
            run[RUN_NUMBER] = 0
        if action != NO_ACTION and run[REROLLS_LEFT]:
            _roll_dice(tables, run, action, run[REROLLS_LEFT] - 1)
            if action == _CONFIRM or not run[REROLLS_LEFT]:
                rewards[env] = _confirm(tables, run)
        elif action != NO_ACTION:  # begin the next run
            run[RUN_NUMBER] += 1
            run[BLOCK_KEY] = split_key(run[SEED_KEY], run[RUN_NUMBER] // BLOCK_SIZE)
            run[SITUATION] = run[TOTAL] = 0
            _roll_dice(tables, run, _REROLL_ALL, tables.rerolls)

    # States are numbered by situation, rerolls left and roll. One more stands for a finished run.
    finished_index = len(tables.links) * tables.rerolls * _ROLL_COUNT
    for env in range(len(runs)):
        situation, rerolls_left = runs[env, SITUATION], runs[env, REROLLS_LEFT]
        roll = runs[env, ROLL]
        for entry in range(_ROLL_PART_WIDTH):
            observations[env, entry] = tables.roll_observations[u64(rerolls_left), u64(roll), entry]
        for entry in range(tables.situation_observations.shape[1]):
            value = tables.situation_observations[u64(situation), entry]
            observations[env, u64(_ROLL_PART_WIDTH + entry)] = value
        for word in range(MASK_WORDS):
            masks[env, word] = tables.masks[u64(roll), word]
        state_indices[env] = (
            (situation * tables.rerolls + rerolls_left - 1) * _ROLL_COUNT + roll
            if rerolls_left
            else finished_index
        )

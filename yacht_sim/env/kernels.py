"""One step of many environments.

An environment that follows a seed plays the simulator's runs for it, one after another. Any other
takes its dice from a random number that is drawn afresh for each step.

The simulator's three functions are compiled in, and the cache would not notice an edit to them;
but seeds fix them for good.
"""

from typing import Any

from numpy import int64 as i64
from numpy import uint64 as u64

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.jit import inner, kernel
from yacht_sim.simulation.kernels import HEAT, draw, landing, split_key

# An environment's row in `runs`. Between runs it has no rerolls left.
COLUMNS = FOLLOWS_SEED, SEED_KEY, NUMBER, HEAT_KEY, SITUATION, LEFT, ROLL, TOTAL = range(8)
STAY = -1  # in place of an action

_ROLLS, _THROW_ALL, _CONFIRM, _PLAY_WIDTH = 252, 0, 31, 7


@inner
def _bits(run: Ints, roll_number: Any) -> Any:
    return draw(split_key(run[HEAT_KEY], roll_number), u64(run[NUMBER]) % u64(HEAT))


@inner
def _throw(board: Any, run: Ints, action: int, left: int) -> None:
    """Make the roll after which `left` rerolls remain."""
    bits = _bits(run, board.play_keys[u64(run[SITUATION])] + board.rerolls - left)
    run[ROLL] = board.roll_at[landing(board.words[u64(run[ROLL]), u64(action)], bits)]
    run[LEFT] = left


@inner
def _confirm(board: Any, run: Ints) -> Any:
    """Score the roll and begin any next play. Return the reward."""
    at, hand = u64(run[SITUATION]), u64(board.hand_of_roll[u64(run[ROLL])])
    bits, relic = _bits(run, board.relic_keys[at]), u64(0)
    for way in range(board.cuts.shape[1]):
        relic += u64(bits > board.cuts[at, way])
    run[TOTAL] += board.gains[at, hand]
    run[LEFT], following = 0, i64(board.arrivals[board.links[at, hand], relic])
    if following < len(board.links):
        run[SITUATION] = following
        _throw(board, run, _THROW_ALL, board.rerolls)
    return board.rewards[at, hand]


@kernel
def step_runs(
    board: Any,
    runs: Ints,
    actions: Ints,
    random_key: int,
    observations: Floats,
    masks: Ints,
    indices: Ints,
    rewards: Floats,
) -> None:
    """Take each one's action, or begin its next run if the last is over; then show what follows."""
    for n in range(len(runs)):
        run, action = runs[n], actions[n]
        rewards[n] = 0
        if not run[FOLLOWS_SEED]:
            run[SEED_KEY] = run[HEAT_KEY] = split_key(random_key, n)
            run[NUMBER] = 0
        if action != STAY and run[LEFT]:
            _throw(board, run, action, run[LEFT] - 1)
            if action == _CONFIRM or not run[LEFT]:
                rewards[n] = _confirm(board, run)
        elif action != STAY:
            run[NUMBER] += 1
            run[HEAT_KEY] = split_key(run[SEED_KEY], run[NUMBER] // HEAT)
            run[SITUATION] = run[TOTAL] = 0
            _throw(board, run, _THROW_ALL, board.rerolls)

    over = len(board.links) * board.rerolls * _ROLLS
    for n in range(len(runs)):
        at, left, roll = runs[n, SITUATION], runs[n, LEFT], runs[n, ROLL]
        for entry in range(_PLAY_WIDTH):
            observations[n, entry] = board.plays_seen[u64(left), u64(roll), entry]
        for entry in range(board.situations_seen.shape[1]):
            observations[n, u64(_PLAY_WIDTH + entry)] = board.situations_seen[u64(at), entry]
        for eight in range(4):
            masks[n, eight] = board.masks[u64(roll), eight]
        indices[n] = (at * board.rerolls + left - 1) * _ROLLS + roll if left else over

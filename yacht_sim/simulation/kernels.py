"""The simulator's inner loops.

Runs advance together in blocks, one play a step. A step is a few simple passes over the block:
arithmetic, which vectorises, apart from table look-ups, which do not. No pass branches on a die.

A run's whereabouts are one word, which `track.py` packs:

    relic cut (32 bits) | stage (6) | play (5) | place (21)

A keep is one word too: 6 ** dice thrown (16 bits) | where its landings start (16).
"""

from typing import Any

import numpy as np
from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import kernel

PLACE_BITS, PLAY_BITS, ROLL_BITS = 21, 5, 4
ENDED = 63  # the stage of a run that is over
RELIC_DRAW = 15  # numbered like a roll of the stage's first play

_BLOCK = 4096
_PLACE = u32(2**PLACE_BITS - 1)
_FIRST_ENDED = u32(ENDED << PLAY_BITS << PLACE_BITS)
_THROW_ALL, _LEAST_THROW = u32(7776 << 16), u32(6 << 16)


@kernel
def run_key(seed_key: Any, run: Any) -> Any:
    """SplitMix64's output number `run`: sixty-four random bits for each run."""
    bits = u64(seed_key) + u64(run) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


@kernel
def draw(low: Any, high: Any, number: Any) -> Any:
    """Thirty-two random bits, a hash of a run's key and the draw's number within the run."""
    bits = u32(low + u32(number * u32(0x9E3779B9)))
    bits = u32(u32(bits ^ (bits >> u32(16))) * u32(0x21F0AAAD))
    bits = u32(u32(bits ^ (bits >> u32(15)) ^ high) * u32(0x735A2D97))
    return u32(bits ^ (bits >> u32(15)))


@kernel
def _key_runs(seed_key: Any, first: int, runs: Ints, count: int, lows: Ints, highs: Ints) -> None:
    for i in range(count):
        key = run_key(seed_key, u64(first) + u64(runs[i]))
        lows[i], highs[i] = u32(key), u32(key >> u64(32))


@kernel
def _begin_play(count: int, words: Ints, lows: Ints, highs: Ints, turns: Ints, exits: Ints) -> None:
    """Number the play's draws, and draw the relic that a clear would earn."""
    for i in range(count):
        word = u32(words[i])
        turns[i] = u32(word >> u32(PLACE_BITS) << u32(ROLL_BITS))
        stage = u32(word >> u32(PLACE_BITS + PLAY_BITS) << u32(PLAY_BITS + ROLL_BITS))
        passed = draw(lows[i], highs[i], u32(stage | u32(RELIC_DRAW))) > u32(words[i] >> u64(32))
        exits[i] = u32((word & _PLACE) * u32(18) + (u32(9) if passed else u32(0)))


@kernel
def _find_rows(count: int, words: Ints, keeps: Ints, rows: Ints, held: Ints) -> None:
    """Find each run's part of the table. A run between situations borrows the last one's."""
    last, width = u32(keeps.shape[1] - 1), u32(keeps.shape[2])
    for i in range(count):
        rows[i] = u32(min(u32(u32(words[i]) & _PLACE), last) * width)
        held[i] = _THROW_ALL


@kernel
def _throw(
    count: int, roll: int, turns: Ints, lows: Ints, highs: Ints, held: Ints, slots: Ints
) -> None:
    """Throw the dice not kept. `slots` holds keeps on the way in and landings on the way out."""
    for i in range(count):
        earlier, chosen = held[i], slots[i]
        keep = earlier if (roll == 0) | (earlier < _LEAST_THROW) else chosen  # a confirm sticks
        bits = draw(lows[i], highs[i], u32(turns[i] | u32(roll)))
        held[i] = keep
        slots[i] = u32(keep & u32(0xFFFF)) + u32(u64(bits) * u64(keep >> u32(16)) >> u64(32))


@kernel
def _decide(count: int, rows: Ints, keeps: Ints, roll_at: Ints, slots: Ints) -> None:
    for i in range(count):
        slots[i] = keeps[u64(rows[i]) + u64(roll_at[slots[i]])]


@kernel
def _confirm(
    count: int, exits: Ints, slots: Ints, hand_at: Ints, moves: Ints, words: Ints, totals: Ints
) -> None:
    for i in range(count):
        move = u64(2) * (u64(exits[i]) + u64(hand_at[slots[i]]))
        gain, words[i] = moves[move + u64(1)], moves[move]
        totals[i] += gain


@kernel
def _retire(count: int, runs: Ints, words: Ints, totals: Ints, scores: Ints, ends: Ints) -> int:
    """Once enough runs are over, write out their results and close up the rest."""
    over = u32(0)
    for i in range(count):
        over = u32(over + (u32(words[i]) >= _FIRST_ENDED))
    if 6 * over < count:
        return count
    kept = u64(0)
    for i in range(count):
        run, word, total = runs[i], words[i], totals[i]
        scores[run], ends[run] = total, word >> u64(32)  # an ended run's cut is its stages cleared
        runs[kept], words[kept], totals[kept] = run, word, total
        kept += u64(u32(word) < _FIRST_ENDED)
    return int(np.int64(kept))


@kernel
def play_runs(
    seed_key: Any,
    first: int,
    opening: Any,
    keeps: Ints,
    moves: Ints,
    roll_at: Ints,
    hand_at: Ints,
    scores: Ints,
    cleared: Ints,
) -> None:
    """Play runs `first` onwards, one for each entry of `scores` and `cleared`."""
    words, totals = np.empty(_BLOCK, u64), np.empty(_BLOCK, u64)
    lanes = np.empty((8, _BLOCK + 48), u32)  # padded, so that the rows do not share cache sets
    runs, lows, highs, turns = lanes[0], lanes[1], lanes[2], lanes[3]
    exits, rows, held, slots = lanes[4], lanes[5], lanes[6], lanes[7]
    for start in range(0, len(scores), _BLOCK):
        count, keyed = min(_BLOCK, len(scores) - start), 0
        for i in range(count):
            runs[i], words[i], totals[i] = start + i, opening, 0
        while count:
            if keyed != count:
                _key_runs(seed_key, first, runs, count, lows, highs)
                keyed = count
            _begin_play(count, words, lows, highs, turns, exits)
            _find_rows(count, words, keeps, rows, held)
            for roll in range(len(keeps) + 1):
                _throw(count, roll, turns, lows, highs, held, slots)
                if roll < len(keeps):
                    _decide(count, rows, keeps[roll].ravel(), roll_at, slots)
            _confirm(count, exits, slots, hand_at, moves, words, totals)
            count = _retire(count, runs, words, totals, scores, cleared)


@kernel
def tally_runs(scores: Ints, cleared: Ints, ends: Ints) -> tuple[float, float]:
    """Count the runs by stages cleared; return the sums of the scores and of their squares."""
    total = squares = 0.0
    for i in range(len(scores)):
        score = float(scores[i])
        total, squares = total + score, squares + score * score
        ends[cleared[i]] += 1
    return total, squares


@kernel
def tally_pairs(
    scores: Ints, cleared: Ints, their_scores: Ints, their_cleared: Ints, stages: int
) -> tuple[int, int, float]:
    """Runs that only we won, runs that only they won, and the sum of squared score gaps."""
    ours, theirs, squares = 0, 0, 0.0
    for i in range(len(scores)):
        we_won, they_won = cleared[i] == stages, their_cleared[i] == stages
        ours, theirs = ours + (we_won > they_won), theirs + (they_won > we_won)
        gap = float(scores[i] - their_scores[i])
        squares += gap * gap
    return ours, theirs, squares

"""A table packed into the arrays that the simulator's kernels read."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints, frozen
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import KEEPS, landings
from yacht_sim.simulation.kernels import ENDED, PLACE_BITS, PLAY_BITS
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.table import Table

_NEVER_PASSED = 2**32 - 1


class Track(NamedTuple):
    opening: np.uint64
    keeps: Ints  # [reroll, situation, roll] a keep's word
    moves: Ints  # [place, cut passed, hand] the next word and the gain, flattened
    roll_at: Ints  # for every keep in turn, the roll that each throw lands on
    hand_at: Ints


def lay_track(table: Table) -> Track:
    roll_at, keep_words = _landings()
    opening, moves = _moves(table._map)
    keeps = np.ascontiguousarray(keep_words[table._keeps[:, ::-1].transpose(1, 0, 2)])
    return Track(opening, keeps, moves.ravel(), roll_at.copy(), table._map.hand_of_roll[roll_at])


def relic_cuts(chances: Iterable[float]) -> list[int]:
    """A 32-bit draw picks the first relic whose cut it does not pass."""
    cuts = np.ceil(np.cumsum(list(chances)) * 2**32) - 1
    return [*(int(cut) for cut in cuts[:-1].clip(0, _NEVER_PASSED)), _NEVER_PASSED]


@functools.cache
def _landings() -> tuple[Ints, Ints]:
    each = [landings(keep) for keep in range(len(KEEPS))]
    throws = np.array([len(rolls) for rolls in each])
    words = throws << 16 | throws.cumsum() - throws
    return frozen(np.concatenate(each)), frozen(words.astype(np.uint32))


def _word(place: int, stage: int, play: int, cut: int) -> int:
    return cut << 32 | (stage << PLAY_BITS | play) << PLACE_BITS | place


def _moves(run_map: RunMap) -> tuple[np.uint64, Ints]:
    """Where each hand leads, with the relic draw folded in.

    A word carries one cut, which settles a draw between two relics. With more on offer, a run
    that passes the cut waits a step at an extra place, whose cut is the next. Runs that are over
    rest at extra places too.
    """
    rules = run_map.rules
    cuts = [relic_cuts(draw.chance for draw in leg.draws) for leg in run_map.legs]
    words = [
        _word(place, situation.stage, rules.plays - situation.plays_left, cuts[leg][0])
        for place, (situation, leg) in enumerate(
            zip(run_map.situations, run_map.leg_of, strict=True)
        )
    ]
    ended = [_word(len(words) + done, ENDED, 0, done) for done in range(rules.stages + 1)]
    extra, cleared = [(word, word) for word in ended], []
    for leg, its_cuts in zip(run_map.legs, cuts, strict=True):
        entries = [words[run_map.legs[draw.leg].span.start] for draw in leg.draws] or [ended[-1]]
        beyond = entries[-1]
        for slot in range(len(entries) - 2, 0, -1):
            extra.append((entries[slot], beyond))
            beyond = _word(len(words) + len(extra) - 1, leg.entry.stage, 0, its_cuts[slot])
        cleared.append((entries[0], beyond))
    lost = [(ended[leg.entry.stage - 1],) * 2 for leg in run_map.legs]
    arrivals = np.array([*zip(words, words, strict=True), *cleared, *lost], np.uint64)

    moves = np.zeros((len(words) + len(extra), 2, len(HANDS), 2), np.uint64)
    moves[: len(words), :, :, 0] = arrivals[run_map.links].transpose(0, 2, 1)
    moves[: len(words), :, :, 1] = run_map.gains[:, None]
    moves[len(words) :, :, :, 0] = np.array(extra, np.uint64)[:, :, None]
    return np.uint64(words[0]), moves

"""Every way in which a play can end, from every position of a day's stream."""

import functools
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily import kernels
from yacht_sim.daily.day import Day
from yacht_sim.daily.draws import play_width
from yacht_sim.game.dice import POSITIONS, Positions
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_ROLL, ONE_MORE
from yacht_sim.game.rules import Rules, hand_of_roll

_THROWN = [[die for die in range(5) if thrown >> die & 1] for thrown in range(32)]
_KEPT_BITS = np.array([0o77777 - sum(7 << 3 * die for die in dice) for dice in _THROWN])
_COUNTS = np.array([len(dice) for dice in _THROWN])


@dataclass(frozen=True, eq=False)
class Endings:
    steps: Ints  # [used] how far it moves the stream on; zero if no play can use so many
    costs: Ints  # [hand, dice used beyond five, position] the fewest rerolls
    lines: Ints
    open_from: int  # from here on, a play can run off the end of a record
    open_lines: Ints  # [position - open_from, rerolls left, the dice seen as a keep]; -1 if none


def list_endings(day: Day) -> Endings:
    rules, width, aligned = day.rules, play_width(day.rules), day.draws.kept_dice_draw
    last_start = day.most_used - width
    positions = min(len(day.faces), last_start) + 1
    digits = np.full(positions + width + 5, kernels.UNSEEN, np.uint8)
    digits[: len(day.faces)] = day.faces - 1
    throws = np.zeros((positions + width, 32), np.uint16)
    kernels.deal_throws(digits, aligned, throws)

    steps = np.arange(5, width + 1)
    if aligned:
        steps[steps % 5 > 0] = 0
    if day.reseeded:
        steps[steps > 0] = width
    costs = np.full((len(HANDS), len(steps), positions), kernels.NO_WAY, np.uint8)
    lines = np.empty(costs.shape, np.int64)
    open_from = max(len(day.faces) - width + 1, 0)
    open_lines = np.full((positions - min(open_from, positions), rules.rerolls + 1, FIRST_ROLL), -1)
    tables = (
        _KEPT_BITS,
        np.full(32, 5) if aligned else _COUNTS,
        _ending_of_code(rules),
        np.arange(8**5, dtype=np.uint16) if aligned else _keep_of_code(),
    )
    batch = 4096 >> rules.rerolls // 2 * 2 if rules.rerolls > 2 else 4096  # for Ctrl-C
    for low in range(0, positions, batch):
        span = low, min(low + batch, positions), rules.rerolls
        kernels.list_endings(*span, throws, *tables, costs, lines, open_from, open_lines)
    return Endings(steps, costs, lines, open_from, open_lines)


def keeps_along(line: int) -> list[Positions]:
    """The positions kept at each reroll of a line."""
    keeps = []
    while line:
        line, thrown = divmod(line, 32)
        keeps.append(tuple(p for p in POSITIONS if p - 1 not in _THROWN[thrown]))
    return keeps


@functools.cache
def _keep_of_code() -> Ints:
    """The dice of each code that were seen, as a keep's number."""
    one_more = np.hstack([ONE_MORE, np.arange(FIRST_ROLL).repeat(2).reshape(-1, 2)])
    keeps = np.zeros(1, np.intp)
    for _ in range(5):
        keeps = one_more[keeps].ravel()
    return keeps.astype(np.uint16)


@functools.lru_cache(maxsize=16)
def _ending_of_code(rules: Rules) -> Ints:
    """A code's hand or, with dice unseen, the number of hands plus the keep that was seen."""
    endings = np.concatenate([len(HANDS) + np.arange(FIRST_ROLL), hand_of_roll(rules)])
    return endings.astype(np.uint8)[_keep_of_code()]

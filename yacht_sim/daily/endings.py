"""Every way in which a play can end, from every position of a day's stream."""

import functools
from itertools import combinations

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.progress import progress
from yacht_sim.daily import kernels
from yacht_sim.daily.day import Day
from yacht_sim.daily.draws import play_width
from yacht_sim.game.dice import POSITIONS, Positions
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_ROLL, KEEPS, ONE_MORE, ROLLS
from yacht_sim.game.rules import Rules, hand_of_roll

_THROWN = [[die for die in range(5) if thrown >> die & 1] for thrown in range(32)]
_KEPT_BITS = np.array([0o77777 - sum(7 << 3 * die for die in dice) for dice in _THROWN])
_COUNTS = np.array([len(dice) for dice in _THROWN])
_ALWAYS_FIVE, _EACH_CODE = np.full(32, 5), np.arange(8**5, dtype=np.uint16)
_NO_TABLE, _NO_LINES = np.zeros((0, 0), np.uint16), np.zeros((0, 0), np.int64)


class Endings:
    """An ending is a hand and the number of dice, beyond five, that the play used."""

    def __init__(self, day: Day) -> None:
        self.rules, self.aligned = day.rules, day.draws.kept_dice_draw
        rerolls, width = day.rules.rerolls, play_width(day.rules)
        self.starts = day.starts
        digits = np.full(self.starts + width + 5, kernels.UNSEEN, np.uint8)
        digits[: len(day.faces)] = day.faces - 1
        self._throws = np.zeros((self.starts + width, 32), np.uint16)
        kernels.deal_throws(digits, self.aligned, self._throws)
        self.steps = _steps(width, self.aligned, day.reseeded)

        # From here on a play can run off the end of a record, by a line that `open_lines` holds
        # for each [position - open_from, rerolls left, the dice seen as a keep].
        self.open_from = min(max(len(day.faces) - width + 1, 0), self.starts)
        self.open_lines = np.full((self.starts - self.open_from, rerolls + 1, FIRST_ROLL), -1)
        self._reached = np.zeros((rerolls + 1, len(self.steps), self.starts), np.uint16)
        shortcut = _NO_TABLE if self.aligned else _hands_after(day.rules)
        batch = max(1, 2**14 >> 2 * rerolls)  # for Ctrl-C
        parts = (range(self.open_from), shortcut), (range(self.open_from, self.starts), _NO_TABLE)
        with progress("Listing plays", self.starts) as advance:
            for positions, hands_after in parts:
                for low in positions[::batch]:
                    high = min(low + batch, positions.stop)
                    self._search(low, high, hands_after, _NO_LINES)
                    advance(high - low)

        shape = (len(self.steps), self.starts)
        self.costs = np.full((kernels.BEST + 1, *shape), kernels.NO_WAY, np.uint8)
        self.best_hands, self.best_points = best = np.full((2, *shape), -1, np.int32)
        points = np.array(day.rules.scores.points, np.int32)
        kernels.price_endings(self._reached, points, self.costs, best)

    def line(self, position: int, hand: int, used: int) -> int:
        """The line with fewest rerolls to an ending."""
        lines = np.full((len(HANDS), len(self.steps)), -1)
        self._search(position, position + 1, _NO_TABLE, lines)
        return int(lines[hand, used])

    def _search(self, low: int, high: int, hands_after: Ints, lines: Ints) -> None:
        kernels.search_plays(
            low,
            high,
            self.rules.rerolls,
            self._throws,
            _KEPT_BITS,
            _ALWAYS_FIVE if self.aligned else _COUNTS,
            _ending_of_code(self.rules),
            _EACH_CODE if self.aligned else _keep_of_code(),
            hands_after,
            self._reached,
            lines,
            self.open_from,
            self.open_lines,
        )


def keeps_along(line: int) -> list[Positions]:
    """The positions kept at each reroll of a line."""
    keeps = []
    while line:
        line, thrown = divmod(line, 32)
        keeps.append(tuple(p for p in POSITIONS if p - 1 not in _THROWN[thrown]))
    return keeps


@functools.cache
def _steps(width: int, aligned: bool, reseeded: bool) -> Ints:
    """By dice used, how far a play moves the stream on; zero if no play can use so many."""
    steps = np.arange(5, width + 1)
    if aligned:
        steps[steps % 5 > 0] = 0
    return np.where(steps, width, 0) if reseeded else steps


@functools.lru_cache(maxsize=16)
def _hands_after(rules: Rules) -> Ints:
    """[dice thrown, roll], both numbered as keeps: a bit for each hand that they can make."""
    table, bits = (
        np.zeros((len(KEEPS), len(KEEPS)), np.uint16),
        1 << hand_of_roll(rules).astype(int),
    )
    for count in range(1, 6):
        thrown = [number for number, keep in enumerate(KEEPS) if len(keep) == count]
        made = np.array([list(combinations(roll, 5 - count)) for roll in ROLLS], int)
        kept = np.zeros(made.shape[:2], int)
        for faces in np.moveaxis(made, 2, 0):
            kept = ONE_MORE[kept, faces - 1]
        kept = kept[None]
        for faces in np.array([KEEPS[number] for number in thrown]).T:
            kept = ONE_MORE[kept, faces[:, None, None] - 1]
        table[thrown, FIRST_ROLL:] = np.bitwise_or.reduce(bits[kept - FIRST_ROLL], axis=2)
    return table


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

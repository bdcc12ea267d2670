"""Every way in which a play can end, from every position of a tape."""

import functools
from itertools import combinations
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Ints
from yacht_sim.base.progress import progress
from yacht_sim.daily.planner import kernels
from yacht_sim.daily.planner.outcomes import OUTSIDE
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.daily.recipes.layout import Layout, play_width
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_ROLL, KEEP_INDEX, KEEPS, ONE_MORE, ROLLS
from yacht_sim.game.rules import Rules, hand_of_roll

_THROWN = [[die for die in range(5) if thrown >> die & 1] for thrown in range(32)]
_KEPT_BITS = np.array([0o77777 - sum(7 << 3 * die for die in dice) for dice in _THROWN])
_COUNTS = np.array([len(dice) for dice in _THROWN])
_ALWAYS_FIVE, _EACH_CODE = np.full(32, 5), np.arange(8**5, dtype=np.uint16)
_NO_TABLE, _NO_TRAILS = np.zeros((0, 0), np.uint16), np.zeros((0, 0), np.int64)
_DIGITS = np.array([kernels.UNSEEN, *range(6)], np.uint8)  # by face, from the unknown one
_FRESH = np.array([0, -5, 0])


class Underway(NamedTuple):
    """A play that has begun. Its dice may be those of a reroll that is not all known."""

    position: int
    dice: Faces
    keeps: tuple[Positions, ...]


class Endings:
    """An ending is a hand and the number of slots, beyond five, that the play used.

    If `hopeful`, a play that passes a die which is not known may end on any hand.
    """

    def __init__(
        self,
        day: Day,
        stage: int,
        starts: int,
        worths: Ints,
        underway: Underway | None,
        hopeful: bool,
    ) -> None:
        self.rules, self.layout, self.underway = day.rules, day.layout, underway
        rerolls, width, tape = day.rules.rerolls, play_width(day.rules), day.tape(stage)
        digits = np.full(starts + width + 5, kernels.UNSEEN, np.uint8)
        digits[: len(tape)] = _DIGITS[tape[: len(digits)]]
        self._throws = np.zeros((starts + width, 32), np.uint16)
        kernels.deal_throws(digits, self.layout.kept_dice_draw, self._throws)
        self.steps = _steps(self.layout, day.rules)

        # From here on a play can meet a die that is not known, by a trail that `open_trails` holds
        # for each [position - open_from, rerolls left, the dice seen as a keep].
        first_unseen = int((digits == kernels.UNSEEN).argmax())
        self.open_from = min(max(first_unseen - width + 1, 0), starts)
        self.open_trails = np.full((starts - self.open_from, rerolls + 1, FIRST_ROLL), -1)
        self._reached = np.zeros((rerolls + 1, self.steps.shape[1], starts), np.uint16)
        self._list_plays(starts)
        if underway:
            self._go_on_from(underway)
        self.runs_out = len(self.open_trails) > 0 and not hopeful
        self._hoped = np.zeros(self._reached.shape[1:], bool)
        if hopeful:
            self._hope(digits == kernels.UNSEEN)

        self._group_worths = worths
        shape = (len(worths), *self._reached.shape[1:])
        self.costs = np.full(shape, kernels.NO_WAY, np.uint8)
        self.worths = np.full(shape, OUTSIDE, worths.dtype)
        scratch = np.empty((len(HANDS), starts), np.uint8)
        kernels.price_endings(self._reached, worths, self.costs, self.worths, scratch)

    def trail(self, position: int, group: int, used: int) -> int:
        """The trail with fewest rerolls to the best hand of a group."""
        place, underway = (group, used, position), self.underway
        here = underway if underway and underway.position == position else None
        if self._hoped[used, position]:  # all five at every reroll shows whatever is not known
            return int(32 ** (self.rules.rerolls - len(here.keeps if here else ())) - 1)
        hands = self._reached.item(self.costs.item(place), used, position)
        best = np.flatnonzero(self._group_worths[group] == self.worths.item(place)).tolist()
        trails = np.full((len(HANDS), self.steps.shape[1]), -1)
        self._search(range(position, position + 1), _NO_TABLE, trails, here)
        return int(trails[next(hand for hand in best if hands >> hand & 1), used])

    def _list_plays(self, starts: int) -> None:
        shortcut = _NO_TABLE if self.layout.kept_dice_draw else _hands_after(self.rules)
        batch = max(1, 2**14 >> 2 * self.rules.rerolls)  # for Ctrl-C
        every = range(0, starts, self.layout.next_play(self.rules, 1))
        whole = len(range(0, self.open_from, every.step))
        with progress("Listing plays", len(every)) as advance:
            for positions, hands_after in (every[:whole], shortcut), (every[whole:], _NO_TABLE):
                for low in range(0, len(positions), batch):
                    self._search(positions[low : low + batch], hands_after, _NO_TRAILS, None)
                    advance(len(positions[low : low + batch]))

    def _go_on_from(self, underway: Underway) -> None:
        """No later play can begin where this one did, so its endings take that position's place."""
        position, dice, keeps = underway
        self._reached[:, :, position] = 0
        if position >= self.open_from:
            self.open_trails[position - self.open_from] = -1
        if UNKNOWN_FACE in dice:
            known = KEEP_INDEX[tuple(sorted(filter(None, dice)))]
            self.open_trails[position - self.open_from, self.rules.rerolls - len(keeps), known] = 0
        else:
            self._search(range(position, position + 1), _NO_TABLE, _NO_TRAILS, underway)

    def _hope(self, unseen: Flags) -> None:
        count, fresh = np.append(0, unseen.cumsum()), np.arange(self._hoped.shape[1])
        plays = [(fresh, 0, 0)]  # positions, the rolls made, and the slots that those took
        if self.underway:
            position, _, keeps = self.underway
            rolls = len(keeps) + 1
            taken = 5 * rolls if self.layout.fixed_rolls else self.layout.slots_used(keeps)
            plays = [(fresh[fresh != position], 0, 0), (np.array([position]), rolls, taken)]
        for at, rolls, taken in plays:
            for end in range(max(taken + 1, 5), taken + 5 * (self.rules.rerolls + 1 - rolls) + 1):
                hoped = at[count[at + end] > count[at + taken]]
                self._reached[rolls + (end - taken - 1) // 5, end - 5, hoped] = 2 ** len(HANDS) - 1
                self._hoped[end - 5, hoped] = True

    def _search(
        self, positions: range, hands_after: Ints, trails: Ints, underway: Underway | None
    ) -> None:
        so_far, by_position = _FRESH, self.layout.kept_dice_draw
        if underway:
            code = sum(face - 1 << 3 * die for die, face in enumerate(underway.dice))
            used = self.layout.slots_used(underway.keeps) - 5
            so_far = np.array([code, used, len(underway.keeps) + 1])
        alike = _EACH_CODE if by_position else _keep_of_code()
        kernels.search_plays(
            positions.start,
            positions.stop,
            positions.step,
            self.rules.rerolls,
            self.layout.fixed_rolls,
            so_far,
            self._throws,
            _KEPT_BITS,
            _ALWAYS_FIVE if by_position else _COUNTS,
            _ending_of_code(self.rules),
            alike,
            hands_after,
            self._reached,
            trails,
            self.open_from,
            self.open_trails,
            *kernels.search_scratch(alike, self.rules.rerolls),
        )


def keeps_along(trail: int) -> list[Positions]:
    """The positions kept at each reroll of a trail."""
    keeps = []
    while trail:
        trail, thrown = divmod(trail, 32)
        keeps.append(tuple(p for p in POSITIONS if p - 1 not in _THROWN[thrown]))
    return keeps


@functools.lru_cache(maxsize=16)
def _steps(layout: Layout, rules: Rules) -> Ints:
    """By slots used: how far on the next play starts, and the dice end. Zero if no play can."""
    ends = np.arange(5, play_width(rules) + 1)
    if layout.kept_dice_draw:
        ends[ends % 5 > 0] = 0
    return np.array([layout.next_play(rules, ends), ends])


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

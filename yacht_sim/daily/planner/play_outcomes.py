"""Find every outcome that one play can have, from each slot (position) of a sequence of dice.

This is the first part of planning a day whose dice are known. The game reads those dice in order,
and a `Layout` says which slots each throw takes. An outcome is the hand that the play ends on, and
the number of extra slots that it uses beyond the five of its first roll. The rest of the run
depends on nothing else about the play. If the sequence goes 4 4 4 1 2 3 3, then confirming at once
gives Three of a Kind with no extra slots, and keeping 4 4 4 gives a Full House with two.

This module prepares the arrays for the breadth-first search in `kernels.search_plays`, and keeps
its results. A keep sequence is the keeps of one play, packed into an integer, and
`packed_dice.unpack_keeps` reads it. A keep number identifies an unordered set of dice, by its index
in `game.lattice.KEEPS`.
"""

import functools
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Ints
from yacht_sim.base.progress import progress
from yacht_sim.daily.planner import kernels, packed_dice
from yacht_sim.daily.planner.hand_groups import NOT_IN_GROUP
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.daily.recipes.layout import Layout, play_width
from yacht_sim.game.dice import Faces, Positions
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_FIVE_DICE_KEEP, KEEP_INDEX
from yacht_sim.game.rules import Rules

NO_KEEP_SEQUENCE = -1

_EVERY_HAND = 2 ** len(HANDS) - 1  # a bit for each hand

# Ctrl-C cannot stop a kernel, so one call searches only this many start slots. The number is
# divided by four for each reroll that the rules allow.
_STARTS_PER_CALL = 2**14

# The search starts from a root of (packed dice, extra slots, rolls made). A new play has -5 extra
# slots, so that its first roll brings the count to 0.
_NEW_PLAY = np.array([0, -5, 0])

# In some games a kept die still uses up its slot. Every throw then takes five slots, and the order
# of the dice matters, so no two orders of the same faces can be searched as one class.
_FIVE_SLOTS_EACH = np.full(kernels.THROW_MASKS, 5)
_CLASS_FOR_EACH_ORDER: Ints = np.arange(8**5, dtype=np.uint16)

# An empty array turns off the part of the search that would use it.
_NO_SHORTCUT: Ints = np.zeros((0, 0), np.uint16)
_NO_KEEPS_WANTED = np.zeros((0, 0), np.int64)


class PlayInProgress(NamedTuple):
    """A play whose first roll has been made."""

    start: int  # the slot at which it began
    dice: Faces  # as they lie on the table; the latest reroll may have shown an `UNKNOWN_FACE`
    keeps: tuple[Positions, ...]


class PlayOutcomes:
    """The outcomes of a play from each of the first `start_count` slots of a stage's dice.

    `relative_gains[group, hand]` defines groups of hands, of which only the best reachable one is
    of interest. If `optimistic`, a play that passes an unknown die may end on any hand.

    Attributes:
        best_gains[group, extra slots, start]: the relative gain of the best reachable hand.
        best_rerolls[group, extra slots, start]: the fewest rerolls to that gain, or `UNREACHABLE`.
        advances[0, extra slots]: how many slots later the next play starts.
        advances[1, extra slots]: how many slots later this play's dice end.
        first_uncertain_slot: the first start from which a play can meet an unknown die.
        keeps_to_unknown[start - first_uncertain_slot, rerolls left, keep number of the known dice]:
            a keep sequence whose last throw shows an unknown die, or `NO_KEEP_SEQUENCE`.
        has_chance_outcomes: whether there are such keep sequences for the caller to value.
    """

    def __init__(
        self,
        day: Day,
        stage: int,
        start_count: int,
        relative_gains: Ints,
        in_progress: PlayInProgress | None,
        optimistic: bool,
    ) -> None:
        self.rules = day.rules
        self.layout = day.layout
        self.start_count = start_count
        self.advances = _advance_table(self.layout, self.rules)
        self._relative_gains = relative_gains
        self._in_progress = in_progress

        width = play_width(self.rules)
        digits = _pad_as_digits(day.dice_sequence(stage), start_count + width + 5)
        self._throws = np.zeros((start_count + width, kernels.THROW_MASKS), np.uint16)
        kernels.pack_throws(digits, self.layout.kept_dice_draw, self._throws)

        is_unknown = digits == kernels.UNKNOWN_DIGIT
        first_unknown = int(is_unknown.argmax())  # the padding ensures that there is one
        self.first_uncertain_slot = min(max(first_unknown - width + 1, 0), start_count)
        uncertain_count = start_count - self.first_uncertain_slot
        self.has_chance_outcomes = uncertain_count > 0 and not optimistic
        max_rolls = self.rules.rerolls + 1
        self.keeps_to_unknown = np.full(
            (uncertain_count, max_rolls, FIRST_FIVE_DICE_KEEP), NO_KEEP_SEQUENCE
        )

        shape = self.advances.shape[1], start_count
        # `_reachable[rerolls, extra slots, start]` has a bit for each hand.
        self._reachable = np.zeros((max_rolls, *shape), np.uint16)
        # `_is_assumed[extra slots, start]` marks the outcomes that rest on optimism.
        self._is_assumed = np.zeros(shape, bool)
        self._search_new_plays()
        if in_progress:
            self._search_rest_of_play(in_progress)
        if optimistic:
            self._add_optimistic_outcomes(is_unknown)

        shape_by_group = len(relative_gains), *shape
        self.best_rerolls = np.full(shape_by_group, kernels.UNREACHABLE, np.uint8)
        self.best_gains = np.full(shape_by_group, NOT_IN_GROUP, relative_gains.dtype)
        scratch = np.empty((len(HANDS), start_count), np.uint8)
        kernels.pick_best_hands(
            self._reachable, relative_gains, self.best_rerolls, self.best_gains, scratch
        )

    def find_keep_sequence(self, start: int, group: int, extra_slots: int) -> int:
        """Return a shortest keep sequence to the group's best hand with this many extra slots.

        Few keep sequences are ever wanted, so they are not stored. This one play is searched again.
        """
        in_progress = self._in_progress
        if in_progress and in_progress.start != start:
            in_progress = None

        if self._is_assumed[extra_slots, start]:
            # Throw all five dice at every reroll that is left, which shows every unknown die.
            rerolls_made = len(in_progress.keeps) if in_progress else 0
            # All five is the largest throw mask, so every bit of the keep sequence is set.
            return int(kernels.THROW_MASKS ** (self.rules.rerolls - rerolls_made) - 1)

        rerolls = self.best_rerolls.item(group, extra_slots, start)
        best_gain = self.best_gains.item(group, extra_slots, start)
        best_hands = np.flatnonzero(self._relative_gains[group] == best_gain).tolist()
        reachable_hands = self._reachable.item(rerolls, extra_slots, start)
        hand = next(hand for hand in best_hands if reachable_hands & (1 << hand))

        keep_sequences = np.full((len(HANDS), self.advances.shape[1]), NO_KEEP_SEQUENCE)
        self._search(range(start, start + 1), _NO_SHORTCUT, keep_sequences, in_progress)
        return int(keep_sequences[hand, extra_slots])

    def _search_new_plays(self) -> None:
        """Search from every slot at which the layout lets a play start."""
        stride = self.layout.next_play_start(self.rules, 1)
        starts = range(0, self.start_count, stride)
        certain_count = len(range(0, self.first_uncertain_slot, stride))
        batch_size = max(1, _STARTS_PER_CALL // 4**self.rules.rerolls)

        # The last reroll can be looked up only if its dice are known and their order is irrelevant.
        if self.layout.kept_dice_draw:
            shortcut_if_certain = _NO_SHORTCUT
        else:
            shortcut_if_certain = packed_dice.reroll_hands_table(self.rules)
        parts = [
            (starts[:certain_count], shortcut_if_certain),
            (starts[certain_count:], _NO_SHORTCUT),
        ]
        with progress("Listing plays", len(starts)) as advance:
            for part, shortcut in parts:
                for first in range(0, len(part), batch_size):
                    batch = part[first : first + batch_size]
                    self._search(batch, shortcut, _NO_KEEPS_WANTED, None)
                    advance(len(batch))

    def _search_rest_of_play(self, play: PlayInProgress) -> None:
        """Replace the outcomes at the play's start slot with those that are still open to it.

        Nothing is lost, because no later play can start at that slot.
        """
        self._reachable[:, :, play.start] = 0
        row = play.start - self.first_uncertain_slot
        if row >= 0:
            self.keeps_to_unknown[row] = NO_KEEP_SEQUENCE

        if UNKNOWN_FACE in play.dice:
            # The play has already met an unknown die, so its keep sequence from here is empty.
            known_dice = tuple(sorted(face for face in play.dice if face != UNKNOWN_FACE))
            rerolls_left = self.rules.rerolls - len(play.keeps)
            self.keeps_to_unknown[row, rerolls_left, KEEP_INDEX[known_dice]] = 0
        else:
            self._search(range(play.start, play.start + 1), _NO_SHORTCUT, _NO_KEEPS_WANTED, play)

    def _add_optimistic_outcomes(self, is_unknown: Flags) -> None:
        """Let every play that passes an unknown die end on any hand."""
        unknowns_before = np.append(0, is_unknown.cumsum())  # by slot
        starts = np.arange(self.start_count)
        play = self._in_progress
        if play is None:
            self._assume_any_hand(unknowns_before, starts, rolls_made=0, slots_used=0)
            return

        other_starts = starts[starts != play.start]
        self._assume_any_hand(unknowns_before, other_starts, rolls_made=0, slots_used=0)
        rolls_made = len(play.keeps) + 1
        if self.layout.fixed_rolls:
            slots_used = 5 * rolls_made
        else:
            slots_used = self.layout.slots_used(play.keeps)
        self._assume_any_hand(unknowns_before, np.array([play.start]), rolls_made, slots_used)

    def _assume_any_hand(
        self, unknowns_before: Ints, starts: Ints, rolls_made: int, slots_used: int
    ) -> None:
        """Mark every hand as reachable wherever the rest of a play covers an unknown die.

        The plays began at `starts`, and have so far made `rolls_made` rolls in `slots_used` slots.
        """
        rolls_left = self.rules.rerolls + 1 - rolls_made
        for length in range(max(slots_used + 1, 5), slots_used + 5 * rolls_left + 1):
            covers_unknown = unknowns_before[starts + length] > unknowns_before[starts + slots_used]
            uncertain_starts = starts[covers_unknown]
            fewest_rerolls = rolls_made + (length - slots_used - 1) // 5
            extra_slots = length - 5
            self._reachable[fewest_rerolls, extra_slots, uncertain_starts] = _EVERY_HAND
            self._is_assumed[extra_slots, uncertain_starts] = True

    def _search(
        self,
        starts: range,
        last_reroll_hands: Ints,
        keep_sequences: Ints,
        in_progress: PlayInProgress | None,
    ) -> None:
        """Run `kernels.search_plays`, for new plays or for the rest of one that is in progress."""
        root = _NEW_PLAY
        if in_progress:
            extra_slots = self.layout.slots_used(in_progress.keeps) - 5
            rolls_made = len(in_progress.keeps) + 1
            root = np.array([packed_dice.pack_dice(in_progress.dice), extra_slots, rolls_made])

        if self.layout.kept_dice_draw:
            slots_of_mask = _FIVE_SLOTS_EACH
            class_of_dice = _CLASS_FOR_EACH_ORDER
        else:
            slots_of_mask = packed_dice.THROWN_COUNT
            class_of_dice = packed_dice.keep_number_table()

        visited, queue = kernels.allocate_search_scratch(class_of_dice, self.rules.rerolls)
        kernels.search_plays(
            starts.start,
            starts.stop,
            starts.step,
            self.rules.rerolls,
            self.layout.fixed_rolls,
            root,
            self._throws,
            packed_dice.KEPT_BITS,
            slots_of_mask,
            packed_dice.hand_table(self.rules),
            class_of_dice,
            last_reroll_hands,
            self._reachable,
            keep_sequences,
            self.first_uncertain_slot,
            self.keeps_to_unknown,
            visited,
            queue,
        )


def _pad_as_digits(faces: Ints, length: int) -> Ints:
    """Return the faces as the kernels' digits, cut to `length` or padded with unknown dice."""
    digits = np.full(length, kernels.UNKNOWN_DIGIT, np.uint8)
    digits[: len(faces)] = packed_dice.DIGIT_OF_FACE[faces[:length]]
    return digits


@functools.lru_cache(maxsize=16)
def _advance_table(layout: Layout, rules: Rules) -> Ints:
    """Return `PlayOutcomes.advances`, with zeros for a number of slots that no play can use."""
    lengths = np.arange(5, play_width(rules) + 1)
    if layout.kept_dice_draw:
        lengths[lengths % 5 != 0] = 0
    return np.array([layout.next_play_start(rules, lengths), lengths])

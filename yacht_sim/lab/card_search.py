"""Local search for a strategy card.

A card is a decision list: an ordered list of tips, of which the first that applies is followed.
Each tip pairs a move with a condition, both from the vocabulary in `tips.py`.

The search is iterated greedy, also known as ruin and recreate. It allows one tip, then two, and so
on, starting each size from the best card of the size before. One round of it has three steps:

1. Remove a few tips at random.
2. Insert tips greedily until there is one too many. Evaluating every possible insertion would be
   too slow, so a first-order estimate of the gain shortlists a few, which are evaluated exactly.
3. Prune the least useful tips, until the card fits its size and no tip can go without loss.

A result that is only slightly worse than the best is still used as the start of the next round
(record-to-record travel), so that the search can leave a local optimum.

The run map numbers every situation, which is where a run stands as a play begins: its stage, plays
left, score and relics. A card sees only the plays left and the points needed, so situations that
agree on both are handled as one group. An array with an entry for every decision is indexed [group,
rerolls left - 1, roll].
"""

import math
import random
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.rules import Rules
from yacht_sim.lab import card_kernels as kernels
from yacht_sim.lab.tips import DOES_NOT_APPLY, MOVES, Condition, Tip, keeps_by_roll
from yacht_sim.strategy.exact import Exact, summarise_occupancy
from yacht_sim.strategy.occupancy import Occupancy, compute_occupancy
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.single_play import decision_chances, hand_chances, keep_values
from yacht_sim.strategy.solver import SolvedMap

MAX_DECISIONS = 16_000_000

_SEED = 2  # fixed, so that the same rules always give the same card
_SHORTLIST_LENGTH = 8  # insertions that are evaluated exactly for each tip added
_MAX_TIPS_REMOVED = 12  # at the start of a round
_CLAUSE_DISCOUNT = 0.98  # for each clause of a condition, so that simpler tips win near-ties

# These limit the rounds spent on one size, so that long cards and large rules get fewer.
_MAX_ROUNDS_TIMES_SIZE = 150
_MAX_ROUNDS_TIMES_SIZE_TIMES_DECISIONS = 3_000_000

# These are differences in fitness, which is a logarithm; see `CardSearch._fitness`.
_ACCEPTED_SETBACK = 0.02  # a card this far below the best may still start the next round
_MIN_IMPROVEMENT = 1e-5  # a new card, or one more tip, must gain at least this

_LOG_FLOOR = 1e-300  # stands in for 0, which has no logarithm
_GAIN_STEPS = 1e8  # estimated gains are rounded to one part in this many of the largest


class IndexedTip(NamedTuple):
    """A tip in the form that the kernels take."""

    move: int  # an index into `MOVES`
    condition: int  # an index into `CardSearch.conditions`


DecisionList: TypeAlias = tuple[IndexedTip, ...]


class _Insertion(NamedTuple):
    tip: IndexedTip
    position: int
    estimated_gain: float


class CardSearch:
    """Finds and evaluates cards for the rules and the objective that `best_play` solves."""

    def __init__(self, best_play: SolvedMap) -> None:
        self.objective = best_play.objective
        self._map = run_map = best_play.policy_arrays.map
        representatives, self._group_of_situation = _group_situations(run_map)
        self._decisions_shape = (len(representatives), run_map.rules.rerolls, len(ROLLS))
        self._decision_count = math.prod(self._decisions_shape)
        if self._decision_count > MAX_DECISIONS:
            raise YachtError(
                f"a card for these rules would weigh {self._decision_count:,} decisions; the "
                f"limit is {MAX_DECISIONS:,}. Use fewer plays or rerolls, or lower targets."
            )

        self._optimal_keeps = best_play.policy_arrays.keeps(representatives)
        # [situation, hand]: the value of scoring the hand, with best play afterwards.
        self._hand_values = best_play.hand_values(slice(0, len(run_map)))
        self._move_keeps = _tabulate_moves(run_map, representatives)
        self.conditions, self._condition_holds = _tabulate_conditions(run_map, representatives)
        discounts = [_CLAUSE_DISCOUNT ** len(condition.clauses) for condition in self.conditions]
        # Indexed like `_condition_holds`: the discount where the condition holds, and otherwise 0.
        self._condition_weights = np.where(
            self._condition_holds, np.array(discounts)[:, None, None], 0.0
        )
        self._fitness_cache: dict[DecisionList, float] = {}

    def to_tips(self, card: DecisionList) -> tuple[Tip, ...]:
        return tuple(Tip(MOVES[tip.move], self.conditions[tip.condition]) for tip in card)

    def to_decision_list(self, tips: Iterable[Tip]) -> DecisionList:
        return tuple(
            IndexedTip(MOVES.index(tip.move), self.conditions.index(tip.condition)) for tip in tips
        )

    def find_cards(self, max_size: int) -> list[DecisionList]:
        """Return the best card found for each size from 1 to `max_size`.

        Each card is the same as the one before, unless a better one was found. No step depends on
        `max_size`, so a longer search begins with the very cards that a shorter one returns.
        """
        sizes = range(1, max_size + 1)
        rng = random.Random(_SEED)
        best_by_size: list[DecisionList] = []
        best: DecisionList = ()
        with progress("Searching for a card", sum(map(self._round_count, sizes))) as advance:
            for size in sizes:
                current = best
                for round_number in range(self._round_count(size)):
                    # The first round removes nothing, and so tries simply to extend the card.
                    removed = _pick_tips_to_remove(current, rng) if round_number > 0 else []
                    candidate = self._rebuild(current, removed, size)
                    if self._fitness(candidate) > self._fitness(best) - _ACCEPTED_SETBACK:
                        current = candidate
                    if self._fitness(candidate) > self._fitness(best) + _MIN_IMPROVEMENT:
                        best = candidate
                    advance(1)
                best_by_size.append(best)
        return best_by_size

    def evaluate(self, card: DecisionList) -> Exact:
        """Return the exact results of playing by the card."""
        return summarise_occupancy("card", self._flow(card))

    def _round_count(self, size: int) -> int:
        """Return how many rounds to spend on a size: one for each tip, if the limits allow."""
        budget = min(
            _MAX_ROUNDS_TIMES_SIZE, _MAX_ROUNDS_TIMES_SIZE_TIMES_DECISIONS // self._decision_count
        )
        return max(1, min(size, budget // size))

    def _fitness(self, card: DecisionList) -> float:
        """Return the log odds of the card's success or, if the aim is score, its log mean score.

        On this scale the same thresholds suit a chance of losing of 0.7 and one of 1e-11.
        """
        if card not in self._fitness_cache:
            numerator, denominator = self.objective.merit_ratio(self.evaluate(card))
            self._fitness_cache[card] = _safe_log(numerator) - _safe_log(denominator)
        return self._fitness_cache[card]

    def _flow(self, card: DecisionList) -> Occupancy:
        """Return how often runs that follow the card reach each situation and score each hand."""
        keeps, _ = self._apply(card)
        hands_by_group = hand_chances(keeps, self._map.hand_of_roll)
        return compute_occupancy(self._map, hands_by_group[self._group_of_situation])

    def _apply(self, card: DecisionList) -> tuple[Ints, Ints]:
        """Return the card's keep at each decision, and the position of the tip that makes it."""
        keeps = np.empty(self._decisions_shape, np.uint16)
        deciding_tips = np.empty(self._decisions_shape, np.uint16)
        tips = np.array(card, np.intp).reshape(-1, 2)  # two columns, even for an empty card
        kernels.apply_tips(tips, self._move_keeps, self._condition_holds, keeps, deciding_tips)
        return keeps, deciding_tips

    def _rebuild(self, card: DecisionList, removed: list[IndexedTip], size: int) -> DecisionList:
        """Run one round: take out the `removed` tips, insert others, and prune to `size`."""
        # A card may grow by one tip in a round. One more is inserted, to give pruning a choice.
        length_before_pruning = min(size, len(card) + 1) + 1
        candidate = tuple(tip for tip in card if tip not in removed)
        for _ in range(length_before_pruning - len(candidate)):
            candidate = self._insert_best_tip(candidate, excluded=removed)
        return self._prune(candidate, size)

    def _insert_best_tip(self, card: DecisionList, excluded: list[IndexedTip]) -> DecisionList:
        """Return the card with the best of the shortlisted tips added, if there is any to add."""
        insertions = [
            insertion
            for insertion in self._list_insertions(card)
            if insertion.tip not in excluded and insertion.tip not in card
        ]
        insertions.sort(key=lambda insertion: insertion.estimated_gain)
        shortlist = [
            (*card[:position], tip, *card[position:])
            for tip, position, _ in insertions[-_SHORTLIST_LENGTH:]
        ]
        return max(shortlist, key=self._fitness, default=card)

    def _list_insertions(self, card: DecisionList) -> list[_Insertion]:
        """List each move at each position in the card, with its most promising condition."""
        gains = self._estimate_gains(card)
        best_conditions = gains.argmax(axis=2).tolist()
        insertions = []
        for move, gain_by_position in enumerate(gains.max(axis=2).tolist()):
            # Of the positions that promise the same gain, the last disturbs the card least.
            # It is the one left in the dict, since a later position overwrites an earlier one.
            last_position = {gain: position for position, gain in enumerate(gain_by_position)}
            for gain, position in last_position.items():
                tip = IndexedTip(move, best_conditions[move][position])
                insertions.append(_Insertion(tip, position, gain))
        return insertions

    def _estimate_gains(self, card: DecisionList) -> Floats:
        """Estimate the gain from inserting each possible tip, by [move, position, condition].

        The estimate is first-order: it adds up the change in value at each decision, weighted by
        how often the card meets that decision without the new tip. Only the order of the gains
        matters, so they are scaled freely.
        """
        keeps, deciding_tips = self._apply(card)
        group_count, rerolls, _ = self._decisions_shape
        position_count = len(card) + 1
        move_gains = np.zeros((group_count, rerolls, len(MOVES), position_count))
        kernels.estimate_move_gains(
            self._move_keeps,
            keeps,
            deciding_tips,
            self._value_keeps(card),
            decision_chances(keeps, self._map.hand_of_roll),
            move_gains,
        )

        # A tip gains what its move does, summed over the groups and rerolls in which its condition
        # holds. With those two axes flattened into one, that is a matrix product.
        condition_count = len(self.conditions)
        tip_gains = np.zeros((condition_count, len(MOVES) * position_count))
        kernels.add_matrix_product(
            self._condition_weights.reshape(condition_count, -1),
            move_gains.reshape(group_count * rerolls, -1),
            tip_gains,
        )

        # Round the gains, so that the order in which a processor adds cannot change the card.
        largest = max(tip_gains.max(), -tip_gains.min())
        if largest > 0:
            tip_gains *= _GAIN_STEPS / largest
        np.rint(tip_gains, out=tip_gains)
        return tip_gains.T.reshape(len(MOVES), position_count, condition_count)

    def _value_keeps(self, card: DecisionList) -> Floats:
        """Return the value of each keep, by [group, rerolls left - 1, keep].

        A group's situations are weighted by how often the card reaches them. The values assume
        best play after the keep, so that a poor card does not hide a good tip.
        """
        reach = self._flow(card).node_chances[: len(self._map)]
        hand_values = np.zeros((len(self._optimal_keeps), self._hand_values.shape[1]))
        np.add.at(hand_values, self._group_of_situation, reach[:, None] * self._hand_values)
        values = keep_values(self._optimal_keeps, hand_values, self._map.hand_of_roll)
        return values[:, :-1].copy()  # the last row is the first roll, which is no decision

    def _prune(self, card: DecisionList, size: int) -> DecisionList:
        """Drop the least useful tip until the card fits `size` and no tip can go without loss."""
        while card:
            shorter = max(leave_one_out(card), key=self._fitness)
            every_tip_helps = self._fitness(shorter) < self._fitness(card) - _MIN_IMPROVEMENT
            if len(card) <= size and every_tip_helps:
                break
            card = shorter
        return card


def leave_one_out(card: DecisionList) -> list[DecisionList]:
    """Return the card without its first tip, the card without its second tip, and so on."""
    return [card[:position] + card[position + 1 :] for position in range(len(card))]


def _pick_tips_to_remove(card: DecisionList, rng: random.Random) -> list[IndexedTip]:
    count = min(len(card), rng.randint(1, _MAX_TIPS_REMOVED))
    return rng.sample(card, count)


def _safe_log(value: float) -> float:
    return math.log(max(value, _LOG_FLOOR))


def _group_situations(run_map: RunMap) -> tuple[Ints, Ints]:
    """Group the situations that have the same plays left and the same points needed.

    Return the last situation of each group, which represents it, and the group of each situation.
    """
    # Pack the two numbers into one key.
    keys = run_map.needed * (run_map.rules.plays + 1) + run_map.plays_left
    # `np.unique` finds the first occurrence of each key, so search from the end.
    _, offsets_from_end, groups = np.unique(keys[::-1], return_index=True, return_inverse=True)
    return len(run_map) - 1 - offsets_from_end, groups[::-1]


def _tabulate_moves(run_map: RunMap, representatives: Ints) -> Ints:
    """Return the keep that each move makes, or `DOES_NOT_APPLY`, by [move, group, roll]."""
    points_of_roll = np.array(run_map.rules.scores.points)[run_map.hand_of_roll]
    falls_short = points_of_roll < run_map.needed[representatives, None]  # [group, roll]
    move_keeps = np.empty((len(MOVES), *falls_short.shape), np.int16)
    for index, move in enumerate(MOVES):
        move_keeps[index] = keeps_by_roll(move)
        if move.only_if_target_reached:
            move_keeps[index, falls_short] = DOES_NOT_APPLY
    return move_keeps


def _tabulate_conditions(run_map: RunMap, representatives: Ints) -> tuple[list[Condition], Flags]:
    """Return the conditions to try, and whether each holds by [condition, group, rerolls left - 1].

    Of conditions that mean the same under these rules, only the one with fewest clauses is kept.
    """
    plays_left = run_map.plays_left[representatives, None]
    needed = run_map.needed[representatives, None]
    rerolls_left = np.arange(1, run_map.rules.rerolls + 1)
    conditions = []
    truth_tables: dict[bytes, Flags] = {}
    simplest_first = sorted(_list_conditions(run_map.rules), key=lambda c: len(c.clauses))
    for condition in simplest_first:
        holds = condition.holds(plays_left, rerolls_left, needed)
        if holds.tobytes() not in truth_tables:
            truth_tables[holds.tobytes()] = holds
            conditions.append(condition)
    return conditions, np.array(list(truth_tables.values()))


def _list_conditions(rules: Rules) -> list[Condition]:
    """List every combination of clauses on the play, the reroll and the points needed per play."""
    # The best keep changes only where the points needed are close to some hand's points.
    near_a_hand = {points + offset for points in rules.scores.points for offset in (-1, 0, 1)}
    bounds = sorted(bound for bound in near_a_hand if bound > 0)
    # None means no bound. The least of the bounds is used only as an upper one.
    ranges = [
        (low, high)
        for low, high in product([None, *bounds[1:]], [None, *bounds])
        if low is None or high is None or low <= high
    ]
    any_yes_or_no = (None, True, False)
    return [
        Condition(rules.rerolls, last_play, last_reroll, low, high)
        for last_play, last_reroll, (low, high) in product(any_yes_or_no, any_yes_or_no, ranges)
    ]

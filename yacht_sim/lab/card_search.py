"""The search for a strategy card: guess a tip's gain to first order, then check it exactly."""

import math
import random
from itertools import product
from typing import TypeAlias

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.rules import Rules
from yacht_sim.lab import card_kernels as kernels
from yacht_sim.lab.tips import MOVES, NOT_SHOWN, Tip, When, keeps_by_roll
from yacht_sim.strategy.exact import Exact, summarise
from yacht_sim.strategy.flow import Flow, flow_of
from yacht_sim.strategy.plays import decision_chances, hand_chances, keep_values
from yacht_sim.strategy.runmap import RunMap
from yacht_sim.strategy.solver import BestPlay

Draft: TypeAlias = tuple[tuple[int, int], ...]  # tips, by the numbers of their move and when

MAX_DECISIONS = 16_000_000

_CHECKED = 8  # guesses evaluated exactly at each step
_MOST_EFFORT = 150  # at one size: rounds times tips, so that long cards take fewer
_WORK = 3_000_000  # effort times decisions, so that large rules take less
_MOST_STRUCK = 12
_SLACK = 0.02
_PER_CLAUSE = 0.98  # a simpler tip wins when its gain is nearly as large
_WORTH_A_LINE = 1e-5


class CardSearch:
    """A card sees only the plays left and the points needed. Each pair of those is a *case*."""

    def __init__(self, best: BestPlay) -> None:
        self.best, self.map, rules = best, best.policy_arrays.map, best.policy_arrays.map.rules
        points = np.array(rules.scores.points)[self.map.hand_of_roll]
        cases, self.case_of = _cases(self.map)
        self.later_keeps, self.stakes = (
            best.policy_arrays.keeps(cases),
            best.stakes(slice(0, len(self.map))),
        )
        self.shape = (len(cases), rules.rerolls, len(ROLLS))
        if math.prod(self.shape) > MAX_DECISIONS:
            raise YachtError(
                f"a card for these rules would weigh {math.prod(self.shape):,} decisions; the "
                f"limit is {MAX_DECISIONS:,}. Use fewer plays or rerolls, or lower targets."
            )
        plays_left, needed = self.map.plays_left[cases, None], self.map.needed[cases, None]
        shown = [(points >= needed) | (not move.if_enough) for move in MOVES]
        moves = np.where(shown, np.array(list(map(keeps_by_roll, MOVES)))[:, None], NOT_SHOWN)
        self.moves = moves.repeat(rules.rerolls, axis=1)  # [move, moment, roll]
        self.merits: dict[Draft, float] = {}

        rerolls_left = np.arange(1, rules.rerolls + 1)
        distinct: dict[bytes, When] = {}
        for when in sorted(_whens(rules), key=lambda when: len(when.clauses)):
            distinct.setdefault(when.holds(plays_left, rerolls_left, needed).tobytes(), when)
        self.whens = list(distinct.values())
        holds = [when.holds(plays_left, rerolls_left, needed).ravel() for when in self.whens]
        self.holds = np.array(holds)  # [when, moment]
        self.weights = self.holds * np.array([[_PER_CLAUSE ** len(w.clauses)] for w in self.whens])

    def tips(self, draft: Draft) -> tuple[Tip, ...]:
        return tuple(Tip(MOVES[move], self.whens[when]) for move, when in draft)

    def draft(self, tips: list[Tip]) -> Draft:
        return tuple((MOVES.index(tip.move), self.whens.index(tip.when)) for tip in tips)

    def find(self, largest: int) -> list[Draft]:
        """A card for each size from 1. Each is the one before, unless a better one was found.

        No step knows of `largest`, so a longer search only carries on from a shorter one.
        """
        effort = min(_MOST_EFFORT, _WORK // math.prod(self.shape))
        rounds = {size: max(1, min(size, effort // size)) for size in range(1, largest + 1)}
        chance = random.Random(2)  # seeded, so that the same rules give the same card
        found: list[Draft] = []
        best: Draft = ()
        with progress("Searching for a card", sum(rounds.values())) as advance:
            for size in rounds:
                tips = best
                for turn in range(rounds[size]):
                    count = min(len(tips), chance.randint(1, _MOST_STRUCK)) if turn else 0
                    trial = self._reworked(tips, chance.sample(tips, count), size)
                    # Slightly worse cards are followed too, to get out of a local optimum.
                    if self._merit(trial) > self._merit(best) - _SLACK:
                        tips = trial
                    if self._merit(trial) > self._merit(best) + _WORTH_A_LINE:
                        best = trial
                    advance(1)
                found.append(best)
        return found

    def evaluate(self, tips: Draft) -> Exact:
        return summarise("card", self._flow(tips))

    def _flow(self, tips: Draft) -> Flow:
        hands = hand_chances(self._keeps(tips)[0], self.map.hand_of_roll)
        return flow_of(self.map, hands[self.case_of])

    def _merit(self, tips: Draft) -> float:
        if tips not in self.merits:
            good, bad = self.best.objective.merit(self.evaluate(tips))
            self.merits[tips] = math.log(max(good, 1e-300)) - math.log(max(bad, 1e-300))
        return self.merits[tips]

    def _keeps(self, tips: Draft) -> tuple[Ints, Ints]:
        """For each decision, the keep and the number of the tip that makes it."""
        keeps, owners = np.empty((2, *self.moves.shape[1:]), np.uint16)
        numbers = np.array(tips, np.intp).reshape(-1, 2)
        kernels.follow_tips(numbers, self.moves, self.holds, keeps, owners)
        return keeps.reshape(self.shape), owners

    def _reworked(self, tips: Draft, struck: list[tuple[int, int]], size: int) -> Draft:
        """Strike out a few tips, add one too many, and weed out the weakest."""
        trial = tuple(tip for tip in tips if tip not in struck)
        for _ in range(min(size, len(tips) + 1) + 1 - len(trial)):
            trial = self._with_one_more(trial, struck)
        return self._weeded(trial, size)

    def _with_one_more(self, tips: Draft, barred: list[tuple[int, int]]) -> Draft:
        gains, promising = self._first_order_gains(tips), {}
        whens = gains.argmax(axis=2).tolist()
        for move, by_place in enumerate(gains.max(axis=2).tolist()):
            # Of the places that promise the same gain, the last disturbs the card least.
            for gain, place in {gain: place for place, gain in enumerate(by_place)}.items():
                tip = move, whens[move][place]
                if tip not in barred and tip not in tips:
                    promising[(*tips[:place], tip, *tips[place:])] = gain
        trials = sorted(promising, key=promising.__getitem__)[-_CHECKED:]
        return max(trials, key=self._merit, default=tips)

    def _first_order_gains(self, tips: Draft) -> Floats:
        """[move, place in the card, when]: the gain at the decisions that the card now meets.

        Best play is taken to follow them, so that a poor card does not hide a good tip.
        """
        hands, (keeps, owners) = self.map.hand_of_roll, self._keeps(tips)
        payoffs = np.zeros((len(keeps), self.stakes.shape[1]))
        np.add.at(
            payoffs, self.case_of, self._flow(tips).reach[: len(self.map), None] * self.stakes
        )
        values = keep_values(self.later_keeps, payoffs, hands)[:, :-1].reshape(len(owners), -1)
        visits = decision_chances(keeps, hands).reshape(owners.shape)
        gains = np.zeros((len(owners), len(MOVES), len(tips) + 1))
        kernels.weigh_moves(
            self.moves, keeps.reshape(owners.shape), owners, values.copy(), visits, gains
        )
        sums = np.zeros((len(self.whens), gains[0].size))
        kernels.sum_by_when(self.weights, gains.reshape(len(gains), -1), sums)
        # Rounded, so that the order in which a processor adds cannot change the card.
        sums *= 1e8 / (max(sums.max(), -sums.min()) or 1)
        np.rint(sums, out=sums)
        return sums.T.reshape(*gains.shape[1:], -1)

    def _weeded(self, tips: Draft, size: int) -> Draft:
        while tips:
            shorter = max(each_left_out(tips), key=self._merit)
            if len(tips) <= size and self._merit(shorter) < self._merit(tips) - _WORTH_A_LINE:
                break
            tips = shorter
        return tips


def each_left_out(tips: Draft) -> list[Draft]:
    return [tips[:n] + tips[n + 1 :] for n in range(len(tips))]


def _cases(run_map: RunMap) -> tuple[Ints, Ints]:
    """The last situation of each case, and the case of each situation."""
    keys = (run_map.needed * (run_map.rules.plays + 1) + run_map.plays_left)[::-1]
    _, last, case_of = np.unique(keys, return_index=True, return_inverse=True)
    return len(run_map) - 1 - last, case_of[::-1]


def _whens(rules: Rules) -> list[When]:
    """Paces change what is best only around the points of some hand."""
    marks = sorted({p + step for p in rules.scores.points for step in (-1, 0, 1) if p + step > 0})
    paces = [
        (low, high)
        for low, high in product([None, *marks[1:]], [None, *marks])
        if not (low and high and low > high)
    ]
    either = (None, True, False)
    times = product(either, either, paces)
    return [When(rules.rerolls, play, reroll, *pace) for play, reroll, pace in times]

"""The search for a strategy card: guess a tip's gain to first order, then check it exactly."""

import math
from itertools import product
from typing import TypeAlias

import numpy as np

from yacht_sim.analysis.tips import CONFIRM_IF_ENOUGH, MOVES, NOT_SHOWN, Tip, When, keeps_by_roll
from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import points_needed
from yacht_sim.strategy.exact import Exact, evaluate_hands
from yacht_sim.strategy.outlook import look_ahead
from yacht_sim.strategy.plays import decision_chances, hand_chances, keep_values
from yacht_sim.strategy.runmap import map_run

Tips: TypeAlias = tuple[Tip, ...]

MAX_DECISIONS = 4_000_000

_MOVES = (CONFIRM_IF_ENOUGH, *MOVES)
_CHECKED = 12  # guesses evaluated exactly at each step
_ROUNDS = 3
_SPARE = 3  # tips added beyond the size, and then weeded out
_PER_CLAUSE = 0.98  # a simpler tip wins when its gain is nearly as large
_WORTH_A_LINE = 1e-5


class CardSearch:
    """A card sees only the plays left and the points needed, so such situations share a *case*."""

    def __init__(self, rules: Rules, objective: str) -> None:
        self.map, self.objective = map_run(rules), objective
        points = np.array(rules.scores.points)[self.map.hand_of_roll]
        seen = [
            (s.plays_left, points_needed(rules.targets[s.stage - 1], s.score, s.multiplier))
            for s in self.map.situations
        ]
        cases, case_of = np.unique(seen, axis=0, return_inverse=True)
        self.case_of = case_of.ravel()
        self.shape = (len(cases), rules.rerolls, len(ROLLS))
        if math.prod(self.shape) > MAX_DECISIONS:
            raise YachtError(
                f"a card for these rules would weigh {math.prod(self.shape):,} decisions; the "
                f"limit is {MAX_DECISIONS:,}. Use fewer plays or rerolls, or lower targets."
            )
        plays_left, needed = cases[:, :1], cases[:, 1:]
        self.moves = {move: keeps_by_roll(move)[None, None] for move in _MOVES}
        enough = (points >= needed)[:, None]
        self.moves[CONFIRM_IF_ENOUGH] = np.where(enough, self.moves[CONFIRM_IF_ENOUGH], NOT_SHOWN)

        rerolls_left = np.arange(1, rules.rerolls + 1)
        distinct: dict[bytes, When] = {}
        for when in sorted(_whens(rules), key=lambda when: len(when.clauses)):
            distinct.setdefault(when.holds(plays_left, rerolls_left, needed).tobytes(), when)
        self.whens = {w: w.holds(plays_left, rerolls_left, needed) for w in distinct.values()}
        self.weights = np.array(
            [holds.ravel() * _PER_CLAUSE ** len(when.clauses) for when, holds in self.whens.items()]
        )

    def find(self, size: int) -> Tips:
        best: Tips = ()
        with progress("Searching for a card", _ROUNDS * (size + 1)) as advance:
            for _ in range(_ROUNDS):
                tips = best
                for _ in range(size + _SPARE - len(tips)):
                    tips = self._with_one_more(tips)
                tips = self._weeded(tips, size)
                advance(1)
                for tip in tips:
                    swapped = self._with_one_more(tuple(other for other in tips if other != tip))
                    tips = max(tips, swapped, key=self._merit)
                    advance(1)
                tips = self._weeded(tips, size)
                if self._merit(tips) <= self._merit(best):
                    break
                best = tips
        return best

    def evaluate(self, tips: Tips) -> Exact:
        hands = hand_chances(self._keeps(tips)[0], self.map.hand_of_roll)
        return evaluate_hands("card", self.map, hands[self.case_of])

    def _merit(self, tips: Tips) -> float:
        """On a log scale, so that one threshold suits a loss of 0.7 and one of 1e-11."""
        exact = self.evaluate(tips)
        if self.objective == "score":
            return math.log(max(exact.mean_score, 1e-300))
        return math.log(max(exact.win, 1e-300)) - math.log(max(exact.loss, 1e-300))

    def _keeps(self, tips: Tips) -> tuple[Ints, Ints]:
        """For each decision, the keep and the number of the tip that makes it."""
        keeps, owners = np.zeros(self.shape, np.uint16), np.full(self.shape, len(tips), np.uint8)
        for number, tip in reversed(list(enumerate(tips))):
            applies = self.whens[tip.when][:, :, None] & (self.moves[tip.move] != NOT_SHOWN)
            np.copyto(keeps, self.moves[tip.move], where=applies, casting="unsafe")
            owners[applies] = number
        return keeps, owners

    def _with_one_more(self, tips: Tips) -> Tips:
        whens, promising = list(self.whens), {}
        for move, gains in zip(_MOVES, self._first_order_gains(tips), strict=True):
            by_place = gains.max(axis=1)
            # Of the places that promise the same gain, the last disturbs the card least.
            for gain, place in {gain: place for place, gain in enumerate(by_place)}.items():
                tip = Tip(move, whens[gains[place].argmax()])
                promising[(*tips[:place], tip, *tips[place:])] = gain
        trials = sorted(promising, key=promising.__getitem__)[-_CHECKED:]
        return max([tips, *trials], key=self._merit)

    def _first_order_gains(self, tips: Tips) -> Floats:
        """[move, place in the card, when]: the gain if only the visited decisions changed."""
        hands, (keeps, owners) = self.map.hand_of_roll, self._keeps(tips)
        exact, everywhere = self.evaluate(tips), slice(0, len(self.map))
        stakes = look_ahead(self.map, exact._hands).stakes(everywhere, self.objective)
        payoffs = np.zeros((len(keeps), stakes.shape[1]))
        np.add.at(payoffs, self.case_of, exact._reach[everywhere, None] * stakes)
        values, visits = keep_values(keeps, payoffs, hands)[:, :-1], decision_chances(keeps, hands)
        now = np.take_along_axis(values, keeps, axis=2)
        moments, places = self.shape[0] * self.shape[1], len(tips) + 1
        slots = (
            owners.astype(np.intp) * moments + np.arange(moments).reshape(*self.shape[:2], 1)
        ).ravel()
        gains = []
        for move in self.moves.values():
            change = np.take_along_axis(values, move.clip(0), axis=2) - now
            by_owner = np.bincount(slots, (visits * change * (move >= 0)).ravel(), places * moments)
            gains.append(
                by_owner.reshape(places, moments)[::-1].cumsum(axis=0)[::-1] @ self.weights.T
            )
        return np.array(gains)

    def _weeded(self, tips: Tips, size: int) -> Tips:
        while tips:
            shorter = max((tips[:n] + tips[n + 1 :] for n in range(len(tips))), key=self._merit)
            if len(tips) <= size and self._merit(shorter) < self._merit(tips) - _WORTH_A_LINE:
                break
            tips = shorter
        return tips


def _whens(rules: Rules) -> list[When]:
    """Paces change what is best only around the points of some hand."""
    marks = sorted({p + step for p in rules.scores.points for step in (-1, 0, 1) if p + step > 0})
    paces = [
        (low, high)
        for low, high in product([None, *marks[1:]], [None, *marks])
        if not (low and high and low > high)
    ]
    either = (None, True, False)
    return [When(play, reroll, *pace) for play, reroll, pace in product(either, either, paces)]

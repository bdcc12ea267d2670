"""The expectimax solver, over the whole run."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, frozen
from yacht_sim.base.names import choose
from yacht_sim.base.progress import progress
from yacht_sim.game.dice import Faces, Positions, positions_of
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import KEEP_INDEX, ONE_MORE, keeps_of
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import Situation, State, situation_of
from yacht_sim.strategy import kernels
from yacht_sim.strategy.outlook import Ahead, Outlook, look_ahead
from yacht_sim.strategy.plays import batches, hand_chances, hands_after_keeps
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.table import Table, blank_keeps, check_same_rules

OPTIMAL_NAMES = {"win": "optimal", "score": "optimal-score"}


@dataclass(frozen=True)
class Option:
    """One keep, and what comes of it with best play from there on."""

    keep: Faces
    positions: Positions  # from 1
    rank: int  # from 1; keeps that the objective cannot tell apart share one
    stage_loss: float
    loss: float
    win: float
    mean_score: float  # final, counting the score so far
    cost: float  # against the best keep: in the chance of winning, or in points
    hands: dict[str, float]  # the chance that this play ends on each


@dataclass(frozen=True, eq=False)
class Solution(Table):
    """The best policy for an objective. It answers in any legal state."""

    objective: str

    def options(self, state: State) -> list[Option]:
        """Every distinct keep in `state`, best first. With no reroll left there is one."""
        check_same_rules(self, state.rules)
        at = self._map.index.get(situation_of(state))
        if at is None:
            return self._from(state).options(state)
        chosen = self(state)
        keeps = list(keeps_of(state.dice)) if state.rerolls_left else [chosen]
        after_any = hands_after_keeps(self._keeps[at], self._map.hand_of_roll)
        hands = after_any[state.rerolls_left - 1, [KEEP_INDEX[keep] for keep in keeps]]
        ahead = hands @ self._outlook.after(at)
        costs = _behind(hands @ self._outlook.stakes(slice(at, at + 1), self.objective)[0])
        hopeless = ahead[:, Ahead.STAGE_CLEAR].max() < 0.5
        risk = _behind(ahead[:, Ahead.STAGE_CLEAR] if hopeless else -ahead[:, Ahead.STAGE_LOSS])
        shortfall = _behind(ahead[:, Ahead.SCORE])
        first, second = (risk, shortfall) if self.objective == "win" else (shortfall, risk)
        order = sorted(range(len(keeps)), key=lambda i: (keeps[i] != chosen, first[i], second[i]))
        return [
            Option(
                keep=tuple(keeps[i]),
                positions=positions_of(keeps[i], state.dice),
                rank=1 + int((first < first[i]).sum()),
                stage_loss=min(ahead.item(i, Ahead.STAGE_LOSS), 1.0),
                loss=min(ahead.item(i, Ahead.LOSS), 1.0),
                win=min(ahead.item(i, Ahead.WIN), 1.0),
                mean_score=state.score + float(ahead[i, Ahead.SCORE]),
                cost=float(costs[i]),
                hands=dict(zip(HANDS, hands[i].tolist(), strict=True)),
            )
            for i in order
        ]

    @functools.cached_property
    def _outlook(self) -> Outlook:
        return look_ahead(self._map, hand_chances(self._keeps, self._map.hand_of_roll))

    def _off_the_map(self, state: State) -> Faces:
        return self._from(state)(state)

    def _from(self, state: State) -> Solution:
        return solved(self.rules, self.objective, situation_of(state))


def solve(rules: RulesLike = None, objective: str = "win") -> Solution:
    """The best policy. `win` loses least and then scores most; `score` is the reverse."""
    return _solve(load_rules(rules), read_objective(objective))


def read_objective(objective: object) -> str:
    return choose(objective, OPTIMAL_NAMES, "objective")


def _solve(rules: Rules, objective: str, start: Situation | None = None) -> Solution:
    run_map = map_run(rules, start) if start else map_run(rules)
    keeps = blank_keeps(len(run_map), rules)
    fail, clear, score = np.zeros((3, run_map.places))
    fail[run_map.lost] = clear[run_map.cleared] = 1
    twins: Ints = np.arange(len(run_map))
    gains, next_chances = run_map.gains, run_map.next_chances
    if objective == "win":
        # Keeps that are equally safe lead on to the same later stages, so only this stage's
        # points can part them, whatever the multiplier. Each case is then solved just once.
        last_of_case, case_of = run_map.cases
        twins, next_chances = last_of_case[case_of], frozen(np.zeros_like(next_chances))
        gains = frozen(np.full(gains.shape, rules.scores.points))
    with progress("Solving", len(run_map)) as advance:
        for batch in reversed(list(batches(len(run_map)))):
            kernels.solve_situations(
                batch.start,
                batch.stop,
                objective == "win",
                twins,
                run_map.links,
                gains,
                run_map.leg_of,
                run_map.next_entries,
                next_chances,
                run_map.hand_of_roll,
                ONE_MORE,
                fail,
                clear,
                score,
                keeps,
            )
            advance(batch.stop - batch.start)
    return Solution(OPTIMAL_NAMES[objective], run_map, frozen(keeps), objective)


solved = functools.lru_cache(maxsize=8)(_solve)


def _behind(worth: Floats) -> Floats:
    """How far each value is below the greatest, with near-equal values made equal."""
    levelled = worth.copy()
    order = np.argsort(-worth)
    for above, below in pairwise(order):
        if levelled[above] - worth[below] <= kernels.TIE * abs(levelled[above]):
            levelled[below] = levelled[above]
    behind: Floats = levelled.max() - levelled
    return behind

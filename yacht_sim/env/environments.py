"""The two environments: one run at a time, and many side by side."""

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import whole
from yacht_sim.base.wording import joined
from yacht_sim.env.board import lay_board
from yacht_sim.env.kernels import (
    COLUMNS,
    LEFT,
    NUMBER,
    ROLL,
    SEED_KEY,
    SITUATION,
    STAY,
    TOTAL,
    step_runs,
)
from yacht_sim.env.observations import PLAY_WIDTH, REROLLS_LEFT, distinct_actions, rolls_shown
from yacht_sim.game.lattice import ACTIONS, ROLLS
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import described
from yacht_sim.simulation.dealer import read_seed, seed_key
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.totalmap import split

MAX_ENVIRONMENTS = 1_000_000

_METADATA = {"render_modes": ["ansi"], "render_fps": 1}
_AN_ACTION = f"a whole number from 0 to {ACTIONS - 1}, whose bit i keeps die i"


class _Runs:
    """What the two environments share."""

    np_random: np.random.Generator

    def __init__(self, count: int, rules: RulesLike, objective: str) -> None:
        self.rules, aim = load_rules(rules), read_objective(objective)
        if not self.rules.rerolls:
            raise YachtError(
                f"the rules '{self.rules.name}' have no rerolls, so an agent has nothing to "
                "decide. Use rules with at least one."
            )
        self._map = split(map_run(self.rules), aim.goals)
        self._board = lay_board(self._map, aim)
        self._runs = np.zeros((count, len(COLUMNS)), np.int64)
        self._seeded = np.zeros(count, bool)
        self.state_count = len(self._map) * self.rules.rerolls * len(ROLLS) + 1

    def state_index(self, observations: Any) -> Ints:
        """The `info["state_index"]` that goes with one observation, or with each of a batch."""
        rolls, known = rolls_shown(observations), self._board.situations_seen
        seen = np.asarray(observations, known.dtype)
        if seen.shape[-1] == PLAY_WIDTH + known.shape[1]:
            keys, wanted = _as_keys(known), _as_keys(seen[..., PLAY_WIDTH:])
            order, left = keys.argsort(), seen[..., REROLLS_LEFT].astype(np.int64)
            at = order.take(keys.searchsorted(wanted, sorter=order), mode="clip")
            if np.all((keys[at] == wanted) & (left >= 0) & (left <= self.rules.rerolls)):
                indices = (at * self.rules.rerolls + left - 1) * len(ROLLS) + rolls
                return np.where(left, indices, self.state_count - 1)[()]
        raise YachtError(
            f"these observations cannot occur in this environment, under '{self.rules.name}'. "
            "Evaluate an agent under the rules and the objective that it was trained for."
        )

    def _observation_space(self) -> gymnasium.spaces.Box:
        plays, situations = self._board.plays_seen, self._board.situations_seen
        high = np.concatenate([plays.max(axis=(0, 1)), situations.max(axis=0)]).clip(1)
        return gymnasium.spaces.Box(high * 0, high, dtype=high.dtype.type)

    def _blanks(self) -> tuple[Floats, Ints, Ints, Floats]:
        """For the kernel to fill: observations, masks, state indices and rewards."""
        count, known = len(self._runs), self._board.situations_seen
        observations = np.empty((count, PLAY_WIDTH + known.shape[1]), known.dtype)
        return observations, np.empty((count, 4), np.uint64), np.empty(count, int), np.empty(count)

    def _give_up(self, n: int, seed: int | None) -> None:
        """End a run, so that the next step begins another; with a seed, that seed's first."""
        if seed is None and not self._seeded[n]:
            seed = int(self.np_random.integers(2**63))
        if seed is not None:
            self._runs[n, [SEED_KEY, NUMBER]] = seed_key(read_seed(seed)).view(np.int64), -1
        self._runs[n, LEFT], self._seeded[n] = 0, True

    def _text(self, n: int) -> str:
        at, left, roll, total = self._runs[n, [SITUATION, LEFT, ROLL, TOTAL]].tolist()
        if left:
            return f"{described(self._map.state(at, left, roll))}, total {total:,}"
        won = self._map.won[self._map.links[at, self._map.hand_of_roll[roll]]]
        ending = "won" if won else f"lost at stage {self._map.stage_of[at]}"
        return f"dice {joined(ROLLS[roll])}, {ending}, total {total:,}"


class YachtEnv(_Runs, gymnasium.Env[Any, Any]):
    """An episode is a run, and a step is a decision."""

    metadata = _METADATA

    def __init__(
        self, rules: RulesLike = None, objective: str = "win", render_mode: str | None = None
    ) -> None:
        super().__init__(1, rules, objective)
        self.render_mode = render_mode
        self.observation_space = self._observation_space()
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)
        self._action, self._shown = np.zeros(1, np.int64), self._blanks()
        self._masks = distinct_actions().astype(np.int8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._give_up(0, seed)
        observation, *_, info = self._advance(0)
        return observation, info

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if not self._runs.item(LEFT):
            raise gymnasium.error.ResetNeeded("no run is under way. Call reset() to begin one.")
        try:
            if 0 <= operator.index(action) < ACTIONS:
                return self._advance(action)
        except TypeError:
            pass
        raise YachtError(f"an action is {_AN_ACTION}, not {action!r}.")

    def action_masks(self) -> Flags:
        """One action for each distinct keep of the dice shown."""
        return np.array(self._masks[self._runs.item(ROLL)], bool)

    def render(self) -> Any:
        return self._text(0)

    def _advance(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        self._action[0], run = action, self._runs.item
        observations, _, indices, rewards = self._shown
        step_runs(self._board, self._runs, self._action, *self._shown)
        mask = self._masks[run(ROLL)].copy()
        info = {"action_mask": mask, "state_index": indices.item(), "total": run(TOTAL)}
        return observations[0].copy(), rewards.item(), not run(LEFT), False, info


class YachtVectorEnv(_Runs, VectorEnv[Any, Any, Any]):
    """Step for step, it gives what a `SyncVectorEnv` of single environments would."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesLike = None,
        objective: str = "win",
        render_mode: str | None = None,
    ) -> None:
        self.num_envs = whole(num_envs, "num_envs", 1, MAX_ENVIRONMENTS)
        super().__init__(self.num_envs, rules, objective)
        self.render_mode = render_mode
        self.single_observation_space = self._observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        count = self.num_envs
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=None if seed is None else int(seed))
            seed = [None] * count if seed is None else range(int(seed), int(seed) + count)
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(count)), bool)
        if len(seed) != count or chosen.shape != (count,):
            raise YachtError(f"a list of seeds, or a reset_mask, must have {count:,} entries.")
        for n in np.flatnonzero(chosen).tolist():
            self._give_up(n, seed[n])
        observations, *_, infos = self._advance(np.where(chosen, 0, STAY))
        return observations, infos

    def step(self, actions: Any) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        if not self._seeded.all():
            raise gymnasium.error.ResetNeeded("no run is under way. Call reset() to begin.")
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            what = f"{given.dtype} of shape {given.shape}"
        elif 0 <= np.bitwise_or.reduce(given) < ACTIONS:  # one pass finds a stray bit in any
            return self._advance(given.astype(np.int64))
        else:
            what = str(given[(given < 0) | (given >= ACTIONS)][0])
        raise YachtError(f"step takes {self.num_envs:,} actions, each {_AN_ACTION}, not {what}.")

    def action_masks(self) -> Flags:
        """For each environment, one action for each distinct keep of the dice shown."""
        return distinct_actions().take(self._runs[:, ROLL], axis=0)

    def render(self) -> Any:
        return tuple(map(self._text, range(self.num_envs)))

    def _advance(self, actions: Ints) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        observations, masks, indices, rewards = blanks = self._blanks()
        step_runs(self._board, self._runs, actions, *blanks)
        totals = self._runs[:, TOTAL].copy()
        infos = {"action_mask": masks.view(np.int8), "state_index": indices, "total": totals}
        # Gymnasium pairs each key with one that tells which environments have it.
        infos |= {f"_{key}": self._seeded.copy() for key in infos}
        ended = indices == self.state_count - 1
        return observations, rewards, ended, np.zeros(self.num_envs, bool), infos


def _as_keys(rows: Floats) -> Any:
    """Each row as one item that sorts."""
    return np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[-1]}")[..., 0]

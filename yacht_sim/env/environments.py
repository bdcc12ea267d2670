"""The two environments: one run at a time, and many side by side."""

import copy
import operator
from collections.abc import Mapping, Sequence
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
    FOLLOWS_SEED,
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
from yacht_sim.env.spaces import ActionSpace, VectorActionSpace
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
        self._expected_random: np.random.BitGenerator | None = None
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

    def _follow_seeds(self, seeds: Mapping[int, int]) -> None:
        """Let each of these environments play the simulator's runs for its seed, from the first."""
        for n, seed in seeds.items():
            key = seed_key(read_seed(seed)).view(np.int64)
            self._runs[n, [FOLLOWS_SEED, SEED_KEY, NUMBER]] = True, key, -1
        self._expected_random = copy.deepcopy(self.np_random.bit_generator)

    def _random_key(self) -> int:
        """One draw from `np_random`, for the environments that follow no seed.

        By Gymnasium's convention, whoever replaces, reseeds or draws from `np_random` changes the
        dice to come. A private copy of the generator shows when that has happened, and from then
        on no environment follows its seed.
        """
        draw: int = self.np_random.bit_generator.random_raw()
        if self._expected_random is not None and draw != self._expected_random.random_raw():
            self._runs[:, FOLLOWS_SEED], self._expected_random = False, None
        return draw >> 1  # to fit a signed number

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
        self.action_space = ActionSpace(ACTIONS)
        self._action, self._shown = np.zeros(1, np.int64), self._blanks()
        self._masks = distinct_actions().astype(np.int8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._follow_seeds({0: seed})
        self._runs[0, LEFT] = 0  # which ends any run, so that the next step begins another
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
        step_runs(self._board, self._runs, self._action, self._random_key(), *self._shown)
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
        max_episode_steps: int | None = None,
    ) -> None:
        self.num_envs = whole(num_envs, "num_envs", 1, MAX_ENVIRONMENTS)
        if max_episode_steps is not None:
            max_episode_steps = whole(max_episode_steps, "max_episode_steps", 1, 10**18)
        self.max_episode_steps = max_episode_steps
        self._steps = np.zeros(self.num_envs, np.int64)  # of each episode, if there is a limit
        self._begun = np.zeros(self.num_envs, bool)
        super().__init__(self.num_envs, rules, objective)
        self.render_mode = render_mode
        self.single_observation_space = self._observation_space()
        self.single_action_space = ActionSpace(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = VectorActionSpace(np.full(self.num_envs, ACTIONS))

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        count = self.num_envs
        self._random_key()  # notices a change to `np_random`, before a new seed hides it
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + count)
        seeds = [None] * count if seed is None else seed
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(count)), bool)
        if len(seeds) != count or chosen.shape != (count,):
            raise YachtError(f"a list of seeds, or a reset_mask, must have {count:,} entries.")
        if seed is not None:
            given = {n: one for n, one in enumerate(seed) if chosen[n] and one is not None}
            self._follow_seeds(given)
        self._runs[chosen, LEFT] = self._steps[chosen] = 0
        self._begun |= chosen
        observations, _, _, infos = self._advance(np.where(chosen, 0, STAY))
        for values in infos.values():  # Gymnasium reports on just those that were reset
            values[~chosen] = 0
        return observations, infos

    def step(self, actions: Any) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        if not self._begun.all():
            raise gymnasium.error.ResetNeeded("no run is under way. Call reset() to begin.")
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            what = f"{given.dtype} of shape {given.shape}"
        elif 0 <= np.bitwise_or.reduce(given) < ACTIONS:  # one pass finds a stray bit in any
            truncated = self._count_step()
            observations, rewards, ended, infos = self._advance(given.astype(np.int64))
            return observations, rewards, ended, truncated, infos
        else:
            what = str(given[(given < 0) | (given >= ACTIONS)][0])
        raise YachtError(f"step takes {self.num_envs:,} actions, each {_AN_ACTION}, not {what}.")

    def action_masks(self) -> Flags:
        """For each environment, one action for each distinct keep of the dice shown."""
        return distinct_actions().take(self._runs[:, ROLL], axis=0)

    def render(self) -> Any:
        return tuple(map(self._text, range(self.num_envs)))

    def _count_step(self) -> Flags:
        """Count the step that is about to be taken. Returns the episodes that it truncates."""
        if self.max_episode_steps is None:
            return np.zeros(self.num_envs, bool)
        self._runs[self._steps == self.max_episode_steps, LEFT] = 0  # truncated by the last step
        self._steps = np.where(self._runs[:, LEFT], self._steps + 1, 0)
        return np.asarray(self._steps == self.max_episode_steps)

    def _advance(self, actions: Ints) -> tuple[Floats, Floats, Flags, dict[str, Any]]:
        observations, masks, indices, rewards = blanks = self._blanks()
        step_runs(self._board, self._runs, actions, self._random_key(), *blanks)
        totals = self._runs[:, TOTAL].copy()
        infos = {"action_mask": masks.view(np.int8), "state_index": indices, "total": totals}
        # Gymnasium pairs each key with one that tells which environments have it.
        infos |= {f"_{key}": np.ones(self.num_envs, bool) for key in infos}
        ended = indices == self.state_count - 1
        return observations, rewards, ended, infos


def _as_keys(rows: Floats) -> Any:
    """Each row as one item that sorts."""
    return np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[-1]}")[..., 0]

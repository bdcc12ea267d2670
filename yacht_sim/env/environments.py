"""The game as Gymnasium environments: `YachtEnv` plays one run, and `YachtVectorEnv` many at once.

An episode is a run, and a step is one decision. An action is a number from 0 to 31 whose bit i
keeps die i of the sorted dice, so 0 rerolls them all and 31 confirms the hand. After the last
reroll the hand is scored at once, so a row has no rerolls left only when its run is over.

An observation has the dice, the rerolls left and where the run stands; `observations` lists its
columns. The rewards add up to the objective: the points scored for `score`, or else 1 at the end of
a run that wins or reaches its goal.

Both classes keep their state in an integer array with a row for each environment, and leave the
game itself to the compiled `step_runs`. A row locates its run by a situation, which is a number for
the stage, plays left, score and relics as the play began (see `strategy.runmap`). The code here
checks what the user passes, handles seeds, and returns the results in the form that Gymnasium
expects.

After `reset(seed=s)`, an environment's episodes get the same random numbers as runs 0, 1, 2 and so
on of `simulate(seed=s)`. Without a seed, the dice come from `np_random`.
"""

import copy
import operator
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.wording import join_items
from yacht_sim.env.kernels import (
    COLUMN_COUNT,
    FOLLOWS_SEED,
    MASK_WORDS,
    NO_ACTION,
    REROLLS_LEFT,
    ROLL,
    RUN_NUMBER,
    SEED_KEY,
    SITUATION,
    TOTAL,
    step_runs,
)
from yacht_sim.env.observations import (
    REROLLS_LEFT_ENTRY,
    ROLL_PART_WIDTH,
    distinct_actions,
    roll_indices,
)
from yacht_sim.env.spaces import ActionSpace, VectorActionSpace
from yacht_sim.env.step_tables import build_step_tables
from yacht_sim.game.lattice import ACTION_COUNT, ROLLS
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import describe_state
from yacht_sim.simulation.dealer import read_seed, seed_key
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.totalmap import split_by_total

MAX_ENVIRONMENTS = 1_000_000

_METADATA = {"render_modes": ["ansi"], "render_fps": 1}
_VALID_ACTION = f"a whole number from 0 to {ACTION_COUNT - 1}, whose bit i keeps die i"

# To reset, an environment's run is marked as over and it is stepped. The kernel then begins the
# next run, and ignores the action.
_RESET_ACTION = 0


class _StepOutputs(NamedTuple):
    """The arrays that `step_runs` fills, each with a row for each environment."""

    observations: Floats
    masks: Ints
    state_indices: Ints
    rewards: Floats


class _YachtEnvBase:
    """The tables, state, seeding and rendering that the two environments share."""

    np_random: np.random.Generator  # provided by Gymnasium's base classes

    def __init__(self, env_count: int, rules: RulesLike, objective_name: str) -> None:
        self.rules = load_rules(rules)
        objective = read_objective(objective_name)
        if not self.rules.rerolls:
            raise YachtError(
                f"the rules '{self.rules.name}' have no rerolls, so an agent has nothing to "
                "decide. Use rules with at least one."
            )
        # If the objective has a goal, the map's situations also tell apart the run's totals.
        self._map = split_by_total(map_run(self.rules), objective.goals)
        self._tables = build_step_tables(self._map, objective)
        self._runs = np.zeros((env_count, COLUMN_COUNT), np.int64)
        self._generator_copy: np.random.BitGenerator | None = None  # see `_draw_random_key`
        # There is a state for each decision, and a last one for a run that is over.
        self.state_count = len(self._map) * self.rules.rerolls * len(ROLLS) + 1

    def state_index(self, observations: Any) -> Ints:
        """Return the `info["state_index"]` of one observation, or of each in a batch."""
        rolls = roll_indices(observations)
        entries = np.asarray(observations, self._tables.situation_observations.dtype)
        situations = self._find_situations(entries[..., ROLL_PART_WIDTH:])
        if situations is not None:
            rerolls_left = entries[..., REROLLS_LEFT_ENTRY].astype(np.int64)
            if np.all((rerolls_left >= 0) & (rerolls_left <= self.rules.rerolls)):
                # The decisions are numbered by situation, then by rerolls left, then by roll.
                indices = (situations * self.rules.rerolls + rerolls_left - 1) * len(ROLLS) + rolls
                indices = np.where(rerolls_left > 0, indices, self.state_count - 1)
                return indices[()]  # a scalar for one observation, and otherwise the array
        raise YachtError(
            f"these observations cannot occur in this environment, under '{self.rules.name}'. "
            "Evaluate an agent under the rules and the objective that it was trained for."
        )

    def _find_situations(self, situation_parts: Floats) -> Ints | None:
        """Return the situation that each row describes, or None if any row matches none."""
        known = self._tables.situation_observations
        if situation_parts.shape[-1] != known.shape[1]:
            return None
        known_keys, wanted_keys = _rows_as_keys(known), _rows_as_keys(situation_parts)
        # A binary search gives a position even for an unknown row, so the matches are checked.
        order = known_keys.argsort()
        positions = known_keys.searchsorted(wanted_keys, sorter=order)
        situations: Ints = order.take(positions, mode="clip")
        return situations if np.all(known_keys[situations] == wanted_keys) else None

    def _make_observation_space(self) -> gymnasium.spaces.Box:
        """Return a box from 0 to the highest value of each entry, or to 1 if that is higher."""
        roll_highs = self._tables.roll_observations.max(axis=(0, 1))
        situation_highs = self._tables.situation_observations.max(axis=0)
        high = np.concatenate([roll_highs, situation_highs]).clip(min=1)
        return gymnasium.spaces.Box(np.zeros_like(high), high, dtype=high.dtype.type)

    def _allocate_outputs(self) -> _StepOutputs:
        env_count = len(self._runs)
        situation_parts = self._tables.situation_observations
        width = ROLL_PART_WIDTH + situation_parts.shape[1]
        return _StepOutputs(
            observations=np.empty((env_count, width), situation_parts.dtype),
            masks=np.empty((env_count, MASK_WORDS), np.uint64),
            state_indices=np.empty(env_count, int),
            rewards=np.empty(env_count),
        )

    def _follow_seeds(self, seed_by_env: Mapping[int, int]) -> None:
        """Make each of these environments play the simulator's runs for its seed, from run 0."""
        for env, seed in seed_by_env.items():
            self._runs[env, SEED_KEY] = seed_key(read_seed(seed)).view(np.int64)
            self._runs[env, FOLLOWS_SEED] = True
            self._runs[env, RUN_NUMBER] = -1  # the kernel adds 1 as it begins a run
        self._generator_copy = copy.deepcopy(self.np_random.bit_generator)

    def _draw_random_key(self) -> int:
        """Draw one number from `np_random`, for the environments that follow no seed.

        By Gymnasium's convention, whoever replaces, reseeds or draws from `np_random` changes the
        dice to come. A private copy of the generator shows when that has happened, and from then
        on no environment follows its seed.
        """
        draw: int = self.np_random.bit_generator.random_raw()
        if self._generator_copy is not None and draw != self._generator_copy.random_raw():
            self._runs[:, FOLLOWS_SEED] = False
            self._generator_copy = None
        return draw >> 1  # to fit a signed 64-bit number

    def _render_env(self, env: int) -> str:
        """Describe an environment's decision in one line, or else how its run ended."""
        run = self._runs[env].tolist()
        situation, roll, total = run[SITUATION], run[ROLL], run[TOTAL]
        if run[REROLLS_LEFT]:
            state = self._map.state(situation, run[REROLLS_LEFT], roll)
            return f"{describe_state(state)}, total {total:,}"
        last_node = self._map.successors[situation, self._map.hand_of_roll[roll]]
        stage = self._map.stage_of[situation]
        ending = "won" if self._map.is_won[last_node] else f"lost at stage {stage}"
        return f"dice {join_items(ROLLS[roll])}, {ending}, total {total:,}"


class YachtEnv(_YachtEnvBase, gymnasium.Env[Any, Any]):
    """A single environment, in which an episode is a run and a step is a decision."""

    # `self._runs` has one row here, and `self._runs.item(column)` is the fastest way to read it.

    metadata = _METADATA

    def __init__(
        self, rules: RulesLike = None, objective: str = "win", render_mode: str | None = None
    ) -> None:
        super().__init__(1, rules, objective)
        self.render_mode = render_mode
        self.observation_space = self._make_observation_space()
        self.action_space = ActionSpace(ACTION_COUNT)
        self._mask_of_roll = distinct_actions().astype(np.int8)
        # The kernel's arguments are allocated once, and used again at every step.
        self._actions = np.zeros(1, np.int64)
        self._outputs = self._allocate_outputs()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Abandon any run under way, and begin the next one, or else the first one of `seed`."""
        super().reset(seed=seed)
        if seed is not None:
            self._follow_seeds({0: seed})
        self._runs[0, REROLLS_LEFT] = 0  # marks the run as over
        observation, _, _, _, info = self._advance(_RESET_ACTION)
        return observation, info

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if not self._runs.item(REROLLS_LEFT):
            raise gymnasium.error.ResetNeeded("no run is under way. Call reset() to begin one.")
        try:
            is_valid = 0 <= operator.index(action) < ACTION_COUNT
        except TypeError:
            is_valid = False
        if not is_valid:
            raise YachtError(f"an action is {_VALID_ACTION}, not {action!r}.")
        return self._advance(action)

    def action_masks(self) -> Flags:
        """Return 32 flags, which mark one action for each distinct keep of the dice shown."""
        return np.array(self._mask_of_roll[self._runs.item(ROLL)], bool)

    def render(self) -> Any:
        return self._render_env(0)

    def _advance(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """Run the kernel on a checked action, and return what `step` returns."""
        runs, outputs = self._runs, self._outputs
        self._actions[0] = action
        step_runs(self._tables, runs, self._actions, self._draw_random_key(), *outputs)
        info = {
            "action_mask": self._mask_of_roll[runs.item(ROLL)].copy(),
            "state_index": outputs.state_indices.item(),
            "total": runs.item(TOTAL),
        }
        terminated = runs.item(REROLLS_LEFT) == 0
        return outputs.observations[0].copy(), outputs.rewards.item(), terminated, False, info


class YachtVectorEnv(_YachtEnvBase, VectorEnv[Any, Any, Any]):
    """Many environments that take a step in one compiled call.

    Step for step, it gives what a `SyncVectorEnv` of single environments would. So an environment
    whose episode has ended resets itself at the next step, and ignores that step's action.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesLike = None,
        objective: str = "win",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        self.num_envs = to_whole_number(num_envs, "num_envs", 1, MAX_ENVIRONMENTS)
        if max_episode_steps is not None:
            max_episode_steps = to_whole_number(max_episode_steps, "max_episode_steps", 1, 10**18)
        self.max_episode_steps = max_episode_steps
        self._episode_steps = np.zeros(self.num_envs, np.int64)  # counted only if there is a limit
        self._has_been_reset = np.zeros(self.num_envs, bool)
        super().__init__(self.num_envs, rules, objective)
        self.render_mode = render_mode
        self.single_observation_space = self._make_observation_space()
        self.single_action_space = ActionSpace(ACTION_COUNT)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = VectorActionSpace(np.full(self.num_envs, ACTION_COUNT))

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        """Begin a new run in every environment, or in those that `options["reset_mask"]` marks.

        A single seed `s` gives the environments the seeds `s`, `s + 1` and so on.
        """
        env_count = self.num_envs
        self._draw_random_key()  # notices a change to `np_random`, before a new seed hides it
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + env_count)
        reset_mask = np.asarray((options or {}).get("reset_mask", np.ones(env_count)), bool)
        if (seed is not None and len(seed) != env_count) or reset_mask.shape != (env_count,):
            raise YachtError(f"a list of seeds, or a reset_mask, must have {env_count:,} entries.")
        if seed is not None:
            seed_by_env = {
                env: env_seed
                for env, env_seed in enumerate(seed)
                if reset_mask[env] and env_seed is not None
            }
            self._follow_seeds(seed_by_env)

        self._runs[reset_mask, REROLLS_LEFT] = 0  # marks those runs as over
        self._episode_steps[reset_mask] = 0
        self._has_been_reset |= reset_mask
        observations, _, _, infos = self._advance(np.where(reset_mask, _RESET_ACTION, NO_ACTION))
        for values in infos.values():  # Gymnasium reports on only the environments just reset.
            values[~reset_mask] = 0
        return observations, infos

    def step(self, actions: Any) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        if not self._has_been_reset.all():
            raise gymnasium.error.ResetNeeded("no run is under way. Call reset() to begin.")
        checked_actions = self._read_actions(actions)
        truncated = self._apply_step_limit()
        observations, rewards, terminated, infos = self._advance(checked_actions)
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Flags:
        """Return 32 flags for each environment, which mark one action for each distinct keep."""
        return distinct_actions().take(self._runs[:, ROLL], axis=0)

    def render(self) -> Any:
        return tuple(self._render_env(env) for env in range(self.num_envs))

    def _read_actions(self, actions: Any) -> Ints:
        """Check that there is a valid action for each environment, and return them as int64."""
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            fault = f"{array.dtype} of shape {array.shape}"
        # Valid actions use only the low five bits, so OR-ing them together checks all in one pass.
        elif not 0 <= np.bitwise_or.reduce(array) < ACTION_COUNT:
            fault = str(array[(array < 0) | (array >= ACTION_COUNT)][0])
        else:
            return array.astype(np.int64)
        raise YachtError(
            f"step takes {self.num_envs:,} actions, each {_VALID_ACTION}, not {fault}."
        )

    def _apply_step_limit(self) -> Flags:
        """Count the step that is about to be taken, and return which episodes it truncates."""
        if self.max_episode_steps is None:
            return np.zeros(self.num_envs, bool)
        truncated_by_last_step = self._episode_steps == self.max_episode_steps
        self._runs[truncated_by_last_step, REROLLS_LEFT] = 0  # marks those runs as over
        under_way = self._runs[:, REROLLS_LEFT] > 0
        self._episode_steps = np.where(under_way, self._episode_steps + 1, 0)
        return np.asarray(self._episode_steps == self.max_episode_steps)

    def _advance(self, actions: Ints) -> tuple[Floats, Floats, Flags, dict[str, Any]]:
        """Run the kernel, and return the observations, rewards, terminations and infos."""
        outputs = self._allocate_outputs()
        step_runs(self._tables, self._runs, actions, self._draw_random_key(), *outputs)
        infos = {
            "action_mask": outputs.masks.view(np.int8),
            "state_index": outputs.state_indices,
            "total": self._runs[:, TOTAL].copy(),
        }
        # For each key, Gymnasium expects a key `_key` that flags the environments that report it.
        infos |= {f"_{key}": np.ones(self.num_envs, bool) for key in infos}
        terminated = outputs.state_indices == self.state_count - 1
        return outputs.observations, outputs.rewards, terminated, infos


def _rows_as_keys(rows: Floats) -> Any:
    """View each row as a single item of raw bytes, so that rows can be sorted and searched."""
    row_bytes = rows.itemsize * rows.shape[-1]
    return np.ascontiguousarray(rows).view(f"V{row_bytes}")[..., 0]

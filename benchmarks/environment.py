"""Time the Gymnasium environments against Gymnasium's own CartPole, both with random actions."""

from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds

YACHT = "yacht_sim.env:YachtRoguelike-v0"
CARTPOLE = "CartPole-v1"

ENV_COUNT = 4096
VECTOR_STEPS = 1000
SINGLE_STEPS = 50_000

CONFIRM = 31  # the action that keeps all five dice


def rows() -> Iterator[Row]:
    yacht_envs = gymnasium.make_vec(YACHT, ENV_COUNT)
    cartpole_envs = gymnasium.make_vec(CARTPOLE, ENV_COUNT)
    _check_first_run(yacht_envs)
    ours, theirs = median_seconds(_vector_timer(yacht_envs), _vector_timer(cartpole_envs), rounds=9)
    yield Row("4,096 environments, 1,000 steps each", "vectorised CartPole", ours, theirs, 1, 3)

    yacht_env, cartpole_env = gymnasium.make(YACHT), gymnasium.make(CARTPOLE)
    ours, theirs = median_seconds(_single_timer(yacht_env), _single_timer(cartpole_env))
    yield Row("One environment, 50,000 steps", "CartPole", ours, theirs, 1)


def _check_first_run(envs: Any) -> None:
    """Check that the first environment, confirming every roll, scores what the simulator does."""
    envs.reset(seed=0)
    while True:
        _, _, terminated, _, infos = envs.step(np.full(ENV_COUNT, CONFIRM))
        if terminated[0]:
            break
    check(infos["total"][0] == ys.simulate("stand", runs=1, seed=0).mean_score, "a run's total")


def _vector_timer(envs: Any) -> Callable[[], float]:
    """Return a function that times the steps of a vector environment, which resets itself."""
    shape = VECTOR_STEPS, ENV_COUNT
    actions_by_step = np.random.default_rng(0).integers(envs.single_action_space.n, size=shape)

    def take_steps() -> None:
        envs.reset()
        for actions in actions_by_step:
            envs.step(actions)

    return make_timer(take_steps)


def _single_timer(env: Any) -> Callable[[], float]:
    """Return a function that times the steps of one environment, with resets between episodes."""
    actions = np.random.default_rng(0).integers(env.action_space.n, size=SINGLE_STEPS).tolist()

    def take_steps() -> None:
        env.reset()
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return make_timer(take_steps)

"""The Gymnasium environments against Gymnasium's own CartPole."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import gymnasium
import numpy as np

import yacht_sim as ys
from benchmarks.measure import Row, check, medians, timed

NAMES = "yacht_sim.env:YachtRoguelike-v0", "CartPole-v1"
WIDTH, VECTOR_STEPS, SINGLE_STEPS = 4096, 1000, 50_000


def rows() -> Iterator[Row]:
    envs = [gymnasium.make_vec(name, WIDTH) for name in NAMES]
    _check_first_runs(envs[0])
    sides = [
        partial(_step_all, e, _actions(e.single_action_space, VECTOR_STEPS, WIDTH)) for e in envs
    ]
    times = medians(*map(timed, sides), rounds=9)
    yield Row("4,096 environments, 1,000 steps each", "vectorised CartPole", *times, 1, 3)

    singles = map(gymnasium.make, NAMES)
    sides = [partial(_step, e, _actions(e.action_space, SINGLE_STEPS).tolist()) for e in singles]
    yield Row("One environment, 50,000 steps", "CartPole", *medians(*map(timed, sides)), 1)


def _check_first_runs(envs: Any) -> None:
    envs.reset(seed=0)
    while not (step := envs.step(np.full(WIDTH, 31)))[2][0]:
        pass
    check(step[4]["total"][0] == ys.simulate("stand", runs=1, seed=0).mean_score, "a run's total")


def _actions(space: Any, *shape: int) -> Any:
    return np.random.default_rng(0).integers(space.n, size=shape)


def _step_all(envs: Any, actions: Any) -> None:
    envs.reset()
    for row in actions:
        envs.step(row)


def _step(env: Any, actions: list[int]) -> None:
    env.reset()
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()

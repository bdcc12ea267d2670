"""The simulator's dice, dealt one roll at a time to the readable engine."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.numbers import Count, whole
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run
from yacht_sim.simulation import kernels
from yacht_sim.simulation.track import draw_cuts


def read_seed(seed: Count | None) -> int:
    """`seed` checked, or a fresh one."""
    return int.from_bytes(os.urandom(4)) if seed is None else whole(seed, "the seed", 0, 2**64 - 1)


@dataclass(frozen=True)
class SeededDealer:
    """Every draw is fixed by seed, run, stage, play and roll, and so is the same for any policy."""

    heat_key: np.uint64
    number: int

    def throw(self, run: Run) -> Faces:
        stage, plays_left, *_ = run.situation
        dice = len(run.thrown)
        throw = self.draw(stage, run.rules.plays - plays_left, len(run.rolls)) * 6**dice >> 32
        return tuple(throw // 6**place % 6 + 1 for place in reversed(range(dice)))

    def relic(self, run: Run) -> int:
        chances = run.rules.relics.chances(run.situation.relics)
        bits = self.draw(run.stages_cleared, 0, kernels.RELIC_ROLL)
        return list(chances)[_picked(bits, list(chances.values()))]

    def pick_keep(self, run: Run, chances: Sequence[float]) -> int:
        stage, plays_left, *_ = run.situation
        play = run.rules.plays - plays_left
        return _picked(self.draw(stage, play, kernels.TOSS + len(run.keeps)), chances)

    def draw(self, stage: int, play: int, roll: int) -> int:
        key = np.uint64(kernels.split_key(self.heat_key, kernels.roll_number(stage, play, roll)))
        return int(kernels.draw(key, np.uint32(self.number)))


def _picked(bits: int, chances: Sequence[float]) -> int:
    return int(np.count_nonzero(bits > draw_cuts(np.array(chances))))


def seed_key(seed: int) -> np.uint64:
    """The seed is hashed, to part it from its neighbours."""
    return np.uint64(kernels.split_key(np.uint64(seed), 1))


def dealer_for(seed: int, run: int) -> SeededDealer:
    heat, number = divmod(run, kernels.HEAT)
    return SeededDealer(np.uint64(kernels.split_key(seed_key(seed), heat)), number)

"""The simulator's dice, dealt one roll at a time to the readable engine."""

import os
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.numbers import Count, whole
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run
from yacht_sim.simulation import kernels
from yacht_sim.simulation.track import relic_cuts


def read_seed(seed: Count | None) -> int:
    """`seed` checked, or a fresh one."""
    return int.from_bytes(os.urandom(4)) if seed is None else whole(seed, "the seed", 0, 2**64 - 1)


def seed_key(seed: int) -> np.uint64:
    """The seed hashed, so that neighbouring seeds give unrelated runs."""
    return np.uint64(kernels.run_key(np.uint64(seed), np.uint64(1)))


@dataclass(frozen=True)
class SeededDealer:
    """Every draw is fixed by seed, run, stage, play and roll, and so is the same for any policy."""

    low: np.uint32
    high: np.uint32

    def throw(self, run: Run) -> Faces:
        stage, plays_left, *_ = run.situation
        dice = len(run.thrown)
        throw = self._draw(stage, run.rules.plays - plays_left, len(run.rolls)) * 6**dice >> 32
        return tuple(throw // 6**place % 6 + 1 for place in reversed(range(dice)))

    def relic(self, run: Run) -> int:
        chances = run.rules.relics.chances(run.situation.relics)
        bits = self._draw(run.stages_cleared, 0, kernels.RELIC_DRAW)
        return list(chances)[sum(bits > cut for cut in relic_cuts(chances.values()))]

    def _draw(self, stage: int, play: int, roll: int) -> int:
        number = (stage << kernels.PLAY_BITS | play) << kernels.ROLL_BITS | roll
        return int(kernels.draw(self.low, self.high, np.uint32(number)))


def dealer_for(seed: int, run: int) -> SeededDealer:
    high, low = divmod(int(kernels.run_key(seed_key(seed), np.uint64(run))), 2**32)
    return SeededDealer(np.uint32(low), np.uint32(high))

"""Seeds, and a dealer that gives the readable engine the same dice as the simulator's kernels.

The game can be played by the readable engine (`game.engine`, in plain Python), which asks a dealer
for its dice and relics, or by the kernels, which are compiled loops. A draw is 32 random bits. It
is hashed in steps: the seed gives a key, which gives one for each block of 16,384 runs, which gives
one for each roll. The roll's key is then mixed with the run's number within its block.

The dealer here is how one run out of millions is replayed roll by roll, and how a policy that has
no table is simulated: `play_run(policy, dealer_for(seed, 42), rules)` plays run 42 of that seed.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.game.dice import Faces
from yacht_sim.game.engine import Run
from yacht_sim.simulation import kernels
from yacht_sim.simulation.kernel_tables import draw_thresholds


def read_seed(seed: Count | None) -> int:
    """Check a user's seed and return it as an int. For None, return a fresh 32-bit seed."""
    if seed is None:
        return secrets.randbits(32)
    return to_whole_number(seed, "the seed", 0, 2**64 - 1)


def seed_key(seed: int) -> np.uint64:
    """Hash a seed into the key for all its draws, so that nearby seeds give unrelated runs."""
    return np.uint64(kernels.split_key(np.uint64(seed), 1))


@dataclass(frozen=True)
class SeededDealer:
    """The engine's `Dealer` for one simulated run.

    Each draw is a hash of the seed, run, stage, play and roll, so every policy gets the same draws.
    """

    block_key: np.uint64  # the key of the block of runs that this one belongs to
    run_number: int  # within that block

    def throw(self, run: Run) -> Faces:
        """Return the faces of the dice being thrown, which one draw picks all together."""
        dice_count = len(run.thrown)
        bits = self._draw_in_current_play(run, roll=len(run.rolls))
        throw = bits * 6**dice_count >> 32  # scales the draw down to 0 .. 6**dice_count - 1
        # Each digit of the throw in base six is one die, from the left.
        return tuple(throw // 6**power % 6 + 1 for power in reversed(range(dice_count)))

    def relic(self, run: Run) -> int:
        """Return the relic for the stage just cleared."""
        chances = run.rules.relics.chances(run.situation.relics)
        # A relic, like a pick among keeps below, is drawn with a roll number that no real roll has.
        bits = self.draw(run.stages_cleared, 0, kernels.RELIC_ROLL)
        return list(chances)[_pick_option(bits, list(chances.values()))]

    def pick_keep(self, run: Run, chances: Sequence[float]) -> int:
        """Return the index of the keep to make, out of a mix of keeps with these chances."""
        bits = self._draw_in_current_play(run, roll=kernels.MIX_ROLL_OFFSET + len(run.keeps))
        return _pick_option(bits, chances)

    def draw(self, stage: int, play: int, roll: int) -> int:
        """Return this run's 32 random bits for a roll. Plays and rolls count from 0."""
        counter = kernels.roll_counter(stage, play, roll)  # the three packed into one number
        roll_key = np.uint64(kernels.split_key(self.block_key, counter))
        return int(kernels.draw(roll_key, np.uint32(self.run_number)))

    def _draw_in_current_play(self, run: Run, roll: int) -> int:
        plays_made = run.rules.plays - run.situation.plays_left
        return self.draw(run.situation.stage, plays_made, roll)


def dealer_for(seed: int, run: int) -> SeededDealer:
    """Return the dealer for run number `run`, from 0, of a simulation with this seed."""
    block, number_in_block = divmod(run, kernels.BLOCK_SIZE)
    return SeededDealer(np.uint64(kernels.split_key(seed_key(seed), block)), number_in_block)


def _pick_option(bits: int, chances: Sequence[float]) -> int:
    """Return the index of the option that a 32-bit draw picks, just as the kernels would."""
    return int(np.count_nonzero(bits > draw_thresholds(np.array(chances))))

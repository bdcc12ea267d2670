"""The inner loops of the search for a card. A *moment* is a case with a number of rerolls left."""

from yacht_sim.base.arrays import Flags, Floats, Ints
from yacht_sim.base.jit import kernel


@kernel
def follow_tips(tips: Ints, moves: Ints, whens: Flags, keeps: Ints, owners: Ints) -> None:
    """Fill in, for each moment and roll, the keep and the number of the tip that makes it.

    A tip is (move, when). `moves[move, moment, roll]` is a keep, or below 0 if it is not shown.
    """
    for moment in range(len(keeps)):
        for roll in range(keeps.shape[1]):
            keeps[moment, roll], owners[moment, roll] = 0, len(tips)
        for number in range(len(tips) - 1, -1, -1):
            if whens[tips[number, 1], moment]:
                move, keep, owner = moves[tips[number, 0], moment], keeps[moment], owners[moment]
                for roll in range(len(move)):
                    hidden = move[roll] >> 15  # as a mask, which vectorises
                    keep[roll] = keep[roll] & hidden | move[roll] & ~hidden
                    owner[roll] = owner[roll] & hidden | number & ~hidden


@kernel
def weigh_moves(
    moves: Ints, keeps: Ints, owners: Ints, values: Floats, visits: Floats, gains: Floats
) -> None:
    """Add up `gains[moment, move, place]`: what a move gains if put at that place in the card."""
    for moment in range(len(keeps)):
        for roll in range(keeps.shape[1]):
            now, owner = values[moment, keeps[moment, roll]], owners[moment, roll]
            for move in range(len(moves)):
                keep = moves[move, moment, roll]
                if keep >= 0:
                    gains[moment, move, owner] += visits[moment, roll] * (
                        values[moment, keep] - now
                    )
        for move in range(len(moves)):  # it overrules every later tip too
            for place in range(gains.shape[2] - 2, -1, -1):
                gains[moment, move, place] += gains[moment, move, place + 1]


@kernel
def sum_by_when(weights: Floats, gains: Floats, sums: Floats) -> None:
    """Add `weights @ gains` to `sums`. BLAS would keep every core spinning for so small a job."""
    for when in range(len(weights)):
        total = sums[when]
        for moment in range(len(gains)):
            weight, gain = weights[when, moment], gains[moment]
            for i in range(len(gain) if weight else 0):
                total[i] += weight * gain[i]

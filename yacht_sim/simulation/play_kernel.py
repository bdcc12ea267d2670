"""The compiled loop that plays simulated runs again, and writes down every play.

The simulator's own kernel is fast because it plays many runs side by side and keeps nothing but
their totals. This one follows a single run at a time, and also tracks where each die lies. It makes
the same draws, so its runs are the same. A draw is 32 bits, hashed from the key of a block of runs,
a counter that identifies the roll, and the run's number within the block.

Three of the simulator's functions are compiled into this kernel, and Numba's cache would not notice
an edit to them. That is safe only because they must never change, or seeds would give other runs.
"""

from typing import Any

from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.jit import kernel, kernel_helper
from yacht_sim.game.play_table import PlayArrays
from yacht_sim.simulation.kernels import BLOCK_SIZE, MIX_ROLL_OFFSET, draw, pick_throw, split_key


@kernel_helper
def _pick_option(thresholds: Any, bits: Any) -> int:
    """Return the option that a draw picks: the number of thresholds that it exceeds."""
    option = 0
    for threshold in thresholds:
        option += bits > threshold
    return option


@kernel
def list_plays(
    seed_key: Any, first_run: int, run_count: int, tables: Any, plays: PlayArrays, row: int
) -> int:
    """Write some runs' plays into `plays` from index `row` on, and return the next free index.

    `tables` is a `PlayTables`. The caller must leave enough room, as nothing is checked here.
    """
    reroll_limit = tables.keep_tables.shape[1]
    keep_nothing = tables.packed_keeps[0]
    for run in range(first_run, first_run + run_count):
        block_key = split_key(seed_key, run // BLOCK_SIZE)
        run_in_block = u32(run % BLOCK_SIZE)
        situation = total = 0
        while situation < len(tables.stage):
            counter = tables.first_roll_counters[situation]
            keep_table = tables.keep_tables[tables.keep_table_of[situation]]

            # With nothing kept, the throw's number is also that of the dice from left to right.
            throw = pick_throw(keep_nothing, draw(split_key(block_key, counter), run_in_block))
            dice = u32(throw)
            roll = tables.roll_of_throw[throw]
            plays.rolls[0, row] = tables.dice_as_number[dice]

            rerolls = 0
            while rerolls < reroll_limit:
                keep = u32(keep_table[reroll_limit - 1 - rerolls, roll])
                if tables.has_mixes:
                    mix_key = split_key(block_key, counter + MIX_ROLL_OFFSET + rerolls)
                    slot = _pick_option(tables.mix_thresholds[keep], draw(mix_key, run_in_block))
                    keep = u32(tables.mix_keeps[keep, slot])
                packed_keep = tables.packed_keeps[keep]
                if packed_keep >> u32(16) == 1:  # only one throw can follow: all five are kept
                    break
                plays.kept[rerolls, row] = tables.keep_as_number[keep]
                rerolls += 1
                bits = draw(split_key(block_key, counter + rerolls), run_in_block)
                throw = pick_throw(packed_keep, bits)

                # The kept dice stay where they lie, and the new faces fill the other positions.
                positions = u64(tables.kept_positions[dice, tables.sorted_positions[roll, keep]])
                new_faces = u64(throw) - u64(packed_keep & u32(0xFFFF))
                dice = u32(
                    tables.place_kept[positions, dice] + tables.place_thrown[positions, new_faces]
                )
                roll = tables.roll_of_throw[throw]
                plays.rolls[rerolls, row] = tables.dice_as_number[dice]

            hand = tables.hand_of_roll[roll]
            node = tables.successors[situation, hand]
            relic_key = split_key(block_key, tables.relic_counters[situation])
            branch = _pick_option(tables.relic_thresholds[situation], draw(relic_key, run_in_block))
            gain = tables.points[hand] * tables.multiplier[situation]
            total += tables.total_gains[situation, hand]

            plays.run[row] = run
            plays.stage[row] = tables.stage[situation]
            plays.play[row] = tables.play[situation]
            plays.rerolls[row] = rerolls
            plays.hand[row] = hand
            plays.points[row] = tables.points[hand]
            plays.multiplier[row] = tables.multiplier[situation]
            plays.gain[row] = gain
            plays.stage_score[row] = tables.stage_score[situation] + gain
            plays.total[row] = total
            plays.cleared[row] = tables.cleared[node]
            plays.relic[row] = tables.relic[node, branch]
            row += 1
            situation = tables.next_situation[node, branch]
    return row

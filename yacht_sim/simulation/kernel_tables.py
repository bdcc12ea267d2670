"""Build the look-up tables from which the simulator's kernels play a policy.

The kernels are the simulator's compiled loops. They get their luck from draws of 32 random bits. A
draw is a hash of the seed, the run and a counter, which packs the stage, play and roll into one
number (see `roll_counter`).

`build_kernel_inputs` takes a tabulated policy with its run map, which numbers every situation and
says where each hand leads, and lays both out as flat arrays. A comment such as `[situation, hand]`
says how an array is indexed. These indices recur:

    situation   Where a run stands as a play begins: stage, plays left, score and relics.
    node        A node of the run map: a situation, or else a stage that is cleared or lost.
    roll        One of the 252 sets of five faces.
    throw       A keep, with one way that the other dice can fall. All such are numbered, keep by
                keep, so that picking a throw for a keep is adding a random offset to its first.
    relic       The position of a relic among those that clearing the stage can earn.
    outcome     How a play ends, numbered as `relic * 9 + hand`.
    queue       Where the kernels hold a run between plays: its situation's number or, once the run
                is over, the count of situations plus the stages that it cleared.

If a policy reads the run's total, its map is split: it has a node for each node of the base map and
each total that matters there. Runs still queue by their situation in the base map, and follow the
split map only to find their keep tables.
"""

import functools
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints, make_read_only
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import FIRST_FIVE_DICE_KEEP, KEEPS, rolls_after_keep
from yacht_sim.simulation.kernels import (
    BLOCK_BITS,
    GUIDE_ENTRIES_PER_SLOT,
    RELIC_ROLL,
    roll_counter,
)
from yacht_sim.strategy.policy_arrays import PolicyArrays
from yacht_sim.strategy.runmap import RunMap

_MAX_DRAW = 2**32 - 1


class KernelTables(NamedTuple):
    """The tables that every policy needs."""

    stages: int
    first_roll_counters: Ints  # [situation] the `roll_counter` of the play's first roll
    relic_counters: Ints  # [situation] the `roll_counter` of the stage's relic
    relic_thresholds: Ints  # [situation, relic] the `draw_thresholds` of all relics but the last
    keep_table_of: Ints  # [situation] its keep table; a split map's own situations index this
    # [keep table, rerolls made, roll] A packed keep or, if the policy has any mix of keeps, the
    # first slot of a mix in `MixTables`.
    keep_tables: Ints
    may_reroll_after_confirm: Flags  # [situation] whether the kernels must enforce a confirm
    links: Ints  # [situation, hand] the node that scoring the hand leads to
    packed_gains: Ints  # [situation, hand] what scoring the hand adds to a packed run
    next_queue: Ints  # [node, relic] the queue that a run joins on reaching the node
    roll_of_throw: Ints  # [throw]
    outcome_of_throw: Ints  # [relic * number of throws + throw]


class MixTables(NamedTuple):
    """The tables for a policy that picks among keeps at random.

    The mixes lie end to end, and each has a slot for each of its keeps. A plain keep counts as a
    mix of one.
    """

    width: int  # every mix is padded to this many slots, which is a power of two
    guide_shift: int  # shifting a draw right by this leaves the top bits that index the guide
    guide: Ints  # see `_build_guide`; it is empty if the width is 2
    thresholds: Ints  # [slot] the `draw_thresholds` of each mix
    packed_keeps: Ints  # [slot]


class KernelInputs(NamedTuple):
    """All that `kernels.play_runs` reads of a policy and its rules."""

    tables: KernelTables
    next_split_node: Ints | None  # [situation of the split map, outcome]; None if it is not split
    mixes: MixTables | None  # None if the policy never picks at random


class DrawTables(NamedTuple):
    """The fields of `KernelTables` that fix a run's draws. The Gymnasium environments use them."""

    first_roll_counters: Ints
    relic_counters: Ints
    relic_thresholds: Ints


class ThrowTables(NamedTuple):
    """What each keep can lead to, which is the same under all rules."""

    roll_of_throw: Ints  # [throw]
    packed_keeps: Ints  # [keep] its count of throws << 16 | the number of its first throw


def build_kernel_inputs(policy: PolicyArrays) -> KernelInputs:
    """Lay out a tabulated policy and its rules for `kernels.play_runs`.

    Read-only arrays are copied. Numba compiles separately for those, and an array that has been
    sent to another process is writable, so this lets one compiled kernel serve everywhere.
    """
    run_map = policy.map.base
    draws = build_draw_tables(run_map)
    roll_of_throw, packed_keeps = throw_tables()

    # The policy's keep tables hold choices: the number of a keep or of a mix.
    entry_of_choice: Ints
    if policy.has_mixes:
        mixes = _build_mix_tables(policy)
        entry_of_choice = np.arange(0, len(mixes.packed_keeps), mixes.width, dtype=np.uint32)
    else:
        mixes = None
        entry_of_choice = packed_keeps
    choices_by_rerolls_made = policy.keep_tables[:, ::-1]  # was ordered by rerolls left

    relics = np.arange(run_map.next_entries.shape[1])[:, None]
    outcome_of_throw = relics * len(HANDS) + run_map.hand_of_roll[roll_of_throw]
    tables = KernelTables(
        stages=run_map.rules.stages,
        first_roll_counters=draws.first_roll_counters,
        relic_counters=draws.relic_counters,
        relic_thresholds=draws.relic_thresholds,
        keep_table_of=policy.keep_table_of.astype(np.uint32),
        keep_tables=np.ascontiguousarray(entry_of_choice[choices_by_rerolls_made]),
        may_reroll_after_confirm=_may_reroll_after_confirm(policy),
        links=run_map.successors.copy(),
        packed_gains=_pack_gains(run_map),
        next_queue=build_next_queue(run_map),
        roll_of_throw=roll_of_throw.copy(),
        outcome_of_throw=outcome_of_throw.astype(np.uint8).ravel(),
    )
    next_split_node = None if policy.map is run_map else _build_next_split_node(policy.map)
    return KernelInputs(tables, next_split_node, mixes)


def with_one_point_a_play(inputs: KernelInputs) -> KernelInputs:
    """Return inputs that play the same runs, but give each run's number of plays as its total."""
    packed_gains = np.full_like(inputs.tables.packed_gains, 1 << BLOCK_BITS)
    return inputs._replace(tables=inputs.tables._replace(packed_gains=packed_gains))


def build_draw_tables(run_map: RunMap) -> DrawTables:
    """Work out, for each situation, which draws its play uses and how one picks a relic."""
    stages = run_map.stage_of[: len(run_map)]
    stage_entries = run_map.stage_entry_of[: len(run_map)]
    plays_made = run_map.rules.plays - run_map.plays_left
    return DrawTables(
        first_roll_counters=roll_counter(stages, plays_made, 0),
        relic_counters=roll_counter(stages, 0, RELIC_ROLL),
        relic_thresholds=draw_thresholds(run_map.base.next_chances)[stage_entries, :-1].copy(),
    )


def draw_thresholds(chances: Floats) -> Ints:
    """Turn the chances of some options, along the last axis, into thresholds for a 32-bit draw.

    A draw picks the option whose index is the number of thresholds that it exceeds. For example,
    the chances [0.25, 0.75] give [2**30 - 1, 2**32 - 1].
    """
    thresholds = (np.ceil(chances.cumsum(axis=-1) * 2**32) - 1).clip(0, _MAX_DRAW)
    # Whatever the rounding, no draw may get past the last option that has any chance.
    chance_from_here_on = chances[..., ::-1].cumsum(axis=-1)[..., ::-1]
    later_option_is_possible = chance_from_here_on > chances
    return np.where(later_option_is_possible, thresholds, _MAX_DRAW).astype(np.uint32)


@functools.cache
def throw_tables() -> ThrowTables:
    """Number the throws of every keep, and return the roll of each throw and the packed keeps."""
    rolls_by_keep = [rolls_after_keep(keep) for keep in range(len(KEEPS))]
    throw_counts = np.array([len(rolls) for rolls in rolls_by_keep])
    first_throws = throw_counts.cumsum() - throw_counts
    packed_keeps = (throw_counts << 16 | first_throws).astype(np.uint32)
    return ThrowTables(make_read_only(np.concatenate(rolls_by_keep)), make_read_only(packed_keeps))


def build_next_queue(run_map: RunMap) -> Ints:
    """Return, by [node, relic], the queue that a run joins when a hand leads it to the node.

    The relic matters only at a cleared stage, which leads straight on to the next stage's start.
    """
    situation_count = len(run_map)
    next_queue = np.empty((run_map.node_count, run_map.next_entries.shape[1]), np.uint32)
    next_queue[:situation_count] = np.arange(situation_count)[:, None]

    cleared_stage = run_map.stage_of[run_map.cleared_nodes, None]
    won = cleared_stage == run_map.rules.stages
    queue_if_won = situation_count + cleared_stage
    next_queue[run_map.cleared_nodes] = np.where(won, queue_if_won, run_map.next_entries)

    lost_stage = run_map.stage_of[run_map.lost_nodes, None]
    next_queue[run_map.lost_nodes] = situation_count + lost_stage - 1
    return next_queue


def _build_next_split_node(split_map: RunMap) -> Ints:
    """Return, by [situation, outcome], the situation of the split map that comes next.

    Where the run ends, the entry is no situation. That is harmless, as it is never looked up.
    """
    by_hand_and_relic = build_next_queue(split_map)[split_map.successors]
    by_relic_and_hand = by_hand_and_relic.transpose(0, 2, 1)
    return np.ascontiguousarray(by_relic_and_hand.reshape(len(split_map), -1))


def _build_mix_tables(policy: PolicyArrays) -> MixTables:
    widest_mix = policy.mixes.keeps.shape[1]
    width = 1 << (widest_mix - 1).bit_length()  # rounded up to a power of two
    keeps, chances = policy.mixes.padded(0, width)
    thresholds = draw_thresholds(chances)

    guide_bits = (width * GUIDE_ENTRIES_PER_SLOT).bit_length() - 1
    guide_shift = 32 - guide_bits
    guide = _build_guide(thresholds, guide_shift) if width > 2 else np.empty(0, np.uint8)
    packed_keeps = throw_tables().packed_keeps[keeps]
    return MixTables(width, guide_shift, guide, thresholds.ravel(), packed_keeps.ravel())


def _build_guide(thresholds: Ints, guide_shift: int) -> Ints:
    """Return a flat guide table: by [mix, top bits of a draw], the slots that can be skipped.

    The guide shortens the search for the keep that a draw picks from a mix. An entry counts the
    thresholds that every draw with those top bits exceeds. A mix's last two thresholds are never
    counted, because the kernel ends by choosing between two slots.
    """
    mix_count = len(thresholds)
    entries_per_mix = 1 << (32 - guide_shift)
    newly_exceeded = np.zeros((mix_count, entries_per_mix + 1), np.uint8)
    for slot_thresholds in thresholds.T[:-2]:
        first_entry_above = (slot_thresholds >> guide_shift) + 1
        newly_exceeded[np.arange(mix_count), first_entry_above] += 1
    return newly_exceeded[:, :-1].cumsum(axis=1, dtype=np.uint8).ravel()


def _may_reroll_after_confirm(policy: PolicyArrays) -> Flags:
    """Find the situations where the policy may confirm a roll, but reroll it if asked again.

    The kernels ask at every reroll, even after a confirm. Most policies just confirm again, so the
    pass that enforces a confirm is run only in these situations.
    """
    keeps, chances = policy.mixes  # [choice, slot]
    possible = chances > 0
    keeps_all_five = keeps >= FIRST_FIVE_DICE_KEEP
    choice_may_confirm = np.asarray((possible & keeps_all_five).any(axis=1))
    choice_may_reroll = np.asarray((possible & ~keeps_all_five).any(axis=1))

    # These go by [keep table, rerolls left - 1, roll], so the next decision has the lower index.
    may_confirm = choice_may_confirm[policy.keep_tables]
    may_reroll = choice_may_reroll[policy.keep_tables]
    cases_by_table = (may_confirm[:, 1:] & may_reroll[:, :-1]).sum(axis=(1, 2))

    # If the map is split, a base situation is flagged when any of its totals has such a case.
    cases = cases_by_table[policy.keep_table_of]
    base_situations = policy.map.base_node[: len(cases)]
    return np.bincount(base_situations, weights=cases, minlength=len(policy.map.base)) > 0


def _pack_gains(run_map: RunMap) -> Ints:
    """Return each hand's points, shifted so that the kernels can add them to a packed run.

    A packed run is one integer, with the run's total above the low bits that say which run it is.
    It takes the type returned here. That has 32 bits if every total fits, which halves the memory.
    """
    packed_gains = run_map.gains.astype(np.uint64) << BLOCK_BITS
    highest_total = run_map.max_future_gain[0]
    if highest_total < 2 ** (32 - BLOCK_BITS):
        return packed_gains.astype(np.uint32)
    return packed_gains

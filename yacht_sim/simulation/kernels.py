"""The compiled loops of the Monte Carlo simulator, and the random numbers that they use.

`play_runs` plays many runs of one policy, and writes each run's total and stages cleared. The
policy and the rules reach it as look-up tables, which `kernel_tables.py` builds and describes.

Random numbers
    They are counter-based: a draw is a hash of the seed, run, stage, play and roll, and no state
    is carried between draws. `split_key` derives a block's key from the seed's, and a roll's key
    from the block's. `draw` then mixes the roll's key with a run's number within the block. A run
    thus gets the same draws on any thread and under any policy.

Blocks and queues
    Runs are played in blocks of 16,384. A situation is where a run stands as a play begins (stage,
    plays left, score and relics), and each has a queue of the runs that are in it. A play always
    leads to a situation with a higher number, so one sweep through the queues finishes the block.
    After the situations' queues come those for finished runs, one for each count of stages cleared.

    A queue is played a page of up to 1,024 runs at a time, so the same few tables serve the whole
    page. A play is a series of simple passes over the page. Arithmetic, which vectorises, is kept
    in separate passes from table look-ups, which do not. The passes avoid branching on a die,
    since the processor could not predict such a branch.

One play
    The array `values` holds a number for each run of the page, and each pass replaces it:

        first roll      ->  throw index
        look up keeps   ->  packed keep      (this pass and the next repeat for each reroll)
        reroll          ->  throw index
        draw relics     ->  throw index, offset by the relic that clearing the stage would earn

    The runs are then sorted into bins by outcome, which is the relic and the hand. All the runs in
    a bin gain the same points and go to the same situation, so a bin joins its next queue whole.

Packed numbers
    packed run    The run's total, above 14 bits that hold its number within the block. It has 32
                  bits if every possible total fits in 18, and otherwise 64.
    throw index   A position in the table `roll_of_throw`, which lists, for one keep after another,
                  the roll that results from each way that the other dice can fall.
    packed keep   The number of those ways (6 ** dice thrown) in the high 16 bits, and the throw
                  index of the first of them in the low 16.

Unsigned operands are cast throughout, because Numba widens one that is mixed with a plain `int`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import kernel, kernel_helper

BLOCK_BITS = 14  # the bits that a 64-bit packed run has left beside the highest total allowed
BLOCK_SIZE = 2**BLOCK_BITS

# Draws that are not dice are given roll numbers that no real roll has.
RELIC_ROLL = 15  # a stage's relic is drawn as if it were this roll of the stage's first play
MIX_ROLL_OFFSET = 1 << 15  # added to a roll's counter, for the draw that picks from a mix of keeps

GUIDE_ENTRIES_PER_SLOT = 4  # sets the size of the guide table in `_sample_mixes`

_PAGE_SIZE = 1024
_BIN_SIZE = BLOCK_SIZE + 16  # padded, so that the bins do not compete for the same cache lines

_KEEP_NOTHING = u32(6**5 << 16)  # the packed keep that throws all five dice, and the greatest
_LEAST_REROLL = u32(6 << 16)  # a packed keep below this throws no dice, and so confirms the hand


class Queues(NamedTuple):
    """The queues of packed runs. Each is a linked list of pages from one shared pool."""

    pool: Ints  # the pages, end to end; page 0 is never used, so that 0 can mean "empty"
    tails: Ints  # [queue] the index in `pool` just past its last run, or 0 if it is empty
    # [page] For a page in use, the tail that its queue had before taking it. For a free page, the
    # next free page. Entry 0 holds the first free page.
    page_links: Ints


class Workspace(NamedTuple):
    """The scratch arrays of `play_runs`, which cannot allocate its own."""

    new_runs: Ints  # [run of the block] the packed run as it starts, with a total of 0
    queues: Queues
    bins: Ints  # room for `_BIN_SIZE` packed runs for each outcome, end to end
    bin_ends: Ints  # [outcome] the index in `bins` just past the last run of its bin
    run_numbers: Ints  # [run of the page] its number within the block
    keep_limits: Ints  # [run of the page] see `_keep_confirmed_hands`
    table_numbers: Ints  # [run of the page] its keep table, if the policy reads the total
    draws: Ints  # [run of the page] its draw for a mix of keeps
    values: Ints  # [run of the page] a throw index or a packed keep, depending on the pass
    value_pairs: Ints  # the same memory as `values`, read 64 bits at a time
    split_nodes: Ints  # [run of the block] its node in the run map that is split by total


def make_workspace(tables: Any) -> Workspace:
    """Allocate the scratch arrays that `play_runs` needs for these `KernelTables`."""
    situation_count, hand_count = tables.links.shape
    queue_count = situation_count + tables.stages + 1
    outcome_count = hand_count * tables.next_queue.shape[1]
    packed_run_type = tables.packed_gains.dtype

    # Besides the full pages, each queue that holds any run has at most one page that is part full.
    page_count = BLOCK_SIZE // _PAGE_SIZE + min(queue_count, BLOCK_SIZE) + 3
    run_numbers, keep_limits, table_numbers, draws, values = np.empty((5, _PAGE_SIZE + 16), u32)
    return Workspace(
        new_runs=np.arange(BLOCK_SIZE, dtype=packed_run_type),
        queues=Queues(
            pool=np.empty(page_count * _PAGE_SIZE, packed_run_type),
            tails=np.zeros(queue_count, u64),
            page_links=np.empty(page_count, u64),
        ),
        bins=np.empty(outcome_count * _BIN_SIZE, packed_run_type),
        bin_ends=np.arange(outcome_count, dtype=u32) * u32(_BIN_SIZE),
        run_numbers=run_numbers,
        keep_limits=keep_limits,
        table_numbers=table_numbers,
        draws=draws,
        values=values,
        value_pairs=values.view(u64),
        split_nodes=np.empty(BLOCK_SIZE, u32),
    )


# Random numbers. Changing any of these four functions would change the runs that a seed gives.


@kernel
def split_key(key: Any, counter: Any) -> Any:
    """Derive a new 64-bit key: output number `counter` of SplitMix64, seeded with `key`."""
    bits = u64(key) + u64(counter) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


def roll_counter(stage: Any, play: Any, roll: Any) -> Any:
    """Return the counter with which `split_key` derives a roll's key from a block's key.

    Stages count from 1, and plays and rolls from 0. The arguments may be arrays.
    """
    return stage << 9 | play << 4 | roll


@kernel
def draw(key: Any, run_number: Any) -> Any:
    """Return 32 random bits for one run of a block, given the key of a roll.

    The key's high half makes each run's draw uniform, and its low half makes the runs differ.
    """
    bits = u32(u32(run_number) * u32(key | u64(1)))
    return u32(u32(bits ^ (bits >> u32(16)) ^ u32(key >> u64(32))) * u32(0x735A2D97))


@kernel_helper
def pick_throw(packed_keep: Any, bits: Any) -> Any:
    """Return a throw index: the keep's first, plus the 32-bit draw scaled to its count of them."""
    return u32(packed_keep & u32(0xFFFF)) + u32(u64(bits) * u64(packed_keep >> u32(16)) >> u64(32))


# The passes of one play, over the `count` runs of a page.


@kernel_helper
def _roll_all_dice(key: Any, packed_runs: Ints, run_numbers: Ints, values: Ints) -> None:
    """Unpack each run's number, and set its value to the throw index of the play's first roll."""
    for i in range(len(packed_runs)):
        run_numbers[i] = u32(packed_runs[i]) & u32(BLOCK_SIZE - 1)
    # In one loop with 64-bit packed runs, the draws would be made in vectors of half as many.
    for i in range(len(packed_runs)):
        values[i] = pick_throw(_KEEP_NOTHING, draw(key, run_numbers[i]))


@kernel_helper
def _look_up_keeps(
    count: int, keep_of_roll: Ints, roll_of_throw: Ints, values: Ints, value_pairs: Ints
) -> None:
    """Replace each throw index with the policy's keep for that roll.

    Loads and stores limit the speed here, so the values are read and written two at a time.
    """
    values[count] = 0  # if `count` is odd, the last value needs a valid partner
    for i in range((count + 1) // 2):
        low, high = u32(value_pairs[i]), value_pairs[i] >> u64(32)
        low_keep = u64(keep_of_roll[roll_of_throw[low]])
        high_keep = u64(keep_of_roll[roll_of_throw[high]])
        value_pairs[i] = low_keep | high_keep << u64(32)


@kernel_helper
def _find_keep_tables(
    count: int, keep_table_of: Ints, split_nodes: Ints, run_numbers: Ints, table_numbers: Ints
) -> None:
    """Find each run's own keep table, for a policy that reads the total."""
    for i in range(count):
        table_numbers[i] = keep_table_of[split_nodes[run_numbers[i]]]


@kernel_helper
def _look_up_keeps_by_run(
    count: int,
    keep_tables: Ints,
    reroll: int,
    table_numbers: Ints,
    roll_of_throw: Ints,
    values: Ints,
) -> None:
    """Replace each throw index with the keep that the run's own keep table gives for that roll."""
    for i in range(count):
        values[i] = keep_tables[table_numbers[i], u64(reroll), roll_of_throw[values[i]]]


@kernel_helper
def _sample_mixes(
    count: int, key: Any, mixes: Any, run_numbers: Ints, draws: Ints, values: Ints
) -> None:
    """Replace each value, which is the first slot of a mix, with a packed keep drawn from the mix.

    A draw picks the first slot whose threshold it does not exceed. If mixes have more than two
    slots, a guide table first skips ahead by the draw's top bits, and a loop that seldom runs
    narrows the choice to two slots. The last step picks between the two without a branch.
    """
    guide, thresholds = mixes.guide, mixes.thresholds
    for i in range(count):
        draws[i] = draw(key, run_numbers[i])
    if len(guide):
        for i in range(count):
            guide_start = u64(values[i]) * u64(GUIDE_ENTRIES_PER_SLOT)
            values[i] += guide[guide_start + u64(draws[i] >> u32(mixes.guide_shift))]
        for i in range(count):
            while draws[i] > thresholds[u64(values[i]) + u64(1)]:
                values[i] += u32(1)
    for i in range(count):
        values[i] = mixes.packed_keeps[u32(values[i] + u32(draws[i] > thresholds[values[i]]))]


@kernel_helper
def _keep_confirmed_hands(count: int, reroll: int, keep_limits: Ints, values: Ints) -> None:
    """Overrule the policy's keep for each run that has already confirmed its hand in this play.

    Every run goes through every reroll, and confirming is just a keep that throws no dice. Such a
    packed keep is less than any that throws some. So it is remembered as the run's upper limit,
    and taking the minimum enforces it without a branch.
    """
    for i in range(count):
        limit = keep_limits[i] if reroll else _KEEP_NOTHING
        packed_keep = values[i] if values[i] < limit else limit
        values[i] = packed_keep
        keep_limits[i] = packed_keep if packed_keep < _LEAST_REROLL else _KEEP_NOTHING


@kernel_helper
def _reroll(count: int, key: Any, run_numbers: Ints, values: Ints) -> None:
    """Replace each packed keep with the throw index of the next roll."""
    for i in range(count):
        values[i] = pick_throw(values[i], draw(key, run_numbers[i]))


@kernel_helper
def _draw_relics(
    count: int, key: Any, thresholds: Ints, throw_count: int, run_numbers: Ints, values: Ints
) -> None:
    """Draw the relic that each run would earn by clearing the stage, whether or not it does.

    `outcome_of_throw` has `throw_count` entries for each relic. Each threshold that the draw
    exceeds moves the run's throw index on to the next relic's entries.
    """
    for threshold in thresholds:
        for i in range(count):
            step = u32(throw_count) if draw(key, run_numbers[i]) > threshold else u32(0)
            values[i] = u32(values[i] + step)


@kernel_helper
def _advance_split_nodes(
    count: int,
    next_split_node: Ints,
    outcome_of_throw: Ints,
    run_numbers: Ints,
    values: Ints,
    split_nodes: Ints,
) -> None:
    """Move each run to its next node in the run map that is split by total."""
    for i in range(count):
        node = split_nodes[run_numbers[i]]
        split_nodes[run_numbers[i]] = next_split_node[node, outcome_of_throw[values[i]]]


@kernel_helper
def _sort_into_bins(
    packed_runs: Ints, values: Ints, outcome_of_throw: Ints, bins: Ints, bin_ends: Ints
) -> None:
    """Put each run in the bin of its outcome. On the way, its value becomes its index in `bins`."""
    for i in range(len(packed_runs)):
        outcome = outcome_of_throw[values[i]]
        end = bin_ends[outcome]
        values[i] = end
        bin_ends[outcome] = end + u32(1)
    # In one loop, each store to a bin would hold up the next look-up.
    for i in range(len(packed_runs)):
        bins[values[i]] = packed_runs[i]


# The queues.


@kernel_helper
def _next_free_index(tail: Any, page_links: Ints) -> Any:
    """Return where a queue's next run goes in the pool, taking a free page if it needs one."""
    if tail % u64(_PAGE_SIZE):
        return tail
    page = page_links[0]
    page_links[0] = page_links[page]
    page_links[page] = tail
    return page * u64(_PAGE_SIZE)


@kernel_helper
def _last_page(tail: Any) -> Any:
    return (tail - u64(1)) // u64(_PAGE_SIZE)


@kernel_helper
def _free_last_page(tail: Any, page_links: Ints) -> Any:
    """Move a queue's last page to the free pages, and return the queue's new tail."""
    page = _last_page(tail)
    new_tail = page_links[page]
    page_links[page] = page_links[0]
    page_links[0] = page
    return new_tail


@kernel_helper
def _enqueue(packed_runs: Ints, packed_gain: Any, tail: Any, pool: Ints, page_links: Ints) -> Any:
    """Add the gain to each run's total, append the runs to a queue, and return its new tail."""
    copied, count = u64(0), u64(len(packed_runs))
    while copied < count:
        start = _next_free_index(tail, page_links)
        room = u64(_PAGE_SIZE) - start % u64(_PAGE_SIZE)
        size = room if room < count - copied else count - copied
        for i in range(size):
            pool[start + u64(i)] = packed_runs[copied + u64(i)] + packed_gain
        copied += size
        tail = start + size
    return tail


@kernel_helper
def _empty_bins(
    links: Ints, packed_gains: Ints, next_queue: Ints, bins: Ints, bin_ends: Ints, queues: Queues
) -> None:
    """Score each bin's runs and move them to their next queue.

    `links` and `packed_gains` are the rows of the situation just played, indexed by hand.
    """
    pool, tails, page_links = queues
    for outcome in range(len(bin_ends)):
        bin_start = outcome * _BIN_SIZE
        if bin_ends[outcome] > bin_start:
            relic, hand = divmod(outcome, len(links))
            queue = next_queue[links[hand], relic]
            packed_runs = bins[bin_start : bin_ends[outcome]]
            packed_gain = u64(packed_gains[hand])
            tails[queue] = _enqueue(packed_runs, packed_gain, tails[queue], pool, page_links)
            bin_ends[outcome] = bin_start


@kernel_helper
def _start_block(packed_runs: Ints, queues: Queues) -> None:
    """Mark every page as free, and put the runs in the queue of the opening situation."""
    pool, tails, page_links = queues
    for page in range(len(page_links)):
        page_links[page] = page + 1
    tails[0] = _enqueue(packed_runs, u64(0), u64(0), pool, page_links)


@kernel_helper
def _write_results(
    situation_count: int, row_offset: int, queues: Queues, scores: Ints, stages_cleared: Ints
) -> None:
    """Write out the finished runs, which leaves every queue empty.

    A run's row in the results is its number within the block plus `row_offset`.
    """
    pool, tails, page_links = queues
    for queue in range(situation_count, len(tails)):
        while tails[queue]:
            for index in range(_last_page(tails[queue]) * u64(_PAGE_SIZE), tails[queue]):
                packed_run = u64(pool[index])
                row = (packed_run & u64(BLOCK_SIZE - 1)) + u64(row_offset)
                scores[row] = packed_run >> u64(BLOCK_BITS)
                stages_cleared[row] = queue - situation_count
            tails[queue] = _free_last_page(tails[queue], page_links)


@kernel
def play_runs(
    seed_key: Any,
    first_run: int,
    tables: Any,
    next_split_node: Any,
    mixes: Any,
    workspace: Workspace,
    scores: Ints,
    stages_cleared: Ints,
) -> None:
    """Play consecutive runs from number `first_run`, to fill `scores` and `stages_cleared`.

    `tables`, `next_split_node` and `mixes` are the fields of a `KernelInputs`. `next_split_node` is
    None unless the policy reads the run's total, and `mixes` is None unless it picks keeps at
    random. Numba compiles a version without the code for whichever is None.

    This is one long function because Numba optimises each level of calls all over again, which
    adds about a second of compiling for each level.
    """
    keep_tables, keep_table_of = tables.keep_tables, tables.keep_table_of
    roll_of_throw, outcome_of_throw = tables.roll_of_throw, tables.outcome_of_throw
    run_numbers, values = workspace.run_numbers, workspace.values
    table_numbers, split_nodes = workspace.table_numbers, workspace.split_nodes
    bins, bin_ends = workspace.bins, workspace.bin_ends
    pool, tails, page_links = workspace.queues

    row = 0
    while row < len(scores):  # for each block; the first and the last may be partial
        block_key = split_key(seed_key, (first_run + row) // BLOCK_SIZE)
        first_in_block = (first_run + row) % BLOCK_SIZE
        new_runs = workspace.new_runs[first_in_block : first_in_block + len(scores) - row]
        _start_block(new_runs, workspace.queues)
        if next_split_node is not None:
            for run_number in range(BLOCK_SIZE):
                split_nodes[run_number] = 0

        for situation in range(len(tables.links)):
            if not tails[situation]:
                continue
            counter = tables.first_roll_counters[situation]
            relic_key = split_key(block_key, tables.relic_counters[situation])

            while tails[situation]:  # for each page of the situation's queue, from the last
                page = pool[_last_page(tails[situation]) * u64(_PAGE_SIZE) : tails[situation]]
                count = len(page)
                _roll_all_dice(split_key(block_key, counter), page, run_numbers, values)
                if next_split_node is not None:
                    _find_keep_tables(count, keep_table_of, split_nodes, run_numbers, table_numbers)

                for reroll in range(keep_tables.shape[1]):
                    if next_split_node is not None:
                        _look_up_keeps_by_run(
                            count, keep_tables, reroll, table_numbers, roll_of_throw, values
                        )
                    else:
                        keep_of_roll = keep_tables[keep_table_of[situation], reroll]
                        _look_up_keeps(
                            count, keep_of_roll, roll_of_throw, values, workspace.value_pairs
                        )
                    if mixes is not None:
                        mix_key = split_key(block_key, counter + MIX_ROLL_OFFSET + reroll)
                        _sample_mixes(count, mix_key, mixes, run_numbers, workspace.draws, values)
                    if tables.may_reroll_after_confirm[situation]:
                        _keep_confirmed_hands(count, reroll, workspace.keep_limits, values)
                    _reroll(count, split_key(block_key, counter + reroll + 1), run_numbers, values)

                thresholds = tables.relic_thresholds[situation]
                _draw_relics(count, relic_key, thresholds, len(roll_of_throw), run_numbers, values)
                if next_split_node is not None:
                    _advance_split_nodes(
                        count, next_split_node, outcome_of_throw, run_numbers, values, split_nodes
                    )
                _sort_into_bins(page, values, outcome_of_throw, bins, bin_ends)
                tails[situation] = _free_last_page(tails[situation], page_links)

            links, packed_gains = tables.links[situation], tables.packed_gains[situation]
            _empty_bins(links, packed_gains, tables.next_queue, bins, bin_ends, workspace.queues)

        row_offset = row - first_in_block
        _write_results(len(tables.links), row_offset, workspace.queues, scores, stages_cleared)
        row += len(new_runs)

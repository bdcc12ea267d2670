"""The simulator's inner loops.

Runs set out in *heats*, and each waits in the queue of its situation. The situations are visited
in order, and a queue is played a page at a time. So one row of the table serves a whole page, and
a play is a few simple passes over it: arithmetic, which vectorises, apart from table look-ups,
which do not. No pass branches on a die. The runs are sorted into *bins* by relic and hand, and each
bin then joins its next queue whole. Past the situations are queues for the runs that are over, one
for each number of stages cleared.

If the table reads the run's total, each run also carries its place in the split map, which *steers*
it to its own sheet. If it mixes keeps, a *toss* picks one. Numba leaves out whichever is None.

    a run's *ticket*:  its total (18 bits, or 50 if the rules need them) | its number (14)
    a keep's *word*:   6 ** dice thrown (16 bits) | where its landings start (16)

Tickets lie in pages of one pool. `tails[place]` is the seat after a queue's last ticket, or 0 if it
is empty. `before[page]` is the tail that a queue had before it took the page; the same array chains
the spare pages, from `before[0]`.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy import uint32 as u32
from numpy import uint64 as u64

from yacht_sim.base.arrays import Ints
from yacht_sim.base.jit import inner, kernel

Queues: TypeAlias = tuple[Ints, Ints, Ints]  # pool, tails, before

HEAT_BITS = 14  # what a ticket has left beside the highest score allowed
HEAT = 2**HEAT_BITS
RELIC_ROLL = 15  # a relic is drawn like this roll of its stage's first play
TOSS = 1 << 15  # added to a roll's number for the toss after it, which parts that from all the dice
GUIDE_STEPS = 4  # entries in a toss's guide for each slot of a mix

_PAGE = 1024
_BIN = HEAT + 16  # padded, so that the bins do not compete for the same lines of cache
_THROW_ALL, _LEAST_THROW = u32(7776 << 16), u32(6 << 16)


@kernel
def split_key(key: Any, number: Any) -> Any:
    """A new key of sixty-four random bits: SplitMix64's output `number` from `key`."""
    bits = u64(key) + u64(number) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


def roll_number(stage: Any, play: Any, roll: Any) -> Any:
    """What `split_key` turns a heat's key into a roll's with."""
    return stage << 9 | play << 4 | roll


@kernel
def draw(key: Any, run: Any) -> Any:
    """Thirty-two random bits for one run of a heat.

    The key's high half makes any run's draw uniform, and its low half sets the runs apart.
    """
    bits = u32(u32(run) * u32(key | u64(1)))
    return u32(u32(bits ^ (bits >> u32(16)) ^ u32(key >> u64(32))) * u32(0x735A2D97))


@inner
def landing(word: Any, bits: Any) -> Any:
    return u32(word & u32(0xFFFF)) + u32(u64(bits) * u64(word >> u32(16)) >> u64(32))


@inner
def _first_roll(key: Any, tickets: Ints, runs: Ints, slots: Ints) -> None:
    for i in range(len(tickets)):
        runs[i] = u32(tickets[i]) & u32(HEAT - 1)
    for i in range(len(tickets)):  # apart, or the draws are made in vectors of half as many
        slots[i] = landing(_THROW_ALL, draw(key, runs[i]))


@inner
def _decide(count: int, keeps: Ints, roll_at: Ints, slots: Ints, pairs: Ints) -> None:
    """Turn landings into keeps. Loads and stores are the limit, so slots move two at a time."""
    slots[count] = 0  # a partner for an odd one out
    for i in range((count + 1) // 2):
        low, high = u32(pairs[i]), pairs[i] >> u64(32)
        pairs[i] = u64(keeps[roll_at[low]]) | u64(keeps[roll_at[high]]) << u64(32)


@inner
def _steer(count: int, keep_table_of: Ints, nodes: Ints, runs: Ints, rows: Ints) -> None:
    """Find each run's sheet."""
    for i in range(count):
        rows[i] = keep_table_of[nodes[runs[i]]]


@inner
def _decide_each(
    count: int, keep_tables: Ints, reroll: int, rows: Ints, roll_at: Ints, slots: Ints
) -> None:
    for i in range(count):
        slots[i] = keep_tables[rows[i], u64(reroll), roll_at[slots[i]]]


@inner
def _move_on(count: int, steer: Ints, exit_at: Ints, runs: Ints, slots: Ints, nodes: Ints) -> None:
    for i in range(count):
        nodes[runs[i]] = steer[nodes[runs[i]], exit_at[slots[i]]]


@inner
def _toss(count: int, key: Any, toss: Any, runs: Ints, bits: Ints, slots: Ints) -> None:
    """Turn mixes into keeps. A guide and a seldom-run loop narrow a wide mix down to two."""
    _, shift, guide, cuts, words = toss
    for i in range(count):
        bits[i] = draw(key, runs[i])
    if len(guide):
        for i in range(count):
            slots[i] += guide[u64(slots[i]) * u64(GUIDE_STEPS) + u64(bits[i] >> u32(shift))]
        for i in range(count):
            while bits[i] > cuts[u64(slots[i]) + u64(1)]:
                slots[i] += u32(1)
    for i in range(count):
        slots[i] = words[u32(slots[i] + u32(bits[i] > cuts[slots[i]]))]


@inner
def _hold(count: int, reroll: int, held: Ints, slots: Ints) -> None:
    """Overrule the keeps of hands already confirmed. A word that throws nothing is the lesser."""
    for i in range(count):
        most = held[i] if reroll else _THROW_ALL
        slots[i] = word = slots[i] if slots[i] < most else most
        held[i] = word if word < _LEAST_THROW else _THROW_ALL


@inner
def _reroll(count: int, key: Any, runs: Ints, slots: Ints) -> None:
    """Turn keeps into landings."""
    for i in range(count):
        slots[i] = landing(slots[i], draw(key, runs[i]))


@inner
def _draw_relics(count: int, key: Any, cuts: Ints, stride: int, runs: Ints, slots: Ints) -> None:
    """Draw the relic that a clear would earn: each cut passed leads on to the next one's exits."""
    for cut in cuts:
        for i in range(count):
            slots[i] = u32(slots[i] + (u32(stride) if draw(key, runs[i]) > cut else u32(0)))


@inner
def _next_seat(tail: Any, before: Ints) -> Any:
    """Where a queue's next ticket goes: at its tail, or on a spare page."""
    if tail % u64(_PAGE):
        return tail
    page = before[0]
    before[0], before[page] = before[page], tail
    return page * u64(_PAGE)


@inner
def _last_page(tail: Any) -> Any:
    return (tail - u64(1)) // u64(_PAGE)


@inner
def _drop_page(tail: Any, before: Ints) -> Any:
    """Make a queue's last page spare, and return its new tail."""
    page = _last_page(tail)
    tail, before[page], before[0] = before[page], before[0], page
    return tail


@inner
def _confirm(tickets: Ints, slots: Ints, exit_at: Ints, bins: Ints, tops: Ints) -> None:
    """Put each ticket in the bin of its relic and hand."""
    for i in range(len(tickets)):
        way = exit_at[slots[i]]
        top = tops[way]
        slots[i], tops[way] = top, top + u32(1)
    for i in range(len(tickets)):  # apart, or each move would hold up the next look-up
        bins[slots[i]] = tickets[i]


@inner
def _join(tickets: Ints, gain: Any, tail: Any, pool: Ints, before: Ints) -> Any:
    """Score the tickets and add them to a queue. Return its new tail."""
    done, count = u64(0), u64(len(tickets))
    while done < count:
        seat = _next_seat(tail, before)
        size = u64(_PAGE) - seat % u64(_PAGE)
        size = size if size < count - done else count - done
        for i in range(size):
            pool[seat + u64(i)] = tickets[done + u64(i)] + gain
        done, tail = done + size, seat + size
    return tail


@inner
def _empty_bins(
    links: Ints, gains: Ints, arrivals: Ints, bins: Ints, tops: Ints, queues: Queues
) -> None:
    pool, tails, before = queues
    for way in range(len(tops)):
        bottom = way * _BIN
        if tops[way] > bottom:
            relic, hand = divmod(way, len(links))
            place, tickets = arrivals[links[hand], relic], bins[bottom : tops[way]]
            tails[place] = _join(tickets, u64(gains[hand]), tails[place], pool, before)
            tops[way] = bottom


@inner
def _line_up(tickets: Ints, queues: Queues) -> None:
    """Empty the queues, and put every ticket in the first."""
    pool, tails, before = queues
    for page in range(len(before)):
        before[page] = page + 1
    tails[0] = _join(tickets, u64(0), u64(0), pool, before)


@inner
def _file_results(over: int, offset: int, queues: Queues, scores: Ints, cleared: Ints) -> None:
    """Write out the runs that are over, which leaves every queue empty."""
    pool, tails, before = queues
    for place in range(over, len(tails)):
        while tails[place]:
            for seat in range(_last_page(tails[place]) * u64(_PAGE), tails[place]):
                row = (u64(pool[seat]) & u64(HEAT - 1)) + u64(offset)
                scores[row], cleared[row] = u64(pool[seat]) >> u64(HEAT_BITS), place - over
            tails[place] = _drop_page(tails[place], before)


def make_room(track: Any) -> tuple[Any, ...]:
    """The arrays that `play_runs` works in."""
    places, kind = len(track.links) + track.stages + 1, track.gains.dtype
    pages = HEAT // _PAGE + min(places, HEAT) + 3  # no queue has two pages part full
    queues = np.empty(pages * _PAGE, kind), np.zeros(places, u64), np.empty(pages, u64)
    ways = track.links.shape[1] * track.arrivals.shape[1]
    bins, tops = np.empty(ways * _BIN, kind), np.arange(ways, dtype=u32) * u32(_BIN)
    passes = np.empty((5, _PAGE + 16), u32)
    return (
        np.arange(HEAT, dtype=kind),
        queues,
        bins,
        tops,
        *passes,
        passes[4].view(u64),
        np.empty(HEAT, u32),
    )


@kernel
def play_runs(
    seed_key: Any,
    first: int,
    track: Any,
    steer: Any,
    toss: Any,
    room: Any,
    scores: Ints,
    cleared: Ints,
) -> None:
    """Play from run number `first`, one run for each entry of `scores` and `cleared`.

    It is one function because each level of calls is optimised all over again, at a second a level.
    """
    play_keys, relic_keys, cuts, keep_table_of, keep_tables, fickle, links, gains, arrivals = track[
        1:-2
    ]
    roll_at, exit_at = track[-2:]
    numbers, queues, bins, tops, runs, held, rows, bits, slots, pairs, nodes = room
    pool, tails, before = queues
    row = 0
    while row < len(scores):
        heat_key, number = split_key(seed_key, (first + row) // HEAT), (first + row) % HEAT
        starters = numbers[number : number + len(scores) - row]
        _line_up(starters, queues)
        if steer is not None:
            for run in range(HEAT):
                nodes[run] = 0
        for place in range(len(links)):
            if not tails[place]:
                continue
            key, relic_key = play_keys[place], split_key(heat_key, relic_keys[place])
            while tails[place]:
                tickets = pool[_last_page(tails[place]) * u64(_PAGE) : tails[place]]
                count = len(tickets)
                _first_roll(split_key(heat_key, key), tickets, runs, slots)
                if steer is not None:
                    _steer(count, keep_table_of, nodes, runs, rows)
                for reroll in range(keep_tables.shape[1]):
                    if steer is not None:
                        _decide_each(count, keep_tables, reroll, rows, roll_at, slots)
                    else:
                        _decide(
                            count, keep_tables[keep_table_of[place], reroll], roll_at, slots, pairs
                        )
                    if toss is not None:
                        _toss(
                            count, split_key(heat_key, key + TOSS + reroll), toss, runs, bits, slots
                        )
                    if fickle[place]:
                        _hold(count, reroll, held, slots)
                    _reroll(count, split_key(heat_key, key + reroll + 1), runs, slots)
                _draw_relics(count, relic_key, cuts[place], len(roll_at), runs, slots)
                if steer is not None:
                    _move_on(count, steer, exit_at, runs, slots, nodes)
                _confirm(tickets, slots, exit_at, bins, tops)
                tails[place] = _drop_page(tails[place], before)
            _empty_bins(links[place], gains[place], arrivals, bins, tops, queues)
        _file_results(len(links), row - number, queues, scores, cleared)
        row += len(starters)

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
from yacht_sim.base.jit import kernel

Queues: TypeAlias = tuple[Ints, Ints, Ints]  # pool, tails, before

HEAT_BITS = 14  # what a ticket has left beside the highest score allowed
HEAT = 2**HEAT_BITS
RELIC_ROLL = 15  # a relic is drawn like this roll of its stage's first play
TOSS_STAGES = 64  # a toss is drawn like a roll this many stages on, apart from all the dice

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


@kernel
def locate(seed: Any, run: int) -> tuple[Any, int]:
    """The key of a run's heat, and its number there. The seed is hashed, to part its neighbours."""
    return split_key(split_key(seed, 1), run // HEAT), run % HEAT


@kernel
def roll_key(heat_key: Any, stage: int, play: int, roll: int) -> Any:
    return split_key(heat_key, stage << 9 | play << 4 | roll)


@kernel
def draw(key: Any, run: Any) -> Any:
    """Thirty-two random bits for one run of a heat.

    The key's high half makes any run's draw uniform, and its low half sets the runs apart.
    """
    bits = u32(u32(run) * u32(key | u64(1)))
    return u32(u32(bits ^ (bits >> u32(16)) ^ u32(key >> u64(32))) * u32(0x735A2D97))


@kernel
def _landing(word: Any, bits: Any) -> Any:
    return u32(word & u32(0xFFFF)) + u32(u64(bits) * u64(word >> u32(16)) >> u64(32))


@kernel
def _first_roll(key: Any, tickets: Ints, runs: Ints, slots: Ints) -> None:
    for i in range(len(tickets)):
        runs[i] = u32(tickets[i]) & u32(HEAT - 1)
    for i in range(len(tickets)):  # apart, or the draws are made in vectors of half as many
        slots[i] = _landing(_THROW_ALL, draw(key, runs[i]))


@kernel
def _decide(count: int, keeps: Ints, roll_at: Ints, slots: Ints) -> None:
    """Turn landings into keeps. Loads and stores are the limit, so slots move two at a time."""
    slots[count] = 0  # a partner for an odd one out
    pairs = slots.view(u64)
    for i in range((count + 1) // 2):
        low, high = u32(pairs[i]), pairs[i] >> u64(32)
        pairs[i] = u64(keeps[roll_at[low]]) | u64(keeps[roll_at[high]]) << u64(32)


@kernel
def _steer(count: int, sheet_of: Ints, size: int, nodes: Ints, runs: Ints, rows: Ints) -> None:
    """Find where each run's sheet starts."""
    for i in range(count):
        rows[i] = sheet_of[nodes[runs[i]]] * u32(size)


@kernel
def _decide_each(count: int, sheets: Ints, rows: Ints, roll_at: Ints, slots: Ints) -> None:
    for i in range(count):
        slots[i] = sheets[u32(rows[i] + roll_at[slots[i]])]


@kernel
def _move_on(count: int, steer: Ints, exit_at: Ints, runs: Ints, slots: Ints, nodes: Ints) -> None:
    for i in range(count):
        nodes[runs[i]] = steer[nodes[runs[i]], exit_at[slots[i]]]


@kernel
def _toss(count: int, key: Any, toss: Any, runs: Ints, bits: Ints, slots: Ints) -> None:
    """Turn mixes into keeps, by halving each one's cuts."""
    step, cuts, words = toss
    for i in range(count):
        bits[i] = draw(key, runs[i])
    while step > 2:
        step //= 2
        for i in range(count):
            slots[i] += u32(step) * u32(bits[i] > cuts[u32(slots[i] + u32(step - 1))])
    for i in range(count):
        slots[i] = words[u32(slots[i] + u32(bits[i] > cuts[slots[i]]))]


@kernel
def _hold(count: int, reroll: int, held: Ints, slots: Ints) -> None:
    """Overrule the keeps of hands already confirmed. A word that throws nothing is the lesser."""
    for i in range(count):
        slots[i] = word = min(slots[i], held[i] if reroll else _THROW_ALL)
        held[i] = word if word < _LEAST_THROW else _THROW_ALL


@kernel
def _reroll(count: int, key: Any, runs: Ints, slots: Ints) -> None:
    """Turn keeps into landings."""
    for i in range(count):
        slots[i] = _landing(slots[i], draw(key, runs[i]))


@kernel
def _draw_relics(count: int, key: Any, cuts: Ints, stride: int, runs: Ints, slots: Ints) -> None:
    """Draw the relic that a clear would earn: each cut passed leads on to the next one's exits."""
    for cut in cuts:
        for i in range(count):
            slots[i] = u32(slots[i] + (u32(stride) if draw(key, runs[i]) > cut else u32(0)))


@kernel
def _next_seat(tail: Any, before: Ints) -> Any:
    """Where a queue's next ticket goes: at its tail, or on a spare page."""
    if tail % u64(_PAGE):
        return tail
    page = before[0]
    before[0], before[page] = before[page], tail
    return page * u64(_PAGE)


@kernel
def _last_page(tail: Any) -> Any:
    return (tail - u64(1)) // u64(_PAGE)


@kernel
def _drop_page(tail: Any, before: Ints) -> Any:
    """Make a queue's last page spare, and return its new tail."""
    page = _last_page(tail)
    tail, before[page], before[0] = before[page], before[0], page
    return tail


@kernel
def _confirm(tickets: Ints, slots: Ints, exit_at: Ints, bins: Ints, tops: Ints) -> None:
    """Put each ticket in the bin of its relic and hand."""
    for i in range(len(tickets)):
        way = exit_at[slots[i]]
        top = tops[way]
        slots[i], tops[way] = top, top + u32(1)
    for i in range(len(tickets)):  # apart, or each move would hold up the next look-up
        bins[slots[i]] = tickets[i]


@kernel
def _join(tickets: Ints, gain: Any, tail: Any, pool: Ints, before: Ints) -> Any:
    """Score the tickets and add them to a queue. Return its new tail."""
    done, count = u64(0), u64(len(tickets))
    while done < count:
        seat = _next_seat(tail, before)
        size = min(count - done, u64(_PAGE) - seat % u64(_PAGE))
        for i in range(size):
            pool[seat + u64(i)] = tickets[done + u64(i)] + gain
        done, tail = done + size, seat + size
    return tail


@kernel
def _empty_bins(
    links: Ints, gains: Ints, arrivals: Ints, bins: Ints, tops: Ints, queues: Queues
) -> None:
    pool, tails, before = queues
    for way in range(len(tops)):
        bottom = way * _BIN
        if tops[way] > bottom:
            relic, hand = divmod(way, len(links))
            place, tickets = arrivals[links[hand], relic], bins[bottom : tops[way]]
            tails[place] = _join(tickets, gains[hand], tails[place], pool, before)
            tops[way] = bottom


@kernel
def _finish(tickets: Ints, stages: int, offset: int, scores: Ints, cleared: Ints) -> None:
    for i in range(len(tickets)):
        ticket = u64(tickets[i])
        row = (ticket & u64(HEAT - 1)) + u64(offset)
        scores[row], cleared[row] = ticket >> u64(HEAT_BITS), stages


@kernel
def _line_up(tickets: Ints, places: int) -> Queues:
    """The queues, with every ticket in the first."""
    count = len(tickets)
    pages = count // _PAGE + min(places, count) + 3  # no queue has two pages part full
    pool, tails = np.empty(pages * _PAGE, tickets.dtype), np.zeros(places, u64)
    before = np.arange(1, pages + 1).astype(u64)
    tails[0] = _join(tickets, u64(0), tails[0], pool, before)
    return pool, tails, before


@kernel
def _play_heat(heat_key: Any, track: Any, steer: Any, toss: Any, queues: Queues) -> None:
    """Play until every ticket is in a queue of runs that are over."""
    stage_of, play_of, sheet_of, sheets, fickle, cuts, links, gains, arrivals = track[1:-2]
    roll_at, exit_at = track[-2:]
    pool, tails, before = queues
    ways = links.shape[1] * arrivals.shape[1]
    bins, tops = np.empty(ways * _BIN, pool.dtype), (np.arange(ways) * _BIN).astype(u32)
    runs, held, slots = np.empty(_PAGE, u32), np.empty(_PAGE, u32), np.empty(_PAGE + 2, u32)
    rows, bits = np.empty(_PAGE, u32), np.empty(_PAGE, u32)
    if steer is not None:
        nodes, flat = np.zeros(HEAT, u32), sheets.reshape(-1)
    for place in range(len(links)):
        if not tails[place]:
            continue
        stage, play = stage_of[place], play_of[place]
        relic_key = roll_key(heat_key, stage, 0, RELIC_ROLL)
        while tails[place]:
            tickets = pool[_last_page(tails[place]) * u64(_PAGE) : tails[place]]
            count = len(tickets)
            _first_roll(roll_key(heat_key, stage, play, 0), tickets, runs, slots)
            if steer is not None:
                _steer(count, sheet_of, sheets[0].size, nodes, runs, rows)
            for reroll in range(sheets.shape[1]):
                if steer is not None:
                    _decide_each(count, flat[reroll * sheets.shape[2] :], rows, roll_at, slots)
                else:
                    _decide(count, sheets[sheet_of[place], reroll], roll_at, slots)
                if toss is not None:
                    toss_key = roll_key(heat_key, stage + TOSS_STAGES, play, reroll)
                    _toss(count, toss_key, toss, runs, bits, slots)
                if fickle[place]:
                    _hold(count, reroll, held, slots)
                _reroll(count, roll_key(heat_key, stage, play, reroll + 1), runs, slots)
            _draw_relics(count, relic_key, cuts[place], len(roll_at), runs, slots)
            if steer is not None:
                _move_on(count, steer, exit_at, runs, slots, nodes)
            _confirm(tickets, slots, exit_at, bins, tops)
            tails[place] = _drop_page(tails[place], before)
        _empty_bins(links[place], gains[place], arrivals, bins, tops, queues)


@kernel
def play_runs(
    seed: Any, first: int, track: Any, steer: Any, toss: Any, scores: Ints, cleared: Ints
) -> None:
    """Play from run number `first`, one run for each entry of `scores` and `cleared`."""
    tickets, over, row = np.arange(HEAT).astype(track.gains.dtype), len(track.links), 0
    while row < len(scores):
        heat_key, number = locate(seed, first + row)
        starters = tickets[number : number + len(scores) - row]
        pool, tails, before = queues = _line_up(starters, over + track.stages + 1)
        _play_heat(heat_key, track, steer, toss, queues)
        for stages, tail in enumerate(tails[over:]):
            while tail:
                finishers = pool[_last_page(tail) * u64(_PAGE) : tail]
                _finish(finishers, stages, row - number, scores, cleared)
                tail = _drop_page(tail, before)
        row += len(starters)

"""From the seed of a run's first stream to the factors by which counters make the others."""

import datetime as dt
import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.daily.calibration.sifting import Dealer, Probe, Shape, dealing, probe_of
from yacht_sim.daily.calibration.trial import Trial
from yacht_sim.daily.recipes.layout import Address, Key, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import (
    MASK,
    MIXES,
    WITH_A_CONSTANT,
    Step,
    apply,
    combined,
    signed,
)

_FEWEST_FACTORS = 128
_PAIRS = 2**21  # of a seed and a factor, that are tried where there are so many factors
_PAIRS_A_CALL = 2**17
_MOST_CARRIED = 24
_DICE_A_PROBE = 12
_PLAINLY = {"add": np.add, "xor": np.bitwise_xor}


class Solution(NamedTuple):
    """Its first stream has the seed that it was solved from, whatever `first` is."""

    seed: int  # an index
    mix: str
    factors: tuple[int, ...]
    first: tuple[int, ...]


class _Round(NamedTuple):
    counters: tuple[int, ...]  # whose factors it solves
    probes: list[tuple[dt.date, Probe]]


@dataclass
class FactorSearch:
    """`seeds` are candidates for each date's first seed, as it stands before the steps `after`."""

    trial: Trial
    seeds: Mapping[dt.date, Ints]
    after: Shape
    dealer: Dealer
    factors: Ints  # to choose from, the likeliest first
    workers: int
    _first_tries: dict[object, Ints] = field(default_factory=dict)

    def solve(self, layout: Layout) -> Iterator[Solution]:
        size, rounds = len(layout.counters), _rounds(self.trial, tuple(self.seeds), layout)
        if rounds is None:
            return
        for mix in islice(MIXES, 2 if size == 1 else 3):
            # Rows of (seed, factors..., first...), with the counters not yet solved at zero.
            rows = self._opening(rounds[0].probes, size)
            for counters, probes in rounds[1:]:
                if not len(rows):
                    break
                for counter in counters[:-1]:
                    rows = self._guessed(rows[:_MOST_CARRIED], mix, counter)
                rows = self._widened(rows, mix, counters[-1], probes[0])
                for date, probe in probes:
                    rows = rows[self._dealing(rows, mix, date, probe, 1)] if len(rows) else rows
                rows = rows[:_MOST_CARRIED]
            for seed, *rest in rows.tolist():
                yield Solution(seed, mix, tuple(rest[:size]), tuple(rest[size:]))

    def _opening(self, probes: list[tuple[dt.date, Probe]], size: int) -> Ints:
        date, probe = probes[0]
        key = date, probe.shots
        if key not in self._first_tries:
            slips = int(len(self.seeds[date]) == 1)
            self._first_tries[key] = dealing(
                self.seeds[date][None], self.after, self.dealer, probe, slips
            )
        rows = np.zeros((len(self._first_tries[key]), 1 + 2 * size), np.int64)
        rows[:, 0] = self._first_tries[key]
        return rows

    def _guessed(self, rows: Ints, mix: str, counter: int) -> Ints:
        """Each row with each likely factor, for a counter that no dice show by itself."""
        factors, size = self.factors[: math.isqrt(_PAIRS // len(rows))], rows.shape[1] // 2
        guesses = np.array([*product(factors, _starts(mix))])
        wider = np.tile(rows, (len(guesses), 1))
        wider[:, [1 + counter, 1 + size + counter]] = guesses.repeat(len(rows), axis=0)
        return wider

    def _widened(self, rows: Ints, mix: str, counter: int, first: tuple[dt.date, Probe]) -> Ints:
        """Each row with each factor for one more counter that deals the first few of its dice."""
        (date, whole), size = first, rows.shape[1] // 2
        shots = whole.shots[:5]
        probe = Probe(whole.keys[: shots[-1][0] + 1], shots)
        factors = self.factors[: max(_FEWEST_FACTORS, _PAIRS // len(rows))]
        slips, found = int(len(rows) * len(factors) < 2**13 and len(shots) == 5), []
        for one in _starts(mix):
            fresh, op = not rows[:, 1:].any(), MIXES[mix][0]
            counts = tuple(key[counter] for key in probe.keys)
            known = len(rows), int(rows[:, 0].sum()), date, counts, shots, op, one
            if not fresh or known not in self._first_tries:
                pairs = self._pairs(rows, factors, mix, counter, one, date, probe, slips)
                if fresh:
                    self._first_tries[known] = pairs
            pairs = self._first_tries[known] if fresh else pairs
            wider = rows[pairs[:, 1]]
            wider[:, 1 + counter], wider[:, 1 + size + counter] = factors[pairs[:, 0]], one
            found.append(np.column_stack([pairs[:, 0], wider]))
        ranked = np.concatenate(found)
        return ranked[np.argsort(ranked[:, 0], kind="stable"), 1:]

    def _pairs(
        self,
        rows: Ints,
        factors: Ints,
        mix: str,
        counter: int,
        one: int,
        date: dt.date,
        probe: Probe,
        slips: int,
    ) -> Ints:
        """The (factor, row) that deal the probe."""
        size, step = rows.shape[1] // 2, max(1, _PAIRS_A_CALL // len(rows))
        seeds = self.seeds[date][rows[:, 0]]
        columns: list[Any] = [column if column.any() else 0 for column in rows[:, 1:].T]
        columns[size + counter] = one

        def tried(low: int) -> Ints:
            some = [*columns[:counter], factors[low : low + step, None], *columns[counter + 1 :]]
            table = np.empty((len(probe.keys), len(some[counter]), len(rows)), np.int64)
            for key, row in zip(probe.keys, table, strict=True):
                _mix_in(seeds, mix, some[:size], some[size:], key, row)
            hits = self._sift(table.reshape(len(table), -1), mix, probe, slips)
            return np.column_stack(np.divmod(hits + low * len(rows), len(rows)))

        chunks = range(0, len(factors), step)
        return np.concatenate(list(run_jobs(tried, chunks, self.workers if chunks[3:] else 1)))

    def _dealing(self, rows: Ints, mix: str, date: dt.date, probe: Probe, slips: int) -> Ints:
        size, seeds = rows.shape[1] // 2, self.seeds[date][rows[:, 0]]
        factors, first = list(rows[:, 1 : 1 + size].T), list(rows[:, 1 + size :].T)
        table = np.empty((len(probe.keys), len(rows)), np.int64)
        for key, row in zip(probe.keys, table, strict=True):
            _mix_in(seeds, mix, factors, first, key, row)
        return self._sift(table, mix, probe, slips)

    def _sift(self, table: Ints, mix: str, probe: Probe, slips: int) -> Ints:
        signs = (Step("signed"),) * (MIXES[mix][0] == "xor")
        return dealing(table, signs + self.after, self.dealer, probe, slips)


def _starts(mix: str) -> tuple[int, ...]:
    """Where a counter may start, as far as the steps between its streams can tell."""
    return (0, 1) if mix == "xor-counters" else (0,)


def _mix_in(
    seeds: Ints, mix: str, factors: Sequence[Any], first: Sequence[Any], key: Key, into: Ints
) -> None:
    """The seeds of the stream `key`, from those of the first. A xor is still to be signed."""
    meet, combine = (_PLAINLY[name] for name in MIXES[mix])
    counts = zip(factors, first, key, strict=True)
    terms = [k * (n + one) ^ k * one if np.any(one) else k * n for k, one, n in counts if n]
    meet(seeds, functools.reduce(combine, terms) if terms else 0, out=into)


@functools.lru_cache(maxsize=256)
def _rounds(trial: Trial, dates: tuple[dt.date, ...], layout: Layout) -> list[_Round] | None:
    """The first stream, then each counter with the dice that need no counter solved after it.

    Two share a round if neither moved without the other. None if some counter never moved, or
    two always had the same count.
    """
    dice, size = {date: trial.dice_of(date, layout) for date in dates}, len(layout.counters)
    rounds: list[_Round] = []
    unsolved = tuple(range(size))
    while unsolved:
        choices: dict[tuple[int, ...], list[tuple[dt.date, Address]]] = {}
        for date, some in dice.items():
            for address in some:
                moved = tuple(counter for counter in unsolved if address.key[counter])
                if bool(moved) == bool(rounds) and len(moved) <= 2:
                    choices.setdefault(moved, []).append((date, address))
        if not choices:
            return None
        moved = min(choices, key=lambda some: (len(some), -len(choices[some])))
        if moved[1:] and all(key[moved[0]] == key[moved[1]] for _, (key, _) in choices[moved]):
            return None
        rounds.append(_Round(moved, _probes(choices[moved], dice)))
        unsolved = tuple(counter for counter in unsolved if counter not in moved)
    return rounds


def _probes(
    places: list[tuple[dt.date, Address]], dice: Mapping[dt.date, Mapping[Address, int]]
) -> list[tuple[dt.date, Probe]]:
    """A few probes, the first of which starts with a whole roll if there is one."""
    whole = next((n for n, (_, (_, draw)) in enumerate(places) if draw == 4), 4)
    whole = whole - 4 if places[max(whole - 4, 0)][1].draw == 0 and whole >= 4 else 0
    probes = []
    for date in dict.fromkeys(date for date, _ in places[whole:] + places):
        addresses = [address for day, address in places[whole:] + places[:whole] if day == date]
        for low in range(0, min(len(addresses), 3 * _DICE_A_PROBE), _DICE_A_PROBE):
            some = addresses[low : low + _DICE_A_PROBE]
            probes.append((date, probe_of((address, dice[date][address]) for address in some)))
    return probes


def reseeded(opening: Recipe, at: int, found: Solution) -> Recipe:
    """The recipe that mixes the counters in before its step `at`, with the same first seed."""
    before, after = list(opening.steps[:at]), opening.steps[at:]
    name, factors = MIXES[found.mix][0], found.factors
    constant = before.pop().constant if before and before[-1].name == name else 0
    undo = WITH_A_CONSTANT[name]

    @functools.cache
    def left(first: tuple[int, ...]) -> int:
        opening = combined(found.mix, (k * one for k, one in zip(factors, first, strict=True)))
        return int(constant - opening if name == "add" else undo(constant, opening) & MASK)

    # An added constant may be just the counters, starting from 1.
    starts = product((0, 1), repeat=len(factors)) if name == "add" else [found.first]
    first = next((one for one in starts if not signed(left(one))), found.first)
    before += [Step(name, left(first))] if signed(left(first)) else []
    if opening.date is None:  # a bare seed takes the constant in
        opening, before = replace(opening, number=apply(before, opening.number) & MASK), []
    return replace(opening, steps=(*before, Step(found.mix), *after), factors=factors, first=first)

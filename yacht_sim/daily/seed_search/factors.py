"""From the seed of a run's first stream to the factors by which counters make the others.

If the seed is `first + 7919 * stage + 31 * play`, the dice of a second play in the first stage
depend on the 31 alone. So the factors are tried one counter at a time, each on such dice.
"""

import datetime as dt
import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any, TypeAlias

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.daily.recipes.layout import Address, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.steps import MASK, MIXES, Step, Steps, apply, combined, signed
from yacht_sim.daily.seed_search.bulk import Probe, Roller, dealing, probe_of
from yacht_sim.daily.seed_search.groups import unique
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.daily.seed_search.search_input import Fit, Trial

# The counters to solve next, and dice that depend on no other that is still unsolved.
Round: TypeAlias = tuple[tuple[int, ...], list[tuple[dt.date, Probe]]]

_FEWEST_FACTORS = 128
_PAIRS = 2**21  # of a seed and a factor, that are tried where there are so many factors
_PAIRS_A_CALL = 2**17
_MOST_CARRIED = 24
_DICE_A_PROBE = 12
_UFUNCS = {"add": np.add, "xor": np.bitwise_xor}


def likely_factors(prior: Prior, first: Sequence[int], count: int) -> Ints:
    """The likeliest first, and then every number below `count`."""
    listed = sorted((n for group in prior.factors for n in group.choices), key=prior.factor)
    in_page = prior.clues.numbers[: 3000 if count else 200]
    known = unique(n for n in (*first, *listed, *in_page) if abs(n) <= MASK)
    return np.append(known, np.delete(np.arange(1, count), [n - 1 for n in known if 0 < n < count]))


@dataclass
class FactorSearch:
    """`seeds` may be each date's first seed, as it stands before the steps `after`.

    A table of guesses has rows of (the seed's index, each counter's factor, each one's start).
    """

    trial: Trial
    seeds: Mapping[dt.date, Ints]
    after: Steps
    roller: Roller
    factors: Ints  # to choose from
    _known: dict[object, Ints] = field(default_factory=dict)

    def fits(self, layouts: Sequence[Layout], recipe_of: Callable[[int], Recipe]) -> Iterator[Fit]:
        """`recipe_of` an index makes that first seed, and ends with the steps `after`."""
        for layout in layouts:
            size, rounds = layout.key_size, _rounds(self.trial, tuple(self.seeds), layout)
            for mix in islice(MIXES, 2 if size == 1 else 3) if rounds else ():
                for seed, *rest in self._solved(rounds, mix, size).tolist():
                    recipe, factors, first = recipe_of(seed), rest[:size], rest[size:]
                    whole = _reseeded(recipe, len(self.after), mix, factors, first)
                    yield from self.trial.fits(whole, [layout])

    def _solved(self, rounds: list[Round], mix: str, size: int) -> Ints:
        (date, probe), *_ = rounds[0][1]
        if (key := (date, probe.dice)) not in self._known:
            seeds = self.seeds[date]
            self._known[key] = dealing(seeds[None], self.after, self.roller, probe, len(seeds) == 1)
        rows: Ints = np.zeros((len(self._known[key]), 1 + 2 * size), np.int64, order="F")
        rows[:, 0] = self._known[key]
        for (*guessed, counter), probes in rounds[1:]:
            if not len(rows):
                break
            for other in guessed:
                rows = self._guessing(rows[:_MOST_CARRIED], mix, other)
            rows = self._solving(rows, mix, counter, *probes[0])
            for date, probe in probes:
                seeds = self.seeds[date][rows[:, 0]]
                rows = rows[self._dealing(seeds, list(rows[:, 1:].T), mix, probe, 1)]
            rows = rows[:_MOST_CARRIED]
        return rows

    def _guessing(self, rows: Ints, mix: str, counter: int) -> Ints:
        """Each row with each likely factor, for a counter that no dice show by itself."""
        factors, size = self.factors[: math.isqrt(_PAIRS // len(rows))], rows.shape[1] // 2
        guesses = np.array([*product(factors, _starts(mix))])
        wider = np.tile(rows, (len(guesses), 1))
        wider[:, [1 + counter, 1 + size + counter]] = guesses.repeat(len(rows), axis=0)
        return wider

    def _solving(self, rows: Ints, mix: str, counter: int, date: dt.date, whole: Probe) -> Ints:
        """Each row with each factor for one more counter that deals the first five of its dice."""
        dice, size, found = whole.dice[:5], rows.shape[1] // 2, []
        probe = Probe(whole.keys[: dice[-1][0] + 1], dice)
        factors = self.factors[: max(_FEWEST_FACTORS, _PAIRS // len(rows))]
        slips = len(rows) * len(factors) < 2**13 and len(dice) == 5  # where chance leaves few
        step = max(1, _PAIRS_A_CALL // len(rows))
        columns: list[Any] = [column if column.any() else 0 for column in rows[:, 1:].T]
        # Layouts differ in counters that are not yet solved, and often in nothing else.
        moved = [n for n in range(size) if n == counter or np.any(columns[n])]
        solved = [0, *(1 + n + at for n in moved for at in (0, size))]
        seeds, known = self.seeds[date][rows[:, 0]], rows[:_MOST_CARRIED, solved].tobytes()
        counts = (*((*(key[n] for n in moved),) for key in probe.keys), moved.index(counter))

        def tried(low: int) -> Ints:
            some = [*columns[:counter], factors[low : low + step, None], *columns[counter + 1 :]]
            return self._dealing(seeds, some, mix, probe, slips) + low * len(rows)

        for start in _starts(mix):
            columns[size + counter], lows = start, range(0, len(factors), step)
            key = len(rows), known, date, counts, dice, MIXES[mix][: len(moved)], start
            if key not in self._known:
                workers = self.trial.workers if lows[3:] else 1
                self._known[key] = np.concatenate([*run_jobs(tried, lows, workers)])
            factor, row = np.divmod(self._known[key], len(rows))
            wider = rows[row]
            wider[:, 1 + counter], wider[:, 1 + size + counter] = factors[factor], start
            found.append(np.column_stack([factor, wider]))
        ranked = np.concatenate(found)
        return ranked[np.argsort(ranked[:, 0], kind="stable"), 1:]

    def _dealing(self, seeds: Ints, columns: list[Any], mix: str, probe: Probe, slips: int) -> Ints:
        """Which guesses deal the probe, once their columns are broadcast together and flattened."""
        (meet, combine), size = (_UFUNCS[name] for name in MIXES[mix]), len(columns) // 2
        shape = np.broadcast_shapes(seeds.shape, *map(np.shape, columns))
        table = np.empty((len(probe.keys), *shape), np.int64)
        for key, row in zip(probe.keys, table, strict=True):
            counts = zip(columns[:size], columns[size:], key, strict=True)
            terms = [k * (n + one) ^ k * one if np.any(one) else k * n for k, one, n in counts if n]
            meet(seeds, functools.reduce(combine, terms) if terms else 0, out=row)
        steps = (Step("signed"),) * (MIXES[mix][0] == "xor") + self.after
        flat = table.reshape(len(table), math.prod(shape))
        return dealing(flat, steps, self.roller, probe, slips)


def _starts(mix: str) -> tuple[int, ...]:
    """Where a counter may start, as far as the steps between its streams can tell."""
    return (0, 1) if mix == "xor-counters" else (0,)


@functools.lru_cache(maxsize=256)
def _rounds(trial: Trial, dates: tuple[dt.date, ...], layout: Layout) -> list[Round]:
    """The first stream, and then each counter. Two share a round if neither moved alone.

    There are none if some counter never moved, or two always had the same count.
    """
    dice = {date: trial.dice_of(date, layout) for date in dates}
    rounds, unsolved = list[Round](), tuple(range(layout.key_size))
    while unsolved:
        choices: dict[tuple[int, ...], list[tuple[dt.date, Address]]] = {}
        for date, address in [(day, address) for day in dates for address in dice[day]]:
            moved = tuple(counter for counter in unsolved if address.key[counter])
            if bool(moved) == bool(rounds) and len(moved) <= 2:
                choices.setdefault(moved, []).append((date, address))
        if not choices:
            return []
        moved = min(choices, key=lambda some: (len(some), -len(choices[some])))
        if moved[1:] and all(key[moved[0]] == key[moved[1]] for _, (key, _) in choices[moved]):
            return []
        rounds.append((moved, _probes(choices[moved], dice)))
        unsolved = tuple(counter for counter in unsolved if counter not in moved)
    return rounds


def _probes(
    places: list[tuple[dt.date, Address]], dice: Mapping[dt.date, Mapping[Address, int]]
) -> list[tuple[dt.date, Probe]]:
    """A few probes, the first of which starts with a whole roll if there is one."""
    draws = [address.draw for _, address in places]
    whole = next((n for n in range(len(draws) - 4) if (draws[n], draws[n + 4]) == (0, 4)), 0)
    places, probes = places[whole:] + places[:whole], []
    for date in unique(day for day, _ in places):
        some = [(address, dice[date][address]) for day, address in places if day == date]
        lows = range(0, len(some), _DICE_A_PROBE)[:3]
        probes += [(date, probe_of(some[low : low + _DICE_A_PROBE])) for low in lows]
    return probes


def _reseeded(recipe: Recipe, last: int, mix: str, factors: list[int], first: Any) -> Recipe:
    """With the counters mixed in before its `last` few steps, and the same first seed."""
    at, name = len(recipe.steps) - last, MIXES[mix][0]
    before, after = list(recipe.steps[:at]), recipe.steps[at:]
    constant = before.pop().constant if before and before[-1].name == name else 0

    def left(first: Sequence[int]) -> int:
        given = combined(mix, (k * one for k, one in zip(factors, first, strict=True)))
        return int(constant - given if name == "add" else (constant ^ given) & MASK)

    # An added constant may be just the counters, starting from 1.
    starts = product((0, 1), repeat=len(factors)) if name == "add" else ()
    first = next((one for one in starts if not signed(left(one))), tuple(first))
    before += [Step(name, left(first))] if signed(left(first)) else []
    if recipe.date is None:  # a bare seed takes the constant in
        recipe, before = replace(recipe, number=apply(before, recipe.number) & MASK), []
    return replace(recipe, steps=(*before, Step(mix), *after), factors=tuple(factors), first=first)

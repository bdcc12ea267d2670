"""Trying boxes of the catalogue on first rolls, which come alike under nearly every layout.

What passes is an *opening*: a recipe that deals them, of which the reseeding may still be unknown.
"""

import datetime as dt
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.calibration import sifting
from yacht_sim.daily.calibration.catalogue import NO_CONSTANT, NO_TAIL, Box, Tier
from yacht_sim.daily.calibration.sifting import OWN, Probe, probe_of
from yacht_sim.daily.calibration.trial import Trial
from yacht_sim.daily.calibration.vocabulary import Tail
from yacht_sim.daily.sources.hashes import NO_HASH, UNHASHED_TEXT
from yacht_sim.daily.sources.layout import LAYOUTS, Address, Key
from yacht_sim.daily.sources.recipe import Recipe, counters_text
from yacht_sim.daily.sources.spellings import Spelling
from yacht_sim.daily.sources.steps import Step

_SECONDS_A_JOB = 0.03
_WORDS_A_CALL = 2**17
_DICE_IN_A_SECOND_PROBE = 10
_MOST_FROM_A_JOB = 40
_SALT, _DATE, _TAIL, _CONSTANT, _SHAPE, _DEALER = range(6)  # the columns of a table of survivors


class Opening(NamedTuple):
    recipe: Recipe
    each_die: bool = False
    factors: tuple[int, ...] = ()  # that its counters are likely to have


class _Job(NamedTuple):
    boxes: list[Box]  # with the same texts, which are hashed once
    hash: str
    heads: range  # of salts, and within each the dates


@dataclass
class Sifter:
    """With `alone`, the anchor's date is tried by itself, and one of its dice may be wrong.

    With a `stream`, its dice stand for the first stream of the anchor's date.
    """

    trial: Trial
    workers: int
    alone: bool = False
    stream: tuple[int, ...] = ()

    def openings(self, boxes: Sequence[Box]) -> list[Opening]:
        """Plainest first."""
        jobs = list(_jobs(boxes))
        found = self._run(jobs[0]) if jobs else []  # any compiling happens where Ctrl-C reaches
        with progress("Trying recipes", len(jobs)) as advance:
            for some in run_jobs(self._run, jobs[1:], self.workers):
                found += some
                advance(1)
        return sorted(found, key=lambda opening: self.trial.plainness.oddity(opening.recipe))

    def _run(self, job: _Job) -> list[Opening]:
        texts, date = job.boxes[0], self.trial.anchor.date
        salt, spelling = np.divmod(np.array(job.heads), len(texts.dates.choices))
        heads = np.column_stack([salt, spelling, 0 * salt])
        keys = self._first_roll(date, texts.tails.each_die, self._shots).keys
        words = _words(texts, job.hash, date, keys, heads, every_tail=True)
        found = []
        for box in job.boxes:
            survivors = np.concatenate(list(self._sift(box, job.hash, words, heads)))
            survivors = self._confirmed(box, job.hash, survivors)
            found += [_opening(box, job.hash, row) for row in survivors[:_MOST_FROM_A_JOB].tolist()]
        return found

    @property
    def _shots(self) -> int:
        return 5 if self.alone else 4  # the fifth die is cheaper to try on just the survivors

    def _sift(self, box: Box, hashing: str, words: Ints, heads: Ints) -> Iterator[Ints]:
        each_die = box.tails.each_die or box.constants.each_die
        probe = self._first_roll(self.trial.anchor.date, each_die, self._shots)
        count, constants = words.shape[1], _constants(box.constants)
        step = max(1, _WORDS_A_CALL // count)
        for low in range(0, len(constants), step):
            some, own, tiled = constants[low : low + step], None, words
            if box.constants is not NO_CONSTANT:
                own = _own(box, some.repeat(count), probe.keys)
                tiled = np.broadcast_to(np.tile(words, len(some)), own.shape)
            found = _sifted(box, hashing, tiled, own, probe, int(self.alone))
            constant, word = np.divmod(found[:, 0], count)
            tail, head = np.divmod(word, len(heads))
            yield np.column_stack([heads[head, :2], tail, low + constant, found[:, 1:]])

    def _confirmed(self, box: Box, hashing: str, survivors: Ints) -> Ints:
        """Those that deal the other dates' first rolls or, with no other, the next dice."""
        anchor, *others = self.trial.first_rolls
        others = [] if self.alone else others[:2]
        each_die = box.tails.each_die or box.constants.each_die

        def passing(rows: Ints, date: dt.date, probe: Probe, slips: int) -> Ints:
            if not len(rows):
                return rows
            words = _words(box, hashing, date, probe.keys, rows[:, :3], every_tail=False)
            own = _own(box, _constants(box.constants)[rows[:, _CONSTANT]], probe.keys)
            found = _sifted(
                box, hashing, np.broadcast_to(words, own.shape), own, probe, slips, rows
            )
            return rows[found[:, 0]]

        if self.stream:
            dice = ((Address((), draw), face) for draw, face in enumerate(self.stream))
            survivors = passing(survivors, anchor, probe_of(dice), 0)
        for date in others:
            probe = self._first_roll(date, each_die, 5)
            survivors = passing(survivors, date, probe, int(len(others) > 1))
        exact = passing(survivors, anchor, self._first_roll(anchor, each_die, 5), 0)
        if others or self.stream or box.constants.each_die:
            return exact
        sizes = np.array([len(tail.labels) for tail in box.tails.choices])
        found = [
            passing(rows[sizes[rows[:, _TAIL]] == size], anchor, probe, slips)
            for size, probe in self._next_dice[each_die]
            for rows, slips in ((survivors, 0), (exact, 1))
        ]
        # Counters may be mixed into the seed of any of these, by factors that are not yet known.
        found += [exact] if box.tails is NO_TAIL and self.alone else []
        rows = np.concatenate(found)
        return rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]

    def _first_roll(self, date: dt.date, each_die: bool, count: int) -> Probe:
        faces = enumerate(self.trial.first_rolls[date][:count])
        return probe_of((Address((n,), 0) if each_die else Address((), n), f) for n, f in faces)

    @functools.cached_property
    def _next_dice(self) -> dict[bool, set[tuple[int, Probe]]]:
        """The dice after the first roll, as each layout with so many counters places them."""
        probes: dict[bool, set[tuple[int, Probe]]] = {False: set(), True: set()}
        for layout in LAYOUTS:
            dice = self.trial.dice_of(self.trial.anchor.date, layout).items()
            probe = probe_of(islice(dice, 5, 5 + _DICE_IN_A_SECOND_PROBE))
            probes["die" in layout.counters].add((len(layout.counters), probe))
        return probes


def _jobs(boxes: Sequence[Box]) -> Iterator[_Job]:
    def texts(box: Box) -> list[int]:
        return [id(tier) for tier in box[:4]]

    for _, alike in groupby(sorted(boxes, key=texts), texts):
        group = list(alike)
        box, each = group[0], sum(box.sift_nanoseconds for box in group)
        each = (each + box.hash_nanoseconds) / len(box.hashes.choices) / 1e9
        size = max(1, min(int(_SECONDS_A_JOB / each), 4 * _WORDS_A_CALL // len(box.tails.choices)))
        heads = range(len(box.dates.choices) * len(box.salts.choices))
        for hashing in box.hashes.choices:
            yield from (_Job(group, hashing, heads[low : low + size]) for low in heads[::size])


def _words(
    box: Box, hashing: str, date: dt.date, keys: Sequence[Key], rows: Ints, *, every_tail: bool
) -> Ints:
    """[stream, word] for rows of (salt, date, tail). Without tails, one stream serves for all."""
    if hashing == NO_HASH:
        return _date_numbers(box.dates, date)[None, rows[:, _DATE]]
    (prefixes, suffixes), dates = _salt_tables(box.salts), _date_table(box.dates, date)
    tails = [
        _tail_table(box.tails, key) for key in ([()] if box.tails is NO_TAIL else keys or [()])
    ]
    if every_tail:
        heads = sifting.joined_texts(prefixes, dates, suffixes, sifting.NO_TEXT, rows)
        return np.array([sifting.hashed(hashing, heads, table) for table in tails])
    texts = (sifting.joined_texts(prefixes, dates, suffixes, table, rows) for table in tails)
    return np.array([sifting.hashed(hashing, table) for table in texts])


def _own(box: Box, constants: Ints, keys: Sequence[Key]) -> Ints:
    """[stream, word]: the constant that each word takes in each stream."""
    tier = box.constants
    times = [key[-1] + tier.first if tier.each_die else 1 for key in keys] or [1]
    return np.multiply.outer(times, constants)


def _sifted(
    box: Box,
    hashing: str,
    words: Ints,
    own: Ints | None,
    probe: Probe,
    slips: int,
    survivors: Ints | None = None,
) -> Ints:
    shapes, dealers = tuple(box.shapes.choices), tuple(box.dealers.choices)
    pairs = sifting.NO_PAIRS if survivors is None else survivors[:, _SHAPE:]
    packed = hashing == UNHASHED_TEXT
    shapes = ((),) if packed else shapes
    return sifting.sift(words, shapes, dealers, probe, slips, own=own, pairs=pairs, packed=packed)


def _opening(box: Box, hashing: str, row: list[int]) -> Opening:
    tier, tail = box.constants, box.tails.choices[row[_TAIL]]
    constant, (prefix, suffix) = tier.choices[row[_CONSTANT]], box.salts.choices[row[_SALT]]
    in_first_seed = constant * (tier.first if tier.each_die else 1)
    steps = tuple(
        Step(name, in_first_seed if given == OWN else given)
        for name, given in box.shapes.choices[row[_SHAPE]]
        if given != OWN or in_first_seed
    )
    recipe = Recipe(
        box.dates.choices[row[_DATE]],
        hashing,
        *box.dealers.choices[row[_DEALER]],
        prefix=prefix,
        suffix=suffix,
        steps=steps,
        labels=tail.labels,
        first=tail.first,
    )
    return Opening(recipe, box.tails.each_die or tier.each_die, (constant,) * bool(constant))


@functools.lru_cache(maxsize=32)
def _constants(tier: Tier[int]) -> Ints:
    return np.fromiter(tier.choices, np.int64)


@functools.lru_cache(maxsize=32)
def _salt_tables(tier: Tier[tuple[str, str]]) -> tuple[Ints, Ints]:
    prefixes, suffixes = zip(*tier.choices, strict=True)
    return sifting.text_table(prefixes), sifting.text_table(suffixes)


@functools.lru_cache(maxsize=64)
def _date_table(tier: Tier[Spelling], date: dt.date) -> Ints:
    return sifting.text_table([spelling.spell(date) for spelling in tier.choices])


@functools.lru_cache(maxsize=64)
def _date_numbers(tier: Tier[Spelling], date: dt.date) -> Ints:
    return np.array([int(spelling.spell(date)) for spelling in tier.choices])


@functools.lru_cache(maxsize=2048)
def _tail_table(tier: Tier[Tail], key: Key) -> Ints:
    """The key is that of the innermost counters; any others are at their start."""
    keys = {size: ((0,) * size + key)[len(key) :] for size in range(5)}
    return sifting.text_table(
        [counters_text(labels, first, keys[len(labels)]) for labels, first in tier.choices]
    )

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
from yacht_sim.daily.calibration.catalogue import Box
from yacht_sim.daily.calibration.seed_tiers import NO_CONSTANT
from yacht_sim.daily.calibration.sifting import OWN, Dealer, Probe, Shape, probe_of
from yacht_sim.daily.calibration.text_tiers import NO_TAIL
from yacht_sim.daily.calibration.tiers import Tier
from yacht_sim.daily.calibration.trial import Trial
from yacht_sim.daily.calibration.vocabulary import Tail
from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import LAYOUTS, Address, Key
from yacht_sim.daily.recipes.recipe import Recipe, counters_text
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import UNSIGNED, Step

_SECONDS_A_JOB = 0.1
_WORDS_A_JOB = 2**19
_DICE_IN_A_SECOND_PROBE = 8
_MOST_FROM_A_JOB = 40
# The columns of a table of survivors.
_SALT, _DATE, _TAIL, _OFFSET, _FACTOR, _FIRST, _SHAPE, _DEALER = range(8)


class Opening(NamedTuple):
    recipe: Recipe
    each_die: bool = False
    factors: tuple[int, ...] = ()  # that its counters are likely to have
    later_dice: tuple[Recipe, ...] = ()  # of the first roll, if a factor gives each its own seed

    def first_roll(self, date: dt.date) -> list[int]:
        """Unless labels give each die its own seed."""
        streams = (((), 1 if self.later_dice else 5),)
        recipes = self.recipe, *self.later_dice
        return [face for one in recipes for face in one.faces(one.outputs(date, streams)).tolist()]


class _Batch:
    """Boxes with the same texts, which are hashed once. It numbers their shapes and dealers."""

    def __init__(self, boxes: list[Box]) -> None:
        shapes, dealers = dict[Shape, int](), dict[Dealer, int]()
        self.boxes = [
            (
                box,
                np.array([shapes.setdefault(one, len(shapes)) for one in box.shapes.choices]),
                np.array([dealers.setdefault(one, len(dealers)) for one in box.dealers.choices]),
            )
            for box in boxes
        ]
        self.shapes, self.dealers = tuple(shapes), tuple(dealers)


@dataclass(frozen=True)
class _Job:
    batch: _Batch
    hash: str
    heads: range  # of salts, and within each the dates

    @property
    def texts(self) -> Box:
        return self.batch.boxes[0][0]

    @property
    def each_die(self) -> bool:
        return self.texts.tails.each_die or self.texts.constants.each_die

    def words(self, date: dt.date, keys: Sequence[Key], rows: Ints, *, every_tail: bool) -> Ints:
        """[stream, word] for rows of (salt, date, tail). With no tails, streams are alike."""
        hashed = self._hashed(date, keys, rows, every_tail)
        return hashed.repeat(len(keys) // len(hashed), axis=0)

    def _hashed(self, date: dt.date, keys: Sequence[Key], rows: Ints, every_tail: bool) -> Ints:
        box = self.texts
        if self.hash == NO_HASH:
            return _date_numbers(box.dates, date)[None, rows[:, _DATE]]
        (prefixes, suffixes), dates = _salt_tables(box.salts), _date_table(box.dates, date)
        tails = [_tail_table(box.tails, key) for key in ([()] if box.tails is NO_TAIL else keys)]
        if every_tail:
            heads = sifting.joined_texts(prefixes, dates, suffixes, sifting.NO_TEXT, rows)
            return np.array([sifting.hashed(self.hash, heads, table) for table in tails])
        texts = (sifting.joined_texts(prefixes, dates, suffixes, table, rows) for table in tails)
        return np.array([sifting.hashed(self.hash, table) for table in texts])

    def own(self, constants: Ints, keys: Sequence[Key]) -> Ints:
        """[stream, word]: the constant that each word takes in each stream."""
        tier, (offset, factor, first) = self.texts.constants, constants.T
        if not tier.each_die:
            return np.repeat([offset], len(keys), axis=0)
        dice = np.array([factor * (key[-1] + first) for key in keys])
        return np.asarray(offset + dice if tier.joins == "add" else offset ^ dice)

    def passing(self, rows: Ints, date: dt.date, probe: Probe, slips: int) -> Ints:
        """The survivors that deal these dice too."""
        if not (len(rows) and probe.shots):
            return rows
        own = self.own(rows[:, _OFFSET:_SHAPE], probe.keys)
        words = self.words(date, probe.keys, rows[:, :3], every_tail=False)
        found = sifting.sift(
            words,
            self.batch.shapes,
            self.batch.dealers,
            probe,
            slips,
            own=own,
            pairs=rows[:, _SHAPE:],
            packed=self.hash == UNHASHED_TEXT,
        )
        return rows[found[:, 0]]

    def opening(self, row: list[int]) -> Opening:
        dice = range(5 if self.texts.constants.each_die else 1)
        first, *later = (self._recipe(row, die) for die in dice)
        return Opening(first, self.each_die, tuple(filter(None, row[_OFFSET:_FIRST])), (*later,))

    def _recipe(self, row: list[int], die: int) -> Recipe:
        box, constants = self.texts, np.array([row[_OFFSET:_SHAPE]])
        tail, (prefix, suffix) = box.tails.choices[row[_TAIL]], box.salts.choices[row[_SALT]]
        in_the_seed = self.own(constants, [(die,)]).item()
        steps = tuple(
            Step(name, in_the_seed if given == OWN else given)
            for name, given in self.batch.shapes[row[_SHAPE]]
            if given != OWN or in_the_seed
        )
        return Recipe(
            box.dates.choices[row[_DATE]],
            self.hash,
            *self.batch.dealers[row[_DEALER]],
            prefix=prefix,
            suffix=suffix,
            steps=steps or UNSIGNED * (self.hash not in (NO_HASH, *UNCUT.values())),
            labels=tail.labels,
            first=tail.first,
        )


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
        return sorted(
            dict.fromkeys(found), key=lambda opening: self.trial.plainness.oddity(opening.recipe)
        )

    def _run(self, job: _Job) -> list[Opening]:
        numbers = np.arange(job.heads.start, job.heads.stop)
        salt, spelling = np.divmod(numbers, len(job.texts.dates.choices))
        heads, date = np.column_stack([salt, spelling, 0 * salt]), self.trial.anchor.date
        probe = self._first_roll(date, job.each_die)
        words = job.words(date, probe.keys, heads, every_tail=True)
        found = np.concatenate([self._sift(job, *box, probe, words) for box in job.batch.boxes])
        tail, head = np.divmod(found[:, 0], len(heads))
        survivors = self._confirmed(job, np.column_stack([heads[head, :2], tail, found[:, 1:]]))
        return [job.opening(row) for row in survivors[:_MOST_FROM_A_JOB].tolist()]

    def _sift(
        self, job: _Job, box: Box, shape_of: Ints, dealer_of: Ints, probe: Probe, words: Ints
    ) -> Ints:
        """Rows of survivors, but with the word's number in place of its salt, date and tail."""
        shapes, dealers = tuple(box.shapes.choices), tuple(box.dealers.choices)
        constants, packed = np.asarray(box.constants.choices), job.hash == UNHASHED_TEXT
        own = None if box.constants is NO_CONSTANT else job.own(constants, probe.keys)
        found = sifting.sift(words, shapes, dealers, probe, self.alone, own=own, packed=packed)
        constant, word = np.divmod(found[:, 0], words.shape[1])
        rows = np.empty((len(found), 6), np.int64)
        rows[:, 0], rows[:, 1:4] = word, constants[constant]
        rows[:, 4], rows[:, 5] = shape_of[found[:, 1]], dealer_of[found[:, 2]]
        return rows

    def _confirmed(self, job: _Job, survivors: Ints) -> Ints:
        """Those that deal the other dates' first rolls or, with no other, the next dice."""
        anchor, *others = self.trial.first_rolls
        others = [] if self.alone else others[:2]
        if self.stream:
            dice = ((Address((), draw), face) for draw, face in enumerate(self.stream))
            survivors = job.passing(survivors, anchor, probe_of(dice), 0)
        for date in others:
            probe = self._first_roll(date, job.each_die)
            survivors = job.passing(survivors, date, probe, len(others) - 1)
        exact = survivors
        if self.alone:  # only then did the sift allow a slip
            exact = job.passing(survivors, anchor, self._first_roll(anchor, job.each_die), 0)
        if others or self.stream or job.texts.constants.each_die or not len(survivors):
            return exact
        sizes = np.array([len(tail.labels) for tail in job.texts.tails.choices])
        found = [
            job.passing(of_size, anchor, probe, slips)
            for rows, slips in [(exact, 1), *[(survivors, 0)] * self.alone]
            for size, probes in self._next_dice[job.each_die].items()
            if len(of_size := rows[sizes[rows[:, _TAIL]] == size])
            for probe in probes
        ]
        # Counters may be mixed into the seed of any of these, by factors that are not yet known.
        rows = np.concatenate([*found, exact[: None if self.alone and not sizes.any() else 0]])
        return rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]

    def _first_roll(self, date: dt.date, each_die: bool) -> Probe:
        return _roll_probe(self.trial.first_rolls[date], each_die)

    @functools.cached_property
    def _next_dice(self) -> dict[bool, dict[int, dict[Probe, None]]]:
        """The dice after the first roll, as each layout with so many counters places them."""
        probes: dict[bool, dict[int, dict[Probe, None]]] = {False: {}, True: {}}
        for layout in LAYOUTS:
            dice = self.trial.dice_of(self.trial.anchor.date, layout).items()
            probe = probe_of(islice(dice, 5, 5 + _DICE_IN_A_SECOND_PROBE))
            probes["die" in layout.counters].setdefault(len(layout.counters), {})[probe] = None
        return probes


def _jobs(boxes: Sequence[Box]) -> Iterator[_Job]:
    def texts(box: Box) -> tuple[list[int], str]:
        return [*map(id, box[:4])], box.constants.joins * box.constants.each_die

    for _, alike in groupby(sorted(boxes, key=texts), texts):
        group = list(alike)
        box, batch = group[0], _Batch(group)
        heads = range(len(box.dates.choices) * len(box.salts.choices))
        each = sum(box.seconds for box in group) / len(heads) / len(box.hashes.choices)
        size = max(1, min(int(_SECONDS_A_JOB / each), _WORDS_A_JOB // len(box.tails.choices)))
        for hashing in box.hashes.choices:
            yield from (_Job(batch, hashing, heads[low : low + size]) for low in heads[::size])


@functools.lru_cache(maxsize=32)
def _roll_probe(roll: tuple[int, ...], each_die: bool) -> Probe:
    faces = enumerate(roll)
    return probe_of((Address((n,), 0) if each_die else Address((), n), f) for n, f in faces)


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

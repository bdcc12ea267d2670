"""Trying batches of the catalogue on first rolls, which come alike under nearly every layout."""

import datetime as dt
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby, islice, product
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.calibration import bulk
from yacht_sim.daily.calibration.bulk import EACH, Probe, first_dice, probe_of
from yacht_sim.daily.calibration.catalogue import Batch
from yacht_sim.daily.calibration.groups import Group, unique
from yacht_sim.daily.calibration.seed_groups import NO_CONSTANT
from yacht_sim.daily.calibration.text_groups import NO_LABELS, Labels, Salt
from yacht_sim.daily.calibration.trial import Trial
from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import BY_FIRST_ROLL, Key
from yacht_sim.daily.recipes.recipe import Recipe, counters_text
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import UNSIGNED, Step
from yacht_sim.game.dice import Faces

_SECONDS_A_JOB = 0.1
_TEXTS_A_JOB = 2**19
_MOST_FROM_A_JOB = 40
_DICE_IN_A_SECOND_PROBE = 8
# The columns of a table of recipes that are still alive. Three are a row of constants.
_SALT, _SPELLING, _LABELS, _OFFSET, _FACTOR, _FIRST, _STEPS, _ROLLER = range(8)


class Candidate(NamedTuple):
    """A recipe that deals the first rolls. How it reseeds may still be unknown."""

    recipe: Recipe
    each_die: bool = False
    factors: tuple[int, ...] = ()  # that its counters are likely to have
    later_dice: tuple[Recipe, ...] = ()  # of the first roll, if a factor gives each its own seed

    def first_roll(self, date: dt.date) -> Faces:
        """Unless labels give each die its own seed."""
        streams = (((), 1 if self.later_dice else 5),)
        return sum((one.roll(date, streams) for one in (self.recipe, *self.later_dice)), ())


def candidates(
    trial: Trial, batches: Sequence[Batch], *, alone: bool = False, stream: Faces = ()
) -> list[Candidate]:
    """The likeliest first.

    With `alone`, the first date is tried by itself, and one of its dice may be wrong. A `stream` is
    the dice of that date's first seed, if that is known.
    """
    jobs, work = list(_jobs(batches)), functools.partial(_run, trial, alone, stream)
    found = work(jobs[0]) if jobs else []  # any compiling happens where Ctrl-C reaches
    with progress("Trying recipes", len(jobs)) as advance:
        for some in run_jobs(work, jobs[1:], trial.workers):
            found += some
            advance(1)
    return sorted(unique(found), key=lambda one: trial.prior.recipe(one.recipe))


@dataclass(frozen=True)
class _Job:
    """Some of the texts that several batches share, so that they are hashed once."""

    batches: list[Batch]
    steps: dict[Any, int]  # those of all the batches, numbered
    rollers: dict[Any, int]
    hash: str
    heads: range  # of salts, and within each the spellings

    @property
    def each_die(self) -> bool:
        return self.batches[0].labels.each_die or self.batches[0].constants.each_die

    def start(self, date: dt.date, probe: Probe, slips: int) -> Ints:
        """The table of the recipes that deal these dice."""
        numbers = np.arange(self.heads.start, self.heads.stop)
        heads = np.column_stack(
            [*np.divmod(numbers, len(self.batches[0].spellings.choices)), 0 * numbers]
        )
        hashes, tables = self._hashes(date, probe.keys, heads, every_label=True), []
        for batch in self.batches:
            steps, rollers = tuple(batch.steps.choices), tuple(batch.rollers.choices)
            constants = np.asarray(batch.constants.choices)
            each = (
                None if batch.constants is NO_CONSTANT else self._constants(constants, probe.keys)
            )
            packed = self.hash == UNHASHED_TEXT
            found = bulk.try_seeds(
                hashes, steps, rollers, probe, slips, constants=each, packed=packed
            )
            if len(found[0]):
                label, head = np.divmod(found[1], len(heads))
                its_steps = np.array([self.steps[one] for one in steps])[found[2]]
                its_roller = np.array([self.rollers[one] for one in rollers])[found[3]]
                tables.append(
                    np.column_stack(
                        [heads[head, :2], label, constants[found[0]], its_steps, its_roller]
                    )
                )
        return np.concatenate([np.zeros((0, 8), np.int64), *tables])

    def passing(self, alive: Ints, date: dt.date, probe: Probe, slips: int) -> Ints:
        """Those of a table that deal these dice too."""
        if not (len(alive) and probe.dice):
            return alive
        found = bulk.try_seeds(
            self._hashes(date, probe.keys, alive[:, :_OFFSET], every_label=False),
            tuple(self.steps),
            tuple(self.rollers),
            probe,
            slips,
            constants=self._constants(alive[:, _OFFSET:_STEPS], probe.keys),
            only=alive[:, _STEPS:],
            packed=self.hash == UNHASHED_TEXT,
        )
        return alive[found[1]]

    def candidate(self, row: list[int]) -> Candidate:
        batch, steps = self.batches[0], list(self.steps)[row[_STEPS]]
        labels, (prefix, suffix) = (
            batch.labels.choices[row[_LABELS]],
            batch.salts.choices[row[_SALT]],
        )
        spelling, roller = batch.spellings.choices[row[_SPELLING]], [*self.rollers][row[_ROLLER]]
        texts = {"prefix": prefix, "suffix": suffix, "labels": labels.texts, "first": labels.first}
        recipe = Recipe(spelling, self.hash, **roller._asdict() | texts)
        dice = [(die,) for die in range(5 if batch.constants.each_die else 1)]
        plainest = UNSIGNED * (self.hash not in (NO_HASH, *UNCUT.values()))
        first, *later = (
            replace(recipe, steps=_filled_in(steps, constant) or plainest)
            for [constant] in self._constants(np.array([row[_OFFSET:_STEPS]]), dice).tolist()
        )
        return Candidate(first, self.each_die, tuple(filter(None, row[_OFFSET:_FIRST])), (*later,))

    def _hashes(self, date: dt.date, keys: Sequence[Key], rows: Ints, every_label: bool) -> Ints:
        """[stream, text] for rows of (salt, spelling, labels). Only labels tell streams apart."""
        batch = self.batches[0]
        if self.hash == NO_HASH:
            return _date_numbers(batch.spellings, date)[None, rows[:, _SPELLING]].repeat(
                len(keys), 0
            )
        (prefixes, suffixes), dates = _salt_tables(batch.salts), _date_table(batch.spellings, date)
        joined = functools.partial(bulk.joined_texts, prefixes, dates, suffixes, rows=rows)
        tails = [
            _label_table(batch.labels, key)
            for key in keys[: 1 if batch.labels is NO_LABELS else None]
        ]
        if every_label:
            heads = joined(bulk.NO_TEXT)
            hashes = [bulk.hashed(self.hash, heads, table) for table in tails]
        else:
            hashes = [bulk.hashed(self.hash, joined(table)) for table in tails]
        return np.repeat(hashes, len(keys) // len(hashes), axis=0)

    def _constants(self, constants: Ints, keys: Sequence[Key]) -> Ints:
        """[stream, row]: the constant that each row puts into each stream's seed."""
        group, (offset, factor, first) = self.batches[0].constants, constants.T
        if not group.each_die:
            return np.repeat([offset], len(keys), axis=0)
        dice = np.array([factor * (key[-1] + first) for key in keys])
        return np.asarray(offset + dice if group.joins == "add" else offset ^ dice)


def _jobs(batches: Sequence[Batch]) -> Iterator[_Job]:
    places = {group: n for n, group in enumerate(unique(g for batch in batches for g in batch[:4]))}

    def texts(batch: Batch) -> tuple[list[int], str]:
        return [
            places[group] for group in batch[:4]
        ], batch.constants.joins * batch.constants.each_die

    for _, some in groupby(sorted(batches, key=texts), texts):
        first, *_ = alike = list(some)
        steps = dict(zip(unique(one for batch in alike for one in batch.steps.choices), count()))
        rollers = dict(
            zip(unique(one for batch in alike for one in batch.rollers.choices), count())
        )
        heads = range(len(first.spellings.choices) * len(first.salts.choices))
        each = sum(batch.seconds for batch in alike) / len(heads) / len(first.hashes.choices)
        size = max(1, min(int(_SECONDS_A_JOB / each), _TEXTS_A_JOB // len(first.labels.choices)))
        for hashing, low in product(first.hashes.choices, heads[::size]):
            yield _Job(alike, steps, rollers, hashing, heads[low : low + size])


def _run(trial: Trial, alone: bool, stream: Faces, job: _Job) -> list[Candidate]:
    """Those that deal the other dates' first rolls too or, with no other, the next dice."""
    (date, roll), *others = ((d, first_dice(r, job.each_die)) for d, r in trial.first_rolls.items())
    others = [] if alone else others[:2]
    alive = job.passing(job.start(date, roll, alone), date, first_dice(stream), 0)
    for other in others:
        alive = job.passing(alive, *other, len(others) - 1)
    found = exact = job.passing(alive, date, roll, 0) if alone else alive
    if len(alive) and not (others or stream or job.batches[0].constants.each_die):
        sizes = np.array([len(labels.texts) for labels in job.batches[0].labels.choices])
        tables = [
            job.passing(some[sizes[some[:, _LABELS]] == size], date, probe, slips)
            for some, slips in [(exact, 1), *[(alive, 0)] * alone]
            for size, probe in _next_dice(trial, job.each_die)
        ]
        # Counters may be mixed into the seed of any of these, by factors that are not yet known.
        found = np.concatenate([*tables, exact[: None if alone and not sizes.any() else 0]])
    rows = unique(map(tuple, found[: 50 * _MOST_FROM_A_JOB].tolist()))
    return [job.candidate(list(row)) for row in rows[:_MOST_FROM_A_JOB]]


def _filled_in(steps: Sequence[Step], constant: int) -> tuple[Step, ...]:
    filled = (Step(step.name, constant) if step.constant == EACH else step for step in steps)
    return tuple(new for new, old in zip(filled, steps, strict=True) if constant or new == old)


@functools.lru_cache(maxsize=4)
def _next_dice(trial: Trial, each_die: bool) -> tuple[tuple[int, Probe], ...]:
    """The dice after the first roll as each layout places them, with its number of counters."""
    placings = ((one, trial.dice_of(trial.first_date, one)) for one in BY_FIRST_ROLL[each_die])
    return unique(
        (layout.key_size, probe_of(islice(dice.items(), 5, 5 + _DICE_IN_A_SECOND_PROBE)))
        for layout, dice in placings
    )


@functools.lru_cache(maxsize=32)
def _salt_tables(group: Group[Salt]) -> tuple[Ints, ...]:
    return tuple(map(bulk.text_table, zip(*group.choices, strict=True)))


@functools.lru_cache(maxsize=64)
def _date_table(group: Group[Spelling], date: dt.date) -> Ints:
    return bulk.text_table([spelling.spell(date) for spelling in group.choices])


@functools.lru_cache(maxsize=64)
def _date_numbers(group: Group[Spelling], date: dt.date) -> Ints:
    return np.array([int(spelling.spell(date)) for spelling in group.choices])


@functools.lru_cache(maxsize=2048)
def _label_table(group: Group[Labels], key: Key) -> Ints:
    """The key is that of the innermost counters; any others are at their start."""
    keys = {size: ((0,) * size + key)[len(key) :] for size in range(5)}
    return bulk.text_table([counters_text(*one, keys[len(one.texts)]) for one in group.choices])

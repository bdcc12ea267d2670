"""Trying batches of the catalogue on first rolls, which come alike under nearly every layout."""

import datetime as dt
import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, product
from typing import NamedTuple

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT
from yacht_sim.daily.recipes.layout import BY_FIRST_ROLL, Key
from yacht_sim.daily.recipes.recipe import Recipe, counters_text
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import UNSIGNED, Step
from yacht_sim.daily.seed_search import bulk
from yacht_sim.daily.seed_search.bulk import EACH, Probe, first_dice, probe_of
from yacht_sim.daily.seed_search.catalogue import Batch
from yacht_sim.daily.seed_search.groups import Group, unique
from yacht_sim.daily.seed_search.search_input import Trial
from yacht_sim.daily.seed_search.text_groups import NO_LABELS, Labels, Salt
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


class _Batches:
    """Batches that share their texts, which are then hashed once. It numbers their other parts."""

    def __init__(self, batches: list[Batch]) -> None:
        self.each, self.first = batches, batches[0]
        self.each_die = self.first.labels.each_die or self.first.constants.each_die
        steps = unique(one for batch in batches for one in batch.steps.choices)
        rollers = unique(one for batch in batches for one in batch.rollers.choices)
        self.steps, self.rollers = dict(zip(steps, count())), dict(zip(rollers, count()))


class _Job(NamedTuple):
    batches: _Batches
    hash: str
    heads: range  # of salts, and within each the spellings

    def start(self, date: dt.date, probe: Probe, slips: int) -> Ints:
        """The table of the recipes that deal these dice."""
        numbers = np.arange(self.heads.start, self.heads.stop)
        salt, spelling = np.divmod(numbers, len(self.batches.first.spellings.choices))
        heads, tables = np.column_stack([salt, spelling, 0 * salt]), [np.zeros((0, 8), np.int64)]
        hashes = self._hashes(date, probe.keys, heads, every_label=True)
        for batch in self.batches.each:
            steps, rollers = tuple(batch.steps.choices), tuple(batch.rollers.choices)
            constants = np.asarray(batch.constants.choices)
            each = self._constants(constants, probe.keys)
            constant, text, step, roller = bulk.try_seeds(
                hashes, each, steps, rollers, probe, slips
            )
            if len(text):
                label, head = np.divmod(text, len(heads))
                step = np.array([self.batches.steps[one] for one in steps])[step]
                roller = np.array([self.batches.rollers[one] for one in rollers])[roller]
                columns = [heads[head, :2], label, constants[constant], step, roller]
                tables.append(np.column_stack(columns))
        return np.concatenate(tables)

    def passing(self, alive: Ints, date: dt.date, probe: Probe, slips: int) -> Ints:
        """Those of a table that deal these dice too."""
        if not (len(alive) and probe.dice):
            return alive
        hashes = self._hashes(date, probe.keys, alive[:, :_OFFSET], every_label=False)
        each = self._constants(alive[:, _OFFSET:_STEPS], probe.keys)
        ways = tuple(self.batches.steps), tuple(self.batches.rollers)
        return alive[bulk.try_seeds(hashes, each, *ways, probe, slips, alive[:, _STEPS:])[1]]

    def candidate(self, row: Sequence[int]) -> Candidate:
        batch, roller = self.batches.first, [*self.batches.rollers][row[_ROLLER]]
        prefix, suffix = batch.salts.choices[row[_SALT]]
        labels, first = batch.labels.choices[row[_LABELS]]
        recipe = Recipe(batch.spellings.choices[row[_SPELLING]], self.hash, *roller)
        recipe = replace(recipe, prefix=prefix, suffix=suffix, labels=labels, first=first)
        dice = [(die,) for die in range(5 if batch.constants.each_die else 1)]
        steps = [*self.batches.steps][row[_STEPS]]
        plainest = UNSIGNED * (self.hash not in (NO_HASH, *UNCUT.values()))
        recipe, *later = (
            replace(recipe, steps=_filled_in(steps, constant) or plainest)
            for [constant] in self._constants(np.array([row[_OFFSET:_STEPS]]), dice).tolist()
        )
        factors = tuple(filter(None, row[_OFFSET:_FIRST]))
        return Candidate(recipe, self.batches.each_die, factors, tuple(later))

    def _hashes(self, date: dt.date, keys: Sequence[Key], rows: Ints, every_label: bool) -> Ints:
        """[stream, text] for rows of (salt, spelling, labels). Only labels tell streams apart."""
        spellings, salts, labels, *_ = self.batches.first
        if self.hash == NO_HASH:
            return np.tile(_date_numbers(spellings, date)[rows[:, _SPELLING]], (len(keys), 1))
        (prefixes, suffixes), dates = _salt_tables(salts), _date_table(spellings, date)
        joined = functools.partial(bulk.joined_texts, prefixes, dates, suffixes, rows=rows)
        tails = [_label_table(labels, key) for key in keys[: 1 if labels is NO_LABELS else None]]
        if every_label:
            heads = joined(bulk.NO_TEXT)
            hashes = [bulk.hashed(self.hash, heads, table) for table in tails]
        else:
            hashes = [bulk.hashed(self.hash, joined(table)) for table in tails]
        return np.repeat(hashes, len(keys) // len(hashes), axis=0)

    def _constants(self, constants: Ints, keys: Sequence[Key]) -> Ints:
        """[stream, row]: the constant that each row puts into each stream's seed."""
        group, (offset, factor, first) = self.batches.first.constants, constants.T
        if not group.each_die:
            return np.repeat([offset], len(keys), axis=0)
        dice = np.array([factor * (key[-1] + first) for key in keys])
        return np.asarray(offset + dice if group.joins == "add" else offset ^ dice)


def _jobs(batches: Sequence[Batch]) -> Iterator[_Job]:
    by_texts: dict[object, list[Batch]] = {}
    for batch in batches:
        for_dice = batch.constants.each_die and batch.constants.joins
        by_texts.setdefault((*batch[:4], for_dice), []).append(batch)
    for alike in map(_Batches, by_texts.values()):
        spellings, salts, labels, hashes, *_ = alike.first
        heads = range(len(spellings.choices) * len(salts.choices))
        seconds = sum(batch.seconds for batch in alike.each) / len(heads) / len(hashes.choices)
        size = max(1, min(int(_SECONDS_A_JOB / seconds), _TEXTS_A_JOB // len(labels.choices)))
        for hashing, low in product(hashes.choices, heads[::size]):
            yield _Job(alike, hashing, heads[low : low + size])


def _run(trial: Trial, alone: bool, stream: Faces, job: _Job) -> list[Candidate]:
    """Those that deal the other dates' first rolls too or, with no other, the next dice."""
    batch, each_die = job.batches.first, job.batches.each_die
    (date, roll), *others = ((d, first_dice(r, each_die)) for d, r in trial.first_rolls.items())
    others = [] if alone else others[:2]
    alive = job.passing(job.start(date, roll, alone), date, first_dice(stream), 0)
    for other in others:
        alive = job.passing(alive, *other, len(others) - 1)
    found = exact = job.passing(alive, date, roll, 0) if alone else alive
    if len(alive) and not (others or stream or batch.constants.each_die):
        sizes = np.array([len(labels.texts) for labels in batch.labels.choices])
        tables = [
            job.passing(some[sizes[some[:, _LABELS]] == size], date, probe, slips)
            for some, slips in [(exact, 1), *[(alive, 0)] * alone]
            for size, probe in _next_dice(trial, each_die)
        ]
        # Counters may be mixed into the seed of any of these, by factors that are not yet known.
        found = np.concatenate([*tables, exact[: None if alone and not sizes.any() else 0]])
    rows = unique(map(tuple, found[: 50 * _MOST_FROM_A_JOB].tolist()))
    return [job.candidate(row) for row in rows[:_MOST_FROM_A_JOB]]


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

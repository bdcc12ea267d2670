"""A recipe: the steps by which a game computes its random draws from the date.

The game does not publish its method, so a recipe is a guess at it. A draw is a random number from 0
up to 1. The default recipe writes the date as "2026-01-15", hashes that text with FNV-1a to
2183670930, and seeds mulberry32 with the hash. Each draw r of that generator shows the face
floor(6r) + 1, so the day's dice begin 6 2 6 4 1.

A game that reseeds during a run also puts counters, such as the stage's number, into each seed. The
draws that come from one seed are a stream. A stream is identified by its key, which holds the
values of the counters, each counted from 0.
"""

import datetime as dt
import functools
from dataclasses import dataclass, field, replace

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, make_read_only
from yacht_sim.base.wording import join_items
from yacht_sim.daily.recipes.draw_source import DrawSource
from yacht_sim.daily.recipes.generators import GENERATORS, Seed
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import Key, Layout, Streams
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import COUNTER_STEPS, UNSIGNED, Step, apply_steps

# The ways in which a raw output becomes a face, each with its description for the user.
FACE_MAPPINGS = {
    "floor": "floor(6r) + 1",
    "modulo": "output mod 6",
    "floor-inclusive": "floor(6r) + 1, dividing by one less than the modulus",
}

_LARGEST_DRAW = 1 - 2**-53  # the last double below 1

# Calibration asks for the same few outputs under each layout and each alternative recipe, so this
# many outputs of each seed are cached.
_CACHED_OUTPUT_COUNT = 16


@dataclass(frozen=True)
class Recipe(DrawSource):
    """A way to compute draws from a date. `Recipe()` is the default recipe.

    The text that is hashed is the prefix, the date, the suffix, and then each counter after its
    label, as in "yacht:2026-12-25:stage3". If there are `factors` in place of `labels`, the
    counters are left out of the text, and one of the `steps` mixes them into the seed.

    Attributes:
        date: how the date is written. If None, the seed starts from `number` on every date.
        hash: the name of a text hash, or `NO_HASH` or `UNHASHED_TEXT`.
        generator: a name in `GENERATORS`.
        face: a name in `FACE_MAPPINGS`.
        skip: how many outputs are thrown away after each seeding.
        after_prefix: if the prefix is not known, the hash's state after it has taken the prefix in.
        steps: the arithmetic that turns the hash into the seed.
        counter_starts: for each counter, whether it starts from 0 or from 1.
    """

    date: Spelling | None = field(default_factory=Spelling)
    hash: str = "fnv1a"
    generator: str = "mulberry32"
    face: str = "floor"
    skip: int = 0
    prefix: str = ""
    after_prefix: int | None = None
    suffix: str = ""
    number: int = 0
    steps: tuple[Step, ...] = UNSIGNED
    labels: tuple[str, ...] = ()
    factors: tuple[int, ...] = ()
    counter_starts: tuple[int, ...] = ()

    def text(self, date: dt.date, key: Key = ()) -> str:
        """Return the text that the game hashes for one stream."""
        assert self.date
        counters = counters_text(self.labels, self.counter_starts, key)
        return self.prefix + self.date.spell(date) + self.suffix + counters

    def hash_value(self, date: dt.date, key: Key = ()) -> int:
        """Return the number that the `steps` start from, which is usually the text's hash."""
        if self.date is None:
            return self.number
        if self.hash == NO_HASH:
            return int(self.date.spell(date))
        return int(TEXT_HASHES[self.hash](self.text(date, key), self.after_prefix))

    def seed(self, date: dt.date, key: Key = ()) -> Seed:
        """Return the seed of one stream, by default the run's first."""
        key = key or (0,) * len(self.counter_starts)
        if self.hash == UNHASHED_TEXT:
            return self.text(date, key)
        counter_terms = [
            factor * (first + count)
            for factor, first, count in zip(self.factors, self.counter_starts, key, strict=False)
        ]
        return int(apply_steps(self.steps, self.hash_value(date, key), counter_terms))

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        parts = [
            _generate(self.generator, self.seed(date, key), self.skip + count)[self.skip :]
            for key, count in streams
        ]
        return np.concatenate(parts) if len(parts) > 1 else parts[0]

    def draws(self, outputs: Floats) -> Floats:
        modulus = GENERATORS[self.generator].modulus
        if self.face == "floor-inclusive":
            return np.minimum(outputs / (modulus - 1), _LARGEST_DRAW)
        return outputs / modulus

    def faces(self, outputs: Floats) -> Ints:
        faces_from_zero = outputs % 6 if self.face == "modulo" else self.draws(outputs) * 6
        return faces_from_zero.astype(np.uint8) + np.uint8(1)

    @property
    def takes_text(self) -> bool:
        """Whether the seed is made from text, so that a prefix, a suffix or labels can be added."""
        return self.date is not None and self.hash != NO_HASH

    def with_day_shift(self, days: int) -> "Recipe":
        """Return a copy for a game whose date is `days` ahead of the player's."""
        if self.date is None:
            return self
        return replace(self, date=replace(self.date, day_shift=days))

    def without_counters(self) -> "Recipe":
        """Return a copy that puts no counter into its seed."""
        steps = tuple(step for step in self.steps if step.name not in COUNTER_STEPS)
        return replace(self, steps=steps, labels=(), factors=(), counter_starts=())

    def describe(self, layout: Layout) -> str:
        """Return the recipe in words, for the user. The layout gives its counters their names."""
        counter_names = [
            f"{name} + 1" if first else name
            for name, first in layout.by_counter(self.counter_starts).items()
        ]
        if self.date is None:
            clauses = [f"seed {self.number}"]
        else:
            clauses = [self._describe_text(self.date, counter_names)]
            if self.hash in TEXT_HASHES:
                clauses.append(f"hashed by {self.hash}")
        clauses += self._describe_steps(counter_names)
        clauses.append(f"into {self.generator}")
        if self.skip:
            clauses.append(f"skipping {self.skip}")
        clauses.append(f"faces by {FACE_MAPPINGS[self.face]}")
        return join_items(clauses, ", ")

    def _describe_text(self, spelling: Spelling, counter_names: list[str]) -> str:
        """Describe the hashed text, as in `'yacht:' + YYYY-MM-DD + ':s{stage}'`."""
        description = spelling.describe()
        if self.prefix:
            description = f"{self.prefix!r} + {description}"
        if self.after_prefix is not None:
            description = f"an unknown prefix, then {description}"

        ending = self.suffix
        for label, name in zip(self.labels, counter_names, strict=False):
            ending += label + "{" + name + "}"
        if ending:
            description += f" + {ending!r}"
        return description

    def _describe_steps(self, counter_names: list[str]) -> list[str]:
        # The usual last step is not worth naming if it is the only one, or if the generator would
        # cut the seed to 32 bits anyway.
        steps = self.steps
        if steps == UNSIGNED or (
            GENERATORS[self.generator].truncates_seed and steps[-1:] == UNSIGNED
        ):
            steps = steps[:-1]

        counter_terms = [
            f"{factor} x ({name})"
            for factor, name in zip(self.factors, counter_names, strict=False)
        ]
        clauses = []
        for step in steps:
            if step.name in COUNTER_STEPS:
                mix = COUNTER_STEPS[step.name]
                operator = " + " if mix.between_terms == "add" else " xor "
                clauses.append(f"{mix.with_seed} {join_items(counter_terms, operator)}")
            else:
                clauses.append(str(step))
        return clauses


def counters_text(labels: tuple[str, ...], first_values: tuple[int, ...], key: Key) -> str:
    """Return each counter of a stream's key after its label, as in ":s3:p1"."""
    counters = zip(labels, first_values, key, strict=False)
    return "".join([f"{label}{first + count}" for label, first, count in counters])


def face_mappings(generator: str) -> tuple[str, ...]:
    """Return the face mappings that suit a generator. All but "floor" need integer outputs."""
    return tuple(FACE_MAPPINGS) if GENERATORS[generator].modulus > 1 else ("floor",)


def _generate(generator: str, seed: Seed, count: int) -> Floats:
    if count <= _CACHED_OUTPUT_COUNT:
        return _cached_outputs(generator, seed)[:count]
    return GENERATORS[generator].first_outputs(seed, count)


@functools.lru_cache(maxsize=8192)
def _cached_outputs(generator: str, seed: Seed) -> Floats:
    return make_read_only(GENERATORS[generator].first_outputs(seed, _CACHED_OUTPUT_COUNT))

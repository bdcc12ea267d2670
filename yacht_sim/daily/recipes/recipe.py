"""A recipe: how a date, and the counters of a stream, become draws."""

import datetime as dt
import functools
from dataclasses import dataclass, field, replace

import numpy as np

from yacht_sim.base.arrays import Floats, Ints, frozen
from yacht_sim.base.wording import joined
from yacht_sim.daily.recipes.draw_source import DrawSource
from yacht_sim.daily.recipes.generators import GENERATORS, Seed
from yacht_sim.daily.recipes.hashes import NO_HASH, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import Key, Layout, Streams
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import MIXES, UNSIGNED, Step, apply

FACE_MAPPINGS = {
    "floor": "floor(6r) + 1",
    "modulo": "output mod 6",
    "floor-inclusive": "floor(6r) + 1, dividing by one less than the modulus",
}


@dataclass(frozen=True)
class Recipe(DrawSource):
    """The defaults are the default recipe.

    The text that is hashed is the prefix, the date, the suffix, and then each counter behind its
    label. With `factors` in place of `labels`, a step mixes the counters into the seed instead.
    """

    date: Spelling | None = field(default_factory=Spelling)  # with none, it starts from `number`
    hash: str = "fnv1a"
    generator: str = "mulberry32"
    face: str = "floor"
    skip: int = 0
    prefix: str = ""
    after_prefix: int | None = None  # the hash's state once it has taken in an unknown prefix
    suffix: str = ""
    number: int = 0
    steps: tuple[Step, ...] = UNSIGNED
    labels: tuple[str, ...] = ()
    factors: tuple[int, ...] = ()
    first: tuple[int, ...] = ()  # what each counter starts from

    def text(self, date: dt.date, key: Key = ()) -> str:
        assert self.date
        tail = counters_text(self.labels, self.first, key)
        return self.prefix + self.date.spell(date) + self.suffix + tail

    def hashed(self, date: dt.date, key: Key = ()) -> int:
        if self.date is None:
            return self.number
        if self.hash == NO_HASH:
            return int(self.date.spell(date))
        return int(TEXT_HASHES[self.hash](self.text(date, key), self.after_prefix))

    def seed(self, date: dt.date, key: Key = ()) -> Seed:
        """With no key, the seed of the run's first stream."""
        key = key or (0,) * len(self.first)
        if self.hash == UNHASHED_TEXT:
            return self.text(date, key)
        products = [k * (n + one) for k, n, one in zip(self.factors, key, self.first, strict=False)]
        return int(apply(self.steps, self.hashed(date, key), products))

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        parts = [
            _outputs(self.generator, self.seed(date, key), self.skip + count)[self.skip :]
            for key, count in streams
        ]
        return np.concatenate(parts) if len(parts) > 1 else parts[0]

    def draws(self, outputs: Floats) -> Floats:
        if self.face == "floor-inclusive":
            return np.minimum(outputs / (GENERATORS[self.generator].modulus - 1), 1 - 2**-53)
        return outputs / GENERATORS[self.generator].modulus

    def faces(self, outputs: Floats) -> Ints:
        digits = outputs % 6 if self.face == "modulo" else self.draws(outputs) * 6
        return digits.astype(np.uint8) + np.uint8(1)

    @property
    def takes_text(self) -> bool:
        return self.date is not None and self.hash != NO_HASH

    def shifted(self, days: int) -> "Recipe":
        return replace(self, date=self.date and replace(self.date, day_shift=days))

    def without_counters(self) -> "Recipe":
        steps = tuple(step for step in self.steps if step.name not in MIXES)
        return replace(self, steps=steps, labels=(), factors=(), first=())

    def describe(self, layout: Layout) -> str:
        names = [name + " + 1" * one for name, one in layout.by_counter(self.first).items()]
        parts = [f"seed {self.number}"]
        if self.date is not None:
            tail = joined((f"{a}{{{b}}}" for a, b in zip(self.labels, names, strict=False)), "")
            parts = [
                "an unknown prefix, then " * (self.after_prefix is not None)
                + f"{self.prefix!r} + " * bool(self.prefix)
                + self.date.describe()
                + f" + {self.suffix + tail!r}" * bool(self.suffix + tail),
                f"hashed by {self.hash}" * (self.hash in TEXT_HASHES),
            ]
        products = [f"{k} x ({name})" for k, name in zip(self.factors, names, strict=False)]
        unsaid = (self.steps[-1:] if GENERATORS[self.generator].wraps else self.steps) == UNSIGNED
        for step in self.steps[: -1 if unsaid else None]:
            mix = MIXES.get(step.name)
            between = " + " if mix and mix[1] == "add" else " xor "
            parts.append(f"{mix[0]} {joined(products, between)}" if mix else str(step))
        parts += [f"into {self.generator}", f"skipping {self.skip}" * bool(self.skip)]
        return joined(filter(None, [*parts, f"faces by {FACE_MAPPINGS[self.face]}"]), ", ")


def counters_text(labels: tuple[str, ...], first: tuple[int, ...], key: Key) -> str:
    return "".join([f"{text}{n + one}" for text, one, n in zip(labels, first, key, strict=False)])


def face_mappings(generator: str) -> tuple[str, ...]:
    return tuple(FACE_MAPPINGS) if GENERATORS[generator].modulus > 1 else ("floor",)


def _outputs(generator: str, seed: Seed, count: int) -> Floats:
    # Calibration asks for the same short streams again under each layout and each rival.
    if count <= 16:
        return _opening(generator, seed)[:count]
    return GENERATORS[generator].values(seed, count)


@functools.lru_cache(maxsize=8192)
def _opening(generator: str, seed: Seed) -> Floats:
    return frozen(GENERATORS[generator].values(seed, 16))

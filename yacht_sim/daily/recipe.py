"""A recipe: how a date becomes a stream of dice."""

import datetime as dt
import re
from dataclasses import dataclass

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.dates import add_days
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose
from yacht_sim.base.numbers import whole
from yacht_sim.daily.generators import GENERATORS, Seed
from yacht_sim.daily.hashes import HASHES, MASK, NUMBER_HASHES, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.spellings import NUMERIC_SPELLINGS, SPELLINGS, spell

FACE_MAPPINGS = ("floor", "modulo")

_TWEAK = re.compile(r"\+\d{1,9}|[!-*,-~][ -~]{0,40}")


@dataclass(frozen=True)
class Recipe:
    """The defaults are the default recipe.

    A *tweak* makes a second seed for the same date: `+1` adds to the seed, and any other text,
    such as `:relics`, follows the date into the hash.
    """

    date: str | None = "YYYY-MM-DD"  # with none, the seed is `add` alone: one day's recipe
    hash: str = "fnv1a"
    generator: str = "mulberry32"
    face: str = "floor"
    skip: int = 0
    day_shift: int = 0
    after_prefix: int | None = None  # the hash's state once it has taken in an unknown prefix
    add: int = 0
    xor: int = 0
    each_play: str = ""  # seeded again each play, by this tweak and the play's number
    first_play: int = 0

    def seed(self, date: dt.date, tweak: str = "") -> Seed:
        offset, suffix = (int(tweak), "") if tweak.startswith("+") else (0, tweak)
        if self.date is None:
            return (self.add + offset) & MASK
        text = spell(add_days(date, self.day_shift), self.date) + suffix
        if self.hash == UNHASHED_TEXT:
            return text
        if self.hash in NUMBER_HASHES:
            hashed = NUMBER_HASHES[self.hash](int(text))
        else:
            hashed = TEXT_HASHES[self.hash](text, self.after_prefix)
        return ((hashed ^ self.xor) + self.add + offset) & MASK

    def takes(self, tweak: str) -> bool:
        if tweak.startswith("+"):
            return self.hash != UNHASHED_TEXT
        return not tweak or (self.date is not None and self.hash not in NUMBER_HASHES)

    def values(self, date: dt.date, count: int, play_width: int = 0, tweak: str = "") -> Floats:
        """The generator's raw outputs. If seeded each play, a play has `play_width` of them."""
        if self.each_play and not tweak:
            plays = range(self.first_play, self.first_play + count // play_width + 1)
            parts = [self.values(date, play_width, tweak=f"{self.each_play}{n}") for n in plays]
            return np.concatenate(parts)[:count]
        outputs = GENERATORS[self.generator].values(self.seed(date, tweak), self.skip + count)
        return outputs[self.skip :]

    def draws(self, values: Floats) -> Floats:
        return values / GENERATORS[self.generator].modulus

    def faces(self, values: Floats) -> Ints:
        digits = values % 6 if self.face == "modulo" else self.draws(values) * 6
        return digits.astype(np.uint8) + np.uint8(1)

    def describe(self) -> str:
        seed = [f"seed {self.add}"]
        if self.date is not None:
            seed = [
                "an unknown prefix, then " * (self.after_prefix is not None) + self.date,
                f"shifted by {self.day_shift:+} day" * bool(self.day_shift),
                f"hashed by {self.hash}" * (self.hash not in ("none", UNHASHED_TEXT)),
                f"xor {self.xor}" * bool(self.xor),
                f"plus {self.add}" * bool(self.add),
            ]
        stream = [
            f"seeded again each play ('{self.each_play}{self.first_play}' first)"
            * bool(self.each_play),
            f"skipping {self.skip}" * bool(self.skip),
            "faces by " + ("output mod 6" if self.face == "modulo" else "floor(6r) + 1"),
        ]
        return ", ".join(filter(None, [*seed, f"into {self.generator}", *stream]))


def face_mappings(generator: str) -> tuple[str, ...]:
    return FACE_MAPPINGS if GENERATORS[generator].modulus > 1 else FACE_MAPPINGS[:1]


def checked(recipe: Recipe) -> Recipe:
    """A recipe from a file, with its names respelt and parts that do not fit refused."""
    generator = choose(recipe.generator, GENERATORS, "generator")
    prefix = recipe.after_prefix
    recipe = Recipe(
        date=None if recipe.date is None else _spelling(recipe.date),
        hash=choose(recipe.hash, HASHES, "hash"),
        generator=generator,
        face=choose(recipe.face, face_mappings(generator), f"face mapping for {generator}"),
        skip=whole(recipe.skip, "skip", 0, 10_000),
        day_shift=whole(recipe.day_shift, "day_shift", -1, 1),
        after_prefix=None if prefix is None else whole(prefix, "after_prefix", 0, MASK),
        add=whole(recipe.add, "add", -MASK, MASK),
        xor=whole(recipe.xor, "xor", 0, MASK),
        each_play=str(recipe.each_play),
        first_play=whole(recipe.first_play, "first_play", 0, 1),
    )
    if recipe.date and recipe.hash in NUMBER_HASHES and recipe.date not in NUMERIC_SPELLINGS:
        raise YachtError(f"the hash '{recipe.hash}' needs a numeric date, such as YYYYMMDD.")
    if recipe.hash == UNHASHED_TEXT and (generator != "seedrandom" or recipe.add or recipe.xor):
        raise YachtError("only seedrandom takes text as its seed, unchanged. Name a hash.")
    if prefix is not None and not hasattr(TEXT_HASHES.get(recipe.hash), "step"):
        raise YachtError(f"after_prefix has no meaning for the hash '{recipe.hash}'. Remove it.")
    if recipe.each_play:
        check_tweak(recipe, f"{recipe.each_play}0", "each_play")
    return recipe


def check_tweak(recipe: Recipe, tweak: str, what: str) -> None:
    if not (_TWEAK.fullmatch(tweak) and recipe.takes(tweak)):
        raise YachtError(
            f"{what} does not suit this recipe. Start it with '+' to add to a numeric seed, or "
            "give a short plain suffix for a hashed text."
        )


def _spelling(name: object) -> str:
    # Here dashes and spaces tell spellings apart, so only the letter case is forgiven.
    for spelling in SPELLINGS:
        if spelling.casefold() == str(name).strip().casefold():
            return spelling
    raise YachtError(f"unknown date spelling {name!r}. Choose from: {', '.join(SPELLINGS)}.")

"""Every recipe that the known parts can make, in boxes from the likeliest to the least.

A *box* is one tier of each part. The whole is far too large to try, so boxes are ordered by the
time that they take over the chance that they hold a game's recipe.
"""

import datetime as dt
import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.daily.calibration import seed_tiers, text_tiers
from yacht_sim.daily.calibration.page import Clues
from yacht_sim.daily.calibration.seed_tiers import NO_CONSTANT
from yacht_sim.daily.calibration.sifting import Dealer, Shape
from yacht_sim.daily.calibration.text_tiers import NO_SALT, NO_TAIL
from yacht_sim.daily.calibration.tiers import Tier
from yacht_sim.daily.calibration.vocabulary import Tail
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, UNHASHED_TEXT
from yacht_sim.daily.recipes.spellings import Spelling

_SECONDS_A_BOX = 8e-5  # for each hash, however few recipes it holds
_LEFT = 0.06  # of a box's chance, once the search of every state has covered it
_HOPELESS, _HOPELESS_FOR_ONE_DEALER = 1e4, 1e6  # seconds over chance, which no search reaches


class Box(NamedTuple):
    dates: Tier[Spelling]
    salts: Tier[tuple[str, str]]
    tails: Tier[Tail]
    hashes: Tier[str]
    constants: Tier[Any]
    shapes: Tier[Shape]
    dealers: Tier[Dealer]
    seconds: float  # an estimate, for one processor; never a measurement, so results repeat


class _Shelf(NamedTuple):
    """For one tier of hashes: the tiers before the hash, and those after it."""

    hashes: Tier[str]
    texts: list[tuple[Tier[Any], ...]]
    ends: list[tuple[Tier[Any], ...]]


class Catalogue:
    """A known `dealer` leaves just a first seed to explain, and `offsets` are what counters may
    have put into that. If the game is known to reseed in some other way, it has `labels`."""

    def __init__(
        self,
        dates: Sequence[dt.date],
        clues: Clues,
        dealer: Dealer | None = None,
        offsets: Sequence[int] = (),
        labels: bool = False,
    ) -> None:
        salts = [NO_SALT, *text_tiers.salt_tiers(clues)]
        around = [] if labels else [(salt, NO_TAIL) for salt in salts]
        if labels or not dealer:
            pairs = [*product(salts, text_tiers.tail_tiers(clues)), *text_tiers.alike_tiers()]
            around += [(salt, tail) for salt, tail in pairs if not (dealer and tail.each_die)]
        self._shelves = list(_shelves(dates, clues, dealer, offsets, around))
        worst = _HOPELESS_FOR_ONE_DEALER if dealer else _HOPELESS
        self._rows = np.concatenate([_priced(*shelf, worst) for shelf in enumerate(self._shelves)])

    def within(self, seconds: float, *, after_states: bool = False) -> list[Box]:
        """The most promising boxes that the time allows.

        Once mulberry32's states have been searched in vain, most boxes that they cover are empty.
        """
        rows = self._rows[self._rows[:, 1] <= seconds / 4]
        rows = rows[
            np.argsort(rows[:, 0] / np.where(after_states * rows[:, 5], _LEFT, 1), kind="stable")
        ]
        chosen = []
        for _, cost, *place, _ in rows[rows[:, 1].cumsum() <= seconds].tolist():
            (hashes, texts, ends), text, end = self._shelves[int(place[0])], *map(int, place[1:])
            chosen.append(Box._make([*texts[text], hashes, *ends[end], cost]))
        return chosen


def _shelves(
    dates: Sequence[dt.date],
    clues: Clues,
    dealer: Dealer | None,
    offsets: Sequence[int],
    around: list[tuple[Tier[tuple[str, str]], Tier[Tail]]],
) -> Iterator[_Shelf]:
    """`around` are the salts and tails that may stand around the date."""
    constants = [NO_CONSTANT, *seed_tiers.constant_tiers(clues, dealer is None)]
    constants += [Tier(0.8, seed_tiers.constants(offsets))] if offsets else []
    spellings = text_tiers.date_tiers(dates, clues)
    numbers = [Tier(t.chance, [one for one in t.choices if one.numeric]) for t in spellings]
    for hashes in text_tiers.HASH_TIERS:
        kind, dealing = (
            hashes.choices[0],
            [Tier(1.0, (dealer,))] if dealer else seed_tiers.dealer_tiers(clues),
        )
        parts: Any = (numbers, [(NO_SALT, NO_TAIL)]) if kind == NO_HASH else (spellings, around)
        ends = [
            (own, shapes, dealers)
            for dealers, own in product(dealing, constants)
            for name in [dealers.choices[0].generator]
            if kind != UNHASHED_TEXT or (name == "seedrandom" and own is NO_CONSTANT)
            for shapes in _shapes(kind, GENERATORS[name].wraps, own, clues)
        ]
        if ends:
            texts = [(date, *rest) for date, rest in product(*parts) if date.choices]
            yield _Shelf(hashes, texts, [*ends])


def _shapes(hashing: str, wraps: bool, own: Tier[Any], clues: Clues) -> list[Tier[Shape]]:
    shapes = seed_tiers.shape_tiers(hashing, wraps, _meetings(own))
    if not own.beside_a_salt:
        return shapes
    return shapes + seed_tiers.salted_shape_tiers(
        hashing, wraps, _meetings(own), clues.numbers[:24]
    )


def _meetings(constants: Tier[Any]) -> tuple[str, ...]:
    """A sum may be added or xored into a seed; a xor of several is only ever xored."""
    return () if constants is NO_CONSTANT else ("add", "xor")[constants.joins == "xor" :]


def _priced(number: int, shelf: _Shelf, worst: float) -> Any:
    """Rows of (seconds over chance, seconds, shelf, texts, ends, whether states cover it)."""
    kind = shelf.hashes.choices[0]
    heads, tails, each_die, text_chance = np.array(
        [
            (len(d.choices) * len(s.choices), len(t.choices), t.each_die, _chance(d, s, t))
            for d, s, t in shelf.texts
        ]
    ).T
    sifting, own_for_each_die, end_chance = np.array(
        [(_sifting(kind, *end), end[0].each_die, _chance(*end)) for end in shelf.ends]
    ).T
    in_doubles = "lossy" in kind or "uncut" in kind
    hashing = {UNHASHED_TEXT: 2000, NO_HASH: 0}.get(kind, 5 if in_doubles else 2)
    # Boxes with the same texts share their hashing, so each bears half.
    fixed = _SECONDS_A_BOX + heads * (25 + tails * hashing / 2 * (1 + 3 * each_die)) / 1e9
    words = heads * tails * (1 + each_die) / 1e9
    # Sifting alone rules out all but the first few ends for each of the texts.
    room = worst * shelf.hashes.chance / len(shelf.hashes.choices) * text_chance / words
    order = np.argsort(sifting / end_chance, kind="stable")
    counts = np.searchsorted((sifting / end_chance)[order], room)
    texts = np.repeat(np.arange(len(counts)), counts)
    ends = order[np.arange(len(texts)) - np.repeat(counts.cumsum() - counts, counts)]
    seconds = len(shelf.hashes.choices) * (fixed[texts] + words[texts] * sifting[ends])
    ratio = seconds / (shelf.hashes.chance * text_chance[texts] * end_chance[ends])
    has_tails = np.array([text[2] is not NO_TAIL for text in shelf.texts])[texts]
    likeliest = np.array([end[2].choices[0][::2] == ("mulberry32", 0) for end in shelf.ends])
    covered = ~has_tails & likeliest[ends] & (own_for_each_die[ends] == 0)
    wanted = (ratio < worst) & ~(has_tails & (own_for_each_die[ends] > 0))
    return np.column_stack([ratio, seconds, 0 * ends + number, texts, ends, covered])[wanted]


def _chance(*parts: Tier[Any]) -> float:
    return math.prod(tier.chance for tier in parts)


def _sifting(hashing: str, own: Tier[Any], shapes: Tier[Shape], dealers: Tier[Dealer]) -> float:
    """Nanoseconds for one word."""
    each = 2 if hashing == UNHASHED_TEXT else dealers.choices[0].nanoseconds
    each = each * len(dealers.choices) + (2 if own.each_die else 0.3)
    return each * len(own.choices) * len(shapes.choices)

"""Every recipe that the known parts can make, in batches from the most promising to the least.

A batch takes one group of each part. The whole is far too large to try, so the batches are ordered
by the time that they take over the chance that they hold the game's recipe.
"""

import functools
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT, UNHASHED_TEXT
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import Steps
from yacht_sim.daily.seed_search import seed_groups
from yacht_sim.daily.seed_search.bulk import Roller
from yacht_sim.daily.seed_search.groups import Group
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.daily.seed_search.seed_groups import NO_CONSTANT
from yacht_sim.daily.seed_search.text_groups import NO_LABELS, NO_SALT, Labels, Salt

Groups: TypeAlias = tuple[Group[Any], ...]

LIKELIEST = Roller("mulberry32")

_SECONDS_A_BATCH = 8e-5  # for each hash, however few recipes it holds
_HOPELESS, _HOPELESS_FOR_ONE_ROLLER = 1e4, 1e6  # seconds over chance, which no search reaches
_LEFT_BY_A_SCAN = 0.06  # of a batch's chance, once every state that it could make has been tried


class Batch(NamedTuple):
    spellings: Group[Spelling]
    salts: Group[Salt]
    labels: Group[Labels]
    hashes: Group[str]
    constants: Group[Any]
    steps: Group[Steps]
    rollers: Group[Roller]
    seconds: float  # an estimate, for one processor; never a measurement, so results repeat


class Catalogue:
    """A known `roller` leaves just a first seed to explain, and `offsets` are what counters may
    have put into that. If no factors explain the later seeds, the text must be `labelled`."""

    def __init__(
        self,
        prior: Prior,
        roller: Roller | None = None,
        offsets: tuple[int, ...] = (),
        labelled: bool = False,
    ) -> None:
        around = [*product(prior.salts, prior.labels), *prior.matching]
        rollers = [Group(0, [roller])] if roller else prior.roller_groups()
        constants = [*seed_groups.constant_groups(prior.clues, roller is None)]
        if roller:
            around = [(a, b) for a, b in around if (b is not NO_LABELS) == labelled]
            around = [(a, b) for a, b in around if not b.each_die]
            constants += [Group(0.3, seed_groups.constants(offsets))] if offsets else []
        self._parts: list[tuple[list[Groups], Group[str], list[Groups]]] = []
        rows, worst = [], _HOPELESS_FOR_ONE_ROLLER if roller else _HOPELESS
        for hashes in prior.hash_groups():
            numeric = hashes.choices[0] == NO_HASH
            rests = [(NO_SALT, NO_LABELS)] if numeric else around
            texts: list[Groups] = [(a, *b) for a, b in product(_spellings(prior, numeric), rests)]
            if ends := list(_ends(hashes.choices[0], constants, rollers, prior.clues.numbers[:24])):
                rows.append(np.insert(_priced(texts, hashes, ends, worst), 3, len(self._parts), 1))
                self._parts.append((texts, hashes, ends))
        table = np.concatenate(rows)
        self._rows = table[np.argsort(table[:, 0], kind="stable")]

    def within(self, seconds: float, *, scanned: bool = False) -> list[Batch]:
        """The most promising that the time allows. `scanned` is for after mulberry32's scan."""
        rows = self._rows[self._rows[:, 1] <= seconds / 4]
        if scanned:
            rows = rows[np.argsort(rows[:, 0] / _LEFT_BY_A_SCAN ** rows[:, 2], kind="stable")]
        chosen = []
        for _, cost, _, part, text, end in rows[rows[:, 1].cumsum() <= seconds].tolist():
            texts, hashes, ends = self._parts[int(part)]
            chosen.append(Batch._make([*texts[int(text)], hashes, *ends[int(end)], cost]))
        return chosen


catalogue = functools.lru_cache(maxsize=4)(Catalogue)


@functools.lru_cache(maxsize=2)
def _spellings(prior: Prior, numeric: bool) -> list[Group[Spelling]]:
    """Of those that these dates cannot tell apart, one is tried, and the rest join it as rivals."""
    written: dict[object, Spelling] = {}

    def new(one: Spelling) -> bool:
        texts = one if one.form == "days" else tuple(map(one.spell, prior.dates[:5]))
        usable = not numeric or one.form == "days" or one.numeric
        return written.setdefault(texts, one) is one and usable

    groups = (Group(group.bits, [*filter(new, group.choices)]) for group in prior.spellings)
    return [group for group in groups if group.choices]


def _ends(
    hashing: str, constants: list[Group[Any]], rollers: list[Group[Roller]], salts: tuple[int, ...]
) -> Iterator[Groups]:
    """The groups that may follow a hash."""
    for some, group in product(rollers, constants):
        name = some.choices[0].generator
        if hashing != UNHASHED_TEXT or (name == "seedrandom" and group is NO_CONSTANT):
            meetings = () if group is NO_CONSTANT else ("add", "xor")[group.joins == "xor" :]
            steps = seed_groups.step_groups(hashing, GENERATORS[name].wraps, meetings)
            salted = seed_groups.salted_step_groups(steps[0], salts) if group.few else []
            yield from ((group, one, some) for one in steps + salted)


def _priced(texts: list[Groups], hashes: Group[str], ends: list[Groups], worst: float) -> Any:
    """Rows of (seconds over chance, seconds, whether a scan covers it, which texts, which end)."""
    name, count = hashes.choices[0], len(hashes.choices)
    sizes = [(len(d.choices) * len(s.choices), len(t.choices), t.each_die) for d, s, t in texts]
    heads, tails, each_die = np.array(sizes).T
    text_bits = np.array([d.bits + s.bits + t.bits for d, s, t in texts])
    labelled = np.array([labels is not NO_LABELS for *_, labels in texts])
    trying, constant_a_die, end_bits, likeliest = np.array([_price(name, *end) for end in ends]).T
    in_doubles = "lossy" in name or name in UNCUT.values()
    hashing = {UNHASHED_TEXT: 2000, NO_HASH: 0}.get(name, 5 if in_doubles else 2)
    # Batches with the same texts share their hashing, so each bears half.
    writing = heads * (25 + tails * hashing / 2 * (1 + 3 * each_die)) / 1e9
    fixed, text_odds = count * (_SECONDS_A_BATCH + writing), 2 ** (text_bits + hashes.bits)
    billions = count * heads * tails * (1 + each_die) / 1e9
    # There are millions of pairs. Trying alone rules out all but the first few ends for each text.
    order = np.argsort(trying * 2**end_bits, kind="stable")
    counts = np.searchsorted((trying * 2**end_bits)[order], worst / text_odds / billions)
    text = np.repeat(np.arange(len(counts)), counts)
    end = order[np.arange(len(text)) - np.repeat(counts.cumsum() - counts, counts)]
    seconds = fixed[text] + billions[text] * trying[end]
    ratio = seconds * text_odds[text] * 2 ** end_bits[end]
    covered = (1 - labelled[text]) * likeliest[end] * (1 - constant_a_die[end])
    wanted = (ratio < worst) & (labelled[text] * constant_a_die[end] == 0)
    return np.column_stack([ratio, seconds, covered, text, end])[wanted]


def _price(hashing: str, *end: Group[Any]) -> tuple[float, bool, float, bool]:
    constants, steps, rollers = end
    each = 2 if hashing == UNHASHED_TEXT else _nanoseconds(rollers)
    tries = len(constants.choices) * len(steps.choices)
    likeliest = rollers.choices[0]._replace(face="floor") == LIKELIEST
    bits = constants.bits + steps.bits + rollers.bits
    return tries * (each + (2 if constants.each_die else 0.3)), constants.each_die, bits, likeliest


@functools.lru_cache(maxsize=256)
def _nanoseconds(rollers: Group[Roller]) -> float:
    return sum(roller.nanoseconds for roller in rollers.choices)

"""The search for a recipe, cheapest step first: the catalogue in bands, and every state."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.daily.calibration import states
from yacht_sim.daily.calibration import vocabulary as words
from yacht_sim.daily.calibration.catalogue import Box, Catalogue
from yacht_sim.daily.calibration.factors import FactorSearch, reseeded
from yacht_sim.daily.calibration.openings import Opening, Sifter
from yacht_sim.daily.calibration.origins import solved_origins
from yacht_sim.daily.calibration.sifting import Dealer
from yacht_sim.daily.calibration.tiers import NEAR
from yacht_sim.daily.calibration.trial import MOST_COINCIDENCE, Fit, Trial
from yacht_sim.daily.calibration.twins import with_twins
from yacht_sim.daily.sources.generators import GENERATORS
from yacht_sim.daily.sources.hashes import UNHASHED_TEXT
from yacht_sim.daily.sources.layout import LAYOUTS
from yacht_sim.daily.sources.recipe import Recipe
from yacht_sim.daily.sources.spellings import UNIX_EPOCH
from yacht_sim.daily.sources.steps import MASK, MIXES, UNSIGNED, Step, apply, combined

DICE_FOR_A_SEARCH = 20
GLANCE, CATALOGUE, LIKELY_STATES, EVERYTHING = range(4)  # how deep to go

# Where each band of the catalogue ends, in estimated seconds of one processor. One date cannot
# vouch for an odd recipe, so it earns less.
_BANDS = (0.05, 0.4, 2.0, 10.0, 26.0)
_BANDS_FOR_ONE_DATE = (0.05, 0.25, 0.7)
_MOST_OPENINGS = 60
_MOST_SOLVED = 12  # openings of a band whose factors are sought
_BITS_A_SLIP = 6
_RIVAL_BITS = 14  # a recipe with a solved constant is a rival if it is no odder by more than this
_ONE_STREAM = [layout for layout in LAYOUTS if not layout.counters]
_RESEEDED = [layout for layout in LAYOUTS if layout.counters]


@dataclass
class Search:
    trial: Trial
    workers: int
    depth: int
    near_misses: list[Recipe] = field(default_factory=list)  # plain, and right on the first dice
    _tried: set[Box] = field(default_factory=set)
    _barren: set[object] = field(default_factory=set)  # first seeds for which no factors exist

    def run(self, earlier: Iterable[Recipe] = ()) -> list[Fit]:
        """The best fits to all the evidence or, failing that, to each date that has one.

        Recipes from an `earlier` calibration are tried first.
        """
        trial = self.trial
        found = self._settled(fit for one in dict.fromkeys(earlier) for fit in trial.fits(one))
        for step in self._steps() if not found and len(trial.anchor.dice) >= 5 else ():
            if found := step():
                break
        return found

    def _steps(self) -> Iterator[Callable[[], list[Fit]]]:
        several = len(self.trial.first_rolls) > 1
        bands = [partial(self._band, n) for n in (_BANDS if several else _BANDS_FOR_ONE_DATE)]
        yield partial(self._band, _BANDS[0], alone=True)
        yield from bands[1 : 2 if self.depth == GLANCE else 3]
        if self.depth < LIKELY_STATES:
            return
        searched = states.SEARCHED if enough_for_a_search(self.trial) else ()
        likely = [dealer for dealer in searched if dealer.generator == "mulberry32"]
        yield from (partial(self._states, dealer) for dealer in likely)
        if self.depth < EVERYTHING:
            return
        yield from bands[3:4]
        yield from (partial(self._states, dealer) for dealer in searched if dealer not in likely)
        yield from bands[4:]
        # All that took the anchor's first roll on trust.
        if several:
            yield self._from_another_date
        elif likely:
            yield partial(self._states, likely[0], later_roll=True)

    @functools.cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(list(self.trial.first_rolls)[:3], self.trial.plainness.clues)

    def _band(self, seconds: float, *, alone: bool = False) -> list[Fit]:
        fresh = [
            box
            for box in self._catalogue.within(seconds, after_states=seconds > _BANDS[2])
            if box not in self._tried
        ]
        self._tried.update(() if alone and len(self.trial.first_rolls) > 1 else fresh)
        openings = Sifter(self.trial, self.workers, alone).openings(fresh)
        self.near_misses += [opening.recipe for opening in openings[:_MOST_SOLVED]] * alone
        return self._settled(self._explained(openings))

    def _from_another_date(self) -> list[Fit]:
        first = self.trial.anchor.date
        order = sorted(self.trial.sightings, key=lambda sighting: sighting.date == first)
        other = Search(Trial(order, self.trial.plainness), self.workers, CATALOGUE)
        fits = other._band(_BANDS[2]) or other._states(Dealer("mulberry32"), one_stream=True)
        recipes = [fit.recipe for fit in fits if fit.recipe.date]
        return self._settled(fit for one in dict.fromkeys(recipes) for fit in self.trial.fits(one))

    def _settled(self, fits: Iterable[Fit]) -> list[Fit]:
        """With every rival, if any of them convinces."""
        trial, found = self.trial, self.trial.convincing(fits)
        if found and _has_lookalikes(best := found[0].recipe):
            most = trial.plainness.opening(best) + _RIVAL_BITS
            rivals = self._origins(best)
            plain = [one for one in rivals if trial.plainness.opening(one.recipe) <= most]
            found += self._explained(plain, _MOST_OPENINGS)
        return with_twins(trial, found) if found else []

    def _explained(self, openings: Sequence[Opening], solved: int = _MOST_SOLVED) -> list[Fit]:
        """The fits that these openings lead to, once their reseeding is worked out."""
        trial, fits = self.trial, list[Fit]()
        for recipe, each_die, _ in openings[: 5 * _MOST_OPENINGS]:
            fits += trial.fits(recipe, [x for x in LAYOUTS if ("die" in x.counters) == each_die])
        if trial.convincing(fits):
            return fits
        margins = {one: self._margin(one) for one in openings if not one.recipe.labels}
        for thorough, least, most in ((False, -3, solved), (True, 4, 2)):
            for opening in [one for one, margin in margins.items() if margin >= least][:most]:
                fits += self._with_factors(opening, thorough)
            if trial.convincing(fits):
                break
        return fits

    def _margin(self, opening: Opening) -> float:
        """By how many bits the first rolls that it deals outweigh its oddity."""
        recipe, bits = opening.recipe, 0.0
        for date, roll in self.trial.first_rolls.items():
            faces = roll if opening.each_die else recipe.faces(recipe.outputs(date, (((), 5),)))
            wrong = sum(dealt != seen for dealt, seen in zip(faces, roll, strict=False))
            bits += len(roll) * math.log2(6) - _BITS_A_SLIP * wrong**3
        odd = self.trial.plainness.opening(recipe) + 8 * opening.each_die
        solved_for = recipe.after_prefix is not None or odd > 36  # which spends the first date
        return bits - odd + 19 * solved_for if recipe.hash != UNHASHED_TEXT else -math.inf

    def _with_factors(self, opening: Opening, thorough: bool) -> Iterator[Fit]:
        recipe, wraps = opening.recipe, GENERATORS[opening.recipe.generator].wraps
        dealer = Dealer(recipe.generator, recipe.face, recipe.skip)
        count = int(min(2**21, 3e6 / dealer.nanoseconds)) if thorough else 0
        factors = self._factors(opening.factors, count)
        layouts = [x for x in _RESEEDED if ("die" in x.counters) == opening.each_die]
        for steps, at in _places_for_counters(recipe.steps, wraps):
            hashed = {date: recipe.hashed(date) for date in self.trial.first_rolls}
            seeds = {date: np.array([apply(steps[:at], word)]) for date, word in hashed.items()}
            task = (*(seed.item() for seed in seeds.values()), steps[at:], dealer, len(factors))
            if (task, opening.each_die) in self._barren:
                continue
            self._barren.add((task, opening.each_die))
            search = FactorSearch(self.trial, seeds, steps[at:], dealer, factors, self.workers)
            for layout in layouts:
                for found in search.solve(layout):
                    whole = reseeded(replace(recipe, steps=steps), at, found)
                    for fit in self.trial.fits(whole, [layout]):
                        self._barren.discard((task, opening.each_die))
                        yield fit

    def _factors(self, likely: Sequence[int], count: int) -> Ints:
        in_page = self.trial.plainness.clues.numbers
        near = [n for pair in zip(words.CONSTANTS, in_page, strict=False) for n in pair]
        listed = [*likely, *near, *words.CONSTANTS, *in_page[: 3000 if count else 2 * NEAR]]
        first = np.array(words.unique(n for n in listed if abs(n) <= MASK))
        return np.concatenate([first, np.setdiff1d(np.arange(1, count), first, True)])

    def _states(
        self, dealer: Dealer, *, later_roll: bool = False, one_stream: bool = False
    ) -> list[Fit]:
        """A seed for the anchor's date, and then a recipe for it or else the other dates' seeds."""
        trial = self.trial
        fits = self._seed_of(
            trial.on(trial.anchor.date), dealer, later_roll, one_stream or later_roll
        )
        if not fits:
            return []
        for day in dict.fromkeys(fit.recipe for fit in fits[:4]):
            if every_date := self._settled(self._from_seed(day)):
                return every_date
        fits = trial.on(trial.anchor.date).convincing(fits)
        for date in list(trial.first_rolls)[1:]:
            alone = trial.on(date)
            if fits and enough_for_a_search(alone):
                fits += alone.convincing(
                    self._seed_of(alone, dealer, False, not fits[0].layout.counters)
                )
        return fits

    def _seed_of(
        self, trial: Trial, dealer: Dealer, later_roll: bool, one_stream: bool
    ) -> list[Fit]:
        anchor, at = trial.anchor, 0
        if later_roll:
            sizes = [len(point.thrown) for point in anchor.throws]
            at = next((sum(sizes[:n]) for n, size in enumerate(sizes) if n and size == 5), 0)
            if len(anchor.dice) < at + 5 or not at:
                return []
        starts = states.sieve(dealer, anchor.dice[at : at + 5], self.workers)
        one_day = partial(Recipe, None, "none", *dealer)
        placings = {
            (tuple((a.draw, f) for a, f in trial.dice_of(anchor.date, x).items()), dice[at].draw)
            for x in _ONE_STREAM
            if len(dice := anchor.placed(x).dice) > at
        }
        seeds = {s for dice, at in placings for s in starts.dealing(dict(dice), at, self.workers)}
        fits = [fit for seed in sorted(seeds) for fit in trial.fits(one_day(number=seed))]
        if trial.convincing(fits) or one_stream or not self._worth_reseeding(starts):
            return sorted(fits, key=lambda fit: len(fit.slips))
        numbers = starts.seeds()
        search = FactorSearch(
            trial, {anchor.date: numbers}, (), dealer, self._factors((), 2**21), self.workers
        )
        for layout in _RESEEDED:
            plain = layout.relics != "next-seed" and not layout.running_on
            for found in search.solve(layout) if plain and "die" not in layout.counters else ():
                day = one_day(number=int(numbers[found.seed]))
                fits += trial.fits(reseeded(day, 0, found), [layout])
        return with_twins(trial, fits) if trial.convincing(fits) else []

    def _worth_reseeding(self, starts: states.Starts) -> bool:
        likeliest = starts.dealer == Dealer("mulberry32")
        likely = starts.dealer.face == "floor" or starts.dealer.generator == "mulberry32"
        return starts.counts and (likeliest or (likely and len(self.trial.first_rolls) > 1))

    def _from_seed(self, day: Recipe) -> list[Fit]:
        """Every-date recipes that give the anchor's date this seed."""
        trial, dealer = self.trial, Dealer(day.generator, day.face)
        several, offsets = len(trial.first_rolls) > 1, _offsets(day)
        stream = tuple(day.faces(day.outputs(trial.anchor.date, (((), 14),))).tolist())
        constants = [step.constant for step in offsets]
        known = Catalogue(list(trial.first_rolls)[:3], trial.plainness.clues, dealer, constants)
        for seconds in _BANDS[1:4] if several else _BANDS[1:2]:
            openings = Sifter(trial, self.workers, stream=stream).openings(known.within(seconds))
            fits = self._explained([one._replace(factors=day.factors) for one in openings])
            if any(trial.luck_in_seeds(fit) <= MOST_COINCIDENCE for fit in fits):
                return fits
            if several and seconds == _BANDS[1]:
                fits = self._explained(self._origins(day), _MOST_OPENINGS)
                if any(trial.luck_in_seeds(fit) <= MOST_COINCIDENCE for fit in fits):
                    return fits
        # A counter that never moved, but starts from 1, left its factor in the seed.
        fits = self._explained(self._origins(day, 12), _MOST_OPENINGS) if day.factors else []
        return [fit for fit in fits if trial.luck_in_seeds(fit) <= MOST_COINCIDENCE]

    def _origins(self, recipe: Recipe, hidden: int = 0) -> list[Opening]:
        if len(self.trial.first_rolls) == 1 or recipe.labels or recipe.hash == UNHASHED_TEXT:
            return []
        seed = int(recipe.seed(self.trial.anchor.date))
        found = solved_origins(self.trial, recipe, seed, _offsets(recipe, hidden))
        return [Opening(one, False, recipe.factors) for one in found]


def enough_for_a_search(trial: Trial) -> bool:
    """Fifteen dice leave a few states of the 2**32, among which a second date can choose."""
    dice = [len(sighting.dice) for sighting in trial.sightings]
    return dice[0] >= DICE_FOR_A_SEARCH or (dice[0] >= 15 and sum(dice) >= DICE_FOR_A_SEARCH + 5)


def _has_lookalikes(recipe: Recipe) -> bool:
    """Whether a constant of another spelling or hash could pass for a part of this recipe."""
    return bool(recipe.date) and (
        recipe.after_prefix is not None
        or recipe.hash == "character-sum"
        or any(step.name in ("add", "xor") for step in recipe.steps)
        or bool(recipe.date and recipe.date.launch != UNIX_EPOCH)
    )


def _offsets(recipe: Recipe, hidden: int = 0) -> list[Step]:
    """What the recipe's counters would put into the first seed, if some start from 1, with one of
    the `hidden` commonest factors besides."""
    mix = next((step.name for step in recipe.steps if step.name in MIXES), None)
    if mix is None:
        return []
    starts = product(product((0, 1), repeat=len(recipe.factors)), words.CONSTANTS[:hidden] or [0])
    sums = (combined(mix, [*np.multiply(recipe.factors, first).tolist(), k]) for first, k in starts)
    return [Step(MIXES[mix][0], total) for total in words.unique(sums) if total][:32]


def _places_for_counters(
    steps: tuple[Step, ...], wraps: bool
) -> Iterator[tuple[tuple[Step, ...], int]]:
    """(steps, index): the counters leave no trace in the first seed, so any place may be theirs."""
    for at in range(len(steps) + (not wraps or steps[-1:] != UNSIGNED)):
        if not (at < len(steps) and steps[at].name == "add"):  # the same as after it
            yield steps, at
    for cut in () if wraps else ("unsigned", "signed"):
        yield (*steps, Step(cut)), len(steps)

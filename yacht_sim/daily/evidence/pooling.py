"""Merge observed runs of the same day without knowing the recipe, and infer the layout from them.

The recipe is the game's way of computing a day's draws, or random numbers, from the date. A layout
says which draw each die came from, and an address names that draw. Two runs of one day share their
draws, so under the right layout they agree wherever they used the same one. Under a wrong layout,
they agree only one time in six.

For example, two runs open with the same roll. One confirms it, and its next play begins 6 4 2 2 6.
The other rerolls all five dice and gets 6 4 2 2 6. That is just what one stream for the whole run
predicts, and it would be a coincidence if each play had its own seed.

Each layout therefore gets a pool of all the dice, and a score for how well they agree in it.
"""

import datetime as dt
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.evidence.relic_widths import layouts_that_fit
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS_BY_SEED_PER_DIE, RELIC_BY_HAND, Address, Layout

DatedAddress: TypeAlias = tuple[dt.date, Address]

# Scores are log-likelihood ratios against chance, in bits.
_MATCHING_DIE_BITS = math.log2(6)
_MATCHING_RELIC_BITS = 1
_MISMATCH_BITS = 12  # a player is assumed to mistype one die or relic in 2**12
_BITS_TO_RULE_OUT = 10  # a layout is dropped when it scores this far below the best

# Dice alone cannot reveal a seed for each die, because that puts them in the same order as a stream
# would. So those layouts are left out.
_CANDIDATE_LAYOUTS = LAYOUTS_BY_SEED_PER_DIE[False]


class ObservedDie(NamedTuple):
    run: ObservedRun
    die_index: int  # in `run.dice`


@dataclass
class Pool:
    """All the observed dice and relics, at the addresses that one layout gives them.

    Attributes:
        dice, relics: the first one that was seen at each address.
        clashes: two dice that disagree, for each address that has such a pair.
        overlap: how many dice matched an earlier run's die at the same address.
        is_consistent: whether no two runs disagree on any die or relic.
        score: how much likelier the layout makes the runs than chance does, in bits.
    """

    layout: Layout
    dice: dict[DatedAddress, ObservedDie] = field(default_factory=dict)
    relics: dict[DatedAddress, int] = field(default_factory=dict)
    clashes: dict[DatedAddress, tuple[ObservedDie, ObservedDie]] = field(default_factory=dict)
    overlap: int = 0
    is_consistent: bool = True
    score: float = 0

    def add(self, run: ObservedRun) -> None:
        """Add a run's dice and relics, and score them against those already in the pool."""
        addresses = run.addresses(self.layout)
        for die_index, address in enumerate(addresses.dice):
            self._add_die((run.date, address), run, die_index)

        if self.layout.relics_follow_dice:
            relic_addresses = addresses.relics
        else:  # every run of the day gets the same first relic, second relic, and so on
            relic_addresses = [Address((), index) for index in range(len(run.relics))]
        for address, relic in zip(relic_addresses, run.relics, strict=False):
            self._add_relic((run.date, address), relic)

    def _add_die(self, address: DatedAddress, run: ObservedRun, die_index: int) -> None:
        earlier = self.dice.get(address)
        if earlier is None:
            self.dice[address] = ObservedDie(run, die_index)
        elif earlier.run.dice[earlier.die_index] != run.dice[die_index]:
            self.clashes[address] = earlier, ObservedDie(run, die_index)
            self.score -= _MISMATCH_BITS
            self.is_consistent = False
        elif earlier.run is not run:
            self.overlap += 1
            self.score += _MATCHING_DIE_BITS

    def _add_relic(self, address: DatedAddress, relic: int) -> None:
        if address not in self.relics:
            self.relics[address] = relic
        elif self.relics[address] == relic:
            self.score += _MATCHING_RELIC_BITS
        else:
            self.score -= _MISMATCH_BITS
            self.is_consistent = False

    def hypothesis(self, date: dt.date) -> Hypothesis:
        """Return a hypothesis that deals what was seen on a date. Dice that clash are unknown."""
        faces = {
            address: run.dice[die_index]
            for (seen_on, address), (run, die_index) in self.dice.items()
            if seen_on == date and (date, address) not in self.clashes
        }
        return Hypothesis(ObservedFaces(faces, self._relics_on(date)), self.layout, date=date)

    def fixed_relics(self, date: dt.date) -> tuple[int, ...]:
        """Return the date's relics in order, or nothing if they depend on how the day is played."""
        if self.layout.relics_follow_dice:
            return ()
        return tuple(self._relics_on(date).values())

    def _relics_on(self, date: dt.date) -> dict[Address, int]:
        return {
            address: relic for (seen_on, address), relic in self.relics.items() if seen_on == date
        }


def pool_runs(runs: Sequence[ObservedRun]) -> list[Pool]:
    """Pool runs that may contain mistakes, and return the plausible pools, likeliest first."""
    return _select_plausible([_build_pool(layout, runs) for layout in _CANDIDATE_LAYOUTS])


class ExactPools:
    """Pools one date's runs as they arrive, for runs that are known to contain no mistake.

    A single disagreement then rules a layout out. Such runs can also show whether the hand that
    clears a stage decides its relic, so those layouts are tried too. If other dates have
    already narrowed the layouts down, `layout_names` has the `str` of each that is left.
    """

    def __init__(self, layout_names: Collection[str] = ()) -> None:
        self._runs: list[ObservedRun] = []
        layouts_with_relic_by_hand = [
            replace(layout, relics=RELIC_BY_HAND)
            for layout in _CANDIDATE_LAYOUTS
            if layout.relics == "unknown"
        ]
        self._pools = [
            Pool(layout)
            for layout in (*_CANDIDATE_LAYOUTS, *layouts_with_relic_by_hand)
            if not layout_names or str(layout) in layout_names
        ]

    def add(self, run: ObservedRun) -> None:
        """Add a run, and drop every layout under which it contradicts an earlier run."""
        self._runs.append(run)
        for candidate in self._pools:
            candidate.add(run)
        self._pools = [candidate for candidate in self._pools if candidate.is_consistent]

    def plausible_pools(self) -> list[Pool]:
        """Return the plausible pools, likeliest first. The list is empty if no layout fits."""
        if self._pools:
            return _select_plausible(self._pools)
        # No ordinary layout fits. Try those in which a relic uses more or less than one draw.
        for layout in layouts_that_fit(self._runs):
            candidate = _build_pool(layout, self._runs)
            if candidate.is_consistent:
                return [candidate]
        return []


def _build_pool(layout: Layout, runs: Sequence[ObservedRun]) -> Pool:
    new_pool = Pool(layout)
    for run in runs:
        new_pool.add(run)
    return new_pool


def _select_plausible(pools: list[Pool]) -> list[Pool]:
    """Return the pools that score close enough to the best, from the highest score down.

    Tied pools keep their order, which has the simplest layout first. Scores are rounded so that
    floating-point error cannot break a tie.
    """
    ranked = sorted(pools, key=lambda candidate: -round(candidate.score, 6))
    cutoff = ranked[0].score - _BITS_TO_RULE_OUT
    return [candidate for candidate in ranked if candidate.score > cutoff]

"""Which ways of drawing relics give the relics seen, and how likely each is in their light."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.relic_odds import RelicOdds, Span
from yacht_sim.daily.seed_search.groups import unique
from yacht_sim.daily.seed_search.prior import RELIC_BITS
from yacht_sim.daily.seed_search.relic_streams import relic_recipes
from yacht_sim.daily.seed_search.search_input import Fit, Trial

_RULED_OUT = 10  # a way that is so many bits behind the best is dropped
# The ranks of the relics' own streams to try, and how many relics may be mistyped.
_ROUNDS = (*((range(*ends), 0) for ends in pairwise((0, 200, 2000, 6000, 20_000))), (range(200), 1))
_SLIP_BITS, _RELICS_TO_SHOW_A_SLIP = 7.6, 14
_MISREAD_BITS = 20  # of relics that follow the dice, yet by no odds at all
_ALTERNATING_BITS = 9  # of relics that only look like a fixed order
_POOLS, _POOL_BITS = (2, 3, 4, 5, 10, 100), 2.3  # what a game may take a raw output modulo
_RULES_ARE_RIGHT = 0.6
_MOST_GUESSES = 3


class _Way(NamedTuple):
    hypothesis: Hypothesis
    fit: Fit
    bits: float  # of its prior, and of the chance that it gives the relics seen


def hypotheses(trial: Trial, fits: Sequence[Fit]) -> list[Hypothesis]:
    """Each fit with each way of drawing relics that is still alive; the likeliest first."""
    runs = [one.run for one in fits[0].checks]
    unknown, ways = RELIC_BITS["unknown"] + _by_chance(runs), list[_Way]()
    apart = [fit for fit in fits if not fit.layout.relics_follow_dice]
    for ranks, slips in _ROUNDS:
        if ways and min(way.bits for way in ways) + _RULED_OUT <= unknown:
            break
        few = sum(len(run.free_relics) for run in trial.runs) < _RELICS_TO_SHOW_A_SLIP
        if (slips and few) or (ranks.start and _stream_bits(ranks.start) + 2 >= unknown):
            continue
        ways += [way for fit in fits if not ranks.start for way in _plain_ways(trial, fit, slips)]
        for recipe in unique(fit.recipe for fit in apart)[: 3 if ranks.start or slips else None]:
            alike = [fit for fit in apart if fit.recipe == recipe]
            ways += _own_streams(trial, alike, ranks, slips)
    best, bits = min(way.bits for way in ways), {fit: trial.bits(fit) for fit in fits}

    def stands(way: _Way) -> bool:
        """Each unlikely rival has thousands of streams of its own to try, and pays for that."""
        tried_many = bool(way.hypothesis.relic_recipe) and way.bits > best
        return way.bits + tried_many * (bits[way.fit] - min(bits.values())) <= best + _RULED_OUT

    # Among thousands of streams some fit by chance, so fair odds stand unless one is well ahead.
    caution = min(sum(len(run.relics) for run in runs) / 2, 3)

    def rank(way: _Way) -> float:
        return bits[way.fit] + way.bits - caution * (way.hypothesis.layout.relics == "unknown")

    return [way.hypothesis for way in sorted(filter(stands, ways), key=rank)]


def _plain_ways(trial: Trial, fit: Fit, slips: int) -> Iterator[_Way]:
    hypothesis, runs = Hypothesis(fit.recipe, fit.layout), [one.run for one in fit.checks]
    by_chance = _by_chance(runs)
    if fit.layout.relics_follow_dice:
        # Bare dice may stop short of relics that were stated, and those prove nothing.
        placed = [replace(r, relics=r.relics[: len(r.placed(fit.layout).relics)]) for r in runs]
        found = list(_with_odds(trial, fit, hypothesis, slips))
        prior = RELIC_BITS["dice-stream"] + by_chance - _by_chance(placed)
        yield from (_Way(fitted, fit, prior + bits) for fitted, bits in found)
        if not (found or slips):
            odds = RelicOdds().seeing(pick for some in _picks(fit, hypothesis) for pick in some)
            yield _Way(replace(hypothesis, relic_odds=odds), fit, _MISREAD_BITS + by_chance)
        return
    if not slips:
        alternating = GENERATORS[fit.recipe.generator].alternates(fit.recipe.face)
        bits = min(by_chance, _ALTERNATING_BITS if alternating else math.inf)
        yield _Way(hypothesis, fit, RELIC_BITS["unknown"] + bits)
    # A fixed order holds on every date, so it answers for more runs than one date's seed does.
    others = _by_chance(trial.runs) - by_chance
    for order, bits in _fixed_orders(trial.runs, slips):
        layout = replace(fit.layout, relics="fixed-order")
        yield _Way(replace(hypothesis, layout=layout, relic_order=order), fit, bits - others)


def _fixed_orders(
    runs: Sequence[ObservedRun], slips: int
) -> Iterator[tuple[tuple[int, ...], float]]:
    rules, tried = runs[0].rules, set()
    seen, kinds = [run.relics[: rules.stages - 1] for run in runs], len(rules.relics.chances(()))
    longest = max(map(len, seen)) if kinds > 1 else 0
    for order in (one[:n] for n in range(1, longest + 1) for one in seen if len(one) == longest):
        repeated = (order * rules.stages)[: rules.stages - 1]
        wrong = sum(a != b for one in seen for a, b in zip(one, repeated, strict=False))
        if wrong == slips and repeated not in tried:
            tried.add(repeated)
            each_once = len(order) == len(set(order)) == kinds
            choices = 1.2 if each_once else (len(order) + 1) * kinds ** len(order)
            yield order, RELIC_BITS["fixed-order"] + math.log2(choices) + slips * _SLIP_BITS


def _own_streams(trial: Trial, fits: list[Fit], ranks: range, slips: int) -> Iterator[_Way]:
    first, found = fits[0], 0
    layouts = {fit: replace(fit.layout, relics="own-stream") for fit in fits}
    unknown = RELIC_BITS["unknown"] + _by_chance([one.run for one in first.checks])
    recipes = islice(relic_recipes(first.recipe, trial.prior.clues), ranks.start, None)
    for rank, own in zip(ranks, recipes, strict=False):
        bare = Hypothesis(first.recipe, first.layout, own)
        for hypothesis, of_odds in _with_odds(trial, first, bare, slips):
            bits = _stream_bits(rank) + of_odds
            if bits < unknown or (found < _MOST_GUESSES and not slips):
                found += 1
                yield from (
                    _Way(replace(hypothesis, layout=layouts[fit]), fit, bits) for fit in fits
                )
        if found >= _MOST_GUESSES and _stream_bits(rank) > unknown:
            return


def _stream_bits(rank: int) -> float:
    return RELIC_BITS["own-stream"] + math.log2(rank + 1)


def _picks(fit: Fit, hypothesis: Hypothesis) -> Iterator[list[tuple[float, int]]]:
    for one in fit.checks:
        addresses = () if hypothesis.relic_recipe else one.run.placed(fit.layout).relics
        draws = hypothesis.relic_draws(one.day.date, len(one.run.relics), addresses)
        yield one.run.picks(draws.tolist())


def _with_odds(
    trial: Trial, fit: Fit, hypothesis: Hypothesis, slips: int
) -> Iterator[tuple[Hypothesis, float]]:
    """By draw and by remainder: the odds that the relics leave open, and the bits of such odds."""
    by_remainder = fit.recipe.face == "modulo"
    for pool in (0, *_POOLS * by_remainder):
        odds, picks = RelicOdds(pool=pool), []
        for some in _picks(fit, replace(hypothesis, relic_odds=odds) if pool else hypothesis):
            picks += some
            if not (slips or odds.seeing(picks).possible):
                break
        if odds.seeing(picks).possible == bool(slips):
            continue
        without = (picks[:n] + picks[n + 1 :] for n in range(len(picks))) if slips else [picks]
        for fitted in islice((one for one in map(odds.seeing, without) if one.possible), 2):
            bits = _odds_bits(fitted, fit.checks[0].run) + slips * _SLIP_BITS
            bits += _POOL_BITS + math.log2(pool) if pool else 0
            yield replace(hypothesis, relic_odds=fitted.hinted(trial.prior.clues.thresholds)), bits


def _odds_bits(odds: RelicOdds, run: ObservedRun) -> float:
    """The game has the rules' odds, perhaps in the other order, or else any odds at all."""
    if not odds.spans:
        return 0
    gaps = [above.low - below.high for below, above in pairwise(odds.spans)]
    room = math.prod(gaps or [1 - odds.spans[0].high + odds.spans[0].low / 4])
    listed, order = run.rules.relics.multipliers, [span.relic for span in odds.spans]
    room *= 0.75 if order == [relic for relic in listed if relic in order] else 0.25
    mirrored = RelicOdds(tuple(Span(1 - high, 1 - low, relic) for low, high, relic in odds.spans))
    by_the_rules = min(0.85 * odds.agree_with(run.rules) + 0.25 * mirrored.agree_with(run.rules), 1)
    return -math.log2(_RULES_ARE_RIGHT * by_the_rules + (1 - _RULES_ARE_RIGHT) * room)


def _by_chance(runs: Sequence[ObservedRun]) -> float:
    """The bits of the relics seen if nothing predicts them, at the rules' odds or at any."""
    picks = {(run.date, n): relic for run in runs for n, relic in run.free_relics.items()}
    chances, seen = runs[0].rules.relics.chances(()), Counter(picks.values())
    kinds = max(len(chances), len(seen), 1)
    orders = math.prod(map(math.factorial, [kinds - 1, *seen.values()]))
    at_any_odds = orders / math.factorial(len(picks) + kinds - 1)
    at_the_rules = math.prod(chances.get(relic, 0) for relic in picks.values())
    chance = _RULES_ARE_RIGHT * at_the_rules + (1 - _RULES_ARE_RIGHT) * at_any_odds
    return -math.log2(max(chance, 1e-200))

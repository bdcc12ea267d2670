"""How far a line can be trusted: never further than all the theories that fit agree."""

import functools
from collections.abc import Iterator, Sequence
from itertools import islice

from yacht_sim.base.wording import joined, odds
from yacht_sim.daily.evidence.sighting import spot_of
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.evidence.untested import counts_at, untested
from yacht_sim.daily.evidence.verdict import Dispute, Verdict
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.functions import Function
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.theory import Seen, outputs_at
from yacht_sim.game.engine import Awaits, Run, retrace
from yacht_sim.game.rules import same_game

MOST_SLIPS = 1  # with more dice than this that do not fit, the theory itself is in doubt

_NEVER_SEEN = {"stage": "a later stage", "play": "a later play", "roll": "a reroll"}


def verdict(source: Knowledge, days: Sequence[Day], dispute: Dispute | None) -> Verdict:
    basis = _provenance(source, days[0])
    if not rests_on_evidence(source, days[0]):
        return Verdict("guess" if source.guess else "stated", basis)
    if dispute:
        return Verdict("disputed", f"{basis} The plainest reading is shown. {dispute}", dispute)
    return Verdict("calibrated", f"{basis} Everything that fits them agrees on what is shown.")


def rests_on_evidence(source: Knowledge, day: Day) -> bool:
    seen = isinstance(day.theory.supply, Seen) or bool(source.origin)
    return seen or source.coincidence is not None


def caveats(source: Knowledge, day: Day) -> list[str]:
    """What to bear in mind about the day's dice, whatever line is played."""
    return [_provenance(source, day), *(f"Assumed: {text}" for text in source.assumed)]


def _provenance(source: Knowledge, day: Day) -> str:
    supply = day.theory.supply
    if source.origin:
        return source.origin
    if isinstance(supply, Seen):
        return f"No recipe is known, so this rests on {len(supply.dice):,} dice that were seen."
    if isinstance(supply, Function):
        kept = "use up" if day.layout.kept_dice_draw else "use no"
        return f"These dice come from {supply.name}, taking it that kept dice {kept} draws."
    if source.coincidence is None:
        which = "the default" if source.guess else "an uncalibrated"
        return (
            f"These dice come from {which} recipe, which may not be the site's. "
            "'yacht-sim calibrate' works out the site's from dice that you saw, and "
            "'--source game.har' asks a saved copy of the game."
        )
    return (
        f"The recipe was calibrated on dice seen on {joined(source.calibrated_on, ', ')} "
        f"(chance of coincidence: {odds(source.coincidence)})."
    )


class Witness:
    """Finds where a line first leaves what the evidence supports. `days[0]` dealt the line."""

    def __init__(self, source: Knowledge, days: Sequence[Day]) -> None:
        self.source, self.days = source, days

    def first_dispute(self, line: Run, start: Run | None = None) -> Dispute | None:
        """What had already happened at `start` is beyond dispute."""
        known = sum(1 for _ in retrace(start)) if start else 0
        for point, step in islice(retrace(line), known, None):
            if point.awaits is Awaits.DICE:
                if reason := self.doubt_on(point) or next(self._rival_rolls(point, step), None):
                    return Dispute(*spot_of(point), reason)
            elif point.awaits is Awaits.RELIC and (reason := next(self._relics(point, step), None)):
                return Dispute(point.plays[-1].stage, point.plays[-1].number, None, reason)
        return None

    def doubt_on(self, point: Run) -> str | None:
        """Any untested assumption that the awaited roll rests on."""
        for day, doubts in self._untested:
            for name, value in counts_at(day.theory, point).items():
                if name in doubts and value >= doubts[name]:
                    return (
                        f"too few dice were seen from {_NEVER_SEEN[name]} to show how it is seeded"
                    )
        return self._standing_doubt

    def _rival_rolls(self, point: Run, faces: tuple[int, ...]) -> Iterator[str]:
        for day in self.days[1:]:
            if (other := day.throw(point)) != faces:
                rival = rival_name(self.days[0], day)
                theirs = f"throws {joined(other)}" if other else "throws dice that nobody has seen"
                yield f"this throws {joined(faces)}, and {rival} {theirs}"

    def _relics(self, point: Run, relic: int) -> Iterator[str]:
        for day in self.days:
            place = held, *_ = day.relic_place(point)
            if len(day.rules.relics.chances(held)) == 1:
                return
            if len(held) < len(day.given_relics) and not day.layout.relics_follow_dice:
                other, sure = day.given_relics[len(held)], True
            else:
                other, fitted = day.dealt_relic(*place) or 0, day.theory.relic_odds
                sure = not fitted or fitted.sure_of(day.rules, held, day.relic_draw(*place))
                if day.rules.relics.offer > 1:
                    yield "a game that offers several relics may take a draw for each"
            if not other:
                yield f"it is shown as x{relic}, but the evidence does not say which it will be"
            elif other != relic:
                yield f"it is shown as x{relic}, and {rival_name(self.days[0], day)} gives x{other}"
            elif not sure:
                yield f"it is shown as x{relic}, but other odds that fit the relics seen differ"

    @functools.cached_property
    def _untested(self) -> list[tuple[Day, dict[str, int]]]:
        one_a_layout = {day.layout.counters: day for day in reversed(self.days)}
        evidence = self.source.evidence
        return [(day, untested(day.theory, evidence)) for day in one_a_layout.values() if evidence]

    @functools.cached_property
    def _standing_doubt(self) -> str | None:
        source, day = self.source, self.days[0]
        if source.rules and not same_game(source.rules, day.rules):
            return f"the dice were seen under other rules, {source.rules.name}"
        if source.origin or not isinstance(day.theory.supply, Recipe):
            return None
        if not source.evidence:
            return (
                "this source was saved without its evidence, so other recipes may fit. "
                "Calibrate on a record, and save onto it"
            )
        if all(_slips(source, rival) > MOST_SLIPS for rival in self.days):
            return "the recipe does not deal all of the evidence. Check it, and calibrate again"
        return None


def rival_name(shown: Day, rival: Day) -> str:
    theory, layout = rival.theory, rival.layout
    if isinstance(theory.supply, Recipe) and theory.supply != shown.theory.supply:
        return f"another recipe that fits ({theory.supply.describe(layout.counters)})"
    if layout.counters != shown.layout.counters:
        seeds = f"each {layout.counters[-1]}" if layout.counters else "only once"
        return f"a game that is seeded {seeds}"
    if layout.kept_dice_draw != shown.layout.kept_dice_draw:
        return f"a game whose kept dice use {'up' if layout.kept_dice_draw else 'no'} draws"
    return "a game that draws its relics another way"


def _slips(source: Knowledge, day: Day) -> int:
    """The most dice of any one run that the theory does not deal, as after an edit by hand."""
    supply, slips = day.theory.supply, [0]
    for sighting in source.evidence:
        if day.theory.date in (None, sighting.date):
            addresses = sighting.placed(day.layout).dice
            faces = supply.faces(outputs_at(supply, sighting.date, addresses))
            slips.append(int((faces != sighting.dice[: len(faces)]).sum()))
    return max(slips)

"""A date's dice as a plain list: those thrown by a player who rerolls all five every time."""

import functools
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from yacht_sim.base.wording import joined
from yacht_sim.daily.evidence.sighting import spot_of
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.evidence.trust import (
    Witness,
    rests_on_evidence,
    rival_name,
    verdict,
)
from yacht_sim.daily.evidence.verdict import Dispute, Verdict
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.layout import play_width
from yacht_sim.daily.recipes.theory import Seen
from yacht_sim.game.dice import Dice, Faces
from yacht_sim.game.engine import Awaits, Run, retrace, thrown_dice


class DayDice(Dice):
    """Dice that know how far they can be trusted."""

    verdict: Verdict

    @property
    def trust(self) -> str:
        """`guess`, `stated`, `disputed` or `calibrated`."""
        return self.verdict.trust

    @property
    def dispute(self) -> Dispute | None:
        return self.verdict.dispute


def listed_dice(source: Knowledge, days: Sequence[Day], count: int) -> DayDice:
    dice = DayDice(_listed(days[0], count))
    disputable = rests_on_evidence(source, days[0])
    dice.verdict = verdict(source, days, _dispute(source, days, dice) if disputable else None)
    return dice


def _listed(day: Day, count: int) -> Faces:
    layout, supply = day.layout, day.theory.supply
    if "stage" in layout.counters:
        return thrown_dice(_rerolling(day))[:count]
    if isinstance(supply, Seen):
        count = min(count, len(supply.dice))
    outputs = supply.outputs(day.date, layout.streams(day.rules, 1, count))
    return tuple(takewhile(bool, supply.faces(outputs).tolist()))


def _rerolling(day: Day) -> Run:
    return day.played_by(lambda state: ())


def _dispute(source: Knowledge, days: Sequence[Day], dice: Faces) -> Dispute | None:
    shown, witness = days[0], Witness(source, days)
    run = _rerolling(shown)
    points = [point for point, _ in retrace(run) if point.awaits is Awaits.DICE]
    count = min(len(dice), shown.rules.stages * shown.rules.plays * play_width(shown.rules))
    listed = functools.cache(lambda day: _listed(day, count))
    for start, point in zip_longest(range(0, count, 5), points[: -(-count // 5)]):
        roll, spot = dice[start : min(start + 5, count)], spot_of(point or run)
        if reason := point and witness.doubt_on(point):
            return Dispute(*spot, reason)
        for rival in days[1:]:
            if (other := listed(rival)[start : start + 5]) != roll and (other or point):
                theirs = joined(other) or "dice that nobody has seen"
                which = f"dice {start + 1} to {start + len(roll)} are {joined(roll)} here"
                return Dispute(*spot, f"{which}, and {rival_name(shown, rival)} throws {theirs}")
    if "stage" in shown.layout.counters:  # which stage a die falls in can hang on a relic
        return _relic_that_matters(witness, run, count)
    return None


def _relic_that_matters(witness: Witness, run: Run, count: int) -> Dispute | None:
    dispute = witness.first_dispute(run)
    if dispute is None:
        return None
    plays = sum((play.stage, play.number) <= (dispute.stage, dispute.play) for play in run.plays)
    return dispute if (plays + 1) * play_width(run.rules) < count else None

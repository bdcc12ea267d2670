"""A date's dice as a plain list: those thrown by a player who rerolls all five every time."""

import functools
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from yacht_sim.base import html
from yacht_sim.base.wording import joined
from yacht_sim.daily.evidence.observed_run import spot_of
from yacht_sim.daily.evidence.trust import Doubts, verdict
from yacht_sim.daily.evidence.verdict import Dispute, Verdict
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.layout import play_width
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.dice import Dice, Faces, dice_html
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

    def _repr_html_(self) -> str:
        if self.trust == "guess":
            return html.inline(html.Html("<b>The built-in dice</b><br>"), dice_html(self))
        return dice_html(self)


def listed_dice(source: Knowledge, days: Sequence[Day], count: int) -> DayDice:
    dice = DayDice(_listed(days[0], count))
    disputable = source.rests_on_evidence(days[0])
    dice.verdict = verdict(source, days[0], _dispute(source, days, dice) if disputable else None)
    return dice


def _listed(day: Day, count: int) -> Faces:
    layout, draw_source = day.layout, day.hypothesis.draw_source
    if not layout.one_tape:
        return thrown_dice(_rerolling(day))[:count]
    count = min(count, len(draw_source.dice_seen()) or count)
    return tuple(takewhile(bool, draw_source.roll(day.date, layout.streams(day.rules, 1, count))))


def _rerolling(day: Day) -> Run:
    return day.played_by(lambda state: ())


def _dispute(source: Knowledge, days: Sequence[Day], dice: Faces) -> Dispute | None:
    shown, doubts = days[0], Doubts(source, days)
    run = _rerolling(shown)
    points = [point for point, _ in retrace(run) if point.awaits is Awaits.DICE]
    count = min(len(dice), shown.rules.stages * shown.rules.plays * play_width(shown.rules))
    listed = functools.cache(lambda day: _listed(day, count))
    for start, point in zip_longest(range(0, count, 5), points[: -(-count // 5)]):
        roll, spot = dice[start : min(start + 5, count)], spot_of(point or run)
        if reason := point and doubts.on_roll(point):
            return Dispute(*spot, reason)
        for rival in days[1:]:
            if (other := listed(rival)[start : start + 5]) != roll and (other or point):
                theirs = joined(other) or "dice that nobody has seen"
                which = f"dice {start + 1} to {start + len(roll)} are {joined(roll)} here"
                return Dispute(*spot, f"{which}, and {doubts.rival_name(rival)} throws {theirs}")
    # Which stage a die falls in can hang on a relic.
    if shown.layout.one_tape or not (dispute := doubts.first_dispute(run)):
        return None
    plays = sum((play.stage, play.number) <= (dispute.stage, dispute.play) for play in run.plays)
    return dispute if (plays + 1) * play_width(run.rules) < count else None

"""List a date's dice, as thrown by a player who rerolls all five every time.

The dice come from a source, which may have several hypotheses of how the game deals. It gives a
`Day`, the dealer for one date, for each hypothesis. The likeliest one's dice are listed, and they
are in dispute from the first roll that another deals differently.

This module needs no planner, and so does not load Numba.
"""

import functools
from itertools import takewhile

from yacht_sim.base import html
from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.wording import join_items
from yacht_sim.daily.evidence.observed_run import next_roll_number
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.evidence.verdict import Dispute, Verdict
from yacht_sim.daily.loading import SourceLike, load_source
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.daily.recipes.layout import play_width
from yacht_sim.game.dice import Dice, Faces, dice_html
from yacht_sim.game.engine import Awaits, Run, retrace, thrown_dice
from yacht_sim.game.rules_file import RulesLike

MAX_DICE = 1_000_000


class DayDice(Dice):
    """Dice that know how far they can be trusted."""

    verdict: Verdict
    source: str  # the name of their source, such as a file's path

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


def day_dice(
    date: DateLike = None,
    count: Count = 30,
    source: SourceLike = None,
    *,
    rules: RulesLike = None,
    tz: str | None = None,
) -> DayDice:
    """The first `count` dice of the day's stream, or as many as are known, with their `trust`.

    If the game reseeds its generator during a run, there is no single stream. The result is then
    the dice of a run that rerolls all five every time, and so depends on the rules.

    Args:
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; today by default.
        count: How many dice.
        source: Where the dice come from, as for `load_source`.
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        tz: Your time zone, as `Asia/Seoul` or `UTC+9`; by default the local one. It decides which
            date is today, and which of the game's days a date means.

    Returns:
        `Dice`, which also have a `trust`.

    >>> import yacht_sim as ys
    >>> tuple(ys.day_dice("2026-12-25", 5))
    (6, 1, 1, 6, 6)
    """
    day = to_date(date, tz)
    length = to_whole_number(count, "the count of dice", 1, MAX_DICE)
    loaded = load_source(source).for_player(tz)
    with loaded.session():
        days = loaded.explore_date(day, loaded.explore_rules(rules))
        dice = DayDice(_list_dice(days[0], length))
        assessment = loaded.assess(days)
        dispute = _first_dispute(assessment, dice) if assessment.rests_on_evidence else None
    dice.source = loaded.name
    dice.verdict = assessment.verdict(dispute)
    return dice


def _list_dice(day: Day, count: int) -> Faces:
    if not day.layout.has_one_sequence:
        # Each stage has dice of its own, so it takes a run to know when to change stage.
        return thrown_dice(_play_rerolling_all(day))[:count]
    draw_source = day.hypothesis.draw_source
    if seen := draw_source.dice_seen():
        count = min(count, len(seen))
    faces = draw_source.stream_faces(day.game_date, day.layout.streams(day.rules, 1, count))
    return tuple(takewhile(lambda face: face != UNKNOWN_FACE, faces))


def _play_rerolling_all(day: Day) -> Run:
    return day.play_with(lambda state: ())


def _first_dispute(assessment: Assessment, dice: Faces) -> Dispute | None:
    """Find the first five of the listed dice that the evidence does not settle."""
    day = assessment.days[0]
    rules = day.rules
    run = _play_rerolling_all(day)
    before_rolls = [point for point, _ in retrace(run) if point.awaits is Awaits.DICE]
    count = min(len(dice), rules.stages * rules.plays * play_width(rules))  # no run throws more
    list_dice = functools.cache(lambda alternative: _list_dice(alternative, count))
    for number, start in enumerate(range(0, count, 5)):
        roll = dice[start : min(start + 5, count)]
        is_in_run = number < len(before_rolls)  # the list may go on after that run has ended
        point = before_rolls[number] if is_in_run else run
        if is_in_run and (reason := assessment.untested_assumption(point)):
            return Dispute(*next_roll_number(point), reason)
        for alternative in assessment.days[1:]:
            other = list_dice(alternative)[start : start + 5]
            if other != roll and (other or is_in_run):
                reason = (
                    f"dice {start + 1} to {start + len(roll)} are {join_items(roll)} here, and "
                    f"{assessment.describe_alternative(alternative)} throws "
                    f"{join_items(other) or 'dice that nobody has seen'}"
                )
                return Dispute(*next_roll_number(point), reason)
    if day.layout.has_one_sequence:
        return None
    # A relic can change when a stage ends, and so which dice come next. A disputed relic therefore
    # matters if the list goes on past the play that follows it.
    dispute = assessment.first_dispute(run)
    if dispute is None:
        return None
    plays = sum((play.stage, play.number) <= (dispute.stage, dispute.play) for play in run.plays)
    return dispute if (plays + 1) * play_width(rules) < count else None

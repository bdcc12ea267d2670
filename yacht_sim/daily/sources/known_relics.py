"""Work out which of a date's relics are known in advance, and deal the date with them.

Relics may be known in three ways. Those that the player states come first, then those written in
the source file, and then those in the runs that were seen on that date. They are handed to a `Day`,
which deals one date according to one hypothesis of how the game works.
"""

import datetime as dt
import warnings
from collections.abc import Sequence

from yacht_sim.base.wording import join_items
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.sources.source import RelicsLike
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.engine import check_on_offer
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules


def stored_relics(data: SourceData, date: dt.date, rules: Rules) -> tuple[int, ...]:
    """Return the date's relics that are written in the file, then any more that its runs show."""
    written = data.relics.get(date) or data.relics.get(None, ())
    seen = _dealable_start(rules, _relics_in_runs(data, date))
    return written + seen[len(written) :]


def make_days(
    hypotheses: Sequence[Hypothesis],
    date: dt.date,
    rules: Rules,
    player_relics: RelicsLike,
    stored: tuple[int, ...],
) -> list[Day]:
    """Return a `Day` for each hypothesis, and refuse relics that the rules could not deal."""
    stated = () if player_relics is None else read_relics(player_relics)
    days = []
    for hypothesis in hypotheses:
        relics = stated
        # If relics depend on the keeps, those of another run say nothing about this one's.
        if not hypothesis.layout.relics_follow_dice:
            relics += stored[len(stated) :]
        days.append(Day(date, rules, hypothesis, relics))
    check_relics(rules, days[0].given_relics)
    warn_of_spare_relics(rules, stated)
    if len(rules.relics.chances(())) > 1:
        check_relics(rules, hypotheses[0].relic_order[:1])
    return days


def check_relics(rules: Rules, relics: tuple[int, ...]) -> None:
    """Refuse a relic that is not on offer. Those after the last offer are not looked at."""
    for index, relic in enumerate(relics[: rules.stages - 1]):
        if not rules.relics.on_offer(relics[:index]):
            break
        check_on_offer(rules, relics[:index], relic)


def warn_of_spare_relics(rules: Rules, stated: tuple[int, ...]) -> None:
    """Warn if the player gave more relics than a run under these rules can get."""
    used = len(_dealable_start(rules, stated[: rules.stages - 1]))
    spare = stated[used:]
    if spare:
        dealt = f"only {used}" if used else "no relics"
        verb = "is" if len(spare) == 1 else "are"
        warnings.warn(
            f"the rules '{rules.name}' deal {dealt}, so x{join_items(spare, ', x')} cannot come "
            f"and {verb} left out. Check the relics and the rules.",
            stacklevel=5,
        )


def _relics_in_runs(data: SourceData, date: dt.date) -> tuple[int, ...]:
    """Return the date's relics for as long as its trustworthy runs agree on them."""
    runs = [run for run in data.runs if run.applies_to(date)]
    if not runs:
        return ()
    doubtful = [
        result.run
        for result in data.checks
        if not result.fits or result.days_off or result.wrong_relics
    ]
    runs = [run for run in runs if run not in doubtful]
    agreed: list[int] = []
    while True:
        index = len(agreed)
        next_relics = {run.relics[index] for run in runs if index < len(run.relics)}
        if len(next_relics) != 1:
            return tuple(agreed)
        agreed.append(next_relics.pop())


def _dealable_start(rules: Rules, relics: tuple[int, ...]) -> tuple[int, ...]:
    """Return `relics` up to the first one that these rules could not deal."""
    for index, relic in enumerate(relics):
        if relic not in rules.relics.chances(relics[:index]):
            return relics[:index]
    return relics

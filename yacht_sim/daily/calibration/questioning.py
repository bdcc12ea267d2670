"""Which dates to play, so that a calibration on them leaves no later plan in dispute."""

import datetime as dt
from collections.abc import Callable, Sequence

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.progress import note
from yacht_sim.daily.browser.keeps import Keeps, following
from yacht_sim.daily.browser.scoreboard import GameDiffersError, common_start
from yacht_sim.daily.plan import plan_from
from yacht_sim.daily.sources.saved_game import SavedGame
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.dice import Positions
from yacht_sim.game.engine import Run, new_run
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

MOST_DATES = 40
DAYS_AHEAD = 732

_FIRST_DAYS = (0, 1, 45, 130)  # from today: neighbours show a salt, and other months the spelling
_MOST_IDLE = 3  # runs in a row that rule nothing out


def question(
    source: SavedGame, rules: Rules, calibrate: Callable[[Sequence[Record]], Knowledge | None]
) -> None:
    """Play each date whose plan is disputed. `calibrate` takes more runs, and gives what fits."""
    played: list[dt.date] = []

    def play(date: dt.date, keeps: Keeps) -> Record:
        played.append(date)
        note(f"Run {len(played)}: {date}")
        try:
            return Record(common_start(source.game.play(source.moment(date), rules, keeps)), date)
        except GameDiffersError as error:
            raise SavedGameError(
                f"it does not go by the rules '{rules.name}'. {error.dispute}"
            ) from None

    dates = [to_date(None, source.zone) + dt.timedelta(days) for days in range(DAYS_AHEAD)]
    with source.game.sitting():
        known, idle = calibrate([play(dates[days], _scout) for days in _FIRST_DAYS]), 0
        for date in dates:
            if not known or idle == _MOST_IDLE or len(played) == MOST_DATES:
                break
            plan = plan_from(known, known.days(date, rules), new_run(rules))
            if plan.dispute:
                before, known = known, calibrate([play(date, following(plan.run))])
                idle = idle + 1 if known and known.hypotheses == before.hypotheses else 0


def _scout(runs: Sequence[Run]) -> Positions:
    """Reroll all five, but try to spoil early plays, so as to see how later ones are seeded."""
    run = runs[0]
    dice, at = run.rolls[-1], run.situation
    if not run.keeps or at.stage > 3 or at.plays_left == 1:
        return ()
    return tuple(sorted({dice.index(face) + 1 for face in dice}))
